"""Join chapters into one HTML document, with a title sheet, contents and cross-references."""

from html import escape
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import matplotlib
from answers import move_answers
from chapters import Chapter, parse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

HERE = Path(__file__).resolve().parent
# With Matplotlib's fonts in place of the system's, every machine breaks the pages alike.
FONTS = Path(matplotlib.get_data_path()) / "fonts/ttf"


def anchor(page: str, fragment: str = "") -> str:
    """The id in the book of a page, or of an element on it. Ids repeat from page to page."""
    return f"{page.replace('/', '.')}.{fragment}".rstrip(".")


def rename(chapter: Chapter) -> None:
    """Give the chapter and its elements their ids in the book."""
    for element in chapter.body.select("[id]:not(svg *)"):
        element["id"] = anchor(chapter.name, str(element["id"]))
    chapter.body["id"] = anchor(chapter.name)


def redirect_links(chapter: Chapter, printed: set[str]) -> None:
    """Point each link into the book if its target is printed, and otherwise at the website."""
    for link in chapter.body.select("a[href]"):
        href = str(link["href"])
        if urlsplit(href).scheme in ("http", "https"):
            continue
        page, fragment = urldefrag(urljoin(f"{chapter.name}.html", href))
        target = anchor(page.removesuffix(".html"), unquote(fragment))
        if target in printed:
            link.attrs = {"href": f"#{target}"}
        else:
            link.attrs = {"class": "online"}
            if chapter.address and not urlsplit(href).scheme:  # a report is a whole file in a link
                link["href"] = urljoin(chapter.address, href)


def assemble(chapters: list[Chapter]) -> list[Chapter]:
    """Link the chapters to one another, unfold them, and add those with the answers."""
    for chapter in chapters:
        rename(chapter)
    printed = {anchor(chapter.name) for chapter in chapters}
    printed |= {str(each["id"]) for chapter in chapters for each in chapter.body.select("[id]")}
    for chapter in chapters:
        redirect_links(chapter, printed)
    chapters = chapters + move_answers(chapters)
    for chapter in chapters:
        chapter.body["id"] = anchor(chapter.name)
        for fold in chapter.body.select("details"):
            fold.name, fold.attrs = "div", {"class": "unfolded"}
        for link in chapter.body.select("a[href^='#']:not(dt a)"):
            link.append(parse(f'<span data-page-of="{escape(str(link["href"])[1:])}"></span>'))
    return chapters


def manuscript(site: Path, title: str, book: dict[str, str], chapters: list[Chapter]) -> str:
    """The document that Chromium prints."""
    templates = Environment(
        loader=FileSystemLoader(HERE), autoescape=True, undefined=StrictUndefined
    )
    address = chapters[0].address
    return templates.get_template("manuscript.html").render(
        title=title,
        book=book,
        chapters=chapters,
        parts=groupby(chapters, lambda chapter: chapter.part),
        website=address.removesuffix(f"{chapters[0].name}.html"),
        static=(site / "_static").resolve().as_uri(),
        tools=HERE.as_uri(),
        fonts=FONTS.as_uri(),
    )
