"""All that is known of how each student worked, as blocks of columns to predict an outcome from."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from core.data.actions import Actions
from core.hmm.model import largest_first
from core.search.coded_log import CodedLog
from core.sequences.steps import steps_of
from core.stats.predictor import as_shares

MOST_PAIRS = 100  # the commonest


@dataclass(frozen=True, eq=False)
class Behaviour:
    """Arrays have a row per student of the log."""

    work: np.ndarray  # the main measure of it, and then any other
    counts: np.ndarray  # of each symbol
    right: np.ndarray  # the share of steps right at once; NaN where the log cannot say
    pairs: np.ndarray  # the square root of each pair's share, so that rare pairs count too
    pair_codes: np.ndarray  # which pairs those are

    @classmethod
    def of(cls, log: CodedLog, actions: Actions, pair_codes: np.ndarray | None = None) -> "Behaviour":
        """Pass the `pair_codes` of a saved study to describe another log by the same pairs."""
        patterns, by_pattern = log.corpus.patterns, log.early + log.late
        shape = len(patterns), log.corpus.symbols
        symbols = csr_array((np.ones(len(patterns.values)), patterns.values, patterns.offsets), shape=shape)
        pairs = by_pattern @ _pairs(log)
        if pair_codes is None:
            pair_codes = largest_first(pairs.sum(axis=0))[:MOST_PAIRS]
        return cls(
            work=np.column_stack(list(log.work.values())),
            counts=(by_pattern @ symbols).toarray(),
            right=right_at_once(actions),
            pairs=np.sqrt(pairs[:, pair_codes].toarray() / np.maximum(pairs.sum(axis=1), 1)[:, None]),
            pair_codes=pair_codes,
        )

    def blocks(self, tactics: np.ndarray) -> dict[str, np.ndarray]:
        """With each student's mix of `tactics`."""
        shares = as_shares(self.counts)
        return {
            "work": self.work[:, :1],
            "more work": self.work[:, 1:],
            "shares": shares,
            "even shares": shares,
            "totals": self.counts,
            "right": self.right,
            "tactics": tactics,
            "pairs": self.pairs,
        }


def column_count(work: int, symbols: int, tactics: int, pairs: int) -> int:
    """Of all the blocks together."""
    return work + 3 * symbols + 2 + tactics + pairs


def right_at_once(actions: Actions) -> np.ndarray:
    """Per student, two shares of their steps: those that took a single attempt, and those that began with a right one.

    In a log with no steps, the second is of all their answers.
    """
    students, shares = len(actions.students), np.full((len(actions.students), 2), np.nan)
    if steps := steps_of(actions):
        shares[:, 0] = _mean_by(actions.student[steps.first], steps.is_one_attempt, students)
    if actions.correct is not None:
        answers = steps.first if steps else np.flatnonzero(actions.correct >= 0)
        shares[:, 1] = _mean_by(actions.student[answers], actions.correct[answers] == 1, students)
    return shares


def _mean_by(student: np.ndarray, values: np.ndarray, students: int) -> np.ndarray:
    counts = np.bincount(student, minlength=students)
    return np.bincount(student, values, students) / np.where(counts, counts, np.nan)


def _pairs(log: CodedLog) -> csr_array:
    """How often each pattern holds each pair of neighbours. Its start and its end count as one more symbol."""
    patterns, edge = log.corpus.patterns, log.corpus.symbols
    symbols = patterns.values.astype(np.int32)
    before, after = np.insert(symbols, patterns.offsets[:-1], edge), np.insert(symbols, patterns.offsets[1:], edge)
    offsets = patterns.offsets + np.arange(len(patterns.offsets))
    return csr_array((np.ones(len(before)), before * (edge + 1) + after, offsets), (len(patterns), (edge + 1) ** 2))
