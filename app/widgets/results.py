"""Widgets that show core's tables and statistics."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QWidget

from app.support.theme import tactic_colour
from app.widgets.cards import Card, Tile
from app.widgets.columns import ViewColumn
from app.widgets.controls import button
from app.widgets.layout import row
from app.widgets.table import TableView
from core.wording.glossary import Statistic
from core.wording.table import ResultTable

WIDE = 8  # columns
LONG_TITLE = 17  # letters


def by_tactic(colours: Sequence[int]) -> dict[int, dict[str, Any]]:
    """The looks of a table whose rows are tactics with these places in the palette."""
    return {0: {"colour": lambda row: tactic_colour(colours[row]), "stretch": True}}


def _usual_looks(result: ResultTable) -> dict[int, dict[str, Any]]:
    """Columns that are headed by long names, such as tactics', share the width, so that all stay in view."""
    looks: dict[int, dict[str, Any]] = {
        place: {"stretch": True, "shade": "" if column.shade is None else tactic_colour(column.shade)}
        for place, column in enumerate(result.columns)
        if column.shade is not None or len(column.statistic.label) > LONG_TITLE
    }
    return looks | (by_tactic(result.colours) if len(result.colours) else {} if looks else {0: {"stretch": True}})


def tile(statistic: Statistic, value: Any) -> Tile:
    return Tile(statistic.label, statistic.meaning, statistic.text(value))


def lay_out_now(widget: QWidget | None) -> None:
    """Qt passes a change of size up one parent at a time, and would draw the figures afresh at each step."""
    while widget:
        QCoreApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)
        widget = widget.parentWidget()


class ResultCard(Card):
    """A table of results with its note. With `most_rows`, it is as tall as its rows, up to that many."""

    def __init__(self, name: str, most_rows: int | None = None) -> None:
        super().__init__(name)
        self.table = TableView(name)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self._most_rows = most_rows
        self.result: ResultTable | None = None
        self.body.addWidget(self.table, 1)
        # The note is small print, so it goes under the table.
        self.note.setProperty("role", "caption")
        self.body.addWidget(self.note)
        if most_rows:
            self.body.addStretch()
        copy = button("Copy", lambda: self.table.copy(whole=True), "link", "Copy this table, for Word or Excel")
        copy.setAccessibleName(f"Copy the table: {name}")
        latex = button("LaTeX", lambda: self.table.copy(whole=True, as_latex=True), "link", "Copy it as LaTeX")
        latex.setAccessibleName(f"Copy as LaTeX: {name}")
        self.tools.addLayout(row(copy, latex, spacing=0))

    def show_table(self, result: ResultTable, looks: Mapping[int, Mapping[str, Any]] | None = None) -> None:
        """`looks` holds, by a column's place, how else to draw it."""
        self.set_title(result.title)
        self.set_note(result.note)
        self.result, self.table.title, self.table.note = result, result.title, result.note
        looks = _usual_looks(result) if looks is None else looks
        columns = [ViewColumn.of(each, **looks.get(place, {})) for place, each in enumerate(result.columns)]
        # A long title is cut short, so its tooltip repeats it.
        self.table.set_columns([replace(each, tip=f"{each.title}\n{each.tip}") for each in columns])
        if self._most_rows:
            rows = min(len(result), self._most_rows) * self.table.verticalHeader().defaultSectionSize()
            # A wide table needs room for its scroll bar too.
            bar = self.table.horizontalScrollBar().sizeHint().height() * (len(columns) > WIDE)
            self.table.setFixedHeight(rows + self.table.horizontalHeader().sizeHint().height() + 4 + bar)
            lay_out_now(self)


class StudentCard(ResultCard):
    """A row per student, with their tactics as bars."""

    def __init__(self) -> None:
        super().__init__("Each student’s mix of tactics")
        self.table.horizontalHeader().setMinimumSectionSize(92)  # with many tactics, scroll rather than squeeze

    def show_students(self, result: ResultTable, colours: Sequence[int]) -> None:
        """Its last columns are the tactics, which have these places in the palette."""
        looks = {
            place: {"bar": True, "colour": lambda row, colour=colour: tactic_colour(colour), "stretch": True}
            for place, colour in enumerate(colours, len(result.columns) - len(colours))
        }
        self.show_table(result, looks)
