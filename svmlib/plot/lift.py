"""Points lifted into three dimensions."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from svmlib.arrays import Array
from svmlib.features import ring_features
from svmlib.model import Model
from svmlib.plot.style import CLASSES, GREY, INK, panels

# Seen from the positive side of a plane, this is the order from back to front.
LAYERS = {-1: 1, 0: 2, +1: 3}


def lifted_model(
    fitted: Model, elevation: float = 16, azimuth: float = -25, rings: Array | None = None
) -> Any:
    """A linear fit to three features: its points, its plane and its ringed support vectors.

    The two angles, in degrees, place the viewer, who should be on the plane's positive side.
    If the features are `ring_features` of the points `rings`, each class's band is shaded.
    """
    P = fitted.X
    box = np.column_stack([P.min(axis=0) - 0.2, P.max(axis=0) + 0.2])
    ax = _space(P, fitted.y, box, elevation, azimuth)
    ax.set(xlabel=r"$\phi_1$", ylabel=r"$\phi_2$", zlabel=r"$\phi_3$")
    look = {"s": 110, "facecolors": "none", "edgecolors": INK, "lw": 0.9}
    ax.scatter(*P[fitted.support].T, depthshade=False, zorder=4, **look)
    if rings is not None:
        _bands(rings, fitted.y, ring_features, np.pi, ax)
    return _plane(fitted.w, fitted.b, box, ax)


def rising_rings(X: Array, y: Array, t: float) -> Any:
    """Two rings on their way from the plane (t = 0) to their place under `ring_features` (t = 1).

    The axes are φ₁ - φ₂, √2 φ₃ and φ₁ + φ₂: feature space, turned and enlarged by √2. The point
    with radius r and angle θ lands at (cos 2θ, sin 2θ, 1) r². At t = 1 a level plane is drawn
    between the classes, and the viewer is low enough to see the gap on both sides of it.
    """
    P, outermost = _rise(X, t), np.hypot(*X.T).max()
    reach = max(outermost, outermost**2)
    box = np.array([[-reach, reach], [-reach, reach], [0, reach]])
    ax = _space(P, y, box, elevation=40 - 34 * t, azimuth=-45)
    _bands(X, y, partial(_rise, t=t), 2 * np.pi / (1 + t), ax)
    ax.set(xticks=[], yticks=[], zticks=range(int(reach) + 1))
    ax.set_zlabel(r"height $\phi_1 + \phi_2$" if t == 1 else "height")
    for axis, start, end in (
        (ax.xaxis, "x_1", r"\phi_1 - \phi_2"),
        (ax.yaxis, "x_2", r"\sqrt{2}\,\phi_3"),
    ):
        name = start if t == 0 else end if t == 1 else rf"{start} \to {end}"
        axis.set_label_text(f"${name}$")
        axis.labelpad = -8  # there are no tick labels to clear
    ax.set_box_aspect((1, 1, 1.1))
    if t == 1:
        level = (P[y < 0, 2].max() + P[y > 0, 2].min()) / 2
        _plane(np.array([0.0, 0, 1]), -level, box, ax)
    return ax


def _rise(X: Array, t: float) -> Array:
    """Where the points X (n, 2) are, a fraction t of the way up."""
    r, theta = np.hypot(*X.T), np.arctan2(X[:, 1], X[:, 0]) % (2 * np.pi)
    top = r**2
    radius, angle = (1 - t) * r + t * top, (1 + t) * theta
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle), t * top])


def _bands(X: Array, y: Array, lift: Callable[[Array], Array], turn: float, ax: Any) -> None:
    """Shade the band that each ring is lifted to. Without it, the eye sees only scattered points.

    The lift wraps a ring round more than once; the angles up to `turn` cover its band just once.
    """
    angles = np.linspace(0, turn, 50)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    for sign, (colour, _) in CLASSES.items():
        r = np.hypot(*X[y == sign].T)
        band = np.array([lift(r.min() * arc), lift(r.max() * arc)]).T
        ax.plot_surface(*band, color=colour, alpha=0.2, lw=0, shade=False, zorder=LAYERS[sign])


def _space(P: Array, y: Array, box: Array, elevation: float, azimuth: float) -> Any:
    """New 3-D axes that show the points P (n, 3), with a row of `box` as each axis's limits."""
    ax = panels(size=(5.2, 3.8), subplot_kw={"projection": "3d", "computed_zorder": False})
    for sign, (colour, marker) in CLASSES.items():
        look = {"s": 30, "c": colour, "marker": marker, "lw": 0}
        ax.scatter(*P[y == sign].T, depthshade=False, zorder=LAYERS[sign], **look)
    ax.set(xlim=box[0], ylim=box[1], zlim=box[2])
    ax.set_box_aspect(np.ptp(box, axis=1), zoom=0.84)
    ax.locator_params(nbins=4)
    ax.view_init(elevation, azimuth)
    ax.set_proj_type("ortho")  # without perspective, a plane seen edge-on is a line
    return ax


def _plane(w: Array, b: float, box: Array, ax: Any) -> Any:
    """The part of the plane w·p + b = 0 that lies inside the box."""
    crossings = []
    for p, q in combinations(np.array(list(product(*box))), 2):
        f_p, f_q = w @ p + b, w @ q + b
        if np.count_nonzero(p != q) == 1 and (f_p > 0) != (f_q > 0):  # an edge that is cut
            crossings.append(p + f_p / (f_p - f_q) * (q - p))
    corners = np.array(crossings)
    spokes = corners - corners.mean(axis=0)
    around = np.arctan2(np.cross(spokes[0], spokes) @ w, spokes @ spokes[0])
    look = {"facecolor": (GREY, 0.25), "edgecolor": INK, "lw": 1.2}
    ax.add_collection3d(Poly3DCollection([corners[around.argsort()]], zorder=LAYERS[0], **look))
    return ax
