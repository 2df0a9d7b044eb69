"""A picture for each check behind the verdict, and for a sweep."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg

from app.figures import paint
from app.figures.base import Canvas, Figure
from app.figures.parts import dots, guide, rows_plot, tactic_legend
from app.figures.scatter import prediction_figure
from app.support.theme import ink, mix, tactic_colour
from core import apa
from core.answers.ranking import setting_name
from core.evidence.model import ALPHA, RECURS, Chance, NewStudents, PreTest, Rival, SweepRow
from core.explore.selection import Selection
from core.search.model import Replication
from core.tactics.tactics import Tactic, Tactics
from core.wording import glossary
from core.wording.evidence import RIVALS
from core.wording.glossary import Statistic


def check_figure(key: str, tactics: Tactics) -> Figure | None:
    """The picture of the check with this key, once it is done. `tactics` are the leading collection's."""
    evidence, dataset = tactics.search.evidence, tactics.dataset
    simulated = dataset.simulated
    if key == "chance" and evidence.chance:
        return Shuffles(evidence.chance, simulated=simulated)
    if key == "new_students" and evidence.new_students and dataset.outcome:
        new, whose = evidence.new_students, "for students whose scores were hidden"
        # A ROC curve, like the AUC beside it, gives no credit for classes and covariates.
        predicted = new.predicted - new.reference if dataset.outcome.two_values else new.predicted
        return prediction_figure(dataset.actions.students, dataset.outcome, predicted, whose, simulated)
    if key == "rivals" and evidence.chance and evidence.chance.work_held:
        return RivalTests(evidence.chance, evidence.rivals, simulated=simulated)
    if key == "counting" and evidence.new_students:
        return PredictionSteps(evidence.new_students, simulated=simulated)
    if key == "pre_test" and evidence.pre_test:
        return PreTests(evidence.pre_test, simulated=simulated)
    if key == "replication" and evidence.replication:
        return FoundAgain(evidence.replication, tactics, simulated=simulated)
    return None


@dataclass(frozen=True, eq=False)
class Shuffles(Figure):
    chance: Chance

    title = "The real link against scrambled scores"
    description = "The bars show the links that scrambled scores gave. A real one beyond nearly all is hardly chance."
    size = (620, 260)

    def draw(self, canvas: Canvas) -> None:
        theme, observed = canvas.theme, self.chance.observed
        end = 1.08 * max(observed, self.chance.shuffles.max(), 1e-6)
        counts, edges = np.histogram(self.chance.shuffles, 40, (0, end))
        middles, width, top = (edges[:-1] + edges[1:]) / 2, edges[1], 1.2 * counts.max()
        plot = canvas.plot(glossary.LINK_STRENGTH.label, "Scrambles")
        plot.addItem(
            pg.BarGraphItem(x=middles, height=counts, width=0.88 * width, brush=theme.faint, pen=pg.mkPen(None))
        )
        plot.addItem(pg.PlotCurveItem([observed, observed], [0, top], pen=pg.mkPen(theme.accent, width=2.5)))
        canvas.text(plot, observed, top, "Real scores", (float(observed > end / 2), 0), theme.accent)
        plot.setRange(xRange=(0, end), yRange=(0, top), padding=0)
        filled = counts[counts > 0]
        canvas.marks(
            plot,
            middles[counts > 0],
            filled / 2,
            width=width,
            height=filled,
            tip=lambda i: f"{apa.counted(filled[i], 'scramble')} gave a link of about this strength",
        )
        real = f"Real scores: {glossary.LINK_STRENGTH.text(observed)}\n{glossary.LINK_STRENGTH.meaning}"
        canvas.marks(plot, observed, top / 2, width=width / 2, height=top, tip=lambda _: real)


