"""A tactic's HMM as a graph: states as rings of their symbols, and arrows as wide as their probability."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from app.figures import paint
from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.hmm_layout import LABEL_SIZES, Arrow, Layout, faintest, lay_out
from app.figures.key import ROW, KeyEntry
from app.figures.parts import named_symbols, rest_colour, symbol_entries
from app.figures.surface import Surface
from app.support.theme import Theme, mix, symbol_colours
from core import apa
from core.explore.selection import Selection
from core.hmm.model import HMM
from core.hmm.states import USUAL_LENGTH, reachable, with_states
from core.sequences.alphabet import Alphabet
from core.tactics.tactics import Tactic

HOLE = 9
LISTED = 3
THINNEST_NAMED = 0.02  # the smallest slice that can be seen, for an action that the tactic is named for
HOW_TO_READ_A_GRAPH = (
    "Each ring is a state, a stage of the tactic, divided by the actions taken in it. Arrows are as wide as their "
    "probability."
)


@dataclass(frozen=True, eq=False)
class HMMGraph(Figure):
    hmm: HMM
    alphabet: Alphabet
    name: str
    tactic: int | None = None  # if given, its marks lead to that tactic's sequences
    length: int = USUAL_LENGTH  # of its sequences, which a model without an end does not know
    named: Sequence[int] = ()  # the symbols that it is named for

    description = HOW_TO_READ_A_GRAPH

    @classmethod
    def of(cls, tactic: Tactic, simulated: bool) -> "HMMGraph":
        length = tactic.held.length_at(0.95) if tactic.count else USUAL_LENGTH
        named = named_symbols(tactic)
        return cls(tactic.hmm, tactic.held.alphabet, tactic.name, tactic.index, length, named, simulated=simulated)

    @property
    def title(self) -> str:
        return f"Model of {apa.quoted(self.name)}"

    def height_at(self, width: int) -> int:
        states = self._drawn.states
        return 200 if states <= 2 else 270 if states == 3 else 330 if states <= 5 else 400

    @property
    def key_height(self) -> int:
        """About what its key and footnote take of a card."""
        names = [self.alphabet.symbols[symbol].name for symbol in self.lettered]
        return ROW * (2 + int(sum(1 / max(80 // (len(name) + 6), 1) for name in names)))

    @cached_property
    def _states(self) -> np.ndarray:
        """The model's own number for each state that is drawn."""
        return np.flatnonzero(reachable(self.hmm, self.length))

    @cached_property
    def _drawn(self) -> HMM:
        return with_states(self.hmm, self._states)

    @property
    def left_out(self) -> str:
        faint = f"Arrows below {apa.bounded(faintest(self._drawn))}"
        if unreached := self.hmm.states - self._drawn.states:
            return f"{faint}, and {apa.counted(unreached, 'state')} that hardly any sequence reaches, are left out."
        return f"{faint} are left out, but for a state’s main way in and out."

    @property
    def thinnest(self) -> float:
        """The smallest slice that holds a letter. Rarer symbols share a grey one."""
        return 0.05 if self._drawn.states <= 3 else 0.08

    @cached_property
    def _has_slice(self) -> np.ndarray:
        """Return whether each symbol has a slice of its own, as (states, symbols)."""
        is_named = np.isin(np.arange(len(self.alphabet)), self.named)
        return self._drawn.emission >= np.where(is_named, THINNEST_NAMED, self.thinnest)

    @property
    def lettered(self) -> np.ndarray:
        listed = [self._listed(state) for state in range(self._drawn.states)]
        return np.unique(np.concatenate([np.flatnonzero(self._has_slice.any(axis=0)), *listed]))

    def _listed(self, state: int) -> np.ndarray:
        """Where a ring is mostly grey, those of the state's commonest symbols that have no slice are listed on it."""
        shares, has_slice = self._drawn.emission[state], self._has_slice[state]
        commonest = np.argsort(-shares, kind="stable")[: LISTED if shares[has_slice].sum() < 0.5 else 0]
        return commonest[~has_slice[commonest]]

    def draw(self, canvas: Canvas) -> None:
        canvas.footnote(self.left_out)
        key_to_graphs(canvas, [self])
        self.draw_graph(canvas)

    def draw_graph(self, canvas: Canvas) -> None:
        """Without its key."""
        canvas.require(self.height_at(int(canvas.width)) * 0.8)
        states = tuple(self._states.tolist())
        layout = canvas.reuse(_laid_out, self.hmm, states, int(canvas.width), int(canvas.height))
        canvas.drawing(lambda painter: self._paint(painter, layout, canvas.surface))

        target = None if self.tactic is None else lambda _: Selection(tactic=self.tactic)
        centres, across = layout.centres, 2 * layout.radius
        canvas.marks(centres.real, centres.imag, width=across, height=across, tip=self._state_tip, target=target)
        labels = np.array([arrow.label for arrow in layout.arrows], complex)
        sizes = np.array([LABEL_SIZES[arrow.kind] + 4 + 4j for arrow in layout.arrows], complex)
        tips = [_arrow_tip(arrow, self._states + 1) for arrow in layout.arrows]
        canvas.marks(labels.real, labels.imag, width=sizes.real, height=sizes.imag, tip=tips.__getitem__, target=target)

    def _state_tip(self, state: int) -> str:
        shares, symbols = self._drawn.emission[state], self.alphabet.symbols
        likely = [symbol for symbol in np.argsort(-shares)[:10] if shares[symbol] >= 0.005]
        lines = (f"{apa.share(shares[symbol])} {symbols[symbol].letter} ({symbols[symbol].name})" for symbol in likely)
        return "\n".join([f"State {self._states[state] + 1}", *lines])

    def _paint(self, painter: QPainter, layout: Layout, surface: Surface) -> None:
        theme = surface.theme
        for arrow in sorted(layout.arrows, key=lambda arrow: arrow.probability):
            colour = mix(theme.faint, theme.muted, min(1.0, 1.5 * arrow.probability))
            paint.arrow(painter, arrow.points, 0.5 + 5 * arrow.probability, colour)
        for state, centre in enumerate(layout.centres):
            self._paint_state(painter, state, centre, layout.radius, surface)
        for arrow in layout.arrows:
            _paint_label(painter, arrow, theme)

    def _paint_state(self, painter: QPainter, state: int, centre: complex, radius: float, surface: Surface) -> None:
        shares, colours, theme = self._drawn.emission[state], symbol_colours(self.alphabet), surface.theme
        disc = QRectF(centre.real - radius, centre.imag - radius, 2 * radius, 2 * radius)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(rest_colour(surface)))
        painter.drawEllipse(disc)
        if surface.is_grey:
            painter.strokePath(_wedge(disc, 0, 1), paint.pen(theme.faint, 0.8))
        done = 0.0
        for symbol in np.flatnonzero(self._has_slice[state]):
            share, colour = shares[symbol], surface.fill(colours[symbol])
            wedge = _wedge(disc, done, share)
            paint.fill(painter, wedge, colour)
            painter.strokePath(wedge, paint.pen(theme.surface, 1))
            reach = (radius + HOLE) / 2 if share >= 0.2 else radius - 9
            at = centre - 1j * reach * np.exp(2j * np.pi * (done + share / 2))
            letter = self.alphabet.letters[symbol]
            if radius >= 38 and share >= 0.2:
                paint.symbol(painter, paint.point(at - 6j), letter, colour, 13)
                paint.symbol(painter, paint.point(at + 6j), f"{share:.0%}", colour, 10, is_letter=False)
            elif 2 * np.pi * reach * share >= 8:  # or it would touch its neighbour
                paint.symbol(painter, paint.point(at), letter, colour, 11 if share >= 0.12 else 9)
            done += share
        listed = self._listed(state)
        for place, symbol in enumerate(listed):
            at = centre - (radius + HOLE) / 2 * np.exp(0.9j * ((len(listed) - 1) / 2 - place))
            box = QRectF(at.real - 8, at.imag - 7, 16, 14)
            paint.chip(painter, box, surface.fill(colours[symbol]), self.alphabet.letters[symbol])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.surface))
        painter.drawEllipse(disc.center(), HOLE, HOLE)
        paint.text(painter, disc.center(), str(self._states[state] + 1), theme.text)


