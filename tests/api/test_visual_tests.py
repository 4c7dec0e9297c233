"""`blitd test`."""
import base64
import json
import os
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from support import wait_until
from support.models import OBJ_SQUARE, binary_stl, prism
from support.pictures import decode, encode
from support.processes import cpu_ticks
from support.scenes import ENDLESS

GREY = {"output": {"width": 100, "height": 50}, "background": {"color": "#808080"}}
WALL = {"output": {"width": 20, "height": 20}, "camera": {"position": [0, 0, 1]},
        "objects": [{"shape": "quad", "scale": 9, "material": {"type": "unlit"}}]}


def grey(changed=0, by=0):
    pixels = np.full((50, 100, 3), 128)
    pixels[0, :changed, 1] += by
    return encode(pixels)


def add(folder, name, scene, baseline=None):
    (folder / f"{name}.json").write_text(scene if isinstance(scene, str) else json.dumps(scene))
    if baseline is not None:
        (folder / f"{name}.expected.png").write_bytes(baseline)


def verdicts(output):
    return {name: word for word, name in re.findall(r"^(PASS|FAIL|SAVE)  (\S+)", output, re.M)}


@pytest.fixture
def run(blitd):
    def call(*arguments, exits):
        done = subprocess.run([blitd, "test", "--workers", "2", *map(str, arguments)], capture_output=True,
                              text=True)
        assert done.returncode == exits, done.stdout + done.stderr
        return done.stdout + done.stderr
    return call


def test_the_thresholds_are_exact(run, tmp_path):
    for name, baseline in {"same": grey(), "faint": grey(100, 2), "few": grey(5, 99), "more":
                           grey(6, -3)}.items():
        add(tmp_path, name, GREY, baseline)
    assert list(verdicts(run(tmp_path, exits=1)).items()) == [("faint", "PASS"), ("few", "PASS"),
                                                              ("more", "FAIL"), ("same", "PASS")]
    run(tmp_path, "--tolerance", 3, exits=0)
    strict = verdicts(run(tmp_path, "--tolerance", 0, "--max-diff-ratio", 0, exits=1))
    assert strict == {"faint": "FAIL", "few": "FAIL", "more": "FAIL", "same": "PASS"}
    assert verdicts(run(tmp_path / "few.json", exits=0)) == {"few": "PASS"}


def test_alpha_counts_but_the_colour_of_clear_pixels_does_not(run, tmp_path):
    add(tmp_path, "clear", {"output": GREY["output"]}, encode(np.full((50, 100, 4), (9, 99, 199, 0))))
    add(tmp_path, "faded", GREY, encode(np.full((50, 100, 4), (128, 128, 128, 250))))
    assert verdicts(run(tmp_path, exits=1)) == {"clear": "PASS", "faded": "FAIL"}


def test_depth_is_compared_in_16_bits(run, tmp_path):
    for name, depth in {"near": 1002, "off": 1004}.items():
        add(tmp_path, name, {**WALL, "output": {**WALL["output"], "pass": "depth"}},
            encode(np.full((20, 20), depth, np.uint16)))
    assert verdicts(run(tmp_path, exits=1)) == {"near": "PASS", "off": "FAIL"}


def test_update_saves_only_what_changed(run, tmp_path):
    (tmp_path / "photo.png").write_bytes(grey(7, 50))
    add(tmp_path, "new", {"background": {"image": "photo.png"}})
    add(tmp_path, "jpeg", {**GREY, "output": {**GREY["output"], "format": "jpeg"}})
    for name, baseline in {"same": grey(), "stale": grey(1, 1), "damaged": b""}.items():
        add(tmp_path, name, GREY, baseline)
    add(tmp_path, "broken", {"output": 1}, grey())
    assert verdicts(run(tmp_path, "--update", exits=1)) == {
        "broken": "FAIL", "damaged": "SAVE", "jpeg": "SAVE", "new": "SAVE", "same": "PASS", "stale": "SAVE"}
    assert (tmp_path / "same.expected.png").read_bytes() == (tmp_path /
                                                             "broken.expected.png").read_bytes() == grey()
    assert (decode((tmp_path / "new.expected.png").read_bytes()) == decode(grey(7, 50))).all()
    assert Image.open(tmp_path / "jpeg.expected.png").format == "PNG"
    (tmp_path / "broken.json").unlink()
    assert "broken.expected.png has no scene" in run(tmp_path, "--tolerance", 0, "--max-diff-ratio", 0,
                                                     exits=0)


