"""Learning curves: how often students are right at once at each turn, and which tactics they use there."""

from dataclasses import dataclass

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.errors import InputError
from core.explore.selection import Selection
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

MOST_TURNS = 20
TURN = Statistic("Opportunity", "How many times the student has met the skill, this time included.", apa.count)


@dataclass(frozen=True, eq=False)
class CurveAnswer(Answer):
    """Arrays have a row per turn, for as long as enough students get that far."""

    skill: int | None  # None for all together
    steps: np.ndarray
    opportunities: np.ndarray  # more than the steps, where one step is this turn at several skills
    students: np.ndarray
    right: np.ndarray  # the part right at once
    shares: np.ndarray  # (turns, ways of working)

    @property
    def name(self) -> str:
        names = self.tactics.opportunities.skill.names
        return "all skills" if self.skill is None else apa.quoted(names[self.skill])

    @property
    def summary(self) -> str:
        first, last = apa.share(self.right[0]), apa.share(self.right[-1])
        later = f", and {last} at opportunity {len(self.right)}" if len(self.right) > 1 else ""
        return f"On {self.name}, students are correct on the first attempt {first} of the time at opportunity 1{later}."

    @property
    def table(self) -> ResultTable:
        has_several_skills = (self.opportunities > self.steps).any()
        columns = [
            (TURN, range(1, len(self.steps) + 1)),
            (glossary.STUDENTS, self.students),
            (glossary.STEPS, self.steps),
            (glossary.OPPORTUNITIES, self.opportunities if has_several_skills else None),
            (glossary.RIGHT_AT_ONCE, self.right),
            *((glossary.SHARE.called(way.label), self.shares[:, way.index]) for way in self.tactics.ways),
        ]
        note = "Where students move on once they have mastered a skill, later opportunities are the weaker students’."
        if has_several_skills:
            note += f" {glossary.SEVERAL_SKILLS}"
        if self.tactics.opportunities.is_guessed:
            note += f" {glossary.GUESSED_RIGHT}"
        return result_table(f"Learning curve of {self.name}", columns, note, behind=self.selection)

    def selection(self, turn: int) -> Selection:
        turns = self.tactics.opportunities
        rows = (turns.turn == turn) & (self.skill is None or turns.skill.codes == self.skill)
        return Selection(sequences=turns.sequence[rows], label=f"opportunity {turn + 1} at {self.name}")


def learning_curve(tactics: Tactics, skill: int | None = None) -> CurveAnswer:
    """Raises InputError."""
    turns = tactics.opportunities
    rows = np.flatnonzero((turns.turn < MOST_TURNS) & (skill is None or turns.skill.codes == skill))
    turn, pattern = turns.turn[rows], tactics.sequences.pattern[turns.sequence[rows]]
    students = np.bincount(np.unique(turns.student[rows].astype(np.int64) * MOST_TURNS + turn) % MOST_TURNS)
    shown = int((students >= FEWEST_SHOWN).sum())
    if not shown:
        raise InputError(f"Under {FEWEST_SHOWN} students met this, so its figures are withheld.")
    steps = np.array([turns.count_steps(rows[turn == each]) for each in range(shown)])
    opportunities = np.bincount(turn)[:shown]
    right, *shares = (
        np.bincount(turn, values)[:shown] / opportunities
        for values in (turns.right[rows], *(way.holds[pattern] for way in tactics.ways))
    )
    return CurveAnswer(tactics, skill, steps, opportunities, students[:shown], right, np.column_stack(shares))
