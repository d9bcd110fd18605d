"""Mehrotra's interior-point method: a few dozen linear systems, however badly scaled the data.

Each multiplier has a `room` to either bound, and each bound has a `price`. At the optimum
room × price = 0. The method keeps both positive and drives their product down by Newton steps.
"""

import numpy as np

from svmlib.arrays import Array
from svmlib.solvers.block import Block, Solve, rebalance
from svmlib.solvers.progress import Progress

SIDE = np.array([[1.0], [-1.0]])
"""How the room to the lower and to the upper bound changes when a multiplier rises."""


def interior_point(block: Block, progress: Progress) -> None:
    """Move the block close to its optimum, with the multipliers that belong at a bound put there."""
    lo, hi, total = block.lo, block.hi, float(block.a.sum())
    block.a, block.w, b = (lo + hi) / 2, np.zeros_like(block.w), 0.0
    room = np.array([hi - block.a, hi - block.a])
    price = np.full(room.shape, np.ptp(block.p) or np.abs(block.scores(block.weights(hi))).max())
    price += 1e-100
    D = earlier = (price / room).sum(axis=0)
    free = np.ones(len(lo), dtype=bool)
    for _ in range(200):
        g, gap = block.gradient(), float(np.vdot(room, price))
        error = gap / (np.abs(block.a) @ (np.abs(block.p) + np.abs(g)) + 1e-100)
        if error < (1e-9 if free.sum() <= block.rank else 1e-15) or progress.spent:
            break
        solve, missing = block.barrier(D), total - block.a.sum()
        # Predict: aim at room × price = 0. Correct: aim at what that showed to be within reach.
        da, _, _, dprice, t = newton_step(solve, g - b, missing, room, price, 0.0)
        reached = np.vdot(room + t * SIDE * da, price + t * dprice) / gap
        aim = reached**3 * gap / room.size - SIDE * da * dprice
        da, db, dw, dprice, t = newton_step(solve, g - b, missing, room, price, aim)
        if not t > 1e-12:
            break
        t *= 0.995  # stay inside
        block.a, block.w, b = block.a + t * da, block.w + t * dw, b + t * db
        room, price = room + t * SIDE * da, price + t * dprice
        # Price over room grows without limit at a bound, and falls to 0 at a free point.
        before, earlier, D = earlier, D, (price / room).sum(axis=0)
        free = before > D
        progress.count("interior point", error)
    a = np.where(free, block.a.clip(lo, hi), np.where(room[0] < room[1], lo, hi))
    block.restart(rebalance(a, lo, hi, total, np.argsort(D)))


def newton_step(
    solve: Solve, residual: Array, missing: float, room: Array, price: Array, aim: Array | float
) -> tuple[Array, float, Array, Array, float]:
    """The step (Δa, Δb, Δw, Δprice) towards room × price = aim, and the share of it that fits."""
    push = aim / room
    da, db, dw = solve(residual + push[0] - push[1], missing)
    growth = SIDE * da / room
    dprice = push - price * (1 + growth)
    return da, db, dw, dprice, float(1 / np.max([1, -growth.min(), -(dprice / price).min()]))
