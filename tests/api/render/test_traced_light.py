"""Traced light against arithmetic, and against Cycles."""
import json

import numpy as np
import pytest

from support.effects import HEIGHT, WIDTH, X, Y
from support.pictures import decode, png_uri
from support.surfaces import (BLACK, OVERHEAD_SUN, assert_pixels, catcher, from_above, grey, linear, matte,
                              opaque,
                              view, with_keys)

FLOOR = matte("plane", scale=2000)
GROUND_X, GROUND_Z = X - WIDTH / 2, Y - HEIGHT / 2  # of each pixel of from_above()
MIRROR = {"metallic": 1, "roughness": 0}
HALF = [0.735357] * 3  # of the light, in sRGB
KINDS = ["glowing_panel", "mirrors", "products", "window_room"]  # the benchmark checks all seven


def traced(scene):
    return {**scene, "lighting": "traced"}


def ambient(intensity):
    return [{"type": "ambient", "intensity": intensity}]


def assert_light(picture, expected, where=...):
    """Sampling leaves a little noise. In light it is about the same in the dark as in the bright."""
    errors = (linear(picture) - expected)[where]
    assert abs(errors.mean()) < 0.005 and np.abs(errors).max() < 0.02


def form_factor(width, depth, height):
    """From each pixel's ground to a level rectangle over the origin."""
    def to_corner(x, z):
        a, b = np.hypot(x, height), np.hypot(z, height)
        return (x / a * np.arctan(z / a) + z / b * np.arctan(x / b)) / (2 * np.pi)
    return sum(i * j * to_corner(i * width / 2 - GROUND_X, j * depth / 2 - GROUND_Z)
               for i in (-1, 1) for j in (-1, 1))


def unseen_roof(size=(30, 20), height=12, **material):
    """It faces down, so the camera above looks through its back."""
    return {"shape": "plane", "position": [0, height, 0], "rotation": [180, 0, 0],
            "scale": [size[0], 1, size[1]],
            "material": {"type": "lambert", "color": "#000", **material}}


def room(material, thickness=0):
    """A cube of side 4 around the origin."""
    if thickness:
        return [{"shape": "box", "position": (axis * side * (2 + thickness / 2)).tolist(),
                 "material": material,
                 "scale": (axis * thickness + (1 - axis) * (4 + 2 * thickness)).tolist()}
                for axis in np.eye(3) for side in (-1, 1)]
    walls = {(0, -2, 0): [0, 0, 0], (0, 2, 0): [180, 0, 0], (0, 0, -2): [90, 0, 0], (0, 0, 2): [-90, 0, 0],
             (-2, 0, 0): [0, 0, -90], (2, 0, 0): [0, 0, 90]}
    return [{"shape": "plane", "position": list(position), "rotation": rotation, "scale": 4,
             "material": material}
            for position, rotation in walls.items()]


@pytest.mark.parametrize("material", [
    {"type": "lambert"}, {"roughness": 0.4}, MIRROR, {"metallic": 1, "roughness": 0.6},
    {"type": "lambert", "opacity": 0.5}])
def test_a_white_furnace_vanishes(render, material):
    objects = [FLOOR, {"shape": "torus", "position": [0, 0.6, 0], "scale": 3, "material": material},
               {"shape": "box", "position": [0, 0.7, 0], "scale": 0.7, "material": material}]
    assert_light(render(traced(view(objects, (2, 3, 4), lights=ambient(0.4)))), 0.4)


def test_an_area_light_matches_its_form_factor(render):
    light = {"type": "area", "position": [0, 12, 0], "size": [30, 20], "intensity": 1.5}
    assert_pixels(render(traced(from_above([FLOOR], lights=[light]))), grey(1.5 * form_factor(30, 20, 12)), 2)


