"""Losses against y f."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from svmlib.losses import Loss
from svmlib.plot.style import GREY, panels


def loss_curves(losses: Mapping[str, Loss], ax: Axes | None = None) -> Axes:
    """Up to four named losses against y f, with a legend if there are several.

    As in the plane, an upright solid line marks the boundary and a dashed one the margin.
    """
    ax = ax or panels(size=(5.2, 3.2))
    yf = np.linspace(-2, 3, 1001)
    styles = ["solid", "dashed", "dashdot", "dotted"]
    for k, (name, loss) in enumerate(losses.items()):
        ax.plot(yf, loss(np.ones_like(yf), yf), lw=2, ls=styles[k], label=name, zorder=3)
    ax.axvline(0, color=GREY, lw=0.8)
    ax.axvline(1, color=GREY, lw=0.8, ls="dashed")
    ax.set(xlim=(-2, 3), ylim=(-0.15, 3.1), xlabel="$y\\,f(x)$", ylabel="loss", yticks=range(4))
    if len(losses) > 1:
        ax.legend(frameon=False, loc="upper right")
    return ax
