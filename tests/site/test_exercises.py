"""The exercises in a browser, used as a student would use them."""

import json
import re

import pytest
from playwright.sync_api import expect

from svmlib.teaching.exercises.page import define

MY_WORK = "book/study/my-work.html"
CHAPTER = "book/supplement/drop-and-refit.html"
WITH_A_BOX = "book/chapter-9/optimal-margin.html"
LAB = "book/study/build-your-own.html"
HINGE = "def hinge_loss(y, f):\n    return np.maximum(0, 1 - y * f)"
NAMES = [
    "margin", "hinge_loss", "subgradient_step", "fit_line", "rbf_kernel", "dual_objective",
    "smo_update", "intercept", "predict", "fit_kernel",
]  # fmt: skip


def open_lab(page):
    page.goto(LAB)
    expect(page.locator(".exercise-card")).to_have_count(len(NAMES))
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
    """The lab's code in the browser's storage."""
    stored = page.evaluate("({...localStorage})")
    return {key: text for key, text in stored.items() if key.startswith("svm-book:lab:")}


def solutions(page):
    """The functions in the page's folded solutions, by name."""
    folded = page.locator("details:has(> summary:text-is('Solution in code')) pre")
    return {re.match(r"def (\w+)", text)[1]: text for text in folded.all_text_contents()}


def test_a_wrong_answer_is_diagnosed_and_a_right_one_passes(page):
    open_lab(page)
    expect(press(page, "hinge_loss", "Check")).to_contain_text("Not finished yet.")

    write(page, "hinge_loss", HINGE.replace("y * f", "f"))
    expect(press(page, "hinge_loss", "Check")).to_contain_text("You never use the labels")

    write(page, "hinge_loss", "import scipy")
    expect(page.locator(".exercise-stale")).to_contain_text("You never use the labels")
    expect(press(page, "hinge_loss", "Check")).to_contain_text("has NumPy and svmlib.fit")

    write(page, "hinge_loss", 'print("<b>bold</b>")\n' + HINGE)
    report = press(page, "hinge_loss", "Check")
    expect(report).to_contain_text("Right.")
    expect(report.locator(".exercise-printed")).to_have_text("<b>bold</b>")

    page.reload()
    expect(card(page, "hinge_loss")).to_have_attribute("data-status", "passed")
    write(page, "hinge_loss", HINGE + " + 1")
    expect(card(page, "hinge_loss")).not_to_have_attribute("data-status", "passed")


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
    page.set_viewport_size({"width": 1280, "height": 768})
    assert report.locator("pre").evaluate("pre => pre.scrollWidth <= pre.clientWidth")

    press(page, "predict", "Reset")
    expect(report).to_contain_text("has changed since it passed")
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
    scrollers = page.locator(".cm-scroller")
    assert scrollers.evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")


def test_an_endless_loop_can_be_stopped_with_its_prints_and_the_lab_goes_on(page):
    page.add_init_script("""Worker = class extends Worker {
        on = this.addEventListener("message", ({data}) => window.loops ||= data.printed == "again")
    }""")
    endless = "def hinge_loss(y, f):\n    while True:\n        print('again')"
    write(open_lab(page), "hinge_loss", endless)
    report = press(page, "hinge_loss", "Check")
    page.wait_for_function("window.loops")
    expect(report).to_contain_text("If a loop never ends, press Stop.")
    expect(press(page, "hinge_loss", "Stop")).to_contain_text("a loop that never ends")
    expect(report.locator(".exercise-printed")).to_contain_text("again")
    write(page, "hinge_loss", HINGE)
    expect(press(page, "hinge_loss", "Check")).to_contain_text("Right.")


def test_python_loads_when_asked_for_shows_progress_and_can_be_tried_again(page):
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    write(open_lab(page), "hinge_loss", HINGE)
    page.wait_for_load_state("networkidle")
    assert not [url for url in requested if re.search(r"pyodide|\.whl", url)] and not page.workers

    page.route("**/wheels.json", lambda route: None)  # never answered
    expect(press(page, "hinge_loss", "Check").get_by_role("progressbar")).to_be_visible()
    expect(press(page, "hinge_loss", "Stop")).to_contain_text("Python had not started")
    page.unroute_all(behavior="ignoreErrors")
    expect(press(page, "hinge_loss", "Check")).to_contain_text("Right.")


def test_a_chapters_exercises_pass_with_their_printed_solutions(page):
    page.goto(CHAPTER)
    assert "refit" in solutions(page)
    for name, source in solutions(page).items():
        expect(press(page, name, "Check")).to_contain_text("Not finished yet.")
        write(page, name, source)
        expect(press(page, name, "Check")).to_contain_text("Right.")


