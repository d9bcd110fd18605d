"""The lab's checkers, tried on the notebook's own starters and solutions and on edits of them."""

import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.svm import SVC

import svmlib
from svmlib.teaching import lab
from svmlib.teaching.lab import page
from svmlib.teaching.lab.checker import STEPS
from svmlib.teaching.lab.picture import contours

NOTEBOOK = Path(__file__).parents[2] / "book/study/build-your-own.ipynb"
SEEDS = range(12)


def cells(tag):
    found = json.loads(NOTEBOOK.read_text("utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in found if tag in cell["metadata"].get("tags", [])]


def functions(tag):
    """The source of each step's function in the cells with this tag, by the step's name."""
    sources = (cell.split("\n\n\n")[0].replace("def solved_", "def ") for cell in cells(tag))
    return {match[1]: source for source in sources if (match := re.match(r"def (\w+)", source))}


STARTERS, SOLUTIONS = functions("starter"), functions("solution")
FIT_LINE, FIT_KERNEL = cells("assembly")


def define(name, source):
    namespace = {"np": np}
    exec(source, namespace)
    return namespace[name]


def edited(name, *edits):
    """The notebook's solution, with each old text in `edits` replaced by the one after it."""
    source = SOLUTIONS[name]
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


def rewritten(name, *lines):
    return "\n    ".join([SOLUTIONS[name].splitlines()[0], *lines])


def solved(*names):
    return [define(name, SOLUTIONS[name]) for name in names]


KERNEL_STEPS = "rbf_kernel", "dual_objective", "smo_update", "intercept", "predict"

OTHER_RIGHT_ANSWERS = [
    ("margin", ["return min(s * (x.dot(w) + b) for x, s in zip(X, y)) / sum(w * w) ** 0.5"]),
    ("hinge_loss", ["return [max(0, 1 - s * v) for s, v in zip(y, f)]"]),
    ("hinge_loss", ["return (abs(1 - y * f) + 1 - y * f) / 2"]),
    (
        "subgradient_step",  # takes the other slope at the kink
        [
            "v = C * eta * y * (y * (X @ w + b) <= 1)",
            "return [(1 - eta) * w + X.T @ v, b + sum(v)]",
        ],
    ),
    ("rbf_kernel", ["return [[np.exp(-gamma * (x - z) @ (x - z)) for z in Z] for x in X]"]),
    (
        "rbf_kernel",
        ["return np.exp(gamma * (2 * X @ Z.T - (Z**2).sum(1) - (X**2).sum(1)[:, None]))"],
    ),
    ("dual_objective", ["return sum(alpha) - (np.outer(alpha * y, alpha * y) * K).sum() / 2"]),
    (
        "smo_update",  # in Platt's form, with bounds L and H, and alpha[i] from the balance
        [
            "E, new, s = K @ (alpha * y) - y, list(alpha), y[i] * y[j]",
            "k = alpha[j] + s * alpha[i]",
            "L, H = (max(0, k - C), min(C, k)) if s > 0 else (max(0, k), min(C, C + k))",
            "curvature = K[i, i] + K[j, j] - 2 * K[i, j] + 1e-12",
            "new[j] = np.clip(alpha[j] + y[j] * (E[i] - E[j]) / curvature, L, H)",
            "new[i] = 0",
            "new[i] = -y[i] * (y @ new)",
            "return new",
        ],
    ),
    (
        "intercept",  # one free point, found with a tolerance
        ["i = np.argmax((alpha > 1e-6) & (alpha < C - 1e-6))", "return y[i] - K[i] @ (alpha * y)"],
    ),
    ("predict", ["return [-1 if row @ (alpha * y) < -b else 1 for row in K_new]"]),
]

# For each step: words that the diagnosis must hold, and the edits that make the mistake.
MISTAKES = {
    "margin": [
        ("sign of `b`", "+ b", "- b"),
        ("not depend on `b`", " + b", ""),
        ("never use the labels", "y * f", "f"),
        ("plain distance", "y * f", "abs(f)"),
        ("functional margin", " / np.linalg.norm(w)", ""),
        ("square of the length", "np.linalg.norm(w)", "(w @ w)"),
        ("one value for each point", "np.min", ""),
        ("safest point", "np.min", "np.max"),
        ("average", "np.min", "np.mean"),
        ("whole band", "np.min", "2 * np.min"),
    ],
    "hinge_loss": [
        ("never use the labels", "y * f", "f"),
        ("losses are negative", "np.maximum(0, ", "("),
        ("sign is wrong", "1 -", "1 +"),
        ("ends at the boundary", "1 -", "-"),
        ("smaller of the two", "maximum", "minimum"),
        ("beyond their margin pay", "np.maximum(0, ", "abs("),
        ("squared hinge", "* f)", "* f) ** 2"),
        ("one for each point", "* f)", "* f).sum()"),
        ("one for each point", "* f)", "* f).mean()"),
    ],
    "subgradient_step": [
        ("uphill", "- eta", "+ eta"),
        ("step size", "eta * ", ""),
        ("Now take the step", "w - eta * ", "", "b - eta * ", ""),
        ("sign of `b`", "w + b", "w - b"),
        ("Every point pulls", "[short]", ""),
        ("Only the misclassified", "< 1", "< 0"),
        ("wrong way round", "< 1", ">= 1"),
        ("scores alone", "y * (X", "(X"),
        ("labels are missing", "y[short]", "np.ones(short.sum())"),
        ("not depend on `C`", "C * ", ""),
        ("average", "C * ", "C / len(y) * "),
        ("wrong sign", "- C", "+ C", "-C", "C"),
        ("Nothing shrinks", "= w - C", "= -C"),
        ("`b` moves the wrong way", "-C", "C"),
        ("`b` never moves", " - eta * slope_b", ""),
        ("shrink `b`", "-C", "b - C"),
    ],
    "rbf_kernel": [
        ("σ", "-gamma * squared_distance", "-squared_distance / (2 * gamma**2)"),
        ("σ", "-gamma * squared_distance", "-squared_distance / gamma**2"),
        ("σ", "-gamma * squared_distance", "-squared_distance / gamma"),
        ("half", "-gamma", "-0.5 * gamma"),
        ("square covers", "-gamma * squared_distance", "-(gamma * squared_distance**0.5) ** 2"),
        ("not depend on `gamma`", "-gamma * ", "-"),
        ("distance itself", "* squared_distance", "* np.linalg.norm(X[:, None] - Z, axis=2)"),
        ("before you square", " ** 2, axis=2)", ", axis=2) ** 2"),
        ("grows with distance", "-gamma", "gamma"),
        ("swapped", "X[:, None] - Z", "X - Z[:, None]"),
        ("never use `Z`", "- Z", "- X"),
    ],
    "dual_objective": [
        ("labels are missing", "alpha * y", "alpha"),
        ("twice as much", " / 2", ""),
        ("wrong sign", "- a @", "+ a @"),
        ("negative of the dual", "np.sum(alpha) -", "-np.sum(alpha) +"),
        ("first sum", "np.sum(alpha)", "np.sum(a)"),
        ("diagonal", "a @ K @ a", "a**2 @ np.diag(K)"),
    ],
    "smo_update": [
        ("clip is missing", "min(top, room_i, room_j)", "top"),
        ("each multiplier by", "min(top, room_i, room_j)", "top", "n new", "n new.clip(0, C)"),
        ("`alpha[j]` can leave", ", room_j)", ")"),
        ("`alpha[i]` can leave", ", room_i,", ","),
        ("nothing stops them at `C`", "C - ", "np.inf - "),
        ("depends on its label", "y[i] > 0", "True", "y[j] > 0", "True"),
        ("labels are missing", "(alpha * y)", "alpha"),
        ("curvature", "- 2 * K", "- K"),
        ("curvature", "- 2 * K", "+ 2 * K"),
        ("wrong way", "+ y[i] * t", "- y[i] * t", "- y[j] * t", "+ y[j] * t"),
        ("Both multipliers must move", "y[i] * t", "t", "y[j] * t", "t"),
        ("Both multipliers must move", " - y[j] * t", ""),
        ("other than", "alpha.copy()", "np.zeros(len(y))"),
        ("left the box", "min(", "max("),
    ],
    "intercept": [
        ("sign of `b`", "np.mean", "-np.mean"),
        ("all the points", "[free]", ""),
        ("α = C", " & (alpha < C)", ""),
        ("α = 0", "(alpha > 0) & ", ""),
        ("labels are missing", "(alpha * y)", "alpha"),
        ("score 1", "y - K", "1 - K"),
        ("add them up", "np.mean", "np.sum"),
    ],
    "predict": [
        ("sign of `b`", "+ b", "- b"),
        ("not depend on `b`", " + b", ""),
        ("labels are missing", "(alpha * y)", "alpha"),
        ("labels are missing", "(alpha * y)", "alpha", "np.where(f >= 0, 1, -1)", "np.sign(f)"),
        ("same weight", "(alpha * y)", "y"),
        ("Those are the scores", "np.where(f >= 0, 1, -1)", "f"),
        ("opposite", "1, -1", "-1, 1"),
        ("False and True", "np.where(f >= 0, 1, -1)", "f >= 0"),
        ("tie", "np.where(f >= 0, 1, -1)", "np.sign(f)"),
        ("tie", ">=", ">"),
    ],
}


def test_the_step_names_under_which_browsers_save_code_never_change():
    names = ["margin", "hinge_loss", "subgradient_step", *KERNEL_STEPS]
    assert list(STEPS) == list(STARTERS) == list(SOLUTIONS) == names


@pytest.mark.parametrize("name", STEPS)
def test_a_starter_has_the_checkers_parameters_and_is_unfinished(name):
    assert STARTERS[name].startswith(f"def {name}({', '.join(STEPS[name].example)}):")
    assert lab.check(name, define(name, STARTERS[name])).status == "waiting"


def test_no_solution_overwrites_a_function_of_the_student():
    defined = re.findall(r"^(?:def )?(\w+)", "\n".join(cells("solution") + cells("check")), re.M)
    assert not set(defined) & set(STEPS)


@pytest.mark.parametrize(
    ("name", "source"),
    [*SOLUTIONS.items(), *((name, rewritten(name, *body)) for name, body in OTHER_RIGHT_ANSWERS)],
    ids=lambda value: value if value in STEPS else "",
)
def test_a_right_answer_passes_however_it_is_written(name, source):
    for seed in SEEDS:
        report = lab.check(name, define(name, source), seed)
        assert report.passed, (seed, report)


@pytest.mark.parametrize(
    ("name", "words", "edits"),
    [(name, words, edits) for name, known in MISTAKES.items() for words, *edits in known],
)
def test_a_known_mistake_is_rejected_and_named(name, words, edits):
    for seed in SEEDS:
        report = lab.check(name, define(name, edited(name, *edits)), seed)
        assert report.status == "failed" and words in report.advice, (seed, report)


@pytest.mark.parametrize("name", STEPS)
def test_every_diagnosis_of_a_step_is_tested(name):
    step = STEPS[name]
    for advice in [*(advice for _, advice in step.mistakes), *step.symptoms]:
        assert any(words in advice for words, *_ in MISTAKES[name]), advice


def test_remembering_the_worked_example_does_not_pass():
    report = lab.check("margin", lambda X, y, w, b: 8**-0.5)
    assert "none of the usual mistakes" in report.advice
    assert report.detail.startswith("The worked example is right, but not this:\nX ")


def test_each_check_draws_new_inputs():
    seen = set()
    for _ in range(2):
        lab.check("hinge_loss", lambda y, f: seen.add(tuple(f)) or f)
    assert len(seen) > STEPS["hinge_loss"].trials + 1


def test_a_wrong_value_is_shown_beside_the_worked_examples():
    report = lab.check("hinge_loss", lambda y, f: 1 - y * f)
    assert report.detail.splitlines()[1:] == [
        "yours     [-2, 0.5, 2, 0]",
        "expected  [0, 0.5, 2, 0]",
    ]


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("margin", edited("margin", "return ", ""), "Is `return` missing?"),
        ("margin", edited("margin", ", b)", ")"), "needs a function `margin(X, y, w, b)`"),
        ("margin", edited("margin", "def margin", "def marging"), "needs a function `margin("),
        ("margin", "", "needs a function `margin("),
        ("margin", rewritten("margin", "return '0.35'"), "should return one number"),
        ("margin", rewritten("margin", "return [[1], [1, 2]]"), "should return one number"),
        ("margin", rewritten("margin", "return 1j"), "should return one number"),
        ("margin", rewritten("margin", "return w"), "shape (2,) in place of a single number"),
        ("margin", rewritten("margin", "return np.sqrt(-w @ w)"), "NaN or infinity"),
        ("margin", rewritten("margin", "return np.sum(w) / 0"), "NaN or infinity"),
        ("margin", edited("margin", "X @ w", "w @ X"), "Two shapes do not fit"),
        ("hinge_loss", edited("hinge_loss", "* f)", "* f)[:, None]"), "(4, 1) in place of an"),
        ("hinge_loss", edited("hinge_loss", "np.maximum", "max"), "one value at a time"),
        ("hinge_loss", edited("hinge_loss", "np.maximum", "np.max"), "is an axis"),
        ("rbf_kernel", edited("rbf_kernel", "**", "^"), "a power is written"),
        ("intercept", edited("intercept", "0) & (alpha", "0 & alpha"), "in brackets"),
        ("intercept", edited("intercept", "g[free]", "g[:0]"), "NaN or infinity"),
        ("subgradient_step", rewritten("subgradient_step", "return w"), "return two things"),
        ("smo_update", edited("smo_update", ".copy()", ""), "overwrites the `alpha`"),
        (
            "subgradient_step",
            edited("subgradient_step", "return w - eta * slope_w", "w -= eta * slope_w; return w"),
            "overwrites the `w`",
        ),
    ],
    ids=lambda value: "" if value.startswith("def ") else value,
)
@pytest.mark.filterwarnings("ignore:Mean of empty slice")
def test_an_accident_is_explained(name, source, words):
    report = page.run(name, source, {})
    assert report["status"] == "failed"
    assert words in report["advice"]


