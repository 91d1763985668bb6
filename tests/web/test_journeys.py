"""The researcher's journey, from an empty study to a finished export."""

import csv
import io
import re
import zipfile
from datetime import date

from playwright.sync_api import expect

from scribblescope.core.errors import has_modules
from scribblescope.learning.networks import TRAINING_MODULES
from scribblescope.study.rating import sampling
from scribblescope.study.records import labels
from scribblescope.study.store.database import Study
from tests.study import making as make
from tests.web.driving import (
    DEVICE,
    LAN,
    TABLET,
    answer_items,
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


def test_a_photo_is_turned_rated_blind_and_settled(serve, open_page):
    server = serve()
    with Study(server.path) as study, study.transaction():
        make.score_by_model(study, make.photograph(study, make.add_child(study)))
    page = open_page(f"{server.url}/drawings/1/review")
    press(page, "Crop or turn")
    press(page, "Turn right")
    submit(page, "Apply")
    with Study(server.path) as study:
        assert make.score_by_model(study, {"id": 1})["rotation"] == 90

    submit(page, "Research")
    page.locator("main").get_by_role("link", name="Validate").click()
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
