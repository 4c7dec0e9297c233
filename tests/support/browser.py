"""The preview page in headless Chromium."""
import base64
import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from support import wait_until
from support.pictures import decode

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync"]

# Keeps the scenes that the page asks to have rendered, and the most that were ever in flight.
RECORDER = """
    window.rendered = [];
    window.mostInFlight = 0;
    let inFlight = 0;
    const fetchPlainly = window.fetch;
    window.fetch = async (path, options) => {
        if (path !== "v1/render") return fetchPlainly(path, options);
        window.mostInFlight = Math.max(window.mostInFlight, ++inFlight);
        window.rendered.push(options.body);
        await window.gate;
        return fetchPlainly(path, options).finally(() => inFlight--);
    };
"""


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    driver.set_script_timeout(120)
    return driver


class Page:
    """A tab of its own, so that it shares no session storage."""

    def __init__(self, driver, size=(1440, 900), touch=False):
        self.driver = driver
        self.opener = driver.current_window_handle
        driver.switch_to.new_window("tab")
        self.devtools("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                      deviceScaleFactor=1, mobile=touch)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=touch)
        self.devtools("Page.addScriptToEvaluateOnNewDocument", source=RECORDER)

    def close(self):
        self.driver.close()
        self.driver.switch_to.window(self.opener)

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def open(self, url):
        self.driver.get(url)
        return self.settle()

    def settle(self):
        """Waits until the picture, or the error, is that of the text."""
        wait_until(lambda: self.find("#stage").get_attribute("aria-busy") == "false", "the page's picture")
        return self

    @property
    def text(self):
        return self.script("return document.querySelector('.CodeMirror').CodeMirror.getValue()")

    @property
    def scene(self):
        return json.loads(self.text)

    def type(self, scene):
        text = scene if isinstance(scene, str) else json.dumps(scene, indent=2)
        self.script("document.querySelector('.CodeMirror').CodeMirror.setValue(arguments[0])", text)
        return self.settle()

    def click(self, selector):
        self.find(selector).click()
        return self.settle()

    def set_input(self, selector, value):
        self.script("""const [input, value] = arguments;
                       input.value = value;
                       for (const type of ["input", "change"]) input.dispatchEvent(new Event(type));""",
                    self.find(selector), value)
        return self.settle()

    def pixels(self):
        return decode(base64.b64decode(self.script("""
            const reader = new FileReader();
            reader.readAsDataURL(await (await fetch(document.getElementById("picture").src)).blob());
            await new Promise((done) => (reader.onload = done));
            return reader.result.split(",")[1];""")))

    def errors(self):
        """The editor's error notes by line number."""
        return dict(self.script("""
            const notes = [];
            document.querySelector(".CodeMirror").CodeMirror.eachLine((line) => {
                for (const widget of line.widgets ?? [])
                    notes.push([line.lineNo() + 1, widget.node.textContent]);
            });
            return notes;"""))

    def _point(self, offset):
        box = self.script("return document.getElementById('viewport').getBoundingClientRect()")
        return {"x": box["x"] + box["width"] / 2 + offset[0], "y": box["y"] + box["height"] / 2 + offset[1]}

    def mouse(self, kind, offset, button="left", **more):
        """Sends a mouse event at an offset from the middle of the picture."""
        buttons = {"none": 0, "left": 1, "right": 2}[button]
        self.devtools("Input.dispatchMouseEvent", type=kind, button=button, buttons=buttons, clickCount=1,
                      **self._point(offset), **more)

    def touch(self, kind, *offsets):
        self.devtools("Input.dispatchTouchEvent", type=kind,
                      touchPoints=[{"id": i, **self._point(offset)} for i, offset in enumerate(offsets)])

    def drop(self, *paths):
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.devtools("Input.dispatchDragEvent", type=kind, data=data, **self._point((0, 0)))

    def after_change(self, action):
        """Does something that edits the scene in its own time, and waits for the picture."""
        before = self.text
        action()
        wait_until(lambda: self.text != before, "the scene to change")
        return self.settle()

    def drag(self, offset, button="left"):
        def gesture():
            self.mouse("mousePressed", (0, 0), button)
            self.mouse("mouseMoved", offset, button)
            self.mouse("mouseReleased", offset, button)
        return self.after_change(gesture)

    def script_errors(self):
        """Uncaught exceptions and breaches of the page's security policy since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] == "SEVERE" and entry["source"] != "network"]
