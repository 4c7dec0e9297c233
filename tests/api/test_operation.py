"""Overload, deadlines, dying workers, slow clients and stopping."""
import contextlib
import io
import json
import os
import resource
import select
import signal
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import processes, wait_until
from support.client import TIMEOUT
from support.gltf import UVS, Gltf
from support.processes import frozen_workers, start_endless_render, wait_for_metric
from support.scenes import ENDLESS, SMALL
from support.server import ON_LLVMPIPE

BUSY = 'blitd_workers{state="busy"}'


@pytest.fixture
def driver(tmp_path):
    """The file that tells EGL of Mesa. Without it a worker cannot start."""
    path = tmp_path / "mesa.json"
    path.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_mesa.so.0"}}))
    return path


def restarts(cause):
    return f'blitd_worker_restarts_total{{cause="{cause}"}}'


def begin_upload(server, headers):
    connection = server.connect()
    connection.putrequest("POST", "/v1/assets")
    for name, value in headers.items():
        connection.putheader(name, value)
    connection.endheaders()
    return connection


def has_answered(raw, seconds=0.0):
    return bool(select.select([raw], [], [], seconds)[0])


def send_until_answered(raw, piece, pause):
    for _ in range(1000):
        if has_answered(raw, pause):
            return
        raw.sendall(piece)
    pytest.fail("the server does not answer")


def is_refusing(server):
    try:
        socket.create_connection(("127.0.0.1", server.port)).close()
    except ConnectionError:
        return True
    return False


@pytest.mark.parametrize("queue", [0, 2])
def test_overload_gives_503_while_probes_answer(start_server, queue):
    server = start_server("--queue", queue)
    with frozen_workers(server):
        accepted = [server.send("POST", "/v1/render", SMALL) for _ in range(queue + 1)]
        wait_for_metric(server, BUSY, 1)
        wait_for_metric(server, "blitd_queue_length", queue)
        refused = server.post("/v1/render", SMALL)
        assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
        assert "--queue" in refused.json()["detail"]
        assert [server.get(path).status for path in ["/healthz", "/readyz", "/v1/info"]] == [200] * 3
    assert [server.receive(connection).status for connection in accepted] == [200] * (queue + 1)
    assert [server.post("/v1/render", SMALL).status for _ in range(20)] == [200] * 20


def test_the_deadline_holds_at_a_worker_and_in_the_queue(start_server, driver):
    server = start_server("--timeout", 3, env={"__EGL_VENDOR_LIBRARY_FILENAMES": driver})
    driver.unlink()  # so that no new worker takes the second request
    with frozen_workers(server) as [stuck]:
        running = server.send("POST", "/v1/render", SMALL)
        wait_for_metric(server, BUSY, 1)
        queued = server.post("/v1/render", SMALL)
        assert (server.receive(running).status, queued.status) == (504, 504)
        assert "in the queue; --timeout" in queued.json()["detail"]
        wait_until(lambda: not processes.is_running(stuck), "the worker's end")
    wait_for_metric(server, restarts("deadline"), 1)


def test_a_shader_that_hangs_costs_only_its_request(start_server):
    server = start_server("--timeout", 2, "--threads", 1)
    reply = server.post("/v1/render", ENDLESS)
    assert reply.status == 504 and "--timeout" in reply.json()["detail"]
    wait_until(lambda: server.post("/v1/render", SMALL).status == 200, "a new worker")


def test_a_dying_worker_costs_only_its_request(start_server):
    server = start_server("--threads", 1)
    doomed, worker = start_endless_render(server)
    queued = server.send("POST", "/v1/render", SMALL)
    wait_for_metric(server, "blitd_queue_length", 1)
    os.kill(worker, signal.SIGKILL)
    reply = server.receive(doomed)
    assert reply.status == 500 and "signal 9" in reply.json()["detail"]
    assert server.receive(queued).status == 200
    assert server.metrics()[restarts("died")] == 1


def test_a_request_that_a_dead_worker_never_took_goes_to_the_next(start_server):
    server = start_server()
    with frozen_workers(server) as [worker]:
        connection = server.send("POST", "/v1/render", SMALL)
        wait_for_metric(server, BUSY, 1)
        os.kill(worker, signal.SIGKILL)
    assert server.receive(connection).status == 200


