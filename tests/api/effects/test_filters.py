"""The effects that read a pixel's neighbours, against their formulas."""
import numpy as np
import pytest

from support.effects import (HEIGHT, WIDTH, X, Y, assert_close, blocks, bytes_of, gaussian, light_of,
                             photo_scene, sample)

PHOTO = blocks(alpha=True)
LIGHT = light_of(PHOTO)
HALF_DIAGONAL = np.hypot(WIDTH, HEIGHT) / 2
DX, DY = X - WIDTH / 2, Y - HEIGHT / 2


@pytest.mark.parametrize("iterations, size", [(4, 1), (2, 0.74), (1, 6.5), (0, 1)])
def test_blur(render, iterations, size):
    taps = list(zip(range(-2, 3), [0.0545, 0.2442, 0.4026, 0.2442, 0.0545]))
    light = LIGHT
    for step in size * np.arange(1, iterations + 1):
        light = sum(weight * sample(light, X + tap * step, Y) for tap, weight in taps)
        light = sum(weight * sample(light, X, Y + tap * step) for tap, weight in taps)
    picture = render(photo_scene(PHOTO, {"type": "blur", "iterations": iterations, "size": size}))
    assert_close(picture, bytes_of(light), 2)


def test_blur_names_its_limit(server):
    errors = server.errors(photo_scene(PHOTO, {"type": "blur", "iterations": 65}))
    assert "--max-blur-iterations" in errors["/effects/0/iterations"]


def hard_edges():
    """White on black, where errors show most, with a line along the border for clamping to repeat."""
    photo = np.zeros((101, 163, 4), int)
    photo[..., 3] = photo[33:70, 41:90] = photo[:, -1] = photo[0, :60] = 255
    return photo


@pytest.mark.parametrize("iterations, size", [(3, 1), (2, 1.3), (64, 0.05)])
def test_blur_of_odd_sides_repeats_their_edges(render, iterations, size):
    photo = hard_edges()
    light, (y, x) = light_of(photo), np.indices(photo.shape[:2]) + 0.5
    taps = list(zip(range(-2, 3), [0.0545, 0.2442, 0.4026, 0.2442, 0.0545]))
    for step in size * np.arange(1, iterations + 1):
        light = sum(weight * sample(light, x + tap * step, y) for tap, weight in taps)
        light = sum(weight * sample(light, x, y + tap * step) for tap, weight in taps)
    picture = render(photo_scene(photo, {"type": "blur", "iterations": iterations, "size": size}))
    assert_close(picture, bytes_of(light), 1)


@pytest.mark.parametrize("sigma", [0.3, 1, 3.3, 3.5, 6.9, 13.7, 30, 100, 256])
@pytest.mark.parametrize("photo", [PHOTO, hard_edges()], ids=["blocks", "edges"])
def test_gaussian_blur(render, photo, sigma):
    picture = render(photo_scene(photo, {"type": "gaussian_blur", "sigma": sigma}))
    assert_close(picture, bytes_of(gaussian(light_of(photo), sigma)), 3)


def test_gaussian_blur_of_no_width_changes_nothing(render):
    assert_close(render(photo_scene(PHOTO, {"type": "gaussian_blur", "sigma": 0})), PHOTO, 0)


def test_sharpen(render):
    blurred = gaussian(LIGHT, 1.5)
    around = blurred[..., :3] / blurred[..., 3:] * LIGHT[..., 3:]
    rgb = np.maximum(LIGHT[..., :3] + 0.8 * (LIGHT[..., :3] - around), LIGHT[..., :3] / 2)
    picture = render(photo_scene(PHOTO, {"type": "sharpen", "amount": 0.8, "radius": 1.5}))
    assert_close(picture, bytes_of(np.dstack([rgb, LIGHT[..., 3]])), 2)


@pytest.mark.parametrize("size", [1, 7, 200])
def test_pixelate(render, size):
    expected = LIGHT.copy()
    for top in range(0, HEIGHT, size):
        for left in range(0, WIDTH, size):
            square = expected[top:top + size, left:left + size]
            square[:] = square.mean(axis=(0, 1))
    assert_close(render(photo_scene(PHOTO, {"type": "pixelate", "size": size})), bytes_of(expected))


def test_chromatic_aberration(render):
    photo = blocks()
    light, stretch = light_of(photo), 5 / HALF_DIAGONAL
    expected = light.copy()
    expected[..., 0] = sample(light, X - DX * stretch, Y - DY * stretch)[..., 0]
    expected[..., 2] = sample(light, X + DX * stretch, Y + DY * stretch)[..., 2]
    assert_close(render(photo_scene(photo, {"type": "chromatic_aberration", "amount": 5})),
                 bytes_of(expected), 2)


@pytest.mark.parametrize("amount, zoom, tightest", [(0.4, 1, 1), (-0.25, 1.5, HEIGHT / 2 / HALF_DIAGONAL)])
def test_lens_distortion(render, amount, zoom, tightest):
    scale = (1 + amount * (DX ** 2 + DY ** 2) / HALF_DIAGONAL ** 2) / (1 + amount * tightest ** 2) / zoom
    expected = sample(LIGHT, WIDTH / 2 + DX * scale, HEIGHT / 2 + DY * scale)
    picture = render(photo_scene(PHOTO, {"type": "lens_distortion", "amount": amount, "zoom": zoom}))
    assert_close(picture, bytes_of(expected), 2)


def test_bloom(render):
    photo = hard_edges()
    photo[40:60, 110:130, :3] = [150, 150, 150]  # below the threshold
    light = light_of(photo)
    excess = np.maximum(light[..., :3] - 0.6, 0)
    glowing = excess ** 2 / (excess + 0.1)
    narrow = gaussian(glowing, 1)
    middle = gaussian(narrow, 8 ** 0.5)
    light[..., :3] += 1.2 * (narrow + middle + gaussian(middle, 72 ** 0.5)) / 3
    picture = render(photo_scene(photo, {"type": "bloom", "radius": 9, "intensity": 1.2}))
    assert_close(picture, bytes_of(light), 3)


def test_bloom_keeps_its_energy_at_any_radius(render):
    photo = np.zeros((256, 256, 4), int)
    photo[..., 3] = photo[109:149, 109:149] = 255
    photo[..., :3] //= 2
    for radius in (5, 20, 30):
        bloom = {"type": "bloom", "radius": radius, "threshold": 0, "softness": 0, "intensity": 1}
        ratio = light_of(render(photo_scene(photo, bloom)))[..., 0].sum() / light_of(photo)[..., 0].sum()
        assert abs(ratio - 2) < 0.02
