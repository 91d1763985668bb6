"""A study whose scoring model this release can no longer run."""

import pytest

from scribblescope import open_study
from scribblescope.study import models, weights
from scribblescope.study.records.drawings import get_drawing
from tests.study import making as make


@pytest.fixture
def study(released_study):
    """The release's study, with its figure model's files made into ones that fit no code."""
    model_id = models.pinned_model(released_study, "figures")["id"]
    files = {"retired.onnx": b"a network of another kind"}
    released_study.run("DELETE FROM model_files WHERE model_id = ?", model_id)
    for name, content in files.items():
        released_study.insert("model_files", model_id=model_id, name=name, content=content)
    released_study.update("models", model_id, digest=weights.digest_of(files))
    return released_study


def answers(study):
    return [
        (row["drawing"], row["author"], row["status"], row["score"], row["item_4a"])
        for row in open_study(study.path)["scores"].records()
    ]


@pytest.mark.usefixtures("backbone")
def test_it_keeps_every_answer_and_review_and_is_offered_the_new_model(study, studio, client):
    before, page = answers(study), make.photograph(study, 1)
    with pytest.raises(models.DriftError):
        make.work(study)
    studio.worker.score_waiting()
    for address in ("/scoring", "/validate/figures/model"):
        assert "POST /api/validate/figures/upgrade" in client.get(address).text
    assert client.get("/drawings/5/review").status_code == 200
    assert answers(study) == before
    client.post("/api/validate/figures/upgrade")
    studio.worker.score_waiting()
    assert "figures/upgrade" not in client.get("/scoring").text
    assert set(before) < set(answers(study))
    assert get_drawing(study, 5)["reviewed_score"] == 12
    assert get_drawing(study, page["id"])["scoring"] == "done"
