from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from core.analysis.run import analyze
from core.answers.links import Link, LinkAnswer, links_of
from core.tactics.tactics import Tactics
from tests.support import QUICK, leading, with_outcomes


def test_a_link_is_the_regression_on_moving_ten_points_to_one_tactic(small_search):
    tactics = leading(small_search)
    shares, answer = tactics.partition.shares, links_of(tactics)
    fit = sm.OLS(tactics.outcome.values, np.column_stack([shares, np.log(tactics.sequences.per_student)])).fit()
    assert len(answer.links) == len(tactics)
    for tactic, link in enumerate(answer.links):
        others = np.delete(np.arange(len(tactics)), tactic)
        expected = 0.1 * (fit.params[tactic] - np.average(fit.params[others], weights=shares.mean(axis=0)[others]))
        assert link.effect == pytest.approx(expected)
        assert (link.p <= 0.05) == (link.interval[0] > 0 or link.interval[1] < 0)
        assert "in place of" in answer.sentence(tactic)
    assert all(link.p is None for link in links_of(Tactics(small_search, small_search.candidates[1])).links)


def test_links_raise_few_false_alarms_over_all_tactics(small_class, small_search):
    alarms = 0
    for seed in range(120):
        noise = replace(small_search, dataset=small_class.rescored(replace(small_class.world, r2=0), seed).dataset)
        alarms += any(link.p <= 0.05 for link in links_of(leading(noise)).links)
    assert alarms <= 9


def test_descriptive_links_have_no_test_columns(small_search):
    tactics = leading(small_search)
    shown = LinkAnswer(tactics, (Link(1.5),) * len(tactics)).table
    assert shown.rows == [[label, "1.50"] for label in tactics.labels]
    assert "only describe" in shown.note


def test_replication_is_claimed_only_for_collections_that_were_checked(small_search, published_search):
    top, second = (Tactics(published_search, each) for each in published_search.candidates[:2])
    assert "Agreement" in links_of(top).overview.header
    assert "Agreement" not in links_of(second).overview.header
    assert "Agreement" in links_of(Tactics(small_search, small_search.ladder[2])).overview.header
    unchecked = analyze(with_outcomes(small_search.dataset), replace(QUICK, evidence=False))
    assert links_of(leading(unchecked)).overview.header == ["Tactic", "Share", "Sequences", "Students"]
