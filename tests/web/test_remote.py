"""A blind sample goes out as one file, and only answers to that sample come back in."""

import json
import re

import pytest
from playwright.sync_api import expect

from scribblescope.figures.goodenough import CODES
from scribblescope.study.rating import sampling
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.records import labels, sharing
from scribblescope.study.records.drawings import get_drawing, set_free
from scribblescope.study.records.free_ink import stage_ink
from scribblescope.study.records.pictures import frame_picture
from scribblescope.study.records.strokes import exclude_stroke
from tests.study import making as make
from tests.web.driving import answer_items, download, press


@pytest.fixture
def strokes(study):
    make.record(study, make.add_child(study, "K77", name="Amara"), *[make.VERTICAL] * 3)
    sampling.draw_sample(study, "scribbles", 3)
    return [entry.subject.key for entry in sampling.list_sample(study, "scribbles")]


@pytest.fixture
def figures(study):
    child = make.add_child(study, "F77", name="Amara")
    pages = [make.score_by_model(study, make.photograph(study, child)) for _ in range(3)]
    sampling.draw_sample(study, "figures", 3)
    digests = {page["id"]: sharing.picture_to_share(study, page)[1] for page in pages[:2]}
    sharing.approve_pictures(study, digests)
    return [
        e.subject.key for e in sampling.list_sample(study, "figures") if e.subject.key in digests
    ]


def sent(client, task):
    html = client.post(f"/api/validate/{task}/file").text
    return html, json.loads(re.search(r'id="page-data">(.*?)</script>', html)[1])


def send_back(client, task, data, answers, saved="2024-07-01T10:00:00Z", **changes):
    by_tag = {case["tag"]: answer for case, answer in zip(data["cases"], answers, strict=False)}
    file = {key: data[key] for key in ("format", "sample")} | {"rater": "Noor", "saved": saved}
    answer = client.post(
        f"/api/validate/{task}/returned", json=file | {"answers": by_tag} | changes
    )
    return client.get(answer.json()["go"]).text if answer.is_success else answer.json()["error"]


def said(study, task):
    return {
        case.key: case.blind["Noor"] for case in list_cases(study, task) if "Noor" in case.blind
    }


def test_the_file_holds_approved_pictures_and_nothing_about_them(client, study, figures):
    html, data = sent(client, "figures")
    assert [set(case) for case in data["cases"]] == [{"tag", "picture", "share"}] * 2
    assert set(data) == {"format", "sample", "cases", "classes", "follows", "wording", "plurals"}
    words = re.sub(r"base64,[^\"]+", "", html)
    assert not re.search(rf"Amara|F77|2024-|model-1|% likely|{study.uid}|(src|href)=\"/", words)
    assert "1 picture is left out" in client.get("/validate/figures/sample").text


def test_answers_are_checked_against_the_sample(client, study, strokes, figures):
    _, data = sent(client, "scribbles")
    assert "another sample" in send_back(client, "figures", data, [3])
    assert "not a file of answers" in send_back(client, "scribbles", data, [3, 21])
    rating = {"figure_class": "A0", "asked": [], "items": []}
    assert "not a file of answers" in send_back(client, "scribbles", data, [3, rating])
    assert "not a file" in client.post("/api/validate/scribbles/returned", content=b"\xff<").text
    assert said(study, "scribbles") == {}

    labels.add_rating(study, strokes[2], "Noor", 4)
    page = send_back(client, "scribbles", data, [0, "unsure", 5])
    assert "2 answers by Noor" in page
    assert "has seen other answers" in page
    assert "2 were here already" in send_back(client, "scribbles", data, [0, "unsure"])
    assert "A later file" in send_back(client, "scribbles", data, [9], "2024-06-30T10:00:00Z")
    assert [said(study, "scribbles")[key].values[0] for key in strokes[:2]] == [0, None]


def test_a_figure_that_was_cropped_since_takes_no_answer(client, study, figures):
    _, data = sent(client, "figures")
    rating = {"figure_class": "B", "asked": CODES, "items": CODES[:5]}
    assert "not finished" in send_back(
        client, "figures", data, [rating, rating | {"asked": CODES[:5]}]
    )
    frame_picture(study, figures[0], 0, (0.5, 0, 1, 1))
    assert "its case has changed" in send_back(client, "figures", data, [rating, rating])
    assert {key: answer.total for key, answer in said(study, "figures").items()} == {figures[1]: 5}


def test_ink_takes_its_answer_for_as_long_as_its_strokes_are_the_same(client, study):
    child = make.add_child(study)
    ids = [make.record(study, child, make.DOT, make.SPIRAL)["id"] for _ in range(2)]
    stage_ink(study, ids)
    sampling.draw_sample(study, "stages", 2)
    digests = {n: sharing.picture_to_share(study, get_drawing(study, n))[1] for n in ids}
    sharing.approve_pictures(study, digests)
    _, data = sent(client, "stages")
    for free in (False, True):  # which gives it a new revision, as upgrading the model does
        set_free(study, ids[0], free)
    exclude_stroke(study, ids[1], 1, "A name")
    send_back(client, "stages", data, [{"stage": 2, "kinds": []}] * 2)
    assert list(said(study, "stages")) == ids[:1]


def test_a_rater_with_no_studio_rates_stops_comes_back_and_sends_a_file(
    client, study, strokes, figures, open_page, tmp_path
):
    def begin():
        page.get_by_label("Your name or initials").fill("Noor")
        press(page, "Start rating")

    def hand_in(task):
        file = download(page, "Save my answers", tmp_path / f"{task}.json")
        assert client.post(f"/api/validate/{task}/returned", content=file.read_bytes()).is_success

    for task in ("scribbles", "figures"):
        (tmp_path / f"{task}.html").write_text(sent(client, task)[0], encoding="utf-8")
    page = open_page((tmp_path / "scribbles.html").as_uri(), offline=True)
    begin()
    page.locator("[data-class='7']").dblclick()
    page.reload()
    begin()
    expect(page.locator("#place")).to_have_text("Number 2 of 3, with 1 rated")
    press(page, "Unsure")
    page.keyboard.type("12\n")
    expect(page.locator("#finished")).to_be_visible()
    hand_in("scribbles")
    assert [said(study, "scribbles")[key].values[0] for key in strokes] == [7, None, 12]

    page.goto((tmp_path / "figures.html").as_uri())
    begin()
    answer_items(page, CODES[:4])
    page.keyboard.press("Enter")
    page.locator("[data-figure-class=A1]").click()
    page.keyboard.press("Enter")
    hand_in("figures")
    assert [said(study, "figures")[key].total for key in figures] == [4, 1]
