"""The count of steps and of work that all stages of one fit share."""

from dataclasses import dataclass
from time import monotonic

import numpy as np


def solve_cost(m: int) -> float:
    """The work of a linear system of m equations, counted in SMO steps. Time would vary by run."""
    return 8 + m**2 / 1e3 + m**3 / 1e6


@dataclass
class Progress:
    """Counts steps against `limit`, and work against `budget`. If `verbose`, it shows them."""

    limit: float = np.inf
    verbose: bool = False
    steps: int = 0
    budget: float = np.inf
    printed: float = -np.inf

    @property
    def spent(self) -> bool:
        """Whether the steps or the work that the caller allowed are used up."""
        return self.steps >= self.limit or self.budget <= 0

    def count(self, stage: str, steps: int = 1, cost: float = 1) -> None:
        """Record steps of a stage, each of this cost."""
        self.steps, self.budget = self.steps + steps, self.budget - steps * cost
        if self.verbose and monotonic() > self.printed + 1:
            self.printed = monotonic()
            print(f"step {self.steps:,}: {stage}", flush=True)
