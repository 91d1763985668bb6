"""The recorder's known traps, and that nothing drawn is lost, in a real browser."""

import itertools
import math
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.strokes import describe_page
from scribblescope.study.store.database import Study
from tests.study import making as make
from tests.web import driving
from tests.web.driving import FIRE, LINE, Recorder

IPAD = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Safari/605.1.15"
_children = itertools.count(1)


@pytest.fixture
def recorder(server, open_page):
    number = next(_children)
    page = open_page(server.url + server.new_recording(f"C{number}"), has_touch=True)
    return Recorder(server, page, number)


def test_a_pen_gives_every_sample_and_a_hovering_one_no_ink(recorder):
    recorder.hand.pen("Moved", 600, 300, touching=False)
    recorder.hand.pen("Moved", 640, 300, touching=False)
    recorder.page.get_by_label("Red", exact=True).click()
    recorder.page.get_by_label("Thick").click()
    recorder.hand.draw(LINE)
    [stroke] = recorder.strokes()
    assert (stroke["pointer"], stroke["colour"], stroke["brush_size"]) == ("pen", "#d9382c", 22)
    assert stroke["y"] == [y for _, y in [*LINE, LINE[-1]]]
    assert stroke["t"] == sorted(stroke["t"])
    assert stroke["pressure"][:2] == pytest.approx([0.3, 0.35], abs=0.01)
    assert (stroke["tilt_x"][0], stroke["class_id"]) == (20, make.VERTICAL)
    assert (recorder.inked(*LINE[3]), recorder.inked(620, 300)) == (True, False)


def test_quick_taps_are_dots_and_a_mouse_has_no_pressure(recorder):
    for x in range(300, 600, 50):
        recorder.page.touchscreen.tap(x, 300)
    recorder.page.mouse.click(700, 300)
    strokes = recorder.strokes()
    assert [s["pointer"] for s in strokes] == ["touch"] * 6 + ["mouse"]
    assert {(s["class_id"], s["left_out"], "pressure" in s) for s in strokes} == {(1, None, False)}


def test_two_fingers_draw_and_a_cancelled_stroke_is_kept_and_flagged(recorder):
    recorder.hand.touch("Start", (300, 200), (500, 200))
    recorder.hand.touch("Move", (300, 400), (500, 400))
    recorder.hand.touch("Cancel")
    kept = [(s["cancelled"], s["left_out"], s["y"][-1]) for s in recorder.strokes()]
    assert kept == [(True, None, 400)] * 2


def test_a_resting_palm_is_logged_but_leaves_no_ink(recorder):
    recorder.hand.touch("Start", (800, 500), radius=80)
    recorder.hand.touch("End")
    recorder.hand.touch("Start", (700, 500))
    recorder.hand.draw(LINE)
    recorder.hand.touch("End")
    found = [(s["pointer"], s["left_out"]) for s in recorder.strokes()]
    assert found == [("touch", "palm"), ("pen", None), ("touch", "palm")]
    assert not recorder.inked(800, 500)
    assert not recorder.inked(700, 500)


def test_a_child_sees_no_result_and_cannot_leave_but_an_adult_can(recorder):
    page, address = recorder.page, recorder.page.url
    recorder.hand.draw(LINE)
    page.get_by_label("Undo").click()
    page.locator("#leave").click()
    page.mouse.dblclick(1300, 24)
    page.evaluate("history.back()")
    assert recorder.strokes()[0]["left_out"] == "undone"
    assert (page.url, page.inner_text("body").strip()) == (address, "Saved")
    assert page.evaluate("getSelection().toString()") == ""
    driving.open_adult_menu(page)
    driving.submit(page, "Finish")
    expect(page.locator("#strokes li").first).to_contain_text("undone")


def test_strokes_outlast_a_dropped_connection_and_a_reload_and_come_once(recorder):
    page = recorder.page

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/events?*", lose_the_answer)
    recorder.hand.draw(LINE)
    recorder.hand.draw([(x + 100, y) for x, y in LINE])
    recorder.expect_state("trouble")
    page.reload()
    page.get_by_role("button", name="Start drawing").click()
    assert recorder.inked(500, 290)
    page.unroute_all(behavior="wait")
    assert len(recorder.strokes()) == 2


