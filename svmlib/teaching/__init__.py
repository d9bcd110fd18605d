"""What the notebooks need besides mathematics: source listings, sliders and quizzes."""

from svmlib.teaching.listing import show_source
from svmlib.teaching.quizzing import quiz
from svmlib.teaching.sliders import slider

__all__ = ["quiz", "show_source", "slider"]
