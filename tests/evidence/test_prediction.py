"""The ladder, and the best prediction."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.prediction import draw
from core.analysis.apply import apply
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.links import links_of
from core.answers.regression import regression_of
from core.data.students import Outcome
from core.evidence.behaviour import Behaviour
from core.search.coded_log import CodedLog
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.simulate.students import World, simulate
from core.stats.predictor import auc
from core.study.model import Study
from tests.support import asked, leading, reopened, with_outcomes


def test_behaviour_is_what_one_would_count_by_hand(dataset_of):
    actions = dataset_of([["A", "ha", "h", "a"], ["aa", "aa"]]).actions
    behaviour = Behaviour.of(CodedLog(cut(actions, Coding())), actions)
    assert behaviour.counts.tolist() == [[2, 1, 2, 0], [4, 0, 0, 0]]
    assert behaviour.right[:, 0].tolist() == [0.5, 0]
    pairs = ["aAhH|"[code // 5] + "aAhH|"[code % 5] for code in behaviour.pair_codes]
    first, second = (
        {pair: round(share, 6) for pair, share in zip(pairs, row, strict=True) if share}
        for row in behaviour.pairs**2 * [[9], [6]]
    )
    assert first == {"|A": 1, "A|": 1, "|h": 2, "ha": 1, "a|": 2, "h|": 1, "|a": 1}
    assert second == {"|a": 2, "aa": 2, "a|": 2}


@pytest.mark.parametrize(("tactics", "driver", "ahead"), [("usual", "hints", -0.02), ("reordered", "tactics", 0.4)])
def test_too_few_tactics_do_not_hold_the_prediction_back(tactics, driver, ahead):
    dataset = simulate(World(300, 60_000, tactics=tactics, driver=driver), seed=2).dataset
    r2 = draw(dataset, Settings(search=SearchSettings(hmms=(1, 1), states=(1, 1))), None)
    assert r2["tactics"] < 0.2
    assert r2["ahead of the ridge"] > ahead


def test_a_saved_predictor_gives_the_study_its_own_predictions(small_search, tmp_path):
    tactics = leading(small_search)
    saved = reopened(Study(tactics=tactics.portable()), tmp_path).portable_tactics()
    np.testing.assert_allclose(apply(saved, small_search.dataset).predicted, tactics.predicted)


def test_two_values_give_the_same_results_however_they_are_coded(small_search):
    gain = small_search.dataset.outcome.values
    found = []
    for low, high in [(0, 1), (1, 2), (-5, 100)]:
        outcome = Outcome("passed", "column", np.where(gain > np.median(gain), high, low).astype(float))
        tactics = leading(asked(small_search, dataset := with_outcomes(small_search.dataset, outcome)))
        applied, new = apply(tactics.portable(), dataset), tactics.search.evidence.new_students
        found.append(
            [*tactics.predicted, new.r2, new.auc, applied.r2, *(link.size for link in links_of(tactics).links)]
        )
        assert 0 < tactics.predicted.min() < 0.3 < 0.7 < tactics.predicted.max() < 1
        assert applied.auc == pytest.approx(roc_auc_score(outcome.values, tactics.predicted))
        assert "Odds ratio" in links_of(tactics).table.header
        assert regression_of(tactics).table.title.startswith("Logistic regression")
    np.testing.assert_allclose(found[1:], [found[0]] * 2)


def test_the_area_under_the_curve_counts_ties_as_half():
    rng = np.random.default_rng(0)
    actual, predicted = rng.integers(2, size=50), rng.integers(4, size=50).astype(float)
    assert auc(actual, predicted) == pytest.approx(roc_auc_score(actual, predicted))


def test_a_sure_but_tiny_gain_is_no_win(small_search):
    new = replace(small_search.evidence.new_students, r2=0.503, work_r2=0.5)
    assert not new.predicts
    assert not replace(new, r2=0.003, work_r2=-0.1).predicts
    assert replace(new, r2=0.52).predicts


def test_thousands_of_classes_take_no_column_each():
    made = simulate(World(12_000, 100_000, classes=4000, class_effect=0.5), seed=1)
    tactics = leading(analyze(made.dataset, Settings(search=SearchSettings(hmms=(2, 2), states=(1, 1)))))
    assert tactics.search.evidence.chance.within_classes
    assert links_of(tactics).links[0].is_claimed
