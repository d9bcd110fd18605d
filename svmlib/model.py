"""Fit a classifier to labels -1 and +1, with NumPy alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from svmlib.arrays import Array, Indices, as_labelled, as_points, require_positive
from svmlib.certificate import Certificate, judge, require_usable
from svmlib.explicit import feature_sum
from svmlib.kernels import Kernel, Linear
from svmlib.problem import Conditions, Problem, Solution, classification
from svmlib.solvers import Progress, solve
from svmlib.solvers.smo import smo

LINEAR, TOL, SMO_STEPS = Linear(), 1e-3, 100_000
C_REMEDY = "Start from C=1, or use C=np.inf for a hard margin."


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A classifier: its data `X` and `y`, its `kernel` and `C`, and what the solver found."""

    X: Array
    y: Array
    kernel: Kernel
    C: float
    solution: Solution
    certificate: Certificate

    @property
    def alpha(self) -> Array:
        """The multiplier of each training point."""
        return np.abs(self.solution.a)

    @property
    def b(self) -> float:
        """The intercept."""
        return self.solution.b

    @property
    def w(self) -> Array:
        """The weights. Only the linear kernel has them."""
        if self.solution.w is None or not isinstance(self.kernel, Linear):
            raise AttributeError(
                f"With {self.kernel}, w lives in feature space. Use decision_function(X)."
            )
        return self.solution.w

    @property
    def support(self) -> Indices:
        """The row numbers of the support vectors, which are the points with α > 0."""
        return np.flatnonzero(self.alpha > 0)

    @property
    def margin_width(self) -> float:
        """2 / ‖w‖, measured in the kernel's feature space."""
        a, w = self.solution.a, self.solution.w
        norm2 = a @ self.kernel.weighted_sum(self.X, self.X, a) if w is None else w @ w
        return float(2 / np.sqrt(norm2)) if norm2 > 0 else np.inf

    def decision_function(self, X: ArrayLike) -> Array:
        """f(x) = Σ α y k(x_i, x) + b over the support vectors, for each row x of X."""
        X, sv = as_points(X, features=self.X.shape[1]), self.support
        if self.solution.w is not None:  # φ(x) has few entries, so the sum was done once, into w
            return feature_sum(self.kernel, X, self.solution.w) + self.b
        return self.kernel.weighted_sum(X, self.X[sv], self.alpha[sv] * self.y[sv]) + self.b

    score = decision_function
    """The same as `decision_function`. Beware that ``SVC.score`` is an accuracy."""

    def predict(self, X: ArrayLike) -> Array:
        """The sign of the score. A score of exactly 0 counts as +1."""
        return np.where(self.decision_function(X) >= 0, 1.0, -1.0)

    def __repr__(self) -> str:
        counts = f"{len(self.support)} support vectors of {len(self.y)} points"
        return f"Model({self.kernel}, C={self.C:g}, {counts})"


def fit(X: ArrayLike, y: ArrayLike, kernel: Kernel = LINEAR, C: float = 1.0) -> Model:
    """Minimise ½‖w‖² + C Σ hinge for points X (n, d) and labels y (n,) of -1 and +1.

    ``C=np.inf`` asks for a hard margin, and raises `NotSeparableError` if there is none.
    A fit that float64 cannot make usable raises `PrecisionError`.
    """
    problem = _pose(X, y, kernel, C)
    model = _model(problem, C, solve(problem, TOL, Progress()))
    require_usable(problem, model.solution, model.certificate, TOL)
    return model


def smo_steps(
    X: ArrayLike, y: ArrayLike, kernel: Kernel = LINEAR, C: float = 1.0, tol: float = TOL
) -> Iterator[tuple[int, int, Model]]:
    """Plain SMO from α = 0: after each step, the pair (i, j) that moved and the model so far.

    It ends when the KKT violation is at most tol, or after 100,000 steps. It holds the whole
    Gram matrix, so it is meant for small examples.
    """
    problem = _pose(X, y, kernel, C)
    kernel.check(problem.X)
    X, y, lo, hi = problem.X, problem.p, problem.lo, problem.hi
    if np.inf == C:
        fit(X, y, kernel, C)  # raises if there is no hard margin, where SMO would climb for ever
    a, g = np.zeros(len(y)), y.copy()
    for i, j, _ in islice(smo(kernel(X, X), g, a, lo, hi, tol), SMO_STEPS):
        b = Conditions(problem, a, g).middle()
        w = a @ X if isinstance(kernel, Linear) else None
        yield i, j, _model(problem, C, Solution(a.copy(), b, w))


def _pose(X: ArrayLike, y: ArrayLike, kernel: Kernel, C: float) -> Problem:
    X, y = as_labelled(X, y)
    require_positive("C", C, C_REMEDY, infinite=True)
    if not isinstance(kernel, Kernel):
        raise ValueError(
            f"Unknown kernel {kernel!r}. Pass an object such as svmlib.RBF(gamma=1), wrap a "
            "function in svmlib.Custom, or use svmlib.SVC, which takes kernels by name."
        )
    return classification(kernel, X.copy(), y, np.full(len(y), float(C)))


def _model(problem: Problem, C: float, solution: Solution) -> Model:
    return Model(problem.X, problem.p, problem.kernel, C, solution, judge(problem, solution))
