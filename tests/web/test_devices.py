"""Joined tablets and phones: through a restart, out of reach, and when their page is deleted."""

import ssl
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scribblescope.study.store.database import Study
from scribblescope.web.devices import Devices, Report
from tests.study import making as make
from tests.web.driving import DEVICE, LAN, LINE, PHONE, TABLET, Recorder, as_upload, press


def certificate(link):
    return ssl.get_server_certificate(("127.0.0.1", urlsplit(link).port))


def test_a_photo_taken_before_the_page_has_loaded_is_sent(serve, open_page):
    phone, held = open_page("about:blank", PHONE, owner=False, **DEVICE), []
    phone.route("**/uploads.js", lambda route: held.append(route))
    with phone.expect_request("**/uploads.js"):
        phone.goto(serve(*LAN).join_link(), wait_until="commit")
    photo = as_upload("image.png", make.as_file(make.person_page(1), "PNG"))
    phone.locator("[capture]").set_input_files(photo)
    held.pop().continue_()
    expect(phone.locator("#count")).to_contain_text("1 drawing sent")


def test_devices_stay_joined_through_a_restart_and_lose_nothing(serve, open_page):
    server = serve(*LAN)
    link = server.join_link()
    accepted = certificate(link)
    tablet, phone = open_page(link, TABLET, **DEVICE), open_page(link, PHONE, **DEVICE)
    assert all(cookie["expires"] > 0 for cookie in tablet.context.cookies())
    observer = open_page(server.url + server.new_recording(where=1))
    recorder = Recorder(server, tablet, 1)
    expect(observer.locator("#about")).to_contain_text("The page is open on device 1")

    server.kill()
    recorder.expect_state("trouble")
    expect(observer.locator("#stale")).to_contain_text("out of date")
    expect(observer.locator("#about")).not_to_contain_text("is open on")
    recorder.hand.draw(LINE)
    phone.get_by_label("Drawn on").fill("2024-06-15")
    photo = as_upload("image.png", make.as_file(make.person_page(1), "PNG"))
    phone.locator("[capture]").set_input_files(photo)
    expect(phone.locator(".uploads")).to_contain_text("It is kept here")
    waiting_page = phone.url
    phone.goto("about:blank")

    server.start(as_before=False)
    assert certificate(link) == accepted
    expect(observer.locator("#strokes li")).to_have_count(1)
    expect(observer.locator("#about")).to_contain_text("The page is open on device 1")
    recorder.expect_state("saved")
    phone.goto(waiting_page)
    expect(phone.locator("#count")).to_have_text("1 drawing sent. Matched to a child: 0.")
    expect(phone.locator("#sent figure:has(img)")).to_have_text("not matched")
    expect(phone.get_by_label("Drawn on")).to_have_value("2024-06-15")
    with Study(server.path) as study:
        assert study.value("SELECT date FROM drawing_details WHERE id = 2") == "2024-06-15"

    # Its drawing is deleted, so the tablet goes back to waiting, and can be given another.
    server.http.delete("/api/drawings/1")
    expect(tablet.locator("h1")).to_have_text("This is device 1")
    expect(observer.locator("#stale")).to_contain_text("deleted")
    observer.goto(server.url + server.new_recording("C2", where=1))
    Recorder(server, tablet, 3)
    press(observer, "Finish")
    expect(tablet.locator("h1")).to_have_text("This is device 1")


@pytest.fixture
def tablet(studio, study, client):
    """A device that has been given the study's first page."""
    device = studio.devices.recognise(studio.devices.join(studio.devices.secret, "127.0.0.1", 1))
    client.post(
        f"/api/children/{make.add_child(study)}/recordings", json={"date": "2024-06-15", "where": 1}
    )
    return device


def test_the_computer_says_only_what_the_device_has_told_it(client, tablet):
    assert "Waiting for device 1" in client.get("/drawings/1").text
    tablet.report.showing, tablet.report.unsent = tablet.recording, 2
    assert "strokes that are not here yet" in client.get("/drawings/1").text
    tablet.report = Report(tablet.recording)
    assert "Device 1 is not answering" in client.get("/drawings/1").text
    finish = f"/api/recordings/{tablet.recording}/finish"
    assert {client.post(url).status_code for url in (finish, "/api/drawings/1/next")} == {409}
    assert client.post(finish, json={"anyway": True}).is_success
    assert tablet.recording is None


def test_a_disconnected_device_stays_out_after_a_restart(studio, client, tablet):
    assert [device.recording for device in Devices(studio.keys).all] == [tablet.recording]
    studio.keys.write("certificate.pem", "the one that it accepted")
    client.delete("/api/network")
    assert (Devices(studio.keys).all, studio.keys.read("certificate.pem")) == ([], "")
