"""Shadow catchers and occluders."""
import numpy as np
import pytest

from support import rays
from support.effects import X, blocks, flat_scene, unlit
from support.pictures import png_uri, srgb_to_linear
from support.surfaces import (BLACK, BLUE, LEFT, NOTHING, OVERHEAD_SUN, RED, WHITE, assert_pixels, catcher,
                              from_above,
                              grey, linear, matte, opaque, sheet, unseen_caster, view, with_keys)

PHOTO = blocks(side=1)
ON_PHOTO = {"image": png_uri(PHOTO)}
ROOF = unseen_caster(position=[-100, 20, 0], scale=[200, 1, 200])  # over the left half of from_above()
SHADED, CLEAR = X < 45, X > 51


def caught(*objects, **keys):
    return from_above([*objects, ROOF], lights=[OVERHEAD_SUN], **keys)


def darkened(pixels, alpha=0.5):
    return opaque(linear(pixels) * srgb_to_linear(1 - alpha))


@pytest.mark.parametrize("opacity, alpha", [(None, 127.5), (0.2, 51), (1, 255), (0, 0)])
def test_over_transparency_it_is_black(render, opacity, alpha):
    picture = render(caught(catcher(opacity)))
    assert_pixels(picture, [0, 0, 0, alpha], 1, SHADED)
    assert_pixels(picture, NOTHING, 0, CLEAR)


@pytest.mark.parametrize("antialias", ["auto", "none", "ssaa"])
@pytest.mark.parametrize("opacity", [0.5, 0.8])
def test_over_a_photo_it_multiplies_and_leaves_the_rest_exact(render, opacity, antialias):
    picture = render(caught(catcher(opacity), background=ON_PHOTO, output={"antialias": antialias}))
    assert_pixels(picture, darkened(PHOTO, opacity), 1, SHADED)
    assert_pixels(picture, PHOTO, 0, CLEAR)


@pytest.mark.parametrize("behind", [[], [unlit("plane", position=[0, -5, 0], scale=[200, 1, 20])]])
def test_both_look_alike_on_a_white_page(render, behind):
    def picture(color):
        soft = [{**OVERHEAD_SUN, "shadow_softness": 20}]
        return render(from_above([catcher(0.7), ROOF, *behind], lights=soft, background={"color": color}))
    clear = picture("transparent")
    assert_pixels(255 + (clear[..., :3] - 255.0) * clear[..., 3:] / 255, picture("#fff")[..., :3])


def test_over_a_photo_with_holes(render):
    photo = PHOTO * (np.arange(64) < 32)[:, None, None]
    picture = render(caught(catcher(), background={"image": png_uri(photo)}))
    assert_pixels(picture[:32, :45], darkened(photo)[:32, :45])
    assert_pixels(picture[32:, :45], [0, 0, 0, 127.5])
    assert_pixels(picture, photo, 0, CLEAR)


OVERLAPS = {
    "twice the same": [catcher(), catcher()],
    "low first": [catcher(position=[0, -3, 0]), catcher()],
    "high first": [catcher(), catcher(position=[0, -3, 0])],
    "turned": [catcher(), catcher(scale=40, rotation=[0, 30, 0]), catcher(scale=50, position=[-20, 0, 9])],
    "crossing": [catcher(rotation=[4, 0, 0]), catcher(rotation=[-4, 0, 2])],
    "instances": [catcher(instances=[{"position": [0, -0.003, 0]}, {}])],
    "a torus on a floor": [catcher(),
                           catcher(shape="torus", scale=30, rotation=[40, 0, 0], position=[-24, 0, 0])],
    "without depth writes": [catcher(material={"depth_write": False})] * 2,
    "in two queues": [catcher(position=[0, -3, 0]), catcher(material={"queue": 2460})],
}


@pytest.mark.parametrize("name", OVERLAPS)
def test_where_catchers_overlap_the_shadow_is_applied_once(render, name):
    assert_pixels(render(caught(*OVERLAPS[name])), [0, 0, 0, 127.5], 1, SHADED)
    assert_pixels(render(caught(*OVERLAPS[name], background=ON_PHOTO)), darkened(PHOTO), 1, SHADED)


def test_the_nearest_catcher_decides(render):
    above_the_roof = catcher(position=[0, 30, 0])
    for objects in [catcher(), above_the_roof], [above_the_roof, catcher()]:
        assert_pixels(render(caught(*objects, background=ON_PHOTO)), PHOTO, 0)


def test_it_darkens_what_was_drawn_behind_it_and_cuts_what_comes_later(render):
    below = unlit("plane", "#f00", position=[0, -5, 0], scale=200)
    assert render(caught(catcher(), below))[30, [20, 70]].tolist() in ([[127, 0, 0, 255], RED],
                                                                       [[128, 0, 0, 255], RED])
    below["material"]["queue"] = 2451
    assert_pixels(render(caught(catcher(), below)), NOTHING, 0, CLEAR)


def test_it_does_not_darken_what_stands_on_it(render):
    assert_pixels(render(caught(catcher(), unlit("box", scale=[200, 2, 200]))), WHITE, 0)


def test_it_takes_no_shadow_when_told_not_to(render):
    assert_pixels(render(caught(catcher(receive_shadow=False))), NOTHING, 0)


