"""The tactics that were found and the user's own, as all that a question needs of either: a set of sequences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, cycle

import numpy as np

from core import apa
from core.data.dataset import Dataset
from core.explore.motifs import ANY_ONE, WILDCARDS, Motif, MotifIndex
from core.explore.selection import Selection
from core.hmm.model import MAX_HMMS
from core.sequences.alphabet import Alphabet
from core.tactics.questions import OwnTactic, PatternPart

OWN_MARK = "★"
# Each with the symbols that may spell it, the most exact spelling first.
USUAL = {
    "Clicking through hints": [["short hint"] * 3, ["hint"] * 3],
    "Guessing": [["short wrong attempt"] * 3, ["short attempt"] * 3],
    "Avoiding help": [["long wrong attempt"] * 3, ["wrong attempt"] * 3],
}
# What a long hint is depends on how the log is timed.
READING_A_HINT, THINKING_BEFORE_A_HINT = "Reading a hint", "Thinking before a hint"


@dataclass(frozen=True, eq=False)
class Way:
    """A way of working. Those that were found divide the sequences among them; the user's own may overlap."""

    index: int  # the found ones come first
    name: str
    colour: int  # its place in the palette
    holds: np.ndarray  # True for each of the log's patterns that belongs to it
    own: OwnTactic | None = None
    motif: Motif | None = None  # the pattern of an own tactic, in this log's symbols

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
    own: Sequence[OwnTactic], found: Sequence[Way], candidate: int, motifs: MotifIndex, dataset: Dataset
) -> Iterator[Way]:
    """Yield those that mean something here: a merger is of one collection, and a pattern needs its symbols."""
    free = [colour for colour in reversed(range(MAX_HMMS)) if colour not in {way.colour for way in found}]
    colours, indices = cycle(free or [MAX_HMMS - 1]), count(len(found))
    for tactic in own:
        if tactic.candidate == candidate:
            holds = np.any([way.holds for way in found if way.index in tactic.merged], axis=0)
            yield Way(next(indices), tactic.name, next(colours), holds, tactic)
        elif tactic.pattern and (motif := motif_of(tactic, motifs.alphabet, dataset)):
            holds = np.isin(np.arange(len(found[0].holds)), motifs.patterns_with(motif))
            yield Way(next(indices), tactic.name, next(colours), holds, tactic, motif)


def tactic_of(name: str, motif: Motif, alphabet: Alphabet, dataset: Dataset) -> OwnTactic:
    """Return the own tactic that holds the sequences with this motif, in a form that outlives today's letters."""

    def part(number: int) -> PatternPart:
        if number < 0:
            return PatternPart(wildcard="?" if number == ANY_ONE else "*")
        symbol = alphabet.symbols[number]
        return PatternPart(symbol.type.name, dataset.labels_of(symbol.type.name), symbol.band)

    return OwnTactic(name, tuple(map(part, motif.symbols)), motif.where)


def motif_of(tactic: OwnTactic, alphabet: Alphabet, dataset: Dataset) -> Motif | None:
    """Return an own tactic's pattern in this alphabet, or None if that lacks one of its symbols."""
    numbers = {(symbol.type.name, symbol.band): number for number, symbol in enumerate(alphabet.symbols)}
    symbols = []
    for part in tactic.pattern:
        key = dataset.same_type(part.type, part.labels) or "", part.band
        if not part.wildcard and key not in numbers:
            return None
        symbols.append(WILDCARDS[part.wildcard] if part.wildcard else numbers[key])
    return Motif(tuple(symbols), tactic.where)


def usual_motifs(alphabet: Alphabet, dataset: Dataset) -> dict[str, Motif]:
    """Return, by name, the patterns of tutor research that this log's symbols can spell."""
    numbers = {symbol.name: number for number, symbol in enumerate(alphabet.symbols)}
    slow_hint = READING_A_HINT if dataset.times_hint_reading else THINKING_BEFORE_A_HINT
    spelled = {
        name: [tuple(map(numbers.__getitem__, each)) for each in spellings if set(each) <= set(numbers)]
        for name, spellings in (USUAL | {slow_hint: [["long hint"]]}).items()
    }
    return {name: Motif(patterns[0]) for name, patterns in spelled.items() if patterns}
