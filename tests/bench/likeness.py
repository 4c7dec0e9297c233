"""Whether two renderers drew the same picture, short of how each samples edges and filters light."""
import io
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
from PIL import Image

BLOCK = 8
MAX_MEAN_LEVELS = 6.0
UNLIKE_LEVELS = 32
MAX_UNLIKE_SHARE = 0.02


@dataclass(frozen=True)
class Difference:
    mean_levels: float  # of 255, in each block's worst channel
    unlike_share: float  # of the blocks

    @property
    def is_same_picture(self) -> bool:
        return self.mean_levels <= MAX_MEAN_LEVELS and self.unlike_share <= MAX_UNLIKE_SHARE


def blocks(png: bytes) -> npt.NDArray[np.float64]:
    """Premultiplied RGBA, averaged over blocks of pixels."""
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA").convert("RGBa").reduce(BLOCK), np.float64)


def difference(png: bytes, other_png: bytes) -> Difference:
    """Blocks that are empty in both do not count, or a small object could differ unnoticed."""
    ours, theirs = blocks(png), blocks(other_png)
    covered = (ours[..., 3] > 0) | (theirs[..., 3] > 0)
    if not covered.any():
        return Difference(255, 1)
    levels = np.abs(ours - theirs).max(axis=2)[covered]
    return Difference(float(levels.mean()), float((levels > UNLIKE_LEVELS).mean()))
