"""The passes that are no PNG: float depth and annotations."""
import io
import json
import subprocess
import tarfile

import cv2
import numpy as np
import pytest
from PIL import Image

from support.pictures import decode

WALL = {"camera": {"position": [0, 0, 100.125], "fov": 90},
        "objects": [{"shape": "quad", "scale": 100, "position": [50, 50, 0], "name": "wall", "id": 7}]}


def wall(passes, **output):
    return {**WALL, "output": {"width": 30, "height": 20, "pass": passes, **output}}


def files_in(reply):
    assert reply.status == 200, reply.body
    archive = tarfile.open(fileobj=io.BytesIO(reply.body))
    return {name: archive.extractfile(name).read() for name in archive.getnames()}


@pytest.mark.parametrize("name, media_type, read", [
    ("npy", "application/x-npy", lambda file: np.load(io.BytesIO(file))),
    ("tiff", "image/tiff", lambda file: np.asarray(Image.open(io.BytesIO(file)))),
    ("tiff", "image/tiff", lambda file: cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_UNCHANGED))])
def test_float_depth_is_in_metres_and_does_not_saturate(server, name, media_type, read):
    reply = server.post("/v1/render", wall("depth", depth_format=name))
    assert (reply.headers["Content-Type"], reply.warnings) == (media_type, [])
    depth, expected = read(reply.body), np.zeros((20, 30))
    expected[:10, 15:25] = 100.125
    assert depth.dtype == np.float32 and np.allclose(depth, expected, rtol=1e-5, atol=0)


def test_depth_that_saturates_says_so(server):
    [warning] = server.post("/v1/render", wall("depth")).warnings
    assert "saturates beyond 65.535 m" in warning
    assert not server.post("/v1/render", wall("depth", depth_scale=600)).warnings


@pytest.mark.parametrize("passes", [["annotations", "id", "depth", "color"],
                                    ["color", "depth", "id", "annotations"]])
def test_all_passes_share_a_tar(server, passes):
    files = files_in(server.post("/v1/render", wall(passes, format="jpeg", depth_format="npy")))
    assert set(files) == {"annotations.json", "id.png", "depth.npy", "color.jpg"}
    alone = server.post("/v1/render", wall("annotations"))
    assert (alone.headers["Content-Type"], alone.body) == ("application/json", files["annotations.json"])
    [seen] = alone.json()["objects"]
    assert seen == {"id": 7, "name": "wall", "pixels": 100, "box": {"min": [15, 0], "max": [25, 10]}}
    assert (decode(files["id.png"]) == 7).sum() == 100


def test_a_sequence_of_annotations_needs_a_tar_or_a_stream(server):
    scene = {**wall("annotations"),
             "animations": [{"target": "/objects/0/position/1", "keys": [[0, 50], [1, 0]]}]}
    assert "tar" in server.errors({**scene, "sequence": {"frames": 2}})["/sequence/container"]
    sequence = {"frames": 2, "fps": 1, "container": "tar"}
    files = files_in(server.post("/v1/render", {**scene, "sequence": sequence}))
    tops = {name: json.loads(file)["objects"][0]["box"]["min"][1] for name, file in files.items()}
    assert tops == {"0000.json": 0, "0001.json": 5}
    stream = server.post("/v1/render", {**scene, "sequence": {"frames": 2, "container": "stream"}})
    assert stream.body.count(b"Content-Type: application/json") == 2


def test_the_command_line_chooses_float_depth_by_its_name(blitd, tmp_path):
    def render(scene, name):
        return subprocess.run([blitd, "render", "-", "-o", tmp_path / name], input=json.dumps(scene).encode(),
                              capture_output=True)

    assert render(wall("depth"), "a.npy").stderr == b""
    assert np.load(tmp_path / "a.npy").max() == pytest.approx(100.125)
    assert b'must be "depth"' in render(wall("color"), "b.tiff").stderr and not (tmp_path / "b.tiff").exists()


def test_default_ids_past_the_last_get_a_warning(server):
    def warnings(name, groups, **keys):
        objects = [{}] * groups + [{"shape": "box", **keys}]
        return server.post("/v1/validate", {"output": {"pass": name}, "objects": objects}).warnings

    for name in "id", "annotations":
        [warning] = warnings(name, 65535)
        assert warning.startswith("/objects/65535: ids end at 65535")
    assert warnings("id", 65534) == warnings("id", 65535, id=7) == warnings("color", 65535) == []
