"""The tactics that were found and the user's own, as all that a question needs of either: a set of sequences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, cycle

import numpy as np

from core import apa
from core.errors import InputError
from core.explore.motifs import Motif, MotifIndex
from core.explore.selection import Selection
from core.hmm.model import MAX_HMMS
from core.sequences.alphabet import Alphabet
from core.tactics.questions import OwnTactic

OWN_MARK = "★"
# Each with the symbols that may spell it, the most exact spelling first.
USUAL = {
    "Clicking through hints": [["short hint"] * 3, ["hint"] * 3],
    "Guessing": [["short wrong attempt"] * 3, ["short attempt"] * 3],
    "Avoiding help": [["long wrong attempt"] * 3, ["wrong attempt"] * 3],
    "Reading a hint": [["long hint"]],
}


@dataclass(frozen=True, eq=False)
class Way:
    """A way of working. Those that were found divide the sequences among them; the user's own may overlap."""

    index: int  # the found ones come first
    name: str
    colour: int  # its place in the palette
    holds: np.ndarray  # True for each of the log's patterns that belongs to it
    own: OwnTactic | None = None

    @property
    def label(self) -> str:
        return f"{OWN_MARK} {self.name}" if self.own else f"{self.index + 1}. {self.name}"

    def among(self, selection: Selection) -> Selection:
        """Its own sequences among those selected."""
        if self.own is None:
            return replace(selection, tactic=self.index)
        label = apa.quoted(self.name) + (f", {selection.label}" if selection.label else "")
        return replace(selection, patterns=np.flatnonzero(self.holds), label=label)


def own_ways(
    own: Sequence[OwnTactic], found: Sequence[Way], candidate: int, motifs: MotifIndex, alphabet: Alphabet
) -> Iterator[Way]:
    """Those that mean something here: a merger is of one collection, and a pattern needs its letters."""
    free = [colour for colour in reversed(range(MAX_HMMS)) if colour not in {way.colour for way in found}]
    colours, indices = cycle(free or [MAX_HMMS - 1]), count(len(found))
    for tactic in (each for each in own if each.candidate in (None, candidate)):
        holds = np.zeros(len(found[0].holds), bool)
        for way in (way for way in found if way.index in tactic.merged):
            holds |= way.holds
        if tactic.candidate is None:
            try:
                holds[motifs.patterns_with(Motif.parse(tactic.pattern, tactic.where, alphabet))] = True
            except InputError:
                continue
        yield Way(next(indices), tactic.name, next(colours), holds, tactic)


def usual_tactics(alphabet: Alphabet) -> list[OwnTactic]:
    """Those of tutor research that this log's symbols can spell."""
    letter = {symbol.name: symbol.letter for symbol in alphabet.symbols}
    spelled = {
        name: ["".join(map(letter.__getitem__, each)) for each in spellings if set(each) <= set(letter)]
        for name, spellings in USUAL.items()
    }
    return [OwnTactic(name, patterns[0]) for name, patterns in spelled.items() if patterns]
