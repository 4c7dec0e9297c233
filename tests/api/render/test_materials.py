"""Textures, alpha modes and the standard material's keys."""
import numpy as np
import pytest

from support import rays
from support.effects import HEIGHT, WIDTH, X, flat_scene
from support.pictures import data_uri, encode, png_uri
from support.surfaces import (BLACK, BLUE, NOTHING, QUARTERS, RED, WHITE, assert_pixels, grey, linear,
                              lit_sheet,
                              opaque, sheet, view)

AMBIENT = [{"type": "ambient"}]
FADE = png_uri([[[255, 255, 255, alpha] for alpha in (0, 102, 153, 255)]])


def drawn(render, **material):
    return render(flat_scene([sheet(**material)], background="transparent"))


def texel(*values):
    return png_uri([[values]])


@pytest.mark.parametrize("kind", ["unlit", "lambert"])
def test_the_texture_multiplies_the_color(render, kind):
    material = {"type": kind, "color": "#80c0ff", "texture": texel(200, 100, 50)}
    assert_pixels(render(lit_sheet(material, AMBIENT)),
                  opaque(linear([128, 192, 255]) * linear([200, 100, 50])))


def test_a_jpeg_texture(render):
    assert_pixels(drawn(render, texture=data_uri(encode(np.full((8, 8, 3), [200, 100, 50]), "JPEG"))),
                  [200, 100, 50, 255], 2)


