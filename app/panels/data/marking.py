"""A table whose rows the user marks."""

from collections.abc import Callable, Mapping
from functools import partial

from app.widgets.columns import ViewColumn
from app.widgets.controls import button
from app.widgets.layout import STRETCH, holder, row
from app.widgets.table import TableView
from app.widgets.text import label


class Marking(TableView):
    """A table whose selected rows are given a meaning by the `buttons`."""

    def __init__(self, name: str, marks: Mapping[str, Callable[[list[int]], object]]) -> None:
        super().__init__(name)
        self.buttons = {text: button(text, partial(self._mark, mark)) for text, mark in marks.items()}
        self.bar = holder(row(label("Selected:", "muted"), *self.buttons.values(), STRETCH))
        self._editable = False
        self.selectionModel().selectionChanged.connect(self._enable)

    def show_rows(self, columns: list[ViewColumn], editable: bool) -> None:
        current, self._editable = self.current_row(), editable
        self.set_columns(columns)
        self.select_row(current or 0)
        self._enable()

    def _selected(self) -> list[int]:
        return [int(self.rows()[index.row()]) for index in self.selectionModel().selectedRows()]

    def _enable(self) -> None:
        self.bar.setEnabled(self._editable and bool(self._selected()))

    def _mark(self, mark: Callable[[list[int]], object]) -> None:
        mark(self._selected())
