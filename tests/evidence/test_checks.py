from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import pearsonr

from core.analysis.findings import usable_design
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.verdict import verdict_of
from core.data.actions import Labels
from core.data.students import Outcome
from core.evidence.chance import link_test
from core.evidence.folds import fold_count, folds
from core.evidence.pool import Pool
from core.evidence.power import detectable_r2
from core.evidence.rivals import selection_bias
from core.jobs import Job
from core.search.model import SearchSettings
from core.search.task import Task
from core.simulate.students import World, simulate
from core.stats import sign_flips
from core.stats.design import design_of
from tests.support import with_outcomes

QUICK = {"hmms": (3, 4), "states": (2, 2)}


def design_for(y, classes=None):
    labels = None if classes is None else Labels(classes, tuple(map(str, range(classes.max() + 1))))
    return design_of(Outcome("gain", "column", y), labels, np.ones(len(y), bool))


def pool_of(shares):
    return Pool(shares, shares.shape[1], {"sequences": np.zeros(len(shares))})


def test_with_one_tactic_the_chance_check_is_the_test_of_a_correlation():
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    y = 0.1 * x + rng.normal(size=400)
    pools, design = [pool_of(x[:, None])], design_for(y)
    result = link_test(pools, design, 0, Job())
    assert result.strengths[0] * (1 + sign_flips.SOFTENING) == pytest.approx(pearsonr(x, y).statistic ** 2)
    assert result.p[0] == pytest.approx(pearsonr(x, y).pvalue, abs=0.02)
    # The textbook figure for 80% power with 400 students is r = .14.
    assert detectable_r2([(pools[0], design)], 0.05, 0) == pytest.approx(0.14**2, abs=0.011)


@pytest.mark.parametrize("case", ["plain", "classes", "pairs", "sweep", "unequal"])
def test_noise_is_called_a_link_one_time_in_twenty(case, monkeypatch):
    monkeypatch.setattr(sign_flips, "FLIPS", 199)
    rng, classes, alarms = np.random.default_rng(1), np.arange(36) % {"classes": 4, "pairs": 18}.get(case, 1), []
    spread = np.where((np.arange(36) < 7) & (case == "unequal"), 3, 1)
    for _ in range(400):
        shift = 2 * rng.normal(size=(18, 4))[classes]
        pools = [
            pool_of(spread[:, None] * rng.normal(size=(36, 3)) + shift[:, :3])
            for _ in range(5 if case == "sweep" else 1)
        ]
        design = design_for(spread * rng.normal(size=36) + shift[:, 3], classes)
        alarms.append(link_test(pools, design, len(alarms), Job()).p.min() <= 0.05)
    assert 0.015 < np.mean(alarms) < 0.08


def test_flipped_strengths_are_those_of_outcomes_with_flipped_residuals():
    rng = np.random.default_rng(2)
    design = design_for(rng.normal(size=30), np.arange(30) % 3).holding("age", rng.normal(size=30))
    x = sign_flips.directions(design.residual(rng.normal(size=(30, 4))))
    signs = 2 * np.random.default_rng([7, 1]).integers(2, size=(30, sign_flips.FLIPS), dtype=bool) - 1
    flipped = signs * (design.y_residual / np.sqrt(1 - design.leverage))[:, None]
    ours = sign_flips.flipped_strengths(design, x, 7, Job())
    np.testing.assert_allclose(ours[1:], sign_flips.strength(design, x, flipped), 1e-3)


@pytest.mark.parametrize(("weight", "stayed"), [(0.4, 0.73), (0.6, 0.5), (0.5, 0.95)])
def test_the_bound_on_dropout_is_what_the_worst_dropout_gives(weight, stayed):
    one, other = np.random.default_rng(0).normal(size=(2, 200_000))
    readiness = weight * one + np.sqrt(1 - weight**2) * other
    stays = readiness > np.quantile(readiness, 1 - stayed)
    bound = selection_bias(pearsonr(one, stays).statistic, stayed)
    assert bound == pytest.approx(-pearsonr(one[stays], other[stays]).statistic, abs=0.01)


@pytest.mark.parametrize("method", ["recommended", "published"])
def test_held_out_outcomes_cannot_move_their_predictions(method):
    dataset = simulate(World(30, 5000, classes=2, class_effect=1), seed=3).dataset
    settings = Settings(search=SearchSettings(method, "adjusted_r2", **QUICK))
    search = analyze(dataset, settings)
    design = usable_design(dataset, dataset.outcome, search.log)
    count = 5 if method == "published" else fold_count(30)
    held_out = ~folds(Task(search.log, search.log.active, design, settings.search), count)[2].students
    changed = replace(
        dataset.outcome, values=np.where(held_out, 500 - 9 * dataset.outcome.values, dataset.outcome.values)
    )
    before = search.evidence.new_students
    after = analyze(with_outcomes(dataset, changed), settings).evidence.new_students
    assert held_out.sum() == 30 / count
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
    draws = [analyze(made.rescored(world, seed).dataset, settings) for seed in range(10)]
    # A test at 5% is allowed its occasional false alarm.
    assert sum(verdict_of(search).key in keys for search in draws) >= 8
    if world.classes > 1:
        assert max(search.evidence.new_students.r2 for search in draws) < 0.1
