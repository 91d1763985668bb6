"""Pinned models across an upgrade, and fine-tuning."""

import shutil
from pathlib import Path

import orjson
import pytest

from scribblescope.core.errors import InputError
from scribblescope.scribbles import classifier
from scribblescope.study import models, weights
from scribblescope.study.records import labels, strokes
from scribblescope.study.records.drawings import get_drawing
from tests.study import making as make


def restart():
    models._open.cache_clear()
    weights._load.cache_clear()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a copy of a task's installed model in its place, to be changed as an upgrade would."""

    def copy(task):
        (tmp_path / task).mkdir()
        copies = [Path(shutil.copy(path, tmp_path / task)) for path in weights._INSTALLED[task]]
        monkeypatch.setitem(weights._INSTALLED, task, copies)
        return tmp_path / task

    return copy


def upgrade(study, task):
    models.adopt_model(study, models.store_model(study, task, weights.installed_files(task)))
    make.work(study)


def answers(study, drawing):
    given = labels.list_labels(study, make.stroke_ids(study, drawing)[0])
    return [(label["author"], label["confidence"]) for label in given]


def test_strokes_keep_their_model_across_an_upgrade_until_asked(study, install):
    child = make.add_child(study)
    before = make.record(study, child, make.LOOPS, make.VERTICAL)
    labels.add_rating(study, make.stroke_ids(study, before)[1], "AB", make.DIAGONAL)
    [old] = answers(study, before)
    folder = install("scribbles")
    shutil.copy(folder / "picture.onnx", folder / "path.onnx")
    weights._INSTALLED["scribbles"] = [folder / "path.onnx", folder / "picture.onnx"]
    restart()
    after = make.record(study, child, make.LOOPS)
    make.work(study)
    assert answers(study, before) == answers(study, after) == [old]
    assert not models.is_installed(models.pinned_model(study, "scribbles"))
    upgrade(study, "scribbles")
    kept, new = answers(study, before)
    assert kept == old
    assert new[0] != old[0]
    assert new[1] != old[1]
    assert [s["author"] for s in strokes.list_strokes(study, before["id"])] == [new[0], "AB"]
    assert new[0] in make.methods(study)
    models.adopt_model(study, models.list_models(study, "scribbles")[1]["id"])
    make.work(study)
    assert answers(study, after)[-1] == (old[0], pytest.approx(old[1]))


def test_a_model_that_newer_code_reads_differently_is_not_used(study, monkeypatch, request):
    child = make.add_child(study)
    [old] = answers(study, make.record(study, child, make.SPIRAL))
    usual = classifier.pose
    monkeypatch.setattr(classifier, "pose", lambda outlines: usual(outlines[::-1]))
    request.addfinalizer(restart)
    restart()
    later = make.record(study, child, make.SPIRAL)
    assert (later["strokes"], answers(study, later)) == (1, [])
    with pytest.raises(models.DriftError, match=old[0]):
        make.work(study)
    upgrade(study, "scribbles")
    [(version, _)] = answers(study, later)
    assert version != old[0]


def test_a_stored_network_that_refers_to_other_files_is_refused(study):
    files = weights.installed_files("scribbles") | {"path.onnx": b"location"}
    with pytest.raises(InputError, match="other files"):
        models.store_model(study, "scribbles", files)


@pytest.mark.usefixtures("backbone")
def test_scores_keep_their_model_across_an_upgrade_until_asked(study, install):
    page = make.review(study, make.photograph(study, make.add_child(study)), 7)
    make.work(study)
    file = install("figures") / "calibration.json"
    generous = orjson.loads(file.read_bytes()) | {"offsets": [4] * 51}
    file.write_bytes(orjson.dumps(generous))
    restart()
    study.update("drawings", page["id"], scoring="waiting")
    make.work(study)
    upgrade(study, "figures")
    first, again, new = study.rows(
        "SELECT author, score FROM score_details WHERE software NOT NULL"
    )
    assert again == first
    assert new["author"] != first["author"]
    assert new["score"] > first["score"]
    assert get_drawing(study, page["id"])["reviewed_score"] == 7