@pytest.mark.parametrize("repeat, tiles", [(None, (1, 1)), (4, (4, 4)), ([3, 2], (2, 3))])
def test_texture_repeat(render, repeat, tiles):
    expected = np.tile(QUARTERS, (*tiles, 1)).repeat(HEIGHT // 2 // tiles[0],
                                                     0).repeat(WIDTH // 2 // tiles[1], 1)
    assert_pixels(drawn(render, texture=png_uri(QUARTERS), texture_repeat=repeat, texture_filter="nearest"),
                  expected, 0)


def test_the_linear_filter_mixes_light(render):
    picture = drawn(render, texture=png_uri([[BLACK, WHITE]]))
    assert_pixels(picture, grey((X - 24) / 48), 3, abs(X - 48) < 22)


def test_a_texture_that_does_not_repeat_does_not_bleed_across_its_edges(render):
    picture = drawn(render, texture=png_uri(QUARTERS.repeat(2, 0).repeat(2, 1)))
    assert_pixels(picture[[0, -1]][:, [0, -1]], QUARTERS, 0)


@pytest.mark.parametrize("filter", ["linear", "nearest"])
@pytest.mark.parametrize("side", [256, 250])
def test_a_distant_texture_averages_without_moire(render, filter, side):
    checks = png_uri(np.indices((side, side)).sum(0) % 2 * 255)
    floor = {"shape": "plane", "scale": 40,
             "material": {"type": "unlit", "texture": checks, "texture_repeat": 30, "texture_filter": filter}}
    assert_pixels(render(view([floor], (1, 4, 3))), grey(0.5), 4)


def test_transparent_texels_lend_no_color(render):
    for alpha_mode in "blend", "mask":
        picture = drawn(render, texture=png_uri([[WHITE, NOTHING]]), alpha_mode=alpha_mode)
        assert picture[picture[..., 3] > 8][:, :3].min() >= 250


@pytest.mark.parametrize("material, alphas", [
    ({}, [0, 0, 255, 255]),
    ({"alpha_cutoff": 0.3}, [0, 255, 255, 255]),
    ({"alpha_mode": "mask", "alpha_cutoff": 0.7}, [0, 0, 0, 255]),
    ({"alpha_mode": "mask", "opacity": 0.6}, [0, 0, 0, 255]),
    ({"alpha_mode": "opaque", "opacity": 0.5}, [255, 255, 255, 255]),
    ({"alpha_mode": "blend"}, [0, 102, 153, 255]),
    ({"opacity": 2 / 3}, [0, 68, 102, 170]),
    ({"color": "#ffffffaa"}, [0, 68, 102, 170]),
    ({"color": "#ffffffaa", "opacity": 0.5}, [0, 34, 51, 85]),
], ids=str)
def test_alpha_modes(render, material, alphas):
    picture = drawn(render, texture=FADE, texture_filter="nearest", **material)
    assert_pixels(picture[..., 3], np.repeat(alphas, WIDTH // 4), 0)


def test_an_opaque_material_shows_the_color_of_transparent_texels(render):
    assert_pixels(drawn(render, texture=texel(200, 100, 50, 0), alpha_mode="opaque"), [200, 100, 50, 255])


def test_a_mask_writes_no_depth_in_its_holes(render):
    cut_out = sheet(depth=5, color="#f00", texture=FADE, texture_filter="nearest")
    picture = render(flat_scene([cut_out, sheet(color="#00f", queue=2600)]))
    assert picture[30, [10, 80]].tolist() == [BLUE, RED]


def gltf_brdf(color, metallic, roughness, normal, to_light):
    """Appendix B of glTF 2.0 for a viewer on +Z, times pi and the cosine."""
    half, a2 = rays.unit(to_light + [0, 0, 1]), roughness ** 4
    n_l, n_v, n_h = normal @ to_light, normal[2], normal @ half
    lobe = a2 / (n_h ** 2 * (a2 - 1) + 1) ** 2 / 2 / (
        n_l * np.sqrt(a2 + (1 - a2) * n_v ** 2) + n_v * np.sqrt(a2 + (1 - a2) * n_l ** 2))
    grazing = (1 - half[2]) ** 5
    fresnel = 0.04 + 0.96 * grazing
    dielectric = (1 - fresnel) * color + fresnel * lobe
    return n_l * ((1 - metallic) * dielectric + metallic * (color + (1 - color) * grazing) * lobe)


@pytest.mark.parametrize("angle", [0, 25, 60])
@pytest.mark.parametrize("keys", [{}, {"roughness": 0.3}, {"roughness": 1}, {"metallic": 1, "roughness": 0.3},
                                  {"metallic": 0.5, "roughness": 0.35}], ids=str)
def test_the_standard_material_is_gltfs(render, keys, angle):
    to_light = rays.turn([0, 1, 0], angle) @ [0, 0, 1]
    expected = gltf_brdf(linear([220, 140, 60]), keys.get("metallic", 0), keys.get("roughness", 0.5),
                         np.array([0, 0, 1]), to_light)
    intensity = 0.8 / expected.max()
    light = {"type": "directional", "direction": (-to_light).tolist(), "intensity": intensity}
    assert_pixels(render(lit_sheet({"color": "#dc8c3c", **keys}, [light])), opaque(intensity * expected), 4)


def test_metallic_roughness_texture(render):
    lights = [{"type": "directional", "direction": [0.3, 0, -1], "intensity": 0.3}]
    mapped = {"color": "#dc8c3c", "metallic": 1, "roughness": 0.5,
              "metallic_roughness_texture": texel(9, 204, 153)}
    plain = {"color": "#dc8c3c", "metallic": 0.6, "roughness": 0.4}
    assert_pixels(render(lit_sheet(mapped, lights)), render(lit_sheet(plain, lights)))


@pytest.mark.parametrize("material, expected", [
    ({"emissive": "#4080c0"}, linear([64, 128, 192])),
    ({"emissive": "#4080c0", "emissive_intensity": 1.5}, 1.5 * linear([64, 128, 192])),
    ({"emissive": "#ff0", "emissive_texture": texel(64, 128, 192)}, linear([64, 128, 0])),
    ({"emissive_texture": texel(64, 128, 192)}, linear([64, 128, 192])),
])
def test_emission(render, material, expected):
    assert_pixels(render(lit_sheet(material, [])), opaque(expected))


@pytest.mark.parametrize("strength, share", [(None, 0.4), (0.5, 0.7), (0, 1)])
def test_occlusion_dims_ambient_light_only(render, strength, share):
    material = {"roughness": 1, "occlusion_texture": texel(102, 0, 0), "occlusion_strength": strength}
    assert_pixels(render(lit_sheet(material, AMBIENT)), grey(share), 3)
    sun = [{"type": "directional", "direction": [0, 0, -1], "intensity": 0.5}]
    assert_pixels(render(lit_sheet(material, sun)), render(lit_sheet({"roughness": 1}, sun)), 0)


@pytest.mark.parametrize("scale", [None, 0.5, -1])
@pytest.mark.parametrize("to_light", [(0.6, 0, 0.8), (0, 0.6, 0.8)])
def test_a_normal_map_has_red_to_the_right_and_green_up(render, to_light, scale):
    stored = np.array([160, 200, 228])
    normal = rays.unit((stored / 127.5 - 1) * [scale or 1, scale or 1, 1])
    material = {"roughness": 1, "normal_texture": texel(*stored), "normal_scale": scale}
    light = {"type": "directional", "direction": [-x for x in to_light], "intensity": 0.8}
    expected = 0.8 * gltf_brdf(np.ones(3), 0, 1, normal, np.array(to_light))
    assert_pixels(render(lit_sheet(material, [light])), opaque(expected), 4)
