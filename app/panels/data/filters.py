"""The tab that says which rows and students to leave out."""

from dataclasses import replace
from functools import partial

from app.panels.data.dialogs import ask_range, keep_or_leave
from app.panels.data.marking import Marking
from app.panels.data.page import DataState, Page
from app.widgets.cards import Card
from app.widgets.columns import ViewColumn
from app.widgets.controls import Choice, allow, button
from app.widgets.layout import clear, column
from app.widgets.list_dialogs import tick
from app.widgets.text import label
from app.widgets.waiting import wait_for
from core import apa
from core.data.check import Unit
from core.data.recipe import Filter, Recipe, UnitUse
from core.data.remarks import first_few
from core.reading.assign import locate
from core.reading.columns import natural_key
from core.reading.filters import can_range
from core.reading.pointing import values_of
from core.tables.table import SideBySide, SourceTable

USES: dict[UnitUse, str] = {"keep": "Not a test", "pre": "Pre-test", "post": "Post-test", "test": "Another test"}


class FiltersPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.add = Choice("Filter by a column")
        self.add.setMinimumContentsLength(16)
        self.add.chosen.connect(self._add_values)
        self.add_range = Choice("Filter by a range")
        self.add_range.setMinimumContentsLength(15)
        self.add_range.chosen.connect(self._add_range)
        self.exclude = button("Exclude students…", self._exclude)
        self.rules = column(spacing=2)
        filters = Card("Filters", self.rules)
        filters.tools.addWidget(self.add)
        filters.tools.addWidget(self.add_range)
        filters.tools.addWidget(self.exclude)

        self.units = Marking("Units", {text: partial(self._use, use) for use, text in USES.items()})
        self._listed: tuple[Unit, ...] = ()
        self.score = self.switch("score_tests")
        self.tests = Card("Tests inside the log", self.units.bar, (self.units, 1), self.score)
        self.setLayout(column(filters, (self.tests, 1), spacing=12))
        self.setContentsMargins(0, 10, 0, 0)

    def show_state(self, state: DataState) -> None:
        super().show_state(state)
        reading, asked, locked = state.reading, state.asked, self.why_locked
        names = dict.fromkeys(name for table in self._tables for name in table.columns)
        self.add.set_options([("Filter by a column…", None), *((name, name) for name in names)])
        allow(self.add, locked)
        ranged = dict.fromkeys(name for table in self._tables for name in table.columns[:500] if can_range(table, name))
        self.add_range.set_options([("Filter by a range…", None), *((name, name) for name in ranged)])
        allow(self.add_range, locked or ("" if ranged else "No column holds numbers or dates."))
        has_students = reading.actions is not None or asked.excluded
        allow(self.exclude, locked or ("" if has_students else "No student has been read yet."))

        clear(self.rules)
        for rule in asked.filters:
            text = f"{'Keep only' if rule.keep else 'Leave out'} rows where “{rule.column}” is {rule.wording}"
            change = partial(self._edit_range if rule.is_range else self._edit_values, rule)
            self.rules.addWidget(
                self.rule_line(text, {"Change…": change, "Remove": partial(self._replace, rule, None)})
            )
        if asked.excluded:
            text = f"Exclude {apa.counted(len(asked.excluded), 'student')}: {first_few(asked.excluded)}"
            remove = partial(self.set_field, "excluded", ())
            self.rules.addWidget(self.rule_line(text, {"Change…": self._exclude, "Remove": remove}))
        if not self.rules.count():
            self.rules.addWidget(
                label("None. Use one to keep only a control group, say, or to leave out staff.", "muted")
            )

        # Tests are listed first, but a unit that the user marks must stay under the pointer.
        places = {unit.name: place for place, unit in enumerate(self._listed)}
        units = reading.check.units if reading.check else ()
        self._listed = units = tuple(sorted(units, key=lambda unit: places.get(unit.name, len(places))))
        columns = [
            ViewColumn("Unit", [unit.name for unit in units], stretch=True),
            ViewColumn("Actions", [unit.rows for unit in units]),
            ViewColumn(
                "Read as", [USES[unit.use] + (", left out" * (unit.use != "keep")) for unit in units], stretch=True
            ),
        ]
        self.units.show_rows(columns, locked)
        has_test = asked.score_tests or "post" in {unit.use for unit in units}
        allow(self.score, locked or ("" if has_test else "Mark a unit as the post-test first."))
        self.tests.set_note(
            "Tests are left out of the sequences, since the answers to a test would “predict” its score."
            if units
            else "No unit or problem is named like a test. If the log holds tests, point out its Unit column."
        )

    @property
    def _tables(self) -> list[SourceTable]:
        return [table for table in (self.state.reading.log, *self.state.reading.scores) if table]

    def _add_values(self, name: str | None) -> None:
        self.add.set_value(None)
        if name is not None:
            own = (rule for rule in self.state.asked.filters if rule.column == name and not rule.is_range)
            self._edit_values(next(own, Filter(name)))

    def _add_range(self, name: str | None) -> None:
        self.add_range.set_value(None)
        if name is not None:
            self._edit_range(Filter(name))

    def _edit_range(self, rule: Filter) -> None:
        cells = SideBySide(self._tables).sample(rule.column)
        if chosen := ask_range(self, rule, cells):
            self._replace(rule, chosen if chosen.is_range else None)

    def _edit_values(self, rule: Filter) -> None:
        name, tables = rule.column, self._tables
        values = wait_for(
            self,
            "Listing its values",
            "This column cannot filter",
            lambda job: values_of(*locate(name, *tables), job),
            True,
        )
        if values is None:
            return
        keep = keep_or_leave(rule)
        options = {value: f"{value or '(blank)'}   ({apa.counted(count, 'row')})" for value, count in values}
        ticked = tick(self, f"Filter by “{name}”", "Tick one value or several.", options, rule.values, keep)
        if ticked is not None:
            self._replace(rule, Filter(name, ticked, bool(keep.value())) if ticked else None)

    def _replace(self, old: Filter, rule: Filter | None) -> None:
        def change(recipe: Recipe) -> Recipe:
            others = tuple(other for other in recipe.filters if other != old)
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
        uses = {self._listed[at].name: use for at in rows}
        self.edit(lambda recipe: replace(recipe, units=tuple({**dict(recipe.units), **uses}.items())))
