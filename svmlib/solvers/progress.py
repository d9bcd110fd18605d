"""The count of steps that all stages of one fit share."""

from dataclasses import dataclass, field
from time import monotonic

import numpy as np


@dataclass
class Progress:
    """Counts steps against `limit` and, if `verbose`, prints a line about once a second.

    `stalls` counts the blocks that rounding kept from even a rough solution.
    """

    limit: float = np.inf
    verbose: bool = False
    steps: int = 0
    stalls: int = 0
    printed: float = field(default=-np.inf, init=False)

    @property
    def at_limit(self) -> bool:
        """Whether the steps that the caller allowed are used up."""
        return self.steps >= self.limit

    @property
    def spent(self) -> bool:
        """Whether the fit must stop: at the limit, or after rounding has stalled many blocks."""
        return self.at_limit or self.stalls > 30

    def count(self, stage: str, error: float) -> None:
        """Record one step of a stage, with that stage's measure of what is left to do."""
        self.steps += 1
        if self.verbose and monotonic() > self.printed + 1:
            self.printed = monotonic()
            print(f"step {self.steps:,}: {stage}, error {error:.1e}", flush=True)