def key_to_graphs(canvas: Canvas, graphs: Sequence[HMMGraph]) -> None:
    lettered = np.unique(np.concatenate([graph.lettered for graph in graphs]))
    rest = f"others, each under {max(graph.thinnest for graph in graphs):.0%}"
    canvas.key([*symbol_entries(graphs[0].alphabet, lettered), KeyEntry(rest_colour(canvas.surface), "", rest)])


def _wedge(disc: QRectF, start: float, share: float) -> QPainterPath:
    """Both are parts of a turn, clockwise from the top."""
    wedge = QPainterPath(disc.center())
    wedge.arcTo(disc, 90 - 360 * start, -360 * share)
    wedge.closeSubpath()
    return wedge


def _laid_out(hmm: HMM, states: tuple[int, ...], width: int, height: int) -> Layout:
    return lay_out(with_states(hmm, np.array(states)), width, height)


def _arrow_tip(arrow: Arrow, numbers: np.ndarray) -> str:
    share, source = apa.share(arrow.probability), numbers[arrow.source]
    if arrow.kind == "start":
        return f"{share} of sequences start in state {source}"
    if arrow.kind == "end":
        then = "the sequence ends"
    else:
        then = "it stays" if arrow.source == arrow.target else f"it moves to {numbers[arrow.target]}"
    return f"After {share} of actions in state {source}, {then}"


def _paint_label(painter: QPainter, arrow: Arrow, theme: Theme) -> None:
    at, number = arrow.label, apa.bounded(arrow.probability) if arrow.probability >= 0.005 else "< .01"
    if arrow.kind != "move":
        paint.text(painter, paint.point(at - 6j), arrow.kind, theme.muted, size=10)
        at += 6j
    paint.label(painter, at, number, theme.text, theme.surface)
