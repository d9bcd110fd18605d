"""Sparse rows, such as the word counts of texts. A kernel needs only their products and lengths."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from svmlib.arrays import FILLED, Array, spans
from svmlib.kernels import REMOTE, TILE, require_squarable


class Sparse(csr_array):
    """A SciPy array of sparse rows, with what the kernels ask of it."""

    def __len__(self) -> int:
        return int(self.shape[0])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_columns"}

    @cached_property
    def _columns(self) -> tuple[csr_array, Array, csr_array]:
        """A matrix that picks out the common columns, those columns in full, and all the others.

        Nearly all the work of a product lies in a few common words, and BLAS does that far faster.
        """
        common = np.bincount(self.indices, minlength=self.shape[1]) > FILLED * len(self) + 1
        numbering = np.ones(common.sum()), np.arange(common.sum()), np.append(0, common.cumsum())
        pick = csr_array(numbering, shape=(len(common), common.sum()))
        rest = csr_array(self.T)
        rest.data[np.repeat(common, np.diff(rest.indptr))] = 0
        rest.eliminate_zeros()
        return pick, (self @ pick).toarray().T, rest

    def squared_lengths(self) -> Array:
        """‖z‖² for each row z."""
        rows = np.repeat(np.arange(len(self)), np.diff(self.indptr))
        return np.bincount(rows, self.data**2, minlength=len(self)).astype(np.float64)

    def products(self, X: "Sparse") -> Array:
        """x·z for each row x of X and each row z of this array."""
        pick, common, rest = self._columns
        products: Array = (X @ rest).toarray()
        products += (X @ pick).toarray() @ common
        return products

    def squared_distances(self, X: "Sparse") -> Array:
        """‖x - z‖² = ‖x‖² + ‖z‖² - 2 x·z, for each row x of X and each row z of this array."""
        with np.errstate(over="ignore"):
            terms = X.squared_lengths()[:, None] + self.squared_lengths()
        require_squarable(terms.max(initial=0))
        distances = self.products(X)
        distances *= -2
        distances += terms
        # Centring would fill the zeros in. So where the terms cancel, subtract the rows directly.
        terms /= REMOTE
        i, j = np.divmod(np.flatnonzero(distances < terms), len(self))
        for part in spans(len(i), TILE * len(self) // (1 + self.nnz)):
            distances[i[part], j[part]] = (X[i[part]] - self[j[part]]).squared_lengths()
        return distances

    def variance(self, share: Array) -> float:
        """The variance of all entries, zeros included, if each row has this share of the weight."""
        filled, d = np.diff(self.indptr), self.shape[1]
        each = np.repeat(share, filled) / d
        first = self.data[0] if self.nnz == d * len(self) else 0.0  # a constant X is now 0
        mean = each @ (self.data - first)
        return float(each @ (self.data - first - mean) ** 2 + share @ (1 - filled / d) * mean**2)
