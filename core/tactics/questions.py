"""What the user has chosen to ask of an analysis's tactics. None of it takes a search."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from core.errors import InputError
from core.explore.calendar import TimeScale
from core.explore.motifs import Where
from core.search.model import Replication

MOST_OWN = 12
STRATEGIES = ""  # stands for the strategies among the names of variables, since no column's name is blank


@dataclass(frozen=True)
class PatternPart:
    """One symbol of a saved pattern, or a wildcard. Letters are not stored, since they pass from type to type."""

    type: str = ""  # the action type's name when the pattern was saved
    labels: tuple[str, ...] = ()  # the log's labels for it, by which it is recognised under another name
    band: str = ""
    wildcard: Literal["", "?", "*"] = ""


@dataclass(frozen=True)
class OwnTactic:
    """The sequences that hold a pattern, or else those of several tactics that were found."""

    name: str
    pattern: tuple[PatternPart, ...] = ()
    where: Where = "contains"
    candidate: int | None = None  # the collection whose tactics are `merged`
    merged: tuple[int, ...] = ()


@dataclass(frozen=True)
class StrategyName:
    name: str
    index: int
    sizes: tuple[int, ...]  # of all the strategies when it was given; other sizes are other strategies


@dataclass(frozen=True, eq=False)
class KeptStrategies:
    """Strategies that the user named under an earlier version. They are stored, as today's might divide otherwise."""

    candidate: int  # these three say what was asked
    time: TimeScale
    wanted: int | None
    of_student: np.ndarray  # -1 for a student with no sequence
    replication: Replication | None
    recommended: int


@dataclass(frozen=True)
class Group:
    """One group of a variable: a column's by its name, and a cut score's or the strategies' by its place."""

    variable: str
    name: str = ""
    place: int | None = None


@dataclass(frozen=True)
class Questions:
    own: tuple[OwnTactic, ...] = ()
    own_tried: int = 0  # how many were ever defined, which their p-values allow for
    factors: tuple[str, ...] = ()  # one or two variables to compare by; none takes the first group column
    references: tuple[Group, ...] = ()  # the reference group of each variable for which the user chose one
    compared: Group | None = None  # the group whose network is set against the reference's
    thirds: bool = False  # a score is cut in thirds, and not at its median
    labels: str = ""  # a column of the log to compare the tactics with
    time: TimeScale = field(default_factory=TimeScale)
    strategies: int | None = None  # how many; None takes the recommended number
    strategy_names: tuple[StrategyName, ...] = ()
    kept_strategies: tuple[KeptStrategies, ...] = ()

    def with_own(self, tactic: OwnTactic) -> "Questions":
        """In place of any of that name. Raises InputError."""
        if len(others := self.without_own(tactic.name).own) >= MOST_OWN:
            raise InputError(f"An analysis can have {MOST_OWN} tactics of your own. Remove one first.")
        return replace(self, own=(*others, tactic), own_tried=self.own_tried + 1)

    def without_own(self, name: str) -> "Questions":
        return replace(self, own=tuple(each for each in self.own if each.name.casefold() != name.casefold()))

    def with_references(self, *groups: Group) -> "Questions":
        """Return them with each of these as its variable's reference group."""
        by_variable = {group.variable: group for group in (*self.references, *groups)}
        return replace(self, references=tuple(by_variable.values()))

    @property
    def for_another_search(self) -> "Questions":
        """Without what is about this search's tactics."""
        return replace(
            self,
            own=tuple(each for each in self.own if each.pattern),
            references=tuple(each for each in self.references if each.variable != STRATEGIES),
            strategies=None,
            strategy_names=(),
            kept_strategies=(),
        )
