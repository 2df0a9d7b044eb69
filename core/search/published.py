"""Stepwise-HMM-Cluster, as Shih, Koedinger and Scheines published it."""

from collections.abc import Sequence
from itertools import count, product

import numpy as np

from core.hmm.cluster import membership, random_hmm, score, strict_cluster
from core.hmm.corpus import Corpus
from core.hmm.kernel import log_of
from core.hmm.model import HMM, Collection, largest_first
from core.hmm.states import in_order
from core.jobs import Job
from core.search.candidate import candidate_of
from core.search.coded_log import CodedLog, TacticUse
from core.search.method import Coefficients, Deliver, Method
from core.search.model import Candidate, SearchSettings
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.stats.design import Design
from core.stats.stepwise import forward_selection

PASSES = 2
MOST_FITTED = 200_000  # nodes and tips; a larger corpus is fitted on a sample


class Published(Method):
    name = "published"
    caption = "As published"
    explanation = "The 2010 paper's search, steered by the scores. It can look strong by chance."
    sees_outcome = True
    usual_ranking = "adjusted_r2"
    fewest = 2
    prediction = "each student's count of sequences per HMM by forward stepwise regression"

    def search(self, task: Task, job: Job, deliver: Deliver) -> None:
        (training, corpus), (ks, ns), found = self.corpora(task), self.grid(task.settings), count(1)

        def one_pass(index: int) -> None:
            rng, first_number = task.rng(1, index), 1 + index * self.planned(task) // PASSES
            carried: list[HMM] = []
            for number, (n, k) in enumerate(product(ns, ks), first_number):
                hmms = carried[: k - 1]
                hmms += [random_hmm(n, corpus.symbols, rng) for _ in range(k - len(hmms))]
                candidate = _candidate(strict_cluster(hmms, corpus, job), number, (k, n), task.log, training)
                fit = None if task.design is None else self.fit_outcome(candidate, task.log, task.design, task.settings)
                deliver(candidate, fit)
                job.report(next(found) / self.planned(task), "Searching")
                # With no outcome to select by, the largest partitions carry on.
                fitted = candidate.collection.hmms
                carried = [fitted[place] for place in fit.predictor.selected] if fit else list(fitted)

        job.map(one_pass, range(PASSES))

    def planned(self, task: Task) -> int:
        ks, ns = self.grid(task.settings)
        return PASSES * len(ks) * len(ns)

    def searched_hmms(self, settings: SearchSettings) -> int:
        ks, ns = self.grid(settings)
        return sum(ks) * len(ns)

    def corpora(self, task: Task) -> tuple[Corpus, Corpus]:
        training = task.log.training(task.students, early_only=True)
        return training, training.sample(MOST_FITTED, task.rng(0))

    def account(self, sizes: str, log: CodedLog, candidates: Sequence[Candidate]) -> str:
        split = "" if log.sequences.are_one_per_student else ", on each student's first 80% of sequences"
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


def _candidate(
    collection: Collection, number: int, cell: tuple[int, int], log: CodedLog, training: Corpus
) -> Candidate:
    """Without the HMMs that take no training sequence, and the rest in their fixed order. `cell` is its k and n."""
    hmms, weights = [in_order(hmm) for hmm in collection.hmms], training.weights
    scores = score(hmms, log.corpus)
    taken = np.bincount(membership(scores, None).argmax(axis=1), weights, len(collection))
    order = largest_first(taken)
    collection, scores = Collection(tuple(hmms[place] for place in order)), scores[order]
    parts = membership(scores, None)
    log.use(collection, parts)
    own = log_of(scores[parts.argmax(axis=1), np.arange(len(parts))])
    return candidate_of(collection, number, cell, weights @ own, taken[order])
