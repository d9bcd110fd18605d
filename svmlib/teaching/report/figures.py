"""The figures that a project's notebook and its report share."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.metrics import confusion_matrix

from svmlib import plot


def tried(search: Any) -> pd.DataFrame:
    """The numbers that define each of a search's candidates, which may be whole models."""
    params = [p["model"].get_params() if "model" in p else p for p in search.cv_results_["params"]]
    return pd.DataFrame(params).select_dtypes("number").rename(columns=lambda k: k.split("__")[-1])


def search_figure(search: Any) -> Axes:
    """The cross-validated score of each C and gamma at the chosen ε, with the choice framed."""
    cells, best = tried(search), search.best_index_
    rest = cells.drop(columns=["C", "gamma"])
    cells["score"] = search.cv_results_["mean_test_score"]
    grid = cells[rest.eq(rest.loc[best]).all(axis=1)].pivot_table("score", "C", "gamma")
    ax = plot.heat_map(grid, grid.index, grid.columns, plot.panels(size=(4.6, 3)))
    for text, ((i, j), score) in zip(ax.texts, np.ndenumerate(grid), strict=True):
        text.set_text(digits(-score) if score < 0 else f"{score:.3f}")  # an error comes negated
        if (grid.index[i], grid.columns[j]) == (cells.C[best], cells.gamma[best]):
            text.set_bbox({"fill": False, "edgecolor": plot.INK})
    ax.set_title("root mean squared error" if score < 0 else "balanced accuracy", fontsize=10)
    return ax


def errors_figure(y: pd.Series, predicted: pd.Series) -> Axes:
    """The confusion matrix or, if y holds floats, the residuals against the predictions."""
    if y.dtype.kind != "f":
        classes = in_order({*y, *predicted})
        return plot.confusion(confusion_matrix(y, predicted, labels=classes), classes)
    ax: Axes = plot.panels(size=(5.2, 3.4))
    ax.scatter(predicted, y - predicted, 12, plot.GREEN, alpha=min(0.8, 20 / len(y) ** 0.5), lw=0)
    ax.axhline(0, color=plot.INK, lw=0.8)
    ax.set_xlabel(f"predicted {y.name}", parse_math=False)
    ax.set_ylabel("residual: true − predicted")
    return ax


def in_order(classes: set[str]) -> list[str]:
    """The labels sorted, numbers by their value."""
    labels = pd.Series(sorted(classes))
    return labels[pd.to_numeric(labels, errors="coerce").sort_values(kind="stable").index].tolist()


def digits(value: float) -> str:
    """A quantity to three significant digits, or to the whole number."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}".rstrip(".")
