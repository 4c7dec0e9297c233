"""Prints what many small decals add to a frame: whole requests to a warm server, the best of several.

    python3 -m tests.bench.decals [--decals 500] [--rounds 10]
"""
import argparse
import io
import os
import random
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from tests.bench.contestants import Blitd, Frame, Setup
from tests.bench.scenes import SUNLIGHT, Json, Scene

BLITD = Path(os.environ.get("BLITD") or Path(__file__).resolve().parents[2] / "build" / "blitd")
BARE = Scene("bare", {
    "output": {"width": 1280, "height": 720},
    "camera": {"position": [0, 9, 12], "target": [0, 0, 0]},
    "background": {"color": "#8fb4d8"},
    "lights": SUNLIGHT,
    "objects": [{"shape": "plane", "scale": 80, "material": {"color": "#6b7a5e"}},
                {"shape": "box",
                 "instances": [{"position": [x, 0.5, z]} for x in range(-8, 9, 4) for z in range(-8, 5, 4)]}],
})


def write_scorch_mark(path: Path) -> None:
    radius = np.hypot(*(np.indices((64, 64)) - 31.5)) / 32
    pixels = np.dstack([np.full((64, 64, 3), 30), 255 * np.clip(2 - 2 * radius, 0, 1)])
    Image.fromarray(pixels.astype(np.uint8)).save(path)


def scattered(count: int) -> list[Json]:
    """Half a metre wide, all over the ground in view."""
    dice = random.Random(1)
    return [{"texture": "scorch.png", "position": [dice.uniform(-9, 9), 0, dice.uniform(-12, 5)],
             "scale": 0.5, "rotation": [0, dice.uniform(0, 360), 0]} for _ in range(count)]


def changed_share(frames: list[Frame]) -> float:
    before, after = (np.array(Image.open(io.BytesIO(frame.png)).convert("RGB"), int) for frame in frames)
    return float((np.abs(after - before).max(axis=2) > 2).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--decals", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    scenes = [BARE, BARE.but("painted", decals=scattered(options.decals))]
    with tempfile.TemporaryDirectory() as scratch:
        write_scorch_mark(Path(scratch) / "scorch.png")
        with closing(Blitd(Setup(BLITD, Path(scratch), Path(scratch)))) as blitd:
            share = changed_share([blitd.load(scene) for scene in scenes])
            rounds = [[blitd.frame(scene, index).ms for scene in scenes] for index in range(options.rounds)]
    bare, painted = np.min(rounds, axis=0)
    print(f"{bare:.1f} ms without decals; {painted:.1f} ms with {options.decals}, which paint "
          f"{share:.0%} of the pixels: {painted / bare:.2f} times")


if __name__ == "__main__":
    main()
