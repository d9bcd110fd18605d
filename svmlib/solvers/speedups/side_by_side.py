"""SMO on many problems at once. Gain: 2.2 times on a search's folds, and up to 2.4 on many classes.

On a few hundred points an SMO step is nearly all Python's overhead. So here each array has one
row for each problem, in float32. Problems on the same points also share their curvatures.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from svmlib.arrays import Array, Indices, spans
from svmlib.kernels import TILE
from svmlib.problem import Problem
from svmlib.solvers.speedups.float32 import roughened
from svmlib.solvers.state import State

FEWEST, MOST = 4, 100
"""The problems in a group. Fewer are not worth a head start, and more fall out of the cache."""
ENTRIES = 50_000_000
"""The most curvatures that a group stores: 200 MB."""
PULL = 1e4
"""Past this C k(x, x), float32 would lose the scores, and SMO would crawl anyway."""
FLAT = 1e-30
"""Stands in for a curvature of zero in float32."""
PATIENCE, PER_POINT, PER_FREE = 500, 0.5, 3
"""After so many steps, with more for each point and each free one, the exact finish is quicker."""
BURST = 16
"""The steps between two looks at which problems are done."""
SMALL = 500
"""The most points on which a head start for one exact fit is worth a second Gram matrix."""
NEAR = 0.005
"""At this violation, the first guess of the exact finish is usually right."""

Table = tuple[NDArray[np.float32], Indices]
"""A square sheet of curvatures for each set of points, and the sheet of each problem."""
BARRIER = np.array([0, np.inf], np.float32)
"""A mask to subtract before `argmax`: 0 where a multiplier can move, and inf where it cannot."""


def head_starts(problems: Iterable[Problem]) -> Iterator[tuple[Problem, int]]:
    """Each problem, with a `start` near its optimum if that pays, and the steps spent on it."""
    for group in groups(problems, SMALL):
        table = curvatures(group) if len(group) >= FEWEST else None
        tried = smo_side_by_side([State(q, 0 * q.p, q.p) for q in group], table, NEAR)
        for problem, (a, steps, near) in zip(group, tried, strict=True):
            yield (replace(problem, start=a), steps) if near else (problem, 0)


def sheet(problem: Problem) -> tuple[int, int]:
    """What problems have in common if they can share their curvatures."""
    return id(problem.kernel), id(problem.X)


def groups(problems: Iterable[Problem], largest: float = np.inf) -> Iterator[list[Problem]]:
    """The problems in order, as many at a time as fit. One past `largest` points stays alone."""
    group: list[Problem] = []
    n, sheets = 0, set[tuple[int, int]]()
    for problem in problems:
        n, sheets = max(n, len(problem.p)), sheets | {sheet(problem)}
        if group and (n > largest or len(group) == MOST or len(sheets) * n**2 > ENTRIES):
            yield group
            group, n, sheets = [], len(problem.p), {sheet(problem)}
        group.append(problem)
    yield group


@np.errstate(all="ignore")  # `solve` will refuse a kernel that overflows
def curvatures(group: list[Problem]) -> Table | None:
    """K_ii + K_jj - 2 K_ij in each problem, or None if the group is not fit for this."""
    n = max(len(q.p) for q in group)
    if n**2 > ENTRIES or not all(((q.hi - q.lo) * q.lengths**2 < PULL).all() for q in group):
        return None
    distinct = {sheet(q): q for q in group}
    sheets = np.zeros((len(distinct), n, n), np.float32)
    for q, curvature in zip(map(roughened, distinct.values()), sheets, strict=True):
        m, diagonal = len(q.p), q.kernel.diagonal(q.X).astype(np.float32)
        for part in spans(m, TILE // m):
            tile = np.multiply(q.kernel(q.X[part], q.X), -2, out=curvature[:m, :m][part])
            np.maximum(tile + diagonal[part, None] + diagonal, FLAT, out=tile)
    return sheets, np.array([list(distinct).index(sheet(q)) for q in group])


@np.errstate(all="ignore")
def smo_side_by_side(
    group: list[State], table: Table | None, tol: float
) -> list[tuple[Array, int, bool]]:
    """From each state onwards: the multipliers, the steps, and whether they have reached tol."""
    if table is None:
        return [(state.a, 0, False) for state in group]
    sheets, which = table
    count, n = len(group), sheets.shape[1]
    # Shorter problems are padded with points whose box is [0, 0], so that they never move.
    found, gradients, *_ = padded = np.zeros((4, count, n))
    for k, state in enumerate(group):
        padded[:, k, : len(state.a)] = state.a, state.g, state.problem.lo, state.problem.hi
    (a, _, lo, hi), g = padded.reshape(4, -1), gradients.astype(np.float32)
    top, bottom = BARRIER.take([a == hi, a == lo]).reshape(2, count, n)
    live, steps, near = np.arange(count), np.zeros(count, int), np.zeros(count, bool)
    rows, limit = sheets.reshape(-1, n), tol * np.array([state.problem.unit for state in group])
    for step in itertools.count():
        if step % BURST == 0:
            steps[live] = step
            near[live] = ((g - top).max(axis=1) - (g + bottom).min(axis=1)) / 2 <= limit[live]
            free = np.count_nonzero(top + bottom == 0, axis=1)
            busy = ~near[live] & (step < PATIENCE + PER_POINT * n + PER_FREE * free)
            live, g, top, bottom = (each[busy] for each in (live, g, top, bottom))
            if not len(live):
                break
            # Flat indices are the quickest. They count among the live rows, and add an offset
            # to reach the same point among all rows, or in its sheet.
            here = n * np.arange(len(live))
            to_all, to_sheets = n * live - here, n * which[live] - here
        i = here + (g - top).argmax(axis=1)
        slope, curvature = g.take(i)[:, None] - g - bottom, rows.take(i + to_sheets, axis=0)
        j = here + (slope / np.sqrt(curvature)).argmax(axis=1)
        t, pair = np.fmax(slope.take(j) / curvature.take(j), 0), np.array([i, j])
        effect = curvature - rows.take(j + to_sheets, axis=0)
        i, j = moved = pair + to_all
        rise, fall = hi[i] - a[i], a[j] - lo[j]
        t = np.minimum(t, np.minimum(rise, fall))
        a[i], a[j] = np.where(t == rise, hi[i], a[i] + t), np.where(t == fall, lo[j], a[j] - t)
        top.put(pair, BARRIER.take(a[moved] == hi[moved]))
        bottom.put(pair, BARRIER.take(a[moved] == lo[moved]))
        # effect / 2 is K[j] - K[i] plus a constant, which changes no slope.
        g += (t / 2).astype(np.float32)[:, None] * effect
    return [(found[k, : len(s.a)], int(steps[k]), bool(near[k])) for k, s in enumerate(group)]
