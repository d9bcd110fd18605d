"""What all three estimators promise."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

import svmlib
from tests.oracle import clouds

ESTIMATORS = [svmlib.SVC(), svmlib.SVR(), svmlib.OneClassSVM()]
X, y = clouds(0, n=100)


@parametrize_with_checks([*ESTIMATORS, svmlib.SVC(kernel="linear")])
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_fit_that_is_cut_short_warns_with_its_gap(estimator, kernel):
    model = clone(estimator).set_params(kernel=kernel, max_iter=2)
    with pytest.warns(
        ConvergenceWarning, match=r"after 2 steps with a duality gap of \d.*max_iter"
    ):
        model.fit(X + 1, y)
    assert 1e-3 < model.certificate_.relative_gap < np.inf


def test_fits_are_deterministic_and_survive_pickle_and_tutorial_options():
    X, y = clouds(1, n=2000)
    options = {"random_state": 7, "cache_size": 1, "shrinking": False}
    copy = pickle.loads(pickle.dumps(svmlib.SVC(**options).fit(X, y)))
    assert_array_equal(copy.decision_function(X), svmlib.SVC().fit(X, y).decision_function(X))


def test_only_a_verbose_fit_prints(capsys):
    svmlib.SVC().fit(X, y)
    assert not capsys.readouterr().out
    svmlib.SVC(verbose=True).fit(X, y)
    assert capsys.readouterr().out.startswith("step 1: SMO")


def test_an_interrupt_passes_straight_through_the_solver():
    def interrupted(A, B):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        svmlib.SVC(kernel=interrupted).fit(X, y)
