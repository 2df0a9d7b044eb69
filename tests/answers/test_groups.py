from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.multivariate.manova import MANOVA
from statsmodels.stats.multitest import multipletests

from core.analysis.run import analyze
from core.answers.agreement import agreement_of
from core.answers.correlates import correlates_of
from core.answers.group_tests import Cells, compare, group_effect
from core.answers.groups import compare_groups
from core.answers.variables import Factor, asked_factors, cut_score, factor_of
from core.data.actions import Labels
from core.errors import InputError
from core.stats.corrections import holm_sidak
from core.stats.effects import effect_of, indicators
from core.tactics.questions import Questions
from core.tactics.tactics import Tactics
from core.wording import glossary
from tests.support import QUICK, leading


def cells(values, codes, classes=None, names=None, student=None):
    codes = np.asarray(codes)
    return Cells(
        np.arange(len(codes)) if student is None else student,
        codes,
        0 * codes if classes is None else np.asarray(classes),
        values,
        names or tuple(f"g{code}" for code in range(codes.max() + 1)),
        is_within=student is not None,
    )


def compared(*arguments, reference=0, **more):
    return compare(cells(*arguments, **more), "condition", reference)


def differences(*arguments, **more):
    return [contrast.result for contrast in compared(*arguments, **more).contrasts]


def table_of(comparison):
    return comparison.contrasts_table("T", glossary.TACTIC, "abc", glossary.MEAN_SHARE)


def test_two_groups_get_welch_hedges_and_holm():
    rng = np.random.default_rng(1)
    first, second = rng.dirichlet([4, 4, 4], 12), rng.dirichlet([8, 3, 4], 20)
    found = differences(np.vstack([first, second]), [0] * 12 + [1] * 20)
    welch = stats.ttest_ind(second, first, equal_var=False)
    d = stats.ttest_ind(second, first).statistic * np.sqrt(1 / 12 + 1 / 20)
    assert [each.p for each in found] == pytest.approx(multipletests(welch.pvalue, method="holm-sidak")[1])
    assert [each.t for each in found] == pytest.approx(welch.statistic)
    assert [each.degrees for each in found] == pytest.approx(welch.df)
    assert [each.g for each in found] == pytest.approx(d * (1 - 3 / (4 * 30 - 1)))


def test_a_test_that_was_not_run_is_no_part_of_the_family():
    np.testing.assert_allclose(holm_sidak([[0.01, np.nan], [1, 0.02]]), [[1 - 0.99**3, np.nan], [1, 1 - 0.98**2]])


def test_the_whole_mix_gets_pillais_test_and_each_tactic_an_analysis_of_variance():
    rng, group = np.random.default_rng(0), np.arange(90) % 3
    shares = np.array([rng.dirichlet([4 + each, 4, 3, 2]) for each in group])
    frame = pd.DataFrame(shares, columns=list("abcd")).assign(group=group)
    pillai = (
        MANOVA.from_formula("a + b + c ~ C(group)", frame).mv_test().results["C(group)"]["stat"].loc["Pillai's trace"]
    )
    whole = group_effect(cells(shares, group), range(4))
    assert (whole.f, *whole.degrees) == pytest.approx((pillai["F Value"], pillai["Num DF"], pillai["Den DF"]))
    assert pillai["Pr > F"] - 1e-12 <= whole.p < 3 * pillai["Pr > F"]
    anova = stats.f_oneway(*(shares[group == each] for each in range(3)))
    assert [effect.f for effect in compared(shares, group).effects] == pytest.approx(anova.statistic)


