"""Groups of students side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
import pyqtgraph as pg

from app.figures.base import Canvas, Figure
from app.figures.parts import dots, rows_plot
from app.support.theme import tactic_colour
from core import apa
from core.answers.groups import GroupAnswer
from core.answers.strategies import StrategyOutcomeAnswer
from core.explore.selection import Selection


@dataclass(frozen=True, eq=False)
class GroupShares(Figure):
    answer: GroupAnswer

    description = "Each point is a student’s share of a tactic, and each lettered block the mean of a group."

    @property
    def title(self) -> str:
        return f"Use of tactics by {self.answer.factor.name}"

    def draw(self, canvas: Canvas) -> None:
        compared, ways, students = (
            self.answer.compared,
            self.answer.tactics.ways,
            self.answer.tactics.sequences.students,
        )
        cells, present, means = compared.cells, compared.present, compared.means
        names = [cells.names[group] for group in present]
        letters = _initials(names)
        canvas.legend([(canvas.theme.text, letter, name) for letter, name in zip(letters, names, strict=True)])
        plot = canvas.plot("", "Share")
        slot, top = (canvas.width - 70) / len(ways), 1.06 * cells.values.max()
        canvas.percent(plot, "left")
        canvas.categories(plot, "bottom", [way.label for way in ways], slot - 8)
        plot.setRange(xRange=(-0.5, len(ways) - 0.5), yRange=(-0.04 * top, top), padding=0)
        width = 0.8 / len(present)
        offsets = width * (np.arange(len(present)) + 0.5) - 0.4
        place = offsets[np.argsort(present)[np.searchsorted(np.sort(present), cells.group)]] + 0.7 * width * _jitter(
            len(cells.group)
        )
        for way in ways:
            dots(canvas, plot, way.index + place, cells.values[:, way.index], tactic_colour(way.colour))
        index, row = np.divmod(np.arange(cells.values.size), len(place))
        shares = cells.values[row, index]
        canvas.marks(
            plot,
            index + place[row],
            shares,
            tip=lambda i: f"{students[cells.student[row[i]]]}\n{ways[index[i]].label}: {apa.share(shares[i])}",
            target=lambda i: ways[index[i]].among(Selection(students=(int(cells.student[row[i]]),))),
        )
        of, side = np.divmod(np.arange(means.size), len(present))
        x, y = of + offsets[side], means[side, of]
        wide, tall = min(width, 18 / slot), 13 * top / max(1, canvas.height - 35)
        canvas.blocks(plot, x, y, wide, tall, [canvas.theme.text] * len(x), [letters[i] for i in side])
        canvas.marks(
            plot,
            x,
            y,
            width=wide,
            height=tall,
            tip=lambda i: f"Mean of {names[side[i]]}\n{ways[of[i]].label}: {apa.share(y[i])}",
            target=lambda i: self.answer.selection(present[side[i]], int(of[i])),
        )


@dataclass(frozen=True, eq=False)
class Boxes(Figure):
    answer: StrategyOutcomeAnswer

    description = "Each point is a student. A box holds the middle half of them, and its line is the median."

    @property
    def title(self) -> str:
        return f"{self.answer.outcome_name[:1].upper()}{self.answer.outcome_name[1:]} by strategy"

    @property
    def size(self) -> tuple[int, int]:
        return 620, 70 + 46 * len(self.answer.compared.present)

    def draw(self, canvas: Canvas) -> None:
        compared, theme, students = self.answer.compared, canvas.theme, self.answer.tactics.sequences.students
        cells, values = compared.cells, compared.cells.values[:, 0]
        plot = rows_plot(canvas, self.answer.outcome_name, [cells.names[group] for group in compared.present])
        y = 0.5 * _jitter(len(values))
        for row, group in enumerate(compared.present):
            y[cells.group == group] += row
            low, median, high = np.quantile(cells.of(group), [0.25, 0.5, 0.75])
            plot.addItem(
                pg.BarGraphItem(x0=[low], x1=[high], y=[row], height=0.66, brush=theme.subtle, pen=theme.muted)
            )
            plot.addItem(pg.PlotCurveItem([median] * 2, [row - 0.33, row + 0.33], pen=pg.mkPen(theme.text, width=2.5)))
        dots(canvas, plot, values, y, theme.accent)
        plot.setXRange(values.min(), values.max(), padding=0.04)
        active = np.flatnonzero(cells.student >= 0)
        canvas.marks(
            plot,
            values[active],
            y[active],
            tip=lambda i: f"{students[cells.student[active[i]]]}: {apa.number(values[active[i]])}",
            target=lambda i: Selection(students=(int(cells.student[active[i]]),)),
        )


def _jitter(count: int) -> np.ndarray:
    """From -0.5 to 0.5. Steps of the golden ratio spread points evenly, and the same way every time."""
    return np.arange(count) * 0.618034 % 1 - 0.5


def _initials(names: Sequence[str]) -> list[str]:
    """A letter per group: its own first, unless two groups would share one."""
    letters = [name[:1].upper() for name in names]
    return letters if len(set(letters)) == len(names) else list(ascii_uppercase[: len(names)])
