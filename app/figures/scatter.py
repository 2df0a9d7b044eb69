"""Students as points: the outcome against a prediction, or against a tactic's share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.figures.base import Figure
from app.figures.canvas import Canvas, columns_for
from app.figures.plot import Plot
from app.support.theme import tactic_colour
from core.answers.students import outcome_statistic, trend
from core.data.students import Outcome
from core.explore.selection import Selection
from core.stats.predictor import roc_curve
from core.tactics.tactics import Tactic
from core.wording import glossary

NARROWEST = 170  # pixels, of one of several plots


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
        plot.guide(ends, ends)
        for axis in (plot.x, plot.y):
            axis.span(*ends, padding=0.06)
        plot.dots(self.predicted, actual, canvas.theme.accent)
        plot.marks(self.predicted, actual, tip=self._tip, target=lambda i: Selection(students=(i,)))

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
        for axis in (plot.x, plot.y):
            axis.span_shares(padding=0.04)
        plot.guide([0, 1], [0, 1])
        plot.line(false, true, canvas.theme.accent, 2.5)
        step = 1 + np.unique(-self.predicted[known], return_inverse=True)[1]
        plot.marks(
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

    def height_at(self, width: int) -> int:
        return 180 * math.ceil(len(self.tactics) / columns_for(len(self.tactics), width, NARROWEST))

    def draw(self, canvas: Canvas) -> None:
        columns, label = columns_for(len(self.tactics), canvas.width, NARROWEST), outcome_statistic(self.outcome).label
        for tactic, panel in zip(
            self.tactics, canvas.panels([each.label for each in self.tactics], columns), strict=True
        ):
            panel.require(140)
            self._draw_one(panel.plot("Share", "" if tactic.index % columns else label, grid="xy"), tactic)

    def _draw_one(self, plot: Plot, tactic: Tactic) -> None:
        shares, values, outcome = self.mix[:, tactic.index], self.outcome.values, outcome_statistic(self.outcome)
        plot.x.is_percent = True
        plot.x.span(np.nanmin(shares), np.nanmax(shares), padding=0.06)
        plot.dots(shares, values, tactic_colour(tactic.colour))
        if line := trend(shares, values):
            plot.guide(*line)
        plot.y.span(np.nanmin(values), np.nanmax(values), padding=0.06)
        plot.marks(
            shares,
            values,
            tip=lambda i: (
                f"{self.students[i]}\n{glossary.STUDENT_SHARE.phrase(shares[i])}\n{outcome.phrase(values[i])}"
            ),
            target=lambda i: Selection(tactic.index, (i,)),
        )
