"""Every page of the built site, as a reader gets it."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

TOC = (Path(__file__).parents[2] / "_toc.yml").read_text("utf-8")
PAGES = [f"{name}.html" for name in re.findall(r"(?:root|file): (\S+)", TOC)]
RUN_PYTHON = {"book/study/playground.html", "book/study/build-your-own.html"}
UNFOLD = "document.querySelectorAll('article details').forEach(fold => { fold.open = true })"
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def open_unfolded(page, path):
    page.goto(path)
    page.evaluate("window.MathJax?.startup?.promise")
    page.evaluate(UNFOLD)
    page.evaluate(TWO_FRAMES)


@pytest.fixture(scope="session")
def documents(site_folder):
    return {
        path.resolve(): BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in [*(site_folder / name for name in PAGES), *site_folder.glob("*.html")]
    }


@pytest.mark.parametrize("path", PAGES)
@pytest.mark.parametrize(("scheme", "width"), [("light", 375), ("dark", 1366)])
def test_a_page_is_whole_accessible_and_no_wider_than_the_screen(
    new_page, axe, path, scheme, width
):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    open_unfolded(page, path)
    assert page.locator("html").get_attribute("data-theme") == scheme
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    # MathJax shows an unknown command in red, and leaves what it cannot find as text.
    assert page.locator("[data-mjx-error], mjx-container [fill=red]").count() == 0
    assert page.locator("article .math:not(:has(mjx-container))").count() == 0
    assert axe(page) == []
    assert path in RUN_PYTHON or not any("/runtime/" in url for url in requests)


@pytest.mark.parametrize("path", PAGES)
def test_every_link_leads_somewhere(site_folder, documents, path):
    here = (site_folder / path).resolve()
    for link in documents[here].select("a[href]"):
        url = urlsplit(link["href"])
        if not url.scheme:
            target = (here.parent / unquote(url.path)).resolve() if url.path else here
            assert target.exists(), link
            if url.fragment and "=" not in url.fragment:  # a playground scene is no anchor
                assert documents[target].find(id=unquote(url.fragment)), link


@pytest.mark.parametrize("path", PAGES)
def test_figures_have_alt_text_and_no_markup_shows_as_text(site_folder, documents, path):
    article = documents[(site_folder / path).resolve()].article
    for image in article.select("img"):
        assert len(image.get("alt", "").split()) >= 5, image["src"][:80]
    for text in article.find_all(string=re.compile(r"\$|\*\*|\]\(|<Axes|np\.float64\(")):
        assert text.find_parent(["code", "style"]) or text.find_parent(
            class_=["math", "sig", "cell_input", "highlight-python", "highlight-bash"]
        ), text
    assert (site_folder / path).stat().st_size < 2_000_000


def test_the_headers_of_a_data_frame_line_up_with_its_columns(page):
    page.goto("book/supplement/drop-and-refit.html")
    right_edges = """cells => cells.map(cell => {
        const text = new Range();
        text.selectNodeContents(cell);
        return text.getBoundingClientRect().right;
    })"""
    table = page.locator("table.dataframe:visible").first
    edges = table.locator("tr > :last-child:not(:empty)").evaluate_all(right_edges)
    assert len(edges) > 1
    assert max(edges) - min(edges) < 1


def test_a_slider_shows_the_next_frame_on_an_arrow_key(page):
    page.goto("book/chapter-9/hinge-loss.html")
    figure = page.locator("figure.slider").first
    before = figure.locator("img:visible").get_attribute("src")
    figure.locator("input").press("ArrowRight")
    frame = figure.locator("img:visible")
    assert frame.get_attribute("src") != before
    assert figure.locator("output").inner_text() == frame.get_attribute("data-caption")


def test_a_link_from_the_list_of_claims_opens_the_check(page):
    page.goto("book/reference/checked-claims.html")
    page.get_by_role("link", name="hinge-convex", exact=True).click()
    page.get_by_text("# hinge-convex:").wait_for(state="visible")
    assert "hinge-loss.html#claim-" in page.url


def test_search_finds_a_chapter(page):
    page.goto("search.html?q=slackness")
    assert page.locator("#search-results a[href*='duality.html']").first.inner_text()
