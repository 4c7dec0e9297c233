"""A small HTTP client for blitd."""
import http.client
import json
import uuid
from dataclasses import dataclass
from pathlib import Path

from support.pictures import decode

TIMEOUT = 300


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)

    def pixels(self):
        assert self.status == 200, self.body
        return decode(self.body)

    def errors(self):
        """A 422's messages by JSON pointer; those of one pointer are joined by newlines."""
        assert self.status == 422, (self.status, self.body[:300])
        found = {}
        for error in self.json()["errors"]:
            found.setdefault(error["pointer"], []).append(error["message"])
        return {pointer: "\n".join(messages) for pointer, messages in found.items()}

    @property
    def warnings(self):
        return self.headers.get_all("Blitd-Warning") or []


def as_bytes(content):
    """Bytes and text go as they are, a Path as its file, and anything else as JSON."""
    if isinstance(content, Path):
        return content.read_bytes()
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def multipart(parts):
    """Takes {field name: content or (file name, content)}, and gives the body and its Content-Type."""
    boundary = uuid.uuid4().hex
    body = b""
    for name, content in parts.items():
        disposition = f'form-data; name="{name}"'
        if isinstance(content, tuple):
            disposition += f'; filename="{content[0]}"'
            content = content[1]
        body += f"--{boundary}\r\nContent-Disposition: {disposition}\r\n\r\n".encode()
        body += as_bytes(content) + b"\r\n"
    return body + f"--{boundary}--\r\n".encode(), f"multipart/form-data; boundary={boundary}"


class Client:
    def __init__(self, port):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)

    def send(self, method, path, body=None, files=None, headers=None):
        """Sends a request and gives its connection. With `files`, the body becomes the part "scene"."""
        headers = dict(headers or {})
        if files:
            body, headers["Content-Type"] = multipart({"scene": body, **files})
        connection = self.connect()
        connection.request(method, path, None if body is None else as_bytes(body), headers)
        return connection

    @staticmethod
    def receive(connection):
        try:
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def request(self, method, path, body=None, files=None, headers=None):
        return self.receive(self.send(method, path, body, files, headers))

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def post(self, path, body, files=None, headers=None):
        return self.request("POST", path, body, files, headers)

    def put(self, path, body, files=None, headers=None):
        return self.request("PUT", path, body, files, headers)

    def delete(self, path, headers=None):
        return self.request("DELETE", path, headers=headers)

    def render(self, scene, files=None):
        return self.post("/v1/render", scene, files).pixels()

    def errors(self, scene, files=None):
        """Renders a scene that must be refused, and gives {pointer: message}."""
        return self.post("/v1/render", scene, files).errors()

    def upload(self, content):
        """Stores an asset and gives its id."""
        reply = self.post("/v1/assets", content)
        assert reply.status in (200, 201), reply.body
        return reply.json()["id"]

    def metrics(self):
        """Each sample by its name with its labels, as /metrics spells them."""
        lines = self.get("/metrics").body.decode().splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}
