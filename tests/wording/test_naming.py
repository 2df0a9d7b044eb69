import pytest

from core.data.actions import ActionType
from core.wording.description import describe_contrasts, describe_sequences
from core.wording.naming import automatic_names
from tests.spelled import random_words, tallies_of

FORUM, QUIZ = ActionType("Forum_post", "f"), ActionType("Quizzes", "q")


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["A"] * 9 + ["Aa"], "One slow attempt"),
        (["a", "A"], "One attempt"),
        (["A"] * 6 + ["AA"] * 4, "Only slow attempts"),
        (["a", "H"], "A mix of attempts and hints"),
        (["hha", "hha", "hhha", "hA"], "Quick hints, then quick attempt"),
        (["Aaa", "Aaaaa", "Aaaa"], "Slow attempt, then quick attempts"),
        (["aHA", "aHA", "aHHA"], "Quick attempt, slow hint, then slow attempt"),
        (["aaaaHaaaHaaaa", "aaahaaaAaaaaa"], "Mostly attempts"),
        # Most of its hints are slow, but not those of its commonest sequence.
        (["ha"] * 3 + ["HHHHa", "HHHHHa", "HHHHHHA", "HHHHHHHA"], "Hints, then quick attempt"),
        # Most of its actions are hints, but not most of a typical sequence's.
        (["A"] * 3 + ["AhAhhhhhhhhh", "hAhhhhhhhhhh"], "A mix of actions"),
    ],
)
def test_a_name_says_what_the_sequences_are(words, name):
    assert automatic_names(tallies_of(words)[1]) == [name]


def test_a_logs_own_labels_are_quoted_and_never_pluralised():
    _, tallies = tallies_of(["FFFQ", "FFQ"], ["QQQQ"], types=(FORUM, QUIZ), tau=())
    assert automatic_names(tallies) == ["“Forum_post”, then “Quizzes”", "Only “Quizzes”"]


@pytest.mark.parametrize(
    ("tactics", "names"),
    [
        ((["aa", "aaa"], ["a" * 9]), ["Only quick attempts, shorter", "Only quick attempts, longer"]),
        ((["aaaaHaaaHaaaa"], ["AAAhAAAAhAA"]), ["Mostly quick attempts", "Mostly slow attempts"]),
        ((["aAhaAaAaAaAha"], ["aAhaAhaAhaAh"]), ["More attempts", "More hints"]),
        ((["aAh" * 4], ["ahA" * 4]), ["Slow attempt after quick attempt", "Quick hint after quick attempt"]),
    ],
)
def test_a_name_is_one_that_no_other_tactic_could_have(tactics, names):
    assert automatic_names(tallies_of(*tactics)[1]) == names


def test_the_description_backs_up_a_name_with_figures():
    _, tallies = tallies_of(["aaah"], ["ahhh"], [])
    assert describe_contrasts(tallies) == [
        "It has the most attempts: 75.0% of its actions, against at most 25.0% in another tactic.",
        "It has the most hints: 75.0% of its actions, against at most 25.0% in another tactic.",
        "",
    ]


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
