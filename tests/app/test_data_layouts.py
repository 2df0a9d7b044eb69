"""Other layouts, questions, the codebook, lookup tables and ranges, by pointing."""

from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from app.figures.canvas import Canvas
from app.figures.parts import IN_FILE_ORDER
from app.support.theme import HUES
from app.widgets.question import QuestionPicker
from tests.app.user import cells, named, options

CASES = Path(__file__).parents[1] / "reading" / "more-cases"
COURSE = "student,problem,action,day\n1,P1,Quiz viewed,1\n1,P2,Page viewed,2\n2,P1,Forum post,3\n2,P3,Quiz sent,9\n"


def field(dialog, name):
    return next(each for each in dialog.findChildren(QWidget) if each.accessibleName() == name and each.isVisible())


def type_names(session):
    return [kind.name for kind in session.dataset.actions.types]


@pytest.mark.parametrize(
    ("files", "answer", "students"),
    [(["game.csv"], "session_id", 3), (["log.csv", "two-scales.csv"], "Yes, out of 1 and 100", 10)],
)
def test_a_question_takes_one_click(files, answer, students, user, session):
    user.drop(*(CASES / name for name in files))
    assert session.dataset is None
    user.click(answer)
    assert len(session.dataset.actions.students) == students
    assert not user.panel.answers.isVisible()


@pytest.mark.parametrize(
    ("files", "actions"),
    [
        (["wide.csv"], 7),
        (["per-student"], 3),
        (["statements.json"], 3),
        (["start-stop.csv"], 2),
        (["canvas.csv", "log.csv"], 20),
        (["autumn.csv", "log.csv", "spring.csv"], 20),
        (["two-headers.csv", "log.csv"], 20),
    ],
)
def test_layouts_open_when_dropped(files, actions, user, session):
    user.drop(*(CASES / name for name in files))
    assert len(session.dataset.actions) == actions
    assert session.dataset.check.scored == (10 if "log.csv" in files else 0)


def test_a_file_for_each_student_is_dropped_with_the_scores(user, session, write):
    logs = [write(f"time,action\n{n}1,hint\n{n}5,attempt\n", f"u{n}.csv") for n in range(1, 31)]
    user.drop(*logs, write("user,score\n" + "".join(f"u{n},{n % 7}\n" for n in range(1, 31)), "marks.csv"))
    assert (session.dataset.check.students, session.dataset.check.scored) == (30, 30)
    assert user.panel.log.name.text().startswith("30 files: u1.csv")


def test_a_table_with_no_header_takes_a_click_for_each_role(user, session):
    user.drop(CASES / "no-header.csv")
    assert user.panel.log.header_row.text() == "None"
    user.click("Column 1")
    user.click("Column 2")
    assert (len(session.dataset.actions), session.dataset.recipe.role("time")) == (5, ("Column 3",))


def test_a_wide_table_can_be_read_either_way(user, session):
    user.drop(CASES / "wide.csv")
    page = user.panel.log
    assert cells(page.preview, "Row")[:2] == ["2, position 1", "2, position 2"]
    user.pick(page.wide, "One action")
    assert "holds the action" in user.panel.question.text()
    user.pick(page.wide, "A sequence")
    assert len(session.dataset.actions) == 7


def test_the_outcome_is_drawn_and_its_odd_values_can_be_settled(user, session, answers):
    user.drop(CASES / "log.csv", CASES / "code-999.csv")
    page = user.tab(user.panel.scores)
    assert page.spread.isVisible()
    assert page.spread.figure.outcome is session.dataset.outcome
    answers.append("It is a real value")
    user.click(named(user.panel.check, "With 999 in “post”, read as missing: 1"))
    answers.append("Read it as missing")
    assert session.dataset.check.scored == 10
    user.click(named(user.panel.check, "With 999 in “post”, far from the others: 1"))
    assert session.dataset.check.scored == 9


def test_the_better_of_two_values_can_be_changed(user, session):
    user.drop(CASES / "log.csv", CASES / "satisfactory.csv")
    user.pick(user.tab(user.panel.scores).better, "U")
    assert session.dataset.outcome.values[:2].tolist() == [1, 0]


