"""The quality of the Recommended search, on students whose tactics are known."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency
from sklearn.metrics import adjusted_rand_score

from core.hmm.cluster import score
from core.hmm.corpus import Corpus
from core.hmm.kernel import log_of
from core.hmm.model import HMM
from core.hmm.profiles import Fitter
from core.hmm.states import reachable
from core.jobs import Job, Stopped
from core.search import budget, recommend
from core.search.choice import Option, richest
from core.search.coded_log import CodedLog
from core.search.distinct import rank_p
from core.search.ladder import FINAL_ROUNDS, QUICK, THOROUGH, climb
from core.search.lenses import BY_ORDER
from core.search.model import SearchSettings
from core.search.portrait import portrait
from core.search.replication import Half, replication_of
from core.search.run import run_search
from core.search.starts import without
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.simulate import tactics as planted
from core.simulate.departures import Departures
from core.simulate.students import World, simulate

POISSON = Departures("poisson")
SMALL = World(actions=12_000)
SEVEN_DRAWN = World(actions=12_000, types=4, drawn_tactics=7, drawn_length=8)
ONE_THREAD = Job(threads=1)


class Result:
    """A search's candidates by their number of tactics, and the recommended one."""

    def __init__(self, task, job=ONE_THREAD, so_far=lambda found: None):
        self.rungs = {each.k: each for each in run_search(task, job, so_far).candidates}
        self.chosen = next(each for each in self.rungs.values() if each.rung.reason)
        self.choice = self.chosen.k, self.chosen.rung.reason


def task_of(sequences, hmms=(1, 6), states=(1, 4), seed=0):
    log = CodedLog(sequences)
    return Task(log, log.active, None, SearchSettings(hmms=hmms, states=states, seed=seed), replicate=True)


def partition(collection, sequences):
    return CodedLog(sequences).partition(collection)


@cache
def class_of(world, seed=0):
    group = simulate(world, seed)
    return group, cut(group.dataset.actions, Coding())


@cache
def result_of(world, seed=0):
    return Result(task_of(class_of(world, seed)[1]), ONE_THREAD)


def rand_against_truth(world, seed=0):
    group, sequences = class_of(world, seed)
    return adjusted_rand_score(group.truth, partition(result_of(world, seed).chosen.collection, sequences).of_sequence)


def numbers_in(result):
    for candidate in result.rungs.values():
        yield from (
            candidate.collection.profiles.scores.tobytes(),
            candidate.replication.per_tactic.tobytes(),
            candidate.rung.gain,
        )
        yield from (hmm.emission.tobytes() for hmm in candidate.collection.hmms)


@pytest.fixture
def searched(dataset_of):
    def search(students, **ranges):
        sequences = cut(dataset_of(students).actions, Coding())
        return Result(task_of(sequences, **ranges), ONE_THREAD), sequences

    return search


@pytest.mark.parametrize("departures", [None, POISSON, Departures("fixed")])
def test_one_tactic_is_one_way_of_working(departures):
    result = result_of(World(actions=30_000, tactics="single", departures=departures))
    assert result.choice == (1, "one_way")
    assert result.chosen.collection.states == 2


def test_runs_of_one_action_are_not_taken_for_tactics(searched):
    rng = np.random.default_rng(0)

    def run():
        return "".join("aH"[side] for side in (rng.integers(2) + np.cumsum(rng.random(rng.geometric(0.1)) < 0.05)) % 2)

    assert searched([[run() for _ in range(150)] for _ in range(20)])[0].chosen.k == 1


def test_two_tactics_that_differ_only_in_order_are_found_whatever_their_lengths():
    world = replace(SMALL, tactics="two orders", departures=POISSON)
    assert result_of(world).choice == (2, "replicates")
    assert result_of(world).chosen.rung.order_needed
    assert rand_against_truth(world) > 0.83


@pytest.mark.parametrize("world", [SMALL, replace(SMALL, actions=30_000, departures=Departures(habits=0.2))])
def test_the_four_usual_tactics_are_found_and_need_no_order(world):
    result = result_of(world)
    assert result.choice == (4, "replicates")
    assert rand_against_truth(world) > 0.875
    assert result.chosen.replication.rand_index > 0.85
    assert result.chosen.replication.per_tactic.min() > 0.75
    assert result.rungs[6].replication.per_tactic.min() < 0.6
    assert not result.chosen.rung.order_needed


