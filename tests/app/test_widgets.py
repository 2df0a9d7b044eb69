import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QMessageBox

from app.widgets.columns import ViewColumn
from app.widgets.table import TableView
from app.widgets.text import tooltip

IDS = ["007", "=1+1", "<b>x</b>", "a\tb"]


@pytest.fixture
def table(window):
    made = TableView("Students")
    made.setParent(window)
    made.resize(500, 300)
    made.show()
    made.set_columns(
        [ViewColumn("Student", IDS), ViewColumn("Gain", np.array([2, np.nan, -1, 2])), ViewColumn("N", [1399, 1, 2, 3])]
    )
    return made


def click_header(qtbot, table, column):
    header = table.horizontalHeader()
    at = header.rect().center()
    at.setX(header.sectionViewportPosition(column) + 15)
    qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=at)


def test_sorting_keeps_missing_values_last_and_the_chosen_row(table, qtbot):
    table.select_row(2)
    with qtbot.assertNotEmitted(table.row_chosen):
        click_header(qtbot, table, 1)
        assert table.rows().tolist() == [2, 0, 3, 1]
        click_header(qtbot, table, 1)
        assert table.rows().tolist() == [0, 3, 2, 1]
    assert table.current_row() == 2


def test_a_click_names_the_row_of_the_data_not_of_the_screen(table, qtbot):
    table.sort_by(1)
    with qtbot.waitSignal(table.row_chosen) as chosen:
        at = table.visualRect(table.model().index(0, 0)).center()
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)
    with qtbot.waitSignal(table.row_opened) as opened:
        qtbot.keyClick(table, Qt.Key.Key_Return)
    assert chosen.args == opened.args == [2]


def test_a_copied_table_keeps_text_as_text(table, qtbot):
    table.setFocus()
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    copied = QApplication.clipboard().mimeData()
    lines = ["Student\tGain\tN", "007\t2.00\t1399", "'=1+1\t\t1", "<b>x</b>\t-1.00\t2", '"a\tb"\t2.00\t3']
    assert copied.text().splitlines() == lines
    assert "&lt;b&gt;x&lt;/b&gt;" in copied.html()
    assert """<td style='mso-number-format:"\\@"'>007</td>""" in copied.html()


def test_only_the_rows_on_screen_are_looked_at(table):
    asked = set()
    table.set_columns([ViewColumn("Row", np.arange(1_000_000), text=lambda row: asked.add(row) or str(row))])
    table.sort_by(0, descending=True)
    table.scrollToBottom()
    table.grab()
    assert table.rows()[-1] == 0
    assert 0 < len(asked) < 100


def test_a_tooltip_shows_markup_as_typed(qapp):
    shown = QTextDocument()
    shown.setHtml(tooltip("<img src=x> & <b>co"))
    assert shown.toPlainText() == "<img src=x> & <b>co"


def test_a_long_table_is_copied_whole_and_one_too_long_is_refused(table):
    table.set_columns([ViewColumn("Row", np.arange(20_000))])
    assert table.copy()
    assert QApplication.clipboard().text().split() == ["Row", *map(str, range(20_000))]
    table.set_columns([ViewColumn("Row", np.arange(1_000_001))])
    assert not table.copy()
    assert "Select fewer rows" in table.findChild(QMessageBox).informativeText()
