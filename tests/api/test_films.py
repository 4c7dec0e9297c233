"""GIF, animated WebP and MP4, as Pillow and FFmpeg read them, against the frames of the same APNG."""
import io
import json
import subprocess
import tarfile

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support import processes
from support.pictures import encode

FILMS = ["gif", "webp", "mp4"]
BALL = {"output": {"width": 70, "height": 50}, "background": {"color": "#336699"},
        "camera": {"position": [0, 0, 4]}, "lights": [{"type": "directional", "direction": [1, -1, -2]}],
        "objects": [{"shape": "sphere", "material": {"type": "lambert", "color": "orange"}},
                    {"shape": "sphere", "position": [-1.5, 0.8, 0], "material": {"type": "lambert"}}],
        "animations": [{"target": "/objects/0/position/0", "keys": [[0, 0], [0.2, 1.5]]}]}


def filmed(scene, container, frames=6, **keys):
    return {**scene, "sequence": {"frames": frames, "container": container, **keys}}


def flat(color, width=32, height=32):
    return {"output": {"width": width, "height": height}, "background": {"color": color}}


def frames_of(file):
    return np.array([np.asarray(frame.convert("RGBA")) for frame in
                     ImageSequence.Iterator(Image.open(io.BytesIO(file)))]).astype(int)


def on_white(frames):
    return 255 - (255 - frames[..., :3]) * frames[..., 3:] / 255


