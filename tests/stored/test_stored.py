"""What earlier releases stored keeps opening. The models here learned from generated drawings."""

from hashlib import sha256
from pathlib import Path

import pytest

from scribblescope import classify, load_figure_model, load_stroke_model, score
from scribblescope.study.store.schema import MIGRATIONS
from tests.study.making import person_page


@pytest.mark.parametrize(
    ("name", "number", "confidence"), [("forest-1", 5, 0.361), ("knn-dtw-aligned-1", 2, 0.854)]
)
def test_a_stored_model_gives_the_answer_that_it_gave(name, number, confidence):
    model = load_stroke_model(Path(__file__).with_name(f"{name}.model"))
    (answer,) = classify([[(0, 0), (3, 90), (4, 200)]], model=model)
    assert (answer.class_id, answer.confidence) == (number, pytest.approx(confidence, abs=0.002))


@pytest.mark.parametrize("name", ["default", "ckp", "hog-svm"])
def test_a_stored_figure_model_answers(name, backbone):
    """Each learned the years 8 and 9 from whole figures, and 4 and 5 from their first strokes."""
    with pytest.warns(UserWarning, match="should be retrained"):
        model = load_figure_model(Path(__file__).with_name(f"figures-{name}-1.model"))
    (found,) = score(person_page(9), model=model)
    assert found.score == pytest.approx(23, abs=1)
    assert found.status == ("scored" if name == "default" else "review")


def test_the_released_study_format_is_not_edited():
    assert sha256(MIGRATIONS[0].encode()).hexdigest().startswith("30fe862225d12cff")
