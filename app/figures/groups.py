"""Groups of students side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.key import KeyEntry
from app.figures.parts import jitter
from app.support.theme import tactic_colour
from core import apa
from core.answers.groups import GroupAnswer
from core.answers.strategies import StrategyOutcomeAnswer
from core.explore.selection import Selection


@dataclass(frozen=True, eq=False)
class GroupShares(Figure):
    answer: GroupAnswer

    description = "Each point is a student’s share of a tactic, and each lettered block the mean of a group."

    @property
    def title(self) -> str:
        return f"Use of tactics by {self.answer.factor.name}"

    def height_at(self, width: int) -> int:
        return 44 + len(self.answer.tactics.ways) * (10 + 17 * len(self.answer.compared.present))

    def draw(self, canvas: Canvas) -> None:
        compared, tactics = self.answer.compared, self.answer.tactics
        ways, students = tactics.ways, tactics.sequences.students
        cells, present, means = compared.cells, compared.present, compared.means
        names = [cells.names[group] for group in present]
        letters = _initials(names)
        canvas.key([KeyEntry(canvas.theme.text, letter, name) for letter, name in zip(letters, names, strict=True)])
        plot, end = canvas.rows_plot("Share", [way.label for way in ways]), cells.values.max()
        plot.x.span_shares(end, padding=0.04)
        height = 0.84 / len(present)  # of each group's lane in a tactic's row
        lanes = height * (np.arange(len(present)) + 0.5) - 0.42
        lane_of_group = dict(zip(present, lanes, strict=True))
        place = np.array([lane_of_group[group] for group in cells.group]) + 0.7 * height * jitter(len(cells.group))
        for way in ways:
            colour = canvas.theme.faint if canvas.surface.is_grey else tactic_colour(way.colour)
            plot.dots(cells.values[:, way.index], way.index + place, colour, size=6)
        index, row = np.divmod(np.arange(cells.values.size), len(place))
        shares = cells.values[row, index]
        plot.marks(
            shares,
            index + place[row],
            tip=lambda i: f"{students[cells.student[row[i]]]}\n{ways[index[i]].label}: {apa.share(shares[i])}",
            target=lambda i: ways[index[i]].among(Selection(students=(int(cells.student[row[i]]),))),
        )
        way_of, group_of = np.divmod(np.arange(means.size), len(present))
        x, y = means[group_of, way_of], way_of + lanes[group_of]
        wide = 14 * end / (0.55 * canvas.width)  # enough for a letter, even beside the longest names
        tall = min(0.9 * height, 14 * len(ways) / max(1, canvas.height - 44))
        plot.letters(x, y, wide, tall, [canvas.theme.text] * len(x), [letters[i] for i in group_of], on_every=True)
        plot.marks(
            x,
            y,
            width=wide,
            height=tall,
            tip=lambda i: f"Mean of {names[group_of[i]]}\n{ways[way_of[i]].label}: {apa.share(x[i])}",
            target=lambda i: self.answer.selection(present[group_of[i]], int(way_of[i])),
        )


@dataclass(frozen=True, eq=False)
class Boxes(Figure):
    answer: StrategyOutcomeAnswer

    description = "Each point is a student. A box holds the middle half of them, and its line is the median."

    @property
    def title(self) -> str:
        return f"{self.answer.outcome_name[:1].upper()}{self.answer.outcome_name[1:]} by strategy"

    def height_at(self, width: int) -> int:
        return 46 + 46 * len(self.answer.compared.present)

    def draw(self, canvas: Canvas) -> None:
        compared, theme, students = self.answer.compared, canvas.theme, self.answer.tactics.sequences.students
        cells, values = compared.cells, compared.cells.values[:, 0]
        plot = canvas.rows_plot(self.answer.outcome_name, [cells.names[group] for group in compared.present])
        y = 0.5 * jitter(len(values))
        for row, group in enumerate(compared.present):
            y[cells.group == group] += row
            low, median, high = np.quantile(cells.of(group), [0.25, 0.5, 0.75])
            plot.blocks((low + high) / 2, row, high - low, 0.66, theme.subtle)
            plot.line([low, high, high, low, low], row + 0.33 * np.array([-1, -1, 1, 1, -1]), theme.muted, 1)
            plot.line([median] * 2, [row - 0.33, row + 0.33], theme.text, 2.5)
        plot.dots(values, y, theme.accent)
        plot.x.span(values.min(), values.max(), padding=0.04)
        active = np.flatnonzero(cells.student >= 0)
        plot.marks(
            values[active],
            y[active],
            tip=lambda i: f"{students[cells.student[active[i]]]}: {apa.number(values[active[i]])}",
            target=lambda i: Selection(students=(int(cells.student[active[i]]),)),
        )


def _initials(names: Sequence[str]) -> list[str]:
    """A letter per group: its own first, unless two groups would share one."""
    letters = [name[:1].upper() for name in names]
    return letters if len(set(letters)) == len(names) else list(ascii_uppercase[: len(names)])
