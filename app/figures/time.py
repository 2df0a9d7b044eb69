"""Tactics over time."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from app.figures import paint
from app.figures.base import Canvas, Figure
from app.figures.parts import IN_FILE_ORDER, dots, numbered_axis, rows_plot, tactic_legend
from app.support.theme import HUES, ink, mix, tactic_colour
from core import apa
from core.answers.periods import ActivityAnswer, PeriodAnswer
from core.answers.succession import SuccessionAnswer
from core.evidence.model import ALPHA
from core.explore.selection import Selection

SHAPES = ("o", "s", "t", "d", "t1", "+", "star", "x")  # to follow lines that cross without their colours
MOST_DOTTED = 30  # periods


@dataclass(frozen=True, eq=False)
class PeriodLines(Figure):
    """A line per tactic or, by group, a plot per tactic with a line per group."""

    answer: PeriodAnswer

    description = "Lines are means over students, and bands their 95% intervals."

    @property
    def title(self) -> str:
        return self.answer.table.title

    @property
    def size(self) -> tuple[int, int]:
        return (
            (620, 340)
            if len(self.answer.groups) == 1
            else (620, 70 + 170 * math.ceil(len(self.answer.tactics.ways) / 2))
        )

    def draw(self, canvas: Canvas) -> None:
        answer, ways, axis = self.answer, self.answer.tactics.ways, self.answer.tactics.calendar.axis
        what = "Share" if answer.as_shares else "Sequences per student"
        if answer.tactics.dataset.in_file_order:
            canvas.footnote(IN_FILE_ORDER)
        if len(answer.groups) == 1:
            canvas.legend([(tactic_colour(way.colour), way.label.split(" ")[0].rstrip("."), way.name) for way in ways])
            lines = [(0, way.index, tactic_colour(way.colour)) for way in ways]
            self._draw_lines(canvas, canvas.plot(axis, what), lines, canvas.width)
            return
        canvas.footnote(f"{axis}.")
        hues = list(HUES.values())
        canvas.legend([(hue, "", name) for hue, name in zip(hues, answer.groups, strict=False)])
        columns = math.ceil(len(ways) / math.ceil(len(ways) / max(1, canvas.width // 240)))
        for way in ways:
            row, column = divmod(way.index, columns)
            plot = canvas.plot(
                paint.elide(way.label, canvas.width / columns - 64, 12), "" if column else what, row=row, column=column
            )
            self._draw_lines(
                canvas,
                plot,
                [(group, way.index, hues[group]) for group in range(len(answer.groups))],
                canvas.width // columns,
            )

    def _draw_lines(self, canvas: Canvas, plot: Any, lines: list[tuple[int, int, str]], width: int) -> None:
        """Each line is a group, a way of working and a colour."""
        answer, calendar, x = self.answer, self.answer.tactics.calendar, np.arange(self.answer.means.shape[1])
        numbered_axis(plot, len(x), width)
        if answer.as_shares:
            canvas.percent(plot, "left")
        groups, ways, _ = (np.array(each) for each in zip(*lines, strict=True))
        means, margins = answer.means[groups, :, ways], answer.margins[groups, :, ways]
        plot.setYRange(
            0, min(np.nan_to_num(means + margins).max(), 1 if answer.as_shares else np.inf) or 1, padding=0.03
        )
        for place, (mean, margin, (_, _, colour)) in enumerate(zip(means, margins, lines, strict=True)):
            known, fill = np.isfinite(mean), pg.mkColor(colour)
            fill.setAlphaF(0.15)
            edges = (pg.PlotCurveItem(x[known], (mean + side * margin)[known].clip(0)) for side in (-1, 1))
            plot.addItem(pg.FillBetweenItem(*edges, brush=fill))
            plot.addItem(pg.PlotCurveItem(x, mean, pen=pg.mkPen(colour, width=2), connect="finite"))
            if len(x) <= MOST_DOTTED:
                dots(canvas, plot, x, mean, colour, SHAPES[place % len(SHAPES)])
        line, period = np.divmod(np.arange(means.size), len(x))
        names, every = list(answer.groups), answer.tactics.ways
        canvas.marks(
            plot,
            period,
            means.ravel(),
            tip=lambda i: (
                f"{every[ways[line[i]]].label}\n{names[groups[line[i]]]}, {calendar.names[period[i]].lower()}: "
                f"{answer.statistic.text(means.flat[i])}"
            ),
            target=lambda i: every[ways[line[i]]].among(answer.selection(groups[line[i]], period[i])),
        )


@dataclass(frozen=True, eq=False)
class Activity(Figure):
    answer: ActivityAnswer

    description = (
        "Each row is a student. A cell has the colour of their commonest tactic then, and is blank if they did nothing."
    )
    size = (620, 440)

    @property
    def title(self) -> str:
        return f"Each student by {self.answer.tactics.calendar.period}, sorted by {self.answer.by}"

    def draw(self, canvas: Canvas) -> None:
        answer, tactics, calendar = self.answer, self.answer.tactics, self.answer.tactics.calendar
        counts = answer.counts[answer.order]
        tactic_legend(canvas, tactics)
        plot = canvas.plot(calendar.axis, "" if answer.bands else f"Students, from highest {answer.by} down", grid="")
        plot.invertY()
        plot.setYRange(0, len(counts), padding=0)
        numbered_axis(plot, calendar.count, canvas.width)
        colours = [*(tactic_colour(tactic.colour) for tactic in tactics), canvas.theme.surface]
        palette = np.array([pg.mkColor(colour).getRgb() for colour in colours], np.uint8)
        # Several pixels to a cell, so that a viewer which smooths pictures leaves their edges sharp.
        pixels = palette[np.where(counts.any(axis=2), counts.argmax(axis=2), -1)].repeat(
            max(1, 600 // len(counts)), axis=0
        )
        image = pg.ImageItem(
            pixels.repeat(max(1, 600 // calendar.count), axis=1), axisOrder="row-major", levels=(0, 255)
        )
        image.setRect(QRectF(-0.5, 0, calendar.count, len(counts)))
        plot.addItem(image)
        if answer.bands:
            self._name_bands(canvas, plot)
        students, idle = tactics.sequences.students, (~counts.any(axis=2)).sum(axis=1).tolist()
        canvas.marks(
            plot,
            (calendar.count - 1) / 2,
            np.arange(len(counts)) + 0.5,
            width=calendar.count,
            height=1,
            tip=lambda i: f"{students[answer.order[i]]}: idle in {apa.counted(idle[i], calendar.period)}",
            target=lambda i: Selection(students=(int(answer.order[i]),)),
        )

    def _name_bands(self, canvas: Canvas, plot: Any) -> None:
        names, sizes = zip(*self.answer.bands, strict=True)
        ends = np.cumsum(sizes)
        canvas.categories(plot, "left", names, 0.3 * canvas.width, at=ends - np.array(sizes) / 2)
        for end in ends[:-1]:
            plot.addItem(pg.PlotCurveItem(plot.viewRange()[0], [end, end], pen=pg.mkPen(canvas.theme.text, width=2)))


@dataclass(frozen=True, eq=False)
class Succession(Figure):
    answer: SuccessionAnswer

    title = "Which tactic follows which"
    description = (
        "Each cell is how many times as often as by chance its column follows its row. A star marks a sure one."
    )

    @property
    def size(self) -> tuple[int, int]:
        return 620, 80 + 32 * len(self.answer.tactics)

    def draw(self, canvas: Canvas) -> None:
        answer, theme, tactics = self.answer, canvas.theme, self.answer.tactics
        if tactics.dataset.in_file_order:
            canvas.footnote(IN_FILE_ORDER)
        plot = rows_plot(canvas, "The tactic that comes next", tactics.labels, grid="")
        numbered_axis(plot, len(tactics), canvas.width)
        y, x = np.divmod(np.arange(answer.p.size), len(tactics))
        ratios, sure = answer.ratios.ravel(), answer.p.ravel() <= ALPHA
        steps = np.log2(np.nan_to_num(ratios, nan=1).clip(0.5, 2))
        fills = [mix(theme.subtle, HUES["Blue" if step > 0 else "Orange"], abs(step)) for step in steps]
        plot.addItem(pg.BarGraphItem(x=x, y=y, width=0.96, height=0.9, brushes=fills, pen=pg.mkPen(None)))
        texts = [
            apa.MISSING if np.isnan(ratio) else f"{ratio:.2f}{'*' * star}"
            for ratio, star in zip(ratios, sure.tolist(), strict=True)
        ]
        for column, row, text, fill in zip(x, y, texts, fills, strict=True):
            canvas.text(plot, column, row, text, colour=ink(fill))
        canvas.marks(
            plot,
            x,
            y,
            width=0.96,
            height=0.9,
            tip=lambda i: f"{tactics[y[i]].label}, and then\n{tactics[x[i]].label}: {texts[i]}",
            target=lambda i: answer.selection(int(y[i]), int(x[i])),
        )
