"""What the notebooks need besides SVMs: source listings, sliders, quizzes and a baseline."""

from svmlib.teaching.baselines import logistic_regression
from svmlib.teaching.listing import show_source
from svmlib.teaching.quizzing import quiz
from svmlib.teaching.sliders import slider

__all__ = ["logistic_regression", "quiz", "show_source", "slider"]
