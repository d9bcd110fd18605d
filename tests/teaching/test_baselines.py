import numpy as np
from numpy.testing import assert_allclose

from svmlib.teaching import logistic_regression
from tests.oracle import clouds


def test_the_gradient_of_the_stated_objective_vanishes():
    (X, y), C = clouds(0), 0.2
    model = logistic_regression(C, tol=1e-10).fit(X, y)
    pull = y / (1 + np.exp(y * model.decision_function(X)))
    assert_allclose(model.coef_[0], C * pull @ X, atol=1e-5)
