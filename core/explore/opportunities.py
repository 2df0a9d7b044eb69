"""Each student's turns at each skill."""

import re
from dataclasses import dataclass

import numpy as np

from core.data.actions import Actions, Labels
from core.errors import InputError
from core.sequences.cut import Ragged, Sequences
from core.sequences.steps import steps_of

BETWEEN_SKILLS = r"\s*(?:~~|[;|])\s*"


@dataclass(frozen=True, eq=False)
class Opportunities:
    """A row for each skill of each step, in order of student, skill and time."""

    student: np.ndarray
    skill: Labels
    step: np.ndarray  # its number, which the rows of a step with several skills share
    sequence: np.ndarray  # the one that the step begins in
    turn: np.ndarray  # from 0, at this skill
    right: np.ndarray  # at once
    is_guessed: bool  # the log does not say what was right, so that is a step of one attempt
    without_skill: int  # steps

    def count_steps(self, rows: np.ndarray) -> int:
        """Return how many steps these rows are of. A step with several skills counts once."""
        return int(np.count_nonzero(np.bincount(self.step[rows])))

    def neighbour(self, later: bool) -> np.ndarray:
        """The row of the student's next, or last, turn at the same skill in another sequence; -1 if there is none."""
        rows = np.arange(len(self.turn))
        is_first = self.turn == 0
        run = np.cumsum(is_first | (np.diff(self.sequence, prepend=-1) != 0)) - 1
        starts = np.append(np.flatnonzero(np.diff(run, prepend=-1)), len(rows))
        if later:
            return np.where(np.append(is_first, True)[starts[run + 1]], -1, starts[run + 1])
        return np.where(is_first[starts[run]], -1, starts[run] - 1)


def opportunities_of(actions: Actions, sequences: Sequences) -> Opportunities:
    """Raises InputError, saying what the log lacks."""
    steps = steps_of(actions)
    if actions.skill is None or steps is None:
        lacking = "that names the skill of each step" if actions.skill is None else "of steps or problems"
        raise InputError(f"This takes a column {lacking}. Point one out under Data, or join a table that has it.")
    sequence_of = sequences.of_action(len(actions))
    # A tutor may name the skill only on some of a step's actions, such as the right one.
    named = np.maximum.reduceat(actions.skill.codes[steps.actions.values], steps.actions.offsets[:-1])
    kept = np.flatnonzero((named >= 0) & (sequence_of[steps.first] >= 0))
    if not len(kept):
        raise InputError("No step of these sequences has a skill.")
    names, skills = single_skills(actions.skill)
    of_steps = skills.take(named[kept])
    step, skill = np.repeat(kept, of_steps.lengths), of_steps.values
    first = steps.first[step]
    order = np.lexsort((first, skill, actions.student[first]))
    step, skill, first = step[order], skill[order], first[order]
    student, rows = actions.student[first], np.arange(len(step))
    is_new = (np.diff(student, prepend=-1) != 0) | (np.diff(skill, prepend=-1) != 0)
    return Opportunities(
        student=student,
        skill=Labels(skill, names),
        step=step,
        sequence=sequence_of[first],
        turn=rows - np.maximum.accumulate(np.where(is_new, rows, 0)),
        right=steps.right_at_once[step],
        is_guessed=steps.begins_right is None,
        without_skill=int((named < 0).sum()),
    )


def single_skills(cells: Labels) -> tuple[tuple[str, ...], Ragged]:
    """The skills that a column names, and those in each of its distinct cells."""
    parts = [list(dict.fromkeys(filter(None, re.split(BETWEEN_SKILLS, cell)))) for cell in cells.names]
    each = Labels.of([name for part in parts for name in part])
    return each.names, Ragged.of(each.codes, np.array([len(part) for part in parts]))
