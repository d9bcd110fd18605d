"""Try a student's function on an exercise's inputs, and give the verdict."""

from dataclasses import replace
from inspect import signature
from typing import Any

from svmlib.teaching.exercises.errors import explain, unfinished
from svmlib.teaching.exercises.exercise import Exercise, Function, find
from svmlib.teaching.exercises.hints import hints
from svmlib.teaching.exercises.printing import capture
from svmlib.teaching.exercises.report import Report, not_yet
from svmlib.teaching.exercises.trials import Trial, attempts
from svmlib.teaching.exercises.values import beside, show, table

OVERWRITES = (
    "The values are right, but your function overwrites the `{}` that it was given. `+=`, `-=` "
    "and assigning to an entry all change an array in place. Work on a copy."
)


def check(name: str, function: Any, seed: int | None = None) -> Report:
    """Try `function` as the answer to the exercise `name`. A `seed` fixes the fresh inputs."""
    return assess(find(name), function, seed)


def assess(exercise: Exercise, function: Any, seed: int | None = None) -> Report:
    """The verdict. Its hint, its evidence and what it shows as printed come from one call."""
    try:
        signature(function).bind(*signature(exercise.variant()).parameters)
    except (TypeError, ValueError):
        head = exercise.source.partition(":")[0].removeprefix("def ")
        return not_yet(f"This exercise needs a function `{head}`.")
    trials = list(attempts(exercise, function, exercise.inputs(seed)))
    if wrong := [trial for trial in trials if not trial.right]:
        if report := unfinished(function):
            return replace(report, printed=wrong[0].printed)
        if accident := trials[-1].accident:
            return _with_evidence(accident, trials[-1])
        hint, trial = next(hints(exercise, function, trials))
        return _with_evidence(not_yet(hint), trial)
    for trial in trials:
        if trial.changed:
            return _with_evidence(not_yet(OVERWRITES.format(trial.changed[0])), trial)
    for hint, shows in exercise.detours.items():
        if shows(trials[0].fits(function), *trials[0].arguments.values()):
            return _with_evidence(not_yet(f"The values are right. {hint}"), trials[0])
    return _passed(exercise, function, trials)


def _with_evidence(report: Report, trial: Trial) -> Report:
    """The report, with the call that it is about."""
    if report.status == "waiting":
        return replace(report, printed=trial.printed)
    call = {name: show(value, 10) for name, value in trial.arguments.items()}
    results = beside(trial.got, trial.expected) if trial.got and not trial.right else {}
    if not trial.exercise.measure:
        call, results = call | results, {}
    elif results and trial.misshapen:
        # The shape of what the check works out is none to aim at.
        call, results = call | {"yours": show(trial.result)}, {}
    named = ", then ".join(trial.exercise.parts) or "what it works out from the result"
    tables = {"In this call:": call, f"The check compares {named}:".replace("`", ""): results}
    blocks = (f"{heading}\n{table(each)}" for heading, each in tables.items() if each)
    detail = "\n\n".join([report.detail, *blocks]).strip()
    return replace(report, detail=detail, printed=trial.printed)


def _passed(exercise: Exercise, function: Function, trials: list[Trial]) -> Report:
    advice, experiment = f"It agrees with the solution on all {len(trials)} inputs.", ""
    if len(trials) == 1:
        advice = "It agrees with the solution."
    if exercise.then:
        with capture(limit=3000) as printout:
            try:
                exercise.then(capture()(function))
            except (Exception, SystemExit) as error:
                return explain(error)
            advice, experiment = f"{advice} Here it is at work:", printout.getvalue().rstrip()
    return Report("passed", "Right.", advice, experiment, printed=trials[0].printed)
