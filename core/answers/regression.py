"""How does the outcome regress on these tactics, among the students they were found in?"""

from dataclasses import dataclass

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.answers.link_model import are_kinds_of_student, link_model
from core.data.students import Outcome
from core.search.model import OutcomeFit
from core.stats.design import GROUP_TERM, Design, design_of
from core.stats.least_squares import least_squares, without_redundant
from core.stats.logistic import logistic, odds_ratios
from core.stats.predictor import predict
from core.stats.regression import Estimate, Regression
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.table import ResultTable, result_table

SUBSTITUTION_NOTE = (
    "Each tactic’s row is its link, as under Findings: that of {change}. Its interval and p allow for the number of "
    "tactics, and those of the other rows for nothing."
)
SELECTION_NOTE = (
    "Each coefficient is per sequence of that tactic, among a student's first 80%. The search chose these tactics for "
    "their link to the outcome, so the p-values and intervals are too optimistic."
)


@dataclass(frozen=True, eq=False)
class RegressionAnswer(Answer):
    """By least squares or, for an outcome with two values, logistic."""

    outcome: Outcome
    terms: tuple[tuple[str, Estimate], ...]  # each under its name
    students: int
    note: str  # what the coefficients mean, and how far their p-values hold
    test_predicted: np.ndarray | None  # per student, from the last 20% of their sequences

    @property
    def table(self) -> ResultTable:
        terms, is_logistic = [estimate for _, estimate in self.terms], self.outcome.two_values is not None
        intervals = np.array([term.interval for term in terms]).reshape(-1, 2)
        columns = [
            (glossary.TERM, [name for name, _ in self.terms]),
            (glossary.COEFFICIENT, [term.value for term in terms]),
            (glossary.STANDARD_ERROR, [term.standard_error for term in terms]),
            (glossary.ODDS_RATIO, odds_ratios([term.value for term in terms]) if is_logistic else None),
            (glossary.TERM_INTERVAL, list(map(tuple, (odds_ratios(intervals) if is_logistic else intervals).tolist()))),
            (glossary.T.called("z") if is_logistic else glossary.T, [term.t for term in terms]),
            (glossary.TERM_P, [term.p for term in terms]),
        ]
        title = f"{'Logistic regression' if is_logistic else 'Regression'} of {self.outcome.name} on tactics"
        return result_table(title, columns, f"N = {apa.count(self.students)}. {self.note}")


def regression_of(tactics: Tactics) -> RegressionAnswer | None:
    """None without an outcome."""
    outcome, fitted, log, method = tactics.outcome, tactics.fit, tactics.log, tactics.search.method
    if outcome is None or fitted is None:
        return None
    if method.sees_outcome:
        design, terms = _on_selected(tactics, outcome, fitted)
        notes, explaining = [SELECTION_NOTE], "these tactics"
    else:
        model = link_model(tactics, outcome)
        design, terms = model.design, list(zip(tactics.labels, model.estimates, strict=False))
        terms += _covariates(model.fit, design, len(tactics) - 1) if model.fit else []
        change = (
            "being that kind of student" if are_kinds_of_student(tactics) else "10 points more in place of the others"
        )
        notes, explaining = [SUBSTITUTION_NOTE.format(change=change)], "tactics and the amount of work"
        if not model.fit:
            notes = ["The tactics’ shares do not vary apart from each other here, so none has an estimate."]
    if outcome.two_values:
        notes.append("B is in log odds, and the interval is the odds ratio’s.")
    else:
        of = " of what classes and covariates leave" if design.class_count > 1 or outcome.held_equal else ""
        notes.append(f"Adjusted R² of {explaining}{of}: {apa.bounded(fitted.adjusted_r2)}.")
    if redundant := len(set(outcome.held_equal) - set(design.covariate_names)):
        notes.append(
            f"Not shown, because classes and the other covariates fix them: {apa.counted(redundant, 'covariate')}."
        )
    if withheld := _of_few_students(design):
        hidden = apa.counted(len(withheld), "covariate")
        notes.append(f"Held equal but not shown, for setting apart under {FEWEST_SHOWN} students: {hidden}.")

    collection = tactics.candidate.collection
    has_late = log.use(collection).late.any(axis=1)
    from_late = predict(fitted.predictor, method.test_features(collection, log), outcome.held_equal)
    return RegressionAnswer(
        tactics,
        outcome,
        terms=tuple(term for term in terms if term[0] not in withheld),
        students=len(design),
        note=" ".join(notes),
        test_predicted=np.where(has_late, from_late, np.nan) if has_late.any() else None,
    )


def _on_selected(tactics: Tactics, outcome: Outcome, fitted: OutcomeFit) -> tuple[Design, list[tuple[str, Estimate]]]:
    """The regression that a search which sees the outcome selected."""
    design = without_redundant(design_of(outcome, tactics.dataset.students.classes, tactics.log.active))
    selected = list(fitted.predictor.selected)
    x = tactics.search.method.training_features(tactics.candidate.collection, tactics.log)[design.rows][:, selected]
    fit = logistic(design, x) if design.is_binary else least_squares(design, x)
    of_tactics = [(tactics[hmm].label, fit.term(place)) for place, hmm in enumerate(selected)]
    return design, [("Intercept", fit.term(-1)), *of_tactics, *_covariates(fit, design, len(selected))]


def _covariates(fit: Regression, design: Design, first: int) -> list[tuple[str, Estimate]]:
    return [(name, fit.term(place)) for place, name in enumerate(design.covariate_names, first) if name != GROUP_TERM]


def _of_few_students(design: Design) -> list[str]:
    """The two-valued covariates whose coefficient would be the outcome of a handful of students."""
    sizes = (np.unique(values, return_counts=True)[1] for values in design.covariates.T)
    return [
        name
        for name, size in zip(design.covariate_names, sizes, strict=True)
        if name != GROUP_TERM and len(size) == 2 and size.min() < FEWEST_SHOWN
    ]
