"""Mixed load, and workers that are killed under it.

BLITD_SOAK_REQUESTS=20000 makes it the full run; with `pytest -s` it prints its figures.
"""
import http.client
import json
import os
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from support import processes, wait_until
from support.client import multipart
from support.gltf import UVS, Gltf
from support.pictures import data_uri, encode
from support.scenes import SMALL, triangle_model

REQUESTS = int(os.environ.get("BLITD_SOAK_REQUESTS", 320))
CLIENTS = 32
BASIC_KINDS = 40
RENDERED = 'blitd_requests_total{method="POST",route="/v1/render",status="200"}'

BOX = {"shape": "box", "name": "box", "material": {"type": "lambert"}}
STL = b"solid s\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n" \
      b"endloop\nendfacet\nendsolid s\n"
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="3"/></svg>'


def textured_model():
    """Its images are decoded on threads of their own."""
    model = Gltf()
    color, normals, glow = (model.texture(np.random.default_rng(seed).integers(0, 256, (64, 64, 3)))
                            for seed in range(3))
    material = model.add("materials", pbrMetallicRoughness={"baseColorTexture": color}, normalTexture=normals,
                         emissiveTexture=glow, emissiveFactor=[1, 1, 1])
    model.root(mesh=model.mesh({"TEXCOORD_0": UVS}, material=material))
    return model.uri()


def two_part_model():
    """Both parts have enough triangles to be deferred, and the second is plainer."""
    model = Gltf()
    materials = [model.add("materials", emissiveFactor=[0.5, 0, 0]), model.add("materials")]
    for left, (material, repeats) in enumerate(zip(materials, (400, 100))):
        model.root(mesh=model.mesh({}, [0, 1, 2] * repeats, material=material), translation=[2 * left, 0, 0])
    return model.uri()


# One of each feature that has a library, a thread or a temporary file of its own.
FEATURES = [
    *({"objects": [BOX], "sequence": {"turntable": True, "frames": 2, "container": container}}
      for container in ("gif", "webp", "mp4")),
    {"objects": [BOX], "labels": [{"text": "Box 箱", "object": "box"}]},
    {"background": {"image": data_uri(SVG)}},
    {"background": {"image": {"scene": {"output": {"width": 16, "height": 16}, "objects": [BOX]}}}},
    {"objects": [{"model": data_uri(STL), "material": {"type": "lambert"}}]},
    {"objects": [BOX], "output": {"pass": ["depth", "annotations"], "depth_format": "npy"}},
    {"objects": [BOX], "effects": [{"type": "fog_of_war", "bounds": {"min": [-2, -2], "max": [2, 2]},
                                    "resolution": 32, "viewers": [{"position": [1, 1], "radius": 1}]}]},
    {"objects": [BOX, {"shape": "plane", "scale": 2, "material": {"type": "lambert"}}], "lighting": "traced"},
    {"objects": [{"model": textured_model()}]},
    {"objects": [{"model": two_part_model()}]},
    {"objects": [BOX], "output": {"pass": ["id", "color", "annotations", "normal"]},
     "sequence": {"turntable": True, "frames": 3, "container": "tar"}},
    {"objects": [{"shape": "torus", "position": [0, 0.5, 0]},
                 {"shape": "plane", "scale": 2, "material": {"type": "shadow_catcher"}}],
     "environment": {"preset": "studio"}, "effects": [{"type": "outline", "glow": 4}]},
    {"objects": [{"shape": "sphere", "position": [0, 0.5, 0]}, {"shape": "plane", "scale": 3}],
     "lights": [{"type": "directional"}], "output": {"width": 128, "height": 96},
     "effects": [{"type": "blur"},
                 {"type": "overlay", "opacity": 0.2, "image": {"scene": {"objects": [BOX]}}}]},
]
KINDS = BASIC_KINDS + len(FEATURES)


