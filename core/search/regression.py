"""The regression that is reported for a candidate."""

from dataclasses import replace
from typing import Any

import numpy as np

from core import apa
from core.data.actions import Outcome
from core.search.model import Candidate, Regression, Term
from core.search.partition import used
from core.search.tally import tally_of
from core.sequences.cut import Sequences
from core.stats.design import Design, covariates_of, design_of
from core.stats.predictor import predict

PUBLISHED_NOTE = (
    "Each coefficient is the change in the outcome per sequence of that tactic, among a student's first 80%. "
    "The search chose these tactics for their link to the outcome, so the p-values and intervals are too optimistic."
)
RECOMMENDED_NOTE = (
    "Each tactic's coefficient is the change in the outcome that goes with 10 points more of its share, in place of "
    "the largest tactic. The p-values and intervals allow neither for the number of tactics nor for the choice among "
    "collections. Predictions come from a ridge regression, which shrinks them."
)
CONTROLS_NOTE = " R² is the share explained of what classes and covariates leave."


def least_squares(design: Design, x: np.ndarray, robust: bool = False) -> Any:
    """statsmodels' fit. Its parameters are the columns of `x`, the covariates, the intercept, then the classes."""
    from statsmodels.regression.linear_model import OLS

    classes = design.classes[:, None] == np.unique(design.classes)[1:]
    table = np.column_stack([x, design.covariates, np.ones(len(design)), classes])
    return OLS(design.y, table).fit(cov_type="HC3" if robust else "nonrobust", use_t=True)


def independent_columns(design: Design, x: np.ndarray) -> list[int]:
    """The columns that are not fixed by classes, covariates and the columns before them."""
    residual = design.unit_residual(x)
    kept: list[int] = []
    for column in range(x.shape[1]):
        if len(kept) < design.degrees - 1 and np.linalg.matrix_rank(residual[:, [*kept, column]], 3e-5) > len(kept):
            kept.append(column)
    return kept


def without_redundant(design: Design) -> Design:
    """Without the covariates that classes and the other covariates already fix."""
    kept = independent_columns(replace(design, covariates=design.covariates[:, :0]), design.covariates)
    names = tuple(design.covariate_names[place] for place in kept)
    return replace(design, covariates=design.covariates[:, kept], covariate_names=names)


def regression(candidate: Candidate, sequences: Sequences, outcome: Outcome) -> Regression:
    predictor, k = candidate.predictor, len(candidate.collection)
    assert predictor is not None
    tally, found, active = tally_of(sequences), used(candidate, sequences), sequences.per_student > 0
    design, x = without_redundant(design_of(outcome, active)), found.training_features(tally)

    names = [*(f"Tactic {place + 1}" for place in range(k)), *(f"Log of {name}" for name in tally.work)]
    if candidate.collection.weights is None:
        columns, note, table = list(predictor.selected), PUBLISHED_NOTE, x[design.rows]
    else:
        note, table = RECOMMENDED_NOTE, x[design.rows] * np.repeat([10, 1], [k, len(tally.work)])
        columns = [1 + place for place in independent_columns(design, table[:, 1 : k + 1])]
    fit, controls = least_squares(design, table[:, columns]), least_squares(design, table[:, :0])
    labels = [(names[column], column if column < k else None) for column in columns]
    labels += [(name, None) for name in (*design.covariate_names, "Intercept")]
    figures = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()]).tolist()
    terms = [Term(name, tactic, *row) for (name, tactic), row in zip(labels, figures, strict=False)]

    covariates = covariates_of(outcome)
    if design.degrees < len(design) - 1:
        note += CONTROLS_NOTE
    if redundant := len(covariates) - len(design.covariate_names):
        note += f" Not shown, because classes and the other covariates fix them: {apa.counted(redundant, 'covariate')}."
    test_predicted = predict(predictor, found.test_features(tally), covariates)
    return Regression(
        terms=(terms[-1], *terms[:-1]),
        students=len(design),
        r2=float(1 - fit.ssr / controls.ssr),
        adjusted_r2=float(1 - fit.mse_resid / controls.mse_resid),
        note=note,
        predicted=np.where(active, predict(predictor, x, covariates), np.nan),
        test_predicted=np.where(found.late.any(axis=1), test_predicted, np.nan) if found.late.any() else None,
    )
