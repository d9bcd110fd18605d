"""Call a student's function on an exercise's inputs, and keep what happened."""

import sys
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np

from svmlib.model import Model, fit
from svmlib.teaching.exercises.errors import explain
from svmlib.teaching.exercises.exercise import Arguments, Exercise, Function
from svmlib.teaching.exercises.printing import capture
from svmlib.teaching.exercises.report import Report, not_yet
from svmlib.teaching.exercises.values import Parts, as_parts, form, same


@dataclass(eq=False)
class Trial:
    """One call. If its `result` is nothing that can be compared, `accident` says why."""

    exercise: Exercise
    arguments: dict[str, Any]
    wanted: Any
    result: Any = None
    got: Parts = field(default_factory=list)
    accident: Report | None = None
    printed: str = ""
    changed: list[str] = field(default_factory=list)

    @cached_property
    def expected(self) -> Parts:
        """What `got` should be."""
        return as_parts(self.wanted, self.wanted)

    @property
    def right(self) -> bool:
        """Whether the call's result was the solution's."""
        return self.gave(self.expected)

    @property
    def misshapen(self) -> bool:
        """Whether something that is compared has another shape than it should."""
        return [part.shape for part in self.got] != [part.shape for part in self.expected]

    @property
    def should_return(self) -> str:
        """The form of a right result, as a sentence."""
        wanted = "what its docstring describes" if self.exercise.measure else form(self.wanted)
        return f"Your function should return {wanted}."

    def gave(self, parts: Parts) -> bool:
        """Whether the call's result was this one."""
        return not self.accident and same(self.got, parts, self.exercise.tolerance)

    def again(self, function: Function) -> "Trial":
        """The same call of another function."""
        trial = Trial(self.exercise, self.arguments, self.wanted)
        trial.call(function)
        return trial

    def alike(self, function: Function) -> bool:
        """Whether another function gives the same result."""
        return self.again(function).gave(self.got)

    def call(self, function: Function) -> None:
        """Fill in the trial with what the function does."""
        given = deepcopy(self.arguments)
        with capture(limit=3000) as printout:
            try:
                self.result = function(*given.values())
            except (Exception, SystemExit) as error:
                self.accident = explain(error)
                return
            finally:
                self.printed = printout.getvalue()
            try:
                measured = self.exercise.measured(self.result, *self.arguments.values())
                self.got = as_parts(measured, self.wanted)
            except Exception:  # a measure can fail in any way on a result of the wrong kind
                self.accident = not_yet(self.should_return, f"It returned {self.result!r:.200}")
        if self.result is None:
            self.accident = not_yet("Your function returns nothing. Is `return` missing?")
        self.changed = [
            name
            for name, before in self.arguments.items()
            if isinstance(before, np.ndarray) and before.tobytes() != given[name].tobytes()
        ]

    def fits(self, function: Function) -> list[Model]:
        """The models that `svmlib.fit` makes during the call, under whatever name it is called."""
        models, before = [], sys.getprofile()

        def watch(frame: Any, event: str, value: Any) -> None:
            if event == "return" and frame.f_code is fit.__code__ and value:
                models.append(value)

        sys.setprofile(watch)
        try:
            self.again(function)
        finally:
            sys.setprofile(before)
        return models


def attempts(exercise: Exercise, function: Function, inputs: list[Arguments]) -> Iterator[Trial]:
    """Call the function on each input, up to its first accident."""
    solution = exercise.variant()
    names = signature(solution).parameters
    for arguments in inputs:
        with capture():
            wanted = exercise.measured(solution(*deepcopy(arguments)), *arguments)
        trial = Trial(exercise, dict(zip(names, arguments, strict=True)), wanted)
        trial.call(function)
        yield trial
        if trial.accident:
            return
