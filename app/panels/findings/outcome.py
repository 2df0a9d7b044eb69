"""The list from which the user picks what the tactics are asked about."""

from PySide6.QtCore import Slot

from app.state.session import Session
from app.widgets.controls import Choice
from app.widgets.text import tooltip
from core.data.dataset import Dataset
from core.reading.questions import OutcomeChoice, outcome_choices

CAPTIONS = {"gain": "Gain: post − pre", "normalized": "Normalized gain", "post": "Post, allowing for pre"}


class OutcomePicker(Choice):
    def __init__(self, session: Session) -> None:
        super().__init__("Outcome")
        self._session = session
        self._dataset: Dataset | None = None
        self.setMinimumContentsLength(18)
        self.setToolTip(tooltip("Another outcome takes no new search. The p-values allow for each one that you try."))
        self.chosen.connect(self._ask)
        session.changed.connect(self._refresh)
        self._refresh()

    def _ask(self, choice: OutcomeChoice) -> None:
        outcome = self._dataset.outcome if self._dataset else None
        if outcome is None or choice != OutcomeChoice.of(outcome):
            self._session.read_again(lambda recipe, shelf: choice.chosen_in(recipe))

    @Slot()
    def _refresh(self) -> None:
        dataset = self._session.dataset
        if dataset and dataset is not self._dataset:
            self.set_options((CAPTIONS.get(each.kind, each.column), each) for each in outcome_choices(dataset))
        self._dataset = dataset
        self.setEnabled(dataset is not None and self.count() > 0)
        if not self._session.reader.busy:  # a choice that could not be read goes back
            self.set_value(OutcomeChoice.of(dataset.outcome) if dataset and dataset.outcome else None)
