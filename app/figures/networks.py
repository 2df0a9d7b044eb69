"""Transition networks: a node per action, in the same place in every panel, and arrows as wide as their weight."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from app.figures import paint
from app.figures.base import Canvas, Figure
from app.figures.hmm_layout import ALONG, ring
from app.support.theme import HUES, Theme, ink, mix, symbol_colours
from core import apa
from core.answers.networks import DifferenceAnswer, NetworkAnswer
from core.evidence.model import ALPHA
from core.explore.selection import Selection
from core.explore.transitions import Transitions
from core.stats.transitions import probabilities
from core.tactics.tactics import Tactics

FAINTEST = 0.05
ARROWS_PER_NODE = 3
RARE = 0.015  # of a network's transitions: a rarer arrow carries no number
TITLE = 22  # pixels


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

    description = (
        "An arrow is as wide as the chance that its action comes next, and as dark as that move is common. "
        "The rarest are left out. Click an arrow to see its sequences."
    )

    @property
    def title(self) -> str:
        return f"Transition network of each {self.answer.of}" if self.answer.of else "Transition network"

    @property
    def size(self) -> tuple[int, int]:
        return 620, self.height_at(620)

    def height_at(self, width: int) -> int:
        return 440 if len(self.answer.networks) == 1 else 70 + 270 * self._rows(width)

    def _rows(self, width: int) -> int:
        return math.ceil(len(self.answer.networks) / max(1, width // 290))

    def draw(self, canvas: Canvas) -> None:
        answer, rows = self.answer, self._rows(canvas.width)
        nodes = _Nodes(canvas, answer.tactics, answer.transitions, named=len(answer.networks) == 1)
        columns = math.ceil(len(answer.networks) / rows)
        size = complex(canvas.width / columns, canvas.height / rows)
        for place, network in enumerate(answer.networks):
            corner = complex(place % columns * size.real, place // columns * size.imag)
            uses = network.counts.sum(axis=0) + network.counts.sum(axis=1)
            nodes.draw(corner, size, network.name * bool(answer.of), uses, self._edges(place, canvas.theme))

    def _edges(self, network: int, theme: Theme) -> list[Edge]:
        counts, names = self.answer.networks[network].counts, self.answer.transitions.names
        chances = np.nan_to_num(probabilities(counts))
        shown = counts * (chances >= FAINTEST)
        likeliest = np.argsort(-shown, axis=None, kind="stable")[: max(16, ARROWS_PER_NODE * len(names))]
        return [
            Edge(
                source,
                target,
                chance,
                mix(theme.border, theme.text, float(np.sqrt(counts[source, target] / counts.max()))),
                apa.bounded(chance) * bool(counts[source, target] >= RARE * counts.sum()),
                f"{names[source]} → {names[target]}: {apa.share(chance)}, {apa.count(counts[source, target])} in all",
                partial(self.answer.selection, network, source, target),
            )
            for source, target in (divmod(int(cell), len(names)) for cell in likeliest)
            if (chance := float(chances[source, target])) >= FAINTEST
        ]


@dataclass(frozen=True, eq=False)
class NetworkDifference(Figure):
    answer: DifferenceAnswer

    description = "Only sure differences are drawn, as wide as they are large. Click an arrow to see its sequences."
    size = (620, 440)

    @property
    def title(self) -> str:
        return f"Transitions that differ between {' and '.join(each.name for each in self.answer.networks)}"

    def draw(self, canvas: Canvas) -> None:
        answer, names, hues = self.answer, self.answer.transitions.names, (HUES["Blue"], HUES["Orange"])
        first, second = (each.name for each in answer.networks)
        canvas.legend([(hues[0], "", f"more for {first}"), (hues[1], "", f"more for {second} (dashed)")])
        sure = np.argwhere(answer.p <= ALPHA).tolist()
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
        nodes = _Nodes(canvas, answer.tactics, answer.transitions, named=True)
        nodes.draw(0j, complex(canvas.width, canvas.height), "", answer.transitions.uses, edges)


class _Nodes:
    """The ring that every panel shares. Nodes are `named` beside it, or else in a key."""

    def __init__(self, canvas: Canvas, tactics: Tactics, transitions: Transitions, named: bool) -> None:
        self._canvas, self._names, self._named = canvas, transitions.names, named
        alphabet, everything = tactics.sequences.alphabet, np.ones(len(tactics.sequences), bool)
        self._colours = [symbol_colours(alphabet)[symbol] for symbol in transitions.symbols]
        self._letters = [alphabet.letters[symbol] for symbol in transitions.symbols]
        self._places = ring(np.nan_to_num(probabilities(transitions.among(tactics.sequences, everything))))
        if not named:
            canvas.legend(list(zip(self._colours, self._letters, self._names, strict=True)))

    def draw(self, corner: complex, size: complex, title: str, uses: np.ndarray, edges: list[Edge]) -> None:
        """The first of the `edges` lie on top."""
        room = min(max(map(paint.width, self._names)), size.real / 4) if self._named else 0
        margin = 66 if self._named else 46
        down = max(20, (size.imag - TITLE * bool(title)) / 2 - margin)
        across = max(20, min(size.real / 2 - margin - room, 1.7 * down))
        middle = corner + size / 2 + 0.5j * TITLE * bool(title)
        centres = middle + across * self._places.real + 1j * down * self._places.imag
        largest = np.clip(2.4 * min(across, down) / len(centres), 9, 20)
        radii = np.maximum(8, largest * (uses / max(uses.max(), 1)) ** 0.35)
        paths = [_path(edge, centres, radii, self._places) for edge in edges]
        labels = np.array(
            [
                path[16] + 10 * self._places[edge.source] if edge.source == edge.target else path[11]
                for edge, path in zip(edges, paths, strict=True)
            ],
            complex,
        )

        def draw(painter: QPainter) -> None:
            theme = self._canvas.theme
            paint.text(
                painter,
                paint.point(corner + size.real / 2 + 0.5j * TITLE),
                paint.elide(title, size.real - 12, 12),
                theme.text,
                size=12,
                bold=True,
            )
            for edge, path in zip(edges[::-1], paths[::-1], strict=True):
                paint.arrow(painter, path, 0.5 + 5 * edge.weight, edge.colour, edge.dashed)
            for node, (centre, radius) in enumerate(zip(centres, radii, strict=True)):
                self._paint_node(painter, node, centre, radius, room, is_used=uses[node] > 0)
            written: list[complex] = []
            for edge, at in zip(edges, labels, strict=True):
                is_clear = all(abs((at - other).real) > 24 or abs((at - other).imag) > 13 for other in written)
                if is_clear and edge.text:
                    written.append(at)
                    paint.label(painter, at, edge.text, theme.text, theme.surface)

        self._canvas.drawing(draw)
        if edges:
            along, owner = (
                np.concatenate([path[2::3] for path in paths]),
                np.repeat(range(len(edges)), len(ALONG[2::3])),
            )
            self._canvas.marks(
                None,
                along.real,
                along.imag,
                tip=lambda i: edges[owner[i]].tip,
                target=lambda i: edges[owner[i]].behind(),
            )

    def _paint_node(
        self, painter: QPainter, node: int, centre: complex, radius: float, room: float, is_used: bool
    ) -> None:
        theme, outward = self._canvas.theme, self._places[node]
        colour = self._colours[node] if is_used else theme.subtle
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(paint.point(centre), radius, radius)
        paint.symbol(painter, paint.point(centre), self._letters[node], ink(colour) if is_used else theme.muted, 11)
        if self._named:
            at = centre + outward * (radius + 37) + 6 * outward.real
            anchor = float(np.clip(0.5 - 2 * outward.real, 0, 1))
            paint.text(painter, paint.point(at), paint.elide(self._names[node], room + 1), theme.text, anchor=anchor)


def _path(edge: Edge, centres: np.ndarray, radii: np.ndarray, places: np.ndarray) -> np.ndarray:
    """From rim to rim. A repeat is a loop on the outside of the ring."""
    start, end = centres[edge.source], centres[edge.target]
    if edge.source == edge.target:
        return start + places[edge.source] * (radii[edge.source] + 4 + 9 * np.exp(2.1j * (2 * ALONG - 1)))
    fine = np.linspace(0, 1, 120)
    curve = (
        (1 - fine) ** 2 * start + 2 * fine * (1 - fine) * ((start + end) / 2 - 0.14j * (end - start)) + fine**2 * end
    )
    clear = curve[(np.abs(curve - start) > radii[edge.source] + 1) & (np.abs(curve - end) > radii[edge.target] + 2)]
    clear = clear if len(clear) > 1 else curve
    return np.interp(ALONG, np.linspace(0, 1, len(clear)), clear)
