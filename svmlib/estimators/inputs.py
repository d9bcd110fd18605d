"""Turn scikit-learn's arguments into the points, weights and kernel that a problem needs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d, validate_data

from svmlib.arrays import Array, Points
from svmlib.estimators.objects import Objects, OnObjects
from svmlib.estimators.sparse import Sparse
from svmlib.kernels import RBF, Kernel, Linear, Polynomial, Precomputed, Sigmoid

INFINITE = (np.inf, -np.inf)


def read_points(model: Any, X: Any, *, reset: bool) -> Points:
    """X as float64 rows, dense or sparse, or, for a kernel of the user's own, as it is."""
    if takes_objects(model.kernel, X):
        if len(getattr(X, "shape", ())) == 2:  # a table must keep its columns
            validate_data(model, X, reset=reset, skip_check_array=True)
        return Objects(X)
    if model.kernel == "precomputed":
        # A Gram matrix keeps float32, which tells Mercer's test how much rounding to expect.
        return validate_data(model, X, reset=reset, dtype=[np.float64, np.float32], order="C")
    X = validate_data(model, X, reset=reset, dtype=np.float64, order="C", accept_sparse="csr")
    if issparse(X):  # in a copy, since this puts its entries in order
        X = Sparse(X, copy=True)
        X.sum_duplicates()
    return X


def takes_objects(kernel: Any, X: Any) -> bool:
    """A plain function gets X as it is. A `Kernel` gets float64 rows, if that is what X holds."""
    if not isinstance(kernel, Kernel):
        return callable(kernel) and not isinstance(kernel, type)
    try:
        return not kernel.proven and np.asarray(X, dtype=np.float64).ndim != 2
    except (TypeError, ValueError):
        return not issparse(X)


def read_targets(y: ArrayLike | None, n: int, dtype: type | None = None) -> NDArray[Any]:
    """One label or value for each of n points."""
    if y is None:
        raise ValueError("This model requires y to be passed, but the target y is None.")
    targets: NDArray[Any] = column_or_1d(y, dtype=dtype, warn=True)
    if len(targets) != n:
        raise ValueError(f"X has {n} rows but y has {len(targets)}. Give one label per row.")
    if targets.dtype == object:
        known = all(np.isscalar(each) and each == each not in INFINITE for each in targets)
    else:
        known = targets.dtype.kind != "f" or bool(np.isfinite(targets).all())
    if not known:
        raise ValueError("y contains None, NaN or infinity. Drop the rows that have no target.")
    return targets


def read_labels(y: ArrayLike | None, n: int) -> NDArray[Any]:
    """One class for each of n points. Whole numbers or strings that repeat need no more checks."""
    labels = read_targets(y, n)
    if labels.dtype.kind not in "biuU" or 2 * len(np.unique(labels)) > n:
        check_classification_targets(labels)
    return labels


def read_weights(sample_weight: ArrayLike | None, n: int) -> Array:
    """One weight >= 0 for each of n points."""
    if sample_weight is None or np.isscalar(sample_weight):
        sample_weight = np.full(n, 1.0 if sample_weight is None else sample_weight)
    weight = np.asarray(sample_weight, dtype=np.float64)
    if weight.shape != (n,):
        raise ValueError(f"sample_weight has shape {weight.shape}. Give one weight per row: {n}.")
    if not (np.isfinite(weight).all() and weight.min() >= 0 and weight.any()):
        raise ValueError(
            f"sample_weight runs from {weight.min()} to {weight.max()}. "
            "Give finite weights of zero or more, not all of them zero."
        )
    return weight


def read_gamma(gamma: float | str, X: Points, weight: Array) -> float:
    """The number that `gamma` stands for."""
    if gamma == "auto":
        return float(1 / X.shape[1])
    if gamma == "scale":  # weighted, so that a weight of 2 and a repeated row give the same fit
        share = weight / weight.sum()
        if isinstance(X, Sparse):
            spread = X.shape[1] * X.variance(share)
        else:
            shifted = X - X[weight.argmax(), 0]  # a constant X is now 0
            shifted -= share @ shifted.mean(axis=1)
            spread = share @ np.vecdot(shifted, shifted)  # d times the variance
        return float(1 / spread) if spread else 1.0
    if isinstance(gamma, str):
        raise ValueError(f'Unknown gamma {gamma!r}. Use "scale", "auto" or a positive number.')
    return gamma


def read_kernel(model: Any, X: Points, weight: Array) -> tuple[Kernel, Points]:
    """The kernel that the model's parameters describe, and the training points as it sees them."""
    match model.kernel:
        case function if isinstance(X, Objects):
            return OnObjects(function), X
        case Kernel():
            return model.kernel, X
        case "linear":
            return Linear(), X
        case "rbf":
            return RBF(read_gamma(model.gamma, X, weight)), X
        case "poly":
            return Polynomial(model.degree, model.coef0, read_gamma(model.gamma, X, weight)), X
        case "sigmoid":
            return Sigmoid(read_gamma(model.gamma, X, weight), model.coef0), X
        case "precomputed":
            if X.shape[0] != X.shape[1]:
                raise ValueError(
                    f'With kernel="precomputed", X must be square, got shape {X.shape}. '
                    "Pass the Gram matrix of the training points."
                )
            return Precomputed(X), np.arange(len(X))
    raise ValueError(
        f'Unknown kernel {model.kernel!r}. Use "linear", "poly", "rbf", "sigmoid", "precomputed", '
        "a kernel object such as svmlib.RBF(gamma=1), or a function of two sets of points."
    )
