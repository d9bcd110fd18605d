"""The exact finish: once the free points are known, the rest is one linear system."""

import numpy as np

from svmlib.arrays import Indices
from svmlib.problem import Conditions
from svmlib.rounding import rounding
from svmlib.solvers.progress import Progress, solve_cost
from svmlib.solvers.state import DRIFT, State

HASTE = (1, 1 / 5, 1 / 20, 0)
"""Of the multipliers that would leave their box, the share that one step stops. 0 is one only."""
NEWCOMERS = 0.3
"""The violators that a round lets in, for each free point. More would mostly be stopped again."""
FEW = 16
"""A system of fewer equations is no quicker to solve, so count at least so many free points."""
CROWD = 60
"""Stopping m multipliers one at a time costs m⁴, which is too much for more than so many."""
GAIN = 0.5
"""Solving the same system again is worth it only if that cuts the violation to this share."""


def finish(state: State, tol: float, progress: Progress) -> None:
    """Solve for the free points and some violators, again and again, down to a violation of tol.

    Start boldly. When a round does not help, throw it away and go on with less haste.
    """
    met: dict[int, float] = {}  # the violation that each guess at the kinds had last time
    for haste in HASTE:
        while True:
            kkt = state.conditions()
            if kkt.violation() <= tol or progress.spent:
                return
            # A guess that comes back with no real gain is going round in circles.
            guess = hash((haste, state.kinds().tobytes()))
            if kkt.violation() > GAIN * met.get(guess, np.inf):
                break
            met[guess], b = kkt.violation(), kkt.intercept()
            rows = choose(kkt, haste)
            part, all_rows = state.block(rows), np.arange(len(rows))
            climb(part, all_rows if haste else thin(part, all_rows, progress), haste, progress)
            if not is_uphill(state, rows, part, b):  # haste stopped some in error: free them again
                climb(part, choose(part.conditions(), haste), haste, progress)
                if not is_uphill(state, rows, part, b):
                    break
            state.absorb(rows, part)


def climb(part: State, rows: Indices, haste: float, progress: Progress) -> None:
    """Put the points on their margin. A multiplier that meets an end of its box stays there."""
    a, lo, hi = part.a, part.problem.lo, part.problem.hi
    while len(rows) and not progress.spent:
        try:
            step, effect = part.newton(rows)
        except np.linalg.LinAlgError:  # only an invalid kernel can cause it
            return
        progress.count("exact finish", cost=solve_cost(len(rows)))
        # The share of the step at which each multiplier meets the end that it is heading for.
        end = np.where(step > 0, hi[rows], lo[rows])
        meets = np.divide(end - a[rows], step, out=np.full(len(rows), np.inf), where=step != 0)
        early = meets[meets < 1]
        if not len(early):
            a[rows] += step
            return part.add(effect)
        # Go until the first of them meets its end or, in haste, until a share of them have.
        t = np.sort(early)[int(haste * (len(early) - 1))]
        # One that has crossed most of its box in haste may well come back, so it stays in play.
        crossed = (np.abs(end - a[rows]) > (hi[rows] - lo[rows]) / 2) & (meets > early.min())
        a[rows] = np.where(meets <= t, end, a[rows] + t * step)
        cut = meets < t  # these met their end on the way, and lack the rest of their step
        part.add(t * effect - part.effect(rows[cut], (t - meets[cut]) * step[cut]))
        rows = rows[(meets > t) | crossed]


def thin(part: State, rows: Indices, progress: Progress) -> Indices:
    """Climb on each half of a crowd, where solves are cheap, and return the rows not stopped."""
    if len(rows) <= CROWD:
        return rows
    newcomers = part.kinds()[rows] != 0
    for half in np.array_split(rows, 2):
        climb(part, thin(part, half, progress), 0, progress)
    return rows[(part.kinds()[rows] == 0) | newcomers]


def choose(kkt: Conditions, haste: float) -> Indices:
    """The free points, the worst pair and, if in haste, more of the worst violators."""
    chosen, depth = kkt.free.copy(), np.where(kkt.free, 0, kkt.depth(kkt.intercept()))
    worst = depth.argsort()[: int(NEWCOMERS * (np.count_nonzero(chosen) + FEW)) if haste else 0]
    chosen[worst] |= depth[worst] < 0
    chosen[kkt.worst_pair] = True
    return chosen.nonzero()[0]


def is_uphill(state: State, rows: Indices, part: State, b: float) -> bool:
    """Whether a part that has climbed still keeps Σa, and has not lowered the dual."""
    before, size = state.a[rows], np.abs(state.a[rows]) + np.abs(part.a)
    slope = (state.g[rows] + part.g) / 2 - b  # a quadratic rises by its mean slope
    kept_sum = abs(part.missing()) <= DRIFT * size.sum()
    return bool(kept_sum and (part.a - before) @ slope >= -rounding(size @ np.abs(slope)))
