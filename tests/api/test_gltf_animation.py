"""Interpolation, morph targets and skins, against arithmetic."""
import math

import numpy as np
import pytest

from support.gltf import Gltf, bounds_of, flat_view, square


def about_z(degrees):
    return [0, 0, math.sin(math.radians(degrees) / 2), math.cos(math.radians(degrees) / 2)]


def dot(point=(1, 0, 0), attributes=None, targets=None, **node):
    """A model of one point, whose bounds say where it is."""
    model = Gltf()
    mesh = model.mesh({"POSITION": [point], **(attributes or {})}, indices=None, mode=0)
    if targets:
        primitive = model.json["meshes"][mesh]["primitives"][0]
        primitive["targets"] = [{"POSITION": model.accessor([delta])} for delta in targets]
    model.root(mesh=mesh, **node)
    return model


def where(server, model, time=0, **keys):
    return bounds_of(server, model, time, **keys)[0]


@pytest.mark.parametrize("interpolation, time, x", [
    ("LINEAR", 0, 10), ("LINEAR", 1.5, 15), ("LINEAR", 2, 20), ("LINEAR", 3.5, 50), ("LINEAR", 9, 60),
    ("STEP", 1.99, 10), ("STEP", 2, 20), ("STEP", 3.99, 20), ("STEP", 4, 60),
])
def test_linear_and_step(server, interpolation, time, x):
    model = dot((0, 0, 0))
    model.animate(0, "translation", [1, 2, 4], [[10, 0, 0], [20, 0, 0], [60, 0, 0]], interpolation)
    assert np.allclose(where(server, model, time, animation=0), [x, 0, 0])


def test_cubic_splines_scale_their_tangents_by_the_interval(server):
    model = dot((0, 0, 0))
    model.animate(0, "translation", [0, 2], [[x, 0, 0] for x in (99, 1, 3, -4, 5, 99)], "CUBICSPLINE")
    t = 0.25
    x = (2 * t**3 - 3 * t**2 + 1) * 1 + (t**3 - 2 * t**2 + t) * 2 * 3
    x += (-2 * t**3 + 3 * t**2) * 5 + (t**3 - t**2) * 2 * -4
    assert np.allclose(where(server, model, 0.5, animation=0), [x, 0, 0])
    assert np.allclose(where(server, model, 7, animation=0), [5, 0, 0])


@pytest.mark.parametrize("end", [about_z(120), [-c for c in about_z(120)]])
def test_rotations_turn_evenly_along_the_shorter_arc(server, end):
    model = dot()
    model.animate(0, "rotation", [0, 1], [about_z(0), end])
    assert np.allclose(where(server, model, 0.25, animation=0), [0.75 ** 0.5, 0.5, 0], atol=1e-5)


def test_a_channel_leaves_the_rest_of_the_transform(server):
    model = dot(translation=[0, 0, 4], rotation=about_z(90))
    model.animate(0, "scale", [0, 1], [[1, 1, 1], [5, 1, 1]])
    assert np.allclose(where(server, model, 0.5, animation=0), [0, 3, 4], atol=1e-5)


def test_clips_by_name_or_index_hold_or_loop(server):
    model = dot((0, 0, 0))
    model.animate(0, "translation", [0, 2], [[0, 0, 0], [2, 0, 0]], name="walk")
    model.animate(0, "translation", [0, 2], [[0, 0, 0], [0, 2, 0]], name="jump")
    assert np.allclose(where(server, model, 1), [1, 0, 0])
    assert np.allclose(where(server, model, 1, animation="jump"), [0, 1, 0])
    assert np.allclose(where(server, model, 4.5, animation=1), [0, 2, 0])
    assert np.allclose(where(server, model, 4.5, animation=1, loop=True), [0, 0.5, 0])
    message = server.errors(flat_view(model, animation="run"))["/objects/0/animation"]
    assert "walk" in message and "jump" in message


def test_morph_weights_come_from_the_mesh_the_node_or_the_clip(server):
    model = dot(targets=[[0, 2, 0], [0, 0, 4]])
    assert np.allclose(where(server, model), [1, 0, 0])
    model.json["meshes"][0]["weights"] = [0.5, 0]
    assert np.allclose(where(server, model), [1, 1, 0])
    model.json["nodes"][0]["weights"] = [0, -1]
    assert np.allclose(where(server, model), [1, 0, -4])
    model.animate(0, "weights", [0, 1], [0, 1, 1, 0])
    assert np.allclose(where(server, model, 0.25, animation=0), [1, 0.5, 3])


def test_skins_blend_joints_after_morphing_and_ignore_their_node(server):
    influences = {"JOINTS_0": [[0, 0, 0, 0]], "WEIGHTS_0": [[0.25, 0, 0, 0]],
                  "JOINTS_1": [[0, 1, 0, 0]], "WEIGHTS_1": [[0, 0.75, 0, 0]]}
    model = dot((2, 0, 0), influences, [[1, 0, 0]], weights=[1], skin=0, translation=[100, 0, 0])
    elbow = model.add("nodes", translation=[1, 0, 0])
    shoulder = model.root(children=[elbow], translation=[0, 0, 5])
    binds = [np.eye(4), np.eye(4)]
    binds[1][3, 0] = -1
    model.add("skins", joints=[shoulder, elbow], inverseBindMatrices=model.accessor(binds))
    model.animate(elbow, "rotation", [0, 1], [about_z(0), about_z(90)])
    assert np.allclose(where(server, model, 0, animation=0), [3, 0, 5], atol=1e-5)
    expected = 0.25 * np.array([3, 0, 5]) + 0.75 * np.array([1, 2, 5])
    assert np.allclose(where(server, model, 1, animation=0), expected, atol=1e-5)


@pytest.mark.parametrize("scale", [[1, 1, 1], [-1, 1, 1], [3, 1, 0.5], [1, -2, 1]])
def test_a_skin_of_one_joint_looks_like_the_same_transform_on_a_node(render, scale):
    def picture(skinned):
        model = Gltf()
        mesh = model.mesh({"NORMAL": [[0.6, 0, 0.8]] * 4, "JOINTS_0": [[0] * 4] * 4,
                           "WEIGHTS_0": [[1, 0, 0, 0]] * 4})
        if skinned:
            model.root(mesh=mesh, skin=model.add("skins", joints=[model.root(scale=scale)]))
        else:
            model.root(mesh=mesh, scale=scale)
        scene = flat_view(model, material={"type": "lambert"})
        return render({**scene, "lights": [{"type": "directional", "direction": [-1, 0, -2]}]}).astype(int)

    assert (picture(False)[..., 3] == 255).all()
    assert np.abs(picture(True) - picture(False)).max() <= 1


def test_the_picture_follows_the_pose(render):
    model = square()
    model.animate(0, "translation", [0, 1], [[0, 0, 0], [2, 0, 0]])
    for time, columns in [(0.5, 8), (0, 16), (0.75, 4)]:
        drawn = render({**flat_view(model, animation=0), "time": time})[8, :, 3] > 0
        assert drawn.sum() == columns and drawn[-1]
