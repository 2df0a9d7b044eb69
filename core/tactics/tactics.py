"""A collection's tactics, as they are shown everywhere."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

import numpy as np

from core.analysis.model import Analysis
from core.explore.pattern_counts import PatternCounts
from core.hmm.model import HMM, Collection
from core.search.model import Candidate
from core.search.partition import partition
from core.sequences.cut import Sequences
from core.wording.naming import automatic_names, describe_sequences

COMMONEST = 6


class Note(Protocol):
    """What the user wrote about one tactic, as a study keeps it."""

    @property
    def candidate(self) -> int: ...
    @property
    def tactic(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def notes(self) -> str: ...


@dataclass(frozen=True, eq=False)
class CommonSequence:
    pattern: int  # into the log's patterns
    symbols: np.ndarray
    count: int
    share: float  # of the tactic's sequences


@dataclass(frozen=True, eq=False)
class Tactic:
    index: int  # its place in the collection, from 0
    name: str  # the user's, or else the automatic one
    automatic_name: str
    description: str
    notes: str
    hmm: HMM
    tally: PatternCounts  # the sequences it holds
    share: float  # of all sequences
    students: int  # who used it at least once
    commonest: tuple[CommonSequence, ...]

    @property
    def count(self) -> int:
        return self.tally.total

    @property
    def covered(self) -> float:
        """The share of its sequences that the commonest make up."""
        return sum(sequence.share for sequence in self.commonest)

    @property
    def label(self) -> str:
        """Its name after its number, which stands for it where there is no room and backs up its colour."""
        return f"{self.index + 1}. {self.name}"


def tactics_of(analysis: Analysis, candidate: Candidate, notes: Iterable[Note] = ()) -> tuple[Tactic, ...]:
    """Pass the study's `notes`. The statistics are cached, so this is cheap to call again."""
    written = {note.tactic: note for note in notes if note.candidate == candidate.number}
    return tuple(
        replace(tactic, name=note.name or tactic.name, notes=note.notes)
        if (note := written.get(tactic.index))
        else tactic
        for tactic in _tactics(candidate.collection, analysis.sequences)
    )


@lru_cache(maxsize=8)
def _tactics(collection: Collection, sequences: Sequences) -> tuple[Tactic, ...]:
    taken = partition(collection, sequences)
    tallies = [
        PatternCounts.of(sequences, sequences.counts * (taken.of_pattern == index)) for index in range(len(collection))
    ]
    return tuple(
        Tactic(
            index=index,
            name=name,
            automatic_name=name,
            description=describe_sequences(tally),
            notes="",
            hmm=hmm,
            tally=tally,
            share=tally.total / len(sequences),
            students=int(np.count_nonzero(taken.counts[:, index])),
            commonest=tuple(
                CommonSequence(int(tally.patterns[row]), tally.rows[row], int(count), count / tally.total)
                for row in tally.commonest[:COMMONEST]
                for count in [tally.counts[row]]
            ),
        )
        for index, (hmm, tally, name) in enumerate(zip(collection.hmms, tallies, automatic_names(tallies), strict=True))
    )
