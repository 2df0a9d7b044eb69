"""The Log tab."""

from dataclasses import replace

from app.panels.data.lookups import LookupLines
from app.panels.data.page import DataState, grid
from app.panels.data.tables import TablePage
from app.widgets.cards import EmptyState
from app.widgets.columns import ViewColumn
from app.widgets.controls import Choice, Fold, allow
from app.widgets.layout import column, row
from app.widgets.text import tooltip
from core.data.recipe import Recipe
from core.data.roles import roles_in
from core.reading.presets import PRESETS
from core.tables.source import Source
from core.tables.table import SourceTable


class LogPage(TablePage):
    file = "log"

    def __init__(self) -> None:
        super().__init__(roles_in("log"))
        self.format = Choice("Format", [(preset.caption, name) for name, preset in PRESETS.items()])
        self.format.setMinimumContentsLength(22)
        self.format.setToolTip(tooltip("A known format sets the columns' roles and what the labels mean."))
        self.format.chosen.connect(self._set_format)
        pickers = list(self.pickers.values())
        spellings = map(self.choice, ("date_order", "decimal", "time_unit", "duration_unit", "timing"))
        self.earlier_rules = self.switch("earlier_rules")
        self.lookups = LookupLines()
        self.lookups.edited.connect(self.edited)
        more = grid(*pickers[8:], *spellings, self.choice("repeated_rows"), across=5)
        self.more = Fold("More columns, dates and units", more)
        self.nothing = EmptyState()
        top = row((self.name, 1), self.lookups.add, self.format, self.choose)
        self.setLayout(
            column(
                top,
                self.earlier_rules,
                self.lookups,
                grid(*pickers[:8]),
                self.more,
                (self.preview, 1),
                (self.nothing, 1),
                self.layout_row,
            )
        )

    def show_state(self, state: DataState) -> None:
        super().show_state(state)
        self.lookups.show_state(state)
        self.format.set_value(state.reading.recipe.preset)
        allow(self.format, self.why_locked)
        self.earlier_rules.setVisible(state.asked.earlier_rules)
        self.preview.setVisible(self.table is not None)
        self.nothing.setVisible(self.table is None)
        if state.asked.log.paths or state.reading.dataset:
            self.nothing.set("No preview", "The log’s first rows appear here while its file is open.")
        else:
            self.nothing.set("Choose a log, or drop it here", "A tutor’s export, or any table with one row per action.")

    @property
    def table(self) -> SourceTable | None:
        return self.state.reading.log

    def source_in(self, recipe: Recipe) -> Source:
        return recipe.log

    def _read_as(self) -> list[ViewColumn]:
        fates = self.state.fates
        if not fates:
            return []
        columns = [
            ViewColumn("Read as", [fate.text for fate in fates], tip="The row's action type, or why it is left out.")
        ]
        if any(fate.seconds is not None for fate in fates):
            tip = "How long the action took. A dash is an unknown duration, which the data check tells of."
            columns.append(ViewColumn("Seconds", [fate.seconds for fate in fates], ".6g", tip=tip))
        return columns

    def _set_format(self, preset: str) -> None:
        if preset == self.state.reading.recipe.preset:
            return
        names = [role.name for role in roles_in("log")]
        self.edit(lambda recipe: replace(recipe.without_roles(names), preset=preset, meanings=()))
