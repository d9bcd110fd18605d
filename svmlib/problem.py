"""The one problem that every solver solves, and the three ways to pose it.

With signed multipliers a = α y, the dual of every SVM in this package is

    maximise  p·a - ½ aᵀKa   subject to   Σa = total,   lo <= a <= hi.

Its gradient is g = p - Ka, and the fitted function is f(x) = Σ_j a_j k(x_j, x) + b.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmlib.arrays import EPS, Array, Indices, Mask, Points
from svmlib.kernels import Kernel


@dataclass(frozen=True, eq=False)
class Problem:
    """The dual problem on the points X. The arrays p, lo and hi have one entry per point."""

    kernel: Kernel
    X: Points
    p: Array
    lo: Array
    hi: Array
    total: float = 0.0

    @cached_property
    def lengths(self) -> Array:
        """√k(x, x) for each point: its length in feature space."""
        return np.sqrt(np.abs(self.kernel.diagonal(self.X)))

    @property
    def centre(self) -> Array:
        """The origin from which a linear fit keeps most digits. If Σa = 0 it changes only b."""
        return self.X.mean(axis=0) * (self.total == 0)

    def check_kernel(self) -> None:
        """Refuse a kernel that overflows on these points, or is not symmetric on a sample."""
        sample = self.X[:: 1 + len(self.X) // 64]
        with np.errstate(all="ignore"):
            K, longest = self.kernel(sample, sample), self.lengths.max()
        if not (longest < 1e75 and np.isfinite(K).all()):
            raise ValueError(
                "The kernel's values are too large for float64. Scale the features, or lower "
                "gamma or the degree."
            )
        if np.abs(K - K.T).max() > 1e-5 * np.abs(K).max():  # a float32 matrix may pass
            raise ValueError(
                "The Gram matrix is not symmetric. A kernel needs k(x, z) = k(z, x), with rows "
                "and columns in the same order."
            )

    def part(self, rows: Indices, total: float) -> "Problem":
        """The problem on these rows alone, with multipliers that add up to `total`."""
        return Problem(self.kernel, self.X[rows], self.p[rows], self.lo[rows], self.hi[rows], total)


@dataclass(frozen=True, eq=False)
class Solution:
    """Multipliers `a`, the intercept `b`, and the `scores` f(x) of the problem's points.

    For the linear kernel `w` holds the weights, to more digits than Σ a x would give.
    """

    a: Array
    b: float
    scores: Array
    w: Array | None = None


def classification(kernel: Kernel, X: Points, y: Array, C: Array) -> Problem:
    """Labels y of -1 and +1, and a cost C for each point: 0 <= α <= C and Σ α y = 0."""
    return Problem(kernel, X, p=y, lo=np.where(y > 0, 0, -C), hi=np.where(y > 0, C, 0))


def regression(kernel: Kernel, X: Points, y: Array, C: Array, epsilon: float) -> Problem:
    """Each point twice: once to pull f up to y - epsilon, once to pull it down to y + epsilon."""
    zero = np.zeros(len(y))
    p = np.r_[y - epsilon, y + epsilon]
    return Problem(kernel, np.concatenate([X, X]), p, lo=np.r_[zero, -C], hi=np.r_[C, zero])


def one_class(kernel: Kernel, X: Points, weight: Array, nu: float) -> Problem:
    """No labels: 0 <= α <= weight, and the multipliers add up to a share nu of all weight."""
    zero = np.zeros(len(X))
    return Problem(kernel, X, p=zero, lo=zero, hi=weight, total=nu * float(weight.sum()))


def rounding(p: Array, lengths: Array, a: Array) -> float:
    """The rounding error of g = p - Ka: eps times a bound on its terms, by Cauchy-Schwarz."""
    return float(EPS * (np.abs(p).max() + lengths.max() * (lengths @ np.abs(a))))


def free(a: Array, lo: Array, hi: Array) -> Mask:
    """Which multipliers are strictly between their bounds."""
    return (lo < a) & (a < hi)


def intercept_bounds(a: Array, g: Array, lo: Array, hi: Array) -> tuple[float, float]:
    """The KKT conditions ask for b >= g wherever a can rise, and b <= g wherever it can fall."""
    # If nothing can rise (or fall), that side is open, and the other bound serves for both.
    least = np.where(a < hi, g, g.min()).max()
    most = np.where(a > lo, g, g.max()).min()
    return float(least), float(most)


def worst_pair(a: Array, g: Array, lo: Array, hi: Array) -> Indices:
    """The two points that set those bounds."""
    return np.array([np.where(a < hi, g, -np.inf).argmax(), np.where(a > lo, g, np.inf).argmin()])


def intercept(a: Array, g: Array, lo: Array, hi: Array) -> float:
    """The middle of the two bounds on b."""
    return sum(intercept_bounds(a, g, lo, hi)) / 2


def violation(a: Array, g: Array, lo: Array, hi: Array) -> float:
    """By how much the two bounds on b cross. The multipliers are optimal when they do not."""
    least, most = intercept_bounds(a, g, lo, hi)
    return max(least - most, 0.0)
