"""Sparse rows give the model of the dense rows."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import svmlib
from tests.oracle import rbf, svm_optimum


def counts(n, d, classes=2, seed=0):
    """Like word counts: a few common columns and many rare ones, some empty rows, some repeated."""
    rng, y = np.random.default_rng(seed), np.arange(n) % classes
    rate = 1 / np.arange(1, d + 1) * rng.uniform(0.2, 1.8, (classes, d))
    X = rng.poisson(rate[y]).astype(float)
    X[:3], X[-6:] = 0, X[3:9]
    return X, y


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


@pytest.mark.parametrize("d", [6, 400])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid"])
@pytest.mark.parametrize("name", ["SVC", "SVR", "OneClassSVM"])
def test_either_form_gives_scikit_learns_model_and_predicts_on_the_other(name, kernel, d):
    (X, y), new = counts(90, d, classes=3), counts(20, d, seed=1)[0]
    options = {"kernel": kernel} | ({"gamma": 1e-3} if kernel == "sigmoid" else {})
    expected = scores(getattr(svm, name)(tol=1e-9, **options).fit(X, y), new)
    for form in (sparse.csr_array, np.asarray):
        model = getattr(svmlib, name)(**options).fit(form(X), y)
        for other in (sparse.csr_array, np.asarray):
            # scikit-learn keeps its kernel values in float32.
            assert_allclose(scores(model, other(new)), expected, atol=1e-4, rtol=1e-4)
            proofs = np.ravel(svmlib.certify(model, other(X), y))
            assert all(proof.kkt_violation < 1e-8 * proof.unit for proof in proofs)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"])
@pytest.mark.parametrize("kind", ["array", "matrix"])
def test_every_format_and_a_small_integer_type(form, kind):
    X, y = counts(40, 50)
    given = getattr(sparse, f"{form}_{kind}")((20 * X).astype(np.uint8))
    model, expected = svmlib.SVC().fit(given, y), svmlib.SVC().fit(20 * X, y)
    assert_allclose(model.decision_function(given), expected.decision_function(20 * X), atol=1e-9)
    assert_array_equal(model.support_vectors_.toarray(), expected.support_vectors_)


def test_an_entry_that_is_stored_twice_is_its_sum_and_the_users_array_is_untouched():
    X = sparse.csr_array(([1.0, 2, 1, 0], [1, 1, 0, 1], [0, 2, 4]), shape=(2, 60))
    model = svmlib.SVC(kernel="linear", C=np.inf).fit(X, [1, -1])  # (0, 3) against (1, 0)
    assert_allclose(model.coef_[0, :3], [-0.2, 0.6, 0])
    assert X.data.tolist() == [1, 2, 1, 0]


def test_a_column_far_from_zero_costs_the_rbf_kernel_no_digits():
    X, y = counts(60, 200)
    X[::2, 7] += 1.7e9
    model = svmlib.SVC(gamma=0.1).fit(sparse.csr_array(X), y)
    expected = svm.SVC(kernel="precomputed", tol=1e-9).fit(K := rbf(X, X, 0.1), y)
    assert_allclose(model.decision_function(X), expected.decision_function(K), atol=1e-6)


def test_an_unscaled_column_beside_sparse_ones_costs_a_linear_fit_no_digits():
    X, y = counts(200, 300)
    X[:, 0] = 1e6 + 1e5 * np.random.default_rng(0).random(200)
    proof = svmlib.SVC(kernel="linear").fit(sparse.csr_array(X), y).certificate_
    assert proof.optimal and proof.primal == pytest.approx(svm_optimum(X, 2.0 * y - 1, 1), rel=1e-7)


def test_a_data_frame_of_sparse_columns():
    X, y = counts(40, 200)
    model = svmlib.SVC().fit(pd.DataFrame(X).astype(pd.SparseDtype(float, 0)), y)
    assert_allclose(model.decision_function(X), svmlib.SVC().fit(X, y).decision_function(X))


def test_scale_counts_the_zeros_and_the_weights():
    (X, y), weight = counts(60, 200), np.arange(60) % 3
    found = svmlib.SVC().fit(sparse.csr_array(X), y, weight).gamma_
    assert found == pytest.approx(1 / (200 * X.repeat(weight, axis=0).var()), rel=1e-12)
    assert svmlib.SVC().fit(sparse.csr_array(np.full((60, 3), 0.1)), y).gamma_ == 1


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_five_million_columns_are_never_made_dense(kernel):
    X, y = counts(300, 400)
    wide = sparse.hstack([sparse.csr_array(X), sparse.csr_array((300, 5_000_000))])  # 12 GB dense
    tracemalloc.start()
    model = svmlib.SVC(kernel=kernel, gamma=0.1).fit(wide, y)
    found, proof = model.decision_function(wide), svmlib.certify(model, wide, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert proof.optimal and peak < 500e6 and len(pickle.dumps(model)) < 1e6
    assert_allclose(found, clone(model).fit(X, y).decision_function(X), atol=1e-9)


def test_rows_past_one_block_and_the_weights_of_each_pair():
    X, y = counts(2700, 300, classes=3)
    model = svmlib.SVC(kernel="linear", C=0.1).fit(sparse.csr_array(X), y)
    assert all(proof.optimal for proof in model.certificate_)
    assert_allclose(model.coef_, clone(model).fit(X, y).coef_, atol=1e-8)


@pytest.mark.parametrize("d", [6, 400])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_scikit_learns_sparse_fit_is_judged(kernel, d):
    X, y = counts(90, d)
    X = sparse.csr_matrix(X)
    theirs = svmlib.certify(svm.SVC(kernel=kernel, tol=1e-8).fit(X, y), X, y)
    assert theirs.primal == pytest.approx(svmlib.SVC(kernel=kernel).fit(X, y).certificate_.dual)
    with pytest.raises(ValueError, match="training data"):
        svmlib.certify(svm.SVC(kernel=kernel).fit(X, y), 2 * X, y)


def test_a_search_takes_sparse_rows_or_learns_a_vocabulary_in_each_fold():
    X, y = counts(90, 200)
    texts = [" ".join(f"word{j}" for j in np.flatnonzero(row)) for row in X]
    grid = {"Cs": [1, 10], "gammas": [0.1, "scale"], "cv": 3}
    as_dense, as_sparse = (svmlib.SVCCV(**grid).fit(each, y) for each in (X, sparse.coo_array(X)))
    assert_allclose(as_sparse.scores_, as_dense.scores_)
    ours = svmlib.SVCCV(**grid, preprocessor=TfidfVectorizer()).fit(texts, y)
    pipeline = make_pipeline(TfidfVectorizer(), svm.SVC(tol=1e-8))
    theirs = GridSearchCV(pipeline, {"svc__C": [1, 10], "svc__gamma": [0.1, "scale"]}, cv=3)
    means = [each.cv_results_["mean_test_score"] for each in (ours, theirs.fit(texts, y))]
    assert_allclose(*means)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda X: np.where(X == 2, np.nan, X),
        lambda X: np.where(X == 2, np.inf, X),
        lambda X: X * 1e200,
        lambda X: X[:0],
        lambda X: X[:, :7],
    ],
)
def test_bad_sparse_input_gets_the_error_of_dense_input(spoil):
    X, y = counts(30, 200)
    errors = []
    for form in (np.asarray, sparse.lil_array):
        with pytest.raises(ValueError) as error:
            svmlib.SVC(gamma=1).fit(form(X), y).predict(form(spoil(X)))
        errors.append(str(error.value))
    assert errors[0] == errors[1]
