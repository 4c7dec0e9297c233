"""Area lights, and the shadows of lights that have a size, in raster light."""
import numpy as np
import pytest

from support import rays
from support.effects import counted
from support.surfaces import assert_pixels, from_above, grey, linear, matte, unseen_caster, view

FLOOR = matte("plane", scale=200)
PANEL = {"type": "area", "position": [0, 4, 0], "size": [1.5, 0.5], "intensity": 20}


def places_on(light, count=40):
    """Evenly spread places on an area light, its normal, and the area of each."""
    normal = rays.unit(light.get("direction", [0, -1, 0]))
    right = np.cross(normal, [0, 1, 0])
    right = rays.unit(right) if right.any() else np.array([1.0, 0, 0])
    width, height = light["size"]
    across = (np.arange(count) + 0.5) / count - 0.5
    places = light["position"] + (across[:, None, None] * right * width
                                  + across[None, :, None] * np.cross(right, normal) * height)
    return places.reshape(-1, 3), normal, width * height / count ** 2


def form_factor(light, hits, casters=(), count=40):
    places, normal, area = places_on(light, count)
    total = 0
    for place in places:
        way = place - hits.point
        cosines = np.maximum((way * hits.normal).sum(-1), 0) * np.maximum(-way @ normal, 0)
        share = cosines / (way ** 2).sum(-1) ** 2
        if casters:
            share *= ~rays.is_shadowed(casters, {"type": "point", "position": place}, hits)
        total += share
    return total * area / np.pi


@pytest.mark.parametrize("light", [
    {"position": [0, 2, 0], "size": [3, 1], "intensity": 3},
    {"position": [1, 1.5, -1], "direction": [-1, -0.6, 0.5], "size": [0.5, 2], "intensity": 6},
    {"position": [-4.5, 0.3, 0], "direction": [1, 0, 0.1], "size": [2, 2], "intensity": 4},  # half sunk
    {"position": [0, 30, 0], "size": [0.01, 0.01], "intensity": 2e7},
])
def test_an_area_light_matches_its_form_factor(render, light):
    scene = from_above([FLOOR], 4, size=(48, 32), lights=[{"type": "area", **light}])
    assert_pixels(render(scene), grey(light["intensity"] * form_factor(light, rays.trace(scene))))


def test_one_that_fills_the_sky_acts_as_ambient_light(render):
    def picture(light):
        material = {"color": "#c84", "roughness": 0.3}
        return render(view([{"shape": "plane", "scale": 50, "material": material}], (0, 5, 1),
                           lights=[{**light, "intensity": 0.8}]))
    assert_pixels(picture({**PANEL, "size": [1e4, 1e4]}), picture({"type": "ambient"}), 2)


def test_a_mirror_shows_the_rectangle(render):
    light = {**PANEL, "position": [0, 2, -3], "direction": [0, -0.5, 1], "size": [2, 1], "intensity": 0.5}
    mirror = {"shape": "plane", "scale": 50, "material": {"metallic": 1, "roughness": 0}}
    scene = view([mirror], (0, 2, 3), lights=[light])
    image = {"shape": "quad", "position": [0, -2, -3], "scale": [2, 1, 1],
             "rotation": [-np.degrees(np.arctan(0.5)), 0, 0]}
    inside = rays.trace({**scene, "objects": [image]}).index == 0
    assert inside.sum() > 150
    assert_pixels(render(scene), grey(0.5 * inside), 12, rays.away_from_edges(inside))


def disc_share(offset):
    """Of a unit disc, on the near side of a line that is `offset` from its centre."""
    offset = np.clip(offset, -1, 1)
    return 0.5 + (offset * np.sqrt(1 - offset ** 2) + np.arcsin(offset)) / np.pi


