"""Labels and their text."""
import random
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from support.pictures import difference, encode, png_uri

FONTS = Path("/usr/share/fonts/truetype/dejavu")
RED = png_uri([[[255, 0, 0]]])
# From above, 10 pixels a metre, with the origin at (80, 60).
ABOVE = {"projection": "orthographic", "view_height": 12, "position": [0, 20, 0], "target": [0, 0, 0]}
FOG = {"type": "fog_of_war", "bounds": {"min": [-8, -6], "max": [8, 6]}, "resolution": 64,
       "viewers": [{"position": [-4, 0], "radius": 2}]}


def scene(*labels, **keys):
    return {"output": {"width": 160, "height": 120}, "camera": ABOVE, "labels": list(labels), **keys}


def token(**keys):
    return {"image": RED, "width": 20, "height": 10, **keys}


def box_of(mask):
    rows, columns = np.nonzero(mask)
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) else None


def reds(pixels):
    return (pixels == [255, 0, 0, 255]).all(axis=2)


@pytest.fixture
def text(render):
    return lambda words, files=None, **style: render(scene({"at": [80, 60], "text": words, **style}), files)


@pytest.mark.parametrize("index, anchor", enumerate(
    "top_left top top_right left center right bottom_left bottom bottom_right".split()))
def test_the_anchor_lands_on_the_place_with_its_offset(render, index, anchor):
    left, top = 53 - index % 3 * 10, 38 - index // 3 * 5
    pixels = render(scene(token(at=[50, 40], offset=[3, -2], anchor=anchor)))
    assert box_of(reds(pixels)) == box_of(pixels[..., 3]) == (left, top, left + 20, top + 10)


def test_a_place_is_a_point_in_the_world_or_the_top_of_an_object(render):
    assert box_of(reds(render(scene(token(position=[2, 5, -3]))))) == (90, 25, 110, 35)
    front = {**ABOVE, "position": [0, 0, 20]}
    group = {"name": "unit", "position": [-3, 0, 0],
             "children": [{"shape": "box"}, {"shape": "box", "position": [2, 2.5, 0]}]}
    pixels = render(scene(token(object="unit"), camera=front, objects=[group]))
    assert box_of(reds(pixels)) == (50, 25, 70, 35)
    assert not render(scene(token(position=[0, 30, 0]), camera={"position": [0, 20, 0]})).any()


def test_labels_come_after_the_effects_and_only_in_the_colour_pass(render):
    label, effects = token(at=[80, 60]), [{"type": "gaussian_blur", "sigma": 4}]
    assert box_of(render(scene(label, effects=effects))[..., 3]) == (70, 55, 90, 65)
    assert not render(scene(label, output={"width": 160, "height": 120, "pass": "normal"}))[..., 3].any()


@pytest.mark.parametrize("under", [(0, 0, 1, 1), (0, 0, 1, 0.4), (0, 0, 0, 0)])
def test_it_is_mixed_as_a_browser_would(render, under):
    label = {"at": [80, 60], "text": " ", "padding": 9, "background": [1, 0.6, 0, 0.5], "opacity": 0.8}
    pixel = render(scene(label, background={"color": under}))[60, 80]
    alpha = 0.4 + under[3] * 0.6
    color = (np.array([1, 0.6, 0]) * 0.4 + np.array(under[:3]) * under[3] * 0.6) / alpha
    assert np.abs(pixel - 255 * np.append(color, alpha)).max() <= 1.5


def test_a_bar_fills_its_share_and_a_leader_reaches_the_place(render):
    bar = {"value": 0.3, "size": [102, 10], "color": "red"}
    assert box_of(reds(render(scene({"at": [80, 60], "bar": bar})))) == (30, 56, 60, 64)
    pixels = render(scene(token(at=[80, 100], offset=[0, -50], leader={"color": "lime", "width": 2})))
    assert box_of((pixels == [0, 255, 0, 255]).all(axis=2)) == (79, 55, 81, 100)


