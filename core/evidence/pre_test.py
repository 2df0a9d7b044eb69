"""Is it just prior knowledge?"""

from dataclasses import replace

import numpy as np

from core.data.actions import Labels
from core.data.students import Outcome
from core.stats.design import FEWEST_STUDENTS, Design, design_of


def pre_test_designs(outcome: Outcome, classes: Labels | None, active: np.ndarray) -> list[Design]:
    """For plain gain, and for the post-test with the pre-test as covariate; none without enough of both tests.

    Either alone can be fooled by a noisy pre-test, but in opposite cases.
    """
    if outcome.pre is None or outcome.post is None:
        return []
    both = (
        replace(outcome, kind="gain", values=outcome.post - outcome.pre),
        replace(outcome, kind="post", values=outcome.post),
    )
    designs = [design_of(each, classes, active) for each in both]
    return designs if len(designs[0]) >= FEWEST_STUDENTS else []
