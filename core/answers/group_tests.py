"""Groups compared on any measures, be they shares of tactics or outcomes. Every student counts once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN
from core.errors import InputError
from core.stats.corrections import holm_sidak
from core.stats.effects import Effect, effect_of, indicators, mean_is_zero
from core.stats.two_groups import GroupDifference, GroupTest, fitting_test, group_difference
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultColumn, ResultTable, result_table

MAX_GROUPS = 12
TEST_NOTES: dict[GroupTest, str] = {
    "students": "Welch’s t test treats students as independent. If they were taught in several classes, point out "
    "the class column: classmates resemble each other, and ignoring that makes p too small.",
    "within classes": "Students are compared with their own classmates (a regression with a term per class and HC3 "
    "standard errors), so the difference need not equal the gap between the means.",
    "between classes": "Most classes belong to one group, and classmates resemble each other, so the difference and "
    "Welch’s t test rest on class means.",
    "paired": "Each student is compared with themselves (a paired t test), among those who worked under both.",
    "untestable": "No test is given where a group is a single class, as its difference cannot be told from that "
    "class’s own.",
}


@dataclass(frozen=True, eq=False)
class Cells:
    """A row per student or, where groups vary within students, per student and group."""

    student: np.ndarray
    group: np.ndarray  # into `names`, or -1
    classes: np.ndarray  # -1 where it is unknown, which counts as one more class
    values: np.ndarray  # (rows, measures)
    names: tuple[str, ...]
    is_within: bool = False

    def among(self, rows: np.ndarray) -> "Cells":
        return replace(
            self,
            student=self.student[rows],
            group=self.group[rows],
            classes=self.classes[rows],
            values=self.values[rows],
        )

    def of(self, group: int) -> np.ndarray:
        return self.values[self.group == group]


@dataclass(frozen=True)
class PairTest:
    """One group against another, on one measure."""

    measure: int
    group: int
    other: int
    test: GroupTest
    result: GroupDifference  # its p is corrected over all the contrasts


@dataclass(frozen=True, eq=False)
class Compared:
    cells: Cells  # of the groups that are shown
    present: tuple[int, ...]  # those groups, the reference first
    effects: tuple[Effect, ...]  # of all groups at once, per measure, with corrected p
    contrasts: tuple[PairTest, ...]
    withheld: int  # groups that are too small to show
    left_out: int  # rows

    @property
    def means(self) -> np.ndarray:
        """(present, measures)"""
        return np.array([self.cells.of(group).mean(axis=0) for group in self.present])

    def effects_table(self, title: str, about: Statistic, measures: Sequence[str]) -> ResultTable:
        note = f"All {len(self.present)} groups at once. p is corrected for the table (Holm–Šidák)."
        return effects_table(title, about, measures, self.effects, note)

    def contrasts_table(self, title: str, about: Statistic, measures: Sequence[str], mean: Statistic) -> ResultTable:
        """A row per measure and pair of groups. `mean` says how the measures are written."""
        names, results, several = self.cells.names, [each.result for each in self.contrasts], len(self.present) > 2
        sides = [
            [self.cells.of(group)[:, each.measure] for group in (each.group, each.other)] for each in self.contrasts
        ]
        spread = glossary.SD if mean.write is apa.number else replace(glossary.SD, write=mean.write)
        pairs = [f"{names[each.group]} − {names[each.other]}" for each in self.contrasts]
        columns: list[tuple[Statistic, object] | ResultColumn] = [
            (about, [measures[each.measure] for each in self.contrasts]),
            (glossary.PAIR, pairs if several else None),
        ]
        reference, other = (names[group] for group in self.present[:2])
        for side, heading in enumerate(("First", "Second") if several else (other, reference)):
            columns += [(mean.called(heading), [pair[side].mean() for pair in sides])]
            columns += [(spread, [pair[side].std(ddof=1) for pair in sides])]
        columns += [
            (glossary.GROUP_T, [result.t for result in results]),
            _degrees([result.degrees for result in results]),
            (glossary.HEDGES_G, [result.g for result in results]),
            (glossary.G_INTERVAL, [result.interval for result in results]),
            (glossary.CORRECTED_P, [result.p for result in results]),
        ]
        return result_table(title, columns, " ".join(self._notes()))

    def _notes(self) -> Iterator[str]:
        sizes = (f"{self.cells.names[group]} {apa.count(len(self.cells.of(group)))}" for group in self.present)
        yield f"Means, each with its standard deviation. Students: {', '.join(sizes)}."
        yield from dict.fromkeys(TEST_NOTES[each.test] for each in self.contrasts)
        yield "The Holm–Šidák correction covers every row."
        if self.withheld:
            yield f"Withheld, for having under {FEWEST_SHOWN} students: {apa.counted(self.withheld, 'group')}."
        if self.left_out and not self.cells.is_within:
            yield f"Left out for having no value, or no group that is shown: {apa.counted(self.left_out, 'student')}."


def compare(
    cells: Cells, name: str, reference: int = 0, corrected: Callable[[np.ndarray], np.ndarray] = holm_sidak
) -> Compared:
    """Return every comparison of the groups, the `reference` group first. Raises InputError.

    `corrected` is given a family of p-values whose last axis is the measures.
    """
    rows, cells = len(cells.group), cells.among((cells.group >= 0) & np.isfinite(cells.values).all(axis=1))
    sizes = np.bincount(cells.group, minlength=len(cells.names))
    present = np.flatnonzero(sizes >= FEWEST_SHOWN).tolist()
    if not 2 <= len(present) <= MAX_GROUPS:
        raise InputError(
            f"“{name}” gives {apa.counted(len(present), 'group')} of {FEWEST_SHOWN} students or more, and a "
            f"comparison takes 2 to {MAX_GROUPS}. The figures of smaller groups are withheld."
        )
    present.sort(key=lambda group: group != reference)
    cells, measures = cells.among(np.isin(cells.group, present)), range(cells.values.shape[1])
    pairs = [_contrasts(cells, group, other) for other, group in combinations(present, 2)]
    p = corrected(np.array([[each.result.p for each in pair] for pair in pairs]))
    contrasts = (
        replace(pair[measure], result=replace(pair[measure].result, p=float(p[place, measure])))
        for measure in measures
        for place, pair in enumerate(pairs)
    )
    effects = [group_effect(cells, [measure]) for measure in measures]
    of_effects = corrected(np.array([effect.p for effect in effects])).tolist()
    return Compared(
        cells,
        present=tuple(present),
        effects=tuple(replace(effect, p=p) for effect, p in zip(effects, of_effects, strict=True)),
        contrasts=tuple(contrasts),
        withheld=int(np.count_nonzero(sizes)) - len(present),
        left_out=rows - len(cells.group),
    )


def group_effect(cells: Cells, measures: Sequence[int]) -> Effect:
    """Whether the groups differ at all in these measures, taken together."""
    values = cells.values[:, measures]
    if not cells.is_within:
        return effect_of(indicators(cells.group), values, cells.classes)
    # How far each student departs from their own mean in each group; a group that they lack counts for nothing.
    _, student, sizes = np.unique(cells.student, return_inverse=True, return_counts=True)
    table = np.full((len(sizes), len(cells.names), len(measures)), np.nan)
    table[student, cells.group] = values
    table = table[sizes > 1]
    departures = np.nan_to_num(table - np.nanmean(table, axis=1, keepdims=True))
    return mean_is_zero(departures.reshape(len(table), -1)) if len(table) else Effect()


def effects_table(
    title: str, about: Statistic, names: Sequence[str], effects: Sequence[Effect], note: str
) -> ResultTable:
    columns = [
        (about, names),
        (glossary.F, [effect.f for effect in effects]),
        (glossary.DEGREES.called("df 1"), [effect.degrees[0] for effect in effects]),
        (glossary.DEGREES.called("df 2"), [effect.degrees[1] for effect in effects]),
        (glossary.ETA_SQUARED, [effect.explained for effect in effects]),
        (glossary.GROUP_P, [effect.p for effect in effects]),
    ]
    return result_table(
        title, columns, note + " Class means are compared." * any(each.on_class_means for each in effects)
    )


def _degrees(values: list[float]) -> ResultColumn:
    """Welch's are not whole numbers."""
    are_whole = not np.nansum(np.mod(values, 1))
    return ResultColumn(glossary.DEGREES if are_whole else replace(glossary.DEGREES, write="{:.1f}".format), values)


def _contrasts(cells: Cells, group: int, other: int) -> list[PairTest]:
    pair = cells.among((cells.group == group) | (cells.group == other))
    member = pair.group == group
    test: GroupTest = "paired" if cells.is_within else fitting_test(member, pair.classes)
    units = pair.student if cells.is_within else pair.classes
    results = (group_difference(test, values, member, units) for values in pair.values.T)
    return [PairTest(measure, group, other, test, result) for measure, result in enumerate(results)]
