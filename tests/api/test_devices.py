"""Drivers that lack something, and the sandbox around a driver's threads."""
import os
import subprocess
from pathlib import Path

import pytest

from support import processes
from support.server import ON_LLVMPIPE


@pytest.mark.parametrize("setting, lack", [
    ({"MESA_EXTENSION_OVERRIDE": "-GL_EXT_clip_control"}, "GL_EXT_clip_control"),
    ({"MESA_EXTENSION_OVERRIDE": "-GL_OES_sample_variables"}, "GL_OES_sample_variables"),
    ({"GALLIUM_DRIVER": "softpipe"}, "4 samples"),
])
@pytest.mark.parametrize("command", [["render", "-", "-o", "-"], ["serve", "--port", "0", "--workers", "1"]])
def test_a_driver_that_lacks_something_is_refused_by_name(blitd, tmp_path, setting, lack, command):
    done = subprocess.run([blitd, *command, "--device", "software", "--data", tmp_path], input=b"{}",
                          env={**os.environ, **setting}, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout) == (3, b"") and lack in done.stderr.decode()


def test_a_driver_that_cannot_filter_floats_refuses_only_the_effects_that_need_it(start_server):
    server = start_server(env={**ON_LLVMPIPE, "MESA_EXTENSION_OVERRIDE": "-GL_OES_texture_float_linear"})
    scene = {"output": {"width": 32, "height": 32}, "objects": [{"shape": "box", "name": "crate"}]}
    others = [{"type": "grain", "match_photo": True}, {"type": "depth_of_field"}, {"type": "ssao"},
              {"type": "outline", "glow": 4, "objects": ["crate"]}]
    assert server.render({**scene, "effects": others})[16, 16, 3] == 255
    by_id = {"type": "outline", "glow": 4}
    errors = server.post("/v1/validate", {**scene, "effects": [*others, by_id]}).errors()
    assert list(errors) == ["/effects/4/type"] and "GL_OES_texture_float_linear" in errors["/effects/4/type"]


def test_the_sandbox_holds_the_threads_that_the_driver_started_before_it(server):
    [worker] = server.worker_pids()
    threads = [processes.status(task.name) for task in Path(f"/proc/{worker}/task").iterdir()]
    assert len(threads) > 1
    assert {(thread["Seccomp"], thread["NoNewPrivs"]) for thread in threads} == {("2", "1")}
