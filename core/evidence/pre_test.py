"""Is it just prior knowledge?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.actions import Labels
from core.data.students import Outcome
from core.evidence.pool import Pool
from core.stats.design import FEWEST_STUDENTS, Design, design_of

LESS_RELIABLE = 1.1  # how much more the pre-test's standard score counts, since it is often the noisier test


def pre_test_designs(outcome: Outcome, classes: Labels | None, active: np.ndarray) -> list[Design]:
    """For plain gain, the post-test with the pre-test as covariate, the change in standard scores, and the pre-test.

    A noisy pre-test fools the second, and a floor or a ceiling the first. There are none without enough of both tests.
    """
    if outcome.pre is None or outcome.post is None:
        return []
    gain = design_of(replace(outcome, kind="gain", values=outcome.post - outcome.pre), classes, active)
    if len(gain) < FEWEST_STUDENTS:
        return []
    before, after = gain.unit_residual(np.column_stack([outcome.pre, outcome.post])[gain.rows]).T
    post = design_of(replace(outcome, kind="post", values=outcome.post), classes, active)
    return [gain, post, replace(gain, y=after - LESS_RELIABLE * before), replace(gain, y=before)]


def point_the_same_way(designs: Sequence[Design], pool: Pool) -> bool:
    """Whether the tactics that look good under one design look good under the others too."""
    held = (design.holding("sequences", pool.work["sequences"]) for design in designs)
    links = np.stack([each.y_residual @ each.unit_residual(pool.shares[each.rows]) for each in held])
    return bool((links @ links.T > 0).all())
