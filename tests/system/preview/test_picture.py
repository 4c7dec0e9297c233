"""The preview's picture: examples, passes, time, and clicks on it."""
import json
import re
from base64 import b64encode

import numpy as np
import pytest

from support import ROOT, wait_until
from support.gltf import Gltf
from support.preview import BOX, SMALL


def test_every_example_shows_with_no_assets_folder(new_page, server):
    page = new_page(thumbnails=True).open(server.url)
    names = sorted(path.stem for path in (ROOT / "scenes").glob("*.json"))
    assert names and sorted(card.get_attribute("value") for card in page.find_all("#gallery button")) == names
    for name in names:
        page.click(f"#gallery button[value='{name}']")
        assert page.text == (ROOT / "scenes" / f"{name}.json").read_text()
        assert page.find("#notice").text == "", name
        assert page.pixels().std(axis=(0, 1)).max() > 5, name
    wait_until(lambda: len(page.find_all("#gallery img, #gallery small")) == len(names), "the thumbnails")
    assert page.find_all("#gallery small") == []


@pytest.mark.firefox_too
def test_the_picture_and_its_timings_follow_the_text(page, render):
    assert np.array_equal(page.type(BOX).pixels(), render(BOX))
    assert re.search(r"draw [\d.]+ ms.*800 × 600", page.find("#timings").get_property("textContent"))


@pytest.mark.firefox_too
def test_passes_are_made_visible(page):
    objects = [{"shape": "quad", "position": [x, 0, z]} for x, z in [(-0.6, 0), (0.6, -1)]]
    page.type(SMALL | {"objects": objects})
    near, far, nothing = page.click("#passes [value=depth]").pixels()[32, [35, 58, 0]].tolist()
    assert (near, far, nothing[3]) == ([255, 255, 255, 255], [24, 24, 24, 255], 0)
    first, second = page.click("#passes [value=id]").pixels()[32, [35, 58]].astype(int)
    assert np.abs(first - second).max() > 100
    assert page.click("#passes [value=normal]").pixels()[32, 35, 2] == 255
    assert page.click("#passes [value=color]").pixels()[0, 0, :3].tolist() == [0x20, 0x40, 0x60]


