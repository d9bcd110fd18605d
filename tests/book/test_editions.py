"""A mark lasts as long as its exercise's edition."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from svmlib.teaching.exercises.notebook import Task

DEFINITION = """# The checker.
@exercise(cases=[(3,)], mistakes=[("Twice.", "2", "1")])
def double(x):
    return 2 * x
"""
TASK = Task(0, "starter", "double", "Exercise 1", "", "", DEFINITION)


@pytest.mark.parametrize(
    ("old", "new", "lasts"),
    [
        ("(3,)", "(4,)", False),
        ("2 * x", "2 + x", False),
        ("Twice", "Double", True),
        ("The", "A", True),
    ],
)
def test_the_edition_follows_the_solution_and_inputs_and_no_wording(old, new, lasts, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "book/_ext")
    edition = import_module("svm_book.exercises").edition
    assert (
        edition(replace(TASK, definition=DEFINITION.replace(old, new))) == edition(TASK)
    ) == lasts
