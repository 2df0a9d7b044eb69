"""Would it predict new students, and better than counting does?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from core.evidence.model import ALPHA, NewStudents
from core.search.candidate import Found
from core.search.tally import Tally, as_shares
from core.search.task import Task
from core.stats.design import Design
from core.stats.predictor import Predictor, bounded, linear, predictor_of
from core.stats.ridge import ridge

FOLDS = 5


def folds(whole: Task) -> list[Task]:
    """Searches that each lack a fifth of the students, sequences and outcomes alike; spread evenly over classes."""
    design = whole.design
    rows = np.flatnonzero(whole.students) if design is None else design.rows
    classes = np.zeros(len(rows)) if design is None else design.classes
    fold = np.argsort(np.lexsort((whole.rng(9).random(len(rows)), classes))) % FOLDS
    tasks = []
    for number in range(FOLDS):
        students = whole.students.copy()
        # With so few students that a fold would have none left, the searches differ by their starts alone.
        students[rows[fold == number]] = len(rows) < FOLDS
        training = None if design is None else design.among(fold != number)
        tasks.append(replace(whole, students=students, design=training, stream=1 + number))
    return tasks


def counting_features(tally: Tally) -> np.ndarray:
    """Each symbol's share of a student's actions, then the amount of work."""
    patterns = tally.corpus.patterns
    shape = len(patterns), tally.corpus.symbols
    symbols = csr_array((np.ones(len(patterns.values)), patterns.values, patterns.offsets), shape=shape)
    return np.column_stack([as_shares(((tally.early + tally.late) @ symbols).toarray()), *tally.work.values()])


def counting_predictor(design: Design, counted: np.ndarray, tally: Tally) -> Predictor:
    x = counted[design.rows]
    return predictor_of(design, x, ridge(design, *np.hsplit(x, [tally.corpus.symbols])), ())


def new_students(whole: Task, results: Sequence[tuple[Task, Found]]) -> NewStudents:
    """From each fold and the top-ranked candidate of its search."""
    design, tally = whole.design, whole.tally
    assert design is not None
    counted, nothing = counting_features(tally), np.empty((len(whole.students), 0))
    predictions = np.full((3, len(whole.students)), np.nan)
    for fold, top in results:
        training, unseen = fold.design, design.among(~fold.students[design.rows])
        assert training is not None
        assert top.candidate.predictor is not None
        models = (
            (top.candidate.predictor, top.training_features(tally)),
            (counting_predictor(training, counted, tally), counted),
            (predictor_of(training, nothing[training.rows], np.empty(0), ()), nothing),
        )
        for row, (predictor, x) in zip(predictions, models, strict=True):
            row[unseen.rows] = _predict(predictor, x, training, unseen)

    errors = np.square(predictions[:, design.rows] - design.y)
    errors /= errors[2].mean()
    r2, counting_r2, _ = (1 - errors.mean(axis=1)).tolist()
    margin = stdtrit(len(design) - 1, 1 - ALPHA / 2) * (errors[1] - errors[0]).std(ddof=1) / np.sqrt(len(design))
    low, high = float(r2 - counting_r2 - margin), float(r2 - counting_r2 + margin)
    predicted, by_counting, reference = predictions
    return NewStudents(
        predicted,
        by_counting,
        reference,
        r2,
        counting_r2,
        (low, high),
        "better" if low > 0 and r2 > 0 else "worse" if high < 0 else "cannot tell",
        auc(design.y, predicted[design.rows], design.classes),
        auc(design.y, by_counting[design.rows], design.classes),
    )


def _predict(predictor: Predictor, x: np.ndarray, training: Design, unseen: Design) -> np.ndarray:
    """Every model is given the classes' training means, so that none is credited with them."""
    errors = training.y - linear(predictor, x[training.rows], training.covariates)
    classes = max(training.classes.max(), unseen.classes.max()) + 1
    sizes = np.bincount(training.classes, minlength=classes)
    offsets = np.bincount(training.classes, errors, classes) / np.maximum(sizes, 1)
    return bounded(predictor, linear(predictor, x[unseen.rows], unseen.covariates) + offsets[unseen.classes])


def auc(actual: np.ndarray, predicted: np.ndarray, classes: np.ndarray) -> float | None:
    """How often, of two classmates with different outcomes, the higher is predicted higher. None unless binary."""
    if len(np.unique(actual)) != 2:
        return None
    wins, pairs, passed = 0.0, 0, actual == actual.max()
    for label in np.unique(classes):
        lower, higher = np.sort(predicted[(classes == label) & ~passed]), predicted[(classes == label) & passed]
        wins += (np.searchsorted(lower, higher, "left") + np.searchsorted(lower, higher, "right")).sum() / 2
        pairs += len(lower) * len(higher)
    return float(wins / pairs) if pairs else None
