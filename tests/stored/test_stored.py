"""What earlier releases stored keeps opening. The models here learned from generated strokes."""

from hashlib import sha256
from pathlib import Path

import pytest

from scribblescope import classify, load_stroke_model
from scribblescope.study.store.schema import MIGRATIONS


@pytest.mark.parametrize(
    ("name", "number", "confidence"), [("forest-1", 5, 0.361), ("knn-dtw-aligned-1", 2, 0.854)]
)
def test_a_stored_model_gives_the_answer_that_it_gave(name, number, confidence):
    model = load_stroke_model(Path(__file__).with_name(f"{name}.model"))
    (answer,) = classify([[(0, 0), (3, 90), (4, 200)]], model=model)
    assert (answer.class_id, answer.confidence) == (number, pytest.approx(confidence, abs=0.002))


def test_the_released_study_format_is_not_edited():
    assert sha256(MIGRATIONS[0].encode()).hexdigest().startswith("30fe862225d12cff")
