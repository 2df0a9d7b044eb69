import numpy as np
import pytest

from core.data.recipe import Recipe
from core.reading.load import load
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.simulate.students import World, simulate
from core.simulate.tutor import example


def test_the_example_has_the_papers_size_and_reads_back_as_simulated(tmp_path):
    made = example()
    read = load(Recipe.of(*made.write(tmp_path)))
    assert read.simulated
    assert len(read.actions.students) == 21
    assert len(read.actions) == pytest.approx(57_000, rel=0.05)
    np.testing.assert_array_equal(cut(read.actions, Coding()).pattern, cut(made.dataset.actions, Coding()).pattern)
    np.testing.assert_allclose(read.outcome.values, made.dataset.outcome.values)


@pytest.mark.parametrize("r2", [0, 0.6])
def test_the_planted_r2_is_what_the_true_shares_explain(r2):
    made = simulate(World(3000, 100_000, r2=r2), seed=1)
    gain = made.dataset.outcome.values
    assert 1 - np.linalg.lstsq(made.shares, gain)[1][0] / len(gain) / gain.var() == pytest.approx(r2, abs=0.03)
