"""Figures as journals want them: whole at any width, and legible without colour."""

import gc
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QGraphicsItem, QLineEdit

from app.figures import export
from app.figures.canvas import Canvas
from app.figures.of_answers import FIGURES
from app.figures.page import PRINT_SIZES, PrintedFigure, PrintStyle, largest_points
from app.figures.print_dialog import PrintDialog
from app.figures.shape import SymbolsByPosition
from app.figures.side_by_side import AllPositions, AllSequences
from app.figures.stacks import Stacks
from app.figures.surface import Surface
from app.support.collector import no_collection
from app.support.theme import LIGHT
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.recipe import Recipe
from core.explore.selection import Selection
from core.reading.load import load
from core.simulate.tutor import example
from core.study.model import Study
from core.tactics.tactics import TacticNote
from tests.app.figures import every_figure, written_on
from tests.app.test_figure_system import pixels, texts

LONG = "Reads the “worked example” slowly and then asks for hint after hint until the answer"


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    """The example, with long names for its tactics."""
    search = analyze(load(Recipe.of(*example().write(tmp_path_factory.mktemp("example")))), Settings())
    notes = (TacticNote(search.leader.number, index, f"{LONG} {'abcdefgh'[index]}") for index in range(search.leader.k))
    return replace(Study.of(search).analysis, notes=tuple(notes))


@pytest.fixture(scope="module")
def figures(analysis, qapp):
    found = every_figure(analysis)
    assert len({type(figure) for figure in found}) >= len(FIGURES) + 12
    return found


@pytest.mark.parametrize("style", [*PRINT_SIZES.values(), PrintStyle(8.4, largest_points(8.4))], ids=str)
def test_no_text_is_cut_short_off_the_page_or_on_top_of_other_text(figures, style):
    for figure in figures:
        printed = PrintedFigure(figure, replace(style, title=figure.title))
        written, page = written_on(printed), QRectF(QPointF(), printed.size).adjusted(-0.5, -0.5, 0.5, 0.5)
        assert printed.size.width() == pytest.approx(style.width / 2.54 * 96)
        assert [each.text for each in written if "…" in each.text or not page.contains(each.box)] == [], figure.title
        squeezed = "".join(each.text for each in written).replace(" ", "")
        assert [label for label in printed.labels if label.replace(" ", "") not in squeezed] == [], figure.title
        inner = [each.box.adjusted(1, 1, -1, -1) for each in written]
        pairs = combinations(range(len(written)), 2)
        touching = [(written[a].text, written[b].text) for a, b in pairs if inner[a].intersects(inner[b])]
        assert touching == [], figure.title


def test_quotation_marks_never_double(figures):
    for figure in figures:
        assert figure.title.count("“") <= 1, figure.title


def test_greyscale_has_no_colour(figures):
    for figure in figures:
        picture = pixels(export.image(PrintedFigure(figure, PrintStyle(8.4, 7, greyscale=True)), dpi=96))
        assert np.ptp(picture, axis=2).max() == 0, figure.title


def test_eight_fills_stay_apart_in_greyscale(analysis, qapp):
    tactics = [replace(analysis.tactics()[0], index=index, colour=index, name="") for index in range(8)]
    figure = Stacks(tactics, "", [""], np.full((1, 8), 1 / 8), lambda *_: Selection())
    printed = PrintedFigure(figure, PrintStyle(17.4, 8.25, greyscale=True))
    picture = pixels(export.image(printed, dpi=384))[:, :, 0].astype(float)
    looks = []
    for x, y, _, _ in 4 * printed._canvas.surface.marks[0].pixels():
        patch = picture[int(y) - 36 : int(y) + 36, int(x) + 30 : int(x) + 102]  # beside its number
        changes = [patch - np.roll(patch, step, (0, 1)) for step in ((0, 2), (2, 0), (2, 2), (2, -2))]
        looks.append([patch.mean(), *(2 * np.abs(change[3:-3, 3:-3]).mean() for change in changes)])
    assert min(np.abs(np.subtract(one, other)).max() for one, other in combinations(looks, 2)) > 40


def test_a_letter_is_written_once_and_not_on_every_bar(analysis, qapp):
    tactic = max(analysis.tactics(), key=lambda each: each.held.length_at(0.9))
    written = texts(export.svg_bytes(PrintedFigure(SymbolsByPosition(tactic), PrintStyle())))
    assert max(written.count(letter) for letter in "aAhH") == 2  # on its largest bar, and in the key


def test_every_mark_leads_somewhere(figures):
    for figure in figures:
        canvas = Canvas(Surface(LIGHT), 900, 500)
        figure.draw(canvas)
        canvas.lay_out()
        for marks in canvas.surface.marks:
            for index in {0, len(marks.boxes) - 1} if len(marks.boxes) else ():
                assert marks.tip(index), figure.title
                assert marks.target(index) is not None, figure.title


@pytest.mark.parametrize("kind", [AllPositions, AllSequences])
def test_each_panel_shows_its_own_tactics_sequences(analysis, qapp, kind):
    tactics = analysis.tactics()
    sequences, canvas = tactics.sequences, Canvas(Surface(LIGHT), 900, 500)
    kind(tactics).draw(canvas)
    assert len(canvas.surface.marks) == len(tactics)
    for tactic, marks in zip(tactics, canvas.surface.marks, strict=True):
        own = tactics.partition.of_sequence == tactic.index
        lengths = sequences.patterns.lengths[sequences.pattern]
        picked = marks.target(0).pick(sequences, tactics.partition)
        assert picked.any()
        assert not (picked & ~own).any()
        if kind is AllPositions:
            assert picked.sum() / own.sum() == pytest.approx(marks.boxes[0, 3])
        else:
            assert np.mean(marks.boxes[:, 2] == 1) == pytest.approx(np.mean(lengths[own] == 1), abs=0.01)


def test_the_dialog_saves_what_it_previews(user, window, analysis, tmp_path):
    dialog = PrintDialog(window, AllPositions(analysis.tactics(), simulated=True))
    dialog.show()
    user.click(dialog.sizes.buttons["One column"])
    user.click(dialog.greyscale)
    assert dialog.measures.text().startswith("8.4 × ")
    assert "Simulated data" not in dialog.labels
    for field, words in ((dialog.labels["long hint"], "Reading a hint"), (dialog.title, "Five tactics")):
        field.selectAll()
        QTest.keyClicks(field, words)
    user.wait()
    assert np.ptp(pixels(dialog.preview.pixmap().toImage()), axis=2).max() == 0

    def answer(name):
        asked = QApplication.activeModalWidget()
        asked.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / name))
        QFileDialog.accept(asked)

    for name in ("figure.svg", "figure.png"):
        QTimer.singleShot(0, lambda name=name: answer(name))
        user.click(dialog.save)
    written = texts((tmp_path / "figure.svg").read_bytes())
    assert {"Reading a hint", "Five tactics", "Simulated data"} <= set(written)
    assert "long hint" not in written
    assert QImage(str(tmp_path / "figure.png")).width() == round(8.4 / 2.54 * 300)
    dialog.reject()
    again = PrintDialog(window, AllPositions(analysis.tactics()))
    assert (again.width_cm.value(), again.greyscale.isChecked()) == (8.4, True)
    again.reject()


def test_no_figure_makes_a_graphics_item_which_would_be_unsafe_in_a_worker(figures):
    def items():
        return {id(each) for each in gc.get_objects() if isinstance(each, QGraphicsItem)}

    gc.collect()
    with no_collection():
        before = items()
        for figure in figures:
            export.svg_bytes(PrintedFigure(figure, PrintStyle()))
        assert items() == before
