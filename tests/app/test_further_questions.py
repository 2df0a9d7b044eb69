"""Skills, groups, time, strategies and networks, by pointing."""

import fastexcel
import polars as pl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.report.content import compose
from core.report.export import export_table
from core.report.parts import ReportChoices
from core.search.model import SearchSettings
from core.simulate.tutor import Tutor, simulate_tutor
from core.study.masking import masked_analysis
from core.study.model import Study
from core.study.share import with_coded_students
from tests.app.user import LEFT, cells, named, options, ticking, typing
from tests.support import reopened, run, summary

FIVE = Settings(search=SearchSettings(hmms=(5, 5), states=(1, 1)))


@pytest.fixture
def tutor_files(write):
    made = simulate_tutor(Tutor(30, skills=12, turns=10, effect=0.25), seed=1)
    log = made.log.with_columns(
        topic=pl.col("skill").str.slice(0, 7), typed=pl.format("x = {}", pl.int_range(pl.len()))
    )
    return write(log.write_csv()), write(made.scores.with_columns(age=pl.int_range(pl.len())).write_csv(), "scores.csv")


@pytest.fixture
def tutored(tutor_files, read, visit):
    search = analyze(read(*tutor_files), FIVE)
    visit("findings", search)
    return search


def click_mark(picture, group=0, index=0):
    x, y, *_ = picture.sheet.surface.marks[group].pixels()[index]
    QTest.mouseClick(picture.sheet, LEFT, pos=QPoint(round(x), round(y)))


def choose(user, button, text):
    action = next(each for each in button.entries.actions() if each.text().startswith(text))
    button.entries.popup(button.mapToGlobal(QPoint()))
    QTest.mouseClick(button.entries, LEFT, pos=button.entries.actionGeometry(action).center())
    user.wait()


def test_skills_join_findings_and_follow_the_model_that_is_picked(tutored, user, session):
    assert "likelier to get the skill right" in user.panel.next.summary.text()
    panel = user.go("skills")
    assert "More success next time" in cells(panel.next.cards[0].table, "Reading")
    user.tab(panel.curve)
    user.pick(panel.skill, "Skill 03")
    assert "“Skill 03”" in panel.curve.summary.text()
    user.tab(panel.spots)
    user.pick(panel.model, "topic")
    assert sorted(cells(panel.spots.cards[0].table, "Skill")) == ["Skill 0", "Skill 1"]
    assert session.search.leader.bic == tutored.leader.bic
    assert not session.stale


def test_a_stage_that_the_log_cannot_support_says_what_it_needs(visit, small_search):
    assert "names the skill" in visit("skills", small_search).next.nothing.text.text()


def test_groups_are_compared_by_a_score_and_by_two_factors(tutored, user):
    panel = user.go("groups")
    user.pick(panel.by.first, "age")
    user.click(panel.by.cut.buttons[True])
    assert options(panel.reference) == ["Low (under 10)", "Middle (10 to 20)", "High (from 20)"]
    user.click(panel.by.cut.buttons[False])
    user.pick(panel.by.second, "condition")
    assert cells(panel.groups.cards[0].table, "Factor")[1:] == ["age", "condition", "their interaction"]
    assert set(cells(user.tab(panel.correlates).cards[0].table, "Variable")) == {"pre", "age", "condition"}


def test_a_pattern_becomes_a_tactic_which_can_be_undone(tutored, user, answers, session):
    panel = user.go("sequences")
    QTest.keyClicks(panel.filters.pattern, "hhh")
    answers += [typing("gaming"), "Use"]
    user.click(panel.filters.save)
    assert cells(user.go("skills").next.cards[0].table, "Tactic")[-1] == "★ gaming"
    tactics = user.go("tactics")
    answers += [ticking(*session.analysis.tactics().labels[:2]), typing("both"), "Use"]
    choose(user, tactics.own_menu, "Merge")
    assert cells(tactics.own.table, "Definition") == ["Contains hhh (short hint)", "Tactics 1 and 2"]
    user.press("Ctrl+Z")
    assert cells(tactics.own.table, "Tactic") == ["★ gaming"]
    assert "all 2 that you have defined" in tactics.own.note.text()


