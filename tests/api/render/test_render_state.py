"""Queues, depth state and blend modes."""
import numpy as np
import pytest

from support import rays
from support.effects import HEIGHT, flat_scene, unlit
from support.pictures import png_uri
from support.surfaces import (BLUE, GREEN, LEFT, NOTHING, RED, RIGHT, WHITE, assert_pixels, grey, in_pass,
                              linear,
                              matte, opaque, sheet, view)


def red(depth=10, **material):
    return sheet(depth=depth, color="#f00", **material)


def green(depth=10, **material):
    return sheet(depth=depth, color="#0f0", **material)


@pytest.mark.parametrize("objects, expected", [
    ([red(5), green(9)], RED),
    ([green(9), red(5)], RED),
    ([red(), green()], GREEN),
    ([green(), red(), green(), red()], RED),
    ([red(queue=2001), green()], RED),
    ([red(5), green(9, depth_test=False)], GREEN),
    ([green(9, depth_test=False), red(5)], RED),
    ([green(9, depth_test=False, queue=2001), red(5)], GREEN),
    ([red(5, depth_write=False), green(9)], GREEN),
    ([green(9), red(5, depth_write=False)], RED),
    ([red(5, alpha_mode="blend"), green(9, queue=3001)], GREEN),
    ([red(5, alpha_mode="blend", depth_write=True), green(9, queue=3001)], RED),
    ([red(5, color_write=False), green(9)], BLUE),
    ([green(9), red(5, color_write=False)], GREEN),
    ([red(5, queue=2500, depth_write=False), green(9, queue=2500, depth_write=False)], GREEN),
    ([red(5, queue=2501, depth_write=False), green(9, queue=2501, depth_write=False)], RED),
    ([red(alpha_mode="blend"), green(alpha_mode="blend")], GREEN),
    ([red(9, depth_test=False), green(12)], RED),
])
def test_order_and_depth_state(render, objects, expected):
    assert_pixels(render(flat_scene(objects, background="#00f")), expected, 0)


@pytest.mark.parametrize("material, queue",
                         [({}, 2000), ({"alpha_mode": "mask"}, 2450), ({"opacity": 0.999}, 3000),
                          ({"texture": png_uri([[WHITE, [255, 255, 255, 200]]])}, 2450)])
def test_default_queues(render, material, queue):
    for other, expected in (queue - 1, RED), (queue + 1, GREEN):
        assert_pixels(render(flat_scene([green(queue=other), red(**material)])), expected, 4)


@pytest.mark.parametrize("position", [(3, 4, 6), (0.3, 0.4, 9), (-2, 7, 0.1)])
def test_of_two_surfaces_in_one_plane_the_later_shows(render, position):
    """A rug on a floor, and a poster on a wall."""
    objects = [unlit("plane", "#f00", scale=30), unlit("plane", "#0f0", scale=[4, 1, 6], rotation=[0, 20, 0]),
               unlit("box", "#f00", position=[0, 1, -3], scale=[6, 2, 2]),
               unlit("quad", "#0f0", position=[0, 1, -2], scale=[3, 1.5, 1])]
    lifted = [{**keys, "position": np.add(keys.get("position", 0), [0, 1e-6 * (i % 2), 1e-6 * (i % 2)])}
              for i, keys in enumerate(objects)]
    hits = rays.trace(view(lifted, position))
    compared = rays.away_from_edges(hits.index) & (hits.index >= 0)
    for antialias in "auto", "none":
        picture = render(view(objects, position, output={"antialias": antialias}))
        is_rug = hits.index % 2 == 1
        assert_pixels(picture, np.where(is_rug[..., None], GREEN, RED), 0, compared
                      & (is_rug | (antialias == "none")))


@pytest.mark.parametrize("order", [1, -1])
def test_blended_objects_and_instances_draw_back_to_front(render, order):
    layers = [(5, "#f00"), (7, "#0f0"), (9, "#00f")][::order]
    objects = [sheet(depth=depth, color=color, opacity=0.5) for depth, color in layers]
    instances = [{**sheet(depth=0, opacity=0.5),
                  "instances": [{"position": [0, 0, -depth], "color": color} for depth, color in layers]}]
    for each in objects, instances:
        assert_pixels(render(flat_scene(each)), opaque(np.array([0.5, 0.25, 0.125])))


def test_blending_over_transparency_gives_straight_alpha(render):
    picture = render(flat_scene([red(5, opacity=0.5), green(9, opacity=0.5)], background="transparent"))
    assert_pixels(picture, [*opaque(np.array([2 / 3, 1 / 3, 0]))[:3], 191])


BELOW, ABOVE = linear([60, 120, 180]), linear([200, 100, 50])


@pytest.mark.parametrize("opacity", [1, 0.4])
@pytest.mark.parametrize("blend, full",
                         [("normal", ABOVE), ("add", BELOW + ABOVE), ("multiply", BELOW * ABOVE)])
@pytest.mark.parametrize("below", ["background", "object listed later"])
def test_blend_modes(render, below, blend, full, opacity):
    objects = [sheet(color="#c86432", blend=blend, opacity=opacity)]
    if below != "background":
        objects.append(sheet(depth=20, color="#3c78b4"))
    picture = render(flat_scene(objects, background="#3c78b4" if below == "background" else "transparent"))
    assert_pixels(picture, opaque(BELOW + opacity * (full - BELOW)))


def test_added_light_shows_over_transparency(render):
    picture = render(flat_scene([sheet(LEFT, color="#c86432", blend="add")], background="transparent"))
    assert_pixels(opaque(linear(picture) * picture[..., 3:] / 255)[:, :48], [200, 100, 50, 255])
    assert_pixels(picture[:, 48:], NOTHING, 0)


def test_many_faint_layers_add_up(render):
    assert_pixels(render(flat_scene([sheet(opacity=0.004)] * 100)), grey(1 - 0.996 ** 100), 2)


def test_a_near_blended_quad_is_not_fogged_like_the_sky_behind_it(render):
    fog = {"type": "fog", "start": 10, "end": 20}
    picture = render(flat_scene([sheet(LEFT, 5, "#f00", opacity=0.5), sheet(RIGHT, 15, "#f00", opacity=0.5)],
                                fog))
    assert_pixels(picture[:, :48], opaque(np.array([1, 0.5, 0.5])))
    assert_pixels(picture[:, 48:], opaque(np.array([1, 0.75, 0.75])))


def test_a_blended_double_sided_box_shows_its_far_side_behind_its_near_side(render):
    box = matte("box", position=[0, 0, -200], scale=[96, HEIGHT, 50])
    box["material"] |= {"opacity": 0.5, "double_sided": True}
    lamp = [{"type": "point", "position": [0, 0, -200], "intensity": 625}]
    for rotation in [0, 0, 0], [0, 180, 0]:
        scene = flat_scene([{**box, "rotation": rotation}], lights=lamp)
        scene["camera"]["tone_mapping"] = "none"
        assert_pixels(render(scene)[31:33, 47:49], grey(0.25))


def test_the_data_passes_follow_the_same_order(render):
    assert_pixels(render(in_pass(flat_scene([red(5), green(9, depth_test=False)]), "id")), 2, 0)
    assert_pixels(render(in_pass(flat_scene([red(), green()]), "id")), 2, 0)
