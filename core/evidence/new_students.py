"""Would it predict new students, and do tactics add to counting?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from scipy.special import stdtrit

from core.evidence.behaviour import Behaviour
from core.evidence.ladder import PredictionLadder, Step
from core.evidence.model import ALPHA, LEAST_R2, NewStudents
from core.jobs import Job
from core.stats.design import Design
from core.stats.predictor import Predictor, auc, bounded, expected, predictor_of


@dataclass(frozen=True, eq=False)
class FoldModel:
    """A prediction from tactics that was learnt without some students' outcomes."""

    training: Design
    predictor: Predictor
    features: np.ndarray  # for every student of the log
    mix: np.ndarray  # likewise: the mean probability of each tactic


def new_students(behaviour: Behaviour, design: Design, folds: Sequence[FoldModel], job: Job) -> NewStudents:
    """Predict each student of the design by the fold that left them out: blindly, by tactics, and by the ladder."""
    students = len(behaviour.work)
    predicted = {name: np.full(students, np.nan) for name in ("blind", "tactics", *get_args(Step))}

    def one_fold(fold: FoldModel) -> None:
        job.check()
        training, blocks, nothing = fold.training, behaviour.blocks(fold.mix), np.empty((students, 0))
        unseen = design.among(~np.isin(design.rows, training.rows))
        ladder = PredictionLadder(training.for_prediction, blocks)
        columns = np.column_stack(list(blocks.values()))
        models = {step: (ladder.predictor(step), columns) for step in get_args(Step)}
        models["blind"] = predictor_of(training.for_prediction, nothing[training.rows], np.empty(0), ()), nothing
        models["tactics"] = fold.predictor, fold.features
        for name, (predictor, x) in models.items():
            predicted[name][unseen.rows] = _predict(predictor, x, training, unseen)

    job.map(one_fold, folds)
    errors = {name: np.square(values[design.rows] - design.y) for name, values in predicted.items()}
    errors = {name: each / errors["blind"].mean() for name, each in errors.items()}
    r2 = {name: float(1 - each.mean()) for name, each in errors.items()}
    added = _interval(errors["counts"] - errors["combined"])
    adds = added[0] > 0 and r2["combined"] - max(0, r2["counts"]) >= LEAST_R2
    trails = _interval(errors["tactics"] - errors["counts"])[0] > 0 and r2["counts"] - max(0, r2["tactics"]) >= LEAST_R2
    # Classes and covariates get no credit here either.
    aucs = [auc(design.y, (predicted[name] - predicted["blind"])[design.rows]) for name in ("tactics", "counts")]
    return NewStudents(
        predicted=predicted["tactics"],
        counted=predicted["counts"],
        reference=predicted["blind"],
        r2=r2["tactics"],
        counting_r2=r2["counts"],
        difference=added,
        against_counting="better" if adds else "worse" if trails else "cannot tell",
        auc=aucs[0],
        counting_auc=aucs[1],
        work_r2=r2["work"],
        combined_r2=r2["combined"],
        best_r2=r2["best"],
        folds=len(folds),
    )


def _interval(gains: np.ndarray) -> tuple[float, float]:
    """The 95% interval of their mean."""
    margin = stdtrit(len(gains) - 1, 1 - ALPHA / 2) * gains.std(ddof=1) / np.sqrt(len(gains))
    return float(gains.mean() - margin), float(gains.mean() + margin)


def _predict(predictor: Predictor, x: np.ndarray, training: Design, unseen: Design) -> np.ndarray:
    """Every model is told how each class did in training, so that none is credited with that."""
    errors = training.y - expected(predictor, x[training.rows], training.covariates)
    offsets = _class_offsets(errors, training, max(training.classes.max(), unseen.classes.max()) + 1)
    return bounded(predictor, expected(predictor, x[unseen.rows], unseen.covariates) + offsets[unseen.classes])


def _class_offsets(errors: np.ndarray, training: Design, classes: int) -> np.ndarray:
    """Each class's mean error, shrunk as far as it may be luck. The bare mean of a small class is worse than none."""
    sizes = np.bincount(training.classes, minlength=classes)
    means, count = np.bincount(training.classes, errors, classes) / np.maximum(sizes, 1), training.class_count
    if not 1 < count < len(training):
        return np.zeros(classes)
    within = np.square(training.within(errors)).sum() / (len(training) - count)
    between = max(0, sizes @ np.square(means) - (count - 1) * within) / (len(training) - sizes @ sizes / len(training))
    return means * sizes * between / np.maximum(sizes * between + within, 1e-300)
