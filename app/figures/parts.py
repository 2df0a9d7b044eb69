"""What the figures of results have in common."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from app.figures.canvas import Canvas
from app.figures.greys import FAINTEST_FILL
from app.figures.key import KeyEntry
from app.figures.plot import Plot
from app.figures.surface import Surface
from app.support.theme import symbol_colours, tactic_colour
from core.explore.selection import Selection
from core.sequences.alphabet import Alphabet
from core.tactics.tactics import Tactic
from core.wording.naming import terms_in

IN_FILE_ORDER = "The log has no times: early and late are by the order of its rows."


def tactic_key(canvas: Canvas, tactics: Sequence[Tactic]) -> None:
    canvas.key([KeyEntry(tactic_colour(tactic.colour), str(tactic.index + 1), tactic.name) for tactic in tactics])


def symbol_entries(alphabet: Alphabet, shown: Iterable[int]) -> list[KeyEntry]:
    colours = symbol_colours(alphabet)
    return [KeyEntry(colours[index], alphabet.letters[index], alphabet.symbols[index].name) for index in shown]


def named_symbols(tactic: Tactic) -> list[int]:
    """Return the symbols of the actions that a tactic is named for. No figure of it may grey these out."""
    alphabet = tactic.held.alphabet
    covered = [term.covers(alphabet) for term in terms_in(tactic.automatic_name, alphabet)]
    return np.flatnonzero(np.any(covered, axis=0)).tolist()


def stack_tactics(
    plot: Plot,
    tactics: Sequence[Tactic],
    amounts: np.ndarray,
    tip: Callable[[int, Tactic, float], str],
    behind: Callable[[int, int], Selection],
    is_level: bool = False,
) -> None:
    """A bar at each of 0, 1, 2…, split by tactic. `amounts` are (bars, tactics), and the functions take one of each."""
    bar, tactic = np.nonzero(amounts > 1e-4)
    amount, middle = amounts[bar, tactic], (amounts.cumsum(axis=1) - amounts / 2)[bar, tactic]
    thickness = np.full(len(bar), 0.85)
    x, y, width, height = (middle, bar, amount, thickness) if is_level else (bar, middle, thickness, amount)
    colours = [tactic_colour(tactics[each].colour) for each in tactic.tolist()]
    plot.letters(x, y, width, height, colours, (tactic + 1).astype(str).tolist())
    plot.marks(
        x,
        y,
        width=width,
        height=height,
        tip=lambda i: tip(int(bar[i]), tactics[tactic[i]], amount[i]),
        target=lambda i: behind(int(bar[i]), int(tactic[i])),
    )


def jitter(count: int) -> np.ndarray:
    """From -0.5 to 0.5. Steps of the golden ratio spread points evenly, and the same way every time."""
    return np.arange(count) * 0.618034 % 1 - 0.5


def rest_colour(surface: Surface) -> str:
    """Of the rare actions that are drawn as one. In greyscale it must be lighter than any other fill."""
    return FAINTEST_FILL if surface.is_grey else surface.theme.border
