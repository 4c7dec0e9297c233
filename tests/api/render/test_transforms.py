"""Transforms, groups and instances."""
import numpy as np
import pytest

from support import rays
from support.effects import HEIGHT, card, flat_scene, unlit
from support.surfaces import BLACK, GREEN, RED, WHITE, assert_pixels, grey, in_pass, matte, view

POSE = {"position": [0.4, -0.3, 0.2], "rotation": [25, 70, -40], "scale": [3, 1, 2]}


def quaternion(rotation):
    matrix = rays.matrix_of({"rotation": rotation})
    w = np.sqrt(matrix.trace()) / 2
    return [*((matrix - matrix.T)[[2, 0, 1], [1, 2, 0]] / (4 * w)), w]


def assert_same_surfaces(render, objects, plain_objects):
    scene = view(plain_objects, (2, 3, 5))
    hits = rays.trace(scene)
    smooth = rays.away_from_edges(rays.faces(scene, hits))
    assert (hits.index[smooth] >= 0).sum() > 200
    scene["objects"] = objects
    assert_pixels(render(in_pass(scene, "depth")), hits.depth * 1000, 40, smooth)
    normals = render(in_pass(scene, "normal"))[..., :3]
    assert_pixels(normals, 127.5 * (hits.normal + 1), 12, smooth & (hits.index >= 0))


@pytest.mark.parametrize("shape", ["box", "sphere"])
@pytest.mark.parametrize("keys", [
    POSE,
    {**POSE, "rotation": quaternion(POSE["rotation"])},
    {**POSE, "rotation": [385, -290, 680]},
    {"matrix": rays.matrix_of(POSE).T.ravel().tolist()},
    {**POSE, "scale": [-3, 1, 2]},
    {**POSE, "scale": [-3, -1, 2]},
], ids=["degrees", "quaternion", "full turns", "matrix", "mirrored", "mirrored twice"])
@pytest.mark.parametrize("role", ["object", "parent", "instance"])
def test_every_way_to_write_a_transform(render, role, keys, shape):
    written = {"object": {"shape": shape, **keys}, "parent": {"children": [{"shape": shape}], **keys},
               "instance": {"shape": shape, "instances": [keys]}}[role]
    assert_same_surfaces(render, [written], [{"shape": shape, **POSE}])


def test_children_and_instances_lie_inside_their_parent(render):
    outer, inner = {"position": [1, 0, 0], "rotation": [0, 90, 0], "scale": 2}, {"position": [0.5, 0, -1]}
    plain = [{"shape": "box", "position": [-1, 0, -1], "scale": 2}]
    assert_same_surfaces(render, [{**outer, "children": [{"children": [{"shape": "box", **inner}]}]}], plain)
    assert_same_surfaces(render, [{**outer, "shape": "box", "instances": [inner]}], plain)


def test_instances_copy_the_children_too(render):
    pair = {"shape": "box", "children": [{"shape": "sphere", "position": [0, 1, 0]}],
            "instances": [{"position": [-1, 0, 0]}, {"position": [1, 0, 0], "scale": [1, -1, 1]}]}
    plain = [{"shape": shape, "position": [x, y, 0]}
             for shape, x, y in [("box", -1, 0), ("box", 1, 0), ("sphere", -1, 1), ("sphere", 1, -1)]]
    assert_same_surfaces(render, [pair], plain)


def test_a_mirrored_box_is_lit_from_outside(render):
    light = {"type": "directional", "direction": [-0.3, -0.8, -0.5]}
    scene = view([matte("box", scale=[-1, 1, 1])], (1.5, 1.5, 2), lights=[light])
    hits = rays.trace(scene)
    inside = rays.away_from_edges(rays.faces(scene, hits)) & (hits.index == 0)
    assert_pixels(render(scene), grey(rays.facing(light, hits)), 1, inside)


def test_a_flattened_shape_is_still_lit(render):
    scene = view([matte("cylinder", scale=[9, 0, 9])], (0, 3, 1),
                 lights=[{"type": "directional", "direction": [0, -1, 0]}])
    assert_pixels(render(scene), WHITE)


def test_an_instance_color_multiplies_the_material(render):
    tiles = unlit("quad", "#ff0", position=[0, 0, -5], scale=[32, HEIGHT, 1], instances=[
        {"position": [-1, 0, 0], "color": "#f0f"}, {}, {"position": [1, 0, 0], "color": "#0080ff"}])
    picture = render(flat_scene([tiles]))
    assert picture[30, [16, 48, 80]].tolist() == [RED, [255, 255, 0, 255], [0, 128, 0, 255]]


def test_an_instance_color_may_be_translucent(render):
    tiles = unlit("quad", position=[0, 0, -5], scale=[48, HEIGHT, 1], instances=[
        {"position": [-0.5, 0, 0], "color": "#ff000066"}, {"position": [0.5, 0, 0], "color": "#0f0"}])
    picture = render(flat_scene([tiles], background="transparent"))
    assert picture[30, [16, 80]].tolist() == [[255, 0, 0, 102], GREEN]


def test_an_instance_for_each_pixel(render):
    colors = np.random.default_rng(1).integers(0, 256, (HEIGHT, 96, 3))
    instances = [{"position": [x - 47.5, 31.5 - y, -5], "color": (colors[y, x] / 255).tolist()}
                 for y, x in np.ndindex(HEIGHT, 96)]
    assert_pixels(render(flat_scene([unlit("quad", instances=instances)]))[..., :3], colors, 0)


@pytest.mark.parametrize("keys", [{"visible": False}, {"instances": []}])
def test_what_is_left_out_takes_its_children_along(render, keys):
    parent = {**card((0, 0, 96, 64)), "children": [unlit("quad", visible=True)], **keys}
    assert_pixels(render(flat_scene([parent])), BLACK, 0)
