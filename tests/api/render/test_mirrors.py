"""What a shadow catcher mirrors, and the tint of its shadow, in raster light."""
import numpy as np
import pytest

from support import rays
from support.effects import X, blocks, counted, unlit
from support.pictures import png_uri, srgb_to_linear
from support.surfaces import (NOTHING, OVERHEAD_SUN, assert_pixels, catcher, from_above, in_pass, linear,
                              matte, opaque, unseen_caster, view, with_keys)

PHOTO = blocks(side=1)
ON_PHOTO = {"image": png_uri(PHOTO)}
THINGS = [unlit("box", "#f00", position=[-0.9, 0.5, 0], rotation=[0, 30, 0]),
          unlit("sphere", "#00f", position=[0.9, 0.8, 0.3])]
COLORS = np.array([[1.0, 0, 0], [0, 0, 1], [0, 0, 0]])
ORTHOGRAPHIC = {"projection": "orthographic", "view_height": 4}


def mirror(reflectivity=0.6, **material):
    return catcher(0, {"reflectivity": reflectivity, **material})


def mirrored_things(scene, reach=1):
    """The index of the thing that the floor shows at each pixel, and the pixels at which that is sure."""
    origins, steps = rays.camera_rays(scene)
    direct = rays.cast([*THINGS, {"shape": "plane", "scale": 1000}], origins, steps)
    index = rays.cast(THINGS, direct.point, steps * [1, -1, 1]).index
    return index, (direct.index == 2) & rays.away_from_edges(direct.index, index, reach=reach)


@pytest.mark.parametrize("camera, antialias", [({}, "auto"), (ORTHOGRAPHIC, "none"), ({}, "ssaa")])
def test_the_mirror_image_is_where_rays_find_it(render, camera, antialias):
    scene = view([*THINGS, mirror()], (1, 2, 5), camera=camera, output={"antialias": antialias})
    index, sure = mirrored_things(scene)
    assert (sure & (index == 0)).sum() > 50 and (sure & (index == 1)).sum() > 50
    over_photo = render({**scene, "background": ON_PHOTO})
    assert_pixels(over_photo, opaque(0.4 * linear(PHOTO) + 0.6 * COLORS[index]), 1, sure & (index >= 0))
    assert_pixels(over_photo, PHOTO, 0, sure & (index < 0))
    assert_pixels(render(scene), np.dstack([255 * COLORS[index], 153 * (index >= 0)]), 1, sure)


