"""Solve a kernel problem one block at a time, so that no n × n matrix is needed."""

import numpy as np

from svmlib.arrays import EPS, Array, Indices
from svmlib.problem import Problem, intercept, violation
from svmlib.solvers.active_set import finish
from svmlib.solvers.block import Dense
from svmlib.solvers.interior_point import interior_point
from svmlib.solvers.progress import Progress
from svmlib.solvers.smo import run_smo

BLOCK = 384
"""The size of a working set in the rough stage."""

MAX_FREE = 4000
"""The exact finish is skipped if more multipliers than this are free."""


def solve_kernel(problem: Problem, a: Array, tol: float, progress: Progress) -> Array:
    """Improve a in place, roughly and then exactly. Returns the final gradient."""
    lo, hi, used = problem.lo, problem.hi, np.flatnonzero(a)
    g = problem.p - problem.kernel.weighted_sum(problem.X, problem.X[used], a[used])
    lengths = np.sqrt(np.abs(problem.kernel.diagonal(problem.X)))
    if len(a) > 2 * BLOCK:
        rough(problem, a, g, 1e-2 * np.ptp(g) / 2, progress)
    for _ in range(100):
        noise = 4 * EPS * (lengths.max() * (lengths @ np.abs(a)) + np.abs(problem.p).max())
        free = np.count_nonzero((lo < a) & (a < hi))
        if free > MAX_FREE:
            rough(problem, a, g, max(tol, noise), progress)
            free = np.count_nonzero((lo < a) & (a < hi))
        if violation(a, g, lo, hi) <= max(noise, tol * (free > MAX_FREE)) or progress.spent:
            break
        size = len(a) if len(a) <= 2 * BLOCK else min(free, MAX_FREE) + BLOCK
        rows = select(problem, a, g, size, keep=np.flatnonzero((lo < a) & (a < hi))[:MAX_FREE])
        block = extract(problem, a, g, rows)
        exact(block, progress)
        commit(problem, a, g, rows, block.a)
    return g


def rough(problem: Problem, a: Array, g: Array, tol: float, progress: Progress) -> None:
    lo, hi = problem.lo, problem.hi
    keep = np.arange(0)
    for _ in range(20 + 100 * len(a) // BLOCK):
        error = violation(a, g, lo, hi)
        if error <= tol or progress.spent:
            return
        rows = select(problem, a, g, BLOCK, keep)
        block = extract(problem, a, g, rows)
        done = run_smo(block, max(tol / 2, error / 10), 10 * BLOCK, progress)
        commit(problem, a, g, rows, block.a)
        if not done:
            return
        keep = rows[(lo[rows] < a[rows]) & (a[rows] < hi[rows])][: BLOCK // 2]


def exact(block: Dense, progress: Progress) -> None:
    if not run_smo(block, 1e-4 * block.violation(), 10 * len(block.a), progress):
        a, reached = block.a.copy(), block.objective()
        interior_point(block, progress)
        if not block.objective() > reached:
            block.restart(a)
    finish(block, progress)


def select(problem: Problem, a: Array, g: Array, size: int, keep: Indices) -> Indices:
    rise, fall = np.where(a < problem.hi, -g, np.inf), np.where(a > problem.lo, g, np.inf)
    rise[keep] = fall[keep] = np.inf
    if size >= len(a):
        return np.arange(len(a))
    half = (size - len(keep)) // 2
    return np.unique(np.r_[keep, rise.argpartition(half)[:half], fall.argpartition(half)[:half]])


def extract(problem: Problem, a: Array, g: Array, rows: Indices) -> Dense:
    K = problem.kernel(problem.X[rows], problem.X[rows])
    return Dense(K, g[rows] + K @ a[rows], problem.lo[rows], problem.hi[rows], a[rows])


def commit(problem: Problem, a: Array, g: Array, rows: Indices, new: Array) -> None:
    moved = new != a[rows]
    g -= problem.kernel.weighted_sum(problem.X, problem.X[rows[moved]], (new - a[rows])[moved])
    a[rows] = new
