"""Mehrotra's interior-point method, for the linear kernel: a few dozen systems of d equations.

Each multiplier has a `room` to either bound, and each bound has a `price`. At the optimum
room × price = 0. The method keeps both positive and drives their product down by Newton steps.
"""

from collections.abc import Callable

import numpy as np

from svmlib.arrays import EPS, Array
from svmlib.solvers.block import Factored, rebalance
from svmlib.solvers.progress import Progress

SIDE = np.array([[1.0], [-1.0]])
"""How the room to the lower and to the upper bound changes when a multiplier rises."""

Solve = Callable[[Array], tuple[Array, float, Array]]


def interior_point(block: Factored, progress: Progress) -> None:
    """Move the block close to its optimum, and put on its bound each multiplier that nears one."""
    X, lo, hi = block.X, block.lo, block.hi
    block.a, block.w, b = (lo + hi) / 2, np.zeros_like(block.w), 0.0
    room = np.array([hi - block.a, hi - block.a])
    price = np.full(room.shape, np.ptp(block.p) or np.abs(X @ (hi @ X)).max()) + 1e-100
    D = last_D = (price / room).sum(axis=0)
    free = np.ones(len(lo), dtype=bool)
    for _ in range(200):
        g, gap = block.gradient(), float(np.vdot(room, price))
        error = gap / (np.abs(block.a) @ (np.abs(block.p) + np.abs(g)) + 1e-100)
        # At most d + 1 points are free, unless the data are degenerate.
        if error < (1e-9 if free.sum() <= X.shape[1] + 1 else 1e-15) or progress.spent:
            break
        solve = linearise(block, D)
        # Predict: aim at room × price = 0. Correct: aim at what that showed to be within reach.
        da, _, _, dprice, t = newton_step(solve, g - b, room, price, 0.0)
        reached = np.vdot(room + t * SIDE * da, price + t * dprice) / gap
        aim = reached**3 * gap / room.size - SIDE * da * dprice
        da, db, dw, dprice, t = newton_step(solve, g - b, room, price, aim)
        if not t > 1e-12:
            break
        t *= 0.995  # stay inside
        block.a, block.w, b = block.a + t * da, block.w + t * dw, b + t * db
        room, price = room + t * SIDE * da, price + t * dprice
        # Price over room grows without limit at a bound, and falls to 0 at a free point.
        # One step can mislead, so compare with the value of two steps ago.
        older_D, last_D, D = last_D, D, (price / room).sum(axis=0)
        free = older_D > D
        progress.count("interior point", error)
    a = np.where(free, block.a.clip(lo, hi), np.where(room[0] < room[1], lo, hi))
    block.restart(rebalance(a, lo, hi, block.total, np.argsort(D)))


def newton_step(
    solve: Solve, residual: Array, room: Array, price: Array, aim: Array | float
) -> tuple[Array, float, Array, Array, float]:
    """The step (Δa, Δb, Δw, Δprice) towards room × price = aim, and the share of it that fits."""
    push = aim / room
    da, db, dw = solve(residual + push[0] - push[1])
    growth = SIDE * da / room
    dprice = push - price * (1 + growth)
    return da, db, dw, dprice, float(1 / np.max([1, -growth.min(), -(dprice / price).min()]))


def linearise(block: Factored, D: Array) -> Solve:
    """A solver of XΔw + DΔa + Δb = r, for steps that restore w = Xᵀa and Σa = total."""
    # Put Δa = (r - XΔw - Δb) / D into Δw = XᵀΔa + drift. Measuring X from its mean,
    # weighted by 1 / D, removes Δb and leaves d equations in Δw.
    X, mass, missing = block.X, (1 / D).sum(), block.total - block.a.sum()
    mean, drift = (1 / D) @ X / mass, block.a @ X - block.w
    M = np.eye(len(mean))
    for i in range(0, len(D), 2048):
        Z = (X[i : i + 2048] - mean) / np.sqrt(D[i : i + 2048, None])
        M += Z.T @ Z
    M.flat[:: len(M) + 1] *= 1 + 8 * EPS * len(M)  # or rounding could make M singular

    def solve(r: Array) -> tuple[Array, float, Array]:
        level = ((r / D).sum() - missing) / mass
        dw = np.linalg.solve(M, ((r - level) / D) @ X + drift)
        db = float(level - mean @ dw)
        return (r - X @ dw - db) / D, db, dw

    return solve
