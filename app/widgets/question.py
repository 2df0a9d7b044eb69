"""A list from which the user picks what the tactics are asked about."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Slot

from app.state.reader import Change
from app.state.session import Session
from app.widgets.controls import Choice, allow

if TYPE_CHECKING:
    from core.data.dataset import Dataset


class QuestionPicker(Choice):
    """It shows what the data on show are read with, and reads them again with whatever is picked."""

    def __init__(self, name: str, session: Session) -> None:
        super().__init__(name)
        self._session = session
        self._dataset: Dataset | None = None
        self.setPlaceholderText("Choose…")
        self.setMinimumContentsLength(22)
        self.chosen.connect(self._ask)
        session.changed.connect(self._refresh)
        self._refresh()

    def offered(self, dataset: Dataset) -> Iterable[tuple[str, object]]:
        raise NotImplementedError

    def in_use(self, dataset: Dataset) -> object:
        raise NotImplementedError

    def change_for(self, picked: Any, dataset: Dataset) -> Change | None:
        """None if the user thought better of it."""
        raise NotImplementedError

    def _ask(self, picked: object) -> None:
        session, dataset = self._session, self._dataset
        is_new = dataset and (session.reader.pending or picked != self.in_use(dataset))
        if dataset and is_new and (change := self.change_for(picked, dataset)):
            session.read_again(change)
        self._refresh()

    @Slot()
    def _refresh(self) -> None:
        dataset, picked = self._session.dataset, self.value()
        if dataset and dataset is not self._dataset:
            self.set_options(self.offered(dataset))
        self._dataset = dataset
        allow(self, "" if dataset and self.count() else "Your files have no column for this. Add one under Data.")
        # A choice that could not be read goes back.
        self.set_value(picked if self._session.reader.pending else dataset and self.in_use(dataset))
