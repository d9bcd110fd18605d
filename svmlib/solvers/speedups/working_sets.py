"""Solve one block of points at a time. Gain: 19 times on 10,000 moons, and no n × n matrix.

`sweep_blocks` gets near on all points, `shrink` sets aside those that are far from their margin,
and `solve_exactly` solves one working set of the others after another.
"""

from dataclasses import replace

import numpy as np

from svmlib.arrays import Indices, Mask
from svmlib.problem import Problem, Solution
from svmlib.solvers.core import solve_block, solve_by_kernel
from svmlib.solvers.progress import Progress, solve_cost
from svmlib.solvers.speedups.float32 import roughened
from svmlib.solvers.state import State, start

WHOLE = 1500
"""Up to so many points, one Gram matrix costs less than finding out which points matter."""
BLOCK = 700
"""The points in a block of a sweep. Larger blocks make each SMO step dearer."""
MAX_BLOCK = 5000
"""The most points in any block: 200 MB. The finish leaves a fifth of that room for violators."""
BUDGET = 30_000
"""The work that an exact finish may always take, in SMO steps: under half a second."""
ROUGH = 0.05
"""At this violation, few points that are clear of their margin will still change their kind."""
BLOCK_GAIN = 0.3
"""A block cuts the violation by this factor. The next block would undo any finer work."""
SHUFFLE = 16
"""The power of a random factor on each violation: so high that the order is nearly random."""
RESERVE = 8
"""A working set of m points gets this many times √m more, as about so many change their kind."""
ROUNDS = 100
"""The most working sets, and the most sweeps. Fewer than ten are usual."""


def solve_by_working_sets(
    problem: Problem, progress: Progress, tol: float, budgets: float
) -> Solution:
    """The optimum or, if the finish would cost more than so many budgets, a violation of tol."""
    if len(problem.p) <= WHOLE:
        return solve_by_kernel(problem, progress)
    state = start(roughened(problem))
    sweep_blocks(state, ROUGH * problem.unit, progress)
    # Scoring all points takes a step for every 750 kernel values, and more if the rows are long.
    scoring = np.count_nonzero(state.a) * (len(state.a) + getattr(problem.X, "size", 0) / 50) / 750
    shrink(problem, state, tol, budgets * (BUDGET + progress.steps + scoring), progress)
    return Solution(state.a, state.conditions().intercept())


def sweep_blocks(state: State, tol: float, progress: Progress) -> None:
    """Improve one block after another until the KKT violation is at most tol."""
    n, kept, rng = len(state.a), np.arange(0), np.random.default_rng(0)
    b = state.conditions().intercept()
    for _ in range(ROUNDS * (1 + n // BLOCK)):
        kkt = state.conditions()
        error = kkt.violation()
        if error <= tol or progress.spent:
            return
        # The worst violators are all neighbours, and a few would do for them all. So shuffle.
        depth = np.array([b - kkt.least, kkt.most - b])
        depth[depth < 0] *= rng.random(np.count_nonzero(depth < 0)) ** SHUFFLE
        # Take as many that can rise as can fall, and always the worst of each.
        chosen = np.argsort(depth)[:, : (BLOCK - len(kept)) // 2]
        rows = np.unique(np.r_[chosen.ravel(), kept, kkt.worst_pair])
        block = state.block(rows)
        solve_block(block, BLOCK_GAIN * error, progress)
        state.absorb(rows, block)
        kkt = block.conditions()
        # Hand on free points. Without them the next block would undo this one's work.
        b, kept = kkt.intercept(), rng.permutation(rows[kkt.free])[: BLOCK // 2]


def shrink(problem: Problem, rough: State, tol: float, budget: float, progress: Progress) -> None:
    """Finish on the points near their margin, scored anew, until all others are clear of it."""
    X, near = problem.X, np.zeros(len(rough.a), dtype=bool)
    while not progress.spent:
        kkt = rough.conditions()
        depth = kkt.depth(kkt.intercept()) / problem.unit
        if near.any() and not (depth[~near] < ROUGH).any():
            return
        near |= depth < 3 * ROUGH
        near[kkt.worst_pair] = True
        a, rows, support = rough.a, near.nonzero()[0], rough.a.nonzero()[0]
        g = problem.p[rows] - problem.kernel.weighted_sum(X[rows], X[support], a[support])
        part = State(problem.part(rows, a[rows].sum()), a[rows], g)
        budget = solve_exactly(part, tol, budget, progress)
        rough.absorb(rows, part)


def solve_exactly(state: State, tol: float, budget: float, progress: Progress) -> float:
    """Solve working sets exactly while the budget lasts, and else to tol. Return what is left."""
    strayed = np.zeros(len(state.a), dtype=bool)
    for seed in range(ROUNDS):
        rows = working_set(state, strayed, seed)
        free = int(np.count_nonzero(state.kinds() == 0))
        # A point that is not yet free counts double, since it must come in, and may go out again.
        if free > 0.8 * MAX_BLOCK or solve_cost(2 * len(rows) - free) > budget:
            # Half of tol here is tol in scikit-learn, which adds the violations on both sides.
            if state.meets(tol / 2) or progress.spent:
                break
            sweep_blocks(state, tol / 2, progress)
            strayed[:] = False
            continue
        rows, finish = rows[:MAX_BLOCK], replace(progress, budget=budget - len(rows) ** 2 / 3e3)
        block = state.block(rows)
        solve_block(block, 0, finish)
        state.absorb(rows, block)
        progress.steps, budget = finish.steps, finish.budget
        if progress.spent or (budget > 0 and state.meets(block.conditions().violation())):
            break
    return budget


def working_set(state: State, strayed: Mask, seed: int) -> Indices:
    """The free points, the violators, and a reserve of those that are nearest to violating.

    Violators are marked as `strayed` and stay in, or they might come and go for ever. They come in
    random order: the worst are all neighbours, and a block of those alone would get nowhere.
    """
    kkt = state.conditions()
    depth, free = kkt.depth(kkt.intercept()), kkt.free
    strayed |= depth < 0
    strayed[kkt.worst_pair] = True
    size = np.count_nonzero(free | strayed) + RESERVE**2
    order = np.where(strayed, np.random.default_rng(seed).random(len(depth)), depth)
    order[kkt.worst_pair] = -1
    return np.lexsort((order, ~strayed, ~free))[: int(size + RESERVE * np.sqrt(size))]