@pytest.mark.parametrize("height", [0.3, 1, 2])
@pytest.mark.parametrize("light", [
    {"type": "directional", "direction": [0, -1, 0], "angular_diameter": 20},
    {"type": "point", "position": [0, 5, 0], "radius": 0.6, "intensity": 25},
    {"type": "spot", "position": [0, 5, 0], "radius": 0.6, "intensity": 25},
])
def test_a_penumbra_is_as_wide_as_its_light_makes_it(render, light, height):
    roof = unseen_caster(position=[-1, height, 0], scale=[2, 0.002, 4])

    def middle_row(cast_shadow):
        scene = from_above([FLOOR, roof], 1, lights=[{**light, "cast_shadow": cast_shadow}])
        return linear(render(scene))[32, :, 0]
    half_width = height * (0.6 / (5 - height) if "radius" in light else np.tan(np.radians(10)))
    expected = disc_share((np.arange(96) - 47.5) / 64 / half_width)
    assert np.abs(middle_row(True) / middle_row(False) - expected).max() < 0.1


@pytest.mark.parametrize("light", [PANEL, {**PANEL, "position": [2, 3, 1], "direction": [-2, -3, -1]}])
def test_the_shadow_of_an_area_light_is_near_the_true_one(render, light):
    things = [matte("sphere", position=[-0.8, 0.5, 0]), matte("box", position=[0.8, 0.4, 0], scale=0.8)]
    scene = view([FLOOR, *things], (0, 3, 4), lights=[light])
    hits = rays.trace(scene)
    errors = linear(render(scene))[..., 0] - 20 * form_factor(light, hits, things, 10)
    errors = np.abs(errors[rays.away_from_edges(rays.faces(scene, hits))])
    assert errors.mean() < 0.006 and np.percentile(errors, 99) < 0.08


def test_sizes_and_the_camera_compile_nothing(start_server):
    server = start_server()

    def scene(size, eye):
        lights = [{**PANEL, "size": [size + 0.1, 1]}, {"type": "directional", "angular_diameter": size},
                  {"type": "point", "position": [1, 3, 0], "radius": size, "cast_shadow": True}]
        return view([FLOOR, matte("box")], eye, lights=lights)
    server.render(scene(0, (3, 4, 6)))
    assert counted(server, "programs_compiled", scene(2, (-1, 0.5, 2))) == 0


def test_a_far_bar_lets_no_light_through_a_near_roof(render):
    casters = [unseen_caster(position=[0, 0.2, 0], scale=[3, 0.01, 3]),
               unseen_caster(position=[0, 6, 0], scale=[0.06, 0.06, 3])]
    sun = {"type": "directional", "direction": [0, -1, 0], "angular_diameter": 1}
    assert_pixels(render(from_above([FLOOR, *casters], 1, lights=[sun])), grey(0))


def test_the_order_of_many_sized_lights_changes_no_penumbra(render):
    lights = [{**PANEL, "position": [x, 5, 1], "size": [2, 2], "intensity": 1 if x else 20} for x in range(5)]
    things = [FLOOR, matte("sphere", position=[0, 1, 0], scale=2),
              matte("torus", position=[0, 2.4, 0.6], scale=2)]
    first, last = (render(view(things, (0, 4, 5), (320, 240), lights=each)).astype(int)
                   for each in (lights, lights[::-1]))
    assert (np.abs(first - last).max(axis=2) > 2).mean() < 0.0002


def test_on_a_gpu_a_penumbra_does_not_depend_on_a_pixels_place_in_its_quad(start_server):
    """Some GPUs give four pixels one derivative, so they cannot share their taps through it."""
    server = start_server(env={"BLITD_GPU_PATH": 1})
    ring = {"shape": "torus", "position": [0, 1, 0], "rotation": [70, 0, 30], "scale": 2}

    def shifted(by):
        lens = {"fx": 160, "fy": 160, "cx": 80 + by, "cy": 60 + by}
        scene = view([matte("plane", scale=4), ring], (3, 4, 5), (162, 122), {"intrinsics": lens},
                     lights=[{**PANEL, "size": [2, 2], "intensity": 8}])
        return server.render(scene)[by:120 + by, by:160 + by].astype(int)

    assert (np.abs(shifted(0) - shifted(1)).max(axis=2) > 3).mean() < 0.001