def test_a_saved_stroke_survives_killing_the_server_and_the_next_waits_for_it(recorder, server):
    recorder.hand.draw(LINE)
    saved = recorder.strokes()
    assert "Traceback" not in server.kill()
    recorder.hand.draw(LINE[:4])
    expect(recorder.page.locator("#status")).to_contain_text("kept in this browser")
    server.start()
    first, second = recorder.strokes()
    assert ([first], len(second["x"])) == (saved, 5)


def test_a_full_disk_is_said_plainly_and_loses_nothing(recorder, server):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux, to limit a running server's files")
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1024, usual[1]))
    recorder.hand.draw(LINE)
    expect(recorder.page.locator("#status")).to_contain_text("full")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
    assert len(recorder.strokes()) == 1


def test_collecting_prompts_each_class_in_turn_and_labels_by_the_prompt(server, open_page):
    number = next(_children)
    page = open_page(f"{server.url}/collect")
    driving.press(page, "All or none")
    for name in ("2. Single vertical", "15. Spiral"):
        page.get_by_label(name).first.check()
    page.get_by_label("Child's code").fill("ADULT")
    page.get_by_label("Examples of each").fill("1")
    driving.submit(page, "Start collecting")
    expect(page.locator("body[data-ready] h1")).to_contain_text("2. Single vertical")
    hand = driving.Hand(page)
    hand.draw(LINE)
    expect(page.locator("h1")).to_contain_text("15. Spiral")
    hand.draw(LINE)
    driving.submit(page, "Finish")
    expect(page.locator("#strokes li")).to_have_count(2)
    given = [(s["author_kind"], s["class_id"]) for s in server.strokes(number)]
    assert given == [("prompt", 2), ("prompt", 15)]


@pytest.fixture
def collecting(server, open_page):
    """Collect, asking for one vertical line and then one horizontal."""
    number = next(_children)
    asked = {"code": "ADULT", "classes": [make.VERTICAL, make.HORIZONTAL], "each": 1}
    path = server.http.post("/api/collections", json=asked).json()["go"]
    page = open_page(server.url + path, has_touch=True)
    expect(page.locator("body[data-ready] h1")).to_contain_text("vertical")
    return Recorder(server, page, number)


def test_no_palm_moves_the_prompt_on_or_takes_its_label(collecting):
    page, hand = collecting.page, collecting.hand
    page.touchscreen.tap(800, 500)
    # A hand that slides, and lifts just as its pen lands.
    page.evaluate(
        FIRE
        + """for (const [type, x] of [["down", 800], ["move", 860], ["up", 860]])
            fire(type, { pointerType: "touch", pointerId: 5, clientX: x, clientY: 500 });
        for (const [type, y] of [["down", 200], ["move", 400], ["up", 400]])
            fire(type, { clientX: 400, clientY: y });"""
    )
    expect(page.locator("h1")).to_contain_text("horizontal")
    hand.touch("Start", (800, 500))
    hand.touch("Move", (900, 500))
    hand.touch("End")
    counted = [(s["pointer"], s["class_id"]) for s in collecting.strokes() if not s["left_out"]]
    assert counted == [("pen", make.VERTICAL)]


def test_a_finger_collects_too_and_undo_asks_again(collecting):
    for kind, points in [("Start", LINE[:1]), ("Move", LINE[-1:]), ("End", [])]:
        collecting.hand.touch(kind, *points)
    expect(collecting.page.locator("h1")).to_contain_text("horizontal")
    collecting.page.get_by_label("Undo").tap()
    expect(collecting.page.locator("h1")).to_contain_text("vertical")


def test_near_the_pen_a_fingers_tap_undoes_and_a_palm_does_not(recorder):
    recorder.hand.draw(LINE)
    recorder.hand.draw(LINE[:3])
    recorder.page.evaluate(
        FIRE
        + """for (const width of [160, 20]) {
            fire("move", { buttons: 0 });
            for (const type of ["down", "up"])
                fire(type, { pointerType: "touch", pointerId: 5, width }, "#undo");
        }"""
    )
    assert [stroke["left_out"] for stroke in recorder.strokes()] == [None, "undone"]


