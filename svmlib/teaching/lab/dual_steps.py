"""Steps 4 to 8, which train a kernel SVM: kernel, dual, pair update, intercept and prediction."""

from functools import partial
from typing import Any

import numpy as np

from svmlib.arrays import Array
from svmlib.datasets import square
from svmlib.duality import dual_objective, intercept_from_alpha
from svmlib.kernels import RBF
from svmlib.model import fit
from svmlib.teaching.lab.primal_steps import SIGN_OF_B
from svmlib.teaching.lab.step import Step, labelled_points, numbers

CORNERS, LABELS = square()
OPTIMUM = {"alpha": np.array([4.0, 2, 2, 0]), "y": LABELS}
GRAM = CORNERS @ CORNERS.T
NO_LABELS = "The labels are missing from the sum over the multipliers."


def _draw_two_sets(rng: np.random.Generator) -> tuple[Array, Array, float]:
    X, _ = labelled_points(rng)
    return X, numbers(rng, len(X) + 1, X.shape[1]), float(rng.choice([0.1, 0.2, 0.3, 0.7]))


def _rbf(X: Array, Z: Array, gamma: float) -> Array:
    return RBF(gamma)(X, Z)


def _squares(X: Array, Z: Array) -> Array:
    return ((X[:, None] - Z) ** 2).sum(axis=2)


SIGMA = "You treat `gamma` as a width, like Chapter 9's σ. A larger γ makes the bump narrower."

RBF_KERNEL = Step(
    name="rbf_kernel",
    returns="a matrix with a row for each point of `X` and a column for each point of `Z`",
    example={"X": CORNERS[:2], "Z": CORNERS[[0, 2, 3]], "gamma": float(np.log(2))},
    draw=_draw_two_sets,
    right=_rbf,
    mistakes=[
        (lambda X, Z, gamma: _rbf(X, Z, 1 / (2 * gamma**2)), SIGMA),
        (lambda X, Z, gamma: _rbf(X, Z, 1 / gamma**2), SIGMA),
        (lambda X, Z, gamma: _rbf(X, Z, 1 / gamma), SIGMA),
        (
            lambda X, Z, gamma: _rbf(X, Z, gamma / 2),
            "Your exponent is half what it should be. The 2 of the form with σ is already in γ.",
        ),
        (lambda X, Z, gamma: _rbf(X, Z, gamma**2), "Your square covers `gamma` as well."),
        (lambda X, Z, gamma: _rbf(X, Z, 1), "Your result does not depend on `gamma`."),
        (
            lambda X, Z, gamma: np.exp(-gamma * np.sqrt(_squares(X, Z))),
            "You use the distance itself. Look again at its power in the formula.",
        ),
        (
            lambda X, Z, gamma: np.exp(-gamma * (X[:, None] - Z).sum(axis=2) ** 2),
            "You add the differences before you square them, so they can cancel.",
        ),
        (
            lambda X, Z, gamma: np.exp(gamma * _squares(X, Z)),
            "Your kernel grows with distance, but distant points should be less alike.",
        ),
        (lambda X, Z, gamma: _rbf(Z, X, gamma), "Your rows and columns are swapped."),
        (lambda X, Z, gamma: _rbf(X, X, gamma), "You compare `X` with itself and never use `Z`."),
    ],
)


def _draw_multipliers(rng: np.random.Generator, C: float = 2.0) -> tuple[Array, Array, Array]:
    """Multipliers that keep both constraints, their labels and a Gram matrix."""
    X, y = labelled_points(rng)
    while (tenths := rng.integers(0, 11, len(y))) @ y != 0:
        pass
    return tenths * C / 10, y, _rbf(X, X, 0.3)


