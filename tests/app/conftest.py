"""Windows for tests, kept away from the user's own files."""

import gc
import logging
import os
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit

from app.panels.tactics.rename import RenameDialog
from app.shell.launch import open_window
from app.support.diagnostics import log
from app.support.fonts import choose_font, find_fonts
from app.support.worker import Worker
from core.analysis import ask, run
from core.analysis.settings import Settings
from core.data.recipe import Recipe
from core.reading import load
from core.search.model import SearchSettings
from core.simulate.students import World, simulate
from core.study.model import Study
from tests.app.user import User

QUICK = Settings(search=SearchSettings(hmms=(3, 4), states=(2, 2)))

find_fonts()  # before pytest-qt starts Qt


@pytest.fixture(scope="session")
def qapp(qapp):
    choose_font()
    return qapp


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


def _settle(window, qtbot):
    quiet = 0
    while quiet < 2:
        QApplication.processEvents()
        busy = [worker for worker in window.findChildren(Worker) if worker.busy]
        quiet = 0 if busy else quiet + 1
        qtbot.waitUntil(lambda busy=busy: not any(worker.busy for worker in busy), timeout=180_000)


@pytest.fixture
def settle(window, qtbot):
    """Call it to wait until no worker is busy."""
    return partial(_settle, window, qtbot)


@pytest.fixture
def user(window, qtbot, settle):
    return User(window, qtbot, settle)


@pytest.fixture
def colleague(window, qtbot):
    """The user of a second window."""
    other = open_window()
    yield User(other, qtbot, partial(_settle, other, qtbot))
    other.shut_down()
    other.deleteLater()


@pytest.fixture
def answers(qapp):
    """Append what the next dialogs should get, in order.

    That is a path for a file dialog, a button's text, or a function to call with the dialog and then a button's text.
    """
    waiting = []

    def answer():
        dialog = QApplication.activeModalWidget()
        # A wait ends by itself, and a test can work the Rename dialog, which does not block.
        if dialog is None or dialog.findChildren(Worker) or isinstance(dialog, RenameDialog):
            return
        buttons = {button.text().replace("&", ""): button for button in dialog.findChildren(QAbstractButton)}
        if waiting and isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(waiting.pop(0)))
            dialog.accept()
        elif waiting and callable(waiting[0]):
            waiting.pop(0)(dialog)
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


@pytest.fixture(scope="session")
def course_tables():
    """A log with a label to merge, scores with columns to spare, and a second file about the same students."""
    simulated, rng = simulate(World(students=24, actions=5_000, r2=0.8), seed=1), np.random.default_rng(0)
    is_glossary = (pl.col("action") == "hint") & (pl.int_range(pl.len()) % 5 == 0)
    scores = simulated.scores.with_columns(
        exam=rng.normal(60, 10, 24).round(1),
        age=rng.integers(12, 17, 24),
        room=np.repeat(["East", "North", "West"], 8),
        retest=np.array(["4", "7", "9", *[""] * 21]),  # too few to predict
    )
    return {
        "log": simulated.log.with_columns(action=pl.when(is_glossary).then(pl.lit("glossary")).otherwise("action")),
        "scores": scores,
        "survey": scores.select("student", condition=np.tile(["control", "control", "tutor", "tutor"], 6)).reverse(),
    }


@pytest.fixture
def files(course_tables, tmp_path):
    (tmp_path / "course").mkdir()
    paths = {name: tmp_path / "course" / f"{name}.csv" for name in course_tables}
    for name, table in course_tables.items():
        table.write_csv(paths[name])
    return paths


@pytest.fixture(scope="session")
def course_search(course_tables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for name in ("log", "scores"):
        course_tables[name].write_csv(folder / f"{name}.csv")
    return run.analyze(load.load(Recipe.of(folder / "log.csv", folder / "scores.csv")), QUICK)


@pytest.fixture
def course(files, course_search, visit):
    """The search of `files`, which is open at Findings."""
    search = replace(course_search, dataset=load.load(Recipe.of(files["log"], files["scores"])))
    visit("findings", search)
    return search


class Gate:
    """Holds a worker at one point until it is opened, or the worker's job is stopped."""

    def __init__(self):
        self.reached, self._open = threading.Event(), threading.Event()

    def hold(self, job):
        self.reached.set()
        while not (self._open.wait(0.005) or job.stopped()):
            pass

    def open(self):
        self._open.set()


@pytest.fixture
def gate(window, monkeypatch):
    """gate(point) holds every worker that comes to that point from now on."""
    analyze = run.analyze

    def before(module, name, held):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: held.hold(given[-1]) or original(*given))

    def make(point):
        held = Gate()

        def gated(dataset, settings, job, tested):
            def publish(search):
                job.publish(search)
                if point == ("checks" if search.finished else "first collection"):
                    held.hold(job)

            if point == "start":
                held.hold(job)
            return analyze(dataset, settings, replace(job, publish=publish), tested)

        if point == "reading":
            before(load, "read_log", held)
        elif point == "answering":
            before(ask, "answered", held)
        else:
            monkeypatch.setattr(run, "analyze", gated)
        return held

    return make
