"""Try a student's function on fresh inputs, and say what is wrong with it."""

from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from svmlib.arrays import Array
from svmlib.teaching.lab import dual_steps, primal_steps
from svmlib.teaching.lab.errors import UNFINISHED, explain
from svmlib.teaching.lab.printing import capture
from svmlib.teaching.lab.report import Report
from svmlib.teaching.lab.step import Function, Step

STEPS = {
    step.name: step
    for step in (
        primal_steps.MARGIN,
        primal_steps.HINGE_LOSS,
        primal_steps.SUBGRADIENT_STEP,
        dual_steps.RBF_KERNEL,
        dual_steps.DUAL_OBJECTIVE,
        dual_steps.SMO_UPDATE,
        dual_steps.INTERCEPT,
        dual_steps.PREDICT,
    )
}

TOLERANCE = 1e-7
"""Far above rounding, however a formula is arranged, and far below the effect of a mistake."""

Parts = list[Array]
"""What a function returned, as arrays: two for the pair (w, b), otherwise one."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One call: its `arguments`, what it `got`, what was `expected`, and what it `changed`."""

    arguments: tuple[Any, ...]
    got: Parts
    expected: Parts
    changed: list[str]


class Unusable(Exception):
    """The function returned something that cannot be compared with an answer."""

    def __init__(self, report: Report) -> None:
        self.report = report


def check(name: str, function: Any, seed: int | None = None) -> Report:
    """Try `function` as the step `name`: on the worked example, then on fresh inputs.

    A `seed` makes the fresh inputs repeatable. What the function prints is shown for the
    worked example only.
    """
    if name not in STEPS:
        raise ValueError(f"The lab has no step {name!r}. Choose from {', '.join(STEPS)}.")
    step, rng = STEPS[name], np.random.default_rng(seed)
    try:
        signature(function).bind(*step.example)
    except TypeError:
        return _not_yet(f"This step needs a function `{name}({', '.join(step.example)})`.")
    inputs = [tuple(step.example.values()), *(step.draw(rng) for _ in range(step.trials))]
    trials: list[Trial] = []
    try:
        for arguments in inputs:
            with np.errstate(all="ignore"), capture() if trials else nullcontext():
                trials.append(_try(step, function, arguments))
    except Unusable as unusable:
        return unusable.report
    except (Exception, SystemExit) as error:
        return explain(error)
    return _judge(step, trials)


def _try(step: Step, function: Function, arguments: tuple[Any, ...]) -> Trial:
    given, expected = deepcopy(arguments), step.right(*arguments)
    result = function(*given)
    pair = isinstance(expected, tuple)
    if result is ... or (isinstance(result, tuple) and any(part is ... for part in result)):
        raise Unusable(UNFINISHED)
    if result is None:
        raise Unusable(_not_yet("Your function returns nothing. Is `return` missing?"))
    try:
        got = _parts(result, pair)
    except (TypeError, ValueError):
        advice = f"Your function should return {step.returns}."
        raise Unusable(_not_yet(advice, f"It returned {result!r:.200}")) from None
    compared = zip(step.example, arguments, given, strict=True)
    changed = [name for name, before, after in compared if not np.array_equal(before, after)]
    return Trial(arguments, got, _parts(expected, pair), changed)


def _parts(result: Any, pair: bool) -> Parts:
    if pair and (not isinstance(result, tuple | list) or len(result) != 2):
        raise ValueError("not a pair")
    parts = result if pair else [result]
    return [np.asarray(part).astype(np.float64, casting="same_kind") for part in parts]


def _same(got: Parts, expected: Parts) -> bool:
    return all(
        a.shape == b.shape and (np.abs(a - b) <= TOLERANCE * (1 + np.abs(b))).all()
        for a, b in zip(got, expected, strict=True)
    )


def _judge(step: Step, trials: list[Trial]) -> Report:
    wrong = [trial for trial in trials if not _same(trial.got, trial.expected)]
    if wrong:
        return _not_yet(_diagnose(step, trials, wrong), _evidence(step, trials[0], wrong[0]))
    if changed := [name for trial in trials for name in trial.changed]:
        return _not_yet(
            f"The values are right, but your function overwrites the `{changed[0]}` that it was "
            "given. `+=`, `-=` and assigning to an entry all change an array in place. "
            "Work on a copy."
        )
    return Report("passed", "Right.", f"The worked example and {step.trials} fresh inputs agree.")


def _diagnose(step: Step, trials: list[Trial], wrong: list[Trial]) -> str:
    # The worked example has ties, on which two versions of one mistake may differ.
    telling = trials if wrong == trials[:1] else trials[1:]
    for mistake, advice in step.mistakes:
        if all(_same(t.got, _parts(mistake(*t.arguments), len(t.got) == 2)) for t in telling):
            return advice
    for trial in wrong:
        for got, expected in zip(trial.got, trial.expected, strict=True):
            if got.shape != expected.shape:
                return (
                    f"Your function should return {step.returns}. "
                    f"It gave {_shape(got)} in place of {_shape(expected)}."
                )
            if not np.isfinite(got).all():
                return (
                    "Your result holds NaN or infinity. Look for a division by 0, the root of a "
                    "negative number, or the mean of no values."
                )
    for advice, shows in step.symptoms.items():
        if any(shows(*trial.got, *trial.arguments) for trial in wrong):
            return advice
    return (
        "This is none of the usual mistakes, or it is two at once. Print your values along the "
        "way, and compare them with the formula term by term."
    )


def _evidence(step: Step, example: Trial, failed: Trial) -> str:
    """The result beside the right one. The arguments too, unless they are the worked example's."""
    rows = [("yours", failed.got), ("expected", failed.expected)]
    if failed is example:
        return "On the worked example:\n" + _table(rows)
    given = [(name, [value]) for name, value in zip(step.example, failed.arguments, strict=True)]
    return "The worked example is right, but not this:\n" + _table(given + rows)


def _table(rows: list[tuple[str, Parts]]) -> str:
    def number(x: Any) -> str:
        return f"{round(x, 4) + 0:g}"  # adding 0 turns -0 into 0

    def show(value: Array) -> str:
        return np.array2string(
            np.asarray(value), separator=", ", prefix=" " * 10, formatter={"all": number}
        )

    return "\n".join(f"{name:10}{', '.join(map(show, parts))}" for name, parts in rows)


def _shape(value: Array) -> str:
    return f"an array of shape {value.shape}" if value.ndim else "a single number"


def _not_yet(advice: str, detail: str = "") -> Report:
    return Report("failed", "Not yet.", advice, detail)
