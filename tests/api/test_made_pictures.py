"""SVG, text and scenes wherever a picture is taken."""
import io
import random

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support.pictures import data_uri, difference, encode, png_uri

SIZE = {"width": 128, "height": 64}
FRONT = {"projection": "orthographic", "view_height": 1, "position": [0, 0, 5], "target": [0, 0, 0],
         "tone_mapping": "none"}
SCREEN = {"shape": "quad", "scale": [2, 1, 1]}
PLACES = {
    "background": lambda picture: {"background": {"image": picture}},
    "overlay": lambda picture: {"effects": [{"type": "overlay", "image": picture}]},
    "mask": lambda picture: {"effects": [{"type": "overlay", "color": "white", "mask": {"image": picture}}]},
    "label": lambda picture: {"labels": [{"at": [64, 32], "image": picture, **SIZE}]},
    "texture": lambda picture: {"objects": [{**SCREEN, "material": {"type": "unlit", "texture": picture}}]},
    "emissive": lambda picture: {"lights": [], "objects": [
        {**SCREEN, "material": {"color": "black", "emissive": "white", "emissive_texture": picture}}]},
    "decal": lambda picture: {
        "objects": [{**SCREEN, "material": {"type": "unlit", "color": "black"}}],
        "decals": [{"texture": picture, "rotation": [90, 0, 0], "scale": [2, 1, 1], "shading": "flat"}]},
}


