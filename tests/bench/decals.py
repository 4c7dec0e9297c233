#!/usr/bin/python3
"""Prints what many small decals add to a frame: the server's own times, warm, best of several rounds.

    tests/bench/decals.py [--scene SCENE.json] [--decals 500] [--rounds 10]
"""
import argparse
import json
import os
import random
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import ROOT  # noqa: E402
from support.pictures import difference, encode  # noqa: E402
from support.server import Server  # noqa: E402

Json = dict[str, Any]

SCENE: Json = {
    "camera": {"position": [0, 9, 12]},
    "background": {"color": "#8fb4d8"},
    "lights": [{"type": "directional", "intensity": 0.7}, {"type": "ambient", "intensity": 0.3}],
    "objects": [{"shape": "plane", "scale": 80, "material": {"color": "#6b7a5e"}},
                {"shape": "box", "instances": [{"position": [x, 0.5, z]} for x in range(-8, 9, 4)
                                               for z in range(-8, 5, 4)]}],
}


def scorch_mark() -> Any:
    radius = np.hypot(*(np.indices((64, 64)) - 31.5)) / 32
    return np.dstack([np.full((64, 64, 3), 30), 255 * np.clip(2 - 2 * radius, 0, 1)])


def scattered(count: int, texture: str) -> list[Json]:
    """Half a metre wide, all over the ground that the default scene shows."""
    dice = random.Random(1)
    return [{"texture": texture, "position": [dice.uniform(-9, 9), 0, dice.uniform(-12, 5)], "scale": 0.5,
             "rotation": [0, dice.uniform(0, 360), 0]} for _ in range(count)]


def frame_ms(server: Server, scene: Json) -> float:
    timing = server.post("/v1/render", scene).headers["Server-Timing"]
    stages = dict(re.findall(r"(\w+);dur=([\d.]+)", timing))
    return sum(float(stages[stage]) for stage in ("parse", "assets", "draw", "encode"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scene", type=Path, help="default: 20 boxes on a plane at 1280 x 720")
    parser.add_argument("--decals", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    bare = json.loads(arguments.scene.read_text()) if arguments.scene else SCENE
    with tempfile.TemporaryDirectory() as folder:
        server = Server(os.environ.get("BLITD") or ROOT / "build" / "blitd", Path(folder))
        try:
            painted = {**bare, "decals": scattered(arguments.decals, server.upload(encode(scorch_mark())))}
            share = (difference(server.render(bare), server.render(painted)) > 2).mean()
            rounds = [(frame_ms(server, bare), frame_ms(server, painted)) for _ in range(arguments.rounds)]
        finally:
            server.close()
    without, with_decals = np.min(rounds, axis=0)
    print(f"{without:.1f} ms without decals; {with_decals:.1f} ms with {arguments.decals}, which paint "
          f"{share:.0%} of the pixels: {with_decals / without:.2f} times")


if __name__ == "__main__":
    main()
