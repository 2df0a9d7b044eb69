"""An action, an action type and a variable are known by what they are, and not by a letter, a word or a row."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.comparison import compare_tactics
from core.answers.groups import CIRCULAR, compare_groups
from core.answers.networks import BETWEENNESS, difference_of
from core.answers.own import own_of
from core.answers.variables import caption_of, factor_names, factor_of
from core.errors import InputError
from core.explore.calendar import TimeScale, calendar_of, periods_for
from core.explore.motifs import Motif
from core.jobs import Job
from core.reading.again import read_again
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.simulate.course import simulate_course
from core.stats.agreement import rand_index
from core.study.model import Study
from core.study.share import with_coded_students
from core.tactics.questions import STRATEGIES, Questions
from core.tactics.same_actions import same_actions
from core.tactics.tactics import Tactics
from core.tactics.ways import tactic_of, usual_motifs
from tests.support import asked, leading

SESSIONS = Settings(Coding("session", ()), SearchSettings(hmms=(3, 3), states=(1, 1)), evidence=False)


@pytest.fixture(scope="module")
def course():
    made = simulate_course(students=24, seed=1, absent=0)
    return replace(made, log=made.log.with_columns(pl.col("action").replace("Quiz feedback", "Feedback")))


@pytest.fixture
def search(course, read):
    return analyze(read(course.log.write_csv(), course.scores.write_csv()), SESSIONS)


def relabelled(dataset, **meanings):
    def change(recipe, shelf):
        return replace(recipe, meanings=tuple((dict(recipe.meanings) | meanings).items()))

    return read_again(dataset, change, Job())


@pytest.mark.parametrize(
    "meanings", [{"Feedback": "Marks"}, {"Feedback": "Forum", "Forum": "Feedback"}, {"Forum": "Fans", "Video": "Film"}]
)
def test_an_own_tactic_follows_its_action_under_any_name_and_letter(meanings, search):
    alphabet = search.sequences.alphabet
    own = Questions((tactic_of("mine", Motif.parse("F", "contains", alphabet), alphabet, search.dataset),), 1)
    assert own.own[0].pattern[0].type == "Feedback"
    renamed = asked(search, relabelled(search.dataset, **meanings))
    before, after = (Tactics(each, each.leader, (), own) for each in (search, renamed))
    np.testing.assert_array_equal(after.rates[:, -1], before.rates[:, -1])
    assert f"({meanings.get('Feedback', 'Feedback')})" in own_of(after).table.rows[0][1]


@pytest.mark.parametrize("meanings", [{"Feedback": "Forum"}, {"Feedback": "ignore", "Forum": "Feedback"}])
def test_an_own_tactic_whose_action_is_gone_says_so(meanings, search):
    alphabet = search.sequences.alphabet
    own = Questions((tactic_of("mine", Motif.parse("F", "contains", alphabet), alphabet, search.dataset),), 1)
    other = analyze(relabelled(search.dataset, **meanings), SESSIONS)
    assert "Not shown, for needing other symbols" in own_of(Tactics(other, other.leader, (), own)).table.note


def test_a_column_called_strategy_is_the_users_own(course, read):
    scores = course.scores.rename({"programme": "Strategy"}).write_csv()
    tactics = leading(analyze(read(course.log.write_csv(), scores, {"group": ("Strategy",)}), SESSIONS))
    theirs = factor_of(tactics, "Strategy")
    assert compare_groups(tactics, [theirs]).summary != CIRCULAR
    assert "by construction" not in difference_of(tactics, theirs).summary
    captions = [caption_of(name, tactics.dataset) for name in factor_names(tactics.dataset)]
    assert captions == ["Strategy", "grade", "Strategy (as found)"]
    assert factor_of(tactics, STRATEGIES).is_of_strategies


EDITS = {
    "three rows gone from the top": lambda log: log[3:],
    "three from the end": lambda log: log[:-3],
    "sorted by student": lambda log: log.sort("student", maintain_order=True),
    "a label renamed too": lambda log: log[3:].with_columns(pl.col("action").replace("Video", "Film")),
}


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("edit", EDITS)
def test_actions_are_known_again_in_an_edited_log(edit, timed, course, read):
    log = course.log.with_row_index("event").drop([] if timed else "time")
    ours, theirs = (read(each.write_csv(), roles={"order": ()}) for each in (log, EDITS[edit](log)))
    here, there = same_actions(ours, theirs)
    events = log["event"].gather(ours.actions.row[here] - 2)
    assert events.to_list() == EDITS[edit](log)["event"].gather(theirs.actions.row[there] - 2).to_list()
    assert len(here) == len(theirs.actions)


@pytest.mark.parametrize("coded", [False, True])
def test_the_same_tactics_agree_after_rows_are_deleted(coded, course, search, read):
    later = analyze(read(course.log[3:].write_csv(), course.scores.write_csv()), SESSIONS)
    study = Study.of(search).with_analysis(replace(Study.of(later).analysis, number=2))
    ours, theirs = (each.tactics() for each in (with_coded_students(study) if coded else study).analyses)
    common = compare_tactics(ours, theirs, ("One", "Two")).common
    assert common.sum() == len(course.log) - 3
    assert rand_index(common) > 0.95


def test_another_class_with_the_same_ids_is_not_compared(search, read):
    other = analyze(read(simulate_course(students=24, seed=2, absent=0).log.write_csv()), SESSIONS)
    with pytest.raises(InputError, match="no actions in common"):
        compare_tactics(leading(search), leading(other), ("One", "Two"))


@pytest.mark.parametrize(
    ("columns", "choices", "name"),
    [
        ("time", {}, "Thinking before a hint"),
        ("time", {"hints_until_next": True}, "Reading a hint"),
        ("duration", {}, "Reading a hint"),
    ],
)
def test_a_long_hint_is_called_reading_only_where_it_times_that(columns, choices, name, read):
    dataset = read(f"student,action,{columns}\n1,attempt,3\n1,hint,20\n1,attempt,21\n", **choices)
    alphabet = cut(dataset.actions, Coding()).alphabet
    assert [each for each, motif in usual_motifs(alphabet, dataset).items() if motif.spelled(alphabet) == "H"] == [name]


def test_no_day_of_a_long_course_is_dropped(read):
    days = np.datetime64("2024-01-01T10:00:00") + np.arange(400) * np.timedelta64(1, "D")
    actions = read("student,action,time\n" + "".join(f"1,view,{day}\n" for day in days)).actions
    calendar = calendar_of(actions, cut(actions, Coding("session", ())), TimeScale("day"))
    assert calendar.of_sequence.tolist() == list(range(400))
    assert periods_for(replace(actions, clock=actions.clock + np.arange(400) * 3 * 86_400)) == ("week", "part")


def test_betweenness_is_defined_as_it_is_computed():
    assert "shortest paths" in BETWEENNESS.meaning
    assert "1 over its probability" in BETWEENNESS.meaning
