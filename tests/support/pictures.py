"""Pictures to and from numpy arrays."""
import base64
import io

import numpy as np
from PIL import Image


def decode(file):
    """16-bit grey gives uint16 (height, width); anything else gives uint8 (height, width, 4)."""
    image = Image.open(io.BytesIO(file))
    if image.mode.startswith("I"):
        return np.array(image).astype(np.uint16)
    return np.array(image.convert("RGBA"))


def encode(pixels, format="PNG", **options):
    """Takes rows of grey, RGB or RGBA values in 0..255, or a uint16 array of grey."""
    pixels = np.asarray(pixels)
    file = io.BytesIO()
    image = Image.fromarray(pixels if pixels.dtype == np.uint16 else pixels.astype(np.uint8))
    image.save(file, format, **options)
    return file.getvalue()


def data_uri(file, media_type="application/octet-stream"):
    return f"data:{media_type};base64,{base64.b64encode(file).decode()}"


def png_uri(pixels):
    return data_uri(encode(pixels), "image/png")


def difference(a, b):
    """For each pixel, the largest difference in any channel."""
    assert a.shape == b.shape
    return np.abs(np.atleast_3d(a).astype(int) - np.atleast_3d(b).astype(int)).max(axis=2)


def srgb_to_linear(encoded):
    """Both in 0..1."""
    encoded = np.asarray(encoded, float)
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(light):
    light = np.clip(np.asarray(light, float), 0, 1)
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