def test_it_shows_things_as_they_would_look_upside_down(render):
    """With their highlights, their glass and their decals."""
    def scene(up, *more):
        objects = [{"shape": "sphere", "position": [0, up * 1.2, 0], "material": {"roughness": 0.3}},
                   {"shape": "box", "position": [1, up * 1.2, 1], "scale": 0.7,
                    "material": {"transmission": 1, "roughness": 0, "color": "#8f8"}}, *more]
        decal = {"position": [0, up * 1.2, 0.5], "rotation": [90, 0, 0], "scale": 0.4, "color": "#f00"}
        sun = {"type": "directional", "direction": [1, up, -1], "cast_shadow": False}
        return view(objects, (1, 1, 6), lights=[sun], decals=[decal], background={"color": "#fff"})
    found, expected = render(scene(1, mirror(1)))[32:], render(scene(-1))[32:]
    assert (expected[..., 0] > expected[..., 1] + 60.0).sum() > 10
    assert_pixels(found, expected, 6, rays.away_from_edges(expected // 64, expected == 255))


def test_what_is_under_the_plane_is_not_mirrored(render):
    table = {"shape": "box", "position": [0, -0.5, 0], "scale": [20, 1, 20], "material": {"type": "occluder"}}
    plain = render(view([*THINGS, mirror()], (1, 2, 5)))
    buried = unlit("sphere", position=[0, -1, 1])
    assert_pixels(render(view([*THINGS, table, buried, mirror()], (1, 2, 5))), plain)


def test_a_wall_mirrors_what_is_behind_the_camera(render):
    wall = {**mirror(1), "shape": "quad"}
    picture = render(view([wall, unlit("sphere", "#f00", position=[2, 0, 6], scale=2)], (0, 0, 3)))
    image = {"shape": "sphere", "position": [2, 0, -6], "scale": 2}
    inside = rays.trace(view([image], (0, 0, 3))).index == 0
    assert_pixels(picture, inside[..., None] * np.array([255, 0, 0, 255]), 0, rays.away_from_edges(inside))


def test_roughness_blurs_away_from_contact_and_keeps_the_light(render):
    def coverage(roughness):
        post = unlit("box", position=[0, 0.6, 0], scale=[0.5, 1.2, 0.02])
        scene = view([post, mirror(1, roughness=roughness)], (0, 3, 5), (192, 192), ORTHOGRAPHIC)
        return render(scene)[98:, :, 3] / 255
    sharp, rough = coverage(0), coverage(0.2)
    assert rough.sum() == pytest.approx(sharp.sum(), rel=0.05)
    partly = ((rough > 0.05) & (rough < 0.95)).sum(1)
    assert partly[0] <= 4 and partly[35] >= 12


def test_what_the_fog_of_war_conceals_is_not_mirrored(render):
    fog = {"type": "fog_of_war", "bounds": {"min": [-8, -8], "max": [8, 8]}, "resolution": 128,
           "viewers": [{"position": [0, 3], "radius": 3}]}

    def picture(z, effects):
        tower = unlit("box", "#f00", position=[0, 1.5, z], scale=[1, 3, 0.2])
        return render(view([matte("plane", scale=16), tower, mirror(1)], (0, 3, 8), effects=effects))
    for effects in [fog], [{"type": "vignette"}, fog]:
        assert (picture(1, effects)[44:, :, 0] > picture(1, effects)[44:, :, 1] + 100.0).any()
        bare = render(view([matte("plane", scale=16), mirror(1)], (0, 3, 8), effects=effects))
        assert_pixels(picture(-1, effects)[32:], bare[32:], 1)


def test_other_passes_do_not_see_it(render):
    for name in "depth", "id":
        plain = render(in_pass(view(THINGS), name))
        assert np.array_equal(render(in_pass(view([*THINGS, mirror()]), name)), plain)


def test_numbers_and_the_camera_compile_nothing(start_server):
    server = start_server()
    server.render(view([*THINGS, mirror(0.01, roughness=0, color="#000")], (0, -1, 5)))
    changed = view([*THINGS, mirror(0.5, roughness=0.3, color="#38f")])
    assert counted(server, "programs_compiled", changed) == 0


def test_too_many_planes_are_refused(server):
    steps = [{**mirror(), "position": [0, -step, 0]} for step in range(9)]
    server.render(view([*THINGS, *steps[:8]]))
    assert "--max-mirrors" in str(server.errors(view([*THINGS, *steps])))


TINT = np.array([0x20, 0x60, 0xc0])
SHADED, CLEAR = X < 45, X > 51


def tinted(**keys):
    roof = unseen_caster(position=[-100, 20, 0], scale=[200, 1, 200])
    return from_above([catcher(0.7, {"color": "#2060c0"}), roof], lights=[OVERHEAD_SUN], **keys)


def test_a_tint_is_the_colour_of_the_shadow_on_transparency(render):
    picture = render(tinted())
    assert_pixels(picture, [*TINT, 0.7 * 255], 1, SHADED)
    assert_pixels(picture, NOTHING, 0, CLEAR)


def test_a_tint_multiplies_a_photo(render):
    expected = opaque(linear(PHOTO) * srgb_to_linear(0.3 + 0.7 * TINT / 255))
    lens = {"intrinsics": {"fx": 600, "fy": 600, "cx": 47.5, "cy": 31.5, "distortion": [-0.5, 0, 0, 0]}}
    straight = tinted(background=ON_PHOTO)
    for scene in straight, {**straight, "camera": {"position": [0, 640, 0], **lens}}:
        picture = render(scene)
        assert_pixels(picture, expected, 1, SHADED)
        assert_pixels(picture, PHOTO, 0, CLEAR)


def test_a_black_tint_under_fog_is_the_plain_shadow(render):
    def picture(**material):
        scene = tinted(effects=[{"type": "fog", "color": "#fa8", "density": 0.001}])
        floor = unlit("plane", position=[0, -1, 0], scale=[500, 1, 30])
        scene["objects"] = [catcher(0.7, material), scene["objects"][1], floor]
        return render(with_keys(scene, "background", color="#fff"))
    assert_pixels(picture(color="#000"), picture())


def test_each_kind_of_mirror_counts_against_a_limit(start_server):
    server = start_server("--max-mirrors", "1")
    server.render(view([*THINGS, mirror(), mirror(0.3)], (1, 2, 5)))
    for route in "/v1/validate", "/v1/render":
        reply = server.post(route, view([*THINGS, mirror(), mirror(roughness=0.3)], (1, 2, 5)))
        assert "--max-mirrors" in reply.errors()["/objects"]


def test_traced_light_gives_the_same_mirror_image(render):
    scene = view([*THINGS, mirror(color="#38f")], (1, 2, 5), background=ON_PHOTO)
    change = linear(render({**scene, "lighting": "traced"})) - linear(render(scene))
    assert np.abs(change[mirrored_things(scene, 2)[1]]).max() < 0.02  # its filter spreads a trace of light


def test_fog_finds_what_is_behind_a_shadow_through_the_lens(render):
    """The background is all fog, so a shadow on it cannot show."""
    lens = {"intrinsics": {"fx": 80, "fy": 80, "cx": 47.5, "cy": 31.5, "distortion": [-0.2, 0, 0, 0]}}
    things = [unlit("sphere", position=[1.5, 0.5, 0]), unseen_caster(position=[0, 20, 0], scale=[99, 1, 99])]
    keys = {"camera": lens, "lights": [OVERHEAD_SUN], "background": {"color": "#fff"},
            "effects": [{"type": "fog", "color": "#fff", "start": 10, "end": 20}]}
    things[0]["material"]["color"] = "#f00"
    bare = render(view(things, (0, 4, 1), **keys))
    caught = render(view([*things, catcher(1)], (0, 4, 1), **keys))
    assert_pixels(caught, bare, 1, rays.away_from_edges(bare, reach=2))
