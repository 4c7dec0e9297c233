"""Animations, sequences in each container, and several passes at once."""
import email
import io
import json
import random
import tarfile

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support.pictures import decode, png_uri

SIZE = {"width": 32, "height": 24}
MOVING = {
    "output": SIZE,
    "camera": {"position": [0, 1, 4]},
    "lights": [{"type": "ambient"}],
    "objects": [{"shape": "box", "material": {"type": "lambert"}}],
    "time": 0.1,
    "animations": [
        {"target": "/objects/0/position", "keys": [[0, [-1, 0, 0]], [1, [1, 0, 0]]], "easing": "ease_out"},
        {"target": "/objects/0/material/color", "keys": [[0, "red"], [1, "blue"]]},
    ],
}


def untar(body):
    with tarfile.open(fileobj=io.BytesIO(body)) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def stream_parts(reply):
    head = f"Content-Type: {reply.headers['Content-Type']}\r\n\r\n".encode()
    message = email.message_from_bytes(head + reply.body)
    assert message.get_content_type() == "multipart/x-mixed-replace" and not message.defects
    return [(part.get_content_type(), part.get_payload(decode=True)) for part in message.get_payload()]


def sequence(server, container, scene=MOVING, frames=3, fps=3):
    keys = {"frames": frames, "fps": fps, "container": container}
    reply = server.post("/v1/render", {**scene, "sequence": keys})
    assert reply.status == 200, reply.body
    return reply


@pytest.fixture(scope="module")
def stills(server):
    files = [server.post("/v1/render", {**MOVING, "time": 0.1 + k / 3}).body for k in range(3)]
    assert len(set(files)) == 3
    return files


def test_a_tar_holds_the_stills(server, stills):
    reply = sequence(server, "tar")
    assert reply.headers["Content-Type"] == "application/x-tar"
    assert untar(reply.body) == {f"000{k}.png": still for k, still in enumerate(stills)}


def test_a_stream_holds_the_stills(server, stills):
    assert stream_parts(sequence(server, "stream")) == [("image/png", still) for still in stills]


def apng_frames(body):
    return [np.array(frame.convert("RGBA")) for frame in ImageSequence.Iterator(Image.open(io.BytesIO(body)))]


def test_an_apng_holds_the_stills_at_their_pace(server, stills):
    body = sequence(server, "apng").body
    assert np.array_equal(apng_frames(body), [decode(still) for still in stills])
    assert Image.open(io.BytesIO(body)).info["duration"] == pytest.approx(1000 / 3, abs=1)


def test_an_apng_that_starts_opaque_can_fade(server):
    scene = {"output": SIZE,
             "animations": [{"target": "/background/color", "keys": [[0, "red"], [1, "#f000"]]}]}
    alphas = [frame[0, 0, 3] for frame in apng_frames(sequence(server, "apng", scene, 3, 2.5).body)]
    assert alphas == [255, 153, 51]


def test_jpeg_frames_go_in_a_tar_or_a_stream(server):
    scene = {**MOVING, "output": {**SIZE, "format": "jpeg"}}
    files = untar(sequence(server, "tar", scene).body)
    assert list(files) == ["0000.jpg", "0001.jpg", "0002.jpg"]
    parts = stream_parts(sequence(server, "stream", scene))
    assert parts == [("image/jpeg", file) for file in files.values()]


def test_a_list_of_passes_is_a_tar_of_each_alone(server):
    def with_pass(value):
        return {**MOVING, "output": {**SIZE, "pass": value}}

    passes = ["id", "color", "normal", "depth"]
    alone = {f"{name}.png": server.post("/v1/render", with_pass(name)).body for name in passes}
    assert untar(server.post("/v1/render", with_pass(passes)).body) == alone
    files = untar(sequence(server, "tar", with_pass(["id", "depth"]), frames=2).body)
    assert list(files) == ["id/0000.png", "depth/0000.png", "id/0001.png", "depth/0001.png"]
    assert files["depth/0000.png"] == alone["depth.png"]


