"""How a reference becomes a file: data URIs, uploads, multipart parts and the assets folder."""
import json
import os
import struct
import threading
import unicodedata

import numpy as np
import pytest

from support.pictures import data_uri, encode

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def png(color):
    """All have one size."""
    return encode([[color]], compress_level=0)


def photo(reference):
    return {"background": {"image": reference}}


def triangle(size):
    return struct.pack("<9f", 0, 0, 0, size, 0, 0, 0, size, 0)


def gltf(uri):
    return {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": uri, "byteLength": 36}],
    }


def model(reference):
    return {"objects": [{"model": reference}], "output": {"width": 8, "height": 8}}


@pytest.fixture
def color_of(render):
    return lambda reference, files=None: tuple(render(photo(reference), files)[0, 0, :3])


@pytest.fixture
def refusal(server):
    return lambda reference, files=None: server.errors(photo(reference), files)["/background/image"]


@pytest.fixture
def size_of(server):
    def measure(reference, files=None):
        reply = server.post("/v1/validate", model(reference), files)
        assert reply.status == 200, reply.body
        return reply.json()["bounds"]["max"][0]
    return measure


@pytest.fixture
def folder(server, request):
    """A folder of the test's own, in the assets folder."""
    path = server.assets / request.node.originalname
    path.mkdir(exist_ok=True)
    return path


def write_gltf(path, uri):
    path.write_text(json.dumps(gltf(uri)))


def test_field_names_come_before_file_names_and_those_before_the_folder(server, color_of):
    (server.assets / "order.png").write_bytes(png(BLUE))
    by_file_name = {"other": ("order.png", png(GREEN))}
    assert color_of("order.png", {**by_file_name, "order.png": png(RED)}) == RED
    assert color_of("order.png", by_file_name) == GREEN
    assert color_of("./order.png", {"other": png(RED)}) == BLUE


def test_data_uris_and_uploads(server, color_of, refusal):
    assert color_of(data_uri(png(RED), "image/jpeg")) == RED
    uploaded = server.upload(png((1, 2, 3)))
    assert color_of(uploaded) == color_of(uploaded.upper()) == (1, 2, 3)
    server.delete(f"/v1/assets/{uploaded}")
    assert "/v1/assets" in refusal(uploaded)
    assert "64 hex digits" in refusal("sha256:../format")


def test_names_may_have_spaces_colons_and_either_form_of_an_accent(folder, color_of):
    (folder / "a b%20é:1.png").write_bytes(png(RED))
    assert color_of(f"{folder.name}/a b%20é:1.png") == RED
    assert color_of("café.png", {"file": (unicodedata.normalize("NFD", "café.png"), png(BLUE))}) == BLUE


def test_a_missing_file_is_reported_with_the_parts_that_came(refusal):
    message = refusal("wood.png", {"file": ("wod.png", png(RED))})
    assert "wood.png" in message and "wod.png" in message and "assets folder" in message


@pytest.mark.parametrize(
    "url", ["http://127.0.0.1/a.png", "HTTPS://127.0.0.1/a.png", "file:///a.png", "//127.0.0.1/a.png"])
def test_urls_are_refused(server, refusal, url):
    assert "upload" in refusal(url)
    assert "upload" in server.errors(model("m"), {"m": gltf(url)})["/objects/0/model"]


def test_nothing_outside_the_folder_is_read(server, folder, refusal):
    outside = server.assets.with_name(server.assets.name + "-outside")
    outside.mkdir()
    (outside / "secret").write_bytes(png(RED))
    (folder / "file").symlink_to(outside / "secret")
    (folder / "up").symlink_to(f"../../{outside.name}")
    for name in [
            f"../{outside.name}/secret", f"{folder.name}/../../{outside.name}/secret",
            str(outside / "secret"), f"{folder.name}/file", f"{folder.name}/up/secret"
    ]:
        assert "assets folder" in refusal(name), name
    for uri in [
            f"../../{outside.name}/secret", f"%2e%2e%2f%2e%2e/{outside.name}/secret",
            str(outside / "secret"), f"..\\..\\{outside.name}\\secret", "file", "up/secret"
    ]:
        write_gltf(folder / "m.gltf", uri)
        assert "assets folder" in server.errors(model(f"{folder.name}/m.gltf"))["/objects/0/model"], uri


def test_links_and_dots_that_stay_inside_are_followed(folder, color_of):
    (folder / "real").mkdir()
    (folder / "real/a.png").write_bytes(png(GREEN))
    (folder / "relative").symlink_to("real")
    (folder / "absolute.png").symlink_to(folder / "real/a.png")
    for name in ["relative/a.png", "absolute.png", "real/..//real/./a.png"]:
        assert color_of(f"{folder.name}/{name}") == GREEN


def test_only_regular_files_are_read(folder, refusal):
    os.mkfifo(folder / "pipe")
    for name in [folder.name, f"{folder.name}/pipe", "."]:
        assert "not a file" in refusal(name)


def test_a_quick_edit_of_the_same_size_shows(folder, color_of):
    path = folder / "a.png"
    for level in range(30):
        path.write_bytes(png((level, 0, 0)))
        os.utime(path, (0, 0))
        assert color_of(f"{folder.name}/a.png") == (level, 0, 0)


def test_large_parts_that_differ_in_one_byte_are_told_apart(render):
    pixels = np.zeros((200, 200, 3), np.uint8)
    for level in (1, 2, 1):
        pixels[99, 77, 0] = level
        assert render(photo("a"), {"a": encode(pixels, compress_level=0) + bytes(300)})[99, 77, 0] == level


def test_a_file_that_shrinks_while_it_is_read_is_no_crash(server, folder):
    path, file = folder / "a.png", png(RED) + bytes(4 << 20)
    path.write_bytes(file)
    writer = threading.Thread(target=lambda: [path.write_bytes(file) for _ in range(60)])
    writer.start()
    statuses = {server.post("/v1/render", photo(f"{folder.name}/a.png")).status for _ in range(30)}
    writer.join()
    assert statuses <= {200, 422}


def test_a_gltf_finds_its_buffer_in_the_folder(folder, size_of):
    (folder / "models").mkdir()
    (folder / "a b.bin").write_bytes(triangle(2))
    (folder / "100%25.bin").write_bytes(triangle(3))
    for uri, size in [("../a%20b.bin", 2), ("../a b.bin", 2), ("..\\a b.bin", 2), ("../100%25.bin", 3)]:
        write_gltf(folder / "models/m.gltf", uri)
        assert size_of(f"{folder.name}/models/m.gltf") == size, uri


def test_a_gltf_finds_its_buffer_among_parts_and_uploads(server, size_of):
    document = gltf("data/a%20b.bin")
    twin = {"other/a b.bin": triangle(9)}
    assert size_of("m", {"m": document, "file": ("a b.bin", triangle(2))}) == 2
    assert size_of("m", {"m": document, **twin, "data/a b.bin": triangle(3)}) == 3
    assert size_of("x/m.gltf", {"x/m.gltf": document, **twin, "x/data/a b.bin": triangle(4)}) == 4
    assert size_of(server.upload(document), {"a b.bin": triangle(5)}) == 5
    assert size_of(server.upload(gltf(server.upload(triangle(6))))) == 6
    ambiguous = {"m": document, **twin, "a b.bin": triangle(2)}
    assert "several parts" in server.errors(model("m"), ambiguous)["/objects/0/model"]
