"""The observer's page stays true to its drawing, and its corrections land where they are meant."""

import itertools

import pytest
from playwright.sync_api import expect

from scribblescope.export.tables import open_study
from scribblescope.study.records.children import list_children
from tests.study import making as make
from tests.web import driving

_children = itertools.count(1)


@pytest.fixture
def watched(server, open_page):
    """An observer's page, and a function that sends events as its recorder would."""
    page = open_page(server.url + server.new_recording(f"C{next(_children)}", where="second"))
    data = page.evaluate("JSON.parse(document.querySelector('#page-data').textContent)")

    def send(event):
        url = f"/api/recordings/{data['uid']}/events?study={data['study']}"
        server.http.post(url, json=event).raise_for_status()
        return event["id"]

    return page, data, send


def test_a_palm_never_holds_the_choice(watched):
    page, _, send = watched
    chosen, rows = page.locator("[aria-selected] .number"), page.locator("#strokes li")
    send(make.stroke_event(driving.LINE))
    expect(chosen).to_have_text("1")
    send(make.stroke_event([(5, 5)], pointer="touch", palm=True))
    expect(rows).to_have_count(2)
    assert chosen.inner_text() == "1"
    touch = send(make.stroke_event([(5, 5)], pointer="touch"))
    expect(chosen).to_have_text("3")
    send(make.event("palm", stroke=touch))
    expect(chosen).to_have_text("1")


def test_it_shows_what_is_done_elsewhere_and_catches_up_after_being_hidden(server, watched):
    page, data, send = watched
    drawing, recording = f"/api/drawings/{data['drawing']}", f"/api/recordings/{data['uid']}"
    send(make.stroke_event(driving.LINE))
    expect(page.locator("#total")).to_have_text("1 stroke")
    server.http.put(f"{drawing}/strokes/1/exclusion", json={"reason": "a slip"})
    expect(page.locator("#strokes")).to_contain_text("excluded: a slip")

    page.evaluate("Object.defineProperty(document, 'hidden', { value: true, configurable: true })")
    send(make.stroke_event(driving.LINE))
    expect(page.locator("#strokes li")).to_have_count(2)
    for _ in range(2):
        recording = server.http.post(f"{recording}/next").json()["go"]
        recording = recording.replace("/record/", "/api/recordings/")
    page.evaluate("delete document.hidden")
    page.wait_for_url(f"**/drawings/{data['drawing'] + 2}?view=second")

    expect(page.locator("#about")).to_contain_text("Drag the child's window")
    server.http.post(f"{recording}/finish")
    expect(page.locator("#about")).not_to_contain_text("Drag the child's window")


def test_a_page_with_nothing_but_a_palm_is_no_drawing_until_a_stroke_arrives(client, study):
    page = make.record(study, make.add_child(study))
    make.send(study, page, make.stroke_event([(5, 5)], pointer="touch", palm=True))
    assert [(c["drawings"], c["last_visit"]) for c in list_children(study)] == [(0, None)]
    assert "Empty page, not counted" in client.get("/children/1").text
    assert len(open_study(study.path)["drawings"]) == 0
    make.send(study, page, make.stroke_event(driving.LINE))
    assert [(c["drawings"], c["last_visit"]) for c in list_children(study)] == [(1, "2024-06-15")]
