"""On which skills and problems do students struggle, and how do they work there?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.data.actions import Labels
from core.errors import InputError
from core.explore.selection import Selection
from core.sequences.steps import steps_of
from core.stats.shrinkage import shrunk_shares
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.evidence import each_quoted, listed
from core.wording.glossary import Statistic
from core.wording.table import ResultColumn, ResultTable, result_table

PlaceKind = Literal["skill", "problem"]
NAMED = 3


@dataclass(frozen=True, eq=False)
class HotSpotAnswer(Answer):
    """Arrays have a row per place that is shown, the hardest first, or the busiest if none can be hard."""

    kind: PlaceKind
    places: Labels  # per step, or by skill per opportunity
    sequence: np.ndarray  # likewise
    shown: np.ndarray  # into the places' names
    steps: np.ndarray
    right: np.ndarray | None  # None in a log with no answers
    shares: np.ndarray  # (places, ways of working)
    withheld: int

    @property
    def summary(self) -> str:
        if self.right is None:
            return f"The log has no right or wrong answers, so this shows only the tactics used on each {self.kind}."
        names = each_quoted(self.places.names[place] for place in self.shown[:NAMED])
        hardest = [f"{name} ({right:.0%})" for name, right in zip(names, self.right, strict=False)]
        return f"Students are least often right at once on {listed(hardest)}."

    @property
    def table(self) -> ResultTable:
        ways = self.tactics.ways
        columns: list[tuple[Statistic, object] | ResultColumn] = [
            (
                Statistic(self.kind.capitalize(), f"The {self.kind}."),
                [self.places.names[place] for place in self.shown],
            ),
            (glossary.STEPS, self.steps),
            (glossary.RIGHT_AT_ONCE, self.right),
            *(ResultColumn(glossary.SHARE.called(way.label), self.shares[:, way.index], way.colour) for way in ways),
        ]
        note = "Each figure is pulled toward the overall one, the more so the fewer steps it rests on."
        if self.kind == "skill" and np.bincount(self.tactics.opportunities.step).max() > 1:
            note += " A step with several skills is in the row of each, so the rows add up to more than all the steps."
        if self.right is not None and self.tactics.dataset.actions.correct is None:
            note += f" {glossary.GUESSED_RIGHT}"
        if self.withheld:
            note += f" Withheld, for having under {FEWEST_SHOWN} students: {apa.counted(self.withheld, self.kind)}."
        return result_table(f"Tactics by {self.kind}", columns, note, behind=self._selection)

    def _selection(self, row: int) -> Selection:
        place = self.shown[row]
        return Selection(sequences=self.sequence[self.places.codes == place], label=self.places.names[place])


def hot_spots(tactics: Tactics, kind: PlaceKind) -> HotSpotAnswer:
    """Raises InputError, saying what the log lacks."""
    places, sequence, right = _by_skill(tactics) if kind == "skill" else _by_problem(tactics)
    count, students = len(places.names), len(tactics.sequences.students)
    meetings = np.unique(places.codes.astype(np.int64) * students + tactics.sequences.student[sequence])
    met_by = np.bincount(meetings // students, minlength=count)
    shown, pattern = np.flatnonzero(met_by >= FEWEST_SHOWN), tactics.sequences.pattern[sequence]
    if not len(shown):
        raise InputError(f"No {kind} was met by {FEWEST_SHOWN} students, so their figures are withheld.")
    steps = np.bincount(places.codes, minlength=count)[shown]
    counts = [
        np.bincount(places.codes, each, count)[shown] for each in (right, *(way.holds[pattern] for way in tactics.ways))
    ]
    shares = shrunk_shares(np.column_stack(counts), steps)
    has_answers, withheld = tactics.dataset.actions.has_answers, int(np.count_nonzero(met_by)) - len(shown)
    order = np.argsort(shares[:, 0] if has_answers else -steps, kind="stable")
    at_once = shares[order, 0] if has_answers else None
    return HotSpotAnswer(
        tactics, kind, places, sequence, shown[order], steps[order], at_once, shares[order, 1:], withheld
    )


def _by_skill(tactics: Tactics) -> tuple[Labels, np.ndarray, np.ndarray]:
    turns = tactics.opportunities
    return turns.skill, turns.sequence, turns.right


def _by_problem(tactics: Tactics) -> tuple[Labels, np.ndarray, np.ndarray]:
    """Per step: its problem, its sequence, and whether it was right at once."""
    actions, steps = tactics.dataset.actions, steps_of(tactics.dataset.actions)
    if actions.problem is None or steps is None:
        raise InputError("This takes a column of problems. Point one out under Data.")
    problem, sequence = actions.problem.codes[steps.first], tactics.sequences.of_action(len(actions))[steps.first]
    known = (problem >= 0) & (sequence >= 0)
    return Labels(problem[known], actions.problem.names), sequence[known], steps.right_at_once[known]
