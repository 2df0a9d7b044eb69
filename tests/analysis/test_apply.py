from dataclasses import replace

import numpy as np
import pytest

from core.analysis.apply import apply
from core.answers.applied import applied_notes
from core.data.actions import HINT, ActionType
from core.simulate.students import World, simulate
from tests.support import leading, with_outcomes


def test_a_study_predicts_another_class(small_search):
    other = simulate(World(100, 50_000, r2=0.8), seed=9).dataset
    applied = apply(leading(small_search).portable(), other)
    assert applied.r2 > 0.5
    assert applied.r == pytest.approx(np.corrcoef(applied.predicted, other.outcome.values)[0, 1])
    unscored = apply(leading(small_search).portable(), with_outcomes(other))
    assert unscored.r2 is None
    np.testing.assert_array_equal(unscored.predicted, applied.predicted)


def test_applying_matches_types_by_name_and_reports_unseen_ones(small_class, small_search):
    actions = small_class.dataset.actions
    renamed = replace(actions, types=(HINT, ActionType("video", "a")), type=1 - actions.type)
    applied = apply(leading(small_search).portable(), replace(small_class.dataset, actions=renamed))
    assert applied.unseen == (("video", int((actions.type == 0).sum())),)
    assert "video" in applied_notes(applied)[0]
    assert set(applied.sequences.alphabet.spell(applied.sequences.patterns.values)) == {"h", "H"}
