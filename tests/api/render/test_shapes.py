"""The shapes' sizes, normals and texture layouts, and inline meshes."""
import numpy as np
import pytest

from support import rays
from support.effects import flat_scene
from support.pictures import png_uri
from support.surfaces import (BLACK, QUARTERS, RED, WHITE, assert_pixels, extent, grey, in_pass, linear, view)


def across(points):
    return np.hypot(points[..., 0], points[..., 2])


# Each is at most the distance to the surface, and equal to it near a smooth part.
DISTANCES = {
    "box": lambda p: np.abs(p).max(-1) - 0.5,
    "sphere": lambda p: np.linalg.norm(p, axis=-1) - 0.5,
    "cylinder": lambda p: np.maximum(across(p), abs(p[..., 1])) - 0.5,
    "cone": lambda p: np.maximum((2 * across(p) + p[..., 1] - 0.5) / 5 ** 0.5, -0.5 - p[..., 1]),
    "capsule": lambda p: np.hypot(across(p), np.maximum(abs(p[..., 1]) - 0.25, 0)) - 0.25,
    "torus": lambda p: np.hypot(across(p) - 0.375, p[..., 1]) - 0.125,
}
SIDE = 64
TEXTURED = {"type": "unlit", "texture": png_uri(QUARTERS), "texture_filter": "nearest"}
SQUARE = {"positions": [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], "indices": [0, 1, 2, 0, 2, 3]}


def close_up(keys, position, height=1, **more):
    return view([keys], position, (SIDE, SIDE), {"projection": "orthographic", "view_height": height}, **more)


def march(distance, origins, steps):
    points = origins
    for _ in range(150):
        points = points + np.clip(distance(points), None, 1)[..., None] * steps
    normals = np.stack([distance(points + axis) - distance(points - axis) for axis in 1e-5 * np.eye(3)], -1)
    return distance(points) < 1e-4, ((points - origins) * steps).sum(-1), rays.unit(normals)


@pytest.mark.parametrize("position", [(1, 1.5, 2), (-2, -1, -1.2)], ids=["above", "below"])
@pytest.mark.parametrize("shape", DISTANCES)
def test_surface_and_normals(render, shape, position):
    scene = close_up({"shape": shape}, position, 1.8)
    is_hit, depth, normal = march(DISTANCES[shape], *rays.camera_rays(scene))
    found = render(in_pass(scene, "depth")) / 1000
    assert ((found > 0) != is_hit).sum() < 0.05 * is_hit.sum()
    bend = np.hypot(*(np.linalg.norm(slope, axis=-1) for slope in np.gradient(normal, axis=(0, 1))))
    smooth = rays.away_from_edges(is_hit, bend < 0.35) & is_hit & (bend < 0.35)
    assert abs(found - depth)[smooth].max() < 0.025
    assert_pixels(render(in_pass(scene, "normal"))[..., :3], 127.5 * (normal + 1), 9, smooth)


@pytest.mark.parametrize("shape, width, height", [("box", 48, 48), ("sphere", 48, 48), ("cylinder", 48, 48),
                                                  ("capsule", 24, 48), ("torus", 48, 12), ("quad", 48, 48)])
def test_size(render, shape, width, height):
    covered = render(close_up({"shape": shape}, (0, 0, 3), SIDE / 48))[..., 3] > 0
    assert extent(covered) == ((SIDE - width) / 2, (SIDE - height) / 2, (SIDE + width) / 2,
                               (SIDE + height) / 2)


def test_a_large_sphere_shows_no_facets(render):
    scene = view([{"shape": "sphere"}], (0, 0, 3), (700, 700),
                 {"projection": "orthographic", "view_height": 1.1})
    radius = np.hypot(*np.subtract(rays.pixel_centers(700, 700), 350))
    covered = render(in_pass(scene, "id")) > 0
    assert covered[radius < 350 / 1.1 - 0.5].all() and not covered[radius > 350 / 1.1 + 0.1].any()


@pytest.mark.parametrize("shape, position", [
    ("plane", (0, 3, 0)), ("quad", (0, 0, 3)), ("box", (0, 3, 0)), ("box", (0, 0, 3)), ("box", (0, 0, -3)),
    ("box", (3, 0, 0)), ("box", (-3, 0, 0)), ("sphere", (0, 0, 3)), ("cylinder", (0, 0, 3)),
    ("cylinder", (0, 3, 0)),
    ("cone", (0, 0, 3)), ("capsule", (0, 0, 3)), ("torus", (0, 0, 3)),
])
def test_a_texture_stands_upright_and_unmirrored(render, shape, position):
    picture = render(close_up({"shape": shape, "material": TEXTURED}, position))
    assert_pixels(picture[[27, 36]][:, [24, 39]], QUARTERS, 0)


