"""A part of the problem that fits in memory, and the linear algebra that the methods ask of it.

A block is `Dense`, and holds its Gram matrix K, or `Factored`, and holds X with K = X Xᵀ.
Besides the multipliers a, each carries the function that they define, as a vector w.
Steps update w and do not rebuild it from a, so that it keeps its digits when a is huge.
"""

from abc import ABC, abstractmethod

import numpy as np

from svmlib.arrays import EPS, Array, Indices, Mask
from svmlib.problem import free, rounding, violation


class Block(ABC):
    """Maximise p·a - ½ aᵀKa within lo <= a <= hi, keeping Σa as it is."""

    def __init__(self, p: Array, lo: Array, hi: Array, a: Array) -> None:
        self.p, self.lo, self.hi, self.total = p, lo, hi, float(a.sum())
        self.restart(a)

    @abstractmethod
    def restart(self, a: Array) -> None:
        """Move to the multipliers a, and to the w that belongs to them."""
        self.a: Array
        self.w: Array

    @abstractmethod
    def gradient(self) -> Array:
        """g = p - Ka."""

    @abstractmethod
    def noise(self) -> float:
        """The rounding error of the gradient."""

    @abstractmethod
    def newton(self, rows: Indices, g: Array) -> tuple[Array, Array, float]:
        """The change in a[rows] that makes their gradients g equal and keeps their sum.

        Returns that change, the change in w, and the best multiple of both to take. The multiple
        is infinite if the objective rises without end in this direction.
        """

    def free(self) -> Mask:
        """Which multipliers are strictly between their bounds."""
        return free(self.a, self.lo, self.hi)

    def mend_sum(self) -> bool:
        """Restore Σa if it has kept the rounding of larger multipliers. Returns whether it had."""
        drifted = abs(self.a.sum() - self.total) > 1e-13 * np.abs(self.a).sum()
        if drifted:
            free_first = np.argsort(~self.free(), kind="stable")
            self.restart(rebalance(self.a, self.lo, self.hi, self.total, free_first))
        return bool(drifted)

    def violation(self) -> float:
        """The KKT violation."""
        return violation(self.a, self.gradient(), self.lo, self.hi)


class Dense(Block):
    """A block with its Gram matrix. Here w is Ka itself."""

    def __init__(self, K: Array, p: Array, lo: Array, hi: Array, a: Array) -> None:
        self.K, self.lengths = K, np.sqrt(np.abs(K.diagonal()))
        super().__init__(p, lo, hi, a)

    def restart(self, a: Array) -> None:
        self.a, self.w = a.copy(), self.K @ a

    def gradient(self) -> Array:
        return self.p - self.w

    def noise(self) -> float:
        return 2 * rounding(self.p, self.lengths, self.a)

    def solve(self, rows: Indices, r: Array, s: float, ridge: float = 0.0) -> tuple[Array, float]:
        """The x and b with (K[rows, rows] + ridge I) x + b = r and Σx = s."""
        # Duplicates make K singular. A ridge the size of rounding makes it solvable, and
        # turns a direction without curvature into a very long step.
        m, bordered = len(rows), np.append(rows, 0)
        M = self.K.take(bordered, axis=0).take(bordered, axis=1)
        M.flat[:: m + 2] += ridge + 4 * EPS * np.sqrt(m) * np.abs(M.diagonal()) + 1e-100
        M[m], M[:, m], M[m, m] = 1, 1, 0
        answer = np.linalg.solve(M.T, np.append(r, s))  # M is symmetric; LAPACK reads by columns
        return answer[:m], float(answer[m])

    def newton(self, rows: Indices, g: Array) -> tuple[Array, Array, float]:
        g = g - g.mean()
        da = self.solve(rows, g, 0.0)[0]
        da -= da.mean()
        da *= np.sign(g @ da)  # an invalid kernel can point it downhill
        dw = da @ self.K[rows]
        curvature = da @ dw[rows]
        return da, dw, float(g @ da / curvature) if curvature > 0 else np.inf


class Factored(Block):
    """A block for the linear kernel. Here w = Xᵀa, and no system is larger than d."""

    def __init__(self, X: Array, p: Array, lo: Array, hi: Array, a: Array) -> None:
        self.X, self.extent = X, np.abs(X).max(axis=0)
        super().__init__(p, lo, hi, a)

    def restart(self, a: Array) -> None:
        self.a, self.w = a.copy(), a @ self.X

    def gradient(self) -> Array:
        return self.p - self.X @ self.w

    def noise(self) -> float:
        return float(8 * EPS * (self.extent @ np.abs(self.w) + np.abs(self.p).max()))

    def newton(self, rows: Indices, g: Array) -> tuple[Array, Array, float]:
        X, g = self.X[rows] - self.X[rows].mean(axis=0), g - g.mean()
        U, s, Vt = np.linalg.svd(X, full_matrices=False)
        kept = s > 8 * EPS * np.linalg.norm(self.X[rows])
        U, s, Vt = U[:, kept], s[kept], Vt[kept]
        reachable = U.T @ g
        rest = g - U @ reachable  # what no change of w can level out
        if np.abs(rest).max() > self.noise() / 4 + 1e-9 * np.abs(g).max():
            rest -= U @ (U.T @ rest)
            return rest - rest.mean(), np.zeros_like(self.w), np.inf
        da = U @ (reachable / s**2)
        return da - da.mean(), (reachable / s) @ Vt, 1.0


def rebalance(a: Array, lo: Array, hi: Array, total: float, order: Indices) -> Array:
    """Restore Σa = total, moving multipliers as far as their bounds in the given order."""
    missing = total - a.sum()
    bound = (hi if missing > 0 else lo)[order]
    room = np.abs(bound - a[order])
    share = np.maximum(abs(missing) - np.append(0, np.cumsum(room[:-1])), 0)
    a = a.copy()
    a[order] = np.where(share >= room, bound, a[order] + np.sign(missing) * share)
    return a
