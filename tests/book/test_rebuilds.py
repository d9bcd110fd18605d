"""What makes a rebuild run every notebook, and what does not."""

from pathlib import Path
from runpy import run_path

import pytest

ROOT = Path(__file__).parents[2]
fingerprint = run_path(str(ROOT / "book/_ext/svm_book/rebuilds.py"))["fingerprint"]


@pytest.mark.parametrize(
    ("name", "everything"),
    [
        ("svmlib/solvers/smo.py", True),
        ("svmlib/teaching/quizzes/smo.toml", True),
        ("book/_ext/svm_book/cells.py", True),
        ("svmlib/__pycache__/model.pyc", False),
        ("book/solvers/smo.ipynb", False),
    ],
)
def test_an_edit_runs_every_notebook_only_if_all_may_depend_on_it(name, everything, tmp_path):
    file = tmp_path / name
    file.parent.mkdir(parents=True)
    file.write_text("old")
    before = fingerprint(tmp_path)
    file.write_text("new")
    assert (fingerprint(tmp_path) != before) == everything
