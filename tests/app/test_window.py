import re
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLabel, QPushButton, QTabBar, QTabWidget

from app.dialogs.about import About
from app.dialogs.manual import pages
from app.state.stages import STAGES
from app.support.paths import MANUAL
from core.answers.verdict import verdict_of
from core.explore.selection import Selection

LEFT = Qt.MouseButton.LeftButton


def click_stage(qtbot, window, key):
    steps = window.rail.steps
    qtbot.mouseClick(steps.viewport(), LEFT, pos=steps.visualItemRect(steps.item(list(STAGES).index(key))).center())


def click_button(qtbot, window, text):
    buttons = window.panel(window.session.stage).findChildren(QPushButton)
    qtbot.mouseClick(next(each for each in buttons if each.isVisible() and text in each.text()), LEFT)


def click_line(qtbot, table, line):
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(line, 0)).center())
    return {column.title: column.cell(table.rows()[line]) for column in table.columns}


def test_clicks_lead_from_the_start_screen_to_the_log_rows_of_one_sequence(window, session, qtbot, settle, user_home):
    qtbot.mouseClick(window.panel("start").ways_in["example"], LEFT)
    settle()
    assert window.session.stage == "data"
    assert window.rail.simulated.isVisible()
    click_stage(qtbot, window, "setup")
    settle()
    click_button(qtbot, window, "Start the search")
    settle()
    assert window.session.stage == "findings"
    click_button(qtbot, window, "See the tactics")
    settle()
    click_button(qtbot, window, "Sequences")
    settle()

    browser = window.panel("sequences")
    letters = click_line(qtbot, browser.distinct, 1)["Sequence"]
    settle()
    occurrence = click_line(qtbot, browser.occurrences, 2)
    settle()
    [log] = user_home.rglob("simulated-log.csv")
    lines = log.read_text().splitlines()
    [log_rows] = [column.values for column in browser.steps.columns if column.title == "Log row"]
    cells = [lines[number - 1].split(",") for number in log_rows]
    assert {tuple(row[:3]) for row in cells} == {(occurrence["Student"], occurrence["Problem"], occurrence["Step"])}
    assert "".join(row[3][0].upper() if float(row[4]) >= 6 else row[3][0] for row in cells) == letters


