"""Poses, lenses, clipping planes and automatic framing."""
import numpy as np
import pytest

from support import rays
from support.effects import HEIGHT, WIDTH, card, flat_scene, unlit
from support.surfaces import (BLACK, BLUE, GREEN, RED, WHOLE, assert_pixels, catcher, centroid, extent,
                              in_pass,
                              view, with_keys)

THINGS = [unlit("plane", scale=5), unlit("box", position=[1, 0.5, 0]),
          unlit("sphere", position=[-0.5, 0.7, 1.2]),
          unlit("box", position=[-1, 1, -1], scale=[0.4, 2, 0.4])]
ORTHOGRAPHIC = {"projection": "orthographic", "view_height": 5}


def assert_seen_as(render, camera, plain_camera):
    reference = {**view(THINGS), "camera": plain_camera}
    hits = rays.trace(reference)
    assert len(np.unique(hits.index)) >= 4
    found = render(in_pass({**reference, "camera": camera}, "id"))
    assert (found != hits.index + 1).mean() < 0.004


@pytest.mark.parametrize("camera", [
    {"position": [3, 4, 6]},
    {"position": [3, 4, -6], "target": [1, 0.5, 0], "fov": 25},
    {"position": [1, 2, 2], "fov": 120},
    {"position": [3, 4, 6], "up": [1, 1, 0]},
    {"position": [3, 4, 6], "up": [0, -5, 0]},
    {"position": [0, 7, 0]},
    {"position": [0, 7, 0], "up": [1, 0, 0]},
    {"position": [3, 4, 6], **ORTHOGRAPHIC},
    {"position": [0, 7, 0], **ORTHOGRAPHIC},
], ids=str)
def test_position_target_up_and_lens(render, camera):
    assert_seen_as(render, camera, camera)


@pytest.mark.parametrize("orbit, position", [
    ({"azimuth": 0, "elevation": 30}, [0, 4, 8 * 0.75 ** 0.5]),
    ({"azimuth": 90, "elevation": 30}, [8 * 0.75 ** 0.5, 4, 0]),
    ({"azimuth": -450, "elevation": 30}, [-8 * 0.75 ** 0.5, 4, 0]),
    ({"azimuth": 0, "elevation": 90}, [0, 8, 0]),
    ({}, rays.turn([0, 1, 0], 30) @ rays.turn([1, 0, 0], -20) @ [0, 0, 8]),
])
def test_orbit(render, orbit, position):
    target = [0.5, 0.25, -0.5]
    assert_seen_as(render, {"orbit": {**orbit, "distance": 8}, "target": target},
                   {"position": np.add(position, target), "target": target})


@pytest.mark.parametrize("projection", [{}, {"projection": "perspective", "view_height": None}])
@pytest.mark.parametrize("planes, expected", [({}, RED), ({"near": 9.9}, RED), ({"near": 10.1}, GREEN),
                                              ({"near": 11, "far": 20.1}, GREEN),
                                              ({"near": 11, "far": 19.9}, BLACK),
                                              ({"far": 9}, BLACK), ({"near": 21}, BLUE),
                                              ({"near": 31}, BLACK)])
def test_near_and_far(render, projection, planes, expected):
    scene = flat_scene([card(WHOLE, 10, "#f00"), card(WHOLE, 20, "#0f0"), card(WHOLE, 30, "#00f")])
    scene["camera"] = {key: value for key, value in (scene["camera"] | projection | planes).items() if value}
    assert_pixels(render(scene), expected, 0)


def test_by_default_nothing_is_clipped_and_depth_still_sorts(render):
    """A speck at a centimetre, and two walls ten metres apart at five kilometres."""
    objects = [unlit("quad", "#f00", position=[0, 0, -0.01], scale=0.002),
               unlit("quad", "#0f0", position=[0, 0, -5000], scale=2e4, rotation=[0, 10, 0]),
               unlit("quad", "#00f", position=[0, 0, -5010], scale=2e4, rotation=[0, 10, 0])]
    picture = render(view(objects, (0, 0, 0), camera={"target": [0, 0, -1]}))
    assert_pixels(picture[28:36, 44:52], RED, 0)
    assert_pixels(picture[:20], GREEN, 0)


