"""The recorder's known traps, and that nothing drawn is lost, in a real browser."""

import itertools

import pytest
from playwright.sync_api import expect

from tests.study import making as make
from tests.web import driving

LINE = [(400, 200 + 30 * step) for step in range(8)]
_children = itertools.count(1)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = driving.Server(tmp_path_factory.mktemp("recorder") / "test.study")
    yield running
    assert "Traceback" not in running.kill()


class Recorder:
    def __init__(self, server, page, number):
        self.server, self.page, self.number = server, page, number
        self.hand = driving.start_drawing(page)

    def expect_state(self, state):
        expect(self.page.locator("#status")).to_have_attribute("data-state", state)

    def strokes(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.expect_state("saved")
        return self.server.strokes(self.number)

    def inked(self, x, y):
        script = """([x, y]) => { const c = document.querySelector("canvas");
            const box = c.getBoundingClientRect();
            const pixel = c.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1);
            return pixel.data[3] > 0; }"""
        return self.page.evaluate(script, [x, y])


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
