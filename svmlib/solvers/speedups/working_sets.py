"""Solve by the kernel, one block of points at a time, so that no n × n matrix is needed.

Solve the points that seem to matter, score all the others, and let the violators in. Do that
roughly while the working set is large, and exactly once it is a single block:

    solve_roughly         rank_by_sample, which calls solve_roughly on the sample; then
      sweep_working_sets  for each working set,
        sweep_blocks      solve_block on one block of it after another
    shrink                keeps the points near their margin, and on those
      solve_exactly       for each working set, solve_block on all of it
"""

import numpy as np

from svmlib.arrays import Indices, Mask
from svmlib.problem import Conditions, Problem, Solution
from svmlib.solvers.active_set import finish, repeat
from svmlib.solvers.progress import Progress
from svmlib.solvers.smo import sort_kinds
from svmlib.solvers.speedups.float32 import roughened
from svmlib.solvers.state import State, start

WHOLE = 1500
"""Up to so many points, one Gram matrix costs less than finding out which points matter."""
BLOCK = 1000
"""The points in a block of a rough sweep. Larger blocks make each SMO step dearer."""
MAX_BLOCK = 5000
"""The most points in any block: 200 MB."""
MAX_FREE = 4000
"""The most free multipliers that the exact finish takes on, as it costs their cube."""
ROUGH = 0.05
"""At this violation, few points outside the working set still change their kind."""
NEAR = 3 * ROUGH
"""After the rough fit, a point this far from its margin will hardly come within ROUGH of it."""
SKETCH = 0.15
"""The violation to which a sample is solved. Its own error is larger than that."""
SAMPLE = 4
"""One point in so many is in that sample, whose fit then costs a sixteenth of the whole."""
BLOCK_GAIN = 0.3
"""A block cuts the violation by this factor. The next block would undo any finer work."""
SHUFFLE = 16
"""The power of a random factor on each violation: so high that the order is nearly random."""
RESERVE = 8
"""A working set of m points gets this many times √m more, as about so many change their kind."""
ANCHORS = 2
"""So many times √n random points keep f from swinging where no candidate holds it down."""
UNSURE = 0.5
"""A sample with m free points misjudges about this many times √(n m) of all the points."""
KEPT = BLOCK // 2
"""The most free points that a block hands on. Without them the next would undo its work."""
ROUNDS = 100
"""The most working sets, and the most sweeps over one. Fewer than ten are usual."""


def solve_by_kernel(problem: Problem, tol: float, progress: Progress) -> Solution:
    """The optimum or, if too many points are free, a KKT violation of tol × unit / 2."""
    if len(problem.p) <= WHOLE:
        state = one_block(problem)
        solve_block(state, 0, progress)
    else:
        state = solve_roughly(roughened(problem), ROUGH * problem.unit, progress)
        shrink(problem, state, tol * problem.unit, progress)
    return Solution(state.a, state.conditions().intercept())


def one_block(problem: Problem) -> State:
    """The start of a problem, with its whole Gram matrix."""
    rows = np.arange(len(problem.p))
    return start(problem, rows).block(rows)


def solve_block(block: State, tol: float, progress: Progress) -> None:
    """Bring a block to a violation of tol: SMO sorts the points, and the finish solves."""
    repeat([sort_kinds, finish], block, tol, progress)


def solve_roughly(problem: Problem, tol: float, progress: Progress) -> State:
    """Sweep one working set after another, until the violation of all points is at most tol."""
    n = len(problem.p)
    if problem.start is None:
        ranking, size = (np.arange(n), n) if n <= BLOCK else rank_by_sample(problem, progress)
        state = start(problem, ranking)
        rows = np.union1d(ranking[:size], np.flatnonzero(state.a))
    else:
        state = start(problem, np.arange(n))
        rows = working_set(state, np.zeros(n, dtype=bool))
    sweep_working_sets(state, rows, tol, progress)
    return state


def sweep_working_sets(state: State, rows: Indices, tol: float, progress: Progress) -> None:
    """Sweep these rows, and then one working set after another, down to a violation of tol."""
    strayed = np.zeros(len(state.a), dtype=bool)
    for _ in range(ROUNDS):
        part = state.part(rows)
        sweep_blocks(part, tol, progress)
        state.absorb(rows, part)
        if state.meets(tol) or progress.spent:
            return
        rows = working_set(state, strayed)


def shrink(problem: Problem, rough: State, tol: float, progress: Progress) -> None:
    """Finish on the points near their margin, scored anew, until all others are clear of it."""
    X, near = problem.X, np.zeros(len(rough.a), dtype=bool)
    while not progress.spent:
        kkt = rough.conditions()
        depth = kkt.depth(kkt.intercept()) / problem.unit
        if near.any() and not (depth[~near] < ROUGH).any():
            return
        near |= depth < NEAR
        near[kkt.worst_pair] = True
        a, rows, support = rough.a, near.nonzero()[0], rough.a.nonzero()[0]
        g = problem.p[rows] - problem.kernel.weighted_sum(X[rows], X[support], a[support])
        part = State(problem.part(rows, a[rows].sum()), a[rows], g)
        solve_exactly(part, tol, progress)
        rough.absorb(rows, part)


def solve_exactly(state: State, tol: float, progress: Progress) -> None:
    """Solve working sets exactly until no point violates, or reach tol if too many are free."""
    strayed = np.zeros(len(state.a), dtype=bool)
    for seed in range(ROUNDS):
        rows = working_set(state, strayed, seed)
        if np.count_nonzero(state.kinds() == 0) > MAX_FREE:
            # Half of tol here is tol in scikit-learn, which adds the violations on both sides.
            return sweep_working_sets(state, rows, tol / 2, progress)
        rows = rows[:MAX_BLOCK]
        block = state.block(rows)
        solve_block(block, 0, progress)
        state.absorb(rows, block)
        if state.meets(block.conditions().violation()) or progress.spent:
            return


def working_set(state: State, strayed: Mask, seed: int = 0) -> Indices:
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


def rank_by_sample(problem: Problem, progress: Progress) -> tuple[Indices, int]:
    """From a loose fit to a sample of the points: likely support vectors first, and how many."""
    n = len(problem.p)
    order = np.random.default_rng(0).permutation(n)
    rows = order[: n // SAMPLE]
    sample = problem.part(rows, problem.total * problem.hi[rows].sum() / (problem.hi.sum() or 1))
    sketch, a = solve_roughly(sample, SKETCH * problem.unit, progress), np.zeros(n)
    a[rows] = sketch.a
    g = problem.p - Solution(a, 0.0).sums(problem)
    kkt = sketch.conditions()
    depth = Conditions(problem, np.zeros(n), g).depth(kkt.intercept())
    depth[order[-int(ANCHORS * np.sqrt(n)) :]] = -np.inf
    unsure = UNSURE * np.sqrt(n * np.count_nonzero(kkt.free))
    return np.argsort(depth), int(np.count_nonzero(depth < 0) + unsure)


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
        chosen = np.argsort(depth)[:, : (BLOCK - len(kept)) // 2] if n > BLOCK else np.arange(n)
        rows = np.unique(np.r_[chosen.ravel(), kept, kkt.worst_pair])
        block = state.block(rows)
        solve_block(block, BLOCK_GAIN * error if n > BLOCK else tol, progress)
        state.absorb(rows, block)
        kkt = block.conditions()
        b, kept = kkt.intercept(), rng.permutation(rows[kkt.free])[:KEPT]
