import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from core.stats.agreement import cross_table, overlap, rand_index


def test_agreement_equals_scikit_learn():
    rng = np.random.default_rng(5)
    ours = rng.integers(3, size=300)
    theirs = np.where(rng.random(300) < 0.7, ours, rng.integers(5, size=300))
    assert rand_index(cross_table(ours, theirs, (3, 5))) == pytest.approx(adjusted_rand_score(ours, theirs))
    assert overlap(np.array([[6, 2], [0, 2]])).tolist() == [6 / 8, 2 / 4]
