"""Lights on a matte surface, and the tone mappers."""
import numpy as np
import pytest

from support import rays
from support.effects import HEIGHT, WIDTH, X, Y, card, flat_scene
from support.surfaces import (BLACK, WHITE, WHOLE, assert_pixels, from_above, grey, linear, lit_sheet, matte,
                              opaque,
                              view, with_keys)

MATTE = {"type": "lambert"}
HEADLIGHT = {"type": "directional", "direction": [0, 0, -1]}
FLOOR = matte("plane", scale=200)
GROUND = np.dstack([X - WIDTH / 2, 0 * X, Y - HEIGHT / 2])  # each pixel of from_above()


@pytest.mark.parametrize("light", [{"type": "ambient"}, HEADLIGHT, {**HEADLIGHT, "direction": [0, 0, -1e-3]}])
def test_intensity_1_makes_white_white(render, light):
    assert_pixels(render(lit_sheet(MATTE, [light])), WHITE, 0)


def test_colors_multiply_and_lights_add(render):
    lights = [{"type": "ambient", "color": "#4080ff", "intensity": 0.3},
              {"type": "ambient", "intensity": 0.1},
              {"type": "directional", "direction": [3, 0, -4], "color": "#ffc020", "intensity": 0.7},
              {"type": "directional", "direction": [0, 1, 1], "intensity": 5}]
    expected = linear([224, 160, 96]) * (0.3 * linear([64, 128, 255]) + 0.1
                                         + 0.7 * 0.8 * linear([255, 192, 32]))
    assert_pixels(render(lit_sheet({**MATTE, "color": "#e0a060"}, lights)), opaque(expected))


def test_an_empty_list_of_lights_is_darkness(render):
    assert_pixels(render(lit_sheet(MATTE, [])), BLACK, 0)


def test_the_default_rig_lights_a_scene_and_casts_a_shadow(render):
    def ground(**keys):
        return linear(render(from_above([FLOOR,
                                         matte("sphere", position=[0, 12, 0], scale=16, **keys)])))[..., 1]
    shaded, clear = ground(), ground(cast_shadow=False)
    assert clear[0].min() > 0.4 and 0.2 < (shaded / clear).min() < 0.8


def test_default_directions(render):
    assert_pixels(render(from_above([FLOOR], lights=[{"type": "directional"}])), grey(1.34 ** -0.5))
    spot = {"type": "spot", "position": [0, 40, 0], "intensity": 1000}
    stated = {**spot, "direction": [0, -1, 0], "inner_angle": 20, "outer_angle": 30}
    assert_pixels(render(from_above([FLOOR], lights=[spot])), render(from_above([FLOOR], lights=[stated])), 0)


def lamp_light(light):
    offset = light["position"] - GROUND
    return light["intensity"] * offset[..., 1] / np.linalg.norm(offset, axis=-1) ** 3


@pytest.mark.parametrize("cast_shadow", [False, True])
def test_a_point_light_falls_off_with_the_square_of_distance(render, cast_shadow):
    light = {"type": "point", "position": [10, 12, -5], "intensity": 140, "cast_shadow": cast_shadow}
    assert_pixels(render(from_above([FLOOR], lights=[light])), grey(lamp_light(light)))


@pytest.mark.parametrize("cast_shadow", [False, True])
@pytest.mark.parametrize("inner, outer", [(15, 35), (0, 40), (25, 25), (60, 90)])
def test_a_spot_is_full_inside_its_inner_angle_and_ends_at_its_outer(render, inner, outer, cast_shadow):
    light = {"type": "spot", "position": [-15, 20, 0], "direction": [1, -2, 0.2], "intensity": 400,
             "inner_angle": inner, "outer_angle": outer, "cast_shadow": cast_shadow}
    cosine = rays.unit(GROUND - light["position"]) @ rays.unit(light["direction"])
    low, high = np.cos(np.radians([outer, inner]))
    cone = np.clip((cosine - low) / max(high - low, 1e-9), 0, 1) ** 2  # glTF's curve
    compared = rays.away_from_edges(cone > 0) if inner == outer else ...
    assert_pixels(render(from_above([FLOOR], lights=[light])), grey(lamp_light(light) * cone), 1, compared)


