"""Small requests that ask for a great deal are refused before the memory or the time is taken."""
import os
import re
import struct
import zlib

import pytest

from support import processes
from support.pictures import encode
from support.scenes import SMALL, triangle_model


def nested_instances():
    group = {"shape": "box"}
    for _ in range(12):
        group = {"instances": [{"position": [i, 0, 0]} for i in range(10)], "children": [group]}
    return {"objects": [group]}, None


def png_that_claims(side):
    png = bytearray(encode([[0]]))
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    return {"background": {"image": "a.png"}}, {"a.png": bytes(png)}


def accessor_that_claims(count):
    model = triangle_model()
    sparse = {"count": 1, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 0}}
    model["accessors"] = [{"componentType": 5126, "count": count, "type": "VEC3", "sparse": sparse}]
    return {"objects": [{"model": "m.gltf"}]}, {"m.gltf": model}


GREEDY = {
    "max-instances": nested_instances(),
    "max-image-pixels": png_that_claims(16384),
    "max-image-side": png_that_claims(1 << 19),
    "max-(decoded|triangles)": accessor_that_claims(10 ** 9),
    "max-json-depth": ("[" * 1_000_000, None),
    "max-triangles": ({"objects": [{"model": "m.gltf", "instances": [{}] * 5000}]},
                      accessor_that_claims(30_000)[1]),
    "max-frames": ({**SMALL, "sequence": {"frames": 10 ** 6}}, None),
    "max-lights": ({"lights": [{"type": "point"}] * 10_000}, None),
    "max-effects": ({"effects": [{"type": "blur"}] * 10_000}, None),
}


@pytest.mark.parametrize("flag", GREEDY)
@pytest.mark.parametrize("route", ["/v1/render", "/v1/validate"])
def test_a_refusal_names_its_flag_and_costs_little(server, flag, route):
    [worker] = server.worker_pids()
    with open(f"/proc/{worker}/clear_refs", "w") as peak:
        peak.write("5")  # resets VmHWM
    memory, ticks = processes.memory(worker), processes.cpu_ticks(worker)
    messages = "\n".join(server.post(route, *GREEDY[flag]).errors().values())
    assert re.search(f"--{flag} ", messages), messages
    assert processes.memory(worker, "VmHWM") - memory < 64 << 20
    assert processes.cpu_ticks(worker) - ticks < os.sysconf("SC_CLK_TCK")
