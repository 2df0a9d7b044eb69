"""What a level and a τ would make of a log, quick enough to follow a dragged line."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.data.actions import Actions, ActionType, Level
from core.sequences.alphabet import Alphabet, Coding
from core.sequences.cut import Ragged, cut
from core.sequences.tau import suggest_tau

BINS = 56
SAMPLE = 40


@dataclass(frozen=True, eq=False)
class TypeDurations:
    type: ActionType
    actions: int
    seconds: np.ndarray  # the known durations, in rising order
    counts: np.ndarray  # per bin; the first and last also hold what lies beyond them
    suggested: float | None

    def shares(self, tau: tuple[float, ...]) -> list[float]:
        """Of each band. As in a search, an unknown duration is long."""
        below = [0, *np.searchsorted(self.seconds, tau).tolist(), self.actions]
        return [(high - low) / max(1, self.actions) for low, high in pairwise(below)]


@dataclass(frozen=True, eq=False)
class Durations:
    edges: np.ndarray  # seconds, evenly spread on a log scale as far as the clock allows
    types: tuple[TypeDurations, ...]
    suggested: float | None
    unknown: int


@dataclass(frozen=True, eq=False)
class Sample:
    """A few of a level's sequences, the same whatever τ is."""

    level: Level
    sequences: int  # in the whole log, as are the next three
    mean_length: float
    single: float  # the share that are one action long
    left_out: int
    actions: Actions  # of the sample alone
    offsets: np.ndarray

    @property
    def students(self) -> list[str]:
        return [self.actions.students[student] for student in self.actions.student[self.offsets[:-1]]]

    def coded(self, coding: Coding) -> tuple[Alphabet, Ragged]:
        alphabet = Alphabet.of(self.actions.types, coding)
        return alphabet, Ragged(alphabet.code(self.actions, coding), self.offsets)


def durations_of(actions: Actions) -> Durations | None:
    if actions.duration is None:
        return None
    known = np.isfinite(actions.duration)
    edges = _edges(actions.duration[known & (actions.duration > 0)])
    types = []
    for index, kind in enumerate(actions.types):
        its = actions.type == index
        seconds = np.sort(actions.duration[its & known])
        counts = np.diff([0, *np.searchsorted(seconds, edges[1:-1]), len(seconds)])
        types.append(TypeDurations(kind, int(its.sum()), seconds, counts, suggest_tau(seconds)))
    return Durations(edges, tuple(types), suggest_tau(actions.duration), int((~known).sum()))


def _edges(seconds: np.ndarray) -> np.ndarray:
    low, high = np.quantile(seconds, [0.002, 0.995]) if len(seconds) else (1, 1)
    edges = np.geomspace(min(low, 1), max(1.2 * high, 20), BINS + 1)
    # A bin narrower than the clock's tick would be empty, and the histogram a comb.
    tick = next((tick for tick in (1, 0.1) if np.allclose(seconds, np.round(seconds / tick) * tick)), None)
    return np.unique(np.round(np.round(edges / tick) * tick, 1)) if tick else edges


def sample_of(actions: Actions, level: Level | None) -> Sample:
    sequences = cut(actions, Coding(level, ()))
    lengths = sequences.actions.lengths
    chosen = np.random.default_rng(0).choice(len(sequences), min(SAMPLE, len(sequences)), replace=False)
    rows = np.concatenate([sequences.actions[sequence] for sequence in chosen])
    duration = None if actions.duration is None else actions.duration[rows]
    few = Actions(
        actions.students, actions.types, actions.student[rows], actions.type[rows], actions.row[rows], duration
    )
    return Sample(
        level or actions.levels[0],
        len(sequences),
        float(lengths.mean()),
        float((lengths == 1).mean()),
        sequences.left_out,
        few,
        Ragged.of(rows, lengths[chosen]).offsets,
    )
