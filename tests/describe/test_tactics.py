"""Names and statistics of tactics, against answers worked out on plain strings."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from core.answers.overview import overview
from core.answers.parameters import probability_table
from core.data.actions import ATTEMPT, HINT, Actions, ActionType, Labels
from core.errors import InputError
from core.explore.browse import browse
from core.explore.motifs import Motif, distinctive
from core.explore.pattern_counts import PatternCounts
from core.explore.places import commonest_places
from core.explore.selection import Selection
from core.explore.shape import by_position, even_sample, length_bins, with_symbols_at
from core.explore.tree import on_branch, unfold
from core.search.partition import partition
from core.sequences.alphabet import Alphabet, Coding
from core.sequences.cut import cut
from core.simulate.students import World, simulate
from core.study.model import TacticNote
from core.tactics.tactics import tactics_of
from core.wording.naming import automatic_names, describe_sequences

FORUM, QUIZ = ActionType("Forum_post", "f"), ActionType("Quizzes", "q")
MATCHES = {"contains": "{}", "starts with": "^{}", "ends with": "{}$", "is exactly": "^{}$"}


def log_of(words, types=(ATTEMPT, HINT), problems=None):
    """One student's visits, each spelled as a word."""
    letters, visit = "".join(words), np.repeat(np.arange(len(words), dtype=np.int32), list(map(len, words)))
    names, codes = np.unique(problems or ["p"] * len(words), return_inverse=True)
    return Actions(
        ("s",),
        types,
        np.zeros(len(letters), np.int32),
        np.array([[kind.letter for kind in types].index(letter.lower()) for letter in letters], np.int16),
        np.arange(len(letters), dtype=np.int32),
        np.array([9.0 if letter.isupper() else 1.0 for letter in letters]),
        Labels(codes[visit], tuple(names)),
        visit,
    )


def tallies_of(*groups, types=(ATTEMPT, HINT), tau=(6.0,)):
    sequences = cut(log_of([word for group in groups for word in group], types), Coding(tau=tau))
    group = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    counts = [np.bincount(sequences.pattern[group == g], minlength=len(sequences.patterns)) for g in range(len(groups))]
    return sequences, [PatternCounts.of(sequences, each) for each in counts]


def random_words(seed, letters="aAhH", count=120):
    rng = np.random.default_rng(seed)
    odds = rng.dirichlet(np.ones(len(letters)))
    return ["".join(rng.choice(list(letters), length, p=odds)) for length in rng.geometric(0.3, count)]


def matching(words, text, where):
    return [word for word in words if re.search(MATCHES[where].format(text), word)]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["A"] * 9 + ["Aa"], "One considered attempt"),
        (["a", "A"], "One attempt"),
        (["a", "H"], "One action of any kind"),
        (["hha", "hhha", "hhhha", "hA"], "Rapid hints, then a quick attempt"),
        (["Aaa", "Aaaaa", "Aaaa"], "A considered attempt, then rapid attempts"),
        (["aHA", "aHA", "aHHA"], "A quick attempt, a slow hint, then a considered attempt"),
        (["HAHAHAHA", "AHAHAH"], "Considered attempts and slow hints in turn"),
        (["aaaaHaaaHaaaa", "aaahaaaAaaaaa"], "Mostly rapid attempts"),
    ],
)
def test_a_name_says_what_the_sequences_are(words, name):
    assert automatic_names(tallies_of(words)[1]) == [name]


def test_a_logs_own_labels_are_quoted_and_never_pluralised():
    _, tallies = tallies_of(["FFFQ", "FFQ"], ["QQQQ"], types=(FORUM, QUIZ), tau=())
    assert automatic_names(tallies) == ["Repeated “Forum_post”, then “Quizzes”", "Repeated “Quizzes”"]


def test_tactics_that_would_share_a_name_are_told_apart_by_how_they_differ():
    assert automatic_names(tallies_of(["aa", "aaa"], ["a" * 9])[1]) == [
        "Rapid attempts, shorter",
        "Rapid attempts, longer",
    ]
    assert (
        automatic_names(tallies_of(["A"], ["A"] * 8 + ["h"] * 2)[1])[1]
        == "One considered attempt, with more rapid hints"
    )


@pytest.mark.parametrize("seed", range(10))
def test_names_differ_even_for_equal_and_empty_tactics(seed):
    groups = [random_words(seed * 10 + group, count=20) for group in range(4)]
    names = automatic_names(tallies_of(*groups, groups[0], groups[0], [], [])[1])
    assert len(set(names)) == 8


def test_the_description_gives_length_start_and_end():
    _, (tally, empty) = tallies_of(["ha", "hha", "hhhA", "Hhhha"], [])
    assert describe_sequences(tally) == (
        "Usually 2 to 4 actions; 75.0% start with “short hint” (h) and 75.0% end with “short attempt” (a)."
    )
    assert "No sequence" in describe_sequences(empty)


def test_tactics_hold_what_the_partition_gave_them_and_take_the_users_names(small_analysis):
    candidate, sequences = small_analysis.candidates[0], small_analysis.sequences
    notes = [TacticNote(candidate.number, 1, "Mine", "why"), TacticNote(candidate.number + 1, 0, "Another's")]
    tactics, taken = tactics_of(small_analysis, candidate, notes), partition(candidate.collection, sequences)
    assert (tactics[1].label, tactics[1].notes, tactics[0].name) == ("2. Mine", "why", "One considered attempt")
    for tactic in tactics:
        held = Counter(sequences.pattern[taken.of_sequence == tactic.index].tolist())
        assert tactic.share == pytest.approx(held.total() / len(sequences))
        assert [each.count for each in tactic.commonest] == [count for _, count in held.most_common(6)]
        assert all(held[each.pattern] == each.count for each in tactic.commonest)
        assert tactic.covered == pytest.approx(sum(count for _, count in held.most_common(6)) / held.total())


def test_stability_is_claimed_only_for_the_collection_that_was_checked(small_analysis):
    top, second = small_analysis.candidates[:2]
    assert "Agreement" in overview(small_analysis, top).table.header
    assert "Agreement" not in overview(small_analysis, second).table.header
    unscored = replace(small_analysis, dataset=replace(small_analysis.dataset, outcome=None), evidence=None)
    assert overview(unscored, top).table.header == ["Tactic", "Share", "Sequences", "Students"]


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
    found = Motif.parse(typed, where, sequences.alphabet).patterns(sequences)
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
    found = distinctive(tally, sequences)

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
    assert (distinctive(tally, sequences)[0].here, distinctive(tally, sequences)[0].elsewhere) == (1, 0)
    assert distinctive(PatternCounts.of(sequences, sequences.counts), sequences) == []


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


def test_the_browsers_filters_all_apply(small_analysis):
    sequences = small_analysis.sequences
    taken = partition(small_analysis.candidates[0].collection, sequences)
    selection = Selection(1, (2, 5), sequences=np.arange(0, len(sequences), 2))
    last = int(tactics_of(small_analysis, small_analysis.candidates[0])[1].tally.last_shares.argmax())
    listing = browse(sequences, taken, selection, Motif((-1, -1, -1)), (last,), from_end=True)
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


def test_the_probability_table_reads_down_each_state(small_class):
    table = probability_table(small_class.tactics[3], Alphabet.of((ATTEMPT, HINT), Coding()))
    rows = {name: values for name, *values in table.rows}
    assert rows["H (long hint)"] == [".82", ".03"]
    assert (rows["Go to state 2"], rows["End here"]) == ([".55", ".12"], [".00", ".80"])