def test_turning_the_tablet_keeps_all_ink_in_sight_and_in_its_place(server, open_page):
    number, screen = next(_children), {"screen_width_mm": 230, "screen_height_mm": 160}
    path = server.new_recording(f"C{number}", **screen)
    page = open_page(server.url + path, driving.TABLET, user_agent=IPAD, has_touch=True)
    recorder = Recorder(server, page, number)

    def turn(width, height):
        page.set_viewport_size({"width": width, "height": height})
        canvas = page.locator("canvas")
        expect(canvas).to_have_attribute("width", f"{canvas.bounding_box()['width']:.0f}")

    def scale():
        with Study(server.path) as study:
            return describe_page(get_drawing(study, number))["mm_per_unit"]

    recorder.hand.draw([(300, 900), (300, 1000)])
    turn(1180, 820)  # the page slides up, and the line ends 24 px above the window's foot
    left = page.locator("canvas").bounding_box()["x"]
    assert recorder.inked(left + 300, 790)
    recorder.hand.draw([(left + 300, 796), (left + 1050, 796)])
    first, second = recorder.strokes()
    assert math.dist(*((s["x"][i], s["y"][i]) for s, i in [(first, -1), (second, 0)])) < 1
    assert scale()

    recorder.hand.draw([(left + 20, 400), (left + 20, 500)])
    turn(820, 1180)  # now the ink is too wide, and shrinks
    assert recorder.inked(815, 1000 * 820 / 1030)
    recorder.hand.draw([(410, 100), (410, 200)])
    assert recorder.strokes()[-1]["x"][0] == pytest.approx(535, abs=1)
    assert scale() is None


def test_an_old_ipad_saves_each_sample_once_and_stays_out_of_full_screen(server, open_page):
    number = next(_children)
    page = open_page(server.url, user_agent=IPAD, has_touch=True)
    page.add_init_script("delete AbortSignal.timeout; delete Navigator.prototype.wakeLock")
    page.goto(server.url + server.new_recording(f"C{number}"))
    recorder = Recorder(server, page, number)
    page.evaluate(
        FIRE
        + """const at = (i) => ({ clientX: 400, clientY: 200 + 5 * i, timeStamp: 9 + 4 * i });
        fire("down", at(0));
        for (let i = 4; i <= 40; i += 4) {
            const batch = [3, 2, 1, 0].map((back) => make("move", at(i - back)));
            for (const _ of "12") fire("move", { ...at(i), coalescedEvents: batch });
        }
        fire("up", at(41));"""
    )
    [stroke] = recorder.strokes()
    assert stroke["y"] == [200 + 5 * i for i in range(42)]
    assert stroke["t"] == pytest.approx([stroke["t"][0] + 4 * i for i in range(42)])
    assert page.evaluate("document.fullscreenElement") is None


def test_a_stroke_under_the_pen_is_not_called_saved(recorder):
    recorder.hand.draw(LINE, lift=False)
    recorder.expect_state("saving")
    recorder.hand.pen("Released", *LINE[-1])
    assert len(recorder.strokes()) == 1


def test_a_deleted_page_says_so_and_lets_an_adult_out(recorder, server):
    server.http.delete(f"/api/drawings/{recorder.number}")
    expect(recorder.page.locator("#gone")).to_be_visible()
    assert "Saved" not in recorder.page.inner_text("body")
    driving.open_adult_menu(recorder.page)
    driving.submit(recorder.page, "Finish")
    assert recorder.page.url == f"{server.url}/"


def test_a_page_left_open_overnight_offers_and_takes_the_new_day(server, open_page):
    child = server.http.post("/api/children", json={"code": "NIGHT"}).json()["go"]
    page, tomorrow = open_page(server.url + child), datetime.now() + timedelta(days=1)
    page.clock.set_fixed_time(tomorrow)
    driving.press(page, "Record a drawing")
    driving.submit(page, "Start")
    with Study(server.path) as study:
        assert get_drawing(study, next(_children))["date"] == str(tomorrow.date())
