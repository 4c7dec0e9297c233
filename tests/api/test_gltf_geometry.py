"""Accessors, primitive modes, nodes, scenes and instances."""
import numpy as np
import pytest

from support.gltf import CORNERS, Gltf, bounds_of, flat_view, square

RED, GREEN, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 0, 0]


def cloud(model, accessor):
    model.root(mesh=model.mesh({"POSITION": accessor}, indices=None, mode=0))
    return model


@pytest.mark.parametrize("dtype, values, normalized, expected", [
    ("int8", [-128, 127], True, [-1, 1]),
    ("uint8", [51, 255], True, [0.2, 1]),
    ("int16", [-32768, 32767], True, [-1, 1]),
    ("uint16", [13107, 65535], True, [0.2, 1]),
    ("int8", [-100, 7], False, [-100, 7]),
    ("uint16", [3, 40000], False, [3, 40000]),
])
def test_quantized_positions(server, dtype, values, normalized, expected):
    model = Gltf()
    cloud(model, model.accessor([[value] * 3 for value in values], dtype, normalized=normalized))
    assert np.allclose(bounds_of(server, model), np.array(expected)[:, None])


def test_interleaved_attributes(render):
    model = Gltf()
    rows = np.array([[9, *corner, 0, 1, 0] for corner in CORNERS], "float32")
    view = model.view(rows.tobytes(), byteStride=28)
    position, color = (
        model.add("accessors", bufferView=view, byteOffset=offset, componentType=5126, count=4, type="VEC3")
        for offset in (4, 16))
    model.root(mesh=model.mesh({"POSITION": position, "COLOR_0": color}, material=model.unlit()))
    assert (render(flat_view(model)) == GREEN).all()


@pytest.mark.parametrize("has_base, low", [(True, [1, 1, 1]), (False, [0, 0, 0])])
def test_sparse_accessors(server, has_base, low):
    model = Gltf()
    accessor = model.accessor([[1, 1, 1], [-50, -50, -50], [2, 2, 2]], sparse={
        "count": 1,
        "indices": {"bufferView": model.view(bytes([1])), "componentType": 5121},
        "values": {"bufferView": model.view(np.array([5, 6, 7], "float32").tobytes())},
    })
    if not has_base:
        del model.json["accessors"][accessor]["bufferView"]
    assert np.allclose(bounds_of(server, cloud(model, accessor)), [low, [5, 6, 7]])


