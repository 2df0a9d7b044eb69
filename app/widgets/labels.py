"""A table column for coded text, such as students or problems."""

from dataclasses import dataclass

import numpy as np

from app.widgets.columns import ViewColumn
from core.data.actions import Labels


def labels_column(title: str, labels: Labels, tip: str = "") -> ViewColumn:
    """It sorts by name, without making a string for each row."""
    tip = tip or f"The {title.lower()}, as the log names it."
    return _NamesColumn(title, labels.codes, text=labels.at, tip=tip, stretch=True, names=labels.names)


@dataclass(frozen=True, eq=False)
class _NamesColumn(ViewColumn):
    """A log can hold many names, so only those in the column are ranked, and only if the user sorts by it."""

    names: tuple[str, ...] = ()

    def order(self, descending: bool) -> np.ndarray:
        codes = np.asarray(self.values)
        used = np.flatnonzero(np.bincount(codes[codes >= 0])).tolist()
        ranks = np.full(len(self.names) + 1, len(used))  # the last is for the code of a blank, -1
        ranks[sorted(used, key=lambda code: self.names[code].casefold())] = np.arange(len(used))
        return ViewColumn(self.title, ranks[codes]).order(descending)
