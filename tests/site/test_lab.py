"""The lab in a browser, used as a student would use it."""

import re

import pytest
from playwright.sync_api import expect

LAB = "book/study/build-your-own.html"
HINGE = "def hinge_loss(y, f):\n    return np.maximum(0, 1 - y * f)"
NAMES = [
    "margin", "hinge_loss", "subgradient_step", "fit_line", "rbf_kernel", "dual_objective",
    "smo_update", "intercept", "predict", "fit_kernel",
]  # fmt: skip


def open_lab(page):
    page.goto(LAB)
    expect(page.locator(".lab-card")).to_have_count(len(NAMES))
    return page


def card(page, name):
    return page.get_by_role("group", name=name, exact=True)


def editor(page, name):
    return card(page, name).get_by_role("textbox")


def code(page, name):
    editor(page, name).scroll_into_view_if_needed()
    return "\n".join(editor(page, name).locator(".cm-line").all_text_contents())


def write(page, name, source):
    editor(page, name).press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def press(page, name, button):
    card(page, name).get_by_role("button", name=button, exact=True).click()
    return card(page, name).get_by_role("status")


def saved(page):
    return page.evaluate(
        "Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.includes('lab')))"
    )


def solutions(page):
    """The functions in the page's folded solutions, under the names of their steps."""
    folded = page.locator(".tag_solution .cell_input pre").all_text_contents()
    found = (re.match(r"def solved_((\w+).*?)\n\n\n", text, re.S) for text in folded)
    return {match[2]: f"def {match[1]}" for match in found if match}


def test_a_wrong_answer_is_diagnosed_and_a_right_one_passes(page):
    open_lab(page)
    expect(press(page, "hinge_loss", "Check")).to_contain_text("Not finished yet.")

    write(page, "hinge_loss", HINGE.replace("y * f", "f"))
    expect(press(page, "hinge_loss", "Check")).to_contain_text("You never use the labels")

    write(page, "hinge_loss", HINGE.replace("np.", "numpy."))
    expect(press(page, "hinge_loss", "Check")).to_contain_text("Line 2, in hinge_loss")

    write(page, "hinge_loss", HINGE + ")")
    expect(press(page, "hinge_loss", "Check")).to_contain_text("Python cannot read this.")

    write(page, "hinge_loss", 'print("<b>bold</b>")\n' + HINGE)
    report = press(page, "hinge_loss", "Check")
    expect(report).to_contain_text("Right.")
    expect(report.locator(".lab-printed")).to_have_text("<b>bold</b>")

    write(page, "hinge_loss", HINGE + " + 1")
    expect(report).to_contain_text("Before your last edit:")


def test_the_finished_lab_is_drawn_certified_and_accessible(page, axe):
    open_lab(page)
    expect(press(page, "fit_kernel", "Run")).to_contain_text("Still to pass: step 4")
    for name, source in solutions(page).items():
        write(page, name, source)
    expect(press(page, "fit_line", "Run")).to_contain_text("30 of 30 points right")
    report = press(page, "fit_kernel", "Run")
    expect(report).to_contain_text("Certified optimal.")
    expect(report).to_contain_text("26 support vectors and gets 80 of 80 points right")
    expect(report.get_by_role("img")).to_have_js_property("naturalWidth", 360)

    write(page, "margin", "def margin(X, y, w, b):\n    print(X)\n    return 0.5  # a guess")
    expect(press(page, "margin", "Check")).to_contain_text("Not yet.")
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    for scheme, width in ("light", 1366), ("dark", 375):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 768})
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        page.wait_for_function("document.getAnimations().length === 0")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert axe(page) == []


def test_an_endless_loop_can_be_stopped_and_the_lab_goes_on(page):
    open_lab(page)
    write(page, "hinge_loss", "def hinge_loss(y, f):\n    while True:\n        print(f)")
    expect(press(page, "hinge_loss", "Check")).to_contain_text("Running")
    expect(press(page, "hinge_loss", "Stop")).to_contain_text("Stopped.")
    write(page, "hinge_loss", HINGE)
    expect(press(page, "hinge_loss", "Check")).to_contain_text("Right.")