def test_an_area_light_glows_on_one_side_and_blocks_nothing(render):
    light = {"type": "area", "position": [0, 12, 0], "direction": [0, 1, 0], "size": [30, 20]}
    assert_pixels(render(traced(from_above([FLOOR], lights=[light, *ambient(0.3)]))), grey(0.3))


def test_an_emissive_surface_matches_its_form_factor(render):
    panel = unseen_roof(type="standard", emissive="#fff", emissive_intensity=1.5)
    floor = matte("plane", HALF, scale=2000)
    assert_pixels(render(traced(from_above([floor, panel], lights=[]))),
                  grey(0.75 * form_factor(30, 20, 12)), 3)


def test_a_roof_hides_its_form_factor_of_ambient_light(render):
    picture = render(traced(from_above([FLOOR, unseen_roof()], lights=ambient(0.8))))
    assert_light(picture, 0.8 * (1 - form_factor(30, 20, 12)[..., None]))


def test_a_catcher_shows_the_share_that_is_hidden(render):
    picture = render(traced(from_above([catcher(0.8), unseen_roof()], lights=ambient(0.3))))
    errors = np.abs(picture[..., 3] / 255 - 0.8 * form_factor(30, 20, 12))
    assert errors.mean() < 0.005 and errors.max() < 0.02
    assert not picture[..., :3].any()


@pytest.mark.parametrize("albedo", [0.5, 0.8])
def test_a_closed_glowing_box_gives_the_geometric_series(render, albedo):
    color = (opaque(np.full(3, albedo))[:3] / 255).tolist()
    walls = room({"color": color, "roughness": 1, "emissive": "#fff", "emissive_intensity": 0.1})
    light = linear(render(traced(view(walls, (1, 1, 1.5), camera={"fov": 80}, lights=[]))))
    # A rough dielectric reflects about 1% whatever its colour.
    expected = 0.1 / (1 - (0.01 + 0.99 * albedo))
    assert light.mean() == pytest.approx(expected, rel=0.02)
    assert np.abs(light / expected - 1).max() < 0.06


@pytest.mark.parametrize("thickness", [0, 0.02])
def test_no_light_leaks_into_a_closed_room(render, thickness):
    lights = [*ambient(50), {"type": "directional", "intensity": 100, "angular_diameter": 5},
              {"type": "point", "position": [-2.2, -1.9, -1], "intensity": 100, "cast_shadow": True}]
    scene = view(room({"type": "lambert"}, thickness), (1, 1, 1.5), (160, 120), {"fov": 100}, lights=lights)
    assert_pixels(render(traced(scene)), BLACK, 0)


def test_no_light_crosses_a_thin_wall_on_a_floor_that_runs_under_it(render):
    """The camera looks in through the ceiling's back, and sees the lit half and the dark one."""
    wall = matte("box", position=[0.07, 0, 0], scale=[0.02, 4.1, 4.1])
    lamp = {"type": "point", "position": [-1, 0, 0], "intensity": 20, "cast_shadow": True}
    scene = from_above([*room({"type": "lambert", "color": "#ddd"}), wall], 4, size=(256, 256), lights=[lamp])
    picture = render(traced(scene))
    assert picture[:, :130, :3].min() == 255 and picture[:, 135:, :3].max() == 0


def test_a_suns_penumbra_is_the_share_of_its_disc_that_an_edge_hides(render):
    roof = {**unseen_roof((400, 400), 100), "position": [-200, 100, 0]}
    picture = render(traced(from_above([FLOOR, roof], lights=[{**OVERHEAD_SUN, "angular_diameter": 20}])))
    x = np.clip(GROUND_X / (100 * np.tan(np.radians(10))), -1, 1)
    share = 0.5 + (x * np.sqrt(1 - x * x) + np.arcsin(x)) / np.pi
    assert np.abs(linear(picture)[..., 0] - share).max() < 0.02


