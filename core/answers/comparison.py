"""How do two sets of tactics differ? Two collections of one search, or those of two analyses."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import apa
from core.answers.answer import Answer
from core.errors import InputError
from core.evidence.stability import actions_in_common
from core.explore.selection import Selection
from core.stats.agreement import rand_index
from core.tactics.matching import counterparts
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

SOURCE = Statistic("From", "The tactic that holds these on the left.")
DESTINATION = Statistic("To", "The tactic that holds the same ones on the right.")
ACTIONS = Statistic("Actions", "How many actions there are.", apa.count)
PART = Statistic("Part", "How much of the left-hand tactic goes this way.", apa.share)


@dataclass(frozen=True, eq=False)
class ComparisonAnswer(Answer):
    others: Tactics
    headings: tuple[str, str]
    unit: Literal["sequence", "action"]  # two analyses may cut the log differently, and share only its actions
    common: np.ndarray  # how many of those each tactic (rows) has in common with each of the others (columns)
    theirs: np.ndarray  # for each of those in the first log, its tactic among the others, or -1

    @property
    def routes(self) -> list[tuple[int, int]]:
        """The pairs of tactics that have something in common, the largest of each row first."""
        return [(row, int(to)) for row, counts in enumerate(self.common) for to in np.argsort(-counts) if counts[to]]

    @property
    def summary(self) -> str:
        staying = apa.share(self.common.max(axis=1).sum() / self.common.sum())
        agreement = f"adjusted Rand index {apa.bounded(rand_index(self.common))}"
        text = f"Match each tactic on the left with its closest on the right, and {staying} of the {self.unit}s agree"
        text += f" ({agreement})."
        if self.common.sum() < len(self.theirs):
            text += f" Only the {apa.counted(self.common.sum(), self.unit)} that both sort are compared."
        return text

    @property
    def table(self) -> ResultTable:
        routes, common = self.routes, self.common
        columns = [
            (SOURCE, [self.tactics[source].label for source, _ in routes]),
            (DESTINATION, [self.others[destination].label for _, destination in routes]),
            (glossary.SEQUENCES if self.unit == "sequence" else ACTIONS, [common[route] for route in routes]),
            (PART, [common[route] / common[route[0]].sum() for route in routes]),
        ]
        return result_table(f"Where the {self.unit}s go", columns, self.summary)

    def selection(self, source: int | None, destination: int | None) -> Selection:
        """The first log's sequences behind a route. Either end may be None, for any tactic."""
        if destination is None:
            return Selection(source)
        held = self.theirs == destination
        if self.unit == "action":
            members = self.tactics.sequences.actions
            held = np.logical_or.reduceat(held[members.values], members.offsets[:-1])
        label = f"held by {apa.quoted(self.others[destination].name)} in {self.headings[1]}"
        return Selection(source, sequences=np.flatnonzero(held), label=label)


def compare_tactics(tactics: Tactics, others: Tactics, headings: tuple[str, str]) -> ComparisonAnswer:
    """Raises InputError if they are of different logs."""
    is_one_cut = tactics.sequences is others.sequences
    if is_one_cut:
        ours, theirs = tactics.partition.of_sequence, others.partition.of_sequence
    else:
        ours, theirs = tactics.of_action, counterparts(tactics, others)
    common = actions_in_common(ours, theirs, (len(tactics), len(others)))
    if not common.any():
        raise InputError("These two analyses have no actions in common, so they cannot be set side by side.")
    return ComparisonAnswer(tactics, others, headings, "sequence" if is_one_cut else "action", common, theirs)
