"""Solve for one C after another, as a search does. Gains, on the 569 tumours: 1.5 times from
starting at the last of 13 values of C, and 2 times from stopping short of the exact finish.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from svmlib.arrays import Array, central
from svmlib.problem import Conditions, Problem, Solution
from svmlib.solvers import Progress, solve
from svmlib.solvers.speedups.side_by_side import curvatures, groups, smo_side_by_side
from svmlib.solvers.state import State

ENOUGH = 5e-4
"""The KKT violation that is enough to score a fit: that of scikit-learn's default `tol`."""
AIM = 0.9 * ENOUGH
"""SMO aims a little lower, to allow for its float32."""
CLEAR = 20
"""Far from the data f = b, so b must be this many violations from 0 for its sign to be sure."""


def paths(problems: Iterable[Problem], Cs: Array) -> Iterator[tuple[Solution, ...]]:
    """The solutions at these rising C. Problems come at C = 1, with held-out boxes of [0, 0]."""
    for group in groups(problems):
        yield from zip(*solutions_by_C(group, Cs), strict=True)


def solutions_by_C(group: list[Problem], Cs: Array) -> Iterator[list[Solution]]:
    """For one C after another, a solution to each problem of the group."""
    table, last = curvatures(group), Cs[0]
    group = [replace(q, unit=score_spread(q)) for q in group]
    found = [State(q, 0 * q.p, q.p) for q in group]
    for C in Cs:
        posed = [widen(q, C, before, last) for q, before in zip(group, found, strict=True)]
        tried = zip(posed, smo_side_by_side(posed, table, AIM), strict=True)
        found, last = [settle(state.problem, a, near) for state, (a, _, near) in tried], C
        yield [Solution(s.a, Conditions(s.problem, s.a, s.g).intercept()) for s in found]


def score_spread(problem: Problem) -> float:
    """About how much the scores can differ: ‖hi - lo‖ times a typical K_ii - K_ij."""
    rows = np.flatnonzero(problem.hi - problem.lo)
    X = problem.X[rows[:: 1 + len(rows) // 8]]
    K = problem.kernel(X, X)
    pull = central((K.diagonal() - K).ravel())
    return float(np.linalg.norm(problem.hi - problem.lo) * pull) or 1.0


def widen(problem: Problem, C: float, before: State, last: float) -> State:
    """The problem at the cost C, starting from where it stood at the `last` cost."""
    wider = replace(problem, lo=C * problem.lo, hi=C * problem.hi, unit=min(C * problem.unit, 1))
    a, sums = before.a, problem.p - before.g
    # a·g is the cost of all slack. If it is below ‖w‖², few multipliers will grow with C.
    if a @ before.g <= a @ sums:
        return State(wider, a, before.g)
    # As a share of its box, a multiplier that was at the last C starts exactly at the new one.
    share = np.minimum(a / np.where(a, last * (problem.lo + problem.hi), 1), 1)
    return State(wider, share * (wider.lo + wider.hi), problem.p - C / last * sums)


def settle(problem: Problem, a: Array, near: bool) -> State:
    """These multipliers if float64 confirms that they are near enough, or else the optimum."""
    state = State(problem, a.copy(), problem.p)
    if near:
        state.refresh()
        kkt = Conditions(problem, state.a, state.g)
        if kkt.violation() <= min(ENOUGH * problem.unit, abs(kkt.intercept()) / CLEAR):
            return state
    rows = np.flatnonzero(problem.hi - problem.lo)
    part = replace(problem.part(rows, 0.0), start=a[rows] if a.any() else None)
    state.a[rows] = solve(part, ENOUGH, Progress(), budgets=1).a
    state.rescore()
    return state
