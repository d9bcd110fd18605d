"""Run the page's editors as a notebook would run its cells."""

import ast
import linecache
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np

import svmlib
from svmlib.teaching import lab
from svmlib.teaching.lab.checker import STEPS
from svmlib.teaching.lab.errors import explain
from svmlib.teaching.lab.printing import capture
from svmlib.teaching.lab.report import Report


def run(name: str, source: str, earlier: dict[str, str]) -> dict[str, Any]:
    """Run one editor afresh, after the `earlier` ones, and return what the page should show.

    A step is checked. Any other editor shows the report that its last line makes.
    """
    namespace: dict[str, Any] = {"__name__": "__main__", "np": np, "svmlib": svmlib, "lab": lab}
    for step in filter(earlier.__contains__, STEPS):
        _define(step, earlier[step], namespace)
    with capture(limit=5000) as printout:
        report = _report(name, source, namespace)
        printed = printout.getvalue()
    return {
        "status": report.status,
        "headline": report.headline,
        "advice": report.advice,
        "detail": report.detail,
        "picture": report.picture and {"url": report.picture.url, "alt": report.picture.alt},
        "printed": printed,
    }


@capture()
def _define(step: str, source: str, namespace: dict[str, Any]) -> None:
    """Run an earlier step. If it is broken, only the code that calls it is affected."""

    def broken(*arguments: Any) -> NoReturn:
        raise RuntimeError(f"Your step {step} does not run. Check it first.")

    namespace[step] = broken
    with suppress(Exception, SystemExit):
        _execute(step, source, namespace)


def _report(name: str, source: str, namespace: dict[str, Any]) -> Report:
    try:
        value = _execute(name, source, namespace)
    except (Exception, SystemExit) as error:
        return explain(error)
    if value is not None and not isinstance(value, Report):
        print(value)
    if name in STEPS:
        return lab.check(name, namespace.get(name))
    if isinstance(value, Report):
        return value
    return Report("waiting", "Nothing to draw.", f"End with a call of `lab.{name}`.")


def _execute(name: str, source: str, namespace: dict[str, Any]) -> Any:
    """Run the source, and return the value of its last statement if that is an expression."""
    file = f"<editor {name}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    module = ast.parse(source, file)
    last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if module.body and isinstance(statement := module.body[-1], ast.Expr):
        last, module.body = statement.value, module.body[:-1]
    exec(compile(module, file, "exec"), namespace)
    return eval(compile(ast.Expression(last), file, "eval"), namespace)