def test_light_bounces_with_its_colour(render):
    """The sun shines up from below the floor, which it does not light, onto a roof of orange."""
    sun = {"type": "directional", "direction": [0, 1, 0], "intensity": 10, "cast_shadow": False}
    floor = matte("plane", "#333", scale=2000)
    picture = render(traced(from_above([floor, unseen_roof(color="#f80")], lights=[sun])))
    once = 10 * linear([0x33] * 3) * linear([255, 0x88, 0]) * form_factor(30, 20, 12)[..., None]
    assert_light(picture, once)


def test_a_mirror_shows_what_is_out_of_frame(render):
    pattern = png_uri([[[255, 0, 0], [0, 0, 255]]])
    roof = unseen_roof((40, 20), 50, type="unlit", color="#fff", texture=pattern, texture_filter="nearest")
    picture = render(traced(from_above([{**FLOOR, "material": MIRROR}, roof], lights=ambient(0.2))))
    inside = (np.abs(GROUND_X) < 18) & (np.abs(GROUND_Z) < 8)
    assert_light(picture, [1, 0, 0], inside & (GROUND_X < -2))
    assert_light(picture, [0, 0, 1], inside & (GROUND_X > 2))
    assert_pixels(picture, grey(0.2), 3, (np.abs(GROUND_X) > 28) | (np.abs(GROUND_Z) > 18))


def test_a_mirror_shows_an_area_light(render):
    light = {"type": "area", "position": [0, 12, 0], "size": [30, 20], "intensity": 0.6}
    picture = render(traced(from_above([{**FLOOR, "material": MIRROR}], lights=[light])))
    assert_pixels(picture, grey(0.6), 1, (np.abs(GROUND_X) < 14) & (np.abs(GROUND_Z) < 9))
    assert_pixels(picture, BLACK, 2, np.abs(GROUND_X) > 17)


def test_a_cut_out_lets_light_through_its_holes(render):
    roof = unseen_roof((60, 40), texture=png_uri([[[0, 0, 0, 255], [0, 0, 0, 0]]]), texture_filter="nearest")
    picture = render(traced(from_above([FLOOR, roof], lights=[{**OVERHEAD_SUN, "intensity": 0.5}])))
    is_shaded = (GROUND_X > -30) & (GROUND_X < 0) & (np.abs(GROUND_Z) < 20)
    assert_pixels(picture, grey(0.5 * ~is_shaded))


def test_what_casts_no_shadow_blocks_no_light(render):
    lights = [*ambient(0.2), {**OVERHEAD_SUN, "intensity": 0.3}]
    roof = {**unseen_roof(), "cast_shadow": False}
    assert_pixels(render(traced(from_above([FLOOR, roof], lights=lights))), grey(0.5))
    floor = {**FLOOR, "receive_shadow": False}
    assert_pixels(render(traced(from_above([floor, unseen_roof()], lights=lights))), grey(0.5))


def roofs(count, **keys):
    return [{**unseen_roof((200, 200), 1 + level / 10), **keys} for level in range(count)]


@pytest.mark.parametrize("light", [*ambient(0.5), {**OVERHEAD_SUN, "intensity": 0.5}], ids=["ambient", "sun"])
def test_many_layers_that_cast_no_shadow_block_no_light(render, light):
    scene = from_above([FLOOR, *roofs(70, cast_shadow=False)], lights=[light], lighting_quality=0.1)
    assert_pixels(render(traced(scene)), grey(0.5))


def test_each_of_many_faint_layers_takes_its_share_of_the_light(render):
    veils = roofs(70, material={"type": "lambert", "color": "#000", "opacity": 0.01})
    scene = from_above([FLOOR, *veils], lights=[OVERHEAD_SUN], lighting_quality=0.1)
    assert_pixels(render(traced(scene)), grey(0.99 ** 70))


def test_a_mirror_sees_through_many_holes(render):
    holes = roofs(20, material={"type": "lambert", "texture": png_uri([[[0, 0, 0, 0]]])})
    scene = from_above([{**FLOOR, "material": MIRROR}, *holes], lights=ambient(0.5), lighting_quality=0.1)
    assert_pixels(render(traced(scene)), grey(0.5), 3)


