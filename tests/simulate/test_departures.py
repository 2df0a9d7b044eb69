import numpy as np
import pytest

from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.simulate.departures import Departures
from core.simulate.students import PROBLEMS, World, simulate


def drawn(tactics="usual", **departures):
    group = simulate(World(actions=40_000, tactics=tactics, departures=Departures(**departures)), seed=1)
    sequences = cut(group.dataset.actions, Coding())
    return group, sequences, sequences.patterns.take(sequences.pattern)


def shares_by(groups, values):
    table = np.zeros((groups.max() + 1, values.max() + 1))
    np.add.at(table, (groups, values), 1)
    return table / table.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(("lengths", "variance"), [("poisson", 6), ("fixed", 0), ("lognormal", 32)])
def test_lengths_follow_their_distribution(lengths, variance):
    each = drawn(lengths=lengths)[2].lengths
    assert each.mean() == pytest.approx(8, abs=0.25)
    assert each.var() == pytest.approx(variance, rel=0.25)


def test_with_no_departure_the_tactics_keep_their_own_lengths():
    group, _, spelled = drawn()
    for tactic, hmm in enumerate(group.tactics):
        expected = np.linalg.solve(np.eye(hmm.states) - hmm.transition.T, hmm.start).sum()
        assert spelled.lengths[group.truth == tactic].mean() == pytest.approx(expected, rel=0.05)


def test_two_orders_have_the_same_symbols():
    group, _, spelled = drawn("two orders", lengths="poisson")
    one, other = shares_by(np.repeat(group.truth, spelled.lengths), spelled.values)
    np.testing.assert_allclose(one, other, atol=0.015)


def test_habits_make_students_differ_within_one_tactic():
    def spread(habits):
        _, sequences, spelled = drawn("single", habits=habits)
        return shares_by(np.repeat(sequences.student, spelled.lengths), spelled.values).std(axis=0).mean()

    assert spread(0.5) > 4 * spread(0)


def test_problems_favour_tactics():
    def spread(effect):
        group, sequences, _ = drawn(problem_effect=effect)
        return shares_by(sequences.position // group.world.steps % PROBLEMS, group.truth).std(axis=0).mean()

    assert spread(1) > 4 * spread(0)


def test_a_schedule_gives_everyone_the_same_tactic_at_each_step():
    group, sequences, _ = drawn(schedule=True)
    assert (group.truth == sequences.position % 4).all()
