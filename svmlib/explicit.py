"""Kernels whose feature map φ is small enough to write out, so that f(x) = w·φ(x) + b."""

from math import comb, sqrt

import numpy as np

from svmlib.arrays import Array, Points, dense, is_filled, spans
from svmlib.features import polynomial_features
from svmlib.geometry import score
from svmlib.kernels import Kernel, Linear, Polynomial

MAX_ENTRIES = 25_000_000
"""The most numbers in a written-out map: 200 MB."""
MAX_FEATURES = 10_000
"""The most features in it. Each monomial takes a Python step to list."""
MAX_WORK = 5e9
"""The most multiplications in a Newton step that counts as quick: a few tenths of a second."""
SMALL = 10
"""A map whose size squared is within so many times the points is cheaper than the Gram matrix."""
CRAWL = 1e5
"""Beyond this C k(x, x), SMO crawls. A map with quick Newton steps is then better."""
LOST = 1e10
"""Beyond this C k(x, x), the Gram matrix has lost digits that matter, and any map is better."""


def worth_writing_out(kernel: Kernel, X: Points, C: float) -> bool:
    """Whether a fit at the cost C does better with the features of X than with its Gram matrix."""
    if isinstance(kernel, Linear):
        if is_filled(X):
            return True
        size = X.shape[1]
    elif isinstance(kernel, Polynomial) and kernel.proven:
        size = comb(X.shape[1] + (kernel.coef0 > 0) + kernel.degree - 1, kernel.degree)
    else:
        return False
    n = len(X)
    if size > MAX_FEATURES or n * size > MAX_ENTRIES:
        return False
    steepness = C * float(kernel.diagonal(X).max())
    quick = size <= n and n * size**2 <= MAX_WORK
    return size**2 <= SMALL * n or steepness > (CRAWL if quick else LOST)


def features(kernel: Kernel, X: Array) -> Array:
    """φ(x) for each row x of X, for the linear or a polynomial kernel."""
    X = dense(X)
    if isinstance(kernel, Polynomial):
        return polynomial_features(sqrt(kernel.gamma) * X, kernel.degree, kernel.coef0)
    return X


def feature_sum(kernel: Kernel, X: Array, w: Array) -> Array:
    """w·φ(x) for each row x of X, and for each column of w if it has several."""
    if isinstance(kernel, Linear):
        return score(X, w, 0.0)
    parts = spans(len(X), MAX_ENTRIES // (4 * len(w)))
    return np.concatenate([score(features(kernel, X[part]), w, 0.0) for part in parts])
