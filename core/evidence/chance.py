"""Could this be chance? The outcome is shuffled against tactics that were found without it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.evidence.model import ALPHA, Chance
from core.jobs import Job
from core.search.coded_log import CodedLog
from core.search.model import Candidate
from core.search.ranking import ranked
from core.stats.design import Design
from core.stats.predictor import correlation

SHUFFLES = 1999
BATCH = 200
POWER = 0.8
POWER_DRAWS = 300


@dataclass(frozen=True, eq=False)
class Pool:
    """Every tactic of a search that never saw the outcome."""

    shares: np.ndarray  # (students, tactics)
    top: int  # the first columns, this many, are the leading collection's
    work: dict[str, np.ndarray]

    @classmethod
    def of(cls, candidates: Sequence[Candidate], log: CodedLog) -> "Pool":
        in_order = ranked(candidates, (), "replication")
        several = [each.collection for each in in_order if len(each.collection) > 1]
        if not several:  # a single tactic is everyone's whole work, so nothing can go with its share
            return cls(np.zeros((len(log.active), 1)), 1, log.work)
        return cls(np.column_stack([log.use(each).shares for each in several]), len(several[0]), log.work)


@dataclass(frozen=True, eq=False)
class ShuffleTest:
    pools: Sequence[Pool]
    p: np.ndarray  # per pool, allowing for all of them
    statistics: np.ndarray  # of the first pool: the real outcome's, and then each shuffle's
    measure: str  # of work: the one that, held equal, left the first pool's link weakest


def shuffle_test(pools: Sequence[Pool], design: Design, seed: int, job: Job) -> ShuffleTest:
    """Test each pool's link to the outcome.

    The link must stand among students with equally many sequences, and again among those with equally many actions.
    Holding both equal at once would also hold equal how long their sequences are, which is part of a tactic.
    """
    p, statistics = {}, {}
    for measure in pools[0].work:
        # At student level everyone has one sequence, so there the actions stand for both measures.
        held = [design.holding(measure, pool.work.get(measure, pool.work["actions"])) for pool in pools]
        each = np.stack([_statistics(pool.shares, one, seed, job) for pool, one in zip(pools, held, strict=True)])
        # Westfall and Young: compare each pool's p with the smallest p that any pool reaches in a shuffle.
        single = np.stack([_p_values(row) for row in each])
        p[measure], statistics[measure] = (single.min(axis=0) <= single[:, :1]).mean(axis=1), each[0]
    weakest = max(p, key=lambda measure: p[measure][0])
    return ShuffleTest(pools, np.max(list(p.values()), axis=0), statistics[weakest], weakest)


def allowing_for(tests: int, p: float) -> float:
    """Bonferroni's correction of one p-value among this many."""
    return min(1.0, tests * float(p))


def chance(design: Design, test: ShuffleTest, tests: int, seed: int, job: Job) -> Chance:
    """The first pool's result of a shuffle test that is one of `tests`, and what that test could have missed."""
    first = test.pools[0]
    actions = first.work["actions"]
    work_r = correlation(design.residual(actions[design.rows]), design.y_residual)
    work_p = (
        None if work_r is None else allowing_for(tests, _p_values(_statistics(actions[:, None], design, seed, job))[0])
    )
    critical = float(np.quantile(test.statistics[1:], 1 - ALPHA / (len(test.pools) * tests)))
    return Chance(
        p=allowing_for(tests, test.p[0]),
        observed=float(test.statistics[0]),
        shuffles=test.statistics[1:],
        students=len(design),
        within_classes=design.class_count > 1,
        work_r=work_r,
        work_p=work_p,
        detectable_r2=_detectable(first, design.holding(test.measure, first.work[test.measure]), critical, seed),
    )


def _statistics(columns: np.ndarray, design: Design, seed: int, job: Job) -> np.ndarray:
    """The mean squared partial correlation with the outcome, and then with each shuffle (Freedman and Lane)."""
    x, rng = design.unit_residual(columns[design.rows]), np.random.default_rng([seed, 1])
    by_class = np.argsort(design.classes, kind="stable")
    members = np.split(by_class, np.flatnonzero(np.diff(design.classes[by_class])) + 1)
    statistics: list[np.ndarray] = []
    for _ in range((SHUFFLES + 1) // BATCH):
        job.check()
        shuffled = np.empty((BATCH, len(design)))
        for group in members:
            shuffled[:, group] = rng.permuted(np.tile(design.y_residual[group], (BATCH, 1)), axis=1)
        if not statistics:
            shuffled[0] = design.y_residual
        statistics.append(np.square(x.T @ design.unit_residual(shuffled.T)).mean(axis=0))
    return np.concatenate(statistics)


def _p_values(statistics: np.ndarray) -> np.ndarray:
    """For each, the share that are at least as large, itself included."""
    return 1 - np.searchsorted(np.sort(statistics), statistics * (1 - 1e-9)) / len(statistics)


def _detectable(pool: Pool, design: Design, critical: float, seed: int) -> float | None:
    """The least R² at which outcomes that follow a random mix of the leading tactics would mostly be caught."""
    rng, x = np.random.default_rng([seed, 2]), design.unit_residual(pool.shares[design.rows])
    signal = design.unit_residual(pool.shares[design.rows, : pool.top] @ rng.normal(size=(pool.top, POWER_DRAWS)))
    noise = design.unit_residual(rng.normal(size=signal.shape))
    of_signal, of_noise, overlap = x.T @ signal, x.T @ noise, (signal * noise).sum(axis=0)
    for r2 in (0.002, 0.005, *np.arange(1, 96) / 100):
        a, b = np.sqrt(r2), np.sqrt(1 - r2)
        statistics = np.square(a * of_signal + b * of_noise).mean(axis=0) / (1 + 2 * a * b * overlap)
        if (statistics > critical).mean() >= POWER:
            return float(r2)
    return None
