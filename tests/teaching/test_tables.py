"""The checks on a student's table, given its cells as text."""

import numpy as np
import pandas as pd
import pytest

from svmlib.teaching import tables

N = 24
CLASSES = ["yes", "no"] * (N // 2)
SIZES = [f"{k}.5" for k in range(N)]


def cycle(*values):
    return [values[k % len(values)] for k in range(N)]


def check(extra=None, above=(), below=(), **settings):
    """Check a table of classes and sizes with further columns, and rows above and below it."""
    data = {"class": CLASSES, "size": SIZES} | (extra or {})
    rows = [*above, list(data), *zip(*data.values(), strict=True), *below]
    return tables.check(
        pd.DataFrame(rows), tables.Settings(**{"file": "", "target": "class"} | settings)
    )


@pytest.mark.parametrize(
    ("cells", "settings", "expected"),
    [
        (["1.5", "-2", "3e2"], {}, [1.5, -2, 300]),
        (["1,5", "−2", ",25"], {"decimal": ","}, [1.5, -2, 0.25]),
        (["1\xa0234,5", "12 000", "7"], {"decimal": ",", "thousands": " "}, [1234.5, 12000, 7]),
        (["1.234", "950", "12.000"], {"decimal": ",", "thousands": "."}, [1234, 950, 12000]),
        (["1.234", "950", "12.000"], {"thousands": ""}, [1.234, 950, 12]),
        (["1,234.5", " 2 ", "3"], {"thousands": ","}, [1234.5, 2, 3]),
        (["1", "?", "", "2"], {"missing": ["?"]}, [1, np.nan, np.nan]),
        (["1", "2", "-999"], {"missing": [-999]}, [1, 2, np.nan]),
        (["007", "010", "120"], {"columns": {"x": "numbers"}}, [7, 10, 120]),
        (["01", "02", "12"], {}, [1, 2, 12]),
        (["1", "2", "-999"], {"columns": {"x": "numbers"}}, [1, 2, -999]),
    ],
)
def test_numbers_are_read_as_the_settings_say(cells, settings, expected):
    table = check({"size": cycle("1", "2"), "x": cycle(*cells)}, **settings)
    np.testing.assert_array_equal(table.X["x"][:3], expected)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1,5", "2,25"], "'1,5' in row 2.*Set decimal=','"),
        (["950", "12 500"], r"'12 500' in row 3.*Set thousands=' '\. If other columns"),
        (["950", "1,234"], "Set thousands=',', or else decimal=','"),
        (["1,234.5", "2.5"], "thousands=','"),
        (["1.234,5", "2,5"], r"decimal=',' and thousands='\.'"),
        (["950", "1.234"], "could mark decimals or thousands"),
        (["1.5", "2,5"], "in one way"),
        (["1", "2", "-"], "add '-' to missing"),
        (["1", "2", *["not measured"] * 10], "add 'not measured' to missing"),
        (["1", "2", "inf"], "'inf' in row 4"),
        (["1", "2", "1e999"], "'1e999' in row 4"),
        (["1", "2", "-999"], "add '-999' to missing"),
        ([f"{k} kg" for k in range(6)], "without units"),
        (["5 kilometres per hour", "9 kilometres per hour"], "without units"),
        (["ca. 5", "ca. 9"], "'ca. 5' in row 2"),
        (["5003", "0150"], "'0150' in row 3, with a leading zero.*'categories'"),
        (["5%", "10%"], "'5%' in row 2.*without units"),
        (["kr 100", "kr 200"], "'kr 100' in row 2"),
        (["10²", "3"], "'10²' in row 2"),
        (["red", "red", "Red"], "'Red' in row 4, and elsewhere 'red'"),
    ],
)
def test_a_doubtful_column_is_refused_with_its_cause(cells, message):
    with pytest.raises(tables.TableError, match=f"Column 'x'.*{message}"):
        check({"x": cycle(*cells)})


