"""What a checker needs to know about one step of the lab."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svmlib.arrays import Array

Function = Callable[..., Any]
Arguments = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Step:
    """One function that the student writes.

    Attributes:
        name: The function's name. Browsers save the student's code under it, so it never changes.
        returns: What the function returns, in words.
        example: The arguments of the notebook's worked example, in the order of the parameters.
        draw: Makes fresh arguments from a random generator.
        right: A right answer.
        mistakes: Pairs of a wrong answer and what to tell a student whose function acts like it.
        symptoms: For a wrong answer that acts like none of those: what to say, and a test of the
            result and the arguments that tells when to say it.
        trials: How many fresh inputs to try: enough to tell all the mistakes apart.
    """

    name: str
    returns: str
    example: Arguments
    draw: Callable[[np.random.Generator], tuple[Any, ...]]
    right: Function
    mistakes: list[tuple[Function, str]]
    symptoms: dict[str, Function] = field(default_factory=dict)
    trials: int = 30


def numbers(rng: np.random.Generator, *shape: int) -> Array:
    """Numbers from -2 to 2, never 0, with one decimal so that a student can retrace a trial."""
    return np.asarray(rng.choice([-1.0, 1.0], shape) * rng.integers(1, 21, shape) / 10)


def labelled_points(rng: np.random.Generator, least: int = 4) -> tuple[Array, Array]:
    """A few points of both classes. X is never square, so a stray transpose shows."""
    n, d = int(rng.integers(least, least + 3)), int(rng.integers(2, 4))
    return numbers(rng, n, d), rng.permutation(np.resize([-1.0, 1.0], n))
