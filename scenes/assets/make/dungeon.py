"""A dungeon drawn from above, and the image of its walls."""
import random
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from .drawing import Canvas, noise, save

# Rock, floor, pillar, carpet, water, barrel, chest, brazier and stairs.
PLAN = """
################################
#######################b....cc.#
#ss....b###############........#
#ss.....###*........*##..o..o..#
#.........................~~...#
#.......###..o..o..o.##..o~~o..#
#bb....c###..........##........#
###..######==========##*......*#
###..######==========......#####
###..######..........####..#####
#*.....*###..o..o..o.####..#####
#..~~~..###..........##.......b#
#..~~~...............##..o..o..#
#..~~~.....*........*##........#
#.......######..#######..o..o..#
#c....bb######...............ss#
##############b.......#c.....ss#
################################
""".strip("\n").split("\n")
TILE = 30


def shade(color: tuple[int, int, int], chance: random.Random) -> tuple[int, ...]:
    factor = chance.uniform(0.88, 1.1)
    return tuple(round(channel * factor) for channel in color)


def draw_ground(canvas: Canvas, kind: str, x: float, y: float, chance: random.Random) -> None:
    if kind == "~":
        canvas.rect((x, y, x + TILE, y + TILE), "#2f8496")
        for left, top in ((x + chance.randrange(3, 16), y + offset) for offset in (8, 21)):
            canvas.line((left, top, left + 4, top - 2, left + 8, top, left + 12, top - 2), "#7cc8cf", 1)
    elif kind == "=":
        canvas.rect((x, y, x + TILE, y + TILE), "#96282b")
        edge = y + (4 if y // TILE % 2 else TILE - 4)
        canvas.line((x, edge, x + TILE, edge), "#dcae54", 2)
        canvas.polygon((x + 15, y + 9, x + 21, y + 15, x + 15, y + 21, x + 9, y + 15), "#b8473a")
    elif kind == "s":
        for step in range(0, TILE, 6):
            canvas.rect((x, y + step, x + TILE, y + step + 4.5), shade((150, 138, 120), chance))
    else:
        across, down = chance.choice([(1, 1), (1, 1), (2, 1), (1, 2), (2, 2)])
        width, height = TILE / across, TILE / down
        for left, top in ((x + i * width, y + k * height) for i in range(across) for k in range(down)):
            canvas.rect((left + 0.7, top + 0.7, left + width - 0.7, top + height - 0.7),
                        shade((190, 168, 134), chance), 2)


def draw_standing(canvas: Canvas, kind: str, x: float, y: float, chance: random.Random) -> None:
    """(x, y) is the middle of the tile."""
    rings = {"o": [(11, "#3a3940"), (9.5, "#8d8c96"), (6, "#a9a8b1")],
             "b": [(11, "#35261b"), (9.5, "#94633a"), (7, "#4b3626"), (6, "#a87545")],
             "*": [(10, "#2c2623"), (7.5, "#d9531c"), (5, "#ffab32"), (2.5, "#fff0b3")]}
    for radius, color in rings.get(kind, []):
        canvas.circle(x, y, radius, color)
    if kind == "c":
        canvas.rect((x - 12, y - 8, x + 12, y + 8), "#84502a", 2, "#2f1f14")
        for left in (-8, 5):
            canvas.rect((x + left, y - 8, x + left + 3, y + 8), "#e7bd52")
    if kind == "#":
        canvas.rect((x - 15, y - 15, x + 15, y + 15), "#25242b")
        for top in (-15, -5, 5):
            joint = chance.randrange(-6, 7)
            for left, right in ((-15, joint), (joint, 15)):
                canvas.rect((x + left + 0.6, y + top + 0.6, x + right - 0.6, y + top + 9.4),
                            shade((92, 91, 104), chance), 2)


def make(folder: Path) -> None:
    chance = random.Random(1)
    width, height = len(PLAN[0]) * TILE, len(PLAN) * TILE
    ground, standing = Canvas(width, height, "#54483c"), Canvas(width, height, "#00000000")
    walls = Canvas(width, height, "white")
    across, down = np.meshgrid(np.arange(width), np.arange(height))
    pillars = []
    firelight = np.zeros((height, width))
    for x, y, kind in ((c * TILE, r * TILE, k) for r, line in enumerate(PLAN) for c, k in enumerate(line)):
        draw_ground(ground, kind, x, y, chance)
        draw_standing(standing, kind, x + 15, y + 15, chance)
        if kind != "#":  # sight reaches a little way into the masonry, so that the walls show
            walls.rect((x - 11, y - 11, x + TILE + 11, y + TILE + 11), "black")
        if kind == "o":
            pillars.append((x + 15, y + 15))
        if kind == "*":
            firelight += np.exp(-np.hypot(across - x - 15, down - y - 15) / 38)

    cover = standing.image().getchannel("A")
    shadow = np.array(cover.filter(ImageFilter.GaussianBlur(6)))[..., None] / 255
    floor = ground.pixels()[..., :3] * (1 - 0.85 * shadow) + firelight[..., None] * (150, 75, 5)
    alpha = np.array(cover)[..., None] / 255
    picture = floor * (1 - alpha) + standing.pixels()[..., :3] * alpha
    save(picture * (1 + 0.05 * noise(width, height, 1, 0.9))[..., None], folder / "dungeon.jpg")
    for x, y in pillars:
        walls.circle(x, y, 7, "white")
    walls.image().convert("1", dither=Image.Dither.NONE).save(folder / "dungeon-walls.png")

    token = Canvas(64, 64, "#ffffff00")
    for radius, color in [(31, "#14161c"), (28, "#f6f1e4"), (23, "#2467d6")]:
        token.circle(32, 32, radius, color)
    token.polygon((32, 12, 36, 18, 36, 38, 28, 38, 28, 18), "white")
    token.rect((22, 38, 42, 42), "#f3c552", 2)
    token.rect((30, 42, 34, 51), "#f3c552", 2)
    save(token.pixels(), folder / "token.png")
