from dataclasses import replace

import numpy as np
import pytest

from scribblescope import Drawing, Stroke, classify, make_method
from scribblescope.scribbles.classifier import default_classifier


def drawn(*paths):
    return Drawing([Stroke(path.real + 300, path.imag + 300) for path in paths], units="px")


def ring(size, points):
    return size / 2 * np.exp(2j * np.pi * np.linspace(0, 0.97, points))


def upright(size, points):
    return 1j * np.linspace(0, size, points)


@pytest.mark.parametrize(
    "path",
    [
        upright(8, 2),
        upright(8, 9),
        ring(8, 40),
        ring(15, 5),
        ring(22, 6),
        ring(120, 4),
        np.array([0, 7 + 3j, 14]),
    ],
)
def test_a_tiny_or_coarse_stroke_is_unsure(path):
    (answer,) = classify(drawn(path))
    assert answer.unsure
    assert answer.cells()["unsure"] == 1


@pytest.mark.parametrize(
    ("path", "class_id"),
    [
        (upright(2, 2), 1),
        (upright(24, 8), 2),
        (upright(200, 2), 2),
        (ring(24, 40), 20),
        (ring(200, 24), 20),
    ],
)
def test_a_clear_stroke_stays_sure(path, class_id):
    (answer,) = classify(drawn(path))
    assert (answer.class_id, answer.unsure) == (class_id, False)


def test_doubt_lowers_the_confidence_and_keeps_the_class():
    rng = np.random.default_rng(0)
    walks = [np.cumsum(rng.normal(0, 6, (n, 2)) @ [1, 1j]) for n in rng.integers(1, 12, 200)]
    plain = classify(drawn(*walks), model=replace(default_classifier(), evidence=None))
    for before, after in zip(plain, classify(drawn(*walks)), strict=True):
        assert (after.class_id, after.probabilities.sum()) == (before.class_id, pytest.approx(1))
        assert after.confidence <= before.confidence + 1e-9


def test_a_users_own_model_doubts_a_tiny_stroke_too(make_strokes):
    method = make_method("scribbles", "shape-forest", trees=30).fit(*make_strokes([2, 5, 15], 12))
    large, tiny = classify(drawn(upright(200, 30), upright(8, 2)), model=method)
    assert (large.unsure, tiny.unsure, tiny.probabilities[20]) == (False, True, 0)
