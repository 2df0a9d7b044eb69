"""Three figures of the sequences that a tactic holds: an index plot, symbols by position, and lengths."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.parts import rest_colour, symbol_entries
from app.figures.positions import AXES, SymbolGroups, draw_positions, mark_sequences, position_label, positions_for
from app.support.theme import symbol_colours, tactic_colour
from core import apa
from core.explore.selection import Selection
from core.explore.shape import by_position, even_sample, length_bins
from core.tactics.tactics import Tactic

CELL = 13  # the least width and height, in pixels, of a block that is to hold a letter


@dataclass(frozen=True, eq=False)
class _OfTactic(Figure):
    tactic: Tactic

    def draw(self, canvas: Canvas) -> None:
        if self.tactic.count:
            self.draw_held(canvas)
        else:
            canvas.message("This tactic holds no sequence.")

    @abstractmethod
    def draw_held(self, canvas: Canvas) -> None: ...


class IndexPlot(_OfTactic):
    @property
    def title(self) -> str:
        return f"Sequence index plot of {apa.quoted(self.tactic.name)}"

    @property
    def description(self) -> str:
        return (
            "Each row is a sequence, read from left to right. The rows are taken at equal steps through all of the "
            "tactic's sequences in sorted order, so a common sequence fills many rows."
        )

    height = 420

    def draw_held(self, canvas: Canvas) -> None:
        held, alphabet = self.tactic.held, self.tactic.held.alphabet
        cell = CELL + 6 * (max(map(len, alphabet.letters)) - 1)
        positions, colours = positions_for([self.tactic], 0.995, canvas.width, cell), symbol_colours(alphabet)
        canvas.key(symbol_entries(alphabet, np.flatnonzero(by_position(held, positions).any(axis=0))))
        sample = even_sample(held, max(1, int(canvas.height - AXES) // (CELL - 2)))
        shown = held.rows.take(sample).clipped(positions)
        line = np.repeat(np.arange(len(sample)), shown.lengths)
        place = np.arange(len(line)) - shown.offsets[line]
        across = position_label([self.tactic], positions)
        plot = canvas.plot(across, f"{len(sample)} of {apa.count(held.total)}, sorted", grid="")
        plot.x.number(positions)
        plot.y.span(len(sample) - 0.3, -0.5)
        plot.y.ticks = []
        symbols = shown.values.tolist()
        fills, letters = [colours[each] for each in symbols], [alphabet.letters[each] for each in symbols]
        plot.letters(place, line, 1 - positions / canvas.width, 0.92, fills, letters, not canvas.surface.is_paper)
        mark_sequences(plot, self.tactic, sample, shown.lengths)


class SymbolsByPosition(_OfTactic):
    @property
    def title(self) -> str:
        return f"Actions by position in {apa.quoted(self.tactic.name)}"

    @property
    def description(self) -> str:
        return "Each bar shows what is done at one position, among the sequences that are long enough to reach it."

    def draw_held(self, canvas: Canvas) -> None:
        positions = positions_for([self.tactic], 0.95, canvas.width, CELL)
        groups = SymbolGroups.of([self.tactic], positions, rest_colour(canvas.surface))
        canvas.key(groups.key)
        draw_positions(canvas.plot(position_label([self.tactic], positions), "Share"), self.tactic, groups, positions)


class Lengths(_OfTactic):
    @property
    def title(self) -> str:
        return f"Lengths of sequences in {apa.quoted(self.tactic.name)}"

    @property
    def description(self) -> str:
        return "The share of the tactic's sequences with each number of actions. The last bar takes in the longest."

    height = 240

    def draw_held(self, canvas: Canvas) -> None:
        held = self.tactic.held
        bins = length_bins(held)
        shares, at = np.array([each.count for each in bins]) / held.total, np.arange(len(bins))
        labels = [each.span for each in bins]
        if bins[-1].longest > bins[-1].shortest:
            labels[-1] = f"{bins[-1].shortest:,}+"

        plot = canvas.plot("Actions in the sequence", "Share")
        plot.x.span(-0.6, len(bins) - 0.4)
        plot.x.ticks = list(zip(at[::-1], labels[::-1], strict=True))  # from the last, which must be written
        plot.y.span_shares(1.05 * shares.max())
        plot.blocks(at, shares / 2, 0.85, shares, tactic_colour(self.tactic.colour))

        def tip(index: int) -> str:
            return (
                f"Length {bins[index].span}\n{apa.counted(bins[index].count, 'sequence')}, {apa.share(shares[index])}"
            )

        def target(index: int) -> Selection:
            return Selection(self.tactic.index, patterns=bins[index].patterns(held), label=f"length {bins[index].span}")

        plot.marks(at, shares / 2, width=0.85, height=shares, tip=tip, target=target)
