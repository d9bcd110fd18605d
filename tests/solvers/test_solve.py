"""The whole solver against clarabel, on data of every awkward kind."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer, load_wine

import svmlib
from tests.oracle import clouds, features_of, rbf, svm_optimum

DEGENERATE = {
    "plain": lambda X, rng: X,
    "ties": lambda X, rng: X.round(),
    "duplicates": lambda X, rng: X[rng.integers(0, 1 + len(X) // 2, len(X))],
    "collinear": lambda X, rng: np.outer(X[:, 0], rng.normal(size=X.shape[1])),
    "wide": lambda X, rng: np.c_[X, rng.normal(size=(len(X), 2 * len(X)))],
}


@st.composite
def awkward_data(draw):
    seed, kind = draw(st.integers(0, 10**6)), draw(st.sampled_from(sorted(DEGENERATE)))
    X, y = clouds(seed, n=draw(st.integers(2, 40)), d=draw(st.integers(1, 5)))
    return DEGENERATE[kind](X, np.random.default_rng(seed)), y


def assert_optimal(model, features):
    """The optimum is clarabel's, which is good to 1e-10 of the largest C, and is certified."""
    best, proof = svm_optimum(features, model.y, model.C), model.certificate
    slack = 1e-10 * model.C if np.isfinite(model.C) else 0
    assert proof.optimal
    assert_allclose([proof.primal, proof.dual], best, rtol=1e-7, atol=slack)


@settings(max_examples=200)
@given(awkward_data(), st.integers(-6, 6), st.sampled_from([1e-3, 1, 100]))
def test_linear_fits_reach_the_optimum_at_every_scale(data, exponent, C):
    X, y = data[0] * 10.0**exponent, data[1]
    assert_optimal(svmlib.fit(X, y, C=C), X)


@settings(max_examples=150)
@given(awkward_data(), st.integers(-6, 6), st.floats(0.01, 10), st.sampled_from([1e-3, 1, 1e3]))
def test_rbf_fits_reach_the_optimum_at_every_scale(data, exponent, gamma, C):
    (X, y), scale = data, 10.0**exponent
    model = svmlib.fit(X * scale, y, svmlib.RBF(gamma / scale**2), C)
    assert_optimal(model, features_of(rbf(X, X, gamma)))


@given(awkward_data())
def test_a_hard_margin_is_found_exactly_when_clarabel_finds_one(data):
    if np.isfinite(svm_optimum(*data, np.inf)):
        assert_optimal(svmlib.fit(*data, C=np.inf), data[0])
    else:
        with pytest.raises(ValueError, match="not separable"):
            svmlib.fit(*data, C=np.inf)


@pytest.mark.parametrize("C", [1e-8, 1, 1e4, 1e9])
def test_unscaled_features_with_a_tiny_or_huge_c(C):
    X, grape = load_wine(return_X_y=True)
    X = X[:, [0, 2, 4, 7, 12]]  # from tenths to thousands, and not separable
    model = svmlib.fit(X, np.where(grape == 1, 1, -1), C=C)
    assert_optimal(model, X)
    assert model.certificate.relative_gap < 1e-9


def test_a_hard_margin_a_hundred_million_times_narrower_than_the_data():
    X, benign = load_breast_cancer(return_X_y=True)
    model = svmlib.fit(X, 2 * benign - 1, C=np.inf)
    assert (model.y * model.score(X)).min() == pytest.approx(1, abs=1e-8)
    assert model.certificate.relative_gap < 1e-9


@pytest.mark.parametrize("kernel", [svmlib.Linear(), svmlib.RBF(0.1)])
def test_a_huge_c_does_not_charge_separable_data_for_rounding(kernel):
    X, y = clouds(1, gap=6)
    hard = svmlib.fit(X, y, kernel, np.inf).certificate.dual
    assert svmlib.fit(X, y, kernel, 1e14).certificate.primal == pytest.approx(hard, rel=1e-9)


