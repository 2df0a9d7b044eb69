"""All that students, or their sequences, can be divided by."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core import apa
from core.answers.strategy_names import strategy_labels
from core.data.actions import Labels
from core.data.dataset import Dataset
from core.errors import InputError
from core.tactics.questions import STRATEGIES, Group, Questions
from core.tactics.tactics import Tactics


@dataclass(frozen=True, eq=False)
class Factor:
    name: str
    groups: Labels  # per student or, where it varies within students, per sequence
    is_within: bool = False
    reference: int = 0  # the group that the others are set against
    identities: tuple[tuple[Group, ...], ...] = ()  # each group as a study stores it: of one variable, or of two

    @property
    def is_of_strategies(self) -> bool:
        return any(group.variable == STRATEGIES for groups in self.identities for group in groups)


def scores_of(dataset: Dataset) -> dict[str, np.ndarray]:
    """Every number that is known of students, by name."""
    students = dataset.students
    scores = {outcome.name: outcome.values for outcome in students.outcomes}
    for outcome in students.outcomes[:1]:
        tests = zip(outcome.tests, (outcome.pre, outcome.post), strict=True)
        scores |= {name: values for name, values in (*tests, *outcome.covariates) if values is not None}
    return scores | {measure.name: measure.values for measure in students.measures}


def group_columns(dataset: Dataset) -> dict[str, Labels]:
    """Return each column of groups by its name. One that changes as students work has a label per action."""
    students = dataset.students
    of_students = {each.name: each.groups for each in (*students.every_grouping, *students.categories)}
    return of_students | {each.name: each.labels for each in dataset.actions.columns}


def factor_names(dataset: Dataset) -> list[str]:
    """Return all that can be compared by: the columns of groups, the scores, and last STRATEGIES."""
    return list(dict.fromkeys([*group_columns(dataset), *scores_of(dataset), STRATEGIES]))


def caption_of(name: str, dataset: Dataset) -> str:
    """Return what a variable is called on screen and on paper."""
    if name != STRATEGIES:
        return name
    return "Strategy (as found)" if "strategy" in map(str.casefold, factor_names(dataset)) else "Strategy"


def factor_of(tactics: Tactics, name: str) -> Factor:
    """Return a variable's groups, with a score cut and the reference chosen as the questions say. Raises InputError."""
    dataset, questions = tactics.dataset, tactics.questions
    is_within = any(column.name == name for column in dataset.actions.columns)
    if groups := group_columns(dataset).get(name):
        identities = [Group(name, label) for label in groups.names]
        groups = commonest_labels(tactics, groups) if is_within else groups
    else:
        if name == STRATEGIES:
            groups = strategy_labels(tactics)
        elif (values := scores_of(dataset).get(name)) is not None:
            groups = cut_score(np.where(tactics.log.active, values, np.nan), questions.thirds)
        else:
            raise InputError(f"These data have no “{name}”.")
        identities = [Group(name, place=place) for place in range(len(groups.names))]
    chosen = (identities.index(each) for each in references_of(dataset, questions) if each in identities)
    return Factor(caption_of(name, dataset), groups, is_within, next(chosen, 0), tuple(zip(identities, strict=True)))


def references_of(dataset: Dataset, questions: Questions) -> tuple[Group, ...]:
    """Return the user's reference groups, then every group with "control" in its name. The first to fit counts."""
    controls = (
        Group(column, name)
        for column, labels in group_columns(dataset).items()
        for name in labels.names
        if "control" in name.casefold()
    )
    return tuple(dict.fromkeys([*questions.references, *controls]))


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
