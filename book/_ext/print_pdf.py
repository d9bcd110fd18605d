"""Print the built site as one PDF, with a table of contents, bookmarks and working links.

Chromium prints each page by the rules of ``_static/print.css``, and pypdf binds the pages.
"""

import argparse
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from itertools import groupby
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import unquote, urldefrag

from playwright.sync_api import Page, sync_playwright
from pypdf import PdfReader, PdfWriter
from pypdf.constants import PageLabelStyle
from pypdf.generic import ArrayObject, Fit, IndirectObject, NameObject

Place = tuple[int, Fit]
"""The index of a sheet in the bound book, and a position on that sheet."""

# The side bar lists the pages of _toc.yml, in order, under the captions of its parts.
LIST_PAGES = """links => links.map(link => ({
  url: link.href.split('#')[0],
  title: link.textContent.trim(),
  part: link.closest('.bd-sidenav').previousElementSibling?.querySelector('.caption-text')
    ?.textContent ?? '',
}))"""

LIST_SECTIONS = """headings => headings.map(
  heading => [heading.parentElement.id, heading.textContent.replace(/#$/, '')]
)"""

PREPARE_PAGE = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  // The code that draws a figure is the one fold that stays shut.
  for (const fold of document.querySelectorAll('article details:not(.tag_figure *)')) {
    fold.removeAttribute('name');  // folds that share a name open one at a time
    fold.open = true;
  }
  // Chromium records where an element lands only if its own page links to it.
  for (const {id} of document.querySelectorAll('article [id]:not(svg *)')) {
    document.body.append(Object.assign(document.createElement('a'), {href: `#${id}`}));
  }
}"""

SHEET_STYLE = """@page {{
  @bottom-center {{ content: counter(page); font: 9pt sans-serif; }}
}}
@page :first {{ counter-increment: page {first}; }}"""

CONTENTS_STYLE = """
@page { margin: 22mm 28mm; }
body { font: 10.5pt/1.45 sans-serif; }
h2 { font-size: 11.5pt; margin: 10pt 0 2pt; }
a { color: inherit; display: flex; gap: 4pt; text-decoration: none; }
a i { border-bottom: 1px dotted; flex: 1; margin-bottom: 4pt; }
"""


@dataclass(frozen=True)
class Chapter:
    """One page of the site, printed. Its `first` sheet is counted from 1, after the contents."""

    url: str
    title: str
    part: str
    sections: dict[str, str]
    first: int
    pdf: PdfReader


class QuietHandler(SimpleHTTPRequestHandler):
    """Serves files without logging each request."""

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serve(site: Path) -> Iterator[str]:
    """Serve a folder to this machine alone: a browser runs no JavaScript module from a file."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def print_page(page: Page) -> PdfReader:
    """Print what the browser shows on A4."""
    return PdfReader(BytesIO(page.pdf(format="A4", print_background=True)))


def print_chapters(page: Page, root: str, only: Sequence[str]) -> Iterator[Chapter]:
    """Print the pages of the site, or those named in `only`, in the order of the book."""
    page.goto(root, wait_until="commit")
    page.wait_for_url("**/*.html")  # the index redirects to the first page
    entries = page.locator(".bd-sidenav a.internal").evaluate_all(LIST_PAGES)
    wanted = {f"{root}{name}.html" for name in only}
    if unknown := wanted - {entry["url"] for entry in entries}:
        names = ", ".join(sorted(url.removeprefix(root) for url in unknown))
        raise SystemExit(f"The book has no page {names}. Name pages as _toc.yml does.")
    first = 1
    for entry in entries:
        if wanted and entry["url"] not in wanted:
            continue
        page.goto(entry["url"])
        page.evaluate(PREPARE_PAGE)
        page.add_style_tag(content=SHEET_STYLE.format(first=first))
        sections = dict(page.locator("article section > h2").evaluate_all(LIST_SECTIONS))
        chapter = Chapter(**entry, sections=sections, first=first, pdf=print_page(page))
        first += len(chapter.pdf.pages)
        yield chapter


def print_contents(page: Page, title: str, chapters: list[Chapter]) -> PdfReader:
    """Print the book's title and its table of contents."""
    html = f"<!doctype html><style>{CONTENTS_STYLE}</style><h1>{escape(title)}</h1>"
    for part, members in groupby(chapters, lambda chapter: chapter.part):
        html += f"<h2>{escape(part)}</h2>"
        for chapter in members:
            html += f'<a href="{chapter.url}">{escape(chapter.title)}<i></i>{chapter.first}</a>'
    page.goto("about:blank")
    page.set_content(html)
    return print_page(page)


