"""Sequential minimal optimisation: improve two multipliers at a time."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from svmlib.arrays import Array
from svmlib.solvers.block import Dense
from svmlib.solvers.progress import Progress


def smo(
    K: Array, g: Array, a: Array, lo: Array, hi: Array, tol: float
) -> Iterator[tuple[int, int, float]]:
    """Update a and its gradient g in place until the KKT violation is at most tol.

    After each step, yields the pair (i, j) that moved and the violation before the step.
    """
    half_diagonal = K.diagonal() / 2
    flat = 1e-15 * np.abs(half_diagonal).max() + 1e-100
    # Adding an infinite `ceiling` or `floor` rules out a multiplier that has met that bound.
    ceiling, floor = np.where(a < hi, 0, np.inf), np.where(a > lo, 0, np.inf)
    while True:
        # Raise the multiplier with the largest gradient, among those that can rise.
        i = int((g - ceiling).argmax())
        slope = (g[i] - ceiling[i]) - g - floor
        violation = slope[slope.argmax()]
        if not violation > tol:
            return
        # Lower the partner that promises the largest gain, slope² / (2 curvature).
        half_curvature = np.maximum(half_diagonal[i] + half_diagonal - K[i], flat)
        j = int((slope / np.sqrt(half_curvature)).argmax())
        # Go to the top of the parabola, or as far as the box allows.
        room_i, room_j = hi[i] - a[i], a[j] - lo[j]
        t = min(slope[j] / (2 * half_curvature[j]), room_i, room_j)
        a[i], ceiling[i], floor[i] = (hi[i], np.inf, 0) if t == room_i else (a[i] + t, 0, 0)
        a[j], floor[j], ceiling[j] = (lo[j], np.inf, 0) if t == room_j else (a[j] - t, 0, 0)
        g -= t * (K[i] - K[j])
        yield i, j, violation


def run_smo(block: Dense, tol: float, steps: int, progress: Progress) -> bool:
    """Take at most so many steps on a block. Returns whether fewer were enough to reach tol."""
    before, steps = progress.steps, int(min(steps, progress.limit - progress.steps))
    for *_, error in islice(
        smo(block.K, block.gradient(), block.a, block.lo, block.hi, tol), steps
    ):
        progress.count("SMO", error)
    block.restart(block.a)
    return progress.steps - before < steps
