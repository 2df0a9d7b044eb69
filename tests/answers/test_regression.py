from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from core.answers.regression import regression_of
from core.tactics.tactics import Tactics
from tests.support import asked, leading, with_outcomes


def test_every_published_candidate_shows_the_regression_that_the_search_fitted(published_search):
    for candidate in published_search.candidates:
        answer, fit = regression_of(Tactics(published_search, candidate)), published_search.fit_of(candidate)
        if fit.predictor.selected:
            expected = [fit.predictor.intercept, *fit.predictor.coefficients[list(fit.predictor.selected)]]
            np.testing.assert_allclose([term.value for _, term in answer.terms], expected, 1e-6)
            assert np.corrcoef(answer.test_predicted, answer.outcome.values)[0, 1] == pytest.approx(fit.test_r)


def test_adjusted_r2_is_that_of_statsmodels_on_the_shares_and_the_work(small_search):
    for candidate in small_search.candidates:
        tactics = Tactics(small_search, candidate)
        x = np.column_stack([tactics.partition.shares, np.log(tactics.sequences.per_student)])
        assert tactics.fit.adjusted_r2 == pytest.approx(sm.OLS(tactics.outcome.values, x).fit().rsquared_adj, abs=1e-7)


def test_a_regression_shows_tactics_under_their_names(published_search):
    tactics = leading(published_search)
    selected = [tactics.labels[index] for index in tactics.fit.predictor.selected]
    assert [row[0] for row in regression_of(tactics).table.rows] == ["Intercept", *selected]


def test_a_covariate_that_sets_apart_a_few_students_is_held_equal_but_not_shown(small_search):
    covariates = (("track: rare", 1.0 * (np.arange(24) < 4)), ("track: usual", 1.0 * (np.arange(24) >= 19)))
    dataset = with_outcomes(small_search.dataset, replace(small_search.dataset.outcome, covariates=covariates))
    shown = regression_of(leading(asked(small_search, dataset))).table
    assert [row[0] for row in shown.rows if "track" in row[0]] == ["track: usual"]
    assert "under 5 students: 1 covariate" in shown.note
