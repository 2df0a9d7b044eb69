"""The Data panel, by pointing."""

import threading

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QListWidget, QMenu, QPushButton

from app.state.stages import Files
from app.widgets.cards import ProgressStrip
from app.widgets.table import TableView
from core.reading import load
from core.study.file import open_study, save
from core.wording.data_check import check_items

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
def click(qtbot, settle):
    def clicked(widget):
        qtbot.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        settle()

    return clicked


@pytest.fixture
def choose(qtbot, settle):
    def chosen(choice, text):
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
        qtbot.keyClick(choice.view(), Qt.Key.Key_Return)
        settle()

    return chosen


@pytest.fixture
def in_dialog(qapp):
    """in_dialog(act, button): when the next dialog with that button opens, call act(dialog), then press it."""
    waiting = []

    def answer():
        dialog = QApplication.activeModalWidget()
        if waiting and dialog and (found := named(dialog, waiting[0][1])):
            try:
                waiting.pop(0)[0](dialog)
            finally:
                found.click()

    timer = QTimer(interval=10)
    timer.timeout.connect(answer)
    timer.start()
    yield lambda act, button: waiting.append((act, button))
    timer.stop()
    assert not waiting


def named(parent, text):
    buttons = (each for each in parent.findChildren(QPushButton) if each.isVisible())
    return next((each for each in buttons if text in (each.text().replace("&", ""), each.accessibleName())), None)


def ticking(*starts):
    def act(dialog):
        listing = dialog.findChild(QListWidget)
        for item in map(listing.item, range(listing.count())):
            if item.text().split("  ")[0] in starts:
                QTest.mouseClick(listing.viewport(), LEFT, pos=listing.visualItemRect(item).center())

    return act


def cells(table, title):
    column = next(column for column in table.columns if column.title == title)
    return [column.cell(row) for row in range(len(column.values))]


@pytest.fixture
def pointed(drop, choose, in_dialog, session):
    panel = drop(scores=SCORES, log=LOG)
    assert "holds the student" in panel.question.text()
    assert (session.dataset, panel.next.isEnabled()) == (None, False)
    in_dialog(ticking("school", "no"), "Use")
    choose(panel.log.pickers["student"], "Several columns…")
    choose(panel.log.pickers["action"], "what")
    assert panel.tabs.currentWidget() is panel.scores
    choose(panel.scores.pickers["outcome"], "ability")
    return panel


def test_unusual_files_load_by_pointing(pointed, session, click, window):
    assert session.dataset.actions.students == ("A / 1", "B / 1", "B / 2")
    assert session.dataset.outcome.values[:2].tolist() == [510, 480]
    assert cells(pointed.log.preview, "Read as")[1:4] == ["left out: part of a test", "hint", "attempt"]
    assert cells(pointed.log.preview, "Seconds")[2:4] == ["4", "11"]
    click(pointed.next)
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


def test_counts_lead_to_rows_and_students(pointed, click, in_dialog, session):
    shown = []
    in_dialog(lambda dialog: shown.append([column.cell(0) for column in dialog.findChild(TableView).columns]), "Close")
    click(named(pointed.check, "Left out: no student: 1"))
    assert shown == [["9", "", "2", "hint", "tutor", "Angles", "8"]]
    in_dialog(lambda dialog: shown.append(cells(dialog.findChild(TableView), "Student")), "Match them")
    click(named(pointed.check, "Near matches, not assumed (scores ≈ log): 1"))
    assert shown[1] == ["B / 02 ≈ B / 2"]
    assert session.dataset.check.scored == 3


def test_filters_exclusions_and_tests(pointed, choose, click, in_dialog, session):
    page = pointed.filters
    pointed.tabs.setCurrentWidget(page)
    in_dialog(ticking("ctl"), "Use")
    choose(page.add, "arm")
    assert session.dataset.actions.students == ("A / 1", "B / 1")
    in_dialog(ticking("B / 1"), "Use")
    click(page.exclude)
    assert len(session.dataset.actions) == 2
    assert cells(page.units, "Unit")[page.units.current_row()] == "Pretest"
    click(page.units.buttons["Not a test"])
    assert len(session.dataset.actions) == 4
    click(named(page, "Remove"))
    assert session.dataset.actions.students == ("A / 1", "B / 2")


def test_labels_are_given_meanings(drop, click, in_dialog, session):
    panel = drop(log=PLAIN)
    page = panel.labels
    panel.tabs.setCurrentWidget(page)

    def types():
        return [kind.name for kind in session.dataset.actions.types]

    click(page.glossary)
    assert types() == ["attempt", "hint", "glossary"]
    page.table.select_row(cells(page.table, "Label").index("hint"))
    in_dialog(lambda dialog: dialog.findChild(QComboBox).setCurrentText("<i>tip</i>"), "Use")
    click(page.table.buttons["Merge or rename…"])
    assert types() == ["attempt", "<i>tip</i>", "glossary"]
    page.table.selectAll()
    click(page.table.buttons["Ignore"])
    assert session.dataset is None
    assert "No row" in panel.error.text()
    click(page.table.buttons["Attempt"])
    assert types() == ["attempt"]


def test_a_question_is_answered_with_a_button(drop, click, session):
    panel = drop(log="student,action,duration\n1,hint,2500\n1,hint,9000\n")
    assert "--" not in panel.question.text()
    click(named(panel, "Milliseconds"))
    assert session.dataset.actions.duration.tolist() == [2.5, 9]
    assert not panel.question.isVisible()


def test_the_layout_can_be_changed(drop, choose, session):
    panel = drop(log=PLAIN.replace(",", " "))
    assert session.dataset is None
    choose(panel.log.text_layout["separator"], "Space")
    assert len(session.dataset.actions) == 3


def test_scores_join_an_open_log_and_can_go_again(drop, click, session):
    drop(log=PLAIN)
    panel = drop(marks="student,pre,post\n1,1,3\n2,1,2\n")
    assert session.dataset.outcome.values.tolist() == [2, 1]
    panel.tabs.setCurrentWidget(panel.scores)
    click(panel.scores.remove)
    assert session.dataset.outcome is None


def test_a_study_shows_its_check_without_its_files(pointed, session, visit, click, answers, tmp_path):
    save(session.study, tmp_path / "study.tacticlens")
    (tmp_path / "moved").mkdir()
    (tmp_path / "log.csv").rename(tmp_path / "moved" / "log.csv")
    session.open(open_study(tmp_path / "study.tacticlens"))
    stored, panel = session.dataset, visit("data")
    assert named(panel.check, "Left out: part of a test: 2")
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in panel.check.findChildren(QLabel))
    assert not session.unsaved

    click(panel.again)
    assert "not found" in panel.error.text()
    assert session.dataset is stored
    assert named(panel.check, "Left out: part of a test: 2")

    answers.append(tmp_path / "moved" / "log.csv")
    click(panel.log.choose)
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
