"""Fit and score the folds of a search, as many at a time as fit in memory."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmlib.arrays import Array, Indices, Points
from svmlib.estimators.classes import label_and_cost, pair_rows, weigh_classes
from svmlib.estimators.functions import OneVsOne
from svmlib.estimators.objects import is_wide, stored
from svmlib.kernels import RBF, Kernel
from svmlib.problem import Problem, Solution, classification
from svmlib.solvers.speedups.path import paths
from svmlib.solvers.speedups.side_by_side import ENTRIES, MOST

Path = tuple[Solution, ...]
Scorer = Callable[[OneVsOne], float]
"""Scores a model on the rows that one fold holds out."""


class Pool:
    """Rows that so many `folds` train on, at one gamma, with their Gram matrix if that pays."""

    def __init__(self, rbf: RBF, X: Array, y: NDArray[Any], folds: int) -> None:
        self.rbf, self.X, self.y, self.folds = rbf, X, y, folds
        pays = folds > 1 or is_wide(X)
        gram: tuple[Kernel, Points] = stored(rbf, X) if pays else (rbf, X)
        self.kernel, self._points = gram
        self._rows, self._taken = np.arange(len(X)), self._points

    def points(self, rows: Indices) -> Points:
        """These rows as the kernel takes them. Folds that ask in turn get the same object."""
        if not np.array_equal(rows, self._rows):
            self._rows, self._taken = rows, self._points[rows]
        return self._taken


class Fold:
    """One split of a pool, with a training `weight` for each row. `judge` makes its scorer."""

    def __init__(
        self, pool: Pool, weight: Array, class_weight: Any, judge: Callable[[], Scorer]
    ) -> None:
        self.pool, self.judge = pool, judge
        self.classes, factors = weigh_classes(pool.y, weight, class_weight)
        self.label, cost = label_and_cost(pool.y, np.ones(len(weight)), self.classes, factors, 1.0)
        self.pairs, self.cost = list(pair_rows(self.label, len(self.classes))), weight * cost

    def problem(self, pair: int) -> Problem:
        """The problem of one pair of classes at C = 1. A held-out row costs nothing."""
        rows, sign = self.pairs[pair]
        return classification(self.pool.kernel, self.pool.points(rows), sign, self.cost[rows])

    def scores(self, found: list[Path]) -> list[float]:
        """The score at each C, from the solutions that were `found` for each pair."""
        scorer, shared = self.judge(), (self.pool.rbf, self.pool.X, self.classes, self.label)
        by_C = map(list, zip(*found, strict=True))
        return [scorer(OneVsOne.of_pairs(*shared, self.pairs, each)) for each in by_C]


def score_folds(folds: Iterator[Fold], Cs: Array) -> Iterator[list[float]]:
    """For each fold, its score at each of these rising values of C."""
    for first in folds:
        X, sharing = first.pool.X, first.pool.folds
        size = sharing * max(ENTRIES // (len(X) ** 2 + X.size) // sharing, 1)
        batch = [first, *islice(folds, min(size, MOST) - 1)]
        # Pair by pair, so that problems on the same points come together.
        most = max(len(fold.pairs) for fold in batch)
        jobs = [(fold, pair) for pair in range(most) for fold in batch if pair < len(fold.pairs)]
        problems = (fold.problem(pair) for fold, pair in jobs)
        found = dict(zip(jobs, paths(problems, Cs), strict=True))
        for fold in batch:
            yield fold.scores([found.pop((fold, pair)) for pair in range(len(fold.pairs))])
