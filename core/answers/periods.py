"""How much is each tactic used, period by period, and by whom?"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.answers.group_tests import MAX_GROUPS
from core.answers.variables import Factor
from core.errors import InputError
from core.explore.selection import Selection
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

EVERYONE = "All students"
ACTIVE = Statistic("Active", "How many students began a sequence in the period.", apa.count)
AMOUNT = Statistic("Amount", "The tactic’s sequences per student in the period, idle students included.", apa.number)


@dataclass(frozen=True, eq=False)
class PeriodAnswer(Answer):
    as_shares: bool  # of each active student's sequences; or else as amounts
    groups: dict[str, np.ndarray]  # the students of each
    active: np.ndarray  # (groups, periods)
    means: np.ndarray  # (groups, periods, ways of working); NaN where students are too few
    margins: np.ndarray  # likewise, of the 95% intervals

    @property
    def statistic(self) -> Statistic:
        return glossary.MEAN_SHARE if self.as_shares else AMOUNT

    @property
    def summary(self) -> str:
        calendar, periods = self.tactics.calendar, self.tactics.calendar.of_sequence
        if calendar.period == "part":
            return "This follows each student from their first sequences to their last, and not through real time."
        sizes = np.bincount(periods[periods >= 0], minlength=1)
        busiest = f"{calendar.names[sizes.argmax()].lower()}, with {apa.share(sizes.max() / max(1, sizes.sum()))}"
        return (
            f"The work spans {apa.counted(calendar.count, calendar.period)}. The busiest is {busiest} of all sequences."
        )

    @property
    def table(self) -> ResultTable:
        calendar, names = self.tactics.calendar, list(self.groups)
        group, period = np.divmod(np.arange(self.active.size), calendar.count)
        columns = [
            (Statistic("Period", calendar.axis + "."), [calendar.names[each] for each in period]),
            (glossary.GROUP, [names[each] for each in group] if len(names) > 1 else None),
            (ACTIVE, self.active.ravel()),
            *((self.statistic.called(way.label), self.means[group, period, way.index]) for way in self.tactics.ways),
        ]
        dash = f" A dash is withheld, for resting on under {FEWEST_SHOWN} students."
        note = f"{calendar.axis}.{dash if np.isnan(self.means).any() else ''} {calendar.note}"
        title = f"{'Shares' if self.as_shares else 'Amounts'} of tactics by {calendar.period}"
        return result_table(title, columns, note.strip(), behind=lambda row: self.selection(group[row], period[row]))

    def selection(self, group: int, period: int) -> Selection:
        name, students = list(self.groups.items())[group]
        during = during_period(self.tactics, period)
        return (
            during
            if name == EVERYONE
            else replace(during, students=tuple(students.tolist()), label=f"{name}, {during.label}")
        )


@dataclass(frozen=True, eq=False)
class ActivityAnswer(Answer):
    """Who worked when. Its picture has a row per student."""

    counts: np.ndarray  # (students, periods, tactics)
    order: np.ndarray  # the students, from the top down
    by: str  # what they are sorted by
    bands: tuple[tuple[str, int], ...] = ()  # where that is groups: each one's name and size

    @property
    def summary(self) -> str:
        idle, period = self.counts[self.order].sum(axis=2) == 0, self.tactics.calendar.period
        return f"In the average {period}, {apa.share(idle.mean())} of the students did nothing."

    @property
    def table(self) -> ResultTable:
        idle = (self.counts[self.order].sum(axis=2) == 0).sum(axis=1)
        sizes = np.bincount(idle)
        period = Statistic(
            f"Idle {self.tactics.calendar.period}s", "How many periods hold none of a student’s work.", apa.count
        )
        return result_table("Inactivity", [(period, np.flatnonzero(sizes)), (glossary.STUDENTS, sizes[sizes > 0])])


def by_period(tactics: Tactics, as_shares: bool, factor: Factor | None = None) -> PeriodAnswer:
    """Overall, or for each group of a factor. Raises InputError."""
    held, totals = period_counts(tactics)
    groups = {EVERYONE: np.flatnonzero(tactics.log.active)} if factor is None else students_by_group(tactics, factor)
    values = held / np.where(totals, totals, np.nan)[:, :, None] if as_shares else held.astype(float)
    means, margins = zip(*(_means(values[students]) for students in groups.values()), strict=True)
    active = np.array([(totals[students] > 0).sum(axis=0) for students in groups.values()])
    return PeriodAnswer(tactics, as_shares, groups, active, np.array(means), np.array(margins))


def activity_of(tactics: Tactics, by: Factor | tuple[str, np.ndarray]) -> ActivityAnswer:
    """Sorted by a factor's groups, or by a named number per student from the highest down. Raises InputError."""
    held, totals = period_counts(tactics)
    counts, active = held[:, :, : len(tactics)], np.flatnonzero(tactics.log.active)
    if not isinstance(by, Factor):
        return ActivityAnswer(tactics, counts, active[np.argsort(-by[1][active], kind="stable")], by[0])
    groups = students_by_group(tactics, by)
    order = np.concatenate([each[np.argsort(-totals[each].sum(axis=1), kind="stable")] for each in groups.values()])
    return ActivityAnswer(tactics, counts, order, by.name, tuple((name, len(each)) for name, each in groups.items()))


def period_counts(tactics: Tactics) -> tuple[np.ndarray, np.ndarray]:
    """Each student's sequences, as (students, periods, ways of working) and in all. Raises InputError."""
    require_several(tactics)
    calendar, students = tactics.calendar, len(tactics.sequences.students)
    cell = np.where(calendar.of_sequence < 0, -1, tactics.sequences.student * calendar.count + calendar.of_sequence)
    held, totals = tactics.tally(cell, students * calendar.count)
    return held.reshape(students, calendar.count, -1), totals.reshape(students, -1)


def require_several(tactics: Tactics) -> None:
    if tactics.sequences.are_one_per_student:
        raise InputError(
            "Each student has a single sequence, so there is no early and late work. If the log has problems, steps or "
            "sessions, choose a finer level."
        )


def during_period(tactics: Tactics, period: int) -> Selection:
    calendar = tactics.calendar
    return Selection(sequences=np.flatnonzero(calendar.of_sequence == period), label=calendar.names[period].lower())


def students_by_group(tactics: Tactics, factor: Factor) -> dict[str, np.ndarray]:
    """Those with a sequence, in each group that is large enough to show. Raises InputError."""
    if factor.is_within:
        raise InputError(f"“{factor.name}” changes as students work, so it does not divide them into groups.")
    codes = np.where(tactics.log.active, factor.groups.codes, -1)
    shown = np.flatnonzero(np.bincount(codes + 1)[1:] >= FEWEST_SHOWN)
    if not 0 < len(shown) <= MAX_GROUPS:
        raise InputError(f"“{factor.name}” must give 1 to {MAX_GROUPS} groups of {FEWEST_SHOWN} students or more.")
    return {factor.groups.names[group]: np.flatnonzero(codes == group) for group in shown}


def _means(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Over the first axis, with the margins of their 95% intervals."""
    known = np.isfinite(values).sum(axis=0)
    known = np.where(known >= FEWEST_SHOWN, known, np.nan)
    means = np.nansum(values, axis=0) / known
    variances = np.nansum(np.square(values - means), axis=0) / (known - 1)
    return means, stdtrit(known - 1, 0.975) * np.sqrt(variances / known)
