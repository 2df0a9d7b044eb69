"""A τ suggested by the durations alone."""

import numpy as np


def suggest_tau(durations: np.ndarray) -> float | None:
    """The cut that best splits log durations into two groups (Otsu's method), or None if they do not vary."""
    values, counts = np.unique(durations[durations > 0], return_counts=True)
    if len(values) < 2:
        return None
    logs = np.log(values)
    # Pauses of hours would otherwise make a group of their own.
    below = np.cumsum(counts) / counts.sum()
    logs = np.minimum(logs, logs[max(1, int(np.searchsorted(below, 0.98)))])
    moment = np.cumsum(counts * (logs - np.average(logs, weights=counts)))
    separation = moment[:-1] ** 2 / (below[:-1] * (1 - below[:-1]))
    best = int(separation.argmax())
    return float(f"{(values[best] + values[best + 1]) / 2:.2g}")