@pytest.mark.parametrize("kernel", [svmlib.Linear(), svmlib.RBF(0.5)])
def test_shifting_the_features_changes_no_score(kernel):
    X, y = clouds(2)
    X = (X * 1024).round() / 1024  # so that adding the shift loses nothing
    far = svmlib.fit(X + 2**24, y, kernel).score(X + 2**24)
    assert_allclose(far, svmlib.fit(X, y, kernel).score(X), atol=1e-7)  # 2²⁴ eps is 4e-9


def test_a_low_rank_kernel_on_uncentred_data():
    X, y = clouds(3, n=150)
    model = svmlib.fit(X + 8, y, svmlib.Polynomial(2), C=10)
    x1, x2 = (X + 8).T
    assert_optimal(model, np.c_[x1**2, x2**2, x1 * x2, x1 * x2])


def test_with_a_tiny_c_every_multiplier_is_exactly_at_its_bound():
    assert_array_equal(svmlib.fit(*clouds(4), C=1e-7).alpha, 1e-7)


@pytest.mark.parametrize("kernel", [svmlib.RBF(1), svmlib.Polynomial(3), svmlib.Sigmoid()])
def test_equal_rows_with_opposite_labels_have_no_hard_margin(kernel):
    X, y = clouds(5, n=20)
    with pytest.raises(ValueError, match="not separable"):
        svmlib.fit(np.r_[X, X[:1]], np.r_[y, -y[:1]], kernel, np.inf)


@given(st.integers(0, 10**6), st.floats(-2, 2), st.sampled_from([1, 100]))
def test_an_indefinite_kernel_ends_at_a_kkt_point(seed, coef0, C):
    X, y = clouds(seed)
    model = svmlib.fit(X, y, svmlib.Sigmoid(1, coef0), C)
    margin = y * (np.tanh(X @ X.T + coef0) @ (model.alpha * y) + model.b)
    assert np.all(margin[model.alpha < C] >= 1 - 1e-8)
    assert np.all(margin[model.alpha > 0] <= 1 + 1e-8)


@pytest.mark.parametrize("seed", range(8))
def test_the_multipliers_stay_in_balance_when_they_shrink_by_many_powers_of_ten(seed):
    X, benign = load_breast_cancer(return_X_y=True)
    order = np.random.default_rng(seed).permutation(len(X))
    model = svmlib.fit(X[order], 2 * benign[order] - 1, C=1e14)
    assert abs(model.alpha @ model.y) <= 1e-12 * model.alpha.sum()
    assert model.certificate.relative_gap < 1e-9


def test_one_wild_point_does_not_make_separable_classes_seem_to_touch():
    X, y = svmlib.datasets.moons(60, noise=0.05)
    X[0, 0] = 99_999
    assert_array_equal(svmlib.fit(X, y, svmlib.Polynomial(3, 1.0), np.inf).predict(X), y)


@pytest.mark.parametrize("seed", range(30))
def test_a_cubic_on_large_counts_with_rows_of_zeros(seed):
    rng = np.random.default_rng(seed)
    X, y = 100.0 * rng.poisson(0.5, (80, 3)), np.where(rng.random(80) < 0.4, 1, -1)
    assert svmlib.fit(X, y, svmlib.Polynomial(3), C=10).certificate.optimal


@pytest.mark.parametrize("seed", [*range(30), 115, 556, 870, 877])  # the last four can stall
def test_a_polynomial_on_points_that_nearly_repeat(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(20, 2))[rng.integers(20, size=60)]
    X += 10.0 ** -rng.integers(5, 13) * rng.normal(size=(60, 2))
    kernel, y = svmlib.Polynomial(3, 1, 10 ** rng.uniform(-3, 0)), np.resize([-1, 1], 60)
    assert svmlib.fit(X, y, kernel, C=3e4).certificate.optimal


def test_a_solver_that_falls_short_is_refused_and_rounding_gets_no_false_blame(monkeypatch):
    monkeypatch.setattr(svmlib.solvers.core, "finish", lambda *_: None)
    monkeypatch.setattr(svmlib.solvers.core, "PASSES", 1)
    with pytest.raises(svmlib.PrecisionError, match="The solver makes no more progress"):
        svmlib.SVC(C=10).fit(*clouds(0, n=200))
