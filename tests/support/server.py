"""A running `blitd serve`."""
import json
import os
import re
import signal
import subprocess
from pathlib import Path

from support import wait_until
from support.client import TIMEOUT, Client

# Of the caller's settings, only those that choose the renderer reach a test's server.
RENDERER_SETTINGS = {"BLITD_DEVICE", "BLITD_REQUIRE_GPU", "BLITD_GPU_PATH"}
# An `env` for tests of what blitd does only for llvmpipe, whatever the caller has chosen.
ON_LLVMPIPE = {**dict.fromkeys(RENDERER_SETTINGS), "BLITD_DEVICE": "software"}


class Server(Client):
    """Listens on a free port, with one worker and folders of its own unless flags or `env` say otherwise."""

    def __init__(self, blitd, folder, *flags, env=None, **popen_options):
        self.data = folder / "data"
        self.assets = folder / "assets"
        self.assets.mkdir()
        self.log_path = folder / "log"
        self.right_exit_codes = {0}
        inherited = {name: value for name, value in os.environ.items()
                     if not name.startswith("BLITD_") or name in RENDERER_SETTINGS}
        defaults = {"BLITD_PORT": 0, "BLITD_WORKERS": 1, "BLITD_DATA": self.data, "BLITD_ASSETS": self.assets}
        # However slow the machine, no deadline passes and no worker is replaced unless a test asks for it.
        defaults.update(BLITD_TIMEOUT=TIMEOUT, BLITD_STALL_TIMEOUT=TIMEOUT, BLITD_RECYCLE_AFTER=1_000_000)
        defaults.update(BLITD_LONG_AFTER=1_000_000)
        settings = {**inherited, **defaults, **(env or {})}
        environment = {name: str(value) for name, value in settings.items() if value is not None}
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen([blitd, "serve", *map(str, flags)], env=environment,
                                            stdin=subprocess.DEVNULL, stdout=log, stderr=log, **popen_options)
        try:
            super().__init__(wait_until(self._port, "the server to listen"))
        except BaseException:
            self.kill()
            raise

    def _port(self):
        assert self.process.poll() is None, self.log()
        return next((event["port"] for event in self.events("listening")), None)

    def log(self):
        return self.log_path.read_text(errors="replace")

    def events(self, name):
        """The log's records of one kind."""
        records = (json.loads(line) for line in self.log().split("\n")[:-1] if line.startswith("{"))
        return [record for record in records if record["event"] == name]

    def worker_pids(self):
        pids = []
        for children in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
            try:
                pids += map(int, children.read_text().split())
            except (FileNotFoundError, ProcessLookupError):
                pass  # a connection's thread has ended
        return pids

    def stop(self):
        """Sends SIGTERM and gives the exit code."""
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(TIMEOUT)

    def kill(self):
        self.right_exit_codes.add(-signal.SIGKILL)
        self.process.kill()
        self.process.wait()

    def close(self):
        """Stops it if it runs, and fails if it ends or has ended badly, or a sanitizer has spoken."""
        try:
            assert self.stop() in self.right_exit_codes, self.log()[-4000:]
        finally:
            self.kill()
        report = re.search(r"(ERROR|WARNING): \w+Sanitizer|runtime error:", self.log())
        assert not report, self.log()[report.start():][:6000]