@pytest.mark.parametrize("line", ["return ... * 2", "raise NotImplementedError", "return ..., b"])
def test_half_a_function_is_unfinished_and_not_wrong(line):
    report = page.run("subgradient_step", rewritten("subgradient_step", line), {})
    assert report["status"] == "waiting"


def test_an_exception_points_at_the_students_line_and_not_into_numpy():
    source = "def size(w):\n    return np.linalg.norm(w, axis=5)\n"
    report = page.run("margin", source + edited("margin", "np.linalg.norm", "size"), {})
    assert report["detail"].startswith("Line 2, in size:\n    return np.linalg.norm(w, axis=5)\nAx")


def test_a_syntax_error_points_at_its_place():
    report = page.run("margin", "def margin(X, y, w, b):\n    return 1 +* 2", {})
    assert "line 2" in report["advice"]
    assert report["detail"].splitlines()[:2] == ["    return 1 +* 2", "              ^"]


@pytest.mark.parametrize("source", ["raise SystemExit", rewritten("margin", "raise SystemExit")])
def test_exiting_does_not_end_python(source):
    assert "SystemExit" in page.run("margin", source, {})["detail"]


def test_prints_show_for_the_worked_example_only():
    source = "print('top')\n" + edited("margin", "return", "print(f); return")
    assert page.run("margin", source, {})["printed"] == "top\n[-1.  1.  1.  3.]\n"


