"""Who uses which tactics, and when. Every mark's target is a Selection of the sequences behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
import pyqtgraph as pg

from app.figures import paint
from app.figures.base import Canvas, Figure
from app.figures.parts import dots, rows_plot, tactic_legend
from app.support.theme import tactic_colour
from core import apa
from core.answers.groups import GroupAnswer
from core.answers.shift import ShiftAnswer
from core.answers.students import pooled
from core.explore.selection import Selection
from core.tactics.tactics import Tactic
from core.wording.table import ResultColumn

SHAPES = ("o", "s", "t", "d", "t1", "+", "star", "x")  # to follow lines that cross without their colours
IN_FILE_ORDER = "The log has no times: early and late are by the order of its rows."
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


@dataclass(frozen=True, eq=False)
class EarlyToLate(Figure):
    shift: ShiftAnswer

    title = "The mix of tactics from early to late work"
    description = "Each student’s work is cut into equal parts. A line follows one tactic’s mean share across them."

    def draw(self, canvas: Canvas) -> None:
        tactics, parts, means = self.shift.tactics, self.shift.parts, self.shift.means
        if tactics.dataset.in_file_order:
            canvas.footnote(IN_FILE_ORDER)
        x, top = np.arange(len(parts)), 1.1 * means.max()
        labels = [paint.elide(tactic.label, 0.3 * canvas.width) for tactic in tactics]
        room = (max(map(paint.width, labels)) + 34) / max(1, canvas.width - 70)
        span = x[-1] / max(0.2, 0.92 - room)
        plot = canvas.plot("Part of each student’s work", "Mean share")
        canvas.percent(plot, "left")
        canvas.categories(plot, "bottom", parts, (canvas.width - 70) / span)
        plot.setRange(xRange=(-0.08 * span, 0.92 * span), yRange=(-0.03 * top, top), padding=0)
        heights = _apart(means[-1], 15 * top / max(1, canvas.height - 55), top)
        for tactic, label, line, height in zip(tactics, labels, means.T, heights, strict=True):
            colour, end = tactic_colour(tactic.colour), x[-1] + 22 * span / canvas.width
            plot.addItem(pg.PlotCurveItem(x, line, pen=pg.mkPen(colour, width=2.2), antialias=True))
            plot.addItem(pg.PlotCurveItem([x[-1], end], [line[-1], height], pen=pg.mkPen(colour), antialias=True))
            dots(canvas, plot, x, line, colour, SHAPES[tactic.index % len(SHAPES)])
            canvas.text(plot, end, height, label, (0, 0.5))
        index, part = np.divmod(np.arange(means.size), len(parts))
        canvas.marks(
            plot,
            part,
            means[part, index],
            tip=lambda i: f"{tactics[index[i]].label}\n{parts[part[i]]}: {apa.share(means[part[i], index[i]])}",
            target=lambda i: Selection(
                int(index[i]),
                sequences=np.flatnonzero(self.shift.part == part[i]),
                label=f"the {parts[part[i]].lower()} of each student’s work",
            ),
        )


@dataclass(frozen=True, eq=False)
class GroupShares(Figure):
    comparison: GroupAnswer

    title = "Use of tactics by group"
    description = "Each point is a student’s share of a tactic, and each lettered block the mean of a group."

    def draw(self, canvas: Canvas) -> None:
        groups, present, means = self.comparison.groups, self.comparison.present, self.comparison.means
        tactics, students = self.comparison.tactics, self.comparison.tactics.sequences.students
        mix = np.where(groups.codes[:, None] < 0, np.nan, tactics.mix)
        names = [groups.names[group] for group in present]
        letters = _initials(names)
        canvas.legend([(canvas.theme.text, letter, name) for letter, name in zip(letters, names, strict=True)])
        plot = canvas.plot("", "Share")
        slot, top = (canvas.width - 70) / len(tactics), 1.06 * np.nanmax(mix)
        canvas.percent(plot, "left")
        canvas.categories(plot, "bottom", [tactic.label for tactic in tactics], slot - 8)
        plot.setRange(xRange=(-0.5, len(tactics) - 0.5), yRange=(-0.04 * top, top), padding=0)
        width = 0.8 / len(present)
        offsets = width * (np.arange(len(present)) + 0.5) - 0.4
        place = np.full(len(groups.codes), np.nan)
        for group, offset in zip(present, offsets, strict=True):
            place[groups.codes == group] = offset
        # Steps of the golden ratio spread the points evenly, and the same way every time.
        place += 0.7 * width * (np.arange(len(place)) * 0.618034 % 1 - 0.5)
        for tactic in tactics:
            dots(canvas, plot, tactic.index + place, mix[:, tactic.index], tactic_colour(tactic.colour))
        index, student = np.divmod(np.arange(mix.size), len(place))
        shares = mix[student, index]
        canvas.marks(
            plot,
            index + place[student],
            shares,
            tip=lambda i: f"{students[student[i]]}\n{tactics[index[i]].label}: {apa.share(shares[i])}",
            target=lambda i: Selection(int(index[i]), (int(student[i]),)),
        )
        of, side = np.divmod(np.arange(means.size), len(present))
        x, y, wide, tall = (
            of + offsets[side],
            means[side, of],
            min(width, 18 / slot),
            13 * top / max(1, canvas.height - 35),
        )
        canvas.blocks(plot, x, y, wide, tall, [canvas.theme.text] * len(x), [letters[i] for i in side])
        canvas.marks(
            plot,
            x,
            y,
            width=wide,
            height=tall,
            tip=lambda i: f"Mean of {names[side[i]]}\n{tactics[of[i]].label}: {apa.share(y[i])}",
            target=lambda i: self.comparison.selection(present[side[i]], int(of[i])),
        )


def _initials(names: Sequence[str]) -> list[str]:
    """A letter per group: its own first, unless two groups would share one."""
    letters = [name[:1].upper() for name in names]
    return letters if len(set(letters)) == len(names) else [ascii_uppercase[sorted(names).index(n)] for n in names]


def _apart(heights: np.ndarray, gap: float, top: float) -> np.ndarray:
    """Heights for labels, in the same order but at least `gap` apart, and between 0 and `top`."""
    order = np.argsort(heights)
    steps = gap * np.arange(len(heights))
    lowest = np.maximum.accumulate(np.maximum(heights[order] - steps, gap / 2))
    return (np.minimum(lowest, top - gap / 2 - steps[-1]) + steps)[np.argsort(order)]