DUAL_OBJECTIVE = Step(
    name="dual_objective",
    returns="one number",
    example=OPTIMUM | {"K": GRAM},
    draw=_draw_multipliers,
    right=dual_objective,
    mistakes=[
        (
            lambda alpha, y, K: dual_objective(alpha, np.abs(y), K),
            "The labels are missing from the double sum.",
        ),
        (
            lambda alpha, y, K: dual_objective(alpha, y, 2 * K),
            "Your double sum counts twice as much as it should.",
        ),
        (
            lambda alpha, y, K: dual_objective(alpha, y, -K),
            "The double sum has the wrong sign, so your dual has no maximum.",
        ),
        (
            lambda alpha, y, K: -dual_objective(alpha, y, K),
            "That is the negative of the dual, which solvers minimise. We maximise.",
        ),
        (
            lambda alpha, y, K: dual_objective(alpha, y, K) - alpha.sum(),
            "Your first sum is missing, or has labels in it, which make it 0.",
        ),
        (
            lambda alpha, y, K: dual_objective(alpha, y, np.diag(K.diagonal())),
            "You use only the diagonal of `K`, but the double sum is over all pairs.",
        ),
    ],
)


def _draw_pair(rng: np.random.Generator) -> tuple[Any, ...]:
    while True:
        C = float(rng.choice([2, 3, 5]))
        alpha, y, K = _draw_multipliers(rng, C)
        g = y - K @ (alpha * y)
        j, i = sorted(rng.choice(len(y), 2, replace=False).tolist(), key=lambda k: g[k])
        if g[i] > g[j] + 0.01 and K[i, j] < 0.99:
            return alpha, y, K, C, i, j


def _update(slip: str, alpha: Array, y: Array, K: Array, C: float, i: int, j: int) -> Array:
    """The pair update, with one slip in it unless `slip` is empty."""
    g = y - K @ (alpha if slip == "no labels" else alpha * y)
    cross = {"cross once": 1, "cross added": -2}.get(slip, 2)
    top = (g[i] - g[j]) / (K[i, i] + K[j, j] - cross * K[i, j])
    ceiling = np.inf if slip == "no ceiling" else C
    room_i = ceiling - alpha[i] if y[i] > 0 or slip == "same rooms" else alpha[i]
    room_j = alpha[j] if y[j] > 0 or slip == "same rooms" else ceiling - alpha[j]
    limits = {"no clip": [], "clip after": [], "room i": [room_i], "room j": [room_j]}
    t = min([top, *limits.get(slip, [room_i, room_j])])
    new = alpha.copy()
    new[[i, j]] += t * y[[i, j]] * {"backwards": [-1, 1]}.get(slip, [1, -1])
    return new.clip(0, C) if slip == "clip after" else new


CURVATURE = "Your step has the wrong length. Look at how `K[i, j]` enters the curvature."
SLIPS = {
    "no clip": "The clip is missing: you go to the top of the parabola even outside the box.",
    "clip after": "You clip each multiplier by itself, which upsets Σ α y = 0. Limit the step.",
    "room i": "You keep `alpha[i]` in the box, but `alpha[j]` can leave it.",
    "room j": "You keep `alpha[j]` in the box, but `alpha[i]` can leave it.",
    "no ceiling": "Your multipliers stop at 0, but nothing stops them at `C`.",
    "same rooms": "Which wall a multiplier is heading for depends on its label.",
    "no labels": NO_LABELS,
    "cross once": CURVATURE,
    "cross added": CURVATURE,
    "backwards": "Both multipliers move the wrong way.",
}

SMO_UPDATE = Step(
    name="smo_update",
    returns="all the multipliers, with two of them changed",
    example={"alpha": np.zeros(4), "y": LABELS, "K": GRAM, "C": 1.0, "i": 1, "j": 0},
    draw=_draw_pair,
    right=partial(_update, ""),
    mistakes=[(partial(_update, slip), advice) for slip, advice in SLIPS.items()],
    symptoms={
        "Multipliers other than `alpha[i]` and `alpha[j]` have moved.": (
            lambda new, alpha, y, K, C, i, j: np.abs(np.delete(new - alpha, [i, j])).max() > 1e-9
        ),
        "Your step upsets Σ α y = 0. Both multipliers must move, each as its label says.": (
            lambda new, alpha, y, K, C, i, j: abs(new @ y) > 1e-9
        ),
        "A multiplier has left the box from 0 to `C`.": (
            lambda new, alpha, y, K, C, i, j: new.min() < -1e-9 or new.max() > C + 1e-9
        ),
    },
    trials=200,  # each of the four walls of the box must stop some step
)


