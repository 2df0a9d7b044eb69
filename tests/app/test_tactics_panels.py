"""The Tactics and Sequences stages, through clicks and keys."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialogButtonBox

from app.panels.tactics.rename import RenameDialog
from core import apa
from core.analysis.model import CodingRun, Findings
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.links import links_of
from core.data.students import Students
from core.explore.selection import Selection
from core.hmm.model import Collection
from core.hmm.states import decode
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.tactics.tactics import Tactics
from tests.app.user import cells

LEFT = Qt.MouseButton.LeftButton
MARKUP = "<b>=SUM(1)</b> & co"


@pytest.fixture
def click(qtbot, settle):
    def on(widget, line=None, mark=None):
        if line is not None:
            widget, at = widget.viewport(), widget.visualRect(widget.model().index(line, 0)).center()
        elif mark is not None:
            x, y = widget.sheet.surface.marks[0].pixels()[mark, :2]
            widget, at = widget.sheet, QPoint(round(x), round(y))
        else:
            at = widget.rect().center()
        qtbot.mouseClick(widget, LEFT, pos=at)
        settle()

    return on


@pytest.fixture
def tactics(visit, small_search, qtbot):
    panel = visit("tactics", small_search)
    qtbot.waitUntil(lambda: len(panel.cards) == len(small_search.leader.collection))
    return panel


@pytest.fixture
def taken(small_search):
    return small_search.log.partition(small_search.leader.collection)


@pytest.fixture
def rename(tactics, click, qtbot):
    def to(index, name, notes=""):
        click(tactics.cards[index].rename)
        dialog = next(each for each in tactics.findChildren(RenameDialog) if each.isVisible())
        qtbot.keyClick(dialog.name, Qt.Key.Key_Delete)
        qtbot.keyClicks(dialog.name, name)
        qtbot.keyClicks(dialog.notes, notes)
        click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
        return dialog

    return to


def test_each_card_gives_share_link_and_replication(tactics, small_search, taken):
    answer = links_of(Tactics(small_search, small_search.leader))
    links = answer.links
    for index, card in enumerate(tactics.cards):
        assert card.note.text().startswith(apa.share(np.mean(taken.of_sequence == index)))
        assert card.link.sentence.text().startswith(answer.sentence(index)[:-1])
        claims = card.link.verdict.text().endswith("higher gain" if links[index].effect > 0 else "lower gain")
        assert claims == (links[index].p <= 0.05)
        assert apa.bounded(small_search.evidence.replication.per_tactic[index]) in card.replication.sentence.text()
    assert cells(tactics.cards[0].commonest, "Sequence")[0] == "A"


def test_a_new_name_appears_everywhere_as_text_and_can_be_undone(tactics, rename, visit, session, settle):
    automatic = tactics.cards[1].title.text()
    rename(1, MARKUP, "seen in class")
    assert tactics.cards[1].title.text() == cells(tactics.summary, "Tactic")[1] == f"2. {MARKUP}"
    assert tactics.cards[1].notes.text().endswith("seen in class")
    assert tactics.cards[1].title.textFormat() == tactics.cards[1].notes.textFormat() == Qt.TextFormat.PlainText
    assert visit("sequences").filters.tactic.itemText(2) == f"2. {MARKUP}"
    session.undo_stack.undo()
    assert visit("tactics").cards[1].title.text() == automatic
    assert tactics.cards[1].notes.isHidden()


def test_two_tactics_cannot_share_a_name_and_a_blank_one_is_automatic(tactics, rename, session):
    refused = rename(1, tactics.links.tactics[0].name.upper())
    assert "already called" in refused.problem.text()
    assert session.analysis.notes == ()
    refused.reject()
    rename(1, "Mine")
    assert session.analysis.notes[0].name == "Mine"
    rename(1, "  ")
    assert session.analysis.notes == ()


def test_from_a_card_down_to_the_rows_of_the_log(tactics, click, window, small_search, taken):
    click(tactics.cards[1].browse)
    browser, sequences, actions = window.panel("sequences"), small_search.sequences, small_search.dataset.actions
    assert set(cells(browser.distinct, "Tactic")) == {"2"}
    click(browser.distinct, line=2)
    click(browser.occurrences, line=3)

    spelled = cells(browser.distinct, "Sequence")[2]
    pattern = next(each for each in range(len(sequences.patterns)) if sequences.spell(each) == spelled)
    rows = sequences.actions[np.flatnonzero(sequences.pattern == pattern)[3]]
    assert cells(browser.occurrences, "Student")[3] == actions.students[actions.student[rows[0]]]
    assert cells(browser.occurrences, "Step")[3] == actions.step.at(rows[0])
    assert cells(browser.steps, "Log row") == [str(row) for row in actions.row[rows]]
    assert [float(text) for text in cells(browser.steps, "Seconds")] == actions.duration[rows].tolist()
    states = decode(small_search.leader.collection.hmms[1], sequences.patterns[pattern])
    assert cells(browser.steps, "State") == [str(state + 1) for state in states]
    assert cells(browser.likelihoods, "Score") == [f"{value:.2f}" for value in taken.log_scores[pattern]]
    assert [index for index, name in enumerate(cells(browser.likelihoods, "Tactic")) if "✓" in name] == [1]


def test_a_bar_leads_to_its_sequences_until_its_filter_is_removed(tactics, click, window):
    click(tactics.cards[1].details)
    click(tactics.detail.lengths, mark=2)
    browser = window.panel("sequences")
    assert set(cells(browser.distinct, "Length")) == {"3"}
    click(browser.filters.extra)
    assert len(set(cells(browser.distinct, "Length"))) > 1
    assert set(cells(browser.distinct, "Tactic")) == {"2"}


def test_patterns_and_steps_lead_to_their_sequences_by_keyboard(tactics, qtbot, settle, window, visit):
    def press(widget, *keys):
        for key in keys:
            qtbot.keyClick(widget, key)
            settle()

    press(tactics.summary, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    detail = tactics.detail
    press(detail.tabs.tabBar(), Qt.Key.Key_Right)
    press(detail.patterns, Qt.Key.Key_Down, Qt.Key.Key_Return)
    listed = window.panel("sequences").distinct.columns[2].values
    assert apa.share(listed.sum() / detail.tactic.count) == cells(detail.patterns, "In this tactic")[0]

    visit("tactics")
    press(detail.tabs.tabBar(), Qt.Key.Key_Right)
    press(detail.places[1], Qt.Key.Key_Down, Qt.Key.Key_Return)
    browser = window.panel("sequences")
    assert str(browser.distinct.columns[2].values.sum()) == cells(detail.places[1], "Times")[0]
    assert set(cells(browser.occurrences, "Step")) == {cells(detail.places[1], "Step")[0]}


def test_a_branch_of_the_tree_filters_the_browser(visit, small_search, click):
    browser = visit("sequences", small_search)
    everything = cells(browser.distinct, "Sequence")
    click(browser.tree, mark=2)
    assert cells(browser.distinct, "Sequence") == [word for word in everything if word.startswith("A")]
    click(browser.zoom_out)
    assert cells(browser.distinct, "Sequence") == everything
    click(browser.direction.buttons[True])
    click(browser.tree, mark=1)
    assert cells(browser.distinct, "Sequence") == [word for word in everything if word.endswith("a")]


def test_filters_by_pattern_and_student(visit, small_search, qtbot, settle):
    browser, sequences = visit("sequences", small_search, Selection(students=(3,))), small_search.sequences
    assert browser.filters.student.currentText() == sequences.students[3]
    qtbot.keyClicks(browser.filters.pattern, "h*A")
    settle()
    own = {sequences.spell(pattern) for pattern in sequences.pattern[sequences.student == 3]}
    assert set(cells(browser.distinct, "Sequence")) == {word for word in own if "A" in word.partition("h")[2]}
    assert set(cells(browser.occurrences, "Student")) == {sequences.students[3]}

    qtbot.keyClicks(browser.filters.pattern, "x")
    assert "“x” is no symbol" in browser.error.text()
    qtbot.keyClick(browser.filters.pattern, Qt.Key.Key_Backspace)
    qtbot.keyClicks(browser.filters.pattern, "Hh" * 9)
    settle()
    assert browser.error.text() == ""
    assert [len(table.rows()) for table in (browser.distinct, browser.occurrences, browser.steps)] == [0, 0, 0]


def test_another_collection_replaces_cards_and_filters(tactics, visit, session, settle, small_search):
    browser = visit("sequences", request=Selection(tactic=3))
    smallest = small_search.ladder[1]
    session.choose(smallest.number)
    settle()
    assert browser.filters.tactic.currentText() == "All tactics"
    assert len(browser.likelihoods.rows()) == len(smallest.collection) == 2
    visit("tactics")
    shown = [card.replication.sentence.text() for card in tactics.cards if card.isVisible()]
    assert all(apa.bounded(each) in text for each, text in zip(smallest.replication.per_tactic, shown, strict=True))


def test_the_published_methods_links_are_never_shown_as_tested(visit, published_search):
    assert visit("tactics", published_search).cards[0].link.verdict.text() in ("Link not tested", "Link unknown")
    assert [column.title for column in visit("sequences").likelihoods.columns] == ["Tactic", "Log L"]


def test_every_view_opens_without_scores_durations_or_problems(visit, small_class, settle):
    actions = replace(small_class.dataset.actions, duration=None, problem=None, visit=None, step=None)
    settings = Settings(Coding(tau=()), SearchSettings(hmms=(2, 2), states=(2, 2)), evidence=False)
    search = analyze(replace(small_class.dataset, actions=actions, students=Students()), settings)
    panel = visit("tactics", search, Selection(tactic=0))
    assert panel.cards[0].link.widget.isHidden()
    tabs = [tab for tab in range(panel.detail.tabs.count()) if panel.detail.tabs.isTabVisible(tab)]
    assert [panel.detail.tabs.tabText(tab) for tab in tabs] == ["Shape", "What sets it apart", "Model"]
    for tab in tabs:
        panel.detail.tabs.setCurrentIndex(tab)
        settle()
        panel.grab()
        assert panel.error.text() == ""
    assert [column.title for column in visit("sequences").steps.columns] == ["Action", "State", "Log row"]


def test_a_tactic_that_holds_nothing_still_opens(visit, small_search, settle):
    top = small_search.leader
    twins = Collection((top.collection.hmms[0],) * 2)  # a tie goes to the first
    search = replace(
        small_search,
        dataset=replace(small_search.dataset, students=Students()),
        runs=(CodingRun(small_search.coding, (replace(top, collection=twins),)),),
        findings=Findings(small_search.version, "fit", (top.number,)),
    )
    panel = visit("tactics", search, Selection(tactic=1))
    assert panel.cards[1].title.text() == "2. Unused"
    for tab in range(panel.detail.tabs.count()):
        panel.detail.tabs.setCurrentIndex(tab)
        settle()
        panel.grab()
    assert panel.error.text() == ""
    assert len(visit("sequences", request=Selection(tactic=1)).distinct.rows()) == 0
