"""A column for each number of tactics, with ribbons for how they split from one to the next."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from app.figures import paint
from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.parts import tactic_key
from app.support.theme import tactic_colour
from core import apa
from core.answers.splits import SplitAnswer
from core.search.model import Candidate

BAR, TOP, GAP, MARGIN = 20, 26, 5, 34


@dataclass(frozen=True, eq=False)
class Splits(Figure):
    """A mark's target is the number of its collection."""

    answer: SplitAnswer

    title = "How the tactics split as their number grows"
    description = (
        "Each bar is a tactic, as tall as its share. Its colour is that of its nearest kin among those on show."
    )

    def draw(self, canvas: Canvas) -> None:
        answer, theme = self.answer, canvas.theme
        tactic_key(canvas, answer.tactics)
        surface, margin = canvas.surface, min(MARGIN, canvas.width / 14)
        room = canvas.height - TOP - 6
        scale = max(1, room - GAP * (max(map(len, answer.sizes)) - 1)) / len(answer.tactics.sequences)
        lefts = np.linspace(margin, canvas.width - margin - BAR, len(answer.steps))
        heights = [scale * sizes for sizes in answer.sizes]
        tops = _tops(heights, answer.flows, room)
        colours = [[tactic_colour(answer.tactics[index].colour) for index in kin.tolist()] for kin in answer.kin]

        def draw(painter: QPainter) -> None:
            for step, flow in enumerate(answer.flows):
                leaves, arrives = tops[step].copy(), tops[step + 1].copy()
                for source, target in product(np.argsort(tops[step]), np.argsort(tops[step + 1])):
                    if width := scale * flow[source, target]:
                        faint = QColor(surface.stroke(colours[step + 1][target]))
                        faint.setAlphaF(0.15 if surface.is_grey else 0.35)
                        start = QPointF(lefts[step] + BAR, leaves[source])
                        end = QPointF(lefts[step + 1], arrives[target])
                        painter.fillPath(paint.ribbon(start, end, width), faint)
                        leaves[source] += width
                        arrives[target] += width
            for step, candidate in enumerate(answer.steps):
                is_shown, count = candidate is answer.tactics.candidate, len(candidate.collection)
                has_room = canvas.width >= 46 * len(answer.steps)
                heading = apa.counted(count, "tactic") if is_shown and has_room else str(count)
                at = QPointF(lefts[step] + BAR / 2, 12)
                paint.text(painter, at, heading, theme.text if is_shown else theme.muted, bold=is_shown)
                for index, colour in enumerate(map(surface.fill, colours[step])):
                    box = QRectF(lefts[step], tops[step][index], BAR, max(1, heights[step][index]))
                    paint.fill_box(painter, box, colour)
                    paint.letter_on(painter, box, colour, str(index + 1) * is_shown)

        canvas.drawing(draw)
        bars = [(step, index) for step in answer.steps for index in range(len(step.collection))]
        tall = np.concatenate(heights)
        canvas.marks(
            np.repeat(lefts, [len(each) for each in heights]) + BAR / 2,
            np.concatenate(tops) + tall / 2,
            width=BAR,
            height=tall,
            tip=lambda i: self._tip(*bars[i]),
            target=lambda i: bars[i][0].number,
        )

    def _tip(self, step: Candidate, index: int) -> str:
        tactic = self.answer.tactics_of(step)[index]
        return f"{tactic.label}\n{apa.share(tactic.share)} of sequences. Click to show these tactics."


def _tops(heights: list[np.ndarray], flows: list[np.ndarray], room: float) -> list[np.ndarray]:
    """Each tactic stands level with where its sequences came from, so that few ribbons cross."""
    tops: list[np.ndarray] = []
    for step, tall in enumerate(heights):
        came_from = np.arange(len(tall), dtype=float)
        if step:
            flow = flows[step - 1]
            came_from = (tops[-1] + heights[step - 1] / 2) @ flow / np.maximum(flow.sum(axis=0), 1)
        order, top = np.argsort(came_from, kind="stable"), np.empty(len(tall))
        top[order] = np.cumsum(tall[order] + GAP) - tall[order] - GAP
        tops.append(top + TOP + (room - tall.sum() - GAP * (len(tall) - 1)) / 2)
    return tops
