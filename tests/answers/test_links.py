from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import f_oneway

from core.analysis.run import analyze
from core.answers.links import links_of
from core.answers.regression import regression_of
from core.evidence.pool import amounts_of_work
from core.search.model import SearchSettings
from core.tactics.tactics import Tactics
from tests.support import QUICK, leading, with_evidence, with_outcomes


def test_a_link_is_the_regression_on_moving_ten_points_to_one_tactic(small_search):
    tactics = leading(small_search)
    shares, answer, gain = tactics.partition.shares, links_of(tactics), tactics.outcome.values
    work = amounts_of_work(tactics.sequences, tactics.dataset.actions)[small_search.evidence.chance.work_held[0]]
    fit = sm.OLS(gain, np.column_stack([shares, work, tactics.dataset.students.groupings[0].groups.codes])).fit()
    assert len(answer.links) == len(tactics)
    for tactic, link in enumerate(answer.links):
        others = np.delete(np.arange(len(tactics)), tactic)
        expected = fit.params[tactic] - np.average(fit.params[others], weights=shares.mean(axis=0)[others])
        assert link.effect == pytest.approx(0.1 * expected)
        assert link.size == pytest.approx(expected * shares[:, tactic].std() / gain.std())
        assert link.r == pytest.approx(np.corrcoef(shares[:, tactic], gain)[0, 1])
        assert link.is_claimed == (link.p <= 0.05) == (link.interval[0] > 0 or link.interval[1] < 0)
        assert "in place of" in answer.sentence(tactic)
        assert (tactics[tactic].name in answer.summary) == link.is_claimed
    assert all(link.p is None for link in links_of(Tactics(small_search, small_search.ladder[0])).links)


def test_a_tactic_has_one_p_value(small_search):
    tactics = leading(small_search)
    tables = links_of(tactics).table, links_of(tactics).overview, regression_of(tactics).table
    columns = [[row[table.header.index("p")] for row in table.rows[: len(tactics)]] for table in tables]
    assert columns[0] == columns[1] == columns[2]


def test_with_one_sequence_each_tactics_are_kinds_of_student(dataset_of):
    rng = np.random.default_rng(0)
    kind = np.arange(90) % 3
    words = [["".join(rng.choice(list(letters), 12))] for letters in np.array(["aaaA", "hhhH", "AAAH"])[kind]]
    gains = 2 * (kind == 1) + rng.normal(size=90)
    tactics = leading(analyze(dataset_of(words, gains), replace(QUICK, search=SearchSettings(hmms=(3, 3)))))
    answer, own = links_of(tactics), [gains[tactics.partition.of_sequence == index] for index in range(3)]
    assert [link.mean for link in answer.links] == pytest.approx([each.mean() for each in own])
    best = int(np.argmax([each.mean() for each in own]))
    others = gains[tactics.partition.of_sequence != best]
    assert answer.links[best].effect == pytest.approx(own[best].mean() - others.mean(), abs=0.1)
    assert 0.7 < answer.omnibus.f / f_oneway(*own).statistic < 1.1
    assert "F(2, " in answer.table.note
    assert "10 points" not in answer.sentence(best) + answer.table.note + regression_of(tactics).note


def test_links_raise_few_false_alarms_over_all_tactics(small_class, small_search):
    alarms = 0
    for seed in range(120):
        # With no evidence, nothing but the links' own tests holds them back.
        noise = replace(
            with_evidence(small_search, chance=None),
            dataset=small_class.rescored(replace(small_class.world, r2=0), seed).dataset,
        )
        alarms += any(link.p <= 0.05 for link in links_of(leading(noise)).links)
    assert alarms <= 9


def test_as_published_links_are_described_and_the_tested_tactics_are_named(published_search, small_search):
    answer = links_of(leading(published_search))
    assert answer.table.header == ["Tactic", "Share", "r", "Link (β)", "Replication"]
    assert "only describe" in answer.table.note
    assert len(answer.tested) == len(small_search.leader.collection)
    assert all(name in answer.summary for name in answer.tested)


def test_replication_is_claimed_only_for_collections_that_were_checked(small_search, published_search):
    top, second = (Tactics(published_search, each) for each in published_search.candidates[:2])
    assert "Replication" in links_of(top).overview.header
    assert "Replication" not in links_of(second).overview.header
    assert "Replication" in links_of(Tactics(small_search, small_search.ladder[2])).overview.header
    unchecked = analyze(with_outcomes(small_search.dataset), replace(QUICK, evidence=False))
    assert links_of(leading(unchecked)).overview.header == ["Tactic", "Share", "Sequences", "Students"]