def test_a_key_in_its_short_form_is_animated_where_it_is_written(render):
    label = {"at": [80, 60], "offset": [0, -30]}
    animations = [{"target": f"/labels/0/{key}", "keys": [[0, 0], [1, 1]]} for key in ("bar", "leader/1")]
    animated = scene({**label, "bar": 0, "leader": [0, 0, 0]}, animations=animations, time=0.5)
    assert np.array_equal(render(animated), render(scene({**label, "bar": 0.5, "leader": [0, 0.5, 0]})))


def test_labels_keep_clear_of_each_other_and_inside_the_frame(render):
    generator = random.Random(3)
    places = [[generator.uniform(0, 160), generator.uniform(0, 120)] for _ in range(24)]
    crowd = [token(at=place, keep_clear=True) for place in places]
    pixels = render(scene(*crowd, token(at=[80, 30])))
    assert reds(pixels).sum() == 25 * 200 and reds(pixels)[25:35, 70:90].all()
    too_many = reds(render(scene(*[token(at=[80, 60], keep_clear=True)] * 200))).sum()
    assert too_many % 200 == 0 and 9 <= too_many // 200 < 200


def test_a_hidden_unit_leaves_no_trace_and_a_seen_one_is_not_cut(render):
    def unit(name, x, **keys):
        return {"shape": "box", "name": name, "position": [x, 0, 0], "hide_in_fog": True, **keys}

    ground = {"shape": "plane", "scale": 16}
    ours = token(object="ours", width=100, height=40, offset=[20, 0], keep_clear=True)
    alone = render(scene(ours, objects=[ground, unit("ours", -4)], effects=[FOG]))
    assert reds(alone).sum() == 4000
    others = [token(object="theirs", leader="white"), token(object="gone"),
              token(position=[1, 0, 0], hide_in_fog=True)]
    objects = [ground, unit("ours", -4), unit("theirs", 0), unit("gone", -4, visible=False)]
    assert (render(scene(*others, ours, objects=objects, effects=[FOG])) == alone).all()


@pytest.mark.parametrize("place, is_seen", [
    ({"position": [0, 0, -3]}, False), ({"position": [0, 0, 0.5]}, True),
    ({"position": [0, -0.5, 1.2]}, True), ({"position": [3, -0.5, -12]}, True),
    ({"object": "behind"}, False), ({"object": "wall"}, True)])
def test_an_occluded_label_can_hide(render, place, is_seen):
    objects = [{"shape": "box", "name": "wall"}, {"shape": "plane", "position": [0, -0.5, 0], "scale": 40},
               {"shape": "box", "name": "behind", "position": [0, 0, -3], "scale": 0.3}]
    keys = {"objects": objects, "camera": {"position": [0, 0, 5], "target": [0, 0, 0]}}
    assert reds(render(scene(token(**place, occluded="hide"), **keys))).any() == is_seen
    assert reds(render(scene(token(**place), **keys))).any()


def test_annotations_give_each_labels_place_as_opencv_projects_it(server):
    lens = {"fx": 100, "fy": 110, "cx": 82, "cy": 57, "distortion": [-0.2, 0.05, 0.01, 0, 0]}
    camera = {"intrinsics": lens, "rvec": [0.1, 0.2, 0], "tvec": [0, 0, 5]}
    point = [2.0, 1.0, 0.5]
    labels = [{"name": "point", "position": point}, {"position": [0, 0, 2], "occluded": "hide"},
              {"position": [0, 0, -9]}, {"object": "gone"}, {"at": [-30, 5], "text": "x"}]
    objects = [{"shape": "box", "scale": 2}, {"shape": "box", "name": "gone", "visible": False}]
    output = {"width": 160, "height": 120, "pass": "annotations"}
    found = server.post("/v1/render", scene(*labels, camera=camera, objects=objects, output=output)).json()
    seen, *others = found["labels"]
    expected = cv2.projectPoints(np.array([point]), np.array(camera["rvec"]), np.array([0, 0, 5.0]),
                                 np.array([[100, 0, 82], [0, 110, 57], [0, 0, 1.0]]),
                                 np.array(lens["distortion"]))[0].ravel() + 0.5
    assert (seen["name"], seen["visible"]) == ("point", True)
    assert seen["position"] == pytest.approx(expected, abs=0.01)
    assert [(label["visible"], label["position"] is None) for label in others] == [
        (False, False), (False, True), (False, True), (False, False)]