def test_the_most_lights_at_once(render):
    lights = [{"type": "point", "position": [12 * x - 42, 6, 8 * z - 28], "intensity": 5 + x}
              for x, z in np.ndindex(8, 8)]
    assert_pixels(render(from_above([FLOOR], lights=lights)), grey(sum(map(lamp_light, lights))))


@pytest.mark.parametrize("material",
                         [MATTE, {"metallic": 1, "roughness": 0.1}, {"metallic": 1, "roughness": 1}, {}])
def test_ambient_light_is_a_uniform_environment(render, material):
    """A white ball under even light is as bright as that light, whatever it is made of."""
    scene = view([{"shape": "sphere", "scale": 4, "material": material}],
                 lights=[{"type": "ambient", "intensity": 0.5}])
    picture = render(scene)
    assert_pixels(picture, grey(0.5), 4, picture[..., 3] == 255)


def neutral(light):
    darkest = light.min(-1, keepdims=True)
    light = light - np.where(darkest < 0.08, darkest - 6.25 * darkest ** 2, 0.04)
    peak = light.max(-1, keepdims=True)
    new_peak = 1 - 0.24 ** 2 / (peak + 0.24 - 0.76)
    share = 1 - 1 / (0.15 * (peak - new_peak) + 1)
    return np.where(peak < 0.76, light, (1 - share) * light * new_peak / peak + share * new_peak)


def aces(light):
    x = light / 0.6 @ np.transpose([[0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566],
                                    [0.02840, 0.13383, 0.83777]])
    x = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081)
    return x @ np.transpose([[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605],
                             [-0.00327, -0.07276, 1.07602]])


def agx(light):
    to_rec2020 = np.array([[0.6274, 0.0691, 0.0164], [0.3293, 0.9195, 0.0880], [0.0433, 0.0113, 0.8956]])
    inset = [[0.856627, 0.137319, 0.111898], [0.095121, 0.761242, 0.076799], [0.048252, 0.101439, 0.811302]]
    outset = [[1.127101, -0.141330, -0.141330], [-0.110607, 1.157824, -0.110607],
              [-0.016494, -0.016494, 1.251936]]
    x = np.clip((np.log2(light @ to_rec2020 @ inset / 0.18) + 10) / 16.5, 0, 1)
    curve = np.polyval([15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232], x)
    return np.maximum(curve @ outset, 0) ** 2.2 @ np.linalg.inv(to_rec2020)


CURVES = {"neutral": neutral, None: neutral, "aces": aces, "agx": agx, "none": lambda light: light}
SWATCHES = np.random.default_rng(5).integers(8, 256, (WIDTH, 3))


def swatch_scene(*effects, **camera):
    stripes = [{**card((x, 0, x + 1, HEIGHT)), "material": {**MATTE, "color": (color / 255).tolist()}}
               for x, color in enumerate(SWATCHES)]
    return with_keys(flat_scene(stripes, *effects, lights=[HEADLIGHT]), "camera", **camera)


@pytest.mark.parametrize("exposure", [-3, 0, 1.5, 5])
@pytest.mark.parametrize("name", CURVES)
def test_tone_mapping_and_exposure(render, name, exposure):
    expected = opaque(CURVES[name](linear(SWATCHES) * 2 ** exposure))
    assert_pixels(render(swatch_scene(tone_mapping=name, exposure=exposure)), expected, 2
                  if name == "agx" else 1)


def test_a_tone_map_effect_takes_the_place_of_the_default(render):
    """Light above 1 must reach it."""
    picture = render(swatch_scene({"type": "tone_map"}, exposure=2))
    assert_pixels(picture, opaque(neutral(4 * linear(SWATCHES))))


def test_a_blended_surface_is_tone_mapped_before_it_is_blended(render):
    scene = lit_sheet({**MATTE, "opacity": 0.5}, [{"type": "ambient", "intensity": 8}],
                      tone_mapping="neutral")
    scene["objects"].append(card(WHOLE, 20, "#00f"))
    assert_pixels(render(scene), opaque((neutral(np.full(3, 8.0)) + [0, 0, 1]) / 2))
