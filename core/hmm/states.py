"""An HMM's states: their order, and the path through them."""

from typing import TYPE_CHECKING

import numpy as np

from core.hmm.model import HMM

if TYPE_CHECKING:
    from hmmlearn.hmm import CategoricalHMM

DISCOUNT = 0.9  # per action, so that visits have a finite sum
FEWEST_USES = 0.02  # per sequence, of a way into a state
USUAL_LENGTH = 20


def in_order(hmm: HMM) -> HMM:
    """The same model with its states sorted by how early a sequence visits them, so equal models look equal."""
    onward = np.linalg.inv(np.eye(hmm.states) - DISCOUNT * hmm.transition)
    visits = hmm.start @ onward
    return with_states(hmm, np.argsort(visits @ onward / visits, kind="stable"))


def reachable(hmm: HMM, length: int = USUAL_LENGTH) -> np.ndarray:
    """True for each state that sequences take a way to often enough to matter.

    An HMM without an end is taken to make sequences of this `length`.
    """
    if hmm.end is None:
        left_from = (hmm.start @ np.linalg.matrix_power(hmm.transition, step) for step in range(min(length, 200) - 1))
        departures = sum(left_from, np.zeros(hmm.states))
    else:
        departures = np.linalg.solve(np.eye(hmm.states) - hmm.transition.T, hmm.start)
    taken, reached = departures[:, None] * hmm.transition >= FEWEST_USES, hmm.start >= FEWEST_USES
    for _ in range(hmm.states):
        reached = reached | taken[reached].any(axis=0)
    return reached


def with_states(hmm: HMM, states: np.ndarray) -> HMM:
    """With just these states, in this order."""
    end = None if hmm.end is None else hmm.end[states]
    return HMM(hmm.start[states], hmm.transition[states][:, states], hmm.emission[states], end)


def as_hmmlearn(hmm: HMM) -> "CategoricalHMM":
    """With an end, it has one more state, which alone emits one more symbol: the end of a sequence."""
    from hmmlearn.hmm import CategoricalHMM

    start, transition, emission = hmm.start, hmm.transition, hmm.emission
    if hmm.end is not None:
        start, transition, emission = (np.pad(array, (0, 1)) for array in (start, transition, emission))
        transition[:, -1] = [*hmm.end, 1]
        emission[-1, -1] = 1
    model = CategoricalHMM(len(start), n_features=emission.shape[1], init_params="", implementation="scaling")
    model.startprob_, model.transmat_, model.emissionprob_ = start, transition, emission
    return model


def decode(hmm: HMM, symbols: np.ndarray) -> np.ndarray:
    """The likeliest state at each symbol."""
    closed = symbols if hmm.end is None else np.append(symbols, hmm.emission.shape[1])
    return as_hmmlearn(hmm).predict(closed.reshape(-1, 1))[: len(symbols)]
