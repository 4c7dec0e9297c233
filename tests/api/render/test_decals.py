"""Decals, against the points that rays hit."""
import numpy as np
import pytest

from support import rays
from support.effects import HEIGHT, WIDTH, X, Y, blocks, unlit
from support.pictures import png_uri, srgb_to_linear
from support.surfaces import (BLACK, BLUE, GREEN, NOTHING, OVERHEAD_SUN, QUARTERS, RED, WHITE, assert_pixels,
                              catcher,
                              from_above, grey, linear, matte, opaque, unseen_caster, view, with_keys)

FLOOR = unlit("plane", "#000", scale=200)
ROOF = unseen_caster(position=[-100, 20, 0], scale=[200, 1, 200])  # over the left half of from_above()
SHADED, CLEAR = X < 45, X > 51
TILES = png_uri(QUARTERS.repeat(32, 0).repeat(32, 1))
STAIRS = [unlit("plane", "#000", scale=30),
          *(unlit("box", "#000", position=[0, 0.2 * i + 0.2, -0.7 * i], scale=[3, 0.4 * i + 0.4, 0.7])
            for i in range(3)),
          unlit("sphere", "#000", position=[0.8, 0.3, 1])]


def flat(color="#fff", **keys):
    return {"shading": "flat", "color": color, "scale": [200, 4, 200], **keys}


@pytest.mark.parametrize("position, camera, decal", [
    ((2, 4, 4), {}, {"scale": [4, 3, 3], "rotation": [0, 25, 0]}),
    ((2, 4, 4), {"projection": "orthographic", "view_height": 5},
     {"scale": [4, 1, 3], "rotation": [30, 25, 10]}),
    ((2, 4, 4), {}, {"scale": [-4, 3, 3], "position": [0.5, 0, 0]}),
    ((1, 2.5, 2), {"fov": 80}, {"scale": 7}),
    ((1, 2.5, 2), {"projection": "orthographic", "view_height": 2}, {"scale": 7}),
], ids=["perspective", "orthographic", "mirrored", "camera inside", "orthographic inside"])
def test_it_paints_whatever_lies_inside_its_cube(render, position, camera, decal):
    scene = view(STAIRS, position, (160, 120), camera, lights=[], background={"color": "#000"},
                 decals=[flat(texture=TILES, max_angle=180, **decal)])
    hits = rays.trace(scene)
    local = rays.to_local(decal, hits.point)
    inside, quarter = np.abs(local).max(-1) < 0.5, (local[..., [2, 0]] > 0).astype(int)
    expected = np.where(inside[..., None], QUARTERS[quarter[..., 0], quarter[..., 1]], BLACK)
    compared = rays.away_from_edges(expected, rays.faces(scene, hits), reach=2) & (hits.index >= 0)
    compared &= np.abs(local[..., [0, 2]]).min(-1) > 0.04
    assert len(np.unique(expected[compared], axis=0)) >= 4
    assert_pixels(render(scene), expected, 2, compared)


def test_its_texture_lies_as_on_a_plane_and_keeps_its_values(render):
    photo = blocks()
    decal = flat(texture=png_uri(photo), scale=[WIDTH, 1, HEIGHT])
    picture = render(from_above([FLOOR], lights=[], decals=[decal]))
    assert_pixels(picture, photo, 0, rays.away_from_edges(photo))
    assert abs(linear(picture) - linear(photo)).max() < 0.02


def test_color_opacity_and_texture_alpha_multiply(render):
    decal = flat("#ff8040cc", opacity=0.5, texture=png_uri([[[200, 200, 200, 153]]]))
    paint, alpha = linear([255, 128, 64]) * linear([200] * 3), 0.8 * 0.5 * 0.6
    picture = render(from_above([unlit("plane", "#00f", scale=200)], lights=[], decals=[decal]))
    assert_pixels(picture, opaque(alpha * paint + (1 - alpha) * linear(BLUE)))


def test_transparent_texels_lend_no_color(render):
    decals = [flat(texture=png_uri([[WHITE, NOTHING]]))]
    assert_pixels(render(from_above([unlit("plane", scale=200)], lights=[], decals=decals)), WHITE)


def test_later_decals_paint_over_earlier_ones(render):
    decals = [flat("#f00"), flat("#0f0", opacity=0.5), flat("#00f", opacity=0.5)]
    assert_pixels(render(from_above([FLOOR], lights=[], decals=decals)), opaque(np.array([0.25, 0.25, 0.5])))


