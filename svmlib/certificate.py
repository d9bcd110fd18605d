"""The proof that comes with a fit. It imports no solver, so it can judge any."""

from dataclasses import dataclass
from html import escape

import numpy as np

from svmlib.arrays import Array
from svmlib.duality import weights_from_alpha
from svmlib.errors import PrecisionError
from svmlib.kernels import mercer_test
from svmlib.losses import hinge_loss
from svmlib.problem import Conditions, Problem, Solution
from svmlib.rounding import SPARE, feature_noise, kernel_noise, rounding

EXACT = 1e-9
"""A relative gap below this counts as the optimum."""
CLOSE = 1e-3
"""A fit that rounding keeps farther than this from the optimum is not called optimal."""
USELESS = 0.05
"""A fit that rounding keeps farther than this from the optimum is refused."""
SUM_ERROR = 1e-11
"""How far Σa may miss its total, as a share of Σ abs(a): the drift of a billion SMO steps."""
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
        unit: What the KKT violation is measured against: 1 for a classifier, the typical distance
            of a target from the median for a regression, and the typical k(x, x) for one class.
        beyond_rounding: The KKT violation that is left when each score is allowed its rounding.
    """

    primal: float
    dual: float
    kkt_violation: float
    floor: float
    convex: bool | None
    unit: float = 1.0
    beyond_rounding: float = 0.0

    @property
    def gap(self) -> float:
        """primal - dual. NaN if the problem is not convex, for then the dual bounds nothing."""
        return np.nan if self.convex is False else self.primal - self.dual

    @property
    def relative_gap(self) -> float:
        """The gap as a share of the primal objective. NaN if both are mere rounding error."""
        size = abs(self.primal)
        if size <= self.floor and CLOSE * size < abs(self.gap) <= self.floor:
            return np.nan
        return self.gap / size if 0 < size < np.inf else self.gap

    @property
    def optimal(self) -> bool:
        """Whether the relative gap is below 1e-9, or the gap is within the rounding floor.

        The floor is no excuse if both the relative gap and the KKT violation exceed 1e-3.
        """
        if self.beyond_rounding > CLOSE * self.unit:  # one huge loss can make any gap look small
            return False
        close = abs(self.relative_gap) <= CLOSE or self.kkt_violation <= CLOSE * self.unit
        return abs(self.relative_gap) < EXACT or (abs(self.gap) <= self.floor and close)

    def meets(self, tol: float) -> bool:
        """Whether the fit is optimal, or at least has a KKT violation within tol × `unit`."""
        return self.optimal or self.kkt_violation <= tol * self.unit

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
            ("relative gap", "none" if np.isnan(self.relative_gap) else f"{self.relative_gap:.1e}"),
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
    """The certificate of any proposed solution. It takes a, b and w, and computes all else."""
    p, lo, hi = problem.p, problem.lo, problem.hi
    a, b, w = solution.a, solution.b, solution.w
    sums, side, C = solution.sums(problem), np.sign(lo + hi), hi - lo
    f, alpha, noise = sums + b, side * a, score_noise(problem, solution)

    if w is None:
        norm2 = dual_norm2 = float(a @ sums)  # ‖w‖² = aᵀKa
        floor = 0.0
    else:
        X = problem.centred_features[0]
        w_dual = weights_from_alpha(alpha, side, X)
        norm2, dual_norm2 = float(w @ w), float(w_dual @ w_dual)
        blur = SPARE * rounding(np.abs(a) @ np.abs(X))  # the error of w_dual
        floor = float(blur @ blur + blur @ np.abs(w_dual))

    in_box = ((alpha >= 0) & (alpha <= C + SPARE * rounding(C))).all()
    balanced = abs(a.sum() - problem.total) <= SUM_ERROR * np.abs(a).sum()
    dual = float(p @ a - dual_norm2 / 2) if in_box and balanced else -np.inf

    floor += float(noise @ np.abs(a))
    if C.max() == np.inf:  # a hard margin: scale f until every y f >= 1
        least = float((p * f).min())
        primal = norm2 / least**2 / 2 if least > 0 else np.inf
    else:  # regression and novelty have the same hinge, with its kink at another p
        loss = hinge_loss(p, f) if problem.classifies else np.maximum(0, side * (p - f))
        primal = float(norm2 / 2 + C @ loss + problem.total * b)
        floor += float((C * noise) @ (np.abs(p - f) <= noise))  # rounding can tip these over
    worst = Conditions(problem, a, p - sums).violation(b)
    beyond = Conditions(problem, a, p - sums, noise).violation(b)
    return Certificate(primal, dual, worst, floor, is_convex(problem), problem.unit, beyond)


def score_noise(problem: Problem, solution: Solution) -> Array:
    """The error that the judge allows in each score."""
    known = np.abs(problem.p) + abs(solution.b) + problem.unit
    if solution.w is None:
        return SPARE * kernel_noise(known, problem.lengths, solution.a)
    return SPARE * feature_noise(known, problem.features, solution.w)


def is_convex(problem: Problem) -> bool | None:
    """Whether the Gram matrix is positive semidefinite. None if only a sample says so."""
    if problem.kernel.proven:
        return True
    sample = problem.X[np.random.default_rng(0).permutation(len(problem.X))[:MERCER_ROWS]]
    K = problem.kernel(sample, sample)
    # Shrinking the long points keeps every eigenvalue's sign, and stops them hiding the others.
    lengths = np.sqrt(np.abs(K.diagonal()))
    lengths = np.maximum(lengths, np.median(lengths) or 1)
    if not mercer_test(K / np.outer(lengths, lengths)).passed:
        return False
    return True if len(sample) == len(problem.X) else None


def require_usable(problem: Problem, solution: Solution, proof: Certificate, tol: float) -> None:
    """Refuse a finished fit that misses tol, unless only by a rounding that leaves it usable."""
    if proof.meets(tol):
        return
    # A few wild points may have scores that are all rounding, while the rest are sound.
    sound = np.median(score_noise(problem, solution)) <= USELESS * problem.unit
    usable = sound or proof.meets(USELESS) or abs(proof.relative_gap) <= USELESS
    if usable and proof.beyond_rounding <= tol * problem.unit:
        return
    blur = score_noise(problem, Solution(solution.a, solution.b)).max()
    cause = (
        f"float64 has too few digits for it: k(x, x) reaches {problem.lengths.max() ** 2:.0e}, so "
        f"rounding the multipliers can move a score by {blur:.0e}."
        if blur > tol * problem.unit
        else "The solver makes no more progress."
    )
    raise PrecisionError(
        f"This fit stays at a KKT violation of {proof.kkt_violation:.0e}, beyond tol. {cause} "
        "Standardise the features and replace codes for missing values, such as 9999, or lower C, "
        "gamma or the degree."
    )
