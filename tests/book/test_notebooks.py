"""The conventions that every notebook keeps."""

import ast
import inspect
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import nbformat
import pytest

import svmlib
import svmlib.teaching

ROOT = Path(__file__).parents[2]
NOTEBOOKS = {
    path: nbformat.read(path, as_version=4)
    for path in sorted((ROOT / "book").rglob("*.ipynb"))
    if ".ipynb_checkpoints" not in path.parts
}
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def claims(cell):
    return [tag for tag in cell.metadata.get("tags", []) if tag.startswith("claim:")]


@each_notebook
def test_it_is_in_the_table_of_contents_and_needs_no_myst(path):
    assert (
        f"{path.relative_to(ROOT).with_suffix('').as_posix()}\n" in (ROOT / "_toc.yml").read_text()
    )
    for cell in NOTEBOOKS[path].cells:
        assert not re.search(r"(```|:::)\{|\{(ref|doc|eq)\}`", cell.source)


@each_notebook
def test_each_claim_has_an_assertion_of_its_own(path):
    for cell in filter(claims, NOTEBOOKS[path].cells):
        assert len(claims(cell)) <= 3
        for tag in claims(cell):
            # A claim owns the code from its comment to the next blank line or comment.
            comment = rf"^ *# {tag.removeprefix('claim:')}: .*\n(?: *#.*\n)*"
            own = re.search(comment + r"((?: *[^#\s].*\n?)*)", cell.source, re.M)
            assert own and re.search(r"(?m)^ *(with )?[\w.]*(assert|raises)", own[1]), tag


@each_notebook
def test_it_is_stored_without_outputs(path):
    # A download is this very file, and an output could give an answer away.
    for cell in NOTEBOOKS[path].cells:
        assert not cell.get("outputs") and not cell.get("execution_count"), cell.source


def test_no_claim_is_tagged_twice():
    counts = Counter(
        tag for book in NOTEBOOKS.values() for cell in book.cells for tag in claims(cell)
    )
    assert max(counts.values()) == 1, counts.most_common(3)


@each_notebook
def test_every_figure_has_a_caption(path):
    # A figure without alt text goes unseen here. The site's tests see every one that is drawn.
    for cell in NOTEBOOKS[path].cells:
        options = cell.metadata.get("mystnb", {})
        slider = cell.cell_type == "code" and "slider(" in cell.source
        if slider or "image" in options:
            caption = options.get("figure", {}).get("caption", "")
            assert len(caption.split()) >= 5, f"no caption for:\n{cell.source}"
            assert not re.match(r"\W*Fig(ure|\.) \d", caption), "the build adds the number"


def written_docstring(definition):
    """From the source, since a dataclass without a docstring makes one up from its fields."""
    tree = ast.parse(dedent(inspect.getsource(definition)))
    return ast.get_docstring(tree if inspect.ismodule(definition) else tree.body[0])


def test_the_docstring_that_a_dataclass_makes_up_does_not_count():
    @dataclass
    class Bare:
        gamma: float

    assert Bare.__doc__
    assert written_docstring(Bare) is None


def test_every_public_function_class_and_module_has_a_docstring():
    for module in (svmlib, svmlib.plot, svmlib.teaching):
        for name in module.__all__:
            member = getattr(module, name)
            if callable(member) or inspect.ismodule(member):
                assert written_docstring(member), name


def test_every_public_name_is_used_in_a_notebook():
    code = "\n".join(
        cell.source
        for book in NOTEBOOKS.values()
        for cell in book.cells
        if cell.cell_type == "code"
    )
    for module in (svmlib, svmlib.plot):
        for name in module.__all__:
            assert re.search(rf"\b{name}\b", code), f"no notebook uses {name}"


@each_notebook
def test_a_formula_in_a_box_is_on_one_line(path):
    # JupyterLab would set the ">" of each further line as mathematics.
    for cell in NOTEBOOKS[path].cells:
        assert not re.search(r"(?m)^> *\$\$ *$", cell.source)
