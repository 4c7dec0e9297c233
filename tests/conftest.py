"""Fixtures that run the real program: $BLITD, or else build/blitd."""
import os
from pathlib import Path

import pytest

from support import ROOT
from support.server import Server


@pytest.fixture(scope="session")
def blitd():
    path = Path(os.environ.get("BLITD") or ROOT / "build" / "blitd").resolve()
    if not path.is_file():
        pytest.exit(f"{path} is missing: run ./run build", returncode=2)
    return path


@pytest.fixture(scope="session")
def shared():
    """The folder of public models, images and reference cases, which is not part of the project."""
    path = Path(os.environ.get("BLITD_SHARED") or ROOT.parent / "shared").resolve()
    if not (path / "cases").is_dir():
        reason = f"needs the shared test data at {path} (set BLITD_SHARED)"
        if os.environ.get("BLITD_REQUIRE_SHARED") == "1":
            pytest.fail(reason)
        pytest.skip(reason)
    return path


@pytest.fixture(scope="session")
def server(blitd, tmp_path_factory):
    """One daemon for the whole run, with one worker and the empty folder `server.assets`."""
    running = Server(blitd, tmp_path_factory.mktemp("server"))
    yield running
    running.close()


@pytest.fixture
def start_server(blitd, tmp_path_factory):
    """Starts daemons with flags of a test's own, and stops them after it."""
    started = []

    def start(*flags, **settings):
        started.append(Server(blitd, tmp_path_factory.mktemp("server"), *flags, **settings))
        return started[-1]

    yield start
    for running in started:
        running.close()


@pytest.fixture(scope="session")
def render(server):
    """render(scene, files=None) gives the pixels, as support.pictures.decode() does."""
    return server.render
