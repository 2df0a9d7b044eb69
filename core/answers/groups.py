"""Do groups use the tactics differently?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from core import apa
from core.answers.answer import Answer
from core.answers.group_tests import Cells, Compared, compare, effects_table, group_effect
from core.answers.link_model import are_kinds_of_student
from core.answers.variables import Factor
from core.data.actions import Labels
from core.errors import InputError
from core.evidence.model import ALPHA
from core.explore.selection import Selection
from core.stats.effects import Effect, effect_of, indicators
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.evidence import effect_phrase
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

TERM = Statistic("Factor", "What groups differ by; an interaction is one difference depending on the other.")
MOST_NAMED = 3  # differences, in the summary
CIRCULAR = "Strategies were made from these same tactics, so they differ by construction, and the p-values mean little."


@dataclass(frozen=True)
class ChiSquared:
    value: float
    degrees: int
    p: float
    cramers_v: float
    is_rough: bool  # some cells expect under five students


@dataclass(frozen=True, eq=False)
class GroupAnswer(Answer):
    factor: Factor  # of two, their combinations
    compared: Compared  # on every way of working
    whole: dict[str, Effect]  # on the whole mix of tactics: of all the groups and then, of two factors, of each term
    chi_squared: ChiSquared | None = None  # for kinds of student in no classes

    @property
    def p(self) -> float | None:
        """For any difference in the whole mix of tactics."""
        p = self.chi_squared.p if self.chi_squared else self.whole[self.factor.name].p
        return None if math.isnan(p) else p

    @property
    def summary(self) -> str:
        if self.p is None:
            return "These groups can be described, but their differences cannot be tested."
        if self.factor.is_of_strategies:
            return CIRCULAR
        test, ways, names = self.chi_squared, self.tactics.ways, self.factor.groups.names
        figures = effect_phrase(self.whole[self.factor.name])
        if test:
            figures = f"χ²({test.degrees}) = {apa.fixed(test.value)}, {glossary.P.phrase(test.p)}"
            figures += f", Cramér’s V = {apa.bounded(test.cramers_v)}"
        if len(self.whole) > 1:
            terms = [(name, each) for name, each in list(self.whole.items())[1:] if not math.isnan(each.p)]
            return " ".join(f"The mix {_differs(each.p)} by {name} ({effect_phrase(each)})." for name, each in terms)
        clear = [
            f"{apa.quoted(ways[each.measure].name)} is {'commoner' if each.result.difference > 0 else 'rarer'} "
            f"for {names[each.group]} than for {names[each.other]}."
            for each in sorted(self.compared.contrasts, key=lambda each: np.nan_to_num(each.result.p, nan=1))
            if each.result.p <= ALPHA and (self.p <= ALPHA or ways[each.measure].own)
        ]
        more = [f"The table has {len(clear) - MOST_NAMED} more."] * (len(clear) > MOST_NAMED)
        return " ".join(
            [f"The mix of tactics {_differs(self.p)} by {self.factor.name} ({figures}).", *clear[:MOST_NAMED], *more]
        )

    @property
    def table(self) -> ResultTable:
        """A row per tactic and pair of groups."""
        ways, contrasts = self.tactics.ways, self.compared.contrasts
        title, labels = f"Use of tactics by {self.factor.name}", [way.label for way in ways]
        return replace(
            self.compared.contrasts_table(title, glossary.TACTIC, labels, glossary.MEAN_SHARE),
            colours=[ways[each.measure].colour for each in contrasts],
            behind=lambda row: self.selection(contrasts[row].group, contrasts[row].measure),
        )

    @property
    def tables(self) -> tuple[ResultTable, ...]:
        return *self._first_tables(), self.table

    def selection(self, group: int, way: int) -> Selection:
        members, label = np.flatnonzero(self.factor.groups.codes == group), self.factor.groups.names[group]
        among = Selection(sequences=members) if self.factor.is_within else Selection(students=tuple(members.tolist()))
        return self.tactics.ways[way].among(replace(among, label=f"the group {label}"))

    def _first_tables(self) -> Iterator[ResultTable]:
        compared, ways = self.compared, self.tactics.ways
        labels, colours = [way.label for way in ways], [way.colour for way in ways]
        if len(self.whole) > 1:
            note = "Pillai’s test. Each factor is tested with the other held equal."
            yield effects_table("The whole mix of tactics", TERM, list(self.whole), list(self.whole.values()), note)
        if are_kinds_of_student(self.tactics):
            sizes = [(compared.cells.names[group], compared.cells.of(group).sum(axis=0)) for group in compared.present]
            columns = [(glossary.TACTIC, labels), *((glossary.STUDENTS.called(name), each) for name, each in sizes)]
            rough = (
                "Some cells expect under five students, so χ² is rough."
                if self.chi_squared and self.chi_squared.is_rough
                else ""
            )
            yield result_table("Students of each kind", columns, rough, colours)
        if len(compared.present) > 2:
            yield replace(compared.effects_table("Each tactic", glossary.TACTIC, labels), colours=colours)


def compare_groups(tactics: Tactics, factors: Sequence[Factor]) -> GroupAnswer:
    """By one factor, or by two that describe students. Raises InputError."""
    factor = crossed(factors)
    compared = compare(cells_of(tactics, factor), factor.name, factor.reference, tactics.corrected)
    cells, found = compared.cells, range(len(tactics))
    whole = {factor.name: group_effect(cells, found)}
    if len(factors) > 1:
        one, other = (indicators(each.groups.codes[cells.student]) for each in factors)
        terms = {
            factors[0].name: (one, other),
            factors[1].name: (other, one),
            "their interaction": (indicators(cells.group), np.column_stack([one, other])),
        }
        whole |= {name: effect_of(x, cells.values[:, found], cells.classes, held) for name, (x, held) in terms.items()}
    if not are_kinds_of_student(tactics) or np.ptp(cells.classes):
        return GroupAnswer(tactics, factor, compared, whole)
    counts = np.array([cells.of(group)[:, found].sum(axis=0) for group in compared.present])
    return GroupAnswer(tactics, factor, compared, whole, chi_squared(counts[:, counts.any(axis=0)]))


def crossed(factors: Sequence[Factor]) -> Factor:
    """Each combination of two factors' groups is a group."""
    if len(factors) == 1:
        return factors[0]
    first, second = (each.groups for each in factors)
    if changing := [each.name for each in factors if each.is_within]:
        raise InputError(f"“{changing[0]}” changes as students work, so it can only be compared by itself.")
    codes = np.where(np.minimum(first.codes, second.codes) < 0, -1, first.codes * len(second.names) + second.codes)
    names = tuple(f"{one}, {other}" for one in first.names for other in second.names)
    return Factor(
        " × ".join(each.name for each in factors),
        Labels(codes, names),
        reference=factors[0].reference * len(second.names) + factors[1].reference,
        identities=tuple(one + other for one in factors[0].identities for other in factors[1].identities),
    )