def test_the_most_decals_each_with_a_place_of_its_own(render):
    colors = np.random.default_rng(2).integers(0, 256, (32, 32, 3))
    decals = [flat((colors[y, x] / 255).tolist(), position=[3 * x - 46.5, 0, 2 * y - 31], scale=[3, 1, 2])
              for y, x in np.ndindex(32, 32)]
    assert_pixels(render(from_above([FLOOR], lights=[], decals=decals))[..., :3],
                  colors.repeat(2, 0).repeat(3, 1))


def test_many_textures_of_many_sizes(render):
    colors = np.random.default_rng(3).integers(0, 256, (24, 3))
    decals = [flat(texture=png_uri(np.full((1 + 37 * i % 200, 1 + 53 * i % 300, 3), color)),
                   position=[4 * i - 46, 0, 0], scale=[4, 1, HEIGHT]) for i, color in enumerate(colors)]
    assert_pixels(render(from_above([FLOOR], lights=[], decals=decals))[..., :3], colors.repeat(4, 0))


@pytest.mark.parametrize("receiver", [FLOOR, matte("plane", "#00f", scale=200),
                                      {"shape": "plane", "scale": 200, "material": {"metallic": 1}}],
                         ids=["unlit", "lambert", "metal"])
def test_a_lit_decal_is_a_lambert_surface_with_shadows(render, receiver):
    lights = [{"type": "ambient", "intensity": 0.2},
              {"type": "directional", "direction": [0, -4, 3], "intensity": 0.5}]
    picture = render(from_above([receiver, ROOF], lights=lights,
                                decals=[{"color": "#c86432", "scale": [200, 4, 200]}]))
    assert_pixels(picture, opaque(0.2 * linear([200, 100, 50])), 1, SHADED)
    assert_pixels(picture, opaque(0.6 * linear([200, 100, 50])), 1, CLEAR)


def test_a_lit_decal_matches_a_lambert_surface_under_the_default_rig(render):
    ball = {"output": {"width": WIDTH, "height": HEIGHT}, "objects": [matte("sphere", "#c86432")]}
    painted = {**ball, "objects": [unlit("sphere")],
               "decals": [{"color": "#c86432", "scale": 2, "max_angle": 180}]}
    expected = render(ball)
    assert_pixels(render(painted), expected, 2, expected[..., 3] == 255)


@pytest.mark.parametrize("strength, left", [(None, 0.4), (1, 0), (0, 1)])
def test_a_flat_decal_is_darkened_only_by_shadow(render, strength, left):
    scene = from_above([FLOOR, ROOF], lights=[{**OVERHEAD_SUN, "intensity": 0.01}],
                       decals=[flat("#c86432", shadow_strength=strength)])
    picture = render(with_keys(scene, "camera", tone_mapping="aces", exposure=3))
    assert_pixels(picture, opaque(left * linear([200, 100, 50])), 1, SHADED)
    assert_pixels(picture, [200, 100, 50, 255], 0, CLEAR)


@pytest.mark.parametrize("max_angle, tilt, share",
                         [(None, 69, 1), (None, 75, 0.5), (None, 81, 0), (30, 19, 1),
                          (30, 31, 0), (120, 105, 1), (170, 180, 0), (180, 180, 1)])
def test_max_angle(render, max_angle, tilt, share):
    decal = flat(max_angle=max_angle, rotation=[tilt, 0, 0], scale=[900, 300, 500])
    assert_pixels(render(from_above([FLOOR], lights=[], decals=[decal])), grey(share))


@pytest.mark.parametrize("keys, material, expected", [
    ({}, {"queue": 2500}, GREEN),
    ({}, {"queue": 2501}, RED),
    ({}, {"alpha_mode": "blend"}, RED),
    ({}, {"alpha_mode": "mask"}, GREEN),
    ({"receive_decals": False}, {}, RED),
    ({}, {"type": "occluder"}, NOTHING),
    ({"receive_decals": True}, {"type": "occluder"}, GREEN),
    ({"position": [0, 2.1, 0]}, {}, RED),
    ({"position": [0, -1.9, 0]}, {}, GREEN),
], ids=str)
def test_what_it_paints(render, keys, material, expected):
    floor = {**FLOOR, **keys, "material": {"type": "unlit", "color": "#f00", **material}}
    assert_pixels(render(from_above([floor], lights=[], decals=[flat("#0f0")])), expected, 0)


