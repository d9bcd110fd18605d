"""From the cells of a file to features and classes, with a note for everything left out."""

from dataclasses import dataclass
from difflib import get_close_matches
from textwrap import TextWrapper

import pandas as pd

from svmlib.teaching.tables import columns
from svmlib.teaching.tables.columns import gist, tidy
from svmlib.teaching.tables.settings import NO_HEADER, SEPARATORS, Settings, TableError

MAX_ROWS, MAX_FEATURES, MAX_CLASSES = 5000, 200, 20
MIN_CLASS = 10
"""Enough for two test rows, and for one training row in each of five folds."""


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Features `X` and classes `y`, indexed by their rows in the file, and `notes` on the rest.

    A missing number is NaN. A missing category is the category "(missing)".
    """

    X: pd.DataFrame
    y: pd.Series
    notes: list[str]

    @property
    def numeric(self) -> list[str]:
        """The names of the columns of numbers."""
        return list(self.X.select_dtypes("number").columns)

    @property
    def categorical(self) -> list[str]:
        """The names of the columns of categories."""
        return list(self.X.select_dtypes(exclude="number").columns)

    def __repr__(self) -> str:
        lines = [f"{len(self.y)} rows. Classes of {self.y.name!r}: {_counts(self.y)}."]
        for name, column in self.X.items():
            if pd.api.types.is_numeric_dtype(column):
                held = f"numbers from {column.min():.8g} to {column.max():.8g}"
                held += f", {gaps} missing" if (gaps := column.isna().sum()) else ""
            else:
                held = f"categories {_counts(column, 4)}"
            lines.append(f"- {name}: {held}")
        wrapper = TextWrapper(76, subsequent_indent="  ", break_on_hyphens=False)
        return "\n".join(map(wrapper.fill, lines + self.notes))


def check(cells: pd.DataFrame, settings: Settings) -> Table:
    """The table in `cells`, which holds every line of a file as text, the header included.

    An empty cell is "". NaN fills up a line that has too few cells.
    """
    if cells.empty:
        raise TableError(NO_HEADER)
    notes: list[str] = []
    cells = cells.set_axis(cells.index + settings.skip_lines + 1)
    # Short of a cell, a row may have its values under the wrong names.
    short = cells.loc[:, cells.iloc[0] != ""].isna().any(axis=1)
    cells = cells.fillna("")
    names = _header(cells, settings)
    target = _find(settings.target, names, "target")
    kinds = {_find(name, names, "columns"): kind for name, kind in settings.columns.items()}
    rows = cells.iloc[1:].set_axis(names, axis=1)
    rows = _leave_out(rows, rows.eq("").all(axis=1), "with no values", notes)
    rows = _leave_out(rows, short[rows.index], "with fewer cells than the header", notes)
    rows = _cases(_within_limits(rows, kinds, settings, notes).map(tidy), target, settings, notes)
    y = _classes(rows[target], kinds.get(target), settings, notes)
    X = _features(rows.loc[y.index].drop(columns=target), kinds, settings, notes)
    if copies := int(pd.concat([X, y], axis=1).duplicated().sum()):
        notes.append(
            f"Kept {_rows(copies)} equal to an earlier one. If a case was entered twice, remove "
            "the copy from the file: it makes the test score too good."
        )
    return Table(X, y, notes)


def _header(cells: pd.DataFrame, settings: Settings) -> list[str]:
    """The column names."""
    names = [tidy(cell) or f"column {k}" for k, cell in enumerate(cells.iloc[0], 1)]
    if gist(settings.target) not in map(gist, names):
        top = cells.head(30).map(gist)
        found = top.index[(top == gist(settings.target)).any(axis=1)]
        # Found more than once, it is a class that was given in place of its column's name.
        if len(found) == 1 and len(names) > 1:
            raise TableError(
                f"The column names seem to be in row {found[0]}, below a title. "
                f"Set skip_lines={found[0] - 1}."
            )
        if len(names) == 1 or any(mark in name for mark in ";\t" for name in cells.iloc[0]):
            raise TableError(
                f"With separator={settings.separator!r}, the first column is called "
                f"{str(cells.iloc[0, 0])[:60]!r}. {SEPARATORS}"
            )
    if repeated := list(pd.Index(names)[pd.Index(names).duplicated()]):
        raise TableError(
            f"Two columns are called {repeated[0]!r} in row {cells.index[0]}. Give each its own "
            "name in the file or, if the names are further down, set skip_lines."
        )
    return names


def _find(wanted: str, names: list[str], setting: str) -> str:
    """The column that a setting names."""
    for spelling in (tidy, gist):
        for name in names:
            if spelling(name) == spelling(wanted):
                return name
    close = get_close_matches(str(wanted), names, 1)
    raise TableError(
        f"{setting} names {wanted!r}, but there is no such column. "
        + (f"Did you mean {close[0]!r}? " if close else "")
        + f"The first row, which must hold the names, has {', '.join(map(repr, names[:30]))}"
        + (" and more." if names[30:] else ".")
    )


def _within_limits(
    rows: pd.DataFrame, kinds: dict[str, str], settings: Settings, notes: list[str]
) -> pd.DataFrame:
    """Refuse a table that is too large before any slow work is done on it."""
    if settings.sample and settings.sample < len(rows):
        notes.append(f"Left out {_rows(len(rows) - settings.sample)} at random, as sample asks.")
        rows = rows.sample(settings.sample, random_state=0).sort_index()
    if len(rows) > MAX_ROWS:
        raise TableError(
            f"The table has {len(rows):,} rows, and the limit is {MAX_ROWS:,}: twice the rows "
            f"can take a kernel SVM four to eight times as long. Set sample={MAX_ROWS} for a "
            "random part. For all rows see 'When not to choose an SVM' in 'Scale, tune, evaluate'."
        )
    _check_width(int(rows.ne("").any().sum()) - 1 - list(kinds.values()).count("ignore"))
    return rows


def _check_width(features: int, why: str = "") -> None:
    if features > MAX_FEATURES:
        raise TableError(
            f"The table has {features:,} features, and the limit is {MAX_FEATURES}.{why} "
            "Remove some columns from the file, or give them as 'ignore' in columns."
        )


def _cases(rows: pd.DataFrame, target: str, settings: Settings, notes: list[str]) -> pd.DataFrame:
    """The rows that describe a case with a known class, with NaN in their missing cells."""
    rows = _leave_out(rows, rows.eq(rows.columns).mean(axis=1) > 0.5, "repeating the header", notes)
    rows = rows.mask(rows.isin(["", *map(tidy, settings.missing)]))
    rows = _leave_out(rows, rows[target].isna(), f"with no {target!r}", notes)
    if rows.empty:
        raise TableError(" ".join(["No row is left. Check the file, target and missing.", *notes]))
    return rows


def _classes(y: pd.Series, kind: str | None, settings: Settings, notes: list[str]) -> pd.Series:
    """The class of each row, as text."""
    numbers = columns.to_numbers(y, settings.decimal, settings.thousands)
    if kind != "categories":  # 1 and 1.0 are one class
        y = y.mask(numbers.notna(), numbers.map("{:.15g}".format))
    ignored = y.isin([tidy(label) for label in settings.ignore_classes])
    y = _leave_out(y.to_frame(), ignored, "of ignore_classes", notes)[y.name]
    counts = y.value_counts()
    small, many = counts.index[counts < MIN_CLASS], len(counts) > MAX_CLASSES
    if many and columns.looks_numeric(y):
        raise TableError(
            f"{y.name!r} holds {len(counts)} different numbers, so it is a quantity and not a "
            "class. Set target to a column of classes, or predict it with svmlib.SVR: see 'The "
            "same dual, other jobs'."
        )
    if many:
        raise TableError(
            f"{y.name!r} has {len(counts)} different values, and the limit is {MAX_CLASSES} "
            "classes. Set target to a column of classes, or merge some in the file."
        )
    if kind != "categories":
        columns.check_spelling(y)
    if len(small):
        raise TableError(
            f"A class needs {MIN_CLASS} rows to be split into test rows and five folds, but "
            f"{y.name!r} has {_counts(y[y.isin(small)])}, first in row {y.isin(small).idxmax()}. "
            "Correct, merge or remove these in the file (a row of totals, say), or set "
            f"ignore_classes={[*settings.ignore_classes, *small]}."
        )
    if len(counts) < 2:
        raise TableError(
            f"{y.name!r} has fewer than two classes: {list(counts.index)}. Check target, missing "
            "and ignore_classes."
        )
    return y


def _features(
    rows: pd.DataFrame, kinds: dict[str, str], settings: Settings, notes: list[str]
) -> pd.DataFrame:
    """The columns to learn from, each as numbers or as categories."""
    found = {}
    for name in rows.columns:
        column, kind = rows[name].dropna(), kinds.get(name)
        if kind == "ignore":
            notes.append(f"Left out column {name!r}, as columns asks.")
        elif kind is None and column.nunique() == 1 and len(column) < len(rows):  # a tick box
            notes.append(f"Column {name!r} holds one value or nothing: used as two categories.")
            found[name] = column
        elif (kind is None or column.empty) and (reason := columns.why_useless(column, settings)):
            notes.append(f"Left out column {name!r}: {reason}.")
        else:
            found[name] = columns.read(column, kind, settings)
    if not found:
        raise TableError(" ".join(["No column is left to predict from.", *notes]))
    X = pd.DataFrame(found, rows.index)
    labels = X.select_dtypes(exclude="number").columns
    X = X.fillna(dict.fromkeys(labels, "(missing)"))
    if len(sizes := X[labels].nunique()):
        why = f" Each category counts as one, and {sizes.idxmax()!r} has the most."
        _check_width(X.shape[1] + int((sizes - 1).sum()), why)
    return X


def _leave_out(rows: pd.DataFrame, which: pd.Series, why: str, notes: list[str]) -> pd.DataFrame:
    if len(gone := rows.index[which]):
        listed = ", ".join(map(str, gone[:5])) + ", …" * (len(gone) > 5)
        notes.append(f"Left out {_rows(len(gone))} {why} (row {listed}).")
    return rows[~which]


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


def _counts(column: pd.Series, most: int = MAX_CLASSES) -> str:
    counts = column.value_counts()
    listed = ", ".join(f"{value!r} ({count})" for value, count in counts.head(most).items())
    return listed + f" and {len(counts) - most} more" * (len(counts) > most)
