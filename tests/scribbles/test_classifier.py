"""Behaviour of the shipped model. Its accuracy is measured on real strokes, in training/."""

import numpy as np
import pytest

from scribblescope import Drawing, InputError, Stroke, classify
from scribblescope.evaluation.datasets.stroke_data import from_records
from scribblescope.ink.geometry import Paths, respace, to_path
from scribblescope.scribbles.classifier import MODEL_FOLDER, default_classifier
from scribblescope.scribbles.shapes import outline, pose

TAU = 2 * np.pi


def classes_of(paths, **page):
    drawings = [Drawing([Stroke(path.real, path.imag)], **page) for path in paths]
    return np.array([answer.class_id for answer in classify(drawings)])


def polygon(corners):
    return respace(np.array([corners], dtype=complex), 3000)[0]


def circle(t, rng):
    return np.cos(TAU * t) + 1j * rng.uniform(0.8, 1) * np.sin(TAU * t)


def loop(t, rng):
    along = (2 * t - 1) * rng.uniform(1.6, 2)
    return along**3 - along + 1j * rng.uniform(1, 1.8) * along**2


def spiral(t, rng):
    return (t + 0.05) * np.exp(1j * TAU * rng.uniform(2, 4) * t)


def vee(t, rng):
    return polygon([-1 + 1j * (height := rng.uniform(1, 3)), 0, 1 + 1j * height])


def triangle(t, rng):
    return polygon([-1, 1, rng.uniform(-0.5, 0.5) + 1j * rng.uniform(1.3, 2), -1])


def star(t, rng):
    return polygon(np.exp(1j * TAU * 0.4 * np.arange(6)))


@pytest.mark.parametrize("points", [30, 3000])
@pytest.mark.parametrize(
    ("draw", "number"), [(circle, 20), (loop, 13), (spiral, 15), (vee, 0), (triangle, 0), (star, 0)]
)
def test_clean_shapes_from_other_hardware(draw, number, points):
    rng, paths = np.random.default_rng(points), []
    for _ in range(40):
        path = draw(np.linspace(0, 1, 3000), rng)[np.linspace(0, 2999, points).astype(int)]
        path = path * np.exp(1j * TAU * rng.random()) * rng.uniform(150, 400) / np.ptp(path.real)
        paths.append(path + rng.normal(0, 1, (points, 2)) @ [1, 1j] + 500 + 500j)
    assert np.mean(classes_of(paths) == number) >= 0.9


def test_generated_strokes_of_every_class_are_named(make_strokes):
    strokes, labels = make_strokes(range(21), 10)
    answers = classify(strokes)
    right = np.array([answer.class_id for answer in answers]) == labels
    assert right.reshape(21, 10).mean(axis=1).min() >= 0.6
    for answer in answers:
        assert answer.probabilities.sum() == pytest.approx(1)
        assert answer.confidence == answer.probabilities.max() >= answer.second_confidence
        assert answer.second_class_id != answer.class_id


@pytest.fixture(params=["generated", "real"])
def paths(request, make_strokes):
    if request.param == "generated":
        return [to_path(stroke) for stroke in make_strokes(range(21), 8, seed=1)[0]]
    file = request.getfixturevalue("shared_data") / "strokes" / "labelled.jsonl.gz"
    return [to_path(example.sample.strokes[0]) for example in from_records(file)][::4]


def test_the_class_does_not_depend_on_the_device(paths):
    before = classes_of(paths)
    denser = [np.interp(np.arange(4 * len(p) - 3) / 4, range(len(p)), p) for p in paths]
    changed = {
        "mirrored": classes_of([2000 - path.conj() for path in paths]),
        "reversed": classes_of([path[::-1] for path in paths]),
        "denser": classes_of(denser),
        "0 to 1": classes_of([path / 1000 for path in paths]),
        "mm": classes_of([path * 25.4 / 96 for path in paths], units="mm"),
        "counts": classes_of([(path * 26.5).round() + 5000 + 5000j for path in paths]),
    }
    for name, after in changed.items():
        assert np.mean(after == before) >= 0.98, name


