"""Figures on screen and in files. An export is judged by rendering it."""

import os
import subprocess
import sys
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QTextDocumentFragment
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QToolTip

from app.figures import export, paint
from app.figures.base import Figure
from app.figures.hmm_graph import HMMGraph
from app.figures.hmm_layout import faintest, lay_out
from app.figures.icicle import Icicle
from app.figures.key import KeyEntry
from app.figures.page import PrintedFigure, PrintStyle
from app.figures.shape import IndexPlot, Lengths, SymbolsByPosition
from app.figures.view import FigureView
from app.support import style, theme
from core.data.actions import ATTEMPT, HINT, ActionType
from core.explore.pattern_counts import PatternCounts
from core.hmm.model import HMM
from core.sequences.alphabet import Alphabet, Coding
from core.tactics.tactics import Tactics

MARKUP = "<b>x</b> & <img src='y'>"
RED = "#ff0000"


@dataclass(frozen=True, eq=False)
class Sample(Figure):
    title = MARKUP
    height = 150

    def draw(self, canvas):
        canvas.key([KeyEntry(canvas.theme.accent, "k", MARKUP)])
        plot = canvas.plot(MARKUP, grid="")
        plot.x.span(0, 10)
        plot.y.span(0, 1000)
        plot.line([0, 10], [500, 500], RED, 4)
        plot.marks([2, np.nan, 8], 500, tip=lambda index: f"{MARKUP} {index}", target=lambda index: index)


def printed(figure, **style):
    """Four inches wide, with a pixel of the figure to each 96th of an inch."""
    return PrintedFigure(figure, PrintStyle(**{"width": 10.16, "points": 8.25} | style))


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(bytes(image.constBits()), np.uint8).reshape(image.height(), image.width(), 4)[:, :, :3]


def rendered(svg, size):
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill("black")
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter)
    return image


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def random_hmm(states, symbols, seed):
    rng = np.random.default_rng(seed)
    onward = rng.dirichlet(np.full(states + 1, 0.4), states)
    emission = rng.dirichlet(np.full(symbols, 2 / symbols), states)
    return HMM(rng.dirichlet(np.full(states, 0.4)), onward[:, :-1], emission, onward[:, -1])


@pytest.fixture
def view(qtbot):
    shown = FigureView("Sample")
    qtbot.addWidget(shown)
    shown.resize(620, 480)
    shown.show_figure(Sample())
    shown.show()
    return shown


@pytest.fixture
def dark(qapp):
    style.wear(theme.DARK)
    yield
    style.wear(theme.LIGHT)


def test_png_is_300_dpi_and_white_in_the_dark_theme_with_lines_as_wide_as_on_screen(dark):
    image = QImage.fromData(export.png_bytes(printed(Sample())))
    assert (image.width(), image.height(), round(image.dotsPerMeterX() * 0.0254)) == (1200, 550, 300)
    assert image.pixelColor(1, 1).name() == "#ffffff"
    red = (pixels(image)[:, 600] == (255, 0, 0)).all(axis=1)
    assert red.sum() == pytest.approx(4 * 300 / 96, abs=1.5)


def test_svg_shows_what_png_does_and_keeps_markup_as_text(qapp):
    figure = printed(Sample(simulated=True))
    svg, png = export.svg_bytes(figure), export.image(figure)
    assert np.abs(pixels(rendered(svg, png.size())).astype(int) - pixels(png)).mean() < 3
    assert [text.strip() for text in texts(svg)].count(MARKUP) == 2
    assert "Simulated data" in texts(svg)
    assert "Simulated data" not in texts(export.svg_bytes(printed(Sample())))


def test_pdf_is_one_vector_page_of_the_figures_size(qapp):
    pdf = export.pdf_bytes(printed(Sample()))
    assert b"/MediaBox [0 0 288.000000 132.000000]" in pdf
    assert b"/FontFile" in pdf
    assert b"/Subtype /Image" not in pdf


def test_export_needs_no_display():
    script = (
        "from app.figures import base, export, page\nexport.ensure_application()\n"
        "class Empty(base.Figure):\n    title = 'x'\n    def draw(self, canvas): canvas.message('nothing')\n"
        "assert b'nothing' in export.svg_bytes(page.PrintedFigure(Empty(), page.PrintStyle()))"
    )
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    assert subprocess.run([sys.executable, "-c", script], env=bare, cwd=Path(__file__).parents[2]).returncode == 0


def test_the_view_follows_the_theme(view, request):
    request.getfixturevalue("dark")
    QApplication.processEvents()
    assert view.sheet.grab().toImage().pixelColor(300, 4).name() == theme.DARK.surface


def test_a_mark_is_where_it_is_drawn_and_answers_mouse_and_keyboard(view, qtbot):
    followed = []
    view.activated.connect(followed.append)
    picture = view.sheet.grab().toImage()
    x, y = view.sheet.surface.marks[0].pixels()[2, :2].round().astype(int).tolist()
    assert picture.pixelColor((QPoint(x, y).toPointF() * picture.devicePixelRatio()).toPoint()).name() == RED
    qtbot.mouseClick(view.sheet, Qt.MouseButton.LeftButton, pos=QPoint(x, y + 40))
    qtbot.mouseClick(view.sheet, Qt.MouseButton.LeftButton, pos=QPoint(x + 2, y))
    qtbot.keyClick(view.sheet, Qt.Key.Key_Right)
    assert QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText() == f"{MARKUP} 0"
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return):  # past the missing one, and round
        qtbot.keyClick(view.sheet, key)
    assert followed == [2, 0]
    assert view.sheet.accessibleName() == MARKUP


