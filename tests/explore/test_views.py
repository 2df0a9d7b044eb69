"""Views of a tactic's sequences, against answers worked out on plain strings."""

import re
from collections import Counter

import numpy as np
import pytest

from core.data.actions import ATTEMPT, HINT, ActionType
from core.errors import InputError
from core.explore.browse import browse
from core.explore.motifs import Motif, MotifIndex
from core.explore.pattern_counts import PatternCounts
from core.explore.places import commonest_places
from core.explore.selection import Selection
from core.explore.shape import by_position, even_sample, length_bins, with_symbols_at
from core.explore.tree import on_branch, unfold
from core.sequences.alphabet import Alphabet, Coding
from core.sequences.cut import cut
from core.simulate.students import World, simulate
from tests.spelled import log_of, random_words, tallies_of
from tests.support import leading

MATCHES = {"contains": "{}", "starts with": "^{}", "ends with": "{}$", "is exactly": "^{}$"}


def matching(words, text, where):
    return [word for word in words if re.search(MATCHES[where].format(text), word)]


@pytest.mark.parametrize("seed", range(4))
def test_positions_lengths_and_the_sample(seed):
    words = random_words(seed)
    sequences, (tally,) = tallies_of(words)
    expected = [[sum(word[at : at + 1] == letter for word in words) for letter in "aAhH"] for at in range(5)]
    assert by_position(tally, 5).tolist() == expected
    assert sequences.counts[with_symbols_at(tally, 1, [0, 3])].sum() == expected[1][0] + expected[1][3]
    bins = length_bins(tally)
    assert sum(each.count for each in bins) == len(words)
    for each in bins:
        inside = sum(each.shortest <= len(word) <= each.longest for word in words)
        assert each.count == inside == sequences.counts[each.patterns(tally)].sum()
    assert Counter(tally.alphabet.spell(tally.rows[row]) for row in even_sample(tally, 1000)) == Counter(words)


@pytest.mark.parametrize("from_end", [False, True])
@pytest.mark.parametrize("root", [(), (1,)])
def test_each_branch_counts_its_sequences_and_lies_within_its_parent(from_end, root):
    words = random_words(1)
    _, (tally,) = tallies_of(words)
    read = [word[::-1] if from_end else word for word in words]
    branches = {branch.path: branch for branch in unfold(tally, root, from_end, 3)}
    paths = {tuple(map("aAhH".index, word[:depth])) for word in read for depth in range(len(root) + 4)}
    assert set(branches) == {path for path in paths if path[: len(root)] == root}
    for path, branch in branches.items():
        start = "".join("aAhH"[symbol] for symbol in path)
        assert branch.count == sum(word.startswith(start) for word in read)
        assert branch.count == tally.counts[on_branch(tally, path, from_end)].sum()
        if path != root:
            earlier = [branches.get((*path[:-1], symbol)) for symbol in range(path[-1])]
            assert branch.before == branches[path[:-1]].before + sum(each.count for each in earlier if each)


@pytest.mark.parametrize("where", MATCHES)
@pytest.mark.parametrize("typed", ["A", "h a", "a?H", "H*a", "*"])
def test_a_typed_pattern_finds_what_a_regular_expression_does(typed, where):
    words = random_words(1, count=400)
    sequences, _ = tallies_of(words)
    found = MotifIndex(sequences).patterns_with(Motif.parse(typed, where, sequences.alphabet))
    expression = typed.replace(" ", "").replace("?", ".").replace("*", ".*")
    assert {sequences.spell(pattern) for pattern in found} == set(matching(words, expression, where))


def test_patterns_are_typed_as_the_letters_are_shown():
    banded = Alphabet.of((ATTEMPT, ActionType("other", "a1")), Coding(tau=(3, 9)))
    assert Motif.parse("a~a1A1a1~a", "contains", banded).symbols == (1, 3, 5, 4, 0)
    assert Motif.parse("ha", "contains", Alphabet.of((ATTEMPT, HINT), Coding(tau=()))).symbols == (1, 0)
    for typed, cause in (("ax", "“x” is no symbol"), ("a(", "is no symbol"), ("a" * 201, "at most 200")):
        with pytest.raises(InputError, match=cause):
            Motif.parse(typed, "contains", banded)


@pytest.mark.parametrize("seed", range(4))
def test_distinctive_patterns_have_their_true_shares_and_include_the_largest_gap(seed):
    own, others = random_words(seed), random_words(seed + 50)
    sequences, (tally, _) = tallies_of(own, others)
    found = MotifIndex(sequences).distinctive(tally)

    def shares(text, where):
        return [len(matching(words, text, where)) / len(words) for words in (own, others)]

    for each in found:
        text = sequences.alphabet.spell(np.array(each.motif.symbols))
        assert [each.here, each.elsewhere] == pytest.approx(shares(text, each.motif.where))
    short = [first + second for first in "aAhH" for second in ["", *"aAhH"]]
    largest = max(abs(np.subtract(*shares(text, where))) for text in short for where in MATCHES)
    assert max(abs(each.here - each.elsewhere) for each in found) >= largest - 1e-12


def test_order_alone_sets_tactics_apart():
    sequences, (tally, _) = tallies_of(["hA"] * 5, ["Ah"] * 5)
    first = MotifIndex(sequences).distinctive(tally)[0]
    assert (first.here, first.elsewhere) == (1, 0)
    assert MotifIndex(sequences).distinctive(PatternCounts.of(sequences, sequences.counts)) == []


def test_one_lucky_sequence_does_not_make_a_problem_the_commonest():
    problems = ["lucky"] + ["hard"] * 40 + ["easy"] * 100 + ["never"]
    held = np.array([True] + [True] * 20 + [False] * 20 + [True] * 5 + [False] * 96)
    actions = log_of(["a"] * len(problems), problems=problems)
    (places,) = commonest_places(actions, cut(actions, Coding()), held)
    rows = [(places.name(i), places.count[i], places.total[i]) for i in range(len(places.count))]
    assert rows[0] == ("hard", 20, 40)
    assert set(rows[1:]) == {("lucky", 1, 1), ("easy", 5, 100)}
    assert np.flatnonzero(places.of_sequence == 0).tolist() == list(range(1, 41))


def test_steps_are_counted_within_their_problem_and_not_at_coarser_levels():
    actions = simulate(World(students=2, actions=400, steps=3)).dataset.actions
    by_step, by_student = cut(actions, Coding()), cut(actions, Coding("student"))
    _, steps = commonest_places(actions, by_step, np.ones(len(by_step), bool))
    assert len(steps.count) == len(set(zip(actions.problem.codes, actions.step.codes, strict=True)))
    assert commonest_places(actions, by_student, np.ones(2, bool)) == []


def test_the_browsers_filters_all_apply(small_search):
    tactics = leading(small_search)
    sequences, taken = tactics.sequences, tactics.partition
    selection = Selection(1, (2, 5), sequences=np.arange(0, len(sequences), 2))
    last = int(tactics[1].held.last_shares.argmax())
    listing = browse(
        sequences, taken, selection, tactics.motifs.patterns_with(Motif((-1, -1, -1))), (last,), from_end=True
    )
    expected = [
        index
        for index in range(0, len(sequences), 2)
        for symbols in [sequences.patterns[sequences.pattern[index]]]
        if taken.of_sequence[index] == 1 and sequences.student[index] in (2, 5) and len(symbols) > 2
        if symbols[-1] == last
    ]
    assert listing.total == len(expected) > 0
    assert sorted(index for each in listing.patterns for index in listing.occurrences(sequences, each)) == expected
    assert listing.counts.tolist() == sorted(listing.counts, reverse=True)