@pytest.mark.parametrize(
    ("length", "page", "number"),
    [
        (3, {}, 1),
        (12, {}, 3),
        (3, {"units": "mm"}, 3),
        (1, {"units": "mm"}, 1),
        (12, {"canvas": (4000, 3000)}, 1),
        (3, {"canvas": (120, 120)}, 3),
    ],
)
def test_only_a_dot_depends_on_size(length, page, number):
    assert classes_of([np.array([100, 100 + length]) + 100j], **page) == [number]


@pytest.mark.parametrize("scale", [0.001, 0.26, 1, 40])
def test_a_dot_is_judged_against_its_drawing(scale):
    strokes = np.array([[[100, 100], [500, 100]], [[300, 300], [302, 301]], [[9, 9], [9, 40]]])
    assert [answer.class_id for answer in classify(list(strokes * scale))] == [3, 1, 2]


def test_one_point_repeated_points_and_a_very_long_stroke_are_ordinary():
    turns = np.linspace(0, 300 * TAU, 300_000)
    ring = 400 + (150 + 6 * np.sin(turns * 0.37)) * np.exp(1j * turns)
    line = np.repeat([0, 100j, 200j], 50)
    assert classes_of([np.array([5 + 5j]), np.full(40, 5 + 5j), line, ring]).tolist() == [
        1,
        1,
        2,
        17,
    ]


def test_an_answer_does_not_depend_on_its_batch(make_strokes):
    drawings = [Drawing([stroke]) for stroke in make_strokes(range(21), 7)[0]]
    together = [answer.probabilities for answer in classify(drawings * 20)[-len(drawings) :]]
    alone = [classify(drawing)[0].probabilities for drawing in drawings]
    assert np.array(alone) == pytest.approx(np.array(together), abs=1e-3)


def test_a_line_on_a_boundary_is_unsure():
    (answer,) = classify([[(0, 0), (200 * np.cos(TAU / 16), 200 * np.sin(TAU / 16))]])
    assert answer.unsure
    assert {answer.class_id, answer.second_class_id} == {3, 4}


@pytest.mark.parametrize(
    ("ink", "cause"),
    [("a.csv", "read_ink"), ([[1, 2, 3]], "stroke 1"), ([[(0, 0), (1, np.nan)]], "y of point 2")],
)
def test_bad_input_is_named(ink, cause):
    with pytest.raises(InputError, match=cause):
        classify(ink)


def test_rows_are_the_records_in_the_order_of_the_columns():
    strokes = [Stroke([0, 0], [0, 90], number=7), Stroke([0, 9, 14], [0, 8, 0], number=3)]
    found = classify(Drawing(strokes, name="n", file="f", child="c", visit="v"))[::-1]
    names = [column.name for column in found.columns]
    assert [dict(zip(names, row, strict=True)) for row in found.rows()] == list(found.records())
    assert [row[2] for row in found.rows()] == [3, 7]


def test_no_strokes_give_no_answers():
    assert classify([]) == classify(Drawing([])) == []


@pytest.mark.parametrize("name", ["path", "picture"])
def test_the_networks_in_8_bits_answer_as_their_weights_do_and_favour_no_shape(name, make_strokes):
    pytest.importorskip("torch", reason="needs the [train] extra")
    from scribblescope.scribbles.networks import Networks

    whole = Networks.load(MODEL_FOLDER / "trainable.safetensors").classifier()
    posed = pose(outline(Paths.of_strokes(make_strokes(range(2, 21), 10)[0])))
    errors = getattr(default_classifier(), name)(posed) - getattr(whole, name)(posed)
    assert errors.std() < 0.1
    assert np.abs(errors.mean(axis=0)).max() < 0.04


def test_the_model_is_light():
    assert 0 < sum(file.stat().st_size for file in MODEL_FOLDER.iterdir()) < 10e6
