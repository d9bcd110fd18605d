"""What the three estimators share: run the solver, keep its answer, and score new points."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlib.arrays import Array, Indices, Points, require_positive
from svmlib.certificate import Certificate, judge
from svmlib.estimators.inputs import read_kernel, read_points, read_weights
from svmlib.kernels import Kernel, Linear
from svmlib.problem import Problem, Solution
from svmlib.solvers import Progress, solve


class KernelMachine(BaseEstimator):
    """An estimator whose function is f(x) = Σ a k(x_i, x) + b."""

    kernel: Any
    tol: float
    max_iter: int
    verbose: bool

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    @property
    def coef_(self) -> Array:
        """The weights w, one row for each fitted function. Only the linear kernel has them."""
        check_is_fitted(self)
        if self._w is None:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return self._w

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "certificate_")

    def _read(self, X: ArrayLike, sample_weight: ArrayLike | None) -> tuple[Kernel, Points, Array]:
        """Check the parameters and the training data: the kernel, its points and their weights."""
        require_positive("tol", self.tol, "The default is 1e-3.")
        if self.max_iter != -1:
            require_positive("max_iter", self.max_iter, "Use -1 for no limit.")
        points = read_points(self, X, reset=True)
        weight = read_weights(sample_weight, len(points))
        return *read_kernel(self, points, weight), weight

    def _solve(self, problem: Problem) -> tuple[Solution, Certificate, int]:
        """The solution of one problem, its certificate, and the steps that it took."""
        progress = Progress(np.inf if self.max_iter == -1 else self.max_iter, bool(self.verbose))
        solution = solve(problem, self.tol, progress)
        proof = judge(problem, solution)
        if self.verbose:
            print(f"done after {progress.steps:,} steps, relative gap {proof.relative_gap:.1e}")
        if not proof.meets(self.tol):
            remedy = "Raise max_iter" if progress.at_limit else "Scale the features or lower C"
            warnings.warn(
                f"The fit stopped after {progress.steps:,} steps with a duality gap of "
                f"{proof.gap:.3g} (relative {proof.relative_gap:.1e}) and a KKT violation of "
                f"{proof.kkt_violation:.1e}, above tol={self.tol}. {remedy}.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return solution, proof, progress.steps

    def _keep(
        self, kernel: Kernel, points: Points, support: Indices, a: Array, found: list[Solution]
    ) -> None:
        """Store the fitted functions. Column j of `a` holds the multipliers of row support[j]."""
        self.support_, self.dual_coef_ = support.astype(np.int32), a
        self.n_support_ = np.array([len(support)], dtype=np.int32)
        self.intercept_ = np.array([solution.b for solution in found])
        self._w = np.array([each.w for each in found]) if isinstance(kernel, Linear) else None
        precomputed = self.kernel == "precomputed"
        self._kernel = None if precomputed else kernel
        self.support_vectors_ = np.empty((0, 0)) if precomputed else points[support]

    def _scores(self, X: ArrayLike) -> Array:
        """f(x) with one row for each point and one column for each fitted function."""
        check_is_fitted(self)
        points = read_points(self, X, reset=False)
        sums = self._kernel_sums(points) if self._w is None else points @ self._w.T
        return sums + self.intercept_

    def _kernel_sums(self, X: Points, part: slice = slice(None)) -> Array:
        """Σ a k(x_i, x) over the given support vectors, for each row a of `dual_coef_`."""
        a = self.dual_coef_[:, part].T
        if self._kernel is None:
            return X[:, self.support_[part]] @ a
        return self._kernel.weighted_sum(X, self.support_vectors_[part], a)
