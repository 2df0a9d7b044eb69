from dataclasses import replace

import numpy as np
import pytest

from core.explore.flags import Flag, length_flags, right_flags
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from tests.spelled import log_of, tallies_of


@pytest.mark.parametrize(
    ("tactics", "flags"),
    [
        ((["aAaA" * 5], ["aAaA", "AaAa"]), [Flag("length", (1, 0))]),
        ((["aAaA" * 5], ["aAhH"]), []),  # other actions
        ((["aAaA" * 5], ["aaaAAA"]), []),  # the same actions in another order
        ((["aAaAa"], ["aAaA"]), []),  # much the same length
    ],
)
def test_tactics_that_differ_only_in_length_are_flagged(tactics, flags):
    assert length_flags(tallies_of(*tactics)[1]) == flags


@pytest.mark.parametrize(
    ("correct", "flags"),
    [([1, 1, 0, 1, 0, 1], [Flag("right at once", (0,))]), ([1, 0, 0, 1, 0, 1], []), ([1] * 6, []), (None, [])],
)
def test_a_tactic_that_is_only_being_right_at_once_is_flagged(correct, flags):
    actions = replace(log_of(["A", "A", "Aa", "aA"]), correct=correct and np.array(correct, np.int8))
    assert right_flags(actions, cut(actions, Coding()), np.array([0, 0, 1, 1]), 2) == flags
