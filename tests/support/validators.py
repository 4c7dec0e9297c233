"""Other people's validators that Debian lacks.

.ci/run installs them from conda-forge, in the folder $BLITD_VALIDATORS. Without that they are looked for on
the PATH, and a test skips if its tool is not there.
"""
import os
import shutil
import subprocess

import pytest


def tool(name):
    folder = os.environ.get("BLITD_VALIDATORS")
    return os.path.join(folder, name) if folder else shutil.which(name) or pytest.skip(f"needs {name}")


def output_of(name, *arguments, **options):
    done = subprocess.run([tool(name), *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
