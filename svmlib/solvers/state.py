"""Where the solver stands, and how it cuts out a part of the problem and puts it back."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmlib.arrays import Array, Indices
from svmlib.kernels import Precomputed
from svmlib.problem import Conditions, Problem, Solution
from svmlib.rounding import LEEWAY, TINY, kernel_noise, ridge, rounding

DRIFT = 1e-13
"""Σa is mended if it is off by this share of Σ abs(a), long before the certificate objects."""
WILD = 100
"""A point is wild if it is so many times as long as most."""


@dataclass(eq=False)
class State:
    """Feasible multipliers a of a problem, and their gradient g = p - Ka."""

    problem: Problem
    a: Array
    g: Array

    def kinds(self) -> Array:
        """-1 for a multiplier at the lower end of its box, +1 at the upper end, 0 if free."""
        return np.sign(self.a - self.problem.lo) + np.sign(self.a - self.problem.hi)

    def missing(self) -> float:
        """What Σa lacks of its total."""
        return float(self.problem.total - self.a.sum())

    def noise(self) -> Array:
        """The rounding error of each gradient."""
        return kernel_noise(self.problem.p, self.problem.lengths, self.a)

    def conditions(self) -> Conditions:
        """The KKT conditions, give or take rounding. At the optimum their violation is 0."""
        return Conditions(self.problem, self.a, self.g, self.noise())

    def meets(self, tol: float) -> bool:
        """Whether the violation is within tol, with some leeway for rounding."""
        return Conditions(self.problem, self.a, self.g, LEEWAY * self.noise()).violation() <= tol

    def block(self, rows: Indices) -> "State":
        """A part with its Gram matrix at hand. The pull of the other points goes into its p."""
        old, X, a, g = self.problem, self.problem.X[rows], self.a[rows], self.g[rows]
        K, lo, hi = np.asarray(old.kernel(X, X), dtype=np.float64), old.lo[rows], old.hi[rows]
        new = Problem(Precomputed(K), np.arange(len(K)), g + K @ a, lo, hi, a.sum(), old.unit)
        return State(new, a, g)

    def absorb(self, rows: Indices, part: Self) -> None:
        """Take back a part, and bring the gradient of the other rows up to date."""
        X, change, rest = self.problem.X, part.a - self.a[rows], np.ones(len(self.a), dtype=bool)
        rest[rows] = False
        others, moved = rest.nonzero()[0], change.nonzero()[0]
        self.g[others] -= self.problem.kernel.weighted_sum(X[others], X[rows[moved]], change[moved])
        self.a[rows], self.g[rows] = part.a, part.g

    def refresh(self) -> None:
        """Clear away the rounding that many steps leave, and compute g anew."""
        problem, size = self.problem, np.abs(self.a)
        end = np.where(self.a - problem.lo < problem.hi - self.a, problem.lo, problem.hi)
        # Put a multiplier on the nearer end of its box if neither Σa nor a score would notice.
        terms = np.minimum(size.sum(), problem.lengths @ size / (problem.lengths + TINY))
        np.copyto(self.a, end, where=np.abs(self.a - end) <= rounding(terms))
        if abs(self.missing()) > DRIFT * size.sum():
            rebalance(problem, self.a, np.lexsort((problem.lengths, self.kinds() != 0)))
        self.rescore()

    def rescore(self) -> None:
        """Compute g from the multipliers."""
        self.g = self.problem.p - Solution(self.a, 0.0).sums(self.problem)

    def newton(self, rows: Indices) -> tuple[Array, Array]:
        """The step in a[rows] that puts those points on their margin, and its `effect`.

        It solves K step + b = g on these rows, with Σ step = what Σa lacks of its total.
        """
        m, X, g = len(rows), self.problem.X[rows], self.g[rows] - self.g[rows[0]]
        M = np.empty((m + 1, m + 1))
        M[:m, :m], M[m], M[:, m], M[m, m] = self.problem.kernel(X, X), 1, 1, 0
        # The ridge turns a direction without curvature into a very long step.
        M.flat[: -1 : m + 2] += ridge(M.diagonal()[:m])
        right = np.concatenate([g, [self.missing()]])
        step = np.linalg.solve(M.T, right)[:m]  # Mᵀ = M, but in LAPACK's order
        effect = self.effect(rows, step)
        if g @ step < 0 and step @ effect[rows] < 0:
            # An invalid kernel has bent the dual upwards, and the step leads to its lowest point.
            return -self.far(step) * step, -self.far(step) * effect
        return step, effect

    def far(self, step: Array) -> float:
        """The factor that makes a step too long for any box."""
        return float(2 * self.problem.C / np.abs(step).max())

    def effect(self, rows: Indices, step: Array) -> Array:
        """What a step in a[rows] does to the fitted function: here, to each of its scores."""
        return self.problem.kernel.weighted_sum(self.problem.X, self.problem.X[rows], step)

    def add(self, effect: Array) -> None:
        """Change the fitted function by an `effect`."""
        self.g -= effect


def start(problem: Problem) -> State:
    """A first feasible state: a = 0, or the start that the problem suggests, with Σa made right."""
    a = np.zeros(len(problem.p)) if problem.start is None else problem.start.copy()
    if problem.total:  # a wild point comes last, since its pull would drown all else in rounding
        order = np.random.default_rng(0).permutation(len(a))
        wild = problem.lengths[order] > WILD * problem.typical_length
        rebalance(problem, a, order[np.argsort(wild, kind="stable")])
    elif a.any():
        rebalance(problem, a, np.argsort(-a * a.sum()))
    return State(problem, a, problem.p - Solution(a, 0.0).sums(problem))


def rebalance(problem: Problem, a: Array, order: Indices) -> None:
    """Make Σa the problem's total, moving multipliers as far as an end in the given order."""
    missing = problem.total - a.sum()
    end = (problem.hi if missing > 0 else problem.lo)[order]
    way = np.abs(end - a[order])
    share = np.maximum(abs(missing) - np.append(0, np.cumsum(way[:-1])), 0)
    a[order] = np.where(share >= way, end, a[order] + np.sign(missing) * share)
