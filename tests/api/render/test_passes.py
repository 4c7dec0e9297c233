"""The depth, normal and id passes."""
import io
import tarfile

import numpy as np
import pytest

from support import rays
from support.effects import card, flat_scene, stage, unlit
from support.pictures import decode, png_uri
from support.surfaces import LEFT, NOTHING, RIGHT, WHITE, WHOLE, assert_pixels, in_pass, sheet, view

THINGS = [unlit("plane", scale=5), unlit("box", position=[0.5, 0.5, 0], rotation=[0, 30, 0], id=40000),
          unlit("box", position=[-1, 1, 0.3], rotation=[20, 0, 40], id=255)]
CAMERAS = {"perspective": {}, "orthographic": {"projection": "orthographic", "view_height": 5}}


@pytest.mark.parametrize("camera", CAMERAS)
def test_depth_is_view_depth_in_true_metres(render, camera):
    scene = view(THINGS, camera=CAMERAS[camera])
    hits = rays.trace(scene)
    found = render(in_pass(scene, "depth"))
    assert found.dtype == np.uint16
    assert_pixels(found, hits.depth * 1000, 2, rays.away_from_edges(rays.faces(scene, hits)))


@pytest.mark.parametrize("depth, scale, expected",
                         [(12.3456, None, 12346), (65.535, None, 65535), (70, None, 65535),
                          (5000, 10, 50000), (0.0123, 1e6, 12300)])
def test_depth_scale_and_saturation(render, depth, scale, expected):
    assert_pixels(render(in_pass(flat_scene([card(WHOLE, depth)]), "depth", depth_scale=scale)), expected, 0)


def test_normals_are_in_the_world(render):
    scene = view(THINGS)
    hits = rays.trace(scene)
    expected = np.dstack([127.5 * (hits.normal + 1),
                          np.full(hits.index.shape, 255)]) * (hits.index >= 0)[..., None]
    assert_pixels(render(in_pass(scene, "normal")), expected, 1,
                  rays.away_from_edges(rays.faces(scene, hits)))


@pytest.mark.parametrize("antialias", ["auto", "ssaa", "fxaa"])
@pytest.mark.parametrize("lens", [{}, {"intrinsics": {"fx": 80, "fy": 80, "cx": 48, "cy": 32,
                                                      "distortion": [-0.2, 0, 0, 0]}}],
                         ids=["plain", "distorted"])
def test_nothing_blends_where_objects_meet(render, antialias, lens):
    scene = view(THINGS, camera=lens, output={"antialias": antialias})
    assert np.unique(render(in_pass(scene, "id"))).tolist() == [0, 1, 255, 40000]
    assert len(np.unique(render(in_pass(scene, "normal")).reshape(-1, 4), axis=0)) <= 8
    depth = render(in_pass(scene, "depth"))
    assert depth[depth > 0].min() > 4000


def test_default_ids_come_from_the_top_level(render):
    def stripe(x, **keys):
        return card((8 * x, 0, 8 * x + 8, 64), **keys)
    objects = [stripe(0), stripe(1, visible=False),
               {"children": [stripe(2), {"children": [stripe(3)]}, stripe(4, id=9)]},
               {"id": 65535, "children": [stripe(5)]}, stripe(6, instances=[{}, {"position": [1, 0, 0]}]),
               stripe(8, id=0)]
    assert render(in_pass(flat_scene(objects), "id"))[30,
                                                      4:80:8].tolist() == [1, 0, 3, 3, 9, 65535, 5, 5, 0, 0]


@pytest.mark.parametrize("name", ["depth", "normal", "id"])
def test_effects_decals_and_the_background_are_skipped(render, name):
    dressed = {**stage({"type": "blur"}, {"type": "fog", "start": 0, "end": 3}), "decals": [{"scale": 3}]}
    assert np.array_equal(render(in_pass(dressed, name)),
                          render(in_pass(stage(background="transparent"), name)))


@pytest.mark.parametrize("cutter", [{"type": "occluder"}, {"type": "shadow_catcher"}, {"color_write": False}])
def test_they_see_what_was_drawn_before_a_surface_that_only_cuts(render, cutter):
    scene = flat_scene([sheet(LEFT, queue=1000), sheet(depth=5, color=None, **cutter),
                        sheet(RIGHT, queue=2600)])
    assert render(in_pass(scene, "id"))[30, [20, 70]].tolist() == [1, 0]
    assert render(in_pass(scene, "depth"))[30, [20, 70]].tolist() == [10000, 0]
    assert render(in_pass(scene, "normal"))[30, [20, 70], 2:].tolist() == [[255, 255], [0, 0]]


def test_they_see_through_a_cut_out(render):
    cut_out = sheet(depth=5, texture=png_uri([[WHITE, NOTHING]]), texture_filter="nearest")
    assert render(in_pass(flat_scene([sheet(), cut_out]), "id"))[30, [20, 70]].tolist() == [2, 1]


def test_an_empty_scene_is_0(render):
    for name in "depth", "normal", "id":
        assert not render(in_pass(flat_scene([], background="#fff"), name)).any()


@pytest.mark.parametrize("names", [["id"], ["normal", "color", "id", "depth"]])
def test_a_list_gives_a_tar_of_the_same_pictures(server, names):
    scene = stage({"type": "blur"})
    reply = server.post("/v1/render", in_pass(scene, names))
    assert reply.headers["Content-Type"] == "application/x-tar"
    with tarfile.open(fileobj=io.BytesIO(reply.body)) as tar:
        assert tar.getnames() == [f"{name}.png" for name in names]
        for name in names:
            assert np.array_equal(decode(tar.extractfile(f"{name}.png").read()),
                                  server.render(in_pass(scene, name)))
