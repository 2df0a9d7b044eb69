"""The tabs that say what labels mean, and which rows and students to leave out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from app.panels.data.page import DataState, Page
from app.widgets.cards import Card
from app.widgets.columns import ViewColumn
from app.widgets.controls import Choice, Segmented, button
from app.widgets.layout import STRETCH, clear, column, holder, row
from app.widgets.list_dialogs import ask_name, tick
from app.widgets.table import TableView
from app.widgets.text import ElidedLabel, label
from app.widgets.waiting import wait_for
from core import apa
from core.data.actions import ATTEMPT, HINT
from core.data.check import LabelUse, first_few
from core.data.recipe import IGNORE, Filter, Recipe, UnitUse
from core.reading.assign import locate
from core.reading.columns import natural_key
from core.reading.meanings import own_type
from core.reading.pointing import values_of

USES: dict[UnitUse, str] = {"keep": "Not a test", "pre": "Pre-test", "post": "Post-test", "test": "Another test"}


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


class FiltersPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.add = Choice("Filter by a column")
        self.add.setMinimumContentsLength(16)
        self.add.chosen.connect(self._edit_filter)
        self.exclude = button("Exclude students…", self._exclude)
        self.rules = column(spacing=2)
        filters = Card("Filters", self.rules)
        filters.tools.addWidget(self.add)
        filters.tools.addWidget(self.exclude)

        self.units = Marking("Units", {text: partial(self._use, use) for use, text in USES.items()})
        tip = "Each test's score is the share of its steps that were right at the first try."
        self.score = self.switch("score_tests", "Score the pre- and post-test to give the outcome", tip)
        self.tests = Card("Tests inside the log", self.units.bar, (self.units, 1), self.score)
        self.setLayout(column(filters, (self.tests, 1), spacing=12))
        self.setContentsMargins(0, 10, 0, 0)

    def show_state(self, state: DataState) -> None:
        super().show_state(state)
        reading, asked, editable = state.reading, state.asked, state.reading.log is not None
        names = dict.fromkeys(name for table in (reading.log, reading.scores) if table for name in table.columns)
        self.add.set_options([("Filter by a column…", None), *((name, name) for name in names)])
        self.add.setEnabled(editable)
        self.exclude.setEnabled(editable and (reading.actions is not None or bool(asked.excluded)))

        clear(self.rules)
        for rule in asked.filters:
            values = first_few([value or "(blank)" for value in rule.values])
            text = f"{'Keep only' if rule.keep else 'Leave out'} rows where “{rule.column}” is {values}"
            self._show_rule(text, partial(self._edit_filter, rule.column), partial(self._set_filter, rule.column, None))
        if asked.excluded:
            text = f"Exclude {apa.counted(len(asked.excluded), 'student')}: {first_few(asked.excluded)}"
            self._show_rule(text, self._exclude, partial(self.set_field, "excluded", ()))
        if not self.rules.count():
            self.rules.addWidget(
                label("None. Use one to keep only a control group, say, or to leave out staff.", "muted")
            )

        units = reading.check.units if reading.check else ()
        columns = [
            ViewColumn("Unit", [unit.name for unit in units], stretch=True),
            ViewColumn("Actions", [unit.rows for unit in units]),
            ViewColumn(
                "Read as", [USES[unit.use] + (", left out" * (unit.use != "keep")) for unit in units], stretch=True
            ),
        ]
        self.units.show_rows(columns, editable)
        self.score.setEnabled(editable and (asked.score_tests or {"pre", "post"} <= {unit.use for unit in units}))
        self.tests.set_note(
            "Tests are left out of the sequences, since the answers to a test would “predict” its score."
            if units
            else "No unit or problem is named like a test. If the log holds tests, point out its Unit column."
        )

    def _show_rule(self, text: str, change: Callable[[], object], remove: Callable[[], object]) -> None:
        line = holder(row((ElidedLabel(text), 1), button("Change…", change, "link"), button("Remove", remove, "link")))
        line.setEnabled(self.state.reading.log is not None)
        self.rules.addWidget(line)

    def _edit_filter(self, name: str | None) -> None:
        self.add.set_value(None)
        if name is None:
            return
        tables = [table for table in (self.state.reading.log, self.state.reading.scores) if table]
        values = wait_for(
            self,
            "Listing its values",
            "This column cannot filter",
            lambda job: values_of(*locate(name, *tables), job),
            True,
        )
        if values is None:
            return
        rule = next((rule for rule in self.state.asked.filters if rule.column == name), Filter(name, ()))
        keep = Segmented("Filter", [("Keep only these", True), ("Leave these out", False)])
        keep.set_value(rule.keep)
        options = {value: f"{value or '(blank)'}   ({apa.counted(count, 'row')})" for value, count in values}
        ticked = tick(self, f"Filter by “{name}”", "Tick one value or several.", options, rule.values, keep)
        if ticked is not None:
            self._set_filter(name, Filter(name, ticked, bool(keep.value())) if ticked else None)

    def _set_filter(self, name: str, rule: Filter | None) -> None:
        def change(recipe: Recipe) -> Recipe:
            others = tuple(other for other in recipe.filters if other.column != name)
            return replace(recipe, filters=(*others, rule) if rule else others)

        self.edit(change)

    def _exclude(self) -> None:
        actions, excluded = self.state.reading.actions, self.state.asked.excluded
        students = sorted({*(actions.students if actions else ()), *excluded}, key=natural_key)
        note = "Tick those to leave out, such as staff and test accounts."
        ticked = tick(self, "Exclude students", note, {name: name for name in students}, set(excluded))
        if ticked is not None:
            self.set_field("excluded", ticked)

    def _use(self, use: UnitUse, rows: list[int]) -> None:
        assert self.state.reading.check is not None
        uses = {self.state.reading.check.units[at].name: use for at in rows}
        self.edit(lambda recipe: replace(recipe, units=tuple({**dict(recipe.units), **uses}.items())))
