"""Get near the optimum cheaply, and finish exactly.

With a Gram matrix, SMO gets near. With features that can be written out, an interior-point method
does. Both hand over to the same exact finish.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from svmlib.explicit import worth_writing_out
from svmlib.kernels import Linear, Precomputed
from svmlib.problem import Problem, Solution
from svmlib.solvers.active_set import finish
from svmlib.solvers.hard_margin import clear_margin, soften
from svmlib.solvers.interior_point import interior_point
from svmlib.solvers.linear import Weighted
from svmlib.solvers.progress import Progress
from svmlib.solvers.smo import sort_kinds
from svmlib.solvers.state import State, start

PASSES = 10
"""The most passes of `solve_block`. One is enough, unless rounding or an invalid kernel hinders."""

Method = Callable[[Problem, Progress], Solution]


def solve_block(block: State, tol: float, progress: Progress) -> None:
    """Reach a violation of tol, and go on if a freshly computed gradient says otherwise."""
    for _ in range(PASSES):
        if isinstance(block.problem.kernel, Precomputed):
            sort_kinds(block, block.problem.kernel.K, tol, progress)
        finish(block, tol, progress)
        block.refresh()
        if block.meets(tol) or progress.spent:
            return


def solve_by_kernel(problem: Problem, progress: Progress) -> Solution:
    """The optimum, from the whole Gram matrix."""
    rows, K = np.arange(len(problem.p)), problem.kernel(problem.X, problem.X)
    state = start(replace(problem, kernel=Precomputed(np.asarray(K, np.float64)), X=rows))
    solve_block(state, 0, progress)
    return Solution(state.a, state.conditions().intercept())


def solve_by_features(problem: Problem, progress: Progress, by_kernel: Method) -> Solution:
    """The optimum, with its weights."""
    X, centre = problem.centred_features
    linear, (n, d) = replace(problem, kernel=Linear(), X=X), X.shape
    if n <= d:  # the Gram matrix is smaller than X, and so are the systems that it gives
        a = by_kernel(linear, progress).a
    else:
        a = interior_point(linear, progress) if problem.start is None else problem.start.copy()
    w = a @ X
    state = Weighted(linear, a, linear.p - X @ w, w=w, typical=linear.typical_length)
    solve_block(state, 0, progress)
    return Solution(state.a, state.conditions().intercept() - float(centre @ state.w), state.w)


def solve(problem: Problem, progress: Progress, by_kernel: Method = solve_by_kernel) -> Solution:
    """The optimum, for any kernel and any C."""
    problem.kernel.check(problem.X)
    explicit = worth_writing_out(problem.kernel, problem.X, problem.C)
    method = partial(solve_by_features, by_kernel=by_kernel) if explicit else by_kernel
    if np.isinf(problem.C):
        return soften(problem, method, progress)
    return clear_margin(problem, method(problem, progress))