@dataclass(frozen=True, eq=False)
class PredictionSteps(Figure):
    new: NewStudents

    title = "How well each step of the ladder predicts new students"
    description = (
        "Longer bars predict better. Tactics tell more than counting only if they lengthen the bar above them."
    )
    size = (620, 230)

    def draw(self, canvas: Canvas) -> None:
        theme, new = canvas.theme, self.new
        every = {
            "Work alone": (glossary.WORK_R2, new.work_r2, theme.faint),
            "Work and tactics": (glossary.NEW_STUDENT_R2, new.r2, theme.accent),
            "Work and counts": (glossary.COUNTING_R2, new.counting_r2, theme.faint),
            "Tactics too": (glossary.COMBINED_R2, new.combined_r2, theme.accent),
            "Pairs of actions too": (glossary.BEST_R2, new.best_r2, theme.faint),
        }
        steps = {name: step for name, step in every.items() if step[1] is not None}
        statistics, values, colours = zip(*steps.values(), strict=True)
        scores, plot = np.array(values), rows_plot(canvas, glossary.NEW_STUDENT_R2.label, list(steps))
        _bars(canvas, plot, scores, colours)
        guide(canvas, plot, [0, 0], [-0.5, len(scores) - 0.5])
        for row, score in enumerate(scores):
            canvas.text(plot, max(score, 0), row, apa.bounded(score), (0, 0.5))
        left, right = min(0, *scores), max(0.1, *scores)
        plot.setXRange(left, right + 0.12 * (right - left), padding=0.03)
        predicted = tuple(np.flatnonzero(np.isfinite(new.predicted)).tolist())
        canvas.marks(
            plot,
            scores / 2,
            range(len(scores)),
            width=abs(scores),
            height=0.6,
            tip=lambda i: f"{statistics[i].phrase(scores[i])}\n{statistics[i].meaning}",
            target=lambda _: Selection(students=predicted, label="the students who were predicted"),
        )


@dataclass(frozen=True, eq=False)
class PreTests(Figure):
    pre_test: PreTest

    title = "The chance check, allowing for the pre-test in each way"
    description = "A link counts as more than prior knowledge only if every bar passes the dashed line."
    size = (620, 190)

    def draw(self, canvas: Canvas) -> None:
        ways = {"Gain": glossary.GAIN_P, "Post-test, same pre-test": glossary.POST_P, "Standing": glossary.STANDING_P}
        tests = zip(ways, ways.values(), self.pre_test.p_values, strict=False)
        _p_bars(canvas, list(tests))


@dataclass(frozen=True, eq=False)
class RivalTests(Figure):
    chance: Chance
    rivals: Sequence[Rival]

    title = "The chance check, with other explanations taken away"
    description = "A link is claimed only if every bar passes the dashed line."
    size = (620, 190)

    def draw(self, canvas: Canvas) -> None:
        others = [(RIVALS[rival.kind], glossary.RIVAL_P, rival.p) for rival in self.rivals]
        _p_bars(canvas, [("With equal work", glossary.P, self.chance.p), *others])


@dataclass(frozen=True, eq=False)
class FoundAgain(Figure):
    """A mark's target is a Selection of its tactic."""

    replication: Replication
    tactics: Sequence[Tactic]

    title = "Each tactic’s agreement between separate searches"
    description = "Bars are means, and points single comparisons. A tactic that passes the dashed line was found again."

    @property
    def size(self) -> tuple[int, int]:
        return 620, 90 + 30 * len(self.tactics)

    def draw(self, canvas: Canvas) -> None:
        means, runs, rows = self.replication.per_tactic, self.replication.agreement, np.arange(len(self.tactics))
        plot = rows_plot(canvas, glossary.AGREEMENT.label, [tactic.label for tactic in self.tactics])
        _bars(canvas, plot, means, [tactic_colour(tactic.colour) for tactic in self.tactics])
        dots(canvas, plot, runs.ravel(), np.tile(rows, len(runs)), canvas.theme.text)
        guide(canvas, plot, [self.replication.threshold] * 2, [-0.5, len(rows) - 0.5])
        plot.setXRange(0, 1, padding=0.03)
        canvas.marks(
            plot,
            means / 2,
            rows,
            width=means,
            height=0.6,
            tip=lambda i: (
                f"{self.tactics[i].label}\n{glossary.AGREEMENT.phrase(means[i])}\n{glossary.AGREEMENT.meaning}"
            ),
            target=Selection,
        )


