"""Images in and out. A background that nothing touches shows exactly what was decoded."""
import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from support import profiles
from support.pictures import decode, difference, encode, linear_to_srgb, srgb_to_linear

PHOTO = {"background": {"image": "photo"}}
RANDOM = np.random.default_rng(1)
NOISE = RANDOM.integers(0, 256, (37, 45, 3))
LOSSLESS = {"PNG": {}, "WEBP": {"lossless": True}, "JPEG": {"quality": 100, "subsampling": 0}}


def patches(colors):
    """Each colour fills a JPEG block of its own."""
    return np.repeat(np.repeat(np.array([colors], np.uint8), 16, axis=0), 16, axis=1)


def centers(pixels):
    return pixels[8, 8::16, :3].astype(int)


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


@pytest.fixture
def show(render):
    return lambda file: render(PHOTO, {"photo": file})


@pytest.fixture
def refusal(server):
    return lambda file: server.errors(PHOTO, {"photo": file})["/background/image"]


def expected_samples(path):
    """PIL truncates 16-bit samples and OpenCV misses the colour key of grey, so each does its part."""
    image = Image.open(path)
    depth = path.read_bytes()[24]
    if image.mode == "P":
        return np.array(image.convert("RGBA"))
    samples = cv2.imread(str(path), cv2.IMREAD_UNCHANGED).astype(float)
    full = 65535 if depth == 16 else 255
    if samples.ndim == 2:
        key = image.info.get("transparency", -1) * (255 / (2 ** depth - 1) if 1 < depth < 8 else 1)
        samples = np.dstack([samples] * 3 + [np.where(samples == key, 0, full)])
    elif samples.shape[2] == 3:
        samples = np.dstack([samples, np.full(samples.shape[:2], full)])
    return np.round(samples[..., [2, 1, 0, 3]] * 255 / full).astype(np.uint8)


def test_all_of_pngsuite_is_read(show, shared):
    paths = sorted((shared / "data/pngsuite").glob("*.png"))
    assert len(paths) > 150
    for path in paths:
        actual, expected = show(path), expected_samples(path)
        assert (actual[..., 3] == expected[..., 3]).all(), path.name
        assert (actual == expected)[expected[..., 3] > 0].all(), path.name


def test_pngsuites_invalid_files_are_refused(refusal, shared):
    paths = sorted((shared / "data/pngsuite/invalid").glob("*.png"))
    assert len(paths) >= 14
    for path in paths:
        assert "PNG" in refusal(path), path.name


@pytest.mark.parametrize("format", LOSSLESS)
def test_every_exif_orientation_is_turned_upright(show, format):
    for orientation in range(10):
        exif = Image.Exif()
        exif[0x0112] = orientation
        file = encode(NOISE, format, exif=exif.tobytes(), **LOSSLESS[format])
        upright = ImageOps.exif_transpose(Image.open(io.BytesIO(file)))
        assert upright.size == ((37, 45) if 5 <= orientation <= 8 else (45, 37))
        assert (show(file) == np.array(upright.convert("RGBA"))).all(), orientation


def test_the_public_orientation_examples_agree(render, shared):
    scene = {**PHOTO, "output": {"width": 180}}
    first, *others = (render(scene, {"photo": shared / f"data/exif/Landscape_{n}.jpg"}) for n in range(1, 9))
    for picture in others:
        assert np.median(difference(picture, first)) <= 3


@pytest.mark.parametrize("mode, options", [
    ("RGB", {"progressive": True}),
    ("RGB", {"subsampling": 2}),
    ("L", {}),
    ("L", {"progressive": True}),
    ("CMYK", {}),
])
def test_kinds_of_jpeg(show, mode, options):
    file = saved(Image.fromarray(NOISE.astype(np.uint8)).convert(mode), "JPEG", **options)
    assert difference(show(file), decode(file)).max() <= (mode == "CMYK")


def test_cmyk_follows_its_profile_or_else_mixes_inks(show):
    inks = Image.fromarray(patches([(0, 0, 0, 0), (255, 0, 0, 0), (0, 255, 0, 128)]), "CMYK")
    plain = centers(show(saved(inks, "JPEG", quality=100)))
    assert np.abs(plain - [(255, 255, 255), (0, 255, 255), (127, 0, 127)]).max() <= 1
    managed = centers(show(saved(inks, "JPEG", quality=100,
                                 icc_profile=profiles.cyan_prints_black_profile())))
    assert np.abs(managed - [[255], [0], [255]]).max() <= 2


@pytest.mark.parametrize("format", LOSSLESS)
def test_display_p3_keeps_its_look(show, format):
    stored = patches([(200, 80, 60), (90, 160, 100), (70, 90, 190), (128, 128, 128)])
    file = encode(stored, format, icc_profile=profiles.rgb_profile(profiles.DISPLAY_P3), **LOSSLESS[format])
    light = srgb_to_linear(centers(decode(file)) / 255) @ profiles.DISPLAY_P3 @ np.linalg.inv(profiles.SRGB)
    assert np.abs(linear_to_srgb(light) * 255 - centers(stored)).max() > 10
    assert np.abs(centers(show(file)) - linear_to_srgb(light) * 255).max() <= 1.5


