"""What a student says about a file, and the messages for a file that does not match it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import wrap

import pandas as pd

KINDS = ("numbers", "categories", "ignore")
SEPARATORS = r"Set separator to what stands between the cells: ',' or ';' or '\t' for a tab."
NO_HEADER = "No column names were found. Check skip_lines, and that the file is not empty."


class TableError(ValueError):
    """Something to change in the file or in the settings."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows these lines in place of a traceback."""
        return wrap(str(self), 88, break_long_words=False, break_on_hyphens=False)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Where a table is, how it is written, and what to predict.

    The project template's cell of settings shows each field. Two need more words:

    Attributes:
        thousands: The mark between groups of digits. "" says that there is none; None leaves
            it unsaid, so that a column in which 1.234 could be either is refused.
        columns: "numbers", "categories" or "ignore" for any column, in place of the guess.
    """

    file: str | Path
    target: str
    separator: str = ","
    decimal: str = "."
    thousands: str | None = None
    encoding: str = "utf-8-sig"
    skip_lines: int = 0
    missing: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    ignore_classes: Sequence[str] = ()
    sample: int | None = None

    def __post_init__(self) -> None:
        def require(holds: bool, name: str, what: str) -> None:
            if not holds:
                raise TableError(f"{name} is {getattr(self, name)!r}. Set it to {what}.")

        one_character = isinstance(self.separator, str) and len(self.separator) == 1
        require(one_character, "separator", r"one character: ',' or ';' or '\t' for a tab")
        require(self.decimal in (".", ","), "decimal", "'.' or ','")
        marks = [mark for mark in (None, "", " ", ".", ",", "'") if mark != self.decimal]
        require(self.thousands in marks, "thousands", f"one of {marks}, unlike the decimal mark")
        lines, sample = self.skip_lines, self.sample
        require(isinstance(lines, int) and lines >= 0, "skip_lines", "a whole number, 0 or more")
        require(sample is None or (isinstance(sample, int) and sample > 0), "sample", "a count")
        for name in ("missing", "ignore_classes"):
            require(isinstance(getattr(self, name), list | tuple), name, "a list, such as ['?']")
        known = isinstance(self.columns, dict) and all(k in KINDS for k in self.columns.values())
        require(known, "columns", f"a dict such as {{'id': 'ignore'}}, with values from {KINDS}")


@contextmanager
def plain_errors(settings: Settings) -> Iterator[None]:
    """Reword an error of ``pd.read_csv`` so that it names the setting to change."""
    try:
        yield
    except OSError as error:
        raise TableError(
            f"Cannot open {str(settings.file)!r}: {error.strerror}. Set file to the path of your "
            f"table. A relative path starts from {Path.cwd()}."
        ) from None
    except (UnicodeError, LookupError):
        raise TableError(
            f"The file cannot be read as text with encoding={settings.encoding!r}. Try "
            "encoding='cp1252' for a CSV file from Excel on Windows, or 'utf-16' for its Unicode "
            "text. A workbook (.xlsx) must first be saved as CSV UTF-8."
        ) from None
    except pd.errors.EmptyDataError:
        raise TableError(NO_HEADER) from None
    except pd.errors.ParserError as error:
        cause, otherwise = "the lines cannot be split", "look for a stray quotation mark"
        if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
            expected, line, seen = map(int, found.groups())
            cause = (
                f"line {line} has {seen} cells but line {settings.skip_lines + 1} has {expected}"
            )
            otherwise = (
                f"look at line {line}. If it holds the column names, set skip_lines={line - 1}. "
                "If one of its values holds the separator, put that value in quotation marks"
            )
        raise TableError(
            f"With separator={settings.separator!r}, {cause}. {SEPARATORS} If that is right "
            f"already, {otherwise}."
        ) from None
