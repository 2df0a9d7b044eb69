"""Whatever is clicked, nothing goes wrong, and what cannot be clicked says why."""

import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from app.panels.data.spread import OutcomeSpread
from app.state.stages import STAGES
from app.widgets.controls import Choice, allow, button
from app.widgets.table import TableView
from tests.app.monkey import Monkey, controls_of, name_of, reason_for
from tests.app.user import cells, named


@pytest.mark.parametrize("seed", [1, 2])
def test_random_clicks_through_every_stage_raise_nothing(window, course, settle, seed):
    monkey = Monkey(window, seed, settle)
    monkey.run(clicks=10)
    assert set(monkey.clicks) == set(STAGES) - {"start"}
    assert monkey.unexplained == set()


def test_with_nothing_open_every_disabled_control_and_menu_entry_says_why(user, window):
    panel, disabled = user.go("data"), []
    for page in (panel.log, panel.scores, panel.labels, panel.filters):
        user.tab(page)
        disabled += [each for each in controls_of(panel) if not each.isEnabled()]
    assert len(disabled) > 20
    assert [name_of(each) for each in disabled if not reason_for(each)] == []
    entries = {name: each for name, each in window.menus.actions.items() if not each.isEnabled()}
    assert "Start the search first" in entries["report"].toolTip()
    assert {name for name, each in entries.items() if "<qt>" not in each.toolTip()} == {"undo", "redo"}


def test_a_control_gets_its_own_tooltip_back(qapp):
    control = button("Go", lambda: None, tip="Usual")
    for reason in ("First", "Second", "", ""):
        allow(control, reason)
        assert (control.isEnabled(), control.toolTip()) == (not reason, f"<qt>{reason or 'Usual'}</qt>")


def test_a_long_list_has_a_scroll_bar(user, course):
    choice = user.go("sequences").filters.student
    assert choice.count() > choice.maxVisibleItems()
    choice.showPopup()
    assert choice.view().verticalScrollBar().isVisible()
    choice.hidePopup()


def test_the_merge_dialog_holds_all_its_text(user, course, answers):
    def look(dialog):
        for words in dialog.findChildren(QLabel):
            assert words.height() >= words.heightForWidth(words.width())
        for control in (*dialog.findChildren(Choice), *dialog.findChildren(QAbstractButton)):
            assert control.height() >= control.sizeHint().height()

    user.tab(user.go("data").labels)
    answers += [look, "Cancel"]
    user.click("Merge or rename…")


def test_a_unit_that_is_marked_as_a_test_stays_selected_where_it_is(user, files, course_tables):
    units = pl.Series(["Algebra", "Geometry", "Quiz 1", "Review"]).gather(
        pl.int_range(len(course_tables["log"]), eager=True) % 4
    )
    course_tables["log"].with_columns(unit=units).write_csv(files["log"])
    user.drop(files["log"])
    table = user.tab(user.panel.filters).units
    before = cells(table, "Unit")
    user.click_row(table, before.index("Review"))
    user.click("Another test")
    assert cells(table, "Unit") == before
    assert [before[row] for row in table.selected_rows()] == ["Review"]
    assert cells(table, "Read as")[before.index("Review")] == "Another test, left out"


def test_a_bar_of_the_outcome_lists_its_students(user, course, answers, qtbot):
    page, listed = user.tab(user.go("data").scores), []
    assert isinstance(page.spread.figure, OutcomeSpread)
    (marks,) = page.spread.sheet.surface.marks
    answers += [lambda dialog: listed.extend(cells(dialog.findChild(TableView), "Student")), "Close"]
    qtbot.keyClick(page.spread.sheet, Qt.Key.Key_Right)
    qtbot.keyClick(page.spread.sheet, Qt.Key.Key_Return)
    dataset = course.dataset
    assert len(listed) == marks.boxes[0, 3]
    assert dataset.actions.students[dataset.outcome.values.argmin()] in listed


def test_any_table_copies_as_latex(user, course):
    links = user.panel.links
    user.click(named(links, "LaTeX"))
    copied = QApplication.clipboard().text()
    assert rf"\caption{{{links.result.title}}}" in copied
    assert copied.count(r" \\") == 1 + len(links.result)
    assert links.result.rows[0][1].replace("%", r"\%") in copied


def test_the_tactics_stand_side_by_side_above_their_actions(user, course):
    panel = user.go("tactics")
    user.click(panel.view.buttons[True])
    for caption, title in (
        ("All sequences", "Index plots"),
        ("Models", "The model of each"),
        ("Actions by position", ""),
    ):
        user.click(caption)
        assert panel.side_by_side.picture.figure.title.startswith(title or caption)
    assert cells(panel.side_by_side.cards[0].table, "Action")[0] == "long attempt"
    user.click(panel.view.buttons[False])
    assert panel.cards[0].isVisible()
