"""Shares that are pulled toward the overall one, the more so the fewer cases they rest on."""

import numpy as np


def shrunk_shares(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """For (places, kinds) of counts out of each place's total, by as much as the places' differences may be luck."""
    overall, cases = counts.sum(axis=0) / totals.sum(), totals[:, None]
    luck = np.maximum(overall * (1 - overall), 1e-12)
    spread = (np.square(counts - cases * overall) / cases).sum(axis=0) / luck
    real = (spread - (len(totals) - 1)) / max(totals.sum() - totals @ totals / totals.sum(), 1)
    prior = 1 / np.clip(real, 1e-3, 0.5) - 1  # how many cases the overall share is worth
    return (counts + prior * overall) / (cases + prior)
