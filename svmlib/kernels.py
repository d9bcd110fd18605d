"""Kernels, the rules that combine them, and Mercer's test."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from svmlib.arrays import (
    Array,
    Points,
    central,
    dense,
    is_sparse,
    require_finite,
    require_positive,
    spans,
    squared_lengths,
)
from svmlib.rounding import SPARE, rounding

TILE = 2**17
"""The entries of a Gram matrix that are computed at once: 1 MB, which stays in cache."""
TILE_WIDTH = 1024
"""The most columns of a tile, which leaves it rows enough for a quick matrix product."""
SAMPLE = 64
"""The points whose Gram matrix is cheap enough to compute for a check, or for its diagonal."""
LARGEST = 1e150
"""The largest kernel value that can be squared without overflow."""
SKEW = 1e-5
"""The asymmetry that we put down to rounding, which may be that of float32."""
REMOTE = 64
"""Beyond this gamma ‖x - centre‖², expanding a square costs the RBF kernel two digits."""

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
        tiles = (X[part] for part in spans(len(X), SAMPLE))
        return np.concatenate([self(tile, tile).diagonal().astype(np.float64) for tile in tiles])

    def weighted_sum(self, X: Points, Z: Points, a: Array) -> Array:
        """Σ_j a[j] k(x, Z[j]) for each row x of X. This is K @ a, one tile of K at a time."""
        total = np.zeros((len(X), *a.shape[1:]))
        for columns in spans(len(Z), TILE_WIDTH):
            tile, weights = self._against(Z[columns]), a[columns]
            for rows in spans(len(X), TILE // len(weights)):
                total[rows] += tile(X[rows]) @ weights
        return total

    def _against(self, Z: Points) -> Callable[[Points], Array]:
        """The function X ↦ k(X, Z). A kernel can use it to prepare Z once for many X."""
        return lambda X: self(X, Z)

    def check(self, X: Points) -> None:
        """Refuse a kernel that overflows on these points, or is not symmetric on a sample."""
        with np.errstate(all="ignore"):
            if not np.abs(self.diagonal(X)).max() < LARGEST:
                raise ValueError(
                    "The kernel's values are too large for float64. Scale the features, or lower "
                    "gamma or the degree."
                )
        if not self.proven:
            sample = X[:: 1 + len(X) // SAMPLE]
            K = self(sample, sample)
            if not np.abs(K - K.T).max() <= SKEW * np.abs(K).max():
                raise ValueError(
                    "The Gram matrix is not symmetric. A kernel needs k(x, z) = k(z, x), with rows "
                    "and columns in the same order."
                )

    def __add__(self, other: "Kernel") -> "Kernel":
        return Sum(self, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        return Product(self, other) if isinstance(other, Kernel) else Scaled(self, other)

    __rmul__ = __mul__


def inner_products(X: Points, Z: Points) -> Array:
    """x·z for each row x of X and z of Z, in float64: small integers would overflow."""
    if is_sparse(Z):
        return Z.products(X)
    return np.asarray(X, dtype=np.float64) @ np.asarray(Z, dtype=np.float64).T


def require_squarable(squared_distance: float) -> None:
    """Refuse a squared distance that is near overflow."""
    if squared_distance > LARGEST**2:
        raise ValueError(
            "A squared distance is too large for float64. Scale the features, and replace codes "
            "for missing values, such as 1e300."
        )


def power(base: Array, degree: int) -> Array:
    """base ** degree, by multiplying. NumPy's own is many times slower on negative numbers."""
    result = np.ones_like(base)
    for _ in range(degree):
        result *= base
    return result


@dataclass(frozen=True)
class Linear(Kernel):
    """The linear kernel k(x, z) = x·z."""

    proven = True

    def __call__(self, X: Array, Z: Array) -> Array:
        return inner_products(X, Z)

    def diagonal(self, X: Array) -> Array:
        return squared_lengths(X)

    def weighted_sum(self, X: Array, Z: Array, a: Array) -> Array:
        """Σ_j a[j] x·Z[j] = x·(Σ_j a[j] Z[j]), which needs no Gram matrix."""
        return X @ (Z.T @ np.asarray(a, dtype=np.float64))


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
        return power(self.gamma * inner_products(X, Z) + self.coef0, self.degree)

    def diagonal(self, X: Array) -> Array:
        return power(self.gamma * squared_lengths(X) + self.coef0, self.degree)

    @property
    def proven(self) -> bool:
        return self.coef0 >= 0


