from dataclasses import replace

import numpy as np
import pytest

from core.answers.groups import compare_groups
from core.answers.own import own_of
from core.answers.variables import asked_factors
from core.study.model import Study
from core.study.share import with_coded_students
from core.tactics.questions import OwnTactic, PatternPart, Questions
from core.tactics.tactics import Tactics
from core.tactics.ways import usual_motifs
from tests.support import reopened

GAMING = OwnTactic("gaming", (PatternPart("hint", band="short"),) * 3)


def with_own(search, *own, tried=0):
    return Tactics(search, search.leader, (), Questions(own, tried or len(own)))


def test_a_pattern_gets_a_rate_per_student_and_joins_every_question(small_search):
    tactics = with_own(small_search, GAMING)
    sequences = tactics.sequences
    holds = ["hhh" in sequences.spell(pattern) for pattern in sequences.pattern]
    np.testing.assert_allclose(tactics.rates[:, -1], np.bincount(sequences.student, holds) / sequences.per_student)
    assert "“gaming” goes with lower gain" in own_of(tactics).summary
    assert compare_groups(tactics, asked_factors(tactics)).table.rows[-1][0] == "★ gaming"


def test_p_values_allow_for_every_tactic_that_was_ever_defined(small_search):
    one, ten = (with_own(small_search, GAMING, tried=tried) for tried in (1, 10))
    assert own_of(ten).links[0].p == pytest.approx(10 * own_of(one).links[0].p)
    assert ten.corrected([0.5] * 4 + [0.001])[-1] == pytest.approx(10 * one.corrected([0.5] * 4 + [0.001])[-1])
    assert Questions().with_own(GAMING).without_own("Gaming").with_own(GAMING).own_tried == 2


def test_a_merger_holds_both_tactics_in_its_own_collection_only(small_search):
    merged = OwnTactic("poor", candidate=small_search.leader.number, merged=(1, 2))
    tactics = with_own(small_search, merged)
    np.testing.assert_allclose(tactics.rates[:, -1], tactics.mix[:, 1:3].sum(axis=1))
    other = Tactics(small_search, small_search.ladder[2], (), tactics.questions)
    assert len(other.ways) == 3
    assert "“poor”" in own_of(other).table.note


def test_the_usual_ones_are_spelled_in_the_logs_own_letters(small_search):
    alphabet = small_search.sequences.alphabet
    assert [each.spelled(alphabet) for each in usual_motifs(alphabet, small_search.dataset).values()] == [
        "hhh",
        "aaa",
        "H",
    ]


def test_they_are_saved_and_carried_over_and_name_no_student_in_a_copy(small_search, tmp_path):
    own = replace(GAMING, name="like sim-03"), OwnTactic("both", candidate=small_search.leader.number, merged=(0, 1))
    study = Study.of(small_search)
    study = study.with_analysis(replace(study.analysis, questions=Questions(own, 2)))
    assert reopened(study, tmp_path).analysis.questions == study.analysis.questions
    assert study.with_copy(2).analysis.questions == Questions(own[:1], 2)
    assert with_coded_students(study).analysis.questions.own[0].name == "like [name 1]"
