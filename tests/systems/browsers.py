"""Firefox and WebKit under Selenium, with the few moves that the checks need."""

import os
import shutil
import subprocess
from base64 import b64decode
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.wait import WebDriverWait

from tests.web.driving import LAPTOP

PATIENCE_SECONDS = 45
PAPERS = {"A4": (21.0, 29.7), "Letter": (21.59, 27.94)}  # in cm
# geckodriver itself turns off updates, telemetry and the like.
QUIET_FIREFOX = {
    "browser.region.network.url": "",
    "browser.safebrowsing.provider.mozilla.updateURL": "",
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.dns.forceResolve": "127.0.0.1",
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
}
HEAR_FAULTS = """window.faults ??= [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));"""


def program(name):
    found = shutil.which(name)
    assert found, f"{name} is not on the PATH; see docs/contributing.md"
    return found


class Browser:
    def __init__(self, driver):
        self.driver = driver
        driver.set_window_size(LAPTOP["width"], LAPTOP["height"] + 100)

    def until(self, condition, what=""):
        stale = [StaleElementReferenceException]
        waiting = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.3, stale)
        return waiting.until(lambda _: condition(), what)

    def open(self, url):
        self.driver.get(url)
        self.driver.execute_script(HEAR_FAULTS)

    def faults(self):
        return self.driver.execute_script("return window.faults ?? []")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector), selector)[0]

    def shows(self, selector, words):
        self.until(lambda: any(words in each.text for each in self.all(selector)), words)

    def press(self, name):
        """Click the button or link on show that has just this name."""

        def named():
            path = f"(//a | //button)[normalize-space() = '{name}']"
            return [e for e in self.driver.find_elements(By.XPATH, path) if e.is_displayed()]

        self.until(named, name)[0].click()

    def type(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def choose_files(self, selector, *paths):
        self.find(selector).send_keys("\n".join(map(str, paths)))

    def draw(self, points, pointer):
        hand = ActionBuilder(self.driver, mouse=PointerInput(pointer, pointer), duration=10)
        first, *rest = ((round(x), round(y)) for x, y in points)
        hand.pointer_action.move_to_location(*first).pointer_down()
        for point in rest:
            hand.pointer_action.move_to_location(*point)
        hand.pointer_action.pointer_up()
        hand.perform()

    def photograph(self, name):
        """Save the window for a person to look at, if SHOTS names a folder."""
        if folder := os.environ.get("SHOTS"):
            self.driver.save_screenshot(f"{folder}/{type(self).__name__}-{name}.png")


class Firefox(Browser):
    pointers = ("mouse", "touch")  # its driver has no pen

    def __init__(self):
        options = webdriver.FirefoxOptions()
        options.binary_location = program("firefox-esr")
        options.accept_insecure_certs = True  # the studio's own, for tablets
        options.add_argument("--headless")
        for name, value in QUIET_FIREFOX.items():
            options.set_preference(name, value)
        service = webdriver.FirefoxService(program("geckodriver"))
        super().__init__(webdriver.Firefox(options, service))

    def print(self, server, path, paper, to):
        self.open(server.url + path)
        options = PrintOptions()
        options.page_width, options.page_height = PAPERS[paper]
        to.write_bytes(b64decode(self.driver.print_page(options)))


class WebKit(Browser):
    """Safari's engine, in GTK's small browser, which makes no requests of its own."""

    pointers = ("mouse",)

    def __init__(self):
        options = webdriver.WebKitGTKOptions()
        options.accept_insecure_certs = True
        service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
        super().__init__(webdriver.WebKitGTK(options=options, service=service))

    def print(self, server, path, paper, to):
        """Its driver cannot print, so Debian's Python asks the engine itself."""
        secret = server.address.partition("?")[2]
        line = ["/usr/bin/python3", "-I", Path(__file__).with_name("print_in_webkit.py")]
        given = f"{server.url}{path}{'&' if '?' in path else '?'}{secret}"
        subprocess.run([*line, paper, to], input=given, text=True, check=True, timeout=300)
