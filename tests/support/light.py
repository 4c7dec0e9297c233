"""Environments as numpy arrays, and what a path tracer would see under them."""
import numpy as np


def radiance_file(light):
    """Rows of linear RGB as an uncompressed Radiance file."""
    light = np.asarray(light, float)
    _, exponents = np.frexp(light.max(axis=2, keepdims=True) * 1.004)
    mantissas = np.floor(np.ldexp(light, 8 - exponents))
    pixels = np.dstack([mantissas, np.where(mantissas.any(axis=2, keepdims=True), exponents + 128, 0)])
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {light.shape[0]} +X {light.shape[1]}\n"
    return header.encode() + pixels.astype(np.uint8).tobytes()


def texel_directions(width):
    """The direction and the solid angle of each texel of an equirectangular picture."""
    step = 2 * np.pi / width
    polar, azimuth = np.meshgrid((np.arange(width // 2) + 0.5) * step,
                                 (np.arange(width) + 0.5) * step - np.pi, indexing="ij")
    ring = np.sin(polar)
    return np.stack([ring * np.cos(azimuth), np.cos(polar), ring * np.sin(azimuth)], -1), ring * step * step


def lambert(light, normals):
    """The radiance of a white matte surface at each of the normals."""
    directions, areas = texel_directions(light.shape[1])
    cosines = np.maximum(normals @ directions.reshape(-1, 3).T, 0)
    return (cosines * areas.ravel()) @ light.reshape(-1, 3) / np.pi


def white_metal(light, normals, view, roughness):
    """Height-correlated GGX, scaled up so that it loses no energy."""
    directions, areas = texel_directions(light.shape[1])
    directions = directions.reshape(-1, 3)
    halves = (directions + view) / np.linalg.norm(directions + view, axis=1, keepdims=True)
    n_l, n_v, n_h = np.maximum(normals @ directions.T, 0), (normals @ view)[:, None], normals @ halves.T
    a2 = roughness ** 4
    visibility = 1 / (n_l * np.sqrt(n_v ** 2 * (1 - a2) + a2) + n_v * np.sqrt(n_l ** 2 * (1 - a2) + a2))
    weights = visibility * n_l * areas.ravel() / (n_h ** 2 * (a2 - 1) + 1) ** 2
    return weights @ light.reshape(-1, 3) / weights.sum(axis=1, keepdims=True)
