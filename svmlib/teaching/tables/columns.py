"""What one column of text holds: numbers, categories, or nothing to learn from.

A column is a Series of strings whose index holds the row numbers, without its missing cells.
"""

import re
from unicodedata import normalize

import numpy as np
import pandas as pd

from svmlib.teaching.tables.settings import Settings, TableError

# Wider than any one way to write a number: any marks, and a currency or a unit beside it.
NUMBER_LIKE = (
    r"(?i)(?:[-−–+(<>~'$€£¥ ]|(?:kr|ca)\.?|nok|usd|eur)*[.,]?\d[\d.,'’ ]*"
    r"(?:e[-−+]?\d+)?\D*(?:m[23])?"
)
MONTH = r"(?:jan|feb|mar|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cs])[a-z]*\.?"
DATE = (
    r"(?i)(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:19|20)\d\d[-/][01]\d|\d\d?:\d\d(?::\d\d)?"
    rf"|(?:\d\d?\.?[- ])?{MONTH}[- ](?:\d\d?,? )?\d{{2,4}})(?:,?[ T].*)?"
)
ID_NAME = r"(?i:(\b|_)id)$|[a-z]I[dD]$"
COUNTER_NAME = r"(?i)(nr|\bno|_no|number|nummer|^index|^column 1|^unnamed: 0)\.?$"
GROUPED = r"-?[1-9]\d{0,2}[.,]\d{3}"
OTHER_MARK = {".": ",", ",": "."}
MISSING_CODES = (-9999, -999, -99, 999, 9999, 99999)


