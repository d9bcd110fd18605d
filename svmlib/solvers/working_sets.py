"""Solve a kernel problem one block at a time, so that no n × n matrix is needed.

Solve the points that seem to matter, check all the others, and let the violators in.
Many points are solved roughly, by `sweep`. The last few are solved exactly, as one block.
"""

import numpy as np

from svmlib.arrays import Indices
from svmlib.problem import Problem, worst_pair
from svmlib.solvers.active_set import finish
from svmlib.solvers.block import rebalance
from svmlib.solvers.progress import Progress
from svmlib.solvers.smo import run_smo
from svmlib.solvers.smoothing import smoothed_newton
from svmlib.solvers.state import State

BLOCK = 1000
"""The usual number of points in a block. Its Gram matrix takes 8 MB."""
MAX_BLOCK = 5000
"""The most points in a block: 200 MB."""
MAX_FREE = 4000
"""The most free multipliers that the exact finish takes on."""


def solve_kernel(problem: Problem, tol: float, progress: Progress, loose: bool = False) -> State:
    """The optimum, or a KKT violation of tol if too many points are free, or a `loose` sketch."""
    state, rows = start(problem, progress)
    unit = float(np.ptp(state.g)) / 2  # 1 for a classifier
    rough = (0.3 if loose else 0.1) * unit
    # Scores are small if the box is, and then only a small violation tells the points apart.
    fine = min(unit, np.vdot(problem.hi - problem.lo, problem.lengths**2) / len(state.a)) / 2
    exact, strayed = len(rows) <= BLOCK and not loose, np.zeros(len(state.a), dtype=bool)
    for _ in range(100):
        part = state.part(rows)
        if exact:
            solve_block(part, fine / len(rows), progress, exact=True)
        else:
            sweep(part, rough, progress)
        state.absorb(rows, part.a, part.g)

        error, free = state.violation(), int(state.free().sum())
        enough = rough if loose else tol if free > MAX_FREE else 1e-11 * unit
        if state.settled(enough) or progress.spent:
            break
        # Next: the free points, the violators, and some that are close to being one.
        depth = state.depth(part.intercept())
        strayed |= exact & (depth < 0)  # these stay in, or they might come and go for ever
        depth[state.free() | strayed] = -np.inf
        wrong = np.count_nonzero(depth < 0)
        size = int(wrong + 8 * np.sqrt(wrong) + 50)
        ready = size <= max(BLOCK, 2 * free) or error <= rough
        exact = ready and free <= MAX_FREE and not loose
        if free > MAX_FREE and not loose:
            rough = min(rough, tol / 2)
        rows = np.sort(np.argsort(depth)[: min(size, MAX_BLOCK) if exact else 2 * size])
    return state


def start(problem: Problem, progress: Progress) -> tuple[State, Indices]:
    """Feasible multipliers, and the rows to begin with."""
    n = len(problem.p)
    ranking, size = (np.arange(n), n) if n <= BLOCK else guess(problem, progress)
    a = rebalance(np.zeros(n), problem.lo, problem.hi, problem.total, ranking)
    g = problem.p - problem.kernel.weighted_sum(problem.X, problem.X[a != 0], a[a != 0])
    return State(problem, a, g), np.union1d(ranking[:size], np.flatnonzero(a))


def guess(problem: Problem, progress: Progress) -> tuple[Indices, int]:
    """From a loose fit to a quarter of the points: likely support vectors first, and how many."""
    n = len(problem.p)
    order = np.random.default_rng(0).permutation(n)
    sample = order[: n // 4]
    share = problem.hi[sample].sum() / (problem.hi.sum() or 1)
    sketch = solve_kernel(problem.part(sample, share * problem.total), 0, progress, loose=True)
    X, a = sketch.problem.X[sketch.a != 0], sketch.a[sketch.a != 0]
    g = problem.p - problem.kernel.weighted_sum(problem.X, X, a)
    depth = State(problem, np.zeros(n), g).depth(sketch.intercept())
    # A few points from all over keep f from swinging where no candidate holds it down.
    depth[order[-int(2 * np.sqrt(n)) :]] = -np.inf
    spare = int(np.sqrt(n * sketch.free().sum()) / 2)
    return np.argsort(depth), int(np.count_nonzero(depth < 0)) + spare


def sweep(state: State, tol: float, progress: Progress) -> None:
    """Improve one block after another until the KKT violation is at most tol."""
    a, g, lo, hi = state.a, state.g, state.problem.lo, state.problem.hi
    b, kept, rng = state.intercept(), np.arange(0), np.random.default_rng(0)
    for _ in range(20 + len(a) // 10):
        error, depth = state.violation(), state.depth(b)
        if state.settled(tol) or progress.spent:
            return
        # The worst violators are all neighbours, and a few would do for them all. So shuffle.
        depth[depth < 0] *= rng.random(np.count_nonzero(depth < 0)) ** 16
        depth[np.append(kept, worst_pair(a, g, lo, hi))] = -np.inf
        rows = np.sort(np.argsort(depth)[:BLOCK])
        part = state.part(rows)
        solve_block(part, max(tol / 2, 0.3 * error) if len(a) > BLOCK else tol, progress)
        state.absorb(rows, part.a, part.g)
        # Without the free points of this block, the next would undo its work.
        b, kept = part.intercept(), rng.permutation(rows[part.free()])[: BLOCK // 2]


def solve_block(state: State, tol: float, progress: Progress, exact: bool = False) -> None:
    """Reach tol on a state's Gram matrix, and go on to the optimum if `exact`."""
    block = state.block()
    tol = max(tol, block.noise())
    done = run_smo(block, tol, 2 * len(block.a), progress)
    # A Newton step costs more the more points are free, so SMO then gets a longer trial.
    if not (done or run_smo(block, tol, int(block.free().sum()) ** 2 // 100, progress)):
        smoothed_newton(block, tol, progress)
        progress.stalls += not exact and block.violation() > max(tol, block.noise())
    if exact:
        finish(block, progress)
    state.a[:], state.g[:] = block.a, block.gradient()
