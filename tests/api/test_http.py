"""Routes, bodies and headers, as clients really send them."""
import base64
import hashlib
import json
import os
import socket
import subprocess

import pytest

from support import wait_until
from support.client import TIMEOUT, multipart
from support.pictures import decode, encode
from support.scenes import SMALL, triangle_model

PHOTO = [[[200, 10, 30], [13, 10, 45]], [[45, 45, 13], [0, 255, 0]]]
PHOTO_PIXELS = [[pixel + [255] for pixel in row] for row in PHOTO]


def photo_scene(name):
    return {"background": {"image": name}}


def assert_problem(reply, status, *words):
    assert reply.status == status, reply.body
    assert reply.headers["Content-Type"] == "application/problem+json"
    problem = reply.json()
    assert problem["status"] == status and problem["title"]
    for word in words:
        assert word in problem["detail"]


@pytest.mark.parametrize("content_type", [
    None, "application/json", "text/plain", "application/x-www-form-urlencoded", "multipart/form-data"])
def test_the_body_is_the_scene_whatever_its_type(server, content_type):
    reply = server.post("/v1/render", SMALL, headers={"Content-Type": content_type} if content_type else {})
    assert reply.headers["Content-Type"] == "image/png"
    assert (reply.pixels() == [0x33, 0x66, 0x99, 255]).all()


def test_server_timing_has_every_stage(server):
    timing = server.post("/v1/render", SMALL).headers["Server-Timing"]
    stages = dict(entry.split(";dur=") for entry in timing.split(", "))
    assert list(stages) == ["queue", "parse", "assets", "draw", "encode"]
    assert all(float(duration) >= 0 for duration in stages.values())


def test_chunked_and_large_bodies(server):
    text = json.dumps(SMALL).encode()
    connection = server.connect()
    connection.request("POST", "/v1/render", iter([text[:9], b" " * 3_000_000, text[9:]]))
    assert server.receive(connection).body == server.post("/v1/render", SMALL).body


def test_a_connection_is_kept_across_errors(server):
    connection = server.connect()
    ports = set()
    for method, path, body, status in [("POST", "/v1/render", "{", 400), ("GET", "/nothing", None, 404),
                                       ("HEAD", "/v1/info", None, 200), ("GET", "/healthz", None, 200),
                                       ("POST", "/v1/render", json.dumps(SMALL), 200)]:
        connection.request(method, path, body)
        response = connection.getresponse()
        response.read()
        assert response.status == status
        ports.add(connection.sock.getsockname()[1])
    connection.close()
    assert len(ports) == 1


def test_curl_form(server, tmp_path):
    (tmp_path / "scène 1.png").write_bytes(encode(PHOTO))
    (tmp_path / "scene.json").write_text(json.dumps(photo_scene("scène 1.png")))
    command = ["curl", "-sSf", "--noproxy", "*", "-F", "scene=@scene.json", "-F", "file=@scène 1.png",
               "-H", "Expect: 100-continue", server.url + "/v1/render"]
    assert decode(subprocess.check_output(command, cwd=tmp_path)).tolist() == PHOTO_PIXELS


@pytest.mark.parametrize("content_type, disposition, name", [
    ("multipart/form-data; boundary=B", 'name="a.png"', "a.png"),
    ('Multipart/Form-Data; charset=utf-8; Boundary="B"', "name=a.png", "a.png"),
    ("multipart/form-data;boundary=B; charset=utf-8", 'filename="x;name=y.png"; name="f"', "x;name=y.png"),
    ("multipart/form-data; boundary=B", 'name="f"; filename="5%22 disk.png"', '5" disk.png'),
    ("multipart/form-data; boundary=B", r'name="f"; filename="5\" disk.png"', '5" disk.png'),
    ("multipart/form-data; boundary=B", "name=f; filename=x; filename*=utf-8''%C3%A9.png", "é.png"),
])
@pytest.mark.parametrize("newline", ["\r\n", "\n"])
def test_dialects_of_multipart(server, content_type, disposition, name, newline):
    head = f"preamble\n--B\ncontent-type: image/png\ncontent-disposition: form-data; {disposition}\n\n"
    tail = f'\n--B \nContent-Disposition: form-data; name="scene"\n\n{json.dumps(photo_scene(name))}\n--B--'
    body = head.replace("\n", newline).encode() + encode(PHOTO) + tail.replace("\n", newline).encode()
    reply = server.post("/v1/render", body, headers={"Content-Type": content_type})
    assert reply.pixels().tolist() == PHOTO_PIXELS


def test_broken_multipart_is_refused(server):
    body, content_type = multipart({"scene": SMALL})
    for broken, type_sent, cause in [
        (body[:-20], content_type, "cut short"),
        (body[:50], content_type, "headers do not end"),
        (body, "multipart/form-data", "names no boundary"),
        (body, "multipart/form-data; boundary=other", "not in the body"),
        (*multipart({"json": SMALL}), '"scene"'),
    ]:
        assert_problem(server.post("/v1/render", broken, headers={"Content-Type": type_sent}), 400, cause)


