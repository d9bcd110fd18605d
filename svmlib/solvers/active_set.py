"""The exact finish: once the free points are known, the rest is one linear system."""

import numpy as np

from svmlib.arrays import Array, Indices
from svmlib.problem import violation, worst_pair
from svmlib.solvers.block import Block
from svmlib.solvers.progress import Progress


def finish(block: Block, progress: Progress) -> None:
    """Put the free points on the margin, free the worst violators, and repeat while any remain."""
    lo, hi = block.lo, block.hi
    seen: list[int] = []
    for _ in range(100 + 10 * len(lo)):
        a, g, free = block.a, block.gradient(), block.free()
        error = violation(a, g, lo, hi)
        # In exact arithmetic no state comes back. If one keeps doing so, only rounding is left.
        seen.append(hash(free.tobytes() + (a == hi).tobytes()))
        if error <= block.noise() or seen.count(seen[-1]) > 5 or progress.spent:
            if block.mend_sum():
                continue
            return
        if not free.any() or np.ptp(g[free]) < error / 2:
            free[worst_pair(a, g, lo, hi)] = True
        climb(block, np.flatnonzero(free), g, progress)


def climb(block: Block, rows: Indices, g: Array, progress: Progress) -> None:
    """Maximise over a[rows]. A multiplier that meets its bound on the way stays there."""
    while len(rows) > 1 and not progress.spent:
        da, dw, best = block.newton(rows, g[rows])
        if not da.any():
            return
        bound = np.where(da > 0, block.hi[rows], block.lo[rows])
        room = np.divide(bound - block.a[rows], da, out=np.full(len(rows), np.inf), where=da != 0)
        t = min(best, room.min())
        block.a[rows] = np.where(room <= t, bound, block.a[rows] + t * da)
        block.w += t * dw
        progress.count("exact finish", np.ptp(g[rows]))
        if t == best:
            return
        rows, g = rows[room > t], block.gradient()
