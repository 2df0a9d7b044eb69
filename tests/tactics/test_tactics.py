from collections import Counter

import pytest

from core.tactics.tactics import TacticNote, Tactics


def test_tactics_hold_what_the_partition_gave_them_and_take_the_users_names(small_search):
    candidate, sequences = small_search.candidates[0], small_search.sequences
    notes = [TacticNote(candidate.number, 1, "Mine", "why"), TacticNote(candidate.number + 1, 0, "Another's")]
    tactics, taken = Tactics(small_search, candidate, notes), small_search.log.partition(candidate.collection)
    assert (tactics[1].label, tactics[1].notes, tactics[0].name) == ("2. Mine", "why", "One considered attempt")
    for tactic in tactics:
        held = Counter(sequences.pattern[taken.of_sequence == tactic.index].tolist())
        assert tactic.share == pytest.approx(held.total() / len(sequences))
        assert [each.count for each in tactic.commonest] == [count for _, count in held.most_common(6)]
        assert all(held[each.pattern] == each.count for each in tactic.commonest)
        assert tactic.covered == pytest.approx(sum(count for _, count in held.most_common(6)) / held.total())
