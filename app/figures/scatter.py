"""Students as points: the outcome against a prediction, or against a tactic's share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg

from app.figures import paint
from app.figures.base import Canvas, Figure
from app.figures.parts import dots, guide
from app.support.theme import tactic_colour
from core.answers.students import outcome_statistic, trend
from core.data.students import Outcome
from core.explore.selection import Selection
from core.stats.predictor import roc_curve
from core.tactics.tactics import Tactic
from core.wording import glossary


def prediction_figure(
    students: Sequence[str], outcome: Outcome, predicted: np.ndarray, whose: str, simulated: bool
) -> Figure:
    kind = RocCurve if outcome.two_values else PredictedActual
    return kind(students, outcome, predicted, whose, simulated=simulated)


@dataclass(frozen=True, eq=False)
class PredictedActual(Figure):
    """Arrays are per student. A mark's target is a Selection of its student."""

    students: Sequence[str]
    outcome: Outcome
    predicted: np.ndarray
    whose: str  # such as "for students whose scores were hidden"

    @property
    def title(self) -> str:
        return f"Predicted against actual {self.outcome.name}, {self.whose}"

    @property
    def description(self) -> str:
        return "Each point is a student. If every prediction were right, all would lie on the dashed line."

    def draw(self, canvas: Canvas) -> None:
        name, actual = self.outcome.name, self.outcome.values
        plot = canvas.plot(f"Predicted {name}", f"Actual {name}", grid="xy")
        # One range for both axes, so that predictions that hardly vary look it.
        both = np.concatenate([self.predicted, actual])
        ends = np.nanmin(both), np.nanmax(both)
        guide(canvas, plot, ends, ends)
        plot.setRange(xRange=ends, yRange=ends, padding=0.06)
        dots(canvas, plot, self.predicted, actual, canvas.theme.accent)
        canvas.marks(plot, self.predicted, actual, tip=self._tip, target=lambda i: Selection(students=(i,)))

    def _tip(self, student: int) -> str:
        return (
            f"{self.students[student]}\n{self._actual(student)}\n{glossary.PREDICTED.phrase(self.predicted[student])}"
        )

    def _actual(self, student: int) -> str:
        return outcome_statistic(self.outcome).phrase(self.outcome.values[student])


@dataclass(frozen=True, eq=False)
class RocCurve(PredictedActual):
    """For an outcome with two values. Each mark is a student, where the bar is just low enough to pass them."""

    @property
    def title(self) -> str:
        return f"ROC curve for {self.outcome.name}, {self.whose}"

    @property
    def description(self) -> str:
        return (
            "The nearer the top left corner, the better the two outcomes are told apart. The dashed line is guessing."
        )

    def draw(self, canvas: Canvas) -> None:
        known = np.flatnonzero(np.isfinite(self.predicted + self.outcome.values))
        false, true = roc_curve(self.outcome.values[known], self.predicted[known])
        plot = canvas.plot("Lower outcomes predicted to be higher", "Higher ones found", grid="xy")
        for side in ("bottom", "left"):
            canvas.percent(plot, side)
        guide(canvas, plot, [0, 1], [0, 1])
        plot.addItem(pg.PlotCurveItem(false, true, pen=pg.mkPen(canvas.theme.accent, width=2.5)))
        plot.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
        step = 1 + np.unique(-self.predicted[known], return_inverse=True)[1]
        canvas.marks(
            plot,
            false[step],
            true[step],
            tip=lambda i: f"{self.students[known[i]]}\n{self._actual(known[i])}",
            target=lambda i: Selection(students=(int(known[i]),)),
        )


@dataclass(frozen=True, eq=False)
class SharesAgainstOutcome(Figure):
    """A small plot per tactic. A mark's target is a Selection of its student and that tactic."""

    students: Sequence[str]
    outcome: Outcome
    tactics: Sequence[Tactic]
    mix: np.ndarray  # (students, tactics)

    description = (
        "Each point is a student, and a dashed line their trend. Shares sum to 100%, so a slope means more of one "
        "tactic in place of others."
    )

    @property
    def title(self) -> str:
        return f"Each tactic’s share against {self.outcome.name}"

    @property
    def size(self) -> tuple[int, int]:
        return 620, 30 + 190 * self.rows(620)

    def rows(self, width: int) -> int:
        return math.ceil(len(self.tactics) / max(1, width // 230))

    def draw(self, canvas: Canvas) -> None:
        columns = math.ceil(len(self.tactics) / self.rows(canvas.width))
        label = outcome_statistic(self.outcome).label
        for tactic in self.tactics:
            row, column = divmod(tactic.index, columns)
            name = paint.elide(tactic.label, canvas.width / columns - 64, 12)
            self._draw_one(
                canvas, canvas.plot(name, "" if column else label, row=row, column=column, grid="xy"), tactic
            )

    def _draw_one(self, canvas: Canvas, plot: Any, tactic: Tactic) -> None:
        shares, values, outcome = self.mix[:, tactic.index], self.outcome.values, outcome_statistic(self.outcome)
        canvas.percent(plot, "bottom")
        dots(canvas, plot, shares, values, tactic_colour(tactic.colour))
        if line := trend(shares, values):
            guide(canvas, plot, *line)
        plot.setYRange(np.nanmin(values), np.nanmax(values), padding=0.06)
        canvas.marks(
            plot,
            shares,
            values,
            tip=lambda i: (
                f"{self.students[i]}\n{glossary.STUDENT_SHARE.phrase(shares[i])}\n{outcome.phrase(values[i])}"
            ),
            target=lambda i: Selection(tactic.index, (i,)),
        )
