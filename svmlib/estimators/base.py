"""What the three estimators share: run the solver, keep its answer, and score new points."""

import warnings
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import eye_array
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlib.arrays import Array, Indices, Points, require_positive
from svmlib.certificate import Certificate, judge, require_usable
from svmlib.estimators.functions import Functions
from svmlib.estimators.inputs import read_kernel, read_points, read_weights
from svmlib.estimators.objects import unwrap
from svmlib.estimators.sparse import Sparse
from svmlib.kernels import Kernel, Linear
from svmlib.model import TOL
from svmlib.problem import Problem, Solution
from svmlib.solvers import Progress, solve


class KernelMachine(BaseEstimator):
    """An estimator whose function is f(x) = Σ a k(x_i, x) + b."""

    functions_: Functions
    kernel: Any
    tol: float
    max_iter: int
    verbose: bool

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    @property
    def intercept_(self) -> Array:
        """The b of each fitted function."""
        return self.functions_.intercept_

    @intercept_.setter
    def intercept_(self, b: Array) -> None:
        self.functions_ = copy(self.functions_)  # a shallow copy of the model may share them
        self.functions_.intercept_ = np.atleast_1d(b)

    @property
    def coef_(self) -> Array:
        """The weights w, one row for each fitted function. Only the linear kernel has them."""
        check_is_fitted(self)
        if not isinstance(self.functions_.kernel, Linear):
            raise AttributeError("coef_ is only available when using a linear kernel")
        w = self.functions_.sums(Sparse(eye_array(self.n_features_in_))).T  # w·e_j = w_j
        w.flags.writeable = False  # a change would have no effect
        return w

    @property
    def gamma_(self) -> float:
        """The gamma that was used, also for "scale" and "auto". Only some kernels have one."""
        check_is_fitted(self)
        if (gamma := getattr(self.functions_.kernel, "gamma", None)) is None:
            raise AttributeError("gamma_ is only available when the kernel has a gamma")
        return float(gamma)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "dual_coef_")

    def _read(self, X: ArrayLike, sample_weight: ArrayLike | None) -> tuple[Kernel, Points, Array]:
        """Check the parameters and the training data: the kernel, its points and their weights."""
        require_positive("tol", self.tol, "The default is 1e-3.")
        if self.max_iter != -1:
            require_positive("max_iter", self.max_iter, "Use -1 for no limit.")
        points = read_points(self, X, reset=True)
        weight = read_weights(sample_weight, len(points))
        return *read_kernel(self, points, weight), weight

    def _solve(self, problem: Problem, steps: int = 0) -> tuple[Solution, Certificate, int]:
        """The solution of one problem, its certificate, and its steps, counted on from `steps`."""
        limit = np.inf if self.max_iter == -1 else self.max_iter
        progress = Progress(limit, bool(self.verbose), steps)
        solution = solve(problem, self.tol, progress, budgets=max(TOL / self.tol, 1))
        proof = judge(problem, solution)
        if self.verbose:
            print(f"done after {progress.steps:,} steps, relative gap {proof.relative_gap:.1e}")
        if not progress.spent:
            require_usable(problem, solution, proof, self.tol)
        elif not proof.optimal:
            warnings.warn(
                f"The fit stopped after {progress.steps:,} steps with a duality gap of "
                f"{proof.gap:.3g} (relative {proof.relative_gap:.1e}) and a KKT violation of "
                f"{proof.kkt_violation:.1e}. Raise max_iter.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return solution, proof, progress.steps

    def _keep(self, functions: Functions) -> None:
        """Store the fitted functions, and show them under scikit-learn's names."""
        self.functions_, self.dual_coef_ = functions, functions.dual_coef_
        self.support_ = functions.support_.astype(np.int32)
        self.n_support_ = functions.n_support_.astype(np.int32)
        known = functions.kernel is not None
        self.support_vectors_ = unwrap(functions.vectors) if known else np.empty((0, 0))

    def _keep_one(
        self, kernel: Kernel, points: Points, rows: Indices, a: Array, found: Solution
    ) -> None:
        """Store a single function, with the multipliers `a` on these rows."""
        every = np.zeros((1, len(points)))
        every[0, rows] = a
        self._keep(Functions.of(kernel, points, every, np.zeros(len(points), int), [found]))

    def _read_new(self, X: ArrayLike) -> Points:
        """Check the points that a fitted model is asked about."""
        check_is_fitted(self)
        return read_points(self, X, reset=False)

    def _score(self, X: ArrayLike) -> Array:
        """f(x) for each row, if there is a single function."""
        points = self._read_new(X)
        return self.functions_.answer(points, np.ravel)
