from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from core.answers.groups import compare_groups
from core.data.actions import Labels
from core.data.students import Grouping, Students
from core.errors import InputError


class Mixes(list):
    """Stands in for tactics, with the shares that a test chooses."""

    def __init__(self, shares, classes):
        super().__init__(SimpleNamespace(name=name, label=name) for name in ("One", "Two", "Three"))
        self.mix, self.log = shares, SimpleNamespace(active=~np.isnan(shares[:, 0]))
        self.dataset = SimpleNamespace(students=Students(classes=classes))


def compared(shares, groups, classes=None, reference=None):
    return compare_groups(Mixes(shares, classes), Grouping("condition", groups), reference)


def differences(shares, groups, classes=None):
    return [contrast.result for contrast in compared(shares, groups, classes).contrasts]


def labels(codes, names=None):
    return Labels(np.asarray(codes, np.int32), names or tuple(f"g{code}" for code in range(max(codes) + 1)))


def test_two_groups_get_welch_hedges_and_holm():
    rng = np.random.default_rng(1)
    first, second = rng.dirichlet([4, 4, 4], 12), rng.dirichlet([8, 3, 4], 20)
    found = differences(np.vstack([first, second]), labels([0] * 12 + [1] * 20))

    raw = stats.ttest_ind(second, first, equal_var=False).pvalue
    holm = np.maximum.accumulate(1 - (1 - np.sort(raw)) ** [3, 2, 1])[raw.argsort().argsort()]
    d = stats.ttest_ind(second, first).statistic * np.sqrt(1 / 12 + 1 / 20)
    assert [contrast.p for contrast in found] == pytest.approx(holm)
    assert [contrast.g for contrast in found] == pytest.approx(d * (1 - 3 / (4 * 30 - 1)))


def test_the_interval_covers_the_true_effect():
    rng = np.random.default_rng(2)
    member = np.arange(40) % 2
    found = differences(rng.normal(size=(40, 600)) + 1.5 * member[:, None], labels(member))
    assert 0.93 <= np.mean([c.interval[0] < 1.5 < c.interval[1] for c in found]) <= 0.98


@pytest.mark.parametrize(("design", "treated"), [("between classes", (0, 1)), ("within classes", (0.2, 0.8))])
def test_classes_that_differ_are_not_taken_for_a_group_difference(design, treated):
    rng = np.random.default_rng(3)
    classes = np.repeat(np.arange(6), 25)
    groups = labels(np.tile(np.arange(25), 6) < 25 * np.take(treated, classes % 2))
    draws = [rng.normal(size=(150, 1)) + rng.normal(size=(6, 1))[classes] for _ in range(200)]

    aware = [compared(shares, groups, labels(classes)).contrasts[0] for shares in draws]
    naive = [differences(shares, groups)[0] for shares in draws]
    assert aware[0].test == design
    assert np.mean([contrast.result.p <= 0.05 for contrast in aware]) <= 0.08
    assert np.mean([contrast.p <= 0.05 for contrast in naive]) > 0.25


def test_a_real_difference_within_classes_is_found():
    rng = np.random.default_rng(4)
    classes, member = np.repeat(np.arange(4), 20), np.arange(80) % 2
    shares = (0.2 * classes + 0.1 * member + rng.normal(0, 0.03, 80))[:, None]
    comparison = compared(shares, labels(member), labels(classes))
    assert comparison.contrasts[0].result.difference == pytest.approx(0.1, abs=0.02)
    assert comparison.summary == "Compared with g0, g1 used “One” more."


def test_one_class_a_group_is_described_but_not_tested():
    shares = np.random.default_rng(5).dirichlet([2, 2, 2], 20)
    comparison = compared(shares, labels([0] * 10 + [1] * 10), labels([0] * 10 + [1] * 10))
    shown = comparison.table
    assert {row[-1] for row in shown.rows} == {"—"}
    assert "single class" in shown.note
    assert "cannot be tested" in comparison.summary


def test_control_is_the_reference_and_those_left_out_are_counted():
    shares = np.random.default_rng(6).dirichlet([2, 2, 2], 17)
    shares[0] = np.nan
    groups = labels([0] * 6 + [1] * 5 + [2] * 5 + [-1], ("A", "Control", "B"))
    comparison = compared(shares, groups)
    assert comparison.present == (1, 0, 2)
    assert comparison.contrasts[0].result.mean == pytest.approx(shares[1:6, 0].mean())
    assert "no group that is shown: 2 students" in comparison.table.note
    assert compared(shares, groups, reference=2).present[0] == 2


@pytest.mark.parametrize("size", [1, 4])
def test_a_group_under_five_is_withheld(size):
    shares = np.random.default_rng(7).dirichlet([2, 2, 2], 10 + size)
    comparison = compared(shares, labels([0] * 5 + [1] * 5 + [2] * size, ("A", "B", "Few")))
    without = compared(shares[:10], labels([0] * 5 + [1] * 5, ("A", "B")))
    assert comparison.table.rows == without.table.rows
    assert np.array_equal(comparison.means, without.means)
    assert "Few" not in comparison.summary + comparison.table.note
    assert "under 5 students: 1 group" in comparison.table.note


def test_a_student_without_sequences_does_not_make_a_group_large_enough():
    shares = np.random.default_rng(8).dirichlet([2, 2, 2], 10)
    shares[0] = np.nan
    with pytest.raises(InputError, match="withheld"):
        compared(shares, labels([0] * 5 + [1] * 5))


def test_a_tactic_that_nobody_varies_in_is_not_tested():
    shares = np.column_stack([np.zeros(10), np.arange(10) / 10])
    constant, varied = differences(shares, labels([0] * 5 + [1] * 5))
    assert np.isnan(constant.p)
    assert varied.p == pytest.approx(stats.ttest_ind(shares[:5, 1], shares[5:, 1], equal_var=False).pvalue)


@pytest.mark.parametrize("codes", [[0] * 20, list(range(20)), list(range(13)) * 5])
def test_one_group_or_too_many_are_refused(codes):
    with pytest.raises(InputError, match="takes 2 to 12"):
        compared(np.full((len(codes), 2), 0.5), labels(codes), None)
