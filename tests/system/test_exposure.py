"""The warning for a server that listens everywhere, seen in a network namespace where that is nowhere."""
import subprocess

import pytest

ISOLATED = ["unshare", "--map-root-user", "--net"]


@pytest.mark.parametrize("token", [[], ["--token", "secret"]])
def test_it_warns_when_exposed_without_a_token(blitd, tmp_path, token):
    if subprocess.run([*ISOLATED, "true"]).returncode != 0:
        pytest.skip("this system allows no user namespaces")
    command = [*ISOLATED, blitd, "serve", "--host", "0.0.0.0", "--workers", "1", "--data", tmp_path, *token]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        log = ""
        for line in server.stderr:
            log += line
            if '"listening"' in line:
                server.terminate()
    assert server.returncode == 0
    assert ("set --token" in log) == (not token)
