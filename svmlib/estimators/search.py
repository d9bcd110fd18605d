"""Choose C and gamma by cross-validation, without repeating work from one fit to the next."""

from collections.abc import Callable, Iterator
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import check_scoring
from sklearn.model_selection import StratifiedGroupKFold, check_cv
from sklearn.pipeline import make_pipeline
from sklearn.utils import Tags, _safe_indexing, get_tags
from sklearn.utils.validation import check_is_fitted

from svmlib.arrays import Array, Indices, Points, require_positive
from svmlib.estimators.classes import weigh_classes
from svmlib.estimators.folds import Fold, Pool, Scorer, score_folds
from svmlib.estimators.inputs import read_gamma, read_labels, read_points, read_weights
from svmlib.estimators.objects import Objects
from svmlib.estimators.svc import SVC
from svmlib.kernels import RBF

Split = tuple[Indices, Indices]


class SVCCV(ClassifierMixin, BaseEstimator):
    """An RBF `SVC` whose C and gamma are chosen by cross-validation, as ``GridSearchCV`` would.

    It computes one Gram matrix for each gamma (with a preprocessor, for each fold too), unless that
    would pass 200 MB. Each C starts from the multipliers of the last, and the folds take their SMO
    steps side by side. A fit that is only scored may stop at scikit-learn's default tolerance, so
    a test point that lies almost on the boundary may fall on the other side. The refit is an
    ordinary `SVC`.

    Args:
        Cs: The values of C to try.
        gammas: The values of gamma to try. "scale" and "auto" are worked out in each fold. The
            default is 0.1, 1 and 10 times the "scale" of all rows.
        cv: A number of stratified folds, a splitter, or a list of (train, test) row numbers.
        scoring: A scorer or its name, such as "balanced_accuracy". The default is accuracy. A
            function gets a model that can only predict, and the prepared test rows as arrays.
        class_weight: As for `SVC`.
        preprocessor: A transformer, such as ``StandardScaler()``. It is fitted anew to the
            training rows of each fold, so that nothing leaks from the test rows.
        refit: A function that picks the row of `cv_results_` to refit, in place of the best mean.
        verbose: Print a line for each fold and gamma.

    Attributes:
        scores_: The score for each C, gamma and fold, in the order of `Cs_` and `gammas_`.
        Cs_: The values of C that were tried.
        gammas_: The values of gamma that were tried.
        cv_results_: The same scores in ``GridSearchCV``'s table, without its times.
        best_index_: The best row of that table.
        best_params_: The "C" and "gamma" with the best mean score. A tie goes to the first C.
        best_score_: That mean. It is optimistic, since it was picked as the best.
        best_estimator_: The refit to all rows: an `SVC`, in a pipeline with any preprocessor.
        certificate_: Its certificate.
        classes_: The labels, sorted.
    """

    def __init__(
        self,
        *,
        Cs: ArrayLike = (0.1, 1, 10, 100),
        gammas: ArrayLike | None = None,
        cv: Any = 5,
        scoring: Any = None,
        class_weight: dict[Any, float] | str | None = None,
        preprocessor: Any = None,
        refit: Callable[[dict[str, Any]], int] | None = None,
        verbose: bool = False,
    ) -> None:
        self.Cs, self.gammas, self.cv, self.scoring = Cs, gammas, cv, scoring
        self.class_weight, self.preprocessor, self.verbose = class_weight, preprocessor, verbose
        self.refit = refit

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        first = self.preprocessor if isinstance(self.preprocessor, BaseEstimator) else SVC()
        tags.input_tags = get_tags(first).input_tags
        return tags

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Score every C and gamma on every fold, and refit the best. `groups` goes to the splitter.

        If there are groups and `cv` is a number, the folds keep each group together. A row's weight
        counts in the SVM's fit and in the score, but not in the preprocessor's fit. A scoring
        function must then take `sample_weight` too.
        """
        self._check_options()
        rows = numeric(X) if self.preprocessor is None else Objects(X).collection
        y = read_labels(y, len(Objects(rows)))
        weight = read_weights(sample_weight, len(y))
        weigh_classes(y, weight, self.class_weight)  # refuses a single class
        Cs, gammas = read_grid("Cs", self.Cs), self._gammas(rows, y, weight)
        splits, rising = read_splits(self.cv, X, y, groups, weight), np.argsort(Cs)

        scores = np.empty((len(Cs), len(gammas), len(splits)))
        found = score_folds(self._folds(rows, y, weight, gammas, splits), np.sort(Cs))
        for (j, k), by_C in zip(np.ndindex(scores.shape[1:]), found, strict=True):
            scores[rising, j, k] = by_C
            if self.verbose:
                place = f"gamma {j + 1} of {len(gammas)}, fold {k + 1} of {len(splits)}"
                print(f"{place}: best score {max(by_C):.3f}", flush=True)

        results = tabulate(Cs, gammas, scores)
        index = int(self.refit(results) if self.refit else results["rank_test_score"].argmin())
        svc = SVC(class_weight=self.class_weight, **results["params"][index])
        if self.preprocessor is None:
            best = svc.fit(X, y, weight)
        else:
            best = make_pipeline(clone(self.preprocessor), svc)
            svc.fit(best[0].fit_transform(X, y), y, weight)

        self.Cs_, self.gammas_, self.scores_, self.cv_results_ = Cs, gammas, scores, results
        self.best_index_, self.best_params_ = index, results["params"][index]
        self.best_score_, self.n_splits_ = float(results["mean_test_score"][index]), len(splits)
        self.best_estimator_ = best
        self.certificate_, self.classes_ = svc.certificate_, svc.classes_
        return self

    @property
    def n_features_in_(self) -> int:
        """The number of columns of X."""
        return int(self.best_estimator_.n_features_in_)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        """Their names, if X had any."""
        return self.best_estimator_.feature_names_in_

    def decision_function(self, X: Any) -> Array:
        """The best estimator's scores."""
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.decision_function(X)

    def predict(self, X: Any) -> NDArray[Any]:
        """The best estimator's classes."""
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.predict(X)

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The best estimator's score, by the measure that was tuned."""
        check_is_fitted(self, "best_estimator_")
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return float(check_scoring(SVC(), self.scoring)(self.best_estimator_, X, y, **weights))

    def _check_options(self) -> None:
        if isinstance(self.scoring, list | tuple | set | dict):
            raise ValueError(f"scoring must be one measure to tune, got {self.scoring}. Pick one.")
        if not (self.refit is None or callable(self.refit)):
            raise ValueError(f"refit is {self.refit!r}. Give a function of cv_results_, or None.")
        if self.preprocessor is not None and not hasattr(self.preprocessor, "transform"):
            raise ValueError(
                f"preprocessor must be a transformer, but {self.preprocessor!r} has no transform. "
                'For a rare class, set class_weight="balanced" in place of a resampler.'
            )

    def _gammas(self, X: Any, y: NDArray[Any], weight: Array) -> NDArray[Any]:
        if self.gammas is not None:
            return read_grid("gammas", self.gammas, ("scale", "auto"))
        points, _ = self._prepare(X, y, np.arange(len(y)))
        return np.array([0.1, 1, 10]) * read_gamma("scale", points, weight)

    def _prepare(self, X: Any, y: NDArray[Any], train: Indices) -> tuple[Points, Any]:
        """The training rows as the SVM sees them, and any preprocessor, fitted to them alone."""
        if self.preprocessor is None:
            return X[train], None
        step = clone(self.preprocessor)
        return numeric(step.fit_transform(_safe_indexing(X, train), y[train])), step

    def _folds(
        self, X: Any, y: NDArray[Any], weight: Array, gammas: NDArray[Any], splits: list[Split]
    ) -> Iterator[Fold]:
        """Each split for one gamma after another."""
        # Folds that train on most of the same rows share one pool of them all.
        share = self.preprocessor is None and all(2 * len(train) >= len(y) for train, _ in splits)
        factors = self.class_weight
        if isinstance(factors, dict):  # a fold may lack all the classes that it names
            factors = dict.fromkeys(np.unique(y).tolist(), 1) | factors
        for gamma in gammas:
            same = share and not isinstance(gamma, str)
            shared = Pool(RBF(gamma), X, y, len(splits)) if same else None
            for train, test in splits:
                if shared:
                    pool, own, step = shared, weight * np.bincount(train, minlength=len(y)), None
                else:
                    (points, step), own = self._prepare(X, y, train), weight[train]
                    pool = Pool(RBF(read_gamma(gamma, points, own)), points, y[train], 1)
                yield Fold(pool, own, factors, partial(self._scorer, X, y, weight, test, step))

    def _scorer(self, X: Any, y: NDArray[Any], weight: Array, test: Indices, step: Any) -> Scorer:
        """The score on a fold's test rows, which go through its fitted preprocessor, if any."""
        X = X[test] if step is None else numeric(step.transform(_safe_indexing(X, test)))
        y, weights = y[test], {} if (weight == 1).all() else {"sample_weight": weight[test]}
        if self.scoring is None:  # scikit-learn's checks would take longer than a small fit
            return lambda model: np.average(model.predict(X) == y, weights=weight[test])
        scorer = check_scoring(SVC(), self.scoring)
        return lambda model: scorer(model, X, y, **weights)


