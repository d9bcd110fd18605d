"""Support vector regression."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from svmlib.arrays import Array, require_positive
from svmlib.estimators.base import KernelMachine
from svmlib.estimators.inputs import read_targets
from svmlib.estimators.objects import evaluated
from svmlib.problem import regression


class SVR(RegressorMixin, KernelMachine):
    """Minimise ½‖w‖² + C Σ max(0, abs(y - f) - epsilon), like ``sklearn.svm.SVR``.

    Args:
        C: The cost of one unit of error outside the tube.
        epsilon: The half-width of the tube within which errors are free.

    The other parameters, and the attributes, are those of `SVC`.
    """

    def __init__(
        self,
        *,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        self.C, self.epsilon, self.shrinking, self.cache_size = C, epsilon, shrinking, cache_size
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.tol, self.max_iter, self.verbose = tol, max_iter, verbose

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to points X and values y. A row's weight multiplies its C; 0 leaves the row out."""
        require_positive("C", self.C, "Start from the standard deviation of y.")
        if self.epsilon != 0:
            require_positive("epsilon", self.epsilon, "Use 0 for no tube.")
        kernel, points, weight = self._read(X, sample_weight)
        y, rows = read_targets(y, len(points), np.float64), np.flatnonzero(weight)
        problem = regression(
            *evaluated(kernel, points[rows]), y[rows], self.C * weight[rows], self.epsilon
        )
        solution, self.certificate_, self.n_iter_ = self._solve(problem)
        a = solution.a.reshape(2, -1).sum(axis=0)  # the pull up plus the pull down
        self._keep_one(kernel, points, rows, a, solution)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """f(x) for each row."""
        return self._score(X)
