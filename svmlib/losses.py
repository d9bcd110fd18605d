"""Losses, the soft-margin objective, and subgradient descent on it.

Throughout, y (n,) holds labels -1 and +1, and f (n,) holds scores.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmlib.arrays import Array, as_labelled, require_positive
from svmlib.geometry import functional_margin, score

Loss = Callable[[Array, Array], Array]


def zero_one_loss(y: Array, f: Array) -> Array:
    """1 for each point with y f <= 0, else 0."""
    return np.where(y * f <= 0, 1.0, 0.0)


def hinge_loss(y: Array, f: Array) -> Array:
    """max(0, 1 - y f) for each point."""
    return np.maximum(0.0, 1.0 - y * f)


def logistic_loss(y: Array, f: Array) -> Array:
    """ln(1 + exp(-y f)) for each point."""
    return np.logaddexp(0.0, -y * f)  # ln(e^0 + e^(-y f)), without overflow


def slack(X: Array, y: Array, w: Array, b: float) -> Array:
    """The least ξ >= 0 with y f(x) >= 1 - ξ, for each point."""
    return hinge_loss(y, score(X, w, b))


def soft_margin_objective(X: Array, y: Array, w: Array, b: float, C: float) -> float:
    """½‖w‖² + C Σ ξ."""
    return float(w @ w / 2 + C * slack(X, y, w, b).sum())


def loss_plus_penalty(
    X: Array, y: Array, w: Array, b: float, C: float, loss: Loss = hinge_loss
) -> float:
    """Σ loss + ‖w‖² / (2C). With the hinge, this is the soft-margin objective over C."""
    return float(loss(y, score(X, w, b)).sum() + w @ w / (2 * C))


def subgradient(X: Array, y: Array, w: Array, b: float, C: float) -> tuple[Array, float]:
    """A subgradient of the soft-margin objective, in w and in b."""
    # At the kink, y f = 1, any slope from -1 to 0 will do. We take 0.
    short = functional_margin(X, y, w, b) < 1
    return w - C * y[short] @ X[short], float(-C * y[short].sum())


@dataclass(frozen=True, eq=False)
class Descent:
    """The best `w` and `b` that a descent met, and the `objectives` of all its steps."""

    w: Array
    b: float
    objectives: Array


def subgradient_descent(X: Array, y: Array, C: float, steps: int = 1000) -> Descent:
    """Minimise ½‖w‖² + C Σ hinge from w = 0, b = 0. Step t has size 1 / t."""
    X, y = as_labelled(X, y)
    require_positive("C", C, "Subgradient descent needs a soft margin; try C=1.")
    require_positive("steps", steps, "Try steps=1000.")
    w, b = np.zeros(X.shape[1]), 0.0
    path = []
    for t in range(1, steps + 1):
        slope_w, slope_b = subgradient(X, y, w, b, C)
        w, b = w - slope_w / t, b - slope_b / t
        path.append((w, b))
    # A subgradient step can go uphill, so the last point need not be the best.
    objectives = np.array([soft_margin_objective(X, y, w, b, C) for w, b in path])
    return Descent(*path[objectives.argmin()], objectives)