def test_within_students_it_is_the_paired_test():
    rng = np.random.default_rng(0)
    values = (3 * rng.normal(size=(20, 1)) + rng.normal(size=(20, 2)) + [0, 0.5]).round(3)
    lone = np.append(values.ravel(), 9)[:, None]  # a student with one condition tells nothing
    found = compared(lone, [0, 1] * 20 + [0], student=np.append(np.arange(40) // 2, 20))
    paired = stats.ttest_rel(values[:, 1], values[:, 0])
    result = found.contrasts[0].result
    assert (result.t, result.degrees, result.p) == pytest.approx((paired.statistic, 19, paired.pvalue))
    assert (found.effects[0].f, found.effects[0].p) == pytest.approx((paired.statistic**2, paired.pvalue))


def test_unequal_spreads_in_unequal_groups_raise_no_more_alarms():
    rng, member = np.random.default_rng(0), np.arange(80) < 16
    draws = [rng.normal(size=(80, 3)) * np.where(member, 3, 1)[:, None] for _ in range(300)]
    assert np.mean([stats.ttest_ind(each[member, 0], each[~member, 0]).pvalue <= 0.05 for each in draws]) > 0.15
    assert np.mean([effect_of(indicators(member), each, 0 * member).p <= 0.05 for each in draws]) <= 0.07


def test_the_interval_covers_the_true_effect():
    rng, member = np.random.default_rng(2), np.arange(40) % 2
    found = differences(rng.normal(size=(40, 400)) + 1.5 * member[:, None], member)
    assert 0.92 <= np.mean([c.interval[0] < 1.5 < c.interval[1] for c in found]) <= 0.98


@pytest.mark.parametrize(("design", "treated"), [("between classes", (0, 1)), ("within classes", (0.2, 0.8))])
def test_classes_that_differ_are_not_taken_for_a_group_difference(design, treated):
    rng, classes = np.random.default_rng(3), np.repeat(np.arange(6), 25)
    groups = (np.tile(np.arange(25), 6) < 25 * np.take(treated, classes % 2)).astype(int)
    draws = [rng.normal(size=(150, 1)) + rng.normal(size=(6, 1))[classes] for _ in range(150)]
    aware = [compared(shares, groups, classes) for shares in draws]
    assert aware[0].contrasts[0].test == design
    assert np.mean([each.contrasts[0].result.p <= 0.05 for each in aware]) <= 0.08
    assert np.mean([each.effects[0].p <= 0.05 for each in aware]) <= 0.08
    assert np.mean([differences(shares, groups)[0].p <= 0.05 for shares in draws]) > 0.25


def test_a_real_difference_within_classes_is_found():
    classes, member = np.repeat(np.arange(4), 20), np.arange(80) % 2
    shares = (0.2 * classes + 0.1 * member + np.random.default_rng(4).normal(0, 0.03, 80))[:, None]
    comparison = compared(shares, member, classes)
    assert comparison.contrasts[0].result.difference == pytest.approx(0.1, abs=0.02)
    assert comparison.effects[0].p < 0.001


def test_one_class_a_group_is_described_but_not_tested():
    halves = [0] * 10 + [1] * 10
    comparison = compared(np.random.default_rng(5).dirichlet([2, 2, 2], 20), halves, halves)
    assert {row[-1] for row in table_of(comparison).rows} == {"—"}
    assert "single class" in table_of(comparison).note
    assert np.isnan(comparison.effects[0].p)


def test_the_reference_comes_first_and_those_left_out_are_counted():
    shares = np.random.default_rng(6).dirichlet([2, 2, 2], 17)
    shares[0] = np.nan
    groups, names = [0] * 6 + [1] * 5 + [2] * 5 + [-1], ("A", "Control", "B")
    comparison = compared(shares, groups, names=names, reference=1)
    assert comparison.present == (1, 0, 2)
    assert [row[1] for row in table_of(comparison).rows[:3]] == ["A − Control", "B − Control", "B − A"]
    assert comparison.means[1, 0] == pytest.approx(shares[1:6, 0].mean())
    assert "no group that is shown: 2 students" in table_of(comparison).note
    assert compared(shares, groups, names=names, reference=2).present[0] == 2


@pytest.mark.parametrize("size", [1, 4])
def test_a_group_under_five_is_withheld(size):
    shares = np.random.default_rng(7).dirichlet([2, 2, 2], 10 + size)
    shown = table_of(compared(shares, [0] * 5 + [1] * 5 + [2] * size, names=("A", "B", "Few")))
    assert shown.rows == table_of(compared(shares[:10], [0] * 5 + [1] * 5, names=("A", "B"))).rows
    assert "Few" not in shown.note
    assert "under 5 students: 1 group" in shown.note


def test_a_student_without_sequences_does_not_make_a_group_large_enough():
    shares = np.random.default_rng(8).dirichlet([2, 2, 2], 10)
    shares[0] = np.nan
    with pytest.raises(InputError, match="withheld"):
        compared(shares, [0] * 5 + [1] * 5)


def test_a_tactic_that_nobody_varies_in_is_not_tested():
    shares = np.column_stack([np.zeros(10), np.arange(10) / 10])
    constant, varied = differences(shares, [0] * 5 + [1] * 5)
    assert np.isnan(constant.p)
    assert varied.p == pytest.approx(stats.ttest_ind(shares[:5, 1], shares[5:, 1], equal_var=False).pvalue)


@pytest.mark.parametrize("codes", [[0] * 20, list(range(20)), list(range(13)) * 5])
def test_one_group_or_too_many_are_refused(codes):
    with pytest.raises(InputError, match="takes 2 to 12"):
        compared(np.full((len(codes), 2), 0.5), codes)


def test_a_score_is_cut_as_evenly_as_its_ties_allow():
    values = np.array([1, 2, 2, 2, 3, 4, 5, 6, 7, np.nan])
    assert cut_score(values, thirds=False).texts == ["Low (under 3)"] * 4 + ["High (from 3)"] * 5 + [""]
    assert cut_score(values, thirds=True).codes.tolist() == [0, 0, 0, 0, 1, 1, 2, 2, 2, -1]


def test_two_factors_are_each_tested_with_the_other_held_equal(small_search):
    tactics = leading(small_search)
    answer = compare_groups(tactics, [factor_of(tactics, "gain"), Factor("odd", Labels(np.arange(24) % 2, ("a", "b")))])
    cells_shown = answer.compared.cells
    frame = pd.DataFrame(cells_shown.values, columns=list("abcd")).assign(
        gain=cells_shown.group // 2, odd=cells_shown.group % 2
    )
    theirs = MANOVA.from_formula("a + b + c ~ gain + odd", frame).mv_test().results
    assert list(answer.whole) == ["gain × odd", "gain", "odd", "their interaction"]
    for name in ("gain", "odd"):
        assert answer.whole[name].f == pytest.approx(theirs[name]["stat"].loc["Pillai's trace", "F Value"])
    assert answer.summary.startswith("The mix differs by gain")


def test_with_one_sequence_each_it_is_a_chi_squared_table(dataset_of):
    rng = np.random.default_rng(0)
    group = np.arange(120) % 2
    kind = (rng.random(120) < 0.3 + 0.4 * group).astype(int)
    tactics = leading(analyze(dataset_of([[word] for word in np.array(["aaAaaa", "hhHhhh"])[kind]]), QUICK))
    answer = compare_groups(tactics, [Factor("arm", Labels(group, ("a", "b")))])
    assert answer.p == pytest.approx(
        stats.chi2_contingency(stats.contingency.crosstab(group, kind).count, False).pvalue
    )
    assert "χ²(1)" in answer.summary
    assert sum(int(cell) for row in answer.tables[0].rows for cell in row[1:]) == 120


@pytest.fixture
def coded(read):
    """Everyone takes more hints under one of two conditions, and each step has a code."""
    rng, rows = np.random.default_rng(0), ["student,problem,step,action,condition,code"]
    for student in range(12):
        for problem in range(30):
            condition = ("plain", "prompted")[problem % 2]
            hints = rng.random() < 0.2 + 0.04 * student + 0.3 * (problem % 2)
            actions = ["hint"] * 3 * hints + ["attempt"]
            rows += [f"s{student},{problem},1,{action},{condition},{'help' if hints else 'solo'}" for action in actions]
    scores = "student,score,age,hand\n" + "".join(
        f"s{each},{each % 5},{10 + each},{'lr'[each % 2]}\n" for each in range(12)
    )
    dataset = read("\n".join(rows), scores, {"extra": ("code", "age", "hand"), "outcome": ("score",)})
    return analyze(dataset, replace(QUICK, coding=replace(QUICK.coding, tau=())))


def test_a_condition_that_changes_as_students_work_is_compared_within_them(coded):
    tactics = leading(coded)
    answer = compare_groups(tactics, asked_factors(tactics))
    assert answer.compared.contrasts[0].test == "paired"
    assert abs(answer.compared.contrasts[0].result.difference) == pytest.approx(0.3, abs=0.1)
    assert answer.p < 0.01
    assert not any(each.reason.kind == "several-values" for each in coded.dataset.check.lists)
    assert answer.selection(1, 0).pick(tactics.sequences, tactics.partition).sum() == round(
        180 * answer.compared.means[1, 0]
    )


def test_tactics_are_set_against_the_researchers_own_labels(coded):
    answer = agreement_of(Tactics(coded, coded.leader, (), Questions(labels="code")))
    assert "adjusted Rand index of 1.00" in answer.summary
    assert sorted(row[-2:] for row in answer.table.rows) == [["help", "1.00"], ["solo", "1.00"]]


def test_every_variable_but_the_outcome_is_tested_as_one_family(coded):
    tactics = leading(coded)
    answer = correlates_of(tactics)
    age = stats.pearsonr(np.arange(12), tactics.rates[:, 0])
    assert {"age", "hand"} <= set(answer.names) - {"score"}
    assert "score" not in answer.names
    assert answer.strengths[answer.names.index("age"), 0] == pytest.approx(age.statistic)
    assert answer.p[answer.names.index("age"), 0] > age.pvalue
