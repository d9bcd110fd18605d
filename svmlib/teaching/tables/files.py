"""From a file to rows of text under column names, indexed by their row numbers."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd

from svmlib.teaching.tables.columns import gist, tidy
from svmlib.teaching.tables.settings import Settings, TableError

MAX_ROWS, MAX_COLUMNS = 100_000, 200
MAX_LINES = MAX_ROWS + 1000  # with room for a header, and for blank lines
LAYOUT = (
    "If lines stand above the column names, set skip_lines to their number. If there are no "
    r"names, set header=False. If the cells are split wrongly, set separator=',' or ';' or '\t'."
)


@contextmanager
def plain_errors(settings: Settings) -> Iterator[None]:
    """Reword an error of pandas's readers so that it names the setting to change."""
    try:
        yield
    except OSError as error:
        raise TableError(f"{error}. Set file to your table's path, from {Path.cwd()}.") from None
    except (UnicodeError, LookupError):
        raise TableError(
            f"The file is not text with encoding={settings.encoding!r}. Try encoding='cp1252' for "
            "CSV from Excel on Windows, or 'utf-16'. A workbook's name must end in .xlsx."
        ) from None
    except (ValueError, csv.Error, BadZipFile, ImportError) as error:
        advice = f"Is it empty? If a quotation mark is part of a text, set quotes=False. {LAYOUT}"
        advice = advice if settings.is_text else "Check sheet, and save the workbook as .xlsx."
        raise TableError(f"The file cannot be read as a table ({error}). {advice}") from None


def load(settings: Settings) -> pd.DataFrame:
    """Every cell as text, the header included. A file past the limit is not read to its end."""
    file, most = settings.file, None if settings.sample else MAX_LINES
    if isinstance(file, pd.DataFrame):
        text = file.iloc[:most].astype(str).mask(file.iloc[:most].isna().to_numpy(), "")
        return pd.DataFrame([list(map(str, file.columns)), *text.to_numpy().tolist()])
    options: dict[str, Any] = {"header": None, "dtype": str, "na_filter": False}
    options["skiprows"] = settings.skip_lines
    with plain_errors(settings):
        if settings.is_text:
            options |= {"sep": settings.separator, "encoding": settings.encoding}
            options |= {"skip_blank_lines": False, "skipinitialspace": True, "engine": "python"}
            options["quoting"] = csv.QUOTE_MINIMAL if settings.quotes else csv.QUOTE_NONE
            width = pd.read_csv(file, nrows=1, **options).shape[1] + 1  # with a cell to spare
            return pd.read_csv(file, names=range(width), nrows=most, **options)
        wanted = None if settings.sheet is None else [settings.sheet]
        sheets = pd.read_excel(file, wanted, nrows=most, **options)
    named = [s for s in sheets.values() if gist(settings.target) in map(gist, s.values[:1].flat)]
    if len(found := named or [sheet for sheet in sheets.values() if not sheet.empty]) != 1:
        raise TableError(f"Which sheet holds the table? Set sheet to one of {list(sheets)}.")
    return found[0].fillna("")  # where a formula failed


def find(wanted: str, names: list[str], setting: str) -> str:
    """The column that a setting names."""
    if found := [name for spell in (tidy, gist) for name in names if spell(name) == spell(wanted)]:
        return found[0]
    close = "".join(f" Did you mean {n!r}?" for n in get_close_matches(str(wanted), names, 1))
    known = f"The columns are {str(names)[1:-1][:600]}.\n{LAYOUT}"
    raise TableError(f"{setting} names {wanted!r}, but there is no such column.{close} {known}")


def rows_of(cells: pd.DataFrame, settings: Settings, notes: list[str]) -> pd.DataFrame:
    """The lines that describe a case. In `cells`, NaN fills up a line that has too few cells."""
    if cells.head(1).isna().all(axis=None):
        raise TableError(f"The file is empty, or its first line is. {LAYOUT}")
    rows = cells.set_axis(cells.index + settings.skip_lines + 1)
    rows = _without_spare_cell(rows, notes) if pd.isna(rows.iloc[0, -1]) else rows
    first, header = rows.iloc[0].fillna(""), settings.header
    if not settings.separator and settings.is_text and first.str.contains("[;\t]").any():
        raise TableError(f"A cell of the first line still holds a semicolon or a tab. {LAYOUT}")
    heads = rows.index[:30][rows.head(30).map(gist).eq(gist(settings.target)).any(axis=1)]
    if header is True and len(heads) == 1 and heads[0] != rows.index[0]:
        raise TableError(f"The names seem to be in row {heads[0]}. Set skip_lines={heads[0] - 1}.")
    given = first if header is True else header or [""] * len(first)
    names = pd.Index([tidy(name) or f"column {k}" for k, name in enumerate(given, 1)])
    if len(names) != len(first):
        raise TableError(f"header has {len(names)} names, but the file has {len(first)} columns.")
    if names.has_duplicates:
        raise TableError(f"Two columns are called {names[names.duplicated()][0]!r}. {LAYOUT}")
    rows = rows.iloc[int(header is True) :].set_axis(names, axis=1)
    filled = rows.fillna("").ne("")
    rows = leave_out(rows, ~filled.any(axis=1), "with no values", notes)
    if min(len(rows), settings.sample or len(rows)) > MAX_ROWS or len(cells) == MAX_LINES:
        raise TableError(f"Over {MAX_ROWS:,} rows, the limit. For a part, set sample={MAX_ROWS}.")
    if filled.any().sum() - 1 - list(settings.columns.values()).count("ignore") > MAX_COLUMNS:
        raise TableError(f"Over {MAX_COLUMNS} columns, the limit. Remove some, or 'ignore' them.")
    if len(tall := rows.index[["\n" in "".join(map(str, row)) for row in rows.to_numpy()]]):
        notes.append(f"Rows with a cell of several lines: {len(tall):,}, such as row {tall[0]}.")
    # Short of a cell, a row may have its values under the wrong names.
    short = rows.loc[:, (first != "").to_numpy()].isna().any(axis=1)
    rows = leave_out(rows, short, "with too few cells", notes).fillna("")
    return leave_out(rows, rows.eq(names).mean(axis=1) > 0.5, "repeating the header", notes)


def _without_spare_cell(rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A cell more than the first line has is empty after a trailing comma, or R's name of a row."""
    body = rows.iloc[1:].dropna(how="all")
    if (long := body.index[body.iloc[:, -1].fillna("").ne("")]).empty:
        return rows.iloc[:, :-1]
    if body.isna().any(axis=None) or not body[0].is_unique or rows.shape[1] < 3:
        raise TableError(f"Row {long[0]} has more cells than the first line. Correct it. {LAYOUT}")
    notes.append("The first line is one name short, so each row's first cell is its name.")
    return pd.concat([rows.head(1).shift(axis=1), rows.iloc[1:]]).iloc[:, 1:]


def leave_out(rows: Any, which: Any, why: str, notes: list[str]) -> Any:
    """The other rows, with a note on these."""
    if n := len(gone := rows.index[which]):
        listed = ", ".join(map(str, gone[:5])) + ", …" * (n > 5)
        notes.append(f"Left out {n:,} row{'s' * (n > 1)} {why} (row {listed}).")
    return rows.drop(gone)
