"""`blitd render`, and the same bytes wherever a scene is drawn."""
import io
import json
import os
import pty
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from support.pictures import data_uri, decode, encode

FLAT = {"output": {"width": 8, "height": 4}, "background": {"color": "#336699"}}
FADE = {**FLAT, "sequence": {"frames": 3, "fps": 1},
        "animations": [{"target": "/background/color", "keys": [[0, "#000"], [2, "#ccc"]]}]}


@pytest.fixture
def run(blitd, tmp_path):
    def run(*arguments, scene=None, expect=0, **options):
        if scene is not None:
            (tmp_path / "scene.json").write_text(scene if isinstance(scene, str) else json.dumps(scene))
            arguments = ("scene.json", *arguments)
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([blitd, "render", *map(str, arguments)], cwd=tmp_path, **options)
        assert done.returncode == expect, done.stderr
        return done

    return run


def test_the_bytes_are_the_same_on_any_worker_after_anything_and_from_the_command(run, start_server):
    scene = {"output": {"width": 48, "height": 32},
             "objects": [{"shape": "torus", "position": [0, 0.5, 0]}, {"shape": "plane", "scale": 3}],
             "effects": [{"type": "fog"}, {"type": "gaussian_blur", "sigma": 1}]}
    other = {**scene, "background": {"color": "red"}, "objects": [{"shape": "box"}, {"shape": "torus"}]}
    expected = run("-", "-o", "-", input=json.dumps(scene).encode()).stdout
    assert decode(expected).std(axis=(0, 1))[:3].min() > 5
    for workers in (2, 1):
        server = start_server("--workers", workers)
        with ThreadPoolExecutor(3) as pool:
            replies = list(pool.map(lambda body: server.post("/v1/render", body).body, [scene, other] * 4))
        assert set(replies[::2]) == {expected}
        server.close()


@pytest.mark.parametrize("name, kind",
                         [("a.png", "PNG"), ("a.JPG", "JPEG"), ("a.webp", "WEBP"), ("a", "PNG")])
def test_the_extension_chooses_the_format(run, tmp_path, name, kind):
    assert run("-o", name, scene=FLAT).stderr == b""
    assert Image.open(tmp_path / name).format == kind


@pytest.mark.parametrize("name", ["a.exr", "%04d.gif", "%04d.WEBM"])
def test_a_format_that_is_not_written_is_refused(run, tmp_path, name):
    assert b"but not ." in run("-o", name, scene=FLAT, expect=2).stderr
    assert not list(tmp_path.glob("*" + name[-4:]))


def test_the_scenes_format_wins_with_a_warning(run, tmp_path):
    done = run("-o", "a.png", scene={"output": {"width": 8, "format": "jpeg"}})
    assert Image.open(tmp_path / "a.png").format == "JPEG" and b"warning" in done.stderr


def test_flags_set_the_size_and_the_moment(run):
    still = {key: value for key, value in FADE.items() if key != "sequence"}
    picture = decode(run("-o", "-", "--width", 20, "--time", 1, scene=still).stdout)
    assert picture.shape == (10, 20, 4) and (picture[..., :3] == 0x66).all()


def test_files_are_found_beside_the_scene(run, tmp_path):
    folder = tmp_path / "my scenes"
    folder.mkdir()
    (folder / "photo.png").write_bytes(encode(np.full((2, 3, 3), 77)))
    (folder / "s.json").write_text(json.dumps({"background": {"image": "photo.png"}}))
    assert decode(run("my scenes/s.json", "-o", "-").stdout).tolist() == [[[77, 77, 77, 255]] * 3] * 2
    assert b"photo.png" in run("my scenes/s.json", "-o", "-", "--assets", ".", expect=1).stderr


def test_a_failure_lists_the_errors_and_keeps_the_earlier_file(run, tmp_path):
    (tmp_path / "a.png").write_bytes(b"earlier")
    done = run("-o", "a.png", scene={"objects": [{"shap": "box"}], "\x1b[2J": 1}, expect=1)
    assert b'scene.json: /objects/0/shap: unknown key; did you mean "shape"?\n' in done.stderr
    assert done.stderr.count(b"\n") == 2 and b"\x1b" not in done.stderr
    assert b"--max-reply" in run("-o", "a.png", "--max-reply", 200, scene=FADE, expect=1).stderr
    assert b"line 1, column 2" in run("-o", "a.png", scene="{,}", expect=1).stderr
    assert (tmp_path / "a.png").read_bytes() == b"earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.png", "scene.json"]


@pytest.mark.parametrize("opened", [tempfile.TemporaryFile, tempfile.NamedTemporaryFile])
def test_a_link_to_standard_output_writes_there(run, tmp_path, opened):
    (tmp_path / "link").symlink_to("/proc/self/fd/1")
    with opened(dir=tmp_path, buffering=0) as file:
        file.write(b"before")
        run("-o", "link", scene=FLAT, stdout=file)
        file.seek(0)
        assert file.read() == b"before" + run("-o", "-", scene=FLAT).stdout
    assert (tmp_path / "link").is_symlink()


