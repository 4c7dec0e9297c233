"""Two servers over one data folder, behind Debian's HAProxy with the configuration that we ship."""
import itertools
import os
import random
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import wait_until
from support.client import Client
from support.examples import EXAMPLES
from support.pictures import encode


def port_to_keep():
    """One below the range that the kernel hands out, so that nothing takes it during a restart."""
    while True:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", random.randrange(20000, 30000)))
                return probe.getsockname()[1]
            except OSError:
                continue


def served(replica, path_start):
    return [event for event in replica.events("request") if event["path"].startswith(path_start)]


class Cluster:
    def __init__(self, start_server, folder):
        flags = ["--data", folder / "data", "--shutdown-delay", 3]
        self.start = lambda port: start_server("--port", port, *flags)
        self.replicas = [self.start(port_to_keep()) for _ in range(2)]
        with socket.create_server(("127.0.0.1", 0)) as listener, (folder / "haproxy.log").open("wb") as log:
            self.proxy = Client(listener.getsockname()[1])
            settings = {f"REPLICA_{n}": f"127.0.0.1:{each.port}" for n, each in enumerate(self.replicas, 1)}
            settings.update(PATH=os.environ["PATH"] + ":/usr/sbin", PROXY_LISTEN=f"fd@{listener.fileno()}")
            self.haproxy = subprocess.Popen(["haproxy", "-dW", "-f", EXAMPLES / "deploy/haproxy.cfg"],
                                            pass_fds=[listener.fileno()], stdout=log, env=settings)

    def restart(self, index):
        old = self.replicas[index]
        assert old.stop() == 0
        self.replicas[index] = self.start(old.port)


@pytest.fixture
def cluster(start_server, tmp_path):
    running = Cluster(start_server, tmp_path)
    yield running
    running.haproxy.terminate()
    running.haproxy.wait()
    for replica in running.replicas:
        replica.process.terminate()  # the second signal, from close(), cuts the delay short
        wait_until(lambda: replica.events("stopping"), "the first signal to arrive")


def new_map(client, name):
    assert client.put(f"/v1/fog-maps/{name}",
                      {"bounds": {"min": [0, 0], "max": [64, 64]}, "resolution": 64}).status == 201


def test_an_asset_uploaded_through_one_renders_on_the_other(cluster):
    scene = {"background": {"image": cluster.proxy.upload(encode([[(10, 20, 30)]]))}}
    replies = [cluster.proxy.post("/v1/render", scene) for _ in range(6)]
    assert replies[0].pixels().tolist() == [[[10, 20, 30, 255]]]
    assert len({(reply.body, reply.headers["ETag"]) for reply in replies}) == 1
    wait_until(lambda: all(served(replica, "/v1/render") for replica in cluster.replicas),
               "both to log a render")
    assert sorted(len(served(replica, "/v1/assets")) for replica in cluster.replicas) == [0, 1]


def test_a_fog_map_steps_through_both(cluster):
    new_map(cluster.proxy, "walk")
    places = [[8 * n + 4, 32] for n in range(8)]
    for n, place in enumerate(places):
        step = {"step": n + 1, "viewers": [{"position": place, "radius": 3}], "query": places}
        expected = {"step": n + 1, "query": ["explored"] * n + ["visible"] + ["unexplored"] * (7 - n)}
        for _ in "first", "retry", "retry":
            assert cluster.proxy.post("/v1/fog-maps/walk/step", step).json() == expected
    assert all(served(replica, "/v1/fog-maps/walk/step") for replica in cluster.replicas)
    assert len({replica.get("/v1/fog-maps/walk").body for replica in cluster.replicas}) == 1


def test_a_rolling_restart_under_load_fails_no_request(cluster):
    is_over = threading.Event()
    proxy = cluster.proxy

    def play(player):
        new_map(proxy, player)
        for turn in itertools.count(1):
            color = [player, turn % 256, turn // 256 % 256, 255]
            image = proxy.upload(encode([[color]]))
            assert proxy.render({"background": {"image": image}}).tolist() == [[color]]
            reply = proxy.post(f"/v1/fog-maps/{player}/step",
                               {"viewers": [{"position": [9, 9], "radius": 5}]})
            assert reply.json().get("step") == turn, reply.body  # none lost or run twice
            if is_over.is_set():
                return turn

    def all_are_working():
        return any(player.done() for player in players) or all(
            len(served(replica, "/v1/render")) > 5 for replica in cluster.replicas)

    with ThreadPoolExecutor(6) as pool:
        players = [pool.submit(play, player) for player in range(6)]
        try:
            for index in range(2):
                wait_until(all_are_working, "both replicas to take requests")
                cluster.restart(index)
            wait_until(all_are_working, "both new replicas to take requests")
        finally:
            is_over.set()
    assert all(player.result() > 1 for player in players)