def tidy(text: object) -> str:
    """Text on one line, without padding or control characters, and with composed accents."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", normalize("NFC", str(text))).split())


def gist(text: object) -> str:
    """What two spellings of one name have in common."""
    return normalize("NFKC", tidy(text)).casefold().replace("_", " ").rstrip(".")


def read(column: pd.Series, kind: str | None, settings: Settings) -> pd.Series:
    """The column as floats or as categories. Where `kind` does not say which, doubt is an error."""
    if kind is not None:
        return _numbers(column, settings) if kind == "numbers" else column
    if looks_numeric(column):
        _check_codes(column, numbers := _numbers(column, settings))
        return numbers
    check_spelling(column)
    return column


def looks_numeric(column: pd.Series) -> bool:
    """Whether at least half of the cells, or of the different values, look like numbers."""
    match = column.str.fullmatch(NUMBER_LIKE)
    return bool(max(match.mean(), match[~column.duplicated()].mean()) >= 0.5)


def to_numbers(column: pd.Series, decimal: str, thousands: str | None) -> pd.Series:
    """The column as floats, with NaN for a cell that is no number when written with these marks."""
    point, group = re.escape(decimal), re.escape(thousands or "")
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)" if thousands else r"\d+"
    number = re.compile(rf"[-−+]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-−+]?\d+)?")
    plain = str.maketrans({decimal: ".", "−": "-"} | ({thousands: ""} if thousands else {}))
    values = [float(cell.translate(plain)) if number.fullmatch(cell) else np.nan for cell in column]
    return pd.Series(values, column.index, float, column.name).replace([np.inf, -np.inf], np.nan)


def check_spelling(column: pd.Series) -> None:
    """Refuse categories that differ only in such things as capitals."""
    seen: dict[str, str] = {}
    for value in column.value_counts().index:
        if (usual := seen.setdefault(gist(value), value)) != value:
            raise TableError(
                f"{_first(column[column == value])}, and elsewhere {usual!r}. Use one spelling in "
                f"the file or, if they really differ, {_declare(column, 'categories')}."
            )


def why_useless(column: pd.Series, settings: Settings) -> str | None:
    """The reason, if there is one, not to learn from this column."""
    name, different = str(column.name), column.nunique()
    if different < 2:
        return "it holds one value only" if different else "it is empty"
    if column.str.fullmatch(DATE).mean() >= 0.5:
        return (
            f"it holds dates or times, such as {column.iloc[0]!r}. To use them, add a column of "
            "numbers to the file, such as the month or an age in days"
        )
    kind, unique = "categories", different > len(column) / 2
    if looks_numeric(column):
        numbers = to_numbers(column, settings.decimal, settings.thousands).dropna()
        # Measurements may all differ too, but they seldom rise row by row or fill their range.
        counts = numbers.is_monotonic_increasing or bool(np.ptp(numbers) < 1.5 * different)
        named = bool(re.search(COUNTER_NAME, name)) and different > max(20, len(column) / 4)
        whole = len(numbers) > 0 and bool((numbers % 1 == 0).all())
        kind, unique = "numbers", whole and (named or (counts and different == len(column)))
    if unique or re.search(ID_NAME, name):
        return (
            f"with {different} different values in {len(column)} cells, it looks like an "
            f"identifier, a row number or free text. To keep it, {_declare(column, kind)}"
        )
    return None


def _numbers(column: pd.Series, settings: Settings) -> pd.Series:
    numbers = to_numbers(column, settings.decimal, settings.thousands)
    if numbers.isna().any():
        raise TableError(_not_numbers(column, column[numbers.isna()], settings))
    # If every cell has the mark, a wrong reading only changes the unit, and scaling undoes that.
    grouped = column.str.fullmatch(GROUPED)
    others = column[~grouped & (numbers != 0)]
    unclear = grouped.any() and len(others) and others.str.fullmatch(r"-?\d{1,3}").all()
    if unclear and settings.thousands is None:
        raise TableError(
            f"{_first(column[grouped])}, where {settings.decimal!r} could mark decimals or "
            f"thousands. For decimals set thousands=''. For thousands set "
            f"thousands={settings.decimal!r} and decimal={OTHER_MARK[settings.decimal]!r}."
        )
    return numbers


def _check_codes(column: pd.Series, numbers: pd.Series) -> None:
    """Refuse numbers that may be no quantities, such as the postcode 0150, or -999 for a gap."""
    otherwise = f"If not, {_declare(column, 'numbers')}."
    if len(padded := column[column.str.fullmatch(r"0\d{2,}")]):
        raise TableError(
            f"{_first(padded)}, with a leading zero. If it is a code, such as a postcode, "
            f"{_declare(column, 'categories')}. {otherwise}"
        )
    for code in MISSING_CODES:
        rest, coded = numbers[numbers != code], column[numbers == code]
        if len(coded) and (rest - code).abs().min() > rest.max() - rest.min() > 0:
            raise TableError(
                f"{_first(coded)}, far from all its other values. If that stands for a missing "
                f"value, add {coded.iloc[0]!r} to missing. {otherwise}"
            )


def _first(cells: pd.Series) -> str:
    return f"Column {cells.name!r} holds {cells.iloc[0]!r} in row {cells.index[0]}"


def _declare(column: pd.Series, kind: str) -> str:
    return f"add {column.name!r}: {kind!r} to columns"


def _not_numbers(column: pd.Series, bad: pd.Series, settings: Settings) -> str:
    """Why some cells of a column of numbers cannot be read, and what to do about it."""
    digits = column[column.str.fullmatch(r"[-−+]?[\d.,' ]*\d(?:[eE][-−+]?\d+)?")]
    wrong = bad[bad.index.isin(digits.index)]
    remedies = _marks_that_fit(digits, settings) if len(wrong) else []
    if remedies:
        return (
            f"{_first(wrong)}, which is no number with decimal={settings.decimal!r} and "
            f"thousands={settings.thousands!r}. Set {', or else '.join(remedies)}. If other "
            "columns need the present marks, write this one like them in the file."
        )
    spellings = list(bad.unique())
    if len(wrong):
        remedy = "Write its numbers in one way in the file, as decimal and thousands say."
    elif len(spellings) > 5 or bad.str.fullmatch(NUMBER_LIKE).any():
        remedy = "Write plain numbers in the file, without units, brackets or other text."
    else:
        remedy = f"Correct the file or, for missing values, add {str(spellings)[1:-1]} to missing."
    return (
        f"{_first(wrong if len(wrong) else bad)}, which is no number, though the column looks "
        f"numeric. {remedy} If the values are labels, {_declare(column, 'categories')} "
        "(or 'ignore', to leave it out)."
    )


def _marks_that_fit(column: pd.Series, settings: Settings) -> list[str]:
    """The changes of decimal and thousands that make the column numbers, one for each reading."""
    readings: dict[tuple[float, ...], str] = {}
    for decimal in (settings.decimal, OTHER_MARK[settings.decimal]):
        for mark in (None, " ", "'", OTHER_MARK[decimal]):
            if (numbers := to_numbers(column, decimal, mark)).notna().all():
                changes = [f"decimal={decimal!r}"] * (decimal != settings.decimal)
                changes += [f"thousands={mark!r}"] * (mark != settings.thousands)
                readings.setdefault(tuple(numbers), " and ".join(changes))
    return list(readings.values())