@pytest.mark.parametrize("shape, behind",
                         [("plane", (0, -3, 0)), ("quad", (0, 0, -3)), ("sphere", (0, 0, 0.1))])
def test_back_faces_show_only_when_double_sided(render, shape, behind):
    headlight = [{"type": "directional", "direction": [-x for x in behind], "cast_shadow": False}]
    for double_sided, expected in (False, [0, 0, 0, 0]), (True, WHITE):
        keys = {"shape": shape, "material": {"type": "lambert", "double_sided": double_sided}}
        assert_pixels(render(view([keys], behind, camera={"fov": 3}, lights=headlight)), expected)


@pytest.mark.parametrize("mesh", [
    SQUARE, {"positions": np.reshape(SQUARE["positions"], (4, 3))[SQUARE["indices"]].ravel().tolist()},
], ids=["indexed", "in order"])
def test_a_mesh_faces_the_side_where_it_winds_counter_clockwise(render, mesh):
    keys = {"mesh": mesh, "material": {"type": "unlit"}}
    assert extent(render(close_up(keys, (0, 0, 3), 4))[..., 3]) == (16, 16, 48, 48)
    assert not render(close_up(keys, (0, 0, -3), 4)).any()


def test_mesh_uvs_start_at_the_top_left(render):
    keys = {"mesh": {**SQUARE, "uvs": [0, 1, 1, 1, 1, 0, 0, 0]}, "material": TEXTURED}
    assert_pixels(render(close_up(keys, (0, 0, 3), 2)), QUARTERS.repeat(32, 0).repeat(32, 1), 0)


def test_mesh_colors_are_srgb_and_multiply_the_material(render):
    keys = {"mesh": {**SQUARE, "colors": [0.2, 0.4, 0.6] * 4}, "material": {"type": "unlit", "color": "#ff0"}}
    assert_pixels(render(close_up(keys, (0, 0, 3))), [51, 102, 0, 255], 0)


def test_mesh_colors_mix_in_linear_light(render):
    keys = {"mesh": {**SQUARE, "colors": [0] * 3 + [1] * 6 + [0] * 3}, "material": {"type": "unlit"}}
    assert_pixels(render(close_up(keys, (0, 0, 3), 2)), grey((np.arange(SIDE) + 0.5) / SIDE))


@pytest.mark.parametrize("alpha_mode", ["blend", None])
def test_mesh_colors_may_have_alpha(render, alpha_mode):
    keys = {"mesh": {**SQUARE, "colors": [1, 0, 0, 0.4] * 4},
            "material": {"type": "unlit", "alpha_mode": alpha_mode}}
    assert_pixels(render(close_up(keys, (0, 0, 3))), [*RED[:3], 102])


def test_mesh_normals_shade_it_whatever_their_length(render):
    keys = {"mesh": {**SQUARE, "normals": [6, 0, 8] * 4}, "material": {"type": "lambert"}}
    lights = [{"type": "directional", "direction": [0, 0, -1]}]
    assert_pixels(render(close_up(keys, (0, 0, 3), lights=lights)), grey(0.8))


@pytest.mark.parametrize("scale", [1, [-1, 1, 1]])
def test_a_mesh_without_normals_is_flat_shaded(render, scale):
    roof = {"positions": [-1, -1, 0, 0, -1, 1, 1, -1, 0, -1, 1, 0, 0, 1, 1, 1, 1, 0],
            "indices": [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4]}
    lights = [{"type": "directional", "direction": [-0.6, 0, -0.8], "cast_shadow": False}]
    picture = render(close_up({"mesh": roof, "scale": scale, "material": {"type": "lambert"}}, (0, 0, 3), 2,
                              lights=lights))
    assert_pixels(picture[:, :32], grey(0.2 / 2 ** 0.5))
    assert_pixels(picture[:, 32:], grey(1.4 / 2 ** 0.5))


def test_a_mesh_may_have_more_than_65536_vertices(render):
    padding = 70000
    mesh = {"positions": [0] * 3 * padding + SQUARE["positions"],
            "indices": [padding + i for i in SQUARE["indices"]]}
    assert_pixels(render(close_up({"mesh": mesh, "material": {"type": "unlit"}}, (0, 0, 3))), WHITE, 0)


def test_degenerate_geometry_draws_nothing_and_harms_nothing(render):
    objects = [{"mesh": {"positions": [1, 1, -5] * 3}}, {"shape": "sphere", "scale": 0},
               {"mesh": {**SQUARE, "normals": [0] * 12}, "position": [0, 0, -5], "scale": 8}]
    picture = render(flat_scene(objects, {"type": "gaussian_blur", "sigma": 2}))
    assert_pixels(picture[:, :28], BLACK, 0)
    assert linear(picture[30:34, 46:50]).min() > 0.05