@dataclass(frozen=True)
class RBF(Kernel):
    """The Gaussian kernel k(x, z) = exp(-gamma ‖x - z‖²)."""

    gamma: float
    proven = True
    _dtype: ClassVar[type] = np.float64

    def __post_init__(self) -> None:
        require_positive("gamma", self.gamma, GAMMA_REMEDY)

    @classmethod
    def from_sigma(cls, sigma: float) -> "RBF":
        """The same kernel written exp(-‖x - z‖² / (2 sigma²))."""
        require_positive("sigma", sigma, "Try a typical distance between two points.")
        return cls(gamma=1 / (2 * sigma**2))

    def __call__(self, X: Array, Z: Array) -> Array:
        return self._against(Z)(X)

    def diagonal(self, X: Array) -> Array:
        return np.ones(len(X))

    def _against(self, Z: Points) -> Callable[[Points], Array]:
        if is_sparse(Z):
            return lambda X: np.exp(-self.gamma * Z.squared_distances(X))
        # -gamma ‖x - z‖² = (x, 1, -gamma ‖x‖²)·(2 gamma z, -gamma ‖z‖², 1): one matrix product.
        # The three terms cancel, so centre the points first to keep them small.
        Z = np.asarray(Z, dtype=self._dtype)
        centre = central(Z)

        def extended(points: Array) -> Array:
            U: Array = np.ones((len(points), len(centre) + 2), self._dtype)
            centred = np.subtract(points, centre, out=U[:, :-2])
            U[:, -1] = -self.gamma * np.einsum("ij,ij->i", centred, centred)
            require_squarable(-float(U[:, -1].min(initial=0)))
            return U

        V = extended(Z)
        V[:, :-2] *= 2 * self.gamma
        V[:, -2], V[:, -1] = V[:, -1], 1

        def gram(X: Array) -> Array:
            U = extended(X)
            exponent: Array = U @ V.T
            # Two neighbours far from the centre still lose digits, so subtract those directly.
            remote = (U[:, -1] < -REMOTE).nonzero()[0]
            if len(remote):
                far = -U[remote, -1:]  # a value's error grows with this, and with the value
                limit = np.log(REMOTE / far) - rounding(len(centre) * far)
                i, j = np.divmod(np.flatnonzero(exponent[remote] > limit), len(Z))
                for part in spans(len(i), TILE // len(centre)):
                    x, z = remote[i[part]], j[part]
                    difference = X[x] - Z[z]
                    exponent[x, z] = -self.gamma * np.einsum("ij,ij->i", difference, difference)
            return np.exp(exponent, out=exponent)

        return gram


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """k(x, z) = tanh(gamma x·z + coef0), which can fail Mercer's test."""

    gamma: float = 1.0
    coef0: float = 0.0

    def __post_init__(self) -> None:
        require_positive("gamma", self.gamma, GAMMA_REMEDY)
        require_finite("coef0", self.coef0, "Try 0.")

    def __call__(self, X: Array, Z: Array) -> Array:
        return np.tanh(self.gamma * inner_products(X, Z) + self.coef0)


@dataclass(frozen=True)
class Custom(Kernel):
    """A kernel of your own, from a `function(X, Z)` that returns the Gram matrix."""

    function: Callable[[Points, Points], ArrayLike]

    def __call__(self, X: Points, Z: Points) -> Array:
        return as_gram(self.function(X, Z), len(X), len(Z))


def as_gram(values: Any, n: int, m: int) -> Array:
    """What a kernel function returned, as a finite matrix (n, m)."""
    K = np.asarray(dense(values))
    K = K if K.dtype == np.float32 else K.astype(np.float64, copy=False)  # see mercer_test
    if K.shape != (n, m) or not np.isfinite(K).all():
        raise ValueError(
            f"The kernel function must return a finite matrix of shape {(n, m)}, "
            f"got shape {K.shape} with {np.sum(~np.isfinite(K))} NaN or infinite entries. "
            "Return one row for each point of its first argument and one column for each "
            "point of its second."
        )
    return K


@dataclass(frozen=True, eq=False)
class Precomputed(Kernel):
    """A Gram matrix that is already known. Its points are row numbers: k(i, j) = K[i, j]."""

    K: Array
    proven: bool = False

    def __call__(self, X: Points, Z: Points) -> Array:
        if X is Z and len(X) == len(self.K) and (np.diff(X) == 1).all():
            return self.K
        K = np.empty((len(X), len(Z)), dtype=self.K.dtype)
        for part in spans(len(X), TILE // len(self.K)):  # twice as quick as K[np.ix_(X, Z)]
            self.K.take(X[part], axis=0).take(Z, axis=1, out=K[part], mode="clip")
        return K

    def diagonal(self, X: Points) -> Array:
        return np.asarray(self.K.diagonal().take(X), dtype=np.float64)

    def weighted_sum(self, X: Points, Z: Points, a: Array) -> Array:
        """K is symmetric, so whole rows, which are quick to fetch, can stand in for columns."""
        total = np.zeros(len(self.K))
        for part in spans(len(Z), TILE // len(self.K)):
            total += a[part] @ self.K.take(Z[part], axis=0)
        return total[X]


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
    eigenvalues = np.linalg.eigvalsh((K + K.T).astype(np.float64) / 2)  # in rising order
    eps, size = np.finfo(np.result_type(K, 1.0)).eps, np.linalg.norm(eigenvalues)
    allowed = SPARE * (eps * size + rounding(len(K) * size))  # from K, and from the eigenvalues
    symmetric = bool(np.abs(K - K.T).max() <= allowed)
    passed = symmetric and bool(eigenvalues[0] >= -allowed)
    return MercerTest(passed, symmetric, float(eigenvalues[0]))
