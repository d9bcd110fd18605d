"""Quizzes: one TOML file for each page, shown as options that unfold into their explanations."""

import re
import tomllib
from importlib.resources import files
from string import ascii_uppercase
from typing import Any

from svmlib.teaching.output import Markdown

FOLDER = files("svmlib.teaching") / "quizzes"


def questions(page: str) -> list[dict[str, Any]]:
    """The questions of a page. Each has a text to `ask` and `options`, of which one is `right`."""
    pages = sorted(file.name.removesuffix(".toml") for file in FOLDER.iterdir())
    if page not in pages:
        raise ValueError(f"There is no quiz for {page!r}. Choose from {', '.join(pages)}.")
    return list(tomllib.loads((FOLDER / f"{page}.toml").read_text("utf-8"))["question"])


def quiz(page: str) -> Markdown:
    """The quiz of the page with this file name, such as ``"hinge-loss"``."""
    blocks = ["Each question has one right answer. Decide first, then open your choice."]
    for number, question in enumerate(questions(page), 1):
        blocks.append(f"**Question {number}.** {question['ask']}")
        for letter, option in zip(ascii_uppercase, question["options"], strict=False):
            kind, verdict = ("right", "Right.") if option.get("right") else ("wrong", "No.")
            text = re.sub("^-", "−", option["text"])  # a negative number
            blocks += [
                f'<details class="option {kind}"><summary>',
                f'<span class="letter">{letter}.</span> {text}',
                "</summary>",
                f"**{verdict}** {option['why']}",
                "</details>",
            ]
    # JupyterLab would put the text of an option on the line below its marker.
    return Markdown("\n\n".join([*blocks, "<style>.option summary p {display: inline}</style>"]))
