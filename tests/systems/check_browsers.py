"""Recording, upload, review and printing in Firefox and WebKit. Slow, so it runs only by name."""

import io
import os
import re
import shutil
from contextlib import closing
from datetime import date

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from selenium.webdriver.common.keys import Keys

from scribblescope.pages.marks import find_marks, wipe_marks
from scribblescope.study.records.children import list_children
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.reporting.notes import MAX_NOTE
from scribblescope.study.store.database import Study
from tests.study import making as make
from tests.study.school_year import MAY, NOVEMBER, enrol
from tests.systems.browsers import PAPERS, Firefox, WebKit
from tests.web.driving import LAN, Server

CLASS = 6  # enough for a page break that drifts to show


@pytest.fixture(scope="module", params=[Firefox, WebKit])
def browser(request):
    launched = request.param()
    yield launched
    launched.driver.quit()


@pytest.fixture(scope="module")
def server(tmp_path_factory, backbone):
    """A studio with a class that drew in May and November, and the longest notes on its reports."""
    path = tmp_path_factory.mktemp("studio") / "test.study"
    with Study(path, create=True) as study, study.transaction():
        for child in enrol(study, CLASS):
            for day in (MAY, NOVEMBER):
                drawing = make.photograph(study, child, day=day)
                make.review(study, make.score_by_model(study, drawing), 40 + child)
    running = Server(path, *LAN)
    for reader in ("family", "file"):
        note = {"round_id": 2, "reader": reader, "note": ("Some words. " * 50)[:MAX_NOTE]}
        assert running.http.put("/api/report-notes", json=note).is_success
    yield running
    assert "Traceback" not in running.kill()


@pytest.fixture(autouse=True)
def admitted(browser, server, request):
    browser.open(server.address)
    yield
    browser.photograph(request.node.originalname)
    assert browser.faults() == []


def add_child(server, browser, what):
    code = f"{type(browser).__name__} {what}"
    return server.http.post("/api/children", json={"code": code, "group_name": "1A"}).json()["go"]


def classes(server, drawing_id):
    return [stroke["class_id"] for stroke in server.strokes(drawing_id) if not stroke["left_out"]]


def latest(server):
    with Study(server.path) as study:
        return get_drawing(study, study.rows("SELECT max(id) AS id FROM drawings")[0]["id"])


def test_strokes_are_recorded_named_undone_and_kept_through_a_reload(browser, server):
    browser.open(server.url + server.new_recording(f"{type(browser).__name__} draws"))
    number, wanted = latest(server)["id"], []
    browser.find("body[data-ready] #start").click()
    for pointer in browser.pointers:
        for shape, left in ((make.VERTICAL, 100), (make.SPIRAL, 350)):
            browser.draw(make.shape(shape, left, 150, every=6), pointer)
            wanted.append(shape)
    browser.draw(make.shape(make.HORIZONTAL, 200, 300, every=30), "mouse")
    browser.until(lambda: len(server.strokes(number)) == len(wanted) + 1)
    browser.find("#undo").click()
    browser.until(lambda: classes(server, number) == wanted)
    assert browser.faults() == []

    browser.open(browser.driver.current_url)
    browser.find("body[data-ready] #start").click()
    status = browser.find("#status[data-state=saved]").screenshot_as_png
    assert np.array(Image.open(io.BytesIO(status)).convert("L")).min() < 200, "it is covered"
    inked = """const c = document.querySelector("canvas");
        return c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some(Boolean)"""
    assert browser.driver.execute_script(inked)
    browser.photograph("recorder")

    browser.open(f"{server.url}/drawings/{number}")
    browser.shows("#strokes li", "Spiral line")
    browser.driver.execute_script(
        "addEventListener('click', ({target}) => { window.replayed = target.textContent })"
    )
    browser.press("Replay")
    assert browser.driver.execute_script("return replayed") == "Pause"