@pytest.mark.parametrize("queue, hidden", [(1990, True), (None, False)])
def test_an_occluder_that_also_catches_shadows(render, queue, hidden):
    """A catcher in the occluders' queue."""
    below = unlit("plane", "#f00", position=[0, -5, 0], scale=200)
    picture = render(caught(below, catcher(material={"queue": queue}), background=ON_PHOTO))
    behind = PHOTO if hidden else np.full(PHOTO.shape, RED)
    assert_pixels(picture, darkened(behind), 1, SHADED)
    assert_pixels(picture, behind, 0, CLEAR)


@pytest.mark.parametrize("light", [
    {"type": "directional", "direction": [-1, -1, 0.3]},
    {"type": "point", "position": [2, 4, 0], "cast_shadow": True},
    {"type": "spot", "position": [2, 4, 0], "outer_angle": 70, "cast_shadow": True},
], ids=lambda light: light["type"])
def test_photo_pixels_that_nothing_covers_or_shadows_stay_exact(render, light):
    objects = [catcher(), matte("box", position=[0, 0.5, 0]),
               catcher(shape="box", position=[1, 0.25, 2], scale=0.5)]
    scene = view(objects, lights=[light], background=ON_PHOTO)
    hits = rays.trace(scene)
    shadowed = rays.is_shadowed(objects[1:2], light, hits)
    steady = rays.away_from_edges(hits.index == 1, shadowed, reach=2)
    picture = render(scene)
    assert_pixels(picture, PHOTO, 0, steady & ~shadowed & (hits.index != 1))
    assert_pixels(picture, darkened(PHOTO), 1, rays.away_from_edges(hits.index, shadowed) & shadowed
                  & (hits.index == 0))


def test_under_fog_the_shadow_fades_with_the_ground_that_it_lies_on(render):
    fog = {"type": "fog", "start": 0, "end": 1280}  # a half, at the ground
    picture = render(caught(unlit("plane", scale=200), catcher(), effects=[fog]))
    assert_pixels(picture, grey(0.5 + 0.5 * srgb_to_linear(0.5)), 1, SHADED)
    assert_pixels(picture, WHITE, 0, CLEAR)


def test_fog_sees_the_photo_behind_a_catcher(render):
    fog = {"type": "fog", "start": 0, "end": 1280}
    assert_pixels(render(caught(catcher(), background=ON_PHOTO, effects=[fog])), WHITE, 0)
    spared = render(caught(catcher(), background=ON_PHOTO, effects=[{**fog, "affect_background": False}]))
    assert_pixels(spared, darkened(PHOTO), 1, SHADED)
    assert_pixels(spared, PHOTO, 0, CLEAR)


def test_an_effect_sees_the_caught_shadow(render):
    same = {"type": "shader", "source": "vec4 effect(vec4 c, vec2 uv) { return c.bgra; }"}
    assert_pixels(render(caught(catcher(), effects=[same])), [0, 0, 0, 127.5], 1, SHADED)
    assert_pixels(render(caught(catcher(), effects=[same], background=ON_PHOTO)),
                  darkened(PHOTO)[..., [2, 1, 0, 3]],
                  1, SHADED)


def occluder(depth=5, **material):
    return sheet(LEFT, depth, None, type="occluder", **material)


@pytest.mark.parametrize("objects, is_cut", [
    ([sheet(), occluder()], True),
    ([sheet(opacity=0.999), occluder()], True),
    ([sheet(queue=1990), occluder()], True),
    ([sheet(queue=1989), occluder()], False),
    ([occluder(queue=2001), sheet()], False),
    ([sheet(), occluder(11)], False),
    ([sheet(), occluder(10)], False),
    ([sheet(depth_test=False), occluder()], False),
])
def test_an_occluder_cuts_what_is_drawn_later_and_lies_behind_it(render, objects, is_cut):
    picture = render({**flat_scene(objects), "background": ON_PHOTO})
    assert_pixels(picture[:, :48], PHOTO[:, :48] if is_cut else WHITE, 0 if is_cut else 1)
    assert_pixels(picture[:, 48:], WHITE, 1)


def test_an_occluder_cuts_a_caught_shadow(render):
    hand = {"shape": "box", "position": [-24, 5, 0], "scale": [10, 1, 200], "material": {"type": "occluder"}}
    picture = render(caught(catcher(), hand, background=ON_PHOTO))
    assert_pixels(picture[:, 19:29], PHOTO[:, 19:29], 0)
    assert_pixels(picture[:, :19], darkened(PHOTO)[:, :19])


def test_fog_does_not_see_an_occluder(render):
    fog = {"type": "fog", "color": "#00f", "start": 6, "end": 9}
    for effects in [fog], [{"type": "blur"}, fog]:
        assert_pixels(render(flat_scene([occluder()], *effects)), BLUE, 0)


def test_an_occluders_edge_is_antialiased(render):
    slanted = {**occluder(), "rotation": [0, 0, 10]}
    picture = render(with_keys(flat_scene([sheet(), slanted]), "output", antialias="auto"))
    assert picture[32, 20].tolist() == BLACK and len(np.unique(picture[..., 0])) >= 5
