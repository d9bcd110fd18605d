import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import svmlib
from tests.oracle import rbf

X = np.random.default_rng(0).uniform(-1, 1, (8, 2))


def test_ring_features_match_a_hand_calculation():
    assert_allclose(svmlib.ring_features(np.array([[2.0, 3]])), [[4, 9, 6 * np.sqrt(2)]])


@given(st.integers(0, 5), st.sampled_from([0, 0.5, 2]))
def test_polynomial_features_have_the_polynomial_kernel_as_inner_product(degree, coef0):
    phi = svmlib.polynomial_features(X, degree, coef0)
    assert_allclose(phi @ phi.T, (X @ X.T + coef0) ** degree, atol=1e-12)


def test_a_negative_offset_has_no_features():
    with pytest.raises(ValueError, match="no feature map"):
        svmlib.polynomial_features(X, 2, -1)


def test_the_rbf_series_converges_to_the_kernel():
    phi = svmlib.rbf_features(X, 0.7, degree=25)
    assert_allclose(phi @ phi.T, rbf(X, X, 0.7), atol=1e-14)
