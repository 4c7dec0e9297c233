"""The preview page, end to end in headless Chromium."""
import http.server
import json
import math
import os
import re
import subprocess
import threading

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver.support.select import Select

from support import ROOT, wait_until
from support.browser import Page, start_chromium
from support.pictures import decode

BOX = """{
    "output":  { "width": 800, "height": 600 },
    "camera": {"position": [0, 0, 4],   "fov": 40},
    "background": {"color": "#204060"},
    "objects": [ {"shape": "box", "material": {"type": "unlit", "color": "#ff0000"}} ]
}"""
SMALL = {**json.loads(BOX), "output": {"width": 96, "height": 64}}
RIGHT_HALF = {"min": [400, 0], "max": [800, 600]}
MARKUP = "<img src=x onerror=window.injected=1>"


@pytest.fixture(scope="module")
def chromium():
    driver = start_chromium()
    yield driver
    driver.quit()


@pytest.fixture
def new_page(chromium):
    pages = []

    def make(**settings):
        pages.append(Page(chromium, **settings))
        return pages[-1]

    yield make
    errors = pages[-1].script_errors()
    for page in reversed(pages):
        page.close()
    assert errors == []


@pytest.fixture
def page(new_page, server):
    return new_page().open(server.url)


@pytest.fixture
def behind_prefix():
    """Gives the address of a proxy that offers a server under /tools/blitd/ and nowhere else."""
    prefix = "/tools/blitd"
    strays = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def forward(self):
            if not self.path.startswith(prefix + "/"):
                strays.append(self.path)
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
            reply = proxy.target.request(self.command, self.path[len(prefix):], body, headers=self.headers)
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(reply.body)

        do_GET = do_POST = forward

    def address_of(target):
        proxy.target = target
        return f"http://127.0.0.1:{proxy.server_port}{prefix}/"

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        yield address_of
        proxy.shutdown()
    assert strays == []


def exported(page, button):
    page.find(button).click()
    wait_until(page.find("#export-dialog").is_displayed, "the dialog")
    return page.find("#export-text").get_property("value")


def test_every_example_shows_with_no_assets_folder(page):
    names = sorted(path.stem for path in (ROOT / "scenes").glob("*.json"))
    assert names and sorted(card.get_attribute("value") for card in page.find_all("#gallery button")) == names
    for name in names:
        page.click(f"#gallery button[value='{name}']")
        assert page.text == (ROOT / "scenes" / f"{name}.json").read_text()
        assert page.find("#notice").text == "", name
        assert page.pixels().std() > 5, name
    wait_until(lambda: len(page.find_all("#gallery img, #gallery small")) == len(names), "the thumbnails")
    assert page.find_all("#gallery small") == []


def test_the_picture_and_its_timings_follow_the_text(page, render):
    assert np.array_equal(page.type(BOX).pixels(), render(BOX))
    assert re.search(r"draw [\d.]+ ms.*800 × 600", page.find("#timings").get_property("textContent"))


def test_errors_stand_at_their_lines_and_leave_when_mended(page):
    errors = page.type(BOX.replace('"fov"', '"fow"').replace('"box"', '"bax"')).errors()
    assert sorted(errors) == [3, 5]
    assert '"fov"' in errors[3] and '"box"' in errors[5]
    errors = page.type(BOX.replace('"#204060"}', '"#204060",}')).errors()
    assert list(errors) == [4] and "comma" in errors[4]
    assert page.type(BOX).errors() == {} and not page.find("#notice").is_displayed()


def test_users_text_stays_text(page):
    page.type({MARKUP: 1, "effects": [{"type": MARKUP}, {"type": "fog", "color": MARKUP}]})
    assert page.find("#effects h3").text == MARKUP
    page.type({"objects": [{"model": MARKUP}]})
    assert MARKUP in page.errors()[4]
    assert page.find_all("img[src=x]") == [] and page.script("return window.injected") is None


def test_dragging_orbits_and_keeps_the_layout(page, render):
    page.type(BOX).drag((-225, 0))  # 0.4 degrees a pixel
    assert page.text == BOX.replace("[0, 0, 4]", "[4, 0, 0]").replace("40}", '40, "target": [0, 0, 0]}')
    assert np.array_equal(page.pixels(), render(page.text))


def test_panning_follows_the_pointer_and_the_wheel_zooms(page):
    page.type(BOX).drag((100, 0), "right")
    metres = 100 * 2 * 4 * math.tan(math.radians(20)) / page.find("#picture").size["height"]
    assert page.scene["camera"]["target"] == pytest.approx([-metres, 0, 0], abs=0.01)
    page.after_change(lambda: page.mouse("mouseWheel", (0, 0), "none", deltaX=0, deltaY=-693))
    assert page.scene["camera"]["position"][2] == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize("camera", [{}, {"projection": "orthographic"}, {"orbit": {"azimuth": 200}},
                                    {"rvec": [2.8, 0, 0], "tvec": [0, 0, 4]}])
