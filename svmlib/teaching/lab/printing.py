"""Keep the student's `print` calls from flooding the notebook or the page."""

from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO


class Printout(StringIO):
    """Text that stops growing at a limit, even when an endless loop prints to it."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self.room = limit

    def write(self, text: str) -> int:
        if self.room >= 0:
            cut = "\n… and more, which is not shown." * (len(text) > self.room)
            super().write(text[: self.room] + cut)
            self.room -= len(text)
        return len(text)


@contextmanager
def capture(limit: int = 0) -> Iterator[Printout]:
    """Collect the first `limit` characters that are printed. Also serves as a decorator."""
    with Printout(limit) as printout, redirect_stdout(printout), redirect_stderr(printout):
        yield printout
