"""The Findings, Collections, Students and Groups panels, through clicks and keys."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from app.figures.marks import Mark
from app.state.edits import TacticPlace, write_note
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.checks import QUESTIONS
from core.answers.verdict import verdict_of
from core.data.actions import Labels
from core.data.students import Grouping, Outcome, Students
from core.evidence.model import Evidence
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from tests.app.user import cells
from tests.support import asked, with_outcomes

LEFT = Qt.MouseButton.LeftButton
QUICK = SearchSettings(hmms=(2, 3), states=(2, 2))


@pytest.fixture
def requests(session):
    """Where the user was sent, and with what."""
    made = []
    session.went.connect(lambda stage, request: made.append((stage, request)))
    return made


@pytest.fixture
def open_tab(qtbot, settle):
    def click(panel, title):
        bar = panel.tabs.tabBar()
        place = [bar.tabText(index) for index in range(bar.count())].index(title)
        qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        settle()
        return panel.tabs.currentWidget()

    return click


def click_mark(qtbot, picture, index, group=-1):
    mark = Mark(picture.sheet.surface.marks[group], index)
    qtbot.mouseClick(picture.sheet, LEFT, pos=mark.box.center().toPoint())


def click_row(qtbot, table, line):
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(line, 0)).center())


def picked(search, selection):
    return selection.pick(search.sequences, search.log.partition(search.leader.collection))


def grouped(search, groups):
    students = replace(search.dataset.students, groupings=(Grouping("group", groups),))
    return replace(search, dataset=replace(search.dataset, students=students))


def test_findings_gives_the_verdict_and_each_check_with_its_picture(visit, small_search):
    panel = visit("findings", small_search)
    assert panel.verdict.headline.text() == verdict_of(small_search).headline
    assert all(panel.checks[key].picture.sheet.surface.marks for key in QUESTIONS)
    assert panel.checks["chance"].answer.text() == "✓ Unlikely"
    assert "24 students" in panel.missed_text.text()
    assert len(panel.links.table.rows()) == len(small_search.leader.collection)
    assert not panel.run_checks.isVisible()


def test_checks_fill_in_as_they_arrive_and_stopping_keeps_them(
    qtbot, monkeypatch, visit, settle, session, small_search
):
    searched, partial = (
        replace(small_search, findings=replace(small_search.findings, evidence=evidence, finished=False))
        for evidence in (Evidence(), Evidence(chance=small_search.evidence.chance))
    )
    go_on, stop = threading.Event(), threading.Event()

    def slowly(dataset, settings, job, tested):
        job.publish(searched)
        go_on.wait(60)
        job.publish(partial)
        stop.wait(60)
        return partial

    monkeypatch.setattr("core.analysis.run.analyze", slowly)
    panel = visit("findings", small_search)
    chance, counting = panel.checks["chance"], panel.checks["counting"]
    session.command("search", small_search.settings)
    session.go("findings")
    qtbot.waitUntil(lambda: chance.answer.text() == "Checking…", timeout=60_000)
    go_on.set()
    qtbot.waitUntil(chance.picture.isVisible, timeout=60_000)
    assert counting.answer.text() == "Checking…"
    assert not panel.links.isVisible()
    stop.set()
    settle()
    assert "stopped" in panel.verdict.headline.text()
    assert (chance.answer.text(), counting.answer.text()) == ("✓ Unlikely", "Not checked")


def test_unchecked_results_can_be_checked_in_one_click(qtbot, visit, settle, session, small_class):
    panel = visit("findings", analyze(small_class.dataset, Settings(search=QUICK, evidence=False)))
    assert "not been checked" in panel.verdict.headline.text()
    qtbot.mouseClick(panel.run_checks, LEFT)
    settle()
    assert visit("findings").verdict.headline.text() == verdict_of(session.search).headline


def test_without_scores_the_outcome_views_are_hidden(visit, small_class):
    search = analyze(replace(small_class.dataset, students=Students()), Settings(Coding("student"), QUICK))
    findings = visit("findings", search)
    assert [key for key, card in findings.checks.items() if card.isVisible()] == ["replication"]
    assert findings.links.title.text() == "The tactics"
    assert not visit("collections").chosen.regression.isVisible()
    students = visit("students")
    assert not students.tabs.isTabVisible(students.tabs.indexOf(students.outcome))


def test_adopting_a_setting_keeps_every_setting_tried_in_the_sweep(qtbot, visit, settle, session, small_class):
    other = Coding("step", (12.0,))
    panel = visit("findings", analyze(small_class.dataset, Settings(search=QUICK, sweep=(other,))))
    assert cells(panel.sweep.table, "τ") == ["6 s (in use)", "12 s"]
    click_row(qtbot, panel.sweep.table, 0)
    assert not panel.sweep.adopt.isEnabled()
    click_row(qtbot, panel.sweep.table, 1)
    qtbot.mouseClick(panel.sweep.adopt, LEFT)
    settle()
    assert session.search.sequences.coding == other
    assert cells(visit("findings").sweep.table, "τ") == ["12 s (in use)", "6 s"]


def test_a_held_out_student_leads_to_their_row_in_the_top_collection(qtbot, visit, settle, window, small_search):
    visit("findings", small_search)
    window.session.choose(small_search.candidates[1].number)
    panel = visit("findings")
    assert "not the one you chose" in panel.notes.text()
    best = int(np.argmax(small_search.dataset.outcome.values))
    click_mark(qtbot, panel.checks["new_students"].picture, best)
    settle()
    assert window.session.candidate is small_search.leader
    assert window.panel("students").each.students.table.current_row() == best


def test_a_row_of_the_sorted_ranking_chooses_its_own_collection(qtbot, visit, settle, session, published_search):
    panel = visit("collections", published_search)
    panel.ranking.table.sort_by(0, descending=True)
    click_row(qtbot, panel.ranking.table, 1)
    settle()
    chosen = published_search.candidates[-2]
    assert session.candidate is chosen
    assert len(panel.chosen.regression.table.rows()) == 1 + len(published_search.fit_of(chosen).predictor.selected)
    fitted = panel.chosen.picture.figure.predicted
    qtbot.mouseClick(panel.chosen.part.buttons[True], LEFT)
    tested = panel.chosen.picture.figure.predicted
    assert not np.allclose(fitted, tested)
    test_r = published_search.fit_of(chosen).test_r
    assert np.corrcoef(tested, published_search.dataset.outcome.values)[0, 1] == pytest.approx(test_r)


def test_a_ribbon_leads_to_exactly_its_sequences(qtbot, visit, open_tab, requests, small_search):
    view = open_tab(visit("collections", small_search), "Side by side")
    click_mark(qtbot, view.picture, 0)
    stage, selection = requests[-1]
    assert stage == "sequences"
    assert picked(small_search, selection).sum() == view.picture.figure.comparison.common.max()


def test_mixes_are_sorted_by_outcome_and_work_by_keyboard(qtbot, visit, requests, small_search):
    sheet = visit("students", small_search).mixes.picture.sheet
    qtbot.keyClick(sheet, Qt.Key.Key_Right)
    qtbot.keyClick(sheet, Qt.Key.Key_Return)
    selection = requests[-1][1]
    assert (selection.tactic, selection.students) == (0, (np.argmin(small_search.dataset.outcome.values),))


def test_a_timelines_bars_hold_each_of_the_students_sequences_once(qtbot, visit, open_tab, small_search):
    view = open_tab(visit("students", small_search), "Each student")
    click_row(qtbot, view.students.table, 3)
    (marks,) = view.picture.sheet.surface.marks
    held = sum(picked(small_search, marks.target(index)).astype(int) for index in range(len(marks.boxes)))
    assert np.array_equal(held, small_search.sequences.student == 3)


@pytest.mark.parametrize("title", ["Against the outcome", "Groups"])
def test_marks_lead_to_sequences(qtbot, visit, open_tab, requests, small_search, title):
    view = (
        visit("groups", small_search).groups if title == "Groups" else open_tab(visit("students", small_search), title)
    )
    click_mark(qtbot, view.picture, 0)
    stage, selection = requests[-1]
    assert stage == "sequences"
    assert 0 < picked(small_search, selection).sum() < len(small_search.sequences) / 2


def test_names_appear_everywhere_and_copy_as_text(visit, settle, session, small_search):
    groups = Labels(small_search.dataset.students.groupings[0].groups.codes, ("=1+1", "<b>B</b>"))
    panel = visit("groups", grouped(small_search, groups))
    write_note(session, TacticPlace(1, session.candidate.number, 0), "<i>Mine</i>", "")
    settle()
    table = panel.groups.cards[0].table
    table.copy()
    assert "\t'=1+1\t" in QApplication.clipboard().text()
    assert "&lt;i&gt;Mine" in QApplication.clipboard().mimeData().html()
    assert cells(visit("findings").links.table, "Tactic")[0] == "1. <i>Mine</i>"


def test_a_group_column_that_cannot_be_compared_says_so(visit, small_search):
    panel = visit("groups", grouped(small_search, Labels(np.zeros(24, np.int32), ("All",))))
    assert "1 group" in panel.groups.nothing.text.text()


def test_findings_opens_with_the_answer_above_one_table(visit, small_search):
    panel = visit("findings", small_search)
    assert "goes with higher gain" in panel.verdict.answer.text()
    assert panel.verdict.y() < panel.links.y() < min(card.y() for card in panel.checks.values())
    assert panel.links.geometry().bottom() < panel.page.height()


def test_pass_and_fail_get_odds_ratios_and_a_roc_curve(visit, small_search):
    gain = small_search.dataset.outcome.values
    passed = Outcome("result", "column", 1.0 + (gain > np.median(gain)))
    panel = visit("findings", asked(small_search, with_outcomes(small_search.dataset, passed)))
    picture = panel.checks["new_students"].picture
    assert picture.figure.title.startswith("ROC curve")
    assert picture.sheet.surface.marks
    assert "odds of “result” being 2" in panel.verdict.answer.text()
