"""Brick and concrete, and the posters, paint and soot that decals put on them."""
from pathlib import Path

import numpy as np

from .drawing import Canvas, noise, save
from .modelling import Array


def bricks() -> Array:
    across, down = np.meshgrid(np.arange(384), np.arange(384))
    row = down // 24
    shifted = (across + row % 2 * 32) % 384
    tone = np.random.default_rng(1).normal(size=(16, 6))[row, shifted // 64]
    edge = np.minimum(31.5 - abs(shifted % 64 - 31.5), 11.5 - abs(down % 24 - 11.5)) + 0.3 * noise(384, 384,
                                                                                                   2, 0.7)
    face = (edge - 0.8).clip(0, 1)[..., None]
    brick = np.array([150, 92, 74]) + tone[..., None] * (14, 9, 6)
    grime = 1 + 0.06 * noise(384, 384, 3, 0.8)[..., None]
    return np.asarray((brick * face + np.array([168, 158, 146]) * (1 - face)) * grime)


def worn(canvas: Canvas, seed: int, wear: float) -> Array:
    """Frays the edges and scuffs the print."""
    pixels = canvas.pixels()
    width, height = canvas.size
    across, down = np.meshgrid(np.arange(width), np.arange(height))
    edge = np.minimum(np.minimum(across, width - 1 - across), np.minimum(down, height - 1 - down))
    pixels[..., 3] *= (edge - 3 + wear * noise(width, height, seed, 1.4)).clip(0, 1)
    pixels[..., :3] *= 1 + 0.03 * noise(width, height, seed + 1, 1.3)[..., None]
    return pixels


def jazz_poster() -> Array:
    canvas = Canvas(256, 360, "#14284b")
    for radius, color in [(104, "#f2b632"), (82, "#e8622c"), (58, "#14284b"), (20, "#f6ecd4"),
                          (4, "#14284b")]:
        canvas.circle(128, 132, radius, color)
    canvas.text(128, 300, "JAZZ", 72, "#f6ecd4", "Sans-Bold", "ms")
    canvas.text(128, 332, "UNDER THE STAIRS", 19, "#f2b632", "SansCondensed-Bold", "ms")
    return worn(canvas, 4, 2)


def travel_poster() -> Array:
    canvas = Canvas(256, 360, "#f4e7c8")
    canvas.rect((18, 18, 238, 280), "#ef8f6a")
    canvas.circle(165, 95, 42, "#fbe3a1")
    canvas.polygon((18, 230, 95, 90, 150, 185, 185, 145, 238, 225, 238, 280, 18, 280), "#2c5f6f")
    canvas.polygon((95, 90, 120, 133, 102, 126, 92, 146, 83, 128, 69, 137), "#f8f3e6")
    canvas.polygon((18, 255, 90, 215, 160, 250, 238, 232, 238, 280, 18, 280), "#173c48")
    canvas.text(128, 328, "GO NORTH", 35, "#173c48", "Serif-Bold", "ms")
    return worn(canvas, 6, 3)


def painted_arrow() -> Array:
    canvas = Canvas(128, 384, "#ffffff00")
    canvas.polygon((64, 6, 124, 96, 86, 96, 86, 378, 42, 378, 42, 96, 4, 96), "white")
    pixels = canvas.pixels()
    pixels[..., :3] = 255
    pixels[..., 3] *= (2.6 + 1.5 * noise(128, 384, 8, 0.8)).clip(0, 1)
    return pixels


def scorch() -> Array:
    across, down = np.meshgrid(np.linspace(-1, 1, 256), np.linspace(-1, 1, 256))
    radius, turn = np.hypot(across, down), np.arctan2(down, across) / (2 * np.pi) + 0.5
    rays = noise(360, 1, 9, 0.45)[0][(turn * 359).astype(int)]
    soot = (1.5 - radius * (1.85 + 0.2 * rays) + 0.14 * noise(256, 256, 10)).clip(0, 1)
    return np.dstack([np.full((256, 256, 3), (16, 13, 12)),
                      253 * soot * (2 - soot) * ((1 - radius) * 6).clip(0, 1)])


def make(folder: Path) -> None:
    save(bricks(), folder / "bricks.jpg")
    save((1 + 0.035 * noise(256, 256, 11, 0.75))[..., None] * np.array([196, 192, 184]),
         folder / "concrete.jpg")
    save(jazz_poster(), folder / "poster-jazz.webp")
    save(travel_poster(), folder / "poster-north.webp")
    save(painted_arrow(), folder / "arrow.png")
    save(scorch(), folder / "scorch.png")
