"""Moving the camera in the preview."""
import json
import math

import numpy as np
import pytest
from selenium.webdriver.common.actions.mouse_button import MouseButton

from support import wait_until
from support.pictures import difference
from support.preview import BOX, SMALL

RIGHT_HALF = {"min": [400, 0], "max": [800, 600]}


@pytest.mark.firefox_too
def test_dragging_orbits_and_keeps_the_layout(page, render):
    page.type(BOX).drag((-225, 0))  # 0.4 degrees a pixel
    assert page.text == BOX.replace("[0, 0, 4]", "[4, 0, 0]").replace("40}", '40, "target": [0, 0, 0]}')
    assert np.array_equal(page.pixels(), render(page.text))


def test_panning_follows_the_pointer_and_the_wheel_zooms(page):
    page.type(BOX).drag((100, 0), MouseButton.RIGHT)
    metres = 100 * 2 * 4 * math.tan(math.radians(20)) / page.find("#picture").size["height"]
    assert page.scene["camera"]["target"] == pytest.approx([-metres, 0, 0], abs=0.01)
    page.after_change(lambda: page.mouse("mouseWheel", (0, 0), "none", deltaX=0, deltaY=-693))
    assert page.scene["camera"]["position"][2] == pytest.approx(2, abs=0.01)


def test_the_keys_zoom_with_and_without_shift(page):
    page.type(SMALL)
    for key, distance in [("=", 3.6), ("+", 3.24), ("-", 3.6)]:
        page.after_change(lambda: page.find("#viewport").send_keys(key))
        assert page.scene["camera"]["position"] == [0, 0, distance]


@pytest.mark.parametrize("camera", [{}, {"projection": "orthographic"}, {"orbit": {"azimuth": 200}},
                                    {"rvec": [2.8, 0, 0], "tvec": [0, 0, 4]}])
def test_a_drag_starts_from_where_the_server_put_the_camera(page, camera):
    before = page.type({**SMALL, "camera": camera}).pixels()
    there_and_back = page.actions().click_and_hold(page.find("#picture")).move_by_offset(9, 0)
    after = page.after_change(there_and_back.move_by_offset(-8, 0).release().perform).pixels()
    assert page.errors() == {}
    assert (np.abs(before.astype(int) - after).max(axis=2) > 128).mean() < 0.01


def test_a_drag_keeps_a_tight_framing_and_its_contact_shadow(page):
    floor = {"shape": "plane", "scale": 9, "position": [0, -0.5, 0], "material": {"type": "shadow_catcher"}}
    scene = {"output": {"width": 96, "height": 96}, "camera": {"framing": "tight", "margin": 0.08},
             "background": {"color": "white"}, "environment": {"preset": "studio"},
             "objects": [{"shape": "sphere"}, floor]}
    before = page.type(scene).pixels()
    there_and_back = page.actions().click_and_hold(page.find("#picture")).move_by_offset(9, 0)
    after = page.after_change(there_and_back.move_by_offset(-9, 0).release().perform).pixels()
    assert page.find("#notice").text == "" and page.scene["camera"]["shadow_margin"] == 0.08
    assert (difference(before, after) > 4).mean() < 0.01
    assert page.click("#reset-view").scene == scene


def test_reset_view_restores_the_pose_and_keeps_other_edits(page):
    calibrated = SMALL | {"camera": {"rvec": [2.8, 0, 0], "tvec": [0, 0, 4]}}
    for scene in [calibrated, {key: SMALL[key] for key in SMALL if key != "camera"}]:
        assert not page.type(scene).find("#reset-view").is_enabled()
        page.drag((40, 20)).choose("#add-effect", "vignette").drag((40, 0))
        assert page.click("#reset-view").scene == scene | {"effects": [{"type": "vignette"}]}


def test_dragging_leaves_what_is_animated_and_says_so(page):
    turn = {"target": "/camera/orbit/azimuth", "keys": [[0, 0], [4, 360]]}
    orbit = {"azimuth": 7, "elevation": 0, "distance": 4}
    page.type(SMALL | {"camera": {"orbit": orbit}, "animations": [turn]}).drag((50, 25))
    assert page.scene["camera"]["orbit"] == orbit | {"elevation": 10}
    assert "An animation sets" in page.toast


def test_the_opening_scene_can_be_seen_from_every_side(page):
    for _ in range(3):
        pixels = page.drag((225, 0)).pixels().astype(int)
        covered = (np.abs(pixels - pixels[0, 0]).max(axis=2) > 30).mean()
        assert 0.05 < covered < 0.6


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


def test_small_frames_scale_labels(page):
    label = {"at": [600, 150], "bar": {"value": 1, "size": [400, 300], "color": "#00ff00"}}
    page.type({**json.loads(BOX), "labels": [label]})
    page.mouse("mousePressed", (0, 0))
    page.mouse("mouseMoved", (5, 0))
    wait_until(lambda: 0 < page.find("#picture").get_property("naturalWidth") < 800, "a small frame")
    green = page.pixels()[..., 1] == 255
    assert green.mean() == pytest.approx(0.25, abs=0.04) and green[len(green) // 4, -len(green) // 3]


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


def test_the_narrowest_phone_has_every_button_and_does_not_scroll_sideways(new_page, server):
    page = new_page(size=(320, 568), touch=True).open(server.url).type(SMALL).click("#tabs [value=effects]")
    text = page.text
    page.choose("#add-effect", "fog_of_war")  # which adds a pass
    assert page.script("return document.documentElement.scrollWidth") == 320
    for button in page.find_all("header button, .stage-tools button, #passes button"):
        assert button.is_displayed() and 0 <= button.rect["x"] <= 320 - button.rect["width"]
    assert page.click("#undo").text == text
