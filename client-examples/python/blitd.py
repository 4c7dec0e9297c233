"""A blitd client that needs only the standard library. BLITD_URL and BLITD_TOKEN say where and who."""
import json
import os
import random
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

ATTEMPTS = 60


class Refused(Exception):
    """The server's problem document says why."""


def send(method: str, route: str, body: bytes | None = None) -> bytes:
    url = os.environ.get("BLITD_URL", "http://127.0.0.1:8080") + route
    request = urllib.request.Request(url, body, method=method)
    if token := os.environ.get("BLITD_TOKEN"):
        request.add_header("Authorization", f"Bearer {token}")
    for _ in range(ATTEMPTS):
        try:
            with urllib.request.urlopen(request) as reply:
                return bytes(reply.read())
        except urllib.error.HTTPError as error:
            if error.code != 503:
                is_problem = error.headers.get_content_type() == "application/problem+json"
                raise Refused(json.load(error)["detail"] if is_problem else str(error)) from None
            # The random share keeps waiting clients from all coming back at once.
            time.sleep(float(error.headers.get("Retry-After", 1)) * random.uniform(1, 1.5))
    raise Refused("the server stayed busy")


def upload(path: Path) -> str:
    """Gives the id by which scenes refer to the file."""
    return str(json.loads(send("POST", "/v1/assets", path.read_bytes()))["id"])


def upload_model(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Gives an object that shows the model upright, and what /v1/inspect finds in it."""
    model = {"model": upload(path)}
    facts = json.loads(send("POST", "/v1/inspect", json.dumps(model).encode()))
    return {**model, "up_axis": "z" if facts["format"] == "stl" else "y"}, facts


def render(scene: dict[str, Any]) -> bytes:
    return send("POST", "/v1/render", json.dumps(scene).encode())
