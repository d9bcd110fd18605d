"""The page "Problems to solve by hand", as a student and a lecturer use it."""

import re
from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

PAGE = "book/study/by-hand.html"
# Readers keep addresses, so these may never change.
PUBLISHED = {
    "margin-3": (
        "point 1, a triangle, at (−2, 0); point 2, a circle, at (−1, 3); point 3, a triangle, at "
        "(0, −2); point 4, a circle, at (2, 0); point 5, a triangle, at (−1, 1).",
        ["0", "1", "0", "1", "1", "1", "1", "-1", "0", "0,667", "0", "1/3", "1"],
    ),
    "slack-1": ("point 4, a triangle, at (−2, 1).", ["3", "1/2", "0", "0", "29/8"]),
    "kernel-2": ("point 1, a triangle, at (2, −1);", ["4", "0", "4", "1", "-3", "-1"]),
    "kkt-1": ("point 3, a circle, at (2, −2);", ["1", "1", "9", "1", "3"]),
}
GIVEAWAYS = ".ring, .margin, .positive-side"


def typeset(page):
    expect(page.locator("#by-hand h3").first).to_be_visible()
    expect(page.locator("#by-hand .math:not(:has(mjx-container))")).to_have_count(0)
    assert page.locator("[data-mjx-error], mjx-container [fill=red]").count() == 0


def printed(page):
    typeset(page)
    return " ".join(
        " ".join(sheet.extract_text() for sheet in PdfReader(BytesIO(page.pdf())).pages).split()
    )


def test_published_problems_take_their_answers_and_keep_them(page):
    for name, (points, answers) in PUBLISHED.items():
        page.goto(f"{PAGE}#problem={name}")
        picture = page.get_by_role("img", name=points)
        expect(picture).to_be_visible()
        assert picture.locator(GIVEAWAYS).count() == 0
        for field, answer in zip(page.locator(".answer-box input").all(), answers, strict=True):
            field.fill(answer)
            field.press("Enter")
        assert set(page.locator(".answer-box > p").all_inner_texts()) == {"Right."}
    assert page.evaluate("localStorage['svm-book:by-hand:kkt-1-b']") == "condition = 3"
    page.goto(PAGE)
    expect(page.locator(".answer-box > p")).to_have_text(["Right."] * 2)
    assert page.url.endswith("#problem=kkt-1")


def test_a_wrong_answer_is_refused(page):
    page.goto(f"{PAGE}#problem=margin-3")
    for label, typed, words in [
        ("α₁", "0.001", "not the value"),
        ("α₂", "0.66", "close"),
        ("b", "1", "the sign is not"),
    ]:
        page.get_by_label(f"{label} =").fill(typed)
        page.keyboard.press("Enter")
        expect(page.get_by_text(re.compile(f"{label}: [^.]*{words}"))).to_be_visible()


def test_another_one_of_each_kind_is_whole_on_a_dark_phone_and_needs_no_python(new_page, axe):
    page = new_page(viewport={"width": 360, "height": 800}, color_scheme="dark")
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(PAGE)
    title = page.locator("#by-hand h3 a")
    for kind in ["slack", "kernel", "kkt", "margin"]:
        page.get_by_role("combobox", name="Kind").select_option(kind)
        expect(title).to_have_attribute("href", re.compile(f"={kind}-"))
        before = title.inner_text()
        page.get_by_role("button", name="Another one").last.click()
        expect(title).not_to_have_text(before)
        expect(title).to_be_in_viewport()
        page.locator("summary", has_text="Worked solution").click()
        typeset(page)
        assert page.locator("details").locator(GIVEAWAYS).count() > 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert axe(page) == []
    page.go_back()
    expect(title).to_have_text(before)
    assert [url for url in requests if re.search(r"pyodide|\.whl", url)] == []


def test_a_bad_address_gets_a_plain_message_and_a_way_on(page):
    for address, words in [
        ("problem=margin-0", "There is no problem “margin-0”"),
        ("problem=margin-10000", "from 1 to 9999"),
        ("problem=constructor-1", "There is no problem “constructor-1”"),
        ("problem=<b>%zz", "“<b>%zz”"),
        ("key=slack-3,kk", "There is no problem “kk”"),
        ("set=" + ",".join(["kkt-1"] * 41), "at most 40 problems, and this has 41"),
        ("margin-17", "problem=, set= or key="),
    ]:
        page.goto(f"{PAGE}#{address}")
        expect(page.locator("#by-hand > [role=alert]")).to_contain_text(words)
        assert page.locator("#by-hand h3").count() == 0
    page.get_by_role("button", name="Another one").click()
    typeset(page)
    expect(page.locator("#by-hand > [role=alert]")).to_be_empty()


def test_a_link_to_a_heading_leaves_the_problem_alone(page):
    page.goto(f"{PAGE}#problem=slack-1")
    page.locator(".bd-sidebar-secondary a[href='#addresses']").click()
    page.reload()
    expect(page.locator("#by-hand h3")).to_have_text("Slacks 1")


@pytest.mark.parametrize("count", ["0", "11"])
def test_a_set_that_is_empty_or_too_large_is_not_made(page, count):
    page.goto(PAGE)
    for field in page.get_by_role("spinbutton").all():
        field.fill(count)
    page.get_by_role("button", name="Make a set").click()
    assert page.locator("#by-hand-set :is(input:invalid, [role=alert]:not(:empty))").count() > 0
    assert "#problem=" in page.url


def test_a_set_prints_without_its_key_and_the_key_prints_apart(page):
    page.goto(PAGE)
    page.get_by_role("spinbutton", name="Slacks").fill("2")
    page.get_by_role("button", name="Make a set").click()
    expect(page.locator("#by-hand h3")).to_have_count(5)
    titles, sheet = page.locator("#by-hand h3").all_inner_texts(), printed(page)
    page.get_by_role("button", name="Show the key").click()
    expect(page.get_by_role("button", name="Show the problems")).to_be_visible()
    key = printed(page)
    assert all(title in sheet and title in key for title in titles)
    for words in "Step 1.", "objective =", "condition =", "Rings mark":
        assert words in key and words not in sheet
    assert "Addresses" not in sheet + key

    page.goto(f"{PAGE}#key=slack-1")
    expect(page.get_by_text("(a) ξ₁ = 3, ξ₂ = 1/2, ξ₃ = 0, ξ₄ = 0")).to_be_visible()
