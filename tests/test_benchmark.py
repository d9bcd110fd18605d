import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

from book._tools import benchmark
from tests.oracle import clouds

SQUARE = "-1\n1 1:1\n1 2:1\n1 1:1 2:1\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "square.txt"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_libsvm_file_is_read(file, ending):
    file.write_text(SQUARE, newline=ending)
    X, y = benchmark.read_libsvm(file)
    assert_array_equal(X, [[0, 0], [1, 0], [0, 1], [1, 1]])
    assert_array_equal(y, [-1, 1, 1, 1])


def test_each_library_is_measured_on_the_kernels_that_it_has(file, monkeypatch):
    file.write_text(SQUARE)
    monkeypatch.setattr(benchmark, "seconds", lambda call: (call(), 1.0)[1])
    jobs = benchmark.file_jobs([file])
    rows = filter(None, [benchmark.measure(job, name) for job in jobs for name in benchmark.MODELS])
    gaps = {(row["kernel"], row["library"]): row["gap"] for row in rows}
    assert gaps.pop(("linear", "LinearSVC")) is None
    assert len(gaps) == 4
    assert abs(gaps["rbf", "svmlib"]) < 1e-12 < gaps["rbf", "SVC"]


def test_the_three_searches_find_the_same_best_score(monkeypatch):
    monkeypatch.setattr(benchmark, "seconds", lambda call: (call(), 1.0)[1])
    assert benchmark.measure_search("clouds", *clouds(0, n=30))["score spread"] == 0


def test_it_can_be_imported_without_the_module_that_windows_lacks():
    program = "import sys; sys.modules['resource'] = None; import book._tools.benchmark"
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1], check=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n1,2\n", "a,b"), ("1 1:1\n", "two or more classes"), ("1 99999999:1\n0\n", "exceed")],
)
def test_a_bad_file_stops_the_run_before_any_fit(file, text, cause):
    file.write_text(text)
    with pytest.raises(SystemExit, match=f"square.txt.*{cause}"):
        benchmark.main([str(file)])
