"""Sequences over HTTP: live delivery, slow readers, leaving clients and dying workers."""
import json
import os
import signal
import socket

import numpy as np
import pytest

from support import processes, wait_until
from support.pictures import decode, encode
from support.processes import frozen_workers, wait_for_metric
from support.scenes import SMALL

# Noise does not compress, so a hundred frames are far more than sockets buffer.
NOISE = {"noise.png": encode(np.random.default_rng(1).integers(0, 256, (256, 256, 3)))}
ENDLESS_FRAMES = ["--max-frames", "100k", "--max-reply", "100GiB"]


def noisy(frames, container="stream"):
    return {"background": {"image": "noise.png"}, "sequence": {"frames": frames, "container": container}}


def open_stream(server, scene, files=None):
    connection = server.send("POST", "/v1/render", scene, files)
    response = connection.getresponse()
    assert response.status == 200
    return connection, response


def parts_of(response):
    """Yields each part's type and content, and checks that the stream ends as it should."""
    delimiter = b"--" + response.headers.get_param("boundary").encode()
    while (line := response.readline()) == delimiter + b"\r\n":
        headers = dict(line.decode().strip().split(": ") for line in iter(response.readline, b"\r\n"))
        yield headers["Content-Type"], response.read(int(headers["Content-Length"]))
        assert response.readline() == b"\r\n"
    assert line + response.read() == delimiter + b"--\r\n"


def test_a_slow_reader_holds_no_worker(start_server):
    server = start_server()
    connection, response = open_stream(server, noisy(100), NOISE)
    assert server.post("/v1/render", SMALL).status == 200
    frames = [content for _, content in parts_of(response)]
    assert len(frames) == 100 and len(set(frames)) == 1
    assert (decode(frames[0]) == decode(NOISE["noise.png"])).all()
    connection.close()


def test_a_reader_that_stops_is_dropped(start_server):
    server = start_server("--stall-timeout", 1)
    connection = server.connect()
    connection.connect()
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    (server.assets / "noise.png").write_bytes(NOISE["noise.png"])
    connection.request("POST", "/v1/render", json.dumps(noisy(60, "tar")))
    wait_until(lambda: "--stall-timeout" in server.log(), "the server to give up")
    connection.close()


@pytest.mark.parametrize("container", ["stream", "apng"])
def test_a_sequence_stops_when_its_client_leaves(start_server, container):
    server = start_server(*ENDLESS_FRAMES)
    connection = server.send("POST", "/v1/render", noisy(100_000, container), NOISE)
    if container == "stream":
        with connection.getresponse() as response:
            assert next(parts_of(response))[0] == "image/png"
    wait_for_metric(server, 'blitd_workers{state="busy"}', 1)
    connection.close()
    wait_until(lambda: server.metrics()['blitd_workers{state="busy"}'] == 0, "it to stop", timeout=30)
    assert server.post("/v1/render", SMALL).status == 200


def test_a_stream_whose_worker_dies_ends_with_a_problem(start_server):
    server = start_server(*ENDLESS_FRAMES)
    connection, response = open_stream(server, noisy(100_000), NOISE)
    os.kill(server.worker_pids()[0], signal.SIGKILL)
    *frames, (media_type, problem) = parts_of(response)
    assert all(decode(content).shape == (256, 256, 4) for _, content in frames) and frames
    assert (media_type, json.loads(problem)["status"]) == ("application/problem+json", 500)
    connection.close()


def test_a_sequence_has_its_own_deadline(start_server):
    server = start_server("--sequence-timeout", 3, *ENDLESS_FRAMES)
    server.render({"background": {"image": "noise.png"}}, NOISE)  # so the first frame is quick
    connection, response = open_stream(server, noisy(100_000), NOISE)
    with frozen_workers(server):
        *_, (_, problem) = parts_of(response)
    assert json.loads(problem)["status"] == 504 and b"--sequence-timeout" in problem
    connection.close()


@pytest.mark.parametrize("container", ["stream", "tar"])
def test_memory_does_not_grow_with_a_sequences_length(start_server, container):
    server = start_server()
    pids = [server.process.pid, *server.worker_pids()]
    if processes.is_sanitized(pids[0]):
        pytest.skip("a sanitizer holds freed memory back")
    peaks = []
    for frames in [20, 200]:
        assert len(server.post("/v1/render", noisy(frames, container), NOISE).body) > frames * 190_000
        peaks.append(sum(processes.memory(pid, "VmHWM") for pid in pids))
    assert peaks[1] - peaks[0] < 8 << 20
