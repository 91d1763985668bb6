"""A counsellor's year with a class of 30, from its list to next year's, with stand-in scores."""

import re
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from scribblescope.figures.goodenough import CODES
from scribblescope.pages.download import FOLDER_VARIABLE
from scribblescope.pages.marks import find_marks, wipe_marks
from scribblescope.study.records.children import list_children
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.pictures import load_page
from scribblescope.study.records.scores import next_waiting, save_model_score
from scribblescope.study.store.database import Study
from tests.study import making as make
from tests.web.driving import DEVICE, LAN, PHONE, answer_items, as_upload, download, press, submit

FIRST_NAMES = "Ben Caio Dara Élodie Femi Gus Hana Ivo Jun Kira Lior Mia Noor Omar"
NAMES = [
    *("Ana Silva", "Ana Costa"),
    *(f"{first} {last}" for first in FIRST_NAMES.split() for last in ("Reyes", "Wu")),
]
SCORES = [12 + number * 7 % 11 for number in range(30)]
DOUBTFUL = 10  # items of each drawing
COUNT_INPUT = """for (const type of ["keydown", "pointerdown"])
    addEventListener(type, (event) => event.isTrusted && tally(type), true)"""


@pytest.fixture
def server(serve, monkeypatch, tmp_path):
    """A studio without its model, which leaves every page for the test to score."""
    for variable in (FOLDER_VARIABLE, "HF_HUB_CACHE", "HF_ASSETS_CACHE"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "no-model"))
    return serve(*LAN)


def choose_files(page, zone, files):
    with page.expect_file_chooser() as chooser:
        page.locator(zone).click()
    chooser.value.set_files(files)


def printed(page):
    """Each printed page's words."""
    with closing(pypdfium2.PdfDocument(page.pdf(format="A4"))) as pdf:
        return [" ".join(sheet.get_textpage().get_text_bounded().split()) for sheet in pdf]


def photo(name, seed, sheet):
    page = sheet if seed is None else make.person_page(seed, sheet)
    return as_upload(name, make.as_file(page, "JPEG"))


