"""Put svmlib's wheel on the site, for readers to install and for the browser's Python to load."""

from contextlib import chdir
from pathlib import Path

from flit_core.buildapi import build_wheel
from sphinx.application import Sphinx


def stage_wheel(app: Sphinx) -> None:
    """Build the wheel into the site's static folder."""
    folder = Path(app.outdir) / "_static"
    folder.mkdir(parents=True, exist_ok=True)
    with chdir(app.srcdir):
        build_wheel(str(folder))


def setup(app: Sphinx) -> None:
    """Build the wheel before the pages."""
    app.connect("builder-inited", stage_wheel)
