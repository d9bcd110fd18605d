"""Each method alone, so that the exact finish cannot hide a fault in an earlier stage."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from svmlib.solvers import Progress
from svmlib.solvers.active_set import finish
from svmlib.solvers.block import Dense, Factored, rebalance
from svmlib.solvers.interior_point import interior_point
from svmlib.solvers.smo import run_smo, smo
from svmlib.solvers.smoothing import smoothed_newton
from tests.oracle import clouds, svm_optimum

X, y = clouds(0, n=200, d=4)
lo, hi = np.minimum(2 * y, 0), np.maximum(2 * y, 0)
METHODS = {
    "smo": (Dense, lambda block, progress: run_smo(block, 1e-9, 10**5, progress), 10**4),
    "smoothing": (Dense, lambda block, progress: smoothed_newton(block, 1e-9, progress), 60),
    "interior point": (Factored, interior_point, 20),
    "dense finish": (Dense, finish, 600),
    "factored finish": (Factored, finish, 600),
}


def cold(kind):
    return kind(X @ X.T if kind is Dense else X, y, lo, hi, np.zeros(len(y)))


@pytest.mark.parametrize("name", METHODS)
def test_each_method_reaches_the_optimum_from_zero_in_its_usual_number_of_steps(name):
    kind, method, steps = METHODS[name]
    block, progress = cold(kind), Progress()
    method(block, progress)
    assert y @ block.a - np.sum((block.a @ X) ** 2) / 2 == pytest.approx(svm_optimum(X, y, 2))
    assert progress.steps <= steps


@pytest.mark.parametrize("limit", [3, np.inf])
@pytest.mark.parametrize("name", METHODS)
def test_each_method_leaves_feasible_multipliers_wherever_it_stops(name, limit):
    kind, method, _ = METHODS[name]
    block, progress = cold(kind), Progress(limit)
    method(block, progress)
    assert progress.steps <= limit
    assert np.all((lo <= block.a) & (block.a <= hi))
    assert abs(block.a.sum()) < 1e-11


@pytest.mark.parametrize(("C", "t"), [(np.inf, 0.5), (0.25, 0.25)])
def test_one_smo_step_matches_a_hand_calculation(C, t):
    x, g, a = np.array([1.0, 3]), np.array([-1.0, 1]), np.zeros(2)
    steps = list(smo(np.outer(x, x), g, a, np.array([-C, 0]), np.array([0, C]), tol=0))
    assert steps == [(1, 0, 2)]
    assert_array_equal(a, [-t, t])


def test_rebalance_fills_in_the_given_order():
    a = rebalance(np.zeros(3), np.zeros(3), np.ones(3), 1.5, np.array([2, 0, 1]))
    assert_array_equal(a, [0.5, 0, 1])
