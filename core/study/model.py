"""Everything the user has open: a study, and its analyses."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from core.analysis.ask import asked_of, is_same_search
from core.analysis.model import Search, TacticSet
from core.analysis.settings import Settings
from core.data.dataset import Dataset
from core.errors import InputError
from core.evidence.model import OutcomeTest
from core.search.model import Candidate
from core.study.guard import Guard
from core.tactics.matching import carried_notes
from core.tactics.questions import Questions
from core.tactics.tactics import TacticNote, Tactics


@dataclass(frozen=True, eq=False)
class Analysis:
    """One way of looking at a log: its data and settings as they are now, and what a search of them found."""

    number: int = 1  # which never changes, unlike its name
    name: str = ""  # blank goes by its number
    dataset: Dataset | None = None
    settings: Settings = field(default_factory=Settings)
    search: Search | None = None  # which keeps the data and settings that its findings are about
    outgrown: bool = False  # `dataset` has been found not to give what the search consumed
    chosen: int | None = None  # the number of the candidate on show; None: the leader
    notes: tuple[TacticNote, ...] = ()
    origin: int | None = None  # the analysis that it was made from, whose names and colours its tactics take on
    tested: tuple[OutcomeTest, ...] = ()  # the outcomes that had been tested there
    questions: Questions = field(default_factory=Questions)

    @property
    def title(self) -> str:
        return self.name or f"Analysis {self.number}"

    @property
    def stale(self) -> bool:
        """Whether it would take another search for the results to be those of its data and settings."""
        if self.search is None:
            return False
        if self.dataset is None or self.outgrown:
            return True
        return not is_same_search(self.search, self.dataset, self.settings)

    @property
    def behind(self) -> bool:
        """Whether its findings have yet to follow a change that may need no search."""
        search = self.search
        if search is None or self.dataset is None or self.outgrown:
            return False
        return search.dataset is not self.dataset or asked_of(search, self.settings) != search.settings

    @property
    def candidate(self) -> Candidate | None:
        """The collection on show."""
        if self.search is None:
            return None
        return next((each for each in self.search.candidates if each.number == self.chosen), self.search.leader)

    def tactics(self, candidate: Candidate | None = None) -> Tactics:
        """Of this candidate, or else the one on show. Raises InputError if there has been no search."""
        candidate = candidate or self.candidate
        if self.search is None or candidate is None:
            raise InputError("This analysis has no results yet. Run a search first.")
        if candidate not in self._tactics:
            self._tactics[candidate] = Tactics(self.search, candidate, self.notes, self.questions)
        return self._tactics[candidate]

    def with_dataset(self, dataset: Dataset | None) -> "Analysis":
        """Return it with these data, and with its settings under the new names of any renamed action types."""
        names = dataset.renamed_since(self.dataset) if dataset and self.dataset else {}
        return replace(self, dataset=dataset, outgrown=False, settings=self.settings.with_types_renamed(names))

    def with_note(self, note: TacticNote) -> "Analysis":
        """In place of the note that its tactic had."""
        others = tuple(old for old in self.notes if (old.candidate, old.tactic) != (note.candidate, note.tactic))
        return replace(self, notes=others if note == TacticNote(note.candidate, note.tactic) else (*others, note))

    def note_on(self, candidate: int, tactic: int) -> TacticNote:
        found = (note for note in self.notes if (note.candidate, note.tactic) == (candidate, tactic))
        return next(found, TacticNote(candidate, tactic))

    @cached_property
    def _tactics(self) -> dict[Candidate, Tactics]:
        return {}


@dataclass(frozen=True, eq=False)
class Study:
    analyses: tuple[Analysis, ...] = field(default_factory=lambda: (Analysis(),))  # never empty
    current: int = 1  # the number of the one on show
    tactics: TacticSet | None = None  # only in a copy that was shared without student data

    @classmethod
    def of(cls, search: Search) -> "Study":
        return cls((Analysis(dataset=search.dataset, settings=search.settings, search=search),))

    @property
    def analysis(self) -> Analysis:
        """The one on show."""
        return next(analysis for analysis in self.analyses if analysis.number == self.current)

    @property
    def datasets(self) -> list[Dataset]:
        """Every one that it holds, once."""
        held = (each for one in self.analyses for each in (one.dataset, one.search and one.search.dataset))
        return list(dict.fromkeys(dataset for dataset in held if dataset))

    @cached_property
    def guard(self) -> Guard:
        return Guard(self.datasets)

    def numbered(self, number: int | None) -> Analysis | None:
        return next((analysis for analysis in self.analyses if analysis.number == number), None)

    def results(self) -> tuple[Analysis, Candidate]:
        """Return the analysis and the collection on show. Raises InputError if there has been no search."""
        if self.analysis.candidate is None:
            raise InputError("This study has no results yet. Run a search first.")
        return self.analysis, self.analysis.candidate

    def portable_tactics(self) -> TacticSet:
        """The collection on show under the user's names, or that of a copy which holds nothing else."""
        return self.tactics if self.tactics and not self.analysis.search else self.analysis.tactics().portable()

    def with_analysis(self, analysis: Analysis) -> "Study":
        """With it in place of the one of its number, or else added."""
        others = (other for other in self.analyses if other.number != analysis.number)
        return replace(self, analyses=tuple(sorted((*others, analysis), key=lambda each: each.number)))

    def without(self, number: int) -> "Study":
        """It must not be the only one."""
        others = tuple(analysis for analysis in self.analyses if analysis.number != number)
        return replace(self, analyses=others, current=others[-1].number if number == self.current else self.current)

    def with_copy(self, number: int) -> "Study":
        """With a new analysis of this `number` on show: the data and settings of the one on show, not yet searched."""
        old, search = self.analysis, self.analysis.search
        copy = Analysis(
            number,
            dataset=old.dataset,
            settings=old.settings,
            origin=old.number if search else old.origin,
            tested=search.findings.outcomes if search else old.tested,
            questions=old.questions.for_another_search,
        )
        return replace(self.with_analysis(copy), current=number)

    def ready_to_search(self, number: int) -> "Study":
        """With an analysis on show that has no results to lose.

        If the one on show has any, its changes go into a copy of this `number`, and it goes back to what was searched.
        """
        old, search = self.analysis, self.analysis.search
        if search is None:
            return self
        as_searched = replace(old.with_dataset(search.dataset), settings=search.settings)
        return self.with_copy(number).with_analysis(as_searched)

    def inherited_notes(self, analysis: Analysis) -> list[TacticNote]:
        """For its tactics on show, from those of its origin. This compares every action."""
        origin = self.numbered(analysis.origin)
        if origin is None or origin.search is None:
            return []
        written = {note.candidate for note in origin.notes if note.name or note.notes}
        # The collection on show there, unless it was another that the user named.
        named = max(origin.search.candidates, key=lambda each: (each.number in written, each is origin.candidate))
        return carried_notes(origin.tactics(named), analysis.tactics())