def find_places(chapters: list[Chapter], front: int) -> dict[str, Place]:
    """Where each page of the site, and each element that has an id, lies in the bound book."""
    places = {}
    for chapter in chapters:
        start = front + chapter.first - 1
        places[chapter.url] = start, Fit.xyz()
        for name, spot in chapter.pdf.named_destinations.items():
            sheet = start + (chapter.pdf.get_destination_page_number(spot) or 0)
            places[f"{chapter.url}#{unquote(name.removeprefix('/'))}"] = (
                sheet,
                Fit.xyz(top=spot.top),
            )
    return places


def redirect_links(book: PdfWriter, urls: list[str], places: dict[str, Place], root: str) -> None:
    """Point links to the site at sheets of the book. `urls` gives the source of each sheet."""
    for sheet, url in zip(book.pages, urls, strict=True):
        kept = ArrayObject()
        for reference in sheet.annotations or []:
            link = reference.get_object()
            target = link["/A"]["/URI"] if "/A" in link else f"{url}#{link['/Dest'][1:]}"
            if target.startswith(root):
                # A fragment that names no element, as a playground scene does, leads to its page.
                place = places.get(unquote(target)) or places.get(urldefrag(target).url)
                if not place:  # a download, or a page that is not in this PDF
                    continue
                index, fit = place
                link.pop("/A", None)
                link[NameObject("/Dest")] = ArrayObject(
                    [book.pages[index].indirect_reference, fit.fit_type, *fit.fit_args]
                )
            kept.append(reference)
        sheet[NameObject("/Annots")] = kept


def add_bookmarks(book: PdfWriter, chapters: list[Chapter], places: dict[str, Place]) -> None:
    """One bookmark for each part, its chapters within it, and their sections within those."""

    def mark(title: str, url: str, parent: IndirectObject | None = None) -> IndirectObject:
        index, fit = places[url]
        return book.add_outline_item(
            title=title, page_number=index, parent=parent, fit=fit, is_open=parent is None
        )

    part, parent = "", None
    for chapter in chapters:
        if chapter.part != part:
            part, parent = chapter.part, mark(chapter.part, chapter.url)
        bookmark = mark(chapter.title, chapter.url, parent)
        for anchor, heading in chapter.sections.items():
            if (url := f"{chapter.url}#{anchor}") in places:  # unless it is hidden on paper
                mark(heading, url, bookmark)


def bind(title: str, contents: PdfReader, chapters: list[Chapter], root: str) -> PdfWriter:
    """Join the contents and the chapters into one book."""
    book, urls, front = PdfWriter(), [], len(contents.pages)
    for url, pdf in [(root, contents), *((chapter.url, chapter.pdf) for chapter in chapters)]:
        for sheet in pdf.pages:
            book.add_page(sheet)
            urls.append(url)
    places = find_places(chapters, front)
    redirect_links(book, urls, places, root)
    add_bookmarks(book, chapters, places)
    book.set_page_label(0, front - 1, PageLabelStyle.LOWERCASE_ROMAN)
    book.set_page_label(front, len(book.pages) - 1, PageLabelStyle.DECIMAL)
    book.add_metadata({"/Title": title})
    book.page_mode = "/UseOutlines"
    book.compress_identical_objects()  # this also deletes the links that were left out
    return book


def main() -> None:
    """Print the site named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="the built site, such as _build/html")
    parser.add_argument("output", type=Path, help="the PDF to write")
    parser.add_argument("pages", nargs="*", help="only these pages, named as in _toc.yml")
    args = parser.parse_args()
    if not (args.site / "index.html").is_file():
        parser.error(f"{args.site} holds no built site. Run `make book` first.")
    if not (chromium := shutil.which("chromium")):
        parser.error("There is no `chromium` on the PATH. Install Chromium to print the book.")

    with serve(args.site) as root, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(color_scheme="light")
        page.set_default_timeout(120_000)
        chapters = list(print_chapters(page, root, args.pages))
        title = page.title().rpartition(" — ")[2]  # Sphinx writes "page — book"
        book = bind(title, print_contents(page, title, chapters), chapters, root)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    book.write(args.output)
    print(f"Wrote {args.output}: {len(book.pages)} sheets.")


if __name__ == "__main__":
    main()
