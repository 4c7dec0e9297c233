"""The effects that change each pixel by itself, against their formulas."""
import numpy as np
import pytest

from support.effects import (HEIGHT, LUMINANCE, WIDTH, X, Y, assert_close, blocks, card, flat_scene,
                             photo_scene,
                             plain, recolored, smoothstep)
from support.pictures import data_uri, difference, png_uri

PHOTO = blocks(side=2, alpha=True)


def neutral(light):
    darkest = light.min(axis=-1, keepdims=True)
    light = light - np.where(darkest < 0.08, darkest - 6.25 * darkest ** 2, 0.04)
    peak = np.maximum(light.max(axis=-1, keepdims=True), 0.76)
    compressed = 1 - 0.24 ** 2 / (peak + 0.24 - 0.76)
    whitening = 1 - 1 / (0.15 * (peak - compressed) + 1)
    return light * compressed / peak * (1 - whitening) + compressed * whitening


def aces(light):
    to_aces = [[0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566], [0.02840, 0.13383, 0.83777]]
    to_srgb = [[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]]
    x = light / 0.6 @ np.transpose(to_aces)
    fitted = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)
    return fitted @ np.transpose(to_srgb)


@pytest.mark.parametrize("mode, curve",
                         [("neutral", neutral), ("aces", aces), ("reinhard", lambda x: x / (1 + x))])
def test_tone_map(render, mode, curve):
    picture = render(photo_scene(PHOTO, {"type": "tone_map", "mode": mode, "exposure": 1.5}))
    assert_close(picture, recolored(PHOTO, lambda light: curve(light * 2 ** 1.5)), 2)


@pytest.mark.parametrize("mode", ["neutral", "aces", "agx"])
def test_tone_map_takes_the_place_of_the_cameras(render, mode):
    wall = card((0, 0, WIDTH, HEIGHT))
    wall["material"] = {"type": "lambert", "color": "#e08040"}
    lights = [{"type": "ambient", "intensity": 4}]
    by_camera = flat_scene([wall], lights=lights)
    by_camera["camera"]["tone_mapping"] = mode
    assert_close(render(flat_scene([wall], {"type": "tone_map", "mode": mode}, lights=lights)),
                 render(by_camera))


def balanced(*stops):
    gains = 2.0 ** np.array(stops)
    return gains / (gains @ LUMINANCE)


@pytest.mark.parametrize("keys, change", [
    ({"exposure": 0}, lambda light: light),
    ({"exposure": -1.5}, lambda light: light * 2 ** -1.5),
    ({"contrast": 1.4}, lambda light: 0.18 * (light / 0.18) ** 1.4),
    ({"saturation": 0.3}, lambda light: 0.3 * light + 0.7 * (light @ LUMINANCE)[..., None]),
    ({"hue": 120}, lambda light: np.roll(light, 1, axis=-1)),
    ({"temperature": 0.8, "tint": -0.4}, lambda light: light * balanced(0.4, 0.2, -0.4)),
], ids=["neutral", "exposure", "contrast", "saturation", "hue", "balance"])
def test_color_grade(render, keys, change):
    assert_close(render(photo_scene(PHOTO, {"type": "color_grade", **keys})), recolored(PHOTO, change))


def test_posterize(render):
    photo = PHOTO // 4 * 4 + [1, 1, 1, 0]
    expected = np.dstack([np.floor(photo[..., :3] / 85 + 0.5) * 85, photo[..., 3]])
    assert_close(render(photo_scene(photo, {"type": "posterize", "levels": 4})), expected, 0)


def test_vignette(render):
    away = np.hypot((X - 30) / WIDTH, (Y - 20) / HEIGHT) / 0.5 ** 0.5
    amount = 0.9 * smoothstep(0.2, 0.7, away)[..., None]
    keys = {"intensity": 0.9, "radius": 0.2, "softness": 0.5, "center": [30, 20], "color": "#00f"}
    expected = recolored(PHOTO, lambda light: light * (1 - amount) + amount * [0, 0, 1])
    assert_close(render(photo_scene(PHOTO, {"type": "vignette", **keys})), expected)


def grain(render, time=0, **keys):
    picture = render(photo_scene(plain(137, 137, 137, 200), {"type": "grain", "intensity": 0.2, **keys},
                                 time=time))
    assert (picture[..., 3] == 200).all()
    return picture


@pytest.mark.parametrize("size", [1, 2.5])
def test_grain_has_the_spread_of_uniform_noise(render, size):
    root = np.sqrt(((grain(render, size=size)[..., 0] / 255 + 0.055) / 1.055) ** 2.4)
    assert abs(root.mean() - 0.5) < 0.01 and abs(root.std() - 0.2 / 3 ** 0.5) < 0.008
    likeness = np.corrcoef(root[:, 1:].ravel(), root[:, :-1].ravel())[0, 1]
    assert likeness > 0.6 if size > 1 else abs(likeness) < 0.05


