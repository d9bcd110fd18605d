"""The model that the book compares SVMs with."""

from typing import Any


def logistic_regression(C: float, **options: Any) -> Any:
    """scikit-learn's ``LogisticRegression`` with the objective ½‖w‖² + C Σ logistic loss."""
    from sklearn.linear_model import LogisticRegression  # here: the package needs NumPy alone

    model = LogisticRegression(**options)
    # From 1.10 on, scikit-learn weighs the penalty by alpha = 1 / C, and warns about C.
    strength = {"alpha": 1 / C} if "alpha" in model.get_params() else {"C": C}
    return model.set_params(**strength)
