"""The optimum according to clarabel, a general QP solver that shares nothing with svmlib."""

import clarabel
import numpy as np
from scipy import sparse


def minimise(curvature, cost, A, bound):
    """The least ½ Σ curvature v² + cost·v subject to A v <= bound; inf if there is no such v."""
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
    P, cones = sparse.diags_array(curvature).tocsc(), [clarabel.NonnegativeConeT(len(bound))]
    found = clarabel.DefaultSolver(P, cost, sparse.csc_array(A), bound, cones, settings).solve()
    if "PrimalInfeasible" in str(found.status):
        return np.inf
    assert "Solved" in str(found.status), found.status
    return found.obj_val


def svm_optimum(features, y, C):
    """The least ½‖w‖² + Σ C hinge, from the primal. C is a number or one for each row."""
    # Rotate and rescale w, so that clarabel sees columns of length 1 whatever the units.
    U, s, _ = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    U, s, n = U[:, s > 1e-13 * s[0]], s[s > 1e-13 * s[0]], len(y)
    if np.all(np.isinf(C)):
        unit = s.max(initial=1e-100) ** -2
        margins = y[:, None] * np.c_[U, np.ones(n)]
        return unit * minimise(np.r_[s**-2 / unit, 0], np.zeros(len(s) + 1), -margins, -np.ones(n))
    unit = np.max(C)
    shrink = np.minimum(s * np.sqrt(unit), 1)
    margins = y[:, None] * np.c_[U * shrink, np.ones(n)]
    A = -sparse.block_array([[margins, sparse.eye_array(n)], [None, sparse.eye_array(n)]])
    curvature = np.r_[(shrink / s) ** 2 / unit, np.zeros(n + 1)]
    cost = np.r_[np.zeros(len(s) + 1), C * np.ones(n) / unit]
    return unit * minimise(curvature, cost, A, np.r_[-np.ones(n), np.zeros(n)])


def features_of(K):
    """Rows whose inner products are the Gram matrix K."""
    values, vectors = np.linalg.eigh(K)
    return vectors * np.sqrt(values.clip(0))


def rbf(X, Z, gamma):
    """The RBF Gram matrix, by subtracting every pair."""
    return np.exp(-gamma * ((X[:, None] - Z[None]) ** 2).sum(axis=2))


def clouds(seed, n=60, d=2, gap=1.0):
    """Two Gaussian clouds with alternating labels."""
    y = np.resize([-1.0, 1.0], n)
    return np.random.default_rng(seed).normal(size=(n, d)) + gap * y[:, None] / 2, y
