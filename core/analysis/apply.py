"""A saved study's tactics on another class."""

from dataclasses import dataclass, replace

import numpy as np

from core import apa
from core.analysis.model import TacticSet
from core.data.dataset import Dataset
from core.evidence.new_students import auc
from core.search.model import Partition
from core.search.partition import partition, used
from core.search.tally import tally_of
from core.sequences.cut import Sequences, cut
from core.stats.design import PRE_TEST, covariates_of, design_of
from core.stats.predictor import correlation, predict

FEWEST_SCORED = 3


@dataclass(frozen=True, eq=False)
class Applied:
    sequences: Sequences
    partition: Partition
    unseen: tuple[tuple[str, int], ...]  # the action types that the study never saw, and how often each occurs
    notes: tuple[str, ...]
    predicted: np.ndarray | None = None  # per student; None if the study had no outcome
    r2: float | None = None  # against this class's own mean, so it can be negative
    r: float | None = None
    auc: float | None = None


def apply(tactics: TacticSet, dataset: Dataset) -> Applied:
    actions, outcome, predictor = dataset.actions, dataset.outcome, tactics.candidate.predictor
    sequences = cut(actions, tactics.coding, tactics.alphabet)
    known = {symbol.type.name for symbol in tactics.alphabet.symbols}
    counts = np.bincount(actions.type, minlength=len(actions.types)).tolist()
    unseen = tuple(
        (kind.name, n) for kind, n in zip(actions.types, counts, strict=True) if n and kind.name not in known
    )
    notes = [f"The study never saw “{name}”, so that was left out: {apa.counted(n, 'action')}." for name, n in unseen]
    if blank := sequences.left_out - sum(n for _, n in unseen):
        notes.append(f"Left out of the sequences for having no {tactics.coding.level}: {apa.counted(blank, 'action')}.")
    applied = Applied(sequences, partition(tactics.candidate.collection, sequences), unseen, tuple(notes))
    if predictor is None:
        return applied

    covariates = {} if outcome is None else covariates_of(outcome)
    if outcome is not None and outcome.pre is not None:
        covariates[PRE_TEST] = outcome.pre
    if missing := [name for name in predictor.columns if name not in covariates]:
        notes.append(f"This class has no {', '.join(missing)}, so predictions use the study's average.")
    active = sequences.per_student > 0
    x = used(tactics.candidate, sequences).training_features(tally_of(sequences))
    predicted = np.where(active, predict(predictor, x, covariates), np.nan)
    if outcome is not None and outcome.name != tactics.outcome_name:
        notes.append(f"The study predicts {tactics.outcome_name}, but these scores give {outcome.name}.")
    applied = replace(applied, predicted=predicted, notes=tuple(notes))

    design = None if outcome is None else design_of(outcome, active)
    if design is None or len(design) < FEWEST_SCORED or not np.ptp(design.y):
        return applied
    scored = predicted[design.rows]
    r2 = float(1 - np.mean(np.square(design.y - scored)) / design.y.var())
    return replace(applied, r2=r2, r=correlation(scored, design.y), auc=auc(design.y, scored, design.classes))
