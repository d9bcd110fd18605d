"""Explain an exception in the student's code, and point at the student's own line."""

import linecache
from textwrap import fill
from traceback import walk_tb

from svmlib.teaching.lab.report import Report

UNFINISHED = Report("waiting", "Not finished yet.", "Put your code in place of each `...`.")

SHAPES = "Two shapes do not fit together. Print the `.shape` of each array in that line."
HINTS = {
    "truth value of an array": (
        "Python's `max`, `min`, `if` and `and` take one value at a time. For arrays NumPy has "
        "`np.maximum`, `np.minimum`, `np.where` and `&`."
    ),
    "scalar index": (
        "An array stands where a whole number belongs. If this is `np.max`, its second argument "
        "is an axis: `np.maximum` is the one that compares entry by entry."
    ),
    "bitwise_xor": "In Python a power is written `**`, not `^`.",
    "for ^": "In Python a power is written `**`, not `^`.",
    "bitwise_and": "`&` binds more tightly than `<`, so put each comparison in brackets.",
    "broadcast": SHAPES,
    "mismatch in its core dimension": SHAPES,
    "not aligned": SHAPES,
}
"""For words in the message of an exception, what usually lies behind them."""


def explain(error: BaseException) -> Report:
    """A report on an exception that the student's code raised."""
    if isinstance(error, SyntaxError):
        advice = f"It stumbled at line {error.lineno}; the cause may be just before that."
        line = (error.text or "").rstrip()
        pointer = f"{line}\n{'^':>{error.offset or 1}}\n" if line else ""
        detail = f"{pointer}{type(error).__name__}: {error.msg}"
        return Report("failed", "Python cannot read this.", advice, detail)
    message = str(error)
    if isinstance(error, NotImplementedError) or "'ellipsis'" in message:
        return UNFINISHED
    hint = next((hint for words, hint in HINTS.items() if words in message), "")
    detail = _own_line(error) + fill(f"{type(error).__name__}: {message:.1000}")
    return Report("failed", "Your code raised an error.", hint, detail)


def _own_line(error: BaseException) -> str:
    """The last line of the traceback that belongs to neither NumPy nor svmlib."""
    for frame, number in reversed(list(walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__", "").split(".")[0] not in ("numpy", "svmlib"):
            code = frame.f_code
            line = linecache.getline(code.co_filename, number).strip()
            where = "" if code.co_name.startswith("<") else f", in {code.co_name}"
            return f"Line {number}{where}:\n    {line}\n"
    return ""