def test_text_and_visible_change_in_steps(render):
    animations = [{"target": "/labels/0/text", "keys": [[0, "one"], [1, "two"]]},
                  {"target": "/objects/0/visible", "keys": [[0, True], [2, False]]}]
    keys = {"objects": [{"shape": "box", "name": "unit"}]}
    for time, words in (0.99, "one"), (1, "two"), (1.99, "two"):
        animated = render(scene({"object": "unit"}, **keys, animations=animations, time=time))
        assert (animated == render(scene({"object": "unit", "text": words}, **keys))).all()
    assert not render(scene({"object": "unit"}, **keys, animations=animations, time=2)).any()


@pytest.mark.parametrize("label, pointer, words", [
    ({"text": "x"}, "/labels/0", "exactly one of"),
    ({"object": "unti"}, "/labels/0/object", '"unit"'),
    ({"at": [0, 0], "hide_in_fog": True}, "/labels/0/hide_in_fog", "place in the world"),
    ({"at": [0, 0], "text": "x" * 11000}, "/labels/0/text", "--max-text"),
    ({"at": [0, 0], "text": "x" * 900, "font_size": 4000}, "/labels/0", "--max-image-side"),
    ({"at": [0, 0], "text": "x", "font": "Arial"}, "/labels/0/font", "built-in fonts"),
    ({"at": [0, 0], "text": "x", "font": RED}, "/labels/0/font", "a PNG image, not"),
    ({"at": [0, 0], "weight": "blod"}, "/labels/0/weight", '"bold"')])
def test_a_wrong_label_says_why(server, label, pointer, words):
    assert words in server.errors(scene(label, objects=[{"shape": "box", "name": "unit"}]))[pointer]


@pytest.mark.parametrize("font", ["sans", "serif", "mono"])
def test_every_promised_script_has_glyphs_and_a_missing_one_is_a_warning(server, font):
    def warnings(words):
        reply = server.post("/v1/render", scene({"at": [80, 60], "text": words, "font": font}))
        assert reply.pixels().any()
        return reply.warnings

    assert warnings("Åß Жя Ωλ\n汉漢 かカ 한글\r\nسلام\tשלום 😀👍🏽🇯🇵") == []
    for _ in "cold", "warm":
        assert "U+0E01" in warnings("aก")[0]


def test_text_has_its_size_and_style(text):
    def size(words, **style):
        left, top, right, bottom = box_of(text(words, **style)[..., 3] > 127)
        return right - left, bottom - top

    assert size("H", font_size=100)[1] == 73  # DejaVu Sans's capitals are 1493 of 2048 units high
    assert size("H", font_size=100, outline={"width": 5})[1] == 83
    assert size("Hall", weight="bold") == size("Hall", weight=700) > size("Hall")
    assert size("one two three", max_width=50)[0] <= 50 < size("one two three")[0]
    assert size("<b>i</b>")[0] > 4 * size("i")[0]
    assert size("ببب", font_size=40)[0] < size("ب\u200cب\u200cب", font_size=40)[0] - 20  # joined forms
    assert 16 <= size("😀", font_size=20)[1] <= 25
    red, green, blue, _ = text("🟡", font_size=40)[60, 80]
    assert red > 220 and green > 170 and blue < 100


def test_a_font_with_no_bold_face_is_thickened_by_a_28th_of_its_size(text):
    def stroke_width(**style):
        return text("一", font_size=112, **style)[:, 80, 3].sum() / 255

    assert stroke_width(weight="bold") - stroke_width() == pytest.approx(4, abs=0.2)


