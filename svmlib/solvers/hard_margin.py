"""A hard margin is a soft margin at a cost C that no multiplier reaches."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmlib.certificate import CLOSE, is_convex, score_noise
from svmlib.errors import NotSeparableError
from svmlib.problem import Problem, Solution
from svmlib.rounding import rounding
from svmlib.solvers.progress import Progress

RAISE = 1e3
"""The factor from one C to the next."""
RAISES = 11
"""So many reach a margin of eps times the size of the data, since α is about 1 / margin²."""
TOUCHING = 50
"""Convex hulls touch if they are within this many rounding errors of each other."""


def soften(
    problem: Problem, solve: Callable[[Problem, Progress], Solution], progress: Progress
) -> Solution:
    """Raise C until no multiplier reaches it, or the convex hulls of the classes prove to touch."""
    for C in RAISE ** np.arange(1, RAISES + 1) / problem.typical_length**2:
        soft = replace(problem, lo=problem.lo.clip(min=-C), hi=problem.hi.clip(max=C))
        found = solve(soft, progress)
        alpha = np.abs(found.a)
        if alpha.max() < C or progress.spent:
            return found
        # 2α / Σα weights one point in each hull, and the two are 2‖w‖ / Σα apart.
        # A Gram matrix holds squared lengths, so it resolves half as many digits of a distance.
        radius = float(problem.lengths @ alpha / alpha.sum())
        if found.w is None:
            norm2, blur2 = found.a @ found.sums(problem), TOUCHING * rounding(radius**2)
        else:
            norm2, blur2 = found.w @ found.w, (TOUCHING * rounding(radius)) ** 2
        if 4 * norm2 / alpha.sum() ** 2 <= blur2:
            break
    if is_convex(problem) is False:
        raise NotSeparableError(
            "There is no hard margin (C=inf): the classes are not separable by a margin, because "
            "the kernel fails Mercer's test. Use a finite C, or a valid kernel such as RBF."
        )
    raise NotSeparableError(
        "The classes are not separable with this kernel in float64, so there is no hard margin "
        "(C=inf). Use a finite C, or a more flexible kernel, such as RBF with a larger gamma."
    )


def clear_margin(problem: Problem, found: Solution) -> Solution:
    """If C is far above every α, scale f up a hair, so that rounding leaves no y f below 1.

    Otherwise the hinge would charge C for each such rounding error, and hold the gap open.
    """
    if (RAISE * np.abs(found.a) > problem.hi - problem.lo).any() or not problem.classifies:
        return found
    short = 1 - problem.p * (found.sums(problem) + found.b) + score_noise(problem, found) / 2
    s = 1 + float(np.clip(short.max(), 0, CLOSE))
    return Solution(s * found.a, s * found.b, None if found.w is None else s * found.w)
