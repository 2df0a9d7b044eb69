"""What is done at each position of a tactic's sequences, drawn alike for one tactic and for all side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.figures.key import KeyEntry
from app.figures.parts import named_symbols, symbol_entries
from app.figures.plot import Plot
from core import apa
from core.explore.selection import Selection
from core.explore.shape import by_position, with_symbols_at
from core.tactics.tactics import Tactic

AXES = 60  # pixels: about what the axes take of a plot's width, and of its height
MOST_GROUPS = 9
OTHER_ACTIONS = "other actions"


@dataclass(frozen=True)
class SymbolGroups:
    """The symbols that get a colour. In a large alphabet the rare ones share the last."""

    members: list[list[int]]
    key: list[KeyEntry]

    @classmethod
    def of(cls, tactics: Sequence[Tactic], positions: int, rest: str, most: int = MOST_GROUPS) -> "SymbolGroups":
        """Return a group for each symbol that names a tactic or is among the commonest in one, and one for the `rest`.

        There are more than `most` groups only if the tactics' names need them.
        """
        counts = [by_position(tactic.held, positions).sum(axis=0) for tactic in tactics]
        weights = np.max([each / max(each.sum(), 1) for each in counts], axis=0)
        used = sorted(np.flatnonzero(weights).tolist(), key=lambda symbol: -weights[symbol])
        named = {symbol for tactic in tactics for symbol in named_symbols(tactic)}
        rare = [symbol for symbol in used[most - 1 :] if symbol not in named] if len(used) > most else []
        kept = sorted(set(used) - set(rare))
        members, key = [[symbol] for symbol in kept], symbol_entries(tactics[0].held.alphabet, kept)
        if rare:
            return cls([*members, rare], [*key, KeyEntry(rest, "", OTHER_ACTIONS)])
        return cls(members, key)


def positions_for(tactics: Sequence[Tactic], share: float, width: float, cell: int) -> int:
    """Enough for this share of each tactic's sequences, or as many as fit with `cell` pixels for each."""
    longest = max(tactic.held.length_at(share) for tactic in tactics if tactic.count)
    return max(1, min(longest, int(width - AXES) // cell))


def position_label(tactics: Sequence[Tactic], positions: int) -> str:
    has_longer = any(tactic.held.rows.lengths.max(initial=0) > positions for tactic in tactics)
    return f"Position (up to {positions})" if has_longer else "Position"


def draw_positions(plot: Plot, tactic: Tactic, groups: SymbolGroups, positions: int) -> None:
    """A bar at each position, split by what the sequences that reach it have there."""
    # Further on, a bar would stand for a handful of sequences.
    every = by_position(tactic.held, min(positions, tactic.held.length_at(0.98)))
    counts = np.column_stack([every[:, group].sum(axis=1) for group in groups.members])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    place, group = np.nonzero(counts)
    heights, middles = shares[place, group], (shares.cumsum(axis=1) - shares / 2)[place, group]
    entries = [groups.key[each] for each in group]
    plot.x.number(positions)
    plot.y.span_shares()
    plot.letters(place, middles, 0.9, heights, [each.colour for each in entries], [each.letter for each in entries])

    def what(index: int) -> str:
        return f"{entries[index].name} at position {place[index] + 1}"

    def tip(index: int) -> str:
        reach = apa.counted(counts[place[index]].sum(), "sequence")
        return f"{what(index)}\n{apa.share(heights[index])} of the {reach} that get this far"

    def target(index: int) -> Selection:
        patterns = with_symbols_at(tactic.held, place[index], groups.members[group[index]])
        return Selection(tactic.index, patterns=patterns, label=what(index))

    plot.marks(place, middles, width=0.9, height=heights, tip=tip, target=target)


def mark_sequences(plot: Plot, tactic: Tactic, sample: np.ndarray, lengths: np.ndarray) -> None:
    """The rows of an index plot, which are those of `tactic.held` in the `sample`, drawn to these `lengths`."""
    held = tactic.held

    def tip(index: int) -> str:
        row = sample[index]
        spelled = held.alphabet.spell(held.rows[row][:60]) + "…" * int(held.rows.lengths[row] > 60)
        length, count = apa.counted(held.rows.lengths[row], "action"), apa.counted(held.counts[row], "time")
        return f"{spelled}\n{length}; occurs {count}"

    def target(index: int) -> Selection:
        return Selection(tactic.index, patterns=held.patterns[sample[index], None], label="one row of the index plot")

    plot.marks((lengths - 1) / 2, np.arange(len(sample)), width=lengths, height=1, tip=tip, target=target)
