"""Image-based lighting and the environment as background, against integrals worked out with numpy."""
import numpy as np
import pytest

from support.light import lambert, radiance_file, texel_directions, white_metal
from support.pictures import difference, encode, linear_to_srgb, srgb_to_linear

SIDE = 96
VIEW = np.array([0.0, 0, 1])
DIRECTIONS, AREAS = texel_directions(256)


def ball(material, **environment):
    """A sphere that fills the frame, seen along -Z."""
    return {"output": {"width": SIDE, "height": SIDE},
            "camera": {"position": [0, 0, 3], "projection": "orthographic", "view_height": 1,
                       "tone_mapping": "none"},
            "environment": {"image": "sky", **environment},
            "objects": [{"shape": "sphere", "material": material}]}


def ball_samples(radius, step=6):
    """Rows, columns and normals of some of its pixels, out to that share of its radius."""
    rows, columns = np.mgrid[step // 2:SIDE:step, step // 2:SIDE:step].reshape(2, -1)
    x, y = (columns + 0.5) / SIDE * 2 - 1, 1 - (rows + 0.5) / SIDE * 2
    inside = np.hypot(x, y) < radius
    x, y = x[inside], y[inside]
    return rows[inside], columns[inside], np.stack([x, y, np.sqrt(1 - x * x - y * y)], 1)


def levels(light):
    return linear_to_srgb(light) * 255


def sunny_sky():
    """Blue above, brown below, and one texel that gives more light than all the rest."""
    light = np.where(DIRECTIONS[..., 1:2] > 0, [0.125, 0.1875, 0.25], [0.0625, 0.046875, 0.03125])
    light[40, 170] = [3584, 3072, 2560]
    return light


def axis_colors():
    """Each axis direction has a colour of its own: +X is red, +Y green and +Z blue."""
    return 0.5 + 0.45 * DIRECTIONS


def backdrop(target, blur=0, size=33, fov=60, **environment):
    return {"output": {"width": size, "height": size},
            "camera": {"position": [0, 0, 0], "target": target, "fov": fov, "tone_mapping": "none"},
            "environment": {"image": "sky", **environment},
            "background": {"environment": True, "blur": blur}}


@pytest.mark.parametrize("material", [{"type": "lambert"}] + [
    {"metallic": metallic, "roughness": roughness} for metallic in (0, 1) for roughness in (0, 0.3, 0.6, 1)])
def test_white_vanishes_in_a_white_furnace(render, material):
    pixels = render(ball(material, intensity=0.5), {"sky": encode(np.full((2, 4, 3), 255))})
    rows, columns, _ = ball_samples(0.97, step=2)
    assert np.abs(pixels[rows, columns, :3] - levels(0.5)).max() <= 2


def test_a_uniform_environment_is_ambient_light(render):
    scene = ball({"color": "#c84", "metallic": 0.5, "roughness": 0.4})
    under_image = render(scene, {"sky": encode(np.full((1, 1, 3), [255, 10, 128]))})
    del scene["environment"]
    under_ambient = render({**scene, "lights": [{"type": "ambient", "color": "#ff0a80"}]})
    assert difference(under_image, under_ambient).max() <= 1


def test_a_sun_lights_a_matte_ball_without_rings(render):
    pixels = render(ball({"type": "lambert"}), {"sky": radiance_file(sunny_sky())})
    rows, columns, normals = ball_samples(0.95)
    errors = np.abs(pixels[rows, columns, :3] - levels(lambert(sunny_sky(), normals)))
    assert errors.mean() < 1
    assert errors.max() < 8  # the terminator is a little soft


@pytest.mark.parametrize("roughness", [0.3, 0.5, 0.75, 1])
def test_rough_metal_is_near_the_integral(render, roughness):
    light = axis_colors() * np.where(DIRECTIONS[..., 1:2] > 0.2, 1, 0.25)
    pixels = render(ball({"metallic": 1, "roughness": roughness}), {"sky": radiance_file(light)})
    rows, columns, normals = ball_samples(0.85)
    errors = np.abs(pixels[rows, columns, :3] - levels(white_metal(light, normals, VIEW, roughness)))
    assert errors.mean() < 3


@pytest.mark.parametrize("roughness", [0.15, 0.3, 0.5, 0.8])
def test_a_sun_makes_one_smooth_highlight(render, roughness):
    light = np.zeros_like(DIRECTIONS)
    light[64, 192] = 2048  # behind the camera
    pixels = render(ball({"metallic": 1, "roughness": roughness}), {"sky": radiance_file(light)})
    # At the rim, a pixel covers so many directions that its wider lobe gathers a level more of the tail.
    brightness = np.maximum(pixels[SIDE // 2, 4:-4, 0].astype(int), 2)
    peak = brightness.argmax()
    assert brightness[peak] > 150
    assert (np.diff(brightness[:peak + 1]) >= 0).all() and (np.diff(brightness[peak:]) <= 0).all()


def test_a_sun_does_not_flicker_in_a_small_mirror(render):
    light = np.zeros((512, 1024, 3))
    light[256, 768] = 1024
    totals = []
    for rotation in np.arange(0, 3, 0.5):
        scene = ball({"metallic": 1, "roughness": 0}, rotation=rotation, intensity=0.5)
        totals.append(srgb_to_linear(render(scene, {"sky": radiance_file(light)})[..., 0] / 255).sum())
    assert min(totals) > 0.6 * max(totals) > 0


@pytest.mark.parametrize("target", [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])
def test_the_background_shows_each_direction_with_no_seam(render, target):
    pixels = render(backdrop(target), {"sky": encode(levels(axis_colors()).round())})
    assert np.abs(pixels[16, 16] - [*levels(0.5 + 0.45 * np.array(target)), 255]).max() <= 1.5
    assert np.abs(np.diff(pixels.astype(int), 2, axis=1)).max() <= 3


def test_rotation_turns_light_and_background_as_it_turns_an_object(render):
    files = {"sky": encode(levels(axis_colors()).round())}
    red = levels([0.95, 0.5, 0.5])
    assert np.abs(render(backdrop([0, 0, -1], rotation=90), files)[16, 16, :3] - red).max() <= 1.5
    mirror = render(ball({"metallic": 1, "roughness": 0}, rotation=-90), files)
    assert np.abs(mirror[47:49, 47:49, :3].mean(axis=(0, 1)) - red).max() <= 2


def test_the_background_keeps_the_resolution_of_a_large_image(render):
    stripes = np.tile(np.array([0, 0, 255, 255])[None, :, None], (8, 1024, 3))
    files = {"sky": encode(stripes)}
    close = render(backdrop([1, 0, 0], size=64, fov=1), files)[32, :, 0]
    assert close.min() < 5 and close.max() > 250
    far = render(backdrop([1, 0, 0], size=64, fov=90), files)[32, :, 0]
    assert np.abs(far - levels(0.5)).max() <= 2


def test_blur_softens_the_background_up_to_a_cosine_lobe(render):
    light = np.where(DIRECTIONS[..., 1:2] > 0, 1.0, 0) * np.ones(3)
    files = {"sky": encode(light * 255)}
    columns = [render(backdrop([1, 0, 0], blur), files)[:, 16, 0].astype(int) for blur in (0, 0.3, 0.6, 1)]
    steepest = [np.abs(np.diff(column)).max() for column in columns]
    assert steepest == sorted(set(steepest), reverse=True)
    up = np.sin(np.arctan(np.tan(np.radians(30)) * np.linspace(32, -32, 33) / 33))
    assert np.abs(columns[-1] - levels(0.5 + 0.5 * up)).max() <= 1.5


@pytest.mark.parametrize("scale", [2.0 ** -16, 2.0 ** 24])
def test_the_unit_of_light_does_not_matter(render, scale):
    scene = ball({"roughness": 0.3})
    plain = render(scene, {"sky": radiance_file(sunny_sky())})
    scene["environment"]["intensity"] = 1 / scale
    assert difference(render(scene, {"sky": radiance_file(sunny_sky() * scale)}), plain).max() <= 1


def test_a_black_environment_gives_no_light(render):
    pixels = render(ball({"roughness": 0.3}), {"sky": radiance_file(np.zeros((4, 8, 3)))})
    assert not pixels[..., :3].any() and pixels[48, 48, 3] == 255


def test_the_studio_shows_a_product_in_its_true_colour(render):
    for color in ([192, 57, 43], [58, 124, 165], [128, 128, 128]):
        material = {"color": [value / 255 for value in color], "roughness": 0.8}
        pixels = render({"output": {"width": 33, "height": 33}, "environment": {"preset": "studio"},
                         "objects": [{"shape": "sphere", "material": material}]})
        assert np.abs(pixels[16, 16, :3].astype(int) - color).max() <= 10
    grey = pixels[pixels[..., 3] == 255, :3].astype(int)
    assert np.ptp(grey, axis=1).max() <= 1
    assert np.ptp(grey) > 40  # it has shape


def test_the_default_rig_shows_true_colour_on_top_and_keeps_the_sides_apart(render):
    def faces(color):
        material = {"color": [value / 255 for value in color]}
        pixels = render({"output": {"width": 64, "height": 64}, "camera": {"orbit": {"elevation": 35}},
                         "objects": [{"shape": "box", "material": material}]})
        return pixels[[18, 38, 36], [32, 24, 46], :3].astype(int)  # top, front, side

    for color in ([192, 57, 43], [58, 124, 165], [128, 128, 128]):
        assert np.abs(faces(color)[0] - color).max() <= 12
    top, front, side = faces([255, 255, 255])[:, 0]
    assert 245 > top > front + 10 > side + 40


def test_an_environment_over_the_limit_is_refused(start_server):
    errors = start_server("--max-decoded", "1MiB").errors(ball({}), {"sky": radiance_file(sunny_sky())})
    assert "--max-decoded" in errors["/environment/image"]
