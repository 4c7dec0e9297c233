"""/openapi.json against what the server does."""
import re

import jsonschema
import pytest

from support import ROOT
from support.scenes import SMALL


@pytest.fixture(scope="module")
def document(server):
    return server.get("/openapi.json").json()


def follow(document, item):
    while "$ref" in item:
        steps, item = item["$ref"].split("/")[1:], document
        for step in steps:
            item = item[step]
    return item


def test_it_has_exactly_the_routes_of_the_table(document):
    table = re.findall(r'{"([A-Z]+)", "(/.*?)", ROUTE_', (ROOT / "server/http/routes.c").read_text())
    described = {(method.upper(), path) for path, item in document["paths"].items() for method in item
                 if method not in ("parameters", "head")}
    assert described == {(method, path.replace("...", "")) for method, path in table}


def test_the_server_allows_exactly_its_methods(server, document):
    for path, item in document["paths"].items():
        methods = {method.upper() for method in item if method != "parameters"} | {"OPTIONS"}
        allowed = server.request("OPTIONS", re.sub(r"{.*}", "x", path)).headers["Allow"]
        assert set(allowed.split(", ")) == methods | ({"HEAD"} if "GET" in methods else set())


def test_requests_and_replies_fit_their_schemas(server, document):
    def check(value, described):
        schema = {**described["schema"], "components": document["components"]}
        jsonschema.Draft202012Validator(schema).validate(value)

    fog_map = {"bounds": {"min": [0, 0], "max": [8, 8]}, "resolution": 8}
    step = {"viewers": [{"position": [1, 1], "radius": 2}], "query": [[1, 1]]}
    for method, path, body, status in [
        ("post", "/v1/render", SMALL, 200),
        ("post", "/v1/render", {"time": "noon"}, 422),
        ("get", "/v1/render", None, 400),
        ("post", "/v1/validate", SMALL, 200),
        ("post", "/v1/validate", {"objects": [{"shape": "box"}]}, 200),
        ("post", "/v1/assets", b"described", 201),
        ("get", "/v1/assets/{id}", None, 404),
        ("put", "/v1/fog-maps/{name}", fog_map, 201),
        ("post", "/v1/fog-maps/{name}/step", step, 200),
        ("post", "/v1/fog-maps/{name}/step", {**step, "step": 9}, 409),
        ("get", "/v1/fog-maps/{name}", None, 200),
        *(("get", path, None, 200) for path in ["/v1/info", "/v1/schema", "/readyz", "/metrics", "/"]),
    ]:
        operation = document["paths"][path][method]
        reply = server.request(method.upper(), re.sub(r"{.*}", "described", path), body)
        assert reply.status == status, (path, reply.body)
        if isinstance(body, dict) and status != 422:
            check(body, follow(document, operation["requestBody"])["content"]["application/json"])
        media_type = reply.headers.get_content_type()
        described = follow(document, operation["responses"][str(status)])["content"][media_type]
        if media_type.endswith("json"):
            check(reply.json(), described)


def test_it_describes_every_key_of_a_validation(server, document):
    described = document["paths"]["/v1/validate"]["post"]["responses"]["200"]["content"]["application/json"]
    assert described["schema"]["properties"].keys() == server.post("/v1/validate", SMALL).json().keys()


def test_a_request_with_a_body_may_find_the_temporary_folder_full(document):
    for path, item in document["paths"].items():
        for method in item.keys() & {"post", "put"}:
            assert "507" in item[method]["responses"], path
