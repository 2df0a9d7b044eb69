"""Work out what is to be predicted."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from core.data.recipe import ReadingQuestion, Recipe
from core.data.remarks import Remark
from core.data.students import POST_TEST, PRE_TEST, Outcome, OutcomeKind
from core.errors import InputError, Remedy
from core.reading.columns import fold, per_row
from core.reading.log import Tests
from core.reading.score_checks import Scores
from core.tables.table import plain

MAX_LEVELS = 20  # of a covariate in words
_LOW = "fail(ed|ure)?|no|n|f|u|false|low|drop(ped)?(out)?|withdraw[nl]?|wrong|incorrect|incomplete|unsatisfactory"
_HIGH = "pass(ed)?|yes|y|p|s|t|true|high|completed?|success(ful)?|right|correct|satisfactory|graduated?|retained"
_NOT = "not|no|non|un|in|didnot|nicht|niet|ikke|ej|inte|pas|nao|não"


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


def outcomes_of(scores: Scores, kind: OutcomeKind, recipe: Recipe, tests: Tests | None) -> list[Scored]:
    """One for each column of the outcome role, or the one that the pre- and post-test give.

    `tests` are the pre- and post-test where the log holds them itself.
    """
    pre, post = tests or (
        scores.numbers(recipe.role(role)[0], is_test=True) if recipe.role(role) else None for role in ("pre", "post")
    )
    before, after = (
        name if tests or not recipe.role(role) else recipe.role(role)[0]
        for role, name in (("pre", PRE_TEST), ("post", POST_TEST))
    )
    if kind == "column" and tests and not recipe.role("outcome"):
        found = [Scored(Outcome(POST_TEST, kind, tests[1], pre, post), (Remark("post-alone"), Remark("first-try")))]
    elif kind == "column":
        names = recipe.role("outcome") or recipe.role("post")
        found = [_from_column(scores, name, pre, post, is_post=not recipe.role("outcome")) for name in names]
    else:
        assert pre is not None
        assert post is not None
        how = [Remark("first-try")] if tests else []
        if not tests and kind != "post":
            pre, post = scores.on_one_scale((before, after), pre, post)
            if recipe.pre_maximum or recipe.post_maximum:
                how = [Remark("own-scales", (f"{recipe.pre_maximum or 1:g}", f"{recipe.post_maximum or 1:g}"))]
                recipe = replace(recipe, maximum=None)
        scored = _from_tests(kind, recipe, (before, after), pre, post)
        found = [replace(scored, how=(*scored.how, *how))]
    covariates = tuple(entry for column in recipe.role("covariate") for entry in _covariate(scores, column))
    named = [replace(each, outcome=_with_test_names(each.outcome, before, after)) for each in found]
    return [_with_covariates(each, covariates, recipe) for each in named] if covariates else named


def _with_test_names(outcome: Outcome, before: str, after: str) -> Outcome:
    return replace(outcome, tests=(before, POST_TEST if outcome.post is None else after))


def _from_column(scores: Scores, name: str, pre: np.ndarray | None, post: np.ndarray | None, is_post: bool) -> Scored:
    values, how = _column(scores, name)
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


def _maximum(recipe: Recipe, pre: np.ndarray, post: np.ndarray) -> float:
    highest = np.nanmax(np.concatenate([pre, post, [0]]))
    if recipe.maximum is None and highest > 1:
        raise InputError("Normalized gain needs the highest score possible on the tests. Enter it.", Remedy("maximum"))
    top = 1.0 if recipe.maximum is None else recipe.maximum
    if not highest <= top < np.inf:
        raise InputError(f"A score of {highest:g} is above the maximum of {top:g}. Enter the highest score possible.")
    return top


def _column(scores: Scores, column: str) -> tuple[np.ndarray, Remark]:
    words, labels = scores.columns.words(column), scores.columns.labels(column)
    if len(words) != 2 or labels is None:
        return scores.numbers(column), Remark("column", (column,))
    high = _better(words, scores.columns.value_labels(column), scores.asked)
    if high is None:
        raise ReadingQuestion(
            f"“{column}” has two values, {words[0]} and {words[1]}. Which is the better outcome?",
            scores.asked,
            {word: replace(scores.asked, higher=(*scores.asked.higher, word)) for word in words},
        )
    (low,) = set(words) - {high}
    values = per_row([{low: 0, high: 1}.get(name, np.nan) for name in labels.names], labels.codes, np.nan, float)
    return values, Remark("two-values", (column, low, high))


def _better(words: list[str], codes: dict[str, str], asked: Recipe) -> str | None:
    """Of an outcome's two values, where the user, the words themselves or their codes of 0 and 1 say."""
    if chosen := [word for higher in asked.higher for word in words if fold(word) == fold(higher)]:
        return chosen[-1]
    for low, high in (words, words[::-1]):
        is_known = re.fullmatch(_LOW, plain(low)) and re.fullmatch(_HIGH, plain(high))
        is_denied = re.fullmatch(f"({_NOT}){re.escape(plain(high))}", plain(low)) and not re.fullmatch(
            _LOW, plain(high)
        )
        if is_known or is_denied:
            return high
    return max(words, key=codes.__getitem__) if {codes.get(word) for word in words} == {"0", "1"} else None


def _covariate(scores: Scores, column: str) -> list[tuple[str, np.ndarray]]:
    words, labels = scores.columns.words(column), scores.columns.labels(column)
    if not words or labels is None:
        return [(column, scores.numbers(column))]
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
