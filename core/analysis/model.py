"""An analysis: its settings, and everything it found."""

from dataclasses import dataclass

from core.analysis.settings import Settings
from core.data.dataset import Dataset
from core.evidence.model import Evidence
from core.search.model import Candidate
from core.sequences.alphabet import Alphabet, Coding
from core.sequences.cut import Sequences


@dataclass(frozen=True, eq=False)
class Analysis:
    dataset: Dataset
    settings: Settings
    sequences: Sequences
    candidates: tuple[Candidate, ...]  # best first
    planned: int  # how many candidates a whole search gives
    search_done: bool = False
    stopped: bool = False
    evidence: Evidence | None = None
    notes: tuple[str, ...] = ()  # what the user should be told about how it ran, such as fitting on a sample
    search_seconds: float | None = None
    evidence_seconds: float | None = None


@dataclass(frozen=True, eq=False)
class TacticSet:
    """All it takes to apply a collection to another class. It holds no student's data."""

    coding: Coding
    alphabet: Alphabet
    candidate: Candidate
    names: tuple[str, ...]
    outcome_name: str | None
    simulated: bool
