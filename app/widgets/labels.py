"""A table column for coded text, such as students or problems."""

from functools import lru_cache

import numpy as np

from app.widgets.columns import ViewColumn
from core.data.actions import Labels


def labels_column(title: str, labels: Labels, tip: str = "") -> ViewColumn:
    """It sorts by name, without making a string for each row."""
    tip = tip or f"The {title.lower()}, as the log names it."
    return ViewColumn(title, _ranks(labels.names)[labels.codes], text=labels.at, tip=tip, stretch=True)


@lru_cache(maxsize=8)
def _ranks(names: tuple[str, ...]) -> np.ndarray:
    """With one more at the end, for the code of a blank."""
    return np.append(np.argsort(sorted(range(len(names)), key=lambda index: names[index].casefold())), len(names))