def test_a_worker_that_keeps_dying_backs_off(start_server):
    server = start_server()
    for count in range(1, 5):
        started = wait_until(lambda: server.events("worker_started")[count - 1:], "a new worker")
        os.kill(started[0]["pid"], signal.SIGKILL)
    assert server.post("/v1/render", SMALL).status == 200
    assert [event["pause_ms"] for event in server.events("worker_backing_off")] == [100, 200, 400]


def test_not_ready_while_no_worker_can_start(start_server, driver, blitd):
    server = start_server(env={"__EGL_VENDOR_LIBRARY_FILENAMES": driver})
    health = [blitd, "health", "--host", "127.0.0.1", "--port", str(server.port)]
    hidden = driver.rename(driver.with_name("away"))
    os.kill(server.worker_pids()[0], signal.SIGKILL)
    wait_until(lambda: server.get("/readyz").status == 503, "the failed start")
    assert (server.get("/healthz").status, server.post("/v1/render", SMALL).status) == (200, 503)
    assert subprocess.run(health, capture_output=True).returncode == 1
    hidden.rename(driver)
    wait_until(lambda: server.get("/readyz").status == 200, "the recovery")
    assert subprocess.run(health).returncode == 0
    assert server.post("/v1/render", SMALL).status == 200


def test_work_is_dropped_when_its_client_leaves(start_server):
    server = start_server("--threads", 1, "--timeout", 1000)
    running, _ = start_endless_render(server)
    queued = server.send("POST", "/v1/render", ENDLESS)
    wait_for_metric(server, "blitd_queue_length", 1)
    queued.close()
    wait_for_metric(server, "blitd_queue_length", 0)
    running.close()
    assert server.post("/v1/render", SMALL).status == 200
    metrics = server.metrics()
    assert (metrics["blitd_requests_abandoned_total"], metrics[restarts("client_left")]) == (2, 1)


def test_light_traffic_stays_on_one_worker(start_server):
    server = start_server("--workers", 2)
    server.render({**SMALL, "objects": [{"shape": "box"}]})
    compiled = server.metrics()["blitd_programs_compiled_total"]
    for _ in range(4):
        server.render({**SMALL, "objects": [{"shape": "box"}]})
    assert server.metrics()["blitd_programs_compiled_total"] == compiled > 0


def test_a_body_over_the_limit(start_server):
    server = start_server("--max-body", "1KiB")
    assert server.post("/v1/assets", b"x" * 1024).status == 201
    endless = begin_upload(server, {"Transfer-Encoding": "chunked"})
    send_until_answered(endless.sock, b"100\r\n" + b"x" * 256 + b"\r\n", 0.02)
    for reply in [server.receive(endless),
                  server.receive(begin_upload(server, {"Content-Length": 10 ** 15})),
                  server.post("/v1/assets", b"x" * 1025),
                  server.post("/v1/render", b"x" * 30_000_000)]:
        assert reply.status == 413 and "--max-body" in reply.json()["detail"]


def test_slow_uploads(start_server):
    server = start_server("--upload-timeout", 1)
    silent, trickling = (begin_upload(server, {"Content-Length": 100_000}) for _ in range(2))
    send_until_answered(trickling.sock, b"x", 0.1)
    for reply in map(server.receive, [silent, trickling]):
        assert reply.status == 408 and "--upload-timeout" in reply.json()["detail"]
    assert not list((server.data / "assets").iterdir())


def test_stalled_clients_are_dropped_but_not_those_that_wait(start_server):
    server = start_server("--stall-timeout", 2)
    with frozen_workers(server):
        waiting = server.send("POST", "/v1/render", SMALL)
        wait_for_metric(server, BUSY, 1)
        stalled = begin_upload(server, {"Content-Length": 10})
        with socket.create_connection(("127.0.0.1", server.port), TIMEOUT) as trickling:
            trickling.send(b"GET /healthz HTTP/1.1\r\nX: ")
            send_until_answered(trickling, b"x", 0.1)
        assert "--stall-timeout" in server.receive(stalled).json()["detail"]
    assert server.receive(waiting).pixels().shape == (12, 16, 4)


