import shutil

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from app.shell import study_files
from app.state import recovery
from app.state.edits import TacticPlace, write_note
from app.state.stages import Files
from core.study import file
from core.study.model import Study


@pytest.fixture
def named(session, visit, small_search):
    """An open study with unsaved work in it."""
    visit("search", small_search)
    write_note(session, TacticPlace(1, small_search.leader.number, 0), "Careful", "")
    return session.study


def click(qtbot, parent, text):
    [found] = [each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisible()]
    qtbot.mouseClick(found, Qt.MouseButton.LeftButton)


def message(window):
    [box] = [box for box in window.findChildren(QMessageBox) if box.isVisible()]
    box.close()
    return box.informativeText()


def test_a_saved_study_is_on_the_start_screen_and_reopens(named, window, session, answers, tmp_path, qtbot, settle):
    assert window.isWindowModified()
    answers.append(tmp_path / "étude 2.1")
    window.menus.actions["save"].trigger()
    assert session.path == tmp_path / f"étude 2.1{file.SUFFIX}"
    assert study_files.SUFFIX == file.SUFFIX
    assert not window.isWindowModified()
    window.menus.actions["close"].trigger()
    settle()
    assert session.search is None
    click(qtbot, window.panel("start"), "étude 2.1")
    assert session.analysis.notes == named.analysis.notes
    assert window.session.stage == "findings"
    assert not session.unsaved


def test_closing_asks_first(named, window, answers, tmp_path):
    answers.append("Cancel")
    assert not window.close()
    answers += ["Save", tmp_path / "kept"]
    assert window.close()
    assert file.open_study(tmp_path / "kept.tacticlens").analysis.notes == named.analysis.notes


def test_a_failed_save_keeps_the_window_and_the_work(named, window, session, answers, tmp_path):
    session.path = tmp_path / "gone" / "study.tacticlens"
    answers.append("Save")
    assert not window.close()
    assert "does not exist" in message(window)
    assert session.study is named
    assert session.unsaved


def test_a_damaged_study_leaves_the_open_one_alone(named, window, session, answers, tmp_path):
    (tmp_path / "bad.tacticlens").write_text("not a zip")
    answers += [tmp_path / "bad.tacticlens", "Don’t save"]
    window.menus.actions["open-study"].trigger()
    assert "damaged" in message(window)
    assert session.study is named


def test_a_study_can_be_dropped_on_the_window(window, session, small_search, tmp_path, qtbot):
    path = tmp_path / "dropped.tacticlens"
    file.save(Study.of(small_search), path)
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(path)])
    how = QPoint(600, 300), Qt.DropAction.CopyAction, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(*how), QDropEvent(*how)):
        QApplication.sendEvent(window, event)
    qtbot.waitUntil(lambda: session.path == path, timeout=30_000)


def test_a_copy_to_share_holds_no_students_by_default(named, window, session, answers, tmp_path, settle):
    answers += ["Save copy…", tmp_path / "copy"]
    window.menus.actions["share"].trigger()
    assert session.study is named
    assert session.unsaved
    answers.append("Don’t save")
    session.command("open", [tmp_path / "copy.tacticlens"])
    settle()
    assert session.dataset is None
    assert session.shared_tactics.names[0] == "Careful"
    assert window.menus.actions["apply"].isEnabled()


def test_unsaved_work_is_offered_back_after_a_crash(
    named, window, session, user_home, answers, settle, qtbot, tmp_path
):
    window.files.recovery.timer.start(0)
    qtbot.waitUntil(lambda: any(user_home.glob("data/unsaved/*/*.tacticlens")), timeout=30_000)
    settle()
    assert recovery.leftovers() == []  # its window is still running
    [own] = user_home.glob("data/unsaved/*")
    shutil.copytree(own, user_home / "data" / "unsaved" / "crashed", ignore=shutil.ignore_patterns("lock"))
    answers.append("Don’t save")
    session.command("close")
    settle()
    assert not own.exists()

    click(qtbot, window.panel("start"), "Recover")
    assert session.analysis.notes == named.analysis.notes
    assert session.unsaved
    assert (user_home / "data" / "unsaved" / "crashed").exists()
    answers.append(tmp_path / "saved at last")
    session.command("save")
    assert not list(user_home.glob("data/unsaved/*"))


def test_another_log_is_never_saved_over_the_open_study(named, session, answers, tmp_path, small_class, visit):
    answers.append(tmp_path / "first class")
    session.command("save")
    before = session.path.read_bytes()
    visit("data", request=Files(small_class.write(tmp_path / "second")))
    answers.append(tmp_path / "second class")
    session.command("save")
    assert (tmp_path / "first class.tacticlens").read_bytes() == before
