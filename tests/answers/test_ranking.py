import numpy as np

from core.answers.ranking import ranking_table, sweep_table
from core.evidence.model import SweepRow
from core.sequences.alphabet import Coding


def test_the_best_test_r_is_only_called_an_upper_bound(published_search):
    shown = ranking_table(published_search, top=3)
    best = max(fit.test_r for fit in published_search.findings.fits if fit.test_r is not None)
    assert shown.header == ["Rank", "Tactics", "States", "Adjusted R²", "Test r"]
    assert len(shown) == 3
    assert f"{f'{best:.2f}'[1:]}, is only an upper bound" in shown.note


def test_a_sweep_counts_the_tactics_that_recur():
    row = SweepRow(Coding("step", (3.0,)), 4, 2, None, None, None, None, np.array([0.9, 0.7, 0.69]))
    assert sweep_table([row], row.coding).rows == [["step", "3 s (in use)", "4", "2", "2"]]
