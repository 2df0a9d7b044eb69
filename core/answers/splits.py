"""How do the tactics split as their number grows?"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from core.answers.answer import Answer
from core.search.model import Candidate
from core.stats.agreement import cross_table
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table


@dataclass(frozen=True, eq=False)
class SplitAnswer(Answer):
    """`tactics` is the collection on show, which is also among the `steps`."""

    steps: tuple[Tactics, ...]  # from the fewest tactics up

    @cached_property
    def flows(self) -> list[np.ndarray]:
        """From each step to the next: the sequences that each two of their tactics have in common."""
        return [_common(fewer, more) for fewer, more in pairwise(self.steps)]

    @cached_property
    def kin(self) -> list[np.ndarray]:
        """For each step's tactics, the one on show that holds most of their sequences."""
        return [_common(step, self.tactics).argmax(axis=1) for step in self.steps]

    @property
    def table(self) -> ResultTable:
        rows = [
            (len(more), tactic.label, tactic.share, fewer[int(flow[:, tactic.index].argmax())].label)
            for (fewer, more), flow in zip(pairwise(self.steps), self.flows, strict=True)
            for tactic in more
        ]
        parent = Statistic("Mostly from", "The tactic, among one fewer, that held most of its sequences.")
        statistics = glossary.HMMS, glossary.TACTIC, glossary.SHARE, parent
        return result_table("How the tactics split", list(zip(statistics, zip(*rows, strict=True), strict=True)))


def splits_of(tactics: Tactics, tactics_of: Callable[[Candidate], Tactics]) -> SplitAnswer | None:
    """None unless the search made a ladder of two collections or more. `tactics_of` gives each under its names."""
    ladder = tactics.search.ladder
    return SplitAnswer(tactics, tuple(map(tactics_of, ladder))) if len(ladder) > 1 else None


def _common(ours: Tactics, theirs: Tactics) -> np.ndarray:
    labels = ours.partition.of_pattern, theirs.partition.of_pattern
    return cross_table(*labels, (len(ours), len(theirs)), ours.sequences.counts)
