"""The preview page in a headless browser: Chromium, or Firefox for what needs no DevTools."""
import base64
import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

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

# The gallery asks for a thumbnail when it comes into view, and a test would then wait behind it.
NO_THUMBNAILS = "window.IntersectionObserver = class { observe() {} };"
# Firefox keeps no log for WebDriver, so each document gets one once it has loaded.
ERROR_LOG = """
    if (window.faults) return;
    window.faults = [];
    for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
        addEventListener(type, (event) => window.faults.push(`${type}: ${event.message ?? event.reason}`));
"""
CODE = "document.querySelector('.CodeMirror').CodeMirror"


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

    def __init__(self, driver, size=(1440, 900), touch=False, thumbnails=False):
        self.driver = driver
        self.opener = driver.current_window_handle
        driver.switch_to.new_window("tab")
        self.is_chromium = driver.name != "firefox"
        if not self.is_chromium:
            driver.set_window_size(*size)
            self.earlier_errors = []
            self.script(ERROR_LOG)
            return
        self.devtools("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                      deviceScaleFactor=1, mobile=touch)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=touch)
        self.devtools("Page.addScriptToEvaluateOnNewDocument",
                      source=RECORDER + ("" if thumbnails else NO_THUMBNAILS))

    def close(self):
        self.driver.close()
        self.driver.switch_to.window(self.opener)

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def script(self, source, *arguments):
        return self.driver.execute_script(f"return (async () => {{ {source} }})()", *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def navigate(self, url=None):
        """Goes to an address, or reloads, and keeps the errors of the document that it leaves."""
        if not self.is_chromium:
            self.earlier_errors = self.script_errors()
        if url:
            self.driver.get(url)
        else:
            self.driver.refresh()
        if not self.is_chromium:
            self.script(ERROR_LOG)
        return self

    def open(self, url):
        return self.navigate(url).settle()

    def reload(self):
        return self.navigate().settle()

    def settle(self):
        """Waits until the picture, or the error, is that of the text."""
        wait_until(lambda: self.find("#stage").get_attribute("aria-busy") == "false", "the page's picture")
        return self

    @property
    def text(self):
        return self.script(f"return {CODE}.getValue()")

    @property
    def scene(self):
        return json.loads(self.text)

    def type(self, scene):
        text = scene if isinstance(scene, str) else json.dumps(scene, indent=2)
        self.script(f"{CODE}.setValue(JSON.parse(arguments[0]))", json.dumps(text))
        return self.settle()

    def click(self, selector):
        self.find(selector).click()
        return self.settle()

    def actions(self):
        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        """Types wherever the focus is."""
        self.actions().send_keys(*keys).perform()
        return self

    def shortcut(self, key):
        self.actions().key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()
        return self.settle()

    def put_cursor_after(self, text):
        self.script(f"{CODE}.focus(); {CODE}.setCursor({CODE}.posFromIndex(arguments[0]))",
                    self.text.index(text) + len(text))
        return self

    @property
    def cursor_line(self):
        return self.script(f"return {CODE}.getLine({CODE}.getCursor().line)")

    @property
    def toast(self):
        return self.find("#toast").get_property("textContent")

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)
        return self.settle()

    def exported(self, button):
        """The text that a button of the header offers."""
        self.find(button).click()
        wait_until(self.find("#export-dialog").is_displayed, "the dialog")
        text = self.find("#export-text").get_property("value")
        self.find("#export-dialog button").click()
        return text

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

    def open_files(self, *paths):
        """Chooses files with Open, or drops them if there is a folder, and gives what the page then says."""
        self.script("document.getElementById('toast').replaceChildren()")
        if any(path.is_dir() for path in paths):
            self.drop(*paths)
        else:
            self.find("#file-picker").send_keys("\n".join(map(str, paths)))
        message = wait_until(lambda: self.toast, "the files to be taken or refused")
        self.settle()
        return message

    def after_change(self, action):
        """Does something that edits the scene in its own time, and waits for the picture."""
        before = self.text
        action()
        wait_until(lambda: self.text != before, "the scene to change")
        return self.settle()

    def drag(self, offset, button=0):
        gesture = self.actions().move_to_element(self.find("#picture"))
        gesture.w3c_actions.pointer_action.pointer_down(button).move_by(*offset).pointer_up(button)
        return self.after_change(gesture.perform)

    def click_picture(self, u, v):
        """Clicks at shares of the picture's width and height."""
        picture = self.find("#picture")
        x, y = round((u - 0.5) * picture.size["width"]), round((v - 0.5) * picture.size["height"])
        self.actions().move_to_element_with_offset(picture, x, y).click().perform()

    def script_errors(self):
        """Uncaught exceptions and breaches of the page's security policy since the last call."""
        if not self.is_chromium:
            errors, self.earlier_errors = self.earlier_errors, []
            return errors + self.script("return window.faults.splice(0)")  # fails if navigate() was bypassed
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] == "SEVERE" and entry["source"] != "network"]
