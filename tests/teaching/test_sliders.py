import re

import matplotlib.pyplot as plt

from svmlib import plot
from svmlib.teaching import slider


def test_a_slider_has_a_frame_for_each_value_and_its_text_stays_text():
    def draw(value):
        return plot.label(plot.panels(), str(value), (0.5, 0.5))

    plt.close("all")
    html = slider(draw, [1, 2, 3], "<b>{}</b>", 'a "figure"', start=1)
    assert len(set(re.findall(r'src="([^"]+)"', html))) == 3
    assert re.findall(r'style="display: (\w+)', html) == ["none", "block", "none"]
    assert "<output>&lt;b&gt;2&lt;/b&gt;</output>" in html
    assert 'alt="a &quot;figure&quot;' in html
    assert not plt.get_fignums()
