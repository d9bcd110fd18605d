"""Draw a fit as SVG. The browser's Python has no Matplotlib, and this serves the notebook too."""

from collections.abc import Callable, Iterator

import numpy as np

from svmlib.arrays import Array

SIZE, GRID = 360, 91
"""The side of the picture in pixels, and the number of scores taken along it."""

BLUE, VERMILION, INK = "#0072B2", "#D55E00", "#1A1A1A"


def draw(X: Array, y: Array, f: Callable[[Array], Array], ringed: Array) -> str:
    """The points, the curve f = 0 solid and f = ±1 dashed, and a ring on each `ringed` point."""
    centre, side = (X.max(axis=0) + X.min(axis=0)) / 2, 1.25 * np.ptp(X, axis=0).max() or 1.0
    scale = np.array([SIZE, -SIZE]) / side  # SVG counts downwards
    ticks = np.linspace(0, SIZE, GRID)
    pixels = np.stack(np.meshgrid(ticks, ticks, indexing="ij"), axis=-1).reshape(-1, 2)
    scores = f((pixels - SIZE / 2) / scale + centre).reshape(GRID, GRID)

    def path(level: float) -> str:
        loops = (loop * ticks[1] for loop in contours(scores - level))
        return "".join("M" + " ".join(f"{u:.1f},{v:.1f}" for u, v in loop) + "Z" for loop in loops)

    def marks(points: Array, shape: str) -> str:
        return "".join(f"M{u:.1f},{v:.1f}{shape}" for u, v in (points - centre) * scale + SIZE / 2)

    def circle(r: float) -> str:
        return f"m-{r},0a{r},{r} 0 1 0 {2 * r},0a{r},{r} 0 1 0 -{2 * r},0"

    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="{SIZE}" height="{SIZE}"
viewBox="0 0 {SIZE} {SIZE}" fill="none"><rect width="100%" height="100%" fill="#FBF0E8"/>
<path d="{path(0)}" fill="#E8F2F8" fill-rule="evenodd" stroke="{INK}" stroke-width="2"/>
<path d="{path(-1)}{path(1)}" stroke="{INK}" stroke-dasharray="5 4"/>
<path d="{marks(X[y > 0], circle(4))}" fill="{BLUE}"/>
<path d="{marks(X[y < 0], "m0,-5l4.5,8h-9z")}" fill="{VERMILION}"/>
<path d="{marks(ringed, circle(8))}" stroke="{INK}"/>
<g fill="{INK}" font-family="sans-serif" font-size="14"><text x="6" y="18">↑ x₂</text>
<text x="{SIZE - 6}" y="{SIZE - 8}" text-anchor="end">x₁ →</text></g></svg>"""


def contours(values: Array) -> Iterator[Array]:
    """The closed curves around the positive entries of a grid, in fractional (row, column)."""
    # A negative border closes every curve, well outside the grid.
    values = np.pad(np.pad(values, 1, mode="edge"), 1, constant_values=-1)
    inside = values > 0
    count = inside[:-1, :-1].astype(int) + inside[1:, :-1] + inside[:-1, 1:] + inside[1:, 1:]
    # Marching squares. A crossing is a pair of neighbours: one outside, then one inside.
    following: dict[tuple[tuple[int, int], ...], tuple[tuple[int, int], ...]] = {}
    for r, c in np.argwhere((count > 0) & (count < 4)).tolist():
        corners = [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)]
        sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
        entries = [(p, q) for p, q in sides if inside[q] and not inside[p]]
        exits = [(q, p) for p, q in sides if inside[p] and not inside[q]]
        following.update(zip(entries, exits, strict=True))
    while following:
        crossing, loop = next(iter(following)), []
        while crossing in following:
            p, q = crossing
            share = values[p] / (values[p] - values[q])
            loop.append(np.add(p, share * np.subtract(q, p)))
            crossing = following.pop(crossing)
        yield np.array(loop) - 2
