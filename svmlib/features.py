"""Explicit feature maps φ, whose inner products are kernels. Each maps X (n, d) row by row."""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod, sqrt

import numpy as np

from svmlib.arrays import Array, Indices


def ring_features(X: Array) -> Array:
    """φ(x) = (x₁², x₂², √2 x₁x₂), so that φ(x)·φ(z) = (x·z)². X is (n, 2)."""
    x1, x2 = X.T
    return np.column_stack([x1**2, x2**2, sqrt(2) * x1 * x2])


def polynomial_features(X: Array, degree: int, coef0: float = 0.0) -> Array:
    """Weighted monomials with φ(x)·φ(z) = (x·z + coef0)^degree."""
    if coef0 < 0:
        raise ValueError(f"There is no feature map for coef0 = {coef0}. Use coef0 >= 0.")
    if coef0 > 0:  # x·z + coef0 is an inner product with one more, constant, feature
        X = np.column_stack([X, np.full(len(X), sqrt(coef0))])
    factors, orderings = monomials(X.shape[1], degree)
    phi: Array = np.sqrt(orderings) * np.ones((len(X), 1))
    for feature in factors.T:  # every monomial's first factor, then its second, ...
        phi *= X[:, feature]
    return phi


@lru_cache(maxsize=8)
def monomials(d: int, degree: int) -> tuple[Indices, Array]:
    """For each monomial in d features, its factors and the number of ways to order them."""
    factors = list(combinations_with_replacement(range(d), degree))
    repeats = (Counter(each).values() for each in factors)
    orderings = [factorial(degree) / prod(map(factorial, counts)) for counts in repeats]
    return np.array(factors, dtype=np.intp), np.array(orderings)


def rbf_features(X: Array, gamma: float, degree: int) -> Array:
    """The RBF kernel's infinite map, cut after the monomials of the given degree."""
    # exp(-gamma ‖x - z‖²) = exp(-gamma ‖x‖²) exp(-gamma ‖z‖²) Σ_m (2 gamma)^m (x·z)^m / m!
    terms = [
        sqrt((2 * gamma) ** m / factorial(m)) * polynomial_features(X, m) for m in range(degree + 1)
    ]
    envelope: Array = np.exp(-gamma * (X**2).sum(axis=1, keepdims=True))
    return envelope * np.hstack(terms)
