"""Get near the optimum cheaply, and finish exactly.

With a Gram matrix, SMO gets near, on working sets if there are many points. With features that
can be written out, an interior-point method does. Both hand over to the same exact finish.
"""

import math
from functools import partial

from svmlib.explicit import worth_writing_out
from svmlib.problem import Problem, Solution
from svmlib.solvers.hard_margin import clear_margin, soften
from svmlib.solvers.linear import solve_by_features
from svmlib.solvers.progress import Progress
from svmlib.solvers.speedups.twins import merging_twins
from svmlib.solvers.speedups.working_sets import solve_by_kernel

__all__ = ["Progress", "solve"]


def solve(problem: Problem, tol: float, progress: Progress) -> Solution:
    """The optimum or, if too many points are free, a KKT violation of tol × unit / 2."""
    problem.kernel.check(problem.X)
    C = float((problem.hi - problem.lo).max())
    explicit = worth_writing_out(problem.kernel, problem.X, C)
    method = partial(solve_by_features if explicit else solve_by_kernel, tol=tol, progress=progress)
    if math.isinf(C):
        return soften(problem, partial(merging_twins, solve=method), progress)
    return clear_margin(problem, merging_twins(problem, method))
