"""`blitd warm` must leave in Mesa's cache what real models ask for."""
import json
import os
import subprocess

import numpy as np

from support.effects import blocks
from support.gltf import Gltf


def bowl(has_tangents, sampler, maps):
    x, z = (each.ravel() for each in np.meshgrid(*[np.linspace(-1, 1, 20)] * 2))
    corners = np.arange(400).reshape(20, 20)[:-1, :-1].reshape(-1, 1)
    attributes = {"POSITION": np.c_[x, x * x + z * z, z], "NORMAL": np.tile([0.0, 1, 0], (400, 1)),
                  "TEXCOORD_0": np.c_[x, z]}
    if has_tangents:
        attributes["TANGENT"] = np.tile([1.0, 0, 0, 1], (400, 1))
    model = Gltf()
    color, finish, normal = (model.texture(blocks(seed, shape=(32, 64))) for seed in (1, 2, 3))
    model.json["samplers"] = [sampler] * 3
    material = model.add("materials", doubleSided=True, normalTexture=normal, **{key: finish for key in maps},
                         pbrMetallicRoughness={"baseColorTexture": color, "metallicRoughnessTexture": finish})
    model.root(mesh=model.mesh(attributes, (corners + [0, 20, 1, 1, 20, 21]).ravel(), material=material))
    return model.glb()


def test_a_usual_product_shot_adds_no_large_program_to_a_warmed_cache(blitd, tmp_path):
    def large_entries_after(*arguments):
        cache = tmp_path / "cache"
        subprocess.run([blitd, *arguments, "--device", "software"], check=True, cwd=tmp_path,
                       env={**os.environ, "MESA_SHADER_CACHE_DIR": str(cache),
                            "MESA_DISK_CACHE_MULTI_FILE": "1"})
        return sum(file.stat().st_size > 4000 for file in cache.rglob("*/??/*"))

    warmed = large_entries_after("warm")
    (tmp_path / "a.glb").write_bytes(bowl(True, {}, ["occlusionTexture"]))
    (tmp_path / "b.glb").write_bytes(bowl(False, {"minFilter": 9987}, []))
    (tmp_path / "b.json").write_text(json.dumps({
        "output": {"width": 512, "height": 300}, "background": {"color": "white"},
        "environment": {"preset": "studio"}, "objects": [{"model": "b.glb"}]}))
    assert large_entries_after("render", "a.glb", "-o", "a.png") == warmed
    assert large_entries_after("render", "b.json", "-o", "b.png") == warmed
    (tmp_path / "c.glb").write_bytes(bowl(True, {"wrapS": 33071}, []))
    assert large_entries_after("render", "c.glb", "-o", "c.png") > warmed
