"""What else about students goes with their tactics? Every tactic against every variable."""

import math
from dataclasses import dataclass

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.answers.group_tests import MAX_GROUPS
from core.answers.variables import scores_of
from core.errors import InputError
from core.evidence.model import ALPHA
from core.explore.selection import Selection
from core.stats.effects import effect_of, indicators
from core.stats.predictor import correlation
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.evidence import each_quoted, listed
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

VARIABLE = Statistic("Variable", "Something that is known of each student.")
STRENGTH = Statistic(
    "r or η", "How closely the share follows a number, from -1 to 1, or a set of groups, from 0 to 1.", apa.bounded
)


@dataclass(frozen=True, eq=False)
class CorrelateAnswer(Answer):
    """Arrays are (variables, ways of working)."""

    names: tuple[str, ...]
    students: tuple[int, ...]  # per variable
    strengths: np.ndarray
    p: np.ndarray  # corrected as one family

    @property
    def summary(self) -> str:
        sure = [name for name, p in zip(self.names, self.p, strict=True) if (p <= ALPHA).any()]
        if not sure:
            return "No tactic surely goes with any of these variables."
        return f"Some tactic goes with {listed(each_quoted(sure))}."

    @property
    def table(self) -> ResultTable:
        variable, way = np.divmod(np.arange(self.p.size), self.p.shape[1])
        ways = [self.tactics.ways[index] for index in way]
        columns = [
            (glossary.TACTIC, [each.label for each in ways]),
            (VARIABLE, [self.names[index] for index in variable]),
            (glossary.STUDENTS, [self.students[index] for index in variable]),
            (STRENGTH, self.strengths.ravel()),
            (glossary.FAMILY_P, self.p.ravel()),
        ]
        note = (
            "The tests respect classes, and are corrected for the whole table (Holm–Šidák). Outcomes and the post-test "
            "are left to Findings, which tests them more strictly."
        )
        colours = [each.colour for each in ways]
        return result_table(
            "Every tactic against every variable", columns, note, colours, lambda row: ways[row].among(Selection())
        )


def correlates_of(tactics: Tactics) -> CorrelateAnswer:
    """Raises InputError if nothing but the outcome is known of the students."""
    students, active = tactics.dataset.students, tactics.log.active
    classes = tactics.dataset.class_codes
    outcomes = {name for outcome in students.outcomes for name in (outcome.name, outcome.tests[1])}
    variables: dict[str, tuple[np.ndarray, np.ndarray]] = {}  # the students who have a value, and their terms
    for name, values in scores_of(tactics.dataset).items():
        known = active & np.isfinite(values)
        sizes = np.unique(values[known], return_counts=True)[1]
        if name not in outcomes and (len(sizes) > 2 or (len(sizes) == 2 and sizes.min() >= FEWEST_SHOWN)):
            variables[name] = known, values[known, None]
    for each in (*students.every_grouping, *students.categories):
        codes = np.where(active, each.groups.codes, -1)
        shown = np.flatnonzero(np.bincount(codes + 1)[1:] >= FEWEST_SHOWN)
        if 2 <= len(shown) <= MAX_GROUPS and each.name not in outcomes:
            variables[each.name] = (known := np.isin(codes, shown)), indicators(codes[known])
    variables = {name: each for name, each in variables.items() if each[0].sum() >= FEWEST_SHOWN}
    if not variables:
        raise InputError("This takes more columns about the students than the outcome, such as their age or a survey.")
    rates = [(terms, tactics.rates[known].T, classes[known]) for known, terms in variables.values()]
    strengths = np.array([[_strength(terms, rate) for rate in of_ways] for terms, of_ways, _ in rates])
    p = [[effect_of(terms, rate[:, None], within).p for rate in of_ways] for terms, of_ways, within in rates]
    counts = tuple(int(known.sum()) for known, _ in variables.values())
    return CorrelateAnswer(tactics, tuple(variables), counts, strengths, tactics.corrected(p))


def _strength(terms: np.ndarray, rate: np.ndarray) -> float:
    """The correlation with a number, or with the means of groups."""
    r = correlation(terms[:, 0] if terms.shape[1] == 1 else terms @ (rate @ terms / terms.sum(axis=0)), rate)
    return math.nan if r is None else r
