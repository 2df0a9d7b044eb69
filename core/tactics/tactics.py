"""One collection on one log: its tactics as they are shown everywhere, and where every question starts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from core.analysis.model import Search, TacticSet
from core.analysis.prediction import Forecast, best_forecast
from core.data.students import Outcome
from core.evidence.stability import tactic_of_action
from core.explore.calendar import Calendar, calendar_of
from core.explore.flags import Flag, length_flags, right_flags
from core.explore.motifs import MotifIndex
from core.explore.opportunities import Opportunities, opportunities_of
from core.explore.pattern_counts import PatternCounts
from core.hmm.model import HMM
from core.search.model import Candidate, OutcomeFit, Replication
from core.search.strategies import Kinds, find_kinds
from core.stats.agreement import cross_table
from core.stats.corrections import holm_sidak
from core.tactics.questions import Questions
from core.tactics.ways import Way, own_ways
from core.wording.description import describe_contrasts, describe_sequences
from core.wording.naming import automatic_names

COMMONEST = 6
QUARTERS = 4


@dataclass(frozen=True)
class TacticNote:
    """What is the user's own about one tactic."""

    candidate: int  # its number
    tactic: int
    name: str = ""  # blank keeps the automatic name
    notes: str = ""
    colour: int | None = None  # its place in the palette; None goes by the tactic's own place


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
    contrast: str  # a sentence on what sets it apart, or blank
    notes: str
    colour: int  # its place in the palette
    hmm: HMM
    held: PatternCounts  # its sequences
    share: float  # of all sequences
    students: int  # who used it at least once

    @property
    def count(self) -> int:
        return self.held.total

    @property
    def label(self) -> str:
        """Its name after its number, which stands for it where there is no room and backs up its colour."""
        return f"{self.index + 1}. {self.name}"

    @cached_property
    def description(self) -> str:
        return f"{describe_sequences(self.held)} {self.contrast}".strip()

    @cached_property
    def commonest(self) -> tuple[CommonSequence, ...]:
        held = self.held
        return tuple(
            CommonSequence(
                int(held.patterns[row]), held.rows[row], int(held.counts[row]), held.counts[row] / held.total
            )
            for row in held.commonest[:COMMONEST]
        )

    @property
    def covered(self) -> float:
        """The share of its sequences that the commonest make up."""
        return sum(sequence.share for sequence in self.commonest)


