"""Which number of tactics to recommend, and through which lens."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.search.model import Replication

ORDER_REPLICATES = 0.8  # the Rand index from which order is used in full


@dataclass(frozen=True, eq=False)
class Option:
    """A number of tactics through one lens, and how it did in the splits that serve the choice."""

    tactics: int
    by_order: bool
    replication: Replication

    @property
    def weakest(self) -> float:
        return float(self.replication.per_tactic.min())


def richest(options: Sequence[Option]) -> Option | None:
    """The most tactics that all replicate. Order is used in full where it replicates well, or where only it does."""

    def merit(option: Option) -> tuple[int, bool, bool]:
        well = option.by_order and option.replication.rand_index >= ORDER_REPLICATES
        return option.tactics, well, not option.by_order

    return max((option for option in options if option.replication.is_whole), key=merit, default=None)


def closest(options: Sequence[Option]) -> Option:
    return max(options, key=lambda option: option.weakest)