def tabulate(Cs: Array, gammas: NDArray[Any], scores: Array) -> dict[str, Any]:
    """The scores for each C, gamma and fold, as the columns of `cv_results_`."""
    by_fold = scores.reshape(-1, scores.shape[2]).T
    means = by_fold.mean(axis=0)
    if np.isnan(means).all():
        raise ValueError(
            f"No C and gamma have a mean score, since fold {np.isnan(by_fold).sum(1).argmax() + 1} "
            "scores NaN. Its test rows may lack a class. Use fewer folds, or stratified ones."
        )
    return {
        "param_C": Cs.repeat(len(gammas)),
        "param_gamma": np.tile(gammas, len(Cs)),
        "params": [{"C": C, "gamma": gamma} for C in Cs.tolist() for gamma in gammas.tolist()],
        **{f"split{k}_test_score": fold for k, fold in enumerate(by_fold)},
        "mean_test_score": means,
        "std_test_score": by_fold.std(axis=0),
        "rank_test_score": rankdata(np.nan_to_num(-means, nan=np.inf), "min").astype(np.int32),
    }


def read_splits(cv: Any, X: Any, y: NDArray[Any], groups: Any, weight: Array) -> list[Split]:
    """The row numbers of each fold, for training and for testing."""
    splitter, rows = check_cv(cv, y, classifier=True), np.arange(len(y))
    if groups is not None and isinstance(cv, Integral | None):
        splitter = StratifiedGroupKFold(splitter.n_splits)
    # The comma makes a tuple a list of rows, and not an index for each axis.
    splits = [(rows[train,], rows[test,]) for train, test in splitter.split(X, y, groups)]
    if not splits:
        raise ValueError("cv gives no fold. Pass a number of folds, a splitter or a list.")
    for k, (train, test) in enumerate(splits, 1):
        if not weight[test].any() or (y[train] == y[train[:1]]).all():
            raise ValueError(
                f"Fold {k} of cv trains on the classes {np.unique(y[train])} and tests on "
                f"{np.count_nonzero(weight[test])} rows with any weight. It needs two classes and "
                "one row. Use stratified folds, or find more rows of the rarest class."
            )
    return splits


def numeric(X: Any) -> Points:
    """X as float64 rows, with the errors of `SVC`."""
    return read_points(SVC(), X, reset=True)


def read_grid(name: str, values: Any, words: tuple[str, ...] = ()) -> NDArray[Any]:
    """The values to try, as an array. Each is a positive number, or one of these words."""
    if np.ndim(values) != 1 or len(values) == 0:
        raise ValueError(f"{name} must be a list of numbers, got {values!r}. Try [0.1, 1, 10].")
    numbers = [value for value in values if value not in words]
    for value in numbers:
        require_positive(f"Each of {name}", value, f"Try {[0.1, 1, 10, *words]}.")
    return np.array(values, dtype=np.float64 if len(numbers) == len(values) else object)
