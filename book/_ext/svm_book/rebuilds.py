"""Run only the notebooks that were edited, unless something changed that every notebook uses."""

from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

SHARED = ("svmlib", "book/_ext")
"""The folders whose files can change any page."""


def fingerprint(root: Path) -> str:
    """A hash of those files, and of the versions of all installed libraries."""
    digest = sha256(str(sorted({f"{d.name} {d.version}" for d in distributions()})).encode())
    for path in sorted(path for folder in SHARED for path in (root / folder).rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def write_every_page(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """A page shows parts of others: their titles, claims and exercises. Writing is quick."""
    return env.found_docs


def setup(app: Sphinx) -> None:
    """Sphinx reads, and so runs, every page again when a setting of the kind "env" has changed."""
    app.add_config_value("svm_book_inputs", fingerprint(Path(app.srcdir)), "env")
    app.connect("env-updated", write_every_page)
