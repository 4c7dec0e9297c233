"""Shadows of each kind of light, against rays."""
import numpy as np
import pytest

from support import rays
from support.effects import LUMINANCE, WIDTH, X
from support.mixtures import Dice
from support.pictures import difference, png_uri
from support.surfaces import (BLACK, NOTHING, OVERHEAD_SUN, WHITE, assert_pixels, catcher, from_above, grey,
                              linear,
                              matte, unseen_caster, view)

SIZE = (160, 120)
LIGHTS = {
    "directional": {"type": "directional", "direction": [-0.7, -1, 0.4], "intensity": 0.9},
    "point": {"type": "point", "position": [1.5, 4, -1], "intensity": 7, "cast_shadow": True},
    "low point": {"type": "point", "position": [0.2, 0.9, 0.2], "intensity": 1.5, "cast_shadow": True},
    "spot": {"type": "spot", "position": [2, 7, -2], "direction": [-2, -7, 2], "intensity": 35,
             "inner_angle": 55, "outer_angle": 60, "cast_shadow": True},
}
STILL_LIFE = [
    matte("plane", scale=9),
    matte("box", position=[-1.4, 0.5, 0.2], rotation=[0, 25, 0]),
    matte("sphere", position=[1.4, 0.9, 0.8], scale=1.2),
    matte("box", position=[0, 1.6, -1.2], rotation=[20, 40, 10], scale=[1.4, 0.2, 0.8]),
]
FLOOR = matte("plane", scale=200)


def moved(scene, scale=1, offset=(0, 0, 0)):
    """The same picture, at another size and place."""
    def place(keys):
        return {**keys, "position": (np.multiply(keys.get("position", [0, 0, 0]), scale) + offset).tolist()}
    return {
        **scene,
        "camera": {**place(scene["camera"]), "target": list(offset)},
        "objects": [{**place(keys), "scale": np.multiply(keys.get("scale", 1), scale).tolist()}
                    for keys in scene["objects"]],
        "lights": [{**place(light), "intensity": light["intensity"] * scale ** 2}
                   if "position" in light else light
                   for light in scene["lights"]],
    }


def assert_matches_rays(render, scene, reach=2, some_shadow=True):
    light, hits = scene["lights"][0], rays.trace(scene)
    shadowed, facing = rays.is_shadowed(scene["objects"], light, hits), rays.facing(light, hits)
    compared = rays.away_from_edges(rays.faces(scene, hits), shadowed, facing > 0,
                                    reach=reach) & (hits.index >= 0)
    compared[[0, -1]] = compared[:, [0, -1]] = False  # an edge may lie just outside the frame
    assert not some_shadow or (compared & shadowed & (facing > 0)).sum() > 15
    expected = np.minimum(rays.incoming(light, hits.point) * facing * ~shadowed, 1)
    errors = np.abs(linear(render(scene))[..., 0] - expected) - 0.04 * expected
    assert errors[compared].max() < 0.015, f"{(errors[compared] >= 0.015).sum()} pixels differ"


@pytest.mark.parametrize("camera", [{}, {"projection": "orthographic", "view_height": 6}],
                         ids=["fov", "ortho"])
@pytest.mark.parametrize("light", LIGHTS)
def test_shadows_fall_where_rays_are_blocked(render, light, camera):
    assert_matches_rays(render, view(STILL_LIFE, (2, 5, 5), SIZE, camera, lights=[LIGHTS[light]]))


@pytest.mark.parametrize("scale, offset", [(1e-3, (0, 0, 0)), (1e4, (0, 0, 0)), (1, (2e4, 500, -3e4))],
                         ids=["tiny", "huge", "far from the origin"])
@pytest.mark.parametrize("light", ["directional", "point", "spot"])
def test_at_any_scale_and_place(render, light, scale, offset):
    assert_matches_rays(render,
                        moved(view(STILL_LIFE, (2, 5, 5), SIZE, lights=[LIGHTS[light]]), scale, offset))


@pytest.mark.parametrize("light", ["directional", "point"])
def test_a_vast_floor_and_distant_casters_do_not_blur_near_shadows(render, light):
    distant = [matte("box", position=[x, 4, z], scale=8) for x, z in [(-60, -200), (150, -400), (300, 300)]]
    objects = [matte("plane", scale=5000), *STILL_LIFE[1:], *distant]
    assert_matches_rays(render, view(objects, (2, 2, 6), (240, 180), lights=[LIGHTS[light]]))


