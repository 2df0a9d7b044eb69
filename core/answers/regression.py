"""How does the outcome regress on these tactics, among the students they were found in?"""

from dataclasses import dataclass

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.data.students import Outcome
from core.stats.design import Design, design_of
from core.stats.least_squares import least_squares, without_redundant
from core.stats.predictor import predict
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.table import ResultTable, result_table

CONTROLS_NOTE = " R² is the share explained of what classes and covariates leave."


@dataclass(frozen=True)
class RegressionTerm:
    name: str
    coefficient: float
    standard_error: float
    t: float
    p: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class RegressionAnswer(Answer):
    """By least squares, as statsmodels gives it."""

    outcome: Outcome
    terms: tuple[RegressionTerm, ...]
    students: int
    r2: float
    adjusted_r2: float
    note: str  # what the coefficients mean, and how far their p-values hold
    test_predicted: np.ndarray | None  # per student, from the last 20% of their sequences

    @property
    def table(self) -> ResultTable:
        terms = self.terms
        columns = [
            (glossary.TERM, [term.name for term in terms]),
            (glossary.COEFFICIENT, [term.coefficient for term in terms]),
            (glossary.STANDARD_ERROR, [term.standard_error for term in terms]),
            (glossary.TERM_INTERVAL, [(term.low, term.high) for term in terms]),
            (glossary.T, [term.t for term in terms]),
            (glossary.TERM_P, [term.p for term in terms]),
        ]
        fit = f"{glossary.R2.phrase(self.r2)}, adjusted {glossary.R2.phrase(self.adjusted_r2)}"
        note = f"N = {apa.count(self.students)}, {fit}. {self.note}"
        return result_table(f"Regression of {self.outcome.name} on tactics", columns, note)


def regression_of(tactics: Tactics) -> RegressionAnswer | None:
    """None without an outcome."""
    outcome, fitted, log, method = tactics.outcome, tactics.fit, tactics.log, tactics.search.method
    if outcome is None or fitted is None:
        return None
    collection = tactics.candidate.collection
    design = without_redundant(design_of(outcome, tactics.dataset.students.classes, log.active))
    reported = method.reported_terms(design, collection, log, fitted.predictor)
    table = np.column_stack([np.empty((len(design), 0)), *reported.values()])
    fit, controls = least_squares(design, table), least_squares(design, table[:, :0])

    features = [*tactics.labels, *(f"Log of {name}" for name in log.work)]
    names = [*(features[place] for place in reported), *design.covariate_names, "Intercept"]
    figures = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()]).tolist()
    *terms, intercept = (RegressionTerm(name, *row) for name, row in zip(names, figures, strict=False))
    withheld = _of_few_students(design)

    note = method.regression_note + (CONTROLS_NOTE if design.degrees < len(design) - 1 else "")
    if redundant := len(outcome.held_equal) - len(design.covariate_names):
        note += f" Not shown, because classes and the other covariates fix them: {apa.counted(redundant, 'covariate')}."
    if withheld:
        hidden = apa.counted(len(withheld), "covariate")
        note += f" Held equal but not shown, for setting apart under {FEWEST_SHOWN} students: {hidden}."
    has_late = log.use(collection).late.any(axis=1)
    from_late = predict(fitted.predictor, method.test_features(collection, log), outcome.held_equal)
    return RegressionAnswer(
        tactics,
        outcome,
        terms=(intercept, *(term for term in terms if term.name not in withheld)),
        students=len(design),
        r2=float(1 - fit.ssr / controls.ssr),
        adjusted_r2=float(1 - fit.mse_resid / controls.mse_resid),
        note=note,
        test_predicted=np.where(has_late, from_late, np.nan) if has_late.any() else None,
    )


def _of_few_students(design: Design) -> list[str]:
    """The two-valued covariates whose coefficient would be the outcome of a handful of students."""
    sizes = (np.unique(values, return_counts=True)[1] for values in design.covariates.T)
    return [
        name
        for name, size in zip(design.covariate_names, sizes, strict=True)
        if len(size) == 2 and size.min() < FEWEST_SHOWN
    ]
