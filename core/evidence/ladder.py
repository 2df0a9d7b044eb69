"""Predictions from more and more of what students did: work, then counts, then tactics, then pairs of actions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from core.stats.design import Design
from core.stats.predictor import Predictor, predictor_of
from core.stats.ridge import WORK_PARTS, Ridge, RidgeFit, averaged, logistic_ridge

Step = Literal["work", "counts", "combined", "best"]

# The blocks that may hold the signal together, under the step of the ladder that first tries them.
TRIED: dict[Step, tuple[tuple[str, ...], ...]] = {
    "counts": (("shares",), ("even shares",), ("totals",), ("right",), ("shares", "right"), ("even shares", "totals")),
    "combined": (("tactics",), ("tactics", "shares"), ("tactics", "right")),
    "best": (("pairs",), ("pairs", "tactics", "even shares")),
}
WORK = ("work", "more work")
STANDARDISED = ("even shares", "totals")  # where a rare symbol counts as much as a common one
LEAST_SPREAD = 0.05  # of the widest column's; a symbol that hardly anyone uses would be blown up


class PredictionLadder:
    """Each step averages over the blends of blocks that it and the steps below it try, by their evidence."""

    def __init__(self, design: Design, blocks: Mapping[str, np.ndarray]) -> None:
        """The blocks, those of `Behaviour`, have a row per student of the log."""
        known = {name: _filled(block[design.rows]) for name, block in blocks.items()}
        scales = {name: _scale(block, name in STANDARDISED) for name, block in known.items()}
        self._design, self._x = design, np.column_stack(list(known.values()))
        self._scale = np.concatenate(list(scales.values()))
        ridge = Ridge(design, {name: block * scales[name] for name, block in known.items()})
        measures = [name for name in WORK if known[name].size]
        # One at a time: sequences and actions together would tell how long a student's sequences are, which is no work.
        self._fits: dict[Step, RidgeFit] = {"work": averaged([ridge.fit({name: 1}) for name in measures])}
        for step, tried in TRIED.items():
            there = [names for names in tried if all(known[name].std(axis=0).any() for name in names)]
            parts = WORK_PARTS[:2] if step == "best" else WORK_PARTS
            blends = [_shared(each, 1 - part) | _shared(measures, part) for each in there for part in parts]
            self._fits[step] = averaged([ridge.fit(blend) for blend in blends or [_shared(measures, 1)]])

    def predictor(self, step: Step) -> Predictor:
        """Of all the blocks' columns. The best one is logistic if the outcome has two values."""
        steps = list(self._fits)
        fit = averaged([self._fits[each] for each in steps[min(1, steps.index(step)) : steps.index(step) + 1]])
        linear = predictor_of(self._design, self._x, fit.coefficients * self._scale, ())
        if step != "best" or not self._design.is_binary:
            return linear
        slopes, usual = logistic_ridge(self._design, self._x * self._scale, fit)
        slopes[: len(self._scale)] *= self._scale
        return replace(linear, coefficients=slopes, intercept=float(usual - linear.means @ slopes), logistic=True)


def _shared(names: Sequence[str], part: float) -> dict[str, float]:
    return dict.fromkeys(names, part / len(names))


def _filled(block: np.ndarray) -> np.ndarray:
    """With each column's mean for what is missing, or 0 if all is."""
    known = np.isfinite(block)
    return np.where(known, block, np.nansum(block, axis=0) / np.maximum(known.sum(axis=0), 1))


def _scale(block: np.ndarray, standardised: bool) -> np.ndarray:
    spread = block.std(axis=0)
    return (
        1 / np.maximum(spread, LEAST_SPREAD * spread.max()) if standardised and spread.any() else np.ones(len(spread))
    )
