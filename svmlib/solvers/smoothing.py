"""Newton's method on a smoothed hinge, for the blocks on which SMO crawls.

Charge the dual ‖a - anchor‖² / (2 rho) for leaving an anchor. In the primal that rounds off
the corner of the hinge, so Newton's method applies, and each score f asks for the multiplier
clip(anchor + rho (p - f)). At the smooth optimum, what the scores ask for is what made them.
Move the anchor there, raise rho, and repeat.
"""

import numpy as np

from svmlib.arrays import Array
from svmlib.solvers.block import Dense, rebalance
from svmlib.solvers.progress import Progress


def smoothed_newton(block: Dense, tol: float, progress: Progress) -> None:
    """Bring the block's KKT violation down to tol, or as near as rounding allows."""
    lo, hi, g = block.lo, block.hi, block.gradient()
    free = block.free()
    c, b = block.a, float(np.median(g[free])) if free.any() else 0.0
    rho = float(np.median(hi - lo) / max(np.ptp(g), 1e-100))
    # Newton's method loses its way if it starts on too sharp a corner.
    rho = min(rho, 1e4 / (float(np.median(block.lengths)) ** 2 + 1e-100))
    for _ in range(30):
        c, b, wish = minimise(block, c, b, rho, progress)
        a = wish.clip(lo, hi)
        block.restart(rebalance(a, lo, hi, block.total, np.argsort(np.abs(wish - a))))
        rho *= 5
        drowned = rho * block.noise() > 1e-3 * np.abs(a).max()  # rho magnifies rounding
        if block.violation() <= tol or drowned or progress.spent:
            return


def minimise(
    block: Dense, c: Array, b: float, rho: float, progress: Progress
) -> tuple[Array, float, Array]:
    """Newton steps on f = Kc + b, anchored at block.a. Returns c, b and the scores' wishes."""
    K, lo, hi = block.K, block.lo, block.hi
    wish = block.a + rho * (block.p - K @ c - b)
    for _ in range(300):
        if progress.spent:
            break
        a = wish.clip(lo, hi)
        # A wish outside the box gets its bound. The rest (at least one, to fix b) solve a system.
        beyond = np.abs(wish - a)
        rows, dc = np.flatnonzero(beyond == beyond.min()), a - c
        dc[rows] = 0
        dc[rows], db = block.solve(rows, (a - c)[rows] / rho - K[rows] @ dc, -dc.sum(), 1 / rho)
        df = K @ dc + db
        t = line_search(block, c, dc, wish, -rho * df)
        c, b, wish = c + t * dc, b + t * db, wish - t * rho * df
        progress.count("smoothed Newton", np.abs(df).max())
        if t == 0 or np.abs(wish.clip(lo, hi) - c).sum() <= 0.01 * np.abs(c - block.a).sum():
            break
    return c, b, wish


def line_search(block: Dense, c: Array, dc: Array, wish: Array, dwish: Array) -> float:
    """The share of a step at which the smoothed primal is about least, by bisecting its slope."""

    def slope(t: float) -> float:
        return float(((wish + t * dwish).clip(block.lo, block.hi) - (c + t * dc)) @ dwish)

    first, left, right, t = slope(0), 0.0, 1.0, 1.0
    if not first < 0:
        return 0.0
    for _ in range(40):
        now = slope(t)
        if abs(now) <= -first / 10 or (t == 1 and now < 0):
            break
        left, right = (t, right) if now < 0 else (left, t)
        t = (left + right) / 2
    return t
