"""Who uses which tactics, and when. Every mark's target is a Selection of the sequences behind it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.parts import IN_FILE_ORDER, stack_tactics, tactic_key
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
        edges, means = pooled(self.mix[order], max(1, int(canvas.width - 70) // COLUMN))
        what = "students" if edges[1] == 1 else f"students, {edges[1]} to a column,"
        unknown = ", then those with none" if np.isnan(np.take(self.by.values, order)).any() else ""
        tactic_key(canvas, self.tactics)
        across = f"{self.by.statistic.label} ({what} from lowest to highest{unknown})"
        plot = canvas.plot(across, "Share of their sequences", grid="")
        plot.x.span(-0.5, len(means) - 0.5, padding=0.01)
        plot.x.ticks = list(enumerate(map(self.by.text, order[(edges[:-1] + edges[1:] - 1) // 2])))
        plot.y.span_shares()

        def who(column: int) -> tuple[int, ...]:
            return tuple(order[edges[column] : edges[column + 1]].tolist())

        def tip(column: int, tactic: Tactic, share: float) -> str:
            return f"{self._name(who(column))}\n{tactic.label}: {apa.share(share)}"

        def behind(column: int, tactic: int) -> Selection:
            return Selection(tactic, who(column), label=self._name(who(column)) if len(who(column)) > 1 else "")

        stack_tactics(plot, self.tactics, means, tip, behind)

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

    def height_at(self, width: int) -> int:
        return 46 + 34 * len(self.tactics)

    def draw(self, canvas: Canvas) -> None:
        if not len(self.sequences):
            canvas.message("This student has no sequence at this level.")
            return
        if self.in_file_order:
            canvas.footnote(IN_FILE_ORDER)
        edges, means = pooled(
            self.taken_by[:, None] == np.arange(len(self.tactics)), max(1, int(canvas.width) // COLUMN)
        )
        label = "Sequences, in the order they began" + (f" ({edges[1]} to a bar)" if edges[1] > 1 else "")
        plot = canvas.rows_plot(label, [tactic.label for tactic in self.tactics], grid="")
        plot.x.span(0.5, edges[-1] + 0.5, padding=0.005)
        plot.x.is_whole = True
        lanes = np.arange(len(self.tactics))
        plot.blocks((edges[-1] + 1) / 2, lanes, edges[-1], 0.9, canvas.theme.subtle)
        run, tactic = np.nonzero(means)
        start, end, share = edges[run], edges[run + 1], means[run, tactic]
        x, width, height = (start + end + 1) / 2, 0.88 * (end - start), 0.9 * share
        plot.blocks(
            x,
            tactic + 0.45 - height / 2,
            width,
            height,
            [canvas.surface.stroke(tactic_colour(self.tactics[each].colour)) for each in tactic.tolist()],
        )

        def stretch(mark: int) -> str:
            first, last = apa.count(start[mark] + 1), apa.count(end[mark])
            return f"sequence {first}" if first == last else f"sequences {first} to {last}"

        plot.marks(
            x,
            tactic,
            width=width,
            height=0.9,
            tip=lambda i: f"{self.tactics[tactic[i]].label}\n{apa.share(share[i])} of {stretch(i)}",
            target=lambda i: Selection(
                int(tactic[i]), (self.student,), sequences=self.sequences[start[i] : end[i]], label=stretch(i)
            ),
        )
