"""The tab that says which rows and students to leave out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from app.panels.data.marking import Marking
from app.panels.data.page import DataState, Page
from app.widgets.cards import Card
from app.widgets.columns import ViewColumn
from app.widgets.controls import Choice, Segmented, button
from app.widgets.layout import clear, column, holder, row
from app.widgets.list_dialogs import tick
from app.widgets.text import ElidedLabel, label
from app.widgets.waiting import wait_for
from core import apa
from core.data.recipe import Filter, Recipe, UnitUse
from core.data.remarks import first_few
from core.reading.assign import locate
from core.reading.columns import natural_key
from core.reading.pointing import values_of

USES: dict[UnitUse, str] = {"keep": "Not a test", "pre": "Pre-test", "post": "Post-test", "test": "Another test"}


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
        names = dict.fromkeys(name for table in (reading.log, *reading.scores) if table for name in table.columns)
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
        tables = [table for table in (self.state.reading.log, *self.state.reading.scores) if table]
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
