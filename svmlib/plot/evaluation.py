"""How well a model does: grids of scores, and its mistakes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmlib.plot.style import GREEN, INK, panels


def heat_map(
    scores: ArrayLike, Cs: ArrayLike, gammas: ArrayLike, ax: Axes | None = None, digits: int = 2
) -> Axes:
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
        ax.text(
            float(column),
            float(row),
            f"{score:.{digits}f}",
            ha="center",
            va="center",
            color=INK,
            fontsize=9,
        )
    ax.set_xticks(range(len(gammas)), [f"{gamma:.3g}" for gamma in gammas])
    ax.set_yticks(range(len(Cs)), [f"{C:g}" for C in Cs])
    ax.set(xlabel=r"$\gamma$", ylabel="$C$")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax


def confusion(counts: ArrayLike, classes: Sequence[object], ax: Axes | None = None) -> Axes:
    """A confusion matrix: true classes in rows, predicted ones in columns, and zeros left blank."""
    counts, names = np.asarray(counts), [_short(name) for name in classes]
    longest, side = max(map(len, names)), 2.2 + 0.2 * len(names)
    ax = ax or panels(size=(side + 0.4 + 0.08 * longest, side + 0.05 * longest))
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    ax.imshow(np.sqrt(shares), cmap="Greens", vmin=0, vmax=1.8)  # the root shows rare mistakes
    for row, column in np.argwhere(counts):
        ax.text(
            float(column),
            float(row),
            counts[row, column],
            ha="center",
            va="center",
            color=INK,
            fontsize=9,
        )
    # Without parse_math=False, a name with two dollar signs would be set as mathematics.
    ax.set_xticks(range(len(names)), names, parse_math=False)
    ax.set_yticks(range(len(names)), names, parse_math=False)
    if longest > 2 and longest * len(names) > 20:
        for name in ax.get_xticklabels():
            name.set(rotation=45, ha="right", rotation_mode="anchor")
    ax.set(xlabel="predicted class", ylabel="true class")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax


def importances(drops: ArrayLike, names: Sequence[object], most: int = 15) -> Axes:
    """The largest mean drops in score, with their spread. `drops` has one row for each name."""
    drops = np.asarray(drops, dtype=np.float64)
    order = np.argsort(drops.mean(axis=1))[-most:]
    ax: Axes = panels(size=(5.6, 1.0 + 0.28 * len(order)))
    places = np.arange(len(order))
    ax.barh(places, drops[order].mean(axis=1), xerr=drops[order].std(axis=1), color=GREEN)
    ax.set_yticks(places, [_short(names[k]) for k in order], parse_math=False)
    ax.axvline(0, color=INK, lw=0.8)
    ax.set_xlabel("how much worse the score gets when shuffled")
    return ax


def images(X: ArrayLike, titles: Sequence[str], columns: int = 8) -> Axes:
    """Each row of X as a square grey picture below its title. Returns the first picture's axes."""
    X = np.asarray(X)
    side, rows = round(X.shape[1] ** 0.5), -(-len(X) // columns)
    axes: Sequence[Axes] = panels(columns, rows, size=(0.75 * columns, 1.0 * rows))
    for ax in axes:
        ax.set_axis_off()
    for ax, pixels, title in zip(axes, X, titles, strict=False):
        ax.imshow(pixels.reshape(side, side), cmap="Greys")
        ax.set_title(title, fontsize=10)
    return axes[0]


def _short(name: object, most: int = 28) -> str:
    text = str(name)
    return text if len(text) <= most else f"{text[: most - 9]}…{text[-8:]}"