def test_connections_over_the_limit(start_server):
    server = start_server("--max-connections", 2)
    held = [server.connect() for _ in range(2)]
    for connection in held:
        connection.request("GET", "/v1/info")
        assert connection.getresponse().read()
    reply = server.post("/v1/render", SMALL)
    assert reply.status == 503 and "--max-connections" in reply.json()["detail"]
    assert server.get("/healthz").status == 200
    for connection in held:
        connection.close()
    wait_until(lambda: server.get("/v1/info").status == 200, "room")


@pytest.mark.parametrize("greeting", [
    b"", b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n",
    b"POST /v1/assets HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"])
def test_a_burst_of_connections_passes(start_server, greeting):
    server = start_server("--max-connections", 16)
    with contextlib.ExitStack() as burst:
        for _ in range(400):
            burst.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(greeting)
        assert server.get("/healthz").status == 200
    wait_until(lambda: server.post("/v1/render", SMALL).status == 200, "room")
    wait_for_metric(server, "blitd_connections", 1)


def test_too_few_files_are_a_warning_and_idle_connections_make_room(start_server):
    assert not start_server("--max-connections", 50).events("too_few_files")
    server = start_server(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100)))
    [warning] = server.events("too_few_files")
    assert warning["allowed"] == 100 < 1024 < warning["needed"] and "ulimit -n" in warning["message"]
    with contextlib.ExitStack() as burst:
        for _ in range(300):
            burst.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert server.get("/healthz").status == 200


def test_a_large_upload_is_not_held_in_memory(start_server):
    server = start_server()
    before = processes.memory(server.process.pid, "VmHWM")
    assert len(server.get("/v1/assets/" + server.upload(bytes(64 << 20))).body) == 64 << 20
    assert processes.memory(server.process.pid, "VmHWM") - before < 24 << 20


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_stop_finishes_what_was_accepted(start_server, stop):
    server = start_server(start_new_session=True, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL))
    kept = server.connect()
    kept.request("GET", "/healthz")
    kept.getresponse().read()
    upload = begin_upload(server, {"Content-Length": 4})
    with frozen_workers(server) as [worker]:
        accepted = [server.send("POST", "/v1/render", SMALL) for _ in range(3)]
        wait_for_metric(server, "blitd_queue_length", 2)
        os.killpg(server.process.pid, stop)  # as a terminal does
        wait_until(lambda: is_refusing(server), "the port to close")
        for pid in server.process.pid, worker:
            os.kill(pid, signal.SIGHUP)
        kept.request("POST", "/v1/render", "{}")
        late = server.receive(kept)
        assert (late.status, late.headers["Retry-After"]) == (503, "1")
    upload.send(b"late")
    assert [server.receive(connection).status for connection in accepted + [upload]] == [200, 200, 200, 201]
    assert server.process.wait(TIMEOUT) == 0
    assert not processes.is_running(worker)


