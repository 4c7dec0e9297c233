"""A photo behind the scene: its fit and its resampling."""
import numpy as np
import pytest
from PIL import Image

from support.effects import HEIGHT, WIDTH, blocks, bytes_of, flat_scene, light_of
from support.pictures import data_uri, encode, png_uri
from support.surfaces import (BLACK, BLUE, GREEN, NOTHING, QUARTERS, RED, WHITE, YELLOW, assert_pixels, grey,
                              linear,
                              sheet)


def fitted(render, photo, width, height, **keys):
    return render({"output": {"width": width, "height": height},
                   "background": {"image": png_uri(photo), **keys}})


def test_the_default_is_transparent(render):
    assert_pixels(render({"output": {"width": 4, "height": 4}}), NOTHING, 0)


@pytest.mark.parametrize("fit", ["cover", None])
def test_cover_crops_about_the_centre_and_keeps_the_pixels(render, fit):
    photo = blocks(side=1)
    assert_pixels(fitted(render, photo, 40, HEIGHT, fit=fit), photo[:, 28:68], 0)
    assert_pixels(fitted(render, photo, WIDTH, 20, fit=fit), photo[22:42], 0)


@pytest.mark.parametrize("color, bars", [(None, NOTHING), ("#00f", BLUE)])
def test_contain_leaves_bars_and_keeps_the_pixels(render, color, bars):
    photo, expected = blocks(side=1), np.full((HEIGHT + 20, WIDTH, 4), bars)
    expected[10:-10] = photo
    assert_pixels(fitted(render, photo, WIDTH, HEIGHT + 20, fit="contain", color=color), expected, 0)


@pytest.mark.parametrize("size", [(200, 20), (30, 90), (64, 64)])
def test_stretch_fills_the_frame(render, size):
    picture = fitted(render, QUARTERS.repeat(20, 0).repeat(20, 1), *size, fit="stretch")
    x, y = size[0] // 3, size[1] // 3
    for part, color in [(picture[:y, :x], RED), (picture[:y, -x:], GREEN), (picture[-y:, :x], BLUE),
                        (picture[-y:, -x:], YELLOW)]:
        assert_pixels(part, color, 0)


@pytest.mark.parametrize("width", [48, 37, 13, 2])
def test_shrinking_averages_light_without_moire(render, width):
    checks = np.where((np.indices((192, 192)).sum(0) % 2)[..., None], WHITE, BLACK)
    assert_pixels(fitted(render, checks, width, width), grey(0.5), 3)


@pytest.mark.parametrize("width", [24, 41, 150, 400])
def test_resizing_moves_nothing(render, width):
    photo = np.full((HEIGHT, WIDTH, 4), BLACK)
    photo[:, :36] = WHITE
    row = linear(fitted(render, photo, width, 16, fit="stretch"))[8, :, 0]
    assert row.sum() == pytest.approx(width * 36 / WIDTH, abs=0.15)


@pytest.mark.parametrize("width", [17, 150])
def test_resizing_takes_no_color_from_transparent_pixels(render, width):
    photo = np.where(blocks()[..., :1] > 127, WHITE, [255, 0, 0, 0])
    picture = fitted(render, photo, width, width)
    assert picture[picture[..., 3] > 0][:, :3].min() == 255


def test_the_color_shows_through_a_photo(render):
    photo = blocks(alpha=True)
    over = light_of(photo) + (1 - photo[..., 3:] / 255) * light_of(np.array(BLUE))
    assert_pixels(fitted(render, photo, WIDTH, HEIGHT, color="#00f"), bytes_of(over))


def test_a_photo_is_shown_upright(render):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = QUARTERS.repeat(16, 0).repeat(32, 1)
    picture = render({"background": {"image": data_uri(encode(np.rot90(photo)[..., :3], "JPEG", exif=exif,
                                                              quality=100, subsampling=0))}})
    assert_pixels(picture, photo, 3)


@pytest.mark.parametrize("queue", [0, None, 5000])
def test_no_occluder_cuts_it(render, queue):
    scene = flat_scene([sheet(color=None, type="occluder", queue=queue)])
    assert_pixels(render({**scene, "background": {"image": png_uri(blocks())}}), blocks(), 0)