def test_tactics_that_all_students_use_alike_are_found_by_their_fit():
    world = replace(SMALL, tactics="two orders", departures=Departures("poisson", schedule=True))
    assert result_of(world).choice == (2, "replicates")


def test_a_tactic_of_one_student_alone_is_distinct_but_not_chosen(searched):
    rng = np.random.default_rng(0)
    shared = ["AAAA", "AAAAAA", "AAA", "aaaa", "aaaaaa", "aaa"]
    students = [rng.choice(shared, 60, p=rng.dirichlet(np.ones(6))).tolist() for _ in range(12)]
    result, _ = searched([*students, ["hhhh", "hhhhh"] * 30])
    assert result.rungs[3].rung.distinct
    assert result.chosen.k == 2


def test_students_who_each_work_in_a_way_of_their_own_give_tactics_that_do_not_replicate():
    world = World(12, 6_000, types=10, drawn_tactics=1, departures=Departures("poisson", habits=3))
    assert result_of(world).chosen.rung.reason == "not_replicated"
    assert result_of(world).chosen.replication.rand_index < 0.6


def test_one_endless_sequence_does_not_change_the_tactics(searched):
    rng = np.random.default_rng(0)
    students = [["".join(rng.choice(list("aAhH"), 12, p=np.roll([0.7, 0.1, 0.1, 0.1], kind)))] for kind in [0, 1] * 100]
    result, sequences = searched([*students, ["h" * 20_000]], hmms=(2, 2))
    assert adjusted_rand_score([0, 1] * 100, partition(result.chosen.collection, sequences).of_sequence[:-1]) > 0.85


def test_the_starts_reach_the_optimum_near_the_planted_tactics():
    shortfalls = []
    for seed in range(6):
        group, sequences = class_of(SEVEN_DRAWN, seed)
        corpus, truth = CodedLog(sequences).corpus, np.zeros((len(sequences.patterns), 7))
        np.add.at(truth, (sequences.pattern, group.truth), 1 / sequences.counts[sequences.pattern])
        fitter = Fitter(corpus, BY_ORDER)
        near_truth = fitter.improved(fitter.mixture_of(truth), FINAL_ROUNDS, ONE_THREAD)
        (ladder,) = climb(corpus, [BY_ORDER], 7, THOROUGH, np.random.default_rng(seed), ONE_THREAD)
        shortfalls.append(near_truth.objective - ladder.mixtures[7].objective)
    assert max(shortfalls) < 0.01, shortfalls


@pytest.mark.parametrize("seed", [2, 4, 7])
def test_no_mixture_is_beaten_by_pruning_the_next_larger_one(seed):
    corpus = CodedLog(class_of(SEVEN_DRAWN, seed)[1]).corpus
    (ladder,) = climb(corpus, [BY_ORDER], 7, QUICK, np.random.default_rng(seed), ONE_THREAD)
    for k in range(2, 7):
        starts = (without(ladder.mixtures[k + 1], tactic) for tactic in range(k + 1))
        pruned = max(ladder.fitter.improved(start, FINAL_ROUNDS, ONE_THREAD).objective for start in starts)
        assert ladder.mixtures[k].objective > pruned - 0.03


def test_the_reported_replication_is_what_a_fresh_class_shows():
    sequences = class_of(replace(SMALL, students=42))[1]
    first = np.arange(42) < 21
    one, other = (Result(replace(task_of(sequences), students=half), ONE_THREAD) for half in (first, ~first))
    fresh = adjusted_rand_score(*(partition(each.chosen.collection, sequences).of_sequence for each in (one, other)))
    assert one.chosen.replication.rand_index == pytest.approx(fresh, abs=0.1)


