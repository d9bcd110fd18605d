import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from svmlib import datasets
from tests.oracle import svm_optimum

SEPARABLE = {"square", "separable", "outlier"}


@pytest.mark.parametrize("name", [*sorted(SEPARABLE), "xor", "overlapping", "rings", "moons"])
def test_each_set_is_repeatable_and_separable_only_where_the_book_says_so(name):
    X, y = getattr(datasets, name)()
    assert_array_equal(X, getattr(datasets, name)()[0])
    assert set(y) == {-1, 1}
    assert np.isfinite(svm_optimum(X, y, np.inf)) == (name in SEPARABLE)


def test_the_cancer_split_is_scaled_by_its_training_rows():
    X, y, X_test, y_test = datasets.cancer()
    assert (X.shape, X_test.shape) == ((455, 30), (114, 30))
    assert (np.sum(y > 0), np.sum(y_test > 0)) == (285, 72)
    assert_allclose([X.mean(axis=0), X.std(axis=0) - 1], 0, atol=1e-12)
