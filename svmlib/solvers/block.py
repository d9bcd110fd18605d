"""A part of the problem that fits in memory, and the linear algebra that the methods ask of it.

A block is `Dense`, and holds its Gram matrix K, or `Factored`, and holds X with K = X Xᵀ.
Besides the multipliers a, each carries the function that they define, as a vector w.
Steps update w and do not rebuild it from a, so that it keeps its digits when a is huge.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from svmlib.arrays import EPS, Array, Indices
from svmlib.problem import violation

Solve = Callable[[Array, float], tuple[Array, float, Array]]


class Block(ABC):
    """Maximise p·a - ½ aᵀKa within lo <= a <= hi, keeping Σa as it is."""

    rank: int
    """No more than this many points are free, unless the data are degenerate."""

    def __init__(self, p: Array, lo: Array, hi: Array, a: Array) -> None:
        self.p, self.lo, self.hi = p, lo, hi
        self.restart(a)

    def restart(self, a: Array) -> None:
        """Move to the multipliers a."""
        self.a, self.w = a.copy(), self.weights(a)

    def gradient(self) -> Array:
        """g = p - Ka."""
        return self.p - self.scores(self.w)

    def objective(self) -> float:
        """p·a - ½ aᵀKa."""
        return float(self.a @ (self.p + self.gradient()) / 2)

    def violation(self) -> float:
        """The KKT violation."""
        return violation(self.a, self.gradient(), self.lo, self.hi)

    @abstractmethod
    def weights(self, a: Array) -> Array:
        """The w that belongs to a."""

    @abstractmethod
    def scores(self, w: Array) -> Array:
        """Ka, from the w that belongs to a."""

    @abstractmethod
    def noise(self) -> float:
        """The rounding error of the gradient."""

    @abstractmethod
    def newton(self, rows: Indices, g: Array) -> tuple[Array, Array, float]:
        """The change in a[rows] that makes their gradients g equal and keeps their sum.

        Returns that change, the change in w, and the best multiple of both to take. The multiple
        is infinite if the objective rises without end in this direction.
        """

    @abstractmethod
    def barrier(self, D: Array) -> Solve:
        """A solver of (K + diag D) Δa + Δb = r, ΣΔa = s. It maps (r, s) to (Δa, Δb, Δw).

        Δw also makes up for any distance between w and the w that belongs to a.
        """


def solve_bordered(M: Array, r: Array, s: float) -> tuple[Array, float]:
    """The x and b with M x + b = r and Σx = s."""
    system = np.ones((len(M) + 1, len(M) + 1))
    system[:-1, :-1], system[-1, -1] = M, 0
    answer = np.linalg.solve(system.T, np.append(r, s))  # symmetric; LAPACK reads by columns
    return answer[:-1], float(answer[-1])


class Dense(Block):
    """A block with its Gram matrix. Here w is Ka itself."""

    def __init__(self, K: Array, p: Array, lo: Array, hi: Array, a: Array) -> None:
        self.K, self.rank, self.lengths = K, len(K), np.sqrt(np.abs(K.diagonal()))
        super().__init__(p, lo, hi, a)

    def weights(self, a: Array) -> Array:
        return self.K @ a

    def scores(self, w: Array) -> Array:
        return w

    def noise(self) -> float:
        terms = self.lengths.max() * (self.lengths @ np.abs(self.a))
        return float(2 * EPS * (terms + np.abs(self.p).max()))

    def newton(self, rows: Indices, g: Array) -> tuple[Array, Array, float]:
        # Duplicates make K singular. A ridge the size of rounding makes it solvable, and
        # turns a direction without curvature into a very long step.
        M = self.K[np.ix_(rows, rows)]
        M.flat[:: len(M) + 1] += 4 * EPS * np.sqrt(len(M)) * np.abs(M.diagonal()) + 1e-100
        g = g - g.mean()
        da = np.zeros(len(self.a))
        da[rows] = solve_bordered(M, g, 0.0)[0]
        da[rows] -= da[rows].mean()
        da *= np.sign(g @ da[rows])  # an invalid kernel can point it downhill
        dw = self.K @ da
        curvature = da @ dw
        return da[rows], dw, float(g @ da[rows] / curvature) if curvature > 0 else np.inf

    def barrier(self, D: Array) -> Solve:
        M, drift = self.K.copy(), self.weights(self.a) - self.w
        M.flat[:: len(M) + 1] += D + 4 * EPS * np.sqrt(len(M)) * self.lengths**2

        def solve(r: Array, s: float) -> tuple[Array, float, Array]:
            da, db = solve_bordered(M, r - drift, s)
            return da, db, self.K @ da + drift

        return solve


class Factored(Block):
    """A block for the linear kernel. Here w = Xᵀa, and no system is larger than d + 1."""

    def __init__(self, X: Array, p: Array, lo: Array, hi: Array, a: Array) -> None:
        self.X, self.rank, self.extent = X, X.shape[1] + 1, np.abs(X).max(axis=0)
        super().__init__(p, lo, hi, a)

    def weights(self, a: Array) -> Array:
        return a @ self.X

    def scores(self, w: Array) -> Array:
        return self.X @ w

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

    def barrier(self, D: Array) -> Solve:
        # Put Δa = (r - XΔw - Δb) / D into Δw = XᵀΔa + drift. Measuring X from its mean,
        # weighted by 1 / D, removes Δb and leaves d equations in Δw.
        mass, drift = (1 / D).sum(), self.weights(self.a) - self.w
        mean = (1 / D) @ self.X / mass
        M = np.eye(len(mean))
        for i in range(0, len(D), 2048):
            Z = (self.X[i : i + 2048] - mean) / np.sqrt(D[i : i + 2048, None])
            M += Z.T @ Z
        M.flat[:: len(M) + 1] *= 1 + 8 * EPS

        def solve(r: Array, s: float) -> tuple[Array, float, Array]:
            level = ((r / D).sum() - s) / mass
            dw = np.linalg.solve(M, ((r - level) / D) @ self.X + drift)
            db = float(level - mean @ dw)
            return (r - self.X @ dw - db) / D, db, dw

        return solve


def rebalance(a: Array, lo: Array, hi: Array, total: float, order: Indices) -> Array:
    """Restore Σa = total, moving multipliers as far as their bounds in the given order."""
    missing = total - a.sum()
    bound = (hi if missing > 0 else lo)[order]
    room = np.abs(bound - a[order])
    share = np.maximum(abs(missing) - np.r_[0, np.cumsum(room[:-1])], 0)
    a = a.copy()
    a[order] = np.where(share >= room, bound, a[order] + np.sign(missing) * share)
    return a
