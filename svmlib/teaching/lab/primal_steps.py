"""Steps 1 to 3, which train a line: the margin, the hinge loss and a subgradient step."""

from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import norm

from svmlib.arrays import Array
from svmlib.datasets import square
from svmlib.geometry import distance, functional_margin, geometric_margin, score
from svmlib.losses import hinge_loss, subgradient
from svmlib.teaching.lab.step import Step, labelled_points, numbers

SQUARE = dict(zip("Xy", square(), strict=True))
SIGN_OF_B = "Look at the sign of `b`. Some texts subtract it, but this book's score does not."


def _draw_line(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    X, y = labelled_points(rng)
    return X, y, numbers(rng, X.shape[1]), float(numbers(rng))


def _margin(X: Array, y: Array, w: Array, b: float) -> float:
    return float(geometric_margin(X, y, w, b).min())


MARGIN = Step(
    name="margin",
    returns="one number",
    example=SQUARE | {"w": np.array([2.0, 2.0]), "b": -1.0},
    draw=_draw_line,
    right=_margin,
    mistakes=[
        (lambda X, y, w, b: _margin(X, y, w, -b), SIGN_OF_B),
        (lambda X, y, w, b: _margin(X, y, w, 0), "Your result does not depend on `b`."),
        (
            lambda X, y, w, b: score(X, w, b).min() / norm(w),
            "You never use the labels, so a negative point on its correct side counts as an error.",
        ),
        (
            lambda X, y, w, b: distance(X, w, b).min(),
            "That is the plain distance. How would it tell you that a point is on the wrong side?",
        ),
        (
            lambda X, y, w, b: functional_margin(X, y, w, b).min(),
            "That is the functional margin: it doubles when `w` and `b` double, though the line "
            "stays where it is.",
        ),
        (
            lambda X, y, w, b: _margin(X, y, w, b) / norm(w),
            "You divide by the square of the length of `w`.",
        ),
        (geometric_margin, "That is one value for each point. Which of them is the margin?"),
        (
            lambda X, y, w, b: geometric_margin(X, y, w, b).max(),
            "You picked the safest point. Which point limits the margin?",
        ),
        (
            lambda X, y, w, b: geometric_margin(X, y, w, b).mean(),
            "That is the average over the points, but a single point decides the margin.",
        ),
        (
            lambda X, y, w, b: 2 * _margin(X, y, w, b),
            "That is the width of the whole band. The margin is measured from the line.",
        ),
    ],
)


def _draw_scores(rng: np.random.Generator) -> tuple[Array, Array]:
    _, y = labelled_points(rng)
    return y, numbers(rng, len(y))


ONE_PER_POINT = "You have combined the losses into one number. Keep one for each point."

HINGE_LOSS = Step(
    name="hinge_loss",
    returns="one loss for each point",
    example={"y": np.array([1.0, 1, 1, -1]), "f": np.array([3, 0.5, -1, -1])},
    draw=_draw_scores,
    right=hinge_loss,
    mistakes=[
        (
            lambda y, f: np.maximum(0, 1 - f),
            "You never use the labels, so a negative point pays for having a negative score.",
        ),
        (
            lambda y, f: 1 - y * f,
            "Some of your losses are negative. What should a point beyond its margin pay?",
        ),
        (lambda y, f: hinge_loss(-y, f), "A sign is wrong: your loss grows on the correct side."),
        (
            lambda y, f: np.maximum(0, -y * f),
            "Your loss ends at the boundary. A correct point inside the margin must pay too.",
        ),
        (lambda y, f: np.minimum(0, 1 - y * f), "You keep the smaller of the two values."),
        (lambda y, f: np.abs(1 - y * f), "Points beyond their margin pay too. They should not."),
        (lambda y, f: hinge_loss(y, f) ** 2, "That is the squared hinge. Ours grows linearly."),
        (lambda y, f: hinge_loss(y, f).sum(), ONE_PER_POINT),
        (lambda y, f: hinge_loss(y, f).mean(), ONE_PER_POINT),
    ],
)


def _draw_descent(rng: np.random.Generator) -> tuple[Any, ...]:
    while True:
        line = _draw_line(rng)
        # At the kink more than one answer is right, so no trial has a point there.
        if np.abs(functional_margin(*line) - 1).min() > 1e-6:
            return *line, float(rng.choice([0.5, 2, 3])), float(rng.choice([0.1, 0.2, 0.3]))


def _descend(X: Array, y: Array, w: Array, b: float, C: float, eta: float) -> tuple[Array, float]:
    slope_w, slope_b = subgradient(X, y, w, b, C)
    return w - eta * slope_w, b - eta * slope_b


def _misstep(
    slip: str, X: Array, y: Array, w: Array, b: float, C: float, eta: float
) -> tuple[Array, float]:
    """A subgradient step with one slip in it."""
    f = score(X, w, -b if slip == "minus b" else b)
    tests = {"all": np.isfinite(f), "errors": y * f < 0, "beyond": y * f > 1, "bare score": f < 1}
    pull = C * tests.get(slip, y * f < 1) * (1 if slip == "no labels" else y)
    pull = pull * {"no C": 1 / C, "mean": 1 / len(y), "push": -1}.get(slip, 1)
    slope_w = (0 if slip == "no penalty" else w) - pull @ X
    slopes_b = {"b back": pull.sum(), "b fixed": 0, "b penalised": b - pull.sum()}
    return w - eta * slope_w, b - eta * slopes_b.get(slip, -pull.sum())


MISSTEPS = {
    "minus b": SIGN_OF_B,
    "all": "Every point pulls on your line. Where is the hinge flat?",
    "errors": "Only the misclassified points pull on your line. Which others have a loss?",
    "beyond": "Your comparison is the wrong way round: the points with no loss do the pulling.",
    "bare score": "You choose the points by their scores alone, without their labels.",
    "no labels": "The labels are missing from your sums, so both classes pull the same way.",
    "no C": "Your result does not depend on `C`.",
    "mean": "You average over the points, but this objective adds their losses up.",
    "push": "The hinge's part of your slope has the wrong sign.",
    "no penalty": "Nothing shrinks your `w`. The objective has a term besides the losses.",
    "b back": "Your `w` is right, but `b` moves the wrong way.",
    "b fixed": "Your `w` is right, but `b` never moves.",
    "b penalised": "Your `w` is right, but you shrink `b` too. The penalty is on `w` alone.",
}

SUBGRADIENT_STEP = Step(
    name="subgradient_step",
    returns="two things, the new `w` and the new `b`",
    example=SQUARE | {"w": np.zeros(2), "b": 0.0, "C": 1.0, "eta": 0.1},
    draw=_draw_descent,
    right=_descend,
    mistakes=[
        (
            lambda X, y, w, b, C, eta: _descend(X, y, w, b, C, -eta),
            "You step uphill. A subgradient points the way in which the objective grows.",
        ),
        (
            lambda X, y, w, b, C, eta: _descend(X, y, w, b, C, 1),
            "Your result does not depend on the step size `eta`.",
        ),
        (
            lambda X, y, w, b, C, eta: subgradient(X, y, w, b, C),
            "That is the subgradient, and it is right. Now take the step.",
        ),
        *((partial(_misstep, slip), advice) for slip, advice in MISSTEPS.items()),
    ],
)
