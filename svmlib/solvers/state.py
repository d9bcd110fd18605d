"""Where the solver stands on a problem whose Gram matrix it does not hold."""

from dataclasses import dataclass

import numpy as np

from svmlib.arrays import Array, Indices, Mask
from svmlib.problem import Problem, free, intercept, rounding, violation
from svmlib.solvers.block import Dense


@dataclass(frozen=True, eq=False)
class State:
    """The multipliers a of a problem and their gradient g = p - Ka. Both change in place."""

    problem: Problem
    a: Array
    g: Array

    def free(self) -> Mask:
        """Which multipliers are strictly between their bounds."""
        return free(self.a, self.problem.lo, self.problem.hi)

    def violation(self) -> float:
        """The KKT violation."""
        return violation(self.a, self.g, self.problem.lo, self.problem.hi)

    def settled(self, tol: float) -> bool:
        """Whether the violation is within tol, or within rounding."""
        noise = 4 * rounding(self.problem.p, self.problem.lengths, self.a)
        return bool(self.violation() <= max(tol, noise))

    def intercept(self) -> float:
        """The b that suits these points best."""
        return intercept(self.a, self.g, self.problem.lo, self.problem.hi)

    def depth(self, b: float) -> Array:
        """How far each score can move before its multiplier must. Negative for a violator."""
        rising = np.where(self.a < self.problem.hi, b - self.g, np.inf)
        return np.minimum(rising, np.where(self.a > self.problem.lo, self.g - b, np.inf))

    def part(self, rows: Indices) -> "State":
        """A copy of these rows alone."""
        return State(self.problem.part(rows, self.a[rows].sum()), self.a[rows], self.g[rows])

    def block(self) -> Dense:
        """The same state with its Gram matrix. The pull of all other points goes into p."""
        K = self.problem.kernel(self.problem.X, self.problem.X)
        return Dense(K, self.g + K @ self.a, self.problem.lo, self.problem.hi, self.a)

    def absorb(self, rows: Indices, a: Array, g: Array) -> None:
        """Take over a and g for some rows, and bring the gradient of the rest up to date."""
        X, change = self.problem.X, a - self.a[rows]
        rest, moved = np.delete(np.arange(len(X)), rows), change != 0
        self.g[rest] -= self.problem.kernel.weighted_sum(X[rest], X[rows[moved]], change[moved])
        self.a[rows], self.g[rows] = a, g
