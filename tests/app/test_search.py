import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.state.edits import TacticPlace, write_note
from core.analysis.settings import Settings, default_sweep
from core.search.model import SearchSettings
from core.tactics.tactics import TacticNote


@pytest.fixture
def searching(session, small_class, qtbot):
    """A search far too long to finish, which has found its first collection."""
    session.set_dataset(small_class.dataset)
    sweep = default_sweep(small_class.dataset.actions)
    session.set_settings(Settings(search=SearchSettings("published"), sweep=sweep))
    session.command("search")
    qtbot.waitUntil(lambda: session.search is not None, timeout=120_000)


def test_stop_keeps_the_finished_collections(searching, window, session, settle, qtbot):
    qtbot.mouseClick(window.rail.progress.stop, Qt.MouseButton.LeftButton)
    settle()
    assert not session.search.findings.finished
    assert window.panel("search").grid.figure.candidates[0] in session.search.candidates


def test_results_say_that_they_may_change_while_the_search_runs(searching, window, session, settle):
    session.go("collections")
    assert "may change" in window.panel("collections").provisional.text()
    session.command("stop")
    settle()
    assert not window.panel("collections").provisional.isVisible()


def test_closing_mid_search_leaves_nothing_running(searching, window, answers):
    answers.append("Don’t save")
    assert window.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("ThreadPoolExecutor")]


def test_an_unusable_outcome_is_explained_in_the_search_panel(window, session, small_class, settle):
    dataset = small_class.dataset
    flat = replace(dataset.outcome, values=np.ones_like(dataset.outcome.values))
    session.set_dataset(replace(dataset, students=replace(dataset.students, outcomes=(flat,))))
    session.command("search")
    settle()
    assert window.session.stage == "search"
    assert "same" in window.panel("search").error.text()


def test_names_can_be_undone_and_a_search_with_nothing_changed_keeps_them(visit, window, session, small_search):
    visit("search", small_search)
    place = TacticPlace(1, small_search.leader.number, 0)
    write_note(session, place, "Careful", "")
    write_note(session, place, "Slow", "")
    window.menus.actions["undo"].trigger()
    assert session.analysis.notes == (TacticNote(place.candidate, 0, "Careful"),)
    session.command("search")
    assert not session.analyst.busy
    assert "results stand" in window.toast.text()
    assert [analysis.notes for analysis in session.analyses] == [(TacticNote(place.candidate, 0, "Careful"),)]
