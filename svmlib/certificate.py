"""The proof that comes with a fit. It imports no solver, so it can judge any."""

from dataclasses import dataclass
from html import escape

import numpy as np

from svmlib.arrays import EPS
from svmlib.kernels import mercer_test
from svmlib.problem import Problem, Solution, rounding

EXACT = 1e-9
"""A relative gap below this counts as the optimum."""

USABLE = 1e-3
"""A fit that rounding keeps farther than this from the optimum is not called optimal."""

MERCER_ROWS = 1500
"""A kernel that is not proven valid has its Gram matrix tested on at most this many rows."""


@dataclass(frozen=True)
class Certificate:
    """How near a fit is to the optimum, which lies between `dual` and `primal`.

    Attributes:
        primal: The objective of the function that predicts.
        dual: The dual objective of the multipliers, or -inf if they break their constraints.
        kkt_violation: The most by which a score contradicts its multiplier.
        floor: The gap that float64 rounding alone can cause.
        convex: False if the Gram matrix fails Mercer's test. None if it passed, but only a
            sample of its rows was tested.
    """

    primal: float
    dual: float
    kkt_violation: float
    floor: float
    convex: bool | None

    @property
    def gap(self) -> float:
        """primal - dual. NaN if the problem is not convex, for then the dual bounds nothing."""
        return np.nan if self.convex is False else self.primal - self.dual

    @property
    def relative_gap(self) -> float:
        """The gap as a share of the primal objective."""
        return self.gap / abs(self.primal) if 0 < abs(self.primal) < np.inf else self.gap

    @property
    def optimal(self) -> bool:
        """Whether the relative gap is below 1e-9, or the gap is within the rounding floor.

        The floor is no excuse if both the relative gap and the KKT violation exceed 1e-3.
        """
        usable = abs(self.relative_gap) <= USABLE or self.kkt_violation <= USABLE
        return abs(self.relative_gap) < EXACT or (abs(self.gap) <= self.floor and usable)

    def meets(self, tol: float) -> bool:
        """Whether the fit is optimal, or at least has a KKT violation within tol."""
        return self.optimal or self.kkt_violation <= tol

    def _rows(self) -> list[tuple[str, str]]:
        gap = f"{self.gap:.1e}" + " (within rounding)" * (abs(self.gap) <= self.floor)
        if self.convex is False:
            gap, verdict = "none", "no optimum claimed: the kernel fails Mercer's test"
        elif self.dual == -np.inf:
            verdict = "no proof: the multipliers break their constraints"
        elif self.gap < 0 and not self.optimal:
            verdict = "no proof: the dual value exceeds the primal"
        elif not self.optimal:
            verdict = "short of the optimum by at most the gap"
        else:
            verdict = "optimal" if abs(self.relative_gap) < EXACT else "at the rounding floor"
        return [
            ("primal", f"{self.primal:.12g}"),
            ("dual", f"{self.dual:.12g}"),
            ("gap", gap),
            ("relative gap", "none" if self.convex is False else f"{self.relative_gap:.1e}"),
            ("KKT violation", f"{self.kkt_violation:.1e}"),
            ("verdict", verdict + ", if the kernel is valid" * (self.convex is None)),
        ]

    def __repr__(self) -> str:
        return "\n".join(f"{name:14}{value}" for name, value in self._rows())

    def _repr_html_(self) -> str:
        row = '<tr><th scope="row">{}</th><td>{}</td></tr>'
        rows = "".join(row.format(name, escape(value)) for name, value in self._rows())
        return f'<table class="certificate">{rows}</table>'


def judge(problem: Problem, solution: Solution) -> Certificate:
    """The certificate of any proposed solution."""
    p, lo, hi = problem.p, problem.lo, problem.hi
    a, b, f, w = solution.a, solution.b, solution.scores, solution.w
    if w is None:
        norm2 = dual_norm2 = float(a @ (f - b))  # ‖w‖² = aᵀKa
    else:
        w_dual = a @ (problem.X - problem.centre)
        norm2, dual_norm2 = float(w @ w), float(w_dual @ w_dual)

    balanced = abs(a.sum() - problem.total) <= 1e-11 * np.abs(a).sum()
    feasible = balanced and np.all((lo * (1 + 4 * EPS) <= a) & (a <= hi * (1 + 4 * EPS)))
    dual = float(p @ a - dual_norm2 / 2) if feasible else -np.inf

    residual, error = p - f, score_rounding(problem, solution)
    if np.isinf(hi - lo).any():  # a hard margin: scale f until every y f >= 1
        least = float((p * f).min())
        primal, exposed = (norm2 / least**2 / 2 if least > 0 else np.inf), 0.0
    else:  # for a classifier, the maximum below is C times the hinge loss
        loss = np.maximum(hi * residual, lo * residual).sum()
        primal = float(norm2 / 2 + loss + problem.total * b)
        exposed = (hi - lo)[np.abs(residual) <= error].sum()
    worst = max(residual[a < hi].max(initial=0), -residual[a > lo].min(initial=0))
    floor = float(error * (np.abs(a).sum() + exposed))
    if w is not None:  # Σ a x itself is known only to this blur, which shows when w is 0
        blur = 16 * EPS * (problem.lengths @ np.abs(a))
        floor += float(blur**2)
    return Certificate(primal, dual, float(worst), floor, is_convex(problem))


def score_rounding(problem: Problem, solution: Solution) -> float:
    """The error that rounding can leave in one score: 16 eps times the size of its terms."""
    if solution.w is None:
        error = rounding(problem.p, problem.lengths, solution.a)
    else:
        error = EPS * (np.abs(problem.p).max() + np.abs(problem.X).max(axis=0) @ np.abs(solution.w))
    return 16 * (error + EPS * abs(solution.b))


def is_convex(problem: Problem) -> bool | None:
    """Whether the Gram matrix is positive semidefinite. None if only a sample says so."""
    if problem.kernel.proven:
        return True
    sample = problem.X[np.random.default_rng(0).permutation(len(problem.X))[:MERCER_ROWS]]
    if not mercer_test(problem.kernel(sample, sample)).passed:
        return False
    return True if len(sample) == len(problem.X) else None
