"""Which method solves which problem."""

from dataclasses import replace

import numpy as np

from svmlib.arrays import EPS, Array
from svmlib.kernels import Linear, Precomputed
from svmlib.problem import Problem, Solution, intercept
from svmlib.solvers.active_set import finish
from svmlib.solvers.block import Factored, rebalance
from svmlib.solvers.interior_point import interior_point
from svmlib.solvers.progress import Progress
from svmlib.solvers.working_sets import solve_kernel


def solve(problem: Problem, tol: float, progress: Progress) -> Solution:
    """The optimum. `tol` is the KKT violation to settle for if too many points are free."""
    if np.isinf(problem.hi - problem.lo).any():
        return solve_hard_margin(problem, tol, progress)
    p, lo, hi = problem.p, problem.lo, problem.hi
    a = rebalance(np.zeros(len(p)), lo, hi, problem.total, np.arange(len(p)))
    if isinstance(problem.kernel, Linear):
        return solve_linear(problem, a, tol, progress)
    g = solve_kernel(problem, a, tol, progress)
    a = snap(a, lo, hi)
    b = intercept(a, g, lo, hi)
    return Solution(a, b, p - g + b)


def solve_linear(problem: Problem, a: Array, tol: float, progress: Progress) -> Solution:
    """Work with w and X, and never with the Gram matrix unless it is smaller than X."""
    # Centring keeps the digits of features such as timestamps. It changes only p and b.
    lo, hi, centre = problem.lo, problem.hi, problem.X.mean(axis=0)
    X, offset = problem.X - centre, problem.total * centre
    block = Factored(X, problem.p - X @ offset, lo, hi, a)
    if X.shape[1] > len(X):
        wide = replace(problem, kernel=Precomputed(X @ X.T), X=np.arange(len(X)), p=block.p)
        solve_kernel(wide, a, tol, progress)
        block.restart(a)
    else:
        interior_point(block, progress)
    finish(block, progress)
    a, w = snap(block.a, lo, hi), block.w + offset
    b = intercept(a, block.gradient(), lo, hi) - float(centre @ w)
    return Solution(a, b, problem.X @ w + b, w)


def snap(a: Array, lo: Array, hi: Array) -> Array:
    """Put a multiplier that only rounding keeps from its bound on that bound."""
    rounding = 4 * EPS * np.abs(a).sum()
    nearest = np.where(a - lo < hi - a, lo, hi)
    return np.where(np.abs(a - nearest) <= rounding, nearest, a)


def solve_hard_margin(problem: Problem, tol: float, progress: Progress) -> Solution:
    """Raise C until no multiplier reaches it, or the convex hulls of the classes prove to touch."""
    linear = isinstance(problem.kernel, Linear)
    X = problem.X - problem.X.mean(axis=0) if linear else problem.X
    radius = np.sqrt(np.abs(problem.kernel.diagonal(X)).max()) or 1.0
    # A Gram matrix holds squared lengths, so it resolves half as many digits of a distance.
    touching = radius * (100 * EPS if linear else np.sqrt(100 * EPS))
    for C in 1e3 ** np.arange(1, 12) / radius**2:
        soft = replace(problem, lo=problem.lo.clip(min=-C), hi=problem.hi.clip(max=C))
        found = solve(soft, tol, progress)
        alpha = np.abs(found.a)
        if alpha.max() < C or progress.spent:
            return found
        # 2α / Σα weights one point in each hull, and the two are 2‖w‖ / Σα apart.
        norm2 = found.a @ (found.scores - found.b) if found.w is None else found.w @ found.w
        if 2 * np.sqrt(max(norm2, 0)) / alpha.sum() <= touching:
            break
    raise ValueError(
        "The classes are not separable with this kernel in float64, so there is no hard margin "
        "(C=inf). Use a finite C, or a more flexible kernel, such as RBF with a larger gamma."
    )
