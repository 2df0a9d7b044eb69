"""Time, strategies and networks, on a simulated course."""

from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.networks import difference_of, networks_of
from core.answers.periods import activity_of, by_period
from core.answers.strategies import NEVER_ACTED, strategies_of, strategies_on
from core.answers.succession import succession_of
from core.answers.trends import trends_of
from core.answers.variables import factor_of
from core.errors import InputError
from core.explore.calendar import DAY, TimeScale
from core.report.tables import transition_table
from core.search.model import SearchSettings
from core.search.strategies import find_kinds
from core.simulate.departures import Departures
from core.simulate.students import FIRST_DAY, World, simulate
from core.stats.transitions import bootstrap_intervals, difference_test, probabilities
from core.tactics.questions import STRATEGIES, Questions, StrategyName
from core.tactics.tactics import Tactics
from tests.support import QUICK, leading


def asking(tactics, **questions):
    return Tactics(tactics.search, tactics.candidate, (), Questions(**questions))


@pytest.fixture
def tactics(course_search_of_weeks):
    return leading(course_search_of_weeks)


def test_amounts_per_week_count_every_session_and_every_student(tactics):
    answer = by_period(tactics, as_shares=False)
    week = (tactics.dataset.actions.clock[tactics.sequences.first_actions] - FIRST_DAY) // (7 * DAY)
    assert tactics.calendar.axis == "Weeks from 7 September 2026"
    np.testing.assert_allclose(answer.means[0].sum(axis=1) * 150, np.bincount(week.astype(int)))
    np.testing.assert_allclose(by_period(tactics, True, factor_of(tactics, "grade")).means.sum(axis=2), 1)
    assert activity_of(tactics, ("grade", tactics.outcome.values)).order[0] == tactics.outcome.values.argmax()


def test_time_can_run_from_a_chosen_day_or_from_each_students_own(tactics):
    later = asking(tactics, time=TimeScale(start=FIRST_DAY + 14 * DAY)).calendar
    assert later.count == 10
    assert f"{(tactics.calendar.time < 2).sum():,} sequences" in later.note
    own = asking(tactics, time=TimeScale("day", own_start=True))
    assert (own.calendar.of_sequence[own.sequences.position == 0] == 0).all()


def test_without_a_clock_periods_are_parts_of_the_work_and_say_so(small_search):
    answer = by_period(leading(small_search), as_shares=True)
    assert "not real time" in answer.table.note
    assert answer.active.tolist() == [[24] * 5]


def test_a_planted_trend_is_found(tactics):
    answer = trends_of(tactics)
    rising = next(way.index for way in tactics.ways if "Assignment" in way.name)
    assert answer.slopes[rising].value > 0
    assert answer.p[rising] < 0.001


def test_a_change_of_problems_is_no_trend(small_search):
    made = simulate(World(40, 12_000, departures=Departures(problem_effect=1.5)), seed=2)
    answer = trends_of(leading(replace(small_search, dataset=made.dataset, logs={})))
    assert min(each.p for each in answer.plain) < 0.001
    assert (answer.p > 0.05).all()


def test_what_is_expected_to_follow_is_the_mean_over_every_order(dataset_of):
    own = ["aaaa", "aaaa", "hhhh", "aaaa", "hhhh"]
    tactics = leading(analyze(dataset_of([own] * 8), replace(QUICK, search=SearchSettings(hmms=(2, 2)))))
    answer, labels = succession_of(tactics), tactics.partition.of_sequence[:5].tolist()
    pairs = np.array([pair for order in permutations(labels) for pair in pairwise(order)])
    np.testing.assert_allclose(answer.expected.ravel(), 8 * np.bincount(pairs @ [2, 1]) / 120)
    assert answer.observed.tolist() == [[8, 16], [8, 0]]


def test_runs_of_a_tactic_are_found_and_a_random_order_is_not(dataset_of, small_search):
    runs = leading(analyze(dataset_of([(["aaaa"] * 5 + ["hhhh"] * 5) * 3] * 10), QUICK))
    assert "follows itself" in succession_of(runs).summary
    assert "No tactic" in succession_of(leading(small_search)).summary


def test_three_kinds_are_recovered_though_two_differ_only_in_when_they_work(weekly_course, tactics):
    answer = strategies_of(tactics)
    assert adjusted_rand_score(weekly_course.kinds, answer.strategies.codes) > 0.9
    assert tactics.kinds.replication.rand_index > 0.8
    assert sorted(name[3:].split(",")[0] for name in answer.strategies.names) == ["Late", "Light", "Steady"]
    assert answer.table.rows[-1][:2] == [NEVER_ACTED, "6"]


