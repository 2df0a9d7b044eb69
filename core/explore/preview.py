"""What a level and a τ would make of a log, quick enough to follow a dragged line."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.data.actions import Actions, ActionType
from core.sequences.alphabet import Alphabet, Coding
from core.sequences.cut import Ragged, Sequences, cut
from core.sequences.tau import suggest_tau

BINS = 56
SAMPLE = 40
SHORTEST_GAP = 30  # seconds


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
    unknown: int  # counted as long
    drawn: int = 0  # unknown too, but drawn from the known ones


@dataclass(frozen=True, eq=False)
class Sample:
    """A few of a coding's sequences, the same whatever τ is unless repeats are collapsed."""

    whole: Sequences  # all of the log's
    actions: Actions  # of the sample alone
    offsets: np.ndarray

    @property
    def students(self) -> list[str]:
        return [self.actions.students[student] for student in self.actions.student[self.offsets[:-1]]]

    def coded(self, coding: Coding) -> tuple[Alphabet, Ragged]:
        alphabet = Alphabet.of(self.actions.types, coding)
        return alphabet, Ragged(alphabet.code(self.actions, coding), self.offsets)


def sampled_coding(coding: Coding) -> Coding:
    """As much of a coding as decides which actions a sample has."""
    return coding if coding.collapse else replace(coding, tau=(), type_tau=())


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
    drawn = 0 if actions.drawn is None else int(actions.drawn.sum())
    return Durations(edges, tuple(types), suggest_tau(actions.duration), int((~known).sum()), drawn)


def gaps_of(actions: Actions) -> Durations | None:
    """The silences of half a minute or more between a student's actions, as if they were one type's durations."""
    if actions.clock is None:
        return None
    gaps = np.diff(actions.clock)[np.diff(actions.student) == 0]
    seconds = np.sort(gaps[gaps >= SHORTEST_GAP])
    if not len(seconds):
        return None
    edges = np.geomspace(SHORTEST_GAP, max(np.quantile(seconds, 0.995), 4 * 3600), BINS + 1)
    counts = np.diff([0, *np.searchsorted(seconds, edges[1:-1]), len(seconds)])
    gaps_type = ActionType("Silences of half a minute or more", "")
    return Durations(edges, (TypeDurations(gaps_type, len(seconds), seconds, counts, None),), None, 0)


def _edges(seconds: np.ndarray) -> np.ndarray:
    low, high = np.quantile(seconds, [0.002, 0.995]) if len(seconds) else (1, 1)
    edges = np.geomspace(min(low, 1), max(1.2 * high, 20), BINS + 1)
    # A bin narrower than the clock's tick would be empty, and the histogram a comb.
    tick = next((tick for tick in (1, 0.1) if np.allclose(seconds, np.round(seconds / tick) * tick)), None)
    return np.unique(np.round(np.round(edges / tick) * tick, 1)) if tick else edges


def sample_of(actions: Actions, coding: Coding) -> Sample:
    sequences = cut(actions, sampled_coding(coding))
    chosen = np.random.default_rng(0).choice(len(sequences), min(SAMPLE, len(sequences)), replace=False)
    members = sequences.actions.take(chosen)
    rows = members.values
    few = Actions(
        students=actions.students,
        types=actions.types,
        student=actions.student[rows],
        type=actions.type[rows],
        row=actions.row[rows],
        duration=None if actions.duration is None else actions.duration[rows],
        drawn=None if actions.drawn is None else actions.drawn[rows],
    )
    return Sample(sequences, few, members.offsets)