def test_the_browser_shows_the_columns_that_are_ticked(tutored, user, answers):
    panel = user.go("sequences")
    answers += [ticking("typed"), "Use"]
    user.click(panel.more_columns)
    rows = cells(panel.steps, "Log row")
    assert cells(panel.steps, "typed") == [f"x = {int(row) - 2}" for row in rows]


def test_from_weeks_to_strategies_to_the_network_of_high_and_low_achievers(
    course_search_of_weeks, visit, user, answers, session
):
    time = visit("time", course_search_of_weeks)
    assert "12 weeks" in time.periods.summary.text()
    time.start.setSelectedSection(time.start.Section.DaySection)
    QTest.keyClick(time.start, Qt.Key.Key_Up)
    user.wait()
    assert "from 8 September" in time.periods.cards[0].note.text()
    QTest.keyClick(time.start, Qt.Key.Key_Down)
    students = user.go("students")
    answers += [typing("Diligent"), "Use"]
    user.click(named(user.tab(students.strategies).kinds[0], "Rename…"))
    assert [card.title.text() for card in students.strategies.kinds][::3] == ["A. Diligent", "Never acted"]
    assert "differ in grade" in user.tab(students.compared).summary.text()
    networks = user.go("networks")
    user.tab(networks.difference)
    user.pick(networks.between.first, "Strategy")
    assert "A. Diligent" in options(networks.sides[1])
    user.pick(networks.between.first, "grade")
    networks.grab()
    click_mark(networks.difference.picture, index=5)
    user.wait()
    assert session.stage == "sequences"
    assert "→" in user.panel.filters.extra.text()


@pytest.mark.parametrize("stage", ["students", "groups", "skills", "time", "networks"])
@pytest.mark.parametrize("which", ["course_search_of_weeks", "published_search"])
def test_every_view_draws_and_every_mark_and_row_leads_to_sequences(stage, which, request, visit, user):
    search = request.getfixturevalue(which)
    panel, partition = visit(stage, search), search.log.partition(search.leader.collection)
    for view in map(panel.tabs.widget, range(panel.tabs.count())):
        user.tab(view).grab()
        if getattr(view, "answer", None):
            found = [marks.target(0) for marks in view.picture.sheet.surface.marks]
            found += [table.behind(0) for table in view.answer.tables if table.behind]
            assert all(selection.pick(search.sequences, partition).any() for selection in found)
    assert not panel.error.text()


def test_the_answers_are_in_the_report_and_the_exports_and_survive_a_copy(tutor_files, read, tmp_path):
    run(
        "analyze", tutor_files[0], "--scores", tutor_files[1], "--hmms", "5", "--states", "1", "--out", tmp_path / "out"
    )
    page, figures = (tmp_path / "out/report.html").read_text(encoding="utf-8"), summary(tmp_path / "out")
    assert all(
        words in page for words in ("The next opportunity", "Learning curve", "Trends", "Strategies", "In-strength")
    )
    assert any(each["claimed"] and each["effect"] > 0 for each in figures["skills"]["next_opportunity"])
    assert figures["strategies"] == {"count": 1, "replication": None}
    assert len(pl.read_csv(tmp_path / "out/strategies.csv")) == 30
    sums = pl.read_csv(tmp_path / "out/transitions.csv").group_by("tactic", "from").agg(pl.sum("probability"))
    assert sums["probability"].to_list() == pytest.approx([1] * len(sums))

    study = Study.of(analyze(read(*tutor_files), FIVE))
    export_table(study, "answers", tmp_path / "answers.xlsx")
    book = fastexcel.read_excel(tmp_path / "answers.xlsx")
    sheet = book.load_sheet(next(name for name in book.sheet_names if "next opportunity" in name)).to_polars()
    assert sheet["Next time"].to_list() == pytest.approx(
        [each["effect"] for each in figures["skills"]["next_opportunity"]]
    )
    copy = reopened(with_coded_students(study), tmp_path)
    assert "Skills" in [getattr(block, "title", "") for block in compose(masked_analysis(copy), ReportChoices()).blocks]
