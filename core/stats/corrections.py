"""p-values that allow for being one of several."""

import numpy as np
from numpy.typing import ArrayLike


def holm_sidak(p_values: ArrayLike) -> np.ndarray:
    """NaN stands for a test that was not run, and stays."""
    p = np.array(p_values, float)
    flat = p.reshape(-1)
    order = np.argsort(flat)[: np.isfinite(flat).sum()]
    with np.errstate(divide="ignore"):  # a p of 1 stays 1
        flat[order] = np.maximum.accumulate(-np.expm1(np.arange(len(order), 0, -1) * np.log1p(-flat[order])))
    return p
