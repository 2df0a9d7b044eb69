"""A saved study's tactics on another class."""

from dataclasses import dataclass, replace

import numpy as np

from core.analysis.model import TacticSet
from core.analysis.prediction import saved_forecast
from core.data.dataset import Dataset
from core.data.students import PRE_TEST
from core.search.coded_log import CodedLog
from core.search.model import Partition
from core.sequences.cut import Sequences, cut
from core.stats.design import design_of
from core.stats.predictor import auc, correlation

FEWEST_SCORED = 3


@dataclass(frozen=True, eq=False)
class Applied:
    tactics: TacticSet
    dataset: Dataset
    sequences: Sequences
    partition: Partition
    unseen: tuple[tuple[str, int], ...]  # the action types that the study never saw, and how often each occurs
    lacking: tuple[str, ...] = ()  # the study's covariates that this class does not have
    predicted: np.ndarray | None = None  # per student; None if the study had no outcome
    r2: float | None = None  # against this class's own mean, so it can be negative
    r: float | None = None
    auc: float | None = None


def apply(tactics: TacticSet, dataset: Dataset) -> Applied:
    """Sort the data set's sequences into the tactics, predict its outcomes, and score that where it has them."""
    actions, outcome, predictor = dataset.actions, dataset.outcome, tactics.predictor
    log = CodedLog(cut(actions, tactics.coding, tactics.alphabet))
    known = {symbol.type.name for symbol in tactics.alphabet.symbols}
    counts = np.bincount(actions.type, minlength=len(actions.types)).tolist()
    unseen = tuple(
        (kind.name, n) for kind, n in zip(actions.types, counts, strict=True) if n and kind.name not in known
    )
    applied = Applied(tactics, dataset, log.sequences, log.partition(tactics.collection), unseen)
    if predictor is None:
        return applied

    covariates = {} if outcome is None else dict(outcome.covariates)
    if outcome is not None and outcome.pre is not None:
        covariates[PRE_TEST] = outcome.pre
    predicted = saved_forecast(tactics, predictor, log, actions).values(log, covariates)
    lacking = tuple(name for name in predictor.columns if name not in covariates)
    applied = replace(applied, predicted=predicted, lacking=lacking)
    design = None if outcome is None else design_of(outcome, None, log.active)
    if outcome is None or design is None or len(design) < FEWEST_SCORED or not np.ptp(design.y):
        return applied
    scored, actual = predicted[design.rows], design.y if predictor.logistic else outcome.values[design.rows]
    r2 = float(1 - np.mean(np.square(actual - scored)) / actual.var())
    return replace(applied, r2=r2, r=correlation(scored, actual), auc=auc(actual, scored))
