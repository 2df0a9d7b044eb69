"""Stepwise-HMM-Cluster, as Shih, Koedinger and Scheines published it."""

from itertools import product

import numpy as np

from core.hmm.cluster import random_hmm, strict_cluster
from core.hmm.corpus import Corpus
from core.hmm.model import HMM, Collection
from core.jobs import Job
from core.search.candidate import candidate_of
from core.search.coded_log import CodedLog, TacticUse
from core.search.method import Coefficients, Deliver, Method
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.stats.design import Design
from core.stats.predictor import Predictor
from core.stats.stepwise import forward_selection

PASSES = 2
MOST_FITTED = 200_000  # nodes and tips; a larger corpus is fitted on a sample


class Published(Method):
    name = "published"
    caption = "As published"
    explanation = "The 2010 paper's search, steered by the scores. It can look strong by chance."
    sees_outcome = True
    usual_ranking = "adjusted_r2"
    prediction = "each student's count of sequences per HMM by forward stepwise regression"
    regression_note = (
        "Each coefficient is the change in the outcome per sequence of that tactic, among a student's first 80%. "
        "The search chose these tactics for their link to the outcome, so the p-values and intervals are too "
        "optimistic."
    )

    def search(self, task: Task, job: Job, deliver: Deliver) -> None:
        training, corpus = self.corpora(task)

        def one_pass(index: int) -> None:
            rng, first_number = task.rng(1, index), 1 + index * self.planned(task) // PASSES
            carried: list[HMM] = []
            for number, (n, k) in enumerate(product(task.states, task.hmms), first_number):
                hmms = carried[: k - 1]
                hmms += [random_hmm(n, corpus.symbols, rng) for _ in range(k - len(hmms))]
                candidate = candidate_of(strict_cluster(hmms, corpus, job), number, (k, n), task.log, training)
                fit = None if task.design is None else self.fit_outcome(candidate, task.log, task.design, task.settings)
                deliver(candidate, fit)
                # With no outcome to select by, the largest partitions carry on.
                found = candidate.collection.hmms
                carried = [found[place] for place in fit.predictor.selected] if fit else list(found)

        job.map(one_pass, range(PASSES))

    def planned(self, task: Task) -> int:
        return PASSES * len(task.hmms) * len(task.states)

    def corpora(self, task: Task) -> tuple[Corpus, Corpus]:
        training = task.log.training(task.students, early_only=True)
        return training, training.sample(MOST_FITTED, task.rng(0))

    def account(self, sizes: str, log: CodedLog) -> str:
        split = ", on each student's first 80% of sequences" if log.sequences.per_student.max() > 1 else ""
        return f"Tactics were found by Stepwise-HMM-Cluster (Shih et al., 2010), with {sizes}{split}."

    def features(self, counts: np.ndarray, log: CodedLog) -> np.ndarray:
        return counts

    def feature_count(self, hmms: int, coding: Coding) -> int:
        return hmms

    def training_counts(self, use: TacticUse) -> np.ndarray:
        return use.early

    def regress(self, design: Design, collection: Collection, log: CodedLog) -> Coefficients:
        fit = forward_selection(design, log.use(collection).early[design.rows])
        return Coefficients(fit.coefficients, fit.columns, fit)

    def reported_terms(
        self, design: Design, collection: Collection, log: CodedLog, predictor: Predictor
    ) -> dict[int, np.ndarray]:
        return {hmm: log.use(collection).early[design.rows, hmm] for hmm in predictor.selected}