def test_a_camera_close_above_a_vast_floor_sees_no_hole(render):
    scene = view([unlit("plane", "#f00", scale=1e5)], (0, 0.02, 0), camera={"target": [0, 0, -0.1]})
    assert_pixels(render(scene)[20:], RED, 0)


def margins(render, objects, camera=None, size=(WIDTH, HEIGHT), **keys):
    """The free share of the picture at the left, top, right and bottom."""
    scene = {"output": {"width": size[0], "height": size[1], "pass": "id"}, "camera": camera,
             "objects": objects}
    left, top, right, bottom = extent(render(scene | keys) > 0)
    return np.array([left, top, size[0] - right, size[1] - bottom]) / (size * 2)


@pytest.mark.parametrize("camera",
                         [{}, {"projection": "orthographic"}, {"fov": 100, "margin": 0.25}, {"margin": 0},
                          {"orbit": {"azimuth": 140, "elevation": -50}, "fov": 5}], ids=str)
@pytest.mark.parametrize("size", [(160, 120), (400, 60), (60, 400)])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e5])
def test_framing_keeps_the_margin_and_no_more(render, camera, size, scale):
    objects = [{"scale": scale,
                "children": [{"shape": "torus", "position": [7, 3, -2], "rotation": [20, 0, 30]},
                             {"shape": "box", "position": [8, 3, -2], "scale": 0.4}]}]
    assert margins(render, objects, camera, size).min() == pytest.approx(camera.get("margin", 0.1), abs=0.017)


@pytest.mark.parametrize("shape", ["box", "sphere", "cylinder", "cone", "capsule", "torus", "plane", "quad"])
def test_every_shape_is_framed(render, shape):
    assert margins(render, [{"shape": shape}], size=(200, 150)).min() == pytest.approx(0.1, abs=0.012)


def test_framing_aims_at_the_centre_unless_there_is_a_target(render):
    ball = [{"shape": "sphere", "position": [5, 6, 7]}]
    scene = {"output": {"width": WIDTH, "height": HEIGHT}, "objects": ball}
    assert centroid(render(scene)[..., 3]) == pytest.approx([WIDTH / 2, HEIGHT / 2], abs=0.1)
    free = margins(render, ball, {"target": [5, 4, 7]})
    assert free[1] == pytest.approx(0.1, abs=0.017) and free[3] > 0.5


def test_catchers_occluders_and_the_invisible_do_not_count(render):
    others = [catcher(position=[0, -9, 0]), {"shape": "box", "scale": 40, "visible": False},
              {"shape": "box", "position": [-30, 0, -50], "material": {"type": "occluder"}}]
    assert np.array_equal(margins(render, [{"shape": "box"}, *others]), margins(render, [{"shape": "box"}]))


def test_framing_counts_instances(render):
    crowd = [{"shape": "sphere", "instances": [{"position": [x, 0, 0]} for x in range(8)]}]
    assert margins(render, crowd).min() == pytest.approx(0.1, abs=0.017)


def test_framing_is_for_time_0(render):
    shrinking = [{"target": "/objects/0/scale", "keys": [[0, 1], [1, 0.5]]}]
    free = margins(render, [{"shape": "sphere", "scale": 1}], {"projection": "orthographic"},
                   animations=shrinking, time=1)
    assert free[[1, 3]] == pytest.approx([0.3, 0.3], abs=0.017)


def test_a_placed_orthographic_camera_fits_its_height(render):
    free = margins(render, [{"shape": "box"}], {"position": [0, 0, 9], "projection": "orthographic"})
    assert free[[1, 3]] == pytest.approx([0.1, 0.1], abs=0.017)


def test_a_lone_torus_is_well_lit(render):
    picture = render(with_keys({"objects": [{"shape": "torus"}]}, "output", width=160))
    levels = picture[picture[..., 3] == 255][:, :3].mean(-1)
    darkest, brightest = np.percentile(levels, [2, 98])
    assert darkest > 60 and 200 < brightest < 254 and brightest - darkest > 50
