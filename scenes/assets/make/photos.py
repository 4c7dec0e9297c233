"""The "photos" of the AR scenes. blitd renders them, from each scene's own camera and lights."""
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from .drawing import Canvas, noise, save
from .modelling import Array, Paint, Solid, Vector, lathe, rounded, save_parts, tube

Objects = list[dict[str, Any]]


def wood() -> Array:
    plank = np.arange(1024)[:, None] // 128
    grain = noise(1024, 1024, 1, 0.9, stretch=30)
    rings = np.sin(7 * noise(1024, 1024, 2, 2, stretch=9) + plank * 2.1)
    tone = 1 + 0.05 * grain + 0.04 * rings + 0.05 * np.sin(plank * 4.7)
    tone[::128] *= 0.5
    return np.asarray(tone[..., None] ** np.array([1, 1.2, 1.5]) * (190, 142, 96))


def marker() -> Array:
    canvas = Canvas(400, 400, "#f4f2ec")
    for row in range(8):
        for column in range(row % 2, 8, 2):
            canvas.rect((40 + column * 40, 40 + row * 40, 80 + column * 40, 80 + row * 40), "#26262a")
    return canvas.pixels()


def table(work: Path) -> Objects:
    save(wood(), work / "wood.png")
    save(marker(), work / "marker.png")
    china = Paint("#f1ece2", 0.25)
    wall = [(0, 0), (3.7, 0), (4, 0), (4, 0.5), (4, 8.6), (4, 9), (3.6, 9), (3.6, 8.6), (3.6, 6)]
    handle = rounded([(3.8, 7.4, 0, 0.5), (7, 7.6, 0, 0.5), (7, 3, 0, 0.5), (3.8, 2.2, 0, 0.5)])
    save_parts([(lathe(rounded(wall, 2), 64, True), china), (tube(handle, (0, 0, 1), 16), china),
                (lathe([(3.7, 7.6), (0, 7.6)], 64), Paint("#5a2c10", 0.1))], work / "mug.glb")
    bowl = [(0, 0), (5, 0), (10, 2.5), (12, 6.5), (11.3, 6.5), (9.5, 3), (5, 1), (0, 1)]
    save_parts([(lathe(rounded(bowl), 64, True), Paint("#33383f", 0.5))], work / "bowl.glb")
    oranges = [{"position": place, "scale": 7.4}
               for place in ([-4, 5.3, 2], [3.5, 5.4, 3], [0.5, 5.5, -4], [0, 11, 0.4])]
    books = [{"position": [-0.33, 0.016 + 0.03 * level, -0.14], "rotation": [0, turn, 0], "children": [
        {"shape": "box", "scale": [0.215, 0.024, 0.146], "material": {"color": "#efe6d0", "roughness": 0.9}},
        {"shape": "box", "material": {"color": color, "roughness": 0.7}, "instances": [
            {"position": [0, y, 0], "scale": [0.225, 0.003, 0.155]} for y in (-0.0135, 0.0135)] + [
            {"position": [0, 0, 0.076], "scale": [0.225, 0.03, 0.004]}]}]}
        for level, (color, turn) in enumerate([("#27405e", 28), ("#a8402c", 40)])]
    return [
        {"shape": "plane", "scale": 4.8, "position": [0, -0.0005, 0],
         "material": {"texture": "wood.png", "texture_repeat": 4, "roughness": 0.5}},
        {"shape": "plane", "scale": 0.24, "material": {"texture": "marker.png", "roughness": 0.9}},
        {"model": "mug.glb", "scale": 0.01, "position": [0.155, 0, 0.085], "rotation": [0, 10, 0]},
        {"position": [0.17, 0, -0.31], "scale": 0.01, "children": [
            {"model": "bowl.glb"},
            {"shape": "sphere", "instances": oranges, "material": {"color": "#f28a16", "roughness": 0.45}}]},
        *books,
    ]


