"""The one regression behind every figure that is given of a tactic's link."""

from dataclasses import dataclass, replace

import numpy as np

from core.data.students import Outcome
from core.evidence.model import Evidence
from core.evidence.pool import amounts_of_work
from core.evidence.rivals import rival_groupings, within_groups
from core.search.model import BLIND_RANKINGS
from core.stats.design import Design, design_of
from core.stats.least_squares import independent_columns, least_squares, without_redundant
from core.stats.logistic import logistic
from core.stats.regression import Estimate, Regression
from core.tactics.tactics import Tactics

STEP = 0.1  # ten points of share


@dataclass(frozen=True, eq=False)
class LinkModel:
    design: Design  # with all that is held equal
    shares: np.ndarray  # (the design's students, tactics)
    fit: Regression | None  # on every share but the last; None where students differ too little in them
    estimates: tuple[Estimate, ...]  # one per tactic, if there is a fit


def link_model(tactics: Tactics, outcome: Outcome) -> LinkModel:
    """The outcome on the shares, among students with equal work, class, groups and covariates.

    Shares sum to one, so each estimate is a substitution: of ten points more of a tactic or, where it is a kind of
    student, all of it. They are taken from the others in their usual proportions.
    """
    evidence, k = tactics.search.evidence, len(tactics)
    design = link_design(tactics, outcome, evidence)
    shares = tactics.partition.shares[design.rows]
    if k < 2 or len(independent_columns(design, shares[:, :-1])) < k - 1:
        return LinkModel(design, shares, None, ())

    fit = link_fit(design, shares[:, :-1])
    usual, step = shares.mean(axis=0), 1 if are_kinds_of_student(tactics) else STEP
    changes = (np.where(np.arange(k) == tactic, step, -step * usual / (1 - usual[tactic])) for tactic in range(k))
    estimates = (fit.estimate(change[:-1], _tests(tactics)) for change in changes)
    # No tactic's link is surer than that of the whole mix.
    least = evidence.link_p or 0
    return LinkModel(design, shares, fit, tuple(replace(each, p=max(each.p, least)) for each in estimates))


def link_design(tactics: Tactics, outcome: Outcome, evidence: Evidence) -> Design:
    """With the groups held equal, and the measure of work that left the `evidence` weakest."""
    students = tactics.dataset.students
    design = design_of(outcome, students.classes, tactics.log.active)
    measure = evidence.chance.work_held[0] if evidence.chance and evidence.chance.work_held else "sequences"
    work = amounts_of_work(tactics.sequences, tactics.dataset.actions)[measure]
    return without_redundant(
        within_groups(design.holding(f"Log of {measure}", work), rival_groupings(students, design))
    )


def link_fit(design: Design, x: np.ndarray) -> Regression:
    return logistic(design, x) if design.is_binary else least_squares(design, x, robust=True)


def are_kinds_of_student(tactics: Tactics) -> bool:
    """Whether each student has a single sequence, and so a single tactic."""
    return tactics.sequences.are_one_per_student


def is_picked(tactics: Tactics) -> bool:
    """Whether the outcome may have had a part in which collection this is."""
    findings = tactics.search.findings
    return findings.is_adopted or findings.ranking not in BLIND_RANKINGS or tactics.rank > 1


def _tests(tactics: Tactics) -> int:
    """How many links could have been looked at. Those of two tactics are one, with its sign turned."""
    search = tactics.search
    sizes = [len(each.collection) for each in (search.candidates if is_picked(tactics) else [tactics.candidate])]
    return sum(size - (size <= 2) for size in sizes) * len(search.runs) * max(1, len(search.findings.outcomes))
