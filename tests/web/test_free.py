"""Free drawings in the studio."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from scribblescope.figures.reasons import Reason
from scribblescope.study.rating import sampling
from scribblescope.study.records import sharing
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.stagings import stage_standing
from tests.study import making as make
from tests.web.driving import download


def captions(html):
    found = re.findall(r'<span class="score">(.*?)</a>', html, re.DOTALL)
    return [" ".join(re.sub("<.*?>", " ", each).split()) for each in found]


def test_the_kind_is_chosen_on_upload_and_changed_later(client, study):
    child = make.add_child(study)
    query = {"name": "a.png", "child": child, "task": "Draw a person", "free": "true"}
    added = client.post("/api/pictures", params=query, content=make.as_file(make.person_page()))
    assert added.json()["go"] == f"/children/{child}"
    assert get_drawing(study, 1)["task"] == "Free drawing"
    assert client.get("/drawings/1").url.path == "/drawings/1/stage"
    assert "gets no score" in client.post("/api/drawings/1/scoring").json()["error"]

    client.put("/api/drawings/1/free", json={"free": False})
    assert client.get("/drawings/1/stage").url.path == "/drawings/1/review"
    assert client.put("/api/pictures", json={"drawings": [1], "free": True}).json()["go"] == "/free"
    assert "/drawings/1/preview" in client.get("/free/pictures").text


def test_a_childs_page_runs_from_scribbles_to_scores(client, study):
    child = make.add_child(study)
    make.review(study, make.photograph(study, child, day=date(2024, 5, 1)), 12)
    make.rate_stage(study, make.draw_freely(study, child, 1, day=date(2022, 5, 1)), 2, "loops")
    asked = make.photograph(study, child, day=date(2023, 5, 1))
    make.score_by_model(study, asked, 0, "not_a_person")
    make.draw_freely(
        study, child, 1, "dots", "lines", day=date(2021, 5, 1), probabilities=(0.5, 0.4, 0.1, 0)
    )
    make.draw_freely(study, child, None, day=None, status="review", reasons=(Reason.NO_DRAWING,))
    assert captions(client.get(f"/children/{child}").text) == [
        "Scribble unreviewed unsure Dots and Single lines",
        "Shape reviewed Loops",
        "scribble, unreviewed",
        "12 points reviewed",
        "needs a close look",
    ]
    make.review(study, asked, figure_class="A0")
    assert captions(client.get(f"/children/{child}").text)[2] == "0 points reviewed scribble"
    assert "never a child" in client.get(f"/children/{child}/report").text


@pytest.mark.parametrize("listing", ["/free", "/children/1", "/children/1/report"])
def test_a_list_does_not_spoil_a_blind_rating(client, study, listing):
    drawing = make.draw_freely(study, make.add_child(study, name="Amara"), 3)
    sampling.draw_sample(study, "stages", 1)
    assert "<strong>Design" not in client.get(f"{listing}?rater=AB").text
    blind = client.get("/validate/stages/blind/1?rater=AB").text
    assert not re.search(r'Amara|2024|stages-1|"stage": ?3', blind)

    make.rate_stage(study, drawing, 2, mode="blind")
    assert "<strong>Shape" in client.get(f"{listing}?rater=AB").text
    assert not sampling.list_sample(study, "stages", "AB")[0].open


def test_a_disagreement_is_settled_and_every_page_of_it_opens(client, study):
    make.draw_freely(study, make.add_child(study), 3)
    client.post("/api/validate/stages/sample", json={"size": 1})

    def answer(mode, rater, stage):
        form = {"rater": rater, "stage": stage, "kinds": ["spiral"], "revision": 0}
        client.post(f"/api/validate/stages/{mode}/1", json=form).raise_for_status()

    answer("blind", "AB", 1)
    answer("blind", "CD", 2)
    for step in ("sample", "agreement", "accuracy", "model", "settle/1"):
        client.get(f"/validate/stages/{step}?rater=AB").raise_for_status()
    assert "Shape (Spirals)" in client.get("/validate/stages/disputes?rater=AB").text
    answer("settle", "AB", 4)
    assert "Settled by AB" in client.get("/drawings/1/stage").text
    client.delete("/api/validate/stages/settle/1/answers/4")
    assert get_drawing(study, 1)["stage"] == 2


def test_a_rater_elsewhere_gives_stages_by_keyboard(client, study, open_page, tmp_path):
    drawing = make.draw_freely(study, make.add_child(study), 1)
    sampling.draw_sample(study, "stages", 1)
    sharing.approve_pictures(study, {1: sharing.picture_to_share(study, drawing)[1]})
    (file := tmp_path / "rate.html").write_bytes(client.post("/api/validate/stages/file").content)
    page = open_page(file.as_uri(), owner=False)
    page.fill("[name=rater]", "Noor")
    page.keyboard.press("Enter")
    expect(page.locator("#stage-form [type=submit]")).to_be_enabled()
    page.keyboard.press("Enter")
    expect(page.locator("#stage-form .problem")).to_contain_text("Choose a stage")
    page.keyboard.type("3acah\n")
    answers = download(page, "Save my answers", tmp_path / "answers.json").read_bytes()
    client.post("/api/validate/stages/returned", content=answers).raise_for_status()
    result = stage_standing(get_drawing(study, 1))
    assert (result.name, result.kinds) == ("design", ("hatching", "circling"))
