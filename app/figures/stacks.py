"""Bars that are split by tactic."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyqtgraph as pg

from app.figures import paint
from app.figures.base import Canvas, Figure
from app.figures.parts import dots, numbered_axis, tactic_legend
from app.support.theme import tactic_colour
from core import apa
from core.answers.agreement import AgreementAnswer
from core.answers.curves import CurveAnswer
from core.answers.groups import GroupAnswer
from core.answers.periods import during_period
from core.answers.strategies import StrategyAnswer
from core.explore.selection import Selection
from core.stats.predictor import as_shares
from core.tactics.tactics import Tactics


@dataclass(frozen=True, eq=False)
class Stacks(Figure):
    """A bar per category."""

    tactics: Tactics
    heading: str
    names: Sequence[str]
    shares: np.ndarray  # (categories, tactics)
    behind: Callable[[int, int], Selection]  # of a category and a tactic

    description = "Each bar is split by tactic."

    @classmethod
    def of_kinds(cls, answer: GroupAnswer, simulated: bool) -> "Stacks":
        compared = answer.compared
        names, shares = (
            [compared.cells.names[group] for group in compared.present],
            compared.means[:, : len(answer.tactics)],
        )
        return cls(
            answer.tactics,
            answer.factor.name,
            names,
            shares,
            lambda at, tactic: answer.selection(compared.present[at], tactic),
            simulated=simulated,
        )

    @classmethod
    def of_labels(cls, answer: AgreementAnswer, simulated: bool) -> "Stacks":
        used = np.flatnonzero(answer.totals)
        names, shares = (
            [answer.labels.names[label] for label in used],
            as_shares(answer.held[: len(answer.tactics), used].T),
        )
        return cls(
            answer.tactics,
            answer.column,
            names,
            shares,
            lambda at, tactic: answer.selection(tactic, used[at]),
            simulated=simulated,
        )

    @property
    def title(self) -> str:
        return f"Tactics by {self.heading}"

    def draw(self, canvas: Canvas) -> None:
        tactic_legend(canvas, self.tactics)
        plot = canvas.plot("", "Share", grid="")
        canvas.percent(plot, "left")
        canvas.categories(plot, "bottom", self.names, (canvas.width - 70) / len(self.names) - 6)
        plot.setRange(xRange=(-0.5, len(self.names) - 0.5), yRange=(0, 1), padding=0.01)
        _stack(canvas, plot, self.tactics, self.shares, self.names, apa.share, self.behind)


@dataclass(frozen=True, eq=False)
class LearningCurve(Figure):
    answer: CurveAnswer

    description = "The line is how often a step is right at once. The bars below show the tactics at each opportunity."
    size = (620, 400)

    @property
    def title(self) -> str:
        return f"Learning curve of {self.answer.name}"

    def draw(self, canvas: Canvas) -> None:
        answer, tactics, x = self.answer, self.answer.tactics, np.arange(len(self.answer.right))
        tactic_legend(canvas, tactics)
        above, below = canvas.plot("", "Right at once"), canvas.plot("Opportunity", "Tactics", row=1, grid="")
        for plot in (above, below):
            canvas.percent(plot, "left")
            numbered_axis(plot, len(x), canvas.width)
            plot.getAxis("left").setWidth(58)
            plot.setYRange(0, 1, padding=0.03)
        above.addItem(pg.PlotCurveItem(x, answer.right, pen=pg.mkPen(canvas.theme.text, width=2.2)))
        dots(canvas, above, x, answer.right, canvas.theme.text)
        names = [f"Opportunity {turn + 1}" for turn in x]
        tips = [f"{name}: {apa.share(right)} right at once" for name, right in zip(names, answer.right, strict=True)]
        canvas.marks(above, x, answer.right, tip=tips.__getitem__, target=answer.selection)
        shares = answer.shares[:, : len(tactics)]
        _stack(
            canvas,
            below,
            tactics,
            shares,
            names,
            apa.share,
            lambda turn, tactic: tactics.ways[tactic].among(answer.selection(turn)),
        )


@dataclass(frozen=True, eq=False)
class StrategyProfiles(Figure):
    answer: StrategyAnswer
    only: int | None = None  # the one strategy to draw

    description = "Each bar is what the average student of a strategy did in one period, split by tactic."

    @property
    def title(self) -> str:
        what = "each strategy" if self.only is None else self.answer.strategies.names[self.only]
        return f"Profile of {what}, by {self.answer.tactics.calendar.period}"

    @property
    def size(self) -> tuple[int, int]:
        return 620, 60 + 170 * ((len(self._shown) + 1) // 2)

    @property
    def _shown(self) -> list[int]:
        return list(range(len(self.answer.profiles))) if self.only is None else [self.only]

    def draw(self, canvas: Canvas) -> None:
        tactic_legend(canvas, self.answer.tactics)
        columns = min(2, len(self._shown))
        for place, strategy in enumerate(self._shown):
            name = paint.elide(self.answer.strategies.names[strategy], canvas.width / columns - 64, 12)
            row, column = divmod(place, columns)
            axis = name if self.only is None else self.answer.tactics.calendar.axis
            self._draw_one(
                canvas, canvas.plot(axis, "" if column else "Sequences", row=row, column=column), strategy, columns
            )

    def _draw_one(self, canvas: Canvas, plot: Any, strategy: int, columns: int) -> None:
        answer, tactics, profiles = self.answer, self.answer.tactics, np.nan_to_num(self.answer.profiles)
        numbered_axis(plot, tactics.calendar.count, canvas.width // columns)
        plot.setYRange(0, profiles.sum(axis=2).max() or 1, padding=0.03)

        def behind(period: int, tactic: int) -> Selection:
            during = during_period(tactics, period)
            return replace(answer.selection(strategy), tactic=tactic, sequences=during.sequences)

        _stack(canvas, plot, tactics, profiles[strategy], tactics.calendar.names, apa.number, behind)


def _stack(
    canvas: Canvas,
    plot: Any,
    tactics: Tactics,
    heights: np.ndarray,
    names: Sequence[str],
    write: Callable[[float], str],
    behind: Callable[[int, int], Selection],
) -> None:
    """`heights` are (bars, tactics). Each tactic's number is on its tallest block."""
    x, tactic = np.nonzero(heights > 1e-4)
    height, y = heights[x, tactic], (heights.cumsum(axis=1) - heights / 2)[x, tactic]
    numbers = np.where(heights.argmax(axis=0)[tactic] == x, (tactic + 1).astype(str), "").tolist()
    canvas.blocks(plot, x, y, 0.85, height, [tactic_colour(tactics[each].colour) for each in tactic.tolist()], numbers)
    canvas.marks(
        plot,
        x,
        y,
        width=0.85,
        height=height,
        tip=lambda i: f"{names[x[i]]}\n{tactics[tactic[i]].label}: {write(height[i])}",
        target=lambda i: behind(int(x[i]), int(tactic[i])),
    )
