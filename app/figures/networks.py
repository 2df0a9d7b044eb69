"""Transition networks: a node per action, in the same place in every panel, and arrows as wide as their weight."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from app.figures import paint
from app.figures.base import Figure
from app.figures.canvas import Canvas, columns_for
from app.figures.hmm_layout import ALONG, ring
from app.figures.key import KeyEntry
from app.support.theme import HUES, Theme, mix, symbol_colours
from core import apa
from core.answers.networks import DifferenceAnswer, NetworkAnswer
from core.explore.selection import Selection
from core.explore.transitions import Transitions
from core.stats.transitions import probabilities
from core.tactics.tactics import Tactics

FAINTEST = 5  # percent: a less likely arrow would be a hairline
ARROWS_PER_NODE = 3  # on average; more cannot be followed by eye
FEWEST_ARROWS = 16  # there is room for every arrow among four nodes
RARE = 0.015  # of a small panel's transitions: it has no room for the numbers of rarer ones
NARROWEST = 290  # pixels, of one of several networks


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    weight: float  # from 0 to 1
    colour: str
    text: str
    tip: str
    behind: Callable[[], Selection]
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Networks(Figure):
    answer: NetworkAnswer

    @property
    def description(self) -> str:
        return (
            "An arrow is as wide as the probability that its action comes next, and as dark as that move is common. "
            f"{self._left_out}"
        )

    @property
    def _left_out(self) -> str:
        return f"Arrows below {apa.bounded(self._cutoff / 100)} are left out."

    @cached_property
    def _percents(self) -> np.ndarray:
        """Return the probabilities as (networks, from, to), in whole percents as they are printed."""
        return np.rint(100 * np.nan_to_num(probabilities(np.array([each.counts for each in self.answer.networks]))))

    @cached_property
    def _cutoff(self) -> int:
        """Return the lowest percent at which no panel has too many arrows. They share it, so as to compare."""
        room = max(FEWEST_ARROWS, ARROWS_PER_NODE * len(self.answer.transitions.names))
        return next(cut for cut in range(FAINTEST, 100) if (self._percents >= cut).sum(axis=(1, 2)).max() <= room)

    @property
    def title(self) -> str:
        return f"Transition network of each {self.answer.of}" if self.answer.of else "Transition network"

    def height_at(self, width: int) -> int:
        count = len(self.answer.networks)
        rows = math.ceil(count / columns_for(count, width, NARROWEST))
        return rows * _height(self.answer.transitions, min(420, width) if count == 1 else 280)

    def draw(self, canvas: Canvas) -> None:
        answer, networks = self.answer, self.answer.networks
        if canvas.surface.is_paper:  # an exported picture travels without its caption
            canvas.footnote(self._left_out)
        nodes = _Nodes(canvas, answer.tactics, answer.transitions, may_name=len(networks) == 1)
        titles = [network.name if answer.of else "" for network in networks]
        for place, panel in enumerate(canvas.panels(titles, columns_for(len(networks), canvas.width, NARROWEST))):
            counts = networks[place].counts
            nodes.draw(panel, counts.sum(axis=0) + counts.sum(axis=1), self._edges(place, canvas.theme))

    def _edges(self, network: int, theme: Theme) -> list[Edge]:
        counts, names = self.answer.networks[network].counts, self.answer.transitions.names
        chances = np.nan_to_num(probabilities(counts))
        fewest_numbered = RARE * counts.sum() if len(self.answer.networks) > 1 else 0
        shown = np.argwhere(self._percents[network] >= self._cutoff).tolist()
        shown.sort(key=lambda move: -counts[tuple(move)])
        return [
            Edge(
                source,
                target,
                chance := float(chances[source, target]),
                mix(theme.border, theme.text, float(np.sqrt(counts[source, target] / counts.max()))),
                apa.bounded(chance) if counts[source, target] >= fewest_numbered else "",
                f"{names[source]} → {names[target]}: {apa.share(chance)}, {apa.count(counts[source, target])} in all",
                partial(self.answer.selection, network, source, target),
            )
            for source, target in shown
        ]


@dataclass(frozen=True, eq=False)
class NetworkDifference(Figure):
    answer: DifferenceAnswer

    description = "Only significant differences are drawn, as wide as they are large."

    def height_at(self, width: int) -> int:
        return _height(self.answer.transitions, min(420, width))

    @property
    def title(self) -> str:
        return f"Transitions that differ between {' and '.join(each.name for each in self.answer.networks)}"

    def draw(self, canvas: Canvas) -> None:
        answer, names = self.answer, self.answer.transitions.names
        hues = (canvas.theme.text, "#8a8a8a") if canvas.surface.is_grey else (HUES["Blue"], HUES["Orange"])
        first, second = (each.name for each in answer.networks)
        canvas.key([KeyEntry(hues[0], "", f"more for {first}"), KeyEntry(hues[1], "", f"more for {second} (dashed)")])
        sure = np.argwhere(answer.differs).tolist()
        widest = max((abs(answer.gaps[source, target]) for source, target in sure), default=1)
        edges = [
            Edge(
                source,
                target,
                0.2 + 0.7 * abs(gap := float(answer.gaps[source, target])) / widest,
                hues[gap < 0],
                apa.bounded(abs(gap)),
                f"{names[source]} → {names[target]}: {apa.bounded(abs(gap))} more for {second if gap < 0 else first}",
                partial(answer.selection, source, target),
                dashed=gap < 0,
            )
            for source, target in sure
        ]
        nodes = _Nodes(canvas, answer.tactics, answer.transitions, may_name=True)
        nodes.draw(canvas, answer.transitions.uses, edges)


def _height(transitions: Transitions, of_ring: int) -> int:
    """Two nodes lie on a line."""
    return of_ring if len(transitions.names) > 2 else 140


class _Nodes:
    """The ring that every panel shares. Nodes are named beside it, if they may be and have room, or in a key."""

    def __init__(self, canvas: Canvas, tactics: Tactics, transitions: Transitions, may_name: bool) -> None:
        alphabet, everything = tactics.sequences.alphabet, np.ones(len(tactics.sequences), bool)
        # In greyscale it is their letters that tell them apart.
        colours = [canvas.theme.muted] * len(alphabet) if canvas.surface.is_grey else symbol_colours(alphabet)
        self._colours = [colours[symbol] for symbol in transitions.symbols]
        self._letters = [alphabet.letters[symbol] for symbol in transitions.symbols]
        self._places = ring(np.nan_to_num(probabilities(transitions.among(tactics.sequences, everything))))
        names = [canvas.surface.lines(name, canvas.width / 5, most=3) for name in transitions.names]
        has_room = canvas.width >= 480 and max(map(len, names)) <= (2 if len(names) <= 12 else 1)
        self._names = names if may_name and has_room else []
        if not self._names:
            canvas.key(list(map(KeyEntry, self._colours, self._letters, transitions.names)))

    def draw(self, canvas: Canvas, uses: np.ndarray, edges: list[Edge]) -> None:
        """The first of the `edges` lie on top."""
        canvas.require(240 if len(self._letters) > 2 else 100)
        room = max((paint.width(line) for name in self._names for line in name), default=0)
        margin = 72 if self._names else 56  # for a node, its loop and the number on that
        is_flat = len(self._letters) <= 2
        margin += 12 * is_flat  # for larger loops
        down = 90 if is_flat else max(20, canvas.height / 2 - margin)
        across = max(20, min(canvas.width / 2 - margin - room - 18, 1.7 * down))
        middle = complex(canvas.width, canvas.height) / 2
        centres = middle + across * self._places.real + 1j * down * self._places.imag
        largest = np.clip(2.4 * min(across, down) / len(centres), 9, 20)
        radii = np.maximum(8, largest * (uses / max(uses.max(), 1)) ** 0.35)
        paths = [_path(edge, centres, radii, self._places, loop=16 if is_flat else 10) for edge in edges]
        labels = [
            path[16] + 15 * self._places[edge.source] if edge.source == edge.target else path[11]
            for edge, path in zip(edges, paths, strict=True)
        ]

        def draw(painter: QPainter) -> None:
            for edge, path in zip(edges[::-1], paths[::-1], strict=True):
                paint.arrow(painter, path, 0.5 + 5 * edge.weight, edge.colour, edge.dashed)
            for node, (centre, radius) in enumerate(zip(centres, radii, strict=True)):
                self._paint_node(painter, canvas.theme, node, centre, radius, is_used=uses[node] > 0)
            taken: list[complex] = []
            for edge, at in zip(edges, labels, strict=True):
                is_clear = all(abs((at - other).real) > 24 or abs((at - other).imag) > 13 for other in taken)
                if edge.text and is_clear and (np.abs(at - centres) > radii + 9).all():
                    taken.append(at)
                    paint.label(painter, at, edge.text, canvas.theme.text, canvas.theme.surface)

        canvas.drawing(draw)
        if edges:
            along = np.concatenate([path[2::3] for path in paths])
            owner = np.repeat(range(len(edges)), len(ALONG[2::3]))
            canvas.marks(
                along.real, along.imag, tip=lambda i: edges[owner[i]].tip, target=lambda i: edges[owner[i]].behind()
            )

    def _paint_node(
        self, painter: QPainter, theme: Theme, node: int, centre: complex, radius: float, is_used: bool
    ) -> None:
        outward, colour = self._places[node], self._colours[node] if is_used else theme.subtle
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(paint.point(centre), radius, radius)
        paint.symbol(painter, paint.point(centre), self._letters[node], colour, 11)
        if self._names:
            name = self._names[node]
            at = (
                centre
                + outward * (radius + (41 if len(self._names) > 2 else 52))
                + 8 * outward.real
                + 0.5j * outward.imag * paint.height(name[1:])
            )
            paint.lines(painter, paint.point(at), name, theme.text, anchor=float(np.clip(0.5 - 2 * outward.real, 0, 1)))


def _path(edge: Edge, centres: np.ndarray, radii: np.ndarray, places: np.ndarray, loop: float) -> np.ndarray:
    """From rim to rim. A repeat is a loop of this radius on the outside of the ring."""
    start, end = centres[edge.source], centres[edge.target]
    if edge.source == edge.target:
        return start + places[edge.source] * (radii[edge.source] + loop * (0.5 + np.exp(2.1j * (2 * ALONG - 1))))
    fine = np.linspace(0, 1, 120)
    curve = (
        (1 - fine) ** 2 * start + 2 * fine * (1 - fine) * ((start + end) / 2 - 0.14j * (end - start)) + fine**2 * end
    )
    clear = curve[(np.abs(curve - start) > radii[edge.source] + 1) & (np.abs(curve - end) > radii[edge.target] + 2)]
    clear = clear if len(clear) > 1 else curve
    return np.interp(ALONG, np.linspace(0, 1, len(clear)), clear)
