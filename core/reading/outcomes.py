"""Work out what is to be predicted."""

import re
from dataclasses import dataclass

import numpy as np

from core.data.actions import Outcome
from core.data.check import first_few
from core.data.recipe import OutcomeKind, Recipe
from core.errors import InputError
from core.reading.columns import fold, per_row
from core.reading.roster import Roster

MAX_LEVELS = 20  # of a covariate in words
_LOW = r"fail|no\b|n$|f$|false|not|non|un|low|drop|incorrect|wrong"
_HIGH = r"pass|yes|y$|true|high|complete|success|correct"


@dataclass(frozen=True, eq=False)
class Scored:
    outcome: Outcome
    how: str
    missing: dict[str, np.ndarray]  # each reason for having no outcome, and whom it applies to


def kind_of(recipe: Recipe) -> OutcomeKind | None:
    if recipe.outcome:
        return recipe.outcome
    if recipe.score_tests or (recipe.role("pre") and recipe.role("post") and not recipe.role("outcome")):
        return "gain"
    return "column" if recipe.role("outcome") or recipe.role("post") else None


def score(roster: Roster, kind: OutcomeKind, recipe: Recipe, tests: tuple[np.ndarray, np.ndarray] | None) -> Scored:
    pre, post = tests or (
        roster.numbers(recipe.role(role)[0]) if recipe.role(role) else None for role in ("pre", "post")
    )
    missing = {}
    if kind == "column":
        (name,) = recipe.role("outcome") or recipe.role("post")
        values, how = _column(roster, name)
        # Unless the outcome is the post-test or the gain, a test beside it is some other measure.
        is_gain = pre is not None and post is not None and np.allclose(values, post - pre, atol=0.011, equal_nan=True)
        post = post if is_gain or not recipe.role("outcome") else None
    else:
        assert pre is not None
        assert post is not None
        before, after = (
            ("pre-test", "post-test") if tests else (f"“{recipe.role(role)[0]}”" for role in ("pre", "post"))
        )
        if not tests:
            _check_scales(roster, recipe, pre, post)
        if kind == "gain":
            name, values, how = "gain", post - pre, f"gain: {after} − {before}"
        elif kind == "post":
            name, values, how = "post-test", post + 0 * pre, f"{after}, with {before} as a covariate"
        else:
            top = _maximum(recipe, pre, post)
            missing["Students at the ceiling on the pre-test, where normalized gain is undefined"] = pre == top
            name, values = "normalized gain", (post - pre) / np.where(pre < top, top - pre, np.nan)
            how = f"normalized gain: ({after} − {before}) / ({top:g} − {before})"
        if tests:
            how += "; each test is the share of its steps right at the first try"

    covariates = tuple(entry for column in recipe.role("covariate") for entry in _covariate(roster, column))
    if covariates:
        lacking = np.isnan([column for _, column in covariates]).any(axis=0) & ~np.isnan(values)
        missing["Students with a missing covariate"] = lacking
        values = np.where(lacking, np.nan, values)
        how += f"; allowing for {first_few(recipe.role('covariate'))}"
    # Rounded, or 0.3 − 0.1 and 0.5 − 0.3 would be two different gains.
    return Scored(
        Outcome(name, kind, values if kind == "column" else values.round(12), pre, post, covariates), how, missing
    )


def _check_scales(roster: Roster, recipe: Recipe, pre: np.ndarray, post: np.ndarray) -> None:
    columns = recipe.role("pre") + recipe.role("post")
    if (
        any(map(roster.has_percent, columns))
        and (pre > 1).any() != (post > 1).any()
        and not all(map(roster.has_percent, columns))
    ):
        raise InputError(
            f"One of “{columns[0]}” and “{columns[1]}” is in percent and the other is not. Write both the same way."
        )


def _maximum(recipe: Recipe, pre: np.ndarray, post: np.ndarray) -> float:
    highest = np.nanmax(np.concatenate([pre, post, [0]]))
    if recipe.maximum is None and highest > 1:
        raise InputError("Normalized gain needs the highest score possible on the tests. Enter it (--maximum SCORE).")
    top = 1.0 if recipe.maximum is None else recipe.maximum
    if not highest <= top < np.inf:
        raise InputError(f"A score of {highest:g} is above the maximum of {top:g}. Enter the highest score possible.")
    return top


def _column(roster: Roster, column: str) -> tuple[np.ndarray, str]:
    words, labels = roster.words(column), roster.labels(column)
    behind = roster.columns.table.numbers(column)
    if len(words) != 2 or labels is None:
        return roster.numbers(column), f"“{column}”"
    low, high = sorted(
        words,
        key=lambda word: (not re.match(_LOW, fold(word)), bool(re.match(_HIGH, fold(word))), behind.get(word, word)),
    )
    values = per_row([{low: 0, high: 1}.get(name, np.nan) for name in labels.names], labels.codes, np.nan, float)
    return values, f"“{column}”, with {high} as 1 and {low} as 0"


def _covariate(roster: Roster, column: str) -> list[tuple[str, np.ndarray]]:
    words, labels = roster.words(column), roster.labels(column)
    if not words or labels is None:
        return [(column, roster.numbers(column))]
    if not 2 <= len(words) <= MAX_LEVELS:
        raise InputError(
            f"A covariate in words needs from 2 to {MAX_LEVELS} different values, and “{column}” has {len(words):,}. "
            "Take it off the covariates."
        )
    return [
        (
            f"{column}: {word}",
            per_row(
                [float(name == word) if name in words else np.nan for name in labels.names], labels.codes, np.nan, float
            ),
        )
        for word in words[1:]
    ]
