"""Ink as a free drawing, and where each kind of scribble was seen."""

import re

import pytest
from playwright.sync_api import expect

import scribblescope
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.study.progress import follow_round
from scribblescope.study.rating import sampling
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.rounds import summarise_rounds
from scribblescope.study.records.strokes import exclude_stroke
from scribblescope.study.store.database import Study
from tests.study import making as make

SEEN = {"spiral": ((0.25, 0.5), (0.5, 0.5), (0.5, 0.75)), "dots": ((0.5, 0.5),)}


def queues(study):
    return [(row["scoring"], row["staging"]) for row in study.rows("SELECT * FROM drawings")]


@pytest.mark.usefixtures("backbone")
def test_ink_gets_the_stage_that_the_command_gives_and_exports_carry_it(client, study):
    drawing = make.record(study, make.add_child(study), make.SPIRAL, task="Free drawing")
    client.post(f"/api/recordings/{drawing['uid']}/finish")
    make.work(study)
    stroke = Stroke(*zip(*make.shape(make.SPIRAL), strict=True))
    [alone] = scribblescope.stage(Drawing([stroke], canvas=(1000, 700), units="px"))
    [row] = scribblescope.open_study(study.path)["drawings"].records()
    assert (row["free"], row["strokes"], row["stage"]) == (1, 1, alone.stage)
    assert row["left_half"] == alone.placement.left_half == 1
    page = client.get("/drawings/1/stage").text
    assert re.findall(r'<g data-kind="(\w+)"', page) == list(alone.shown) != []
    assert "100% lie in its left half" in page
    [child] = scribblescope.summarise(study.path)["children"].records()
    assert child[f"stage_{alone.stage_name}_share"] == 1


def test_a_free_task_is_staged_once_the_child_is_done_and_no_other(client, study):
    child = make.add_child(study)
    first, other = (make.record(study, child, make.DOT, task=task) for task in ("libre", "lines"))
    assert queues(study) == [(None, None)] * 2
    blank = client.post(f"/api/recordings/{first['uid']}/next").json()["go"].split("/")[-1]
    for uid in (blank, other["uid"]):
        client.post(f"/api/recordings/{uid}/finish")
    client.post(f"/api/children/{child}/ink?name=a.csv&task=free", content="x,y\n0,0\n9,9\n")
    assert [staging for _, staging in queues(study)] == ["waiting", None, None, "waiting"]


def test_a_whole_task_is_staged_and_stays_in_its_round(client, study):
    child = make.add_child(study)
    plain, person = (make.record(study, child, make.DOT) for _ in range(2))
    make.record(study, make.add_child(study, "C2"), make.DOT, task="lines")
    make.record(study, child, make.DOT, kind="collected")
    make.review(study, person)
    before = follow_round(study, 1).tally, summarise_rounds(study)
    assert "Staged: 0 of 1 drawing" in client.get("/free").text
    for task in ("", "lines"):
        client.put("/api/free/ink", json={"task": task, "staged": True})
    assert [staging for _, staging in queues(study)] == ["waiting", None, "waiting", None]
    assert (follow_round(study, 1).tally, summarise_rounds(study)) == before

    make.rate_stage(study, plain, 2)
    for staged, stage in ((False, None), (True, 2)):
        client.put("/api/free/ink", json={"task": "", "staged": staged})
        assert get_drawing(study, plain["id"])["stage"] == stage


def test_ink_goes_from_stage_to_score_and_back_and_a_changed_stroke_retires_both(client, study):
    drawing = make.record(study, make.add_child(study), make.DOT, make.SPIRAL)
    assert "Give it a stage" in client.get("/drawings/1").text
    assert client.put("/api/drawings/1/free", json={"free": True}).json()["go"].endswith("/stage")
    make.rate_stage(study, drawing, 2)
    assert "Crop or turn" not in client.get("/drawings/1/stage").text
    client.post("/api/drawings/1/scoring")
    assert queues(study) == [("waiting", None)]
    client.put("/api/drawings/1/free", json={"free": True})
    assert get_drawing(study, 1)["stage"] == 2
    exclude_stroke(study, 1, 1, "A name")
    assert get_drawing(study, 1)["stage"] is None

    make.record(study, 1)
    assert "no strokes" in client.put("/api/drawings/2/free", json={"free": True}).json()["error"]


@pytest.mark.parametrize(("free", "staged"), [((), 0), ("free", 1), ("all", 2)])
def test_an_import_stages_the_ink_of_the_tasks_that_are_named(tmp_path, free, staged):
    (folder := tmp_path / "N07").mkdir()
    for length, task in enumerate(("free", "lines"), 5):
        (folder / f"{task}.csv").write_text(f"x,y\n0,0\n{length},9\n")
    path = tmp_path / "lab.study"
    report = scribblescope.import_drawings(
        path, folder, pattern="{child}/{task}", round="1", free=free, score=False
    )
    assert sum(bool(each.free) for each in report.placements) == staged
    with Study(path) as study:
        assert queues(study).count((None, "waiting")) == staged
        assert summarise_rounds(study)[0]["children"] == 1


def test_a_blind_rater_is_not_shown_where_the_model_saw_anything(client, study):
    make.draw_freely(study, make.add_child(study), 1, *SEEN, evidence=SEEN)
    sampling.draw_sample(study, "stages", 1)
    blind = client.get("/validate/stages/blind/1?rater=AB").text
    assert not re.search("data-kind|90%", blind)
    assert 'd="M4 4h0M2 4h0M4 6h0"' in client.get("/drawings/1/stage").text  # of 8 by 8 pixels


def test_the_tints_follow_the_ticks_and_give_way_to_the_whole_page(server, open_page):
    with Study(server.path) as study, study.transaction():
        make.draw_freely(study, make.add_child(study), 1, *SEEN, evidence=SEEN)
    page = open_page(f"{server.url}/drawings/1/stage")
    tints = page.locator("#sighted g:visible text")
    expect(tints).to_have_text(["G", "A"])
    page.locator("label[data-kind=dots]").hover()
    expect(tints).to_have_text(["A"])
    page.mouse.move(0, 0)
    expect(page.locator("#stage-form [type=submit]")).to_be_enabled()
    page.keyboard.press("a")
    expect(tints).to_have_text(["G"])
    page.keyboard.press("z")
    expect(page.locator("#staged")).to_be_visible()
    expect(page.locator("#sighted")).to_be_hidden()
