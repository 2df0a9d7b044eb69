"""A log's steps, whatever the level of its sequences, and which were right at once."""

from dataclasses import dataclass

import numpy as np

from core.data.actions import Actions
from core.sequences.cut import Ragged, whole_sequences


@dataclass(frozen=True, eq=False)
class Steps:
    """In order of student, and then of when each began. Problems stand in for steps in a log that has none."""

    actions: Ragged
    is_one_attempt: np.ndarray
    begins_right: np.ndarray | None  # None where the log does not say what was right

    @property
    def first(self) -> np.ndarray:
        return self.actions.values[self.actions.offsets[:-1]]

    @property
    def right_at_once(self) -> np.ndarray:
        return self.is_one_attempt if self.begins_right is None else self.begins_right


def steps_of(actions: Actions) -> Steps | None:
    """None in a log of neither steps nor problems."""
    if actions.levels[0] not in ("step", "problem"):
        return None
    members = whole_sequences(actions, actions.levels[0])
    first, last = members.values[members.offsets[:-1]], members.values[members.offsets[1:] - 1]
    # Whatever a log calls an attempt, it is what steps usually end with.
    attempt = np.bincount(actions.type[last], minlength=1).argmax()
    begins_right = None if actions.correct is None else actions.correct[first] == 1
    return Steps(members, (members.lengths == 1) & (actions.type[first] == attempt), begins_right)
