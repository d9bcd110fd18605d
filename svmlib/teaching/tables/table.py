"""From rows of text to features, a target and groups, with a note for everything left out."""

import re
from dataclasses import dataclass, replace
from math import prod
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from svmlib.teaching.tables import columns
from svmlib.teaching.tables.columns import DATE, FEW, Reader, labels_of, spelled_like, tidy
from svmlib.teaching.tables.files import LAYOUT, find, leave_out, load, rows_of
from svmlib.teaching.tables.settings import KINDS, Settings, TableError

MAX_CLASSES, MIN_GROUPS = 30, 5
MIN_CLASS = 10  # enough for two test rows, and for one training row in each of five folds


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Features `X` with NaN in their gaps, a target `y`, and `notes` on what was left out."""

    X: pd.DataFrame
    y: pd.Series
    groups: pd.Series  # rows with one number stay together, and numbers follow any time column
    notes: list[str]
    reader: Reader
    numeric: list[str]
    categorical: list[str]
    text: list[str]  # these have "" in their gaps

    @property
    def regression(self) -> bool:
        """Whether the target is a quantity, and not a class."""
        return self.y.dtype.kind == "f"

    def describe(self, name: str) -> str:
        """What one column, or the target, holds."""
        column = self.y if name == self.y.name else self.X[name]
        absent, marks = (column.isna() | column.eq("")).sum(), str(sorted(self.reader.met[name]))
        gaps = f"; {absent:,} missing" + f" ({marks[1:-1]})" * (marks != "[]") if absent else ""
        if name in self.text:
            return f"text of up to {column.str.count(' ').max() + 1:,} words{gaps}"
        if name in self.numeric or (column is self.y and self.regression):
            unit = f" ({self.reader.units[name]})" if name in self.reader.units else ""
            return f"numbers from {column.min():.7g} to {column.max():.7g}{unit}{gaps}"
        counts = labels_of(column.dropna()).value_counts()
        listed = ", ".join(f"{label!r} ({n:,})" for label, n in counts.head(4).items())
        return listed + f" and {len(counts) - 4:,} more" * (len(counts) > 4) + gaps

    def __repr__(self) -> str:
        lines = [f"{len(self.y):,} rows. Target {self.y.name!r}: {self.describe(str(self.y.name))}"]
        lines += [f"- {name}: {self.describe(name)}" for name in self.X.columns]
        return "\n".join(fill(line, 76, subsequent_indent="  ") for line in lines + self.notes)

    def read_new(self, file: Any, **changes: Any) -> pd.DataFrame:
        """Further rows, read as `X` was. They need no target. `changes` replace settings."""
        old, notes, frame = self.reader, list[str](), isinstance(file, pd.DataFrame)
        file = file.assign(**{"(kept)": "yes"}) if frame else file  # a row of gaps is still a row
        settings = replace(old.settings, file=file, target=self.X.columns[0], missing=old.marks)
        settings = replace(replace(settings, sheet=None, sample=None), **changes)
        if self.X.shape[1] == 1:  # one name shows no separator
            settings = replace(settings, separator=settings.separator or ",")
        cells = load(settings)
        if settings.header is not True:
            whole = cells.head(1).count().sum() == len(old.names)
            names = [name for name in old.names if whole or name != self.y.name]
            settings = replace(settings, header=frame or names)
        rows = rows_of(cells, settings, notes)
        reader, X = Reader(rows, settings, notes), {}
        reader.decimal = reader.decimal or old.decimal
        for name, known in self.X.items():
            text = reader.text(rows[find(str(name), reader.names, "The model")].rename(str(name)))
            if known.dtype.kind == "f":
                X[name] = reader.values(text, "numbers")
                reader.ask_about_codes(X[name], known=known if name in self.numeric else X[name])
            elif name in self.text:
                X[name] = text.reindex(rows.index, fill_value="")
            else:
                X[name] = text.where(text.isin(known), spelled_like(text, known.dropna().unique()))
        reader.raise_doubts()
        if units := dict(reader.units.items() - old.units.items()):
            raise TableError(f"The units {units} are not those of the table. Convert the values.")
        print(*(f"{note}\n" for note in notes), sep="", end="")
        new = pd.DataFrame(X, rows.index).astype(self.X.dtypes)
        return new.set_axis(file.index[new.index - settings.skip_lines - 2]) if frame else new


def read(settings: Settings) -> Table:
    """The table that `settings` describe."""
    return check(load(settings), settings)


def check(cells: pd.DataFrame, settings: Settings) -> Table:
    """The table in `cells`, which holds every line of a file as text, the header included."""
    notes: list[str] = []
    rows = whole = rows_of(cells, settings, notes)
    names = list(rows.columns)
    target = find(settings.target, names, "target")
    numbered = columns.to_numbers(pd.Series(names), ".").count() >= len(names) / 2
    if settings.header is True and settings.is_text and numbered and rows[target].eq(target).any():
        raise TableError(f"The first line seems to hold values, not names. {LAYOUT}")
    kinds = {find(name, names, "columns"): kind for name, kind in settings.columns.items()}
    marks = {find(name, [*names, "*"], "missing"): v for name, v in settings.marks.items()}
    by = settings.time or settings.group
    by = by and find(by, [name for name in names if name != target], "group or time")
    if settings.sample and settings.sample < len(rows):
        rows = rows.sample(settings.sample, random_state=0).sort_index()
        notes.append(f"Used a random sample of {len(rows):,} of the {len(whole):,} rows.")

    reader = Reader(rows, replace(settings, columns=kinds, missing=marks), notes)
    known = {target: reader.values(reader.text(rows[target]), kinds.get(target))}
    if reader.kinds.get(target) == "ignore":
        raise TableError(" ".join([*reader.doubts, "Correct the target in the file."]))
    if by:
        known[by] = reader.times(reader.text(rows[by])) if settings.time else reader.text(rows[by])
    for name, column in known.items():
        rows = leave_out(rows, ~rows.index.isin(column.dropna().index), f"with no {name!r}", notes)
    y = _target(known[target][rows.index], kinds.get(target), reader)
    X, names_by_kind = _features(rows.loc[y.index].drop(columns=list(known)), whole, reader)
    groups = known[by][y.index].rank(method="dense") if by else _twins(X, whole.loc[y.index], notes)
    if (count := groups.nunique()) < MIN_GROUPS:
        raise TableError(f"The splits need five groups, but {by or 'the table'!r} has {count}.")
    return Table(X, y, groups.astype(int), notes, reader, *names_by_kind)


def _target(y: pd.Series, kind: str | None, reader: Reader) -> pd.Series:
    """Floats for a quantity, or text for classes."""
    notes, ignored = reader.notes, [tidy(label) for label in reader.settings.ignore_classes]
    y = leave_out(y, labels_of(y).isin(ignored), f"of the classes {ignored}", notes)
    counts = y.value_counts()
    many = len(counts) > FEW or (len(counts) > FEW / 2 and counts.min() < MIN_CLASS)
    if y.dtype.kind == "f" and (kind == "numbers" or (kind is None and many)):
        total = (y.index == y.index.max()) & np.isclose(2 * y, y.sum(), rtol=1e-4, atol=0)
        y = leave_out(y, total, "that is the sum of the others", notes)
        reader.ask_about_codes(y)
    else:
        reader.ask_about_codes(y[y.map(counts) >= MIN_CLASS], "categories")
        y, small = labels_of(y), labels_of(counts.index[counts < MIN_CLASS].to_series()).tolist()
        if len(counts) - len(small) > MAX_CLASSES or len(small) > len(y) / 4:
            limit = f"The limit is {MAX_CLASSES} classes, of {MIN_CLASS} rows or more. Merge some"
            raise TableError(f"{y.name!r} has {len(counts)} values. {limit}, or check target.")
        why = f"of classes with fewer than {MIN_CLASS} rows, {str(small)[1:-1][:200]}"
        y = leave_out(y, y.isin(small), why, notes)
    if y.nunique() < 2 or len(y) < 2 * MIN_CLASS:
        reader.raise_doubts()
        needs = f"{y.name!r} needs two values and {2 * MIN_CLASS} rows. Check target and missing."
        raise TableError(" ".join([needs, *notes]))
    return y


def _features(rows: pd.DataFrame, whole: pd.DataFrame, reader: Reader) -> tuple[Any, Any]:
    """The columns to learn from, and the names of those with numbers, categories and text."""
    found, names = {}, {kind: list[str]() for kind in KINDS if kind != "ignore"}
    for name in rows.columns:
        text, kind, noted = reader.text(rows[name]), reader.kinds.get(name), len(reader.notes)
        if kind == "ignore" or text.empty:
            why = "by choice" if kind else "which is empty"
        elif kind == "text" or (kind is None and columns.is_prose(text)):
            column, kind, why = text.reindex(rows.index, fill_value=""), "text", ""
        elif kind is None and text.head(1000).str.match(DATE).mean() > 0.5:
            why = "which holds dates or times"
        else:
            column = reader.values(text, kind)
            # A code such as 0150 is no quantity, and a box is ticked or empty.
            padded = text.drop_duplicates().str.fullmatch(r"0\d\d+").any()
            coded = bool(padded) or column.nunique() == 1 or column.dtype.kind != "f"
            why = "" if kind else _why_useless(column, coded, len(rows), whole[name])
            kind = kind or ("categories" if coded else "numbers")
        if why:
            reader.notes[noted:] = [f"Left out column {name!r}, {why}."]
        else:
            found[name] = column
            names[str(kind)].append(name)
            if kind == "numbers":
                reader.ask_about_codes(column)
    reader.raise_doubts()
    if not found:
        raise TableError(" ".join(["No column is left to predict from.", *reader.notes]))
    return pd.DataFrame(found, rows.index), names.values()


def _why_useless(column: pd.Series, coded: bool, rows: int, whole: pd.Series) -> str:
    if (different := column.nunique()) < 2 and column.count() == rows:
        return "which holds one value only"
    if different > 0.95 * rows and not coded and (column % 1 == 0).all():
        # Measurements may all differ too, but they do not fill their range.
        name = r"(?i:(\b|_)id|^column 1|^unnamed: 0)$"
        name += r"|(^[A-Z]|[a-z])I[dD]$|(?i:[ _](no|nr|number)|phone)$" * int(column.min() > 1e4)
        if np.ptp(column) < 1.05 * whole.nunique() or re.search(name, str(column.name)):
            return "which numbers the rows"
    return "which holds names or identifiers" * bool(coded and different > max(FEW / 2, rows / 2))


def _twins(X: pd.DataFrame, lines: pd.DataFrame, notes: list[str]) -> pd.Series:
    """One group for all rows that a model cannot tell apart."""
    if (possible := prod(X.nunique(dropna=False).tolist())) < len(X) / 2:
        notes.append(f"The columns allow only {possible} different rows, so repeats are expected.")
        return pd.Series(range(len(X)), X.index)
    if copies := lines.duplicated().sum():
        notes.append(f"Rows that repeat an earlier row of the file in every cell: {copies:,}.")
    return X.groupby(list(X.columns), dropna=False, sort=False).ngroup()