@pytest.mark.parametrize("mode, indices", [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_triangle_modes_keep_their_winding(render, mode, indices):
    model = Gltf()
    model.root(mesh=model.mesh(indices=indices, mode=mode, material=model.unlit((1, 0, 0, 1))))
    assert (render(flat_view(model)) == RED).all()


@pytest.mark.parametrize("mode, sides", [(0, ""), (1, "bt"), (2, "brtl"), (3, "brt")])
def test_point_and_line_modes(render, mode, sides):
    model = Gltf()
    mesh = model.mesh(indices=None, mode=mode, material=model.unlit())
    model.root(mesh=mesh, scale=[9 / 16] * 3)
    drawn = render(flat_view(model))[..., 3] > 0
    middles = {"b": drawn[12, 8], "r": drawn[8, 12], "t": drawn[3, 8], "l": drawn[8, 3]}
    assert "".join(side for side in "brtl" if middles[side]) == sides
    assert drawn.sum() >= 4 and not drawn[8, 8]


def test_missing_normals_shade_flat(render):
    def lit(attributes):
        model = Gltf()
        model.root(mesh=model.mesh(attributes), rotation=[0, 0.3, 0, 0.954], scale=[2, 2, 2])
        scene = flat_view(model, material={"type": "lambert"})
        return render({**scene, "lights": [{"type": "directional", "direction": [0, 0, -1]}]}).astype(int)

    smooth = lit({"NORMAL": [[0, 0, 1]] * 4})
    assert 200 < smooth[8, 8, 0] < 250
    assert np.abs(lit({}) - smooth).max() <= 1
    assert np.abs(lit({"NORMAL": [[0, 0, 0], [np.nan] * 3, [0, 0, 5], [0, 0, 1]]}) - smooth).max() <= 1


def test_a_mirrored_node_keeps_its_front(render):
    assert (render(flat_view(square(scale=[-1, 1, 1]))) == RED).all()
    assert (render(flat_view(square(scale=[1, 1, -1]))) == CLEAR).all()


def test_transforms_compose_down_the_tree(server):
    model = Gltf()
    child = model.add("nodes", mesh=model.mesh(), translation=[3, 0, 0], scale=[2, 1, 1])
    turned = model.add("nodes", children=[child], rotation=[0, 0, 0.5 ** 0.5, 0.5 ** 0.5])
    model.root(children=[turned], matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1])
    assert np.allclose(bounds_of(server, model), [[9, 21, 30], [11, 25, 30]], atol=1e-5)


def test_bounds_are_those_of_the_turned_vertices(server):
    points = np.cumsum(np.random.default_rng(1).normal(size=(3000, 3)), axis=0)
    model = Gltf()
    cloud(model, model.accessor(points, min=[-1e3] * 3, max=[1e3] * 3))
    turn = np.linalg.qr(np.random.default_rng(2).normal(size=(4, 4))[:3, :3])[0]
    matrix = np.eye(4)
    matrix[:3, :3] = turn
    model.json["nodes"][0]["matrix"] = matrix.T.flatten().tolist()
    turned = points @ turn.T
    assert np.allclose(bounds_of(server, model), [turned.min(axis=0), turned.max(axis=0)], atol=1e-3)


def test_vertices_that_no_index_uses_do_not_count(server):
    model = Gltf()
    model.root(mesh=model.mesh({"POSITION": CORNERS + [[99, 99, 99]]}))
    assert np.allclose(bounds_of(server, model), [[-1, -1, 0], [1, 1, 0]])


def test_scenes(render):
    model = square()
    green = model.add("nodes", mesh=model.mesh(material=model.unlit((0, 1, 0, 1))))
    model.add("scenes", name="green", nodes=[green])
    assert (render(flat_view(model)) == RED).all()
    assert (render(flat_view(model, scene="green")) == GREEN).all()
    model.json["scene"] = 1
    assert (render(flat_view(model)) == GREEN).all()
    assert (render(flat_view(model, scene=0)) == RED).all()


def test_a_file_without_scenes_shows_its_nodes(render):
    model = square()
    del model.json["scenes"]
    assert (render(flat_view(model)) == RED).all()


def test_hidden_nodes_hide_their_children(server):
    model = square()
    child = model.add("nodes", mesh=0, translation=[5, 0, 0])
    model.root(children=[child], extensions={"KHR_node_visibility": {"visible": False}})
    assert np.allclose(bounds_of(server, model), [[-1, -1, 0], [1, 1, 0]])


def test_gpu_instances_lie_inside_their_node(server):
    model = square(scale=[2, 2, 2])
    model.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {
        "TRANSLATION": model.accessor([[0, 0, 0], [10, 0, 0]]),
        "ROTATION": model.accessor([[0, 0, 0, 32767], [23170, 0, 0, 23170]], "int16", normalized=True),
        "SCALE": model.accessor([[1, 1, 1], [1, 3, 1]]),
    }}}
    assert np.allclose(bounds_of(server, model), [[-2, -2, -6], [22, 2, 6]], atol=1e-4)


@pytest.mark.parametrize("anchor, low", [("bottom", 0), ("center", -0.5)])
def test_normalize(server, anchor, low):
    model = square(translation=[7, 8, 9], scale=[40, 10, 1])
    bounds = bounds_of(server, model, normalize={"size": 4, "anchor": anchor}, position=[1, 0, 0])
    assert np.allclose(bounds, [[-1, low, 0], [3, low + 1, 0]], atol=1e-5)


def test_a_camera_of_the_model(render):
    model = square(translation=[50, 0, 0])
    lens = {"xmag": 2, "ymag": 2, "znear": 0.1, "zfar": 10}
    model.root(camera=model.add("cameras", name="front", type="orthographic", orthographic=lens),
               translation=[50, 0, 5])
    drawn = render({**flat_view(model), "camera": {"from_model": "front"}})[..., 3] > 0
    assert drawn[4:12, 4:12].all() and drawn.sum() == 64