def test_work_survives_a_reload_and_a_reset_can_be_undone(page):
    starter = code(open_lab(page), "hinge_loss")
    write(page, "hinge_loss", HINGE)
    page.reload()
    assert code(page, "hinge_loss") == HINGE
    press(page, "hinge_loss", "Reset")
    assert (code(page, "hinge_loss"), saved(page)) == (starter, {})
    press(page, "hinge_loss", "Undo reset")
    assert (code(page, "hinge_loss"), saved(page)) == (HINGE, {"svm-book:lab:hinge_loss": HINGE})


def test_the_saved_format_is_one_key_of_plain_text_for_each_editor(page):
    """Readers' browsers hold code in this format, so every later release must pass this test."""
    stored = {f"svm-book:lab:{name}": f'# "{name}", α\npass' for name in NAMES}
    open_lab(page).evaluate("stored => Object.assign(localStorage, stored)", stored)
    page.reload()
    assert [code(page, name) for name in NAMES] == list(stored.values())
    write(page, "margin", "x = 1\n")
    assert saved(page) == stored | {"svm-book:lab:margin": "x = 1\n"}


def test_a_browser_that_cannot_save_says_so(page):
    open_lab(page).evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
    write(page, "margin", "x = 1")
    expect(card(page, "margin").get_by_role("alert")).to_contain_text("Copy it before you leave")


def test_the_keyboard_can_pass_through_edit_leave_and_check(page):
    starter = code(open_lab(page), "hinge_loss")
    check = card(page, "hinge_loss").get_by_role("button", name="Check")
    check.focus()
    page.keyboard.press("Shift+Tab")
    expect(editor(page, "hinge_loss")).to_be_focused()
    page.keyboard.press("Tab")
    expect(check).to_be_focused()
    assert code(page, "hinge_loss") == starter

    for key in "Shift+Tab", "ControlOrMeta+a", "Delete", "ArrowLeft", "ArrowRight":
        page.keyboard.press(key)
    page.keyboard.type("def hinge_loss(y, f):\nreturn np.maximum(0, 1 - f / y)")
    for key in "Shift+Tab", "Tab", "Escape", "Tab":
        page.keyboard.press(key)
    expect(check).to_be_focused()
    assert code(page, "hinge_loss") == HINGE.replace("y * f", "f / y")

    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Shift+Enter")
    expect(card(page, "hinge_loss").get_by_role("status")).to_contain_text("Right.")


def test_python_loads_only_once_the_student_starts_work(page):
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    open_lab(page).wait_for_load_state("networkidle")
    assert not [url for url in requested if re.search(r"pyodide|worker|\.whl", url)]
    with page.expect_worker():
        write(page, "margin", "x = 1")


def test_printing_gives_the_students_code_without_the_buttons(page):
    source = "\n".join(f"x = {k}" for k in range(300))
    write(open_lab(page), "margin", source)
    page.emulate_media(media="print")
    assert card(page, "margin").inner_text().strip() == source


def test_without_the_runtime_the_page_says_what_is_missing(page):
    page.route("**/wheels.json", lambda route: route.fulfill(json=[]))
    page.goto(LAB)
    expect(page.locator(".lab-notice")).to_contain_text("built without Python for the browser")
    expect(page.locator(".tag_starter").first).to_contain_text("def margin(X, y, w, b):")


@pytest.mark.parametrize(
    ("file", "place", "words"),
    [
        ("runtime/editor.js", ".lab-notice", "The editor did not load"),
        ("runtime/pyodide.mjs", "#lab-margin", "Python could not run in this page"),
    ],
)
def test_a_failed_download_is_reported(page, problems, file, place, words):
    page.context.route(f"**/{file}", lambda route: route.abort())
    page.goto(LAB)
    if place == "#lab-margin":
        press(page, "margin", "Check")
    expect(page.locator(place)).to_contain_text(words)
    problems[:] = [problem for problem in problems if file not in problem]
