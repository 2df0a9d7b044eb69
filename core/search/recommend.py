"""The stages of the Recommended search: fit every number of tactics, choose one, describe them all, and check them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.profiles import Fitter, Sorter
from core.jobs import Job
from core.search.budget import affordable, split_count
from core.search.choice import Contender, choose
from core.search.distinct import support_of
from core.search.ladder import QUICK, THOROUGH, Ladder, climb, filled
from core.search.lenses import lenses_for, order_needed
from core.search.model import Candidate, Replication, Rung
from core.search.portrait import portrayed
from core.search.replication import Split, replication_of, searched_halves
from core.search.task import Task

SAMPLE, WHOLE, CHOICE, FILL, PORTRAITS, REPORT = range(6)  # the parts that draw random numbers


def recommend(task: Task, wanted: range, states: range, job: Job, deliver: Callable[[Candidate], None]) -> None:
    """Deliver a candidate for each `wanted` number of tactics, the recommended one first.

    If the task asks for replication, each is delivered once more with that.
    """
    job.report(0, "Searching")
    training, corpus = fitted_on(task)
    ladders = climb(corpus, lenses_for(corpus), wanted[-1], THOROUGH, task.rng(WHOLE), job)

    job.report(0.2, "Finding which tactics replicate")
    by_symbols, by_order = (
        Contender(
            by_order=ladder is ladders[-1],
            ladder=ladder,
            support=support_of(ladder, ladders[-1], training, job),
            halves=partial(_halves, task, job, CHOICE, ladders[: place + 1]),
        )
        for place, ladder in enumerate(ladders)
    )
    choice = choose(by_symbols, by_order, wanted, split_count(corpus))
    winner = by_order if choice.by_order else by_symbols
    fitter, sorters = winner.ladder.fitter, filled(winner.ladder, task.rng(FILL), job)

    found: list[tuple[Candidate, Rung]] = []
    for k in sorted(wanted, key=lambda k: k != choice.tactics):
        job.report(0.6 + 0.15 * len(found) / len(wanted), "Describing the tactics")
        candidate = portrayed(sorters[k], training, states, task.rng(PORTRAITS, k), job)
        rung = Rung(
            gain=winner.ladder.gains[k],
            distinct=k == 1 or k in winner.support.distinct,
            order_needed=order_needed(sorters[k], fitter),
            reason=choice.reason if k == choice.tactics else None,
        )
        found.append((candidate, rung))
        deliver(replace(candidate, rung=rung))

    job.report(0.75, "Measuring replication")
    climbed = ladders if choice.by_order else ladders[:1]
    if task.replicate and (splits := _halves(task, job, REPORT, climbed, wanted[-1], range(split_count(corpus)))):
        for candidate, rung in found:
            deliver(replace(candidate, rung=replace(rung, replication=_replication(candidate, splits, fitter))))


def fitted_on(task: Task) -> tuple[Corpus, Corpus]:
    """The training sequences, and the sample of them that is fitted: the same object unless the log is large."""
    training = task.log.training(task.students, early_only=False).occurring
    return training, affordable(training, task.rng(SAMPLE))


def _halves(task: Task, job: Job, part: int, ladders: Sequence[Ladder], most: int, numbers: range) -> list[Split]:
    """The last of these ladders, climbed anew to `most` tactics on both halves of each of a part's numbered splits."""
    lenses = [ladder.fitter.lens for ladder in ladders]

    def search(half: Corpus, rng: np.random.Generator, job: Job) -> dict[int, Sorter]:
        ladder = climb(half, lenses, most, QUICK, rng, job)[-1]
        # Only collections that are shown need filling: one with an empty tactic is never chosen.
        return filled(ladder, rng, job) if part == REPORT else {k: ladder.sorter(k) for k in ladder.mixtures}

    return searched_halves(ladders[-1].fitter, search, [task.rng(part, number) for number in numbers], job)


def _replication(candidate: Candidate, splits: Sequence[Split], fitter: Fitter) -> Replication:
    labels = Sorter.of(candidate.collection).labels(fitter.pairs)
    replication = replication_of(labels, candidate.k, splits, fitter.corpus.weights)
    return replace(replication, agreement=replication.agreement[:, : len(candidate.collection)])
