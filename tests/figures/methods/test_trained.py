from dataclasses import replace

import numpy as np
import pytest

from scribblescope import load_figure_model, make_method
from scribblescope.figures.methods.base import FigureSample
from scribblescope.figures.result import FigureScore
from scribblescope.learning.model_files import save_model


def stripes(gap):
    picture = np.full((200, 100), 255, dtype=np.uint8)
    picture[::gap] = 0
    return picture


@pytest.fixture
def model(tmp_path):
    samples = [FigureSample.from_score(shipped(gap, 10)) for gap in (30, 32, 34, 36, 3, 4, 5, 6)]
    method = make_method("figures", "ink").fit(samples, np.repeat([4, 6], 4))
    save_model(tmp_path / "model", "figures", method, {"age_classes": 4})
    return load_figure_model(tmp_path / "model")


def shipped(gap, score):
    numbers = {"score": score, "score_low": score - 2, "score_high": score + 2}
    return FigureScore(
        status="scored", source=stripes(gap), model_version="", age_equivalent_months=66, **numbers
    )


@pytest.mark.parametrize(("gap", "low", "high"), [(33, 4, 11), (4, 12, 19)])
def test_the_range_is_the_class_of_the_users_model(model, gap, low, high):
    result = model.rescore(shipped(gap, 10))
    assert (result.score_low, result.score_high) == (low, high)
    assert low < result.score < high
    assert result.age_equivalent_months == 36 + 3 * result.score


def test_a_drawing_beyond_the_models_classes_goes_to_review(model):
    result = model.rescore(shipped(4, 30))
    assert (result.status, result.age_equivalent_months) == ("review", None)


def test_what_is_no_person_stays_so(model):
    scribble = replace(shipped(4, 2), status="not_a_person")
    assert model.rescore(scribble) is scribble
