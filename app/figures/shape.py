"""Three figures of the sequences that a tactic holds: an index plot, symbols by position, and lengths."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.figures.base import Canvas, Figure
from app.support.theme import symbol_colours, tactic_colour
from core import apa
from core.explore.selection import Selection
from core.explore.shape import by_position, even_sample, length_bins, with_symbols_at
from core.sequences.alphabet import Alphabet
from core.tactics.tactics import Tactic

CELL = 13  # the least width and height, in pixels, of a block that is to hold a letter
MOST_SYMBOLS = 9
AXES = 60  # about what the axes take of each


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

    def positions(self, canvas: Canvas, share: float) -> int:
        """Enough for this share of the sequences, or as many as fit."""
        cell = CELL + 6 * (max(map(len, self.tactic.held.alphabet.letters)) - 1)
        return max(1, min(self.tactic.held.length_at(share), (canvas.width - AXES) // cell))

    def x_label(self, positions: int) -> str:
        longer = self.tactic.held.rows.lengths.max() > positions
        return "Position in the sequence" + f" (up to {positions})" * bool(longer)

    def selection(self, patterns: np.ndarray, label: str) -> Selection:
        return Selection(tactic=self.tactic.index, patterns=patterns, label=label)


def _number_positions(plot: Any, positions: int) -> None:
    step = 1 if positions <= 15 else 5
    plot.getAxis("bottom").setTicks([[(n, str(n)) for n in sorted({1, *range(step, positions + 1, step)})]])
    plot.setXRange(0.5, positions + 0.5, padding=0)


class IndexPlot(_OfTactic):
    @property
    def title(self) -> str:
        return f"Sequence index plot of “{self.tactic.name}”"

    @property
    def description(self) -> str:
        return (
            "Each row is a sequence, read from left to right. The rows are taken at equal steps through all of the "
            "tactic's sequences in sorted order, so a common sequence fills many rows."
        )

    @property
    def size(self) -> tuple[int, int]:
        return 620, 520

    def draw_held(self, canvas: Canvas) -> None:
        held, positions = self.tactic.held, self.positions(canvas, 0.995)
        alphabet, colours = held.alphabet, symbol_colours(held.alphabet)
        canvas.symbol_legend(alphabet, np.flatnonzero(by_position(held, positions).any(axis=0)))
        sample = even_sample(held, max(1, (canvas.height - AXES) // (CELL - 2)))
        shown = held.rows.take(sample).clipped(positions)
        line = np.repeat(np.arange(len(sample)), shown.lengths)
        place = np.arange(len(line)) - shown.offsets[line] + 1

        plot = canvas.plot(self.x_label(positions), f"{len(sample)} of {apa.count(held.total)}, sorted", grid="")
        plot.getAxis("left").setTicks([[]])
        plot.getAxis("left").setWidth(24)
        plot.invertY()
        _number_positions(plot, positions)
        plot.setYRange(-0.5, len(sample) - 0.3, padding=0)
        symbols = shown.values.tolist()
        letters = [alphabet.letters[symbol] for symbol in symbols]
        canvas.blocks(plot, place, line, 1 - positions / canvas.width, 0.92, [colours[s] for s in symbols], letters)

        def tip(index: int) -> str:
            row = sample[index]
            spelled = alphabet.spell(held.rows[row][:60]) + "…" * int(held.rows.lengths[row] > 60)
            length, count = apa.counted(held.rows.lengths[row], "action"), apa.counted(held.counts[row], "time")
            return f"{spelled}\n{length}; occurs {count}"

        def target(index: int) -> Selection:
            return self.selection(held.patterns[sample[index], None], "one row of the index plot")

        middles = (shown.lengths + 1) / 2
        canvas.marks(plot, middles, np.arange(len(sample)), width=shown.lengths, height=1, tip=tip, target=target)


def _commonest_symbols(
    alphabet: Alphabet, counts: np.ndarray, grey: str
) -> tuple[list[list[int]], list[tuple[str, str, str]]]:
    """Groups of symbols, and their key. In a large alphabet the rare ones, too thin for a letter, share one group."""
    used = sorted(np.flatnonzero(counts).tolist(), key=lambda symbol: -counts[symbol])
    kept = sorted(used if len(used) <= MOST_SYMBOLS else used[: MOST_SYMBOLS - 1])
    colours, rare = symbol_colours(alphabet), used[len(kept) :]
    groups = [[symbol] for symbol in kept]
    key = [(colours[symbol], alphabet.letters[symbol], alphabet.symbols[symbol].name) for symbol in kept]
    return ([*groups, rare], [*key, (grey, "", "rarer actions")]) if rare else (groups, key)


class SymbolsByPosition(_OfTactic):
    @property
    def title(self) -> str:
        return f"Actions by position in “{self.tactic.name}”"

    @property
    def description(self) -> str:
        return "Each bar shows what is done at one position, among the sequences that are long enough to reach it."

    def draw_held(self, canvas: Canvas) -> None:
        held = self.tactic.held
        positions = self.positions(canvas, 0.95)
        every = by_position(held, positions)
        groups, key = _commonest_symbols(held.alphabet, every.sum(axis=0), canvas.theme.border)
        counts = np.column_stack([every[:, group].sum(axis=1) for group in groups])
        shares = counts / counts.sum(axis=1, keepdims=True)
        place, kind = np.nonzero(counts)
        canvas.legend(key)

        plot = canvas.plot(self.x_label(positions), "Share")
        canvas.percent(plot, "left")
        _number_positions(plot, positions)
        plot.setYRange(0, 1, padding=0)
        heights, middles = shares[place, kind], (shares.cumsum(axis=1) - shares / 2)[place, kind]
        colours, letters, names = zip(*(key[each] for each in kind), strict=True)
        canvas.blocks(plot, place + 1, middles, 0.9, heights, colours, letters)

        def what(index: int) -> str:
            return f"{names[index]} at position {place[index] + 1}"

        def tip(index: int) -> str:
            reach = apa.counted(counts[place[index]].sum(), "sequence")
            return f"{what(index)}\n{apa.share(heights[index])} of the {reach} that get this far"

        def target(index: int) -> Selection:
            return self.selection(with_symbols_at(held, place[index], groups[kind[index]]), what(index))

        canvas.marks(plot, place + 1, middles, width=0.9, height=heights, tip=tip, target=target)


class Lengths(_OfTactic):
    @property
    def title(self) -> str:
        return f"Lengths of sequences in “{self.tactic.name}”"

    @property
    def description(self) -> str:
        return "The share of the tactic's sequences with each number of actions. The last bar takes in the longest."

    @property
    def size(self) -> tuple[int, int]:
        return 620, 280

    def draw_held(self, canvas: Canvas) -> None:
        held = self.tactic.held
        bins = length_bins(held)
        shares, at = np.array([each.count for each in bins]) / held.total, np.arange(len(bins))
        labels = [each.span for each in bins]
        if bins[-1].longest > bins[-1].shortest:
            labels[-1] = f"{bins[-1].shortest:,}+"
        step = -(-len(bins) * (7 * max(map(len, labels)) + 8) // max(canvas.width - AXES, 1))

        plot = canvas.plot("Actions in the sequence", "Share")
        canvas.percent(plot, "left")
        plot.getAxis("bottom").setTicks([list(enumerate(labels))[::-step]])
        plot.setRange(xRange=(-0.6, len(bins) - 0.4), yRange=(0, shares.max() * 1.05), padding=0)
        canvas.blocks(plot, at, shares / 2, 0.85, shares, [tactic_colour(self.tactic.colour)] * len(bins))

        def tip(index: int) -> str:
            return (
                f"Length {bins[index].span}\n{apa.counted(bins[index].count, 'sequence')}, {apa.share(shares[index])}"
            )

        def target(index: int) -> Selection:
            return self.selection(bins[index].patterns(held), f"length {bins[index].span}")

        canvas.marks(plot, at, shares / 2, width=0.85, height=shares, tip=tip, target=target)
