from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

from core.hmm.cluster import membership, random_hmm, score
from core.hmm.corpus import Corpus
from core.hmm.kernel import baum_welch, expect, log_of
from core.hmm.model import HMM
from core.hmm.packed import EMIT, END, INTO, START, pack, unpack
from core.hmm.states import as_hmmlearn, decode, in_order
from core.sequences.cut import Ragged

SYMBOLS = 3
STATES = range(1, 9)


def corpus_of(sequences, weights=None):
    weights = np.ones(len(sequences)) if weights is None else np.asarray(weights, float)
    patterns = Ragged.of(np.concatenate(sequences).astype(np.int16), np.array([len(each) for each in sequences]))
    return Corpus(patterns, csr_array(weights[:, None]), SYMBOLS)


def drawn(rng, count, longest):
    return sorted(rng.integers(SYMBOLS, size=rng.integers(1, longest + 1)).tolist() for _ in range(count))


def ending(hmm, rng):
    end = rng.uniform(0.05, 0.6, hmm.states)
    return HMM(hmm.start, hmm.transition * (1 - end[:, None]), hmm.emission, end)


def paths(hmm, sequence):
    for path in product(range(hmm.states), repeat=len(sequence)):
        moves = np.prod(hmm.transition[path[:-1], path[1:]])
        end = 1 if hmm.end is None else hmm.end[path[-1]]
        yield path, hmm.start[path[0]] * moves * np.prod(hmm.emission[path, sequence]) * end


@pytest.mark.parametrize("ends", [False, True])
@pytest.mark.parametrize("states", STATES)
def test_likelihoods_and_counts_equal_enumerated_paths(states, ends):
    rng = np.random.default_rng(states)
    hmm = ending(random_hmm(states, SYMBOLS, rng), rng) if ends else random_hmm(states, SYMBOLS, rng)
    sequences, weights = drawn(rng, 8, 3), rng.uniform(0.5, 4, 8)
    likelihoods, counts = [], np.zeros(pack(hmm).shape)
    for sequence, weight in zip(sequences, weights, strict=True):
        every = list(paths(hmm, sequence))
        likelihoods.append(sum(p for _, p in every))
        for path, p in every:
            rows = [START, END, *(INTO + np.array(path[1:], int)), *(EMIT + np.array(sequence))]
            np.add.at(counts, (rows, [path[0], path[-1], *path[:-1], *path]), weight * p / likelihoods[-1])

    scores = np.empty((8, 2))
    np.testing.assert_allclose(expect(pack(hmm), states, corpus_of(sequences).tree, weights, scores), counts, 1e-11)
    np.testing.assert_allclose(log_of(scores), np.log(likelihoods), 1e-12)


@pytest.mark.parametrize("states", STATES)
def test_likelihoods_and_one_step_equal_hmmlearn(states):
    rng = np.random.default_rng(100 + states)
    # Enough for several blocks, and long enough to underflow without lifting.
    sequences = [*drawn(rng, 300, 25), *drawn(rng, 2, 3000)]
    hmm, weights = random_hmm(states, SYMBOLS, rng), rng.integers(1, 4, len(sequences))
    corpus, reference = corpus_of(sequences, weights), as_hmmlearn(hmm)
    assert len(corpus.tree.blocks) > 3
    expected = [reference.score(np.array(each)[:, None]) for each in sequences[::10] + sequences[-1:]]
    ours = log_of(score([hmm], corpus))[0]
    np.testing.assert_allclose([*ours[::10], ours[-1]], expected, 1e-11)

    repeated = [each for each, weight in zip(sequences, weights, strict=True) for _ in range(weight)]
    reference.set_params(n_iter=1).fit(np.concatenate(repeated)[:, None], [len(each) for each in repeated])
    model = pack(hmm)
    baum_welch(model, states, corpus.tree, corpus.weights, 1, 0.0, 0.0)
    fitted = unpack(model, states, ends=False)
    np.testing.assert_allclose(fitted.start, reference.startprob_, 1e-9)
    np.testing.assert_allclose(fitted.transition, reference.transmat_, 1e-9)
    np.testing.assert_allclose(fitted.emission, reference.emissionprob_, 1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_no_step_lowers_the_objective(seed):
    rng, smoothing = np.random.default_rng(seed), 1e-3
    states, corpus = rng.integers(1, 9), corpus_of(drawn(rng, 30, rng.integers(1, 12)), rng.uniform(0.1, 50, 30))
    model, objectives = pack(random_hmm(states, SYMBOLS, rng)), []
    for _ in range(25):
        hmm = unpack(model, states, ends=False)
        prior = sum(np.log(part).sum() for part in (hmm.start, hmm.transition, hmm.emission))
        objectives.append(log_of(score([hmm], corpus))[0] @ corpus.weights + smoothing * prior)
        baum_welch(model, states, corpus.tree, corpus.weights, 1, 0.0, smoothing)
    assert np.diff(objectives).min() > -1e-9
    assert objectives[-1] > objectives[0]


def test_an_end_is_an_end_symbol():
    rng = np.random.default_rng(0)
    hmm, sequences = ending(random_hmm(3, SYMBOLS, rng), rng), drawn(rng, 10, 8)
    expected = [as_hmmlearn(hmm).score(np.array([*each, SYMBOLS])[:, None]) for each in sequences]
    np.testing.assert_allclose(log_of(score([hmm], corpus_of(sequences)))[0], expected, 1e-12)


def test_membership_holds_where_likelihoods_underflow():
    rng = np.random.default_rng(1)
    hmms = [random_hmm(2, SYMBOLS, rng) for _ in range(4)]
    scores, priors = score(hmms, corpus_of(drawn(rng, 40, 2000))), rng.dirichlet(np.ones(4))
    logs = log_of(scores).T + np.log(priors)
    expected = np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))
    np.testing.assert_allclose(membership(scores, priors), expected, 1e-8, 1e-100)
    assert (membership(scores, None).argmax(axis=1) == log_of(scores).argmax(axis=0)).all()


@pytest.mark.parametrize("seed", range(5))
def test_relabelled_states_come_out_in_one_order(seed):
    rng = np.random.default_rng(seed)
    hmm, order = ending(random_hmm(5, SYMBOLS, rng), rng), rng.permutation(5)
    shuffled = HMM(hmm.start[order], hmm.transition[np.ix_(order, order)], hmm.emission[order], hmm.end[order])
    np.testing.assert_array_equal(pack(in_order(hmm)), pack(in_order(shuffled)))


def test_decoding_gives_the_likeliest_path():
    rng = np.random.default_rng(3)
    hmm = ending(random_hmm(3, SYMBOLS, rng), rng)
    for sequence in drawn(rng, 10, 5):
        assert tuple(decode(hmm, np.array(sequence))) == max(paths(hmm, sequence), key=lambda each: each[1])[0]


def test_a_sample_is_smaller_and_keeps_the_likelihood():
    rng = np.random.default_rng(4)
    corpus = corpus_of(drawn(rng, 3000, 30), 1 + 500 * (rng.random(3000) < 0.01))
    sample, hmm = corpus.sample(5000, rng), random_hmm(2, SYMBOLS, rng)
    assert sample.tree.blocks[-1].sum() < corpus.tree.blocks[-1].sum() / 4
    whole, part = (log_of(score([hmm], each))[0] @ each.weights for each in (corpus, sample))
    assert part == pytest.approx(whole, rel=0.02)
    assert corpus.sample(10**6, rng) is corpus
