"""Give "Problems to solve by hand" its script, its style sheet and an answer box to copy."""

from typing import Any

from sphinx.application import Sphinx

from svm_book.exercises import add_module
from svmlib.teaching import answer_box

PAGE = "book/study/by-hand"
TOLERANCE = 0.005
"""The most that rounding to three significant digits can change a value, as a share of it."""


def add_app(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """The box's answer is 1, so the script multiplies its leeway by the size of each answer."""
    if page == PAGE:
        box = answer_box("model", {"x": 1}, tolerance=TOLERANCE)
        add_module(app, "js/by-hand/main.js", {"box": box})
        app.add_css_file("by-hand.css", priority=960)


def setup(app: Sphinx) -> None:
    """Connect the hook."""
    app.connect("html-page-context", add_app)
