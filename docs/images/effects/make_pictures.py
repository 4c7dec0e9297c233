#!/usr/bin/python3
"""Draws the before-and-after pictures of the effect reference, from each effect's own example.

    docs/images/effects/make_pictures.py [TYPE ...]
"""
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from PIL import Image

Json = dict[str, Any]

FOLDER = Path(__file__).resolve().parent
BLITD = os.environ.get("BLITD") or FOLDER.parents[2] / "build" / "blitd"
WIDTH, HEIGHT, GAP = 400, 260, 6


def courtyard(effects: list[Json]) -> Json:
    """A colonnade with a low sun behind it: depth, creases, highlights and something to cast shafts."""
    stone = {"color": "#d9cbb4", "roughness": 0.9}
    columns = [{"position": [x, 1.6, -3.5]} for x in (-5.2, -3.9, -2.6, -1.3, 0, 1.3, 2.6, 3.9, 5.2)]
    trees = [{"position": [x, 1.8, z]} for x, z in ((-9, -9), (-5, -13), (4, -11), (-14, -18), (9, -19))]
    return {
        "output": {"width": WIDTH, "height": HEIGHT},
        "camera": {"position": [1.6, 1.5, 4.6], "target": [0, 0.95, 0]},
        "background": {"color": "#7ba3cf"},
        "environment": {"preset": "studio", "intensity": 0.5},
        "lights": [{"type": "directional", "direction": [0.55, -0.42, 0.8], "color": "#ffe9c8", "intensity": 1.3}],
        "objects": [
            {"shape": "plane", "scale": 90, "material": {"color": "#8d8a74", "roughness": 1}},
            {"shape": "cylinder", "scale": 1, "material": stone,
             "instances": [{**column, "scale": [0.55, 3.2, 0.55]} for column in columns]},
            {"shape": "box", "position": [0, 3.45, -3.5], "scale": [11.6, 0.5, 0.9], "material": stone},
            {"shape": "cone", "material": {"color": "#3f6b48", "roughness": 1},
             "instances": [{**tree, "scale": [2, 3.6, 2]} for tree in trees]},
            {"shape": "box", "position": [-1.2, 0.5, 0], "rotation": [0, 35, 0], "material": {"color": "#c8402f"}},
            {"shape": "torus", "position": [0.25, 0.7, -0.2], "rotation": [90, -10, 0], "scale": 1.4,
             "material": {"color": "#f2b84b", "metallic": 1, "roughness": 0.3}},
            {"shape": "sphere", "position": [1.7, 0.4, 0.6], "scale": 0.8, "material": {"color": "#2a6fb8", "roughness": 0.2}},
            {"shape": "sphere", "position": [-0.1, 0.2, 1.3], "scale": 0.4, "material": {"type": "unlit", "color": "#fff6dc"}},
        ],
        "effects": effects,
    }


def run_blitd(*arguments: str, given: bytes = b"") -> bytes:
    return subprocess.run([BLITD, *arguments], input=given, stdout=subprocess.PIPE, check=True).stdout


def render(effects: list[Json]) -> Image.Image:
    png = run_blitd("render", "-", "-o", "-", given=json.dumps(courtyard(effects)).encode())
    return Image.open(io.BytesIO(png)).convert("RGB")


def main() -> None:
    definitions = json.loads(run_blitd("reference", "schema"))["$defs"]
    examples = [entry["examples"][0] for name, entry in definitions.items() if name.endswith("_effect")]
    before = render([])
    for example in examples:
        if example["type"] in sys.argv[1:] or not sys.argv[1:]:
            pair = Image.new("RGB", (2 * WIDTH + GAP, HEIGHT), "white")
            pair.paste(before, (0, 0))
            pair.paste(render([example]), (WIDTH + GAP, 0))
            pair.save(FOLDER / f"{example['type']}.jpg", quality=85, optimize=True)


if __name__ == "__main__":
    main()
