"""Who uses which tactics, and when. Every mark's target is a Selection of the sequences behind it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.figures import paint
from app.figures.base import Canvas, Figure
from app.figures.parts import IN_FILE_ORDER, rows_plot, tactic_legend
from app.support.theme import tactic_colour
from core import apa
from core.answers.students import pooled
from core.explore.selection import Selection
from core.tactics.tactics import Tactic
from core.wording.table import ResultColumn

COLUMN = 13  # pixels: the narrowest bar that can still carry a tactic's number


@dataclass(frozen=True, eq=False)
class Mixes(Figure):
    students: Sequence[str]
    tactics: Sequence[Tactic]
    mix: np.ndarray  # (students, tactics)
    by: ResultColumn  # a number per student to sort by; those without one come last

    title = "Each student’s mix of tactics"
    description = "Each column is a student, or the mean of a few neighbours where there are many, split by tactic."

    def draw(self, canvas: Canvas) -> None:
        order = np.argsort(self.by.values, kind="stable")
        order = order[~np.isnan(self.mix[order, 0])]
        edges, means = pooled(self.mix[order], max(1, (canvas.width - 70) // COLUMN))
        what = "Students" if edges[1] == 1 else f"Students, {edges[1]} to a column,"
        unknown = ", then those with none" if np.isnan(np.take(self.by.values, order)).any() else ""
        tactic_legend(canvas, self.tactics)
        plot = canvas.plot(
            f"{what} from lowest to highest: {self.by.statistic.label}{unknown}", "Share of their sequences", grid=""
        )
        canvas.percent(plot, "left")
        plot.setRange(xRange=(-0.5, len(means) - 0.5), yRange=(0, 1), padding=0.01)
        values = [self.by.text(student) for student in order[(edges[:-1] + edges[1:] - 1) // 2]]
        step = int(len(values) * (max(map(paint.width, values)) + 10) / max(1, canvas.width - 70)) + 1
        plot.getAxis("bottom").setTicks([list(enumerate(values))[step // 2 : len(values) - step // 2 : step]])
        x, tactic = np.nonzero(means > 1e-4)
        share, y = means[x, tactic], (means.cumsum(axis=1) - means / 2)[x, tactic]
        canvas.blocks(
            plot,
            x,
            y,
            0.9,
            share,
            [tactic_colour(self.tactics[t].colour) for t in tactic.tolist()],
            [str(t + 1) for t in tactic],
        )

        def who(mark: int) -> tuple[int, ...]:
            return tuple(order[edges[x[mark]] : edges[x[mark] + 1]].tolist())

        canvas.marks(
            plot,
            x,
            y,
            width=0.9,
            height=share,
            tip=lambda i: f"{self._name(who(i))}\n{self.tactics[tactic[i]].label}: {apa.share(share[i])}",
            target=lambda i: Selection(int(tactic[i]), who(i), label=self._name(who(i)) if len(who(i)) > 1 else ""),
        )

    def _name(self, students: tuple[int, ...]) -> str:
        about, first, last = self.by.statistic.label, self.by.text(students[0]), self.by.text(students[-1])
        if len(students) == 1:
            return f"{self.students[students[0]]} ({about} {first})"
        return f"{len(students)} students ({about} {first} to {last})"


@dataclass(frozen=True, eq=False)
class Timeline(Figure):
    name: str
    student: int
    tactics: Sequence[Tactic]
    sequences: np.ndarray  # the student's, in order
    taken_by: np.ndarray  # the tactic of each
    in_file_order: bool = False

    description = "Work runs from left to right. The taller a bar, the more of that stretch of work its tactic holds."

    @property
    def title(self) -> str:
        return f"Timeline of {self.name}"

    @property
    def size(self) -> tuple[int, int]:
        return 620, 80 + 34 * len(self.tactics)

    def draw(self, canvas: Canvas) -> None:
        if not len(self.sequences):
            canvas.message("This student has no sequence at this level.")
            return
        if self.in_file_order:
            canvas.footnote(IN_FILE_ORDER)
        edges, means = pooled(self.taken_by[:, None] == np.arange(len(self.tactics)), max(1, canvas.width // COLUMN))
        label = "Sequences, in the order they began" + (f" ({edges[1]} to a bar)" if edges[1] > 1 else "")
        plot = rows_plot(canvas, label, [tactic.label for tactic in self.tactics], grid="")
        plot.setXRange(0.5, edges[-1] + 0.5, padding=0.005)
        if edges[-1] <= 12:
            plot.getAxis("bottom").setTicks([[(number, str(number)) for number in range(1, edges[-1] + 1)]])
        lanes = np.arange(len(self.tactics))
        canvas.blocks(plot, (edges[-1] + 1) / 2, lanes, edges[-1], 0.9, [canvas.theme.subtle] * len(lanes))
        run, tactic = np.nonzero(means)
        start, end, share = edges[run], edges[run + 1], means[run, tactic]
        x, width, height = (start + end + 1) / 2, 0.88 * (end - start), 0.9 * share
        canvas.blocks(
            plot,
            x,
            tactic + 0.45 - height / 2,
            width,
            height,
            [tactic_colour(self.tactics[t].colour) for t in tactic.tolist()],
        )

        def stretch(mark: int) -> str:
            first, last = apa.count(start[mark] + 1), apa.count(end[mark])
            return f"sequence {first}" if first == last else f"sequences {first} to {last}"

        canvas.marks(
            plot,
            x,
            tactic,
            width=width,
            height=0.9,
            tip=lambda i: f"{self.tactics[tactic[i]].label}\n{apa.share(share[i])} of {stretch(i)}",
            target=lambda i: Selection(
                int(tactic[i]), (self.student,), sequences=self.sequences[start[i] : end[i]], label=stretch(i)
            ),
        )
