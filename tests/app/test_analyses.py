"""Several analyses in one study."""

import re
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage

from app.figures import export
from app.figures.page import PrintedFigure, PrintStyle
from app.support.theme import TACTIC_COLOURS
from core.answers.verdict import verdict_of
from core.tactics.tactics import TacticNote
from tests.app.user import cells, options, typing


def titles(window):
    return options(window.rail.switch.choice)


def seen(user):
    """What the analysis on show looks like, stage by stage."""
    findings = user.go("findings")
    words = [findings.outcome.currentText(), findings.verdict.about.text(), findings.verdict.text.text()]
    words += [findings.stale.text(), *(card.text.text() for card in findings.checks.values())]
    tables = [findings.links.table, findings.outcomes.table]
    tactics = user.go("tactics")
    words += [(card.title.text(), card.notes.text()) for card in tactics.cards if card.isVisible()]
    groups = user.go("groups")
    words += [groups.by.first.currentText(), groups.groups.summary.text(), user.go("setup").timing.fields[0].value()]
    tables += [groups.groups.cards[0].table, user.go("collections").ranking.table]
    return words, [{column.title: cells(table, column.title) for column in table.columns} for table in tables]


def test_a_study_of_two_analyses_reopens_as_it_was(course, files, user, window, session, answers, tmp_path):
    user.name_tactic(1, "Careful", "seen in class")
    answers.append(files["survey"])
    user.click(user.go("groups").add)
    user.pick(user.go("findings").outcome, "exam")
    first = seen(user)
    assert {"exam", "condition", ("2. Careful", "Your notes: seen in class"), 6} <= set(first[0])
    assert session.search.leader.collection.hmms[0].start is course.leader.collection.hmms[0].start

    user.press("Ctrl+D")
    user.search_with_tau(10)
    second = seen(user)
    assert {"exam", "condition", 10} <= set(second[0])
    assert second[1] != first[1]
    user.switch("Analysis 1")
    assert seen(user) == first

    answers.append(tmp_path / "both")
    user.press("Ctrl+S")
    user.press("Ctrl+W")
    assert session.analyses == ()
    answers.append(tmp_path / "both.tacticlens")
    user.press("Ctrl+O")
    assert (titles(window), window.rail.switch.choice.currentText()) == (["Analysis 1", "Analysis 2"], "Analysis 1")
    assert seen(user) == first
    assert not window.isWindowModified()
    user.switch("Analysis 2")
    assert seen(user) == second


@pytest.fixture
def two(course, user):
    """Analysis 2, at another τ, is on show."""
    user.name_tactic(1, "Careful", "seen in class")
    user.search_with_tau(7)


@pytest.fixture
def start_second(course, user, gate):
    """start_second(point) leaves the search of Analysis 2 held there, and returns the gate."""

    def start(point):
        user.name_tactic(1, "Careful")
        held = gate(point)
        user.set_tau(7)
        user.hurried = True
        user.click("Start the search")
        user.until(held.reached.is_set)
        session = user.window.session
        user.until(lambda: point == "start" or (session.search and session.search.finished == (point == "checks")))
        return held

    return start


def test_a_name_and_its_notes_go_to_the_tactic_that_holds_the_same_actions(two, session):
    before, after = (analysis.tactics() for analysis in session.analyses)
    heir = after[np.bincount(after.of_action[before.of_action == 1]).argmax()]
    assert (heir.name, heir.notes, heir.colour) == ("Careful", "seen in class", before[1].colour)
    assert after.names.count("Careful") == 1
    assert len(set(after.colours)) == len(after)


def tactic_colours_in(image):
    pixels = np.frombuffer(bytes(image.convertToFormat(QImage.Format.Format_RGB32).constBits()), np.uint32)
    return {place for place, colour in enumerate(TACTIC_COLOURS) if (pixels == int(f"ff{colour[1:]}", 16)).any()}


