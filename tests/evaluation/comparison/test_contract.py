"""What every method of both tasks must do."""

import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from scribblescope import InputError, make_method
from scribblescope.evaluation.comparison.choosing import REGISTRIES, parse_method
from scribblescope.figures.methods.base import as_sample
from scribblescope.learning.model_files import load_model, save_model

QUICK = {
    ("scribbles", "default"): ["steps=3"],
    ("scribbles", "knn-dtw"): [
        f"distance={distance},per_class=12,k=3"
        for distance in ("angle", "independent", "dependent")
    ],
    ("scribbles", "svm"): ["augment=2"],
    ("scribbles", "forest"): ["trees=40"],
    ("scribbles", "cnn0"): ["epochs=25,angle=yes"],
    ("scribbles", "network-forest"): ["epochs=10,trees=40"],
    ("scribbles", "shape-forest"): ["trees=40"],
    ("scribbles", "dtw-features"): ["trees=40"],
    ("scribbles", "cnn1"): ["epochs=12"],
    ("figures", "ckp"): ["words=40"],
    ("figures", "sketch-a-net"): ["width=0.1,epochs=40"],
}
CASES = [
    (task, f"{name}:{settings}")
    for task, registry in REGISTRIES.items()
    for name in registry.homes
    for settings in QUICK.get((task, name), [""])
]


def draw_figure(detailed, rng):
    page = Image.new("L", (400, 560), "white")
    pen, (x, y) = ImageDraw.Draw(page), rng.integers(-6, 7, 2)
    pen.ellipse((150 + x, 60, 250 + x, 170 + y), outline=0, width=3)
    lines = [(175, 165, 165 + x, 480), (225, 165, 235 + y, 480)]
    if detailed:
        pen.rectangle((155, 172, 245, 330 + y), outline=0, width=3)
        lines += [(155, 190, 70, 280 + x), (245, 190, 330, 280 + y), (182, 145, 218, 145)]
        lines += [(165, 480, 130, 480), (235, 480, 270, 480), (200, 110, 200, 130)]
        lines += [(at, 75, at + y, 35) for at in range(160, 245, 8)]
        for spot in ((180, 100), (220, 100), (200, 210), (200, 250), (200, 290)):
            pen.circle(spot, 7, fill=0)
    for line in lines:
        pen.line(line, fill=0, width=3)
    return page


@pytest.fixture(scope="module")
def data(make_strokes):
    rng, years = np.random.default_rng(0), np.tile([4, 10], 8)
    strokes, labels = make_strokes([3, 15] * 16, 1)
    figures = [as_sample(draw_figure(year == 10, rng)) for year in years]
    return {"scribbles": (strokes, labels), "figures": (figures, years)}


@pytest.mark.parametrize(("task", "text"), CASES)
def test_a_method_keeps_the_contract(task, text, data, tmp_path, request):
    method = parse_method(task, text)
    if method.needs_torch:
        pytest.importorskip("torch", reason="needs the [train] extra")
    if (task, method.name) == ("figures", "default"):
        request.getfixturevalue("backbone")
    samples, labels = data[task]
    cut = len(samples) * 5 // 8
    known, unseen = samples[:cut], samples[cut:]
    assert is_classifier(method)
    assert method.source == "This project" or method.guesses
    with pytest.raises(NotFittedError):
        method.predict(unseen)
    with pytest.raises(InputError, match="labels"):
        method.fit(known, labels)

    settings = method.get_params()
    assert method.fit(known, labels[:cut]) is method
    assert method.get_params() == settings
    chances = method.predict_proba(unseen)
    assert chances.shape == (len(unseen), 2)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert (chances > 0).all()
    assert (method.predict(unseen) == method.classes_[chances.argmax(axis=1)]).all()
    assert method.score(unseen, labels[cut:]) > 0.6
    assert method.predict_proba(unseen[:1]) == pytest.approx(chances[:1], abs=1e-4)
    assert len(method.predict([])) == 0

    again = clone(method).fit(known, labels[:cut])
    assert pickle.loads(pickle.dumps(again)).predict_proba(unseen) == pytest.approx(
        chances, abs=1e-4
    )
    save_model(tmp_path / "model", task, method, {})
    loaded = load_model(tmp_path / "model", task, REGISTRIES[task].find, unseen[0]).method
    assert loaded.predict_proba(unseen) == pytest.approx(chances, abs=1e-3)


def test_scikit_learn_can_drive_a_method(data):
    assert (
        cross_val_score(make_method("scribbles", "knn-dtw-aligned"), *data["scribbles"]).min() > 0.8
    )


@pytest.mark.parametrize(
    ("task", "name", "count"), [("scribbles", "svm", 12), ("figures", "ckp", 4)]
)
def test_a_search_keeps_its_best_settings(task, name, count, data):
    method = make_method(task, name, search=True).fit(*data[task])
    scores = [score for _, score in method.search_results_]
    assert len(scores) == count
    assert (method.chosen_, max(scores)) in method.search_results_


def test_key_points_may_be_missing_and_limits_may_be_given(data):
    blank = np.full((300, 200), 255, dtype=np.uint8)
    method = parse_method("figures", "ckp:words=40,limits=5").fit(*data["figures"])
    assert method.predict([blank, data["figures"][0][1]]).tolist() == [4, 10]
    assert method.state_["limits"].tolist() == [5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("svn", "no method 'svn'"),
        ("svm:k=3", "no setting 'k'"),
        ("svm:c=big", "must be a number"),
        ("svm:c=nan", "cannot be"),
        ("knn-dtw:k=0", "cannot be"),
        ("knn-dtw:distance=far", "one of"),
    ],
)
def test_a_wrong_setting_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_method("scribbles", text)
