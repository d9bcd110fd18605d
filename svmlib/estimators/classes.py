"""From labels and weights to classes, their costs, and the rows of each pair of them."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.class_weight import compute_class_weight

from svmlib.arrays import Array, Indices


def weigh_classes(y: NDArray[Any], weight: Array, class_weight: Any) -> tuple[NDArray[Any], Array]:
    """The classes that carry any weight, and the factor on C of each."""
    classes, label = np.unique(y[weight > 0], return_inverse=True)
    factors = np.ones(len(classes))
    if class_weight == "balanced":
        totals = np.bincount(label, weight[weight > 0])
        factors = totals.mean() / totals
    elif class_weight is not None:
        named = np.unique(y)
        factors = compute_class_weight(class_weight, classes=named, y=y)[np.isin(named, classes)]
    if not np.all((factors >= 0) & (factors < np.inf)):
        raise ValueError(f"class_weight is {class_weight}. Give finite weights of zero or more.")
    if np.count_nonzero(factors) < 2:
        raise ValueError(
            f"y has only one class with any weight: {classes[factors > 0]}. "
            "Add rows of another class, or use svmlib.OneClassSVM."
        )
    return classes[factors > 0], factors[factors > 0]


def label_and_cost(
    y: NDArray[Any], weight: Array, classes: NDArray[Any], class_weight: Array, C: float
) -> tuple[Indices, Array]:
    """Each row's class number and its own C. A row without weight gets class number -1."""
    label = np.where(np.isin(y, classes) & (weight > 0), np.searchsorted(classes, y), -1)
    return label, C * np.where(label >= 0, weight * class_weight[label], 1)


def pair_rows(label: Indices, classes: int) -> Iterator[tuple[Indices, Array]]:
    """For each pair of classes: its rows, and their labels as -1 and +1."""
    for i, j in combinations(range(classes), 2):
        rows = np.flatnonzero((label == i) | (label == j))
        # As in scikit-learn, +1 is the second of two classes, but among more the first of a pair.
        yield rows, np.where(label[rows] == (j if classes == 2 else i), 1.0, -1.0)


def slots(label: Indices) -> Indices:
    """The row of `dual_coef_` for each point of a pair: the other class, not counting its own."""
    first, second = label.min(), label.max()
    return np.where(label == first, second - 1, first)
