import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import svmlib
from tests.oracle import clouds, svm_optimum


def test_losses_match_a_hand_calculation():
    y, f = np.array([1.0, -1, 1, -1]), np.array([2, -0.5, 0, 1000])
    assert_array_equal(svmlib.zero_one_loss(y, f), [0, 0, 1, 1])
    assert_array_equal(svmlib.hinge_loss(y, f), [0, 0.5, 1, 1001])
    assert_allclose(svmlib.logistic_loss(y, f), [0.126928, 0.474077, np.log(2), 1000], rtol=1e-6)


def test_both_forms_of_the_objective_match_the_hand_example():
    X, y = svmlib.datasets.square()
    w, b = np.ones(2), 0.0
    assert_array_equal(svmlib.slack(X, y, w, b), [1, 0, 0, 0])
    assert svmlib.soft_margin_objective(X, y, w, b, C=2) == 3
    assert svmlib.loss_plus_penalty(X, y, w, b, C=2) == 1.5


@given(st.integers(0, 10**6))
def test_the_subgradient_supports_the_objective_from_below(seed):
    X, y = clouds(seed)
    rng = np.random.default_rng(seed)
    here, step = rng.normal(size=3), rng.normal(size=3) * 10 ** rng.uniform(-4, 0)
    at, beyond = (svmlib.soft_margin_objective(X, y, v[:2], v[2], 3) for v in (here, here + step))
    assert beyond >= at + np.r_[svmlib.subgradient(X, y, here[:2], here[2], 3)] @ step - 1e-10


def test_subgradient_descent_returns_its_best_point_and_nears_the_optimum():
    X, y = clouds(0)
    found = svmlib.subgradient_descent(X, y, C=0.5, steps=2000)
    reached = svmlib.soft_margin_objective(X, y, found.w, found.b, 0.5)
    assert reached == found.objectives.min()
    assert reached == pytest.approx(svm_optimum(X, y, 0.5), rel=1e-3)  # the error falls like 1 / t