def test_a_drag_starts_from_where_the_server_put_the_camera(page, camera):
    before = page.type({**SMALL, "camera": camera}).pixels()
    after = page.drag((1, 0)).pixels()
    assert page.errors() == {}
    assert (np.abs(before.astype(int) - after).max(axis=2) > 128).mean() < 0.01


def test_drags_ask_for_small_frames_one_at_a_time_and_the_newest_wins(page):
    page.type({**json.loads(BOX), "comment": "mine"})
    page.script("window.rendered = []; window.gate = new Promise((open) => (window.openGate = open))")
    page.mouse("mousePressed", (0, 0))
    for x in range(10, 60, 10):
        page.mouse("mouseMoved", (x, 0))
    page.script("window.openGate()")
    newest = pytest.approx(-4 * math.sin(math.radians(20)), abs=0.001)

    def mine():
        texts = page.script("return window.rendered.filter((body) => typeof body === 'string')")
        return [scene for scene in map(json.loads, texts) if scene.get("comment") == "mine"]

    wait_until(lambda: mine() and mine()[-1]["camera"]["position"][0] == newest, "the newest pose")
    assert len(mine()) <= 2 and all(scene["output"]["width"] < 800 for scene in mine())
    page.mouse("mouseReleased", (50, 0))
    assert page.settle().pixels().shape[:2] == (600, 800)
    assert page.script("return window.mostInFlight") == 1


@pytest.mark.parametrize("place",
                         [{"mask": {"shapes": [{"type": "rect", **RIGHT_HALF}]}}, {"rect": RIGHT_HALF}],
                         ids=["mask", "rect"])
def test_small_frames_scale_what_is_measured_in_pixels(page, place):
    page.type({**json.loads(BOX), "effects": [{"type": "overlay", "color": "#00ff00", **place}]})
    page.mouse("mousePressed", (0, 0))
    page.mouse("mouseMoved", (5, 0))
    wait_until(lambda: 0 < page.find("#picture").get_property("naturalWidth") < 800, "a small frame")
    green = page.pixels()[0, :, 1] == 255
    assert green.mean() == pytest.approx(0.5, abs=0.01) and green[-1]


def test_touch_orbits_and_pinches_on_a_phone(new_page, server):
    page = new_page(size=(390, 844), touch=True).open(server.url).type(SMALL | {"camera": {
        "orbit": {"azimuth": 0, "elevation": 0, "distance": 4}}})
    assert page.script("return document.documentElement.scrollWidth") == 390

    def gesture(start, end):
        page.touch("touchStart", *start)
        page.touch("touchMove", *end)
        page.touch("touchEnd")

    page.after_change(lambda: gesture([(0, 0)], [(-50, 25)]))
    assert page.scene["camera"]["orbit"] == {"azimuth": 20, "elevation": 10, "distance": 4}
    page.after_change(lambda: gesture([(-30, 0), (30, 0)], [(-60, 0), (60, 0)]))
    assert page.scene["camera"]["orbit"]["distance"] == pytest.approx(2, abs=0.01)
    page.click("#tabs [value=effects]")
    assert page.find("#add-effect").is_displayed() and not page.find("#editor").is_displayed()


def add_effect(page, name):
    Select(page.find("#add-effect")).select_by_value(name)
    return page.settle()


def test_the_effect_panel_edits_the_stack(page, render):
    add_effect(add_effect(page.type(BOX), "fog"), "gaussian_blur")
    page.set_input("[type=range][aria-label=Sigma]", 3).set_input("[type=color][aria-label=Color]", "#00ff00")
    page.click(".effect [aria-label='Apply later']").click("[aria-label='Enable Fog']")
    assert page.scene["effects"] == [{"type": "gaussian_blur", "sigma": 3},
                                     {"type": "fog", "color": "#00ff00", "enabled": False}]
    assert page.text.startswith(BOX[:-2])
    assert np.array_equal(page.pixels(), render(page.text))
    page.click("[aria-label='Remove Fog']").click("[aria-label='Reset Sigma']")
    assert page.scene["effects"] == [{"type": "gaussian_blur"}]


def test_switching_a_mode_drops_the_keys_of_the_old_one(page):
    page.type(SMALL | {"effects": [{"type": "fog", "start": 1, "end": 9}]})
    page.set_input("select[aria-label=Mode]", "exponential")
    assert page.scene["effects"] == [{"type": "fog", "mode": "exponential"}]
    assert page.find_all("[aria-label=Start]") == []
    page.set_input("[type=number][aria-label=Density]", 0.5)
    assert page.scene["effects"][0]["density"] == 0.5 and page.errors() == {}


def test_every_effect_can_be_added(page, server):
    names = server.get("/v1/info").json()["effects"]
    assert sorted(option.get_attribute("value") for option in page.find_all("#add-effect [title]")) == names
    for name in names:
        add_effect(page.type(SMALL), name)
        assert page.errors() == {} or name == "lut", name  # which has to be given a file


