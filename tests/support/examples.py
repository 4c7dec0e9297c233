"""Runs the programs in client-examples/ against a server."""
import os
import subprocess

from support import ROOT

EXAMPLES = ROOT / "client-examples"
TOKEN = "example-token"


def run_example(server, *command, exits=0):
    environment = {**os.environ, "BLITD_URL": server.url, "BLITD_TOKEN": TOKEN, "no_proxy": "127.0.0.1"}
    done = subprocess.run([*map(str, command)], env=environment, capture_output=True)
    assert done.returncode == exits, (done.stdout[-2000:], done.stderr[-2000:])
    return done
