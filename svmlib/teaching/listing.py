"""Print the code that runs."""

from inspect import getsource
from textwrap import dedent
from typing import Any

from svmlib.teaching.output import Markdown


def show_source(*objects: Any) -> Markdown:
    """The source of the given functions or classes, read from the installed package."""
    listings = (dedent(getsource(each)).rstrip() for each in objects)
    return Markdown("```python\n" + "\n\n\n".join(listings) + "\n```")
