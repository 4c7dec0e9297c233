"""A disk that really fills: a small tmpfs that only the server sees, with its data and temporary files."""
import os
import shlex
from pathlib import Path

import pytest

from support.scenes import SMALL
from support.server import Server


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to mount")
def test_a_full_disk_gives_507_and_damages_nothing(blitd, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    program = tmp_path / "blitd"
    mount = shlex.quote(f'mount -t tmpfs -o size=2M none {shlex.quote(str(disk))} && exec "$0" "$@"')
    program.write_text(f'#!/bin/sh\nexec unshare --mount sh -c {mount} {shlex.quote(str(blitd))} "$@"\n')
    program.chmod(0o755)
    server = Server(program, tmp_path, "--data", disk / "data", env={"TMPDIR": disk})
    try:
        kept = server.upload(b"kept")
        assert server.put("/v1/fog-maps/m", {"bounds": {"min": [0, 0], "max": [9, 9]}}).status == 201
        before = server.get("/v1/fog-maps/m").body
        filler = Path(f"/proc/{server.process.pid}/root{disk}/filler")
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(3 << 20))

        step = {"viewers": [{"position": [4, 4], "radius": 3}]}
        assert server.post("/v1/fog-maps/m/step", step).status == 507
        assert [server.post("/v1/assets", bytes(size)).status for size in (9000, 1_500_000)] == [507, 507]
        assert (server.get("/v1/assets/" + kept).body, server.get("/v1/fog-maps/m").body) == (b"kept", before)
        assert server.post("/v1/render", SMALL).status == 200

        filler.unlink()
        assert server.post("/v1/fog-maps/m/step", step).json()["step"] == 1
        assert server.post("/v1/assets", bytes(9000)).status == 201
    finally:
        server.close()