def ffmpeg(program, file, *arguments):
    """Reads from a pipe, which only a file with its index first allows."""
    done = subprocess.run([program, "-v", "error", "-i", "-", *arguments], input=file, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def probe(file):
    return json.loads(ffmpeg("ffprobe", file, "-of", "json", "-show_streams", "-show_packets"))


def video_frames(file):
    [stream] = probe(file)["streams"]
    raw = ffmpeg("ffmpeg", file, "-sws_flags", "accurate_rnd+full_chroma_int",
                 "-f", "rawvideo", "-pix_fmt", "rgba", "-")
    return np.frombuffer(raw, np.uint8).reshape(-1, stream["height"], stream["width"], 4).astype(int)


def shown(reply):
    assert reply.status == 200, reply.body
    return (video_frames if reply.headers["Content-Type"] == "video/mp4" else frames_of)(reply.body)


@pytest.mark.parametrize("background", ["#336699", "transparent"])
@pytest.mark.parametrize("container", FILMS)
def test_a_film_shows_its_frames(server, container, background):
    scene = {**BALL, "background": {"color": background}}
    expected = shown(server.post("/v1/render", filmed(scene, "apng")))
    reply = server.post("/v1/render", filmed(scene, container))
    assert reply.headers["Content-Type"] == ("video/" if container == "mp4" else "image/") + container
    film = shown(reply)
    assert film.shape == expected.shape
    errors = np.abs(on_white(film) - on_white(expected)).mean((1, 2, 3))
    assert errors.max() < (0.5 if container == "gif" else 3)
    if container == "webp":
        assert np.abs(film[..., 3] - expected[..., 3]).max() <= 2
    if container == "gif":
        assert ((film[..., 3] == 0) == (expected[..., 3] <= 2)).all()
    assert server.post("/v1/render", filmed(scene, container)).body == reply.body


def test_a_gif_has_one_palette_keeps_flat_colours_and_does_not_flicker(server):
    sky = encode(np.random.default_rng(1).integers(0, 256, (3, 4, 3)))
    late = {"type": "overlay", "color": "#ff00fe", "rect": {"min": [60, 0], "max": [70, 10]}}
    scene = {**BALL, "background": {"image": "sky.png"}, "effects": [late], "animations": [
        *BALL["animations"], {"target": "/effects/0/opacity", "keys": [[0, 0], [0.2, 1]], "easing": "step"}]}
    expected, film = (shown(server.post("/v1/render", filmed(scene, container), {"sky.png": sky}))
                      for container in ("apng", "gif"))
    kept, given = (len(np.unique(frames.reshape(-1, 4), axis=0)) for frames in (film, expected))
    assert kept <= 255 < given
    stands_still = (expected[1:] == expected[:-1]).all(-1)
    assert (film[1:] == film[:-1])[stands_still].all()
    assert (film[-1, :10, 60:] == [255, 0, 254, 255]).all()
    assert np.abs(film - expected).mean() < 3


@pytest.mark.parametrize("container", ["gif", "webp"])
def test_delays_add_up_and_the_film_loops(server, container):
    film = Image.open(io.BytesIO(server.post("/v1/render", filmed(flat("red"), container, fps=30)).body))
    delays = [frame.load() and frame.info["duration"] for frame in ImageSequence.Iterator(film)]
    assert (len(delays), sum(delays), film.info["loop"]) == (6, 200, 0)


def test_an_mp4_has_its_colour_tags_its_rate_and_its_key_frames(server):
    fade = [{"target": "/background/color", "keys": [[0, "red"], [5, "blue"]]}]
    file = server.post("/v1/render", filmed({**flat("red"), "animations": fade}, "mp4", 22, fps=2.5)).body
    found = probe(file)
    expected = {"codec_name": "h264", "pix_fmt": "yuv420p", "color_range": "tv", "color_space": "bt709",
                "color_primaries": "bt709", "color_transfer": "iec61966-2-1", "r_frame_rate": "5/2",
                "nb_frames": "22", "duration": "8.800000"}
    assert {key: found["streams"][0][key] for key in expected} == expected
    assert [i for i, packet in enumerate(found["packets"]) if "K" in packet["flags"]] == [0, 10, 20]


@pytest.mark.parametrize("width, height, coded, color", [
    (33, 21, (22, 34), [200, 30, 40]), (1, 1, (2, 2), [20, 220, 90]), (301, 2, (2, 302), [0, 0, 255])])
def test_an_mp4_takes_any_size_and_keeps_colours(server, width, height, coded, color):
    scene = flat([level / 255 for level in color], width, height)
    film = shown(server.post("/v1/render", filmed(scene, "mp4", 2)))
    assert film.shape[:3] == (2, *coded) and np.abs(film[..., :3] - color).max() <= 3


@pytest.mark.parametrize("container", ["webp", "mp4"])
def test_quality_trades_size(server, container):
    low, high = (server.post("/v1/render", filmed(BALL, container, quality=quality)) for quality in (1, 100))
    assert len(shown(low)) == len(shown(high)) and len(low.body) < len(high.body)


@pytest.mark.parametrize("container", ["webp", "mp4"])
def test_a_product_turntable_is_small(server, shared, container):
    floor = {"shape": "plane", "scale": 4, "material": {"type": "shadow_catcher"}}
    scene = {"output": {"width": 400, "height": 400}, "environment": {"preset": "studio"},
             "objects": [{"model": "m", "normalize": {}}, floor]}
    model = shared / "data/gltf/GlassVaseFlowers/glTF-Binary/GlassVaseFlowers.glb"
    reply = server.post("/v1/render", filmed(scene, container, 3, turntable=True), {"m": model})
    assert reply.status == 200 and len(reply.body) < 400_000 * 3 / 24


@pytest.mark.parametrize("route", ["render", "validate"])
@pytest.mark.parametrize("scene, pointer, words", [
    (filmed({}, "gif", fps=60), "/sequence/fps", "50"),
    (filmed({}, "gif", quality=50), "/sequence/quality", "applies only"),
    (filmed({"output": {"pass": "depth"}}, "mp4"), "/sequence/container", "tar"),
    (filmed({"output": {"format": "jpeg"}}, "gif"), "/sequence/container", "tar"),
    (filmed(flat("red", 4100, 16), "mp4"), "/output", "4096"),
    (filmed(flat("red", 4000, 3000), "mp4"), "/output", "4096 x 2304"),
    (filmed(flat("red", 16384, 16), "webp"), "/output", "16383"),
    ({"output": {"width": 16384, "height": 16, "format": "webp"}}, "/output", "16383"),
    ({"sequence": {"container": "gif"}}, "/sequence", "frames"),
    ({"sequence": {"turntable": True}, "camera": {"rvec": [0, 0, 0], "tvec": [0, 0, 1]}},
     "/sequence/turntable", "position"),
    ({"sequence": {"turntable": True}, "animations": [{"target": "/camera/orbit/azimuth", "keys": [[0, 0]]}]},
     "/sequence/turntable", "/animations/0"),
])
def test_what_a_film_cannot_hold_is_refused(server, route, scene, pointer, words):
    assert words in server.post(f"/v1/{route}", scene).errors()[pointer]


@pytest.mark.parametrize("camera", [{"orbit": {"azimuth": 0, "elevation": 0}},
                                    {"position": [5, 0, 3], "target": [5, 0, 0]}])
def test_a_turntable_is_one_key(server, camera):
    sides = [([5, 0, 0.5], "#f00"), ([5.5, 0, 0], "#0f0"), ([5, 0, -0.5], "#00f"), ([4.5, 0, 0], "#fff")]
    scene = {"output": {"width": 16, "height": 16}, "camera": camera, "time": 3,
             "sequence": {"turntable": True},
             "objects": [{"shape": "quad", "rotation": [0, 90 * k, 0], "position": position,
                          "material": {"type": "unlit", "color": color}}
                         for k, (position, color) in enumerate(sides)]}
    film = shown(server.post("/v1/render", scene))
    assert len(film) == 72
    assert film[::18, 8, 8, :3].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]]


