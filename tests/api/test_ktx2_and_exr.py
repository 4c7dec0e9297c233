"""KTX2 textures and OpenEXR environments."""
import hashlib
import json
import os
import random
import struct
import zlib

import numpy as np
import pytest

from support.ktx2 import UASTC, ZLIB, ktx2
from support.pictures import decode, difference, linear_to_srgb

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
import cv2  # noqa: E402

PHOTO = {"background": {"image": "file"}}
PIXELS = np.random.default_rng(2).integers(1, 256, (3, 5, 4), np.uint8)
# The code of each UASTC mode, its length in bits, and where it has patterns, their place, bits and count.
MODES = [(1, 4), (53, 6), (29, 5, 20, 5, 30), (3, 5, 20, 4, 11), (19, 5, 20, 5, 30), (11, 5), (27, 5),
         (7, 5, 20, 5, 19), (23, 5), (15, 5, 28, 5, 30), (2, 3), (0, 2), (6, 3), (31, 5), (13, 5), (5, 7),
         (21, 6, 29, 5, 30), (37, 6), (9, 4)]


def seen(pixels):
    """The colour of a fully transparent pixel does not survive rendering."""
    return np.where(pixels[..., 3:] > 0, pixels, 0).astype(np.uint8)


def random_blocks():
    """A row of 60 blocks for each mode, which go through all of its patterns."""
    generator, blocks = random.Random(1), b""
    for code, length, *patterns in MODES:
        for column in range(60):
            block = generator.getrandbits(128) >> length << length | code
            if patterns:
                start, bits, count = patterns
                block = block & ~((2**bits - 1) << start) | column % count << start
            blocks += block.to_bytes(16, "little")
    return ktx2(238, len(MODES) * 4 - 1, blocks, model=UASTC)


def test_public_textures_match_the_reference_transcoder(render, shared):
    folder = shared / "data/models/ktx2"
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) >= 4
    for case in cases:
        expected = decode((folder / os.path.basename(case["png"])).read_bytes())
        pixels = render(PHOTO, {"file": folder / os.path.basename(case["file"])})
        assert (seen(pixels) == seen(expected)).all(), case


def test_every_uastc_mode_and_pattern_matches_the_reference_transcoder(render):
    """The digest is of what Basis Universal's transcoder, as three.js ships it, makes of the same file."""
    pixels = seen(render(PHOTO, {"file": random_blocks()}))
    assert hashlib.sha256(pixels.tobytes()).hexdigest()[:16] == "0126265cabacafdf"


@pytest.mark.parametrize("vulkan_format, stored, shown", [
    (43, [0, 1, 2, 3], [0, 1, 2, 3]), (44, [2, 1, 0, 3], [0, 1, 2, 3]),
    (29, [0, 1, 2], [0, 1, 2]), (9, [0], [0, 0, 0])])
def test_plain_formats(render, vulkan_format, stored, shown):
    level = PIXELS[..., stored].tobytes()
    for data, scheme in (level, 0), (zlib.compress(level), ZLIB):
        file = ktx2(5, 3, data, vulkan_format, scheme=scheme)
        assert (render(PHOTO, {"file": file})[..., :len(shown)] == PIXELS[..., shown]).all()


def test_orientation_swizzle_and_premultiplied_alpha_are_followed(render):
    file = ktx2(5, 3, PIXELS.tobytes(), 43, KTXorientation="ru", KTXswizzle="agr1")
    assert (render(PHOTO, {"file": file})[..., :3] == PIXELS[::-1, :, [3, 1, 0]]).all()
    file = ktx2(1, 1, bytes([51, 17, 0, 51]), 43, flags=1)
    assert list(render(PHOTO, {"file": file})[0, 0]) == [255, 85, 0, 51]


@pytest.mark.parametrize("file, words", [
    (ktx2(4, 4, bytes(16), 145), "Vulkan format 145"),
    (ktx2(4, 4, bytes(96), model=UASTC, faces=6), "cube map"),
    (ktx2(8, 8, bytes(16), model=UASTC), "does not unpack to 64 bytes"),
    (ktx2(4, 4, bytes(16), model=UASTC)[:-1], "truncated"),
    (ktx2(2**31, 4, bytes(16), model=UASTC), "--max-image-side"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_texture_that_cannot_be_read_says_why(server, file, words):
    assert words in server.errors(PHOTO, {"file": file})["/background/image"]


def sky():
    return {"output": {"width": 48, "height": 32},
            "camera": {"position": [0, 0, 0], "target": [0, 0, -1], "tone_mapping": "none"},
            "environment": {"image": "file"}, "background": {"environment": True}}


def exr(light, *options):
    return cv2.imencode(".exr", np.asarray(light, np.float32), options)[1].tobytes()


@pytest.mark.parametrize("compression", range(10))
def test_every_exr_compression_is_read(render, compression):
    file = exr(np.full((32, 64, 3), [0.125, 0.25, 0.5]), cv2.IMWRITE_EXR_COMPRESSION, compression)
    expected = 255 * linear_to_srgb([0.5, 0.25, 0.125])
    assert np.abs(render(sky(), {"file": file})[..., :3] - expected).max() <= 2


def test_an_exr_may_be_grey_or_hold_values_that_are_no_light(render):
    grey = render(sky(), {"file": exr(np.full((8, 16), 0.25))})
    assert np.abs(grey[..., :3] - 255 * linear_to_srgb(0.25)).max() <= 1
    assert (render(sky(), {"file": exr(np.full((8, 16, 3), [np.nan, -1, np.inf]))}) == [255, 0, 0, 255]).all()


def with_primaries(file, rows):
    """Adds sRGB's chromaticities to an uncompressed file, and moves the offsets of its rows along."""
    added = b"chromaticities\0" * 2 + struct.pack("<i8f", 32, .64, .33, .3, .6, .15, .06, .3127, .329)
    table = file.index(b"screenWindowWidth\0float\0") + 24 + 8 + 1
    offsets = np.frombuffer(file, "<u8", rows, table) + np.uint64(len(added))
    return file[:8] + added + file[8:table] + offsets.tobytes() + file[table + 8 * rows:]


@pytest.mark.parametrize("stored, light", [([np.inf] * 3, [1, 1, 1]), ([np.nan, -np.inf, np.inf], [1, 0, 0])])
def test_an_infinite_sun_survives_the_conversion_of_primaries(render, stored, light):
    scene = sky()
    scene["environment"]["intensity"] = 0.5 / 65504
    file = with_primaries(exr(np.full((8, 16, 3), stored), cv2.IMWRITE_EXR_COMPRESSION, 0), 8)
    expected = 255 * linear_to_srgb(np.multiply(light, 0.5))
    assert np.abs(render(scene, {"file": file})[..., :3] - expected).max() <= 2


def test_a_public_exr_shows_what_its_radiance_copy_shows(render, shared):
    file = shared / "data/models/exr/lebombo_512.exr"
    copy = cv2.imencode(".hdr", cv2.imread(str(file), cv2.IMREAD_UNCHANGED))[1].tobytes()
    assert difference(render(sky(), {"file": file}), render(sky(), {"file": copy})).max() <= 2


def test_a_truncated_exr_is_refused(server):
    file = exr(np.random.default_rng(1).random((32, 64, 3)))
    for size in 20, len(file) // 2:
        errors = server.errors(sky(), {"file": file[:size]})
        assert "OpenEXR image cannot be read" in errors["/environment/image"]