def test_a_mirror_shows_a_narrow_spot_at_its_full_strength(render):
    spot = {"type": "spot", "position": [0, -2950, 0], "direction": [0, 1, 0], "intensity": 0.5 * 3000 ** 2,
            "inner_angle": 0.3, "outer_angle": 0.5}
    objects = [{**FLOOR, "material": MIRROR}, unseen_roof((90, 60), 50, color="#fff")]
    picture = render(traced(from_above(objects, lights=[spot])))
    assert linear(picture)[np.hypot(GROUND_X, GROUND_Z) < 10].mean() == pytest.approx(0.5, abs=0.02)


def test_lights_that_nothing_blocks_are_as_in_raster_light(render):
    lights = [{"type": "directional", "intensity": 0.4},
              {"type": "point", "position": [2, 2, 2], "intensity": 3},
              {"type": "spot", "position": [0, 3, 0], "intensity": 2, "cast_shadow": True}, *ambient(0.1)]
    scene = view([{"shape": "plane", "scale": 5, "material": {"color": "#c84", "roughness": 0.4}}],
                 lights=lights)
    assert_pixels(render(traced(with_keys(scene, "camera", exposure=-0.5))),
                  render(with_keys(scene, "camera", exposure=-0.5)), 2)


def test_it_holds_against_cycles(start_server, shared):
    def over_grey(pixels):
        alpha = pixels[..., 3:] / 255
        return pixels[..., :3] * alpha + 128 * (1 - alpha)

    server = start_server("--assets", shared / "data")
    for kind in KINDS:
        file = shared / "cycles" / "scenes" / f"{kind}-1.json"
        picture = server.render(json.loads(file.read_text()))
        reference = decode(file.with_suffix(".png").read_bytes())
        levels = np.abs(over_grey(picture) - over_grey(reference)).mean(-1)
        assert levels.mean() <= 3 and (levels <= 8).mean() >= 0.95, kind


GLASS = {"transmission": 1, "roughness": 0}


def test_glass_lets_light_through_tinted(render):
    roof = unseen_roof(type="standard", color="#f80", **GLASS)
    picture = render(traced(from_above([FLOOR, roof], lights=[{**OVERHEAD_SUN, "intensity": 0.25}])))
    under = (np.abs(GROUND_X) < 14) & (np.abs(GROUND_Z) < 9)
    assert_light(picture, 0.25 * 0.96 * linear([255, 0x88, 0]), under)


def test_a_tilted_slab_shifts_what_is_behind_it_by_snells_law(render):
    slab = {"shape": "box", "position": [0, 60, 0], "rotation": [0, 0, 45], "scale": [120, 30, 100],
            "material": {**GLASS, "thickness": 1}}
    half = {"shape": "plane", "position": [500, 0, 0], "scale": 1000, "material": {"type": "unlit"}}
    row = linear(render(traced(from_above([slab, half], lights=[], background={"color": "#000"}))))[32, :, 1]
    inside = np.arcsin(np.sqrt(0.5) / 1.5)
    shift = 30 * np.sin(np.pi / 4 - inside) / np.cos(inside)
    assert GROUND_X[0, (row > 0.5).argmax()] == pytest.approx(-shift, abs=1)
    assert row[WIDTH // 2 + 5] == pytest.approx(0.958 ** 2, abs=0.02)


def test_a_glass_ball_keeps_its_outline_on_white(render):
    ball = {"shape": "sphere", "scale": 4, "material": {**GLASS, "thickness": 1}}
    picture = render(traced(view([ball], environment={"preset": "studio"}, background={"color": "#fff"})))
    assert picture[HEIGHT // 2, WIDTH // 2, :3].min() > 235 and (picture[..., 1] < 230).sum() > 50
