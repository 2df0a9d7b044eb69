"""The outcome's distribution, in which a wrong column or a wrong scale shows at a glance."""

from dataclasses import dataclass

import numpy as np

from app.figures.base import Figure
from app.figures.canvas import Canvas
from core import apa
from core.data.students import Outcome

MOST_BARS = 20


@dataclass(frozen=True, eq=False)
class OutcomeSpread(Figure):
    """A mark's target is its students."""

    outcome: Outcome

    description = "How many of the log’s students have each value of the outcome."

    @property
    def title(self) -> str:
        return f"Distribution of {self.outcome.name}"

    def draw(self, canvas: Canvas) -> None:
        known = self.outcome.values[~np.isnan(self.outcome.values)]
        counts, edges = np.histogram(known, _edges(known))
        middles, width = (edges[:-1] + edges[1:]) / 2, edges[1] - edges[0]
        plot = canvas.plot(self.outcome.name, "Students")
        plot.x.span(edges[0], edges[-1])
        plot.x.ticks = [(value, f"{value:.4g}") for value in np.unique([known.min(), known.max()])]
        plot.y.span(0, 1.05 * counts.max())
        plot.y.is_whole = True
        plot.blocks(middles, counts / 2, 0.9 * width, counts, canvas.theme.accent)

        def students(index: int) -> np.ndarray:
            values = self.outcome.values
            return np.flatnonzero((np.digitize(values, edges[1:-1]) == index) & ~np.isnan(values))

        def tip(index: int) -> str:
            within = self.outcome.values[students(index)]
            span = (
                " to ".join(dict.fromkeys(f"{end:.4g}" for end in (within.min(), within.max()))) if len(within) else ""
            )
            return f"{span}\n{apa.counted(counts[index], 'student')}".strip()

        plot.marks(middles, counts / 2, width=width, height=counts, tip=tip, target=students)


def _edges(values: np.ndarray) -> np.ndarray:
    """Of equal bars, with the lowest and the highest value each in the middle of one. Whole numbers get one each."""
    span = np.ptp(values) or 1
    is_whole = not (values % 1).any() and span < MOST_BARS
    steps = int(span) if is_whole else min(MOST_BARS, max(4, round(1.5 * np.sqrt(len(values)))))
    return values.min() + (np.arange(steps + 2) - 0.5) * span / steps