def head_distance(points: Array) -> Array:
    """To a shop's mannequin, in centimetres, that looks along +Z with its eyes at y = 0."""
    mirrored = np.concatenate([abs(points[..., :1]), points[..., 1:]], axis=-1)

    def egg(center: Vector, radii: Vector, lean: float = 0) -> Array:
        offset = mirrored - np.array(center)
        offset[..., 2] -= lean * offset[..., 1]
        scaled = np.linalg.norm(offset / np.array(radii), axis=-1)
        return np.asarray(scaled * (scaled - 1) / np.linalg.norm(offset / np.square(radii), axis=-1))

    def join(a: Array, b: Array, width: float) -> Array:
        return np.asarray(np.minimum(a, b) - np.maximum(width - abs(a - b), 0) ** 2 / (4 * width))

    head = join(egg((0, 2.6, -0.6), (7.1, 8, 9.2)), egg((0, -3.8, 2.8), (5.7, 7.2, 5.7), -0.12), 2)
    head = join(head, egg((0, -9.6, 6.1), (1.9, 1.6, 1.8)), 2.2)  # chin
    head = join(head, egg((3.7, -2.6, 5), (1.9, 1.7, 2.1)), 1.8)  # cheeks
    head = -join(-head, egg((3.2, 0.1, 9.3), (2.2, 1, 1.5)), 1.8)  # sockets
    head = join(head, egg((3.1, -0.2, 6.1), (1.7, 1, 1.35)), 0.5)  # eyelids
    head = join(head, egg((0, -2, 8.7), (0.7, 2.4, 1), -0.42), 1.1)  # nose
    head = join(head, egg((0.85, -3.8, 8.9), (0.75, 0.6, 0.8)), 0.6)
    lips = np.minimum(egg((0, -6.05, 8.1), (2, 0.48, 1.1)), egg((0, -6.85, 7.95), (1.7, 0.55, 1.1)))
    head = join(head, lips, 0.45)
    ear = -join(-egg((7.2, -1.8, -0.9), (0.8, 2.7, 1.6), -0.2), egg((8, -1.7, -0.7), (0.6, 1.7, 0.8), -0.2),
                0.5)
    neck = join(egg((0, -12, -1.8), (4.4, 13, 4.6), 0.14), egg((0, -25, -3), (19, 8, 9)), 5)
    return join(join(head, ear, 0.6), neck, 1.5)


def surface_net(step: float, lowest: float) -> Solid:
    """Puts a vertex in each cube of a lattice that the head's surface crosses, and joins neighbours."""
    axes = [np.arange(low, high, step) + 0.01 for low, high in ((-21, 21), (lowest, 12), (-14, 12))]
    lattice = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    inside = head_distance(lattice) < 0
    quads = []
    for axis in range(3):
        ahead, first, second = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        edges = np.argwhere((inside != np.roll(inside, -1, axis))[1:-1, 1:-1, 1:-1]) + 1
        corners = edges[:, None] - np.array([first + second, second, 0 * ahead, first])
        quads.append(np.where(inside[tuple(edges.T)][:, None, None], corners, corners[:, ::-1]))
    cubes, indices = np.unique(np.vstack(quads).reshape(-1, 3), axis=0, return_inverse=True)
    positions = lattice[tuple(cubes.T)] + step / 2
    for _ in range(3):  # slide each vertex onto the surface
        slope = np.stack([head_distance(positions + nudge) - head_distance(positions - nudge)
                          for nudge in np.eye(3) * 0.02], axis=-1) / 0.04
        positions -= slope * (head_distance(positions) / np.square(slope).sum(axis=-1))[:, None]
    return Solid(positions / 100, indices.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), True)


def mannequin(work: Path) -> Objects:
    save_parts([(surface_net(0.22, -27), Paint("#e4d3c1", 0.55))], work / "head.glb")
    across, down = np.meshgrid(np.linspace(-1, 1, 480), np.linspace(-0.6, 0.6, 270))
    glow = np.exp(-1.4 * np.hypot(across + 0.15, down + 0.1) ** 2)[..., None]
    save(np.array([34, 66, 76]) + glow * (72, 88, 84), work / "backdrop.png")
    return [{"model": "head.glb"}]


def photograph(example: Path, objects: Objects, work: Path, photo: Path, **keys: Any) -> None:
    scene = json.loads(example.read_text())
    shot = {key: scene[key] for key in ("camera", "lights", "environment")}
    shot["output"] = {"width": 960, "height": 540, "format": "jpeg", "quality": 88, "antialias": "ssaa"}
    (work / "shot.json").write_text(json.dumps({**shot, "objects": objects, **keys}))
    blitd = example.parents[1] / "build" / "blitd"
    subprocess.run([blitd, "render", work / "shot.json", "-o", photo], check=True)


def make(folder: Path) -> None:
    save_parts([(surface_net(0.6, -13), Paint("#ffffff"))],
               folder / "head.glb")  # as coarse as a face tracker's
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        photograph(folder.parent / "ar-table.json", table(work), work, folder / "table.jpg",
                   effects=[{"type": "ssao"}, {"type": "vignette"}])
        photograph(folder.parent / "ar-glasses.json", mannequin(work), work, folder / "mannequin.jpg",
                   background={"image": "backdrop.png"})
