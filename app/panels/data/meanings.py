"""The tab that says what the action labels mean."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from app.panels.data.marking import Marking
from app.panels.data.page import DataState, Page
from app.widgets.columns import ViewColumn
from app.widgets.layout import STRETCH, column, row
from app.widgets.list_dialogs import ask_name
from app.widgets.text import ElidedLabel, label
from core.data.actions import ATTEMPT, HINT
from core.data.check import LabelUse
from core.data.recipe import IGNORE
from core.reading.columns import natural_key
from core.reading.meanings import own_type


class LabelsPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.table = Marking(
            "Action labels",
            {
                "Attempt": partial(self._mean, lambda use: ATTEMPT.name),
                "Hint": partial(self._mean, lambda use: HINT.name),
                "A type of its own": partial(self._mean, lambda use: own_type(use.label)),
                "Merge or rename…": self._rename,
                "Ignore": partial(self._mean, lambda use: IGNORE),
            },
        )
        self.glossary = QCheckBox("Split the glossary from hints")
        self.glossary.clicked.connect(self._split_glossary)
        split = self.switch("split_correct", "Split right from wrong attempts", "Makes them two action types.")
        self.until_next = self.switch(
            "hints_until_next",
            "Time hints until the next event",
            "A long hint is then one that was read for long, not one that was asked for slowly.",
        )
        price = "A hint and the attempt after it then share one interval, so hA and Ha cannot occur."
        about = (
            "Each label of the action column becomes an action type. Select one or several to change what they mean."
        )
        options = (
            row(split, self.glossary, STRETCH, spacing=20),
            row(self.until_next, (ElidedLabel(price, "caption"), 1)),
        )
        self.setLayout(column(label(about, "muted", wrap=True), self.table.bar, (self.table, 1), *options))
        self.setContentsMargins(0, 10, 0, 0)

    @property
    def _uses(self) -> tuple[LabelUse, ...]:
        return self.state.reading.check.labels if self.state.reading.check else ()

    def show_state(self, state: DataState) -> None:
        super().show_state(state)
        uses, actions, editable = self._uses, state.reading.actions, state.reading.log is not None
        letters = {kind.name: kind.letter for kind in actions.types} if actions else {}
        columns = [
            ViewColumn("Label", [use.label for use in uses], stretch=True),
            ViewColumn("Rows", [use.rows for use in uses]),
            ViewColumn("Means", ["ignored" if use.meaning == IGNORE else use.meaning for use in uses], stretch=True),
            ViewColumn("Letter", [letters.get(use.meaning, "") for use in uses], tip="Its letter in sequences."),
        ]
        self.table.show_rows(columns, editable)
        looked_up = [uses[at].meaning for at in self._glossary_rows()]
        self.glossary.setEnabled(editable and bool(looked_up))
        self.glossary.setChecked(bool(looked_up) and HINT.name not in looked_up)

    def _glossary_rows(self) -> list[int]:
        return [at for at, use in enumerate(self._uses) if "glossary" in use.label.lower()]

    def _split_glossary(self, split: bool) -> None:
        self._mean(lambda use: "glossary" if split else HINT.name, self._glossary_rows())

    def _rename(self, rows: list[int]) -> None:
        names = sorted({use.meaning for use in self._uses} - {IGNORE}, key=natural_key)
        first = self._uses[rows[0]]
        if name := ask_name(self, names, first.label if first.meaning == IGNORE else first.meaning):
            self._mean(lambda use: name, rows)

    def _mean(self, meaning: Callable[[LabelUse], str], rows: list[int]) -> None:
        meanings = {self._uses[at].label: meaning(self._uses[at]) for at in rows}
        self.edit(lambda recipe: replace(recipe, meanings=tuple({**dict(recipe.meanings), **meanings}.items())))