def test_a_font_can_be_sent_and_the_built_in_ones_fill_in(text):
    for name, built_in in ("DejaVuSerif.ttf", "serif"), ("DejaVuSansMono.ttf", "mono"):
        assert (text("Quay 漢", {"own": FONTS / name}, font="own") == text("Quay 漢", font=built_in)).all()


def test_fonts_that_take_turns_in_a_small_cache_stay_apart(start_server, text):
    server = start_server("--max-cache", "1")
    for name, built_in in [("DejaVuSerif.ttf", "serif"), ("DejaVuSansMono.ttf", "mono")] * 2:
        pixels = server.render(scene({"at": [80, 60], "text": "Quay", "font": "own"}), {"own": FONTS / name})
        assert (pixels == text("Quay", font=built_in)).all()


def test_the_machines_font_settings_change_no_pixel(start_server, text, tmp_path):
    shutil.copy(FONTS / "DejaVuSerif-Bold.ttf", tmp_path)
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>{tmp_path}</dir><match><edit name='family' binding='strong'>"
        "<string>DejaVu Serif</string></edit></match></fontconfig>")
    server = start_server(env={"FONTCONFIG_FILE": str(tmp_path / "fonts.conf"), "LC_ALL": "ja_JP.UTF-8"})
    assert (server.render(scene({"at": [80, 60], "text": "Quay 直"})) == text("Quay 直")).all()


def test_many_labels_are_painted_like_few(render):
    label = {"at": [80, 60], "offset": [5, -30], "text": "Ag", "background": "#0008", "corner_radius": 6,
             "bar": 0.5, "leader": "red"}
    assert difference(render(scene(label, *[{"at": [0, 0]}] * 200)), render(scene(label))).max() <= 1


def test_an_image_is_averaged_by_its_alpha_as_it_shrinks(render):
    checks = np.where(np.indices((40, 80)).sum(axis=0)[..., None] % 2, [0, 255, 0, 255], [255, 0, 0, 0])
    pixels = render(scene({"at": [80, 60], "image": "checks", "width": 20}), {"checks": encode(checks)})
    assert box_of(pixels[..., 3]) == (70, 55, 90, 65) and np.abs(pixels[60, 80] - [0, 255, 0, 128]).max() <= 2


def test_a_label_can_stay_where_the_ground_is_explored(render):
    fog = {**FOG, "viewers": [{"position": [-4, 0], "radius": 2, "trail": [[0, 0]]}]}
    for x, rule, is_seen in (0, "unexplored", True), (0, True, False), (5, "unexplored", False):
        label = token(position=[x, 0, 0], hide_in_fog=rule)
        assert reds(render(scene(label, effects=[fog]))).any() == is_seen


def places(server, keys):
    reply = server.post("/v1/render", {**keys, "output": {**keys["output"], "pass": "annotations"}})
    return [label["position"] for label in reply.json()["labels"]]


def test_a_barrel_lens_shows_labels_up_to_its_edge_without_objects(server):
    lens = {"fx": 100, "fy": 100, "cx": 79.5, "cy": 59.5, "distortion": [-0.25, 0.05, 0, 0]}
    keys = scene({"position": [4.5, 0, 0]}, camera={"position": [0, 0, 5], "intrinsics": lens})
    x = 4.5 / 5
    assert places(server, keys) == [pytest.approx([80 + 100 * x * (1 - 0.25 * x ** 2 + 0.05 * x ** 4), 60])]


@pytest.mark.parametrize("thing, top", [
    ({"shape": "sphere", "scale": 2, "rotation": [35, 0, 45]}, [0, 1]),
    ({"mesh": {"positions": [0, 0, 0, 2, 0, 0, 0, 2, 0]}, "rotation": [0, 0, 45]}, [0, 2 ** 0.5]),
])
def test_a_label_sits_on_the_top_of_a_turned_object(server, thing, top):
    camera = {**ABOVE, "position": [0, 0, 20]}
    keys = scene({"object": "it"}, objects=[{**thing, "name": "it"}], camera=camera)
    assert places(server, keys) == [pytest.approx([80 + 10 * top[0], 60 - 10 * top[1]], abs=1e-3)]
