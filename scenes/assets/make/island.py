"""A strategy game's island of hexagons, its height map, and the pieces that stand on it."""
import random
from pathlib import Path

import numpy as np

from .drawing import save
from .modelling import Model, Paint, Parts, ball, box, gable, lathe, save_parts

# Sand, grass, forest, wheat, village, hill and mountain. Odd rows are shifted half a tile to the right.
TILES = """
      ..ff.     ..ff.
   ..gfffffg...gffff..
  .gfffgghMMhggggfffg.
 .gffggggghMMhggggggf.
 .ffggwwgggMMhgggggggg.
.gfggvwwggghMggggggvg.
 .ggggvggggghggfggwwg.
 .gggggggfgggggffggwg.
.ggggggggffgggggfggg.
.gfggggggggggMhggggf.
 .ffgwwggg.gghMMhgff.
 .ffggwvg. .gghMhfff.
  .fffggg.  .ggfff..
   ..ff..    ..gf.
     ..        ..
""".strip("\n").split("\n")
HALF_WIDTH, HALF_DEPTH, TALLEST = 24, 16, 4  # the height map's bounds and its white
LEVELS = {".": 0.18, "h": 0.95, "M": 1.1}
LOWLAND, PEAK = 0.45, 2.5
TOPS = {".": ["#ecd9a0", "#e6cf92"], "g": ["#8fc45a", "#86bc54", "#9bcb62"], "f": ["#6aa84c", "#62a048"],
        "w": ["#e2b94c"], "v": ["#a3c668"], "h": ["#a9b56a", "#9fb068"], "M": ["#8f958f"]}
STONE, WOOD, TEAM = Paint("#d9d4c7"), Paint("#6b4a32"), Paint("#2f6fe0", 0.5, name="team")


def tile(top: str, height: float) -> Parts:
    return [(lathe([(1, -0.5), (1, height - 0.07)], 6), Paint("#9a7850")),
            (lathe([(1, height - 0.07), (0.93, height), (0, height)], 6), Paint(top))]


def pine(color: str) -> Parts:
    tiers = [(0, 0.18), (0.34, 0.18), (0.14, 0.55), (0.26, 0.53), (0.08, 0.86), (0.16, 0.84), (0, 1.2)]
    return [(lathe([(0.06, 0), (0.05, 0.2)], 5), WOOD), (lathe(tiers, 7), Paint(color))]


def mountain() -> Parts:
    shoulder = lathe([(0.6, 0), (0, 1.2)], 5)
    return [(lathe([(1.1, -0.1), (0.7, 0.9), (0.38, 1.65)], 5), Paint("#a9a9ad")),
            (shoulder.at((0.5, 0, 0.3)), Paint("#94959c")),
            (lathe([(0.38, 1.65), (0, PEAK)], 5), Paint("#f6f8fb"))]


def cottage() -> Parts:
    return [(box((0, 0.18, 0), (0.46, 0.36, 0.62)), Paint("#f3ead6")),
            (gable((0, 0.36, 0), (0.6, 0.3, 0.72)), Paint("#c2603c")),
            (box((0, 0.11, 0.31), (0.13, 0.22, 0.02)), WOOD),
            (box((0.12, 0.6, -0.15), (0.08, 0.2, 0.08)), STONE)]


def crops() -> Parts:
    return [(gable((x, 0, 0), (0.2, 0.14, 1.6 - abs(x))), Paint("#f0cd62"))
            for x in np.linspace(-0.6, 0.6, 6)]


def flag(x: float, y: float, z: float) -> Parts:
    return [(box((x, y + 0.4, z), (0.03, 0.8, 0.03)), WOOD),
            (box((x + 0.2, y + 0.66, z), (0.4, 0.24, 0.02)), TEAM)]


def castle() -> Parts:
    turret = lathe([(0.3, 0), (0.26, 1), (0.33, 1.08), (0.33, 1.2), (0, 1.2)], 10)
    roof = lathe([(0, 1.2), (0.39, 1.2), (0, 1.85)], 10)
    parts = [(box((0, 0.38, 0), (1.7, 0.76, 1.7)), STONE), (box((0, 0.25, 0.85), (0.4, 0.5, 0.04)), WOOD)]
    for x, z, size in [(-0.8, -0.8, 1), (0.8, -0.8, 1), (-0.8, 0.8, 1), (0.8, 0.8, 1), (0, 0, 1.55)]:
        parts += [(turret.at((x, 0, z), size), STONE), (roof.at((x, 0, z), size), TEAM)]
    return parts + flag(0, 2.7, 0)


def pawn() -> Parts:
    body = [(0, 0), (0.36, 0), (0.37, 0.08), (0.3, 0.14), (0.2, 0.4), (0.15, 0.7), (0.24, 0.76), (0, 0.8)]
    return [(lathe(body, 20, True), TEAM), (ball(16, True).at((0, 0.96, 0), 0.22), TEAM),
            (box((0.33, 0.45, 0), (0.03, 0.9, 0.03)), WOOD), *flag(0.33, 0.9, 0)]


def make(folder: Path) -> None:
    chance, model = random.Random(4), Model()
    tiles = {kind: [model.mesh(tile(top, LEVELS.get(kind, LOWLAND))) for top in tops]
             for kind, tops in TOPS.items()}
    pines = [model.mesh(pine(color)) for color in ("#2f7547", "#3b8a4e", "#27663f")]
    peak, house, field = model.mesh(mountain()), model.mesh(cottage()), model.mesh(crops())
    shallows = model.mesh([(lathe([(2, 0.01), (0, 0.01)], 6), Paint("#5cc2d0", 0.4))])
    across, down = np.meshgrid(np.arange(-HALF_WIDTH, HALF_WIDTH, 1 / 8) + 1 / 16,
                               np.arange(-HALF_DEPTH, HALF_DEPTH, 1 / 8) + 1 / 16)
    heights = np.zeros_like(across)

    for row, column, kind in ((r, c, k) for r, line in enumerate(TILES)
                              for c, k in enumerate(line) if k != " "):
        x, y, z = (column - 11 + row % 2 / 2) * 3 ** 0.5, LEVELS.get(kind, LOWLAND), (row - 7) * 1.5
        model.place(chance.choice(tiles[kind]), (x, 0, z))
        sideways = abs(across - x)
        reach = np.maximum(sideways, sideways / 2 + abs(down - z) * 0.866) / 0.866  # 1 on the hexagon's edge
        heights = np.where(reach <= 1.01, y + (kind == "M") * PEAK * (1 - reach), heights)
        if kind == ".":
            model.place(shallows, (x, 0, z))
        if kind in "Mw":
            model.place(peak if kind == "M" else field, (x, y, z), chance.randrange(6) * 60,
                        chance.uniform(0.85, 1.15) if kind == "M" else None)
        count = {"f": 3, "v": 2, "h": 1}.get(kind, 0)
        for spot in 0.48 * np.exp(2j * np.pi * (np.arange(count) / max(count, 1) + chance.random())):
            model.place(house if kind == "v" else chance.choice(pines), (x + spot.real, y, z + spot.imag),
                        chance.uniform(0, 180) if kind == "v" else 0, chance.uniform(0.9, 1.35))

    model.save(folder / "island.glb")
    save(heights / TALLEST * 255, folder / "island-heights.png")
    save_parts(castle(), folder / "castle.glb")
    save_parts(pawn(), folder / "pawn.glb")
