"""Fitted functions f(x) = Σ a k(x_i, x) + b, apart from how they were found."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from svmlib.arrays import Array, Indices, Points, is_sparse, spans
from svmlib.estimators.classes import slots
from svmlib.estimators.sparse import Sparse
from svmlib.explicit import feature_sum
from svmlib.kernels import Kernel, Precomputed
from svmlib.problem import Solution

SCORES = 2**20
"""The most numbers that a prediction holds at once: 8 MB."""


@dataclass(eq=False)
class Functions:
    """Functions on one set of support `vectors`. Names that end in _ are scikit-learn's.

    `kernel` is None if the user computes it. A function with `weights` scores by those.
    """

    kernel: Kernel | None
    vectors: Points
    support_: Indices
    n_support_: Indices
    dual_coef_: Array
    intercept_: Array
    weights: dict[int, Array]

    @classmethod
    def of(
        cls, kernel: Kernel, points: Points, a: Array, label: Indices, found: list[Solution]
    ) -> Self:
        """From a column of multipliers `a` and a class number for each point."""
        support = np.flatnonzero(a.any(axis=0))
        support = support[np.argsort(label[support], kind="stable")]
        return cls(
            None if isinstance(kernel, Precomputed) else kernel,
            points[support],
            support,
            np.bincount(label[support], minlength=label.max() + 1),
            a[:, support],
            np.array([each.b for each in found]),
            {k: each.w for k, each in enumerate(found) if each.w is not None},
        )

    def answer(self, X: Points, read: Callable[[Array], NDArray[Any]]) -> NDArray[Any]:
        """What `read` makes of the scores, which have a column for each function."""
        differs = self.kernel is not None and is_sparse(X) != is_sparse(self.vectors)
        width = len(self.intercept_) + (X.shape[1] if differs else 0)
        parts = (X[part] for part in spans(len(X), SCORES // width))
        if differs:  # a few rows at a time take the form of the support vectors
            parts = (part.toarray() if is_sparse(X) else Sparse(part) for part in parts)
        return np.concatenate([read(self.sums(part) + self.intercept_) for part in parts])

    def sums(self, X: Points) -> Array:
        """f(x) - b for each point and function."""
        shape = len(X), len(self.intercept_)
        sums = self._kernel_sums(X) if len(self.weights) < shape[1] else np.empty(shape)
        if self.kernel is not None and self.weights:
            w = np.array(list(self.weights.values()))
            sums[:, list(self.weights)] = feature_sum(self.kernel, X, w.T)
        return sums

    def _kernel_sums(self, X: Points) -> Array:
        def sum_over(part: slice) -> Array:
            a = self.dual_coef_[:, part].T
            if self.kernel is None:
                return X[:, self.support_[part]] @ a
            return self.kernel.weighted_sum(X, self.vectors[part], a)

        if len(self.intercept_) == 1:
            return sum_over(slice(None))
        ends = [0, *self.n_support_.cumsum()]
        by_class = np.array([sum_over(slice(*span)) for span in pairwise(ends)])
        i, j = np.triu_indices(len(by_class), 1)
        return (by_class[i, :, j - 1] + by_class[j, :, i]).T


@dataclass(eq=False)
class OneVsOne(ClassifierMixin, Functions, BaseEstimator):
    """A function for each pair of classes, and their vote. It does not check its input."""

    classes_: NDArray[Any] = field(init=False)

    @classmethod
    def of_pairs(
        cls,
        kernel: Kernel,
        points: Points,
        classes: NDArray[Any],
        label: Indices,
        pairs: list[tuple[Indices, Array]],
        found: list[Solution],
    ) -> Self:
        """From the rows and the solution of each pair."""
        a = np.zeros((len(classes) - 1, len(label)))
        for (rows, _), solution in zip(pairs, found, strict=True):
            a[slots(label[rows]), rows] = solution.a
        made = cls.of(kernel, points, a, label, found)
        made.classes_ = classes
        return made

    def decision_function(self, X: Points, shape: str = "ovr") -> Array:
        """The score of each row. With more classes, one for each class or, if "ovo", each pair."""
        if len(self.classes_) == 2:
            return self.answer(X, np.ravel)
        return self.answer(X, lambda f: f if shape == "ovo" else self._votes(f, break_ties=True))

    def predict(self, X: Points, break_ties: bool = False) -> NDArray[Any]:
        """The class of each row: the sign of the score or, with more classes, the most votes."""
        if len(self.classes_) == 2:
            return self.classes_.take(self.decision_function(X) >= 0)
        return self.classes_[self.answer(X, lambda f: self._votes(f, break_ties).argmax(axis=1))]

    def predict_proba(self, X: Points) -> NoReturn:
        """Tell a scorer that asks for probabilities why there are none."""
        raise ValueError(
            "This scoring needs probabilities, and an SVM gives scores. Tune by a measure such as "
            '"roc_auc", and then calibrate with sklearn.calibration.CalibratedClassifierCV.'
        )

    def _votes(self, scores: Array, break_ties: bool) -> Array:
        k = len(self.classes_)
        i, j = np.triu_indices(k, 1)
        lead = np.zeros((len(scores), k, k))  # of each class over each other
        lead[:, i, j], lead[:, j, i] = scores, -scores
        # A score of 0 goes to the later class.
        votes = ((lead > 0) | ((lead == 0) & np.tri(k, k=-1, dtype=bool))).sum(axis=2)
        total = lead.sum(axis=2)
        # Squeezed into (-1/3, 1/3), the summed scores can settle a tie but not overturn a vote.
        return votes + break_ties * total / (3 * (np.abs(total) + 1))