@pytest.mark.parametrize("light", ["directional", "point", "spot"])
def test_a_caster_outside_the_view_casts_into_it(render, light):
    toward = rays.unit(rays.toward(LIGHTS[light], np.zeros(3)))
    objects = [matte("plane", scale=9), matte("sphere", position=(3.5 * toward).tolist(), scale=0.2)]
    scene = view(objects, (0, 1.5, 1.5), SIZE, lights=[LIGHTS[light]])
    assert rays.trace(scene).index.max() == 0
    assert_matches_rays(render, scene)


def test_a_point_light_casts_every_way(render):
    axes = np.concatenate([np.eye(3), -np.eye(3)])
    walls = [matte("box", position=(3.5 * axis).tolist(), scale=(7 - 6 * abs(axis)).tolist())
             for axis in axes]
    balls = [matte("sphere", position=(1.2 * rays.unit(way)).tolist(), scale=0.5)
             for way in [*axes, (1, 1, 1), (-1, -1, -1), (1, -1, 0), (-1, 0, 1)]]
    light = {"type": "point", "position": [0, 0, 0], "intensity": 7, "cast_shadow": True}
    for corner in (2.5, 2.2, 2.7), (-2.5, -2.2, -2.7):
        assert_matches_rays(render, view(walls + balls, corner, SIZE, {"fov": 80}, lights=[light]))


@pytest.mark.parametrize("softness", [0, 0.3])
@pytest.mark.parametrize("elevation", [2, 10, 45, 90])
@pytest.mark.parametrize("kind", ["directional", "point", "spot"])
def test_a_floor_does_not_shade_itself(render, kind, elevation, softness):
    toward = rays.turn([0, 1, 0], 25) @ rays.turn([0, 0, 1], elevation) @ [1, 0, 0]
    light = {"type": kind, "cast_shadow": True, "shadow_softness": softness, "intensity": 0.4 / toward[1]}
    if kind != "point":
        light["direction"] = (-toward).tolist()
    if kind != "directional":
        light |= {"position": (20 * toward).tolist(), "intensity": 400 * light["intensity"]}
    scene = view([matte("box", position=[0, -0.5, 0], scale=[6, 1, 6])], (1, 4, 4), SIZE, lights=[light])
    hits = rays.trace(scene)
    top = rays.away_from_edges(rays.faces(scene, hits), reach=2) & (hits.normal[..., 1] > 0.9)
    assert_pixels(render(scene), grey(rays.incoming(light, hits.point) * rays.facing(light, hits)), 2, top)


@pytest.mark.parametrize("softness", [0, 0.05, 0.3])
@pytest.mark.parametrize("light", ["directional", "point", "spot"])
def test_a_ball_does_not_shade_itself(render, light, softness):
    scene = view([matte("sphere", scale=2)], (2, 1, 2.5), SIZE,
                 lights=[{**LIGHTS[light], "shadow_softness": softness}])
    assert_matches_rays(render, scene, some_shadow=False)


