"""A class's first drawing can be reviewed while the rest are still sent, read and scored.

Nothing here is timed: the rest are held back until the review is over.
"""

import pytest
from playwright.sync_api import expect

from scribblescope.figures.goodenough import CODES
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.store.database import Study
from scribblescope.web import worker
from tests.study import making as make
from tests.web.driving import answer_items, as_upload, press, submit


@pytest.fixture
def reading(monkeypatch):
    """Stands in for both models. `order` has the ids that they read, and `meanwhile` runs first."""

    def read(drawing):
        read.meanwhile(drawing["id"])
        read.order.append(drawing["id"])
        return make.model_stage() if drawing["staging"] else make.model_answer()

    read.order, read.meanwhile = [], lambda _: None
    monkeypatch.setattr(worker, "backbone_is_present", lambda: True)
    monkeypatch.setattr(worker, "open_reader", lambda *_: read)
    return read


@pytest.mark.usefixtures("backbone")
def test_she_reviews_the_first_photo_while_the_others_are_still_being_sent(server, open_page):
    server.http.post("/api/children", json={"code": "A1", "group_name": "1A"})
    test = {"name": "May", "date": "2024-05-14", "groups": ["1A"]}
    page = open_page(server.url + server.http.post("/api/rounds", json=test).json()["go"])
    page.context.add_cookies([{"name": "rater", "value": "AB", "url": server.url}])
    held = []
    page.route("**/api/pictures?*name=2.png", lambda route: held.append(route))
    photos = [as_upload(f"{n}.png", make.as_file(make.person_page(n))) for n in (1, 2, 3)]
    page.locator("[data-upload] [type=file]").set_input_files(photos)
    expect(page.locator(".sending")).to_be_visible()
    press(page, "Mark as absent")  # which would otherwise reload the page
    expect(page.locator("#pupils .absent")).to_have_count(1)

    with page.context.expect_page() as opened:
        press(page, "Start reviewing")
    review = opened.value
    review.wait_for_selector("#review[data-step]:not(:has(#machine .calm))")  # the model's answer
    answer_items(review, CODES[:12])
    submit(review, "Confirm review")
    with Study(server.path) as study:
        assert get_drawing(study, 1)["review_id"]
        assert study.value("SELECT count(*) FROM drawings") == 1

    held[0].continue_()
    expect(page.locator(".uploads li:is(.done, .noted)")).to_have_count(3)
    expect(page.locator(".sending")).to_be_hidden()
    page.bring_to_front()
    submit(page, "Start reviewing")  # in this tab, now that nothing can be lost


def test_a_pdfs_first_page_is_scored_before_its_last_is_read(client, studio, study, reading):
    held = []
    reading.meanwhile = lambda _: held.append(study.value("SELECT count(*) FROM drawings"))
    studio.worker.wake = studio.worker.score_waiting
    client.post("/api/pictures?name=class.pdf", content=make.class_pdf(3))
    assert held == [1, 2, 3]


def test_a_review_is_saved_while_the_model_works_on_the_next(client, studio, study, reading):
    first, second = (make.photograph(study, None)["id"] for _ in range(2))
    onward = []

    def review_first(number):
        if number == second:
            assert f'href="/drawings/{first}/review">Start reviewing' in client.get("/").text
            form = {"rater": "AB", "figure_class": "B", "asked": CODES, "items": CODES[:9]}
            form |= {"done": True, "revision": get_drawing(study, first)["revision"]}
            onward.append(client.post(f"/api/drawings/{first}/reviews", json=form).json()["go"])

    reading.meanwhile = review_first
    studio.worker.score_waiting()
    assert get_drawing(study, first)["reviewed_score"] == 9
    assert onward[0].startswith(f"/drawings/{second}/review")


@pytest.mark.parametrize(("opened", "order"), [(4, [1, 4, 5, 2, 3]), (5, [1, 5, 2, 3, 4])])
def test_a_drawing_that_is_opened_is_read_next(client, studio, study, reading, opened, order):
    for number in range(1, 6):
        make.photograph(study, None, free=number == 5)
    reading.meanwhile = lambda now: now == 1 and client.get(f"/drawings/{opened}/review")
    studio.worker.score_waiting()
    assert reading.order == order
