#!/usr/bin/python3
"""Prints the processor time that each effect adds to a frame.

    tests/bench/effects.py [--scene SCENE.json] [--frames 8] [TYPE or JSON ENTRY ...]
"""
import argparse
import json
import os
import resource
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]

BLITD = os.environ.get("BLITD") or Path(__file__).resolve().parents[2] / "build" / "blitd"
SCENE: Json = {
    "camera": {"position": [3, 2, 5], "target": [0, 0.5, 0]},
    "background": {"color": "#8fb4d8"},
    "lights": [{"type": "directional", "direction": [1, -1, 1]}, {"type": "ambient", "intensity": 0.3}],
    "objects": [{"shape": "plane", "scale": 12, "material": {"type": "lambert"}},
                {"shape": "box", "position": [0, 0.5, 0], "material": {"type": "lambert"}}],
}
SIGMAS: list[Json] = [{"type": "gaussian_blur", "sigma": sigma} for sigma in (4, 100)]


def processor_seconds(scene: Json, frames: int) -> float:
    request = json.dumps({**scene, "sequence": {"frames": frames, "container": "tar"}}).encode()
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run([BLITD, "render", "-", "-o", "-"], input=request, stdout=subprocess.DEVNULL, check=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def frame_ms(scene: Json, frames: int) -> float:
    """The difference between two lengths of sequence leaves out starting and compiling."""
    processor_seconds(scene, 1)
    short, long = (min(processor_seconds(scene, count) for _ in range(2)) for count in (1, 1 + frames))
    return 1000 * (long - short) / frames


def chosen_effects(names: list[str]) -> list[Json]:
    schema = json.loads(subprocess.run([BLITD, "reference", "schema"], capture_output=True,
                                       check=True).stdout)
    examples = {name.removesuffix("_effect"): entry["examples"][0]
                for name, entry in schema["$defs"].items() if name.endswith("_effect")}
    return [examples.get(name) or json.loads(name) for name in names] or [*examples.values(), *SIGMAS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scene", type=Path, help="default: a box on a plane at 1280 x 720")
    parser.add_argument("--frames", type=int, default=8)
    parser.add_argument("effects", nargs="*", help="default: every effect's example")
    arguments = parser.parse_args()
    scene = json.loads(arguments.scene.read_text()) if arguments.scene else SCENE
    bare = frame_ms({**scene, "effects": []}, arguments.frames)
    print(f"{bare:7.1f} ms of all cores together for the frame with no effects; each adds:")
    for effect in chosen_effects(arguments.effects):
        added = frame_ms({**scene, "effects": [effect]}, arguments.frames) - bare
        print(f"{added:7.1f} ms  {json.dumps(effect)[:80]}", flush=True)


if __name__ == "__main__":
    main()