@pytest.mark.parametrize("light", [
    {"type": "directional", "direction": [1, -1, 0]},
    {"type": "directional", "direction": [1, -0.2, 0.3]},
    {"type": "point", "position": [-3, 3, 0], "intensity": 20, "cast_shadow": True},
    {"type": "spot", "position": [-3, 3, 0], "direction": [1, -1, 0], "intensity": 20, "cast_shadow": True},
], ids=["sun", "low sun", "point", "spot"])
@pytest.mark.parametrize("thickness", [1, 0.02])
def test_no_light_leaks_under_a_standing_wall(render, light, thickness):
    wall = matte("box", "#000", position=[-thickness / 2, 0.5, 0], scale=[thickness, 1, 8])
    picture = render(from_above([FLOOR, wall], 3, lights=[light]))
    assert linear(picture[:, WIDTH // 2:WIDTH // 2 + 10]).max() < 0.02
    assert linear(picture[:, WIDTH // 2 - 26]).min() > 0.1


def edge_profile(render, light, metres):
    """The lit share across the shadow of a roof's edge, which lies along x = 0."""
    roof = unseen_caster(position=[-metres, metres / 2, 0], scale=[2 * metres, metres / 100, 2 * metres])
    scene = from_above([matte("plane", scale=4 * metres), roof], metres, lights=[light])
    hits = rays.cast(scene["objects"][:1], *rays.camera_rays(scene))
    return (linear(render(scene))[..., 0] / (rays.incoming(light, hits.point) * rays.facing(light, hits)))[32]


@pytest.mark.parametrize("pixels", [0, 4, 12, 32])
@pytest.mark.parametrize("kind, metres", [("directional", 0.04), ("directional", 4), ("directional", 400),
                                          ("point", 4), ("spot", 4)])
def test_softness_is_the_width_of_the_edge_in_metres(render, kind, metres, pixels):
    light = {"type": kind, "cast_shadow": True, "shadow_softness": pixels * metres / 64}
    light |= OVERHEAD_SUN if kind == "directional" else {"position": [0, 3 * metres, 0],
                                                         "intensity": 9 * metres ** 2}
    lit = edge_profile(render, light, metres)
    assert lit[:16].max() < 0.01 and lit[-16:].min() > 0.98 and np.diff(lit).min() > -0.02
    assert lit.sum() == pytest.approx(WIDTH / 2, abs=0.75 + pixels / 16)
    assert 0.6 * pixels <= ((lit > 0.02) & (lit < 0.98)).sum() <= 1.25 * pixels + 2


def under_a_roof(render, roof, floor=FLOOR, light=OVERHEAD_SUN):
    """The floor, seen from below a roof of 4 x 4 m."""
    scene = view([floor, {"position": [0, 5, 0], "scale": 4, **roof}], (0, 3, 0), camera={"fov": 30},
                 lights=[light])
    return render(scene)


@pytest.mark.parametrize("roof, expected", [
    ({"shape": "box", "scale": [4, 1, 4]}, BLACK),
    ({"shape": "box", "scale": [-4, 1, 4]}, BLACK),
    ({"shape": "plane"}, BLACK),
    ({"shape": "plane", "rotation": [180, 0, 0]}, BLACK),
    ({"shape": "plane", "material": {"type": "unlit"}}, BLACK),
    ({"shape": "plane", "cast_shadow": False}, WHITE),
    ({"shape": "plane", "visible": False}, WHITE),
    ({"children": [{"shape": "plane"}], "cast_shadow": False}, WHITE),
    ({"children": [{"shape": "plane", "cast_shadow": True}], "cast_shadow": False}, BLACK),
    ({"shape": "plane", "material": {"type": "occluder"}}, WHITE),
    ({"shape": "plane", "material": {"type": "occluder"}, "cast_shadow": True}, BLACK),
    ({"shape": "plane", "material": {"type": "shadow_catcher"}}, WHITE),
    ({"shape": "plane", "material": {"opacity": 0}}, WHITE),
], ids=str)
def test_what_casts(render, roof, expected):
    assert_pixels(under_a_roof(render, roof), expected)


@pytest.mark.parametrize("floor",
                         [{**FLOOR, "receive_shadow": False}, {"children": [FLOOR], "receive_shadow": False}])
def test_receive_shadow(render, floor):
    assert_pixels(under_a_roof(render, {"shape": "plane"}, floor), WHITE)


def test_only_directional_lights_cast_by_default(render):
    assert_pixels(under_a_roof(render, {"shape": "plane"}, light={**OVERHEAD_SUN, "cast_shadow": False}),
                  WHITE)
    for kind in "point", "spot":
        lamp = {"type": kind, "position": [0, 100, 0], "intensity": 1e4}
        assert_pixels(under_a_roof(render, {"shape": "plane"}, light=lamp), WHITE)


@pytest.mark.parametrize("light", [OVERHEAD_SUN, *(
    {"type": kind, "position": [0, 100, 0], "intensity": 1e4, "cast_shadow": True}
    for kind in ("point", "spot"))])
def test_a_cut_out_casts_a_cut_out_shadow(render, light):
    material = {"texture": png_uri([[WHITE, NOTHING]]), "texture_filter": "nearest"}
    picture = under_a_roof(render, {"shape": "plane", "material": material}, light=light)
    assert_pixels(picture[:, :WIDTH // 2 - 3], BLACK)
    assert_pixels(picture[:, WIDTH // 2 + 3:], WHITE)


def test_each_light_has_its_own_shadow(render):
    ways = {"#f00": [1, -1, 0], "#0f0": [-1, -1, 0], "#00f": [0, -1, 1]}
    lights = [{"type": "directional", "direction": way, "color": color} for color, way in ways.items()]
    scene = view(STILL_LIFE, (2, 5, 5), SIZE, lights=lights)
    hits, picture = rays.trace(scene), render(scene)
    for channel, light in enumerate(lights):
        shadowed = rays.is_shadowed(STILL_LIFE, light, hits)
        floor = rays.away_from_edges(hits.index, shadowed, reach=2) & (hits.index == 0)
        assert_pixels(picture[..., channel], grey(0.5 ** 0.5 * ~shadowed)[..., 0], 2, floor)


def test_the_most_shadow_maps_at_once(render):
    """Sixteen spots in a row, of which every other one has a roof under it."""
    places = np.arange(16) * 6 - 45
    lights = [{"type": "spot", "position": [int(x), 10, 0], "intensity": 100, "inner_angle": 12,
               "outer_angle": 14,
               "cast_shadow": True} for x in places]
    roofs = [unseen_caster(position=[int(x), 5, 0], scale=[2, 0.1, 2]) for x in places[::2]]
    picture = render(from_above([FLOOR, *roofs], lights=lights))
    assert_pixels(picture[31:33, places[::2] + 48], BLACK)
    assert_pixels(picture[31:33, places[1::2] + 48], WHITE, 3)


def test_shadow_is_the_blocked_share_of_casting_light_by_luminance(render):
    lights = [{"type": "directional", "direction": [1, -1, 0], "color": "#f00", "intensity": 2},
              {"type": "directional", "direction": [-1, -1, 0], "color": "#0f0"},
              {"type": "ambient"}, {**OVERHEAD_SUN, "cast_shadow": False}]
    scene = from_above([catcher(1), unseen_caster(position=[0, 20, 0], scale=[20, 0.1, 200])], lights=lights)
    alpha, red = render(scene)[..., 3], 2 * LUMINANCE[0] / (2 * LUMINANCE[0] + LUMINANCE[1])
    assert_pixels(alpha, 255 * red, 1, abs(X - 68) < 7)
    assert_pixels(alpha, 255 * (1 - red), 1, abs(X - 28) < 7)
    assert_pixels(alpha, 0, 0, abs(X - 48) < 7)


@pytest.mark.parametrize("light", [{"type": "directional", "direction": [-1, -1, -1]},
                                   {"type": "point", "position": [2, 2, 2], "intensity": 9,
                                    "cast_shadow": True}])
def test_no_dark_line_shows_in_a_lit_corner(render, light):
    walls = [matte("box", position=(-0.5 * axis).tolist(), scale=(20 - 19 * axis).tolist())
             for axis in np.eye(3)]
    shadowed, clear = (render(view(walls, (3, 2, 4), SIZE, lights=[{**light, "cast_shadow": casts}]))
                       for casts in (True, False))
    assert_pixels(shadowed, clear, 8)


@pytest.mark.parametrize("seed", range(16))
def test_a_spheres_outline_casts_as_the_sphere_does(render, seed):
    """On llvmpipe a sun's map holds only the outline, unless something could show from inside a sphere."""
    dice = Dice(seed, 5)

    def ball():
        size = dice.between(0.5, 2.5)
        material = dice.pick(*[{}] * 4, {"dissolve": {"amount": 0.4}}, {"opacity": 0.6}, {"roughness": 0.2})
        return {"shape": "sphere", "position": dice.between([-2, -0.3, -2], [2, 1.5, 2]),
                "rotation": dice.between([-90] * 3, [90] * 3), "material": material,
                "scale": [size * dice.pick(1, -1), size, size * dice.pick(1, 1, 0.3)]}

    objects = [matte("plane", scale=20), matte("box", scale=0.7), *(ball() for _ in range(dice.pick(1, 7)))]
    sun = {"type": "directional", "direction": dice.between([-1, -1, -1], [1, -0.1, 1])}
    scene = view(objects, dice.between([-3, 1, 2], [3, 4, 5]), (640, 480), {"near": 0.1, "far": 100},
                 lights=[sun, {"type": "ambient", "intensity": 0.1}])

    def with_unseen(**material):
        unseen = {"shape": "box", "position": [0, -1e3, 0], "cast_shadow": False, "material": material}
        return render({**scene, "objects": [*objects, unseen]})

    assert (difference(with_unseen(), with_unseen(depth_test=False)) > 2).mean() < 0.0005
