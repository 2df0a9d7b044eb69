"""What could have been missed?"""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np

from core.evidence.chance import must_hold
from core.evidence.model import Work
from core.evidence.pool import Pool
from core.stats.design import Design
from core.stats.sign_flips import strength

# Four times in five, and a margin: scrambling a real outcome sets the bar a little higher than pure noise does here.
POWER = 0.84
DRAWS = 400
MOST_STUDENTS = 2000  # beyond this, what can be detected shrinks in proportion
STRENGTHS = np.array([0.001, 0.002, 0.005, *np.arange(1, 96) / 100])


def detectable_r2(comparisons: Sequence[tuple[Pool, Design]], alpha: float, seed: int) -> float | None:
    """The least R² at which an outcome that follows a random mix of the leading tactics would mostly be caught.

    It must pass the test of a link in each of the `comparisons`, which are of the same students, the plainest first.
    """
    rng, (pool, design) = np.random.default_rng([seed, 2]), comparisons[0]
    sample = rng.permutation(len(design)) < MOST_STUDENTS
    design = design.among(sample)
    signal = design.unit_residual(pool.leading[design.rows] @ rng.normal(size=(pool.top, DRAWS)))
    noise = design.unit_residual(rng.normal(size=signal.shape))
    pure_noise = rng.normal(size=(len(design), 2 * DRAWS))
    tests = [
        _test(measure, tactics, students.among(sample), pure_noise, alpha)
        for tactics, students in comparisons
        for measure in tactics.work
    ]

    def is_caught(r2: float) -> bool:
        outcomes = np.sqrt(r2) * signal + np.sqrt(1 - r2) * noise
        for test in tests:
            outcomes = outcomes[:, test(outcomes)]
            if outcomes.shape[1] < POWER * DRAWS:
                return False
        return True

    place = bisect_left(STRENGTHS.tolist(), True, key=is_caught)
    return float(STRENGTHS[place] * sample.mean()) if place < len(STRENGTHS) else None


def _test(
    measure: Work, pool: Pool, design: Design, pure_noise: np.ndarray, alpha: float
) -> Callable[[np.ndarray], np.ndarray]:
    """Says which columns of outcomes would pass with this measure of work held equal, or need not."""
    held = design.holding(measure, pool.work[measure])
    x = pool.directions(held)
    bar = np.quantile(strength(held, x, pure_noise), 1 - alpha)

    def passes(outcomes: np.ndarray) -> np.ndarray:
        passed = ~must_hold(measure, pool, design, outcomes)
        passed[~passed] = strength(held, x, outcomes[:, ~passed]) > bar
        return passed

    return passes
