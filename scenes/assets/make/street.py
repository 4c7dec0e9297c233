"""A street of town houses that runs along -Z."""
import random
from pathlib import Path

import numpy as np

from .modelling import Model, Paint, Parts, Solid, ball, box, gable, lathe, pane, tube

TRIM, IRON = Paint("#efe9dd"), Paint("#1d2326", 0.5)
GLASS, LIT = Paint("#26323c", 0.15), Paint("#ffc46b", glow=1)
FRONTS = ["#bd5238", "#e6bd74", "#4b7f88", "#b06a48", "#ddd3bf", "#8a433a"]
PLOT = 6.5


def house(color: str, floors: int, chance: random.Random) -> Parts:
    """Its front is at z = 0 and faces +Z."""
    height, wall = floors * 3 + 0.8, Paint(color)
    parts = [(box((0, height / 2, -4), (PLOT, height, 8)), wall),
             (gable((0, height, -4), (PLOT, 3, 8)), wall),
             (gable((0, height + 0.2, -4.3), (PLOT + 0.3, 3.1, 8.2)), Paint("#3a3d42")),
             (box((0, height, 0.05), (PLOT, 0.25, 0.4)), TRIM), (box((0, 3.45, 0), (PLOT, 0.18, 0.2)), TRIM),
             (box((0, 0.35, 0), (PLOT, 0.7, 0.1)), Paint("#6f6d69")),
             (box((-2, 1.45, 0), (1.5, 2.9, 0.2)), TRIM),
             (box((-2, 1.35, 0), (1.1, 2.5, 0.24)), Paint("#21382f")),
             (box((-2, 0.15, 0.3), (1.8, 0.3, 0.7)), Paint("#6f6d69"))]
    windows = [(x, 2 + 3 * floor) for x in (-2, 0, 2) for floor in range(floors)][1:] + [(0, height + 1.15)]
    for x, y in windows:
        parts += [(pane((x, y, 0.04), (1.3, 1.8)), TRIM), (box((x, y - 0.92, 0), (1.5, 0.1, 0.35)), TRIM)]
        glass = LIT if chance.random() < 0.2 else GLASS
        parts += [(pane((x + side, y, 0.06), (0.5, 1.56)), glass) for side in (-0.29, 0.29)]
    return parts


def lamp() -> Parts:
    post = [(0.17, 0), (0.15, 0.7), (0.07, 0.9), (0.05, 3.5), (0.16, 3.65), (0, 3.65)]
    return [(lathe(post, 8), IRON), (lathe([(0.14, 3.65), (0.26, 4.15)], 6), Paint("#ffe2a8", glow=1)),
            (lathe([(0, 4.15), (0.34, 4.15), (0.07, 4.4), (0, 4.65)], 6), IRON)]


def tree(color: str, chance: random.Random) -> Parts:
    bark = Paint("#40332a")
    parts = [(lathe([(0.22, 0), (0.15, 1), (0.11, 4)], 7), bark)]
    for turn in range(7):
        spread = 1.3 - turn / 6
        x, y, z = np.sin(turn * 2.4) * spread, 4 + turn * 0.36, np.cos(turn * 2.4) * spread
        branch = np.array([(0, 2.2, 0, 0.08), (x / 2, 3, z / 2, 0.07), (x, y, z, 0.04)])
        crown = ball(7).at((x, y, z), chance.uniform(0.85, 1.2), chance.uniform(0, 90), chance.uniform(0, 90))
        parts += [(tube(branch, (1, 0, 0), 3), bark), (crown, Paint(color))]
    return parts


def tapered(solid: Solid, share: tuple[float, float]) -> Solid:
    """Narrows its top in x and z."""
    top = solid.positions[:, 1] > solid.positions[:, 1].mean()
    solid.positions[top] *= (share[0], 1, share[1])
    return solid


def car(color: str) -> Parts:
    body = Paint(color, 0.3)
    wheel = lathe([(0, -0.11), (0.33, -0.11), (0.33, 0.11), (0, 0.11)], 14)
    parts = [(tapered(box((0, 0.6, 0), (1.7, 0.6, 3.9)), (0.95, 0.96)), body),
             (tapered(box((0, 1.15, 0), (1.56, 0.5, 2.3)), (0.84, 0.66)).at((0, 0, 0.2)), GLASS),
             (box((0, 1.42, 0.2), (1.36, 0.06, 1.6)), body), (box((0, 0.38, 0), (1.74, 0.14, 4.04)), IRON),
             (box((0, 0.6, 1.93), (0.45, 0.12, 0.04)), TRIM)]
    for side in (-1, 1):
        parts += [(wheel.at((side * 0.78, 0.33, z), yaw=90, pitch=90), IRON) for z in (-1.25, 1.25)]
        parts += [(box((side * 0.6, 0.73, 1.9), (0.32, 0.13, 0.06)), Paint("#ff2a1a", glow=0.8)),
                  (box((side * 0.58, 0.7, -1.9), (0.32, 0.16, 0.06)), Paint("#fff6dc", glow=1))]
    return parts


def road() -> Parts:
    paint = Paint("#f2efe6")
    parts = [(box((0, -0.1, -70), (9, 0.2, 170)), Paint("#565a61", 0.7))]
    for side in (-1, 1):
        parts += [(box((side * 6.7, 0, -70), (4, 0.26, 170)), Paint("#b5aea1")),
                  (box((side * 4.6, 0, -70), (0.25, 0.3, 170)), Paint("#d5d0c6"))]
    parts += [(box((0, 0, -z), (0.14, 0.01, 2.5)), paint) for z in range(6, 120, 6)]
    return parts + [(box((x, 0, 0), (0.55, 0.01, 3.2)), paint) for x in np.linspace(-3.6, 3.6, 7)]


def make(folder: Path) -> None:
    chance, model = random.Random(2), Model()
    model.place(model.mesh(road()))
    houses = [model.mesh(house(color, 3 + index % 2, chance)) for index, color in enumerate(FRONTS)]
    trees = [model.mesh(tree(color, chance)) for color in ("#ec922c", "#dd5f22", "#efbc3c")]
    post = model.mesh(lamp())
    for side in (-1, 1):
        for plot in range(18):
            z = 6 - plot * PLOT
            model.place(houses[(plot * side + side) % len(houses)], (side * 8.4, 0.1, z), -90 * side)
            if plot % 2 == (side > 0):
                model.place(post, (side * 5.1, 0.1, z - 2))
            elif z < -3:  # a nearer one would hang into the example's frame
                model.place(chance.choice(trees), (side * 5.6, 0.1, z - 2), chance.uniform(0, 360))
    for color, x, z, yaw in [("#b3261e", 3.3, -7, 0), ("#2d4f73", 3.3, -17, 0), ("#d8d2c0", -3.3, -13, 180),
                             ("#24292b", -1.6, -34, 180)]:
        model.place(model.mesh(car(color)), (x, 0, z), yaw)
    model.save(folder / "street.glb")
