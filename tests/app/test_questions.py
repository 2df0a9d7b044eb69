"""New questions are answered from the tactics that were found, with no search."""

from dataclasses import replace
from operator import attrgetter

import polars as pl
import pytest

from core.analysis.run import analyze
from core.answers.verdict import verdict_of
from tests.app.user import cells, named, options, typing


@pytest.fixture
def no_search(course, session):
    started = []
    session.analyst.busy_changed.connect(started.append)
    yield
    assert not started
    assert len(session.analyses) == 1


def groups_of(dataset):
    return [grouping.name for grouping in dataset.students.groupings]


def test_another_outcome_is_answered_and_the_p_values_allow_for_both(no_search, course, user, session):
    panel = user.panel
    assert not panel.outcomes.isVisible()
    user.pick(panel.outcome, "exam")
    assert "exam" in panel.links.title.text()
    assert cells(panel.outcomes.table, "Outcome") == ["gain (pre to post)", "exam"]
    user.pick(panel.outcome, "Gain: post − pre")
    assert session.search.evidence.chance.p == pytest.approx(2 * course.evidence.chance.p)
    assert "2 outcomes" in panel.checks["chance"].text.text()
    assert not panel.stale.isVisible()


@pytest.mark.parametrize(("role", "column"), [("outcome", "exam"), ("covariate", "age"), ("class", "room")])
def test_a_role_changed_under_data_gives_the_answers_of_a_fresh_search(no_search, course, user, session, role, column):
    user.pick(user.tab(user.go("data").scores).pickers[role], column)
    fresh = analyze(session.dataset, course.settings, tested=course.findings.outcomes)
    assert fresh.evidence.new_students.r2 != course.evidence.new_students.r2
    assert session.search.evidence.new_students.r2 == fresh.evidence.new_students.r2
    assert user.go("findings").verdict.text.text() == verdict_of(fresh).text
    assert not user.panel.stale.isVisible()


def test_scores_can_go_and_come_back(no_search, course, files, user):
    user.click(user.tab(user.go("data").scores).remove)
    findings = user.go("findings")
    assert findings.links.title.text() == "The tactics"
    user.drop(files["scores"])
    assert user.go("findings").verdict.text.text() == verdict_of(course).text
    assert "link to gain" in findings.links.title.text()


def test_groups_follow_the_column_that_is_picked_and_are_held_equal(no_search, course, user, session):
    panel = user.go("groups")
    user.pick(panel.by.first, "room")
    assert cells(panel.groups.cards[1].table, "Groups")[0] == "North − East"
    user.pick(panel.reference, "West")
    assert cells(panel.groups.cards[1].table, "Groups")[0] == "East − West"
    assert session.search.evidence.rivals[0].names == ("room", "group")
    user.pick(user.tab(user.go("data").scores).pickers["group"], "group")
    assert "by group" in user.go("groups").groups.summary.text()
    assert session.search.evidence.chance.p == course.evidence.chance.p


def test_an_outcome_that_cannot_be_used_is_explained_until_another_is_picked(no_search, course, user, session):
    panel = user.panel
    user.pick(panel.outcome, "retest")
    assert "Too few students" in panel.stale.text()
    assert not named(panel, "Search again")
    assert panel.verdict.text.text() == verdict_of(course).text
    user.pick(panel.outcome, "Gain: post − pre")
    assert not panel.stale.isVisible()
    assert session.search.findings is course.findings


def test_normalized_gain_asks_for_the_highest_score(no_search, user, session, answers):
    panel = user.panel
    answers.append("Cancel")
    user.pick(panel.outcome, "Normalized gain")
    assert panel.outcome.currentText() == "Gain: post − pre"
    answers += [typing("100"), "Use"]
    user.pick(panel.outcome, "Normalized gain")
    outcome = session.search.dataset.outcome
    assert outcome.values == pytest.approx((outcome.post - outcome.pre) / (100 - outcome.pre))


