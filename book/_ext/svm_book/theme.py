"""Adjust the theme: the book's style sheets and scripts, and none of those that it never uses."""

from typing import Any

from sphinx.application import Sphinx


def add_search(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Give the search page the script that ranks and quotes the hits."""
    if page == "search":
        app.add_js_file("js/search.js", type="module")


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
    app.add_js_file("js/enlarge.js", type="module")
    app.connect("html-page-context", add_search)
    app.connect("html-page-context", drop_thebe, priority=900)
