"""Ordinary designs in which a careless verdict is false. benchmarks/verdicts.py measures the rates."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks import worlds
from benchmarks.worlds import gains
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.checks import checks
from core.answers.links import links_of
from core.answers.verdict import claims_of, verdict_of
from core.data.actions import Labels
from core.data.students import Grouping
from core.search.model import SearchSettings
from core.wording.evidence import INDEPENDENT
from tests.support import asked, leading

FOUR = Settings(search=SearchSettings(hmms=(4, 4), states=(1, 1)))
DRAWS = 6


def draws(log, students, scores):
    rng = np.random.default_rng(3)
    course = log(students, rng)
    search = analyze(course.dataset(scores(course, rng)), FOUR)
    return [search, *(asked(search, course.dataset(scores(course, rng))) for _ in range(DRAWS - 1))]


@pytest.mark.parametrize(
    ("log", "scores", "claim", "key"),
    [
        (worlds.by_ability, worlds.bounded_tests(0.2, 0.5), "beyond_prior_knowledge", "prior knowledge"),
        (worlds.by_ability, worlds.bounded_tests(0.6, 0.85), "beyond_prior_knowledge", "prior knowledge"),
        (worlds.by_condition, worlds.condition_matters, "link", "confounded"),
        (worlds.tracked, gains(worlds.trait, 0.4), "link", "confounded"),
        (worlds.adaptive, gains(worlds.trait, 0.4), "link", "confounded"),
        (worlds.ordinary, gains(worlds.right_at_once, 0.6), "beyond_counting", "counting ties"),
        (worlds.ordinary, gains(worlds.time_on_task, 0.6), "link", "work"),
    ],
)
def test_what_is_not_there_is_not_claimed(log, scores, claim, key):
    searches = draws(log, 150, scores)
    assert sum(claim in claims_of(search) for search in searches) <= 1
    assert key in {verdict_of(search).key for search in searches}
    for search in searches:
        if "link" not in claims_of(search):
            assert not any(link.is_claimed or link.p <= 0.05 for link in links_of(leading(search)).links)
            assert {check.key for check in checks(leading(search)) if check.status == "passed"} <= {"replication"}


def test_a_link_is_found_where_everyone_does_the_same_steps():
    searches = draws(worlds.fixed_problems, 30, gains(worlds.tactics, 0.5))
    assert sum("link" in claims_of(search) for search in searches) >= DRAWS - 1
    assert all(search.evidence.chance.work_r is None for search in searches)
    assert any("apart from the actions they take" in verdict_of(search).headline for search in searches)


def test_tactics_are_credited_only_with_what_they_add_to_work():
    searches = draws(worlds.ordinary, 150, gains(worlds.mostly_work, 0.55))
    ladders = [search.evidence.new_students for search in searches]
    assert np.mean([new.work_r2 for new in ladders]) == pytest.approx(0.5, abs=0.06)
    assert np.mean([new.r2 - new.work_r2 for new in ladders]) == pytest.approx(0.05, abs=0.03)


def test_dropout_is_reported_and_discounts_only_a_weak_link():
    none, strong = (draws(worlds.ordinary, 150, worlds.some_drop_out(r2)) for r2 in (0, 0.5))
    assert all(search.evidence.unscored.p <= 0.05 and search.evidence.unscored.count == 41 for search in none + strong)
    assert not any("link" in claims_of(search) for search in none)
    assert sum("link" in claims_of(search) for search in strong) >= DRAWS - 1
    assert "with no score work differently" in checks(leading(none[0]))[1].text


def test_the_verdict_says_what_was_held_equal(small_search):
    students, dataset = small_search.dataset.students, small_search.dataset
    assert f"the amount of work, “group” and the problems. {INDEPENDENT}" in verdict_of(small_search).text
    taught = replace(
        students, classes=Labels(np.arange(24, dtype=np.int32) % 2, ("a", "b")), class_columns=("teacher",)
    )
    text = verdict_of(asked(small_search, replace(dataset, students=taught))).text
    assert "Controlled for: “teacher”, " in text
    assert INDEPENDENT not in text


def test_a_group_that_is_the_outcome_again_is_not_held_equal(small_search):
    gain, dataset = small_search.dataset.outcome.values, small_search.dataset
    passed = Grouping("passed", Labels((gain > np.median(gain)).astype(np.int32), ("no", "yes")))
    search = asked(small_search, replace(dataset, students=replace(dataset.students, groupings=(passed,))))
    assert [rival.kind for rival in search.evidence.rivals] == ["problems"]