def test_a_flood_of_prints_is_cut_short():
    printed = page.run("margin", "for k in range(10**5): print(k)", {})["printed"]
    assert len(printed) < 5100 and printed.endswith("not shown.")


def test_a_step_may_call_an_earlier_one_and_is_not_held_up_by_a_broken_one():
    source = edited("subgradient_step", "y * (X @ w + b) < 1", "hinge_loss(y, X @ w + b) > 0")
    earlier = {"margin": "def margin(:", "hinge_loss": SOLUTIONS["hinge_loss"]}
    assert page.run("subgradient_step", source, earlier)["status"] == "passed"
    report = page.run("subgradient_step", source, {"hinge_loss": "def hinge_loss(:"})
    assert "hinge_loss does not run" in report["detail"]


def test_an_unknown_step_is_refused_with_the_known_names():
    with pytest.raises(ValueError, match=r"no step 'hinge'.*hinge_loss"):
        lab.check("hinge", max)


def test_a_notebook_shows_the_students_text_as_text():
    html = lab.check("margin", lambda X, y, w, b: "<b>")._repr_html_()
    assert "&lt;b&gt;" in html and "<b>" not in html


def test_a_fit_names_the_steps_that_it_waits_for():
    earlier = SOLUTIONS | {"smo_update": STARTERS["smo_update"], "predict": "def predict(:"}
    report = page.run("fit_kernel", FIT_KERNEL, earlier)
    assert report["advice"] == "Still to pass: step 6 (`smo_update`), step 8 (`predict`)."
    assert report["picture"] is None


