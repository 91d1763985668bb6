"""In a real browser, an answer lands on the person and the case that the page showed."""

import re

import pytest
from playwright.sync_api import expect

from scribblescope.core.statistics import Estimate
from scribblescope.figures.goodenough import CODES
from scribblescope.study import models, weights
from scribblescope.study.rating import sampling
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.records import labels
from scribblescope.study.records.drawings import get_drawing
from tests.study import making as make
from tests.web.driving import answer_items, press, submit


@pytest.fixture
def strokes(study):
    """Four sampled strokes, in the order in which they are rated."""
    make.record(study, make.add_child(study), *[make.VERTICAL] * 4)
    sampling.draw_sample(study, "scribbles", 4)
    return [entry.subject.key for entry in sampling.list_sample(study, "scribbles")]


@pytest.fixture
def figures(study):
    child = make.add_child(study, "F")
    return [make.score_by_model(study, make.photograph(study, child), 10) for _ in range(3)]


def start_rating(page, url, name, task="scribbles"):
    page.goto(f"{url}/validate/{task}/sample")
    page.locator("main").get_by_label("Your name or initials").fill(name)
    submit(page, "Start rating")


def choose(page, class_id):
    with page.expect_navigation():
        page.locator(f"[data-class='{class_id}']").click()


def click_across_pages(page, selector):
    """Click, and click again on the next page: as a double click's second half, then by itself."""
    page.locator(selector).click(trial=True)
    box = page.locator(selector).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.clock.install()
    page.clock.pause_at(4e9)  # however slow this machine is, no time passes between the clicks
    with page.expect_navigation():
        page.mouse.down()
        page.mouse.up()
    for count in (2, 1):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
    page.clock.resume()


def hold(page, *keys):
    """Keep keys down from one page until the next is ready for an answer."""
    with page.expect_navigation():
        for key in keys:
            page.keyboard.down(key)
    expect(page.locator("[data-answers]").first).to_be_enabled()
    for _ in range(3):
        page.keyboard.down(keys[-1])
    for key in keys:
        page.keyboard.up(key)


def blind_answers(study):
    cases = list_cases(study, "scribbles")
    return {case.key: {name: a.values[0] for name, a in case.blind.items()} for case in cases}


def test_two_tabs_stay_two_raters_and_stray_input_answers_nothing(study, strokes, serve, open_page):
    url = serve().url
    first = open_page(url)
    second = first.context.new_page()
    start_rating(first, url, "Émilie")
    start_rating(second, url, "Omar")
    choose(second, 7)
    choose(first, 3)
    submit(first, "Previous")
    expect(first.locator("#standing")).to_contain_text("Émilie: Single horizontal line")
    submit(first, "Next")
    hold(first, "u")
    click_across_pages(first, "[data-class='5']")
    submit(first, "Stop for now")
    expect(first.locator("#rater")).to_have_text("Working as Émilie")
    own = [{"Omar": 7, "Émilie": 3}, {"Émilie": None}, {"Émilie": 5}]
    assert blind_answers(study) == dict(zip(strokes, own, strict=False))

    # Omar reads the disagreement, and can then withdraw his answer but not change it.
    submit(second, "Stop for now")
    submit(second, "Disagreements")
    expect(second.locator(".disputes a")).to_have_count(1)
    second.goto(f"{url}/validate/scribbles/blind/1")
    expect(second.locator(".notice")).to_contain_text("Omar has seen other answers")
    assert sampling.list_sample(study, "scribbles", "Émilie")[0].open
    press(second, "Withdraw")
    submit(second, "Withdraw the answer")
    assert blind_answers(study)[strokes[0]] == {"Émilie": 3}


