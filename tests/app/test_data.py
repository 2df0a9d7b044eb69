"""The Data panel, by pointing."""

import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QLabel, QMenu

from app.state.stages import Files
from app.widgets.cards import ProgressStrip
from app.widgets.table import TableView
from core.reading import load
from core.study.file import open_study, save
from core.wording.data_check import check_items
from tests.app.user import cells, named, ticking

LEFT = Qt.MouseButton.LeftButton
LOG = """school,no,what,arm,unit,time
A,1,START,ctl,Pretest,0
A,1,correct,ctl,Pretest,5
A,1,hint,ctl,Angles,9
A,1,wrong,ctl,Angles,20
B,1,<b>glossary</b>,ctl,Angles,4
B,1,correct,ctl,Angles,7
B,2,hint,tutor,Angles,3
,2,hint,tutor,Angles,8
"""
SCORES = "School,No,ability,age\nA,1,510,14\nB,1,480,15\nB,02,495,15\n"
PLAIN = "student,action,duration\n1,attempt,3\n1,hint,9\n2,glossary,1\n"


@pytest.fixture
def drop(visit, tmp_path):
    def dropped(**files):
        for name, content in files.items():
            (tmp_path / f"{name}.csv").write_text(content, encoding="utf-8")
        return visit("data", request=Files(tuple(tmp_path / f"{name}.csv" for name in files)))

    return dropped


@pytest.fixture
def pointed(drop, user, answers, session):
    panel = drop(scores=SCORES, log=LOG)
    assert "holds the student" in panel.question.text()
    assert (session.dataset, panel.next.isEnabled()) == (None, False)
    answers += [ticking("school", "no"), "Use"]
    user.pick(panel.log.pickers["student"], "Several columns…")
    user.pick(panel.log.pickers["action"], "what")
    assert panel.tabs.currentWidget() is panel.scores
    user.pick(panel.scores.pickers["outcome"], "ability")
    return panel


def test_unusual_files_load_by_pointing(pointed, session, user, window):
    assert session.dataset.actions.students == ("A / 1", "B / 1", "B / 2")
    assert session.dataset.outcome.values[:2].tolist() == [510, 480]
    assert cells(pointed.log.preview, "Read as")[1:4] == ["left out: part of a test", "hint", "attempt"]
    assert cells(pointed.log.preview, "Seconds")[2:4] == ["4", "11"]
    user.click(pointed.next)
    assert window.session.stage == "setup"


def test_a_heading_offers_roles(drop, qtbot, settle, session):
    panel = drop(log="who,action\nAda,hint\n")
    header = panel.log.preview.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(1) + 15, 8))
    menu = panel.log.findChild(QMenu)
    action = next(action for action in menu.actions() if action.text() == "Use as Student")
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    settle()
    assert session.dataset.actions.students == ("Ada",)


def test_counts_lead_to_rows_and_students(pointed, user, answers, session):
    shown = []
    answers += [
        lambda dialog: shown.append([column.cell(0) for column in dialog.findChild(TableView).columns]),
        "Close",
    ]
    user.click(named(pointed.check, "Left out: no student: 1"))
    assert shown == [["9", "", "2", "hint", "tutor", "Angles", "8"]]
    answers += [lambda dialog: shown.append(cells(dialog.findChild(TableView), "Student")), "Match them"]
    user.click(named(pointed.check, "Near matches, not assumed (scores ≈ log): 1"))
    assert shown[1] == ["B / 02 ≈ B / 2"]
    assert session.dataset.check.scored == 3


def test_filters_exclusions_and_tests(pointed, user, answers, session):
    page = pointed.filters
    pointed.tabs.setCurrentWidget(page)
    answers += [ticking("ctl"), "Use"]
    user.pick(page.add, "arm")
    assert session.dataset.actions.students == ("A / 1", "B / 1")
    answers += [ticking("B / 1"), "Use"]
    user.click(page.exclude)
    assert len(session.dataset.actions) == 2
    assert cells(page.units, "Unit")[page.units.current_row()] == "Pretest"
    user.click(page.units.buttons["Not a test"])
    assert len(session.dataset.actions) == 4
    user.click(named(page, "Remove"))
    assert session.dataset.actions.students == ("A / 1", "B / 2")


