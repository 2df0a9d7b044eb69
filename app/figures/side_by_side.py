"""All tactics in one figure, with a panel for each and one key: the figures that papers print."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from app.figures import greys
from app.figures.base import Figure
from app.figures.canvas import Canvas, columns_for
from app.figures.hmm_graph import HOW_TO_READ_A_GRAPH, HMMGraph, key_to_graphs
from app.figures.key import KeyEntry
from app.figures.parts import rest_colour
from app.figures.positions import (
    OTHER_ACTIONS,
    SymbolGroups,
    draw_positions,
    mark_sequences,
    position_label,
    positions_for,
)
from core import apa
from core.explore.shape import even_sample
from core.tactics.tactics import Tactic, Tactics
from core.wording.naming import terms_in
from core.wording.terms import Term

MOST_ROWS = 200  # of an index plot
NAMED_GREYS = ("#111111", "#7c7c7c", "#b4b4b4")  # for the up to three actions in a name; the first stands out most


@dataclass(frozen=True, eq=False)
class _AllTactics(Figure):
    tactics: Tactics

    narrowest: ClassVar[int] = 150  # pixels, of a panel
    height = 170  # of a panel

    def columns(self, width: float) -> int:
        return columns_for(len(self.tactics), width, self.narrowest)

    def height_at(self, width: int) -> int:
        return self.height * math.ceil(len(self.tactics) / self.columns(width))

    def panels(self, canvas: Canvas) -> Iterator[tuple[Tactic, Canvas]]:
        titles = [f"{tactic.label} ({apa.share(tactic.share)})" for tactic in self.tactics]
        for tactic, panel in zip(self.tactics, canvas.panels(titles, self.columns(canvas.width)), strict=True):
            if tactic.count:
                yield tactic, panel
            else:
                panel.message("It holds no sequence.")

    def y_label(self, canvas: Canvas, tactic: Tactic, label: str) -> str:
        return "" if tactic.index % self.columns(canvas.width) else label


class AllModels(_AllTactics):
    title = "The model of each tactic"
    description = HOW_TO_READ_A_GRAPH + " Faint ones are left out."
    narrowest = 300

    @cached_property
    def _graphs(self) -> list[HMMGraph]:
        return [HMMGraph.of(tactic, self.simulated) for tactic in self.tactics]

    def height_at(self, width: int) -> int:
        tallest = max(graph.height_at(width) for graph in self._graphs)
        return tallest * math.ceil(len(self.tactics) / self.columns(width))

    def draw(self, canvas: Canvas) -> None:
        key_to_graphs(canvas, self._graphs)
        for tactic, panel in self.panels(canvas):
            self._graphs[tactic.index].draw_graph(panel)


class AllPositions(_AllTactics):
    title = "Actions by position in each tactic"
    description = (
        "Each bar shows what is done at one position, among the sequences that are long enough to reach it. "
        "Beside each tactic’s name is its share of all sequences."
    )

    def draw(self, canvas: Canvas) -> None:
        positions = positions_for(self.tactics, 0.9, canvas.width / self.columns(canvas.width), cell=8)
        groups = SymbolGroups.of(self.tactics, positions, rest_colour(canvas.surface))
        canvas.key(groups.key)
        for tactic, panel in self.panels(canvas):
            plot = panel.plot(position_label([tactic], positions), self.y_label(canvas, tactic, "Share"))
            draw_positions(plot, tactic, groups, positions)


class AllSequences(_AllTactics):
    title = "Index plots of all sequences, by tactic"
    description = (
        "Each tactic’s sequences are sorted, and run from left to right. The rows are taken at equal steps through "
        "them, so a common sequence fills many."
    )
    height = 210

    def draw(self, canvas: Canvas) -> None:
        positions = positions_for(self.tactics, 0.95, canvas.width / self.columns(canvas.width), cell=4)
        key, group_of = self._groups(canvas, positions)
        colours = [entry.colour for entry in key]
        canvas.surface.fill_plainly(colours)
        canvas.key(key)
        for tactic, panel in self.panels(canvas):
            sample = even_sample(tactic.held, MOST_ROWS)
            shown, cells = tactic.held.rows.take(sample).clipped(positions), np.full((len(sample), positions), -1)
            cells[np.arange(positions) < shown.lengths[:, None]] = group_of[tactic.index, shown.values]
            plot = panel.plot(position_label([tactic], positions), apa.counted(tactic.count, "sequence"), grid="")
            plot.x.number(positions)
            plot.y.span(len(sample) - 0.5, -0.5)
            plot.y.ticks = []
            plot.cells(cells, colours)
            mark_sequences(plot, tactic, sample, shown.lengths)

    def _groups(self, canvas: Canvas, positions: int) -> tuple[list[KeyEntry], np.ndarray]:
        """Return the key, and each symbol's place in it as (tactics, symbols)."""
        if canvas.surface.is_grey:  # its rows are too thin for hatching, and the rest must not pass for a blank
            groups = SymbolGroups.of(self.tactics, positions, greys.PLAIN[-1], most=len(greys.PLAIN))
            if len(groups.key) > len(greys.PLAIN):
                return self._groups_per_panel()
        else:
            groups = SymbolGroups.of(self.tactics, positions, canvas.theme.border, most=12)
        group_of = np.full((len(self.tactics), len(self.tactics.sequences.alphabet)), -1)
        for group, members in enumerate(groups.members):
            group_of[:, members] = group
        return groups.key, group_of

    def _groups_per_panel(self) -> tuple[list[KeyEntry], np.ndarray]:
        """Return the same where the greys are too few to share: each panel picks out the actions in its own name."""
        alphabet = self.tactics.sequences.alphabet
        group_of = np.full((len(self.tactics), len(alphabet)), -1)
        meanings: dict[int, list[str]] = {}
        for tactic in (each for each in self.tactics if each.count):
            commonest = Term.of(alphabet.symbols[tactic.held.symbol_shares.argmax()])
            for group, term in enumerate(terms_in(tactic.automatic_name, alphabet) or [commonest]):
                group_of[tactic.index, term.covers(alphabet)] = group
                meanings.setdefault(group, []).append(f"{term.many} in {tactic.index + 1}")
        key = [KeyEntry(NAMED_GREYS[group], "", ", ".join(each)) for group, each in meanings.items()]
        return [*key, KeyEntry(greys.PLAIN[-1], "", OTHER_ACTIONS)], np.where(group_of < 0, len(key), group_of)
