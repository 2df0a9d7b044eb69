"""No choice is lost, and no data change, without the user's seeing it."""

import polars as pl
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from app.figures.view import FigureView
from core.answers.groups import GroupAnswer
from core.answers.networks import DifferenceAnswer
from core.report.further import further_answers
from core.study.masking import masked_analysis
from tests.app.test_data_layouts import COURSE, field
from tests.app.user import cells, named, typing
from tests.support import reopened


def meanings(session):
    return {use.label: use.meaning for use in session.dataset.check.labels}


def merge(user, answers, text, name):
    page = user.tab(user.go("data").labels)
    QTest.keyClicks(page.search, text)
    answers += [typing(name), "Use"]
    user.click("Merge or rename…")
    page.search.clear()
    return page


def test_the_reference_group_is_the_same_everywhere(course, user, session, tmp_path):
    panel = user.go("groups")
    usual, other = panel.groups.answer.factor.groups.names
    before = [each.result.g for each in panel.groups.answer.compared.contrasts]
    user.pick(panel.reference, other)
    shown = [each.result.g for each in panel.groups.answer.compared.contrasts]
    assert shown == pytest.approx([-g for g in before])
    networks = user.go("networks")
    assert [each.name for each in user.tab(networks.difference).answer.networks] == [usual, other]
    for analysis in (masked_analysis(session.study), reopened(session.study, tmp_path).analysis):
        answers = {type(a): a for name in ("Groups", "Networks") for a in further_answers(analysis.tactics(), name)}
        assert [each.result.g for each in answers[GroupAnswer].compared.contrasts] == shown
        assert [each.name for each in answers[DifferenceAnswer].networks] == [usual, other]


@pytest.mark.parametrize("place", ["findings", "data"])
def test_a_scores_file_that_was_edited_is_used_only_when_asked_for(place, course, files, user, session):
    if place == "data":  # where the files are open
        user.go("data")
        user.click("Read the files again")
    before = session.dataset.outcome.values
    pl.read_csv(files["scores"]).with_columns(pl.col("post").reverse()).write_csv(files["scores"])
    if place == "data":
        user.click(user.tab(user.panel.labels).until_next)
    else:
        user.pick(user.panel.outcome, "exam")
        assert "scores.csv has been edited" in " ".join(each.text() for each in user.window.findChildren(QLabel))
    assert session.dataset.outcome.values.tolist() == before.tolist()
    user.go("data")
    user.click("Read the files again")
    assert session.dataset.outcome.values.tolist() != before.tolist()


def test_a_scores_file_that_was_only_sorted_and_added_to_is_read(course, files, user, session):
    pl.read_csv(files["scores"]).reverse().with_columns(note=pl.lit("new")).write_csv(files["scores"])
    user.pick(user.panel.outcome, "exam")
    assert session.dataset.outcome.name == "exam"


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_rule_leaves_labels_that_were_merged_by_hand(is_reopened, user, session, answers, write, tmp_path):
    user.drop(write(COURSE))
    merge(user, answers, "quiz", "Quiz")
    merged = meanings(session)
    if is_reopened:
        session.open(reopened(session.study, tmp_path))
    page = user.tab(user.go("data").labels)

    def write_rule(dialog):
        QTest.keyClicks(field(dialog, "Text"), "viewed")
        QTest.keyClicks(field(dialog, "Means").findChild(QLineEdit), "read")
        assert any("stays for Quiz viewed" in each.text() for each in dialog.findChildren(QLabel))

    answers += [write_rule, "Use"]
    user.click("Add a rule…")
    assert meanings(session) == merged | {"Page viewed": "read"}
    user.click(named(page, "Remove"))
    assert meanings(session) == merged


def test_return_accepts_a_new_name_in_the_merge_dialog(user, session, answers, write):
    user.drop(write(COURSE))
    QTest.keyClicks(user.tab(user.panel.labels).search, "quiz")

    def type_and_return(dialog):
        typing("Quiz")(dialog)
        QTest.keyClick(dialog.findChild(QLineEdit), Qt.Key.Key_Return)

    answers.append(type_and_return)
    user.click("Merge or rename…")
    assert meanings(session)["Quiz sent"] == "Quiz"


def test_undo_takes_back_the_last_change_wherever_it_was_made(course, user, session, answers):
    before = meanings(session)
    user.name_tactic(0, "Careful")
    page = merge(user, answers, "glossary", "lookup")
    user.set_tau(9)
    user.press("Ctrl+Z")
    assert (session.analysis.settings.coding.tau, meanings(session)["glossary"]) == ((6,), "lookup")
    user.go("data")
    user.press("Ctrl+Z")
    assert meanings(session) == before
    assert "lookup" not in cells(page.table, "Means")
    assert (session.stale, session.analysis.tactics()[0].name) == (False, "Careful")
    user.window.menus.actions["redo"].trigger()
    assert meanings(session)["glossary"] == "lookup"


def test_undo_waits_for_a_change_that_is_being_read(course, user, session, gate):
    user.name_tactic(0, "Careful")
    page, held = user.tab(user.go("data").labels), gate("reading")
    user.hurried = True
    user.click(page.until_next)
    user.until(held.reached.is_set)
    user.press("Ctrl+Z")
    held.open()
    user.wait()
    assert (session.dataset.recipe.hints_until_next, session.analysis.tactics()[0].name) == (False, "Careful")


def test_undo_takes_back_a_change_that_could_not_be_read(course, user, session):
    user.name_tactic(0, "Careful")
    panel = user.go("data")
    user.tab(panel.labels).table.selectAll()
    user.click("Ignore")
    assert "No row" in panel.error.text()
    user.press("Ctrl+Z")
    assert (panel.error.text(), session.analysis.tactics()[0].name) == ("", "Careful")


def test_a_dragged_setting_is_undone_in_one_step(course, user, session):
    timing = user.go("setup").timing
    for seconds in (7.0, 8.0, 9.0):
        timing.view.dragged.emit(0, 0, seconds)
    user.press("Ctrl+Z")
    assert session.analysis.settings.coding.tau == (6,)


def test_a_figure_is_saved_though_a_new_answer_replaces_it_meanwhile(course, user, answers, tmp_path):
    view = user.tab(user.go("students").strategies)
    picture = view.kinds[0].findChild(FigureView)

    def replace_it():
        view.kinds[0].deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        answers.append(tmp_path / "figure.png")

    QTimer.singleShot(0, replace_it)
    picture.save("png")
    assert (tmp_path / "figure.png").stat().st_size > 1000
