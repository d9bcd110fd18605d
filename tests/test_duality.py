import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import svmlib
from tests.oracle import clouds

X, y = svmlib.datasets.square()
K = X @ X.T


@pytest.mark.parametrize(
    ("C", "alpha", "w", "b", "value"),
    [
        (np.inf, [4, 2, 2, 0], 2, -1, 4),
        (2, [2, 1, 1, 0], 1, 0, 3),
        (1, [1, 0.5, 0.5, 0], 0.5, 0.5, 1.75),
    ],
)
def test_the_hand_example(C, alpha, w, b, value):
    alpha = np.array(alpha, dtype=float)
    assert_array_equal(svmlib.weights_from_alpha(alpha, y, X), [w, w])
    assert svmlib.intercept_from_alpha(alpha, y, K, C) == b
    assert svmlib.dual_objective(alpha, y, K) == value


def test_the_lagrangian_matches_a_hand_calculation():
    # y f - 1 is (1, 0, 0, 3) for w = (3, 3) and b = -2.
    assert svmlib.lagrangian(X, y, np.full(2, 3.0), -2, np.array([1.0, 2, 3, 4])) == 9 - 13


def test_without_a_free_point_b_is_the_middle_of_its_interval():
    x, y = np.array([-1.0, 1, 6]), np.array([-1.0, 1, 1])  # any b from -0.2 to 0.8 is optimal
    b = svmlib.intercept_from_alpha(np.array([0.1, 0.1, 0]), y, np.outer(x, x), C=0.1)
    assert b == pytest.approx(0.3)


def test_the_three_kinds_of_point():
    assert list(svmlib.point_kinds(np.array([2, 1e-30, 0]), C=2)) == ["bound", "free", "zero"]


@given(st.integers(0, 10**6))
def test_weak_duality(seed):
    X, y = clouds(seed, n=10)
    rng = np.random.default_rng(seed)
    alpha, best = rng.random(5).repeat(2), svmlib.fit(X, y)  # balanced, and in the box
    primal = svmlib.soft_margin_objective(X, y, best.w, best.b, C=1)
    assert svmlib.dual_objective(alpha, y, X @ X.T) <= primal


def test_a_negative_point_pulls_w_away_from_itself():
    points, labels = np.array([[1.0, 2], [4, 3]]), np.array([-1.0, 1])
    assert_array_equal(svmlib.weights_from_alpha(np.array([2.0, 2]), labels, points), [6, 2])
