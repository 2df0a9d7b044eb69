"""Windows for tests, kept away from the user's own files."""

import gc
import logging
import os
import threading

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit

from app.shell.launch import open_window
from app.support.diagnostics import log
from app.support.worker import Worker
from core.study.model import Study


@pytest.fixture(autouse=True)
def user_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TACTICLENS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def unexpected_errors():
    """The window survives an unexpected error, but a test must not. One that provokes some clears this list."""
    errors = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(record.error)
    log.addHandler(handler)
    yield errors
    log.removeHandler(handler)
    if errors:
        raise errors[0]


@pytest.fixture
def window(qapp):
    threads = set(threading.enumerate())
    gc.freeze()  # so that the collection below has only this test's objects to look through
    opened = open_window()
    yield opened
    opened.shut_down()
    opened.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    QApplication.clipboard().clear()
    gc.collect()
    gc.unfreeze()
    gc.enable()
    left = [t.name for t in set(threading.enumerate()) - threads if t.is_alive() and not t.daemon]
    assert not left, "threads left running"


@pytest.fixture
def session(window):
    return window.session


@pytest.fixture
def settle(window, qtbot):
    """Call it to wait until no worker is busy."""

    def wait():
        quiet = 0
        while quiet < 2:
            QApplication.processEvents()
            busy = [worker for worker in window.findChildren(Worker) if worker.busy]
            quiet = 0 if busy else quiet + 1
            qtbot.waitUntil(lambda busy=busy: not any(worker.busy for worker in busy), timeout=180_000)

    return wait


@pytest.fixture
def answers(qapp):
    """Append what the next dialogs should get, in order: a button's text, or a path for a file dialog."""
    waiting = []

    def answer():
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog.findChildren(Worker):
            return
        buttons = {button.text().replace("&", ""): button for button in dialog.findChildren(QAbstractButton)}
        if waiting and isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(waiting.pop(0)))
            dialog.accept()
        elif waiting and waiting[0] in buttons:
            buttons[waiting.pop(0)].click()
        else:
            waiting.append(f"Unexpected: {[label.text() for label in dialog.findChildren(QLabel)]}")
            dialog.reject()  # or the test would hang

    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    timer = QTimer(interval=10)
    timer.timeout.connect(answer)
    timer.start()
    yield waiting
    timer.stop()
    assert not waiting, "the dialogs were not those expected"


@pytest.fixture
def visit(window, settle):
    """visit(stage, search=None, request=None) opens a study of the search, if given, and returns the stage's panel."""

    def go(stage, search=None, request=None):
        if search is not None:
            window.session.open(Study.of(search))
        window.session.go(stage, request)
        settle()
        return window.panel(stage)

    return go
