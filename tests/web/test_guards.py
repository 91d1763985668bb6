"""Who is let in, what they may send, and that what they type stays text."""

import re
from html import escape
from pathlib import Path
from urllib.parse import quote

import pytest
from fastapi.testclient import TestClient

from scribblescope import web
from scribblescope.core.wording import catalogue
from scribblescope.study.rating import sampling
from scribblescope.study.records import labels
from scribblescope.web import security
from scribblescope.web.app import create_app, create_device_app
from tests.study import making as make

HOSTILE = "<img src=x onerror=alert(1)>\"'"
ADDRESS = "127.0.0.1"
STAGES = ("sample", "agreement", "disputes", "accuracy", "model")
PAGES = [
    *("/", "/scoring", "/groups", "/collect", "/devices", "/export", "/guide", "/sheets"),
    *("/children", "/import", "/research"),
    *(f"/validate/{task}/{stage}" for task in ("scribbles", "figures") for stage in STAGES),
]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8765", "Origin": "http://localhost:8765"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "127.0.0.1.other.example:8765"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_only_the_studios_own_pages_may_write(client, study, headers, status):
    assert client.post("/api/children", json={"code": "A"}, headers=headers).status_code == status
    assert study.value("SELECT count(*) FROM children") == (status == 200)


def test_a_body_past_its_limit_or_of_no_stated_length_is_refused(client, monkeypatch):
    monkeypatch.setattr(security, "MAX_UPLOAD_BYTES", 2_000_000)
    refused = client.post("/api/pictures?name=a", content=bytes(2_000_001))
    assert (refused.status_code, refused.json()["error"]) == (
        413,
        "That is over the limit of 2 MB.",
    )
    assert client.post("/api/children", content=bytes(1_000_001)).status_code == 413
    assert client.post("/api/children", content=iter([b"{}"])).status_code == 411


@pytest.mark.parametrize(
    ("method", "url", "body", "cause"),
    [
        ("POST", "/api/children", {"code": " "}, "Child's code: this is needed"),
        ("POST", "/api/children", {"code": "c1"}, "already has the code C1"),
        ("POST", "/api/children", {"code": "B", "birth_date": "2999-01-01"}, "in the past"),
        ("POST", "/api/children/1/recordings", {"date": "2024-01-01", "where": 3}, "no longer"),
        ("PUT", "/api/visits/1", {"screen_width_mm": 200}, "both the screen's"),
        ("POST", "/api/drawings/1/strokes/1/labels", {"rater": "A", "class_id": 21}, "less than"),
        ("POST", "/api/children", {"code": "B", "birth_date": "2019-02-30"}, "give a real date"),
        ("POST", "/api/children", [], "The studio could not read that"),
        ("PUT", "/api/visits/1", {"screen_width_mm": "wide"}, "in mm: give a number"),
        ("PUT", "/api/visits/1", {"screen_width_mm": 20}, "in mm: give 45 or more"),
        ("PUT", "/api/visits/1", {"hand": "third"}, "Hand: choose one of those"),
        ("POST", "/api/collections", {"code": "A", "classes": [], "each": 1}, "choose at least 1"),
        ("POST", "/api/drawings/9/scoring", {}, "not in this study"),
        ("POST", "/api/pictures?name=notes.txt", {}, "notes.txt: unknown format"),
        ("POST", "/api/children/1/ink?name=a.json", {}, "a.json: "),
        ("POST", "/api/export", {"parts": ["secrets"]}, "Tick something"),
        ("POST", "/api/restore?name=../notes.txt", {}, "notes.txt is not a scribblescope study"),
        ("POST", "/api/validate/scribbles/blind/1", {"rater": "A"}, "not in this study"),
        ("POST", "/api/validate/scribbles/settle/2", {"rater": "A"}, "Only a blind"),
        ("POST", "/api/validate/figures/tuning", {}, "Rate more of the sample"),
    ],
)
def test_bad_input_is_answered_with_its_cause(client, study, method, url, body, cause):
    make.record(study, make.add_child(study), make.DOT)
    answer = client.request(method, url, json=body)
    assert 400 <= answer.status_code < 500
    assert cause in answer.json()["error"]


def test_an_ink_file_in_doubt_is_imported_once_the_form_settles_it(client, study):
    url = f"/api/children/{make.add_child(study)}/ink?name=a.csv&date=2024-05-01"
    table = "x,y,part\n" + "".join(f"5,{10 * n},{n // 10}\n" for n in range(20))
    assert "--columns stroke=part" in client.post(url, content=table).json()["error"]
    settled = client.post(f"{url}&other_columns=stroke=part&y_axis=up&lifts=none", content=table)
    assert (settled.json()["attention"], study.value("SELECT count(*) FROM strokes")) == (False, 2)


def test_every_page_opens_on_an_empty_study(client):
    assert {client.get(url).status_code for url in [*PAGES, "/validate"]} == {200}
    assert client.get("/children/1").status_code == 404


