import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import svmlib

# The line 3 x₁ + 4 x₂ - 5 = 0 has ‖w‖ = 5. The last point is on its wrong side.
X, y = np.array([[0.0, 0], [3, 4], [1, 0]]), np.array([-1.0, 1, 1])
w, b = np.array([3.0, 4]), -5.0


def test_scores_distances_and_margins_match_a_hand_calculation():
    assert_array_equal(svmlib.score(X, w, b), [-5, 20, -2])
    assert_array_equal(svmlib.hypothesis(X, w, b), [-1, 1, -1])
    assert_allclose(svmlib.distance(X, w, b), [1, 4, 0.4])
    assert_array_equal(svmlib.functional_margin(X, y, w, b), [5, 20, -2])
    assert_allclose(svmlib.geometric_margin(X, y, w, b), [1, 4, -0.4])
    assert svmlib.margin_width(w) == pytest.approx(0.4)


def test_a_point_on_the_boundary_is_called_positive():
    assert svmlib.hypothesis(np.array([[-1.0, 2]]), w, b) == 1


@given(st.floats(1e-3, 1e3))
def test_every_positive_multiple_has_the_same_canonical_form(k):
    assert_allclose(np.r_[svmlib.canonical(X[:2], y[:2], k * w, k * b)], [0.6, 0.8, -1])


def test_a_line_that_does_not_separate_has_no_canonical_form():
    with pytest.raises(ValueError, match="does not separate"):
        svmlib.canonical(X, y, w, b)
