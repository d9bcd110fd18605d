"""The eigenvalues of Gram matrices."""

import numpy as np
from matplotlib.axes import Axes

from svmlib.arrays import Array
from svmlib.kernels import mercer_test
from svmlib.plot.style import GREEN, INK, panels


def spectrum(K: Array, ax: Axes | None = None, title: str = "") -> Axes:
    """A bar for each eigenvalue of the symmetric K, largest first, and Mercer's verdict.

    The scale is linear between -0.1 and 0.1 and logarithmic beyond, so that a small negative
    eigenvalue shows beside a large positive one.
    """
    ax, eigenvalues = ax or panels(), np.linalg.eigvalsh(K)[::-1]
    ranks = np.arange(1, len(K) + 1)
    ax.bar(ranks, eigenvalues, color=np.where(eigenvalues < 0, INK, GREEN))
    ax.axhline(0, color=INK, lw=0.8)
    ax.set_yscale("symlog", linthresh=0.1)
    ax.yaxis.set_major_formatter(lambda value, _: f"{value:g}".replace("-", "−"))
    ax.set(xticks=[1, len(K)], xticklabels=["largest", "least"], xlim=(-0.5, len(K) + 1.5))
    ax.set_ylabel("eigenvalue")
    ax.set_title(f"{title}\n{'passes' if mercer_test(K).passed else 'fails'}", fontsize=11)
    ax.label_outer()
    return ax
