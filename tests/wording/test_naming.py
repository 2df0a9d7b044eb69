import pytest

from core.data.actions import ActionType
from core.wording.description import describe_sequences
from core.wording.naming import automatic_names
from tests.spelled import random_words, tallies_of

FORUM, QUIZ = ActionType("Forum_post", "f"), ActionType("Quizzes", "q")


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
