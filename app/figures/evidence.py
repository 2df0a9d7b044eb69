"""A picture for each check behind the verdict, and for a sweep."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.parts import tactic_key
from app.figures.plot import Plot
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
    scored = np.flatnonzero(np.isfinite(dataset.outcome.values)).tolist() if dataset.outcome else []
    tested = Selection(students=tuple(scored), label="the students who were tested")
    if key == "chance" and evidence.chance:
        return Shuffles(evidence.chance, tested, simulated=simulated)
    if key == "new_students" and evidence.new_students and dataset.outcome:
        new, whose = evidence.new_students, "for students whose scores were hidden"
        # A ROC curve, like the AUC beside it, gives no credit for classes and covariates.
        predicted = new.predicted - new.reference if dataset.outcome.two_values else new.predicted
        return prediction_figure(dataset.actions.students, dataset.outcome, predicted, whose, simulated)
    if key == "rivals" and evidence.chance and evidence.chance.work_held:
        return RivalTests(evidence.chance, evidence.rivals, tested, simulated=simulated)
    if key == "counting" and evidence.new_students:
        return PredictionSteps(evidence.new_students, simulated=simulated)
    if key == "pre_test" and evidence.pre_test:
        return PreTests(evidence.pre_test, tested, simulated=simulated)
    if key == "replication" and evidence.replication:
        return FoundAgain(evidence.replication, tactics, simulated=simulated)
    return None


@dataclass(frozen=True, eq=False)
class Shuffles(Figure):
    chance: Chance
    tested: Selection

    title = "The real link against scrambled scores"
    description = "The bars show the links that scrambled scores gave. A real one beyond nearly all is hardly chance."
    height = 240

    def draw(self, canvas: Canvas) -> None:
        theme, observed = canvas.theme, self.chance.observed
        end = 1.08 * max(observed, self.chance.shuffles.max(), 1e-6)
        counts, edges = np.histogram(self.chance.shuffles, 40, (0, end))
        middles, width, top = (edges[:-1] + edges[1:]) / 2, edges[1], 1.2 * counts.max()
        plot = canvas.plot(glossary.LINK_STRENGTH.label, "Scrambles")
        plot.x.span(0, end)
        plot.y.span(0, top)
        plot.blocks(middles, counts / 2, 0.88 * width, counts, theme.faint)
        plot.line([observed, observed], [0, top], theme.accent, 2.5)
        plot.text(observed, 0.94 * top, "Real scores", theme.accent, anchor=float(observed > end / 2))
        filled = counts[counts > 0]
        plot.marks(
            middles[counts > 0],
            filled / 2,
            width=width,
            height=filled,
            tip=lambda i: f"{apa.counted(filled[i], 'scramble')} gave a link of about this strength",
            target=lambda _: self.tested,
        )
        real = f"Real scores: {glossary.LINK_STRENGTH.text(observed)}\n{glossary.LINK_STRENGTH.meaning}"
        plot.marks(observed, top / 2, width=width / 2, height=top, tip=lambda _: real, target=lambda _: self.tested)


@dataclass(frozen=True, eq=False)
class PredictionSteps(Figure):
    new: NewStudents

    title = "How well work, counts and tactics predict new students"
    description = (
        "Longer bars predict better. Tactics tell more than counting only if they lengthen the bar above them."
    )
    height = 210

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
        scores, plot = np.array(values), canvas.rows_plot(glossary.NEW_STUDENT_R2.label, list(steps))
        _bars(plot, scores, colours)
        plot.guide([0, 0], [-0.5, len(scores) - 0.5])
        for row, score in enumerate(scores):
            plot.text(max(score, 0), row, apa.bounded(score), anchor=0)
        left, right = min(0, *scores), max(0.1, *scores)
        plot.x.span(left, right + 0.2 * (right - left), padding=0.03)
        predicted = tuple(np.flatnonzero(np.isfinite(new.predicted)).tolist())
        plot.marks(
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
    tested: Selection

    title = "The chance check, allowing for the pre-test in each way"
    description = "A link counts as more than prior knowledge only if every bar passes the dashed line."
    height = 150

    def draw(self, canvas: Canvas) -> None:
        ways = {"Gain": glossary.GAIN_P, "Post-test, same pre-test": glossary.POST_P, "Standing": glossary.STANDING_P}
        tests = zip(ways, ways.values(), self.pre_test.p_values, strict=False)
        _p_bars(canvas, list(tests), self.tested)


@dataclass(frozen=True, eq=False)
class RivalTests(Figure):
    chance: Chance
    rivals: Sequence[Rival]
    tested: Selection

    title = "The chance check, with other explanations taken away"
    description = "A link is claimed only if every bar passes the dashed line."
    height = 150

    def draw(self, canvas: Canvas) -> None:
        others = [(RIVALS[rival.kind], glossary.RIVAL_P, rival.p) for rival in self.rivals]
        _p_bars(canvas, [("With equal work", glossary.P, self.chance.p), *others], self.tested)


@dataclass(frozen=True, eq=False)
class FoundAgain(Figure):
    """A mark's target is a Selection of its tactic."""

    replication: Replication
    tactics: Sequence[Tactic]

    title = "Each tactic’s agreement between separate searches"
    description = "Bars are means, and points single comparisons. A tactic that passes the dashed line was found again."

    def height_at(self, width: int) -> int:
        return 50 + 30 * len(self.tactics)

    def draw(self, canvas: Canvas) -> None:
        means, runs, rows = self.replication.per_tactic, self.replication.agreement, np.arange(len(self.tactics))
        colours = [
            canvas.theme.faint if canvas.surface.is_grey else tactic_colour(each.colour) for each in self.tactics
        ]
        plot = canvas.rows_plot(glossary.AGREEMENT.label, [tactic.label for tactic in self.tactics])
        _bars(plot, means, colours)
        plot.dots(runs.ravel(), np.tile(rows, len(runs)), canvas.theme.text)
        plot.guide([self.replication.threshold] * 2, [-0.5, len(rows) - 0.5])
        plot.x.span(0, 1, padding=0.03)
        plot.marks(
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
    description = "Each cell is a tactic’s overlap with its match at that setting; a star marks those found again."

    def height_at(self, width: int) -> int:
        return 40 + 26 * len(self.sweep)

    def draw(self, canvas: Canvas) -> None:
        theme, values = canvas.theme, np.concatenate([row.recurrence for row in self.sweep])
        settings = [setting_name(row.coding) for row in self.sweep]
        y, x = np.divmod(np.arange(len(values)), len(self.tactics))
        tactic_key(canvas, self.tactics)
        plot = canvas.rows_plot("Tactic", settings, grid="")
        plot.x.number(len(self.tactics))
        fills = [mix(theme.subtle, theme.accent, value**2) for value in values]
        plot.blocks(x, y, 0.96, 0.9, fills)
        for column, row, value, fill in zip(x, y, values, fills, strict=True):
            plot.text(column, row, apa.bounded(value) + "*" * int(value >= RECURS), ink(fill))
        plot.marks(
            x,
            y,
            width=0.96,
            height=0.9,
            tip=lambda i: f"{self.tactics[x[i]].label}\n{settings[y[i]]}\n{glossary.RECURRENCE.meaning}",
            target=lambda i: Selection(int(x[i])),
        )


def _bars(plot: Plot, lengths: np.ndarray, colours: Sequence[str]) -> None:
    plot.blocks(lengths / 2, range(len(lengths)), abs(lengths), 0.6 if len(lengths) > 2 else 0.4, colours)


def _p_bars(canvas: Canvas, tests: Sequence[tuple[str, Statistic, float]], tested: Selection) -> None:
    """A row for each test: its name, what its p means, and that p."""
    names, statistics, p = zip(*tests, strict=True)
    theme, lengths, needed = canvas.theme, -np.log10(p), -np.log10(ALPHA)
    passed = mix(theme.surface, theme.accent, 0.6)  # light enough for the dashed line to show on it
    plot = canvas.rows_plot("p (further right is harder to put down to chance)", names)
    _bars(plot, lengths, [passed if value <= ALPHA else theme.border for value in p])
    plot.guide([needed, needed], [-0.5, len(p) - 0.5])
    ticks = {1: "1", ALPHA: ".05", 0.01: ".01", 0.001: ".001"}
    plot.x.ticks = [(-np.log10(value), text) for value, text in ticks.items()]
    plot.x.span(0, max(3, *lengths) + 0.2, padding=0.02)
    tips = [f"{statistic.phrase(value)}\n{statistic.meaning}" for statistic, value in zip(statistics, p, strict=True)]
    plot.marks(lengths / 2, range(len(p)), width=lengths, height=0.6, tip=tips.__getitem__, target=lambda _: tested)