def test_carried_colours_are_drawn_in_every_view_and_the_report(course, user, session, answers, tmp_path):
    # The far end of the palette, so that a view that goes by a tactic's number stands out.
    notes = [
        TacticNote(course.leader.number, index, colour=7 - index) for index in range(len(course.leader.collection))
    ]
    session.update(1, lambda analysis: replace(analysis, notes=tuple(notes)))
    user.search_with_tau(6.1)
    carried = set(session.analysis.tactics().colours)
    assert carried == {note.colour for note in notes}

    def check(name, image):
        assert set() < tactic_colours_in(image) <= carried, name

    for stage in ("search", "tactics", "sequences"):
        check(stage, user.go(stage).grab().toImage())
    check("groups", user.go("groups").groups.page.widget().grab().toImage())
    check("findings", user.go("findings").page.widget().grab().toImage())
    check("replication", export.image(PrintedFigure(user.panel.checks["replication"].picture.figure, PrintStyle())))
    user.click(user.go("tactics").cards[0].details)
    check("details", user.panel.grab().toImage())
    students = user.go("students")
    for page in (students.mixes, students.each, students.strategies, students.outcome):
        check(page, user.tab(page).grab().toImage())
    check("chosen", user.go("collections").chosen.tactics.grab().toImage())
    check("side by side", user.tab(user.panel.comparison).grab().toImage())

    answers += ["Web page", "Save…", tmp_path / "report", "Close"]
    user.press("Ctrl+P")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    figures = "".join(b64decode(each).decode() for each in re.findall(r'base64,([^"]+)"', page))
    for text in (page, figures):
        assert {place for place, colour in enumerate(TACTIC_COLOURS) if colour in text} == carried


def test_names_outlast_a_search_that_was_stopped(start_second, user, session):
    held = start_second("first collection")
    user.press("Ctrl+.")
    user.wait()
    assert not session.search.finished
    held.open()
    user.press("Ctrl+R")
    assert session.search.finished
    assert "Careful" in session.analysis.tactics().names


def test_names_outlast_a_search_that_gave_way_to_another(start_second, user, session):
    held = start_second("first collection")
    user.set_tau(6.5)
    user.press("Ctrl+R")
    held.open()
    user.wait()
    assert session.search.coding.tau == (6.5,)
    assert "Careful" in session.analysis.tactics().names


def test_names_reach_the_leader_though_another_collection_was_chosen_meanwhile(start_second, user, session):
    held = start_second("first collection")
    session.choose(next(k for k in (3, 4) if k != session.search.leader.k))
    held.open()
    user.wait()
    assert session.candidate is not session.search.leader
    assert "Careful" in session.analysis.tactics(session.search.leader).names


def test_a_deleted_analysis_comes_back_whole(two, user, window, session):
    second = session.analysis
    user.manage("delete")
    assert titles(window) == ["Analysis 1"]
    assert not window.menus.actions["delete"].isEnabled()
    assert "6 s" in user.panel.verdict.about.text()
    user.press("Ctrl+D")
    user.press("Ctrl+Z")
    assert titles(window) == ["Analysis 1", "Analysis 2", "Analysis 3"]
    assert session.analysis is second
    user.press("Ctrl+Shift+Z")
    assert titles(window) == ["Analysis 1", "Analysis 3"]


@pytest.mark.parametrize("point", ["start", "first collection", "checks"])
def test_deleting_an_analysis_ends_its_search_and_can_be_undone(start_second, course, user, window, session, point):
    held = start_second(point)
    found = session.search
    user.manage("delete")
    user.wait()
    assert titles(window) == ["Analysis 1"]
    assert session.search is course
    user.press("Ctrl+Z")
    assert (session.search, session.analysis.settings.coding.tau, session.running) == (found, (7,), False)
    held.open()
    user.press("Ctrl+R")
    assert verdict_of(session.search)
    assert "Careful" in session.analysis.tactics().names


def test_undo_shows_the_analysis_that_it_changes(two, user, window, session):
    user.press("Ctrl+Z")
    assert window.rail.switch.choice.currentText() == "Analysis 1"
    user.switch("Analysis 2")
    user.press("Ctrl+Z")  # the first took back the change of τ
    assert window.rail.switch.choice.currentText() == "Analysis 1"
    assert session.analysis.notes == ()


def test_an_analysis_takes_a_name_of_its_own(two, user, window, answers):
    answers += [typing("  Seven & <b>up "), "Use"]
    user.manage("rename")
    assert titles(window) == ["Analysis 1", "Seven & <b>up"]
    answers += [typing("analysis 1"), "Use", "OK"]
    user.manage("rename")
    user.until(lambda: not answers)
    assert titles(window) == ["Analysis 1", "Seven & <b>up"]
    user.press("Ctrl+Z")
    assert titles(window) == ["Analysis 1", "Analysis 2"]


