from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array

from core.hmm.corpus import Corpus
from core.hmm.model import HMM
from core.hmm.profile_kernel import BACK_OFF, LEAST_USE, PULL, profile_rounds
from core.hmm.profiles import STRIDE, UNSEEN, Fitter, Lens, _in_lanes
from core.hmm.states import as_hmmlearn
from core.jobs import Job
from core.sequences.cut import Ragged

SYMBOLS = 3
END = SYMBOLS
STUDENTS = 4
LENSES = [Lens(1, 50, own_mixes=True), Lens(0.25, 4, own_mixes=True), Lens(0, 4, own_mixes=True, sharpness=3)]


def drawn(seed):
    rng = np.random.default_rng(seed)
    sequences = sorted({tuple(rng.integers(SYMBOLS, size=rng.integers(1, 13))) for _ in range(40)})
    patterns = Ragged.of(np.concatenate(sequences).astype(np.int16), np.array([len(each) for each in sequences]))
    counts = rng.integers(0, 3, (len(sequences), STUDENTS)) + np.eye(STUDENTS)[0]
    return sequences, Corpus(patterns, csr_array(counts), SYMBOLS), rng


def spelled_out(sequence):
    contexts = [0, 1 + sequence[0], *(1 + SYMBOLS + symbol for symbol in sequence[1:])]
    return zip(contexts, [*sequence, END], strict=True)


def tables_of(sequences, lens):
    tables = np.zeros((len(sequences), 1 + 2 * SYMBOLS, SYMBOLS + 1))
    for table, sequence in zip(tables, sequences, strict=True):
        for pair, times in Counter(spelled_out(sequence)).items():
            table[pair] = times * min(1, lens.most_actions / len(sequence))
    return tables


def scores_of(counts, lens):
    def shares(values):
        return values / values.sum(axis=0)

    chain, everyone = np.empty(counts.shape), counts.sum(axis=2, keepdims=True)
    for stage in ([0], range(1, 1 + SYMBOLS), range(1 + SYMBOLS, 1 + 2 * SYMBOLS)):
        at_stage = shares(counts[stage].sum(axis=0) + shares(everyone[stage].sum(axis=0) + UNSEEN))
        for context in stage:
            chain[context] = shares(counts[context] + BACK_OFF * at_stage)
    symbols = shares(counts[:, :END].sum(axis=0) + shares(everyone[:, :END].sum(axis=0) + UNSEEN))
    anywhere = np.pad(np.log(symbols), ((0, 1), (0, 0)))
    return lens.sharpness * (lens.order_weight * np.log(chain) + (1 - lens.order_weight) * anywhere)


@pytest.mark.parametrize("lens", LENSES)
@pytest.mark.parametrize("tactics", [1, 2, 5, 8])
def test_a_round_equals_em_written_out(tactics, lens):
    sequences, corpus, rng = drawn(tactics)
    fitter, tables, uses = Fitter(corpus, lens), tables_of(sequences, lens), corpus.counts.toarray()
    start = fitter.mixture_of(rng.dirichlet(np.full(tactics, 0.3), len(sequences)))
    mixes = rng.dirichlet(np.ones(tactics), STUDENTS)

    scores = scores_of(start.counts, lens)
    np.testing.assert_allclose(fitter.sorter(start).profiles.scores, scores, 1e-4, 1e-5)
    joint = np.exp(np.einsum("pcf,cft->pt", tables, scores))[:, None] * mixes
    shares = joint * (uses / joint.sum(axis=2))[:, :, None]
    objective = (uses * np.log(joint.sum(axis=2))).sum() + PULL * (start.weights * np.log(mixes / start.weights)).sum()
    weights = shares.sum(axis=(0, 1)) + LEAST_USE
    own = shares.sum(axis=0) + PULL * weights / weights.sum()

    state = _in_lanes(start.counts), start.weights.copy(), _in_lanes(mixes)
    data = fitter._scoring, fitter.pairs, fitter._occurring, corpus.uses
    assert profile_rounds(*state, *data, 1) == pytest.approx(objective, 1e-5)
    expected = np.einsum("pcf,pst->cft", tables, shares), weights / weights.sum(), own / own.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(state[0], _in_lanes(expected[0]), 1e-3, 1e-5)
    np.testing.assert_allclose(state[1], expected[1], 1e-3)
    np.testing.assert_allclose(state[2], _in_lanes(expected[2]), 1e-3)


def test_by_order_a_profile_scores_as_hmmlearn_scores_its_chain():
    sequences, corpus, rng = drawn(0)
    fitter = Fitter(corpus, LENSES[0])
    sorter = fitter.sorter(fitter.mixture_of(rng.dirichlet(np.ones(3), len(sequences))))
    logs = []
    for chain in np.exp(sorter.profiles.scores.transpose(2, 0, 1)):
        chain /= chain.sum(axis=1, keepdims=True)
        # A state for each symbol as the first action, and one for each later on. No sequence ends before it starts.
        start, onward = np.pad(chain[0, :END], (0, SYMBOLS)), np.pad(chain[1:, :END], ((0, 0), (SYMBOLS, 0)))
        model = as_hmmlearn(HMM(start / start.sum(), onward, np.tile(np.eye(SYMBOLS), (2, 1)), chain[1:, END]))
        logs.append([model.score(np.array([[*each, END]]).T) + np.log(start.sum()) for each in sequences])
    joint = np.exp(logs).T * sorter.weights
    np.testing.assert_allclose(sorter.membership(fitter.pairs), joint / joint.sum(axis=1, keepdims=True), 1e-4)
    expected = np.average(np.log(joint.sum(axis=1)), weights=corpus.weights)
    assert sorter.fit(fitter.pairs, corpus.weights) == pytest.approx(expected, 1e-5)


def test_without_own_mixes_it_does_not_matter_who_produced_a_sequence():
    sequences, corpus, rng = drawn(1)
    membership = rng.dirichlet(np.ones(3), len(sequences))
    pooled = Corpus(corpus.patterns, csr_array(corpus.weights[:, None]), SYMBOLS)
    fitters = Fitter(corpus, Lens(1, 8, own_mixes=False)), Fitter(pooled, Lens(1, 8, own_mixes=True))
    one, other = (fitter.improved(fitter.mixture_of(membership), STRIDE, Job()) for fitter in fitters)
    np.testing.assert_allclose(one.counts, other.counts, 1e-5)