def test_a_choice_that_cannot_be_read_goes_back(no_search, files, user):
    files["scores"].unlink()
    for stage, picker, column, before in (
        ("findings", "outcome", "exam", "Gain: post − pre"),
        ("groups", "by.first", "room", "group"),
    ):
        choice = attrgetter(picker)(user.go(stage))
        user.pick(choice, column)
        assert "does not hold the column" in user.panel.error.text()
        assert choice.currentText() == before


def test_as_published_goes_stale_only_for_what_it_consumed(course, user, visit, session):
    settings = replace(course.settings, search=replace(course.settings.search, method="published", hmms=(2, 3)))
    findings = visit("findings", analyze(course.dataset, settings))
    user.pick(user.go("groups").by.first, "room")
    assert cells(user.panel.groups.cards[1].table, "Groups")[0] == "North − East"
    assert not session.stale
    user.pick(user.go("findings").outcome, "exam")
    assert named(findings, "Search again")
    assert "gain" in findings.links.title.text()
    user.pick(findings.outcome, "Gain: post − pre")
    assert not findings.stale.isVisible()
    user.pick(user.tab(user.go("data").scores).pickers["covariate"], "age")
    assert session.stale


def test_renaming_a_label_needs_no_search_but_splitting_one_does(no_search, user, session, answers):
    labels = user.tab(user.go("data").labels)
    user.click_row(labels.table, cells(labels.table, "Label").index("attempt"))
    answers += [typing("try"), "Use"]
    user.click("Merge or rename…")
    assert "try" in [kind.name for kind in session.search.dataset.actions.types]
    assert not session.stale
    user.click(labels.glossary)
    assert session.stale
    user.click(labels.glossary)
    assert not session.stale


def test_a_choice_that_leaves_nothing_to_read_does_not_take_the_data_from_the_results(no_search, user, session):
    labels = user.tab(user.go("data").labels)
    user.click(labels.glossary)
    user.click(labels.glossary)
    labels.table.selectAll()
    user.click("Ignore")
    assert "still in use" in user.panel.error.text()
    assert session.dataset is session.search.dataset


CHANGES = {
    "findings": lambda user: user.pick(user.go("findings").outcome, "exam"),
    "groups": lambda user: user.pick(user.go("groups").by.first, "room"),
    "data": lambda user: user.pick(user.tab(user.go("data").scores).pickers["covariate"], "age"),
}


@pytest.mark.parametrize("point", ["reading", "answering"])
@pytest.mark.parametrize("order", [("findings", "groups", "data"), ("data", "groups", "findings")])
def test_changes_made_in_quick_succession_all_count(no_search, user, session, gate, order, point):
    for stage in order:
        user.go(stage)
    held = gate(point)
    user.hurried = True
    for stage in order:
        CHANGES[stage](user)
        user.until(held.reached.is_set)
    held.open()
    user.wait()
    dataset = session.search.dataset
    assert (dataset.outcome.name, groups_of(dataset)[0], dataset.outcome.covariates[0][0]) == ("exam", "room", "age")
    assert user.go("data").scores.pickers["outcome"].currentText() == "exam"


def test_a_hasty_choice_can_be_taken_back_at_once(no_search, user, session, gate):
    held = gate("reading")
    user.hurried = True
    user.pick(user.panel.outcome, "exam")
    user.pick(user.panel.outcome, "Gain: post − pre")
    held.open()
    user.wait()
    assert session.search.dataset.outcome.name == "gain"


@pytest.mark.parametrize("stage", CHANGES)
def test_a_change_still_being_read_stays_with_its_analysis(course, user, session, gate, stage):
    user.press("Ctrl+D")
    user.switch("Analysis 1")
    user.go(stage)
    held = gate("reading")
    user.hurried = True
    CHANGES[stage](user)
    user.switch("Analysis 2")
    held.open()
    user.wait()
    assert session.dataset is course.dataset
    user.switch("Analysis 1")
    assert session.search.dataset is session.dataset
    assert session.dataset.recipe.columns != course.dataset.recipe.columns


