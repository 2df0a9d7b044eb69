"""Crashes, and values that outlive their study. What concerns a whole process is tried in one of its own."""

import gc
import os
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.figures import hmm_graph, paint
from app.figures.hmm_graph import HMMGraph
from app.figures.view import FigureView
from app.panels.setup.timing import TimingCard
from app.support.theme import symbol_colours
from app.widgets.labels import labels_column
from core.data.actions import ActionType, Labels
from core.explore.preview import durations_of
from core.hmm.model import HMM
from core.sequences.alphabet import Alphabet, Coding


def printed_by(script, *arguments):
    """It must end cleanly. Python's debugging allocator overwrites what is freed, so that a use of it crashes."""
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "PYTHONMALLOC": "debug"}
    command = [sys.executable, "-X", "faulthandler", "-c", script, *arguments]
    done = subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout.split()


PLOT = """
from app.figures import base, export, page

class Plot(base.Figure):
    title = "Plot"
    def draw(self, canvas):
        plot = canvas.plot("x", "y")
        plot.line([0, 1], [0, 1], "#000000")
        plot.blocks([0, 1], 0, 1, 1, "#000000")
"""

COPY = """
import sys
from app.figures.view import FigureView
from app.shell.launch import Application
from app.widgets.columns import ViewColumn
from app.widgets.table import TableView

application = Application()
table, view = TableView("Table"), FigureView()
table.set_columns([ViewColumn("Number", [1, 2])])
view.show_figure(Plot())
view.grab()
{"table": table.copy, "picture": view.copy, "text": lambda: application.clipboard().setText("words")}[sys.argv[1]]()
print(*application.clipboard().mimeData().formats())
application.window.close()
"""


@pytest.mark.parametrize(
    ("what", "kind"), [("table", "text/html"), ("picture", "application/x-qt-image"), ("text", "text/plain")]
)
def test_quitting_after_copying_is_clean(what, kind):
    assert kind in printed_by(PLOT + COPY, what)


LEFT_BEHIND = """
import gc
from PySide6.QtWidgets import QGraphicsItem, QWidget
from shiboken6 import Shiboken

export.ensure_application()
for _, render in export.FORMATS.values():
    render(page.PrintedFigure(Plot(), page.PrintStyle()))
gc.collect()
print(gc.isenabled(), sum(isinstance(each, QGraphicsItem | QWidget) for each in Shiboken.getAllValidWrappers()))
"""


def test_an_export_leaves_nothing_for_the_exit_to_destroy():
    assert printed_by(PLOT + LEFT_BEHIND) == ["True", "0"]


# As in large libraries, the package imports a module that imports the package. It pauses for another thread to come in.
LIBRARY = {
    "__init__.py": """
import __main__
__main__.package_begun.set()
__main__.model_begun.wait(1)
NAME = "fitted"
from library.model import fit
""",
    "model.py": """
import __main__
__main__.model_begun.set()
from library import NAME
def fit(): return NAME
""",
}

TWO_THREADS = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from app.shell.launch import Application

application = Application()
sys.path.append(sys.argv[1])
package_begun, model_begun = threading.Event(), threading.Event()

def work():
    package_begun.wait()
    from library.model import fit
    return fit()

with ThreadPoolExecutor() as threads:
    loading, working = threads.submit(import_module, "library"), threads.submit(work)
print(loading.result().fit(), working.result())
"""


def test_two_threads_can_import_one_library_at_once(tmp_path):
    (tmp_path / "library").mkdir()
    for name, code in LIBRARY.items():
        (tmp_path / "library" / name).write_text(code)
    assert printed_by(TWO_THREADS, str(tmp_path)) == ["fitted", "fitted"]


@pytest.mark.parametrize(("typed_in", "cuts", "tau"), [(0, 0, ()), (1, 0, ()), (1, 1, (6,))])
def test_what_was_typed_in_a_tau_field_goes_with_its_band(qtbot, dataset_of, typed_in, cuts, tau):
    dataset = dataset_of([["aAhH"], ["Aa"]])
    timing, durations, edits = TimingCard(), durations_of(dataset.actions), []
    qtbot.addWidget(timing)
    timing.edited.connect(edits.append)
    timing.edited.connect(lambda coding: timing.show_coding(coding, dataset, durations))
    timing.show_coding(Coding(tau=(6, 18)), dataset, durations)
    with qtbot.waitActive(timing):
        timing.show()
    field = timing.fields[typed_in]
    field.setFocus(Qt.FocusReason.TabFocusReason)
    qtbot.keyClicks(field, "9")
    timing.bands.buttons[cuts].click()  # which leaves the focus in the field, as a click does on a Mac
    assert [coding.tau for coding in edits] == [tau]


def graph_of(hmm, name="Tactic"):
    return HMMGraph(hmm, Alphabet.of([ActionType("attempt", "a")], Coding()), name)


def two_states():
    return HMM(np.full(2, 0.5), np.full((2, 2), 0.5), np.full((2, 2), 0.5))


def test_a_graph_is_laid_out_once_for_its_view(qtbot, monkeypatch):
    sizes, lay_out = [], hmm_graph.lay_out
    monkeypatch.setattr(hmm_graph, "lay_out", lambda hmm, *size: sizes.append(size) or lay_out(hmm, *size))
    view, hmm = FigureView(), two_states()
    qtbot.addWidget(view)
    for name, width in (("Tactic", 600), ("Renamed", 600), ("Renamed", 500)):
        view.resize(width, 300)
        view.show_figure(graph_of(hmm, name))
        view.grab()
    assert len(sizes) == len(set(sizes)) == 2


def test_a_view_lets_go_of_the_model_it_showed(qtbot):
    view, hmm = FigureView(), two_states()
    qtbot.addWidget(view)
    held = weakref.ref(hmm)
    for figure in (graph_of(hmm), None):
        view.show_figure(figure)
        view.grab()
    del hmm
    gc.collect()
    assert held() is None


class Words(str):
    """Text that can be watched with a weak reference."""


@pytest.mark.parametrize(
    "use",
    [
        paint.width,
        lambda name: symbol_colours(Alphabet.of([ActionType(name, "a")], Coding())),
        lambda name: labels_column("Student", Labels(np.zeros(1, np.int32), (name,))).order(False),
    ],
    ids=["width", "colours", "column"],
)
def test_the_users_words_are_not_kept(qapp, use):
    name = Words("Zoë")
    held = weakref.ref(name)
    use(name)
    del name
    assert held() is None


def test_a_column_of_labels_sorts_by_name_in_any_case():
    column = labels_column("Problem", Labels(np.array([0, -1, 3, 2, 0], np.int32), ("b", "unused", "C", "a")))
    assert [column.cell(row) for row in column.order(False)] == ["a", "b", "b", "C", ""]
    assert column.order(True).tolist() == [1, 3, 0, 4, 2]
