"""Merge equal points with equal targets. Gain: 3 times on 700 rows that come three times each."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmlib.arrays import Array, Indices, Points, is_sparse
from svmlib.kernels import LARGEST
from svmlib.problem import Problem, Solution


def find_twins(X: Points, p: Array) -> tuple[Indices, Indices]:
    """One row for each set of points with equal X and p, and each point's place in that list."""
    everyone = np.arange(len(X))
    if not (isinstance(X, np.ndarray) or is_sparse(X)):  # only a user's kernel knows its objects
        return everyone, everyone
    # Sorting by any lopsided sum of the features makes twins neighbours. BLAS would not do: it
    # rounds equal rows differently.
    table = X[:, None] if X.ndim == 1 else X
    lopsided = np.sin(np.arange(table.shape[1]) + 1.0)
    key = table @ lopsided if is_sparse(X) else np.einsum("ij,j->i", table, lopsided)
    order = np.lexsort((p, key))
    twin = (key[order[1:]] == key[order[:-1]]) & (p[order[1:]] == p[order[:-1]])
    if not twin.any():
        return everyone, everyone
    twin[twin] = (table[order[1:][twin]] != table[order[:-1][twin]]).sum(axis=1) == 0
    return order[np.append(True, ~twin)], np.append(0, np.cumsum(~twin))[np.argsort(order)]


def merging_twins(problem: Problem, solve: Callable[[Problem], Solution]) -> Solution:
    """Solve with one point for each set of twins, in the sum of their boxes, and share it out."""
    X, p, lo, hi = problem.X, problem.p, problem.lo, problem.hi
    first, group = find_twins(X, p)
    if len(first) == len(X):
        return solve(problem)

    def merged(values: Array) -> Array:
        return np.bincount(group, values).astype(np.float64)

    start = None if problem.start is None else merged(problem.start)
    fewer = replace(problem, X=X[first], p=p[first], lo=merged(lo), hi=merged(hi), start=start)
    found = solve(fewer)
    # As a share of its box, a multiplier at an end lands exactly there. A hard margin has no end.
    end = np.where(found.a[group] > 0, hi, lo).clip(-LARGEST, LARGEST)
    filled = np.divide(found.a, merged(end), out=np.zeros(len(first)), where=found.a != 0)
    return replace(found, a=filled[group] * end)
