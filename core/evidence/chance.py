"""Could this be chance? The outcome is scrambled against tactics that were found without it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from core.evidence.model import ALPHA, Work
from core.evidence.pool import Pool
from core.jobs import Job
from core.stats.design import Design
from core.stats.predictor import correlation
from core.stats.sign_flips import flipped_strengths, p_values

WORK_ALPHA = 0.1  # one-sided; it is lenient, since overlooking an effect of work would give tactics the credit for it
DECIDED_WORK_ALPHA = 0.01  # where tactics decide most of it, so that holding it equal would hide most links


@dataclass(frozen=True, eq=False)
class LinkTest:
    p: np.ndarray  # per pool, allowing for all of them
    strengths: np.ndarray  # of the first pool's link: the real outcome's, and then each scrambled one's
    work_held: tuple[Work, ...]  # in turn, the one that left the first pool's link weakest first


def link_test(pools: Sequence[Pool], design: Design, seed: int, job: Job) -> LinkTest:
    """Test each pool's link to the outcome among students with equally many sequences.

    It must also stand among those with equally many actions, or equal time, if those matter in themselves.
    """
    outcome = design.y[:, None]
    measures = [measure for measure in pools[0].work if must_hold(measure, pools[0], design, outcome)[0]]
    tests = [link_holding(each, pools, design, seed, job) for each in measures]
    tests.sort(key=lambda test: (-test.p[0], test.strengths[0]))
    held = tuple(test.work_held[0] for test in tests)
    return LinkTest(np.max([test.p for test in tests], axis=0), tests[0].strengths, held)


def link_holding(measure: Work, pools: Sequence[Pool], design: Design, seed: int, job: Job) -> LinkTest:
    """With one measure of work held equal. Holding two would also fix how long sequences are, a part of a tactic."""
    designs = [design.holding(measure, pool.work[measure]) for pool in pools]
    strengths = [
        flipped_strengths(held, pool.directions(held), seed, job) for pool, held in zip(pools, designs, strict=True)
    ]
    # Westfall and Young: compare each pool's p with the smallest p that any pool reaches in a scramble.
    single = np.stack([p_values(each) for each in strengths])
    return LinkTest((single.min(axis=0) <= single[:, :1]).mean(axis=1), strengths[0], (measure,))


def must_hold(measure: Work, pool: Pool, design: Design, outcomes: np.ndarray) -> np.ndarray:
    """For each column of `outcomes`: whether a link must survive holding this measure of work equal.

    Tactics decide how many actions and seconds a step takes, so holding those equal can hide a true link. It is called
    for only if they still go with the outcome among students with the same mix of tactics.
    """
    if measure == "sequences":
        return np.ones(outcomes.shape[1], bool)
    amount, same_mix = pool.work[measure][design.rows], design.holding("mix", pool.leading)
    if same_mix.degrees < 2:
        return np.ones(outcomes.shape[1], bool)
    r = same_mix.unit_residual(amount) @ same_mix.unit_residual(outcomes)
    overall = np.sign(design.residual(amount) @ outcomes)
    left, whole = (np.square(each.residual(amount)).sum() / each.degrees for each in (same_mix, design))
    t = stdtrit(same_mix.degrees - 1, 1 - (WORK_ALPHA if left > whole / 2 else DECIDED_WORK_ALPHA))
    return overall * r > t / np.sqrt(t**2 + same_mix.degrees - 1)


def inseparable_from(test: LinkTest, pools: Sequence[Pool], design: Design, seed: int, job: Job) -> Work | None:
    """A measure of work that did not have to be held equal, but that the first pool's link cannot be told from."""
    others = (measure for measure in pools[0].work if measure not in test.work_held)
    # A link that was only just found is lost by any loss of power, so it must be lost clearly.
    return next((each for each in others if link_holding(each, pools[:1], design, seed, job).p[0] > 2 * ALPHA), None)


def work_link(amount: np.ndarray, design: Design, seed: int, job: Job) -> tuple[float, float] | None:
    """The correlation of an amount of work with the outcome, and its p; None if all did the same."""
    column = design.unit_residual(amount[design.rows, None])
    r = correlation(column[:, 0], design.y_residual)
    return None if r is None else (r, float(p_values(flipped_strengths(design, column, seed, job))[0]))


def allowing_for(tests: int, p: float) -> float:
    """Bonferroni's correction of one p-value among this many."""
    return min(1.0, tests * float(p))
