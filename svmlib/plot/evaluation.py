"""How well a model does: grids of scores, and its mistakes."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmlib.plot.style import INK, panels

__all__ = ["heat_map"]


def heat_map(scores: ArrayLike, Cs: ArrayLike, gammas: ArrayLike, ax: Axes | None = None) -> Axes:
    """Scores with one row per C and one column per gamma, each written in its cell.

    The first C is at the bottom, and a darker cell has a higher score.
    """
    scores, Cs, gammas = np.asarray(scores, dtype=np.float64), np.ravel(Cs), np.ravel(gammas)
    if scores.shape != (len(Cs), len(gammas)):
        raise ValueError(
            f"scores has shape {scores.shape}, but there are {len(Cs)} values of C and "
            f"{len(gammas)} of gamma. Give one row per C and one column per gamma."
        )
    ax = ax or panels()
    image = ax.imshow(scores, origin="lower", aspect="auto", cmap="Greens")
    # Stretching the scale past both ends keeps every cell light enough for dark text.
    spread = np.ptp(scores) or 1.0
    image.set_clim(scores.min() - 0.05 * spread, scores.max() + 0.6 * spread)
    for (row, column), score in np.ndenumerate(scores):
        ax.text(column, row, f"{score:.2f}", ha="center", va="center", color=INK, fontsize=9)
    ax.set_xticks(range(len(gammas)), [f"{gamma:.3g}" for gamma in gammas])
    ax.set_yticks(range(len(Cs)), [f"{C:g}" for C in Cs])
    ax.set(xlabel=r"$\gamma$", ylabel="$C$")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax
