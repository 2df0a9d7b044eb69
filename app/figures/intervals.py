"""An estimate with its interval for each tactic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.parts import IN_FILE_ORDER
from app.support.theme import tactic_colour
from core import apa
from core.answers.next_opportunity import NextAnswer
from core.answers.trends import TrendAnswer
from core.explore.selection import Selection
from core.stats.regression import Estimate
from core.tactics.tactics import Tactics


@dataclass(frozen=True, eq=False)
class Intervals(Figure):
    tactics: Tactics
    heading: str
    axis: str
    series: Mapping[str, Sequence[Estimate]]  # the first in the tactics' colours, and a second in grey
    behind: Callable[[int], Selection]

    @classmethod
    def of_next(cls, answer: NextAnswer, simulated: bool) -> "Intervals":
        series = {
            "next time": [each.forward for each in answer.effects],
            "last time": [each.backward for each in answer.effects],
        }
        heading = "Being right at once next time, and last time"
        return cls(
            answer.tactics,
            heading,
            "Points likelier to be right at once",
            series,
            answer.selection,
            simulated=simulated,
        )

    @classmethod
    def of_trends(cls, answer: TrendAnswer, simulated: bool) -> "Intervals":
        tactics, series = answer.tactics, {"the trend": answer.slopes}
        series |= {"with the change of problems left in": answer.plain} if answer.plain else {}
        axis = f"Change in share per {tactics.calendar.period}, in points"
        return cls(
            tactics,
            "The trend of each tactic",
            axis,
            series,
            lambda way: tactics.ways[way].among(Selection()),
            simulated=simulated,
        )

    @property
    def title(self) -> str:
        return self.heading

    @property
    def description(self) -> str:
        first, *second = self.series
        grey = f" Grey squares are {second[0]}." if second else ""
        return f"Circles are {first}, with their 95% intervals.{grey}"

    def height_at(self, width: int) -> int:
        return 50 + 36 * len(self.tactics.ways)

    def draw(self, canvas: Canvas) -> None:
        ways = self.tactics.ways
        if self.tactics.dataset.in_file_order:
            canvas.footnote(IN_FILE_ORDER)
        plot = canvas.rows_plot(self.axis, [way.label for way in ways])
        plot.guide([0, 0], [-0.5, len(ways) - 0.5])
        grey = "#8a8a8a" if canvas.surface.is_grey else canvas.theme.muted
        tips, points, ends = [], [], [0.0]
        for is_second, (name, estimates) in enumerate(self.series.items()):
            for way, estimate in (
                (way, each) for way, each in zip(ways, estimates, strict=True) if np.isfinite(each.p)
            ):
                x, (low, high) = 100 * estimate.value, 100 * np.array(estimate.interval)
                y = way.index + (0.34 * is_second - 0.17) * (len(self.series) - 1)
                colour = grey if is_second else tactic_colour(way.colour)
                plot.line([low, high], [y, y], colour, 1.2 if is_second else 2.5)
                plot.dots(x, y, colour, "s" if is_second else "o", size=8 if is_second else 12)
                tips.append(f"{way.label}\n{name.capitalize()}: {apa.points(estimate.value)} points")
                points.append((x, y, way.index))
                ends += [low, high]
        plot.x.span(min(ends), max(*ends, min(ends) + 0.1), padding=0.05)
        if points:
            xs, ys, indices = zip(*points, strict=True)
            plot.marks(xs, ys, tip=tips.__getitem__, target=lambda i: self.behind(indices[i]))
