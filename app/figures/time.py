"""Tactics over time."""

import math
from dataclasses import dataclass

import numpy as np

from app.figures import paint
from app.figures.base import Figure
from app.figures.canvas import Canvas, columns_for
from app.figures.key import KeyEntry
from app.figures.parts import IN_FILE_ORDER, tactic_key
from app.figures.plot import Plot
from app.support.theme import HUES, ink, mix, tactic_colour
from core import apa
from core.answers.periods import ActivityAnswer, PeriodAnswer
from core.answers.succession import SuccessionAnswer
from core.evidence.model import ALPHA
from core.explore.selection import Selection

MOST_DOTTED = 30  # periods
MOST_ROWS = 400  # of students
NARROWEST = 240  # pixels, of one of several plots


@dataclass(frozen=True, eq=False)
class PeriodLines(Figure):
    """A line per tactic or, by group, a plot per tactic with a line per group."""

    answer: PeriodAnswer

    description = "Lines are means over students, and bands their 95% intervals."

    @property
    def title(self) -> str:
        return self.answer.table.title

    def height_at(self, width: int) -> int:
        ways = len(self.answer.tactics.ways)
        return 300 if len(self.answer.groups) == 1 else 180 * math.ceil(ways / columns_for(ways, width, NARROWEST))

    def draw(self, canvas: Canvas) -> None:
        answer, ways, axis = self.answer, self.answer.tactics.ways, self.answer.tactics.calendar.axis
        what = "Share" if answer.as_shares else "Sequences per student"
        if answer.tactics.dataset.in_file_order:
            canvas.footnote(IN_FILE_ORDER)
        if len(answer.groups) == 1:
            canvas.key([KeyEntry(tactic_colour(way.colour), "", way.label, line=way.index) for way in ways])
            self._draw_lines(canvas, axis, what, [(0, way.index, tactic_colour(way.colour)) for way in ways])
            return
        hues, columns = list(HUES.values()), columns_for(len(ways), canvas.width, NARROWEST)
        canvas.key([KeyEntry(hues[group], "", name, line=group) for group, name in enumerate(answer.groups)])
        for way, panel in zip(ways, canvas.panels([way.label for way in ways], columns), strict=True):
            lines = [(group, way.index, hues[group]) for group in range(len(answer.groups))]
            self._draw_lines(panel, axis, "" if way.index % columns else what, lines)

    def _draw_lines(self, canvas: Canvas, across: str, up: str, lines: list[tuple[int, int, str]]) -> None:
        """Each line is a group, a way of working and a colour."""
        answer, calendar, x = self.answer, self.answer.tactics.calendar, np.arange(self.answer.means.shape[1])
        plot, dotted = canvas.plot(across, up), slice(None, None, math.ceil(len(x) / MOST_DOTTED))
        plot.x.number(len(x))
        plot.y.is_percent = answer.as_shares
        groups, ways, _ = (np.array(each) for each in zip(*lines, strict=True))
        means, margins = answer.means[groups, :, ways], answer.margins[groups, :, ways]
        plot.y.span(0, min(np.nan_to_num(means + margins).max(), 1 if answer.as_shares else np.inf) or 1, padding=0.03)
        for place, (mean, margin, (_, _, colour)) in enumerate(zip(means, margins, lines, strict=True)):
            plot.band(x, (mean - margin).clip(0), mean + margin, colour)
            plot.line(x, mean, colour, 1.2 if canvas.surface.is_grey else 2, dash=place * canvas.surface.is_grey)
            plot.dots(x[dotted], mean[dotted], colour, paint.shape(place))
        line, period = np.divmod(np.arange(means.size), len(x))
        names, every = list(answer.groups), answer.tactics.ways
        plot.marks(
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
    height = 420

    @property
    def title(self) -> str:
        return f"Each student by {self.answer.tactics.calendar.period}, sorted by {self.answer.by}"

    def draw(self, canvas: Canvas) -> None:
        answer, tactics, calendar = self.answer, self.answer.tactics, self.answer.tactics.calendar
        counts = answer.counts[answer.order]
        colours = [tactic_colour(tactic.colour) for tactic in tactics]
        canvas.surface.fill_plainly(colours)
        tactic_key(canvas, tactics)
        if len(counts) > MOST_ROWS:
            canvas.footnote(f"One student in {math.ceil(len(counts) / MOST_ROWS)} is drawn.")
        plot = canvas.plot(calendar.axis, "" if answer.bands else f"Students, from highest {answer.by} down", grid="")
        plot.x.number(calendar.count)
        plot.y.span(len(counts), 0)
        plot.y.is_whole = True
        shown = counts[:: math.ceil(len(counts) / MOST_ROWS)]
        plot.cells(np.where(shown.any(axis=2), shown.argmax(axis=2), -1), colours)
        if answer.bands:
            self._name_bands(plot, canvas.theme.text)
        students, idle = tactics.sequences.students, (~counts.any(axis=2)).sum(axis=1).tolist()
        plot.marks(
            (calendar.count - 1) / 2,
            np.arange(len(counts)) + 0.5,
            width=calendar.count,
            height=1,
            tip=lambda i: f"{students[answer.order[i]]}: idle in {apa.counted(idle[i], calendar.period)}",
            target=lambda i: Selection(students=(int(answer.order[i]),)),
        )

    def _name_bands(self, plot: Plot, colour: str) -> None:
        names, sizes = zip(*self.answer.bands, strict=True)
        ends = np.cumsum(sizes)
        plot.y.name(names, ends - np.array(sizes) / 2)
        for end in ends[:-1]:
            plot.line([plot.x.start, plot.x.end], [end, end], colour)


@dataclass(frozen=True, eq=False)
class Succession(Figure):
    answer: SuccessionAnswer

    title = "Which tactic follows which"
    description = (
        "Each cell is how many times as often as by chance its column follows its row. A star marks a sure one."
    )

    def height_at(self, width: int) -> int:
        return 46 + 32 * len(self.answer.tactics)

    def draw(self, canvas: Canvas) -> None:
        answer, theme, tactics = self.answer, canvas.theme, self.answer.tactics
        if tactics.dataset.in_file_order:
            canvas.footnote(IN_FILE_ORDER)
        names = tactics.labels
        if 0.55 * canvas.width < 32 * len(tactics):  # the cells need the room
            tactic_key(canvas, tactics)
            names = [str(tactic.index + 1) for tactic in tactics]
        plot = canvas.rows_plot("The tactic that comes next", names, grid="")
        plot.x.number(len(tactics))
        y, x = np.divmod(np.arange(answer.p.size), len(tactics))
        ratios, sure = answer.ratios.ravel(), answer.p.ravel() <= ALPHA
        steps = np.log2(np.nan_to_num(ratios, nan=1).clip(0.5, 2))
        more, less = (theme.accent, theme.surface) if canvas.surface.is_grey else (HUES["Blue"], HUES["Orange"])
        fills = [mix(theme.subtle, more if step > 0 else less, abs(step)) for step in steps]
        plot.blocks(x, y, 0.96, 0.9, fills)
        texts = [
            apa.MISSING if np.isnan(ratio) else f"{ratio:.2f}{'*' * star}"
            for ratio, star in zip(ratios, sure.tolist(), strict=True)
        ]
        for column, row, text, fill in zip(x, y, texts, fills, strict=True):
            plot.text(column, row, text, ink(fill))
        plot.marks(
            x,
            y,
            width=0.96,
            height=0.9,
            tip=lambda i: f"{tactics[y[i]].label}, and then\n{tactics[x[i]].label}: {texts[i]}",
            target=lambda i: answer.selection(int(y[i]), int(x[i])),
        )