def score_waiting(study):
    """Stand in for a model that is right, but unsure of the items around each child's total."""
    while drawing := next_waiting(study):
        if drawing["source_name"] == "blank.jpg":
            save_model_score(study, drawing, make.model_answer(0, "blank"))
            continue
        number = (drawing["child_id"] or int(drawing["source_name"][4])) - 1
        score = SCORES[number]
        near = CODES[score - DOUBTFUL // 2 : score + DOUBTFUL // 2]
        doubts = {code: 0.65 if code in CODES[:score] else 0.35 for code in near}
        figure = load_page(study, drawing).pixels[280:1060, 130:760]
        save_model_score(study, drawing, replace(make.model_answer(score, **doubts), source=figure))


def test_a_year(server, open_page, tmp_path):
    page, effort = open_page("about:blank"), Counter()
    page.expose_function("tally", lambda kind: effort.update([kind]))
    page.add_init_script(COUNT_INPUT)
    page.add_init_script("print = () => {}")  # a PDF takes the place of the print dialog
    page.goto(server.address)
    step = page.locator(".next h2")

    submit(page, "Import a roster")
    rows = (f"P{n + 1};{name};{13 + n % 15}/0{1 + n % 9}/2017;1A" for n, name in enumerate(NAMES))
    roster = "\n".join(["ID;Name;DOB;Class", *rows]).encode()
    choose_files(page, "#roster .drop", as_upload("1A.csv", roster))
    submit(page, "Import")
    press(page, "Start a new test")
    page.locator("#start [name=name]").fill("May 2024")  # she would keep today's name and date
    page.locator("#start [name=date]").fill("2024-05-14")
    submit(page, "Start")
    submit(page, "Print sheets")
    press(page, "Print 30 sheets")
    with closing(pypdfium2.PdfDocument(page.pdf(format="A4"))) as pdf:
        assert "".join(pdf[1].get_textpage().get_text_bounded().split()) == "AnaSilvaP1"
        pixels = np.asarray(pdf[1].render(1.5).to_pil())
    [mark] = find_marks(pixels)
    assert wipe_marks(pixels, [mark.area]).min() > 250
    submit(page, "Back")

    with Study(server.path) as study:
        marks = {child["id"]: child["mark"] for child in list_children(study)}
        assert marks[1] == mark.token
        sheets = [make.marked_sheet(marks[number]) for number in range(1, 31)]

        # Two children drew on plain paper, one drew twice, and one was away.
        plain = Image.new("RGB", sheets[0].size, "#eeebe4")
        photos = [photo(f"scan{n + 1}.jpg", n, plain) for n in (0, 1)]
        photos += [photo(f"IMG_{n}.jpg", n, sheets[n]) for n in range(3, 29)]
        photos += [photo("again.jpg", 40, sheets[3]), photo("blank.jpg", None, sheets[29])]
        choose_files(page, ".intake .drop", photos)
        expect(page.locator(".uploads li:is(.done, .noted)")).to_have_count(30)
        phone = open_page(server.join_link(), PHONE, **DEVICE)
        taken = make.as_file(make.as_photo(make.person_page(2, sheets[2])), "JPEG")
        phone.locator("[capture]").set_input_files(as_upload("image.jpg", taken))
        expect(phone.locator("#count")).to_have_text("1 drawing sent. Matched to a child: 1.")
        expect(phone.locator("#sent figure:has(img)")).to_have_text("matched")
        phone.close()
        score_waiting(study)

        expect(step).to_have_text("Say whose 2 drawings are")
        expect(page.locator("progress")).to_have_count(0)
        submit(page, "They are all on paper")
        press(page, "Name them")
        page.keyboard.type("ana\n")
        expect(page.locator("#pile .problem").first).to_contain_text("fits several children")
        page.keyboard.type(" s\nana k\n")
        expect(page.locator("#pile .problem").last).to_contain_text("No child fits")
        page.keyboard.press("Backspace")
        page.keyboard.type("c\n")
        expect(step).to_have_text("Choose which drawing counts for 1 child")
        with page.expect_navigation():
            page.get_by_role("button", name="Count this one").last.click()
        submit(page, "Mark as absent")
        expect(step).to_have_text("Review 29 drawings")

        press(page, "Set your name")
        page.keyboard.type("Lee")
        submit(page, "Save")
        submit(page, "Start reviewing")
        for _ in range(29):
            drawing = get_drawing(study, int(page.url.split("/")[4]))
            answer_items(page, CODES[: SCORES[drawing["child_id"] - 1]])
            with page.expect_navigation():
                page.keyboard.press("Enter")
        expect(page.locator("#children")).to_contain_text("Absent (1)")
        expect(page.locator("#children")).to_contain_text("Done (29)")
        submit(page, "Open the reports")
        in_may = page.locator(".class-list").inner_text()
        submit(page, "Reports for families")
        press(page, "Print or save as PDF")
        reports = printed(page)
        assert [name for name in NAMES if not any(name in text for text in reports)] == NAMES[29:]
        assert len(reports) == 29
        manual = (Path(__file__).parents[2] / "docs" / "teachers.md").read_text("utf-8")
        stated = re.search(r"(\d+) key presses and (\d+) clicks", manual).groups()
        counted = [effort["keydown"], effort["pointerdown"]]
        assert counted == pytest.approx([int(number) for number in stated], rel=0.1)

        # In November one score halves, and another halves because of a hurt hand.
        submit(page, "Home")
        press(page, "Start a new test")
        page.locator("#start [name=name]").fill("November 2024")
        page.locator("#start [name=date]").fill("2024-11-12")
        submit(page, "Start")
        with study.transaction():
            for number, score in enumerate(SCORES):
                drawing = make.scored_elsewhere(study, number + 1, day=date(2024, 11, 12))
                make.review(study, drawing, score // 2 if number in (1, 3) else score + 1)
    page.reload()
    page.get_by_label(f"More for {NAMES[3]}").click()
    press(page, "Note a circumstance")
    page.get_by_label("What happened?").fill("A hurt hand")
    submit(page, "Save")
    submit(page, "Home")
    submit(page, "Open the list")
    expect(page.locator(".followed h2")).to_have_text([NAMES[1]])

    submit(page, "Home")
    press(page, "Move groups up a year")
    submit(page, "Move them up")
    submit(page, "Home")
    press(page, "Start a new test")
    submit(page, "Start")
    expect(page.locator("#pupils .missing .facts")).to_contain_text(["2A"] * 30)
    page.goto(f"{server.url}/reports?round=1")
    assert page.locator(".class-list").inner_text() == in_may

    submit(page, "Home")
    backup = download(page, "Save a backup", tmp_path / "backup.study")
    submit(page, "Restore or export")
    press(page, "Restore a backup")
    page.get_by_label("Backup file", exact=True).set_input_files(backup)
    submit(page, "Replace this study")
    expect(page.locator(".notice")).to_contain_text("was restored")
