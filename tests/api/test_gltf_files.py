"""The forms that a model comes in, the files beside it, and the cache."""
import json
import os
import time
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest

from support import wait_until
from support.gltf import CORNERS, UVS, Gltf, flat_view, square
from support.pictures import data_uri, encode

RED, GREEN = [255, 0, 0, 255], [0, 255, 0, 255]


def separate(buffer_uri, image_uri):
    """The document of a textured square, and its buffer, which starts with the positions."""
    model = Gltf()
    texture = {"index": model.add("textures", source=model.add("images", uri=image_uri))}
    attributes = {"POSITION": CORNERS, "TEXCOORD_0": UVS}
    model.root(mesh=model.mesh(attributes, material=model.unlit(texture=texture)))
    return json.dumps(model.document(uri=buffer_uri), ensure_ascii=False).encode(), model.data


@pytest.fixture
def folder(server, request):
    path = server.assets / request.node.originalname
    path.mkdir(exist_ok=True)
    return path


def test_glb_and_embedded_json_are_alike(render):
    model = square()
    for file in (model.glb(), model.embedded(), b"\xef\xbb\xbf" + model.embedded(), model.glb() + b"tail"):
        assert (render(flat_view(data_uri(file))) == RED).all()


@pytest.mark.parametrize("spell", [quote, str])
def test_names_with_spaces_and_unicode(render, folder, spell):
    document, data = separate(spell("my ❤ data.bin"), spell("../shared maps/rød.png"))
    (folder / "model").mkdir(exist_ok=True)
    (folder / "shared maps").mkdir(exist_ok=True)
    (folder / "model" / "a.gltf").write_bytes(document)
    (folder / "model" / "my ❤ data.bin").write_bytes(data)
    (folder / "shared maps" / "rød.png").write_bytes(encode([[RED]]))
    assert (render(flat_view(f"{folder.name}/model/a.gltf")) == RED).all()


def test_the_same_document_with_other_parts_is_another_model(render):
    document, data = separate("a.bin", "textures/a.png")
    for color in (RED, GREEN):
        files = {"a.gltf": document, "a.bin": data, "file": ("a.png", encode([[color]]))}
        assert (render(flat_view("a.gltf"), files) == color).all()


def test_editing_a_file_beside_the_model_shows_in_the_next_render(server, render, folder):
    document, data = separate("a.bin", "a.png")
    (folder / "a.gltf").write_bytes(document)
    (folder / "a.bin").write_bytes(data)
    (folder / "a.png").write_bytes(encode([[RED]]))
    scene = flat_view(f"{folder.name}/a.gltf")
    assert (render(scene) == RED).all()

    (folder / "a.png").write_bytes(encode([[GREEN]]))
    assert (render(scene) == GREEN).all()

    # The first corner moves to the centre, in a file of the same size and modification time.
    before = (folder / "a.bin").stat()
    (folder / "a.bin").write_bytes(bytes(12) + data[12:])
    os.utime(folder / "a.bin", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert render(scene)[14, 1, 3] == 0

    (folder / "a.bin").unlink()
    message = server.errors(scene)["/objects/0/model"]
    assert "/buffers/0/uri" in message and "a.bin" in message


@pytest.mark.parametrize("uri", ["../../outside.png", "%2e%2e/%2e%2e/outside.png", "link.png", "{outside}",
                                 "file://{outside}"])
def test_a_model_reads_nothing_outside_the_assets_folder(server, folder, uri):
    outside = server.assets.parent / "outside.png"
    outside.write_bytes(encode([[RED]]))
    if not (folder / "link.png").is_symlink():
        (folder / "link.png").symlink_to(outside)
    document, data = separate("a.bin", uri.format(outside=outside))
    (folder / "a.gltf").write_bytes(document)
    (folder / "a.bin").write_bytes(data)
    assert "/images/0/uri" in server.errors(flat_view(f"{folder.name}/a.gltf"))["/objects/0/model"]


def test_an_optional_extension_warns_every_time(server):
    model = square()
    model.json["extensionsUsed"] = ["KHR_materials_unlit", "ACME_sparkle"]
    for _ in range(2):
        reply = server.post("/v1/render", flat_view(model))
        assert (reply.pixels() == RED).all()
        assert len(reply.warnings) == 1 and "ACME_sparkle" in reply.warnings[0]


@pytest.mark.parametrize("source", ["folder", "upload", "part"])
def test_a_warm_request_neither_reads_nor_decodes_again(server, folder, source):
    model = Gltf()
    noise = model.texture(np.random.default_rng(0).integers(0, 256, (512, 512, 3)))
    model.root(mesh=model.mesh({"TEXCOORD_0": UVS}, material=model.unlit(texture=noise)))
    path = folder / "m.glb"
    path.write_bytes(model.glb())
    wait_until(lambda: time.time() > path.stat().st_ctime + 0.1, "the file's time to be trusted")
    reference = {"folder": f"{folder.name}/m.glb", "upload": server.upload(path), "part": "m"}[source]

    def cost():
        [worker] = server.worker_pids()
        server.render(flat_view(reference), {"m": path} if source == "part" else None)
        bytes_read = int(Path(f"/proc/{worker}/io").read_text().split()[1])
        return np.array([server.metrics()["blitd_cache_misses_total"], bytes_read])

    cold = cost()
    misses, bytes_read = cost() - cold
    assert misses == 0
    assert source == "part" or bytes_read < 10_000