def test_the_window_opens_before_any_heavy_library_is_loaded():
    code = (
        "import sys, app.cli.main; from app.shell.launch import Application; app = Application(); app.window.grab();"
        "heavy = {'numpy', 'polars', 'numba', 'scipy', 'statsmodels', 'networkx', 'pyqtgraph'};"
        "print(*sorted(heavy & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split() == []


def test_finder_can_ask_for_a_file_and_an_unexpected_error_leaves_the_window_open(tmp_path):
    code = """
from PySide6.QtGui import QFileOpenEvent
from app.support import warm_up
from app.shell.launch import Application
warm_up.finish()
app = Application()
app.window.files.open_files = lambda paths: print(paths[0].name, 1 / len(paths[1:]) if paths[0].suffix else "")
for name in ("bad.tacticlens", "good"):
    app.sendEvent(app, QFileOpenEvent(name))
    app.processEvents()
print(app.window.isVisible(), app.window.panel("start").error.text())
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.split()[:5] == ["good", "True", "Something", "unexpected", "went"]


@pytest.mark.parametrize("stage", list(STAGES)[2:])
def test_an_empty_stage_leads_back_to_start(window, visit, qtbot, stage):
    qtbot.mouseClick(visit(stage).empty_state.button, LEFT)
    assert window.session.stage == "start"


def views(panel, settle):
    yield
    for tabs in panel.findChildren(QTabWidget):
        for index in range(1, tabs.count() if tabs.isVisible() else 0):
            tabs.setCurrentIndex(index)
            settle()
            yield


def tab_stops(window, qtbot):
    stops = []
    window.rail.steps.setFocus()
    while (focus := window.focusWidget()) not in stops:
        stops.append(focus)
        qtbot.keyClick(focus, Qt.Key.Key_Tab)
    assert focus is window.rail.steps, f"the keyboard is trapped in {focus}"
    return stops


@pytest.mark.parametrize(("stage", "asked"), [*((stage, None) for stage in STAGES), ("tactics", Selection(tactic=0))])
def test_controls_are_named_and_within_reach_of_the_keyboard(window, visit, settle, qtbot, small_search, stage, asked):
    panel = visit(stage, small_search, asked)
    if stage == "setup":
        panel.fold.set_open(True)
    for _ in views(panel, settle):
        assert window.size().toTuple() == (1280, 720)
        stops = tab_stops(window, qtbot)
        for stop in stops:
            assert stop.accessibleName() or isinstance(stop, QTabBar) or getattr(stop, "text", str)(), stop
        # Of a set of choices, Tab stops at one and the arrow keys reach the rest.
        buttons = [each for each in panel.findChildren(QPushButton) if each.isVisible() and each.isEnabled()]
        assert not [each.text() for each in buttons if each not in stops and not each.isCheckable()]
        shown = [each for each in panel.findChildren(QLabel) if each.text() and not each.isWindow()]
        assert not [each.text() for each in shown if each.textFormat() == Qt.TextFormat.AutoText and not each.buddy()]


def test_every_shortcut_is_distinct_and_in_the_manual(window):
    keys = [
        action.shortcut().toString(QKeySequence.SequenceFormat.PortableText)
        for name, action in window.menus.actions.items()
        if not action.shortcut().isEmpty() and not name.startswith(("go-", "redo"))
    ]
    page = (MANUAL / "shortcuts.md").read_text(encoding="utf-8")
    assert len(set(keys)) == len(keys)
    assert [each for each in keys if each not in page] == []


def test_the_manuals_links_and_pictures_exist():
    assert {stage.manual_page for stage in STAGES.values()} <= set(pages())
    for page in MANUAL.glob("*.md"):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (MANUAL / target).exists(), f"{page.name} links to {target}"


def test_help_opens_at_the_stages_page_and_follows_links(window, visit):
    visit("setup")
    window.menus.actions["help"].trigger()
    assert window.menus.manual.page.toPlainText().startswith(pages()["setup"])
    window.menus.manual.page.anchorClicked.emit(QUrl("shortcuts.md#light-and-dark"))
    assert window.menus.manual.page.toPlainText().startswith(pages()["shortcuts"])
    assert window.menus.manual.page.verticalScrollBar().value() > 0
    window.menus.manual.sought.setText("21 MADE-UP")
    window.menus.manual.sought.returnPressed.emit()
    assert window.menus.manual.page.textCursor().selectedText() == "21 made-up"


def test_about_shows_each_librarys_licence(window, qtbot):
    window.menus.actions["about"].trigger()
    about = window.findChild(About)
    about.parts.selectRow(about.parts.columns[0].values.index("numpy"))
    assert "NumPy Developers" in about.text.toPlainText()


def test_the_menus_write_a_report_and_a_table(window, visit, small_search, answers, tmp_path):
    visit("search", small_search)
    answers += ["Web page", "Save…", tmp_path / "report", "Close", "Export…", tmp_path / "students.csv"]
    window.menus.actions["report"].trigger()
    window.menus.actions["export"].trigger()
    student = small_search.dataset.actions.students[0]
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert verdict_of(small_search).headline in report
    assert student not in report
    assert student in (tmp_path / "students.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(("longest", "name"), [(10**6, "out.xlsx"), (100, "out.csv")])
def test_a_long_log_is_offered_as_csv_first(window, course, answers, tmp_path, monkeypatch, longest, name):
    monkeypatch.setattr("app.shell.publishing._LONG_LOG", longest)
    answers += ["My log with a tactic column", "Export…", tmp_path / "out"]
    window.menus.actions["export"].trigger()
    assert (tmp_path / name).stat().st_size


def test_the_stages_stay_where_they_are_when_the_first_results_come(window, visit, small_search):
    before = window.rail.steps.pos()
    visit("findings", small_search)
    assert window.rail.switch.isVisible()
    assert window.rail.steps.pos() == before


def test_the_data_panel_carries_nothing_from_one_study_to_the_next(window, visit, settle, small_search):
    assert visit("data", small_search).state.reading.dataset is small_search.dataset
    window.session.open(None)
    assert visit("data").state.reading.dataset is None
    window.session.command("example")
    settle()
    assert len(window.session.dataset.actions.students) == 21
