"""The researcher's journey and the counsellor's, from an empty study to a finished export."""

import csv
import io
import re
import zipfile
from contextlib import closing
from datetime import date

import numpy as np
import pypdfium2
import pytest
from playwright.sync_api import expect

from scribblescope.core.errors import has_modules
from scribblescope.figures.goodenough import CODES
from scribblescope.learning.networks import TRAINING_MODULES
from scribblescope.pages.marks import find_marks, wipe_marks
from scribblescope.study.rating import sampling
from scribblescope.study.records import labels
from scribblescope.study.records.children import list_children
from scribblescope.study.store.database import Study
from tests.study import making as make
from tests.web.driving import (
    DEVICE,
    LAN,
    PHONE,
    TABLET,
    answer_items,
    as_upload,
    download,
    open_adult_menu,
    press,
    start_drawing,
    submit,
)


def read_table(archive, name):
    with zipfile.ZipFile(archive) as opened:
        return list(
            csv.DictReader(io.StringIO(opened.read(f"tables/{name}.csv").decode("utf-8-sig")))
        )


def printed(page):
    """Each printed page's text and picture."""
    with closing(pypdfium2.PdfDocument(page.pdf(format="A4"))) as pdf:
        return [(p.get_textpage().get_text_bounded(), p.render(1.5).to_pil().copy()) for p in pdf]


def type_and_go(page, keys):
    with page.expect_navigation():
        page.keyboard.type(keys)


def test_a_researcher_records_rates_validates_and_exports(serve, open_page, tmp_path):
    server = serve(*LAN)
    tablet = open_page(server.join_link(), TABLET, **DEVICE)
    page = open_page(server.url)
    submit(page, "Research")
    submit(page, "Record scribbles")
    press(page, "Add a child")
    page.get_by_label("Child's code").fill("T1")
    page.get_by_label("Name", exact=True).fill("Ada Quux")
    page.get_by_label("Birth date").fill(f"{date.today().year - 2}-01-01")
    submit(page, "Add")
    press(page, "Record a drawing")
    page.get_by_label("On device 1").check()
    submit(page, "Start")

    # The child draws on the tablet, and the researcher watches and corrects.
    hand, rows = start_drawing(tablet), page.locator("#strokes li")
    assert tablet.evaluate("isSecureContext && 'getCoalescedEvents' in PointerEvent.prototype")
    hand.draw(make.shape(make.VERTICAL, every=30))
    expect(rows).to_contain_text(["Single vertical line"])
    tablet.reload()
    start_drawing(tablet).draw(make.shape(make.HORIZONTAL, 300, 400, every=30))
    expect(rows).to_contain_text(["Single vertical line", "Single horizontal line"])
    expect(page.locator("[data-class='3'] .count")).to_have_text("1")
    open_adult_menu(tablet)
    submit(tablet, "Finish")
    page.reload()
    expect(rows).to_have_count(2)
    expect(page.locator("#detail")).to_contain_text("Mean speed")
    page.keyboard.type("4\n")
    page.get_by_label("Your name or initials").fill("AB")
    page.keyboard.press("Enter")
    expect(rows.first).to_contain_text(re.compile("Single diagonal line.*AB"))
    page.locator("#scrubber").fill("0")
    expect(page.locator("#sheet g g path:first-child").last).to_have_attribute("d", "")
    press(page, "Replay")
    expect(page.locator("#sheet g g path:first-child").last).to_have_attribute("d", re.compile("L"))

    # More toddlers, then two raters who did not watch. They answer one case here.
    with Study(server.path) as study:
        for number in range(2, 8):
            child = make.add_child(study, f"T{number}", birth_date="2022-01-01")
            make.record(study, child, make.VERTICAL, make.HORIZONTAL, make.SPIRAL, make.ZIGZAG)
        submit(page, "Validate")
        submit(page, "Draw the sample")
        sample = sampling.list_sample(study, "scribbles")
        assert sum(not row.open for row in sampling.list_sample(study, "scribbles", "AB")) == 2
        for row in sample[1:]:
            truth = labels.list_labels(study, row.subject.key)[0]["class_id"]
            for rater in ("CD", "EF"):
                labels.add_blind_rating(study, row.subject.key, rater, truth)
    for rater, keys in [("CD", "u"), ("EF", "5\n")]:
        page.locator("main").get_by_label("Your name or initials").fill(rater)
        submit(page, "Start rating")
        expect(page.locator("main")).to_contain_text("Number 1 of 26")
        type_and_go(page, keys)
        expect(page.locator(".notice")).to_contain_text(f"{rater} has rated the whole sample.")
    submit(page, "Agreement")
    expect(page.locator("#overall tbody tr").first).to_contain_text(re.compile(r"CD and EF\s*1.00"))
    submit(page, "Disagreements")
    submit(page, "Start settling")
    expect(page.locator(".answers li")).to_have_text(["CD: unsure", "EF: Single curved line"])
    type_and_go(page, "9\n")
    expect(page.locator("main")).to_contain_text("1 settled")
    submit(page, "Accuracy")
    expect(page.locator("#overall tbody tr").first).to_contain_text("96%")

    submit(page, "Model")
    if has_modules(*TRAINING_MODULES):
        submit(page, "Fine-tune")
        expect(page.locator("[data-working]")).to_have_count(0, timeout=900_000)
        expect(page.locator("#stage")).to_contain_text("Before")
        expect(page.locator("main")).to_contain_text(re.compile("by 5 children, .* by 2 others"))
        press(page, "Use this model")
        submit(page, "Switch and read again")
        expect(page.locator("#stage .card h2").first).to_contain_text(re.compile("tuned.*in use"))
        expect(page.locator("[data-working]")).to_have_count(0)
    else:
        expect(page.locator("main")).to_contain_text("--with train")

    submit(page, "Export")
    with page.expect_download() as started:
        page.get_by_role("button", name="Export").click()
    started.value.save_as(archive := tmp_path / "export.zip")
    counting = sorted(row["author_kind"] for row in read_table(archive, "strokes"))
    assert counting == ["rater"] * 25 + ["settled"]
    versions = {r["author"] for r in read_table(archive, "labels") if r["author_kind"] == "model"}
    assert len(versions) == 1 + has_modules(*TRAINING_MODULES)
    about = {row["setting"]: row["value"] for row in read_table(archive, "about")}
    assert about["scribbles_model"] in versions
    assert "kappa between CD and EF was 1.00" in about["methods"]
    assert read_table(archive, "accuracy")[0]["statistic"] == "share_right"


