import svmlib
from svmlib.teaching import show_source


def test_the_listing_is_code_that_runs():
    listing = show_source(svmlib.score)._repr_markdown_()
    names = {"Array": object}
    exec(listing.removeprefix("```python").removesuffix("```"), names)
    assert names["score"].__code__.co_code == svmlib.score.__code__.co_code