def test_the_reported_splits_take_no_part_in_the_choice(monkeypatch):
    halves, seen = {False: set(), True: set()}, []

    def recorded(corpus, *arguments):
        halves[bool(seen)].add(corpus.weights.tobytes())
        return climb(corpus, *arguments)

    monkeypatch.setattr(recommend, "climb", recorded)
    result = Result(task_of(class_of(SMALL)[1]), ONE_THREAD, seen.append)
    assert len(halves[True]) == 2 * len(result.chosen.replication.agreement)
    assert not halves[True] & halves[False]
    assert [[each.k for each in found.candidates] for found in seen[:2]] == [[4], [1, 4]]
    assert seen[0].candidates[0].rung.reason == result.chosen.rung.reason


def test_every_number_of_tactics_has_its_collection_and_they_nest():
    result, sequences = result_of(SMALL), class_of(SMALL)[1]
    assert list(result.rungs) == [1, 2, 3, 4, 5, 6]
    labels = {}
    for k, candidate in result.rungs.items():
        parts = partition(candidate.collection, sequences)
        labels[k], sizes = parts.of_sequence, parts.counts.sum(axis=0)
        assert len(candidate.collection) == len(candidate.replication.per_tactic) == np.count_nonzero(sizes) == k
        assert (np.diff(sizes) <= 0).all()
        assert all(reachable(hmm).all() for hmm in candidate.collection.hmms)
        assert candidate.rung.distinct == (k <= 4)
    assert (np.diff([result.rungs[k].rung.gain for k in (1, 2, 3, 4)]) > 0).all()
    parents = [np.bincount(labels[3][labels[4] == tactic]).max() for tactic in range(4)]
    assert sum(parents) > 0.85 * len(sequences)


@pytest.mark.parametrize(("hmms", "reason"), [(1, "untested"), (4, "replicates"), (7, "not_replicated")])
def test_the_ranges_are_honoured(hmms, reason):
    result = Result(task_of(class_of(SMALL)[1], hmms=(hmms, hmms), states=(2, 3)), ONE_THREAD)
    assert (list(result.rungs), len(result.chosen.collection), result.chosen.rung.reason) == ([hmms], hmms, reason)
    assert {hmm.states for hmm in result.chosen.collection.hmms} <= {2, 3}


def test_a_collection_sorts_another_log_by_itself():
    group, other = class_of(SMALL, seed=1)
    collection, own = result_of(SMALL).chosen.collection, class_of(SMALL)[1]
    assert adjusted_rand_score(group.truth, partition(collection, other).of_sequence) > 0.87
    here, there = (
        {each.spell(pattern): tactic for pattern, tactic in enumerate(partition(collection, each).of_pattern)}
        for each in (own, other)
    )
    assert all(there[word] == tactic for word, tactic in here.items() if word in there)


def test_the_threads_change_nothing():
    threaded = Result(task_of(class_of(SMALL)[1]), Job(threads=3))
    assert list(numbers_in(threaded)) == list(numbers_in(result_of(SMALL)))


def test_it_can_be_stopped_at_any_stage():
    for stage in (0.0, 0.2, 0.6, 0.75):
        reached = []
        job = Job(lambda fraction, _, reached=reached: reached.append(fraction), threads=1)
        job = replace(job, stopped=lambda reached=reached, stage=stage: stage in reached)
        with pytest.raises(Stopped):
            Result(task_of(class_of(SMALL)[1]), job)
        assert reached[-1] == stage


def test_a_sample_gives_the_planted_tactics(monkeypatch):
    monkeypatch.setattr(budget, "MOST_WORK", 8_000)
    group, sequences = class_of(World(students=300, actions=150_000))
    result = Result(task_of(sequences), ONE_THREAD)
    training, fitted = recommend.fitted_on(task_of(sequences))
    assert len(fitted.patterns) < len(training.patterns)
    assert result.chosen.k == 4
    assert adjusted_rand_score(group.truth, partition(result.chosen.collection, sequences).of_sequence) > 0.87


