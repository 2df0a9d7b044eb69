"""Does each student's use of a tactic rise or fall over time?"""

from dataclasses import dataclass

import numpy as np

from core import apa
from core.answers.answer import Answer
from core.answers.periods import require_several
from core.evidence.model import ALPHA
from core.evidence.pool import problems_of
from core.explore.selection import Selection
from core.stats.fixed_effects import clustered_slope, without_effects
from core.stats.regression import UNKNOWN, Estimate
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.evidence import each_quoted, listed
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

LEAST_LEFT = 0.01  # of the variance in time, once problems are held equal


@dataclass(frozen=True, eq=False)
class TrendAnswer(Answer):
    slopes: tuple[Estimate, ...]  # per way of working: the change in its share per period
    p: np.ndarray  # allowing for them all
    plain: tuple[Estimate, ...] = ()  # the same without holding problems equal, where `slopes` do

    @property
    def summary(self) -> str:
        if np.isnan(self.p).all():
            if self.plain and not np.isnan([each.p for each in self.plain]).all():
                return "Everyone meets the same problems at the same time, so a trend cannot be told from the problems."
            return "Too few students work for long enough to test a trend."
        rows = list(zip(self.tactics.ways, self.slopes, self.p, strict=True))
        sentences = [
            f"Over time, students use {listed(names)} {direction}."
            for sign, direction in ((1, "more"), (-1, "less"))
            if (names := each_quoted(way.name for way, slope, p in rows if p <= ALPHA and slope.value * sign > 0))
        ]
        return (
            " ".join(sentences)
            or f"No tactic surely rises or falls over time{' on the same problems' * bool(self.plain)}."
        )

    @property
    def table(self) -> ResultTable:
        ways, period = self.tactics.ways, self.tactics.calendar.period
        change = Statistic(
            f"Change per {period}", "By how many points a student’s share of the tactic rises.", apa.points
        )
        plain = Statistic("With the problems", "The same, with the change of problems left in.", apa.points)
        columns = [
            (glossary.TACTIC, [way.label for way in ways]),
            (change, [each.value for each in self.slopes]),
            (glossary.POINTS_INTERVAL, [each.interval for each in self.slopes]),
            (glossary.FAMILY_P, self.p),
            (plain, [each.value for each in self.plain]),
        ]
        note = f"{self.tactics.calendar.axis}. Students are compared with themselves; errors are clustered. "
        note += (
            "Problems are held equal." if self.plain else "Later work may be on other topics, which is not allowed for."
        )
        colours = [way.colour for way in ways]
        return result_table("Trends", columns, note, colours, lambda row: ways[row].among(Selection()))


def trends_of(tactics: Tactics) -> TrendAnswer:
    """Raises InputError."""
    require_several(tactics)
    sequences, known = tactics.sequences, np.isfinite(tactics.calendar.time)
    student, problem = sequences.student[known], problems_of(sequences, tactics.dataset.actions)
    columns = np.column_stack(
        [tactics.calendar.time[known], *(way.holds[sequences.pattern[known]] for way in tactics.ways)]
    )

    def slopes(*factors: np.ndarray) -> tuple[Estimate, ...]:
        if not known.any():
            return (UNKNOWN,) * len(tactics.ways)
        time, *used = without_effects(columns, factors).T
        is_left = time.var() > LEAST_LEFT * columns[:, 0].var()
        return tuple((clustered_slope(time, each, student) if is_left else None) or UNKNOWN for each in used)

    plain = slopes(student)
    tested = plain if problem is None else slopes(student, problem[known])
    return TrendAnswer(
        tactics, tested, tactics.corrected([each.p for each in tested]), () if problem is None else plain
    )
