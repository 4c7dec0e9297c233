"""blitd as users get it: installed, as a Debian package, and as a container image."""
import json
import os
import shlex
import subprocess
import tempfile

import pytest

from support import ROOT
from support.pictures import decode
from support.server import Server

GREEN = json.dumps({"output": {"width": 32, "height": 32},
                    "objects": [{"shape": "sphere", "material": {"type": "unlit", "color": "#00ff00"}}]})

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, for mounts and debootstrap")


def output_of(*command, **options):
    result = subprocess.run([*map(str, command)], capture_output=True, **options)
    assert result.returncode == 0, (result.stdout[-4000:] + result.stderr[-4000:]).decode(errors="replace")
    return result.stdout


def is_green(png):
    return decode(png)[16, 16].tolist() == [0, 255, 0, 255]


def launcher(path, *command):
    """Writes a program that runs `command` with its own arguments added."""
    path.write_text(f"#!/bin/sh\nexec {shlex.join(map(str, command))} \"$@\"\n")
    path.chmod(0o755)
    return path


def check_serves_preview(server):
    assert b"<title>blitd preview" in server.get("/").body
    assert b"CodeMirror" in server.get("/preview/codemirror/codemirror.js").body
    index = server.get("/preview/examples.json").json()
    assert index["scenes"]
    for name in index["scenes"] + index["assets"]:
        assert server.get(f"/preview/examples/{name}").body == (ROOT / "scenes" / name).read_bytes()
    assert is_green(server.post("/v1/render", GREEN).body)


@pytest.fixture(scope="module")
def package(blitd, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    output_of("cpack", "--config", blitd.parent / "CPackConfig.cmake", "-B", folder)
    return next(folder.glob("blitd_*.deb"))


@needs_root
def test_the_installed_program_needs_no_checkout(blitd, tmp_path):
    output_of("cmake", "--install", blitd.parent, "--prefix", tmp_path / "usr")
    hide_checkout = 'mount -t tmpfs none "$0" && cd / && exec "$@"'
    program = launcher(tmp_path / "blitd", "unshare", "--mount", "sh", "-c", hide_checkout, ROOT,
                       tmp_path / "usr/bin/blitd")
    assert is_green(output_of(program, "render", "-", "-o", "-", input=GREEN.encode()))
    server = Server(program, tmp_path)
    try:
        check_serves_preview(server)
    finally:
        server.close()


def test_the_package_has_its_driver_manual_and_unit(package, tmp_path):
    depends = output_of("dpkg-deb", "--field", package, "Depends").decode()
    assert all(name in depends for name in ("libgl1-mesa-dri", "libegl-mesa0", "libmicrohttpd"))
    loaded = ("libassimp", "libembree", "libopenh264", "libpangocairo", "librsvg", "libzip", "fonts-")
    assert all(name in depends for name in loaded) and "-dev" not in depends
    output_of("dpkg-deb", "--extract", package, tmp_path)
    manual = subprocess.run(["man", "--warnings", "-l", tmp_path / "usr/share/man/man1/blitd.1.gz"],
                            capture_output=True, text=True, env={**os.environ, "MANWIDTH": "120"})
    assert manual.stderr == ""
    assert all(flag in manual.stdout for flag in ("--max-body", "--require-gpu", "--junit"))
    unit = tmp_path / "usr/lib/systemd/system/blitd.service"
    unit.write_text(unit.read_text().replace("ExecStart=blitd", f"ExecStart={tmp_path}/usr/bin/blitd"))
    verdict = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], capture_output=True, text=True)
    assert verdict.returncode == 0 and "blitd.service" not in verdict.stderr, verdict.stderr


@pytest.fixture(scope="module")
def buildah():
    """A buildah command whose storage holds the image "blitd" and a "container" of it."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["buildah", "--storage-driver=vfs", f"--root={folder}/root", f"--runroot={folder}/run"]
        debian = os.environ.get("BLITD_DEBIAN_ROOT")
        if not debian:
            debian = f"{folder}/debian"
            output_of("debootstrap", "--variant=minbase", "bookworm", debian)
        output_of(*command, "from", "--name", "base", "scratch")
        output_of(*command, "add", "base", debian, "/")
        output_of(*command, "commit", "--rm", "base", "debian-base")
        output_of(*command, "build", "--isolation", "chroot", "--pull-never", "--format", "docker",
                  "--build-arg", "BASE=localhost/debian-base", "--tag", "blitd", ROOT)
        output_of(*command, "from", "--pull-never", "--name", "container", "blitd")
        yield command


# buildah cannot make a root read-only, so this lays out what `docker run --read-only` does.
READ_ONLY_CONTAINER = """
root=$1 user=$2
shift 2
mount --bind "$root" "$root"
mount -o remount,bind,ro "$root"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
mount -t tmpfs none "$root/dev/shm"
mount -t tmpfs -o "mode=$(stat -c %a "$root/data")" none "$root/data"
exec chroot --userspec "$user" "$root" "$@"
"""


@needs_root
def test_the_image_serves_on_a_read_only_root_and_is_healthy(buildah, tmp_path):
    config = json.loads(output_of(*buildah, "inspect", "--type", "image", "blitd"))["Docker"]["config"]
    assert (config["User"], config["Cmd"]) == ("10001:10001", ["serve"])
    root = output_of(*buildah, "mount", "container").decode().strip()
    enter = launcher(tmp_path / "enter", "unshare", "--mount", "sh", "-ec", READ_ONLY_CONTAINER, "-", root,
                     config["User"])
    environment = dict(setting.split("=", 1) for setting in config["Env"])
    server = Server(launcher(tmp_path / "blitd", enter, *config["Entrypoint"]), tmp_path,
                    env={**environment, "BLITD_HOST": "127.0.0.1", "BLITD_ASSETS": None, "HOME": "/"})

    def is_healthy():
        check = [enter, "env", f"BLITD_PORT={server.port}", *config["Healthcheck"]["Test"][1:]]
        return subprocess.run(check, env={**os.environ, **environment}).returncode == 0

    try:
        check_serves_preview(server)
        assert server.upload(b"some asset").startswith("sha256:")
        assert is_healthy()
    finally:
        server.close()
    assert not is_healthy()


@needs_root
def test_any_user_of_the_image_finds_its_shaders(buildah):
    run = [*buildah, "run", "--isolation", "chroot", "--user", "4321:4321", "container", "--"]
    assert b"Shader cache:    /var/cache/blitd\n" in output_of(*run, "blitd", "info")
    assert output_of(*run, "find", "/var/cache/blitd", "-type", "f", "-writable", "-size", "+0")
    assert not output_of(*run, "find", "/var/cache/blitd", "!", "-writable")


@needs_root
def test_the_image_tests_a_mounted_folder_as_any_user(buildah, tmp_path):
    (tmp_path / "ball.json").write_text(GREEN)
    os.chown(tmp_path, 4321, 4321)
    blitd_test = [*buildah, "run", "--isolation", "chroot", "--user", "4321:4321", "--volume",
                  f"{tmp_path}:/scenes", "container", "--", "blitd", "test", "/scenes"]
    output_of(*blitd_test, "--update")
    assert is_green((tmp_path / "ball.expected.png").read_bytes())
    output_of(*blitd_test)
    (tmp_path / "ball.json").write_text(GREEN.replace("#00ff00", "#0000ff"))
    assert subprocess.run(blitd_test, capture_output=True).returncode == 1
