"""The book's Sphinx extension. It lets notebooks stay plain, so they read well in JupyterLab."""

from sphinx.application import Sphinx

from svm_book import cells, claims, presets, runtime, theme, wheel


def setup(app: Sphinx) -> dict[str, bool]:
    """Register each part."""
    for part in (cells, claims, presets, runtime, theme, wheel):
        part.setup(app)
    return {"parallel_read_safe": True}