def test_every_frame_of_a_sequence_is_compared(run, tmp_path):
    def add_all(last_color):
        keys = [[0, "#000"], [1, "#888"], [2, last_color]]
        for container in "apng", "tar", "stream":
            add(tmp_path, container, {**GREY, "sequence": {"frames": 3, "fps": 1, "container": container},
                                      "animations": [{"target": "/background/color", "keys": keys}]})

    add_all("#fff")
    run(tmp_path, "--update", exits=0)
    assert Image.open(tmp_path / "tar.expected.png").n_frames == 3
    run(tmp_path, exits=0)
    add_all("#eee")
    assert run(tmp_path, exits=1).count("frame 2: 5000 pixels (100%) off, by up to 17") == 3


def painted(color, passes, format="jpeg", **keys):
    return {**WALL, "output": {**WALL["output"], "format": format, "pass": passes}, **keys,
            "objects": [{**WALL["objects"][0], "material": {"type": "unlit", "color": color}}]}


def test_lossy_colour_is_compared_in_every_container(run, tmp_path):
    def add_all(color):
        add(tmp_path, "normal", painted(color, ["color", "normal"]))
        add(tmp_path, "dataset", painted(color, ["color", "depth", "id", "annotations"], "webp"))
        add(tmp_path, "boxes", painted(color, ["annotations", "color"],
                                       sequence={"frames": 2, "container": "tar"}))
        for container in "tar", "stream":
            add(tmp_path, container, painted(color, "color", sequence={"frames": 2, "container": container}))

    add_all("red")
    run(tmp_path, "--update", exits=0)
    assert re.findall("not compared: (.*)", run(tmp_path, exits=0)) == ["annotations/", "annotations.json"]
    add_all("blue")
    report = tmp_path / "report"
    assert run(tmp_path, "--report", report, exits=1).count("400 pixels (100%) off") == 5
    assert "normal.actual.color.png" in (report / "index.html").read_text()
    (report / "normal.actual.color.png").rename(tmp_path / "normal.expected.color.png")
    run(tmp_path / "normal.json", exits=0)


def test_a_baseline_of_the_other_passes_alone_passes_with_a_note(run, tmp_path):
    depth = encode(np.full((20, 20), 1000, np.uint16))
    add(tmp_path, "a", painted("red", ["color", "depth"]), depth)
    assert "not compared: the color pass" in run(tmp_path, exits=0)
    assert verdicts(run(tmp_path, "--update", exits=0)) == {"a": "SAVE"}
    assert (tmp_path / "a.expected.png").read_bytes() == depth
    assert "not compared" not in run(tmp_path, exits=0)
    add(tmp_path, "a", painted("red", ["color", "depth"], camera={"position": [0, 0, 2]}))
    run(tmp_path, exits=1)


def test_a_scene_with_no_picture_says_so(run, tmp_path):
    for name, output in {"a": {"pass": "annotations"}, "b": {"pass": ["annotations"]},
                         "c": {"pass": "depth", "depth_format": "npy"}}.items():
        add(tmp_path, name, {**WALL, "output": {**WALL["output"], **output}})
    assert run(tmp_path, "--update", exits=1).count("it gives no picture") == 3


def test_nothing_to_test_fails(run, tmp_path):
    (tmp_path / "deeper").mkdir()
    add(tmp_path / "deeper", "a", GREY, grey())
    add(tmp_path, ".hidden", GREY, grey())
    output = run(tmp_path, exits=1)
    assert "no scenes" in output and "deeper is not entered" in output
    run(tmp_path / "absent", exits=2)
    run(tmp_path, "--max-diff-ratio", 2, exits=2)
    run(tmp_path / "deeper", "--device", "no such device", exits=3)
    assert "cannot write" in run(tmp_path / "deeper", "--junit", tmp_path / ".hidden.json/junit.xml", exits=1)


