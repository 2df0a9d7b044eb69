"""Is it just prior knowledge?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.actions import Outcome
from core.evidence.chance import Pool, shuffle_test
from core.evidence.model import PreTest
from core.jobs import Job
from core.stats.design import FEWEST_STUDENTS, design_of


def pre_test(pools: Sequence[Pool], outcome: Outcome, active: np.ndarray, seed: int, job: Job) -> PreTest | None:
    """Each test alone can be fooled by a noisy pre-test, but in opposite cases. None without enough pre-tests."""
    if outcome.pre is None or outcome.post is None:
        return None
    both = (
        replace(outcome, kind="gain", values=outcome.post - outcome.pre),
        replace(outcome, kind="post", values=outcome.post),
    )
    designs = [design_of(each, active) for each in both]
    if len(designs[0]) < FEWEST_STUDENTS:
        return None
    return PreTest(*(float(shuffle_test(pools, design, seed, job)[0][0]) for design in designs))
