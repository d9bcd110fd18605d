"""The classifier: any labels, weights, and one fit for each pair of classes."""

from itertools import repeat, starmap
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin

from svmlib.arrays import Array, require_positive
from svmlib.estimators.base import KernelMachine
from svmlib.estimators.classes import label_and_cost, pair_rows, weigh_classes
from svmlib.estimators.functions import OneVsOne
from svmlib.estimators.inputs import read_labels
from svmlib.estimators.objects import evaluated, is_wide, stored
from svmlib.kernels import RBF
from svmlib.model import C_REMEDY
from svmlib.problem import classification
from svmlib.solvers.speedups.side_by_side import head_starts


class SVC(ClassifierMixin, KernelMachine):
    """A support vector classifier with the interface of ``sklearn.svm.SVC``, and a certificate.

    Args:
        C: The cost of one unit of slack. ``np.inf`` asks for a hard margin.
        kernel: "linear", "poly", "rbf", "sigmoid", "precomputed", a `Kernel`, or a function of
            two sets of points that returns their Gram matrix.
        degree: The degree of "poly".
        gamma: The gamma of "rbf", "poly" and "sigmoid". "scale" is 1 / (d × the variance of X),
            and "auto" is 1 / d.
        coef0: The offset of "poly" and "sigmoid".
        tol: The KKT violation to settle for if the exact finish would be costly. A smaller one
            also raises the budget for that finish, so ``tol=1e-9`` asks for the optimum.
        class_weight: A factor on C for each class, as a dict, or "balanced".
        verbose: Print progress about once a second.
        max_iter: The most solver steps for each pair of classes, or -1 for no limit.
        decision_function_shape: With more than two classes, "ovr" gives one column for each
            class and "ovo" one for each pair.
        break_ties: Settle a tied vote by the scores, and not by the order of the classes.
        probability: Must be false. Use ``CalibratedClassifierCV`` for probabilities.
        shrinking: No effect.
        cache_size: No effect: there is no kernel cache.
        random_state: No effect: every fit is deterministic.

    Attributes:
        certificate_: The fit's `Certificate`. With more than two classes, a list with one for
            each pair, in the order of `intercept_`.
        classes_: The labels, sorted. With two, a positive score means ``classes_[1]``.
        class_weight_: The factor on C of each class.
        support_: The row numbers of the support vectors, class by class.
        support_vectors_: Those rows.
        n_support_: How many there are in each class.
        dual_coef_: α y for each support vector, with one row for each other class.
        intercept_: b for each pair of classes: (0, 1), (0, 2), ..., (1, 2), ...
        gamma_: The gamma that was used.
        n_iter_: The solver steps for each pair.
    """

    functions_: OneVsOne

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self.C, self.class_weight = C, class_weight
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.tol, self.max_iter, self.verbose = tol, max_iter, verbose
        self.decision_function_shape, self.break_ties = decision_function_shape, break_ties
        self.shrinking, self.cache_size, self.random_state = shrinking, cache_size, random_state
        self.probability = probability

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to points X and labels y. A row's weight multiplies its C; 0 leaves the row out."""
        self._check_options()
        kernel, points, weight = self._read(X, sample_weight)
        y = read_labels(y, len(points))
        classes, class_weight = weigh_classes(y, weight, self.class_weight)
        label, C = label_and_cost(y, weight, classes, class_weight, self.C)

        pairs = list(pair_rows(label, len(classes)))
        shared = len(pairs) > 1 and isinstance(kernel, RBF) and is_wide(points)
        gram, X = (stored if shared else evaluated)(kernel, points)
        problems = (classification(gram, X[rows], sign, C[rows]) for rows, sign in pairs)
        begun = head_starts(problems) if self.max_iter == -1 else zip(problems, repeat(0))
        results = list(starmap(self._solve, begun))
        solutions, certificates, steps = map(list, zip(*results, strict=True))

        self._keep(OneVsOne.of_pairs(kernel, points, classes, label, pairs, solutions))
        self.classes_, self.class_weight_, self.n_iter_ = classes, class_weight, np.array(steps)
        self.certificate_ = certificates if len(classes) > 2 else certificates[0]
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The score f(x) of each row. With more classes, see `decision_function_shape`."""
        points = self._read_new(X)
        return self.functions_.decision_function(points, self.decision_function_shape)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row: the sign of the score or, with more classes, the most votes."""
        points = self._read_new(X)
        return self.functions_.predict(points, self.break_ties)

    def _check_options(self) -> None:
        require_positive("C", self.C, C_REMEDY, infinite=True)
        if self.probability not in (False, "deprecated"):  # the second is scikit-learn's default
            raise ValueError(
                "probability=True is not supported, because a score is no probability. Use "
                "sklearn.calibration.CalibratedClassifierCV(svmlib.SVC(), ensemble=False)."
            )
        if self.decision_function_shape not in ("ovr", "ovo"):
            shape = self.decision_function_shape
            raise ValueError(f'Unknown decision_function_shape {shape!r}. Use "ovr" or "ovo".')
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError('break_ties must be False when decision_function_shape is "ovo".')
