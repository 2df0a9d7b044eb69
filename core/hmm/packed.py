"""An HMM as the kernel holds it: one array with a column per state."""

import numpy as np

from core.hmm.lanes import WIDTH
from core.hmm.model import HMM

# Its rows. Expected counts have the same layout. A model without an end has ones in that row.
START = 0
END = 1
INTO = 2  # row INTO + j: each state's transition into state j
EMIT = INTO + WIDTH  # row EMIT + s: each state's emission of symbol s


def pack(hmm: HMM) -> np.ndarray:
    n = hmm.states
    model = np.zeros((EMIT + hmm.emission.shape[1], WIDTH))
    model[START, :n] = hmm.start
    model[END, :n] = 1 if hmm.end is None else hmm.end
    model[INTO : INTO + n, :n] = hmm.transition.T
    model[EMIT:, :n] = hmm.emission.T
    return model


def unpack(model: np.ndarray, states: int, ends: bool) -> HMM:
    rows = model[:, :states].copy()
    return HMM(rows[START], rows[INTO : INTO + states].T, rows[EMIT:].T, rows[END] if ends else None)
