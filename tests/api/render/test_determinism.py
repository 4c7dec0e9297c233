"""One request gives the same bytes, wherever it runs and whatever ran before."""
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.effects import blocks, stage
from support.pictures import png_uri
from support.surfaces import catcher, in_pass, matte, view, with_keys

PHOTO = png_uri(blocks())
LENS = {"fx": 90, "fy": 90, "cx": 47, "cy": 31, "distortion": [-0.2, 0.05, 0, 0]}
LAMPS = [{"type": "point", "position": [1, 3, 1], "intensity": 5, "cast_shadow": True},
         {"type": "spot", "position": [-1, 3, 0], "intensity": 5, "cast_shadow": True,
          "shadow_softness": 0.1}]
BALL = matte("sphere", position=[0, 0.6, 0])
# Between them they leave every kind of state behind: targets, caches, masks, blending and the stencil.
SCENES = {
    "default rig": {"output": {"width": 96, "height": 64}, "objects": [{"shape": "torus"}]},
    "fog and blur": stage({"type": "fog", "start": 2, "end": 9}, {"type": "blur"}),
    "lamps and a decal": view([matte("plane", scale=8), BALL], lights=LAMPS,
                              decals=[{"texture": PHOTO, "scale": 3}]),
    "catchers through a lens": view([catcher(), catcher(), BALL], camera={"intrinsics": LENS},
                                    background={"image": PHOTO}),
    "contact shadow": view([catcher(), BALL], environment={"preset": "studio"}),
    "resized photo": {"output": {"width": 50, "height": 64},
                      "background": {"image": PHOTO, "fit": "contain"}},
    "render state": view([
        {"shape": "box", "material": {"type": "unlit", "color_write": False, "depth_write": False,
                                      "stencil": {"ref": 5, "pass": "replace", "write_mask": 4}}},
        {"shape": "sphere", "scale": 3, "material": {"texture": PHOTO, "blend": "add", "depth_test": False,
                                                     "stencil": {"ref": 4, "compare": "not_equal"}}}]),
    "supersampled": with_keys(stage(), "output", antialias="ssaa"),
    "passes": in_pass(stage(), ["depth", "color", "id", "normal"]),
}


def body(server, name):
    reply = server.post("/v1/render", SCENES[name])
    assert reply.status == 200, reply.body
    return reply.body


@pytest.fixture(scope="module")
def first_bytes(blitd, tmp_path_factory):
    """Each scene from a process that has rendered nothing else."""
    def run(scene):
        return subprocess.run([blitd, "render", "-", "-o", "-"], input=json.dumps(scene).encode(), check=True,
                              stdout=subprocess.PIPE, cwd=tmp_path_factory.getbasetemp()).stdout
    return {name: run(scene) for name, scene in SCENES.items()}


@pytest.mark.parametrize("before", SCENES)
def test_whatever_came_before(server, first_bytes, before):
    for name in SCENES:
        body(server, before)
        assert body(server, name) == first_bytes[name], name


def test_after_a_refused_request(server, first_bytes):
    for name in SCENES:
        server.errors(stage({"type": "shader", "source": "not GLSL"}))
        assert body(server, name) == first_bytes[name], name


def test_on_any_worker_of_another_server(start_server, first_bytes):
    other, names = start_server("--workers", 2), list(SCENES) * 2
    with ThreadPoolExecutor(4) as pool:
        for name, found in zip(names, pool.map(lambda name: body(other, name), names)):
            assert found == first_bytes[name], name
