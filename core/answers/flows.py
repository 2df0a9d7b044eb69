"""Where one collection's sequences go in another."""

from collections.abc import Sequence

import numpy as np

from core import apa
from core.evidence.stability import cross_table
from core.search.model import Partition
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

SOURCE = Statistic("From", "The tactic that holds these sequences in the first collection.")
DESTINATION = Statistic("To", "The tactic that holds the same sequences in the second collection.")
PART = Statistic("Part", "How much of the first collection’s tactic goes this way.", apa.share)


def flows(first: Partition, second: Partition) -> np.ndarray:
    """How many sequences each tactic of `first` (rows) has in common with each of `second` (columns)."""
    common = cross_table(first.of_sequence, second.of_sequence, first.counts.shape[1], None)
    return np.pad(common, ((0, 0), (0, second.counts.shape[1] - common.shape[1])))  # for tactics that hold nothing


def routes(flow: np.ndarray) -> list[tuple[int, int]]:
    """The pairs of tactics that have sequences in common, the largest of each row first."""
    return [(row, int(to)) for row, counts in enumerate(flow) for to in np.argsort(-counts) if counts[to]]


def flow_table(flow: np.ndarray, first_names: Sequence[str], second_names: Sequence[str]) -> ResultTable:
    """A row per route."""
    pairs = routes(flow)
    columns = [
        (SOURCE, [first_names[source] for source, _ in pairs]),
        (DESTINATION, [second_names[destination] for _, destination in pairs]),
        (glossary.SEQUENCES, [flow[pair] for pair in pairs]),
        (PART, [flow[pair] / flow[pair[0]].sum() for pair in pairs]),
    ]
    note = f"{apa.share(flow.max(axis=1).sum() / flow.sum())} of the sequences go where most of their tactic goes."
    return result_table("Where the sequences go", columns, note)