def test_too_many_parts(start_server):
    server = start_server("--max-parts", 2)
    assert server.post("/v1/render", SMALL, {"a": b""}).status == 200
    assert_problem(server.post("/v1/render", SMALL, {"a": b"", "b": b""}), 422, "--max-parts")


def test_a_compressed_body_is_refused_by_name(server):
    assert_problem(server.post("/v1/render", b"\x1f\x8b", headers={"Content-Encoding": "gzip"}), 415, "gzip")


def test_a_compressed_transfer_is_refused_by_name(server):
    reply = server.post("/v1/render", b"\x1f\x8b", headers={"Transfer-Encoding": "gzip, chunked"})
    if reply.body.startswith(b"<html>"):  # libmicrohttpd 1.0 answers before blitd sees the request
        assert reply.status == 400 and b"Unsupported Transfer-Encoding" in reply.body
    else:
        assert_problem(reply, 415, "gzip")


@pytest.mark.parametrize("head, status", [
    ("GET http://localhost:80/v1/info HTTP/1.1\nHost: localhost", 200),
    ("GET HTTP://localhost HTTP/1.1\nHost: other.example", 200),
    ("GET http://localhost/v1/render?scene=e30 HTTP/1.1\nHost: localhost", 200),
    ("GET http://other.example/v1/info HTTP/1.1\nHost: localhost", 403),
    ("GET http://localhost:1@other.example/v1/info HTTP/1.1\nHost: localhost", 400),
    ("GET /healthz HTTP/1.0", 200),
    ("GET /healthz HTTP/1.1", 400),
    ("GET /healthz HTTP/1.1\nHost: localhost\nHost: localhost", 400),
    ("POST /v1/validate HTTP/1.1\nHost: localhost\nContent-Length: 2\nContent-Length: 2", 200),
    ("POST /v1/validate HTTP/1.1\nHost: localhost\nContent-Length: 2\nContent-Length: 3", 400),
    ("GET /healthz HTTP/1.1\nHost: localhost\nContent-Length: 0\ncontent-length: 2", 400),
])
def test_targets_hosts_and_lengths(server, head, status):
    with socket.create_connection(("127.0.0.1", server.port), TIMEOUT) as raw:
        raw.sendall((head + "\n\n{}").replace("\n", "\r\n").encode())
        assert int(raw.makefile("rb").readline().split()[1]) == status


@pytest.mark.parametrize("spell", [
    lambda text: base64.urlsafe_b64encode(text).decode().rstrip("="),
    lambda text: base64.urlsafe_b64encode(text).decode().replace("=", "%3D"),
    lambda text: base64.b64encode(text).decode(),
])
def test_a_scene_in_the_url(server, spell):
    scene = json.dumps({**SMALL, "comment": ">>>???~~~" * 5000}).encode()
    assert server.get("/v1/render?scene=" + spell(scene)).body == server.post("/v1/render", scene).body


def test_a_bad_url_scene(server):
    assert_problem(server.get("/v1/render"), 400, "?scene=")
    assert_problem(server.get("/v1/render?scene=*"), 400, "base64url")


def test_the_etag_follows_the_picture(server):
    scene = json.dumps(photo_scene("etag.png")).encode()
    path = "/v1/render?scene=" + base64.urlsafe_b64encode(scene).decode()
    (server.assets / "etag.png").write_bytes(encode(PHOTO))
    first = server.get(path)
    tag = first.headers["ETag"]
    assert tag == f'"{hashlib.sha256(first.body).hexdigest()}"'
    for known in [tag, f'"other", W/{tag}']:
        again = server.get(path, {"If-None-Match": known})
        assert (again.status, again.body, again.headers["ETag"]) == (304, b"", tag)
    (server.assets / "etag.png").write_bytes(encode([[1, 2, 3]]))
    assert server.get(path, {"If-None-Match": tag}).status == 200


def test_unknown_routes_and_methods(server):
    assert_problem(server.post("/v1/rendr", SMALL), 404, "did you mean /v1/render")
    assert_problem(server.get("/preview/../http/openapi.json"), 404)
    assert_problem(server.get("/healthz%00x"), 404)
    reply = server.get("/v1/validate")
    assert_problem(reply, 405, "POST")
    assert reply.headers["Allow"] == "POST, OPTIONS"


@pytest.mark.parametrize("size", [100, 3_000_000])
def test_assets_are_stored_by_content(server, size):
    content = os.urandom(size)
    name = "sha256:" + hashlib.sha256(content).hexdigest()
    path = "/v1/assets/" + name
    assert_problem(server.get(path), 404, name)
    replies = [server.post("/v1/assets", content) for _ in range(2)]
    assert [(reply.status, reply.json()) for reply in replies] == [(201, {"id": name}), (200, {"id": name})]
    assert server.get(path).body == content
    assert server.get("/v1/assets/" + name.upper().replace(":", "%3A")).body == content
    head = server.request("HEAD", path)
    assert (head.status, head.headers["Content-Length"]) == (200, str(size))
    assert server.get(path, {"If-None-Match": head.headers["ETag"]}).status == 304
    assert [server.request(method, path).status for method in ["DELETE", "DELETE", "GET"]] == [204, 404, 404]


