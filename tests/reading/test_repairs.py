"""Whose duration is whose, and the habits of real logs that are mended."""

import numpy as np
import pytest

from core.analysis.advice import advice_on, usual_coding
from core.sequences.alphabet import Coding


def clicks(action="page", seconds=(0, 2, 32, 7232, 7239)):
    """Two sittings, two hours apart."""
    return "student,action,time\n" + "".join(f"1,{action},{1_600_000_000 + second}\n" for second in seconds)


def durations(dataset):
    return [None if np.isnan(each) else each for each in dataset.actions.duration]


def test_a_page_lasts_until_the_next_click_and_a_pause_is_nobodys(read):
    assert durations(read(clicks())) == [2, 30, None, 7, None]


def test_an_attempt_lasts_since_the_last_event_and_a_pause_is_nobodys(read):
    assert durations(read(clicks("attempt"))) == [None, 2, 30, None, 7]


@pytest.mark.parametrize(("action", "expected"), [("apply", [None, 2, 30]), ("video", [2, 30, None])])
def test_with_a_stopwatch_the_labels_tell_a_task_from_a_course(read, action, expected):
    assert durations(read(f"student,action,time\n1,{action},0\n1,{action},2\n1,{action},32\n")) == expected


def test_the_rule_of_the_first_release_can_be_asked_for(read):
    assert durations(read(clicks(), timing="with-pauses")) == [None, 2, 30, 7200, 7]


def test_the_session_gap_can_be_moved(read):
    dataset = read(clicks(), session_gap=0.25)
    assert dataset.actions.session.tolist() == [0, 0, 1, 2, 2]
    assert durations(dataset) == [2, None, None, 7, None]


def test_unknown_durations_do_not_mark_the_end_of_each_session(read, spell):
    rng = np.random.default_rng(0)
    gaps = np.where(np.arange(3000) % 10, rng.choice([2, 2, 2, 20], 3000), 7200)
    dataset = read(clicks(seconds=np.cumsum(gaps)))
    words = spell(dataset, "session")["1"]
    assert np.mean([word[-1].isupper() for word in words]) == pytest.approx(0.25, abs=0.08)
    assert dataset.actions.drawn.sum() == len(words) == 300


def retries(problems=60):
    """Each problem is got wrong twice and then right, under a new view number each time."""
    rows = (f"1,P{problem},{view},s,attempt,{int(view == 3)},2\n" for problem in range(problems) for view in (1, 2, 3))
    return "student,problem,view,step,action,correct,duration\n" + "".join(rows)


def kinds(dataset, coding=None):
    return [advice.kind for advice in advice_on(dataset, coding or Coding())]


def test_retries_under_a_rising_view_number_are_one_sequence(read, spell):
    joined, apart = (read(retries(), roles={"view": ("view",)}, join_retries=choice) for choice in (None, False))
    assert (spell(joined)["1"], spell(apart)["1"]) == (["aaa"] * 60, ["a"] * 180)
    assert "retries-joined" in kinds(joined)
    assert {"retries-apart", "single-actions"} <= set(kinds(apart))


def test_coming_back_to_a_solved_problem_is_a_new_visit(read, spell):
    log = retries().replace(",0,2", ",1,2")
    assert spell(read(log, roles={"view": ("view",)}))["1"] == ["a"] * 180


def test_hints_with_no_step_go_with_the_step_that_follows(read, spell):
    log = "student,problem,step,action,duration\n" + "".join(f"1,P{n},,hint,2\n1,P{n},s,attempt,9\n" for n in range(20))
    placed, left = read(log), read(log, hints_take_step=False)
    assert (spell(placed)["1"], spell(left)["1"]) == (["hA"] * 20, ["A"] * 20)
    assert (kinds(placed), kinds(left)) == (["hints-placed"], ["hints-stepless"])


def steps(seconds):
    rows = (f"1,P{n // 5},s{n},attempt,{second}\n" for n, second in enumerate(seconds))
    return "student,problem,step,action,duration\n" + "".join(rows)


def test_the_default_level_is_not_one_of_single_actions(read):
    assert usual_coding(read(steps([2, 9] * 100))) == Coding("problem")


def test_the_default_tau_is_not_one_that_leaves_everything_long(read):
    coding = usual_coding(read(steps([20, 21, 200, 210] * 50)))
    assert 21 < coding.tau[0] <= 200
    assert not kinds(read(steps([20, 21, 200, 210] * 50)), coding)


def test_a_clock_of_whole_minutes_whose_seconds_keep_order_is_not_cut_at_tau(read):
    minutes = np.cumsum(np.random.default_rng(0).choice([0, 0, 1, 2], 400))
    within = np.arange(400) - np.searchsorted(minutes, minutes)
    dataset = read(clicks(seconds=20 + 60 * minutes + within))
    assert kinds(dataset, Coding("session")) == ["minute-clock"]
    assert usual_coding(dataset).tau == ()