def test_the_line_for_the_square_is_the_one_found_by_hand():
    steps = solved("margin", "hinge_loss", "subgradient_step")
    report = lab.fit_line(*svmlib.datasets.square(), *steps, C=10)
    margin, objective, optimum = (float(row.split()[-1]) for row in report.detail.splitlines())
    # By hand w = (2, 2). The last steps are about C / 2000 long, which limits the accuracy.
    assert optimum == 4 and 4 < objective < 4.1
    assert margin == pytest.approx(8**-0.5, abs=0.01)


@pytest.mark.parametrize("data", ["rings", "moons", "overlapping"])
@pytest.mark.parametrize("other", [False, True], ids=["the solutions", "other right answers"])
def test_the_pieces_reach_scikit_learns_optimum_and_are_certified(data, other):
    X, y = getattr(svmlib.datasets, data)()
    others = {name: rewritten(name, *body) for name, body in OTHER_RIGHT_ANSWERS if other}
    pieces = [define(name, (SOLUTIONS | others)[name]) for name in KERNEL_STEPS]
    report = lab.fit_kernel(X, y, *pieces, gamma=0.5, C=1)
    theirs = SVC(gamma=0.5, C=1, tol=1e-9).fit(X, y)
    a, scores = theirs.dual_coef_[0], theirs.decision_function(theirs.support_vectors_)
    # libsvm keeps its kernel in float32, but at a maximum that error enters squared.
    assert report.certificate.dual == pytest.approx(np.abs(a).sum() - a @ scores / 2, rel=1e-9)
    assert report.headline == "Certified optimal."
    assert f"{len(a)} support vectors and gets {np.sum(theirs.predict(X) == y)} of" in report.advice