def test_an_uploaded_form_stores_its_file(server):
    body, content_type = multipart({"file": ("photo.png", encode(PHOTO))})
    name = server.post("/v1/assets", body, headers={"Content-Type": content_type}).json()["id"]
    assert server.render(photo_scene(name)).tolist() == PHOTO_PIXELS
    assert server.get("/v1/assets/" + name).headers["Content-Type"] == "image/png"


def test_an_uploaded_page_is_never_served_as_one(server):
    reply = server.get("/v1/assets/" + server.upload(b"<html><script>alert(1)</script>"))
    assert reply.headers["Content-Type"] == "application/octet-stream"
    assert reply.headers["X-Content-Type-Options"] == "nosniff"


def test_bad_asset_requests(server):
    assert_problem(server.post("/v1/assets", b""), 400, "empty")
    for name in ["..%2Fformat", "sha256:abc", "sha256:" + "g" * 64]:
        assert_problem(server.get("/v1/assets/" + name), 404)


def log_line(server, request_id):
    [line] = wait_until(lambda: [event for event in server.events("request")
                                 if event["request_id"] == request_id], "the log line")
    return line


def test_each_request_has_an_id_and_a_log_line(server):
    made = server.post("/v1/render", {"objcts": []}, headers={"X-Request-Id": 'a"b'}).headers["X-Request-Id"]
    assert server.get("/healthz", {"X-Request-Id": "proxy-7"}).headers["X-Request-Id"] == "proxy-7"
    line = log_line(server, made)
    assert len(made) == 16
    assert (line["method"], line["path"], line["status"]) == ("POST", "/v1/render", 422)
    assert "objects" in line["error"] and line["duration_ms"] >= line["parse_ms"]


def test_a_clients_bytes_stay_text_in_the_log(server):
    with socket.create_connection(("127.0.0.1", server.port), TIMEOUT) as raw:
        raw.sendall(b'GET /"\xff\x1b[2J HTTP/1.0\r\nX-Request-Id: odd-path\r\n\r\n')
        assert json.loads(raw.makefile("rb").read().split(b"\r\n\r\n")[1])["status"] == 404
    assert log_line(server, "odd-path")["path"] == '/"?\x1b[2J'


def test_a_files_words_stay_inside_their_warning(server):
    model = {**triangle_model(), "extensionsUsed": ["ÉXT\r\nSet-Cookie: x"]}
    reply = server.post("/v1/render", {**SMALL, "objects": [{"model": "m.gltf"}]}, {"m.gltf": model})
    assert reply.status == 200 and "Set-Cookie" not in reply.headers
    assert any("%C3%89XT%0D%0ASet-Cookie" in warning for warning in reply.warnings)


@pytest.mark.parametrize("count, counted", [(16, 16), (40, 40), (1200, 1000)])
def test_warnings_that_are_left_out_are_counted(server, blitd, tmp_path, count, counted):
    cube = "".join(f"NOTE {number}\n" for number in range(count)) + "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"
    scene = {"output": {"width": 4, "height": 4}, "sequence": {"frames": 2}, "background": {"color": "red"},
             "effects": [{"type": "lut", "file": "a.cube"}]}
    (tmp_path / "a.cube").write_text(cube)
    (tmp_path / "a.json").write_text(json.dumps(scene))
    reply = server.post("/v1/render", scene, {"a.cube": cube.encode()})
    assert reply.status == 200 and all("is ignored" in warning for warning in reply.warnings[:16])
    assert reply.warnings[16:] == ([f"and {counted - 16} more"] if counted > 16 else [])
    for command in ["render", "a.json", "-o", "a.png"], ["test", "a.json", "--update"]:
        done = subprocess.run([blitd, *command], cwd=tmp_path, capture_output=True, text=True)
        lines = (done.stdout + done.stderr).splitlines()
        assert [line.split("warning: ")[1] for line in lines if "warning: " in line] == reply.warnings


def test_a_setting_in_the_url_gets_a_warning(server):
    link = "/v1/render?scene=" + base64.urlsafe_b64encode(json.dumps(SMALL).encode()).decode()
    plain = server.get(link)
    assert plain.warnings == []
    for reply in [server.get(link + "&width=9&height=9"), server.post("/v1/render?width=9", SMALL)]:
        assert reply.body == plain.body
        assert len(reply.warnings) == 1 and '"width" has no effect' in reply.warnings[0]
    assert '"scene" has no effect' in server.post(link, SMALL).warnings[0]


@pytest.mark.parametrize("body, name", [(encode(PHOTO), "a PNG image"), (b"glTF\2\0\0\0", "a GLB model")])
def test_a_file_in_place_of_the_scene_is_named(server, body, name):
    assert_problem(server.post("/v1/render", body), 400, name, "-F scene=")