def _draw_optimum(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    """Optimal multipliers of all three kinds, none so near a bound that its kind is in doubt."""
    while True:
        (X, y), C, kernel = labelled_points(rng, least=7), float(rng.choice([2, 3, 5])), RBF(0.2)
        alpha = fit(X, y, kernel, C).alpha
        zero, free, bound = alpha == 0, (alpha > 0.01) & (alpha < C - 0.01), alpha == C
        if zero.any() and free.sum() > 1 and bound.any() and (zero | free | bound).all():
            return alpha, y, kernel(X, X), C


def _intercept(slip: str, alpha: Array, y: Array, K: Array, C: float) -> float:
    """The intercept, with one slip in it."""
    target = 1 if slip == "target 1" else y
    asked = target - K @ (alpha if slip == "no labels" else alpha * y)
    kept = {"all": alpha >= 0, "bound too": alpha > 0, "zero too": alpha < C}
    asked = asked[kept.get(slip, (alpha > 0) & (alpha < C))]
    return float({"sum": asked.sum(), "minus b": -asked.mean()}.get(slip, asked.mean()))


INTERCEPT_SLIPS = {
    "minus b": SIGN_OF_B,
    "all": "You average over all the points. Which ones are known to lie exactly on a margin?",
    "bound too": "You include the points with α = C, which may lie inside the margin.",
    "zero too": "You include the points with α = 0, which may lie far beyond the margin.",
    "no labels": NO_LABELS,
    "target 1": "You give every free point the score 1. What does a negative one score?",
    "sum": "Each free point gives the whole of `b`, and you add them up.",
}

INTERCEPT = Step(
    name="intercept",
    returns="one number",
    example=OPTIMUM | {"K": GRAM, "C": 10.0},
    draw=_draw_optimum,
    right=intercept_from_alpha,
    mistakes=[(partial(_intercept, slip), advice) for slip, advice in INTERCEPT_SLIPS.items()],
    trials=4,  # each takes a fit, and each is drawn so that it shows every mistake
)


def _draw_new_points(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    alpha, y, _ = _draw_multipliers(rng)
    K_new = _rbf(numbers(rng, len(y) + 2, 2), numbers(rng, len(y), 2), 0.3)
    return alpha, y, K_new, float(numbers(rng)) / 4


def _scores(alpha: Array, y: Array, K_new: Array, b: float) -> Array:
    return K_new @ (alpha * y) + b


def _predict(alpha: Array, y: Array, K_new: Array, b: float) -> Array:
    return np.where(_scores(alpha, y, K_new, b) >= 0, 1.0, -1.0)


TIE = "Only the tie is left: look at what you return for a score of exactly 0."

PREDICT = Step(
    name="predict",
    returns="one label for each new point",
    example=OPTIMUM | {"K_new": np.array([[0, 0.25], [1, 0.5], [0.5, 0]]) @ CORNERS.T, "b": -1.0},
    draw=_draw_new_points,
    right=_predict,
    mistakes=[
        (lambda alpha, y, K_new, b: _predict(alpha, y, K_new, -b), SIGN_OF_B),
        (
            lambda alpha, y, K_new, b: _predict(alpha, y, K_new, 0),
            "Your result does not depend on `b`.",
        ),
        (lambda alpha, y, K_new, b: _predict(alpha, np.abs(y), K_new, b), NO_LABELS),
        (
            lambda alpha, y, K_new, b: _predict(np.abs(y), y, K_new, b),
            "Every training point has the same weight in your score. Where are the multipliers?",
        ),
        (_scores, "Those are the scores, and they are right. Now turn them into labels."),
        (lambda *given: -_predict(*given), "Every label is the opposite of what it should be."),
        (
            lambda *given: _predict(*given) > 0,
            "You return 0 and 1, or False and True. Our labels are −1 and +1.",
        ),
        (lambda *given: np.sign(_scores(*given)), TIE),
        (lambda *given: np.where(_scores(*given) > 0, 1, -1), TIE),
    ],
)
