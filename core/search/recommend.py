"""The stages of the Recommended search: fit every number of tactics, choose one, describe them all, and check them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.model import HMM, MAX_HMMS, Collection
from core.hmm.pairs import Pairs, pairs_of
from core.hmm.profiles import Fitter, Lens, Sorter
from core.jobs import Job
from core.search.candidate import candidate_of
from core.search.choice import Option, closest, richest
from core.search.distinct import CLEAR_GAIN, distinct_numbers, students_differ
from core.search.ladder import QUICK, THOROUGH, Ladder, climb, filled
from core.search.model import FOUND_IN_HALVES, Candidate, Reason, Rung
from core.search.portrait import log_likelihood, portrait
from core.search.replication import Split, replication_of, searched_halves, unseen_gain
from core.search.task import Task
from core.stats.agreement import cross_table, jaccard

# Real students' actions depend on each other in more ways than any chain knows. Scoring them mostly by their symbols,
# and letting no long sequence outweigh the rest, is what makes tactics replicate on real logs.
BY_SYMBOLS = Lens(order_weight=0.25, most_actions=8, own_mixes=False)
# A short, common sequence often fits two chains equally well. Which students produce it settles that.
BY_ORDER = Lens(order_weight=1, most_actions=32, own_mixes=True)
USUAL_LENGTH = 20  # where the median sequence is longer, the lenses' `most_actions` grow with it

MOST_WORK = 200_000  # a log that takes more is sampled
PATTERN_WORK = 10  # a pattern takes as long as this many of its pairs
SPLITS_WORK = 600_000  # the smaller a log, the noisier and the cheaper its splits, and the more it gets
SPLITS = (4, 8)  # from and to; once for the choice, and again for the figures that are reported
TRIAL_SPLITS = 2  # after these, order is given up unless it comes near to being chosen
NEAR = 0.45  # the least overlap that is near

SAMPLE, WHOLE, CHOICE, FILL, PORTRAITS, REPORT = range(6)  # the parts that draw random numbers


@dataclass(frozen=True, eq=False)
class _Search:
    """What the stages of one search share. Pairs of values are indexed by `by_order`."""

    task: Task
    wanted: range  # numbers of tactics
    ladders: list[Ladder]
    distinct: list[list[int]]
    splits: int

    def halves(self, by_order: bool, most: int, part: int, numbers: range, job: Job) -> list[Split]:
        """Ladders of up to `most` tactics, on these numbered splits of that part of the search."""
        lenses = [ladder.fitter.lens for ladder in self.ladders[: 1 + by_order]]

        def search(half: Corpus, rng: np.random.Generator, job: Job) -> dict[int, Sorter]:
            ladder = climb(half, lenses, most, QUICK, rng, job)[-1]
            return filled(ladder, rng, job) if part == REPORT else {k: ladder.sorter(k) for k in ladder.mixtures}

        generators = [self.task.rng(part, number) for number in numbers]
        return searched_halves(self.ladders[by_order].fitter, search, generators, job)

    def options(self, by_order: bool, numbers: list[int], splits: list[Split]) -> list[Option]:
        ladder = self.ladders[by_order]
        pairs, weights = ladder.fitter.pairs, ladder.fitter.corpus.weights
        return [
            Option(k, by_order, replication_of(ladder.sorter(k).labels(pairs), k, splits, weights)) for k in numbers
        ]


def recommend(task: Task, wanted: range, states: range, job: Job, deliver: Callable[[Candidate], None]) -> None:
    """Deliver a candidate for each `wanted` number of tactics, the recommended one first. Its number is that number.

    If the task asks for replication, each is delivered once more with that.
    """
    job.report(0, "Searching")
    training, corpus = fitted_on(task)
    most = _one_beyond(wanted[-1])
    ladders = climb(corpus, _lenses(corpus), most, THOROUGH, task.rng(WHOLE), job)
    distinct = [distinct_numbers(ladder, by_order=ladders[-1]) for ladder in ladders]
    search = _Search(task, wanted, ladders, distinct, int(np.clip(SPLITS_WORK // _work(corpus), *SPLITS)))

    job.report(0.25, "Finding which tactics replicate")
    chosen, by_order, reason = _choose(search, job)
    fitter, sorters = ladders[by_order].fitter, filled(ladders[by_order], task.rng(FILL), job)
    pairs, alone = pairs_of(training, fitter.lens.most_actions), sorters[1].fit(fitter.pairs, corpus.weights)
    found = []
    for done, k in enumerate(sorted(wanted, key=lambda k: k != chosen)):
        job.report(0.55 + 0.15 * done / len(wanted), "Describing the tactics")
        candidate = _described(sorters[k], training, pairs, states, task.rng(PORTRAITS, k), job)
        rung = Rung(
            gain=ladders[by_order].sorter(k).fit(fitter.pairs, corpus.weights) - alone,
            distinct=k == 1 or k in distinct[by_order],
            order_needed=_order_needed(Sorter.of(candidate.collection), fitter),
            reason=reason if k == chosen else None,
        )
        found.append((candidate, rung))
        deliver(replace(candidate, rung=rung))

    job.report(0.7, "Measuring replication")
    if task.replicate and (splits := search.halves(by_order, most, REPORT, range(search.splits), job)):
        for candidate, rung in found:
            labels = Sorter.of(candidate.collection).labels(fitter.pairs)
            measured = replication_of(labels, candidate.k, splits, corpus.weights)
            replication = replace(measured, agreement=measured.agreement[:, : len(candidate.collection)])
            deliver(replace(candidate, rung=replace(rung, replication=replication)))


def fitted_on(task: Task) -> tuple[Corpus, Corpus]:
    """The training sequences, and the sample of them that is fitted: the same object unless the log is large."""
    training = task.log.training(task.students, early_only=False).occurring
    size = training.tree.blocks[-1].sum() * MOST_WORK // _work(training)
    return training, training.sample(int(size), task.rng(SAMPLE))


def _work(corpus: Corpus) -> int:
    """In proportion to the time of a round of fitting."""
    return len(pairs_of(corpus, np.inf).pair) + PATTERN_WORK * len(corpus.patterns)


def _one_beyond(tactics: int) -> int:
    """A mixture is also pruned from the next larger one."""
    return min(tactics + 1, MAX_HMMS)


def _lenses(corpus: Corpus) -> list[Lens]:
    """Without growing, they would blur the small differences that are all that long sequences have."""
    median = np.quantile(corpus.patterns.lengths, 0.5, weights=corpus.weights, method="inverted_cdf")
    scale = max(1.0, float(median) / USUAL_LENGTH)
    return [replace(lens, most_actions=scale * lens.most_actions) for lens in (BY_SYMBOLS, BY_ORDER)]


def _choose(search: _Search, job: Job) -> tuple[int, bool, Reason]:
    """The number of tactics, whether order counts in full, and why."""
    wanted = search.wanted
    if wanted[-1] == 1 or len(search.ladders[0].fitter.corpus.active) < 2:
        return max((k for k in search.distinct[0] if k in wanted), default=wanted[0]), False, "untested"

    options, unseen_gains = _tried(search, job)
    if best := richest([option for option in options if option.tactics in search.distinct[option.by_order]]):
        return best.tactics, best.by_order, "replicates"
    by_symbols = search.ladders[0]
    differ = any(students_differ(by_symbols, k) for k in by_symbols.mixtures if k > 1)
    if not differ and max(unseen_gains, default=0) < CLEAR_GAIN:
        return wanted[0], False, "one_way"
    if not options:
        return wanted[0], False, "not_replicated"
    nearest = closest(options)
    return nearest.tactics, nearest.by_order, "not_distinct" if nearest.replication.is_whole else "not_replicated"


def _tried(search: _Search, job: Job) -> tuple[list[Option], list[float]]:
    """The options in the user's range; and how much better than one tactic each distinct number fits new students."""
    options: list[Option] = []
    unseen_gains: list[float] = []
    wanted = search.wanted
    for by_order in (False, True):
        best = richest([option for option in options if option.tactics in search.distinct[0]])
        # The smallest number that the user allows is tried even if it is not distinct, as it may have to serve.
        numbers = sorted({wanted[0], *search.distinct[by_order]} - {1})
        contending = [k for k in numbers if k in wanted and k >= (best.tactics if best else 0)]
        if not numbers or (best and not contending):
            continue
        halves = partial(search.halves, by_order, _one_beyond(numbers[-1]), CHOICE, job=job)
        splits = halves(range(TRIAL_SPLITS))
        if not by_order or any(option.weakest >= NEAR for option in search.options(by_order, contending, splits)):
            splits += halves(range(TRIAL_SPLITS, search.splits))
            options += search.options(by_order, contending, splits)
        unseen_gains += [unseen_gain(k, splits) for k in search.distinct[by_order]]
    return options, unseen_gains