def test_a_duplicate_never_takes_a_name_that_is_in_use(course, user, window, answers):
    answers += [typing("Analysis 2"), "Use"]
    user.manage("rename")
    user.manage("duplicate")
    assert titles(window) == ["Analysis 2", "Analysis 3"]


def test_another_analysis_can_be_read_and_asked_while_a_search_runs(start_second, course, user, window, session):
    held = start_second("first collection")
    user.switch("Analysis 1")
    assert not user.go("search").progress.isVisible()
    findings = user.go("findings")
    user.until(lambda: findings.verdict.headline.text() == verdict_of(course).headline)
    assert not findings.provisional.isVisible()
    user.pick(findings.outcome, "exam")
    user.until(lambda: session.search.dataset.outcome.name == "exam")
    user.go("search")
    held.open()
    user.wait()
    assert (session.stage, session.study.current) == ("search", 1)
    assert verdict_of(session.analyses[1].search)
    assert session.analyses[1].search.dataset.outcome.name == "gain"


def test_a_second_search_asks_before_it_stops_that_of_another_analysis(start_second, user, session, answers):
    held = start_second("checks")
    user.press("Ctrl+D")
    answers.append("Cancel")
    user.press("Ctrl+R")
    held.open()
    user.wait()
    assert verdict_of(session.analyses[1].search)
    assert session.search is None


def test_a_search_that_fails_out_of_sight_is_explained_under_its_own_analysis(course, user, window, gate):
    user.pick(user.panel.outcome, "retest")
    held = gate("start")
    user.set_tau(7)
    user.hurried = True
    user.click("Start the search")
    user.switch("Analysis 1")
    held.open()
    user.wait()
    assert window.rail.switch.choice.currentText() == "Analysis 2"
    assert "Too few students" in user.panel.error.text()


def test_two_analyses_are_compared_action_by_action(two, user, session):
    user.manage("compare")
    view = user.panel.comparison
    assert view.isVisible()
    assert view.other.currentText() == "Analysis 1: Step level, τ = 6 s"
    assert "of the actions" in view.summary.text()
    ours, theirs = (analysis.tactics() for analysis in reversed(session.analyses))
    source, destination = (int(cells(view.routes.table, end)[0][0]) - 1 for end in ("From", "To"))
    common = np.count_nonzero((ours.of_action == source) & (theirs.of_action == destination))
    assert cells(view.routes.table, "Actions")[0] == f"{common:,}"

    user.switch("Analysis 1")
    assert view.picture.figure.comparison.headings == ("Analysis 1", "Analysis 2")
    user.manage("delete")
    assert view.picture.figure.comparison.headings == ("3 tactics (recommended)", "4 tactics")


def test_a_setting_of_a_sweep_opens_as_an_analysis_of_its_own(course, user, window, session):
    user.name_tactic(1, "Careful")
    user.click(user.go("findings").compare)
    sweep, swept = user.panel.sweep, session.search
    user.click_row(sweep.table, cells(sweep.table, "τ").index("9 s"))
    user.click(sweep.adopt)
    assert titles(window) == ["Analysis 1", "Analysis 2", "Analysis 3"]
    assert session.search.coding.tau == (9,)
    assert {run.coding for run in session.search.runs} == {run.coding for run in swept.runs}
    assert "Careful" in session.analysis.tactics().names
    assert session.analyses[1].search is swept


def test_a_change_made_before_duplicating_goes_with_the_duplicate(course, user, session):
    user.set_tau(9)
    user.press("Ctrl+D")
    assert [(analysis.settings.coding.tau, analysis.stale) for analysis in session.analyses] == [
        ((6,), False),
        ((9,), False),
    ]


def test_a_duplicate_has_labels_of_its_own(course, user, session):
    user.press("Ctrl+D")
    panel = user.go("data")
    user.click(user.tab(panel.labels).glossary)
    user.switch("Analysis 1")
    assert not panel.labels.glossary.isChecked()
    assert [len(analysis.dataset.actions.types) for analysis in session.analyses] == [2, 3]
    assert not session.stale
