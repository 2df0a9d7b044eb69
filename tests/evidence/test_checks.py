from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import pearsonr
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from core.analysis.plan import plans_of
from core.analysis.run import analyze, tactic_links
from core.analysis.settings import Settings
from core.data.actions import Labels, Outcome
from core.evidence import chance as chance_module
from core.evidence.chance import Pool, chance, shuffle_test
from core.evidence.new_students import auc, folds
from core.evidence.stability import cross_table, overlap, rand_index
from core.wording.verdict import VERDICTS, Conditions, rule_for
from core.jobs import Job
from core.search.model import SearchSettings
from core.search.partition import partition
from core.simulate.students import World, simulate
from core.stats.design import design_of

QUICK = {"hmms": (3, 4), "states": (2, 2)}


def design_for(y, classes=None):
    labels = None if classes is None else Labels(classes, tuple(map(str, range(classes.max() + 1))))
    return design_of(Outcome("gain", "column", y, classes=labels), np.ones(len(y), bool))


def pool_of(shares):
    return Pool(shares, shares.shape[1], {"actions": np.zeros(len(shares))})


def test_with_one_tactic_the_shuffle_test_is_the_test_of_a_correlation():
    rng = np.random.default_rng(0)
    x = rng.normal(size=40)
    y = 0.3 * x + rng.normal(size=40)
    result, _ = chance([pool_of(x[:, None])], design_for(y), 0, Job())
    assert result.observed == pytest.approx(pearsonr(x, y).statistic ** 2)
    assert result.p == pytest.approx(pearsonr(x, y).pvalue, abs=0.025)
    # The textbook figure for 80% power with 40 students is r = .43.
    assert result.detectable_r2 == pytest.approx(0.43**2, abs=0.04)


@pytest.mark.parametrize("case", ["plain", "classes", "sweep"])
def test_noise_is_called_a_link_one_time_in_twenty(case, monkeypatch):
    monkeypatch.setattr(chance_module, "SHUFFLES", 199)
    rng, classes, alarms = np.random.default_rng(1), np.arange(36) % 4, []
    for _ in range(400):
        shift = 2 * rng.normal(size=(4, 4))[classes] * (case == "classes")
        pools = [pool_of(rng.normal(size=(36, 3)) + shift[:, :3]) for _ in range(5 if case == "sweep" else 1)]
        design = design_for(rng.normal(size=36) + shift[:, 3], classes if case == "classes" else None)
        alarms.append(shuffle_test(pools, design, len(alarms), Job())[0].min() <= 0.05)
    assert 0.015 < np.mean(alarms) < 0.08


@pytest.mark.parametrize("method", ["recommended", "published"])
def test_held_out_outcomes_cannot_move_their_predictions(method):
    dataset = simulate(World(30, 5000, classes=2, class_effect=1), seed=3).dataset
    settings = Settings(search=SearchSettings(method, "adjusted_r2", **QUICK))
    held_out = ~folds(plans_of(dataset, settings, Job())[0].task)[2].students
    changed = replace(
        dataset.outcome, values=np.where(held_out, 500 - 9 * dataset.outcome.values, dataset.outcome.values)
    )
    before, after = (
        analyze(each, settings).evidence.new_students for each in (dataset, replace(dataset, outcome=changed))
    )
    assert held_out.sum() == 6
    for name in ("predicted", "counted", "reference"):
        np.testing.assert_array_equal(getattr(before, name)[held_out], getattr(after, name)[held_out])
        assert (getattr(before, name)[~held_out] != getattr(after, name)[~held_out]).all()


@pytest.mark.parametrize(
    ("world", "keys"),
    [
        (World(60, 20_000, tactics="reordered", r2=0.8), {"tactics win"}),
        (World(60, 20_000, driver="hints", r2=0.8), {"counting ties", "counting wins"}),
        (World(60, 20_000, driver="work", r2=0.8), {"work"}),
        (World(60, 20_000, driver="ability", r2=0.9), {"no link", "prior knowledge"}),
        (World(60, 20_000, r2=0, classes=4, class_effect=3), {"no link"}),
    ],
)
def test_the_verdict_follows_the_planted_truth(world, keys):
    made, settings = simulate(world, seed=4), Settings(search=SearchSettings(hmms=(4, 4), states=(2, 2)))
    draws = [analyze(made.rescored(world, seed).dataset, settings).evidence for seed in range(10)]
    # A test at 5% is allowed its occasional false alarm.
    assert sum(evidence.verdict.key in keys for evidence in draws) >= 8
    if world.classes > 1:
        assert max(evidence.new_students.r2 for evidence in draws) < 0.1


def test_every_combination_has_a_verdict_and_none_claims_too_much():
    yes_no, reached = ("yes", "no"), set()
    options = (*yes_no, "no scores"), yes_no, (*yes_no, "none"), yes_no, ("better", "worse", "cannot tell"), yes_no
    for answers in map(Conditions._make, product(*options)):
        rule = rule_for(answers)
        reached.add(rule)
        if rule.tone == "finding":
            assert (answers.link, answers.predicts, answers.stable) == ("yes", "yes", "yes")
            assert answers.pre_test != "no"
            assert answers.counting != "worse"
    assert reached == set(VERDICTS)


def test_the_manual_shows_the_verdict_table():
    manual = (Path(__file__).parents[2] / "docs" / "method.md").read_text(encoding="utf-8")
    headlines = [rule.headline.format(outcome="gain", counted="actions") for rule in VERDICTS]
    rows = [f"| {' | '.join(rule.when)} | {headline} |" for rule, headline in zip(VERDICTS, headlines, strict=True)]
    assert "\n".join(rows) in manual


def test_a_link_is_the_regression_on_moving_ten_points_to_one_tactic(small_analysis):
    top, sequences = small_analysis.candidates[0], small_analysis.sequences
    shares, gain = partition(top.collection, sequences).shares, small_analysis.dataset.outcome.values
    fit = sm.OLS(gain, np.column_stack([shares, np.log(sequences.per_student)])).fit()
    for tactic, link in enumerate(tactic_links(small_analysis, top)):
        others = np.delete(np.arange(len(top.collection)), tactic)
        expected = 0.1 * (fit.params[tactic] - np.average(fit.params[others], weights=shares.mean(axis=0)[others]))
        assert link.effect == pytest.approx(expected)
        assert (link.p <= 0.05) == (link.low > 0 or link.high < 0)
        assert "in place of" in link.sentence
    assert all(link.p is None for link in tactic_links(small_analysis, small_analysis.candidates[1]))


def test_links_raise_few_false_alarms_over_all_tactics(small_class, small_analysis):
    alarms = 0
    for seed in range(120):
        noise = replace(small_analysis, dataset=small_class.rescored(replace(small_class.world, r2=0), seed).dataset)
        alarms += any(link.p <= 0.05 for link in tactic_links(noise, noise.candidates[0]))
    assert alarms <= 9


def test_agreement_and_auc_equal_scikit_learn():
    rng = np.random.default_rng(5)
    ours = rng.integers(3, size=300)
    theirs = np.where(rng.random(300) < 0.7, ours, rng.integers(5, size=300))
    assert rand_index(cross_table(ours, theirs, 3, None)) == pytest.approx(adjusted_rand_score(ours, theirs))
    assert auc(ours == 2, theirs, np.zeros(300)) == pytest.approx(roc_auc_score(ours == 2, theirs))
    assert overlap(np.array([[6, 2], [0, 2]])).tolist() == [6 / 8, 2 / 4]