@pytest.mark.parametrize("container", FILMS)
def test_the_command_line_chooses_a_film_by_its_name(server, blitd, tmp_path, container):
    path = tmp_path / f"film.{container.upper()}"
    done = subprocess.run([blitd, "render", "-", "-o", path, "--frames", "6"],
                          input=json.dumps(BALL).encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert path.read_bytes() == server.post("/v1/render", filmed(BALL, container)).body


def test_blitd_test_compares_a_films_exact_frames(server, blitd, tmp_path):
    (tmp_path / "ball.json").write_text(json.dumps(filmed(BALL, "mp4")))
    subprocess.run([blitd, "test", tmp_path, "--update"], check=True, capture_output=True)
    apng = server.post("/v1/render", filmed(BALL, "apng")).body
    assert (tmp_path / "ball.expected.png").read_bytes() == apng


def test_memory_does_not_grow_with_a_films_length(start_server):
    scene = {"output": {"width": 128, "height": 128}, "background": {"color": "grey"},
             "effects": [{"type": "shader", "source": """vec4 effect(vec4 color, vec2 uv) {
                 return vec4(vec3(fract(sin(dot(uv, vec2(129.9, 782.3)) + time) * 43758.5)), 1); }"""}]}
    sizes, peaks = [], []
    for frames in 120, 360:
        server = start_server()  # a worker's next film may lie elsewhere in its heap, at any length
        [worker] = server.worker_pids()
        if processes.is_sanitized(worker):
            pytest.skip("a sanitizer holds freed memory back")
        sizes.append(len(server.post("/v1/render", filmed(scene, "mp4", frames, quality=95)).body))
        peaks.append(processes.memory(worker, "VmHWM"))
    assert peaks[1] - peaks[0] < (sizes[1] - sizes[0]) / 2


@pytest.mark.parametrize("frames, names", [
    (None, ["color.jpg", "depth.png"]), (1, ["color/0000.jpg", "depth/0000.png"])])
def test_jpeg_colour_lies_beside_exact_depth(server, frames, names):
    def draw(**output):
        scene = {**BALL, "output": {**BALL["output"], **output}}
        is_sequence = frames and "format" in output
        return server.post("/v1/render", filmed(scene, "tar", frames) if is_sequence else scene).body

    archive = tarfile.open(fileobj=io.BytesIO(draw(format="jpeg", **{"pass": ["color", "depth"]})))
    assert archive.getnames() == names
    assert Image.open(archive.extractfile(names[0])).format == "JPEG"
    assert archive.extractfile(names[1]).read() == draw(**{"pass": "depth"})