def test_passes_are_made_visible(page):
    objects = [{"shape": "quad", "position": [x, 0, z]} for x, z in [(-0.6, 0), (0.6, -1)]]
    page.type(SMALL | {"objects": objects})
    near, far, nothing = page.click("#passes [value=depth]").pixels()[32, [35, 58, 0]].tolist()
    assert (near, far, nothing[3]) == ([255, 255, 255, 255], [24, 24, 24, 255], 0)
    first, second = page.click("#passes [value=id]").pixels()[32, [35, 58]].astype(int)
    assert np.abs(first - second).max() > 100
    assert page.click("#passes [value=normal]").pixels()[32, 35, 2] == 255
    assert "pass" not in page.click("#passes [value=color]").scene["output"]


def test_the_time_slider_picks_a_still_of_a_sequence(page):
    fade = {"target": "/background/color", "keys": [[0, "#000000"], [2, "#ffffff"]]}
    page.type(SMALL | {"animations": [fade], "sequence": {"frames": 4, "fps": 2}})
    assert page.find("#time").get_property("max") == "2"
    assert page.set_input("#time", 2).pixels()[0, 0, :3].tolist() == [255, 255, 255]
    page.find("#play").click()
    wait_until(lambda: 0 < page.scene["time"] < 2, "time to run")
    assert page.click("#play").find("#play").get_attribute("aria-pressed") == "false"


def test_a_dropped_photo_becomes_the_background(page, tmp_path):
    Image.new("RGB", (40, 10), (10, 200, 30)).save(tmp_path / "My Photo.PNG")
    pixels = page.type(BOX).after_change(lambda: page.drop(tmp_path / "My Photo.PNG")).pixels()
    assert pixels.shape[:2] == (320, 1280) and pixels[0, 0, :3].tolist() == [10, 200, 30]
    (tmp_path / "model.fbx").write_text("?")
    page.drop(tmp_path / "model.fbx")
    wait_until(lambda: "model.fbx is not" in page.find("#toast").get_property("textContent"), "the refusal")


def test_a_dropped_model_is_framed_and_lit_by_a_dropped_hdr(page, shared):
    model = ROOT / "scenes/assets/teapot.glb"
    alpha = page.after_change(lambda: page.drop(model)).pixels()[..., 3]
    assert 0.05 < (alpha == 255).mean() < 0.6 and alpha[0, 0] == 0
    page.after_change(lambda: page.drop(min(shared.glob("data/**/*.hdr"))))
    assert page.scene["environment"]["image"].startswith("sha256:") and page.errors() == {}
    assert page.pixels()[0, 0, :3].any()


def test_download_gives_the_servers_bytes(page, server, tmp_path):
    page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    page.type(BOX).click("#download")
    wait_until((tmp_path / "frame.png").exists, "the download")
    assert (tmp_path / "frame.png").read_bytes() == server.post("/v1/render", BOX).body


def test_the_curl_command_gives_the_same_picture(new_page, start_server, tmp_path):
    server = start_server("--token", "s3cret")
    asset = min(ROOT.glob("scenes/assets/*.png")).relative_to(ROOT / "scenes")
    page = new_page().open(server.url + "/#token=s3cret")
    page.type(SMALL | {"comment": "it's $HOME `id` JSON", "background": {"image": str(asset)}})
    command = exported(page, "#copy-curl")
    assert "s3cret" not in command
    subprocess.run(["sh", "-ec", command], cwd=tmp_path, check=True,
                   env={**os.environ, "BLITD_TOKEN": "s3cret"})
    assert np.array_equal(decode((tmp_path / "frame.png").read_bytes()), page.pixels())


def test_a_link_brings_the_text_back(page, new_page):
    text = BOX.replace('"output"', '"comment": "naïve 立方体 🧊", "output"')
    page.script("document.querySelector('.CodeMirror').CodeMirror.setValue(JSON.parse(arguments[0]))",
                json.dumps(text))
    link = exported(page.settle(), "#share")
    assert new_page().open(link).text == text
    damaged = new_page().open(link[:-20])
    assert "damaged" in damaged.find("#toast").get_property("textContent")


def test_a_reload_keeps_the_edits(page):
    page.type(BOX).driver.refresh()
    assert page.settle().text == BOX


def test_the_token_is_asked_for_until_it_is_right(new_page, start_server):
    page = new_page()
    page.driver.get(start_server("--token", "right").url)
    wait_until(page.find("#token").is_displayed, "the question")
    page.find("#token").send_keys("wrong\n")
    wait_until(page.find("#token-refused").is_displayed, "the second question")
    page.find("#token").send_keys("right\n")
    assert page.settle().pixels().std() > 5


def test_it_works_behind_a_prefix_with_a_token_in_the_address(new_page, start_server, behind_prefix, render):
    url = behind_prefix(start_server("--token", "a+b/c="))
    page = new_page().open(url + "#token=a+b/c=")
    assert page.driver.current_url == url
    assert np.array_equal(page.type(BOX).pixels(), render(BOX))
    assert exported(page, "#share").startswith(url + "#scene=")
    loaded = page.script("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert loaded and all(name.startswith((url, "blob:")) for name in loaded)
