"""The solver: a `core` that is right by itself, joined here to its `speedups`."""

from functools import partial

import numpy as np

from svmlib.problem import Problem, Solution
from svmlib.solvers import core
from svmlib.solvers.progress import Progress
from svmlib.solvers.speedups.neighbours import neighbours_first
from svmlib.solvers.speedups.twins import merging_twins
from svmlib.solvers.speedups.working_sets import solve_by_working_sets

__all__ = ["Progress", "solve"]


def solve(problem: Problem, tol: float, progress: Progress, budgets: float = np.inf) -> Solution:
    """The optimum or, if the finish would cost more than so many `budgets`, a fit within tol."""
    hard = np.isinf(problem.C)  # whether it exists is a matter of the last digits, so no budget
    budgets = np.inf if hard else budgets
    by_kernel = partial(solve_by_working_sets, tol=tol * problem.unit, budgets=budgets)
    method = partial(core.solve, progress=progress, by_kernel=by_kernel)
    return merging_twins(problem, partial(neighbours_first, solve=method) if hard else method)
