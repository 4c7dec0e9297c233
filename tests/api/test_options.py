"""The command line that all commands share, and how `serve` starts or says why not."""
import os
import re
import subprocess
from pathlib import Path

import pytest

from support import ROOT
from support.client import TIMEOUT
from support.scenes import SMALL


@pytest.fixture
def run(blitd, tmp_path):
    def run(*arguments, **env):
        environment = {**os.environ, "BLITD_PORT": "0", "BLITD_DATA": str(tmp_path / "data"), **env}
        return subprocess.run([blitd, *map(str, arguments)], env=environment, capture_output=True, text=True,
                              timeout=TIMEOUT)
    return run


def test_every_command_has_help(run):
    commands = re.findall(r"^  (\w+)  ", run("--help").stdout, re.MULTILINE)
    assert {"serve", "render", "info", "health"} <= set(commands)
    for command in commands:
        result = run(command, "--help")
        assert result.returncode == 0 and result.stdout.startswith(f"Usage: blitd {command}")
        assert run("help", command).stdout == result.stdout


def test_the_manual_has_every_flag_of_serve(run):
    manual = (ROOT / "docs" / "cli.md").read_text()
    flags = re.findall(r"^ {6}(--[\w-]+)", run("serve", "--help").stdout, re.MULTILINE)
    assert len(flags) > 40 and [flag for flag in flags if not re.search(f"`{flag}[ `]", manual)] == []


@pytest.mark.parametrize("arguments, message", [
    ([], "Usage"),
    (["sevre"], 'did you mean "serve"'),
    (["serve", "--wrokers", "2"], "did you mean --workers"),
    (["serve", "--port"], "--port needs a value"),
    (["serve", "--port", "70000"], "from 0 to 65535"),
    (["serve", "--workers=1.5"], "whole number"),
    (["serve", "--timeout", "nan"], "takes a number"),
    (["serve", "--max-body", "12parsecs"], "64MiB"),
    (["serve", "--max-body", "-1"], "from 0"),
    (["serve", "--require-gpu=maybe"], "true or false"),
    (["serve", "--assets", "/no/such/folder"], "not a folder"),
    (["serve", "--token", ""], "not empty"),
    (["serve", "--cors-origin", "example.com"], "https://example.com"),
    (["serve", "--log-level", "loud"], "info, warning or error"),
    (["serve", "8080"], "unexpected argument"),
])
def test_wrong_usage(run, arguments, message):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


def test_a_wrong_twin_is_named(run):
    result = run("serve", BLITD_PORT="tcp://blitd:8080")
    assert result.returncode == 2 and "BLITD_PORT" in result.stderr


def test_every_limit_is_a_flag_with_a_twin(server, start_server):
    names = server.get("/v1/info").json()["limits"].keys() - {"worker_memory"}
    wanted = {name: 1000 + number for number, name in enumerate(names)}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in wanted.items()]
    twins = {"BLITD_" + name.upper(): value for name, value in wanted.items()}
    for configured in [start_server(env=twins), start_server(*flags, env=dict.fromkeys(twins, "overridden"))]:
        assert configured.get("/v1/info").json()["limits"].items() >= wanted.items()


def test_only_a_cache_size_that_is_not_given_follows_the_memory(start_server):
    def cache(*flags, **keys):
        server = start_server("--workers=1", "--worker-memory=1GiB", *flags, **keys)
        return server.get("/v1/info").json()["limits"]["max_cache"]

    assert cache() == 256 << 20
    assert cache("--max-cache=512MiB") == cache(env={"BLITD_MAX_CACHE": "512MiB"}) == 512 << 20


def test_sizes_take_suffixes(start_server):
    server = start_server("--max-body=1.5MiB", "--max-json=2 MB", "--max-triangles=3k", "--worker-memory=3Gi")
    limits = server.get("/v1/info").json()["limits"]
    assert [limits[name] for name in ["max_body", "max_json", "max_triangles", "worker_memory"]] == [
        3 << 19, 2_000_000, 3000, 3 << 30]


def test_workers_and_threads_follow_the_cores(start_server):
    one_core = {min(os.sched_getaffinity(0))}
    server = start_server(env={"BLITD_WORKERS": None, "LP_NUM_THREADS": None},
                          preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    info = server.get("/v1/info").json()
    assert (info["workers"], info["threads"], len(server.worker_pids())) == (1, 1, 1)


@pytest.mark.parametrize("command", ["serve", "info"])
def test_no_renderer_exits_with_3_and_names_what_is_missing(run, command):
    result = run(command, __EGL_VENDOR_LIBRARY_FILENAMES="/no/such/file.json")
    assert result.returncode == 3 and "libegl-mesa0" in result.stderr
    assert run(command, "--device", "software", "--require-gpu").returncode == 3


def test_info_names_the_servers_renderer(run, server):
    result = run("info")
    assert result.returncode == 0 and server.get("/v1/info").json()["renderer"] in result.stdout


def test_a_port_in_use(run, server):
    result = run("serve", "--port", server.port)
    assert result.returncode == 1 and "already in use" in result.stderr


def test_it_runs_with_no_home(start_server, tmp_path):
    unset = dict.fromkeys(["BLITD_DATA", "XDG_DATA_HOME", "XDG_CACHE_HOME", "MESA_SHADER_CACHE_DIR"])
    server = start_server("--device", "software", env={**unset, "HOME": "/no/such/home", "TMPDIR": tmp_path})
    server.upload(b"kept for now")
    server.render({**SMALL, "objects": [{"shape": "box"}]})
    assert b"MESA_SHADER_CACHE_MAX_SIZE=" in Path(f"/proc/{server.worker_pids()[0]}/environ").read_bytes()
    assert server.stop() == 0 and server.events("temporary_data")
    own = tmp_path / f"blitd-{os.geteuid()}"
    assert list(own.glob("data/assets/*")) and list(own.glob("cache/*/*"))
