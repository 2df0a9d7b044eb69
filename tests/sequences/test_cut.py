from dataclasses import replace

import numpy as np
import pytest

from core.data.actions import ATTEMPT, HINT, Actions, Labels
from core.errors import InputError, Remedy
from core.sequences.alphabet import Alphabet, Coding
from core.sequences.cut import cut
from core.sequences.tau import suggest_tau
from core.simulate.students import World, simulate

ACTIONS = Actions(
    students=("x", "y"),
    types=(ATTEMPT, HINT),
    student=np.array([0, 0, 0, 0, 0, 1], np.int32),
    type=np.array([0, 1, 0, 1, 0, 0], np.int16),
    row=np.arange(6, dtype=np.int32),
    duration=np.array([6, 5.9, np.nan, 20, 1, 1]),
    visit=np.array([0, 0, 0, 0, 1, 2], np.int32),
    step=Labels(np.array([1, 0, 1, -1, 1, 1], np.int32), ("s1", "s2")),
)


def spelled(sequences):
    return [sequences.spell(pattern) for pattern in sequences.pattern]


@pytest.mark.parametrize(
    ("coding", "expected", "left_out"),
    [
        (Coding(), ["AA", "h", "a", "a"], 1),
        (Coding("problem"), ["AhAH", "a", "a"], 0),
        (Coding("student"), ["AhAHa", "a"], 0),
        (Coding("student", ()), ["AHAHA", "A"], 0),
        (Coding("student", (3.0, 10.0)), ["a~h~AHa", "a"], 0),
        (Coding("student", (6.0,), (("hint", (30.0,)),)), ["AhAha", "a"], 0),
        (Coding("student", (6.0,), (("hint", ()),)), ["AHAHa", "a"], 0),
    ],
)
def test_levels_and_bands(coding, expected, left_out):
    sequences = cut(ACTIONS, coding)
    assert (spelled(sequences), sequences.left_out) == (expected, left_out)


def test_a_saved_alphabet_leaves_out_types_it_lacks():
    sequences = cut(ACTIONS, Coding("student"), Alphabet.of([HINT], Coding()))
    assert (spelled(sequences), sequences.left_out) == (["hH"], 4)


def test_patterns_are_distinct_sorted_and_spell_the_actions():
    actions = simulate(World(5, 3000, types=9), seed=2).dataset.actions
    sequences = cut(actions, Coding())
    patterns = [tuple(sequences.patterns[place]) for place in range(len(sequences.patterns))]
    assert patterns == sorted(set(patterns))
    symbols = 2 * actions.type + (actions.duration >= 6)
    assert all(tuple(symbols[sequences.actions[i]]) == patterns[p] for i, p in enumerate(sequences.pattern))


@pytest.mark.parametrize("tau", [(0.0,), (-1.0,), (np.nan,), (np.inf,), (6.0, 3.0), (1.0, 2.0, 3.0)])
def test_a_senseless_tau_is_refused(tau):
    with pytest.raises(InputError, match="τ must be"):
        Coding(tau=tau)


def test_what_the_log_lacks_is_named():
    with pytest.raises(InputError, match="no session column"):
        cut(ACTIONS, Coding("session"))
    with pytest.raises(InputError, match="set τ to none") as refused:
        cut(replace(ACTIONS, duration=None), Coding())
    assert refused.value.remedy == Remedy("tau", value="none")


def test_the_suggested_tau_falls_between_two_humps():
    rng = np.random.default_rng(0)
    durations = np.concatenate([rng.lognormal(0.7, 0.3, 900), rng.lognormal(3.4, 0.3, 600), [86_400] * 9, [np.nan]])
    assert 4 < suggest_tau(durations) < 14
    assert suggest_tau(np.array([5.0, 5.0, np.nan])) is None
