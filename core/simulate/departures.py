"""Ways in which real students depart from the model that the search fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.hmm.model import HMM
from core.sequences.cut import Ragged
from core.simulate.tactics import draw

SHORTEST = 2  # a single action has no order
LOGNORMAL_SPREAD = 0.8


@dataclass(frozen=True)
class Departures:
    """Spreads are standard deviations on the scale of log probabilities; 0 is no departure."""

    lengths: Literal["own", "poisson", "lognormal", "fixed"] = "own"  # "own": each tactic's HMM ends its sequences
    mean_length: float = 8.0  # unless the lengths are the tactics' own
    habits: float = 0.0  # how far each student favours some symbols, whatever the tactic
    problem_effect: float = 0.0  # how far each problem favours some tactics, whoever solves it
    schedule: bool = False  # the step alone decides the tactic, the same for every student


def chosen_tactics(
    departures: Departures, mixes: np.ndarray, problem: np.ndarray, step: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The tactic behind each sequence, from its student's mix (sequences, tactics), its problem and its step."""
    tactics = mixes.shape[1]
    if departures.schedule:
        return step % tactics
    favoured = rng.normal(0, departures.problem_effect, (problem.max() + 1, tactics))
    return draw(_tilted(mixes, favoured[problem]), rng)


def sequences_of(
    departures: Departures, tactics: Sequence[HMM], chosen: np.ndarray, student: np.ndarray, rng: np.random.Generator
) -> Ragged:
    """One sequence from each of the `chosen` tactics, as that sequence's student would work it."""
    emission, transition = np.stack([hmm.emission for hmm in tactics]), np.stack([hmm.transition for hmm in tactics])
    going_on = transition.sum(axis=2)
    habits = rng.normal(0, departures.habits, (student.max() + 1, emission.shape[2]))
    lengths = _lengths(departures, len(chosen), rng)

    running, state = np.arange(len(chosen)), draw(np.stack([hmm.start for hmm in tactics])[chosen], rng)
    owners: list[np.ndarray] = []
    symbols = []
    while len(running):
        tactic = chosen[running]
        owners.append(running)
        symbols.append(draw(_tilted(emission[tactic, state], habits[student[running]]), rng).astype(np.int16))
        onward = (
            rng.random(len(running)) < going_on[tactic, state] if lengths is None else lengths[running] > len(owners)
        )
        state = draw(transition[tactic, state] / going_on[tactic, state, None], rng)
        running, state = running[onward], state[onward]
    owner = np.concatenate(owners)
    return Ragged.of(np.concatenate(symbols)[np.argsort(owner, kind="stable")], np.bincount(owner))


def _lengths(departures: Departures, count: int, rng: np.random.Generator) -> np.ndarray | None:
    extra = departures.mean_length - SHORTEST
    match departures.lengths:
        case "poisson":
            return SHORTEST + rng.poisson(extra, count)
        case "lognormal":
            return SHORTEST + np.rint(extra * rng.lognormal(-(LOGNORMAL_SPREAD**2) / 2, LOGNORMAL_SPREAD, count))
        case "fixed":
            return np.full(count, round(departures.mean_length))
    return None


def _tilted(probabilities: np.ndarray, favour: np.ndarray) -> np.ndarray:
    tilted = probabilities * np.exp(favour)
    return tilted / tilted.sum(axis=1, keepdims=True)