@pytest.mark.firefox_too
def test_float_depth_is_shown_beyond_the_reach_of_16_bits(page):
    quads = [{"shape": "quad", "position": [x * depth / 8, 0, 4 - depth], "scale": depth / 10}
             for x, depth in [(-2, 100), (0, 200), (2, 400)]]
    for depth_format in "npy", "tiff":
        output = SMALL["output"] | {"pass": ["color", "depth"], "depth_format": depth_format}
        page.type(SMALL | {"output": output, "objects": quads})
        assert page.click("#passes [value=color]").find("#notice").text == ""
        pixels = page.click("#passes [value=depth]").pixels()
        assert page.find("#notice").text == "" and pixels.shape[:2] == (64, 96) and pixels[0, 0, 3] == 0
        assert pixels[32, [26, 48, 70], 0].tolist() == [255, 24 + 231 // 3, 24]


def test_a_warning_has_the_users_own_words_as_text(page):
    name = "<b>grün 100%25 🧊</b>"
    model = Gltf()
    model.root(mesh=model.mesh())
    document = model.document(uri="data:application/octet-stream;base64," + b64encode(model.data).decode())
    asset = "data:model/gltf+json;base64," + b64encode(
        json.dumps(document | {"extensionsUsed": [name]}).encode()).decode()
    assert name in page.type(SMALL | {"objects": [{"model": asset}]}).find("#notice").text


def test_looking_at_a_pass_leaves_the_scenes_output_alone(page):
    for output in [{"pass": ["color", "depth"]}, {"format": "jpeg", "quality": 70}, None]:
        text = page.type({**SMALL, "output": output and SMALL["output"] | output}).text
        assert page.click("#passes [value=normal]").pixels()[..., 2].max() == 255
        assert page.find("#notice").text == "" and page.text == text
        assert '"pass": "normal"' in page.exported("#copy-curl")
        assert page.click("#passes [value=color]").text == text
    page.type(SMALL | {"output": SMALL["output"] | {"pass": "id"}})
    assert page.find("#passes [aria-pressed=true]").text == "Id"


def test_the_time_slider_picks_a_still_of_a_sequence(page):
    fade = {"target": "/background/color", "keys": [[0, "#000000"], [2, "#ffffff"]]}
    page.type(SMALL | {"animations": [fade], "sequence": {"frames": 4, "fps": 2}})
    assert page.find("#time").get_property("max") == "2"
    assert page.set_input("#time", 2).pixels()[0, 0, :3].tolist() == [255, 255, 255]
    page.find("#play").click()
    wait_until(lambda: 0 < page.scene["time"] < 2, "time to run")
    assert page.click("#play").find("#play").get_attribute("aria-pressed") == "false"


@pytest.mark.firefox_too
@pytest.mark.parametrize("slider", ["#time", "[type=range][aria-label=Sigma]"], ids=["time", "effect"])
def test_a_slider_that_is_let_go_where_it_started_gives_a_full_frame(page, slider):
    page.type(json.loads(BOX) | {"effects": [{"type": "gaussian_blur", "sigma": 0}]})
    track = page.find(slider)
    thumb = 5 - track.size["width"] // 2
    page.script("""window.widths = [];
                   const picture = document.getElementById("picture");
                   picture.addEventListener("load", () => window.widths.push(picture.naturalWidth));""")
    held = page.actions().move_to_element_with_offset(track, thumb, 0).click_and_hold()
    held.move_by_offset(40, 0).move_by_offset(-60, 0).release().perform()
    assert track.get_property("value") == "0"
    widths = page.settle().script("return window.widths")
    assert widths[0] < 800 and widths[-1] == 800


@pytest.mark.firefox_too
def test_a_click_finds_the_object_in_the_text(page):
    text = """{"output": {"width": 96, "height": 64}, "camera": {"position": [0, 0, 4]}, "objects": [
      {"shape": "quad", "id": 7, "position": [-1, 0, 0]},
      {"children": [
        {"shape": "quad", "id": 7, "position": [0, 1, 0]},
        {"shape": "quad", "position": [1, 0, 0]}]}]}"""
    page.type(text)
    for place, position in [((0.7, 0.5), "[1, 0, 0]"), ((0.3, 0.5), "[-1, 0, 0]"), ((0.5, 0.2), "[0, 1, 0]")]:
        page.click_picture(*place)
        wait_until(lambda: position in page.cursor_line, f"the cursor on the object at {position}")
    assert page.text == text


def test_traced_light_is_raster_while_dragging_and_never_holds_a_drag_up(page, render):
    floor = {"shape": "plane", "scale": 9, "position": [0, -0.5, 0]}
    scene = SMALL | {"camera": {"position": [2, 2, 4]}, "objects": [{"shape": "sphere"}, floor]}
    raster = page.type(scene).pixels()
    assert page.click("#traced").scene == scene | {"lighting": "traced"}
    assert np.array_equal(page.pixels(), render(page.text)) and not np.array_equal(page.pixels(), raster)

    # A traced frame that never comes, unless it is given up.
    page.script("""const send = (window.sendPlainly = window.fetch);
                   window.fetch = (path, options) =>
                       path === "v1/render" && options.body.includes("traced")
                           ? new Promise((_, fail) => (window.tracing = options.signal).onabort = fail)
                           : send(path, options);""")
    page.find("#passes [value=color]").click()
    wait_until(lambda: page.script("return Boolean(window.tracing)"), "the traced frame to be asked for")
    page.mouse("mousePressed", (0, 0))
    page.mouse("mouseMoved", (30, 0))
    wait_until(lambda: page.find_all(".drafting"), "a raster frame")
    page.script("window.fetch = window.sendPlainly")
    page.mouse("mouseReleased", (30, 0))
    assert np.array_equal(page.settle().pixels(), render(page.text))
    assert "lighting" not in page.click("#traced").scene
