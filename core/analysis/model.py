"""A search with what it consumed and found, and what that says of the outcome."""

from dataclasses import dataclass, field

import numpy as np

from core.analysis.settings import Settings
from core.data.dataset import Dataset
from core.data.recipe import Recipe
from core.evidence.model import Evidence, OutcomeTest
from core.hmm.model import Collection
from core.search.coded_log import CodedLog
from core.search.method import Method
from core.search.methods import METHODS
from core.search.model import Candidate, OutcomeFit, Ranking
from core.sequences.alphabet import Alphabet, Coding
from core.sequences.cut import Sequences, cut
from core.stats.predictor import Predictor

FIRST_VERSION = "1.0.0"


@dataclass(frozen=True, eq=False)
class CodingRun:
    """The search of one coding."""

    coding: Coding  # with its level filled in
    candidates: tuple[Candidate, ...] = ()  # in the order of their numbers
    blind: tuple[Candidate, ...] = ()  # from a Recommended search beside it, where the method saw the outcome


@dataclass(frozen=True, eq=False)
class Refit:
    """The leading collection of the same search on four fifths of the students, for a method that sees the outcome."""

    students: np.ndarray  # True for each that it saw
    candidate: Candidate


@dataclass(frozen=True, eq=False)
class Findings:
    """All that depends on the outcome. It can be worked out again with no search."""

    version: str  # of TacticLens, when it was
    ranking: Ranking
    order: tuple[int, ...]  # the candidates' numbers: the one that the checks are about, and then as ranked
    is_adopted: bool = False  # whether the user put that one first, and not the ranking
    fits: tuple[OutcomeFit, ...] = ()  # none without an outcome
    evidence: Evidence = field(default_factory=Evidence)
    outcomes: tuple[OutcomeTest, ...] = ()  # every outcome that has been tested; the p-values allow for them all
    finished: bool = False  # whether every check that was asked for, and can be run, has been
    seconds: float | None = None  # that the checks took, after the search

    @property
    def is_of_first_version(self) -> bool:
        """Whether version 1.0.0 made them, with fewer checks and a prediction from tactics alone."""
        return self.version == FIRST_VERSION


@dataclass(frozen=True, eq=False)
class Search:
    dataset: Dataset  # which may be a later one than it ran on, if that gives the same sequences
    settings: Settings
    version: str  # of TacticLens, when it ran
    runs: tuple[CodingRun, ...]  # the main coding, and then the rest of the sweep
    findings: Findings
    planned: int  # how many candidates a whole search gives
    refits: tuple[Refit, ...] = ()
    sampled: bool = False  # whether the HMMs were fitted on a sample of the sequences
    seconds: float | None = None  # None until it is finished
    logs: dict[Coding, CodedLog] = field(default_factory=dict, repr=False)  # those that have been cut so far

    @property
    def method(self) -> Method:
        return METHODS[self.settings.search.method]

    @property
    def finished(self) -> bool:
        """Whether the search itself is, though its checks may not be."""
        return self.seconds is not None

    @property
    def coding(self) -> Coding:
        return self.runs[0].coding

    @property
    def log(self) -> CodedLog:
        return self.log_of(self.coding)

    @property
    def sequences(self) -> Sequences:
        return self.log.sequences

    @property
    def evidence(self) -> Evidence:
        return self.findings.evidence

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """The leader first."""
        by_number = {candidate.number: candidate for candidate in self.runs[0].candidates}
        return tuple(by_number[number] for number in self.findings.order)

    @property
    def leader(self) -> Candidate:
        """The candidate that the checks are about: the one that is ranked first, unless another was adopted."""
        return self.candidates[0]

    @property
    def ladder(self) -> tuple[Candidate, ...]:
        """A candidate for each number of tactics, from the fewest up; none unless the Recommended search made them."""
        return tuple(candidate for candidate in self.runs[0].candidates if candidate.rung)

    def fit_of(self, candidate: Candidate) -> OutcomeFit | None:
        return next((fit for fit in self.findings.fits if fit.candidate == candidate.number), None)

    def log_of(self, coding: Coding) -> CodedLog:
        if coding not in self.logs:
            self.logs[coding] = CodedLog(cut(self.dataset.actions, coding))
        return self.logs[coding]


@dataclass(frozen=True, eq=False)
class TacticSet:
    """All it takes to apply a collection to another class. It holds no student's data."""

    method: str
    coding: Coding
    alphabet: Alphabet
    collection: Collection
    names: tuple[str, ...]
    colours: tuple[int, ...]  # places in the palette
    simulated: bool
    predictor: Predictor | None = None
    outcome_name: str | None = None
    recipe: Recipe | None = None  # how the study's log was read, as another must be
    pair_codes: np.ndarray | None = None  # the pairs of symbols that the predictor reads; None if only the tactics
