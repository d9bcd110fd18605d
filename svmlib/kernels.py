"""Kernels, the rules that combine them, and Mercer's test."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from svmlib.arrays import EPS, Array, Points, require_finite, require_positive

TILE = 512
"""Rows and columns of a Gram matrix that are computed at once: few enough to stay in cache."""

GAMMA_REMEDY = "For standardised features, start from 1 / X.shape[1]."


class Kernel(ABC):
    """A function k(x, z). Combine kernels with ``k1 + k2``, ``k1 * k2`` and ``3 * k``."""

    @abstractmethod
    def __call__(self, X: Points, Z: Points) -> Array:
        """K[i, j] = k(X[i], Z[j]), for X (n, d) and Z (m, d); K is (n, m)."""

    @property
    def proven(self) -> bool:
        """Whether a theorem says that every Gram matrix of this kernel passes Mercer's test."""
        return False

    def diagonal(self, X: Points) -> Array:
        """k(x, x) for each row x of X."""
        tiles = (X[i : i + 64] for i in range(0, len(X), 64))
        return np.concatenate([self(tile, tile).diagonal().copy() for tile in tiles])

    def weighted_sum(self, X: Points, Z: Points, a: Array) -> Array:
        """Σ_j a[j] k(x, Z[j]) for each row x of X. This is K @ a, one tile of K at a time."""
        total = np.zeros((len(X), *a.shape[1:]))
        for i in range(0, len(X), TILE):
            for j in range(0, len(Z), TILE):
                total[i : i + TILE] += self(X[i : i + TILE], Z[j : j + TILE]) @ a[j : j + TILE]
        return total

    def __add__(self, other: "Kernel") -> "Kernel":
        return Sum(self, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        return Product(self, other) if isinstance(other, Kernel) else Scaled(self, other)

    __rmul__ = __mul__


@dataclass(frozen=True)
class Linear(Kernel):
    """The linear kernel k(x, z) = x·z."""

    proven = True

    def __call__(self, X: Array, Z: Array) -> Array:
        return X @ Z.T

    def diagonal(self, X: Array) -> Array:
        return np.vecdot(X, X)

    def weighted_sum(self, X: Array, Z: Array, a: Array) -> Array:
        """Σ_j a[j] x·Z[j] = x·(Σ_j a[j] Z[j]), which needs no Gram matrix."""
        return X @ (Z.T @ a)


@dataclass(frozen=True)
class Polynomial(Kernel):
    """The polynomial kernel k(x, z) = (gamma x·z + coef0)^degree."""

    degree: int
    coef0: float = 0.0
    gamma: float = 1.0

    def __post_init__(self) -> None:
        require_positive("gamma", self.gamma, GAMMA_REMEDY)
        require_finite("coef0", self.coef0, "Try 1.")
        if not isinstance(self.degree, int | np.integer) or self.degree < 0:
            raise ValueError(f"degree must be a whole number >= 0, got {self.degree!r}. Try 2.")

    def __call__(self, X: Array, Z: Array) -> Array:
        base = self.gamma * X @ Z.T + self.coef0
        return prod([base] * self.degree, start=np.ones_like(base))  # far quicker than **

    @property
    def proven(self) -> bool:
        return self.coef0 >= 0


@dataclass(frozen=True)
class RBF(Kernel):
    """The Gaussian kernel k(x, z) = exp(-gamma ‖x - z‖²)."""

    gamma: float
    proven = True

    def __post_init__(self) -> None:
        require_positive("gamma", self.gamma, GAMMA_REMEDY)

    @classmethod
    def from_sigma(cls, sigma: float) -> "RBF":
        """The same kernel written exp(-‖x - z‖² / (2 sigma²))."""
        require_positive("sigma", sigma, "Try a typical distance between two points.")
        return cls(gamma=1 / (2 * sigma**2))

    def __call__(self, X: Array, Z: Array) -> Array:
        exponent = gaussian_exponent(X, Z, self.gamma)  # -gamma ‖x - z‖² for every pair
        return np.exp(exponent, out=exponent)

    def diagonal(self, X: Array) -> Array:
        return np.ones(len(X))


def gaussian_exponent(X: Array, Z: Array, gamma: float) -> Array:
    """-gamma ‖x - z‖² for each row x of X and z of Z, as one matrix product."""
    # With u = √gamma x and v = √gamma z it is (u, ‖u‖², 1)·(2v, -1, -‖v‖²).
    # The three terms cancel, so centre the points first to keep them small.
    centre = Z.mean(axis=0)
    U, V = np.sqrt(gamma) * (X - centre), np.sqrt(gamma) * (Z - centre)
    uu, vv = np.einsum("ij,ij->i", U, U), np.einsum("ij,ij->i", V, V)
    left = np.column_stack([U, uu, np.ones(len(U))])
    right = np.column_stack([2 * V, -np.ones(len(V)), -vv])
    exponent: Array = left @ right.T
    # Two neighbours far from the centre still lose digits, so subtract those pairs directly.
    remote = np.flatnonzero(uu > 64)
    if len(remote):
        i, j = np.nonzero(exponent[remote] > -10 - 1e-12 * uu[remote, None])
        i = remote[i]
        exponent[i, j] = -gamma * sum((x[i] - z[j]) ** 2.0 for x, z in zip(X.T, Z.T, strict=True))
    return exponent


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """k(x, z) = tanh(gamma x·z + coef0), which can fail Mercer's test."""

    gamma: float = 1.0
    coef0: float = 0.0

    def __post_init__(self) -> None:
        require_positive("gamma", self.gamma, GAMMA_REMEDY)
        require_finite("coef0", self.coef0, "Try 0.")

    def __call__(self, X: Array, Z: Array) -> Array:
        return np.tanh(self.gamma * X @ Z.T + self.coef0)


@dataclass(frozen=True)
class Custom(Kernel):
    """A kernel of your own, from a `function(X, Z)` that returns the Gram matrix."""

    function: Callable[[Points, Points], ArrayLike]

    def __call__(self, X: Points, Z: Points) -> Array:
        K = np.asarray(self.function(X, Z), dtype=np.float64)
        if K.shape != (len(X), len(Z)) or not np.isfinite(K).all():
            raise ValueError(
                f"The kernel function must return a finite matrix of shape {(len(X), len(Z))}, "
                f"got shape {K.shape} with {np.sum(~np.isfinite(K))} NaN or infinite entries. "
                "Return one row for each point of its first argument and one column for each "
                "point of its second."
            )
        return K


@dataclass(frozen=True, eq=False)
class Precomputed(Kernel):
    """A Gram matrix that is already known. Its points are row numbers: k(i, j) = K[i, j]."""

    K: Array

    def __call__(self, X: Points, Z: Points) -> Array:
        return self.K[np.ix_(X, Z)]


@dataclass(frozen=True)
class Pair(Kernel):
    """Two kernels, combined in a way that keeps valid kernels valid."""

    first: Kernel
    second: Kernel

    @property
    def proven(self) -> bool:
        return self.first.proven and self.second.proven


class Sum(Pair):
    """k(x, z) = first(x, z) + second(x, z)."""

    def __call__(self, X: Points, Z: Points) -> Array:
        return self.first(X, Z) + self.second(X, Z)


class Product(Pair):
    """k(x, z) = first(x, z) second(x, z)."""

    def __call__(self, X: Points, Z: Points) -> Array:
        return self.first(X, Z) * self.second(X, Z)


@dataclass(frozen=True)
class Scaled(Kernel):
    """k(x, z) = factor kernel(x, z), for a positive factor."""

    kernel: Kernel
    factor: float

    def __post_init__(self) -> None:
        require_positive("A kernel's factor", self.factor, "A negative multiple is not a kernel.")

    def __call__(self, X: Points, Z: Points) -> Array:
        return self.factor * self.kernel(X, Z)

    @property
    def proven(self) -> bool:
        return self.kernel.proven


@dataclass(frozen=True)
class MercerTest:
    """Whether a Gram matrix `passed`, whether it is `symmetric`, and its least eigenvalue."""

    passed: bool
    symmetric: bool
    least_eigenvalue: float


def mercer_test(K: Array) -> MercerTest:
    """Is the Gram matrix K (n, n) symmetric and positive semidefinite, up to rounding?"""
    eigenvalues = np.linalg.eigvalsh((K + K.T) / 2)  # in rising order
    rounding = 100 * len(K) * EPS * np.abs(eigenvalues).max()
    symmetric = bool(np.abs(K - K.T).max() <= rounding)
    passed = symmetric and bool(eigenvalues[0] >= -rounding)
    return MercerTest(passed, symmetric, float(eigenvalues[0]))
