"""Two collections side by side, with ribbons for where their sequences go."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from app.figures import paint
from app.figures.base import Canvas, Figure
from app.support.theme import tactic_colour
from core import apa
from core.answers.comparison import ComparisonAnswer
from core.tactics.tactics import Tactics

BAR, TOP, GAP = 14, 34, 15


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
        flow, theme = self.comparison.common, canvas.theme
        left = round(0.32 * canvas.width)
        right = canvas.width - left
        room = canvas.height - TOP - 10
        scale = max(1, room - GAP * (max(flow.shape) - 1)) / flow.sum()
        heights = scale * flow.sum(axis=1), scale * flow.sum(axis=0)
        tops = [_stacked(side, room) for side in heights]
        leaves = tops[0][:, None] + scale * (flow.cumsum(axis=1) - flow)
        arrives = tops[1][None, :] + scale * (flow.cumsum(axis=0) - flow)
        pairs = sorted(self.comparison.routes, key=lambda pair: -flow[pair])
        of_what = " of actions" if self.comparison.unit == "action" else ""  # elsewhere a share is of sequences

        def draw(painter: QPainter) -> None:
            for pair in pairs:
                colour = QColor(tactic_colour(self.comparison.tactics[pair[0]].colour))
                colour.setAlphaF(0.45)
                start, end = QPointF(left + BAR, leaves[pair]), QPointF(right - BAR, arrives[pair])
                painter.fillPath(paint.ribbon(start, end, scale * flow[pair]), colour)
            for side, tactics in enumerate((self.comparison.tactics, self.comparison.others)):
                bar, words = (right - BAR, right + 6) if side else (left, left - 6)
                paint.text(
                    painter,
                    QPointF(words, 14),
                    paint.elide(self.comparison.headings[side], left - 24),
                    theme.text,
                    bold=True,
                    anchor=1 - side,
                )
                for tactic, top, height in zip(tactics, tops[side], heights[side], strict=True):
                    painter.fillRect(QRectF(bar, top, BAR, max(1, height)), QColor(tactic_colour(tactic.colour)))
                    share = f" ({apa.share(height / heights[side].sum())}{of_what})"
                    label = paint.elide(tactic.label, left - 10 - paint.width(share)) + share
                    paint.text(painter, QPointF(words, top + height / 2), label, theme.text, anchor=1 - side)

        canvas.drawing(draw)
        for side, tactics in enumerate((self.comparison.tactics, self.comparison.others)):
            x = (right - BAR + canvas.width) / 2 if side else (left + BAR) / 2
            self._mark_tactics(
                canvas, side, tactics, x=x, y=tops[side] + heights[side] / 2, width=left + BAR, height=heights[side]
            )
        # A ribbon can be pointed at near either end, where it runs level and crosses no other.
        reach, widths = (right - left) / 5, np.array([scale * flow[pair] for pair in pairs])
        for x, ends in ((left + BAR + reach / 2, leaves), (right - BAR - reach / 2, arrives)):
            y = np.array([ends[pair] for pair in pairs]) + widths / 2
            canvas.marks(
                None, x, y, width=reach, height=widths, tip=lambda i: self._tip(*pairs[i]), target=pairs.__getitem__
            )

    def _mark_tactics(
        self, canvas: Canvas, side: int, tactics: Tactics, *, x: float, y: np.ndarray, width: float, height: np.ndarray
    ) -> None:
        canvas.marks(
            None,
            x,
            y,
            width=width,
            height=np.maximum(height, GAP),
            tip=lambda i: f"{tactics[i].label}\n{apa.counted(tactics[i].count, 'sequence')}",
            target=lambda i: (None, i) if side else (i, None),
        )

    def _tip(self, source: int, destination: int) -> str:
        count = apa.counted(self.comparison.common[source, destination], self.comparison.unit)
        return f"{count}\nfrom {self.comparison.tactics[source].label}\nto {self.comparison.others[destination].label}"


def _stacked(heights: np.ndarray, room: float) -> np.ndarray:
    """The tops of bars that are spread evenly down the room."""
    gap = (room - heights.sum()) / max(1, len(heights) - 1)
    return TOP + np.cumsum(heights + gap) - heights - gap