def test_the_menu_copies_and_saves(view, tmp_path):
    _, _, copy, *saves = view.menu.actions()
    copy.trigger()
    assert QApplication.clipboard().image().width() == round(16 / 2.54 * 300)
    QApplication.clipboard().clear()

    def answer():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit).setText(str(tmp_path / "figure"))
        QFileDialog.accept(dialog)

    for save in saves:
        QTimer.singleShot(0, answer)
        save.trigger()
    starts = {path.name: path.read_bytes()[:4] for path in tmp_path.glob("figure*")}
    assert starts == {"figure.png": b"\x89PNG", "figure.pdf": b"%PDF", "figure.svg": b"<?xm"}


@pytest.mark.parametrize("states", range(1, 9))
@pytest.mark.parametrize("seed", range(5))
def test_a_graph_has_every_likely_arrow_and_nothing_off_the_page_or_under_a_state(states, seed):
    hmm = random_hmm(states, 4, seed)
    width, height = 540, HMMGraph(hmm, Alphabet.of((ATTEMPT, HINT), Coding()), "").height_at(540)
    layout = lay_out(hmm, width, height)
    moves = {(arrow.source, arrow.target): arrow.probability for arrow in layout.arrows if arrow.kind == "move"}
    assert set(moves) >= set(map(tuple, np.argwhere(hmm.transition >= faintest(hmm))))
    assert all(probability == hmm.transition[move] for move, probability in moves.items())
    assert any(arrow.kind == "end" for arrow in layout.arrows)
    assert all(abs(a - b) > 2 * layout.radius + 20 for a, b in combinations(layout.centres, 2))
    for arrow in layout.arrows:
        points = np.append(arrow.points, arrow.label)
        assert ((points.real > 0) & (points.real < width) & (points.imag > 0) & (points.imag < height)).all()
        assert np.abs(points[:, None] - layout.centres).min() >= layout.radius
        assert abs(arrow.points[0 if arrow.kind == "end" else -1] - layout.centres[arrow.target]) < layout.radius + 6
    for one, other in combinations(layout.arrows, 2):
        assert abs((one.label - other.label).real) > 20 or abs((one.label - other.label).imag) > 10


def test_a_state_that_is_seldom_entered_or_left_is_no_island():
    hmm = HMM(np.array([1.0, 0]), np.array([[0.97, 0.03], [0, 0.99]]), np.eye(2), np.array([0, 0.01]))
    arrows = {(arrow.kind, arrow.source, arrow.target) for arrow in lay_out(hmm, 540, 200).arrows}
    assert arrows == {("start", 0, 0), ("move", 0, 0), ("move", 0, 1), ("move", 1, 1), ("end", 1, 1)}
    apart = HMM(np.array([0.5, 0.5]), np.array([[0.77, 0.03], [0.01, 0.79]]), np.eye(2), np.array([0.2, 0.2]))
    assert [(a.source, a.target) for a in lay_out(apart, 540, 200).arrows if a.source != a.target] == [(0, 1)]


def test_a_graph_writes_its_numbers_and_letters(qapp, small_class):
    alphabet = Alphabet.of((ActionType(MARKUP, "a"), ActionType("hint", "h")), Coding())
    written = texts(export.svg_bytes(printed(HMMGraph(small_class.tactics[3], alphabet, MARKUP), width=16)))
    assert {"1.00", ".45", ".55", ".08", ".12", ".80", "H", "82%", "A", "88%", f"long {MARKUP}"} <= set(written)
    endless = replace(small_class.tactics[3], end=None)
    assert "end" not in texts(export.svg_bytes(printed(HMMGraph(endless, alphabet, ""))))


@pytest.mark.parametrize("kind", [SymbolsByPosition, Lengths, IndexPlot])
def test_each_mark_leads_to_as_many_sequences_as_it_shows(view, small_search, kind):
    tactics = Tactics(small_search, small_search.leader)
    tactic, taken, sequences = tactics[1], tactics.partition, tactics.sequences
    view.show_figure(kind(tactic))
    (marks,) = view.sheet.surface.marks
    lengths = sequences.patterns.lengths[sequences.pattern]
    for index, (x, _, width, height) in enumerate(marks.boxes):
        picked = marks.target(index).pick(sequences, taken)
        if kind is IndexPlot:
            assert f"occurs {picked.sum():,} time" in marks.tip(index)
            assert lengths[picked].min() >= width
        else:
            whole = (taken.of_sequence == 1) & (lengths >= (x + 1 if kind is SymbolsByPosition else 0))
            assert picked.sum() / whole.sum() == pytest.approx(height)


def test_a_huge_key_is_whole_on_paper_and_on_screen_leaves_room_and_says_what_it_left_out(view, monkeypatch):
    class Crowded(Sample):
        def draw(self, canvas):
            before = canvas.height
            canvas.key([KeyEntry(RED, "k", f"action {number}") for number in range(100)])
            assert canvas.height >= before / 2 - 6

    assert texts(export.svg_bytes(printed(Crowded()))).count("k") == 100
    written = []
    monkeypatch.setattr(paint, "text", lambda painter, at, words, *_, **__: written.append(words))
    view.show_figure(Crowded())
    view.sheet.grab()
    assert written[-1] == f"and {101 - len(written)} more"


def test_figures_of_a_tactic_without_sequences_say_so(qapp, small_search):
    nothing = PatternCounts.of(small_search.sequences, 0 * small_search.sequences.counts)
    tactic = replace(Tactics(small_search, small_search.leader)[0], held=nothing)
    for figure in (IndexPlot(tactic), SymbolsByPosition(tactic), Lengths(tactic), Icicle(nothing, "")):
        assert "no sequence" in " ".join(texts(export.svg_bytes(printed(figure)))).lower()
