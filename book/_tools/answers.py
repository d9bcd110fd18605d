"""Move the answers of quizzes and exercises to the back of the book, with links both ways."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from bs4 import Tag
from chapters import Chapter, parse

BACK = {"Hint": "Hints", "Solution": "Answers", "Answer": "Answers"}
"""For the first word of a fold's summary: the chapter at the back that takes it."""


def link(target: str, words: str) -> str:
    """A link within the book, which will be given its page."""
    return f'<a class="turn" href="#{target}">{words}</a>'


def entry(name: str, label: str, question: str, blocks: list[Tag]) -> Tag:
    """An entry at the back. Its label leads to the question, and opens its first paragraph."""
    result = parse(f'<div class="answer" id="{name}"></div>')
    result.extend(blocks if blocks and blocks[0].name == "p" else [parse("<p></p>"), *blocks])
    result.select("p")[0].insert(0, parse(f"<b>{link(question, escape(label))} </b>"))
    return result


def content(fold: Tag) -> list[Tag]:
    """The blocks that a fold hides."""
    return fold.select(":scope > :not(summary)")


def answer_quiz(quiz: Tag, key: str) -> Iterator[Tag]:
    """Leave a quiz's questions and options in place, and give an entry for each question."""
    instruction, *blocks = quiz.select(":scope > *")
    instruction.clear()
    instruction.append("Each question has one right answer. ")
    instruction.append(parse(link(f"{key}-answer-1", "Answers")))
    number = 0
    while blocks:
        number += 1
        question = parse(f'<div class="question" id="{key}-question-{number}"></div>')
        options, reasons = parse('<div class="options"></div>'), parse("<p></p>")
        quiz.append(question)
        while blocks[0].name != "details":
            question.append(blocks.pop(0))
        question.append(options)
        while blocks and blocks[0].name == "details":
            fold = blocks.pop(0).extract()
            letter = fold.select(".letter")[0].text.rstrip(".")
            options.append(fold.select("summary > p")[0])
            fold.select(":scope > p > strong")[0].extract()  # "Right." or "No."
            why = " ".join(block.decode_contents() for block in content(fold))
            if "right" in fold["class"]:
                reasons.insert(0, parse(f"<span><b>{letter}.</b>{why} </span>"))
            else:
                reasons.append(parse(f"<span><i>Not {letter}:</i>{why} </span>"))
        yield entry(f"{key}-answer-{number}", f"Question {number}", str(question["id"]), [reasons])


def question_of(fold: Tag) -> tuple[Tag, str]:
    """The exercise that a fold belongs to, or else its section's heading, and what to call it."""
    for block in fold.find_all_previous(["p", "h1", "h2", "h3", "h4"]):
        if block.name != "p":
            return block, block.text
        if (lead := re.match(r"Exercise \d+", block.text)) and block.css.match(":has(> strong)"):
            return block, lead[0]
    raise ValueError("A page opens with its title.")


def answer_exercises(body: Tag, key: str) -> Iterator[tuple[str, Tag]]:
    """Put links in place of hints and solutions, and give their entries, each with its chapter."""
    asked: dict[int, tuple[Tag, str, list[Tag]]] = {}
    for fold in body.select("details:not(details *)"):
        if kind_of(fold) in BACK:
            question, label = question_of(fold)
            asked.setdefault(id(question), (question, label, []))[2].append(fold)
    for number, (question, label, folds) in enumerate(asked.values(), 1):
        question["id"] = f"{key}-exercise-{number}"
        pointers = parse('<span class="pointers"></span>')
        for back, words in [("Hints", "Hint"), ("Answers", "Answer")]:
            name = f"{key}-{words.lower()}-to-{number}"
            blocks = [b for fold in folds if BACK[kind_of(fold)] == back for b in content(fold)]
            if blocks:
                pointers.append(parse(link(name, words)))
                yield back, entry(name, label, str(question["id"]), blocks)
        for fold in folds[:-1]:
            fold.extract()
        last = folds[-1].find_previous_sibling(lambda tag: bool(tag.text.strip()))
        if last and last.name == "p":
            last.extend([" ", pointers])
            folds[-1].extract()
        else:
            folds[-1].replace_with(pointers)


def kind_of(fold: Tag) -> str:
    """The first word of a fold's summary."""
    return re.split(r"\W", fold.select("summary")[0].text.strip())[0]


def move_answers(chapters: list[Chapter]) -> list[Chapter]:
    """Take the answers out of these chapters. Hints get a chapter apart, so as to show no more."""
    sections: dict[str, list[Tag]] = defaultdict(list)
    for number, chapter in enumerate(chapters):
        entries: dict[str, list[Tag]] = defaultdict(list)
        for count, quiz in enumerate(chapter.body.select(":has(> details.option)")):
            entries["Answers"] += answer_quiz(quiz, f"quiz-{number}-{count}")
        for back, each in answer_exercises(chapter.body, f"chapter-{number}"):
            entries[back].append(each)
        for back, found in entries.items():
            heading = f'<h3 id="{back.lower()}-{number}">{escape(chapter.title)}</h3>'
            sections[back] += [parse(heading), *found]
    at_the_back = []
    for back in filter(sections.get, ["Hints", "Answers"]):
        body = parse(f'<article class="back"><h1>{back}</h1></article>')
        body.extend(sections[back])
        at_the_back.append(Chapter(back.lower(), "At the back", body))
    return at_the_back
