"""Scores that are not what they seem: codes for missing, slips of the finger, and tests on different scales."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.data.recipe import Pairs, ReadingQuestion, Recipe
from core.data.remarks import Remark
from core.errors import InputError
from core.reading.roster import StudentColumns
from core.reading.score_columns import denominator_of
from core.tables.table import find_column

CERTAIN_CODES = (999, 9999, 99999)
FEWEST = 5  # other scores, before one can be said to lie far from them
USUAL_MAXIMA = (1, 5, 10, 20, 25, 30, 40, 50, 100)


class Scores:
    """The students' numbers, and what there is to say about those that were asked for."""

    def __init__(self, columns: StudentColumns, asked: Recipe) -> None:
        self.columns, self.asked = columns, asked
        self.lists: dict[Remark, np.ndarray] = {}  # each finding, and whom it is about
        self.notes: list[Remark] = []

    def numbers(self, column: str, is_test: bool = False) -> np.ndarray:
        """Per student; NaN where it is missing."""
        values = self.columns.numbers(column)
        if self.columns.is_settled(column):
            return values
        values = self._of_own_maximum(column, values)
        if self.columns.has_percent(column) and self.columns.has_bare_number(column):
            self.notes.append(Remark("bare-percent", (column,)))
        missing, real = (_chosen(pairs, column) for pairs in (self.asked.missing_scores, self.asked.real_scores))
        rest = values[~np.isnan(values) & ~np.isin(values, [*CERTAIN_CODES, *missing])]
        codes = [code for code in CERTAIN_CODES if code not in real and len(rest) and (rest < code / 4).all()]
        for code in (*missing, *codes):
            self.lists[Remark("missing-code", (column,), code)] = values == code
        values = np.where(np.isin(values, [*missing, *codes]), np.nan, values)
        for value, usual in _doubtful(values[~np.isin(values, real)], is_test):
            raise self._question(column, value, usual)
        for value in _far_out(values):
            self.lists[Remark("outlier", (column,), value)] = values == value
        return values

    def _of_own_maximum(self, column: str, points: np.ndarray) -> np.ndarray:
        """Return the points as percentages, if a column beside them says that students' maxima differ."""
        other = denominator_of(column)
        if self.asked.earlier_rules or not any(sheet.columns.has(other) for sheet in self.columns.sheets):
            return points
        maxima = self.columns.numbers(other)
        if len(np.unique(maxima[~np.isnan(maxima + points)])) < 2:
            return points
        self.notes.append(Remark("out-of", (column, other)))
        return 100 * points / np.where(maxima > 0, maxima, np.nan)

    def on_one_scale(self, names: tuple[str, str], pre: np.ndarray, post: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The two tests, such that one can be taken from the other."""
        asked, percent = self.asked, list(map(self.columns.has_percent, names))
        if asked.pre_maximum or asked.post_maximum:
            return _share(names[0], pre, asked.pre_maximum), _share(names[1], post, asked.post_maximum)
        if any(percent) and (pre > 1).any() != (post > 1).any():
            if not all(percent):
                raise InputError(
                    f"One of “{names[0]}” and “{names[1]}” is in percent and the other is not. Write both the same way."
                )
            # A bare number among percentages kept its column in hundredths.
            if any(map(self.columns.has_bare_number, names)):
                return (pre / 100, post) if (pre > 1).any() else (pre, post / 100)
        elif _scales_differ(pre, post) and not self.columns.is_settled(names[1]):
            if asked.outcome is None:
                raise self._scale_question(names, pre, post)
            self.notes.append(Remark("two-scales", names))
        return pre, post

    def _question(self, column: str, value: float, usual: np.ndarray) -> ReadingQuestion:
        asked, entry = self.asked, (column, f"{value:.15g}")
        return ReadingQuestion(
            f"“{column}” has {entry[1]}, though most of its values run from {usual.min():g} to {usual.max():g}. "
            "Is that a real value, or a slip or a code for missing?",
            asked,
            {
                "Read it as missing": replace(asked, missing_scores=(*asked.missing_scores, entry)),
                "It is a real value": replace(asked, real_scores=(*asked.real_scores, entry)),
            },
        )

    def _scale_question(self, names: tuple[str, str], pre: np.ndarray, post: np.ndarray) -> ReadingQuestion:
        highest = [float(np.nanmax(test)) for test in (pre, post)]
        before, after = (next((float(top) for top in USUAL_MAXIMA if top >= each), each) for each in highest)
        return ReadingQuestion(
            f"“{names[0]}” reaches {highest[0]:g} and “{names[1]}” {highest[1]:g}. Are the two tests on different "
            "scales? If so, their difference is no gain.",
            self.asked,
            {
                f"Yes, out of {before:g} and {after:g}": replace(self.asked, pre_maximum=before, post_maximum=after),
                "Yes, predict post, allowing for pre": replace(self.asked, outcome="post"),
                "No, one scale": replace(self.asked, outcome="gain"),
            },
        )


def with_score_read_as(recipe: Recipe, column: str, value: float, missing: bool) -> Recipe:
    """With this number in this column taken for a missing score, or for a real one."""
    entry = column, f"{value:.15g}"
    codes, real = (
        tuple(each for each in pairs if each != entry) for pairs in (recipe.missing_scores, recipe.real_scores)
    )
    if missing:
        return replace(recipe, missing_scores=(*codes, entry), real_scores=real)
    return replace(recipe, missing_scores=codes, real_scores=(*real, entry))


def _chosen(pairs: Pairs, column: str) -> list[float]:
    numbers = [number for name, number in pairs if find_column([column], name)]
    if wrong := [number for number in numbers if not re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", number)]:
        raise InputError(f"“{wrong[0]}” is not a number, so it cannot be looked for in “{column}”.")
    return list(map(float, numbers))


def _share(name: str, test: np.ndarray, maximum: float | None) -> np.ndarray:
    top = 1.0 if maximum is None else maximum
    if (test > top).any() or not 0 < top < np.inf:
        raise InputError(f"“{name}” reaches {np.nanmax(test):g}, so it is not out of {top:g}. Enter what it is out of.")
    return test / top


def _doubtful(values: np.ndarray, is_test: bool) -> Iterator[tuple[float, np.ndarray]]:
    """The highest or lowest value with the rest, if a gulf parts them, or if it looks like a code and a gap does."""
    known = values[~np.isnan(values)]
    for sign in (1, -1):
        outermost = sign * np.unique(sign * known)[::-1][:3]
        # One far value must not hide another, as 98 would 99.
        for nearest in outermost:
            value, rest = float(outermost[0]), known[sign * known < sign * nearest]
            if len(rest) < max(FEWEST, len(known) / 2) or not np.ptp(rest):
                break
            is_code = re.fullmatch(r"-?(9{2,}|9+[78]|88+|77+)|-9", f"{value:g}") is not None
            is_lone_negative = is_test and value == nearest and value in (-1, -9, -99) and rest.min() >= 0
            if is_lone_negative or np.abs(rest - nearest).min() > (1 if is_code else 4) * np.ptp(rest):
                yield value, rest


def _far_out(values: np.ndarray) -> list[float]:
    """The few values, if any, that lie over five times the width of the middle half beyond it."""
    known = values[~np.isnan(values)]
    if len(known) <= FEWEST:
        return []
    low, high = np.percentile(known, [25, 75])
    far = np.unique(known[np.maximum(known - high, low - known) > 5 * (high - low)]) if high > low else known[:0]
    return far[np.argsort(-np.abs(far - low))][:3].tolist()


def _scales_differ(pre: np.ndarray, post: np.ndarray) -> bool:
    """Shares beside points; or one test wholly above, and twice as high as, the other."""
    lower, higher = sorted((test[~np.isnan(test)] for test in (pre, post)), key=lambda test: test.max(initial=0))
    if min(len(lower), len(higher)) < FEWEST or lower.max() <= 0:
        return False
    are_shares = lower.max() <= 1 and (lower % 1).any()
    is_apart = np.percentile(higher, 15) > lower.max() and higher.max() >= 2 * lower.max()
    return bool((are_shares and np.median(higher) > 1.5) or (is_apart and higher.max() > 10))