def test_grain_follows_its_seed_and_the_time(render):
    first = grain(render)
    assert np.array_equal(grain(render), first)
    assert difference(grain(render, seed=1), first).mean() > 20
    assert difference(grain(render, time=1 / 60), first).mean() > 20
    assert np.array_equal(grain(render, time=1, animated=False), grain(render, animated=False))


def lattice(size, change):
    blue, green, red = np.meshgrid(*[np.linspace(0, 1, size)] * 3, indexing="ij")
    return change(np.stack([red, green, blue], axis=-1).reshape(-1, 3))


def through_lut(render, header, entries, **keys):
    text = header + "\r\n" + "\r\n".join("%.6f %.6f %.6f" % tuple(entry) for entry in entries)
    picture = render(photo_scene(PHOTO, {"type": "lut", "file": data_uri(text.encode()), **keys}))
    assert np.array_equal(picture[..., 3], PHOTO[..., 3])
    return picture[..., :3]


VALUES = PHOTO[..., :3] / 255


@pytest.mark.parametrize("interpolation, between", [("tetrahedral", np.min), ("trilinear", np.prod)])
def test_lut_interpolates_a_lattice(render, interpolation, between):
    def look(rgb):  # only the white corner has blue, which tells the interpolations apart
        return np.stack([rgb[..., 2], 1 - rgb[..., 0], between(rgb, axis=-1)], axis=-1)

    picture = through_lut(render, "LUT_3D_SIZE 2", lattice(2, look), interpolation=interpolation)
    assert_close(picture, 255 * look(VALUES))


def test_lut_with_a_domain_and_an_intensity(render):
    header = 'TITLE "half"\r\nLUT_3D_SIZE 17\r\nDOMAIN_MIN 0 0 0\r\nDOMAIN_MAX 2 2 2'
    picture = through_lut(render, header, lattice(17, lambda rgb: rgb), intensity=0.5)
    assert_close(picture, 255 * 0.75 * VALUES)


def test_lut_with_curves_and_with_a_shaper(render):
    curves = np.linspace(0, 1, 1000)[:, None] ** [2, 1, 3]
    assert_close(through_lut(render, "LUT_1D_SIZE 1000", curves), 255 * VALUES ** [2, 1, 3])
    both = np.concatenate([curves, lattice(3, lambda rgb: 1 - rgb)])
    assert_close(through_lut(render, "LUT_1D_SIZE 1000\r\nLUT_3D_SIZE 3", both),
                 255 - 255 * VALUES ** [2, 1, 3])


def test_a_broken_lut_is_reported_once(server):
    reply = server.post("/v1/render",
                        photo_scene(PHOTO, {"type": "lut", "file": data_uri(b"LUT_3D_SIZE 2\n0 0 0\n")}))
    assert [error["pointer"] for error in reply.json()["errors"]] == ["/effects/0/file"]


BLENDS = {
    "normal": lambda under, over: over,
    "multiply": lambda under, over: under * over,
    "screen": lambda under, over: under + over - under * over,
    "overlay": lambda under, over: np.where(under <= 0.5, 2 * under * over, 1 - 2 * (1 - under) * (1 - over)),
    "darken": np.minimum,
    "lighten": np.maximum,
}


@pytest.mark.parametrize("blend", [*BLENDS, "add"])
def test_overlay_composites_as_css_does(render, blend):
    layer = blocks(seed=2, side=3, alpha=True)
    under, over = PHOTO[..., :3] / 255, layer[..., :3] / 255
    below, above = PHOTO[..., 3:] / 255, layer[..., 3:] / 255 * 0.8
    if blend == "add":
        rgb, alpha = np.minimum(under * below + over * above, 1), np.minimum(below + above, 1)
    else:
        rgb = above * ((1 - below) * over + below * BLENDS[blend](under, over)) + (1 - above) * below * under
        alpha = above + below * (1 - above)
    picture = render(photo_scene(PHOTO, {"type": "overlay", "image": png_uri(layer), "opacity": 0.8,
                                         "blend": blend}))
    assert_close(picture, 255 * np.dstack([rgb / alpha, alpha]))


def test_overlay_puts_an_image_in_its_rect_exactly(render):
    photo, logo = blocks(), blocks(seed=3, side=1, shape=(20, 30))
    picture = render(photo_scene(photo, {"type": "overlay", "image": png_uri(logo),
                                         "rect": {"min": [80, -5], "max": [110, 15]}}))
    photo[:15, 80:] = logo[5:, :16]
    assert_close(picture, photo, 0)


def test_overlay_antialiases_its_rect_and_takes_no_colour_from_clear_texels(render):
    rect = {"min": [10.5, 10], "max": [50, 50]}
    for layer in ({"color": "#fff"}, {"image": png_uri([[[255, 255, 255, 255], [0, 0, 0, 0]]])}):
        picture = render(photo_scene(plain(0, 0, 0, 0), {"type": "overlay", "rect": rect, **layer}))
        assert picture[20, 9:12, 3].tolist() in ([0, 127, 255], [0, 128, 255])
        assert picture[picture[..., 3] > 0, :3].min() == 255
