"""What a check tells the student."""

from dataclasses import dataclass
from html import escape
from typing import Literal
from urllib.parse import quote

from svmlib.certificate import Certificate


@dataclass(frozen=True)
class Picture:
    """A drawing in `svg`, and what it shows in words."""

    svg: str
    alt: str

    @property
    def url(self) -> str:
        """The drawing as the source of an image."""
        return "data:image/svg+xml," + quote(self.svg)


@dataclass(frozen=True, repr=False)
class Report:
    """A verdict on the student's code.

    Attributes:
        status: "waiting" if there is nothing to judge yet.
        headline: The verdict in a few words.
        advice: What to do next. Backticks mark code.
        detail: Values or a line of code, to be shown in a fixed-width font.
        picture: The drawing of a fit.
        certificate: The certificate of a kernel fit.
        printed: What the student's code printed, in the call that the report is about.
    """

    status: Literal["passed", "failed", "waiting"]
    headline: str
    advice: str
    detail: str = ""
    picture: Picture | None = None
    certificate: Certificate | None = None
    printed: str = ""

    @property
    def passed(self) -> bool:
        """Whether the code is right."""
        return self.status == "passed"

    def __repr__(self) -> str:
        return f"{self.headline} {self.advice}\n{self.detail}\n{self.printed}".rstrip()

    def _repr_html_(self) -> str:
        parts = enumerate(escape(self.advice).split("`"))
        advice = "".join(f"<code>{part}</code>" if k % 2 else part for k, part in parts)
        html = f"<p><strong>{escape(self.headline)}</strong> {advice}</p>"
        if self.picture:
            html += f'<img src="{self.picture.url}" alt="{escape(self.picture.alt)}">'
        if self.detail:
            html += f"<pre>{escape(self.detail)}</pre>"
        if self.printed:
            html += f"<p>Your code printed:</p><pre>{escape(self.printed)}</pre>"
        return html


def not_yet(advice: str, detail: str = "") -> Report:
    """The report on a function that runs, and is wrong."""
    return Report("failed", "Not yet.", advice, detail)
