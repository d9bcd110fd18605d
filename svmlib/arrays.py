"""The array types of the package, and the checks that turn user input into them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Points = Any
"""What a kernel compares: rows of numbers or, for a kernel of your own, any objects."""
Number = int | float | np.integer | np.floating

FEW_ROWS = 9
"""Enough rows for a median that a wild cell or two cannot move."""
FILLED = 0.05
"""With more than this share of nonzero entries, columns are quicker to multiply in full."""


def is_sparse(X: Points) -> bool:
    """Whether X is one of SciPy's sparse arrays. Asking so needs no import of SciPy."""
    return hasattr(X, "toarray")


def is_filled(X: Points) -> bool:
    """Whether X is dense, or has so few zeros that it would take little more room if it were."""
    return not is_sparse(X) or X.nnz > FILLED * X.shape[0] * X.shape[1]


def dense(X: Points) -> Any:
    """X with its zeros written out."""
    return X.toarray() if is_sparse(X) else X


def squared_lengths(X: Points) -> Array:
    """‖x‖² for each row x of X."""
    return X.squared_lengths() if is_sparse(X) else np.vecdot(X, X, dtype=np.float64)


def spans(n: int, size: int) -> list[slice]:
    """Slices that cover n rows, `size` at a time."""
    return [slice(start, start + max(size, 1)) for start in range(0, n, max(size, 1))]


def central(X: Array) -> Array:
    """A point amid the rows of X: the median of a few. One wild cell would drag a mean away."""
    sample = np.sort(X[:: 1 + len(X) // FEW_ROWS], axis=0)
    return sample[len(sample) // 2]


def as_points(X: ArrayLike, features: int | None = None) -> Array:
    """X as a finite float64 array of shape (n, d), where d must equal `features` if given."""
    if is_sparse(X):
        raise ValueError("Sparse input needs svmlib.SVC. Use that, or pass X.toarray().")
    points = np.asarray(X, dtype=np.float64)
    if points.ndim != 2 or points.size == 0:
        raise ValueError(
            f"X must have one row per point and one column per feature, got shape {points.shape}. "
            "For a single feature use X.reshape(-1, 1), and for a single point [x]."
        )
    if features not in (None, points.shape[1]):
        raise ValueError(
            f"X has {points.shape[1]} features, but the model was fitted to {features}. "
            "Pass the same columns as in training."
        )
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        raise ValueError(
            f"X contains NaN or infinity: X[{row}, {column}] is {points[row, column]}. "
            "Drop such rows or fill in the missing values."
        )
    return points


def as_labelled(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Points (n, d) and their labels (n,), which must include both -1 and +1 and nothing else."""
    points, labels = as_points(X), np.asarray(y)
    if labels.shape != (len(points),):
        raise ValueError(
            f"X has {len(points)} rows but y has shape {labels.shape}. Give one label per row."
        )
    found = set(labels.tolist())
    if len(found) == 1:
        raise ValueError(f"y holds only one class, {found.pop()!r}. Add points of the other class.")
    if found != {-1, 1}:
        raise ValueError(
            f"Labels must be -1 and +1, got {sorted(found, key=str)[:5]}. "
            "Recode them, or use svmlib.SVC, which takes any labels."
        )
    return points, labels.astype(np.float64)


def require_finite(name: str, value: object, remedy: str) -> None:
    """Refuse a parameter that is not a finite number."""
    if not (isinstance(value, Number) and np.isfinite(value)):
        raise ValueError(f"{name} must be a finite number, got {value!r}. {remedy}")


def require_positive(name: str, value: object, remedy: str, *, infinite: bool = False) -> None:
    """Refuse a parameter that is not a positive number. Infinity passes only if `infinite`."""
    number = isinstance(value, Number) and value > 0
    if not number or (value == np.inf and not infinite):
        kind = "a positive number" if infinite else "a positive, finite number"
        raise ValueError(f"{name} must be {kind}, got {value!r}. {remedy}")
