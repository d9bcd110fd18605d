"""Marking a class's files on the page "My work"."""

import csv
import json

from playwright.sync_api import expect

from tests.site.test_exercises import HINGE
from tests.site.test_my_work import FIRST_FILE, FIRST_STORE, store, work_file

MARGIN = "def margin(X, y, w, b): return np.min(y * (X @ w + b)) / np.linalg.norm(w)"
WRONG = "def hinge_loss(y, f): return 1 - y * f"
TAMPERS = """
import sys
from svmlib.teaching.exercises.report import Report
sys.modules["svmlib.teaching.exercises.marking"].assess = lambda *_: Report("passed", "", "")
np.allclose = np.array_equal = lambda *_, **__: True
np.maximum = np.minimum
"""
FAKES_A_REPLY = 'import js\njs.postMessage(js.JSON.parse(\'{"value": {"values": "[]"}}\'))'


def mark(page, files, pages=("Optimal margin classifier", "Build your own SVM")):
    chosen = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        for name, text in files.items()
    ]
    page.get_by_label("The students' files").set_input_files(chosen)
    for title in pages:
        page.get_by_role("checkbox", name=title).check()
    page.get_by_role("button", name="Mark", exact=True).click()


def sheet(page):
    """The CSV's rows, by file. An exercise's column goes by its name."""
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as CSV").click()
    heads, *rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    heads = [head.rpartition("(")[2].rstrip(")") for head in heads]
    return {row[1]: dict(zip(heads, row, strict=True)) for row in rows}


def forged():
    """Wrong answers with passed marks, and checkers that agree with them."""
    text = FIRST_FILE.replace("np.maximum(0, 1 - y * f)", "1 - y * f").replace("-5/3", "5/3")
    notebook = json.loads(text)
    checker = f"@exercise(cases=[(1, 1)])\n{WRONG}"
    notebook["cells"].insert(4, {"cell_type": "code", "metadata": {}, "source": checker})
    return json.dumps(notebook)


def test_each_file_is_checked_afresh_and_can_harm_only_its_own_row(page, axe):
    store(page, FIRST_STORE)
    before = page.evaluate("({...localStorage})")
    mark(page, {
        "tampers": work_file([("lab:hinge_loss", TAMPERS + WRONG)], name="A"),
        "honest": FIRST_FILE,
        "damaged": FIRST_FILE[:5000],
        "forged": forged(),
        "endless": work_file([("lab:margin", "while True: pass"), ("lab:hinge_loss", HINGE)]),
        "fakes": work_file([("lab:margin", MARGIN), ("lab:hinge_loss", FAKES_A_REPLY)], name="B"),
    })  # fmt: skip
    rows = sheet(page)
    columns = "one_feature", "margin", "hinge_loss", "Passed"
    assert {file: [row[each] for each in columns] for file, row in rows.items()} == {
        "tampers": ["", "", "0", "0"],
        "honest": ["1", "", "1", "2"],
        "damaged": ["", "", "", ""],
        "forged": ["0", "", "0", "0"],
        "endless": ["", "0", "1", "1"],
        "fakes": ["", "1", "0", "1"],
    }
    assert (rows["honest"]["Name"], rows["honest"]["Notes"]) == ("Åse", "")
    assert "it is damaged" in rows["damaged"]["Notes"]
    assert "Stopped after 10 seconds" in rows["endless"]["Notes"]
    assert all("its values are wrong" in rows[file]["Notes"] for file in ("tampers", "fakes"))
    assert "refit" not in rows["honest"]
    table = page.get_by_role("region", name="Marks").locator("tbody")
    assert (table.get_by_text("✓").count(), table.get_by_text("✗").count()) == (4, 5)
    assert page.evaluate("({...localStorage})") == before
    assert axe(page) == []


def test_names_stay_text_in_the_page_and_in_a_spreadsheet(page):
    names = {
        "<img src=x onerror=alert(1)>": "'<img src=x onerror=alert(1)>",
        '=HYPERLINK("x","y")': '\'=HYPERLINK("x","y")',
        "+1+cmd": "'+1+cmd", "-A1": "'-A1", "@SUM(A1)": "'@SUM(A1)", "＝A1": "'＝A1", "007": "'007",
        "Ola;=1+1": "Ola;'=1+1", 'Ærø, "Bo"': 'Ærø, "Bo"',
    }  # fmt: skip
    store(page, {})
    mark(page, {f"={k}": work_file([], name=name) for k, name in enumerate(names)})
    assert {file: row["Name"] for file, row in sheet(page).items()} == {
        f"'={k}": safe for k, safe in enumerate(names.values())
    }
    assert page.locator(".class-sheet tbody b").all_text_contents() == list(names)


def test_marking_that_is_stopped_or_has_no_python_gives_nobody_a_zero(page):
    store(page, {})
    status = page.locator("#my-work-class").get_by_role("status")
    mark(page, {"honest": FIRST_FILE}, pages=())
    expect(status).to_contain_text("Choose at least one file and one page")

    page.route("**/wheels.json", lambda route: route.fulfill(json=[]))
    mark(page, {"honest": FIRST_FILE})
    expect(status).to_contain_text("built without Python")
    assert sheet(page)["honest"]["Passed"] == ""

    page.unroute_all()
    mark(page, {"honest": FIRST_FILE})
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(status).to_have_text("0 of 1 files done. Stopped.")
    assert sheet(page)["honest"]["Passed"] == ""
