import json

import numpy as np
import pytest
from sklearn.svm import SVC

from svmlib import datasets
from svmlib.teaching.playground import MOST_STEPS, presets, view

LINEAR = {"name": "linear"}
GRID = {"left": -1, "bottom": -2, "cell": 1, "columns": 3, "rows": 2}
NODES = [[-1, -2], [0, -2], [1, -2], [-1, -1], [0, -1], [1, -1]]
SQUARE = [[0, 0, -1], [1, 0, 1], [0, 1, 1], [1, 1, 1]]
ROWS = presets()


def column(shown, name):
    return [point[name] for point in shown["points"]]


def drop_and_refit(rows, C, new_C):
    kinds = column(view(rows, LINEAR, C, GRID), "kind")
    kept = [row for row, kind in zip(rows, kinds, strict=True) if kind != "zero"]
    dropped = [row for row in rows if row not in kept]
    return view(kept, LINEAR, new_C, GRID, dropped=dropped)


def test_the_square_shows_its_hand_solution():
    shown = view(SQUARE, LINEAR, None, GRID)  # f(x) = 2 x₁ + 2 x₂ - 1
    assert column(shown, "alpha") == pytest.approx([4, 2, 2, 0])
    assert column(shown, "margin") == [1, 1, 1, 3]
    assert column(shown, "kind") == ["free", "free", "free", "zero"]
    assert shown["scores"] == [-7, -5, -3, -5, -3, -1]
    assert [shown[key] for key in ("width", "primal", "dual")] == pytest.approx([0.5**0.5, 4, 4])


def test_a_low_price_leaves_both_points_of_a_pair_inside_the_margin():
    shown = view([[-1, 0, -1], [1, 0, 1]], LINEAR, 0.25, GRID)  # α = C, so w = (2C, 0)
    assert column(shown, "kind") == ["bound", "bound"]
    assert column(shown, "loss") == [0.5, 0.5]
    assert shown["mistakes"] == 0


@pytest.mark.parametrize(
    "kernel",
    [
        {"name": "linear"},
        {"name": "poly", "degree": 3, "gamma": 0.5, "coef0": 2},
        {"name": "rbf", "gamma": 0.7},
    ],
)
def test_scores_and_counts_agree_with_scikit_learn(kernel):
    X, y = datasets.moons()
    settings = {key: value for key, value in kernel.items() if key != "name"}
    reference = SVC(kernel=kernel["name"], C=2, tol=1e-9, **settings).fit(X, y)
    shown = view(ROWS["moons"], kernel, 2, GRID)
    # libsvm keeps its Gram matrix in float32.
    np.testing.assert_allclose(shown["scores"], reference.decision_function(NODES), rtol=1e-3)
    assert set(np.flatnonzero(column(shown, "alpha"))) == set(reference.support_)
    assert shown["mistakes"] == np.sum(reference.predict(X) != y)


@pytest.mark.parametrize("C", [0.001, 1000, None])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("preset", ROWS)
def test_every_preset_gives_strict_json(preset, kernel, C):
    shown = view(ROWS[preset], {"name": kernel}, C, GRID)
    assert json.loads(json.dumps(shown, allow_nan=False)) == shown


@pytest.mark.parametrize("rows", [[], [[0, 0, 1], [1, 1, 1]]])
def test_a_fit_needs_both_classes(rows):
    assert view(rows, LINEAR, 1, GRID)["obstacle"] == "one class"


def test_a_line_through_xor_has_no_finite_width():
    assert view(ROWS["xor"], LINEAR, 1, GRID)["width"] is None


def test_an_impossible_hard_margin_names_the_point_in_its_way():
    rows = [*ROWS["separable"], [-1.3, -0.9, 1]]  # a positive point amid the negative cloud
    assert view(rows, LINEAR, None, GRID) == {"obstacle": "inseparable", "culprits": [30]}


def test_no_point_of_xor_is_more_to_blame_than_another():
    assert view(ROWS["xor"], LINEAR, None, GRID) == {"obstacle": "inseparable", "culprits": []}


def test_other_errors_are_not_mistaken_for_inseparable_points():
    with pytest.raises(ValueError, match="C must be"):
        view(SQUARE, LINEAR, -1, GRID)


def test_dropping_the_other_points_moves_nothing():
    comparison = drop_and_refit(ROWS["overlapping"], 1, new_C=1)["comparison"]
    assert comparison["intruders"] == 0
    assert comparison["change"] < 1e-9


def test_dropped_points_matter_at_a_lower_price():
    comparison = drop_and_refit(ROWS["overlapping"], 1, new_C=0.01)["comparison"]
    everything = SVC(kernel="linear", C=0.01, tol=1e-9).fit(*datasets.overlapping())
    assert comparison["intruders"] > 0
    assert comparison["change"] > 0.1
    np.testing.assert_allclose(comparison["scores"], everything.decision_function(NODES), rtol=1e-3)


def test_a_dropped_point_can_stand_in_the_way_of_a_hard_margin():
    shown = view(SQUARE, LINEAR, None, GRID, dropped=[[0.9, 0.9, -1]])
    assert shown["comparison"] == {"intruders": 1, "change": None, "scores": None}


def test_each_smo_step_moves_only_its_pair_and_the_last_reaches_the_hand_solution():
    alpha = np.zeros(4)
    steps = view(SQUARE, LINEAR, None, GRID, step=1)["smo"]["steps"]
    for step in range(1, steps + 1):
        shown = view(SQUARE, LINEAR, None, GRID, step=step)
        pair, after = shown["smo"]["pair"], np.array(column(shown, "alpha"))
        assert set(np.flatnonzero(after != alpha)) == set(pair)
        assert shown["smo"]["before"] == alpha[pair].tolist()
        alpha = after
    assert shown["smo"]["converged"]
    np.testing.assert_allclose(alpha, [4, 2, 2, 0], atol=1e-2)  # SMO stops at a violation of 1e-3


def test_the_questions_on_the_page_have_answers():
    def mistakes(preset, C, **kernel):
        return view(ROWS[preset], kernel, C, GRID).get("mistakes")

    assert ROWS["outlier"][-1][2] == 1  # "the stray circle"
    assert [mistakes("outlier", C, name="linear") for C in (None, 1)] == [0, 1]
    assert [mistakes("xor", None, name="poly", degree=d) for d in (1, 2)] == [None, 0]
    assert mistakes("moons", 10, name="rbf", gamma=0.5) > 0
    assert mistakes("moons", 10, name="rbf", gamma=100) == 0

    rbf = {"name": "rbf", "gamma": 0.5}
    steps = [view(ROWS["rings"], rbf, 10, GRID, step=step) for step in range(1, 21)]
    assert np.all(np.diff([shown["dual"] for shown in steps]) > 0)
    assert np.any(np.diff([shown["primal"] for shown in steps]) > 0)


def test_a_long_run_of_smo_is_cut_short_and_says_so():
    smo = view(ROWS["overlapping"], LINEAR, 1e5, GRID, step=10**6)["smo"]
    assert (smo["step"], smo["converged"]) == (MOST_STEPS, False)
