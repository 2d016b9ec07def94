"""One set of steps for the stock Chromium and the stock Firefox, through Selenium."""

import os
import shutil
import time

import pytest
from support import need

PATIENCE = 180  # seconds: the other tests may have the cores
PROGRAMS = {
    "chromium": (["chromium", "chromium-browser"], "chromedriver"),
    "firefox": (["firefox-esr", "firefox"], "geckodriver"),
}


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("COURSE_TEST_ALL") else pytest.skip)(f"needs {names[0]}")
    return found


def _start(name, downloads):
    """Neither can look up a host, so a page that needed one would fail."""
    webdriver = need("selenium.webdriver")
    browsers, driver = PROGRAMS[name]
    if name == "chromium":
        options = webdriver.ChromeOptions()
        flags = ["headless", "disable-gpu", "disable-quic", "disable-component-update"]
        flags += ["disable-background-networking", "disable-dev-shm-usage"]
        flags += ["host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        flags += ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        for flag in flags:
            options.add_argument(f"--{flag}")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        start, service = webdriver.Chrome, webdriver.ChromeService
    else:
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        for preference, value in {
            "browser.download.dir": str(downloads),
            "browser.download.folderList": 2,
            "browser.download.alwaysOpenPanel": False,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "network.dns.disabled": True,
        }.items():
            options.set_preference(preference, value)
        start, service = webdriver.Firefox, webdriver.FirefoxService
    options.binary_location, options.enable_bidi = _program(*browsers), True
    return start(options, service(_program(driver)))


class Reader:
    """Someone at a browser. Elements are named by CSS selectors."""

    def __init__(self, name, downloads):
        self.name, self.downloads, self.errors = name, downloads, []
        self.driver = _start(name, downloads)
        self.driver.set_script_timeout(PATIENCE * 5)
        self.driver.script.add_javascript_error_handler(
            lambda error: self.errors.append(error.text)
        )

    def open(self, address, width=1280):
        size = {"width": width, "height": 800}
        window = self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=window, viewport=size)
        self.driver.get(address)
        self.run("document.documentElement.style.scrollBehavior = 'auto'")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert not self.errors
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.1)
        return result

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        return self.wait(lambda: [found for found in self.all(selector) if found.is_displayed()])[0]

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def click(self, selector):
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
        element.click()

    def focus(self, selector):
        self.run("arguments[0].focus()", self.find(selector))

    def press(self, *keys):
        """Each is text to type, or names such as "ESCAPE" and "SHIFT+ENTER"."""
        from selenium.webdriver import ActionChains, Keys

        actions = ActionChains(self.driver)
        for key in keys:
            if key.split("+")[0] in vars(Keys):
                *held, last = (getattr(Keys, name, name) for name in key.split("+"))
            else:
                held, last = [], key.replace("\n", Keys.ENTER)
            for modifier in held:
                actions.key_down(modifier)
            actions.send_keys(last)
            for modifier in held:
                actions.key_up(modifier)
        actions.perform()

    def is_in_view(self, element):
        """All of it is on the screen, and nothing covers its middle."""
        return self.run(
            """const box = arguments[0].getBoundingClientRect();
            const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
            return box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth
                && arguments[0].contains(top)""",
            element,
        )

    def download(self, selector):
        for old in self.downloads.iterdir():
            old.unlink()
        self.click(selector)

        def finished():
            files = list(self.downloads.iterdir())
            return [file.suffix for file in files] == [".ipynb"] and files[0].stat().st_size

        self.wait(finished)
        return next(self.downloads.iterdir())
