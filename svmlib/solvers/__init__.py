"""The methods that solve the dual problem, one to a file. `solve` chooses among them."""

from svmlib.solvers.progress import Progress
from svmlib.solvers.strategy import solve

__all__ = ["Progress", "solve"]
