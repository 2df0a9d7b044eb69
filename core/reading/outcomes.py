"""Work out what is to be predicted."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from core.data.recipe import Recipe
from core.data.remarks import Remark
from core.data.students import POST_TEST, PRE_TEST, Outcome, OutcomeKind
from core.errors import InputError, Remedy
from core.reading.columns import fold, per_row
from core.reading.roster import StudentColumns

MAX_LEVELS = 20  # of a covariate in words
_LOW = r"fail|no\b|n$|f$|false|not|non|un|low|drop|incorrect|wrong"
_HIGH = r"pass|yes|y$|true|high|complete|success|correct"


@dataclass(frozen=True, eq=False)
class Scored:
    outcome: Outcome
    how: tuple[Remark, ...]
    missing: dict[Remark, np.ndarray] = field(default_factory=dict)  # each reason to have none, and whom it applies to


def kind_of(recipe: Recipe) -> OutcomeKind | None:
    if recipe.outcome:
        return recipe.outcome
    if recipe.score_tests or (recipe.role("pre") and recipe.role("post") and not recipe.role("outcome")):
        return "gain"
    return "column" if recipe.role("outcome") or recipe.role("post") else None


def outcomes_of(
    columns: StudentColumns, kind: OutcomeKind, recipe: Recipe, tests: tuple[np.ndarray, np.ndarray] | None
) -> list[Scored]:
    """One for each column of the outcome role, or the one that the pre- and post-test give.

    `tests` are the pre- and post-test where the log holds them itself.
    """
    pre, post = tests or (
        columns.numbers(recipe.role(role)[0]) if recipe.role(role) else None for role in ("pre", "post")
    )
    before, after = (
        name if tests or not recipe.role(role) else recipe.role(role)[0]
        for role, name in (("pre", PRE_TEST), ("post", POST_TEST))
    )
    if kind == "column":
        names = recipe.role("outcome") or recipe.role("post")
        found = [_from_column(columns, name, pre, post, is_post=not recipe.role("outcome")) for name in names]
    else:
        assert pre is not None
        assert post is not None
        if not tests:
            _check_scales(columns, recipe, pre, post)
        scored = _from_tests(kind, recipe, (before, after), pre, post)
        found = [replace(scored, how=(*scored.how, Remark("first-try"))) if tests else scored]
    covariates = tuple(entry for column in recipe.role("covariate") for entry in _covariate(columns, column))
    named = [replace(each, outcome=_with_test_names(each.outcome, before, after)) for each in found]
    return [_with_covariates(each, covariates, recipe) for each in named] if covariates else named


def _with_test_names(outcome: Outcome, before: str, after: str) -> Outcome:
    return replace(outcome, tests=(before, POST_TEST if outcome.post is None else after))


def _from_column(
    columns: StudentColumns, name: str, pre: np.ndarray | None, post: np.ndarray | None, is_post: bool
) -> Scored:
    values, how = _column(columns, name)
    # Unless the outcome is the post-test or the gain, a test beside it is some other measure.
    is_gain = pre is not None and post is not None and np.allclose(values, post - pre, atol=0.011, equal_nan=True)
    return Scored(Outcome(name, "column", values, pre, post if is_gain or is_post else None), (how,))


def _from_tests(kind: OutcomeKind, recipe: Recipe, tests: tuple[str, str], pre: np.ndarray, post: np.ndarray) -> Scored:
    missing, how = {}, Remark(kind, tests)
    if kind == "gain":
        name, values = "gain", post - pre
    elif kind == "post":
        name, values = POST_TEST, np.where(np.isnan(pre), np.nan, post)
    else:
        top = _maximum(recipe, pre, post)
        name, values = "normalized gain", (post - pre) / np.where(pre < top, top - pre, np.nan)
        missing, how = {Remark("ceiling"): pre == top}, Remark(kind, tests, top)
    # Rounded, or 0.3 − 0.1 and 0.5 − 0.3 would be two different gains.
    return Scored(Outcome(name, kind, values.round(12), pre, post), (how,), missing)


def _with_covariates(scored: Scored, covariates: tuple[tuple[str, np.ndarray], ...], recipe: Recipe) -> Scored:
    values = scored.outcome.values
    lacking = np.isnan([column for _, column in covariates]).any(axis=0) & ~np.isnan(values)
    return Scored(
        replace(scored.outcome, values=np.where(lacking, np.nan, values), covariates=covariates),
        (*scored.how, Remark("covariates", recipe.role("covariate"))),
        scored.missing | {Remark("no-covariate"): lacking},
    )


def _check_scales(roster: StudentColumns, recipe: Recipe, pre: np.ndarray, post: np.ndarray) -> None:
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
        raise InputError("Normalized gain needs the highest score possible on the tests. Enter it.", Remedy("maximum"))
    top = 1.0 if recipe.maximum is None else recipe.maximum
    if not highest <= top < np.inf:
        raise InputError(f"A score of {highest:g} is above the maximum of {top:g}. Enter the highest score possible.")
    return top


def _column(roster: StudentColumns, column: str) -> tuple[np.ndarray, Remark]:
    words, labels = roster.words(column), roster.labels(column)
    behind = roster.value_labels(column)
    if len(words) != 2 or labels is None:
        return roster.numbers(column), Remark("column", (column,))
    low, high = sorted(
        words,
        key=lambda word: (not re.match(_LOW, fold(word)), bool(re.match(_HIGH, fold(word))), behind.get(word, word)),
    )
    values = per_row([{low: 0, high: 1}.get(name, np.nan) for name in labels.names], labels.codes, np.nan, float)
    return values, Remark("two-values", (column, low, high))


def _covariate(roster: StudentColumns, column: str) -> list[tuple[str, np.ndarray]]:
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
