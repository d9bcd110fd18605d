"""A hyperplane w·x + b = 0: its scores, distances and margins.

Throughout, X is (n, d), y is (n,) with entries -1 and +1, w is (d,) and b is a number.
"""

import numpy as np

from svmlib.arrays import Array


def score(X: Array, w: Array, b: float) -> Array:
    """f(x) = w·x + b for each row x of X."""
    return X @ w + b


def hypothesis(X: Array, w: Array, b: float) -> Array:
    """h(x) = sign f(x). A score of exactly 0 counts as +1."""
    return np.where(score(X, w, b) >= 0, 1.0, -1.0)


def distance(X: Array, w: Array, b: float) -> Array:
    """abs(f(x)) / ‖w‖: how far each point is from the boundary."""
    return np.abs(score(X, w, b)) / float(np.linalg.norm(w))


def functional_margin(X: Array, y: Array, w: Array, b: float) -> Array:
    """y f(x) for each point: positive on the correct side."""
    return y * score(X, w, b)


def geometric_margin(X: Array, y: Array, w: Array, b: float) -> Array:
    """y f(x) / ‖w‖ for each point: its distance, negative on the wrong side."""
    return functional_margin(X, y, w, b) / float(np.linalg.norm(w))


def canonical(X: Array, y: Array, w: Array, b: float) -> tuple[Array, float]:
    """The same hyperplane, with (w, b) scaled so that the least y f(x) is 1."""
    least = float(functional_margin(X, y, w, b).min())
    if not least > 0:
        raise ValueError(
            f"This hyperplane does not separate the classes: the least y f(x) is {least:.3g}. "
            "Choose w and b that put every point on its correct side."
        )
    return w / least, b / least


def margin_width(w: Array) -> float:
    """2 / ‖w‖: the distance between the lines f = -1 and f = +1."""
    return float(2 / np.linalg.norm(w))