@pytest.mark.parametrize("spread", [0.2, 0.9])
def test_students_who_differ_only_by_degrees_are_one_kind_but_can_still_be_divided(spread):
    rng = np.random.default_rng(0)
    draws = [rng.poisson(4 * rng.lognormal(0, spread, (150, 1)), (150, 16)) for _ in range(5)]
    assert [find_kinds(counts, 0).count for counts in draws] == [1] * 5
    forced = find_kinds(draws[0], 0, wanted=2)
    assert (forced.count, forced.recommended) == (2, 1)
    assert spread < 0.5 or forced.replication.rand_index > 0.6


def test_those_who_never_acted_are_compared_as_a_kind_of_their_own(weekly_course, tactics):
    answer = strategies_on(tactics, "grade", tactics.outcome.values)
    assert answer.compared.means[-1, 0] == pytest.approx(weekly_course.scores["grade"][150:].mean())
    assert f"lowest for “{NEVER_ACTED}”" in answer.summary


def test_a_comparison_of_strategies_says_when_their_number_was_chosen(tactics):
    found, chosen = (strategies_on(asking(tactics, strategies=k), "grade", tactics.outcome.values) for k in (None, 5))
    assert "You chose their number" not in found.summary
    assert "You chose their number" in chosen.summary


def test_a_name_stays_with_the_strategies_it_was_given_to(tactics):
    named = (StrategyName("Diligent", 0, tuple(np.bincount(tactics.kinds.of_student).tolist())),)
    assert factor_of(asking(tactics, strategy_names=named), STRATEGIES).groups.names[0] == "A. Diligent"
    assert "A. Diligent" not in factor_of(asking(tactics, strategy_names=named, strategies=2), STRATEGIES).groups.names


def test_a_network_counts_neighbours_within_sequences_only(dataset_of):
    tactics = leading(analyze(dataset_of([["ahA", "Ha"], ["aah", "h"]] * 3), Settings(evidence=False)))
    table = transition_table(tactics)
    assert table.filter(pl.col("tactic").is_null()).drop("tactic").rows() == [
        ("attempt", "attempt", 3, pytest.approx(1 / 3)),
        ("attempt", "hint", 6, pytest.approx(2 / 3)),
        ("hint", "attempt", 6, 1),
    ]
    assert table.drop_nulls()["count"].sum() == 15
    answer = networks_of(tactics)
    assert [row[:2] for row in answer.centralities.rows] == [["attempt", "1.000"], ["hint", "0.667"]]
    assert answer.selection(0, 0, 0).pick(tactics.sequences, tactics.partition).sum() == 3


def test_betweenness_follows_the_likeliest_ways(dataset_of):
    tactics = leading(analyze(dataset_of([["aAh"] * 9 + ["ah"]] * 2), Settings(evidence=False)))
    rows = networks_of(tactics, paced=True).centralities.rows
    assert {row[0]: row[2] for row in rows} == {"short attempt": "0.00", "long attempt": "1.00", "short hint": "0.00"}


def students_counts(rng, students):
    """Each student has transition probabilities of their own, and some do far more than others."""
    own = rng.dirichlet(np.full(3, 2), (students, 3))
    return rng.multinomial(rng.integers(3, 80, (students, 3)), own).astype(float)


def test_students_who_differ_from_each_other_make_no_difference_between_groups():
    rng, member = np.random.default_rng(0), np.arange(40) < 12
    alarms = [
        np.nanmin(difference_test(students_counts(rng, 40), member, 0 * member, rng)[1]) <= 0.05 for _ in range(150)
    ]
    assert np.mean(alarms) <= 0.08


def test_whole_classes_are_permuted_where_each_lies_in_one_group():
    rng, classes = np.random.default_rng(0), np.arange(120) // 20
    counts = students_counts(rng, 6)[classes]
    assert np.nanmin(difference_test(counts, classes < 3, 0 * classes, rng)[1]) < 0.01
    assert np.nanmin(difference_test(counts, classes < 3, classes, rng)[1]) > 0.05


def test_an_edges_interval_covers_what_all_students_would_give():
    rng = np.random.default_rng(0)
    ends = np.array([bootstrap_intervals(students_counts(rng, 40), rng) for _ in range(60)])
    truth = probabilities(students_counts(rng, 20_000).sum(axis=0))
    assert 0.9 < ((ends[:, 0] < truth) & (truth < ends[:, 1])).mean() < 0.98


def test_high_and_low_achievers_differ_where_their_tactics_do(tactics):
    answer = difference_of(tactics, factor_of(tactics, "grade"))
    grades, page = (answer.transitions.names.index(name) for name in ("Grades", "Course page"))
    assert answer.networks[0].name.startswith("High")
    assert answer.gaps[grades, page] < 0
    assert answer.p[grades, page] <= 0.05


@pytest.mark.parametrize("question", [trends_of, succession_of, strategies_of])
def test_one_sequence_each_has_no_time(dataset_of, question):
    with pytest.raises(InputError, match="single sequence"):
        question(leading(analyze(dataset_of([["aah"], ["hha"]] * 4), Settings(evidence=False))))
