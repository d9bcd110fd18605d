"""What the playground draws, computed by svmlib. Arguments and results are plain JSON values.

JSON has no infinity, so None stands for it: a hard margin's C, or a width or gap without bound.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any
from warnings import catch_warnings

import numpy as np

from svmlib import datasets
from svmlib.arrays import Array
from svmlib.duality import point_kinds
from svmlib.kernels import RBF, Kernel, Linear, Polynomial
from svmlib.losses import hinge_loss
from svmlib.model import Model, fit, smo_steps

Json = dict[str, Any]

PRESETS = ("separable", "overlapping", "outlier", "xor", "rings", "moons")
MOST_STEPS = 1000
"""How many steps of SMO a reader can walk through."""
STRICT_C = 1000.0
"""The soft margin that shows which points stand in the way of a hard one."""
DECIMALS = 7
"""Scores are rounded to this, so that the contours of a flat f do not trace rounding noise."""


def presets() -> dict[str, list[list[float]]]:
    """The rows (x₁, x₂, y) of each prepared data set."""
    return {name: np.column_stack(getattr(datasets, name)()).tolist() for name in PRESETS}


def make_kernel(name: str, gamma: float = 1.0, degree: int = 2, coef0: float = 1.0) -> Kernel:
    """The kernel that a scene's address calls "linear", "poly" or "rbf"."""
    return {"linear": Linear(), "poly": Polynomial(degree, coef0, gamma), "rbf": RBF(gamma)}[name]


def view(
    points: Sequence[Sequence[float]],
    kernel: Json,
    C: float | None,
    grid: Json,
    dropped: Sequence[Sequence[float]] = (),
    step: int | None = None,
) -> Json:
    """Fit the rows (x₁, x₂, y) of `points`, or say under "obstacle" why there is no fit.

    `kernel` and `grid` hold the arguments of `make_kernel` and `grid_points`. If there are
    `dropped` rows, the fit is compared with one that has them back. If there is a `step`,
    counted from 1, the model is SMO's after that step, and not the optimum.
    """
    X, y = _split(points)
    k, cost, nodes = make_kernel(**kernel), np.inf if C is None else C, grid_points(**grid)
    if len(set(y)) < 2:
        return {"obstacle": "one class", "culprits": []}
    model = _fit_if_possible(X, y, k, cost)
    if model is None:
        return {"obstacle": "inseparable", "culprits": _culprits(X, y, k)}
    if step is not None:
        return _smo_view(_smo_trace(tuple(map(tuple, points)), k, cost), step, nodes)
    shown = _describe(model, nodes)
    if dropped:
        shown["comparison"] = _compare(model, *_split(dropped), nodes)
    return shown


def grid_points(left: float, bottom: float, cell: float, columns: int, rows: int) -> Array:
    """The nodes of a square grid, row by row from the bottom left; (rows * columns, 2)."""
    x1, x2 = np.meshgrid(left + cell * np.arange(columns), bottom + cell * np.arange(rows))
    return np.column_stack([x1.ravel(), x2.ravel()])


def _split(rows: Sequence[Sequence[float]]) -> tuple[Array, Array]:
    table = np.array(rows, dtype=np.float64).reshape(-1, 3)
    return table[:, :2], table[:, 2]


def _finite(value: float) -> float | None:
    return value if np.isfinite(value) else None


def _scores(model: Model, X: Array) -> Array:
    return model.score(X).round(DECIMALS)


def _quiet_fit(X: Array, y: Array, kernel: Kernel, C: float) -> Model:
    """A fit that does not warn if it falls short, since the page shows its gap."""
    with catch_warnings(action="ignore", category=RuntimeWarning):
        return fit(X, y, kernel, C)


def _fit_if_possible(X: Array, y: Array, kernel: Kernel, C: float) -> Model | None:
    """The fit, or None if a hard margin was asked for and there is none."""
    try:
        return _quiet_fit(X, y, kernel, C)
    except ValueError as error:
        if "not separable" not in str(error):
            raise
        return None


def _culprits(X: Array, y: Array, kernel: Kernel) -> list[int]:
    """Points without which the rest is separable. Empty if they would be a whole class."""
    wrong = y * _scores(_quiet_fit(X, y, kernel, STRICT_C), X) <= 0
    return [int(i) for i in np.flatnonzero(wrong)] if len(set(y[~wrong])) == 2 else []


def _describe(model: Model, nodes: Array) -> Json:
    f, y, proof = _scores(model, model.X), model.y, model.certificate
    flat = np.ptp(f) == 0  # w = 0, whatever rounding has left of it
    kinds = point_kinds(model.alpha, model.C)
    return {
        "points": [
            {"alpha": float(alpha), "margin": float(margin), "loss": float(loss), "kind": str(kind)}
            for alpha, margin, loss, kind in zip(
                model.alpha, y * f, hinge_loss(y, f), kinds, strict=True
            )
        ],
        "scores": _scores(model, nodes).tolist(),
        "width": None if flat else _finite(model.margin_width),
        "mistakes": int(np.sum((f >= 0) != (y > 0))),
        "primal": _finite(proof.primal),
        "dual": _finite(proof.dual),
        "gap": 0.0 if abs(proof.gap) <= proof.floor else _finite(proof.gap),
    }


def _compare(model: Model, X: Array, y: Array, nodes: Array) -> Json:
    """What bringing back the dropped points X, y would change. "change" is the most that f does."""
    everything = np.vstack([model.X, X]), np.append(model.y, y)
    full = _fit_if_possible(*everything, model.kernel, model.C)
    intruders = int(np.sum(y * _scores(model, X) < 1))
    if full is None:
        return {"intruders": intruders, "change": None, "scores": None}
    change = np.abs(full.score(everything[0]) - model.score(everything[0])).max()
    scores = _scores(full, nodes).tolist()
    return {"intruders": intruders, "change": float(change), "scores": scores}


@lru_cache(maxsize=1)
def _smo_trace(
    points: tuple[tuple[float, ...], ...], kernel: Kernel, C: float
) -> list[tuple[int, int, Model]]:
    """One step more than can be shown, which tells whether SMO had finished."""
    return list(islice(smo_steps(*_split(points), kernel, C), MOST_STEPS + 1))


def _smo_view(trace: list[tuple[int, int, Model]], step: int, nodes: Array) -> Json:
    steps = min(len(trace), MOST_STEPS)
    step = min(max(step, 1), steps)
    i, j, model = trace[step - 1]
    before = trace[step - 2][2].alpha if step > 1 else np.zeros(len(model.y))
    smo = {
        "step": step,
        "steps": steps,
        "converged": len(trace) <= MOST_STEPS,
        "pair": [i, j],
        "before": before[[i, j]].tolist(),
    }
    return {**_describe(model, nodes), "smo": smo}
