"""The lookup tables that are joined to the log, a line for each."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from app.panels.data.page import SEVERAL, DataState, Page
from app.widgets.controls import Choice, button
from app.widgets.file_dialogs import files_to_open
from app.widgets.layout import clear, column, holder, row
from app.widgets.list_dialogs import tick
from app.widgets.text import ElidedLabel, label
from core.data.recipe import Recipe
from core.reading.lookups import joins_of, open_lookup, with_lookup
from core.reading.pointing import without_lookup
from core.tables.source import SUFFIXES


class LookupLines(Page):
    def __init__(self) -> None:
        super().__init__()
        tip = "A table that adds columns to the log, such as each problem’s skill or each label’s code"
        self.add = button("Add a lookup table…", self._add, "link", tip)
        self.lines = column(spacing=2)
        self.setLayout(self.lines)

    def show_state(self, state: DataState) -> None:
        super().show_state(state)
        log = state.reading.log
        joins = joins_of(log) if log else []
        self.add.setVisible(log is not None)
        self.setVisible(bool(state.asked.lookups))
        clear(self.lines)
        for place, lookup in enumerate(state.asked.lookups):
            join = joins[place] if place < len(joins) else None
            offered = join.base.columns if join else log.columns if log else ()
            keys = tuple(name for name, _ in join.keys) if join else lookup.on
            options: dict[object, str] = {SEVERAL: "Several columns…", **{(name,): name for name in offered}}
            options.setdefault(keys, " + ".join(keys) or "—")
            by = Choice("Joined by", [(text, value) for value, text in options.items()])
            by.set_value(keys)
            by.chosen.connect(partial(self._join_by, place, offered, keys))
            adds = f" adds {', '.join(join.added)}" if join else ""
            remove = button("Remove", partial(self.edited.emit, partial(without_lookup, place=place)), "link")
            self.lines.addWidget(
                holder(row((ElidedLabel(Path(lookup.path).name + adds), 1), label("Joined by", "muted"), by, remove))
            )

    def _add(self) -> None:
        if paths := files_to_open(self, "Add a lookup table", "Tables", SUFFIXES):
            self.edit(lambda recipe: with_lookup(recipe, open_lookup(paths[0])))

    def _join_by(self, place: int, offered: tuple[str, ...], before: tuple[str, ...], keys: Any) -> None:
        if keys == SEVERAL:
            note = "The log’s columns that the lookup table has too."
            keys = tick(self, "Joined by", note, {name: name for name in offered}, before) or before

        def change(recipe: Recipe) -> Recipe:
            lookups = (replace(each, on=keys) if at == place else each for at, each in enumerate(recipe.lookups))
            return replace(recipe, lookups=tuple(lookups))

        self.edit(change)
