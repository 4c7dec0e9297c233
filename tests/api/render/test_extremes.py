"""Scenes at the edge of what floats, tiles and the device can hold."""
import numpy as np
import pytest

from support import rays
from support.effects import unlit
from support.gltf import Gltf, flat_view
from support.pictures import difference, png_uri
from support.surfaces import catcher, in_pass, matte, view, with_keys

SUN = [{"type": "ambient", "intensity": 0.2}, {"type": "directional", "direction": [-1, -2, -0.5]}]
LAMP = {"type": "point", "position": [2, 4, 1], "intensity": 20, "cast_shadow": True}


def test_a_catcher_just_outside_the_last_tile_under_fog(render):
    objects = [unlit("box", "#ffffff80"), catcher(shape="quad", scale=1, position=[0, -6.51, 0])]
    scene = view(objects, (0, 0, 10), (2000, 1201), {"projection": "orthographic", "view_height": 12.01},
                 lights=[{"type": "ambient"}], effects=[{"type": "fog"}])
    assert render(scene)[600, 1000, 3] == 128


def floor(kind, size):
    if kind == "mesh":
        corners = [size / 2 * c for x, z in ((-1, -1), (-1, 1), (1, 1), (1, -1)) for c in (x, 0, z)]
        return {"mesh": {"positions": corners, "indices": [0, 1, 2, 0, 2, 3]},
                "material": {"type": "lambert"}}
    if kind == "slab":
        return matte("box", scale=[size, 1, size], position=[0, -0.5, 0])
    return matte("plane", scale=size, rotation=[0, 30, 0])


@pytest.mark.parametrize("kind", ["plane", "slab", "mesh"])
@pytest.mark.parametrize("size", [1e5, 1e7, 1e9])
def test_a_vast_floor_looks_like_a_large_one(render, kind, size):
    def scene(size):
        return view([floor(kind, size), matte("box", "#c44", position=[0, 0.5, 0])], (3, 1.5, 6), (160, 120),
                    lights=SUN, background={"color": "#9cf"})
    assert (difference(render(scene(size)), render(scene(2e4))) > 8).mean() < 0.012
    hits = rays.trace({**scene(size), "objects": [floor("plane", 2e4), scene(size)["objects"][1]]})
    near = rays.away_from_edges(hits.index) & (hits.index == 0) & (hits.depth < 20)
    assert np.abs(render(in_pass(scene(size), "depth")) - 1000 * hits.depth)[near].max() < 15


@pytest.mark.parametrize("kind", ["plane", "slab", "mesh"])
@pytest.mark.parametrize("size", [1e4, 1e6, 1e9])
@pytest.mark.parametrize("light", [SUN[1], LAMP], ids=["sun", "lamp"])
def test_a_box_casts_its_shadow_on_a_vast_floor(render, kind, size, light):
    box = matte("box", position=[0, 0.5, 0])
    scene = view([floor(kind, size), box], (-1, 3, 4), (160, 120), lights=[light])
    hits = rays.trace({**scene, "objects": [floor("plane", 100), box]})
    shadowed = rays.is_shadowed([box], light, hits) & (hits.index == 0)
    sure = rays.away_from_edges(hits.index + 2 * shadowed) & (hits.index == 0) & (hits.depth < 7)
    assert (shadowed & sure).sum() > 100
    assert np.array_equal(render(scene)[sure, 0] < 40, shadowed[sure])


@pytest.mark.parametrize("mode", [0, 1], ids=["points", "lines"])
def test_supersampling_keeps_the_width_of_lines_and_points(render, mode):
    model = Gltf()
    places = [[x, y, 0] for y in (-0.51, 0.02, 0.49) for x in (-0.8, 0.8)]
    model.root(mesh=model.mesh({"POSITION": places}, None, mode=mode, material=model.unlit()))
    plain, fine = (render(with_keys(flat_view(model, 64), "output", antialias=antialias))[..., 3].mean()
                   for antialias in ("auto", "ssaa"))
    assert plain > 0 and fine == pytest.approx(plain, rel=0.1)


def test_the_camera_stands_still_while_a_mesh_moves(server):
    small, large = [1, 0, 0, 2, 0, 0, 1, 1, 0], [1, 0, 0, 9, 0, 0, 1, 9, 0]
    scene = {"objects": [{"shape": "box"}, {"mesh": {"positions": small}}],
             "animations": [{"target": "/objects/1/mesh/positions", "keys": [[0, small], [1, large]]}]}
    first, last = (server.post("/v1/validate", {**scene, "time": time}).json()["camera"] for time in (0, 1))
    assert (first["position"], first["target"]) == (last["position"], last["target"])


def test_more_textures_than_the_device_has_samplers_is_refused_by_validate_too(server):
    pictures = [png_uri([[[level, 9, 9]]]) for level in range(40)]
    slots = [key for key in server.get("/v1/schema").json()["$defs"]["material"]["properties"]
             if key.endswith("texture")]
    layers = {"clearcoat": 1, "sheen_color": "#fff", "transmission": 1, "thickness": 1, "iridescence": 1,
              "anisotropy": 1}
    images = {f"p{i}": {"image": pictures.pop()} for i in range(12)}
    reads = " + ".join(f"texture({name}, s.uv)" for name in images)
    material = {**dict(zip(slots, pictures)), **layers,
                "shader": {"source": f"void surface(inout Surface s) {{ s.color *= {reads}; }}",
                           "uniforms": images}}
    scene = {"output": {"width": 16, "height": 16}, "objects": [{"shape": "box", "material": material}],
             "decals": [{"texture": pictures[0], "scale": 2, "max_queue": 3000}]}
    for route in ("/v1/validate", "/v1/render"):
        reply = server.post(route, scene)
        assert reply.status == 422 and "fewer textures" in reply.json()["detail"]
    assert server.render({**scene, "objects": [{"shape": "box"}]})[8, 8, 3] == 255
