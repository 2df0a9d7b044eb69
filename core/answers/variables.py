"""All that students, or their sequences, can be divided by."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core import apa
from core.answers.strategy_names import strategy_labels
from core.data.actions import Labels
from core.data.dataset import Dataset
from core.errors import InputError
from core.tactics.questions import Questions
from core.tactics.tactics import Tactics

STRATEGY = "Strategy"


@dataclass(frozen=True, eq=False)
class Factor:
    name: str
    groups: Labels  # per student or, where it varies within students, per sequence
    is_within: bool = False


def scores_of(dataset: Dataset) -> dict[str, np.ndarray]:
    """Every number that is known of students, by name."""
    students = dataset.students
    scores = {outcome.name: outcome.values for outcome in students.outcomes}
    for outcome in students.outcomes[:1]:
        tests = zip(outcome.tests, (outcome.pre, outcome.post), strict=True)
        scores |= {name: values for name, values in (*tests, *outcome.covariates) if values is not None}
    return scores | {measure.name: measure.values for measure in students.measures}


def factor_names(dataset: Dataset) -> list[str]:
    """The columns of groups come first."""
    groups = [each.name for each in (*dataset.students.every_grouping, *dataset.students.categories)]
    return list(
        dict.fromkeys([*groups, *(each.name for each in dataset.actions.columns), *scores_of(dataset), STRATEGY])
    )


def factor_of(tactics: Tactics, name: str) -> Factor:
    """A score is cut as the tactics' questions say. Raises InputError."""
    dataset, students = tactics.dataset, tactics.dataset.students
    if column := next((each for each in dataset.actions.columns if each.name == name), None):
        return Factor(name, commonest_labels(tactics, column.labels), is_within=True)
    if grouping := next((each for each in (*students.every_grouping, *students.categories) if each.name == name), None):
        return Factor(name, grouping.groups)
    if (values := scores_of(dataset).get(name)) is not None:
        return Factor(name, cut_score(np.where(tactics.log.active, values, np.nan), tactics.questions.thirds))
    if name == STRATEGY:
        return Factor(name, strategy_labels(tactics))
    raise InputError(f"These data have no “{name}”.")


def asked_names(dataset: Dataset, questions: Questions) -> list[str]:
    """The variables that the user picked, or else the first column of groups, if there is one."""
    names = [name for name in questions.factors if name in factor_names(dataset)]
    return names or [each.name for each in dataset.students.groupings[:1]]


def asked_factors(tactics: Tactics) -> list[Factor]:
    """Raises InputError if there is none."""
    if names := asked_names(tactics.dataset, tactics.questions):
        return [factor_of(tactics, name) for name in names]
    raise InputError(
        "Choose what to compare by: a column such as a condition, a score, or the strategies. It takes no new search."
    )


def cut_score(values: np.ndarray, thirds: bool) -> Labels:
    """At the median or in thirds, as nearly as equal scores allow. With so few values, each is its own group."""
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    parts = 3 if thirds else 2
    if len(distinct) <= parts:
        return Labels.of([f"{value:g}" if np.isfinite(value) else "" for value in values])
    below = counts.cumsum()[:-1] / counts.sum()
    cuts = np.unique([distinct[np.abs(below - part / parts).argmin() + 1] for part in range(1, parts)])
    edges = [apa.number(cut).removesuffix(".00") for cut in cuts]
    middle = (f"Middle ({low} to {high})" for low, high in pairwise(edges))
    names = f"Low (under {edges[0]})", *middle, f"High (from {edges[-1]})"
    return Labels(np.where(np.isfinite(values), np.searchsorted(cuts, values, "right"), -1).astype(np.int32), names)


def commonest_labels(tactics: Tactics, of_action: Labels) -> Labels:
    """Each sequence's commonest label among its actions; blank if none has one."""
    members, kinds = tactics.sequences.actions, len(of_action.names)
    codes, sequence = of_action.codes[members.values], np.repeat(np.arange(len(members)), members.lengths)
    cells, counts = np.unique((sequence * kinds + codes)[codes >= 0], return_counts=True)
    rising = cells[np.argsort(counts, kind="stable")]
    commonest = np.full(len(members), -1, np.int32)
    commonest[rising // kinds] = rising % kinds  # the last to be written stays
    return Labels(commonest, of_action.names)
