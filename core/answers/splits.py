"""How do the tactics split as their number grows?"""

from collections.abc import Callable
from dataclasses import dataclass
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

    steps: tuple[Candidate, ...]  # from the fewest tactics up
    sizes: list[np.ndarray]  # for each step, how many sequences each of its tactics holds
    flows: list[np.ndarray]  # from each step to the next, how many each two of their tactics have in common
    kin: list[np.ndarray]  # for each step's tactics, the one on show that holds most of their sequences
    tactics_of: Callable[[Candidate], Tactics]  # under their names, which take a while to find and only some views need

    @property
    def table(self) -> ResultTable:
        rows = [
            (len(more), tactic.label, tactic.share, fewer[int(flow[:, tactic.index].argmax())].label)
            for (fewer, more), flow in zip(pairwise(map(self.tactics_of, self.steps)), self.flows, strict=True)
            for tactic in more
        ]
        parent = Statistic("Mostly from", "The tactic, among one fewer, that held most of its sequences.")
        statistics = glossary.HMMS, glossary.TACTIC, glossary.SHARE, parent
        return result_table("How the tactics split", list(zip(statistics, zip(*rows, strict=True), strict=True)))


def splits_of(tactics: Tactics, tactics_of: Callable[[Candidate], Tactics]) -> SplitAnswer | None:
    """None unless the search made a ladder of two collections or more."""
    steps = tactics.search.ladder
    if len(steps) < 2:
        return None
    labels = {step: tactics.log.partition(step.collection).of_pattern for step in (*steps, tactics.candidate)}

    def common(ours: Candidate, theirs: Candidate) -> np.ndarray:
        shape = len(ours.collection), len(theirs.collection)
        return cross_table(labels[ours], labels[theirs], shape, tactics.sequences.counts)

    with_shown = [common(step, tactics.candidate) for step in steps]
    return SplitAnswer(
        tactics,
        steps,
        sizes=[table.sum(axis=1) for table in with_shown],
        flows=[common(*pair) for pair in pairwise(steps)],
        kin=[table.argmax(axis=1) for table in with_shown],
        tactics_of=tactics_of,
    )
