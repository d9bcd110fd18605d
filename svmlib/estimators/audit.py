"""Judge a fitted estimator, ours or scikit-learn's, from its public attributes and the data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.utils.validation import check_is_fitted

from svmlib.arrays import Array, Indices, Points, dense, is_filled
from svmlib.certificate import Certificate, judge
from svmlib.estimators.base import KernelMachine
from svmlib.estimators.classes import label_and_cost, pair_rows, slots
from svmlib.estimators.inputs import read_kernel, read_points, read_targets, read_weights
from svmlib.estimators.objects import evaluated
from svmlib.estimators.sparse import Sparse
from svmlib.kernels import Linear
from svmlib.problem import Problem, Solution, classification, one_class, regression


def certify(
    model: Any, X: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
) -> Certificate | list[Certificate]:
    """Recompute the certificate of a fitted SVC, SVR or OneClassSVM from its training data.

    The model may be svmlib's or scikit-learn's. With more than two classes the result is a list
    with one certificate for each pair, in the order of ``model.intercept_``.
    """
    if isinstance(model, BaseEstimator):
        check_is_fitted(model)
    model = getattr(model, "best_estimator_", model)  # a search stands for its refit
    if not hasattr(model, "dual_coef_") or type(model).__name__.startswith("Nu"):
        raise ValueError(
            f"Cannot certify a {type(model).__name__}. Pass an SVC, SVR or OneClassSVM; from a "
            "pipeline, pass its last step and the transformed X. A Model has its "
            "own .certificate."
        )
    points = read_points(model, X, reset=False)
    weight = read_weights(sample_weight, len(points))
    # scikit-learn ignores the weights when it works out gamma="scale".
    ours = isinstance(model, KernelMachine)
    kernel, points = read_kernel(model, points, weight if ours else np.ones(len(points)))
    rows = np.flatnonzero(weight)
    a = np.zeros((model.dual_coef_.shape[0], len(points)))
    a[:, support_rows(model, points, rows)] = dense(model.dual_coef_)
    kernel, points = evaluated(kernel, points)

    if is_classifier(model):
        y, classes = read_targets(y, len(points)), model.classes_
        unseen = ~np.isin(y, classes) & (weight > 0)
        model_weights = model.class_weight if isinstance(model.class_weight, dict) else {}
        if any(model_weights.get(each) != 0 for each in np.unique(y[unseen])):
            raise ValueError(
                f"y holds labels that the model has not seen: {np.unique(y[unseen])[:5]}. "
                "Pass the training labels exactly as they were given to fit."
            )
        label, C = label_and_cost(y, weight, classes, model.class_weight_, model.C)
        found = [
            judge_function(
                model, k, classification(kernel, points[at], sign, C[at]), a[slots(label[at]), at]
            )
            for k, (at, sign) in enumerate(pair_rows(label, len(classes)))
        ]
        return found if len(classes) > 2 else found[0]
    if is_regressor(model):
        y = read_targets(y, len(points), np.float64)
        problem = regression(kernel, points[rows], y[rows], model.C * weight[rows], model.epsilon)
        return judge_function(model, 0, problem, np.r_[a[0, rows].clip(0), a[0, rows].clip(max=0)])
    problem = one_class(kernel, points[rows], weight[rows], model.nu)
    return judge_function(model, 0, problem, a[0, rows])


def support_rows(model: Any, X: Points, weighted: Indices) -> Indices:
    """The rows of X that are the model's support vectors."""
    support: Indices = model.support_
    vectors = model.support_vectors_
    # scikit-learn numbers its support vectors after it has dropped the rows without weight.
    numbering = np.arange(len(X)) if isinstance(model, KernelMachine) else weighted
    if support.max(initial=0) >= len(numbering) or (
        isinstance(X, np.ndarray | Sparse)
        and vectors.shape[0]
        and (Sparse(X[numbering[support]]) - Sparse(vectors)).count_nonzero()
    ):
        raise ValueError(
            "X does not hold the model's support vectors where support_ says. Pass the training "
            "data and weights exactly as they were given to fit."
        )
    return numbering[support]


def judge_function(model: Any, index: int, problem: Problem, a: Array) -> Certificate:
    """The certificate of the model's function number `index`, whose multipliers are a."""
    if isinstance(model, KernelMachine):
        w = model.functions_.weights.get(index)
    else:
        has_w = isinstance(problem.kernel, Linear) and is_filled(problem.X)
        w = dense(model.coef_)[index] if has_w else None
    return judge(problem, Solution(a, float(model.intercept_[index]), w))
