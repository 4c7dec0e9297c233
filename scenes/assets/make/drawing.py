"""Smooth 2D drawing and noise."""
from pathlib import Path
from typing import Any, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .modelling import Array

Numbers = Sequence[float]


class Canvas:
    """Draws at three times the size, for Pillow does not antialias shapes."""

    def __init__(self, width: int, height: int, color: str) -> None:
        self.size = (width, height)
        self.large = Image.new("RGBA", (width * 3, height * 3), color)
        self.draw = ImageDraw.Draw(self.large)

    @staticmethod
    def _scaled(numbers: Numbers) -> list[int]:
        return [round(number * 3) for number in numbers]

    def rect(self, corners: Numbers, color: Any, radius: float = 0, outline: Any = None) -> None:
        self.draw.rounded_rectangle(self._scaled(corners), round(radius * 3), color, outline, 3)

    def circle(self, x: float, y: float, radius: float, color: Any) -> None:
        self.draw.ellipse(self._scaled([x - radius, y - radius, x + radius, y + radius]), color)

    def polygon(self, points: Numbers, color: Any) -> None:
        self.draw.polygon(self._scaled(points), color)

    def line(self, points: Numbers, color: Any, width: float) -> None:
        self.draw.line(self._scaled(points), color, round(width * 3), "curve")

    def text(self, x: float, y: float, words: str, size: int, color: str, face: str = "Sans",
             anchor: str = "ls") -> None:
        font = ImageFont.truetype(f"DejaVu{face}.ttf", size * 3)
        self.draw.text((x * 3, y * 3), words, color, font, anchor)

    def image(self) -> Any:
        return self.large.resize(self.size, Image.Resampling.BOX)

    def pixels(self) -> Array:
        return np.array(self.image(), float)


def noise(width: int, height: int, seed: int, falloff: float = 1.2, stretch: float = 1) -> Array:
    """Tiles, and has mean 0 and deviation 1. A greater falloff makes it smoother."""
    frequency = np.hypot(np.fft.fftfreq(width, 1)[None] * stretch, np.fft.fftfreq(height, 1)[:, None])
    frequency[0, 0] = np.inf
    white = np.random.default_rng(seed).normal(size=(height, width))
    field = np.fft.ifft2(np.fft.fft2(white) / frequency ** falloff).real
    return np.asarray(field / field.std())


def save(pixels: Array, path: Path) -> None:
    image = Image.fromarray(pixels.clip(0, 255).round().astype(np.uint8))
    if path.suffix == ".jpg":
        image = image.convert("RGB")
    image.save(path, optimize=True, quality=85)
