"""The CI recipes and deployment files, held to their own tools' validators. Nothing is deployed."""
import contextlib
import json
import os
import shlex
import socket
import subprocess

import pytest
import yaml

from support import wait_until
from support.examples import EXAMPLES
from support.validators import output_of, tool


def test_the_github_workflow_is_valid():
    assert output_of("actionlint", EXAMPLES / "ci/github-actions.yml") == ""


def test_the_gitlab_job_is_valid():
    output_of("check-jsonschema", "--builtin-schema", "vendor.gitlab-ci", EXAMPLES / "ci/gitlab-ci.yml")


def test_the_recipes_command_writes_what_they_keep(blitd, tmp_path):
    job = yaml.safe_load((EXAMPLES / "ci/gitlab-ci.yml").read_text())["visual-tests"]
    steps = yaml.safe_load((EXAMPLES / "ci/github-actions.yml").read_text())["jobs"]["scenes"]["steps"]
    arguments = shlex.split(job["script"][0])[1:]
    assert shlex.split(steps[-2]["run"])[-len(arguments):] == arguments
    (tmp_path / "scenes").mkdir()
    (tmp_path / "scenes/new.json").write_text('{"output": {"width": 16}}')
    assert subprocess.run([blitd, *arguments], cwd=tmp_path).returncode == 1
    assert (tmp_path / job["artifacts"]["reports"]["junit"]).is_file()
    for folder in *job["artifacts"]["paths"], steps[-1]["with"]["path"]:
        assert (tmp_path / folder / "index.html").is_file()


def test_the_compose_file_is_valid_and_its_settings_start_a_server(start_server):
    services = json.loads(
        output_of("docker-compose", "--file", EXAMPLES / "deploy/compose.yaml", "config", "--format", "json",
                  env={**os.environ, "BLITD_TOKEN": "secret"}))["services"]
    assert os.path.isfile(services["one"]["build"]["context"] + "/Dockerfile")
    assert os.path.isfile(services["proxy"]["volumes"][0]["source"])
    server = start_server(env=services["one"]["environment"])
    assert (server.get("/readyz").status, server.get("/v1/info").status) == (200, 401)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(log, name, *arguments):
    with log.open("wb") as file, subprocess.Popen([tool(name), *map(str, arguments)], stderr=file) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    """The arguments that aim kubectl at a real API server on loopback, which has no nodes."""
    folder = tmp_path_factory.mktemp("kubernetes")
    output_of("openssl", "genrsa", "-out", folder / "key", 2048)
    (folder / "tokens").write_text("token,admin,1,system:masters\n")
    (folder / "config").touch()
    store, port = f"http://127.0.0.1:{free_port()}", free_port()
    arguments = [
        f"--kubeconfig={folder}/config", f"--cache-dir={folder}/cache", f"--server=https://127.0.0.1:{port}",
        "--token=token", f"--certificate-authority={folder}/apiserver.crt"
    ]
    etcd = ["etcd", f"--data-dir={folder}/etcd", "--listen-peer-urls=http://127.0.0.1:0",
            f"--listen-client-urls={store}", f"--advertise-client-urls={store}"]
    api = ["kube-apiserver", f"--etcd-servers={store}", f"--cert-dir={folder}", f"--secure-port={port}",
           "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
           "--service-cluster-ip-range=10.0.0.0/24", f"--token-auth-file={folder}/tokens",
           "--service-account-issuer=test", f"--service-account-key-file={folder}/key",
           f"--service-account-signing-key-file={folder}/key"]
    with running(folder / "etcd.log", *etcd), running(folder / "api.log", *api) as server:
        def is_labelled():
            assert server.poll() is None, (folder / "api.log").read_text()[-3000:]
            label = ["label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted"]
            return subprocess.run([tool("kubectl"), *arguments, *label], capture_output=True).returncode == 0

        wait_until(is_labelled, "the API server")
        yield arguments


@pytest.mark.parametrize("variant", ["base", "gpu"])
def test_kubernetes_accepts_the_manifests_as_restricted_pods(kubectl, server, blitd, variant):
    accepted = json.loads(
        output_of("kubectl", *kubectl, "apply", "--kustomize", EXAMPLES / "deploy/kubernetes" / variant,
                  "--dry-run=server", "--validate=strict", "--warnings-as-errors", "--output=json"))
    objects = {item["kind"]: item for item in accepted["items"]}
    assert objects.keys() >= {"Deployment", "Service", "HorizontalPodAutoscaler", "PersistentVolumeClaim"}
    container, = objects["Deployment"]["spec"]["template"]["spec"]["containers"]
    assert ("nvidia.com/gpu" in container["resources"]["limits"]) == (variant == "gpu")
    for probe in "startupProbe", "readinessProbe", "livenessProbe":
        assert server.get(container[probe]["httpGet"]["path"]).status == 200
    flags = subprocess.check_output([blitd, "serve", "--help"], text=True).split()
    for setting in container["env"]:
        assert setting["name"].replace("BLITD_", "--").replace("_", "-").lower() in flags
