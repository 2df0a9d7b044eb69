import numpy as np
import pytest
import statsmodels.api as sm

from core.data.actions import Labels
from core.data.students import Outcome
from core.errors import InputError
from core.stats.design import design_of, require_usable
from core.stats.least_squares import least_squares
from core.stats.logistic import logistic
from core.stats.ridge import RATIOS, Ridge, logistic_ridge, ridge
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


@pytest.mark.parametrize("seed", range(8))
def test_absorbed_classes_give_what_statsmodels_does_with_a_column_each(seed):
    rng = np.random.default_rng(seed)
    classes, x, age = (
        rng.permutation(np.arange(40) % rng.integers(1, 12)),
        rng.normal(size=(40, 3)),
        rng.normal(size=40),
    )
    y = x[:, 0] + classes + rng.normal(size=40) * (1 + np.abs(x[:, 1]))
    design = design_for(y, Labels(classes, tuple("abcdefghijkl")), covariates=(("age", age),))
    model = sm.OLS(y, np.column_stack([x, age, classes[:, None] == np.unique(classes)]))
    contrast = np.pad(rng.normal(size=3), (0, model.exog.shape[1] - 3))
    fits = model.fit(), model.fit(cov_type="HC3", use_t=True)
    for robust in (False, True):
        ours = least_squares(design, x, robust)
        theirs = max((fit.t_test(contrast) for fit in fits[: 1 + robust]), key=lambda test: test.sd.item())
        found = ours.estimate(contrast[:3], tests=4)
        assert (found.value, found.p) == pytest.approx((theirs.effect.item(), min(1, 4 * theirs.pvalue.item())))
        assert found.interval == pytest.approx(tuple(theirs.conf_int(0.05 / 4)[0]))
        joint = max(fit.f_test(np.eye(3, len(contrast))).pvalue for fit in fits[: 1 + robust])
        assert ours.omnibus(3).p == pytest.approx(joint)


def test_a_student_who_alone_fixes_a_coefficient_makes_only_that_one_unknowable():
    rng = np.random.default_rng(0)
    x, alone = rng.normal(size=30), 1.0 * (np.arange(30) == 0)
    y = x + 50 * alone + rng.normal(size=30) * (0.2 + 2 * np.abs(x))
    fit = least_squares(design_for(y), np.column_stack([x, alone]), robust=True)
    assert (fit.term(1).standard_error, fit.term(1).p, fit.omnibus(2).p) == (np.inf, 1, 1)
    without = sm.OLS(y[1:], sm.add_constant(x[1:])).fit(cov_type="HC3")
    assert fit.term(0).standard_error == pytest.approx(without.bse[1])


def test_logistic_regression_is_statsmodels_on_much_data_and_finite_on_a_perfect_split():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(5000, 2))
    y = 1.0 * (x @ [1, -0.5] + rng.logistic(size=5000) > 0.5)
    ours, theirs = logistic(design_for(y), x), sm.Logit(y, np.column_stack([x, np.ones(5000)])).fit(disp=False)
    np.testing.assert_allclose(ours.coefficients, theirs.params, atol=0.005)
    np.testing.assert_allclose([ours.term(place).standard_error for place in range(3)], theirs.bse, 0.01)
    slopes, _ = logistic_ridge(design_for(y), x, Ridge(design_for(y), {"x": x}).fit({"x": 1}))
    np.testing.assert_allclose(slopes, theirs.params[:2], atol=0.01)
    assert logistic(design_for(1.0 * (x[:30, 0] > 0)), x[:30]).term(0).p < 0.05


def test_logistic_regression_gives_classes_no_credit():
    rng = np.random.default_rng(0)
    classes = np.arange(3000) // 5
    shift = rng.normal(size=600)[classes]
    x, y = (shift + rng.normal(size=3000))[:, None], 1.0 * (shift + rng.logistic(size=3000) > 0)
    assert logistic(design_for(y), x).term(0).value > 0.3
    assert abs(logistic(design_for(y, Labels(classes, tuple(map(str, range(600))))), x).term(0).value) < 0.1


def test_the_evidence_of_a_ridge_is_its_marginal_likelihood():
    rng = np.random.default_rng(0)
    blocks = {"one": rng.normal(size=(25, 3)), "other": 10 * rng.normal(size=(25, 40))}
    design = design_for(blocks["one"][:, 0] + rng.normal(size=25))
    centred = [block - block.mean(axis=0) for block in blocks.values()]
    kernel = sum(part * 24 * x @ x.T / np.square(x).sum() for part, x in zip((0.7, 0.3), centred, strict=True))
    covariances, y = [np.eye(25) + ratio * kernel for ratio in RATIOS.ravel()], design.y_residual
    likelihoods = [np.linalg.det(each) ** -0.5 * (y @ np.linalg.solve(each, y)) ** -12 for each in covariances]
    assert Ridge(design, blocks).fit({"one": 0.7, "other": 0.3}).evidence == pytest.approx(np.log(np.mean(likelihoods)))
