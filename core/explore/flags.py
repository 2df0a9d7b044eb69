"""Tactics that are less than they seem: they differ from others only in length, or only in being right at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from core.data.actions import Actions
from core.explore.pattern_counts import PatternCounts
from core.sequences.cut import Sequences

MOSTLY = 0.8
SAME_ACTIONS = 0.15  # the most of their actions in which two such tactics differ; twice that of their pairs of actions
LONGER = 2.0  # how many times as long the longer one's median sequence is


@dataclass(frozen=True)
class Flag:
    kind: Literal["length", "right at once"]
    tactics: tuple[int, ...]  # for length, the shorter and then the longer


def length_flags(held: Sequence[PatternCounts]) -> list[Flag]:
    """Pairs of tactics with the same actions, following each other in the same way, in sequences of other lengths."""
    by_length = sorted((index for index, each in enumerate(held) if len(each)), key=lambda i: held[i].length_at(0.5))
    return [
        Flag("length", (short, long))
        for short, long in combinations(by_length, 2)
        if held[long].length_at(0.5) >= LONGER * held[short].length_at(0.5) and _alike(held[short], held[long])
    ]


def right_flags(actions: Actions, sequences: Sequences, of_sequence: np.ndarray, tactics: int) -> list[Flag]:
    """Tactics that are mostly sequences without a wrong attempt or a hint, where some other tactic mostly is not."""
    if actions.correct is None:
        return []
    members = sequences.actions
    all_right = np.logical_and.reduceat(actions.correct[members.values] == 1, members.offsets[:-1])
    sizes = np.bincount(of_sequence, minlength=tactics)
    shares = np.bincount(of_sequence, all_right, tactics) / np.maximum(sizes, 1)
    if shares[sizes > 0].min() > 1 - MOSTLY:
        return []
    return [Flag("right at once", (index,)) for index in np.flatnonzero(shares >= MOSTLY).tolist()]


def _alike(short: PatternCounts, long: PatternCounts) -> bool:
    if _apart(short.symbol_shares, long.symbol_shares) > SAME_ACTIONS:
        return False
    return not short.pair_shares.any() or _apart(short.pair_shares, long.pair_shares) <= 2 * SAME_ACTIONS


def _apart(ours: np.ndarray, theirs: np.ndarray) -> float:
    """How much of one distribution would have to move to give the other."""
    return float(np.abs(ours - theirs).sum() / 2)
