"""A real studio in its own process, a real browser, and a pen and fingers to draw in it with."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from scribblescope.web.app import create_app
from scribblescope.web.door import Door

PATIENCE_MS = 120_000  # a loaded machine must not fail a test
PHONE = {"width": 390, "height": 844}
LAPTOP = {"width": 1366, "height": 768}
TABLET = {"width": 820, "height": 1180}
DEVICE = {"ignore_https_errors": True, "has_touch": True}
LAN = ("--lan-address", "127.0.0.1")
LINE = [(400, 200 + 30 * step) for step in range(8)]
# For input whose timing matters, or that Chromium itself would never send.
FIRE = """const make = (type, { timeStamp, ...details }) => {
    const usual = { pointerType: "pen", buttons: type === "up" ? 0 : 1, bubbles: true };
    const event = new PointerEvent(`pointer${type}`, { ...usual, ...details });
    return timeStamp ? Object.defineProperty(event, "timeStamp", { value: timeStamp }) : event;
};
const fire = (type, details, on = "canvas") =>
    document.querySelector(on).dispatchEvent(make(type, details));
"""

_servers = {}


def in_process(studio):
    """A client that has been let in as the owner."""
    client = TestClient(create_app(studio), "http://127.0.0.1:8765")
    client.get(Door(studio.keys).address(8765), follow_redirects=False)
    return client


def admit(context, url):
    """Let a browser in as the owner of the studio that `url` is a page of, if there is one."""
    if server := _servers.get("/".join(url.split("/")[:3])):
        context.request.get(server.address, max_redirects=0)


class Server:
    """`scribblescope serve` on loopback. After `kill`, `start` brings it back on the same port.

    `address` is the secret one that it printed, `url` is its origin, and `http` is its owner.
    """

    def __init__(self, path, *options, **popen):
        self.path, self.port = path, 0
        self.env = os.environ | {"XDG_STATE_HOME": f"{path}-keys"}
        self._options, self._popen = options, {"env": self.env} | popen
        self.start()

    def start(self, *, as_before=True):
        line = [sys.executable, "-m", "scribblescope", "serve", self.path, "--no-browser"]
        line += ["--port", str(self.port), *(self._options if as_before else ())]
        self.process = subprocess.Popen(line, stderr=subprocess.PIPE, text=True, **self._popen)
        said = ""
        while not (found := re.search(r"http://127.0.0.1:(\d+)/\S+", said)):
            said += self.process.stderr.readline()
            assert self.process.poll() is None, said + self.process.stderr.read()
        self.address, self.port = found[0], int(found[1])
        self.url = f"http://127.0.0.1:{self.port}"
        _servers[self.url] = self
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self.http.get(self.address)

    def kill(self):
        """End the process with no chance to tidy up, and give what it wrote to its window."""
        self.http.close()
        self.process.kill()
        return self.process.communicate()[1]

    def new_recording(self, code="C1", **visit):
        """Add a child with a blank page, and give the recorder's path."""
        child = self.http.post("/api/children", json={"code": code}).json()["go"]
        answer = self.http.post(f"/api{child}/recordings", json={"date": "2024-06-15", **visit})
        return answer.json()["go"]

    def join_link(self):
        return re.search(r"<code>(https://[^<]+)", self.http.get("/devices").text)[1]

    def strokes(self, drawing_id=1):
        return self.http.get(f"/api/drawings/{drawing_id}/strokes").json()["strokes"]


@contextmanager
def chromium():
    """The system's Chromium if it is on PATH, else Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        expect.set_options(timeout=PATIENCE_MS)
        yield browser
        browser.close()


def press(page, name):
    """Click the button or link with just this name."""
    exactly = {"name": name, "exact": True}
    page.get_by_role("button", **exactly).or_(page.get_by_role("link", **exactly)).click()


def submit(page, name):
    """Press something that loads a page, and wait until its scripts have run."""
    with page.expect_navigation():
        press(page, name)


def answer_items(page, passed):
    """Answer a person's questions by key until the total shows. Gives the number of presses."""
    form, presses = page.locator("#review"), 0
    expect(page.locator("#review [type=submit]")).to_be_enabled()
    while (step := form.get_attribute("data-step")) != "total":
        answer = "ArrowRight" if form.get_attribute("data-code") in passed else "ArrowLeft"
        page.keyboard.press("1" if step == "class" else answer)
        page.wait_for_selector("#review[aria-busy=false]")
        presses += 1
    return presses


def download(page, name, path):
    with page.expect_download() as started:
        press(page, name)
    started.value.save_as(path)
    return path


def as_upload(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def start_drawing(page):
    if "classes=" not in page.url:  # Collect needs no starting
        page.get_by_role("button", name="Start drawing").click()
    expect(page.locator("#status")).to_have_attribute("data-state", "saved")
    return Hand(page)


def open_adult_menu(page):
    page.locator("#leave").press("Enter")
    words = re.findall(r"(?:press|then) (\w+)", page.locator("#gate p").inner_text())
    for word in words:
        digit = "one two three four five six seven eight nine".split().index(word) + 1  # noqa: SIM905
        page.locator(f"[data-digit='{digit}']").click()


class Recorder:
    """A recorder's page, started, of the drawing with this number."""

    def __init__(self, server, page, number):
        self.server, self.page, self.number = server, page, number
        self.hand = start_drawing(page)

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


class Hand:
    """Input through the browser's own pipeline, so that pages get trusted pointer events."""

    def __init__(self, page):
        self._session = page.context.new_cdp_session(page)

    def pen(self, kind, x, y, *, touching=True, **details):
        """`kind` is Pressed, Moved or Released."""
        buttons = {"button": "left", "buttons": int(kind != "Released"), "force": 0.6}
        message = {"type": f"mouse{kind}", "x": x, "y": y, "pointerType": "pen", "clickCount": 1}
        message |= buttons if touching else {"button": "none", "buttons": 0}
        self._session.send("Input.dispatchMouseEvent", message | details)

    def draw(self, points, *, lift=True, **details):
        for index, (x, y) in enumerate(points):
            pressing = {"force": 0.3 + 0.4 * index / len(points), "tiltX": 20, "tiltY": -10}
            self.pen("Moved" if index else "Pressed", x, y, **pressing | details)
        if lift:
            self.pen("Released", *points[-1], **details)

    def touch(self, kind, *points, radius=12):
        """`kind` is Start, Move, End or Cancel, and `points` are all the fingers still down."""
        size = {"radiusX": radius, "radiusY": radius}
        touches = [{"x": x, "y": y, "id": number, **size} for number, (x, y) in enumerate(points)]
        message = {"type": f"touch{kind}", "touchPoints": touches}
        self._session.send("Input.dispatchTouchEvent", message)
