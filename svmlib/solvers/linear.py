"""The finish by the features: the function is a vector w, and no system is larger than w."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from svmlib.arrays import Array, Indices
from svmlib.rounding import LEEWAY, SPARE, feature_noise, rounding
from svmlib.solvers.state import State

UNREACHABLE = 1e-9
"""A smaller share of the gradient outside the span of the points is put down to rounding."""


@dataclass(eq=False)
class Weighted(State):
    """A state that carries w = Xᵀa along, so that w keeps its digits when a is huge.

    Here the `effect` of a step is its change of w. `typical` is the length of an ordinary point.
    """

    w: Array = field(kw_only=True)
    typical: float = field(kw_only=True)

    def noise(self) -> Array:
        return feature_noise(np.abs(self.problem.p) + self.problem.unit, self.problem.X, self.w)

    def effect(self, rows: Indices, step: Array) -> Array:
        return step @ self.problem.X[rows]

    def add(self, effect: Array) -> None:
        self.w = self.w + effect
        self.g = self.problem.p - self.problem.X @ self.w

    def block(self, rows: Indices) -> "Weighted":
        part = self.problem.part(rows, self.a[rows].sum())
        return Weighted(part, self.a[rows], self.g[rows], w=self.w, typical=self.typical)

    def absorb(self, rows: Indices, part: Self) -> None:
        self.a[rows], self.w = part.a, part.w
        self.g = self.problem.p - self.problem.X @ self.w

    def rescore(self) -> None:
        # w has more digits than Xᵀa, and their difference adds only ½‖drift‖² to the gap.
        # So mend a weight only if that shows in the dual, and is more than rounding.
        X, size = self.problem.X, np.abs(self.a)
        drift = self.a @ X - self.w
        shows = drift**2 > rounding(size @ np.abs(self.problem.p))
        self.add(drift * (shows & (np.abs(drift) > LEEWAY * rounding(size @ np.abs(X)))))

    def newton(self, rows: Indices) -> tuple[Array, Array]:
        # Forming K = X Xᵀ would halve the digits, so take the singular values of X itself.
        # Each row is divided by its size, or one wild point would drown the others.
        # Measuring from the mean then removes b and the condition on Σa.
        X, size = self.problem.X[rows], self.problem.lengths[rows] + self.typical
        share = size**-2 / (size**-2).sum()
        mean, missing = share @ X, self.missing()
        Z = (X - mean) / size[:, None]
        g = (self.g[rows] - share @ self.g[rows]) / size - missing * (Z @ mean)
        U, s, Vt = np.linalg.svd(Z, full_matrices=False)
        rank = np.count_nonzero(s > SPARE * rounding(np.sqrt(len(rows))))
        U, s, Vt = U[:, :rank], s[:rank], Vt[:rank]
        U -= np.outer(share * size, U.T @ (1 / size))  # a tiny s lets some of the mean back in
        reachable = U.T @ g
        rest = g - U @ reachable
        if (np.abs(rest) > self.noise()[rows] / size + UNREACHABLE * np.abs(g).max()).any():
            # No w puts all these on their margin. Along `rest` the dual rises and w stays.
            rest = (rest - U @ (U.T @ rest)) / size
            step, dw = rest * self.far(rest), np.zeros_like(self.w)
        else:
            step, dw = U @ (reachable / s**2) / size, (reachable / s) @ Vt
        return step + share * (missing - step.sum()), dw + missing * mean
