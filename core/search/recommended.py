"""The Recommended method: weighted mixtures of HMMs with ends, fitted without ever seeing the outcome."""

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.model import Collection
from core.jobs import Job
from core.search.coded_log import CodedLog, TacticUse, work_measures
from core.search.method import Coefficients, Deliver, Method
from core.search.mixtures import mixtures
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.stats.design import Design
from core.stats.least_squares import independent_columns
from core.stats.predictor import Predictor, as_shares
from core.stats.ridge import ridge
from core.stats.stepwise import forward_selection

MOST_FITTED = 60_000  # nodes and tips; a larger corpus is fitted on a sample
POINTS = 10  # a share's coefficient is reported per ten points


class Recommended(Method):
    name = "recommended"
    caption = "Recommended"
    explanation = "Finds the tactics without looking at the scores, so their link can be tested."
    sees_outcome = False
    usual_ranking = "fit"
    prediction = "each student's mean probability of each tactic and amount of work by ridge regression"
    regression_note = (
        "Each tactic's coefficient is the change in the outcome that goes with 10 points more of its share, in place "
        "of the largest tactic. The p-values and intervals allow neither for the number of tactics nor for the choice "
        "among collections. Predictions come from a ridge regression, which shrinks them."
    )

    def search(self, task: Task, job: Job, deliver: Deliver) -> None:
        for candidate in mixtures(task, *self.corpora(task), job):
            deliver(candidate, None)

    def planned(self, task: Task) -> int:
        return len(task.hmms) * len(task.states)

    def progress(self, task: Task, found: int) -> float:
        """A guess, as most searches end after two numbers of states."""
        return found / min(self.planned(task), max(2 * len(task.hmms), found + len(task.hmms)))

    def corpora(self, task: Task) -> tuple[Corpus, Corpus]:
        training = task.log.training(task.students, early_only=False)
        return training, training.sample(MOST_FITTED, task.rng(0))

    def account(self, sizes: str, log: CodedLog) -> str:
        return (
            f"Tactics were found by fitting weighted mixtures of {sizes}, with end probabilities and several starts, "
            "without reference to any outcome: a variant of HMM clustering (Shih et al., 2010)."
        )

    def features(self, counts: np.ndarray, log: CodedLog) -> np.ndarray:
        """Each tactic's mean probability over a student's sequences, and then the amount of work."""
        return np.column_stack([as_shares(counts), *log.work.values()])

    def feature_count(self, hmms: int, coding: Coding) -> int:
        return hmms + len(work_measures(coding))

    def training_counts(self, use: TacticUse) -> np.ndarray:
        return use.whole

    def regress(self, design: Design, collection: Collection, log: CodedLog) -> Coefficients:
        hmms, features = len(collection), self.training_features(collection, log)[design.rows]
        unshrunk = forward_selection(design, _shares_and_work(collection, log)[design.rows], everything=True)
        return Coefficients(ridge(design, features[:, :hmms], features[:, hmms:]), tuple(range(hmms)), unshrunk)

    def reported_terms(
        self, design: Design, collection: Collection, log: CodedLog, predictor: Predictor
    ) -> dict[int, np.ndarray]:
        """Every share but the largest, which the others fix, and the first measure of work."""
        columns = _shares_and_work(collection, log)[design.rows, 1:]
        columns[:, :-1] *= POINTS
        return {1 + place: columns[:, place] for place in independent_columns(design, columns)}


def _shares_and_work(collection: Collection, log: CodedLog) -> np.ndarray:
    """For least squares, where a second measure of work would be all but collinear with the shares and the first."""
    return np.column_stack([log.use(collection).shares, next(iter(log.work.values()))])
