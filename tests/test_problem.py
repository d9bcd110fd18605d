import numpy as np
import pytest

from svmlib.problem import intercept, violation

lo, hi, g = np.zeros(3), np.ones(3), np.array([1.0, 2, 4])


@pytest.mark.parametrize(
    ("a", "b", "error"),
    [([0, 0, 1], 3, 0), ([0, 0.5, 1], 2, 0), ([1, 0, 0], 2.5, 3), ([1, 1, 1], 1, 0)],
)
def test_intercept_and_violation_match_a_hand_calculation(a, b, error):
    assert intercept(np.array(a), g, lo, hi) == b
    assert violation(np.array(a), g, lo, hi) == error
