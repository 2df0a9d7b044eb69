import numpy as np
import pytest
import statsmodels.api as sm

from core.data.actions import Labels
from core.data.students import Outcome
from core.errors import InputError
from core.stats.design import design_of, require_usable
from core.stats.ridge import ridge
from core.stats.stepwise import forward_selection


def design_for(y, classes=None, **more):
    return design_of(Outcome("gain", "column", y, **more), classes, np.ones(len(y), bool))


@pytest.mark.parametrize("seed", range(15))
def test_stepwise_equals_a_plain_loop_over_statsmodels(seed):
    rng = np.random.default_rng(seed)
    students, controlled = rng.integers(12, 40), seed % 2
    x, age, classes = rng.poisson(50, (students, 8)).astype(float), rng.normal(size=students), np.arange(students) % 2
    y = x[:, :3] @ rng.normal(size=3) + 8 * rng.normal(size=students) + 5 * classes
    fixed = np.column_stack([np.ones(students), *([age, classes] if controlled else [])])

    def fit(columns):
        return sm.OLS(y, np.column_stack([x[:, columns], fixed])).fit()

    entered = []
    while len(entered) < 8:
        best = max(set(range(8)) - set(entered), key=lambda column: fit([*entered, column]).rsquared_adj)
        if fit([*entered, best]).rsquared_adj <= fit(entered).rsquared_adj:
            break
        entered.append(best)

    more = {"covariates": (("age", age),), "classes": Labels(classes, ("1", "2"))} if controlled else {}
    ours = forward_selection(design_for(y, **more), x)
    assert list(ours.columns) == entered
    np.testing.assert_allclose(ours.coefficients[entered], fit(entered).params[: len(entered)], 1e-8)
    assert ours.adjusted_r2 == pytest.approx(1 - fit(entered).mse_resid / fit([]).mse_resid)


def test_collinear_and_constant_columns_never_enter_together():
    rng = np.random.default_rng(0)
    first = rng.poisson(30, 20).astype(float)
    x = np.column_stack([first, 100 - first, np.full(20, 0.1), 3 * first])
    assert len(forward_selection(design_for(first + rng.normal(size=20)), x, everything=True).columns) == 1


def test_ridge_is_least_squares_on_much_data_and_near_zero_on_noise():
    rng = np.random.default_rng(1)
    shares, work = rng.normal(size=(4000, 3)), rng.normal(size=(4000, 1))
    y = shares @ [1, -2, 0] + work[:, 0] + rng.normal(size=4000)
    np.testing.assert_allclose(ridge(design_for(y), shares, work), [1, -2, 0, 1], atol=0.06)
    noise = rng.normal(size=20)
    plain = sm.OLS(noise, sm.add_constant(np.column_stack([shares, work])[:20])).fit().params[1:]
    assert np.linalg.norm(ridge(design_for(noise), shares[:20], work[:20])) < 0.7 * np.linalg.norm(plain)


@pytest.mark.parametrize(
    ("values", "more", "message"),
    [
        ([*range(7), np.nan], {}, "Too few students: 7"),
        ([0.1 + 0.2, 0.3] * 5, {}, "same gain"),
        (range(10), {"covariates": (("copy", 2 * np.arange(10.0)),)}, "explain gain completely"),
        (range(8), {"classes": Labels(np.arange(8) // 2, tuple("abcd"))}, "degrees of freedom"),
    ],
)
def test_an_unusable_outcome_gets_a_plain_message(values, more, message):
    values = np.array(values, float)
    with pytest.raises(InputError, match=message):
        require_usable(design_for(values, **more), Outcome("gain", "column", values))
