from types import SimpleNamespace

import numpy as np
import pytest

from core.answers.comparison import compare_tactics
from core.answers.students import pooled, student_table, timeline, trend
from core.data.actions import ATTEMPT, HINT, Actions, Labels
from core.data.dataset import Dataset
from core.data.students import Outcome, Students
from core.search.model import Partition
from core.sequences.alphabet import Coding
from core.sequences.cut import cut

NAMES = ["Attempt", "Hint"]


def worked(*logs):
    """Every action is a sequence; attempts are one tactic and hints the other. A dash has no step."""
    letters = np.array(list("".join(logs)))
    rows = np.arange(len(letters), dtype=np.int32)
    actions = Actions(
        tuple(f"s{number}" for number in range(len(logs))),
        (ATTEMPT, HINT),
        np.repeat(np.arange(len(logs), dtype=np.int32), [len(log) for log in logs]),
        (letters == "h").astype(np.int16),
        rows,
        step=Labels(np.where(letters == "-", -1, rows), tuple(map(str, rows))),
    )
    sequences = cut(actions, Coding(tau=()))
    counts = np.array([[log.count("a"), log.count("h")] for log in logs])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return actions, sequences, Partition(np.zeros((2, 2)), np.eye(2), np.arange(2), sequences.pattern, counts, shares)


class Named(list):
    """Stands in for tactics, with the partition that a test chooses."""

    def __init__(self, sequences, partition, names=NAMES):
        super().__init__(SimpleNamespace(label=name) for name in names)
        self.sequences, self.partition, self.labels = sequences, partition, names


def test_a_student_without_sequences_has_no_mix_rather_than_zeros():
    actions, _, partition = worked("aaah", "-")
    dataset = Dataset("d", actions, Students((Outcome("gain", "gain", np.array([1.5, np.nan])),)))
    shown = student_table(dataset, partition, NAMES)
    assert np.isnan(partition.mix[1]).all()
    assert shown.header == ["Student", "Gain", "Sequences", *NAMES]
    assert shown.rows == [["s0", "1.50", "4", "75.0%", "25.0%"], ["s1", "—", "0", "—", "—"]]


def test_a_timeline_is_the_students_own_sequences_in_order():
    _, sequences, _ = worked("aa", "-", "hah")
    assert [timeline(sequences, student).tolist() for student in range(3)] == [[0, 1], [], [2, 3, 4]]


def test_pooling_keeps_every_row_once():
    edges, means = pooled(np.arange(7.0)[:, None], 3)
    assert (edges.tolist(), means.ravel().tolist()) == ([0, 3, 6, 7], [1, 4, 6])


def test_a_trend_skips_missing_scores_and_needs_shares_that_vary():
    x, y = trend(np.array([0.1, 0.2, 0.4, 0.9]), np.array([2, 3, 5, np.nan]))
    assert [*x, *y] == pytest.approx([0.1, 0.4, 2, 5])
    assert trend(np.full(4, 0.5), np.arange(4.0)) is None


def test_flows_count_the_sequences_that_two_collections_share():
    (_, sequences, first), second = worked("aaahh"), worked("ahhhh")[2]
    comparison = compare_tactics(Named(sequences, first), Named(sequences, second, ["X", "Y"]), ("Left", "Right"))
    shown = comparison.table
    assert comparison.common.tolist() == [[1, 2], [0, 2]]
    assert shown.rows == [["Attempt", "Y", "2", "66.7%"], ["Attempt", "X", "1", "33.3%"], ["Hint", "Y", "2", "100.0%"]]
    assert "80.0% of the sequences agree" in shown.note
