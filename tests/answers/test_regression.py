from dataclasses import replace

import numpy as np
import pytest

from core.answers.regression import regression_of
from core.tactics.tactics import Tactics
from tests.support import asked, leading, with_outcomes


@pytest.mark.parametrize("which", ["small_search", "published_search"])
def test_every_candidate_agrees_with_its_statsmodels_regression(which, request):
    search = request.getfixturevalue(which)
    for candidate in search.candidates:
        answer, fit = regression_of(Tactics(search, candidate)), search.fit_of(candidate)
        assert answer.adjusted_r2 == pytest.approx(fit.adjusted_r2, abs=1e-7)
        if which == "published_search" and fit.predictor.selected:
            expected = [fit.predictor.intercept, *fit.predictor.coefficients[list(fit.predictor.selected)]]
            np.testing.assert_allclose([term.coefficient for term in answer.terms], expected, 1e-6)
            assert np.corrcoef(answer.test_predicted, search.dataset.outcome.values)[0, 1] == pytest.approx(fit.test_r)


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
