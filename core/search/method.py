"""What every method of finding tactics must be able to do."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.model import Collection
from core.jobs import Job
from core.search.coded_log import CodedLog, TacticUse
from core.search.model import Candidate, OutcomeFit, Ranking, SearchSettings
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.stats.design import Design
from core.stats.predictor import correlation, predictor_of
from core.stats.stepwise import StepwiseFit

# Takes each candidate as it is found, with its fit to the outcome if the search worked that out.
Deliver = Callable[[Candidate, OutcomeFit | None], None]


@dataclass(frozen=True, eq=False)
class Coefficients:
    """A method's regression of the outcome on its features."""

    values: np.ndarray  # one per feature
    hmms: tuple[int, ...]  # those that it uses, the most telling first
    unshrunk: StepwiseFit  # by least squares, which adjusted R² and extended BIC describe


class Method(ABC):
    """To add one, subclass this in a file of its own, and list it in `methods.py`."""

    name: ClassVar[str]  # in studies and on the command line
    caption: ClassVar[str]
    explanation: ClassVar[str]  # in a line, for someone who is choosing
    sees_outcome: ClassVar[bool]  # if so, another outcome takes another search
    usual_ranking: ClassVar[Ranking]
    fewest: ClassVar[int]  # HMMs in a collection and states in an HMM, unless the settings allow no more
    prediction: ClassVar[str]  # completes "The outcome was predicted from…"

    @abstractmethod
    def search(self, task: Task, job: Job, deliver: Deliver) -> None:
        """Find candidates, and report progress. `deliver` may be called from any thread, and again for one number."""

    @abstractmethod
    def planned(self, task: Task) -> int:
        """The most candidates that the search can give."""

    @abstractmethod
    def corpora(self, task: Task) -> tuple[Corpus, Corpus]:
        """The training sequences, and the sample of them that is fitted."""

    @abstractmethod
    def account(self, sizes: str, log: CodedLog, candidates: Sequence[Candidate]) -> str:
        """What the Methods paragraph says of the search. `sizes` says how many HMMs and states the candidates have."""

    @abstractmethod
    def searched_hmms(self, settings: SearchSettings) -> int:
        """How many HMMs a regression can be picked from."""

    @abstractmethod
    def features(self, counts: np.ndarray, log: CodedLog) -> np.ndarray:
        """What the outcome is predicted from, as (students, features), given each student's sequences per HMM."""

    @abstractmethod
    def feature_count(self, hmms: int, coding: Coding) -> int: ...

    @abstractmethod
    def training_counts(self, use: TacticUse) -> np.ndarray:
        """Each student's sequences per HMM, among those that the regression learns from."""

    @abstractmethod
    def regress(self, design: Design, collection: Collection, log: CodedLog) -> Coefficients: ...

    def grid(self, settings: SearchSettings) -> tuple[range, range]:
        """The numbers of HMMs, and of states, that it tries."""
        ks, ns = (range(min(max(low, self.fewest), high), high + 1) for low, high in (settings.hmms, settings.states))
        return ks, ns

    def training_features(self, collection: Collection, log: CodedLog) -> np.ndarray:
        return self.features(self.training_counts(log.use(collection)), log)

    def test_features(self, collection: Collection, log: CodedLog) -> np.ndarray:
        """From the last 20%, rescaled to the size of the first 80%; NaN for a student with a single sequence."""
        use = log.use(collection)
        late = use.late.sum(axis=1, keepdims=True)
        return self.features(use.late * (use.early.sum(axis=1, keepdims=True) / np.where(late > 0, late, np.nan)), log)

    def fit_outcome(self, candidate: Candidate, log: CodedLog, design: Design, settings: SearchSettings) -> OutcomeFit:
        """Regress the outcome on a candidate. Extended BIC charges for all the HMMs that the search could pick from."""
        collection, students = candidate.collection, len(design)
        features = self.training_features(collection, log)[design.rows]
        coefficients = self.regress(design, collection, log)
        predicted = self.test_features(collection, log)[design.rows] @ coefficients.values
        has_test = np.isfinite(predicted)
        tested = design if has_test.all() else design.among(has_test)
        test_r = correlation(tested.residual(predicted[has_test]), tested.y_residual) if len(tested) > 2 else None
        terms = len(coefficients.unshrunk.columns)
        choices = math.comb(self.searched_hmms(settings) + len(log.work), terms)
        penalty = terms * math.log(students) + 2 * math.log(choices)
        return OutcomeFit(
            candidate=candidate.number,
            adjusted_r2=float(coefficients.unshrunk.adjusted_r2),
            extended_bic=students * math.log(max(1 - coefficients.unshrunk.r2, 1e-12)) + penalty,
            test_r=test_r,
            predictor=predictor_of(design, features, coefficients.values, coefficients.hmms),
        )