def test_photos_are_uploaded_scored_and_reviewed(browser, server, tmp_path):
    child = add_child(server, browser, "on paper")
    seed = 1000 + latest(server)["id"]
    (photo := tmp_path / "niña 1.jpg").write_bytes(
        make.as_file(make.as_photo(make.person_page(seed)), "JPEG")
    )
    browser.open(server.url + child)
    browser.find("[data-open='#add-pictures']").click()
    browser.choose_files("#add-pictures [type=file]", photo)
    browser.until(lambda: latest(server)["source_name"] == photo.name)
    browser.until(lambda: latest(server)["model_score_id"])

    browser.open(f"{server.url}/drawings/{latest(server)['id']}/review?rater=Lee")
    browser.find("#review [type=submit]:enabled")
    browser.photograph("review")
    while (step := browser.find("#review").get_attribute("data-step")) != "total":
        browser.type("1" if step == "class" else Keys.ARROW_RIGHT)
        browser.find("#review[aria-busy=false]")
    total = int(browser.find("#total").text)
    assert browser.faults() == []
    browser.type(Keys.ENTER)
    browser.until(lambda: latest(server)["review_id"])
    assert latest(server)["reviewed_score"] == total > 0
    browser.until(lambda: "/review" not in browser.driver.current_url)


def test_a_joined_tablet_sends_a_photo_and_draws(browser, server, tmp_path):
    before = latest(server)["id"]
    (photo := tmp_path / "image.jpg").write_bytes(
        make.as_file(make.as_photo(make.person_page(2000 + before)), "JPEG")
    )
    browser.open(server.join_link())
    browser.choose_files("[data-upload] [capture]", photo)
    browser.shows("#count", "1 drawing sent")
    browser.photograph("device")
    assert latest(server)["id"] == before + 1

    device = browser.driver.execute_script("return document.body.innerText")
    [number] = re.findall(r"[Dd]evice (\d+)", device)[:1]
    child = add_child(server, browser, "on a tablet")
    asked = {"date": str(date.today()), "where": int(number)}
    assert server.http.post(f"/api{child}/recordings", json=asked).is_success
    browser.find("body[data-ready] #start").click()
    browser.draw(make.shape(make.VERTICAL, every=20), browser.pointers[-1])
    browser.until(lambda: classes(server, before + 2) == [make.VERTICAL])


def print_pages(browser, server, path, paper, folder):
    """Give each printed page's words and pixels."""
    name = f"{type(browser).__name__}-{path.split('?')[0].split('/')[-1]}-{paper}.pdf"
    browser.print(server, path, paper, folder / name)
    if shots := os.environ.get("SHOTS"):
        shutil.copy(folder / name, shots)
    with closing(pypdfium2.PdfDocument(folder / name)) as pdf:
        return [
            (
                " ".join(sheet.get_textpage().get_text_bounded().split()),
                np.array(sheet.render(1.5).to_pil().convert("RGB")),
            )
            for sheet in pdf
        ]


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("reader", ["family", "file"])
def test_a_class_prints_a_page_to_a_child(browser, server, tmp_path, reader, paper):
    path = f"/reports/{reader}?round=2&group=2B&language=fr"
    pages = [words for words, _ in print_pages(browser, server, path, paper, tmp_path)]
    assert [re.findall(r"Pupil\d", words)[:1] for words in pages] == [
        [f"Pupil{number}"] for number in range(CLASS)
    ]
    assert all("Some words" in words and "Save the note" not in words for words in pages)


def test_printed_sheets_are_known_again_and_keep_no_name(browser, server, tmp_path):
    pages = print_pages(browser, server, "/sheets?group=2B", "A4", tmp_path)
    with Study(server.path) as study:
        tokens = [child["mark"] for child in list_children(study) if child["group_name"] == "2B"]
    for (_, pixels), token in zip(pages, tokens, strict=True):
        [mark] = find_marks(pixels)
        assert mark.token == token
        assert wipe_marks(pixels, [mark.area]).min() > 250