def test_a_server_under_nohup_serves_on(start_server):
    server = start_server(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    server.process.send_signal(signal.SIGHUP)
    assert server.post("/v1/render", SMALL).status == server.get("/readyz").status == 200


def test_a_delayed_stop_serves_on_until_a_second_signal(start_server):
    server = start_server("--shutdown-delay", 1000)
    server.process.terminate()
    wait_until(lambda: server.get("/readyz").status == 503, "readiness to fail")
    reply = server.post("/v1/render", SMALL)
    assert (reply.status, reply.headers["Connection"]) == (200, "close")
    assert server.stop() == 0


def test_workers_die_with_a_killed_server(start_server):
    server = start_server("--threads", 1)
    connection, worker = start_endless_render(server)
    server.kill()
    wait_until(lambda: not processes.is_running(worker), "the worker's end")
    connection.close()


def test_a_full_data_folder(start_server):
    server = start_server("--max-data", "1k")
    kept = server.upload(b"a" * 600)
    reply = server.post("/v1/assets", b"b" * 600)
    assert reply.status == 507 and "--max-data" in reply.json()["detail"]
    assert server.post("/v1/assets", b"a" * 600).status == 200
    assert server.delete("/v1/assets/" + kept).status == 204
    (server.data / "assets" / server.upload(b"b" * 600).split(":")[1]).unlink()
    assert server.post("/v1/assets", b"c" * 600).status == 201


def test_a_full_disk_damages_nothing(start_server):
    server = start_server()
    kept = server.upload(b"kept")
    assert server.put("/v1/fog-maps/m", {"bounds": {"min": [0, 0], "max": [9, 9]}}).status == 201
    before = server.get("/v1/fog-maps/m").body
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in [server.process.pid, *server.worker_pids()]:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (64, unlimited[1]))  # writes now stop partway
    for size in [1000, 3_000_000]:
        assert server.post("/v1/assets", b"x" * size).status == 507
    assert server.post("/v1/fog-maps/m/step", {"viewers": [{"position": [4, 4], "radius": 3}]}).status == 507
    for pid in [server.process.pid, *server.worker_pids()]:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, unlimited)
    assert server.get("/v1/assets/" + kept).body == b"kept"
    assert server.get("/v1/fog-maps/m").body == before
    assert len(list((server.data / "assets").iterdir())) == 1 and not list((server.data / "tmp").iterdir())
    assert server.post("/v1/assets", b"x" * 1000).status == 201


def test_a_worker_over_its_memory_costs_only_its_request(start_server):
    server = start_server("--worker-memory", "400MiB", "--threads", 1)
    if processes.is_sanitized(server.process.pid):
        pytest.skip("a sanitizer reports the failed allocation as an error of its own")
    huge = {"output": {"width": 8000, "height": 8000}, "effects": [{"type": "blur"}]}
    reply = server.post("/v1/render", huge)
    assert reply.status == 500 and "--worker-memory" in reply.json()["detail"]
    assert server.post("/v1/render", SMALL).status == 200


def test_a_model_on_a_12_megapixel_photo_with_effects_takes_under_600_mebibytes(start_server):
    server = start_server(env=ON_LLVMPIPE)
    pids = [server.process.pid, *server.worker_pids()]
    if processes.is_sanitized(pids[0]):
        pytest.skip("a sanitizer holds freed memory back")
    Image.radial_gradient("L").resize((4000, 3000)).convert("RGB").save(server.assets / "photo.jpg")
    model = Gltf()
    paint = model.texture(np.array(Image.radial_gradient("L").resize((4096, 4096)).convert("RGB")))
    material = model.add("materials", pbrMetallicRoughness={"baseColorTexture": paint})
    model.root(mesh=model.mesh({"TEXCOORD_0": UVS}, material=material))
    floor = {"shape": "plane", "scale": 9, "material": {"type": "shadow_catcher"}}
    lens = {"fx": 3200, "fy": 3200, "cx": 1999.5, "cy": 1499.5, "distortion": [-0.1, 0.02, 0, 0]}
    scene = {"background": {"image": "photo.jpg"}, "camera": {"position": [0, 1, 3], "intrinsics": lens},
             "objects": [{"model": "model.glb"}, floor], "effects": [{"type": "fog"}, {"type": "blur"}]}
    reply = server.post("/v1/render", scene, {"model.glb": model.glb()})
    assert Image.open(io.BytesIO(reply.body)).size == (4000, 3000)
    peak = sum(processes.memory(pid, "VmHWM") for pid in pids)
    print(f"\nthe front and the worker peaked at {peak >> 20} MiB")
    assert peak < 600 << 20


def test_a_worker_keeps_no_targets_of_an_earlier_scene(start_server):
    server = start_server(env=ON_LLVMPIPE)
    [worker] = server.worker_pids()
    if processes.is_sanitized(worker):
        pytest.skip("a sanitizer holds freed memory back")
    balls = [{"position": [x, 0, z], "scale": 0.5} for x in range(-4, 5) for z in range(-4, 5)]
    shadowed = {"objects": [{"shape": "sphere", "instances": balls}],
                "lights": [{"type": "directional", "direction": [1, -0.3, 0]}]}
    server.render({**shadowed, "output": {"width": 64, "height": 64}})
    before = processes.memory(worker, "VmRSS")
    for _ in range(3):
        server.render({**shadowed, "output": {"width": 1920, "height": 1080}})  # 63 MiB of samples
    server.render(SMALL)
    wait_until(lambda: processes.memory(worker, "VmRSS") < before + (25 << 20), "the worker to shrink")


