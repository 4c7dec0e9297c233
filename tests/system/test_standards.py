"""What the server publishes and accepts, judged by other people's tools."""
import json
import subprocess

from support.pictures import decode, encode
from support.scenes import SMALL
from support.validators import output_of


def run_node(script, *arguments, **options):
    return subprocess.check_output(["node", "--input-type=module", "--eval", script, *arguments], **options)


def test_promtool_accepts_the_metrics(server):
    server.render(SMALL)
    server.get("/nothing")
    subprocess.run(["promtool", "check", "metrics"], input=server.get("/metrics").body, check=True)


def test_a_standard_validator_accepts_the_openapi_document(server, tmp_path):
    (tmp_path / "openapi.json").write_bytes(server.get("/openapi.json").body)
    assert output_of("openapi-spec-validator", tmp_path / "openapi.json").endswith("OK\n")


def test_nodes_form_data(server):
    picture = run_node("""
        import {readFileSync} from "node:fs";
        const form = new FormData();
        form.append("scene", JSON.stringify({background: {image: 'é "1".png'}}, null, 1));
        form.append("file", new Blob([readFileSync(0)]), 'é "1".png');
        const reply = await fetch(process.argv[1], {method: "POST", body: form});
        process.stdout.write(Buffer.from(await reply.arrayBuffer()));""",
                       server.url + "/v1/render", input=encode([[[1, 2, 3]]]))
    assert decode(picture).tolist() == [[[1, 2, 3, 255]]]


def test_node_reads_a_refusal_that_comes_during_its_upload(start_server):
    server = start_server("--max-body", "1MB")
    answer = run_node("""
        const reply = await fetch(process.argv[1], {method: "POST", body: new Uint8Array(50e6)});
        console.log(await reply.text());""", server.url + "/v1/assets")
    assert json.loads(answer)["status"] == 413
