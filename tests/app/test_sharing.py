"""A study in a co-author's hands, without the files that it was read from."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from core.answers.verdict import verdict_of
from core.simulate.students import World, simulate
from core.study.file import open_study
from tests.app.user import LEFT, cells, ticking, typing

FORMAT_1 = Path(__file__).parents[1] / "study" / "format-1.tacticlens"


def sharing(*ticks, shown=None):
    """What to do in the dialog to ask for a coded copy. The texts that it offers go into `shown`."""

    def act(dialog):
        assert not dialog.keep_places.isVisible()
        for box in (dialog.kind.buttons["study"], *(getattr(dialog, name) for name in ticks)):
            assert not box.isChecked()
            QTest.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))
        if shown is not None:
            shown.extend(each.toPlainText() for each in dialog.findChildren(QPlainTextEdit) if each.isVisible())

    return act


@pytest.fixture(params=["study", "coded copy", "format 1"])
def received(request, course, files, user, window, answers, tmp_path):
    """The Data panel of such a study."""
    path = tmp_path / "sent.tacticlens"
    if request.param == "format 1":
        shutil.copy(FORMAT_1, path)
    elif request.param == "study":
        answers.append(path)
        user.press("Ctrl+S")
    else:
        answers += [sharing(), "Save copy…", path]
        window.menus.actions["share"].trigger()
    shutil.rmtree(files["log"].parent)
    user.drop(path)
    panel = user.go("data")
    assert not window.isWindowModified()
    return panel


def test_a_co_author_changes_roles_and_is_answered(received, user, session):
    tactics = session.analysis.tactics().names
    user.pick(user.tab(received.scores).kind, "Post, allowing for pre")
    user.pick(received.scores.pickers["group"], "—")
    assert received.error.text() == ""
    assert session.search.dataset.students.groupings == ()
    assert "post-test" in user.go("findings").links.title.text()
    assert verdict_of(session.search)
    assert session.analysis.tactics().names == tactics
    assert not session.stale


def test_a_co_author_changes_labels_and_filters_and_searches_again(received, user, session, answers):
    before, path = session.search, session.path
    table = user.tab(received.labels).table
    user.click_row(table, cells(table, "Label").index("attempt"))
    answers += [typing("try"), "Use"]
    user.click("Merge or rename…")
    assert not session.stale
    answers += [ticking("Step 1", "Step 2", "Step 3", "Step 4"), "Use"]
    user.pick(user.tab(received.filters).add, "step")
    assert session.stale
    user.press("Ctrl+R")
    user.press("Ctrl+S")
    whole, part = (analysis.search.dataset.actions for analysis in open_study(path).analyses)
    assert len(whole) == len(before.dataset.actions)
    assert {part.step.at(place) for place in range(len(part))} == {"Step 1", "Step 2", "Step 3", "Step 4"}
    assert "try" in [kind.name for kind in part.types]
    user.manage("compare")
    assert user.panel.comparison.picture.figure.comparison.common.sum() == len(part)


def test_a_slip_never_costs_the_only_copy_of_the_data(received, user, session):
    user.press("Ctrl+D")
    user.go("data")
    user.pick(received.log.pickers["step"], "—")
    held = session.dataset
    user.pick(received.log.pickers["student"], "—")
    user.switch("Analysis 1")
    user.switch("Analysis 2")
    assert session.dataset is held
    user.pick(received.log.pickers["step"], "step")
    assert session.dataset.actions.step


def test_labels_merged_in_an_old_study_outlast_the_return_of_its_log(user, session, answers, tmp_path):
    user.drop(FORMAT_1)
    panel = user.go("data")
    table = user.tab(panel.labels).table
    user.click_row(table, cells(table, "Label").index("attempt"))
    answers += [typing("try"), "Use"]
    user.click("Merge or rename…")
    user.drop(*simulate(World(students=12, actions=900, classes=2)).write(tmp_path))
    assert not session.dataset.recipe.log.stand_in
    assert "try" in [kind.name for kind in session.dataset.actions.types]


@pytest.mark.parametrize("ticks", [(), ("keep_notes",), ("keep_places",)])
def test_a_coded_copy_keeps_only_what_was_shown_and_ticked(course, user, window, answers, tmp_path, ticks):
    user.name_tactic(0, "Careful", "as sim-07 does")
    shown = []
    answers += [sharing(*ticks, shown=shown), "Save copy…", tmp_path / "copy"]
    window.menus.actions["share"].trigger()
    (notes, places), copy = shown, open_study(tmp_path / "copy.tacticlens").analysis
    assert notes.startswith("as ")
    assert "sim-07" not in notes
    assert [(note.name, note.notes) for note in copy.notes] == [("Careful", notes if "keep_notes" in ticks else "")]
    problems = course.dataset.actions.problem.names
    assert set(problems) <= set(places.splitlines())
    assert (copy.dataset.actions.problem.names == problems) == ("keep_places" in ticks)