def svg(content, attributes='viewBox="0 0 4 2"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{content}</svg>'.encode()


def scene(place, picture, **keys):
    return {"output": SIZE, "camera": FRONT, **PLACES[place](picture), **keys}


def light(pixels):
    return pixels[..., 1] / 255 * pixels[..., 3] / 255


DISC = svg('<circle cx="1" cy="1" r="0.75" fill="white"/>')
BALL = {"scene": {"camera": FRONT, "objects": [
    {"shape": "sphere", "position": [-0.5, 0, 0], "scale": 0.75,
     "material": {"type": "unlit", "color": "white"}}]}}


@pytest.mark.parametrize("picture", [data_uri(DISC), BALL], ids=["svg", "scene"])
@pytest.mark.parametrize("place", PLACES)
def test_a_disc_is_sharp_and_in_its_place(render, place, picture):
    shown = light(render(scene(place, picture)))
    distance = np.hypot(*(np.indices((64, 128)) + 0.5 - 32))
    assert shown[distance < 22.5].min() > 0.98 and shown[distance > 25.5].max() < 0.02


@pytest.mark.parametrize("place", PLACES)
def test_text_is_as_large_as_it_can_be_and_keeps_its_proportions(render, place):
    shown = light(render(scene(place, {"text": "■", "font_size": 8})))
    rows, columns = np.nonzero(shown > 0.5)
    assert abs(np.ptp(rows) - np.ptp(columns)) <= 2 and np.ptp(rows) > 32 and abs(columns.mean() - 63.5) < 2
    assert ((shown > 0.05) & (shown < 0.95)).sum() < 8 * np.ptp(rows)


def test_text_can_be_stretched_or_aligned_over_its_background(render):
    _, columns = np.nonzero(light(render(scene("overlay", {"text": "■", "fit": "stretch"}))) > 0.5)
    assert np.ptp(columns) > 90
    pixels = render(scene("overlay", {"text": "■", "align": "right", "background": "yellow"}))
    assert (pixels[:, :60] == [255, 255, 0, 255]).all() and not pixels[36, 95, :3].any()


@pytest.mark.parametrize("is_data", [False, True])
@pytest.mark.parametrize("picture", [
    data_uri(svg('<rect width="4" height="2" fill="lime"/>')), {"text": " ", "background": "lime"},
    {"scene": {"output": SIZE, "background": {"color": "lime"}}}], ids=["svg", "text", "scene"])
def test_a_shader_samples_them(render, picture, is_data):
    shader = {"type": "shader", "source": "vec4 effect(vec4 c, vec2 uv) { return texture(picture, uv); }",
              "uniforms": {"picture": {"image": picture, "data": is_data}}}
    assert (render({"output": SIZE, "effects": [shader]}) == [0, 255, 0, 255]).all()


def test_a_close_look_at_a_surface_gets_a_finer_picture(render):
    close = {**FRONT, "view_height": 0.1, "position": [-0.125, 0, 5], "target": [-0.125, 0, 0]}
    drawing = data_uri(svg('<rect width="4" height="2"/><rect width="1.75" height="2" fill="white"/>'))
    for place in "texture", "decal":
        row = light(render(scene(place, drawing, camera=close)))[32]
        assert row[:63].min() > 0.95 and row[65:].max() < 0.05


@pytest.mark.parametrize("file, size", [
    (svg("", 'width="1in" height="36pt"'), (48, 96)), (svg("", 'viewBox="0 0 30 20" width="100%"'), (20, 30)),
    (svg('<rect width="12" height="7"/>', ""), (7, 12)), (DISC.decode().encode("utf-16"), (2, 4)),
    (b"\xef\xbb\xbf<?xml version='1.0'?><!--" + b"x" * 3000 + b"-->" + DISC, (2, 4))], ids=range(5))
def test_an_svg_has_a_size_of_its_own(render, file, size):
    assert render({"background": {"image": "file"}}, {"file": file}).shape[:2] == size


def test_an_svg_shows_embedded_pictures_and_reads_no_file(server):
    file = server.assets / "beside.png"
    file.write_bytes(encode([[[0, 255, 0]]]))

    def drawn(link):
        (server.assets / "linking.svg").write_bytes(svg(f'<image href="{link}" width="4" height="2"/>'))
        return server.post("/v1/render", scene("overlay", "linking.svg"))

    assert list(drawn(png_uri([[[0, 255, 0]] * 9] * 9)).pixels()[32, 64]) == [0, 255, 0, 255]
    for link in file.name, file, file.as_uri():
        reply = drawn(link)
        assert not reply.pixels().any() and "links to a picture" in reply.warnings[0]
    assert "SVG cannot be drawn" in server.errors(scene("overlay", data_uri(DISC[:-3])))["/effects/0/image"]


def test_an_inner_scene_is_what_it_would_be_alone(render):
    inner = {"objects": [{"shape": "torus", "material": {"color": "gold"}}], "background": {"color": "navy"},
             "effects": [{"type": "vignette"}], "labels": [{"at": [20, 20], "text": "in"}]}
    assert (render(scene("background", {"scene": inner})) == render({**inner, "output": SIZE})).all()
    sized = {**inner, "output": {"width": 50, "height": 30}}
    assert (render({"background": {"image": {"scene": sized}}}) == render(sized)).all()


def test_an_inner_scene_is_kept_until_one_of_its_files_changes(server):
    nested = scene("overlay", {"scene": {"effects": [{"type": "gaussian_blur"}], "background": {"image": {
        "scene": {"background": {"image": "file"}}}}}})

    def draw(color):
        before = server.metrics()["blitd_effect_passes_total"]
        pixels = server.render(nested, {"file": encode([[color]])})
        assert difference(pixels[..., :3], np.full((64, 128, 3), color)).max() <= 1
        return server.metrics()["blitd_effect_passes_total"] - before

    assert draw([9, 90, 200]) > draw([9, 90, 200]) < draw([200, 90, 9])


def test_an_inner_scene_plays_and_can_be_animated_from_outside(server):
    def greens(inner, **keys):
        film = scene("overlay", {"scene": inner}, sequence={"frames": 2, "fps": 1}, **keys)
        frames = ImageSequence.Iterator(Image.open(io.BytesIO(server.post("/v1/render", film).body)))
        return [frame.convert("RGB").getpixel((9, 9))[1] for frame in frames]

    fade = {"target": "/background/color", "keys": [[0, "black"], [1, "lime"]]}
    assert greens({"animations": [fade]}) == [0, 255]
    assert greens({"animations": [fade], "time": 1}) == [255, 255]
    outside = {**fade, "target": "/effects/0/image/scene/background/color"}
    assert greens({}, animations=[outside]) == [0, 255]
    assert greens({}, animations=[{**outside, "keys": [[0, "lime"]]}]) == [255, 255]


def test_inner_scenes_share_the_limits_and_say_where_they_are_wrong(start_server):
    server = start_server("--max-scene-depth", "1", "--max-instances", "5", "--max-image-pixels", "12000",
                          "--max-triangles", "40")
    inner = "/effects/0/image/scene"

    def errors(keys, **outer):
        return server.errors(scene("overlay", {"scene": keys}, **outer))

    def boxes(count):
        return {"objects": [{"shape": "box"}] * count}

    assert "--max-scene-depth" in errors(PLACES["background"]({"scene": {}}))[f"{inner}/background/image"]
    assert "--max-instances" in str(errors(boxes(3), **boxes(3)))
    assert "--max-triangles" in errors(boxes(2), **boxes(2))["/objects"]
    assert "--max-triangles" in errors(boxes(4))[f"{inner}/objects"]
    assert "--max-image-pixels" in str(errors({}, background={"image": {"scene": {}}}))
    assert "no such file" in errors({"background": {"image": "absent"}})[f"{inner}/background/image"]
    assert f"{inner}/sequence" in errors({"sequence": {"frames": 2}})
    assert f"{inner}/output/pass" in errors({"output": {"pass": "depth"}})


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_mixtures_are_the_same_cold_and_warm_and_between_other_requests(render, seed):
    rng = random.Random(seed)

    def picture(depth):
        text = {"text": rng.choice(["", " ", "Ag\n漢😀", "سلام " * 9]), "font_size": rng.choice([1e-9, 9, 900]),
                "max_width": rng.choice([None, 1e-9, 50]), "background": rng.choice([None, "#08f8"]),
                "outline": rng.choice([None, "red"]), "padding": rng.choice([None, 0, 1e5])}
        return rng.choice([data_uri(DISC), text, {"scene": mixture(depth + 1) if depth < 2 else {}}])

    def mixture(depth):
        keys = {"camera": rng.choice([FRONT, {}, {"position": [0.1, 0, 0.01]}])}
        for place in rng.sample(sorted(PLACES), 2 if depth else 4):
            keys.update(PLACES[place](picture(depth)))
        return keys

    def drawn():
        return render({**mixture(0), "output": {**SIZE, "antialias": rng.choice(["auto", "ssaa", "fxaa"])}})

    start = rng.getstate()
    first, _ = drawn(), drawn()
    rng.setstate(start)
    assert (drawn() == first).all()


def test_an_svg_that_takes_too_long_is_refused_or_cut_off(start_server):
    server = start_server("--timeout", "1")
    doubling = "".join(f'<g id="g{i}">' + f'<use href="#g{i + 1}"/>' * 2 + "</g>" for i in range(40))
    noise = '<filter id="f">' + '<feTurbulence baseFrequency="9" numOctaves="9"/>' * 9000 + "</filter>"
    for content in doubling + '<g id="g40"/>', noise + '<rect width="4" height="2" filter="url(#f)"/>':
        slow = scene("background", "file", output={"width": 1000})
        assert server.post("/v1/render", slow, {"file": svg(content)}).status in (422, 504)


@pytest.mark.parametrize("place", ["overlay", "mask", "label", "background"])
def test_an_inner_scene_leaves_the_outer_objects_in_place(render, place):
    inner = {"output": SIZE, "objects": [{"mesh": {"positions": [0, 0, 0, 1, 0, 0, 0, 0.1, 0]}}]}
    outer = {"output": SIZE, "camera": FRONT, "objects": [
        {"shape": "box", "position": [0.6, 0.2, 0], "scale": 0.4, "material": {"color": "red"}}]}
    as_file = render({**outer, **PLACES[place](png_uri(render(inner)))})
    for _ in ("new", "kept"):
        assert difference(render({**outer, **PLACES[place]({"scene": inner})}), as_file).max() <= 1
