"""Models as they really come: damaged, incomplete, or valid in unusual ways."""
import json

import numpy as np

from support import ROOT
from support.gltf import CORNERS, UVS, Gltf, bounds_of, flat_view, square
from support.models import OBJ_SQUARE, facts, inspect, paint_of, size_of
from support.pictures import encode


def test_a_position_that_is_no_number_costs_its_triangles(server):
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh({"POSITION": [*CORNERS, [float("nan"), 0, 0], [50, 0, 0]]}, [0, 1, 2, 3, 4, 5]))
    obj = OBJ_SQUARE + "o lid\nv nan 0 0\nv 50 0 0\nf 4 5 6\nf 1 2 3\n"
    for model, place in ((gltf.glb(), "/meshes/0"), (obj, 'node "lid"')):
        reply = inspect(server, model)
        assert (reply.json()["triangles"], size_of(reply.json()).tolist()) == (1, [2, 2, 0])
        assert f"{place}: a position is not a finite number" in reply.warnings[0]


def test_positions_without_a_buffer_view_are_zeros(server):
    model = square()
    empty = model.add("accessors", componentType=5126, type="VEC3", count=4)
    model.root(mesh=model.mesh({"POSITION": empty}))
    assert facts(server, model.glb())["triangles"] == 4


def test_any_json_string_is_a_name(server):
    model = square(name="a\0b\ud800 \U0001f600 \\u0000", extras={"\0": "\udc00"})
    assert facts(server, model.glb())["nodes"][0]["name"] == "a\ufffdb\ufffd \U0001f600 \\u0000"


def test_a_part_of_scale_zero_has_no_bounds(server):
    model = square()
    model.root(mesh=0, scale=[0, 0, 0], translation=[30, 0, 0])
    assert bounds_of(server, model).tolist() == [[-1, -1, 0], [1, 1, 0]]


def textured(*names):
    model = Gltf()
    for name in names:
        texture = {"index": model.add("textures", source=model.add("images", uri=name))}
        model.root(mesh=model.mesh({"TEXCOORD_0": UVS}, material=model.unlit((1, 0, 1, 1), texture)))
    return model


def test_the_error_names_every_missing_file(server):
    model = textured("a.png", "maps/b.png", "c.png")
    message = server.errors(flat_view("m"), {"m": model.glb(), "c.png": encode([[[9, 9, 9]]])})[
        "/objects/0/model"]
    assert "/images/0/uri: a.png: no such file" in message and "also missing: maps/b.png;" in message
    message = server.errors(flat_view("m"), {"m": json.dumps(
        model.document(uri="m.bin"))})["/objects/0/model"]
    assert all(name in message for name in ("m.bin", "a.png", "b.png", "c.png"))


def test_a_picture_in_a_format_that_is_not_read_is_named(server):
    files = {"m": textured("a.dds").glb(), "a.dds": b"DDS " + bytes(200)}
    assert "/images/0 (a.dds): this is a DDS" in server.errors(flat_view("m"), files)["/objects/0/model"]


def test_version_1_of_meshopt_with_its_colour_filter(server):
    """The file is a grid of 18 x 18 vertices, which meshoptimizer's own encoder packed."""
    document, data = (ROOT / "tests/fuzz/seeds/gltf/meshopt-1").read_bytes().split(b"\0", 1)
    y, x = np.mgrid[:18, :18].reshape(2, -1)
    inner = np.flatnonzero(x * y)
    plain = Gltf()
    attributes = {"POSITION": np.stack([x / 8.5 - 1, y / 8.5 - 1, 0 * x], 1),
                  "COLOR_0": np.stack([x / 17, y / 17, x * y % 3 / 2], 1)}
    plain.root(mesh=plain.mesh(attributes, (inner[:, None] - [0, 1, 19, 0, 19, 18]).ravel()))
    packed = paint_of(server, document, {"a.bin": data}, 64).astype(int)
    assert np.abs(packed - paint_of(server, plain.glb(), size=64)).max() <= 1


def test_ktx2_textures(server, shared):
    folder = shared / "data/models/ktx2"
    document = json.loads((folder / "quad.gltf").read_text())
    name = document["images"][0]["uri"]
    packed = paint_of(server, document, {name: folder / "etc1s.ktx2"}, 64)
    plain = paint_of(server, document, {name: folder / "etc1s.png"}, 64)
    assert np.abs(packed.astype(int) - plain).max() <= 1 and len(np.unique(plain)) > 9


def test_missing_textures_can_be_skipped_and_are_used_once_they_come(server):
    scene = flat_view("m", missing_textures="skip")
    files = {"m": textured("late.png").glb()}
    for _ in range(2):
        reply = server.post("/v1/render", scene, files)
        assert (reply.pixels() == [255, 0, 255, 255]).all() and "late.png" in reply.warnings[0]
    assert (server.render(scene, {**files, "late.png": encode([[[255, 0, 0]]])}) == [255, 0, 0, 255]).all()