@dataclass(frozen=True, eq=False)
class Recurrence(Figure):
    """A mark's target is a Selection of its tactic."""

    sweep: Sequence[SweepRow]
    tactics: Sequence[Tactic]

    title = "Whether each tactic recurs at other settings"
    description = "Each cell is a tactic’s overlap with its match at that setting; a tick marks those found again."

    @property
    def size(self) -> tuple[int, int]:
        return 620, 90 + 26 * len(self.sweep)

    def draw(self, canvas: Canvas) -> None:
        theme, values = canvas.theme, np.concatenate([row.recurrence for row in self.sweep])
        settings = [setting_name(row.coding) for row in self.sweep]
        y, x = np.divmod(np.arange(len(values)), len(self.tactics))
        labels, room = [tactic.label for tactic in self.tactics], 0.7 * canvas.width / len(self.tactics)
        if max(map(paint.width, labels)) > room:
            labels = [str(tactic.index + 1) for tactic in self.tactics]
            tactic_legend(canvas, self.tactics)
        plot = rows_plot(canvas, "", settings, grid="")
        canvas.categories(plot, "bottom", labels, room)
        fills = [mix(theme.subtle, theme.accent, value**2) for value in values]
        plot.addItem(pg.BarGraphItem(x=x, y=y, width=0.96, height=0.9, brushes=fills, pen=pg.mkPen(None)))
        for column, row, value, fill in zip(x, y, values, fills, strict=True):
            canvas.text(plot, column, row, apa.bounded(value) + " ✓" * int(value >= RECURS), colour=ink(fill))
        plot.setXRange(-0.5, len(self.tactics) - 0.5, padding=0)
        canvas.marks(
            plot,
            x,
            y,
            width=0.96,
            height=0.9,
            tip=lambda i: f"{self.tactics[x[i]].label}\n{settings[y[i]]}\n{glossary.RECURRENCE.meaning}",
            target=lambda i: Selection(int(x[i])),
        )


def _bars(canvas: Canvas, plot: Any, lengths: np.ndarray, colours: Sequence[str]) -> None:
    rows = np.arange(len(lengths))
    height = min(0.6, 24 * np.ptp(plot.viewRange()[1]) / max(1, canvas.height - 50))
    plot.addItem(pg.BarGraphItem(x0=0, x1=lengths, y=rows, height=height, brushes=colours, pen=pg.mkPen(None)))


def _p_bars(canvas: Canvas, tests: Sequence[tuple[str, Statistic, float]]) -> None:
    """A row for each test: its name, what its p means, and that p."""
    names, statistics, p = zip(*tests, strict=True)
    theme, lengths, needed = canvas.theme, -np.log10(p), -np.log10(ALPHA)
    plot = rows_plot(canvas, "p (further right is harder to put down to chance)", names)
    _bars(canvas, plot, lengths, [theme.accent if value <= ALPHA else theme.faint for value in p])
    guide(canvas, plot, [needed, needed], [-0.5, len(p) - 0.5])
    ticks = {1: "1", ALPHA: ".05", 0.01: ".01", 0.001: ".001"}
    plot.getAxis("bottom").setTicks([[(-np.log10(value), text) for value, text in ticks.items()]])
    plot.setXRange(0, max(3, *lengths) + 0.2, padding=0.02)
    tips = [f"{statistic.phrase(value)}\n{statistic.meaning}" for statistic, value in zip(statistics, p, strict=True)]
    canvas.marks(plot, lengths / 2, range(len(p)), width=lengths, height=0.6, tip=tips.__getitem__)
