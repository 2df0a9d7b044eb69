"""What students did."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

Level = Literal["step", "problem", "session", "student"]
SKILL_SEPARATOR = "~~"  # between the skills of one step, as DataShop writes them


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of text, as codes into its distinct names. The code of a blank is -1."""

    codes: np.ndarray  # int32
    names: tuple[str, ...]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Labels":
        """From one text per entry, with its names in alphabetical order."""
        names = sorted(set(texts) - {""})
        code = {name: place for place, name in enumerate(names)}
        return cls(np.array([code.get(text, -1) for text in texts], np.int32), tuple(names))

    @property
    def texts(self) -> list[str]:
        return [self.names[code] if code >= 0 else "" for code in self.codes.tolist()]

    def at(self, index: int) -> str:
        code = self.codes[index]
        return self.names[code] if code >= 0 else ""

    def counts(self, among: np.ndarray | slice = slice(None)) -> np.ndarray:
        """How many of these entries have each name."""
        return np.bincount(self.codes[among] + 1, minlength=len(self.names) + 1)[1:]


COLOUR = re.compile("#[0-9a-f]{6}")
WRONG_WORDS = "incorrect|wrong|error|bug"


@dataclass(frozen=True)
class ActionType:
    """A kind of action. Its letter is unique in the log: one of a to z, followed by a number once those run out."""

    name: str
    letter: str
    colour: str = ""  # as #rrggbb, where the user has chosen one

    @property
    def sounds_wrong(self) -> bool:
        return re.search(f"{WRONG_WORDS}|fail|not (correct|right|ok)", self.name, re.IGNORECASE) is not None


ATTEMPT = ActionType("attempt", "a")
HINT = ActionType("hint", "h")


@dataclass(frozen=True, eq=False)
class ActionColumn:
    """A further column of the log, with a few values that change as students work: a condition, a unit, a code."""

    name: str
    labels: Labels  # per action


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
    clock: np.ndarray | None = None  # float64 seconds by the log's own clock, NaN if unknown
    correct: np.ndarray | None = None  # int8: 1 for right, 0 for wrong, -1 where the log does not say
    drawn: np.ndarray | None = None  # True where the duration is unknown, and was drawn from others of its type
    skill: Labels | None = None  # a cell may name several
    columns: tuple[ActionColumn, ...] = ()
    after_gap: np.ndarray | None = None  # True where a gap in a wide sequence comes before it

    def __len__(self) -> int:
        return len(self.student)

    @property
    def known_duration(self) -> np.ndarray | None:
        """NaN too where the duration was drawn."""
        return (
            self.duration
            if self.drawn is None or self.duration is None
            else np.where(self.drawn, np.nan, self.duration)
        )

    @property
    def has_answers(self) -> bool:
        """Whether a step can be said to be right at once. In a log of page views or tools, none can."""
        return self.correct is not None or any(kind.name == ATTEMPT.name for kind in self.types)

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


def by_first_use(codes: np.ndarray) -> np.ndarray:
    """Renumbered in order of first appearance, which does not depend on what the codes are called."""
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]
