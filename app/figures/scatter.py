"""Students as points: the outcome against a prediction, or against a tactic's share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.figures.base import Canvas, Figure
from app.figures.parts import dots, guide
from app.theme import tactic_colour
from core.actions.model import Outcome
from core.describe import glossary
from core.describe.names import Tactic
from core.describe.selection import Selection
from core.describe.students import outcome_statistic, trend


@dataclass(frozen=True, eq=False)
class PredictedActual(Figure):
    """Arrays are per student. A mark's target is a Selection of its student."""

    students: Sequence[str]
    outcome: Outcome
    predicted: np.ndarray
    whose: str  # such as "for students the search never saw"

    @property
    def title(self) -> str:
        return f"Predicted against actual {self.outcome.name}, {self.whose}"

    @property
    def description(self) -> str:
        return "Each point is a student. If every prediction were right, all would lie on the dashed line."

    def draw(self, canvas: Canvas) -> None:
        name, actual = self.outcome.name, self.outcome.values
        plot = canvas.plot(f"Predicted {name}", f"Actual {name}", grid="xy")
        known = self.predicted[np.isfinite(self.predicted + actual)]
        if len(known):
            guide(canvas, plot, [known.min(), known.max()], [known.min(), known.max()])
        dots(canvas, plot, self.predicted, actual, canvas.theme.accent)
        canvas.marks(plot, self.predicted, actual, tip=self._tip, target=lambda i: Selection(students=(i,)))

    def _tip(self, student: int) -> str:
        actual = outcome_statistic(self.outcome).phrase(self.outcome.values[student])
        return f"{self.students[student]}\n{actual}\n{glossary.PREDICTED.phrase(self.predicted[student])}"


@dataclass(frozen=True, eq=False)
class ShareAgainstOutcome(Figure):
    """A mark's target is a Selection of its student and the tactic."""

    students: Sequence[str]
    outcome: Outcome
    tactic: Tactic
    mix: np.ndarray  # (students, tactics)

    @property
    def title(self) -> str:
        return f"Share of “{self.tactic.name}” against {self.outcome.name}"

    @property
    def description(self) -> str:
        return (
            "Each point is a student, and the dashed line is their trend. Shares sum to 100%, so a slope means more of "
            "this tactic in place of others."
        )

    def draw(self, canvas: Canvas) -> None:
        tactic, outcome = self.tactic, outcome_statistic(self.outcome)
        shares, values = self.mix[:, tactic.index], self.outcome.values
        plot = canvas.plot(f"Share of {tactic.label}", outcome.label, grid="xy")
        canvas.percent(plot, "bottom")
        if line := trend(shares, values):
            guide(canvas, plot, *line)
        dots(canvas, plot, shares, values, tactic_colour(tactic.index))
        canvas.marks(
            plot,
            shares,
            values,
            tip=lambda i: (
                f"{self.students[i]}\n{glossary.STUDENT_SHARE.phrase(shares[i])}\n{outcome.phrase(values[i])}"
            ),
            target=lambda i: Selection(tactic.index, (i,)),
        )