def test_it_paints_neither_the_background_nor_the_holes_of_a_cut_out(render):
    floor = {**FLOOR, "material": {"type": "unlit", "texture": png_uri([[WHITE, NOTHING]]),
                                   "texture_filter": "nearest"}}
    assert render(from_above([floor], lights=[],
                             decals=[flat("#0f0")]))[30, [20, 70]].tolist() == [GREEN, NOTHING]


def test_its_edges_are_antialiased(render):
    decal = flat(scale=[30, 4, 30], rotation=[0, 20, 0])
    covered = linear(render(from_above([FLOOR], lights=[], decals=[decal])))[..., 0]
    assert covered.sum() == pytest.approx(900, rel=0.005) and ((covered > 0.1) & (covered < 0.9)).sum() > 60


def test_no_mip_seam_shows_where_depth_jumps(render):
    """The left of the texture is white and the right black, so a too coarse level is grey."""
    halves = png_uri(np.repeat([[255] * 128 + [0] * 128], 256, 0))
    scene = view(STAIRS, (1, 2.5, 3), (160, 120), lights=[],
                 decals=[flat(texture=halves, max_angle=180, position=[20, 0, 0], scale=80)])
    assert_pixels(render(scene), WHITE, 0, rays.away_from_edges(rays.trace(scene).index >= 0)
                  & (rays.trace(scene).index >= 0))


def test_a_fine_texture_averages_without_moire(render):
    checks = png_uri(np.indices((500, 500)).sum(0) % 2 * 255)
    picture = render(from_above([FLOOR], lights=[],
                                decals=[flat(texture=checks, scale=[50, 4, 50], rotation=[0, 7, 0])]))
    assert_pixels(picture[14:50, 30:66], grey(0.5), 4)


@pytest.mark.parametrize("before", [[], [{"type": "blur"}]], ids=["leading", "later"])
def test_fog_covers_a_decal_as_it_does_its_receiver(render, before):
    fog = {"type": "fog", "color": "#00f", "start": 0, "end": 1280}
    picture = render(from_above([FLOOR], lights=[], decals=[flat("#f00")], effects=[*before, fog]))
    assert_pixels(picture, opaque(np.array([0.5, 0, 0.5])))


@pytest.mark.parametrize("catchers", [1, 2])
def test_on_a_catcher_it_shows_over_the_photo(render, catchers):
    photo = blocks(side=1)
    stripes = [flat("#c86432", position=[0, 0, -22], scale=[200, 4, 20]),
               flat("#c86432", opacity=0.5, scale=[200, 4, 24])]
    scene = from_above([*[catcher()] * catchers, ROOF], lights=[OVERHEAD_SUN], decals=stripes)
    alpha = np.select([Y < 20, Y < 44], [1, 0.5])[..., None]
    paint = linear([200, 100, 50]) * np.where(SHADED, 0.4, 1)[..., None]
    behind = linear(photo) * np.where(SHADED, srgb_to_linear(0.5), 1)[..., None]
    picture = render({**scene, "background": {"image": png_uri(photo)}})
    assert_pixels(picture, opaque(alpha * paint + (1 - alpha) * behind), 1, SHADED | CLEAR)
    assert_pixels(picture, photo, 0, CLEAR & (Y > 45))
    assert_pixels(render(scene)[[10, 30, 50], 70][None],
                  [[200, 100, 50, 255], [200, 100, 50, 127.5], NOTHING])


@pytest.mark.parametrize("size, antialias", [
    ((640, 480), "auto"), ((640, 480), "none"), ((641, 479), "ssaa"), ((1400, 1000), "ssaa"),
], ids=["multisampled", "plain", "supersampled", "in tiles"])
def test_a_receiver_is_the_same_whether_or_not_it_is_drawn_in_parts(render, size, antialias):
    """The pixels around a small decal are drawn apart, unless a clear one covers them all."""
    counted = {"stencil": {"compare": "equal", "ref": 0, "pass": "increment"}}
    objects = [{"shape": "plane", "scale": 30, "material": {"color": "#697", **counted}},
               {"shape": "box", "rotation": [0, 30, 0], "scale": [9, 0.1, 0.5]}]
    small = {"texture": TILES, "scale": 1.5}  # square to the view, so that it fills its rectangle
    camera = {"projection": "orthographic", "view_height": 5}
    scene = view(objects, (0, 4, 1), size, camera, lights=[OVERHEAD_SUN])
    scene["output"]["antialias"] = antialias
    in_parts = render({**scene, "decals": [small]})
    assert (in_parts != render(scene)).any(-1).mean() > 0.01
    assert_pixels(in_parts, render({**scene, "decals": [small, flat(opacity=0)]}), 0)
