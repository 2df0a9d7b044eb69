"""EM for a mixture of profiles.

Arrays of 8 columns have one per tactic, with zeros past the last. They are float32, so that a row fits one register.
"""

import math
from typing import NamedTuple

import numpy as np

from core.hmm.corpus import Uses
from core.hmm.kernel import compiled, inner
from core.hmm.lanes import WIDTH, Lanes, add_to, highest, larger, load, spread, store, total
from core.hmm.pairs import Pairs

PULL = 10.0  # a student's mix is drawn toward the class's with the weight of this many sequences
BACK_OFF = 20.0  # a context's counts are drawn toward its stage's with the weight of this many actions
LEAST_USE = 1e-3  # keeps the weight of an unused tactic above 0
LOWEST_EXPONENT = -24.0  # a tactic that is less likely than this beside the likeliest holds nothing that matters
EVERY_TACTIC = (0,) * WIDTH


class Scoring(NamedTuple):
    """How counts of pairs become scores."""

    usual: np.ndarray  # (stages, symbols + 1): what comes next at each stage in the whole log, as probabilities
    usual_symbols: np.ndarray  # each symbol's share of the whole log
    stage: np.ndarray  # of each context
    order_weight: float  # of the log probability of a symbol in its context
    symbol_weight: float  # of the log probability of that symbol anywhere


@compiled
def scores_from(counts: np.ndarray, tactics: int, scoring: Scoring, pairs: np.ndarray) -> np.ndarray:
    """The scores of the listed `pairs`, from counts (pairs, 8).

    A context's counts are smoothed toward what the tactic does at that stage after any symbol. Those counts, and the
    tactic's counts of symbols, are smoothed by one action of the whole log's kind.
    """
    (stages, width), contexts = scoring.usual.shape, len(scoring.stage)
    in_context, of_symbol = np.zeros((contexts, WIDTH), np.float32), np.zeros((width, WIDTH), np.float32)
    in_stage, at_stage = np.zeros((stages, WIDTH), np.float32), np.zeros((stages * width, WIDTH), np.float32)
    for context in range(contexts):
        for following in range(width):
            count = load(counts, context * width + following, EVERY_TACTIC)
            add_to(in_context, context, count)
            add_to(of_symbol, following, count)
            add_to(at_stage, scoring.stage[context] * width + following, count)
        add_to(in_stage, scoring.stage[context], load(in_context, context, EVERY_TACTIC))

    anywhere = np.zeros((width, WIDTH))  # the end is no symbol, and scores by its context alone
    for tactic in range(tactics):
        actions = 1.0
        for symbol in range(width - 1):
            actions += of_symbol[symbol, tactic]
        for symbol in range(width - 1):
            anywhere[symbol, tactic] = math.log((of_symbol[symbol, tactic] + scoring.usual_symbols[symbol]) / actions)

    scores = np.zeros(counts.shape, np.float32)
    for pair in pairs:
        context, following = divmod(pair, width)
        stage = scoring.stage[context]
        for tactic in range(tactics):
            smoothed = at_stage[stage * width + following, tactic] + scoring.usual[stage, following]
            expected = BACK_OFF * smoothed / (in_stage[stage, tactic] + 1)
            here = math.log((counts[pair, tactic] + expected) / (in_context[context, tactic] + BACK_OFF))
            scores[pair, tactic] = scoring.order_weight * here + scoring.symbol_weight * anywhere[following, tactic]
    return scores


@inner
def _every(number: float) -> Lanes:
    return spread(np.float32(number), EVERY_TACTIC)


@inner
def _exp(exponent: Lanes) -> Lanes:
    """All lanes at once, for exponents up to 0: the Taylor series at a 32nd of each, squared five times."""
    small = larger(exponent, _every(LOWEST_EXPONENT)) * _every(1 / 32)
    value = _every(1.0)
    for term in range(7, 0, -1):
        value = _every(1.0) + value * (small * _every(1 / term))
    for _ in range(5):
        value = value * value
    return value