def test_a_link_to_an_open_file_with_no_name_writes_there(run, tmp_path):
    with tempfile.TemporaryFile(dir=tmp_path) as file:
        (tmp_path / "link").symlink_to(f"/proc/self/fd/{file.fileno()}")
        run("-o", "link", scene=FLAT, pass_fds=[file.fileno()])
        assert file.read() == run("-o", "-", scene=FLAT).stdout
    assert (tmp_path / "link").is_symlink()


def test_exit_codes(run):
    assert b"-o" in run(scene=FLAT, expect=2).stderr
    assert b"No such file" in run("absent.json", "-o", "a.png", expect=1).stderr
    assert b"cannot write absent/a.png" in run("-o", "absent/a.png", scene=FLAT, expect=1).stderr
    assert b"No space" in run("-o", "/dev/full", scene=FLAT, expect=1).stderr
    assert b"PNG" in run("-", "-o", "a.png", input=encode([[0]]), expect=1).stderr
    assert b"no such" in run("-o", "a.png", "--device", "no such", scene=FLAT, expect=3).stderr


def test_a_sequence_goes_to_an_apng_a_tar_or_numbered_files(run, server, tmp_path):
    run("-o", "a.png", scene=FADE)
    assert (tmp_path / "a.png").read_bytes() == server.post("/v1/render", FADE).body
    run("-o", "a.tar", scene=FADE)
    as_tar = {**FADE, "sequence": {**FADE["sequence"], "container": "tar"}}
    assert (tmp_path / "a.tar").read_bytes() == server.post("/v1/render", as_tar).body
    run("-o", "frames/100%s-%03d.png", scene=FADE)
    levels = {path.name: decode(path.read_bytes())[0, 0, 0] for path in (tmp_path / "frames").iterdir()}
    assert levels == {"100%s-000.png": 0, "100%s-001.png": 0x66, "100%s-002.png": 0xcc}


def test_the_frames_before_one_that_fails_are_kept(run, tmp_path):
    scene = {**FLAT, "objects": [{"shape": "box"}, {"shape": "box"}], "sequence": {"frames": 4, "fps": 1},
             "animations": [{"target": "/objects/1/visible", "keys": [[0, False], [2, True]]}]}
    assert b"--max-triangles" in run("-o", "%d.png", "--max-triangles", 20, scene=scene, expect=1).stderr
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["0.png", "1.png"]


def test_a_terminal_gets_a_progress_bar_and_no_picture(run):
    screen, terminal = pty.openpty()
    run("-o", "-", scene=FLAT, stdout=terminal, expect=2)
    run("-o", "a.png", scene=FADE, stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"3/3 frames" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    assert b"1/3 frames" in shown and b"PNG" not in shown


def wedge(buffer_uri):
    """A red tetrahedron, 40 m long and far from the origin."""
    corners = np.array([[100, 50, 0], [140, 50, 0], [100, 50, -25], [100, 75, 0]], np.float32)
    data = corners[[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]].tobytes()
    return data, {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"doubleSided": True,
                       "pbrMetallicRoughness": {"baseColorFactor": [0.8, 0, 0, 1], "metallicFactor": 0}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3",
                       "min": corners.min(0).tolist(), "max": corners.max(0).tolist()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"uri": buffer_uri or data_uri(data), "byteLength": len(data)}],
    }


def test_a_model_gets_a_product_shot(run, tmp_path):
    data, model = wedge("w.bin")
    (tmp_path / "w.bin").write_bytes(data)
    (tmp_path / "my wedge.gltf").write_text(json.dumps(model))
    file = run("my wedge.gltf", "-o", "-", "--width", 96).stdout
    picture = decode(file).astype(int)
    red, alpha = picture[..., 0] > 100, picture[..., 3]
    assert picture.shape == (96, 96, 4) and red.mean() > 0.1
    assert not red[:8].any() and not red[-8:].any() and not red[:, :8].any() and not red[:, -8:].any()
    assert max(alpha[0].max(), alpha[-1].max(), alpha[:, 0].max(), alpha[:, -1].max()) <= 2
    assert ((picture[..., 0] == 0) & (alpha > 8)).sum() > 50, "a shadow"
    assert run("-", "-o", "-", "--width", 96, input=json.dumps(wedge(None)[1]).encode()).stdout == file


def test_a_turntable_goes_once_around(run):
    sides = [([0, 0, 0.5], "#f00"), ([0.5, 0, 0], "#0f0"), ([0, 0, -0.5], "#00f"), ([-0.5, 0, 0], "#fff")]
    scene = {"output": {"width": 24, "height": 24}, "camera": {"orbit": {"azimuth": 0, "elevation": 0}},
             "objects": [{"shape": "quad", "rotation": [0, 90 * k, 0], "position": position,
                          "material": {"type": "unlit", "color": color}}
                         for k, (position, color) in enumerate(sides)]}
    movie = Image.open(io.BytesIO(run("-o", "-", "--turntable", "--frames", 4, scene=scene).stdout))
    seen = []
    for frame in range(movie.n_frames):
        movie.seek(frame)
        seen.append(movie.convert("RGB").getpixel((12, 12)))
    assert seen == [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]