def test_a_review_is_confirmed_once_and_can_be_changed_undone_and_withdrawn(
    study, figures, serve, open_page
):
    def scores():
        return [get_drawing(study, figure["id"])["reviewed_score"] for figure in figures]

    url = serve().url
    page = open_page(f"{url}/drawings/1/review?rater=AB")
    page.keyboard.press("Enter")  # there is nothing to confirm yet
    first = page.get_attribute("#review", "data-code")
    page.locator("#ask-item [data-answer=no]").dblclick()
    expect(page.locator("#state")).to_have_text("draft saved")
    page.keyboard.press("Backspace")
    expect(page.locator("#checked")).to_have_text("0 of 51 items checked")
    assert page.get_attribute("#review", "data-code") == first
    assert answer_items(page, CODES[:10]) < 10
    total = int(page.inner_text("#total"))
    hold(page, "Enter")
    answer_items(page, CODES[:10])
    click_across_pages(page, "#review [type=submit]")
    expect(page.locator("#checked")).to_have_text("0 of 51 items checked")
    submit(page, "Previous")
    assert scores() == [total, 10, None]

    other = open_page(f"{url}/drawings/1/review")
    expect(other.locator("#state")).to_have_text("confirmed")
    expect(other.locator("#standing")).to_contain_text(f"AB: {total} points")
    page.locator("#list").click()
    page.locator(".item[data-code='9b'] [data-answer=yes]").click()
    expect(page.locator(".item[data-code='9a'] [aria-pressed=true]")).to_have_text("Yes")
    expect(page.locator("#state")).to_have_text("changes not confirmed")
    other.goto(f"{url}/scoring")
    expect(other.locator(".result:has([href='/drawings/2/review'])")).to_contain_text(
        "changes not confirmed"
    )
    submit(page, "Undo changes")
    expect(page.locator("#total")).to_have_text("10")
    press(page, "Withdraw")
    submit(page, "Withdraw the answer")
    assert scores() == [total, None, None]

    page.goto(f"{url}/drawings/1/review?all=1&back=/validate")
    answer_items(page, CODES[:4])
    click_across_pages(page, "#review [type=submit]")
    assert (scores()[0], get_drawing(study, 1)["items_checked"]) == (4, 51)
    click_across_pages(page, "button:text-is('Draw the sample')")
    assert len(sampling.list_draws(study, "figures")) == 1


def test_opening_a_drawings_own_page_ends_blindness_to_it(client, study, figures, strokes):
    sampling.draw_sample(study, "figures", 3)
    for url in ("/drawings/2/review", "/drawings/4"):
        client.get(url, params={"rater": "AB"})
    sample = sampling.list_sample(study, "figures", "ab")
    assert [entry.subject.key for entry in sample if not entry.open] == [2]
    go = client.post("/api/validate/scribbles/start", json={"rater": "AB"}).json()["go"]
    assert "4 cases were left out" in client.get(go).text


def test_a_settler_asks_to_see_cases_and_finds_them_again_once_settled(client, study, strokes):
    for rater, class_id in [("AB", 3), ("CD", 15)]:
        labels.add_blind_rating(study, strokes[0], rater, class_id)
    client.cookies["rater"] = "EF"
    page, api = "/validate/scribbles/disputes", f"/api/validate/scribbles/settle/{strokes[0]}"
    assert "Spiral" not in client.get(page).text
    assert sampling.list_sample(study, "scribbles", "EF")[0].open
    client.post("/api/validate/scribbles/reveal", json={"rater": "EF"})
    assert "Spiral" in client.get(page).text
    client.post(api, json={"rater": "EF", "class_id": 12})
    assert "settled elsewhere" in client.post(api, json={"rater": "GH", "class_id": 3}).text
    assert "Settled by EF: Zigzag" in client.get(f"{page}?settled=true").text
    client.delete(f"{api}/answers/{list_cases(study, 'scribbles')[0].settled.id}")
    assert "1 case to settle" in client.get(page).text


def test_a_tab_follows_its_own_rater_to_a_new_name(client, study, figures):
    make.review(study, figures[0], rater="Emlie")
    client.cookies["rater"] = "emlie"
    go = client.post("/api/raters/rename", json={"rater": "Emlie", "name": "Émilie"}).json()["go"]
    assert "Working as Émilie" in client.get(go).text


def test_a_worse_model_is_warned_of_on_its_card_and_again_before_it_is_used(client, study):
    before, after = (
        {"cases": 9, "children": 2, "baseline": 0.2, "estimate": Estimate(v, None, None)._asdict()}
        for v in (0.8, 0.6)
    )
    trial = {"learned_from": [], "lessons": 9, "against": "m", "before": before, "after": after}
    models.store_model(study, "scribbles", weights.installed_files("scribbles"), trial)
    assert client.get("/validate/scribbles/model").text.count("did worse") == 2


def test_a_blind_rater_is_shown_the_figure_and_not_the_rest_of_the_sheet(client, study, figures):
    sampling.draw_sample(study, "figures", 3)
    blind = client.get("/validate/figures/blind/1?rater=AB").text
    assert re.findall(r'<img[^>]* src="(?!/static)([^"]+)', blind) == [
        "/validate/figures/blind/1/picture"
    ]
    make.review(study, figures[0], mode="blind", figure_class="unsure")
    assert "/settle/1/page" in client.get("/validate/figures/settle/1?rater=AB").text
    assert client.get("/validate/figures/settle/1/page").headers["Content-Type"].startswith("image")