def test_labels_are_given_meanings(drop, user, answers, session):
    panel = drop(log=PLAIN)
    page = panel.labels
    panel.tabs.setCurrentWidget(page)

    def types():
        return [kind.name for kind in session.dataset.actions.types]

    user.click(page.glossary)
    assert types() == ["attempt", "hint", "glossary"]
    page.table.select_row(cells(page.table, "Label").index("hint"))
    answers += [lambda dialog: dialog.findChild(QComboBox).setCurrentText("<i>tip</i>"), "Use"]
    user.click(page.table.buttons["Merge or rename…"])
    assert types() == ["attempt", "<i>tip</i>", "glossary"]
    page.table.selectAll()
    user.click(page.table.buttons["Ignore"])
    assert session.dataset is None
    assert "No row" in panel.error.text()
    user.click(page.table.buttons["Attempt"])
    assert types() == ["attempt"]


def test_a_question_is_answered_with_a_button(drop, user, session):
    panel = drop(log="student,action,duration\n1,hint,2500\n1,hint,9000\n")
    assert "--" not in panel.question.text()
    user.click(named(panel, "Milliseconds"))
    assert session.dataset.actions.duration.tolist() == [2.5, 9]
    assert not panel.question.isVisible()


def test_the_layout_can_be_changed(drop, user, session):
    panel = drop(log=PLAIN.replace(",", " "))
    assert session.dataset is None
    user.pick(panel.log.text_layout["separator"], "Space")
    assert len(session.dataset.actions) == 3


def test_scores_join_an_open_log_and_can_go_again(drop, user, session):
    drop(log=PLAIN)
    panel = drop(marks="student,pre,post\n1,1,3\n2,1,2\n")
    assert session.dataset.outcome.values.tolist() == [2, 1]
    panel.tabs.setCurrentWidget(panel.scores)
    user.click(panel.scores.remove)
    assert session.dataset.outcome is None


def test_a_study_shows_its_check_without_its_files(pointed, session, visit, user, answers, tmp_path):
    save(session.study, tmp_path / "study.tacticlens")
    (tmp_path / "moved").mkdir()
    (tmp_path / "log.csv").rename(tmp_path / "moved" / "log.csv")
    session.open(open_study(tmp_path / "study.tacticlens"))
    stored, panel = session.dataset, visit("data")
    assert named(panel.check, "Left out: part of a test: 2")
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in panel.check.findChildren(QLabel))
    assert not session.unsaved

    user.click(panel.again)
    assert "not found" in panel.error.text()
    assert session.dataset is stored
    assert named(panel.check, "Left out: part of a test: 2")

    answers.append(tmp_path / "moved" / "log.csv")
    user.click(panel.log.choose)
    assert session.dataset is not stored
    assert check_items(session.dataset.check, ids=True) == check_items(stored.check, ids=True)


def test_stop_keeps_what_was_read_before(drop, qtbot, settle, session, monkeypatch):
    panel, pressed, read_log = drop(log=PLAIN), threading.Event(), load.read_log
    before = session.dataset
    monkeypatch.setattr(load, "read_log", lambda *arguments: pressed.wait() and read_log(*arguments))
    panel.tabs.setCurrentWidget(panel.labels)
    qtbot.mouseClick(panel.labels.glossary, LEFT, pos=QPoint(8, 8))
    qtbot.mouseClick(panel.findChild(ProgressStrip).stop, LEFT)
    pressed.set()
    settle()
    assert session.dataset is before
    assert not panel.labels.glossary.isChecked()
    assert panel.next.isEnabled()
