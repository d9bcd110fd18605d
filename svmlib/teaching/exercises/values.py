"""Compare what two functions returned, and set values out for a student to read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Parts = list[NDArray[Any]]
"""What a function returned, as arrays: one for each entry of a tuple, and otherwise one."""


def as_parts(result: Any, like: Any) -> Parts:
    """The result in the form of the solution's result `like`. Raises if it has another form."""
    pairs = zip(result, like, strict=True) if isinstance(like, tuple) else [(result, like)]
    return [
        np.array(part, dtype=str)
        if np.asarray(model).dtype.kind == "U"
        # np.linalg.eig may give real numbers a complex type.
        else np.real_if_close(part).astype(np.float64, casting="same_kind")
        for part, model in pairs
    ]


def same(got: Parts, expected: Parts, tolerance: float) -> bool:
    """Whether the shapes and words are equal, and the numbers within the tolerance."""
    return all(
        np.array_equal(a, b)
        or (
            a.shape == b.shape
            and b.dtype.kind == "f"
            and np.allclose(a, b, rtol=tolerance, atol=tolerance, equal_nan=True)
        )
        for a, b in zip(got, expected, strict=True)
    )


def form(value: Any) -> str:
    """The shape of a result, in words."""
    if isinstance(value, tuple):
        return f"{len(value)} things ({', then '.join(map(form, value))})"
    if shape := np.array(value, dtype=object).shape:
        return f"an array of shape {shape}"
    kinds = {"U": "a string", "b": "True or False", "O": f"a `{type(value).__name__}`"}
    return kinds.get(np.asarray(value).dtype.kind, "a single number")


def show(value: Any, digits: int = 4) -> str:
    """A value as text, with long arrays cut short."""
    if isinstance(value, tuple | list):
        return ", ".join(show(part, digits) for part in value)
    if not isinstance(value, np.ndarray | np.generic | float):
        return f"{value!r:.200}"
    return np.array2string(
        np.asarray(value),
        max_line_width=64,
        separator=", ",
        threshold=100,
        formatter={"float_kind": lambda x: f"{x + 0:.{digits}g}"},  # adding 0 turns -0 into 0
    )


def table(rows: dict[str, str]) -> str:
    """Names on the left, and their values lined up on the right."""
    width = max(map(len, rows), default=0) + 2
    return "\n".join(
        name.ljust(width) + text.replace("\n", "\n" + " " * width) for name, text in rows.items()
    )


def beside(got: Parts, expected: Parts) -> dict[str, str]:
    """Two rows for `table`, with enough digits to tell them apart."""
    digits = next((k for k in range(4, 17, 2) if show(got, k) != show(expected, k)), 4)
    return {"yours": show(got, digits), "expected": show(expected, digits)}