def make_request(server, kind):
    """Gives a body and its Content-Type. No two kinds have the same picture; four are invalid."""
    scene = {"output": {"width": 24 + 2 * kind, "height": 80 - kind}, "lights": [{"type": "ambient"}]}
    noise = encode(np.random.default_rng(kind).integers(0, 256, (16, 16, 3)))
    files = {}
    if kind >= BASIC_KINDS:
        feature = FEATURES[kind - BASIC_KINDS]
        output = {"width": 32, "height": 24, **feature.get("output", {})}
        return json.dumps({**scene, **feature, "output": output}).encode(), "application/json"
    if kind % 10 == 9:
        return [(b'{"objects": [', ""), (b'{"objects": [{"shape": "blob"}]}', ""),
                multipart({"scene": {"objects": [{"model": "m"}]}, "m": b"glTF\2\0\0\0"}),
                (b'{"effects": [{"type": "shader", "source": "vec4 effect("}]}', "")][kind // 10]
    if kind % 4 == 0:
        scene["objects"] = [{"shape": "torus", "rotation": [kind, 0, 0], "material": {"type": "lambert"}}]
        scene["lights"].append({"type": "directional", "direction": [1, -2, -1]})
    elif kind % 4 == 1:
        scene["objects"] = [{"model": "model.gltf"}]
        files = {"model.gltf": triangle_model(1 + kind / 10)}
    elif kind % 4 == 2:
        scene["background"] = {"image": server.upload(noise)}
        scene["effects"] = [{"type": "shader", "uniforms": {"gain": kind / KINDS},
                             "source": "vec4 effect(vec4 c, vec2 uv) { return c * gain; }"}]
    else:
        scene["background"] = {"image": "photo.png"}
        scene["effects"] = [{"type": "blur", "iterations": 1}]
        files = {"photo.png": noise, "unused": bytes(1_200_000 if kind == 3 else 0)}
    return multipart({"scene": scene, **files}) if files else (json.dumps(scene).encode(), "application/json")


class Load:
    def __init__(self, server):
        self.server = server
        self.requests = [make_request(server, kind) for kind in range(KINDS)]
        replies = list(map(self.post, self.requests))
        refused = {kind: reply.body for kind, reply in enumerate(replies) if reply.status != 200}
        assert list(refused) == [9, 19, 29, 39], refused
        self.expected = [(reply.status, reply.body) for reply in replies]
        assert len(set(self.expected)) == KINDS

    def post(self, request):
        body, content_type = request
        return self.server.post("/v1/render", body, headers={"Content-Type": content_type})

    def client(self, seed, count, on_reply):
        """A reply that is lost raises, and so fails the test."""
        chance = random.Random(seed)
        connection = self.server.connect()
        outcomes = Counter()
        for _ in range(count):
            kind = chance.randrange(KINDS)
            body, content_type = self.requests[kind]
            connection.request("POST", "/v1/render", body, {"Content-Type": content_type})
            response = connection.getresponse()
            reply = (response.status, response.read())
            outcomes["right" if reply == self.expected[kind] else http.client.responses[reply[0]]] += 1
            on_reply()
            if seed % 2:
                connection.close()
        connection.close()
        return outcomes

    def run(self, count, on_reply=lambda: None):
        with ThreadPoolExecutor(CLIENTS) as clients:
            shares = [clients.submit(self.client, count + seed, (count + seed) // CLIENTS, on_reply)
                      for seed in range(CLIENTS)]
            return sum((share.result() for share in shares), Counter())

    def show_each_worker_every_kind(self):
        """A kind's libraries and programs stay in a worker, which is no leak."""
        with ThreadPoolExecutor(8) as clients:
            for request in self.requests:
                list(clients.map(self.post, [request] * 8))

    def footprint(self):
        wait_until(lambda: self.server.metrics()["blitd_connections"] == 1, "the clients to go")
        pids = [self.server.process.pid, *self.server.worker_pids()]
        wait_until(lambda: len(os.listdir(f"/proc/{pids[0]}/task")) <= 6, "their threads to end")
        return {"MiB": [round(processes.memory(pid) / (1 << 20), 1) for pid in pids],
                "files": sum(map(processes.open_files, pids))}


@pytest.fixture
def load(start_server):
    return Load(start_server("--workers", 2, "--threads", 1, "--timeout", 250))


def test_mixed_load_is_answered_rightly_and_leaves_nothing_behind(load):
    load.show_each_worker_every_kind()
    warm_up = max(REQUESTS // 10, 320)
    assert load.run(warm_up) == {"right": warm_up}
    before = load.footprint()
    print(f"\nthe front and the workers after the warm-up: {before}")
    share = REQUESTS // 4
    for done in range(share, REQUESTS + 1, share):
        assert load.run(share) == {"right": share}
        after = load.footprint()
        print(f"after {done} right replies: {after}")
    assert after["files"] <= before["files"] + 1  # the connection that asked may still be closing
    if not processes.is_sanitized(load.server.process.pid):
        assert sum(after["MiB"]) < sum(before["MiB"]) + 24


def test_requests_that_pass_a_long_one_are_answered_rightly(start_server):
    # So short a trial sets ordinary requests back too. Those that run out of trials wait for the long one.
    load = Load(start_server("--threads", 1, "--long-after", 0.05, "--max-frames", "1M"))
    blocker = load.server.send("POST", "/v1/render", {**SMALL, "sequence": {"frames": 1_000_000}})
    processes.wait_for_metric(load.server, 'blitd_workers{state="busy"}', 1)
    before = load.server.metrics()[RENDERED]
    with ThreadPoolExecutor(1) as background, closing(blocker):
        outcomes = background.submit(load.run, REQUESTS // 4)
        time.sleep(2)  # for many trials and setbacks
        wait_until(lambda: load.server.metrics()[RENDERED] > before, "a request to pass the long one")
    assert outcomes.result() == {"right": REQUESTS // 4}
    processes.wait_for_metric(load.server, "blitd_requests_abandoned_total", 1)  # so it had not ended


def test_killed_workers_fail_only_their_own_requests(load):
    chance = random.Random(7)
    lock = threading.Lock()
    replies, killed = 0, set()

    def kill_now_and_then():
        nonlocal replies
        with lock:
            replies += 1
            if replies % max(REQUESTS // 100, 100) == 0:
                started = {event["pid"] for event in load.server.events("worker_started")}
                for pid in chance.sample(sorted(started - killed), min(len(started - killed), 1)):
                    killed.add(pid)
                    os.kill(pid, signal.SIGKILL)

    outcomes = load.run(REQUESTS, kill_now_and_then)
    failed = outcomes.pop("Internal Server Error", 0)
    print(f"\n{len(killed)} workers killed, {failed} requests failed, {outcomes['right']} right")
    assert outcomes == {"right": REQUESTS - failed} and failed <= len(killed) and killed
