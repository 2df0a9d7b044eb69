"""The Recommended method: the richest tactics that replicate, found without ever seeing the outcome."""

from collections.abc import Sequence

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.model import Collection
from core.jobs import Job
from core.search.coded_log import CodedLog, TacticUse, work_measures
from core.search.method import Coefficients, Deliver, Method
from core.search.model import Candidate, SearchSettings
from core.search.recommend import fitted_on, recommend
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.stats.design import Design
from core.stats.predictor import as_shares
from core.stats.ridge import ridge
from core.stats.stepwise import forward_selection


class Recommended(Method):
    name = "recommended"
    caption = "Recommended"
    explanation = "Finds tactics that replicate, without looking at the scores, so their link can be tested."
    sees_outcome = False
    usual_ranking = "replication"
    fewest = 1
    prediction = "each student's mean probability of each tactic and amount of work by ridge regression"

    def search(self, task: Task, job: Job, deliver: Deliver) -> None:
        recommend(task, *self.grid(task.settings), job, lambda candidate: deliver(candidate, None))

    def planned(self, task: Task) -> int:
        return len(self.grid(task.settings)[0])

    def searched_hmms(self, settings: SearchSettings) -> int:
        return sum(self.grid(settings)[0])

    def corpora(self, task: Task) -> tuple[Corpus, Corpus]:
        return fitted_on(task)

    def account(self, sizes: str, log: CodedLog, candidates: Sequence[Candidate]) -> str:
        blind = "without reference to any outcome: a variant of HMM clustering (Shih et al., 2010)."
        if candidates[0].rung is None:  # as version 1.0.0 found them
            return (
                f"Tactics were found by fitting weighted mixtures of {sizes}, with end probabilities and several "
                f"starts, {blind}"
            )
        return (
            "Sequences were clustered by weighted mixtures of smoothed Markov chains, with several starts, and each "
            f"cluster was then fitted with its own HMM, whose number of states was chosen by BIC. This gave {sizes}, "
            f"{blind}"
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


def _shares_and_work(collection: Collection, log: CodedLog) -> np.ndarray:
    """For least squares, where a second measure of work would be all but collinear with the shares and the first."""
    return np.column_stack([log.use(collection).shares, next(iter(log.work.values()))])