class Tactics(Sequence[Tactic]):
    """Making one sorts and describes every sequence, so do that off the window's thread."""

    def __init__(
        self, search: Search, candidate: Candidate, notes: Iterable[TacticNote] = (), questions: Questions | None = None
    ) -> None:
        self.search, self.candidate, self.questions = search, candidate, questions or Questions()
        self.dataset, self.log, self.sequences = search.dataset, search.log, search.sequences
        self.partition = self.log.partition(candidate.collection)
        self.motifs = MotifIndex(self.sequences)
        own = {note.tactic: note for note in notes if note.candidate == candidate.number}
        held = [
            PatternCounts.of(self.sequences, self.sequences.counts * (self.partition.of_pattern == index))
            for index in range(len(candidate.collection))
        ]
        self._each = tuple(
            self._tactic(own.get(index, TacticNote(candidate.number, index)), held[index], *words)
            for index, words in enumerate(zip(automatic_names(held), describe_contrasts(held), strict=True))
        )

    def __len__(self) -> int:
        return len(self._each)

    @overload
    def __getitem__(self, index: int) -> Tactic: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Tactic]: ...

    def __getitem__(self, index: int | slice) -> Tactic | Sequence[Tactic]:
        return self._each[index]

    @property
    def names(self) -> list[str]:
        return [tactic.name for tactic in self]

    @property
    def labels(self) -> list[str]:
        return [tactic.label for tactic in self]

    @property
    def colours(self) -> tuple[int, ...]:
        return tuple(tactic.colour for tactic in self)

    @property
    def mix(self) -> np.ndarray:
        return self.partition.mix

    @cached_property
    def ways(self) -> tuple[Way, ...]:
        """These tactics, and then the user's own."""
        found = [Way(each.index, each.name, each.colour, self.partition.of_pattern == each.index) for each in self]
        return *found, *own_ways(self.questions.own, found, self.candidate.number, self.motifs, self.dataset)

    def tally(self, place: np.ndarray, places: int) -> tuple[np.ndarray, np.ndarray]:
        """Given each sequence's place, or -1: how many sequences each way holds there, and how many there are."""
        known = place >= 0
        place, pattern = place[known], self.sequences.pattern[known]
        held = [np.bincount(place[way.holds[pattern]], minlength=places) for way in self.ways]
        return np.column_stack(held), np.bincount(place, minlength=places)

    @cached_property
    def rates(self) -> np.ndarray:
        """(students, ways): the part of each student's sequences that each holds; NaN for a student with none."""
        held, totals = self.tally(self.sequences.student, len(self.sequences.students))
        return held / np.where(totals, totals, np.nan)[:, None]

    def corrected(self, p: ArrayLike) -> np.ndarray:
        """One family of p-values, whose last axis is the ways. It also allows for own tactics that are gone."""
        own = len(self.ways) - len(self)
        tried = [max(1, self.questions.own_tried / own) if way.own else 1 for way in self.ways]
        return np.minimum(1, holm_sidak(p) * tried)

    @cached_property
    def opportunities(self) -> Opportunities:
        """Raises InputError if the log has no skills."""
        return opportunities_of(self.dataset.actions, self.sequences)

    @cached_property
    def calendar(self) -> Calendar:
        return calendar_of(self.dataset.actions, self.sequences, self.questions.time)

    @cached_property
    def kinds(self) -> Kinds:
        """The strategies of the students who have a sequence, from their tactics in each quarter of the calendar."""
        asked = self.candidate.number, self.questions.time, self.questions.strategies
        for kept in self.questions.kept_strategies:
            if (kept.candidate, kept.time, kept.wanted) == asked:
                return Kinds(kept.of_student[self.log.active], kept.replication, kept.recommended)
        seed, wanted, counts = self.search.settings.search.seed, self.questions.strategies, self.by_quarter
        order = np.lexsort(counts.T)  # so that the random starts and halves do not follow the ids
        kinds = find_kinds(counts[order], seed, wanted)
        return replace(kinds, of_student=kinds.of_student[np.argsort(order)])

    @property
    def by_quarter(self) -> np.ndarray:
        """A row for each student who has a sequence: how many each tactic holds in each quarter of the calendar."""
        calendar, sequences, known = self.calendar, self.sequences, np.isfinite(self.calendar.time)
        cell = sequences.student[known] * QUARTERS + (calendar.time[known] * QUARTERS / calendar.count).astype(int)
        counts = cross_table(cell, self.partition.of_sequence[known], (len(sequences.students) * QUARTERS, len(self)))
        return counts.reshape(len(sequences.students), -1)[self.log.active]

    @property
    def outcome(self) -> Outcome | None:
        return self.dataset.outcome

    @property
    def simulated(self) -> bool:
        return self.dataset.simulated

    @property
    def rank(self) -> int:
        """From 1, for the search's leader."""
        return self.search.findings.order.index(self.candidate.number) + 1

    @property
    def fit(self) -> OutcomeFit | None:
        return self.search.fit_of(self.candidate)

    @property
    def replication(self) -> Replication | None:
        """None until it has been checked. Without a ladder, only the leader's is."""
        return self.candidate.replication or (self.search.evidence.replication if self.rank == 1 else None)

    @cached_property
    def flags(self) -> list[Flag]:
        right = right_flags(self.dataset.actions, self.sequences, self.partition.of_sequence, len(self))
        return [*length_flags([tactic.held for tactic in self]), *right]

    @cached_property
    def forecast(self) -> Forecast | None:
        """None without an outcome. An old study goes on predicting as it did, until it is asked something new."""
        collection, search = self.candidate.collection, self.search
        if self.fit is None or self.outcome is None:
            return None
        if search.findings.is_of_first_version:
            return Forecast(self.fit.predictor, None, search.method.training_features(collection, self.log))
        return best_forecast(search, collection, self.outcome)

    @property
    def predicted(self) -> np.ndarray | None:
        """Per student, by a model that was fitted to these same students; None without an outcome."""
        return self.forecast.values(self.log, self.outcome.held_equal) if self.forecast and self.outcome else None

    @property
    def of_action(self) -> np.ndarray:
        """Each action's tactic; -1 for one that is in no sequence."""
        return tactic_of_action(self.candidate.collection, self.log, len(self.dataset.actions))

    def portable(self) -> TacticSet:
        """What another class can be sorted and predicted by."""
        return TacticSet(
            method=self.search.method.name,
            coding=self.sequences.coding,
            alphabet=self.sequences.alphabet,
            collection=self.candidate.collection,
            names=tuple(self.names),
            colours=self.colours,
            simulated=self.simulated,
            predictor=self.forecast.predictor if self.forecast else None,
            pair_codes=self.forecast.pair_codes if self.forecast else None,
            outcome_name=self.outcome.name if self.outcome else None,
            recipe=self.dataset.recipe_for_other_logs,
        )

    def _tactic(self, note: TacticNote, held: PatternCounts, automatic_name: str, contrast: str) -> Tactic:
        return Tactic(
            index=note.tactic,
            name=note.name or automatic_name,
            automatic_name=automatic_name,
            contrast=contrast,
            notes=note.notes,
            colour=note.tactic if note.colour is None else note.colour,
            hmm=self.candidate.collection.hmms[note.tactic],
            held=held,
            share=held.total / len(self.sequences),
            students=int(np.count_nonzero(self.partition.counts[:, note.tactic])),
        )
