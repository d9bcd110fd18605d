"""An exercise: a solution, the inputs to try, and the answers that are known to be wrong."""

import ast
import linecache
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import getsource, signature
from textwrap import dedent
from typing import Any

import numpy as np

Function = Callable[..., Any]
Arguments = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Exercise:
    """What the checker knows about one function that the student writes. See `exercise`."""

    solution: Function
    namespace: dict[str, Any]
    cases: Sequence[Arguments]
    draw: Callable[[np.random.Generator], Arguments] | None
    trials: int
    mistakes: Sequence[tuple[Any, ...]]
    symptoms: Mapping[str, Function]
    also_right: Sequence[Any]
    measure: Function | None
    tolerance: float
    then: Function | None
    parts: Sequence[str]
    detours: Mapping[str, Function]

    @property
    def name(self) -> str:
        """The name of the function."""
        return self.solution.__name__

    @cached_property
    def source(self) -> str:
        """The solution as a student would write it, with no decorator and no annotations."""
        source = dedent(getsource(self.solution))
        (definition,) = ast.parse(source).body
        assert isinstance(definition, ast.FunctionDef)
        lines, start = source.rstrip().splitlines(), definition.body[0].lineno - 1
        while lines[start - 1].lstrip().startswith("#"):
            start -= 1
        head = f"def {self.name}({', '.join(signature(self.solution).parameters)}):"
        return "\n".join([head, *lines[start:]])

    def edited(self, *edits: str) -> str:
        """The solution's source, with each old text in `edits` replaced by the one after it."""
        head, body = self.source.split("\n", 1)
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            if old not in body:
                raise ValueError(f"The solution of {self.name} has no {old!r} to edit:\n{body}")
            body = body.replace(old, new)
        return f"{head}\n{body}"

    def variant(self, *edits: Any) -> Function:
        """The solution after these edits. A function in their place is the variant itself."""
        if edits and callable(edits[0]):
            return edits[0]
        source, namespace = self.edited(*edits), dict(self.namespace)
        exec(compile(source, remember(source), "exec"), namespace)
        return namespace[self.name]

    def measured(self, result: Any, *arguments: Any) -> Any:
        """What is compared of a result."""
        return self.measure(result, *arguments) if self.measure else result

    def inputs(self, seed: int | None) -> list[Arguments]:
        """The cases, the draws that every check repeats, and a few that follow the seed."""
        if self.draw is None:
            return list(self.cases)
        fixed, fresh = np.random.default_rng([0, 1]), np.random.default_rng(seed)
        generators = [fixed] * self.trials + [fresh] * (1 + self.trials // 4)
        return [*self.cases, *map(self.draw, generators)]


DEFINED: dict[str, Exercise] = {}


def exercise(
    *,
    cases: Sequence[Arguments] = (),
    draw: Callable[[np.random.Generator], Arguments] | None = None,
    trials: int = 12,
    mistakes: Sequence[tuple[Any, ...]] = (),
    symptoms: Mapping[str, Function] | None = None,
    also_right: Sequence[Any] = (),
    measure: Function | None = None,
    tolerance: float = 1e-7,
    then: Function | None = None,
    parts: Sequence[str] = (),
    detours: Mapping[str, Function] | None = None,
) -> Callable[[Function], Exercise]:
    """Make the function below the solution of an exercise of the same name.

    Args:
        cases: Tuples of arguments that are always tried. The first is the worked example.
        draw: Makes a tuple of arguments from a NumPy random generator.
        trials: How many draws every check repeats. A quarter as many fresh ones follow.
        mistakes: Wrong answers that are this exercise's own: ``(hint, old, new)`` edits the
            solution's text, and ``(hint, function)`` gives one outright.
        symptoms: Facts about other wrong results, each with a test ``(result, *arguments)``.
        also_right: Other right answers, as ``(old, new)`` or as functions, for the book's tests.
        measure: ``measure(result, *arguments)`` gives what to compare, if not the result itself.
        tolerance: How far a value may be from the solution's value v, in units of 1 + abs(v).
        then: Once the student's function passes, this is called with it, to print an experiment.
        parts: What hints call each thing that is compared, such as "the dual value".
        detours: Hints that refuse right values which were reached the wrong way, each with a test
            ``(models, *arguments)`` of the fits that were made for the first input.
    """

    def define(solution: Function) -> Exercise:
        name = solution.__name__
        if not cases and draw is None:
            raise ValueError(f"The exercise {name} has no inputs. Give it `cases` or `draw`.")
        # A copy of the globals, so that nothing the student defines later changes the solution.
        DEFINED[name] = made = Exercise(
            solution, dict(solution.__globals__), cases, draw, trials,
            mistakes, symptoms or {}, also_right, measure, tolerance, then, parts, detours or {},
        )  # fmt: skip
        return made

    return define


def find(name: str) -> Exercise:
    """The exercise of this name."""
    if name not in DEFINED:
        raise ValueError(f"There is no exercise {name!r} yet. Run the folded cell above it first.")
    return DEFINED[name]


def solved(name: str) -> Function:
    """The solution of an exercise. ``show_source(solved(name))`` prints it."""
    return find(name).variant()


def remember(source: str) -> str:
    """A file name under which tracebacks and `inspect` find this source."""
    file = f"<code {hash(source)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return file
