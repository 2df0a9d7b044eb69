"""How does the outcome regress on these tactics, among the students they were found in?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.answers.link_model import are_kinds_of_student, link_fit, link_model
from core.data.students import Outcome
from core.search.model import OutcomeFit
from core.stats.design import GROUP_TERM, Design, design_of
from core.stats.least_squares import least_squares, without_redundant
from core.stats.logistic import logistic, odds_ratios
from core.stats.predictor import as_shares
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
    predicted: np.ndarray  # per student, by this regression; NaN for a student who is not in it
    test_predicted: np.ndarray | None  # the same, with the tactics of the last 20% of their sequences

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


@dataclass(frozen=True, eq=False)
class _Model:
    """The one regression behind the table, its R² and its predictions. Arrays have a row per student in the design."""

    design: Design
    fit: Regression
    x: np.ndarray  # the tactics' columns, whose coefficients come first
    late_x: np.ndarray  # the same columns, from the last 20% of each student's sequences
    terms: list[tuple[str, Estimate]]

    def predict(self, x: np.ndarray) -> np.ndarray:
        """Return the outcomes to expect with these columns for the tactics, or the probabilities of the higher."""
        design, slopes, intercept = self.design, self.fit.coefficients[:-1], self.fit.coefficients[-1]
        from_x, from_own = (np.column_stack([each, design.covariates]) @ slopes for each in (x, self.x))
        if design.is_binary:
            return expit(intercept + from_x)
        left = design.y - from_own
        class_intercepts = left - design.within(left)
        return class_intercepts + from_x


def regression_of(tactics: Tactics) -> RegressionAnswer | None:
    """Return the regression with its own predictions, or None without an outcome."""
    outcome, fitted, log = tactics.outcome, tactics.fit, tactics.log
    if outcome is None or fitted is None:
        return None
    if tactics.search.method.sees_outcome:
        model, notes = _on_selected(tactics, outcome, fitted), [SELECTION_NOTE]
    else:
        model = _on_shares(tactics, outcome)
        change = (
            "being that kind of student" if are_kinds_of_student(tactics) else "10 points more in place of the others"
        )
        notes = [SUBSTITUTION_NOTE.format(change=change)]
        if not model.terms:
            notes = ["The tactics’ shares do not vary apart from each other here, so none has an estimate."]
    design = model.design
    notes.append("B is in log odds, and the interval is the odds ratio’s." if design.is_binary else _r2_note(model))
    if redundant := len(set(outcome.held_equal) - set(design.covariate_names)):
        notes.append(
            f"Not shown, because classes and the other covariates fix them: {apa.counted(redundant, 'covariate')}."
        )
    if withheld := _of_few_students(design):
        hidden = apa.counted(len(withheld), "covariate")
        notes.append(f"Controlled for but not shown, for setting apart under {FEWEST_SHOWN} students: {hidden}.")

    predicted, from_late = np.full((2, len(log.active)), np.nan)
    predicted[design.rows], from_late[design.rows] = model.predict(model.x), model.predict(model.late_x)
    has_late = log.use(tactics.candidate.collection).late.any(axis=1)
    return RegressionAnswer(
        tactics,
        outcome,
        terms=tuple(term for term in model.terms if term[0] not in withheld),
        students=len(design),
        note=" ".join(notes),
        predicted=predicted,
        test_predicted=np.where(has_late, from_late, np.nan) if has_late.any() else None,
    )


def _on_selected(tactics: Tactics, outcome: Outcome, fitted: OutcomeFit) -> _Model:
    """Return the regression that a search which sees the outcome selected."""
    method, collection, log = tactics.search.method, tactics.candidate.collection, tactics.log
    design = without_redundant(design_of(outcome, tactics.dataset.students.classes, log.active))
    selected = list(fitted.predictor.selected)
    x = method.training_features(collection, log)[design.rows][:, selected]
    late_x = method.test_features(collection, log)[design.rows][:, selected]
    fit = logistic(design, x) if design.is_binary else least_squares(design, x)
    of_tactics = [(tactics[hmm].label, fit.term(place)) for place, hmm in enumerate(selected)]
    terms = [("Intercept", fit.term(-1)), *of_tactics, *_covariates(fit, design, len(selected))]
    return _Model(design, fit, x, late_x, terms)


def _on_shares(tactics: Tactics, outcome: Outcome) -> _Model:
    """Return the regression behind the tactics' links. It has no terms to show if the shares have no estimate."""
    links = link_model(tactics, outcome)
    design, x = links.design, links.shares[:, :-1]
    if links.fit is None:
        nothing = x[:, :0]
        return _Model(design, link_fit(design, nothing), nothing, nothing, [])
    late_shares = as_shares(tactics.log.late @ np.eye(len(tactics))[tactics.partition.of_pattern])
    terms = [*zip(tactics.labels, links.estimates, strict=True), *_covariates(links.fit, design, x.shape[1])]
    return _Model(design, links.fit, x, late_shares[design.rows, :-1], terms)


def _r2_note(model: _Model) -> str:
    """Return a sentence on the whole model's adjusted R², and one on the tactics' own if it has other terms too."""
    design = model.design
    unexplained = np.square(design.y - model.predict(model.x)).sum() / model.fit.degrees
    whole = apa.bounded(1 - unexplained / design.y.var(ddof=1))
    if not model.x.shape[1]:
        return f"Adjusted R² with no tactics: {whole}."
    if design.class_count == 1 and not design.covariate_names:
        return f"Adjusted R² of these tactics: {whole}."
    without_tactics = np.square(design.y_residual).sum() / design.degrees
    partial = apa.bounded(1 - unexplained / without_tactics if without_tactics else 0)
    return (
        f"Adjusted R² of the whole regression, with all that is controlled for: {whole}. "
        f"Partial adjusted R² of the tactics: {partial}."
    )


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
