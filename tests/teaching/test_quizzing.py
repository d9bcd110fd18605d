import re
from fractions import Fraction

import numpy as np
import pytest

import svmlib
from svmlib.teaching import quiz
from svmlib.teaching.quizzing import FOLDER, questions

PAGES = sorted(file.name.removesuffix(".toml") for file in FOLDER.iterdir())


@pytest.mark.parametrize("page", PAGES)
def test_each_question_has_one_right_option_and_explains_them_all(page):
    assert 3 <= len(questions(page)) <= 5
    for question in questions(page):
        assert sum(option.get("right", False) for option in question["options"]) == 1
        for option in question["options"]:
            verdict = "Right." if option.get("right") else "No."
            assert option["why"]
            assert f"**{verdict}** {option['why']}" in quiz(page)


@pytest.mark.parametrize("page", PAGES)
def test_answers_that_are_numbers_are_what_svmlib_computes(page):
    for question in questions(page):
        options = question["options"]
        if "check" in question or all(re.fullmatch(r"[-\d./$ ]+", o["text"]) for o in options):
            value = eval(question["check"], {"svmlib": svmlib, "np": np})
            for option in options:
                matches = float(Fraction(option["text"])) == pytest.approx(value, abs=1e-9)
                assert matches == option.get("right", False), question["ask"]


def test_an_unknown_page_gets_the_list_of_pages():
    with pytest.raises(ValueError, match=r"no quiz for 'nine'.*hinge-loss"):
        quiz("nine")
