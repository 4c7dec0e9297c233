"""Tokens, origins, hosts, and the workers' sandbox."""
import re
from pathlib import Path

import pytest

from support import processes
from support.scenes import SMALL

TOKEN = "s3cret-Tok.en"
BEARER = {"Authorization": "Bearer " + TOKEN}


@pytest.mark.parametrize("flags, env", [(["--token", TOKEN], {}), ([], {"BLITD_TOKEN": TOKEN})])
def test_a_token_guards_the_api_and_is_kept_secret(start_server, flags, env):
    server = start_server(*flags, env=env)
    for path, operations in server.get("/openapi.json", BEARER).json()["paths"].items():
        is_public = path in ("/", "/preview/{file}", "/healthz", "/readyz")
        for method in operations.keys() - {"parameters"}:
            reply = server.request(method.upper(), re.sub(r"{.*}", "x", path))
            assert (reply.status == 401) != is_public, (method, path)
    for wrong in ["Bearer " + TOKEN[:-1], "Bearer " + TOKEN + "x", "Bearer ", "Basic " + TOKEN, TOKEN]:
        reply = server.post("/v1/render", b" " * 5_000_000, headers={"Authorization": wrong})
        assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, 'Bearer realm="blitd"')
    assert server.post("/v1/render", SMALL, headers={"Authorization": "bearer  " + TOKEN}).status == 200

    [worker] = [event["pid"] for event in server.events("worker_started")]
    for file in [f"{worker}/environ", f"{worker}/cmdline", f"{server.process.pid}/cmdline"]:
        assert TOKEN.encode() not in Path("/proc", file).read_bytes()
    assert server.stop() == 0
    assert TOKEN[:-1] not in server.log()


def test_foreign_origins_are_refused(server):
    for origin in ["https://example.com", "null", "http://127.0.0.1:1", server.url + ".example.com"]:
        reply = server.post("/v1/render", SMALL, headers={"Origin": origin})
        assert reply.status == 403 and "--cors-origin" in reply.json()["detail"]
        assert "Access-Control-Allow-Origin" not in reply.headers
    assert server.post("/v1/render", SMALL, headers={"Origin": server.url}).status == 200


def test_cors(start_server):
    server = start_server("--cors-origin", "https://a.example/,https://b.example", "--cors-origin",
                          "http://c.example:81", "--token", TOKEN)
    for origin in ["https://a.example", "https://b.example", "http://c.example:81"]:
        preflight = server.request("OPTIONS", "/v1/fog-maps/x", headers={
            "Origin": origin, "Access-Control-Request-Method": "PUT",
            "Access-Control-Request-Headers": "authorization, if-none-match"})
        assert (preflight.status, preflight.headers["Access-Control-Allow-Origin"]) == (204, origin)
        assert "PUT" in preflight.headers["Access-Control-Allow-Methods"]
        assert preflight.headers["Access-Control-Allow-Headers"] == "authorization, if-none-match"
    for headers, status in [(BEARER, 200), ({}, 401)]:
        reply = server.post("/v1/render", SMALL, headers={"Origin": "https://a.example", **headers})
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (status, "https://a.example")
        assert "Server-Timing" in reply.headers["Access-Control-Expose-Headers"]
        assert reply.headers["Vary"] == "Origin"
    assert server.get("/v1/info", {"Origin": "http://a.example", **BEARER}).status == 403


def test_any_origin_and_a_named_host(start_server):
    server = start_server("--cors-origin", "*", "--allow-host", "render.example")
    reply = server.get("/v1/info", {"Origin": "https://x.example", "Host": "Render.Example:8443"})
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (200, "*")
    assert server.get("/v1/info", {"Host": "other.example"}).status == 403


@pytest.mark.parametrize("host, status", [
    ("localhost:1", 200), ("app.localhost", 200), ("[::1]:80", 200), ("127.0.0.2", 200),
    ("example.com", 403), ("127.0.0.1.example.com", 403), ("localhost.example.com", 403),
    ("notlocalhost", 403)])
def test_a_foreign_host_is_refused_on_loopback(server, host, status):
    assert server.get("/v1/info", {"Host": host, "Origin": "http://" + host}).status == status


def test_the_default_is_loopback(server):
    assert server.events("listening")[0]["url"] == server.url
    assert not server.events("exposed")


def test_a_worker_is_confined(server):
    [worker] = server.worker_pids()
    server.render(SMALL)
    front_filters = int(processes.status(server.process.pid).get("Seccomp_filters", 0))
    for thread in Path(f"/proc/{worker}/task").iterdir():
        status = processes.status(thread.name)
        assert (status["NoNewPrivs"], status["Seccomp"]) == ("1", "2")
        assert int(status.get("Seccomp_filters", 1)) == front_filters + 1
    assert re.search(r"Max data size +\d+ +\d+", Path(f"/proc/{worker}/limits").read_text())
    sockets = [fd for fd in Path(f"/proc/{worker}/fd").iterdir() if str(fd.readlink()).startswith("socket")]
    assert len(sockets) == 1


def test_the_front_loads_no_driver(server):
    assert "_dri.so" not in Path(f"/proc/{server.process.pid}/maps").read_text()


def test_custom_shaders_can_be_turned_off(server, start_server):
    scene = {**SMALL, "effects": [{"type": "shader", "source": "vec4 effect(vec4 c, vec2 uv) { return c; }"}]}
    assert server.post("/v1/render", scene).status == 200
    strict = start_server(env={"BLITD_NO_SHADERS": "true"})
    assert "--no-shaders" in "".join(strict.errors(scene).values())
    assert strict.get("/v1/info").json()["custom_shaders"] is False
