from collections import Counter

import numpy as np
import pytest

from core.evidence.pool import Pool
from core.tactics.tactics import TacticNote, Tactics
from tests.support import leading


def test_tactics_hold_what_the_partition_gave_them_and_take_the_users_names(small_search):
    candidate, sequences = small_search.candidates[0], small_search.sequences
    notes = [TacticNote(candidate.number, 1, "Mine", "why"), TacticNote(candidate.number + 1, 0, "Another's")]
    tactics, taken = Tactics(small_search, candidate, notes), small_search.log.partition(candidate.collection)
    assert (tactics[1].label, tactics[1].notes, tactics[0].name) == ("2. Mine", "why", "Only slow attempts")
    for tactic in tactics:
        held = Counter(sequences.pattern[taken.of_sequence == tactic.index].tolist())
        assert tactic.share == pytest.approx(held.total() / len(sequences))
        assert [each.count for each in tactic.commonest] == [count for _, count in held.most_common(6)]
        assert all(held[each.pattern] == each.count for each in tactic.commonest)
        assert tactic.covered == pytest.approx(sum(count for _, count in held.most_common(6)) / held.total())


def test_a_share_counts_whole_sequences_wherever_it_is_given(small_search):
    tactics = leading(small_search)
    sequences = tactics.sequences
    counts = np.zeros((len(sequences.students), len(tactics)))
    np.add.at(counts, (sequences.student, tactics.partition.of_sequence), 1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(tactics.mix, shares)
    pool = Pool.of([small_search.leader.collection], small_search.log, small_search.dataset.actions)
    np.testing.assert_allclose(pool.shares, shares)
    np.testing.assert_allclose([tactic.share for tactic in tactics], counts.sum(axis=0) / counts.sum())
