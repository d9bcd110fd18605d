"""Judge a fitted estimator, ours or scikit-learn's, from its public attributes and the data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier, is_regressor
from sklearn.utils.validation import check_is_fitted

from svmlib.arrays import Array, Indices, Points
from svmlib.certificate import Certificate, judge
from svmlib.estimators.base import KernelMachine
from svmlib.estimators.inputs import read_kernel, read_points, read_targets, read_weights
from svmlib.estimators.svc import label_and_cost, pair_problems
from svmlib.kernels import Linear
from svmlib.problem import Problem, Solution, one_class, regression


def certify(
    model: Any, X: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
) -> Certificate | list[Certificate]:
    """Recompute the certificate of a fitted SVC, SVR or OneClassSVM from its training data.

    The model may be svmlib's or scikit-learn's. With more than two classes the result is a list
    with one certificate for each pair, in the order of ``model.intercept_``.
    """
    if hasattr(model, "fit"):
        check_is_fitted(model)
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
    a = np.zeros((len(model.dual_coef_), len(points)))
    a[:, support_rows(model, points, rows)] = model.dual_coef_

    if is_classifier(model):
        y, classes = read_targets(y, len(points)), model.classes_
        label, C = label_and_cost(y, weight, classes, model.class_weight_, model.C)
        pairs = enumerate(pair_problems(kernel, points, label, C, len(classes)))
        found = [judge_function(model, k, pair, a[slots, at]) for k, (at, slots, pair) in pairs]
        return found if len(classes) > 2 else found[0]
    if is_regressor(model):
        y = read_targets(y, len(points)).astype(np.float64)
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
        vectors.size and not np.array_equal(X[numbering[support]], vectors)
    ):
        raise ValueError(
            "X does not hold the model's support vectors where support_ says. Pass the training "
            "data and weights exactly as they were given to fit."
        )
    return numbering[support]


def judge_function(model: Any, index: int, problem: Problem, a: Array) -> Certificate:
    """The certificate of the model's function number `index`, whose multipliers are a."""
    X, b = problem.X, float(model.intercept_[index])
    if isinstance(problem.kernel, Linear):
        w = model.coef_[index]
        return judge(problem, Solution(a, b, X @ w + b, w))
    return judge(problem, Solution(a, b, problem.kernel.weighted_sum(X, X[a != 0], a[a != 0]) + b))