@inner
def _likelihoods(scores: np.ndarray, tactics: int, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Each pattern's likelihoods (patterns, 8) relative to its highest, and the log of that highest."""
    first, pair, times = pairs
    likelihoods, scales = np.empty((len(first) - 1, WIDTH), np.float32), np.empty(len(first) - 1, np.float32)
    before_any_pair = np.zeros((1, WIDTH), np.float32)
    for absent in range(tactics, WIDTH):
        before_any_pair[0, absent] = -np.inf
    for pattern in range(len(scales)):
        score = load(before_any_pair, 0, EVERY_TACTIC)
        for entry in range(first[pattern], first[pattern + 1]):
            score = score + _every(times[entry]) * load(scores, pair[entry], EVERY_TACTIC)
        store(likelihoods, pattern, score)
    # A loop of its own, in which the processor can overlap one pattern's series with the next one's.
    for pattern in range(len(scales)):
        score = load(likelihoods, pattern, EVERY_TACTIC)
        scales[pattern] = highest(score)
        store(likelihoods, pattern, _exp(score + _every(-scales[pattern])))
    return likelihoods, scales


@inner
def _share_out(likelihoods: np.ndarray, uses: Uses, mixes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much of each pattern each tactic holds, under its students' own mixes; and how much of each student."""
    first, student, times = uses
    held, used = np.empty(likelihoods.shape, np.float32), np.zeros(mixes.shape, np.float32)
    for pattern in range(len(likelihoods)):
        likelihood, shares = load(likelihoods, pattern, EVERY_TACTIC), _every(0.0)
        for use in range(first[pattern], first[pattern + 1]):
            joint = likelihood * load(mixes, student[use], EVERY_TACTIC)
            share = joint * _every(times[use] / total(joint))
            shares = shares + share
            add_to(used, student[use], share)
        store(held, pattern, shares)
    return held, used


@inner
def _count_pairs(held: np.ndarray, pairs: Pairs, counts: np.ndarray) -> None:
    first, pair, times = pairs
    counts.fill(0)
    for pattern in range(len(held)):
        shares = load(held, pattern, EVERY_TACTIC)
        for entry in range(first[pattern], first[pattern + 1]):
            add_to(counts, pair[entry], shares * _every(times[entry]))


@inner
def _objective(
    likelihoods: np.ndarray, scales: np.ndarray, uses: Uses, weights: np.ndarray, mixes: np.ndarray
) -> float:
    """The log-likelihood, less what the students' mixes pay for straying from the class's."""
    objective = 0.0
    for pattern in range(len(scales)):
        for use in range(uses.first[pattern], uses.first[pattern + 1]):
            joint = load(likelihoods, pattern, EVERY_TACTIC) * load(mixes, uses.student[use], EVERY_TACTIC)
            objective += uses.times[use] * (math.log(total(joint)) + scales[pattern])
    for student in range(len(mixes)):
        for tactic in range(len(weights)):
            objective += PULL * weights[tactic] * math.log(mixes[student, tactic] / weights[tactic])
    return objective


@inner
def _update_mixes(used: np.ndarray, weights: np.ndarray, mixes: np.ndarray) -> None:
    everyone = np.zeros((1, WIDTH), np.float32)
    for tactic in range(len(weights)):
        everyone[0, tactic] = LEAST_USE
    for student in range(len(used)):
        add_to(everyone, 0, load(used, student, EVERY_TACTIC))
    usual = load(everyone, 0, EVERY_TACTIC)
    usual = usual * _every(1 / total(usual))
    for student in range(len(used)):
        own = load(used, student, EVERY_TACTIC) + usual * _every(PULL)
        store(mixes, student, own * _every(1 / total(own)))
    store(everyone, 0, usual)
    for tactic in range(len(weights)):
        weights[tactic] = everyone[0, tactic]


@compiled
def profile_rounds(
    counts: np.ndarray,
    weights: np.ndarray,
    mixes: np.ndarray,
    scoring: Scoring,
    pairs: Pairs,
    occurring: np.ndarray,
    uses: Uses,
    rounds: int,
) -> float:
    """EM steps on the counts, the class's weights and the students' mixes, in place. Returns the last objective."""
    objective = 0.0
    for step in range(rounds):
        scores = scores_from(counts, len(weights), scoring, occurring)
        likelihoods, scales = _likelihoods(scores, len(weights), pairs)
        if step == rounds - 1:
            objective = _objective(likelihoods, scales, uses, weights, mixes)
        held, used = _share_out(likelihoods, uses, mixes)
        _count_pairs(held, pairs, counts)
        _update_mixes(used, weights, mixes)
    return objective
