"""A table whose rows the user marks."""

from collections.abc import Callable, Mapping
from functools import partial

from app.widgets.columns import ViewColumn
from app.widgets.controls import allow, button
from app.widgets.layout import STRETCH, holder, row
from app.widgets.table import TableView
from app.widgets.text import label


class Marking(TableView):
    """A table whose selected rows are given a meaning by the `buttons`."""

    def __init__(self, name: str, marks: Mapping[str, Callable[[list[int]], object]]) -> None:
        super().__init__(name)
        self.buttons = {text: button(text, partial(self._mark, mark)) for text, mark in marks.items()}
        self.bar = holder(row(label("Selected:", "muted"), *self.buttons.values(), STRETCH))
        self._why_locked = ""
        self.selectionModel().selectionChanged.connect(self._enable)

    def show_rows(self, columns: list[ViewColumn], why_locked: str) -> None:
        """Rows go by their first cell, so that those which were selected stay so wherever they now are."""
        selected = {self.columns[0].values[each] for each in self.selected_rows()}
        scrolled, self._why_locked = self.verticalScrollBar().value(), why_locked
        self.set_columns(columns)
        self.select_rows([place for place, name in enumerate(columns[0].values) if name in selected] or [0])
        self.verticalScrollBar().setValue(scrolled)
        self._enable()

    def _enable(self) -> None:
        allow(self.bar, self._why_locked or ("" if self.selected_rows() else "Select a row of the table first."))

    def _mark(self, mark: Callable[[list[int]], object]) -> None:
        mark(self.selected_rows())