def test_a_question_that_comes_up_later_is_asked_there(files, course_tables, user, session, answers):
    scores = course_tables["scores"].with_columns(verdict=course_tables["survey"]["condition"])
    scores.write_csv(files["scores"])
    user.drop(files["log"], files["scores"])
    user.go("setup")
    user.click("Start the search")
    panel = user.go("findings")
    answers.append("tutor")
    user.pick(next(each for each in panel.findChildren(QuestionPicker) if "verdict" in options(each)), "verdict")
    user.until(lambda: session.dataset.outcome.name == "verdict")
    assert session.dataset.recipe.higher == ("tutor",)
    user.wait()


def test_a_codebook_is_made_saved_and_used_for_the_next_course(user, session, answers, write, tmp_path):
    user.drop(write(COURSE))
    page = user.tab(user.panel.labels)
    QTest.keyClicks(page.search, "QUIZ")
    assert cells(page.table, "Label") == ["Quiz sent", "Quiz viewed"]
    user.click(page.table.buttons["Attempt"])
    assert type_names(session) == ["attempt", "Page viewed", "Forum post"]
    page.search.clear()

    def write_rule(dialog):
        QTest.keyClicks(field(dialog, "Text"), "viewed")
        found = "It fits 2 labels: Page viewed, Quiz viewed. The meaning that you chose stays for Quiz viewed."
        assert found in [each.text() for each in dialog.findChildren(QLabel)]
        QTest.keyClicks(field(dialog, "Means").findChild(QLineEdit), "read")

    def restyle(dialog):
        QTest.keyClicks(field(dialog, "Letter"), "a")
        QTest.keyClicks(field(dialog, "Colour"), "Purple")

    answers += [write_rule, "Use", restyle, "Use", tmp_path / "book.csv"]
    user.click("Add a rule…")
    user.click_row(page.table, cells(page.table, "Means").index("read"))
    user.click("Letter and colour…")
    user.click("Save…")
    made = session.dataset.actions.types
    assert [(kind.letter, kind.colour) for kind in made] == [("t", ""), ("a", HUES["Purple"]), ("f", "")]

    user.drop(write("user,event\n5,Book viewed\n5,Quiz sent\n5,Forum post\n", "next.csv"))
    assert "read" not in type_names(session)
    answers.append(tmp_path / "book.csv")
    user.click("Load…")
    assert set(session.dataset.actions.types) == set(made)
    user.click(named(page, "Remove"))
    assert "Book viewed" in type_names(session)


def test_a_lookup_table_is_added_joined_and_removed(user, session, answers, write):
    user.drop(write(COURSE))
    answers.append(write("item,skill\nP9,areas\nP8,areas\nP1,sums\n", "skills.csv"))
    user.click("Add a lookup table…")
    page = user.panel.log
    assert "Which column" in user.panel.error.text()
    user.pick(field(page, "Joined by"), "problem")
    assert session.dataset.actions.skill.texts == ["sums", "", "sums", ""]
    assert "That table lacks P2, P3. Not matched: 2 actions." in [
        each.text() for each in user.panel.check.findChildren(QLabel)
    ]
    user.click(named(page, "Remove"))
    assert session.dataset.actions.skill is None


def test_a_filter_by_range(user, session, answers, write):
    user.drop(write(COURSE))
    page = user.tab(user.panel.filters)
    assert options(page.add_range)[1:] == ["student", "day"]
    answers += [lambda dialog: QTest.keyClicks(field(dialog, "To"), "3"), "Use"]
    user.pick(page.add_range, "day")
    answers += [lambda dialog: QTest.keyClicks(field(dialog, "From"), "2"), "Use"]
    user.click(named(page, "Change…"))
    assert session.dataset.actions.row.tolist() == [3, 4]


@pytest.mark.parametrize("has_times", [True, False])
def test_figures_over_time_say_when_the_files_order_is_all_there_is(has_times, files, course_tables, user, monkeypatch):
    log = course_tables["log"].select("student", "problem", "step", "action")
    (log.with_row_index("seq") if has_times else log).write_csv(files["log"])
    footnotes = []
    monkeypatch.setattr(Canvas, "footnote", lambda canvas, text: footnotes.append(text))
    user.drop(files["log"])
    assert any("no column gives times" in each.text() for each in user.panel.check.findChildren(QLabel)) != has_times
    user.go("setup")
    user.click("Start the search")
    for stage, view in (("students", "each"), ("time", "periods"), ("time", "trends"), ("time", "succession")):
        footnotes.clear()
        user.tab(getattr(user.go(stage), view))
        user.panel.grab()
        assert (IN_FILE_ORDER in footnotes) != has_times