@pytest.mark.parametrize("cells", [["0150", "5003"], ["1", "2", "3+"], ["AA", "Aa", "aa"]])
def test_any_column_may_be_declared_to_hold_categories(cells):
    table = check({"x": cycle(*cells)}, columns={"x": "categories"})
    assert table.categorical == ["x"]
    assert set(table.X["x"]) == set(cells)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("", [str(k) for k in range(N)], "row number"),
        ("Unnamed: 0", [str(7 * k) for k in range(N)], "row number"),
        ("Sample", [str(1001 + 3 * k) for k in range(N)], "add 'Sample': 'numbers' to columns"),
        ("Sample Number", [str(3 * k % 66) for k in range(N)], "identifier"),
        ("patientId", cycle("17", "305", "4"), "identifier"),
        ("PatientID", cycle("P17", "P305", "P4"), "identifier"),
        ("Annonsenr", [*(str(97 * k) for k in range(N - 1)), "#REF!"], "identifier"),
        ("name", [f"case {k}" for k in range(N)], "add 'name': 'categories' to columns"),
        ("when", cycle("2024-01-31", "2024-02-01 12:00"), "dates"),
        ("when", cycle("31.01.2024", "1/2/24", "3 Feb 2024"), "dates"),
        ("same", cycle("1"), "one value"),
        ("blank", cycle(""), "empty"),
    ],
)
def test_a_column_with_nothing_to_learn_is_left_out_and_reported(name, cells, reason):
    table = check({name: cells})
    assert list(table.X) == ["size"]
    assert reason in " ".join(table.notes)


@pytest.mark.parametrize("name", ["income", "lipid", "amino", "body mass index"])
def test_whole_numbers_that_all_differ_can_be_a_measurement(name):
    assert check({name: [str((7 * k % N) ** 2) for k in range(N)]}).numeric == ["size", name]


def test_rows_that_are_left_out_are_counted_with_their_place_in_the_file():
    below = [("", ""), ("class", "size"), ("", "7"), ("", "8"), ("rare", "9"), ("", "288")]
    table = check(below=below, ignore_classes=["rare"])
    assert table.y.tolist() == CLASSES
    assert table.notes == [
        "Left out 1 row with no values (row 26).",
        "Left out 1 row repeating the header (row 27).",
        "Left out 3 rows with no 'class' (row 28, 29, 31).",
        "Left out 1 row of ignore_classes (row 30).",
    ]


def test_a_column_that_is_ticked_or_empty_is_two_categories():
    table = check({"member": cycle("1", "")})
    assert set(table.X["member"]) == {"1", "(missing)"}
    assert "two categories" in table.notes[0]


def test_repeated_rows_are_kept_and_reported():
    table = check(below=[("yes", "0.5")])
    assert len(table.y) == N + 1
    assert "Kept 1 row equal to an earlier one" in table.notes[0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "0", "1.0", "0.0"], {"0", "1"}),
        (["bl\xe5", " grå", "bla\u030a ", "grå"], {"blå", "grå"}),
    ],
)
def test_equal_labels_are_one_class_however_they_are_stored(cells, expected):
    assert set(check({"class": cycle(*cells)}).y) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "clas"}, "no such column. Did you mean 'class'"),
        ({"target": "yes"}, "no such column"),
        ({"target": "size"}, "a quantity.*SVR"),
        ({"columns": {"sise": "ignore"}}, "columns names 'sise'"),
        ({"columns": {"size": "ignore"}}, "No column is left"),
        ({"columns": {"size": "drop"}}, "columns is"),
        ({"above": [("My data", ""), ("", "")]}, "skip_lines=2"),
        ({"below": [("maybe", "1")]}, r"'maybe' \(1\).*row 26.*ignore_classes=\['maybe'\]"),
        ({"below": [("Total", "288")]}, r"'Total' \(1\).*row 26.*row of totals"),
        ({"ignore_classes": ["no"]}, "fewer than two classes"),
        ({"ignore_classes": ["no", "yes"]}, "fewer than two classes"),
        ({"missing": "NA"}, "missing is 'NA'. Set it to a list"),
        ({"missing": ["yes", "no"]}, "No row is left.*24 rows with no 'class'"),
        ({"decimal": ",", "thousands": ","}, "unlike the decimal mark"),
        ({"extra": {"class": [f"case {k}" for k in range(N)]}}, "limit is 20 classes"),
        ({"extra": {"size ": SIZES}}, "Two columns are called 'size'"),
        ({"extra": {f"x{k}": SIZES for k in range(200)}}, "201 features"),
        ({"extra": {f"x{k}": cycle(*"abcde") for k in range(40)}}, "201 features.*category"),
    ],
)
def test_a_message_names_what_to_change(arguments, message):
    with pytest.raises(tables.TableError, match=message):
        check(**arguments)


def test_a_long_table_is_refused_before_its_cells_are_read_unless_it_is_sampled():
    with pytest.raises(tables.TableError, match=r"5,001 rows.*sample=5000"):
        check(below=[("yes", "not a number")] * (5001 - N))
    table = check(below=[("yes", "1"), ("no", "2")] * 3000, sample=100)
    assert len(table.y) == 100
    assert "Left out 5,924 rows at random" in table.notes[0]
