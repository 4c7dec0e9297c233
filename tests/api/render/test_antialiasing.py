"""Edges against their exact areas."""
import numpy as np
import pytest

from support.effects import HEIGHT, WIDTH, X, Y, flat_scene, unlit
from support.rays import away_from_edges, pixel_centers, to_local
from support.surfaces import WHITE, assert_pixels, linear, matte, view, with_keys

SQUARES = [unlit("quad", position=[x, y, -10], rotation=[0, 0, angle], scale=[19, 19, 1])
           for x, y, angle in [(-31.2, 15.3, 3), (0.4, 16.1, 17), (31.7, 15.6, 44), (-30.6, -16.2, 62),
                               (0.1, -15.7, 81), (31.3, -16.4, 33)]]
FOUR_SAMPLES = [(-0.125, -0.375), (0.375, -0.125), (-0.375, 0.125), (0.125, 0.375)]


def is_covered(x, y):
    points = np.dstack([x - WIDTH / 2, HEIGHT / 2 - y, 0 * x - 10])
    return np.any([np.abs(to_local(square, points)).max(-1) < 0.5 for square in SQUARES], 0)


@pytest.fixture(scope="module")
def areas():
    x, y = pixel_centers(WIDTH * 12, HEIGHT * 12)
    return is_covered(x / 12, y / 12).reshape(HEIGHT, 12, WIDTH, 12).mean((1, 3))


def coverage(render, antialias):
    return render(flat_scene(SQUARES, background="transparent", antialias=antialias))[..., 3] / 255


def error(found, areas):
    return np.sqrt(((found - areas) ** 2).sum())


def error_of_msaa(areas):
    return error(np.mean([is_covered(X + x, Y + y) for x, y in FOUR_SAMPLES], 0), areas)


def test_none_samples_the_centres(render):
    found = coverage(render, "none")
    assert set(np.unique(found)) == {0, 1}
    assert (found != is_covered(X, Y)).sum() <= 4  # vertices snap to a grid of subpixels


@pytest.mark.parametrize("antialias, share", [("auto", 1.1), ("ssaa", 0.6)])
def test_edges_are_at_least_as_good_as_4x_msaa(render, areas, antialias, share):
    found = coverage(render, antialias)
    assert error(found, areas) <= share * error_of_msaa(areas)
    assert found.sum() == pytest.approx(len(SQUARES) * 19 * 19, rel=0.003)


@pytest.mark.parametrize("background", ["transparent", "#000"])
def test_fxaa_is_better_than_none(render, areas, background):
    picture = render(flat_scene(SQUARES, background=background, antialias="fxaa"))
    found = linear(picture)[..., 0] * picture[..., 3] / 255
    assert error(found, areas) < 0.85 * error(is_covered(X, Y), areas)


@pytest.mark.parametrize("antialias", ["auto", "ssaa"])
def test_edges_mix_in_linear_light(render, areas, antialias):
    on_black = linear(render(flat_scene(SQUARES, antialias=antialias)))[..., 0]
    assert error(on_black, areas) <= 1.1 * error_of_msaa(areas)


def test_a_line_where_two_surfaces_cross_is_smoothed(render):
    crossing = [unlit("quad", "#000", position=[0, 0, -200], scale=300),
                unlit("quad", position=[0, 0, -200], rotation=[20, 60, 0], scale=600)]
    mixed = linear(render(flat_scene(crossing, background="#f00")))[..., 1]
    assert ((mixed > 0.1) & (mixed < 0.9)).any(axis=1).mean() > 0.6


@pytest.mark.parametrize("effects", [[], [{"type": "blur"}], [{"type": "gaussian_blur", "sigma": 4}]])
@pytest.mark.parametrize("antialias", ["auto", "ssaa", "fxaa"])
def test_a_white_object_on_transparency_keeps_white_edges(render, antialias, effects):
    picture = render(flat_scene(SQUARES, *effects, background="transparent", antialias=antialias))
    assert ((picture[..., 3] > 0) & (picture[..., 3] < 255)).sum() > 200
    assert picture[picture[..., 3] > 0][:, :3].min() == 255


@pytest.mark.parametrize("antialias", ["auto", "ssaa"])
def test_no_seam_shows_between_triangles_or_abutting_objects(render, antialias):
    tiles = [unlit("plane", position=[x, 0, z]) for x in range(-6, 7) for z in range(-6, 7)]
    assert_pixels(render(view(tiles, (0.7, 4, 1.1), output={"antialias": antialias})), WHITE, 0)


@pytest.mark.parametrize("antialias", ["auto", "ssaa"])
def test_leading_fog_leaves_no_halo(render, areas, antialias):
    """The squares are unfogged and white and the fog is white, so the black behind must not show at all."""
    fog = {"type": "fog", "start": 20, "end": 30}
    far_wall = unlit("quad", "#000", position=[0, 0, -50], scale=500)
    for behind in [], [far_wall]:
        assert_pixels(render(flat_scene(SQUARES + behind, fog, antialias=antialias)), WHITE, 0)
    black = [{**square, "material": {"type": "unlit", "color": "#000"}} for square in SQUARES]
    found = 1 - linear(render(flat_scene(black, fog, antialias=antialias)))[..., 0]
    assert error(found, areas) <= 1.1 * error_of_msaa(areas)


@pytest.mark.parametrize("roll", [0, 0.02, 0.4])
def test_a_fogged_horizon_shows_no_line(render, roll):
    scene = view([unlit("plane", "#000", scale=1e5)], (0, 1, 0), background={"color": "#000"},
                 camera={"target": [0, 0.93, -10], "up": [roll, 1, 0]},
                 effects=[{"type": "fog", "start": 0, "end": 1}])
    assert_pixels(render(scene), WHITE, 0)


def test_very_bright_edges_are_still_smooth(render, areas):
    squares = [matte("quad", **{key: square[key] for key in ("position", "rotation", "scale")})
               for square in SQUARES]
    scene = flat_scene(squares, lights=[{"type": "ambient", "intensity": 100}])
    found = linear(render(with_keys(scene, "camera", tone_mapping="neutral")))[..., 0]
    assert error(found, areas) <= 1.1 * error_of_msaa(areas)


def test_antialiasing_changes_nothing_away_from_edges(render, areas):
    steady = away_from_edges(areas)
    for antialias in "auto", "ssaa", "fxaa":
        assert np.array_equal(coverage(render, antialias)[steady], areas[steady])
