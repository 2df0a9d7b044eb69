"""Tactics to plant. Symbols come in pairs, short then long: a A h H."""

from collections.abc import Sequence

import numpy as np

from core.hmm.model import HMM
from core.sequences.cut import Ragged


def _tactic(start: Sequence[float], *states: tuple[Sequence[float], Sequence[float]]) -> HMM:
    """Each state is its emissions and its transitions; what the transitions leave is its end."""
    emission, transition = (np.array(rows, float) for rows in zip(*states, strict=True))
    return HMM(np.array(start, float), transition, emission, 1 - transition.sum(axis=1))


def usual() -> tuple[HMM, ...]:
    """Considered attempts, guessing, clicking through hints, and reading hints."""
    return (
        _tactic([1, 0], ([0.04, 0.95, 0.005, 0.005], [0, 0.28]), ([0.05, 0.93, 0.01, 0.01], [0, 0.3])),
        _tactic([1, 0], ([0.25, 0.72, 0.02, 0.01], [0, 0.99]), ([0.9, 0.06, 0.03, 0.01], [0, 0.7])),
        _tactic([1, 0], ([0.05, 0.03, 0.84, 0.08], [0.68, 0.32]), ([0.82, 0.15, 0.02, 0.01], [0, 0.12])),
        _tactic([1, 0], ([0.02, 0.1, 0.06, 0.82], [0.45, 0.55]), ([0.08, 0.88, 0.01, 0.03], [0.08, 0.12])),
    )


def reordered() -> tuple[HMM, ...]:
    """Two pairs of tactics that no count of symbols tells apart: within a pair, only the order differs."""
    a, long_a, h, long_h = np.eye(4) * 0.92 + 0.02
    pairs = [(long_h, long_a), (long_a, long_h), (h, a), (a, h)]
    return tuple(_tactic([1, 0], (first, [0.3, 0.7]), (then, [0, 0.3])) for first, then in pairs)


def single() -> tuple[HMM, ...]:
    """One way of working, with an order of its own: mostly hints at first, and mostly attempts later."""
    return (_tactic([0.8, 0.2], ([0.1, 0.1, 0.4, 0.4], [0.55, 0.4]), ([0.35, 0.55, 0.05, 0.05], [0.1, 0.6])),)


def two_orders() -> tuple[HMM, ...]:
    """Two tactics that go round a, A, h in opposite directions. At any length, their counts of symbols are alike."""
    emission = np.eye(3, 4) * 0.88 + 0.03
    rounds = [0.8 * (0.85 * np.roll(np.eye(3), turn, axis=1) + 0.05) for turn in (1, -1)]
    return tuple(HMM(np.full(3, 1 / 3), transition, emission, np.full(3, 0.2)) for transition in rounds)


def drawn(count: int, symbols: int, length: float, rng: np.random.Generator) -> tuple[HMM, ...]:
    """Random three-state tactics whose sequences have this mean length."""
    return tuple(
        HMM(
            rng.dirichlet(np.full(3, 0.5)),
            rng.dirichlet(np.full(3, 0.7), 3) * (1 - 1 / length),
            0.97 * rng.dirichlet(np.full(symbols, 1.2 / symbols), 3) + 0.03 / symbols,
            np.full(3, 1 / length),
        )
        for _ in range(count)
    )


def draw(probabilities: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One column for each row, by that row's probabilities."""
    return (rng.random((len(probabilities), 1)) > probabilities[:, :-1].cumsum(axis=1)).sum(axis=1)


def sample(tactics: Sequence[HMM], chosen: np.ndarray, rng: np.random.Generator) -> Ragged:
    """One sequence from each of the `chosen` tactics, which all have an end and equally many states."""
    emission = np.stack([hmm.emission for hmm in tactics])
    onward = np.stack([np.column_stack([hmm.transition, 1 - hmm.transition.sum(axis=1)]) for hmm in tactics])
    running = np.arange(len(chosen))
    state = draw(np.stack([hmm.start for hmm in tactics])[chosen], rng)
    owners, symbols = [], []
    while len(running):
        owners.append(running)
        symbols.append(draw(emission[chosen[running], state], rng).astype(np.int16))
        state = draw(onward[chosen[running], state], rng)
        going_on = state < tactics[0].states
        running, state = running[going_on], state[going_on]
    owner = np.concatenate(owners)
    return Ragged.of(np.concatenate(symbols)[np.argsort(owner, kind="stable")], np.bincount(owner))
