"""The benchmark's scenes, and how they move from frame to frame."""
import io
import json
import math
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

Json = dict[str, Any]


def turned(vector: list[float], degrees: float) -> list[float]:
    """About the Y axis."""
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    x, y, z = vector
    return [x * cosine + z * sine, y, z * cosine - x * sine]


@dataclass(frozen=True)
class Scene:
    name: str
    description: Json

    @staticmethod
    def read(path: Path) -> "Scene":
        return Scene(path.stem, json.loads(path.read_text()))

    def pose(self, index: int) -> Json:
        """The camera and the light sway around their places. No two frames have the same angles."""
        camera = self.description["camera"]
        offset = [eye - target for eye, target in zip(camera["position"], camera["target"])]
        swung = turned(offset, 12 * math.sin(0.7 * index))
        light_angle = 20 * math.sin(0.4 * index)
        suns = [light for light in self.description.get("lights", []) if light["type"] == "directional"]
        return {"position": [target + step for target, step in zip(camera["target"], swung)],
                "sun": turned(suns[0]["direction"], light_angle) if suns else None,
                "rotation": light_angle}

    def at(self, index: int) -> Json:
        """The whole request for that frame."""
        pose = self.pose(index)
        moved = dict(self.description)
        moved["camera"] = {**moved["camera"], "position": pose["position"]}
        if pose["sun"]:
            moved["lights"] = [{**light, "direction": pose["sun"]} if "direction" in light else light
                               for light in moved["lights"]]
        if "environment" in moved:
            moved["environment"] = {**moved["environment"], "rotation": pose["rotation"]}
        return moved

    def but(self, name: str, **keys: object) -> "Scene":
        return Scene(name, {**self.description, **keys})


SUNLIGHT = [{"type": "ambient", "intensity": 0.2}, {"type": "directional", "direction": [-8, -14, -6]}]

SIMPLE = Scene("simple", {
    "output": {"width": 1280, "height": 720},
    "camera": {"position": [4, 3, 6], "target": [0, 0.5, 0], "tone_mapping": "none"},
    "background": {"color": "#c8d0d8"},
    "lights": SUNLIGHT,
    "objects": [{"shape": "plane", "scale": 60, "material": {"color": "#6b7a5e"}},
                {"shape": "box", "position": [0, 0.5, 0], "material": {"color": "#c0392b"}}],
    "effects": [{"type": "fog", "color": "#c8d0d8", "start": 5, "end": 25}],
})

TINY = Scene("tiny", {
    "output": {"width": 64, "height": 64},
    "camera": {"position": [1.4, 1, 2.45], "target": [0, 0, 0]},
    "objects": [{"shape": "box"}],
})


def grid(side: int, spacing: float) -> list[tuple[float, float]]:
    steps = [(index - (side - 1) / 2) * spacing for index in range(side)]
    return [(x, z) for z in steps for x in steps]


# Little but a floor, so that what decals add shows in full.
OPEN_GROUND = SIMPLE.but(
    "open-ground", effects=[], camera={"position": [0, 9, 12], "target": [0, 0, 0]},
    objects=[SIMPLE.description["objects"][0],
             {"shape": "box", "instances": [{"position": [x, 0.5, z - 2]} for x, z in grid(4, 4)]}])


def scorch_mark() -> bytes:
    radius = np.hypot(*(np.indices((64, 64)) - 31.5)) / 32
    pixels = np.dstack([np.full((64, 64, 3), 30), 255 * np.clip(2 - 2 * radius, 0, 1)])
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


def scattered_decals(count: int, texture: str) -> list[Json]:
    """Half a metre wide, all over the ground in view."""
    dice = random.Random(1)
    return [{"texture": texture, "position": [dice.uniform(-9, 9), 0, dice.uniform(-12, 5)],
             "scale": 0.5, "rotation": [0, dice.uniform(0, 360), 0]} for _ in range(count)]


def write_sky(path: Path, width: int = 1024) -> None:
    """A blue sky with a sun over brown ground, as an uncompressed Radiance file."""
    height = width // 2
    rows = []
    for y in range(height):
        haze = 2 * y / height
        rows.append(bytearray([round(70 + 130 * haze), round(120 + 100 * haze), 240, 128] if haze < 1
                              else [150, 125, 100, 127]) * width)
    for row in rows[height // 4:height // 4 + 8]:
        row[4 * (width * 2 // 3):4 * (width * 2 // 3 + 10)] = bytes([255, 235, 200, 137]) * 10
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n"
    path.write_bytes(header.encode() + b"".join(rows))


def own_scenes(assets: Path) -> list[Scene]:
    """Four scenes that need no files but the one that this writes into `assets`."""
    shapes = ["box", "sphere", "cylinder", "cone"]
    colors = ["#c0392b", "#e6a23c", "#3a7ca5", "#5b9a68", "#ddd"]
    pieces = [{"shape": shapes[index % 4], "position": [x, 0.6, z], "scale": 1.2,
               "material": {"color": colors[index % 5]}} for index, (x, z) in enumerate(grid(9, 2.4))]
    fog = {"type": "fog", "color": "#c8d0d8", "start": 10, "end": 45}
    yard = SIMPLE.but("yard", objects=[SIMPLE.description["objects"][0], *pieces], effects=[fog],
                      camera={"position": [3, 8, 16], "target": [0, 0, 0], "tone_mapping": "none"})

    write_sky(assets / "sky.hdr")
    still_life = Scene("still-life", {
        "output": {"width": 1024, "height": 1024},
        "camera": {"position": [1.6, 1.6, 3], "target": [0, 0.4, 0]},
        "environment": {"image": "sky.hdr"},
        "objects": [
            {"shape": "cylinder", "scale": [2, 0.2, 2], "material": {"color": "#444", "roughness": 0.7}},
            {"shape": "sphere", "position": [-0.4, 0.5, 0], "scale": 0.8,
             "material": {"color": "#fc8", "metallic": 1, "roughness": 0.25}},
            {"shape": "torus", "position": [0.5, 0.6, 0], "rotation": [90, 0, 0],
             "material": {"color": "#c22"}},
        ],
    })
    return [yard,
            yard.but("yard-effects", output={"width": 1280, "height": 720, "antialias": "fxaa"},
                     effects=[fog, {"type": "bloom"}, {"type": "vignette"}]),
            still_life, still_life.but("icon", output={"width": 256, "height": 256})]