@pytest.mark.parametrize("gpu_path", [None, 1])
def test_a_picture_that_waits_for_the_next_is_whole_and_in_its_place(start_server, gpu_path):
    server = start_server(env={"BLITD_GPU_PATH": gpu_path})
    for seed in range(6):
        passes = random.Random(seed).sample(["color", "depth", "normal", "id", "annotations"], 2 + seed // 2)
        size = {"width": 33 + seed % 3 * 50, "height": 24}  # so that a download meets a larger one's buffer
        files = untar(sequence(server, "tar", {**MOVING, "output": {**size, "pass": passes}}).body)
        stills = [server.post("/v1/render", {**MOVING, "output": {**size, "pass": name}, "time": 0.1 + k / 3})
                  for k in range(3) for name in passes]
        assert list(files.values()) == [still.body for still in stills]
        stems = [name.split(".")[0] for name in files]
        assert stems == [f"{name}/000{k}" for k in range(3) for name in passes]


def test_a_failed_stream_ends_with_a_problem_part(start_server, stills):
    server = start_server("--max-reply", len(stills[0]) + len(stills[1]) + 300)
    *frames, (media_type, problem) = stream_parts(sequence(server, "stream"))
    assert [content for _, content in frames] == stills[:2]
    assert media_type == "application/problem+json" and "--max-reply" in json.loads(problem)["detail"]
    assert "--max-reply" in server.errors({**MOVING, "sequence": {"frames": 9}})["/sequence/frames"]


def test_effect_settings_masks_and_uniforms_animate(render):
    def scene(level, tint, opacity, edge):
        source = "vec4 effect(vec4 color, vec2 uv) { return vec4(tint.rgb * level, 1.0); }"
        mask = {"shapes": [{"type": "rect", "min": [0, 0], "max": [edge, 24]}]}
        return {"output": SIZE, "effects": [
            {"type": "shader", "source": source, "uniforms": {"level": level, "tint": tint}},
            {"type": "overlay", "color": "lime", "opacity": opacity, "mask": mask}]}

    tracks = {"/effects/0/uniforms/level": (0, 1), "/effects/0/uniforms/tint": ("#000", "#cc00cc"),
              "/effects/1/opacity": (0, 0.5), "/effects/1/mask/shapes/0/max/0": (4, 20)}
    animations = [{"target": target, "keys": [[0, a], [2, b]]} for target, (a, b) in tracks.items()]
    halfway = render({**scene(1, "white", None, 1), "time": 1, "animations": animations})
    assert np.array_equal(halfway, render(scene(0.5, "#660066", 0.25, 12)))
    assert not np.array_equal(halfway[0, 0], halfway[0, -1])


def test_framing_keeps_to_time_zero(server):
    scene = {key: value for key, value in MOVING.items() if key != "camera"}
    cameras = [server.post("/v1/validate", {**scene, "time": time}).json()["camera"] for time in (0, 1)]
    assert cameras[0]["position"] == cameras[1]["position"]


def test_a_longer_sequence_loads_and_compiles_nothing_more(start_server):
    server = start_server()

    def work(frames, level):
        """With a texture that the server has not seen."""
        material = {"type": "lambert", "texture": png_uri([[[level, 1, 7]]])}
        before = server.metrics()
        sequence(server, "tar", {**MOVING, "objects": [{"shape": "box", "material": material}]}, frames, 9)
        after = server.metrics()
        return [after[name] - before[name]
                for name in ("blitd_cache_misses_total", "blitd_programs_compiled_total")]

    work(1, 0)
    assert work(9, 1) == work(1, 2) != [0, 0]


BALL = {"shape": "sphere", "position": [1, 2, 3]}
WORDS = {"text": "fade", "at": [16, 12]}
CATCHER = {"shape": "plane", "scale": 9, "position": [1, 1.5, 3]}


@pytest.mark.parametrize("target, value, whole, scene", [
    ("/labels/0/color/3", 0.5, [1, 1, 1, 0.5], lambda **key: {"labels": [{**WORDS, **key}]}),
    ("/labels/0/color/0", 1, "red", lambda **key: {"labels": [{**WORDS, "background": "white", **key}]}),
    ("/labels/0/padding/0", 1, [1, 1.5],
     lambda **key: {"labels": [{**WORDS, "background": "blue", "font_size": 10, **key}]}),
    ("/lights/0/direction/0", 1, [1, -1, -0.3],
     lambda **key: {"objects": [BALL], "lights": [{"type": "directional", **key}]}),
    ("/effects/0/center/0", 3, [3, SIZE["height"] / 2],
     lambda **key: {"background": {"color": "white"}, "effects": [{"type": "vignette", **key}]}),
    ("/effects/0/hidden_color/2", 1, "white",
     lambda **key: {"objects": [{**BALL, "name": "ball"}, {"shape": "box", "position": [1, 2, 4]}],
                    "effects": [{"type": "outline", "objects": ["ball"], "color": "yellow",
                                 "through_walls": True, **key}]}),
    ("/camera/target/0", 1.5, [1.5, 2, 3], lambda **key: {"objects": [BALL], "camera": key}),
    ("/objects/1/material/color/0", 1, "red",
     lambda **key: {"objects": [BALL, {**CATCHER, "material": {"type": "shadow_catcher", **key}}]}),
])
def test_the_components_that_are_not_animated_keep_their_default(render, target, value, whole, scene):
    animated = render({"output": SIZE, **scene(), "animations": [{"target": target, "keys": [[0, value]]}]})
    assert np.array_equal(animated, render({"output": SIZE, **scene(**{target.split("/")[-2]: whole})}))


def test_an_orthographic_turntable_from_a_position_does_not_zoom(server):
    scene = {"output": {"width": 32, "height": 32, "pass": "annotations"},
             "camera": {"position": [0, 1, 9], "projection": "orthographic"},
             "objects": [{"shape": "box", "scale": [4, 1, 1]}],
             "sequence": {"turntable": True, "frames": 4, "container": "tar"}}
    frames = untar(server.post("/v1/render", scene).body).values()
    heights = [json.loads(frame)["camera"]["view_height"] for frame in frames]
    assert heights == pytest.approx([np.hypot(4, 1) / 0.8] * 4, rel=0.005) and np.ptp(heights) < 1e-4