@pytest.mark.usefixtures("backbone")
def test_a_counsellor_prints_photographs_reviews_reports_and_backs_up(serve, open_page, tmp_path):
    server = serve(*LAN)
    page = open_page(server.url)
    press(page, "Import a roster")
    pupils = "".join(f"P{n};Pupil {n};03/04/2018;Year 1\n" for n in range(3, 21))
    roster = f"ID;Name;DOB;Class\nP1;Zoë Adams;03/04/2018;Oak\nP2;Ben Wu;05/06/2018;Oak\n{pupils}"
    page.get_by_label("Roster file").set_input_files(as_upload("r.csv", roster.encode()))
    page.get_by_label("3 Apr 2018").check()
    expect(page.locator("#roster-preview")).to_contain_text("20 new")
    submit(page, "Import")

    submit(page, "Score a class")
    submit(page, "How to give the test")
    [(guide, _)] = printed(page)
    assert "10 to 15 minutes" in guide
    submit(page, "Print sheets")
    with page.expect_navigation():
        page.get_by_label("Group").select_option("Oak")
    (label, sheet), _ = printed(page)
    assert "".join(label.split()) == "P1ZoëAdams"
    [mark] = find_marks(np.asarray(sheet))
    assert wipe_marks(np.asarray(sheet), [mark.area]).min() > 250

    # The phone joins from the studio's own button, and sends the first sheet, twice over.
    submit(page, "Devices")
    submit(page, "Disconnect all and stop")
    submit(page, "Let devices join")
    phone = open_page(server.join_link(), PHONE, **DEVICE)
    phone.get_by_label("Drawn on").fill("2024-06-15")
    photos = [make.as_photo(make.person_page(1, sheet), angle) for angle in (3, -4)]
    first, again = (as_upload("image.jpg", make.as_file(photo, "JPEG")) for photo in photos)
    camera, sent = phone.locator("[capture]"), phone.locator(".uploads")
    camera.set_input_files(first)
    expect(sent).to_contain_text("mark says whose it is")
    camera.set_input_files(first)
    expect(sent).to_contain_text("already in the study")
    camera.set_input_files(again)
    expect(sent.locator(".done")).to_have_count(2)

    # Two drawings on plain paper come as a scanned PDF, and are matched by typing.
    submit(page, "Score a class")
    scan = make.as_file(
        make.person_page(7), "PDF", save_all=True, append_images=[make.person_page(8)]
    )
    page.locator(".drop input").set_input_files(as_upload("scan.pdf", scan))
    cards = page.locator(".pages .card")
    expect(cards.get_by_text("unreviewed")).to_have_count(4)
    expect(cards.nth(1)).to_contain_text("looks like an earlier page")
    cards.nth(2).get_by_role("combobox").click()
    page.keyboard.type("ben\np3\n")
    expect(cards).to_contain_text(["Zoë Adams", "Zoë Adams", "Ben Wu", "Pupil 3"])
    press(page, "Date 2 pages")
    page.locator("#date-all input").fill("2024-06-15")
    submit(page, "Save")

    # A review is begun, left, and taken up again after the studio has been closed.
    submit(page, "Start reviewing")
    page.locator("#review [data-answers]:visible").first.click()
    page.get_by_label("Your name or initials").fill("Ms Lee")
    page.keyboard.press("Enter")
    expect(page.locator("#state")).to_contain_text("draft saved")
    server.kill()
    server.start()
    page.goto(f"{server.url}/scoring")
    submit(page, "Continue reviewing")
    expect(page.locator("#state")).to_contain_text("draft saved")
    answer_items(page, CODES[:13])
    total = int(page.inner_text("#total"))
    submit(page, "Confirm review")
    page.get_by_text("More", exact=True).click()
    press(page, "Delete drawing")
    submit(page, "Delete for good")
    page.goto(f"{server.url}/drawings/3/review")
    press(page, "Crop or turn")
    press(page, "Turn right")
    submit(page, "Apply")
    expect(page.locator("#figure")).to_be_visible()

    page.goto(f"{server.url}/children/2/report")
    expect(page.locator("article")).to_contain_text("no person has checked it")
    with Study(server.path) as study:
        for number, child in enumerate(list_children(study)[1:]):
            make.review(study, make.scored_elsewhere(study, child["id"]), 8 + number % 9)
        page.goto(f"{server.url}/children/1/report")
        [(report, _)] = printed(page)
        study.run("DELETE FROM drawings WHERE id > 4")
    report = " ".join(report.split())
    for words in (f"{total} points", "Ms Lee", "Of 19 other children", "not an IQ"):
        assert words in report
    assert "Print or save" not in report

    submit(page, "Export")
    backup = download(page, "Save a backup", tmp_path / "backup.study")
    assert server.http.delete("/api/children/1").is_success
    press(page, "Restore a backup")
    page.get_by_label("Backup file", exact=True).set_input_files(backup)
    submit(page, "Replace this study")
    expect(page.locator(".notice")).to_contain_text("was restored")

    # Last, a colleague rates one drawing blind and settles his own doubt.
    submit(page, "Validate")
    page.get_by_label("How many").fill("1")
    submit(page, "Draw the sample")
    page.locator("main").get_by_label("Your name or initials").fill("Mr Ode")
    submit(page, "Start rating")
    page.locator("[data-figure-class=B]").click()
    for answer in ("yes", "unsure"):
        page.locator(f"#review[aria-busy=false] #ask-item [data-answer={answer}]").click()
    page.wait_for_selector("#review[data-code='3']")
    answer_items(page, [])
    submit(page, "Confirm rating")
    submit(page, "Disagreements")
    submit(page, "Start settling")
    page.locator("[data-figure-class=B]").click()
    expect(page.locator("#ask-item")).to_contain_text(re.compile(r"Legs.*Mr Ode: unsure", re.S))
    answer_items(page, ["2"])
    expect(page.locator("#total")).to_have_text("2")
    submit(page, "Settle")
    expect(page.locator("main")).to_contain_text("1 settled")
