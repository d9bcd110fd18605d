"""The list of checked claims, generated from the cells that are tagged ``claim:<id>``."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective


def claims_in(path: Path) -> Iterator[tuple[str, str]]:
    """Each claim of a notebook: its id, and the comment ``# <id>: ...`` that states it."""
    for cell in json.loads(path.read_text("utf-8"))["cells"]:
        for tag in cell["metadata"].get("tags", []):
            if (name := tag.removeprefix("claim:")) != tag:
                comment = re.search(rf"(?m)^\s*# {name}: (.+)", "".join(cell["source"]))
                if not comment:
                    raise ExtensionError(f"{path}: add a comment '# {name}: ...' to its cell.")
                yield name, comment[1]


def anchor_claims(app: Sphinx, doctree: nodes.document) -> None:
    """Give each tagged cell a label that the list can link to."""
    labels = app.env.get_domain("std").data["anonlabels"]
    for cell in doctree.findall(nodes.container):
        for tag in cell.attributes.get("cell_metadata", {}).get("tags", []):
            if tag.startswith("claim:"):
                label = tag.replace(":", "-")
                cell["ids"].append(label)
                labels[label] = app.env.docname, label


class CheckedClaims(SphinxDirective):
    """Every claim, page by page in the order of the book."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()  # the list depends on every notebook
        lines = []
        for docname in self.config.external_site_map:
            path = Path(self.env.doc2path(docname))
            claims = list(claims_in(path)) if path.suffix == ".ipynb" else []
            lines += ["", f"**{{doc}}`/{docname}`**", ""] * bool(claims)
            for name, statement in claims:
                text = re.sub(r"([^\w\s])", lambda m: f"&#{ord(m[1])};", statement)
                lines.append(f"- {{ref}}`{name} <claim-{name}>`: {text}")
        return self.parse_text_to_nodes("\n".join(lines))


def setup(app: Sphinx) -> None:
    """Add the ``checked-claims`` directive."""
    app.add_directive("checked-claims", CheckedClaims)
    app.connect("doctree-read", anchor_claims)