def test_junit_and_the_report_tell_each_kind_of_result(run, tmp_path):
    odd = "<b>&\"\x1b\udcffé"
    add(tmp_path, odd, GREY, grey(100, 9))
    add(tmp_path, "broken", {"<script>\x07": 1, "objects": [{"shape": "cube!"}]})
    add(tmp_path, "missing", GREY)
    add(tmp_path, "not-json", "{,")
    add(tmp_path, "resized", GREY, encode(np.zeros((5, 5))))
    add(tmp_path, "same", GREY, grey())
    report = tmp_path / "out/report"
    output = run(tmp_path, "--report", report, "--junit", tmp_path / "xml/junit.xml", exits=1)
    assert "1 passed, 5 failed" in output and "\x1b" not in output and "\x07" not in output

    suite = ElementTree.parse(tmp_path / "xml/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["6", "3", "2"]
    cases = {case.get("name"): case for case in suite.iter("testcase")}
    assert "100 pixels (2%)" in cases["<b>&\"??é"].find("failure").get("message")
    assert "/objects/0/shape" in cases["broken"].find("error").text
    assert "line 1" in cases["not-json"].find("error").text
    assert "--update" in cases["missing"].find("failure").text
    assert "100 x 50, and the baseline 5 x 5" in cases["resized"].find("failure").text
    assert len(cases["same"]) == 0

    page = (report / "index.html").read_text()
    assert "<b>" not in page and page.count("<script>") == 1
    assert not re.search(r'(src|href)="(?!data:)|url\(', page)
    pictures = re.findall(r'<img alt="(\w+)" src="data:image/png;base64,([^"]+)"', page)
    assert [role for role, _ in pictures
            ] == ["Expected", "Actual", "Difference", "Actual", "Expected", "Actual", "passed"]
    marked = decode(base64.b64decode(pictures[2][1]))[..., 1] == 0
    assert marked[0].all() and not marked[1:].any()
    assert (decode((report / "missing.actual.png").read_bytes()) == decode(grey())).all()


def test_a_scene_that_kills_its_worker_costs_only_itself(blitd, tmp_path):
    for name, scene in {"a": GREY, "b": ENDLESS, "c": GREY}.items():
        add(tmp_path, name, scene, grey())
    with subprocess.Popen([blitd, "test", tmp_path, "--workers", "1"], stdout=subprocess.PIPE,
                          text=True) as process:
        assert process.stdout.readline().startswith("PASS  a")
        tasks = Path(f"/proc/{process.pid}/task")
        worker, = (int(pid) for children in tasks.glob("*/children") for pid in children.read_text().split())
        before = cpu_ticks(worker)
        wait_until(lambda: cpu_ticks(worker) > before + 10, "the worker to take the scene")
        os.kill(worker, signal.SIGKILL)
        output = process.stdout.read()
    assert process.returncode == 1
    assert verdicts(output) == {"b": "FAIL", "c": "PASS"} and "worker died" in output


def test_waiting_for_the_last_scene_takes_no_processor_time(blitd, tmp_path):
    for name, scene in {"a": GREY, "b": ENDLESS}.items():
        add(tmp_path, name, scene, grey())
    with subprocess.Popen([blitd, "test", tmp_path, "--workers", "2"], stdout=subprocess.PIPE) as process:
        first_line = process.stdout.readline()
        before = cpu_ticks(process.pid)
        time.sleep(0.5)
        spent = cpu_ticks(process.pid) - before
        process.kill()
    assert first_line.startswith(b"PASS  a") and spent <= 2


def test_a_scene_that_never_ends_fails_at_the_timeout(run, tmp_path):
    add(tmp_path, "a", ENDLESS, grey())
    assert "--timeout" in run(tmp_path, "--timeout", 0.3, exits=1)


def test_a_folder_of_models_tests_their_product_shots(run, blitd, tmp_path):
    (tmp_path / "rod.stl").write_bytes(binary_stl(prism(8)))
    (tmp_path / "tile.obj").write_text(OBJ_SQUARE + "f 1 2 3\n")
    assert verdicts(run(tmp_path, "--update", exits=0)) == {"rod": "SAVE", "tile": "SAVE"}
    shot = subprocess.run([blitd, "render", tmp_path / "rod.stl", "-o", "-"], capture_output=True).stdout
    assert shot == (tmp_path / "rod.expected.png").read_bytes()

    (tmp_path / "tile.expected.png").unlink()
    (tmp_path / "rod.stl").write_bytes(binary_stl(prism(8))[:-9])
    add(tmp_path, "grey", GREY, grey())
    output = run(tmp_path, exits=1)
    assert verdicts(output) == {"grey": "PASS", "rod": "FAIL"}, "beside scenes, only models with a baseline"
    assert "rod.stl: the STL file is cut short" in output


def test_a_model_with_a_colon_in_its_path_finds_its_files_as_in_render(run, blitd, tmp_path):
    folder = tmp_path / "data:1"
    folder.mkdir()
    (folder / "tile.mtl").write_text("newmtl red\nKd 1 0 0\n")
    (folder / "12:30.obj").write_text("mtllib tile.mtl\nusemtl red\n" + OBJ_SQUARE + "f 1 2 3\n")
    assert "warning" not in run(folder, "--assets", tmp_path, "--update", exits=0)
    shot = subprocess.run([blitd, "render", folder / "12:30.obj", "--assets", tmp_path, "-o", "-"],
                          capture_output=True)
    assert not shot.stderr and shot.stdout == (folder / "12:30.expected.png").read_bytes()


def test_a_failure_says_how_to_accept_the_change(run, tmp_path):
    folder = tmp_path / "it's here"
    folder.mkdir()
    add(folder, "grey", GREY, grey(50, 9))
    output = run(folder, "--report", tmp_path / "report", exits=1)
    page = (tmp_path / "report/index.html").read_text()
    assert "off by more than 2" in page and "blitd test --update" in page and "grey.actual.png" in page
    command = shlex.split(re.search(r"^To accept.*?: (.*)", output, re.M)[1])
    assert verdicts(run(*command[2:], exits=0)) == {"grey": "SAVE"}
    assert "To accept" not in run(folder, exits=0)
