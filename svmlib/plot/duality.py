"""Pictures of duality: a Lagrangian in one unknown, and constraints as forces."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmlib.plot.plane import Limits
from svmlib.plot.style import CLASSES, GREEN, GREY, INK, arrow, label, panels


def lagrangian_and_dual(alpha: float) -> Axes:
    """For min ½w² subject to w >= 1: L against w at this α, beside its least value D against α."""
    left, right = panels(2, size=(6.8, 2.7), sharey=True)
    t, least = np.linspace(-0.5, 2.2, 100), alpha - alpha**2 / 2
    left.axvspan(-0.5, 1, color=GREY, alpha=0.15, lw=0)
    left.plot(t, t**2 / 2, t, t**2 / 2 - alpha * (t - 1))
    left.plot(alpha, least, "o", color=GREEN)
    left.set(xlim=(-0.5, 2.2), ylim=(-0.2, 1.6), xlabel="$w$", ylabel="value")
    left.text(0.25, 1.5, "infeasible", ha="center", va="center")
    label(left, r"$\frac{1}{2}w^2$", (1.65, 1.4), (-6, 0))
    label(left, "$L$", (alpha, least), (0, 13), GREEN)
    right.axhline(0.5, color=INK, ls="dotted")
    right.plot(t, t - t**2 / 2, alpha, least, "o", color=GREEN)
    right.set(xlim=(0, 2), xlabel=r"multiplier $\alpha$")
    label(right, "the true minimum", (1, 0.5), (0, 12))
    return label(right, r"$D(\alpha)$", (1, 0.2), (0, 0), GREEN)


def constraint_forces(
    x: ArrayLike, y: ArrayLike, at: ArrayLike, alpha: ArrayLike, ax: Axes, limits: Limits
) -> Axes:
    """The plane of (w, b) for points x (n,) with one feature, and the forces on the pair `at`.

    Each constraint y (w x + b) >= 1 is a line with its infeasible side shaded. The objective pulls
    with (-w, 0), and a constraint pushes with α (y x, y). What does not cancel is drawn in green.
    """
    here = np.array(at, dtype=np.float64)
    w, (low, high) = np.array(limits[:2]), limits[2:]
    total = np.array([-here[0], 0.0])
    arrow(here, here + total, ax, INK)
    label(ax, "pull", here + 0.7 * total, (0, 9))
    for point, sign, multiplier in np.column_stack([x, y, alpha]):
        colour, edge = CLASSES[int(sign)][0], sign - w * point
        ax.plot(w, edge, color=colour, lw=0.9)
        ax.fill_between(w, edge, low if sign > 0 else high, color=GREY, alpha=0.12, lw=0)
        if multiplier > 0:
            push = multiplier * sign * np.array([point, 1])
            arrow(here, here + push, ax, colour)
            total += push
    if not np.allclose(total, 0):
        arrow(here, here + total, ax, GREEN)
    ax.plot(*here, "o", color=INK, zorder=6)
    ax.set(xlim=w, ylim=(low, high), xlabel="$w$", ylabel="$b$", aspect="equal")
    ax.locator_params(nbins=4, steps=[1, 5, 10])
    return ax
