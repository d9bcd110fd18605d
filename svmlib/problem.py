"""The one problem that every solver solves, and the three ways to pose it.

With signed multipliers a = α y, the dual of every SVM in this package is

    maximise  p·a - ½ aᵀKa   subject to   Σa = total,   lo <= a <= hi.

Its gradient is g = p - Ka, and the fitted function is f(x) = Σ_j a_j k(x_j, x) + b.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmlib.arrays import Array, Indices, Points, central
from svmlib.explicit import feature_sum, features
from svmlib.kernels import Kernel


@dataclass(frozen=True, eq=False)
class Problem:
    """The dual problem on the points X. The arrays p, lo and hi have one entry per point.

    `unit` is the size of a score that matters. Every tolerance on a score is a share of it.
    `start` may hold multipliers within the box from which a solver can begin.
    """

    kernel: Kernel
    X: Points
    p: Array
    lo: Array
    hi: Array
    total: float = 0.0
    unit: float = 1.0
    start: Array | None = None

    @cached_property
    def lengths(self) -> Array:
        """√k(x, x) for each point: its length in feature space."""
        return np.sqrt(np.abs(self.kernel.diagonal(self.X)))

    @cached_property
    def typical_length(self) -> float:
        """The length of an ordinary point: the median of those that are not zero."""
        positive = np.sort(self.lengths[self.lengths > 0])
        return float(positive[len(positive) // 2]) if len(positive) else 1.0

    @cached_property
    def C(self) -> float:
        """The size of the largest box. It is infinite for a hard margin."""
        return float((self.hi - self.lo).max())

    @cached_property
    def classifies(self) -> bool:
        """Whether the targets are the labels, -1 and +1, of a classifier."""
        return bool((self.p == np.sign(self.lo + self.hi)).all())

    @cached_property
    def features(self) -> Array:
        """φ(x) for each point, if the kernel's features can be written out."""
        return features(self.kernel, self.X)

    @cached_property
    def centred_features(self) -> tuple[Array, Array]:
        """φ(x) - centre for each point, and that centre. If Σa = 0, centring changes only b."""
        centre = central(self.features) * (self.total == 0)
        return self.features - centre, centre

    def part(self, rows: Indices, total: float) -> "Problem":
        """The problem on these rows alone, with multipliers that add up to `total`."""
        p, lo, hi = self.p[rows], self.lo[rows], self.hi[rows]
        return Problem(self.kernel, self.X[rows], p, lo, hi, total, self.unit)


@dataclass(frozen=True, eq=False)
class Solution:
    """Multipliers `a` and the intercept `b`.

    If the features were written out, the weights `w` predict: they hold more digits than Σ a φ(x).
    """

    a: Array
    b: float
    w: Array | None = None

    def sums(self, problem: Problem) -> Array:
        """f(x) - b at each point of the problem, by the functions that predict."""
        if self.w is not None:
            return feature_sum(problem.kernel, problem.X, self.w)
        support = np.flatnonzero(self.a)
        return problem.kernel.weighted_sum(problem.X, problem.X[support], self.a[support])


def classification(kernel: Kernel, X: Points, y: Array, C: Array) -> Problem:
    """Labels y of -1 and +1, and a cost C for each point: 0 <= α <= C and Σ α y = 0."""
    return Problem(kernel, X, p=y, lo=np.where(y > 0, 0, -C), hi=np.where(y > 0, C, 0))


def regression(kernel: Kernel, X: Points, y: Array, C: Array, epsilon: float) -> Problem:
    """Each point twice: once to pull f up to y - epsilon, once to pull it down to y + epsilon."""
    zero, twice = np.zeros(len(y)), np.tile(np.arange(len(y)), 2)
    p, lo, hi = np.r_[y - epsilon, y + epsilon], np.r_[zero, -C], np.r_[C, zero]
    spread = np.abs(y - np.median(y))  # its median is not swayed by a wild target
    unit = float(np.median(spread[spread > 0])) if spread.any() else 1.0
    return Problem(kernel, X[twice], p, lo, hi, unit=unit)


def one_class(kernel: Kernel, X: Points, weight: Array, nu: float) -> Problem:
    """No labels: 0 <= α <= weight, and the multipliers add up to a share nu of all weight."""
    zero, total = np.zeros(len(X)), nu * float(weight.sum())
    own_pull = float(np.median(weight * np.abs(kernel.diagonal(X))))  # a point's, on its own score
    return Problem(kernel, X, p=zero, lo=zero, hi=weight, total=total, unit=own_pull or 1.0)


class Conditions:
    """The KKT conditions of multipliers a with the gradient g, as limits on b.

    A multiplier that can rise needs b >= g, and one that can fall needs b <= g, give or take
    `noise`. So each point allows b from its `least` to its `most`.
    """

    def __init__(self, problem: Problem, a: Array, g: Array, noise: Array | float = 0.0) -> None:
        can_rise, can_fall = a < problem.hi, a > problem.lo
        self.free = can_rise & can_fall
        self.least = np.where(can_rise, g - noise, -np.inf)
        self.most = np.where(can_fall, g + noise, np.inf)
        self.worst_pair = [self.least.argmax(), self.most.argmin()]
        self.limits = float(self.least[self.worst_pair[0]]), float(self.most[self.worst_pair[1]])

    def middle(self) -> float:
        """The b with the least violation: midway between the two limits, or the only one."""
        limits = [limit for limit in self.limits if abs(limit) < np.inf]
        return sum(limits) / len(limits)

    def violation(self, b: float | None = None) -> float:
        """The KKT violation: the most by which b, and so a score, misses what a point allows."""
        b = self.middle() if b is None else b
        return max(self.limits[0] - b, b - self.limits[1], 0.0)

    def intercept(self) -> float:
        """The b that puts the free points on their margin or, with none, the `middle`."""
        least, most = self.least[self.free], self.most[self.free]
        return float(least.max() + most.min()) / 2 if len(least) else self.middle()

    def depth(self, b: float) -> Array:
        """How far each score can move before its multiplier must. Negative for a violator."""
        return np.minimum(b - self.least, self.most - b)