def test_what_people_type_stays_text_on_every_page(client, study):
    child = make.add_child(
        study, HOSTILE, name=HOSTILE, group_name=HOSTILE, birth_date="2019-01-01"
    )
    ink = make.record(study, child, make.DOT, task=HOSTILE, device=HOSTILE)
    client.post("/api/pictures", params={"name": HOSTILE, "child": 1}, content=make.class_pdf(1))
    make.score_by_model(study, {"id": 2})
    for task in ("scribbles", "figures"):
        sampling.draw_sample(study, task, 1)
    for number, rater in enumerate((HOSTILE, "AB")):
        labels.add_blind_rating(study, make.stroke_ids(study, ink)[0], rater, number)
        make.review(study, {"id": 2}, 3 + number, rater=rater, mode="blind")
    client.cookies["rater"] = quote(HOSTILE, safe="")
    more = "/raters /children/1 /children/1/report /drawings/1 /drawings/2 /scoring?all=true"
    more += " /follow-up /reports /reports/family?round=1 /reports/file?round=1"
    cases = "scribbles/blind/1 scribbles/settle/2 figures/blind/2 figures/settle/2"
    # The cases come first, since opening the sheets holds unmarked pictures back.
    for url in [*(f"/validate/{case}" for case in cases.split()), *PAGES, *more.split()]:
        answer = client.get(url)
        assert (answer.status_code, answer.headers["Cache-Control"]) == (200, "no-store"), url
        assert "<img src=x" not in answer.text, url
        assert escape(HOSTILE[:20]) in answer.text, url
    assert "<img src=x" not in client.get("/api/drawings/1/strokes/1").json()["html"]


@pytest.mark.parametrize("case", ["scribbles/blind/1", "figures/blind/2"])
def test_a_blind_page_is_the_same_whoever_drew_it_and_whatever_others_said(client, study, case):
    child = make.add_child(study)
    ink, page = make.record(study, child, make.SPIRAL), make.photograph(study, child)
    for task in ("scribbles", "figures"):
        sampling.draw_sample(study, task, 1)
    client.cookies["rater"] = "AB"
    before = client.get(f"/validate/{case}")
    client.put("/api/children/1", json={"code": "Z9", "name": "Ada", "birth_date": "2019-01-01"})
    make.score_by_model(study, page, 20)
    for rater, mode in [("GH", "open"), ("CD", "blind"), ("EF", "settle")]:
        make.review(study, page, rater=rater, mode=mode)
    labels.add_rating(study, stroke := make.stroke_ids(study, ink)[0], "GH", 5)
    labels.add_blind_rating(study, stroke, "CD", 6)
    assert (before.status_code, client.get(f"/validate/{case}").text) == (200, before.text)
    assert client.get(f"/validate/{case}/picture").headers["Content-Type"].startswith("image/")


def test_restoring_waits_until_no_one_is_drawing(client, study):
    uid = make.record(study, make.add_child(study))["uid"]
    backup = client.post("/backup").content
    client.post(f"/api/recordings/{uid}/events?study={study.uid}", json=make.stroke_event([(1, 1)]))
    assert "Someone is drawing" in client.post("/api/restore?name=b", content=backup).text
    assert study.value("SELECT count(*) FROM strokes") == 1


@pytest.fixture
def device(studio):
    return TestClient(create_device_app(studio, [ADDRESS]), f"https://{ADDRESS}:8766")


def test_a_device_needs_the_secret_and_loses_it_when_disconnected(client, studio, device):
    secret = studio.devices.secret
    assert device.get("/join?secret=wrong").status_code == 403
    assert device.post("/api/pictures?name=a", content=make.class_pdf(1)).status_code == 403
    assert device.get(f"/join?secret={secret}").status_code == 200
    client.delete("/api/network")
    assert {device.get(url).status_code for url in ("/", f"/join?secret={secret}")} == {403}


def test_a_device_can_record_and_send_photos_and_nothing_else(client, studio, study, device):
    child = make.add_child(study, "SECRET", name="Ada")
    other = make.record(study, child, make.DOT)["uid"]
    device.get(f"/join?secret={studio.devices.secret}")
    client.post("/api/children/1/recordings", json={"date": "2024-06-15", "where": 1})
    uid = device.get("/api/assignment").json()["uid"]
    event = make.stroke_event([(1, 1)])
    saved = device.post(f"/api/recordings/{uid}/events?study={study.uid}", json=event)
    assert saved.json() == {"saved": event["id"]}
    assert device.post("/api/pictures?name=a", content=make.class_pdf(1)).status_code == 200
    for url in ("/", f"/record/{uid}", f"/api/recordings/{uid}"):
        assert not re.search("SECRET|Ada\\b|class_id", device.get(url).text)
    assert device.get(f"/api/recordings/{other}").status_code == 403
    assert device.post("/api/pictures?name=a&child=1", content=b"x").status_code == 403
    reached = set()
    for path, methods in create_app(studio).openapi()["paths"].items():
        url = re.sub(r"\{\w+\}", "1", path.replace("{uid}", uid).replace("{task}", "figures"))
        codes = {device.request(method, url).status_code for method in methods}
        reached |= {path.partition("{")[0]} if codes - {404, 405} else set()
    assert reached == {"/", "/record/", "/api/recordings/", "/classes/"} | {
        "/api/assignment",
        "/api/pictures",
    }


def test_all_wording_that_is_asked_for_is_in_the_catalogue():
    root = Path(web.__file__).parents[1]
    asked = set()
    for pattern, form in [
        ("*.py", r'text\(\s*"(\w+)\.(\w+)"'),
        ("*.html", r"\bt\('(\w+)\.(\w+)'[,)]"),
    ]:
        asked |= {k for f in root.rglob(pattern) for k in re.findall(form, f.read_text("utf-8"))}
    for file in root.rglob("*.js"):
        asked |= {
            ("browser", key) for key in re.findall(r'\btext\("(\w+)"', file.read_text("utf-8"))
        }
    assert len(asked) > 300
    assert [key for key in asked if key[1] not in catalogue().get(key[0], {})] == []
