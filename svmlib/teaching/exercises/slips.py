"""The slips that any exercise can have, so that no author need list them."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations
from operator import itemgetter
from typing import Any

import numpy as np

from svmlib.arrays import Array
from svmlib.teaching.exercises.exercise import Exercise, Function
from svmlib.teaching.exercises.trials import Trial
from svmlib.teaching.exercises.values import same

Slips = Iterator[tuple[str, Function]]

RIGHT = "is right"
ENDS = {"first": 0, "last": -1}
COUNTING = {"first": "Python counts from 0.", "last": "`range(n)` already stops before n."}


def of_order(result: Any) -> Slips:
    """Right values in the wrong places, each with the function that would put a result right."""
    yield "Your result is transposed: its rows should be its columns.", np.transpose
    if isinstance(result, tuple | list) and len(result) in (2, 3):
        for order in permutations(range(len(result))):
            yield "You return the right things, but swapped. Check their order.", itemgetter(*order)


def of_value(pairs: list[tuple[Array, Array]], tolerance: float) -> str:
    """How the values that came relate to those expected in every call, or "" if in no plain way."""
    if all(same([got], [expected], tolerance) for got, expected in pairs):
        return RIGHT
    if any(got.shape != expected.shape or got.dtype.kind != "f" for got, expected in pairs):
        return ""
    got, expected = (np.concatenate(side, axis=None) for side in zip(*pairs, strict=True))
    if same([got], [-expected], tolerance):
        return "has the wrong sign"
    # Any one value is a multiple of any other, so it takes two to show a rule.
    telling = np.flatnonzero(np.isfinite(expected) & np.isfinite(got) & (abs(expected) > 1e-3))
    if len(telling) > 1:
        k = telling[abs(expected[telling]).argmax()]
        factor, shift = got[k] / expected[k], got[k] - expected[k]
        if factor and same([got], [factor * expected], tolerance):
            return f"is off by a constant factor: it is {factor:.4g} times what it should be"
        if same([got], [expected + shift], tolerance):
            return f"is always {abs(shift):.4g} too {'large' if shift > 0 else 'small'}"
    if all(each.ndim and min(each.shape) > 1 for each, _ in pairs):
        for end, index in ENDS.items():
            inner = slice(1, None) if index == 0 else slice(-1)
            rest = ((a[(inner,) * a.ndim], b[(inner,) * a.ndim]) for a, b in pairs)
            if all(same([a], [b], tolerance) for a, b in rest):
                where = "entry" if pairs[0][0].ndim == 1 else "row or column"
                return f"is wrong only in its {end} {where}"
    return ""


def of_data(exercise: Exercise, trials: list[Trial]) -> Slips:
    """The solution, blind to the first or the last row or column of its data."""
    solution, names = exercise.variant(), list(trials[0].arguments)
    # Axes whose lengths are equal in every call count the same things, like those of X and y.
    together = defaultdict(list)
    for k, name in enumerate(names):
        shapes = [getattr(trial.arguments[name], "shape", ()) for trial in trials]
        for axis, lengths in enumerate(zip(*shapes, strict=False)):
            together[lengths].append((k, axis))

    def without(axes: list[tuple[int, int]], index: int, *arguments: Any) -> Any:
        given = list(arguments)
        for k, axis in axes:
            given[k] = np.delete(given[k], index, axis)
        return solution(*given)

    for axes in together.values():
        k, axis = axes[0]
        flat = trials[0].arguments[names[k]].ndim == 1
        thing = "entry" if flat else "column" if axis else "row"
        for end, index in ENDS.items():
            hint = f"You get what would be right without the {end} {thing} of `{names[k]}`."
            yield f"{hint} {COUNTING[end]}", partial(without, axes, index)


def of_formula(exercise: Exercise) -> Slips:
    """The solution with a slip in one of its terms, factors or named values."""
    tree, places, summed = ast.parse(exercise.source), list[ast.AST](), list[ast.AST]()
    for node in ast.walk(tree):
        match node:
            case ast.While():
                return  # a slip could keep it from ending
            case ast.BinOp(left, ast.MatMult(), right):
                summed += left, right
            case ast.Call(ast.Attribute(_, "sum"), [value]) | ast.Call(ast.Attribute(value, "sum")):
                summed.append(value)
            case ast.BinOp(left, _, right):
                places += [each for each in (left, right) if not isinstance(each, ast.Constant)]
            case ast.Assign(value=value) | ast.AugAssign(value=value):
                places.append(value)
    places = summed + places

    class Marker(ast.NodeTransformer):
        def visit(self, node: Any) -> ast.AST:
            self.generic_visit(node)
            if node not in places:
                return node
            return ast.Call(ast.Name("_at"), [ast.Constant(places.index(node)), node], [])

    code = compile(ast.unparse(Marker().visit(tree)), "<slip>", "exec")

    def slipping(words: str, change: Function, *sites: tuple[int, ...]) -> Slips:
        for site in sites:
            namespace = exercise.namespace | {"_at": partial(_at, site, change)}
            exec(code, namespace)
            yield f"You get what the formula gives {words}", namespace[exercise.name]

    singles = list(combinations(range(len(places)), 1))
    yield from slipping("with one sign turned round. Check each + and −.", np.negative, *singles)
    for factor in 2, 0.5:
        words = "with a factor of 2 too many or too few in one place."
        yield from slipping(words, partial(np.multiply, factor), *singles)
    for end, index in ENDS.items():
        # One loop may do the work of two sums.
        words = f"when it skips the {end} row or term. {COUNTING[end]}"
        pairs = combinations(range(len(summed)), 2)
        yield from slipping(words, partial(_zeroed, index), *singles, *pairs)


def _at(site: tuple[int, ...], change: Function, here: int, value: Any) -> Any:
    return change(value) if here in site else value


def _zeroed(index: int, values: Any) -> Any:
    values = np.array(values)
    values[index] = 0
    return values
