"""Looks at a server's processes through /proc, and holds its workers still."""
import contextlib
import os
import signal
from pathlib import Path

from support import wait_until
from support.scenes import ENDLESS


def status(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return {name: value.strip() for name, value in (line.split(":", 1) for line in lines)}


def memory(pid, kind="VmRSS"):
    return int(status(pid)[kind].split()[0]) * 1024


def open_files(pid):
    return len(os.listdir(f"/proc/{pid}/fd"))


def cpu_ticks(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return int(fields[11]) + int(fields[12])


def is_running(pid):
    """A zombie still holds its files and their locks until its last thread has ended."""
    try:
        now = status(pid)
        return not now["State"].startswith("Z") or now["Threads"] != "1"
    except (FileNotFoundError, ProcessLookupError):
        return False


def is_sanitized(pid):
    """Sanitizers hold freed memory back, so that sizes say nothing. Their shadow maps terabytes."""
    return memory(pid, "VmSize") > 1 << 40


def wait_for_metric(server, name, value):
    wait_until(lambda: server.metrics().get(name, 0) == value, f"{name} to be {value}")


@contextlib.contextmanager
def frozen_workers(server):
    """Workers that are busy for as long as a test needs, at no cost in CPU."""
    pids = server.worker_pids()
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
        wait_until(lambda: status(pid)["State"].startswith("T"), "the worker to stop")
    try:
        yield pids
    finally:
        for pid in set(pids) & set(server.worker_pids()):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


def start_endless_render(server):
    """Gives the connection and the worker, once that is at work."""
    [worker] = server.worker_pids()
    before = cpu_ticks(worker)
    connection = server.send("POST", "/v1/render", ENDLESS)
    wait_until(lambda: cpu_ticks(worker) > before + 5, "the worker to start drawing")
    return connection, worker
