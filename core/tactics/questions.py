"""What the user has chosen to ask of an analysis's tactics. None of it takes a search."""

from dataclasses import dataclass, field, replace

from core.errors import InputError
from core.explore.calendar import TimeScale
from core.explore.motifs import Where

MOST_OWN = 12


@dataclass(frozen=True)
class OwnTactic:
    """The sequences that hold a pattern, or else those of several tactics that were found."""

    name: str
    pattern: str = ""  # in letters, as the browser takes it
    where: Where = "contains"
    candidate: int | None = None  # the collection whose tactics are `merged`
    merged: tuple[int, ...] = ()


@dataclass(frozen=True)
class StrategyName:
    name: str
    index: int
    sizes: tuple[int, ...]  # of all the strategies when it was given; other sizes are other strategies


@dataclass(frozen=True)
class Questions:
    own: tuple[OwnTactic, ...] = ()
    own_tried: int = 0  # how many were ever defined, which their p-values allow for
    factors: tuple[str, ...] = ()  # one or two variables to compare by; none takes the first group column
    thirds: bool = False  # a score is cut in thirds, and not at its median
    labels: str = ""  # a column of the log to compare the tactics with
    time: TimeScale = field(default_factory=TimeScale)
    strategies: int | None = None  # how many; None takes the recommended number
    strategy_names: tuple[StrategyName, ...] = ()

    def with_own(self, tactic: OwnTactic) -> "Questions":
        """In place of any of that name. Raises InputError."""
        if len(others := self.without_own(tactic.name).own) >= MOST_OWN:
            raise InputError(f"An analysis can have {MOST_OWN} tactics of your own. Remove one first.")
        return replace(self, own=(*others, tactic), own_tried=self.own_tried + 1)

    def without_own(self, name: str) -> "Questions":
        return replace(self, own=tuple(each for each in self.own if each.name.casefold() != name.casefold()))

    @property
    def for_another_search(self) -> "Questions":
        """Without what is about this search's tactics."""
        return replace(self, own=tuple(each for each in self.own if each.pattern), strategies=None, strategy_names=())
