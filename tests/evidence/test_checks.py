from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import pearsonr

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.verdict import verdict_of
from core.data.actions import Labels
from core.data.students import Outcome
from core.evidence import chance as chance_module
from core.evidence.chance import Pool, chance, shuffle_test
from core.evidence.folds import folds
from core.jobs import Job
from core.search.model import SearchSettings
from core.search.task import Task
from core.simulate.students import World, simulate
from core.stats.design import design_of
from tests.support import with_outcomes

QUICK = {"hmms": (3, 4), "states": (2, 2)}


def design_for(y, classes=None):
    labels = None if classes is None else Labels(classes, tuple(map(str, range(classes.max() + 1))))
    return design_of(Outcome("gain", "column", y), labels, np.ones(len(y), bool))


def pool_of(shares):
    return Pool(shares, shares.shape[1], {"actions": np.zeros(len(shares))})


def test_with_one_tactic_the_shuffle_test_is_the_test_of_a_correlation():
    rng = np.random.default_rng(0)
    x = rng.normal(size=40)
    y = 0.3 * x + rng.normal(size=40)
    pools, design = [pool_of(x[:, None])], design_for(y)
    result = chance(design, shuffle_test(pools, design, 0, Job()), 1, 0, Job())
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
        alarms.append(shuffle_test(pools, design, len(alarms), Job()).p.min() <= 0.05)
    assert 0.015 < np.mean(alarms) < 0.08


@pytest.mark.parametrize("method", ["recommended", "published"])
def test_held_out_outcomes_cannot_move_their_predictions(method):
    dataset = simulate(World(30, 5000, classes=2, class_effect=1), seed=3).dataset
    settings = Settings(search=SearchSettings(method, "adjusted_r2", **QUICK))
    search = analyze(dataset, settings)
    design = design_of(dataset.outcome, dataset.students.classes, search.log.active)
    held_out = ~folds(Task(search.log, search.log.active, design, settings.search))[2].students
    changed = replace(
        dataset.outcome, values=np.where(held_out, 500 - 9 * dataset.outcome.values, dataset.outcome.values)
    )
    before = search.evidence.new_students
    after = analyze(with_outcomes(dataset, changed), settings).evidence.new_students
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
    draws = [analyze(made.rescored(world, seed).dataset, settings) for seed in range(10)]
    # A test at 5% is allowed its occasional false alarm.
    assert sum(verdict_of(search).key in keys for search in draws) >= 8
    if world.classes > 1:
        assert max(search.evidence.new_students.r2 for search in draws) < 0.1
