#!/usr/bin/env python3
"""Makes a small training set: pictures of scattered parts, with each one's mask, box and points."""
import argparse
import io
import json
import random
import tarfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

import blitd

Json = dict[str, Any]
DEPTH_SCALE = 5000  # levels a metre, which reaches 13 m


def random_scene(dice: random.Random, model: Json | None) -> Json:
    kinds: list[Json] = [{**model, "normalize": {"size": 0.5, "anchor": "center"}}] if model else [
        {"shape": shape, "scale": 0.5} for shape in ("box", "sphere", "cone")]
    parts: list[Json] = [{**dice.choice(kinds), "name": f"part-{i}", "rotation": [0, dice.uniform(0, 360), 0],
                          "position": [i % 3 * 0.8 - 0.8, 0.25, i // 3 * 0.8 - 0.4]} for i in range(6)]
    if not model:
        for part in parts:
            part["material"] = {"color": [dice.random() for _ in range(3)]}
    return {
        "output": {"width": 640, "height": 480, "depth_scale": DEPTH_SCALE,
                   "pass": ["color", "depth", "id", "annotations"]},
        "camera": {"orbit": {"azimuth": dice.uniform(0, 360), "elevation": dice.uniform(20, 60),
                             "distance": 3.5}},
        "background": {"color": "#b9bec4"},
        "objects": [*parts, {"shape": "plane", "scale": 30, "material": {"type": "shadow_catcher"}}],
    }


def back_project(mask: NDArray[np.bool_], depth: NDArray[np.uint16], camera: Json) -> NDArray[np.float64]:
    """The point in the world that each pixel of the mask shows."""
    lens = camera["intrinsics"]
    matrix = np.array([[lens["fx"], 0, lens["cx"]], [0, lens["fy"], lens["cy"]], [0, 0, 1]])
    pixels = np.argwhere(mask)[:, None, ::-1].astype(float)
    rays = cv2.undistortPoints(pixels, matrix, np.array(lens.get("distortion", [0.0] * 4)))[:, 0]
    in_camera = np.column_stack([rays, np.ones(len(rays))]) * depth[mask][:, None] / DEPTH_SCALE
    rotation, _ = cv2.Rodrigues(np.array(camera["rvec"], float))
    return np.asarray((in_camera - camera["tvec"]) @ rotation, np.float64)


def write_sample(scene: Json, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(blitd.render(scene))) as tar:
        for member in tar:
            if file := tar.extractfile(member):
                (folder / Path(member.name).name).write_bytes(file.read())
    (folder / "scene.json").write_text(json.dumps(scene))
    notes = json.loads((folder / "annotations.json").read_text())
    ids, depth, boxes = (cv2.imread(str(folder / f"{name}.png"), cv2.IMREAD_UNCHANGED)
                         for name in ("id", "depth", "color"))
    for part in notes["objects"]:
        mask = ids == part["id"]
        cv2.imwrite(str(folder / f"{part['name']}.png"), mask.astype(np.uint8) * 255)
        np.savetxt(folder / f"{part['name']}.xyz", back_project(mask, depth, notes["camera"]), "%.4f")
        cv2.rectangle(boxes, part["box"]["min"], [edge - 1 for edge in part["box"]["max"]], (0, 0, 0, 255))
    cv2.imwrite(str(folder / "boxes.png"), boxes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write a folder for each sample")
    parser.add_argument("--model", type=Path, help="the part to scatter, in place of plain shapes")
    parser.add_argument("--samples", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    model = blitd.upload_model(options.model)[0] if options.model else None
    dice = random.Random(options.seed)
    for number in range(options.samples):
        write_sample(random_scene(dice, model), options.folder / f"{number:04}")


if __name__ == "__main__":
    main()