def test_the_certificate_catches_a_mistake_that_the_checker_cannot_see():
    kernel, dual, update, intercept, predict = solved(*KERNEL_STEPS)

    def wrong_on_many_points(alpha, y, K, C):
        return intercept(alpha, y, K, C) + 0.01 * (len(y) > 20)

    pieces = kernel, dual, update, wrong_on_many_points, predict
    report = lab.fit_kernel(*svmlib.datasets.rings(), *pieces, gamma=0.5, C=1)
    assert report.status == "failed" and report.certificate.gap > 1e-3


def test_a_fit_without_a_free_point_says_so():
    report = lab.fit_kernel(*svmlib.datasets.rings(), *solved(*KERNEL_STEPS), gamma=0.5, C=0.01)
    assert report.headline == "No point is free."


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("C=1", "C=np.inf", "C must be a positive, finite number"),
        ("gamma=0.5", "gamma=-1", "gamma must be"),
        ("(X, y,", "(X[:, :1], y,", "X has 1 features"),
    ],
)
def test_a_fit_refuses_bad_input(old, new, words):
    assert words in page.run("fit_kernel", FIT_KERNEL.replace(old, new), SOLUTIONS)["detail"]


def test_the_picture_has_a_mark_for_each_point_and_a_ring_for_each_support_vector():
    X, y = svmlib.datasets.rings()
    report = lab.fit_kernel(X, y, *solved(*KERNEL_STEPS), gamma=0.5, C=1)
    *_, circles, triangles, rings, _ = ElementTree.fromstring(report.picture.svg)
    counts = [path.get("d").count("M") for path in (circles, triangles, rings)]
    assert counts == [40, 40, len(SVC(gamma=0.5, tol=1e-9).fit(X, y).support_)]


def test_the_contours_of_an_annulus_are_its_two_circles():
    radius = np.hypot(*(np.indices((41, 41)) - 20))
    loops = [np.hypot(*(loop - 20).T) for loop in contours(4.3 - np.abs(radius - 10))]
    inner, outer = sorted(loops, key=len)
    # Interpolating along a side of length 1 errs by at most 1 / (8 radius).
    assert np.allclose(inner, 5.7, atol=0.03) and np.allclose(outer, 14.3, atol=0.03)


def test_the_lab_needs_numpy_alone():
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["scipy", "sklearn", "matplotlib", "pandas", "IPython"]))
from svmlib.teaching.lab.page import run
for name, source in {[("fit_line", FIT_LINE), ("fit_kernel", FIT_KERNEL)]!r}:
    report = run(name, source, {SOLUTIONS!r})
    assert report["status"] == "passed" and report["picture"], report
"""
    subprocess.run([sys.executable, "-c", script], check=True)
