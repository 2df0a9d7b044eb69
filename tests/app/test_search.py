import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.analysis.plan import default_sweep
from core.analysis.settings import Settings
from core.search.model import SearchSettings
from core.study.model import TacticNote


@pytest.fixture
def searching(session, small_class, qtbot):
    """A search far too long to finish, which has found its first collection."""
    session.set_dataset(small_class.dataset)
    sweep = default_sweep(small_class.dataset.actions)
    session.set_settings(Settings(search=SearchSettings("published"), sweep=sweep))
    session.command("search")
    qtbot.waitUntil(lambda: session.analysis is not None, timeout=120_000)


def test_stop_keeps_the_finished_collections(searching, window, session, settle, qtbot):
    qtbot.mouseClick(window.rail.progress.stop, Qt.MouseButton.LeftButton)
    settle()
    assert session.analysis.stopped
    assert window.panel("search").grid.figure.candidates[0] in session.analysis.candidates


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
    session.set_dataset(replace(dataset, outcome=flat))
    session.command("search")
    settle()
    assert window.session.stage == "search"
    assert "same" in window.panel("search").error.text()


def test_names_can_be_undone_and_a_new_search_asks_before_dropping_them(visit, window, small_analysis, answers):
    visit("search", small_analysis)
    session, note = window.session, TacticNote(small_analysis.candidates[0].number, 0, "Careful")
    session.set_note(note)
    session.set_note(replace(note, name="Slow"))
    window.menus.actions["undo"].trigger()
    assert session.study.notes == (note,)
    answers.append("Cancel")
    session.command("search")
    assert not session.analyst.busy
    assert session.study.notes == (note,)
