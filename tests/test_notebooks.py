"""What a notebook relies on: tables, short texts and pictures of results."""

import json
import pickle
import shutil

import pandas
import pytest
from matplotlib.figure import Figure

import scribblescope
from scribblescope.cli.app import app

CALLS = {
    "classify": lambda ink: scribblescope.classify(ink),
    "classify --segments": lambda ink: scribblescope.segment(ink),
    "measure": lambda ink: scribblescope.measure_strokes(ink),
    "measure --per drawing": lambda ink: scribblescope.measure_drawing(ink[0]),
    "score": lambda ink: scribblescope.score(ink[0].file),
}


@pytest.mark.parametrize("line", CALLS)
def test_a_result_is_the_commands_table_and_shows_briefly(line, examples, tmp_path, request):
    if line == "score":
        request.getfixturevalue("backbone")
    file, output = examples / "ink/tablet.csv", tmp_path / "rows.parquet"
    app([*line.split(), str(file), "-o", str(output)], standalone_mode=False)
    result = CALLS[line](scribblescope.read_ink(file))
    assert isinstance(result, list | dict)
    for own in (result, pickle.loads(pickle.dumps(result))):
        found, written = own.to_pandas(), pandas.read_parquet(output)
        assert json.loads(found.to_json()) == json.loads(written.to_json())
        assert list(found) == list(written)
    assert len(repr(result)) < 200
    assert isinstance(result.plot(), Figure)
    assert result._repr_png_().startswith(b"\x89PNG")


def test_sorted_and_sliced_results_keep_their_strokes():
    found = scribblescope.classify([[(0, 0), (2, 200)], [(0, 0), (200, 2)], [(9, 9)]])
    found.sort(key=lambda answer: answer.class_id)
    assert found[:2].to_pandas()[["stroke", "class_id"]].values.tolist() == [[3, 1], [1, 2]]


def test_an_empty_result_has_its_columns_and_no_picture():
    found = scribblescope.classify([])
    assert (found.to_pandas().shape[0], found._repr_png_()) == (0, None)
    assert found.to_pandas()["confidence"].dtype == float


def test_the_package_lists_its_names():
    assert {"classify", "compare", "__version__"} <= set(dir(scribblescope))
    assert "import_module" not in dir(scribblescope)
    assert all(getattr(scribblescope, name) for name in scribblescope.__all__)
    assert scribblescope.__version__.count(".") == 2


def test_the_example_notebook_runs(examples, backbone, tmp_path, monkeypatch):
    cells = json.loads((examples / "notebook.ipynb").read_text("utf-8"))["cells"]
    for name in ("ink", "figures", "labelled"):
        shutil.copytree(examples / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    exec("\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code"), {})
    assert "Mean speed" in (tmp_path / "speed.svg").read_text("utf-8")
