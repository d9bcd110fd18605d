"""Give the playground its data sets and its first fit, to show while Python loads."""

import json
from pathlib import Path

from sphinx.application import Sphinx

from svmlib.teaching.playground import presets, view

# The first fit is linear, so a coarse grid gives its contours exactly.
GRID = {"left": -6, "bottom": -6, "cell": 1, "columns": 13, "rows": 13}


def write_presets(app: Sphinx) -> None:
    """The opening scene is the one that scene.js calls the default."""
    rows = presets()
    opening = view(rows["separable"], {"name": "linear"}, 1.0, GRID)
    content = {"presets": rows, "opening": {"grid": GRID, "view": opening}}
    folder = Path(app.outdir) / "_static"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "playground.json").write_text(json.dumps(content))


def setup(app: Sphinx) -> None:
    """Write the file before the pages."""
    app.connect("builder-inited", write_presets)
