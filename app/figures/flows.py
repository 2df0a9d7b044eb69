"""Two collections side by side, with ribbons for where their sequences go."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from app.figures import paint
from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.support.theme import tactic_colour
from core import apa
from core.answers.comparison import ComparisonAnswer
from core.tactics.tactics import Tactics

BAR, GAP = 14, 6  # pixels


@dataclass(frozen=True, eq=False)
class Flows(Figure):
    """A mark's target is a tactic of the first collection and one of the second; either may be None, for any."""

    comparison: ComparisonAnswer

    @property
    def title(self) -> str:
        return f"Where the {self.comparison.unit}s go"

    @property
    def description(self) -> str:
        unit = self.comparison.unit
        return f"Each ribbon is as wide as the number of {unit}s that the tactics at its two ends have in common."

    def draw(self, canvas: Canvas) -> None:
        flow, surface, sides = self.comparison.common, canvas.surface, (self.comparison.tactics, self.comparison.others)
        left = round(0.34 * canvas.width)
        right = canvas.width - left
        headings = [surface.lines(heading, left - 10, bold=True, most=2) for heading in self.comparison.headings]
        totals = flow.sum(axis=1), flow.sum(axis=0)
        labels = [self._labels(canvas, tactics, total, left - 10) for tactics, total in zip(sides, totals, strict=True)]
        top = max(map(paint.height, headings)) + 14
        # Each bar has room beside it for its label, however thin it is.
        slots = [np.array([paint.height(label) + GAP for label in side]) for side in labels]
        reserved = max(side.sum() for side in slots)
        canvas.require(top + reserved + 120)
        room = canvas.height - top
        scale = max(1, room - reserved) / flow.sum()
        heights = [scale * total for total in totals]
        tops = [top + _stacked(tall, slot, room) for tall, slot in zip(heights, slots, strict=True)]
        leaves = tops[0][:, None] + scale * (flow.cumsum(axis=1) - flow)
        arrives = tops[1][None, :] + scale * (flow.cumsum(axis=0) - flow)
        pairs = sorted(self.comparison.routes, key=lambda pair: -flow[pair])

        def draw(painter: QPainter) -> None:
            for pair in pairs:
                colour = QColor(surface.stroke(tactic_colour(sides[0][pair[0]].colour)))
                colour.setAlphaF(0.3 if surface.is_grey else 0.45)
                start, end = QPointF(left + BAR, leaves[pair]), QPointF(right - BAR, arrives[pair])
                painter.fillPath(paint.ribbon(start, end, scale * flow[pair]), colour)
            for side, bar in enumerate((left, right - BAR)):
                for tactic, y, height in zip(sides[side], tops[side], heights[side], strict=True):
                    colour = QColor(surface.stroke(tactic_colour(tactic.colour)))
                    painter.fillRect(QRectF(bar, y, BAR, max(1, height)), colour)

        canvas.drawing(draw)
        for side, (words, middle) in enumerate(
            [(left - 6, (left + BAR) / 2), (right + 6, (right - BAR + canvas.width) / 2)]
        ):
            middles = tops[side] + heights[side] / 2
            canvas.write(QPointF(words, top / 2), headings[side], canvas.theme.text, bold=True, anchor=1 - side)
            for label, y in zip(labels[side], middles, strict=True):
                canvas.write(QPointF(words, y), label, canvas.theme.text, anchor=1 - side)
            tall = np.maximum(heights[side], slots[side])
            self._mark_tactics(canvas, side, sides[side], x=middle, y=middles, width=left + BAR, height=tall)
        # A ribbon can be pointed at near either end, where it runs level and crosses no other.
        reach, widths = (right - left) / 5, np.array([scale * flow[pair] for pair in pairs])
        for x, ends in ((left + BAR + reach / 2, leaves), (right - BAR - reach / 2, arrives)):
            y = np.array([ends[pair] for pair in pairs]) + widths / 2
            canvas.marks(x, y, width=reach, height=widths, tip=lambda i: self._tip(*pairs[i]), target=pairs.__getitem__)

    def _labels(self, canvas: Canvas, tactics: Tactics, totals: np.ndarray, room: float) -> list[list[str]]:
        of_what = " of actions" if self.comparison.unit == "action" else ""  # elsewhere a share is of sequences
        shares = (f"({apa.share(total / totals.sum())}{of_what})" for total in totals)
        labels = (f"{tactic.label} {share}" for tactic, share in zip(tactics, shares, strict=True))
        return [canvas.surface.lines(label, room, most=2) for label in labels]

    def _mark_tactics(
        self, canvas: Canvas, side: int, tactics: Tactics, *, x: float, y: np.ndarray, width: float, height: np.ndarray
    ) -> None:
        canvas.marks(
            x,
            y,
            width=width,
            height=height,
            tip=lambda i: f"{tactics[i].label}\n{apa.counted(tactics[i].count, 'sequence')}",
            target=lambda i: (None, i) if side else (i, None),
        )

    def _tip(self, source: int, destination: int) -> str:
        count = apa.counted(self.comparison.common[source, destination], self.comparison.unit)
        return f"{count}\nfrom {self.comparison.tactics[source].label}\nto {self.comparison.others[destination].label}"


def _stacked(heights: np.ndarray, least: np.ndarray, room: float) -> np.ndarray:
    """The tops of bars that are spread evenly down the room, each in the middle of a place of at `least` a height."""
    places = np.maximum(heights, least)
    places = places + (room - places.sum()) / len(places)
    return np.cumsum(places) - (places + heights) / 2
