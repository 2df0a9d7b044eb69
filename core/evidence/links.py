"""Each tactic's link to the outcome, as a substitution."""

import numpy as np

from core import apa
from core.data.actions import Outcome
from core.evidence.model import ALPHA, Link
from core.search.model import Candidate
from core.search.partition import partition
from core.search.regression import independent_columns, least_squares, without_redundant
from core.search.tally import tally_of
from core.sequences.cut import Sequences
from core.stats.design import design_of

STEP = 0.1  # ten points of share
UNTOLD = Link(np.nan, None, None, None, "These students differ too little in this tactic to tell its link apart.")


def links(candidate: Candidate, sequences: Sequences, outcome: Outcome, blind_choices: int | None) -> tuple[Link, ...]:
    """Among students with equal work, class and covariates.

    A collection that was found and ranked without the outcome has suffered no selection, so ordinary tests hold once
    they allow for the number of tactics, and of such collections that the user could choose from (Bonferroni).
    With `blind_choices` None, the links are only described.
    """
    k, work = len(candidate.collection), next(iter(tally_of(sequences).work.items()))
    design = without_redundant(design_of(outcome, sequences.per_student > 0).holding(*work))
    tests = k * (blind_choices or 1)
    shares = partition(candidate.collection, sequences).shares[design.rows]
    columns = independent_columns(design, shares)
    if k < 2 or len(columns) < k - 1:
        return (UNTOLD,) * k

    columns, usual = columns[: k - 1], shares.mean(axis=0)
    # A student who alone fixes a coefficient makes the robust error infinite, which is the honest answer.
    with np.errstate(all="ignore"):
        fits = [least_squares(design, shares[:, columns], robust) for robust in (False, True)]
        result = []
        for tactic in range(k):
            change = np.where(np.arange(k) == tactic, STEP, -STEP * usual / (1 - usual[tactic]))
            contrast = np.pad(change[columns], (0, len(fits[0].params) - len(columns)))
            test = max((fit.t_test(contrast) for fit in fits), key=lambda each: np.nan_to_num(each.sd).item())
            effect, (low, high) = test.effect.item(), test.conf_int(ALPHA / tests)[0].tolist()
            p = min(1.0, tests * test.pvalue.item())
            result.append(_tested(effect, low, high, p, outcome) if blind_choices else _described(effect, outcome))
    return tuple(result)


def _substitution(effect: float, outcome: Outcome) -> str:
    return (
        "10 points more of this tactic, in place of the others, goes with "
        f"{apa.number(abs(effect))} {'higher' if effect >= 0 else 'lower'} {outcome.name}"
    )


def _tested(effect: float, low: float, high: float, p: float, outcome: Outcome) -> Link:
    doubt = "." if p <= ALPHA else ", but that could be chance."
    return Link(effect, low, high, p, _substitution(effect, outcome) + doubt)


def _described(effect: float, outcome: Outcome) -> Link:
    caution = ". This is descriptive: no test is valid for a collection that was picked with the outcome in view."
    return Link(effect, None, None, None, _substitution(effect, outcome) + caution)