def test_every_solution_passes_in_the_browsers_python(page):
    # Its integers have 32 bits and its NumPy rounds differently, so only a browser can show this.
    page.goto(MY_WORK)
    listed = json.loads(page.locator("#exercise-data").text_content())["pages"]
    requests = [
        {
            "name": task["name"],
            "source": f"{task['starter']}\n{define(task['name'], task['definition']).source}",
            "earlier": {},
            "definition": task["definition"],
        }
        for each in listed
        for task in each["tasks"]
        if task["kind"] == "starter"
    ]
    script = """async requests => {
        const client = new URL("../../_static/js/python/client.js", location);
        const python = new (await import(client)).Python();
        const call = (file, ...rest) => python.call(`svmlib.teaching.exercises.${file}`, ...rest);
        const run = async request => {
            const { name, definition } = request;
            const { values = "" } = await call("marking", "attempt", request);
            const marked = await call("marking", "confirm", { name, definition, values });
            return marked ? call("page", "run", request) : { name, status: "not confirmed" };
        };
        return Promise.all(requests.map(run));
    }"""
    reports = page.evaluate(script, requests)
    assert len(reports) > 8 and [each for each in reports if each["status"] != "passed"] == []


def test_a_reset_can_be_undone_after_a_reload_and_after_further_typing(page):
    starter = code(open_lab(page), "hinge_loss")
    write(page, "hinge_loss", HINGE)
    press(page, "hinge_loss", "Reset")
    page.reload()
    assert (code(page, "hinge_loss"), saved(page)) == (starter, {})
    press(page, "hinge_loss", "Undo reset")
    assert (code(page, "hinge_loss"), saved(page)) == (HINGE, {"svm-book:lab:hinge_loss": HINGE})

    press(page, "hinge_loss", "Reset")
    write(page, "hinge_loss", "second = 'try'")
    press(page, "hinge_loss", "Reset")
    card(page, "hinge_loss").get_by_text("Earlier versions (2)").click()
    card(page, "hinge_loss").get_by_role("button", name="Restore").last.click()
    assert code(page, "hinge_loss") == HINGE


def test_a_second_tab_follows_the_first_and_cannot_undo_its_work(page):
    other = open_lab(open_lab(page).context.new_page())
    write(other, "hinge_loss", HINGE)
    other.close()
    expect(editor(page, "hinge_loss")).to_contain_text("np.maximum")
    for key in "Space", "Backspace", *["ControlOrMeta+z"] * 4:
        editor(page, "hinge_loss").press(key)
    page.reload()
    assert code(page, "hinge_loss") == HINGE


def test_a_page_that_slept_through_a_change_loses_neither_version(page):
    # A page hears no event of its own writes, as one that Back restores has heard none.
    change = "text => localStorage.setItem('svm-book:lab:hinge_loss', text)"
    open_lab(page).evaluate(change, "first = 1")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    assert code(page, "hinge_loss") == "first = 1"
    page.evaluate(change, HINGE)
    write(page, "hinge_loss", "second = 2")
    assert card(page, "hinge_loss").locator(".exercise-aside pre").all_text_contents() == [HINGE]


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


def test_printing_gives_the_students_code_without_the_buttons(page):
    source = "\n".join(f"x = {k}" for k in range(300))
    write(open_lab(page), "margin", source)
    page.emulate_media(media="print")
    assert card(page, "margin").inner_text().strip() == source


def test_without_the_runtime_the_page_says_what_is_missing(page):
    page.route("**/wheels.json", lambda route: route.fulfill(json=[]))
    page.goto(LAB)
    expect(page.locator(".exercise-notice")).to_contain_text("built without Python for the browser")
    expect(page.locator(".tag_starter").first).to_contain_text("def margin(X, y, w, b):")


@pytest.mark.parametrize(
    ("file", "place", "words"),
    [
        ("runtime/editor.js", ".exercise-notice", "The editor did not load"),
        ("runtime/pyodide.mjs", "#exercise-margin", "Python could not run in this page"),
    ],
)
def test_a_failed_download_is_reported(page, problems, file, place, words):
    page.context.route(f"**/{file}", lambda route: route.abort())
    page.goto(LAB)
    if place == "#exercise-margin":
        press(page, "margin", "Check")
    expect(page.locator(place)).to_contain_text(words)
    problems[:] = [problem for problem in problems if file not in problem]
