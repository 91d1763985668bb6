import cv2
import numpy as np
import pytest

from scribblescope import make_method
from scribblescope.figures.methods.base import FigureSample


def draw_rings(count, rng):
    picture = np.full((300, 300), 255, dtype=np.uint8)
    cv2.rectangle(picture, (5, 5), (295, 295), 0)
    for x, y in rng.integers(40, 260, (count, 2)).tolist():
        cv2.circle(picture, (x, y), 25, 0)
    return FigureSample(picture, 0, np.zeros(51))


def test_it_learns_the_rarer_class_from_a_few_thin_lined_drawings():
    pytest.importorskip("torch", reason="needs the [train] extra")
    rng, years = np.random.default_rng(0), np.tile([4, 4, 4, 10], 8)
    samples = [draw_rings(2 if year == 4 else 12, rng) for year in years]
    method = make_method("figures", "sketch-a-net", width=0.125).fit(samples[:20], years[:20])
    assert method.predict(samples[20:]).tolist() == years[20:].tolist()
