"""The model that the book compares SVMs with."""

from typing import Any


def logistic_regression(C: float, **options: Any) -> Any:
    """scikit-learn's ``LogisticRegression`` with the objective ½‖w‖² + C Σ logistic loss.

    scikit-learn 1.9 takes `C`. From 1.10 it takes ``alpha = 1 / C``.
    """
    from sklearn import linear_model  # here, so that the package loads with NumPy alone

    model = linear_model.LogisticRegression(**options)
    return model.set_params(**({"alpha": 1 / C} if "alpha" in model.get_params() else {"C": C}))
