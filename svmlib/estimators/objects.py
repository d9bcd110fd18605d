"""Points that only the user's own kernel understands: texts, tables, images, row numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing, indexable

from svmlib.arrays import Array, Indices, Points, is_sparse, spans
from svmlib.explicit import worth_writing_out
from svmlib.kernels import TILE_WIDTH, Custom, Kernel, Linear, Precomputed, as_gram
from svmlib.solvers.speedups.twins import find_twins
from svmlib.solvers.speedups.working_sets import MAX_BLOCK

WIDE = 30
"""With fewer rows than this for each feature, an RBF Gram matrix is worth storing for reuse."""


class Objects:
    """A collection of any kind, from which the solver can take rows as if it were an array."""

    def __init__(self, collection: Any) -> None:
        (self.collection,) = indexable(collection)

    def __len__(self) -> int:
        has_shape = hasattr(self.collection, "shape")
        return int(self.collection.shape[0]) if has_shape else len(self.collection)

    def __getitem__(self, rows: Indices | slice) -> "Objects":
        return Objects(_safe_indexing(self.collection, np.arange(len(self))[rows]))


def unwrap(points: Points) -> Any:
    """The points in the kind of collection that the user gave."""
    return points.collection if isinstance(points, Objects) else points


@dataclass(frozen=True)
class OnObjects(Kernel):
    """A function of two collections, as a kernel on `Objects`."""

    function: Any

    def __call__(self, X: Points, Z: Points) -> Array:
        return as_gram(self.function(unwrap(X), unwrap(Z)), len(X), len(Z))


def is_wide(X: Points) -> bool:
    """Whether fits on these rows should share one RBF Gram matrix."""
    return bool(len(X) <= WIDE * X.shape[1])


def stored(kernel: Kernel, points: Points) -> tuple[Kernel, Points]:
    """The Gram matrix, as a kernel on row numbers that twins share. If too large, no change."""
    if len(points) > MAX_BLOCK:
        return kernel, points
    first, numbers = find_twins(points, np.zeros(len(points)))
    distinct = points[first]
    if is_sparse(points):  # a sparse product takes several times the room of its result
        K = np.vstack([kernel(distinct[part], distinct) for part in spans(len(first), TILE_WIDTH)])
    else:
        K = kernel(distinct, distinct)
    return Precomputed(K, kernel.proven), numbers


def evaluated(kernel: Kernel, points: Points) -> tuple[Kernel, Points]:
    """Compute a costly kernel once for all pairs: the user's own, or one on sparse rows."""
    costly = isinstance(kernel, OnObjects | Custom)
    if is_sparse(points) and not isinstance(kernel, Linear):
        costly = not worth_writing_out(kernel, points, np.inf)
    return stored(kernel, points) if costly else (kernel, points)
