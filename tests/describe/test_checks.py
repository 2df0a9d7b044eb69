from dataclasses import replace

import numpy as np
import pytest

from core.answers.checks import NO_VERDICT, checks, could_have_missed, standing
from core.answers.ranking import link_table, ranking_table, regression_table, sweep_table
from core.evidence.model import Evidence, Link, PreTest, Stability, SweepRow
from core.search.regression import regression
from core.sequences.alphabet import Coding


def asked(analysis, running=False, **changes):
    names = [f"T{number}" for number in range(len(analysis.candidates[0].collection))]
    if changes:
        analysis = replace(analysis, evidence=replace(analysis.evidence, **changes))
    return {check.key: check for check in checks(analysis, names, running)}


@pytest.mark.parametrize(("p", "chance", "new"), [(0.05, "passed", "passed"), (0.051, "failed", "unclear")])
def test_prediction_is_not_credited_where_the_link_could_be_chance(small_analysis, p, chance, new):
    evidence = small_analysis.evidence
    found = asked(
        small_analysis, chance=replace(evidence.chance, p=p), new_students=replace(evidence.new_students, r2=0.3)
    )
    assert (found["chance"].status, found["new_students"].status) == (chance, new)


def test_predictions_worse_than_a_guess_fail(small_analysis):
    new = replace(small_analysis.evidence.new_students, r2=-0.2, against_counting="worse")
    found = asked(small_analysis, new_students=new)
    assert found["new_students"].status == found["counting"].status == "failed"
    assert "Counting did better" in found["counting"].text


@pytest.mark.parametrize(
    ("r", "p", "words"), [(0.6, 0.01, "goes with higher gain"), (-0.6, 0.01, "lower gain"), (0.6, 0.2, "no clear link")]
)
def test_the_amount_of_work_is_worded_by_its_sign_and_test(small_analysis, r, p, words):
    chance = replace(small_analysis.evidence.chance, work_r=r, work_p=p)
    assert words in asked(small_analysis, chance=chance)["chance"].text


@pytest.mark.parametrize(
    ("gain", "post", "status", "words"),
    [
        (0.01, 0.01, "passed", "both"),
        (0.01, 0.30, "failed", "shows in plain gain, but not"),
        (0.30, 0.01, "failed", "but not in plain gain"),
        (0.30, 0.30, "unclear", "No reliable link"),
    ],
)
def test_prior_knowledge_is_ruled_out_only_if_both_tests_agree(small_analysis, gain, post, status, words):
    check = asked(small_analysis, pre_test=PreTest(gain, post))["pre_test"]
    assert check.status == status
    assert words in check.text


def test_the_tactics_that_were_not_found_again_are_named(small_analysis):
    agreement = np.ones_like(small_analysis.evidence.stability.agreement)
    agreement[:, 1] = 0.5
    check = asked(small_analysis, stability=Stability(agreement, 0.6))["stability"]
    assert check.status == "unclear"
    assert check.text.endswith(": “T1”.")


def test_an_unfinished_analysis_says_why_it_has_no_verdict(small_analysis):
    partial = replace(small_analysis, evidence=Evidence(chance=small_analysis.evidence.chance))
    assert [check.status for check in asked(partial, running=True).values()] == ["passed"] + ["waiting"] * 4
    assert "stopped" in asked(partial)["counting"].text
    assert standing(partial).key == NO_VERDICT
    assert "stopped" in standing(partial).headline
    assert "Checking" in standing(partial, running=True).headline
    unchecked = replace(partial, evidence=None, settings=replace(partial.settings, evidence=False))
    assert "turned off" in standing(unchecked).text


def test_without_scores_only_stability_is_asked(small_analysis):
    assert list(asked(replace(small_analysis, dataset=replace(small_analysis.dataset, outcome=None)))) == ["stability"]


def test_what_could_have_been_missed_is_given_as_a_size(small_analysis):
    chance = small_analysis.evidence.chance
    assert "24 students" in could_have_missed(chance)
    assert "about 47%" in could_have_missed(replace(chance, detectable_r2=0.47))
    assert "even a strong link" in could_have_missed(replace(chance, detectable_r2=None))


def test_the_best_test_r_is_only_called_an_upper_bound(published_analysis):
    shown = ranking_table(published_analysis, top=3)
    best = max(candidate.test_r for candidate in published_analysis.candidates if candidate.test_r is not None)
    assert shown.header == ["Rank", "Tactics", "States", "Adjusted R²", "Test r"]
    assert len(shown) == 3
    assert f"{f'{best:.2f}'[1:]}, is only an upper bound" in shown.note


def test_a_regression_shows_tactics_under_their_names(published_analysis):
    top = published_analysis.candidates[0]
    fit = regression(top, published_analysis.sequences, published_analysis.dataset.outcome)
    shown = regression_table(fit, "ABCDEFGH", "gain")
    assert [row[0] for row in shown.rows] == ["Intercept", *("ABCDEFGH"[i] for i in top.predictor.selected)]


def test_descriptive_links_have_no_test_columns():
    shown = link_table([Link(1.5, None, None, None, "")], ["One"], "gain")
    assert shown.rows == [["One", "1.50"]]
    assert "only describe" in shown.note


def test_a_sweep_counts_the_tactics_that_recur():
    row = SweepRow(Coding("step", (3.0,)), 4, 2, None, None, None, None, np.array([0.9, 0.7, 0.69]))
    assert sweep_table([row], row.coding).rows == [["step", "3 s (in use)", "4", "2", "2"]]
