from dataclasses import replace

import numpy as np
import pytest

from core.analysis.run import analyze
from core.answers.checks import checks, could_have_missed
from core.answers.verdict import NO_VERDICT, standing
from core.evidence.model import Evidence, PreTest
from core.search.model import Replication
from core.simulate.students import World, simulate
from core.tactics.tactics import TacticNote, Tactics
from tests.support import QUICK, with_evidence, with_outcomes


def checked(search, running=False, **changes):
    search = with_evidence(search, **changes)
    names = [TacticNote(search.leader.number, index, f"T{index}") for index in range(len(search.leader.collection))]
    return {check.key: check for check in checks(Tactics(search, search.leader, names), running)}


@pytest.mark.parametrize(("p", "chance", "new"), [(0.05, "passed", "passed"), (0.051, "failed", "unclear")])
def test_prediction_is_not_credited_where_the_link_could_be_chance(small_search, p, chance, new):
    evidence = small_search.evidence
    found = checked(
        small_search,
        chance=replace(evidence.chance, p=p),
        new_students=replace(evidence.new_students, r2=0.3, work_r2=0),
    )
    assert (found["chance"].status, found["new_students"].status) == (chance, new)


def test_predictions_worse_than_a_guess_fail(small_search):
    new = replace(small_search.evidence.new_students, r2=-0.2, against_counting="worse")
    found = checked(small_search, new_students=new)
    assert found["new_students"].status == found["counting"].status == "failed"
    assert "Counting did better" in found["counting"].text


@pytest.mark.parametrize(
    ("r", "p", "words"), [(0.6, 0.01, "goes with higher gain"), (-0.6, 0.01, "lower gain"), (0.6, 0.2, "no clear link")]
)
def test_the_amount_of_work_is_worded_by_its_sign_and_test(small_search, r, p, words):
    chance = replace(small_search.evidence.chance, work_r=r, work_p=p)
    assert words in checked(small_search, chance=chance)["chance"].text


@pytest.mark.parametrize(
    ("pre_test", "status", "words"),
    [
        (PreTest(0.01, 0.01, 0.01), "passed", "unlikely"),
        (PreTest(0.01, 0.30, 0.01), "failed", "not surely show in the post-test"),
        (PreTest(0.30, 0.01, 0.01), "failed", "not surely show in plain gain"),
        (PreTest(0.01, 0.01, 0.30), "failed", "not surely show in who rose"),
        (PreTest(0.01, 0.01, 0.01, same_way=False), "failed", "Which tactics look good depends"),
    ],
)
def test_prior_knowledge_is_ruled_out_only_if_all_tests_agree(small_search, pre_test, status, words):
    check = checked(small_search, pre_test=pre_test)["pre_test"]
    assert check.status == status
    assert words in check.text


def test_the_tactics_that_were_not_found_again_are_named(small_search):
    agreement = np.ones_like(small_search.evidence.replication.agreement)
    agreement[:, 1] = 0.5
    check = checked(small_search, replication=Replication(agreement, 0.6))["replication"]
    assert check.status == "unclear"
    assert check.text.endswith(": “T1”.")


@pytest.mark.parametrize(("overlap", "rand_index"), [(0.4, 0.9), (0.9, 0.4)])
def test_tactics_that_do_not_replicate_are_called_so_with_what_to_try(small_search, overlap, rand_index):
    agreement = np.full_like(small_search.evidence.replication.agreement, overlap)
    replication = Replication(agreement, rand_index, of_halves=True)
    check = checked(small_search, replication=replication)["replication"]
    assert check.status == "failed"
    assert "do not replicate" in check.text
    assert "ignoring time" in check.text
    assert "do not replicate" in standing(with_evidence(small_search, replication=replication)).headline


def test_replication_in_a_small_class_comes_with_a_caution(small_search):
    few = analyze(simulate(World(students=10, actions=2000)).dataset, QUICK)
    cautioned = ["may agree far less" in checked(search)["replication"].text for search in (few, small_search)]
    assert cautioned == [True, False]


def test_an_unfinished_analysis_says_why_it_has_no_verdict(small_search):
    findings = replace(small_search.findings, evidence=Evidence(chance=small_search.evidence.chance), finished=False)
    partial = replace(small_search, findings=findings)
    assert [check.status for check in checked(partial, running=True).values()] == ["passed"] * 2 + ["waiting"] * 4
    assert "stopped" in checked(partial)["counting"].text
    assert standing(partial).key == NO_VERDICT
    assert "stopped" in standing(partial).headline
    assert "Checking" in standing(partial, running=True).headline
    unchecked = replace(with_evidence(partial, chance=None), settings=replace(partial.settings, evidence=False))
    assert "turned off" in standing(unchecked).text


def test_without_scores_only_replication_is_asked(small_search):
    assert list(checked(replace(small_search, dataset=with_outcomes(small_search.dataset)))) == ["replication"]


def test_what_could_have_been_missed_is_given_as_a_size(small_search):
    chance = small_search.evidence.chance
    assert "24 students" in could_have_missed(chance)
    assert "about 47%" in could_have_missed(replace(chance, detectable_r2=0.47))
    assert "even a strong link" in could_have_missed(replace(chance, detectable_r2=None))
