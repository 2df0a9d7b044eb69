"""The unit of a clock, or of durations, in plain numbers: by its name, or by setting the one against the other."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.options import UNIT_NAMES
from core.data.recipe import UNITS, ReadingQuestion, Recipe
from core.tables.table import SourceTable, words

_UNIT_WORDS = {
    "ms": "ms|msecs?|millis|milliseconds?",
    "s": "s|secs?|seconds?",
    "min": "mins?|minutes?",
    "h": "h|hours?",
    "days": "days?",
}
LOOKED_AT = 20_000  # rows
FEWEST_PAIRS = 3


def named_unit(table: SourceTable, column: str) -> str | None:
    """From the column's name, or from a row of units below it."""
    for text in (words(column), words("".join(table.sample(column)[:1]))):
        for unit, pattern in _UNIT_WORDS.items():
            if re.search(rf"(^|[a-z] |duration|time)({pattern})$", text) and not text.endswith("of day"):
                return unit
    return next(
        (unit for unit, pattern in _UNIT_WORDS.items() if re.match(rf"(?=\w\w)({pattern}) ", words(column))), None
    )


def _agreement(durations: np.ndarray, gaps: np.ndarray) -> float:
    """The share of durations that are the clock's gap before them, or else the gap after. Both are in seconds."""

    def share(beside: np.ndarray) -> float:
        usable = (durations > 0) & (beside >= 2) & (beside < 900)
        close = np.abs(durations - beside)[usable] <= 1 + 0.1 * beside[usable]
        return float(close.mean()) if len(close) >= FEWEST_PAIRS else 0.0

    return max(share(gaps), share(np.roll(gaps, -1)))


def unit_by_clock(durations: np.ndarray, gaps: np.ndarray) -> str | None:
    """The unit in which the durations are the clock's `gaps`, if there is one."""
    return _best({unit: _agreement(durations[:LOOKED_AT] * size, gaps[:LOOKED_AT]) for unit, size in UNITS.items()})


def unit_by_durations(steps: np.ndarray, seconds: np.ndarray) -> str | None:
    """The unit in which a clock's `steps` are the durations, if there is one."""
    return _best({unit: _agreement(seconds[:LOOKED_AT], steps[:LOOKED_AT] * size) for unit, size in UNITS.items()})


def keeps_pace(steps: np.ndarray, gaps: np.ndarray) -> bool:
    """Return whether, in some unit, a column's `steps` are all a clock's `gaps`, to within a rounded second."""
    known = ~np.isnan(steps + gaps)
    return any((np.abs(steps * size - gaps)[known] <= 1).all() for size in UNITS.values())


def _best(agreement: dict[str, float]) -> str | None:
    return next((unit for unit, share in agreement.items() if share >= 0.7), None)


def outrun_clock(seconds: np.ndarray, gaps: np.ndarray) -> bool:
    """Whether the durations are far too long to fit between the events on either side."""
    room = np.fmax(gaps[:LOOKED_AT], np.roll(gaps[:LOOKED_AT], -1)) + 1
    ratios = (seconds[:LOOKED_AT] / room)[(seconds[:LOOKED_AT] > 0) & (room > 1)]
    return len(ratios) >= FEWEST_PAIRS and np.median(ratios) > 20


def check_plausible(column: str, lengths: np.ndarray, field: str, asked: Recipe) -> None:
    """Ask for the unit, unless these lengths of actions could well be seconds."""
    typical = np.median(lengths) if len(lengths) else 1
    if typical >= 1000:
        question = f"By “{column}”, a typical action takes {typical:,.0f}. Is that seconds or milliseconds?"
        raise unit_question(question, ("ms", "s"), field, asked)
    if typical < 0.5:
        question = f"By “{column}”, a typical action takes {typical:.2g}. Is that seconds, minutes, hours or days?"
        raise unit_question(question, ("s", "min", "h", "days"), field, asked)


def unit_question(question: str, units: Sequence[str], field: str, asked: Recipe) -> ReadingQuestion:
    answers = {UNIT_NAMES[unit]: replace(asked, **{field: unit}) for unit in units}  # type: ignore[arg-type]
    return ReadingQuestion(question, asked, answers)