def test_a_search_waits_for_a_change_that_is_still_being_read(course, user, session, gate):
    labels = user.tab(user.go("data").labels)
    held = gate("reading")
    user.hurried = True
    user.click(labels.glossary)
    user.press("Ctrl+R")
    held.open()
    user.wait()
    assert [len(analysis.search.dataset.actions.types) for analysis in session.analyses] == [2, 3]
    assert not any(analysis.stale for analysis in session.analyses)


def test_a_question_asked_during_the_checks_is_answered_after_them(course, user, session, gate):
    held = gate("checks")
    user.set_tau(7)
    user.hurried = True
    user.click("Start the search")
    user.until(lambda: session.stage == "findings")
    user.pick(user.panel.outcome, "exam")
    user.until(lambda: "after the checks" in user.panel.provisional.text())
    held.open()
    user.wait()
    assert "exam" in user.panel.links.title.text()
    assert verdict_of(session.search)
    assert not user.panel.provisional.isVisible()


def test_a_study_saved_before_its_answer_came_is_answered_when_opened(no_search, user, gate, answers, tmp_path):
    held = gate("answering")
    user.hurried = True
    user.pick(user.panel.outcome, "exam")
    user.until(held.reached.is_set)
    answers.append(tmp_path / "early")
    user.press("Ctrl+S")
    user.press("Ctrl+W")
    held.open()
    user.wait()
    user.drop(tmp_path / "early.tacticlens")
    assert "exam" in user.panel.links.title.text()


@pytest.fixture
def scores_page(no_search, files, user, answers):
    """With the survey added to the scores."""
    page = user.tab(user.go("data").scores)
    answers.append(files["survey"])
    user.click(page.add)
    return page


def test_several_files_of_scores_are_joined_by_student(scores_page, course_tables, user, session):
    page = scores_page
    assert (options(page.files), page.files.currentText()) == (["scores.csv", "survey.csv"], "survey.csv")
    user.pick(page.pickers["group"], "condition")
    [grouping] = session.search.dataset.students.groupings
    assert grouping.groups.texts == course_tables["survey"].sort("student")["condition"].to_list()
    user.pick(page.files, "scores.csv")
    assert any(column.title.startswith("exam") for column in page.preview.columns)
    user.click(page.drop)
    assert (session.search.dataset.outcome, groups_of(session.search.dataset)) == (None, ["condition"])


@pytest.mark.parametrize("name", ["scores.csv", "scores corrected.csv"])
def test_a_newer_copy_of_one_file_of_scores_leaves_the_others(scores_page, course, course_tables, files, user, name):
    user.pick(scores_page.pickers["group"], "condition")
    course_tables["scores"].with_columns(pl.col("post") + 1).write_csv(files["scores"].with_name(name))
    user.drop(files["scores"].with_name(name))
    dataset = user.window.session.search.dataset
    assert sorted(options(scores_page.files)) == [name, "survey.csv"]
    assert dataset.outcome.values == pytest.approx(course.dataset.outcome.values + 1)
    assert groups_of(dataset) == ["condition"]


def test_groups_can_be_the_only_file_about_the_students(files, course_search, user, session, answers):
    user.drop(files["log"])
    session.set_settings(course_search.settings)
    user.press("Ctrl+R")
    assert user.go("groups").groups.nothing.isVisible()
    answers.append(files["survey"])
    user.click(user.panel.add)
    assert "by condition" in user.panel.groups.summary.text()
    assert user.panel.reference.currentText() == "control"
    assert session.dataset.outcome is None
    user.drop(files["scores"])
    assert (session.search.dataset.outcome.name, groups_of(session.search.dataset)) == ("gain", ["condition"])
