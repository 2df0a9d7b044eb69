"""What students did, and how they scored."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Level = Literal["step", "problem", "session", "student"]


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of text, as codes into its distinct names. The code of a blank is -1."""

    codes: np.ndarray  # int32
    names: tuple[str, ...]

    def at(self, index: int) -> str:
        code = self.codes[index]
        return self.names[code] if code >= 0 else ""


@dataclass(frozen=True)
class ActionType:
    """A kind of action. Its letter is unique in the log: one of a to z, followed by a number once those run out."""

    name: str
    letter: str


ATTEMPT = ActionType("attempt", "a")
HINT = ActionType("hint", "h")


@dataclass(frozen=True, eq=False)
class Actions:
    """Every action in a log. Each array has one entry per action, ordered by student and then by time."""

    students: tuple[str, ...]
    types: tuple[ActionType, ...]
    student: np.ndarray  # int32, into students; every student has an action
    type: np.ndarray  # int16, into types
    row: np.ndarray  # int32, the row of the log as a spreadsheet would number it
    duration: np.ndarray | None = None  # float64 seconds, NaN if unknown; None if the log cannot time actions
    problem: Labels | None = None
    visit: np.ndarray | None = None  # int32, one number per student's visit to a problem; -1 if no problem
    step: Labels | None = None
    session: np.ndarray | None = None  # int32, one number per student's session

    def __len__(self) -> int:
        return len(self.student)

    @property
    def levels(self) -> tuple[Level, ...]:
        """The levels this log can be cut at, finest first."""
        columns: dict[Level, object] = {
            "step": self.step,
            "problem": self.visit,
            "session": self.session,
            "student": self.student,
        }
        return tuple(level for level, column in columns.items() if column is not None)


@dataclass(frozen=True, eq=False)
class Outcome:
    """What is to be predicted. Each array has one entry per student of the log, NaN where it is missing."""

    name: str  # as it reads in a sentence: "gain", "post-test" or a column's name
    kind: Literal["gain", "normalized", "post", "column"]  # with "post", the pre-test is a covariate
    values: np.ndarray  # float64; an outcome with two text values, such as pass and fail, is 1 and 0
    pre: np.ndarray | None = None
    post: np.ndarray | None = None
    covariates: tuple[tuple[str, np.ndarray], ...] = ()  # numeric, so text is dummy-coded; without the pre-test
    classes: Labels | None = None
