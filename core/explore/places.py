"""The problems and steps where a tactic is commonest."""

from dataclasses import dataclass

import numpy as np

from core.data.actions import Actions, Labels
from core.sequences.cut import Sequences

PRIOR = 10  # sequences' worth of belief that a place is like any other


@dataclass(frozen=True, eq=False)
class Places:
    """Those where the tactic occurs at all, the most surely common first."""

    names: tuple[tuple[str, Labels], ...]  # "Problem", "Step" or both, with a code per place
    count: np.ndarray  # the tactic's sequences there
    total: np.ndarray  # all sequences there
    of_sequence: np.ndarray  # each sequence's place, or -1

    @property
    def share(self) -> np.ndarray:
        return self.count / self.total

    def name(self, place: int) -> str:
        return ", ".join(labels.at(place) for _, labels in self.names)


def locations(actions: Actions, sequences: Sequences, chosen: np.ndarray) -> tuple[tuple[str, Labels], ...]:
    """Each chosen sequence's problem and step, as far as a sequence at this level has just one."""
    first = sequences.actions.values[sequences.actions.offsets[chosen]]
    level = sequences.coding.level
    columns = [("Problem", actions.problem, ("step", "problem")), ("Step", actions.step, ("step",))]
    return tuple(
        (title, Labels(labels.codes[first], labels.names))
        for title, labels, levels in columns
        if labels is not None and level in levels
    )


def commonest_places(actions: Actions, sequences: Sequences, held: np.ndarray) -> list[Places]:
    """By problem, and by step within a problem. `held` says which sequences are the tactic's."""
    columns = locations(actions, sequences, np.arange(len(sequences)))
    return [_places(columns[: depth + 1], held) for depth in range(len(columns))]


def _places(columns: tuple[tuple[str, Labels], ...], held: np.ndarray) -> Places:
    key = np.ravel_multi_index([c.codes + 1 for _, c in columns], [len(c.names) + 1 for _, c in columns])
    _, first, place, total = np.unique(key, return_index=True, return_inverse=True, return_counts=True)
    count = np.bincount(place[held], minlength=len(total))
    # A cautious estimate of the share, so that one sequence out of one does not outrank ninety out of a hundred.
    share = (count + PRIOR * held.mean()) / (total + PRIOR)
    surely = share - 2 * np.sqrt(share * (1 - share) / (total + PRIOR))
    order = np.argsort(-surely, kind="stable")
    order = order[count[order] > 0]
    rank = np.full(len(total), -1)
    rank[order] = np.arange(len(order))
    names = tuple((title, Labels(labels.codes[first[order]], labels.names)) for title, labels in columns)
    return Places(names, count[order], total[order], rank[place])