def test_an_idle_worker_gives_back_what_a_large_frame_took(start_server):
    server = start_server("--recycle-after", 0.1)
    [worker] = server.worker_pids()
    if processes.is_sanitized(worker):
        pytest.skip("a sanitizer holds freed memory back")
    scene = {"background": {"color": "red"}, "effects": [{"type": "blur", "iterations": 1}]}
    small = server.post("/v1/render", scene).body
    time.sleep(0.3)
    assert server.worker_pids() == [worker]
    # These two passes are drawn together, so the pool is left with both of their targets.
    large = {"output": {"width": 7500, "height": 6500, "pass": ["normal", "depth"]},
             "objects": [{"shape": "box"}]}
    assert server.post("/v1/render", large).status == 200
    wait_for_metric(server, restarts("memory"), 1)
    assert not processes.is_running(worker)
    assert server.post("/v1/render", scene).body == small


def targets_made_for(server, side):
    before = server.metrics()["blitd_targets_created_total"]
    server.render({"output": {"width": side, "height": side}, "objects": [{"shape": "box"}]})
    return server.metrics()["blitd_targets_created_total"] - before


def test_a_resting_worker_keeps_its_last_frames_targets_and_frees_older_ones(start_server):
    server = start_server()
    assert targets_made_for(server, 1200) > 0 and targets_made_for(server, 800) > 0
    for pause in (1.5, 6, 12):  # on a busy machine, the worker may take longer to come to rest
        time.sleep(pause)
        assert targets_made_for(server, 800) == 0
        if targets_made_for(server, 1200) > 0:
            return
        targets_made_for(server, 800)
    pytest.fail("the large targets were never freed")


def test_a_worker_that_is_asked_every_few_seconds_does_not_rest_in_between(start_server):
    server = start_server()
    targets_made_for(server, 800)
    time.sleep(3.5)
    assert targets_made_for(server, 1200) > 0 and targets_made_for(server, 800) == 0
    time.sleep(1.5)
    assert targets_made_for(server, 1200) == 0


def test_a_lone_request_has_a_core_for_each_thread_of_the_software_renderer(start_server):
    cores = os.sched_getaffinity(0)
    if len(cores) > 16:
        pytest.skip("llvmpipe may start fewer threads than there are cores")
    for threads, expected in (len(cores), [{core} for core in sorted(cores)]), (1, [cores]):
        server = start_server("--device", "software", "--threads", threads)
        assert server.post("/v1/render", SMALL).status == 200
        tasks = Path(f"/proc/{server.worker_pids()[0]}/task").iterdir()
        found = [os.sched_getaffinity(int(task.name)) for task in tasks
                 if (task / "comm").read_text().startswith("llvmpipe-")]
        assert sorted(found, key=min) == expected


def test_metrics_count_requests_and_stages(start_server):
    server = start_server()
    for scene in [SMALL, SMALL, {"nonsense": 1}]:
        server.post("/v1/render", scene)
    server.get("/v1/assets/anything")
    server.get("/anything")
    metrics = server.metrics()
    counted = {name[len("blitd_requests_total"):]: count for name, count in metrics.items()
               if name.startswith("blitd_requests_total")}
    assert counted == {'{method="POST",route="/v1/render",status="200"}': 2,
                       '{method="POST",route="/v1/render",status="422"}': 1,
                       '{method="GET",route="/v1/assets/{id}",status="404"}': 1,
                       '{method="other",route="other",status="404"}': 1}
    assert metrics['blitd_stage_duration_seconds_bucket{stage="draw",le="+Inf"}'] == 2
    assert metrics['blitd_stage_duration_seconds_sum{stage="draw"}'] > 0
