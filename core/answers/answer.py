"""What every answer has, and shows alike in the window and in the report."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from core.tactics.tactics import Tactics
from core.wording.table import ResultTable

FEWEST_SHOWN = 5  # the figures of fewer students could point to one of them


@dataclass(frozen=True, eq=False)
class Answer(ABC):
    """Its figure is named in app/figures/of_answers.py."""

    tactics: Tactics  # that the question was put to

    @property
    @abstractmethod
    def table(self) -> ResultTable: ...

    @property
    def tables(self) -> tuple[ResultTable, ...]:
        """All of them, in the order they are read."""
        return (self.table,)

    @property
    def reported(self) -> tuple[ResultTable, ...]:
        """Those that a report prints. It can do without one that only repeats the figure."""
        return self.tables

    @property
    def summary(self) -> str:
        """The answer in a sentence or two."""
        return ""
