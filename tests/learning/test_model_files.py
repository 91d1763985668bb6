import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from scribblescope import InputError, classify, load_figure_model, load_stroke_model, make_method
from scribblescope.learning import model_files


class Planted:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.fixture
def model(tmp_path, make_strokes):
    method = make_method("scribbles", "forest", trees=5).fit(*make_strokes([3, 15], 6))
    model_files.save_model(tmp_path / "model", "scribbles", method, {})
    return tmp_path / "model"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    parts[name] = change(parts[name])
    with zipfile.ZipFile(path, "w") as archive:
        for part, data in parts.items():
            archive.writestr(part, data)


def as_npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def test_a_model_answers_only_with_its_own_classes(model, make_strokes):
    answers = classify(make_strokes([2, 12, 20], 2)[0], model=load_stroke_model(model))
    assert {answer.class_id for answer in answers} <= {3, 15}


def test_a_pickle_inside_is_not_run(model, tmp_path):
    rewrite(model, "sizes.npy", lambda _: as_npy(np.array([Planted(tmp_path / "ran")])))
    with pytest.raises(InputError, match="something other than numbers"):
        load_stroke_model(model)
    assert not (tmp_path / "ran").exists()


def test_a_network_that_would_read_other_files_is_refused(model):
    onnx = pytest.importorskip("onnx", reason="needs the [train] extra")
    tensor = onnx.numpy_helper.from_array(np.zeros(4, dtype=np.uint8), "secret")
    onnx.external_data_helper.set_external_data(tensor, "study.sqlite")
    network = onnx.helper.make_model(onnx.helper.make_graph([], "graph", [], [], [tensor]))
    with zipfile.ZipFile(model, "a") as archive:
        archive.writestr("network.onnx", network.SerializeToString())
    with pytest.raises(InputError, match="other files"):
        load_stroke_model(model)


@pytest.mark.parametrize("value", [0, 10**9])
def test_trees_that_loop_or_point_nowhere_are_refused(model, value):
    rewrite(model, "children.npy", lambda data: as_npy(np.load(io.BytesIO(data)) * 0 + value))
    with pytest.raises(InputError, match="damaged"):
        load_stroke_model(model)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 99}, "newer"),
        ({"method": "os.system"}, "no method"),
        ({"classes": [3, 77]}, "not Kellogg's"),
        ({"classes": [3]}, "damaged"),
        ({"settings": {"trees": -1}}, "cannot be"),
        ({"temperature": -1}, "damaged"),
    ],
)
def test_a_wrong_description_is_refused(model, change, cause):
    rewrite(model, "model.json", lambda data: json.dumps(json.loads(data) | change))
    with pytest.raises(InputError, match=cause):
        load_stroke_model(model)


def test_a_cut_file_the_other_tasks_model_and_a_bomb_are_refused(model, monkeypatch):
    with pytest.raises(InputError, match="for scribbles, not figures"):
        load_figure_model(model)
    monkeypatch.setattr(model_files, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to over"):
        load_stroke_model(model)
    model.write_bytes(model.read_bytes()[:-40])
    with pytest.raises(InputError, match="damaged"):
        load_stroke_model(model)