def cells_of(tactics: Tactics, factor: Factor) -> Cells:
    """Each student's share of every way of working, under each group that they are in."""
    students, groups, classes = np.arange(len(tactics.sequences.students)), factor.groups, tactics.dataset.class_codes
    if not factor.is_within:
        return Cells(students, groups.codes, classes, tactics.rates, groups.names)
    count = len(groups.names)
    held, totals = tactics.tally(
        np.where(groups.codes < 0, -1, tactics.sequences.student * count + groups.codes), len(students) * count
    )
    student, group = np.divmod(used := np.flatnonzero(totals), count)
    return Cells(student, group, classes[student], held[used] / totals[used, None], groups.names, is_within=True)


def chi_squared(counts: np.ndarray) -> ChiSquared | None:
    """Pearson's test of a table with no empty row or column; None if it has just one."""
    if min(counts.shape) < 2:
        return None
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    value, degrees = float((np.square(counts - expected) / expected).sum()), (len(counts) - 1) * (counts.shape[1] - 1)
    cramers_v = math.sqrt(value / counts.sum() / (min(counts.shape) - 1))
    return ChiSquared(value, degrees, float(chdtrc(degrees, value)), cramers_v, bool(expected.min() < 5))


def _differs(p: float) -> str:
    return "differs" if p <= ALPHA else "does not surely differ"
