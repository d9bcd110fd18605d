"""Run one of a page's editors, as a notebook would run its cell."""

import ast
from contextlib import suppress
from dataclasses import replace
from symtable import SymbolTable, symtable
from typing import Any, NoReturn

import numpy as np

import svmlib
from svmlib.teaching import lab
from svmlib.teaching.exercises.checker import assess, check
from svmlib.teaching.exercises.errors import explain
from svmlib.teaching.exercises.exercise import Exercise, exercise, remember
from svmlib.teaching.exercises.printing import capture
from svmlib.teaching.exercises.report import Report

GIVEN = {"__name__": "__main__", "np": np, "svmlib": svmlib, "lab": lab, "check": check}
"""What an editor's code can use without importing it."""


def define(name: str, definition: str) -> Exercise | None:
    """The exercise that a cell defines. The lab's steps have no such cell, nor need its fits."""
    if not definition:
        return lab.STEPS.get(name)
    namespace = GIVEN | {"__name__": "definition", "exercise": exercise}
    execute(definition, namespace)
    made = namespace[name]
    assert isinstance(made, Exercise)
    return made


def run(name: str, source: str, earlier: dict[str, str], definition: str = "") -> dict[str, Any]:
    """Run an editor afresh, and return what the page should show.

    Its code may use what the `earlier` editors define; the reply names those that it `used`.
    An exercise is checked. Any other editor shows the report that its last line makes.
    """
    task, used = define(name, definition), set[str]()
    with capture(limit=3000) as printout:
        try:
            namespace = namespace_for(source, earlier, used)
            value = execute(source, namespace)
            if value is not None and not isinstance(value, Report):
                print(value)
        except (Exception, SystemExit) as error:
            task, value = None, explain(error)
        printed = printout.getvalue()
    if task:
        value = assess(task, namespace.get(name))
    if not isinstance(value, Report):
        value = Report("waiting", "Nothing to draw.", f"End with a call of `lab.{name}`.")
    report = replace(value, printed=printed + value.printed)
    picture = report.picture and {"url": report.picture.url, "alt": report.picture.alt}
    words = ("status", "headline", "advice", "detail", "printed")
    return {key: getattr(report, key) for key in words} | {"picture": picture, "used": sorted(used)}


def namespace_for(source: str, earlier: dict[str, str], used: set[str]) -> dict[str, Any]:
    """Globals for this source, with what it needs of the earlier editors: the latest of each name.

    Each of those has globals of its own, so two editors may both define a `helper`.
    """
    homes = {name: editor for editor in earlier for name in _offered(editor, earlier[editor])}
    homes |= {editor: editor for editor in earlier}
    table = symtable(source, "<editor>", "exec")
    wanted = homes.keys() & _needed(table) - _defined(table) - GIVEN.keys()
    used |= {homes[name] for name in wanted}
    return GIVEN | {name: _borrowed(name, homes[name], earlier, used) for name in wanted}


def _defined(table: SymbolTable) -> set[str]:
    return {each.get_name() for each in table.get_symbols() if each.is_local()}


def _needed(table: SymbolTable) -> set[str]:
    names = {each.get_name() for each in table.get_symbols() if each.is_global()}
    return names.union(*map(_needed, table.get_children()))


def _offered(editor: str, source: str) -> set[str]:
    """The functions, imports and constants of an exercise. The lab's fits keep their data."""
    with suppress(SyntaxError, ValueError):
        if editor in (names := _defined(symtable(source, "<editor>", "exec"))):
            return names
    return set()


@capture()
def _borrowed(name: str, editor: str, editors: dict[str, str], used: set[str]) -> Any:
    """A name's value in an earlier editor. If that is broken, only what calls it is affected."""
    above = dict(list(editors.items())[: list(editors).index(editor)])
    with suppress(Exception, SystemExit):
        namespace = namespace_for(editors[editor], above, used)
        execute(editors[editor], namespace)
        return namespace[name]

    def broken(*arguments: Any) -> NoReturn:
        raise RuntimeError(f"Your {editor} does not run. Check it first.")

    return broken


def execute(source: str, namespace: dict[str, Any]) -> Any:
    """Run the source, and return the value of its last statement if that is an expression."""
    file = remember(source)
    module = ast.parse(source, file)
    last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if module.body and isinstance(statement := module.body[-1], ast.Expr):
        last, module.body = statement.value, module.body[:-1]
    exec(compile(module, file, "exec"), namespace)
    return eval(compile(ast.Expression(last), file, "eval"), namespace)