AWKWARD = {
    "one action in all": [["a"]],
    "one student": [["AA", "hha", "aaa"] * 20],
    "two students": [["AA", "hha"] * 9, ["AA", "aaa"] * 9],
    "two sequences": [["AA"], ["hha"]],
    "one distinct sequence": [["Aa"] * 5] * 6,
    "only single actions": [list("aAhH" * 5 + "A" * extra) for extra in range(8)],
    "very long sequences": [["aAh" * 5_000], ["ahA" * 5_000], ["a"], ["aAh" * 4_000]],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_logs_give_valid_collections(case, searched):
    result, sequences = searched(AWKWARD[case], hmms=(1, 8), states=(1, 8))
    assert list(result.rungs) == list(range(1, 9))
    for k, candidate in result.rungs.items():
        parts = partition(candidate.collection, sequences)
        assert 1 <= len(candidate.collection) <= k
        assert parts.counts.sum(axis=0).all()
        assert np.isfinite([*parts.log_scores.ravel(), *parts.membership.ravel(), candidate.rung.gain]).all()
        assert (candidate.replication is None) == (len(AWKWARD[case]) == 1)
        for hmm in candidate.collection.hmms:
            np.testing.assert_allclose([hmm.start.sum(), *hmm.transition.sum(axis=1) + hmm.end], 1)


def test_forty_eight_symbols():
    world = World(actions=12_000, types=24, drawn_tactics=3, drawn_length=8)
    result = Result(task_of(class_of(world)[1], hmms=(1, 4)), ONE_THREAD)
    assert result.chosen.k == 3


@pytest.mark.parametrize("states", [1, 3, 6])
def test_a_portrait_has_the_states_of_the_hmm_behind_its_sequences(states):
    rng = np.random.default_rng(states)
    onward = 0.9 * (0.3 * np.eye(states) + 0.7 * np.roll(np.eye(states), 1, axis=1))
    hmm = HMM(np.eye(states)[0], onward, 0.92 * np.eye(states, 8) + 0.01, np.full(states, 0.1))
    corpus = Corpus(planted.sample([hmm], np.zeros(350, int), rng), csr_array(np.ones((350, 1))), 8)
    found = portrait(corpus, range(1, 9), rng, ONE_THREAD)
    assert found.states == states
    true_fit, found_fit = log_of(score([hmm, found], corpus)).sum(axis=1)
    assert found_fit > true_fit


def test_a_state_that_almost_no_sequence_enters_is_unreachable():
    def entered(chance):
        return HMM(np.array([1.0, 0]), np.array([[0, chance], [0, 0.99]]), np.eye(2), np.array([1 - chance, 0.01]))

    assert reachable(entered(0.1)).tolist() == [True, True]
    assert reachable(entered(0.005)).tolist() == [True, False]


def test_two_tactics_that_the_halves_merge_are_not_both_found_again():
    ours, merged = np.array([0, 1, 2]), Half({3: np.array([0, 0, 1])}, {})
    replication = replication_of(ours, 3, [(merged, merged)], np.array([60.0, 30, 10]))
    assert (replication.rand_index, replication.per_tactic.tolist()) == (1, [1, 0, 1])


def test_order_is_preferred_only_where_it_replicates_firmly():
    symbols, order = Option(3, False, True, weakest=0.9, firm=True), Option(4, True, True, weakest=0.7, firm=False)
    assert richest([symbols, order]) is symbols
    assert richest([order]) is order
    assert richest([symbols, replace(order, tactics=3, firm=True)]).by_order


def test_the_rank_test_is_pearsons_for_two_tactics_and_sees_through_a_cut():
    rng = np.random.default_rng(0)
    alike = rng.poisson(20, (15, 2))
    assert rank_p(alike) == pytest.approx(chi2_contingency(alike).pvalue)

    def p_values(mixes):
        return np.array([rank_p(rng.multinomial(200, mixes(rng.beta(2, 2, (30, 2))))) for _ in range(400)])

    def cut_in_two(own):
        return np.column_stack([own[:, 0], 0.3 * (1 - own[:, 0]), 0.7 * (1 - own[:, 0])])

    def three(own):
        return np.column_stack([own[:, 0], own[:, 1] * (1 - own[:, 0]), (1 - own[:, 1]) * (1 - own[:, 0])])

    assert np.mean(p_values(cut_in_two) < 0.05) == pytest.approx(0.05, abs=0.035)
    assert p_values(three).max() < 1e-6
