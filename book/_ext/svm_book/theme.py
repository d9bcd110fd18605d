"""Adjust the theme: the book's style sheet, maths as SVG, and none of the scripts it never uses."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config


def use_svg_maths(app: Sphinx, config: Config) -> None:
    """SVG output needs no web fonts, and prints as it shows."""
    config.mathjax_path = "mathjax/tex-svg.js"


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Jupyter Book adds Thebe, which would run cells on another host, even when it is off."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            file
            for file in context[kind]
            if "thebe" not in f"{file.filename}{file.attributes.get('body')}".lower()
        ]


def setup(app: Sphinx) -> None:
    """Apply the adjustments."""
    app.add_css_file("book.css", priority=900)
    app.add_css_file("summary.css", priority=900)
    app.add_css_file("print.css", priority=900)
    app.add_js_file("js/theme.js", type="module")
    app.connect("config-inited", use_svg_maths)
    app.connect("html-page-context", drop_thebe, priority=900)