def test_an_srgb_profile_changes_no_value(show):
    rounded_otherwise = np.round(profiles.SRGB, 3)
    assert (show(encode(NOISE, icc_profile=profiles.rgb_profile(rounded_otherwise)))[..., :3] == NOISE).all()


def test_a_grey_profile_is_followed(show):
    levels = np.arange(256)[None]
    shown = show(encode(levels, icc_profile=profiles.linear_grey_profile()))
    assert np.abs(shown[..., 0] - linear_to_srgb(levels / 255) * 255).max() <= 1


def test_a_damaged_profile_is_a_warning(server):
    file = encode(NOISE, "JPEG", icc_profile=b"not a profile" * 20)
    reply = server.post("/v1/render", PHOTO, {"photo": file})
    assert (reply.pixels() == decode(file)).all()
    assert "ICC profile" in reply.warnings[0]


def test_webp_with_alpha_or_frames(server, show):
    pixels = RANDOM.integers(1, 256, (9, 7, 4))
    assert (show(encode(pixels, "WEBP", lossless=True)) == pixels).all()
    animated = encode(NOISE, "WEBP", lossless=True, save_all=True, append_images=[Image.new("RGB", (45, 37))])
    reply = server.post("/v1/render", PHOTO, {"photo": animated})
    assert (reply.pixels()[..., :3] == NOISE).all()
    assert "first frame" in reply.warnings[0]


@pytest.mark.parametrize("format, options", [("PNG", {}), ("JPEG", {}), ("JPEG", {"progressive": True}),
                                             ("WEBP", {})])
def test_a_truncated_file_is_refused(refusal, format, options):
    file = encode(NOISE, format, **options)
    for size in np.linspace(20, len(file) - 8, 12).astype(int):
        assert "truncated" in refusal(file[:size]), size


def test_a_jpeg_may_lack_its_end_marker_or_have_a_trailer(show):
    file = encode(NOISE, "JPEG")
    assert (show(file[:-2]) == decode(file)).all()
    assert (show(file + b"\0\0\0\x18ftypmp42 a motion photo's video") == decode(file)).all()


def test_the_type_comes_from_the_bytes(server):
    scene = {"background": {"image": "photo.jpg"}}
    assert (server.render(scene, {"photo.jpg": encode(NOISE)})[..., :3] == NOISE).all()
    for file, name in [(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"), (encode(NOISE, "GIF"), "GIF")]:
        assert name in server.errors(scene, {"photo.jpg": file})["/background/image"]


@pytest.mark.parametrize("width, height, flag", [(16384, 16384, "--max-image-pixels"),
                                                 (2**31 - 1, 1, "--max-image-side")])
def test_a_tiny_png_that_claims_much_is_refused(refusal, width, height, flag):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    assert flag in refusal(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(99))) +
                           chunk(b"IEND", b""))


def written(server, pixels, **output):
    reply = server.post("/v1/render", {**PHOTO, "output": output}, {"photo": encode(pixels)})
    assert reply.headers["Content-Type"] == "image/" + output.get("format", "png"), reply.body[:300]
    return reply.body


@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 5, 4), (3, 16, 3), (40, 17, 4), (300, 333, 3)])
def test_both_png_compressions_are_exact(server, shape):
    pixels = RANDOM.integers(1, 255, shape)
    pixels[shape[0] // 3:] = pixels[shape[0] // 3]  # rows for each filter
    pixels[:, shape[1] // 2:] = pixels[:, shape[1] // 2, None]
    fast, small = (written(server, pixels, compression=choice) for choice in ("fast", "small"))
    assert len(small) <= len(fast)
    for file in fast, small:
        assert np.array_equal(np.array(Image.open(io.BytesIO(file))), pixels)  # RGB if opaque


def test_png_sizes_on_a_smooth_picture(server):
    y, x = np.mgrid[-1:1:240j, -1:1:320j]
    pixels = (np.dstack([200, 150, 90]) * np.exp(-x * x - y * y)[..., None]).astype(np.uint8)
    fast, small = (len(written(server, pixels, compression=choice)) for choice in ("fast", "small"))
    rows = np.diff(np.dstack([pixels, np.full(x.shape, 255, np.uint8)]), axis=0).tobytes()
    assert fast < len(zlib.compress(rows, 1))  # as browsers save a canvas
    assert small < 0.85 * fast


def test_jpeg_is_flattened_onto_white_and_webp_keeps_alpha(server):
    pixels = patches([(200, 40, 40, 255), (0, 0, 100, 128), (0, 0, 0, 0)])
    flat = centers(decode(written(server, pixels, format="jpeg")))
    assert np.abs(flat - [(200, 40, 40), (127, 127, 177), (255, 255, 255)]).max() <= 2
    kept = decode(written(server, pixels, format="webp"))
    assert (kept[..., 3] == pixels[..., 3]).all()
    assert np.abs(centers(kept) - centers(pixels))[:2].max() <= 4


@pytest.mark.parametrize("format", ["jpeg", "webp"])
def test_quality_trades_size_for_error(server, format):
    pixels = RANDOM.integers(0, 256, (300, 300))
    low, high = (written(server, pixels, format=format, quality=quality) for quality in (20, 95))
    assert len(low) < len(high)
    assert np.abs(decode(high)[..., 0] - pixels).mean() < 3 < np.abs(decode(low)[..., 0] - pixels).mean()
