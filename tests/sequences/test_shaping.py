from itertools import groupby

import pytest

from core.errors import InputError
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from tests.spelled import log_of, random_words


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("collapse", "shortest", "longest"), [(True, 1, None), (False, 3, None), (False, 1, 2), (True, 2, 4)]
)
def test_sequences_are_collapsed_then_dropped_and_trimmed(seed, collapse, shortest, longest):
    words = random_words(seed)
    sequences = cut(log_of(words), Coding(collapse=collapse, shortest=shortest, longest=longest))
    collapsed = ["".join(letter for letter, _ in groupby(word)) for word in words] if collapse else words
    kept = [word for word in collapsed if len(word) >= shortest]
    assert [sequences.alphabet.spell(sequences.patterns[each]) for each in sequences.pattern] == [
        word[:longest] for word in kept
    ]
    assert sequences.actions.lengths.tolist() == [len(word[:longest]) for word in kept]
    assert sequences.dropped == len(words) - len(kept)
    assert sequences.trimmed == sum(word != word[:longest] for word in kept)


def test_dropping_everything_is_refused():
    with pytest.raises(InputError):
        cut(log_of(["a", "hA"]), Coding(shortest=3))
