"""Bars that are split by tactic."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.figures.base import Figure
from app.figures.canvas import Canvas, columns_for
from app.figures.parts import stack_tactics, tactic_key
from app.figures.plot import Plot
from core import apa
from core.answers.agreement import AgreementAnswer
from core.answers.curves import CurveAnswer
from core.answers.groups import GroupAnswer
from core.answers.periods import during_period
from core.answers.strategies import StrategyAnswer
from core.explore.selection import Selection
from core.stats.predictor import as_shares
from core.tactics.tactics import Tactic, Tactics

NARROWEST = 240  # pixels, of one of several plots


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
        names = [compared.cells.names[group] for group in compared.present]
        shares = compared.means[:, : len(answer.tactics)]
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
        names = [answer.labels.names[label] for label in used]
        shares = as_shares(answer.held[: len(answer.tactics), used].T)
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

    def height_at(self, width: int) -> int:
        return 44 + 32 * len(self.names)

    def draw(self, canvas: Canvas) -> None:
        tactic_key(canvas, self.tactics)
        plot = canvas.rows_plot("Share", self.names, grid="")
        plot.x.span_shares()
        stack_tactics(plot, self.tactics, self.shares, _tips(self.names, apa.share), self.behind, is_level=True)


@dataclass(frozen=True, eq=False)
class LearningCurve(Figure):
    answer: CurveAnswer

    description = "The line is how often a step is right at once. The bars below show the tactics at each opportunity."
    height = 340

    @property
    def title(self) -> str:
        return f"Learning curve of {self.answer.name}"

    def draw(self, canvas: Canvas) -> None:
        answer, tactics, x = self.answer, self.answer.tactics, np.arange(len(self.answer.right))
        tactic_key(canvas, tactics)
        upper, lower = canvas.panels(["", ""], columns=1)
        above, below = upper.plot("", "Right at once"), lower.plot("Opportunity", "Tactics", grid="")
        for plot in (above, below):
            plot.x.number(len(x))
            plot.y.span_shares(padding=0.03)
        above.line(x, answer.right, canvas.theme.text, 2.2)
        above.dots(x, answer.right, canvas.theme.text)
        names = [f"Opportunity {turn + 1}" for turn in x]
        tips = [f"{name}: {apa.share(right)} right at once" for name, right in zip(names, answer.right, strict=True)]
        above.marks(x, answer.right, tip=tips.__getitem__, target=answer.selection)

        def behind(turn: int, tactic: int) -> Selection:
            return tactics.ways[tactic].among(answer.selection(turn))

        stack_tactics(below, tactics, answer.shares[:, : len(tactics)], _tips(names, apa.share), behind)


@dataclass(frozen=True, eq=False)
class StrategyProfiles(Figure):
    answer: StrategyAnswer
    only: int | None = None  # the one strategy to draw

    description = "Each bar is what the average student of a strategy did in one period, split by tactic."

    @property
    def title(self) -> str:
        what = "each strategy" if self.only is None else self.answer.strategies.names[self.only]
        return f"Profile of {what}, by {self.answer.tactics.calendar.period}"

    def height_at(self, width: int) -> int:
        return 180 * math.ceil(len(self._shown) / columns_for(len(self._shown), width, NARROWEST))

    @property
    def _shown(self) -> list[int]:
        return list(range(len(self.answer.profiles))) if self.only is None else [self.only]

    def draw(self, canvas: Canvas) -> None:
        tactic_key(canvas, self.answer.tactics)
        columns = columns_for(len(self._shown), canvas.width, NARROWEST)
        names = [self.answer.strategies.names[strategy] * (self.only is None) for strategy in self._shown]
        for place, panel in enumerate(canvas.panels(names, columns)):
            plot = panel.plot(self.answer.tactics.calendar.axis, "" if place % columns else "Sequences")
            self._draw_one(plot, self._shown[place])

    def _draw_one(self, plot: Plot, strategy: int) -> None:
        answer, tactics, profiles = self.answer, self.answer.tactics, np.nan_to_num(self.answer.profiles)
        plot.x.number(tactics.calendar.count)
        plot.y.span(0, 1.03 * (profiles.sum(axis=2).max() or 1))

        def behind(period: int, tactic: int) -> Selection:
            during = during_period(tactics, period)
            return replace(answer.selection(strategy), tactic=tactic, sequences=during.sequences)

        stack_tactics(plot, tactics, profiles[strategy], _tips(tactics.calendar.names, apa.number), behind)


def _tips(names: Sequence[str], write: Callable[[float], str]) -> Callable[[int, Tactic, float], str]:
    return lambda bar, tactic, amount: f"{names[bar]}\n{tactic.label}: {write(amount)}"
