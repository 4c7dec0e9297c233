"""What nothing touches comes out with the values it went in with."""
import numpy as np
import pytest

from support.effects import HEIGHT, WIDTH, assert_close, bytes_of, card, flat_scene, gaussian, light_of
from support.pictures import decode, png_uri
from support.surfaces import WHOLE, assert_pixels, matte, sheet, with_keys

LEVELS = np.arange(256)
EVERY_LEVEL = np.stack([LEVELS, 255 - LEVELS, LEVELS * 7 % 256, 0 * LEVELS + 255], -1).reshape(16, 16, 4)
CHART = EVERY_LEVEL.repeat(HEIGHT // 16, 0).repeat(WIDTH // 16, 1)
ANTIALIASING = ["auto", "none", "ssaa"]
# Each may take the frame down another path, and changes none of its pixels.
BYSTANDERS = {
    "alone": {},
    "with a blended object": {"objects": [sheet((0, 0, 1, 1), 5, "#ff000000")]},
    "with an effect": {"effects": [{"type": "shader",
                                    "source": "vec4 effect(vec4 c, vec2 uv) { return c; }"}]},
}


def beside(bystander, objects, **keys):
    extra = BYSTANDERS[bystander]
    return flat_scene(objects + extra.get("objects", []), *extra.get("effects", []), **keys)


@pytest.mark.parametrize("bystander", BYSTANDERS)
@pytest.mark.parametrize("antialias", ANTIALIASING)
def test_every_level_of_an_unlit_texture(render, antialias, bystander):
    chart = sheet(texture=png_uri(CHART[..., :3]), texture_filter="nearest")
    assert_pixels(render(beside(bystander, [chart], antialias=antialias)), CHART, 0)


def test_every_level_of_a_filtered_texture_at_its_own_size(render):
    assert_pixels(render(flat_scene([sheet(texture=png_uri(CHART[..., :3]))])), CHART, 0)


def test_a_mid_grey_texture_comes_out_128(render):
    assert_pixels(render(flat_scene([sheet(texture=png_uri([[[128] * 3]]))])), [128, 128, 128, 255], 0)


@pytest.mark.parametrize("bystander", BYSTANDERS)
@pytest.mark.parametrize("antialias", ANTIALIASING)
def test_every_level_of_an_unlit_color(render, antialias, bystander):
    cards = [card((6 * x, 4 * y, 6 * x + 6, 4 * y + 4), color="#" + bytes(EVERY_LEVEL[y, x].tolist()).hex())
             for y, x in np.ndindex(16, 16)]
    assert_pixels(render(beside(bystander, cards, antialias=antialias)), CHART, 0)


@pytest.mark.parametrize("objects", [[], [matte("box", position=[-1.5, 0, -5])]], ids=["empty", "with a box"])
def test_every_level_of_a_background_color(render, objects):
    for level in range(86):
        color = [level, level + 85, level + 170, 255]
        scene = with_keys(flat_scene(objects, background="#" + bytes(color).hex()), "output", width=8,
                          height=1)
        assert render(with_keys(scene, "camera", view_height=1))[0, -1].tolist() == color


@pytest.mark.parametrize("color, expected", [
    ("#f80", [255, 136, 0, 255]), ("#12aBcD", [18, 171, 205, 255]), ("#12345601", [18, 52, 86, 1]),
    ("#fe017f80", [254, 1, 127, 128]), ("RebeccaPurple", [102, 51, 153, 255]), ("transparent", [0, 0, 0, 0]),
    ([0.2, 0.4, 1], [51, 102, 255, 255]), ([1, 0, 0.6, 0.2], [255, 0, 153, 51]),
])
def test_every_way_to_write_a_color(render, color, expected):
    assert_pixels(render(flat_scene([], background=color)), expected, 0)
    assert_pixels(render(flat_scene([card(WHOLE, color=color)], background="transparent")), expected, 0)


@pytest.mark.parametrize("antialias", [None, *ANTIALIASING, "fxaa"])
def test_every_level_of_a_photo_at_every_alpha(render, antialias):
    level, alpha = np.meshgrid(LEVELS, LEVELS[1:])
    photo = np.stack([level, 255 - level, level * 7 % 256, alpha], -1)
    scene = {"background": {"image": png_uri(photo)}}
    if antialias:
        scene |= {"output": {"antialias": antialias}, "camera": {"position": [0, 0, 200]},
                  "objects": [matte("box")]}
    untouched = np.ones(photo.shape[:2], bool)
    untouched[120:136, 120:136] = not antialias
    assert_pixels(render(scene), photo, 0, untouched)


def test_tone_mapping_and_exposure_leave_the_unlit_alone(render):
    scene = flat_scene([card((0, 0, 8, HEIGHT), color="#fa3c05")])
    scene = with_keys(scene, "camera", tone_mapping="aces", exposure=2)
    picture = render({**scene, "background": {"image": png_uri(CHART)}})
    assert_pixels(picture[:, :8], [250, 60, 5, 255], 0)
    assert_pixels(picture[:, 8:], CHART[:, 8:], 0)


def test_a_real_photo_comes_back_identical(render, shared):
    photo = shared / "data/photo/table_coffee.png"
    assert_pixels(render({"background": {"image": "photo"}}, {"photo": photo}), decode(photo.read_bytes()), 0)


def test_a_real_jpeg_blurs(render, shared):
    photo = shared / "data/photo/table_plant.jpg"
    scene = {"background": {"image": "table_plant.jpg"}, "effects": [{"type": "gaussian_blur", "sigma": 3}]}
    corner = render(scene, {"file": (photo.name, photo)})[:128, :128]
    expected = bytes_of(gaussian(light_of(decode(photo.read_bytes())[:160, :160]), 3))[:128, :128]
    assert_close(corner, expected, 3)
