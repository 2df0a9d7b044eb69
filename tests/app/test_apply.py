"""Applying a study to another class, in its dialog."""

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import Qt

from app.dialogs.apply import ApplyDialog
from core import apa
from core.simulate.students import World, simulate
from core.study.model import Study
from core.study.share import tactics_only

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def other(tmp_path):
    return simulate(World(students=30, actions=9_000, r2=0.8), seed=7).write(tmp_path / "other")


@pytest.fixture
def dialog(window, session, small_search):
    # A copy with no student data is the least that can be applied.
    session.open(tactics_only(Study.of(small_search)))
    opened = ApplyDialog(session, window)
    opened.show()
    yield opened
    opened.reject()


@pytest.fixture
def choose(qtbot, monkeypatch, settle):
    def click(button, path):
        monkeypatch.setattr("app.dialogs.apply.files_to_open", lambda *_, **__: [path])
        qtbot.mouseClick(button, LEFT)
        settle()

    return click


def test_a_class_is_sorted_then_scored_then_saved(qtbot, monkeypatch, dialog, choose, other, tmp_path):
    choose(dialog.choose_log, other[0])
    assert "Add this class’s scores" in dialog.summary.text()
    assert not dialog.tabs.isTabVisible(0)
    choose(dialog.choose_scores, other[1])
    assert dialog.picture.isVisible()

    monkeypatch.setattr("app.dialogs.apply.QFileDialog.getExistingDirectory", lambda *_: str(tmp_path))
    qtbot.mouseClick(dialog.save, LEFT)
    saved = pl.read_csv(tmp_path / "students.csv")
    actual, predicted = saved["outcome"].to_numpy(), saved["predicted"].to_numpy()
    r2 = 1 - np.mean((actual - predicted) ** 2) / actual.var()
    assert r2 > 0.3
    assert f"account for {apa.share(r2)}" in dialog.summary.text()


def test_tables_already_there_are_kept_unless_the_user_agrees(qtbot, monkeypatch, dialog, choose, other, tmp_path):
    choose(dialog.choose_log, other[0])
    (tmp_path / "students.csv").write_text("mine")
    monkeypatch.setattr("app.dialogs.apply.QFileDialog.getExistingDirectory", lambda *_: str(tmp_path))
    monkeypatch.setattr("app.dialogs.apply.ask", lambda *_: None)
    qtbot.mouseClick(dialog.save, LEFT)
    assert (tmp_path / "students.csv").read_text() == "mine"


def test_action_types_that_the_study_never_saw_are_reported(dialog, choose, other):
    log = pl.read_csv(other[0])
    pl.concat([log, log.tail(3).with_columns(action=pl.lit("video"))]).write_csv(other[0])
    choose(dialog.choose_log, other[0])
    assert "“video”" in dialog.notes.text()
    assert "3 actions" in dialog.notes.text()


def test_a_file_that_cannot_be_used_takes_the_old_results_away(dialog, choose, other):
    choose(dialog.choose_log, other[0])
    other[0].write_text("")
    choose(dialog.choose_log, other[0])
    assert dialog.error.text()
    assert not dialog.results.isVisible()
    assert not dialog.save.isVisible()


def test_dates_that_can_be_read_two_ways_are_asked_about(qtbot, dialog, choose, settle, tmp_path):
    path = tmp_path / "dates.csv"
    path.write_text(
        "student,problem,step,action,time\n"
        "s,p,x,hint,01/02/2024 10:00:01\ns,p,x,attempt,02/01/2024 10:00:05\ns,p,x,attempt,01/02/2024 10:00:09\n"
    )
    choose(dialog.choose_log, path)
    assert dialog.question.text()
    qtbot.keyClick(dialog.answer, Qt.Key.Key_Down)
    settle()
    assert dialog.summary.text().startswith("1 sequence of 1 student")


def test_a_column_that_cannot_be_guessed_is_pointed_out(qtbot, dialog, choose, settle, other):
    pl.read_csv(other[0]).rename({"student": "wer"}).write_csv(other[0])
    choose(dialog.choose_log, other[0])
    assert "Which column" in dialog.question.text()
    qtbot.keyClick(dialog.answer, Qt.Key.Key_W)
    settle()
    assert "of 30 students" in dialog.summary.text()
