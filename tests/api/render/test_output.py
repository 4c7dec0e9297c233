"""The picture's size, format and compression."""
import io

import numpy as np
import pytest
from PIL import Image

from support.effects import blocks, stage
from support.pictures import decode, difference, png_uri
from support.surfaces import WHITE, assert_pixels, with_keys

PHOTO = {"image": png_uri(blocks(shape=(30, 40)))}


@pytest.mark.parametrize("output, background, size", [
    ({}, {}, (1280, 720)), ({"width": 64}, {}, (64, 36)), ({"height": 18}, {}, (32, 18)),
    ({"width": 1}, {}, (1, 1)),
    ({}, PHOTO, (40, 30)), ({"width": 80}, PHOTO, (80, 60)), ({"height": 9}, PHOTO, (12, 9)),
    ({"width": 7, "height": 50}, PHOTO, (7, 50)), ({"width": None, "height": 3}, PHOTO, (4, 3)),
])
def test_size(render, output, background, size):
    assert render({"output": output, "background": background}).shape[1::-1] == size


@pytest.mark.parametrize("width, height", [(1, 1), (3, 2), (16384, 1), (1, 16384)])
def test_odd_sizes_draw_objects(render, width, height):
    scene = {"output": {"width": width, "height": height}, "camera": {"position": [0, 0, 1], "fov": 0.1},
             "objects": [{"shape": "quad", "scale": 100, "material": {"type": "unlit"}}]}
    assert_pixels(render(scene), WHITE, 0)


def encoded(server, scene, **output):
    reply = server.post("/v1/render", with_keys(scene, "output", **output))
    assert reply.status == 200, reply.body
    assert reply.headers["Content-Type"] == Image.MIME[Image.open(io.BytesIO(reply.body)).format]
    assert reply.headers["Content-Type"] == "image/" + output.get("format", "png")
    return reply.body


@pytest.mark.parametrize("output", [{}, {"pass": "depth"}])
def test_small_compression_keeps_the_pixels(server, output):
    fast, small = (encoded(server, stage(), compression=how, **output) for how in ("fast", "small"))
    assert len(small) < len(fast) and np.array_equal(decode(small), decode(fast))


@pytest.mark.parametrize("format", ["jpeg", "webp"])
def test_quality_trades_size_for_truth(server, format):
    truth = server.render(stage())
    low, high, default = (encoded(server, stage(), format=format, quality=quality)
                          for quality in (10, 90, None))
    assert default == high and len(low) < len(high)
    assert difference(decode(high), truth).mean() < min(difference(decode(low), truth).mean(), 6)


def test_jpeg_is_flattened_onto_white_and_webp_keeps_alpha(server):
    scene = {"output": {"width": 16, "height": 16}, "background": {"color": "#00000080"}}
    assert_pixels(decode(encoded(server, scene, format="jpeg")), [127, 127, 127, 255])
    assert_pixels(decode(encoded(server, scene, format="webp")), [0, 0, 0, 128])
    assert_pixels(decode(encoded(server, {"output": scene["output"]}, format="jpeg")), WHITE, 0)