def _described(
    sorter: Sorter, training: Corpus, pairs: Pairs, states: range, rng: np.random.Generator, job: Job
) -> Candidate:
    """The tactics that take any sequence, largest first, each with the HMM of the sequences that it takes."""
    k, taken = len(sorter), np.bincount(sorter.labels(pairs), training.weights, len(sorter))
    sorter = sorter.keeping(np.argsort(-taken, kind="stable")[: np.count_nonzero(taken)])
    labels, generators = sorter.labels(pairs), rng.spawn(len(sorter))

    def describe(tactic: int) -> tuple[HMM, float]:
        held = training.among(np.flatnonzero(labels == tactic))
        hmm = portrait(held, states, generators[tactic], job)
        return hmm, log_likelihood(hmm, held)

    hmms, fits = zip(*job.map(describe, range(len(sorter))), strict=True)
    collection = Collection(hmms, sorter.weights, sorter.profiles)
    return candidate_of(collection, k, (k, collection.states), sum(fits), np.bincount(labels, training.weights))


def _order_needed(sorter: Sorter, fitter: Fitter) -> bool:
    labels, blind = sorter.labels(fitter.pairs), Fitter(fitter.corpus, replace(fitter.lens, order_weight=0))
    taken = np.unique(labels)
    without_order = blind.sorter(blind.mixture_of(labels[:, None] == taken)).labels(fitter.pairs)
    table = cross_table(np.searchsorted(taken, labels), without_order, (len(taken),) * 2, fitter.corpus.weights)
    return bool(jaccard(table).diagonal().min() < FOUND_IN_HALVES)
