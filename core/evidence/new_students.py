"""Would it predict new students, and better than counting does?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from core.evidence.model import ALPHA, NewStudents
from core.search.coded_log import CodedLog
from core.stats.design import Design
from core.stats.predictor import Predictor, as_shares, auc, bounded, linear, predictor_of
from core.stats.ridge import ridge


@dataclass(frozen=True, eq=False)
class FoldModel:
    """A prediction from tactics that was learnt without some students' outcomes."""

    training: Design
    predictor: Predictor
    features: np.ndarray  # for every student of the log


def counting_features(log: CodedLog) -> np.ndarray:
    """Each symbol's share of a student's actions, then the amount of work."""
    patterns = log.corpus.patterns
    shape = len(patterns), log.corpus.symbols
    symbols = csr_array((np.ones(len(patterns.values)), patterns.values, patterns.offsets), shape=shape)
    return np.column_stack([as_shares(((log.early + log.late) @ symbols).toarray()), *log.work.values()])


def counting_predictor(design: Design, counted: np.ndarray, log: CodedLog) -> Predictor:
    x = counted[design.rows]
    return predictor_of(design, x, ridge(design, *np.hsplit(x, [log.corpus.symbols])), ())


def new_students(log: CodedLog, design: Design, folds: Sequence[FoldModel]) -> NewStudents:
    """Predict each student of the design by the fold that left them out: from tactics, by counting, and blindly."""
    counted, nothing = counting_features(log), np.empty((len(log.active), 0))
    by_tactics, by_counting, reference = predictions = np.full((3, len(log.active)), np.nan)
    for fold in folds:
        training = fold.training
        unseen = design.among(~np.isin(design.rows, training.rows))
        blind = predictor_of(training, nothing[training.rows], np.empty(0), ())
        by_tactics[unseen.rows] = _predict(fold.predictor, fold.features, training, unseen)
        by_counting[unseen.rows] = _predict(counting_predictor(training, counted, log), counted, training, unseen)
        reference[unseen.rows] = _predict(blind, nothing, training, unseen)

    squared_errors = np.square(predictions[:, design.rows] - design.y)
    of_tactics, of_counting, _ = squared_errors / squared_errors[-1].mean()
    r2, counting_r2 = float(1 - of_tactics.mean()), float(1 - of_counting.mean())
    margin = stdtrit(len(design) - 1, 1 - ALPHA / 2) * (of_counting - of_tactics).std(ddof=1) / np.sqrt(len(design))
    low, high = float(r2 - counting_r2 - margin), float(r2 - counting_r2 + margin)
    return NewStudents(
        predicted=by_tactics,
        counted=by_counting,
        reference=reference,
        r2=r2,
        counting_r2=counting_r2,
        difference=(low, high),
        against_counting="better" if low > 0 and r2 > 0 else "worse" if high < 0 else "cannot tell",
        auc=auc(design.y, by_tactics[design.rows], design.classes),
        counting_auc=auc(design.y, by_counting[design.rows], design.classes),
    )


def _predict(predictor: Predictor, x: np.ndarray, training: Design, unseen: Design) -> np.ndarray:
    """Every model is given the classes' training means, so that none is credited with them."""
    errors = training.y - linear(predictor, x[training.rows], training.covariates)
    classes = max(training.classes.max(), unseen.classes.max()) + 1
    sizes = np.bincount(training.classes, minlength=classes)
    offsets = np.bincount(training.classes, errors, classes) / np.maximum(sizes, 1)
    return bounded(predictor, linear(predictor, x[unseen.rows], unseen.covariates) + offsets[unseen.classes])
