"""glTF's material extensions and lights, against the formulas of their specifications."""
import numpy as np
import pytest

from support.gltf import CORNERS, UVS, Gltf, flat_view
from support.light import texel_directions
from support.pictures import linear_to_srgb, srgb_to_linear

UP, X, Y = np.array([0.0, 0, 1]), np.array([1.0, 0, 0]), np.array([0.0, 1, 0])
TAN = np.array([0.6, 0.3, 0.1])
BLACK = (0, 0, 0)
FURNACE = [{"type": "ambient"}]


def tilted(degrees, toward=X):
    return np.cos(np.radians(degrees)) * UP + np.sin(np.radians(degrees)) * toward


def swatch(color=TAN, metallic=0, roughness=0.5, core=(), node=(), **extensions):
    """A square that faces +Z. Keys name KHR_materials_ extensions; a texture is given as its one texel."""
    model = Gltf()

    def with_textures(keys):
        return {key: model.texture([[value]]) if key.endswith("Texture") else value
                for key, value in dict(keys).items()}

    pbr = {"baseColorFactor": [*color, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    named = {f"KHR_materials_{name}": with_textures(keys) for name, keys in extensions.items()}
    material = model.add("materials", pbrMetallicRoughness=pbr, extensions=named, **with_textures(core))
    attributes = {"POSITION": CORNERS, "NORMAL": [UP] * 4, "TEXCOORD_0": UVS}
    model.root(mesh=model.mesh(attributes, material=material), **dict(node))
    return model


def scene_of(model, lights, view=UP, **keys):
    scene = flat_view(model, size=9)
    scene["camera"].update(position=(10 * view).tolist(), view_height=0.5)
    return {**scene, "lights": lights, **keys}


@pytest.fixture
def check(render):
    """Compares the middle pixel with linear light, under a sun from `to_light` or else in a white furnace."""
    def compare(model, expected, to_light=None, view=UP, tolerance=2):
        intensity = 0.6 / np.max(expected)
        light = {"type": "ambient"}
        if to_light is not None:
            light = {"type": "directional", "direction": (-to_light).tolist(), "cast_shadow": False}
        pixel = render(scene_of(model, [{**light, "intensity": intensity}], view))[4, 4, :3]
        assert np.abs(pixel - 255 * linear_to_srgb(intensity * np.asarray(expected))).max() <= tolerance
    return compare


def halfway(to_light, view):
    return (to_light + view) / np.linalg.norm(to_light + view, axis=-1, keepdims=True)


def schlick(f0, cosine, f90=1):
    return f0 + (f90 - f0) * (1 - cosine) ** 5


def ggx(to_light, view, alpha_x, alpha_y):
    """The distribution times the visibility, times pi, of KHR_materials_anisotropy."""
    stretch = np.array([alpha_x, alpha_y, 1])
    distribution = 1 / (alpha_x * alpha_y * ((halfway(to_light, view) / stretch) ** 2).sum() ** 2)
    masking = to_light[2] * np.linalg.norm(view * stretch) + view[2] * np.linalg.norm(to_light * stretch)
    return distribution / 2 / masking


def dielectric(to_light, view=UP, color=TAN, roughness=0.5, f0=0.04, f90=1):
    fresnel = schlick(np.asarray(f0), halfway(to_light, view) @ view, f90)
    lobe = ggx(to_light, view, roughness ** 2, roughness ** 2)
    return to_light[2] * (color * (1 - np.max(fresnel)) + fresnel * lobe)


def test_emissive_strength_multiplies(render):
    model = swatch(core={"emissiveFactor": [0.1, 0.05, 0.01]}, emissive_strength={"emissiveStrength": 8})
    assert np.abs(render(scene_of(model, []))[4, 4, :3] - 255 * linear_to_srgb([0.8, 0.4, 0.08])).max() <= 1


@pytest.mark.parametrize("ior", [1, 1.33, 2.42])
def test_the_index_of_refraction_sets_the_reflectance(check, ior):
    model = swatch(roughness=0.3, ior={"ior": ior})
    check(model, dielectric(tilted(15), roughness=0.3, f0=((ior - 1) / (ior + 1)) ** 2), tilted(15))


@pytest.mark.parametrize("angle", [10, 75])
@pytest.mark.parametrize("keys, strength, tint", [
    ({"specularFactor": 0}, 0, 1),
    ({"specularFactor": 0.5, "specularColorFactor": [4, 1, 0]}, 0.5, [4, 1, 0]),
    ({"specularTexture": [0, 0, 0, 51], "specularColorTexture": [255, 188, 0]}, 0.2, [1, 0.503, 0]),
], ids=["off", "factors", "textures"])
def test_specular_scales_and_tints_the_reflection(check, keys, strength, tint, angle):
    to_light, view = tilted(angle), tilted(-angle)
    expected = dielectric(to_light, view, roughness=0.3, f0=0.04 * strength * np.array(tint), f90=strength)
    check(swatch(roughness=0.3, specular=keys), expected, to_light, view)


@pytest.mark.parametrize("keys", [
    {"specularFactor": [0.2, 0.1, 0.4], "glossinessFactor": 0.7},
    {"specularFactor": [0.2, 0.199, 0.4], "specularGlossinessTexture": [255, 188, 255, 179]},
], ids=["factors", "texture"])
def test_specular_glossiness_replaces_metallic_roughness(check, keys):
    model = swatch(BLACK, metallic=1, pbrSpecularGlossiness={"diffuseFactor": [*TAN, 1], **keys})
    check(model, dielectric(tilted(20), roughness=0.3, f0=[0.2, 0.1, 0.4]), tilted(20))


@pytest.mark.parametrize("angle", [0, 12, 50])
@pytest.mark.parametrize("keys", [
    {"clearcoatFactor": 0.8, "clearcoatRoughnessFactor": 0.2},
    {"clearcoatFactor": 1, "clearcoatTexture": [204, 0, 0],
     "clearcoatRoughnessFactor": 1, "clearcoatRoughnessTexture": [0, 51, 0]},
], ids=["factors", "textures"])
def test_clearcoat_lies_over_the_base(check, keys, angle):
    to_light = tilted(angle)
    coat = 0.8 * 0.04 * ggx(to_light, UP, 0.04, 0.04) * to_light[2]
    check(swatch(clearcoat=keys), dielectric(to_light) * (1 - 0.8 * 0.04) + coat, to_light)


def test_clearcoat_has_a_normal_map_of_its_own(check):
    normal = np.array([0.2, 1 / 255, 1]) / np.hypot(0.2, 1)
    to_light = 2 * normal[2] * normal - UP
    keys = {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3, "clearcoatNormalTexture": [153, 128, 255]}
    coat = 0.04 * ggx(tilted(11.3), tilted(-11.3), 0.09, 0.09) * normal[2]
    check(swatch(clearcoat=keys), dielectric(to_light) * 0.96 + coat, to_light)


def charlie(to_light, view, roughness):
    """The distribution of KHR_materials_sheen, times pi."""
    exponent = 1 / roughness ** 2
    return (2 + exponent) / 2 * (1 - halfway(to_light, view)[..., 2] ** 2) ** (exponent / 2)


def sheen_albedo(view, roughness):
    """The integral of that with the specification's visibility."""
    rough = [21.5473, 3.82987, 0.19823, -1.9776, -4.32054]
    smooth = [25.3245, 3.32435, 0.16801, -1.27393, -4.85967]
    a, b, c, d, e = rough + np.subtract(smooth, rough) * (1 - roughness ** 2) ** 2

    def fit(x):
        return a / (1 + b * x ** c) + d * x + e

    def shadowing(cosine):
        return np.exp(np.where(cosine < 0.5, fit(cosine), 2 * fit(0.5) - fit(1 - cosine)))

    directions, areas = texel_directions(128)
    above = directions[..., 2] > 0
    masking = 4 * view[2] * (1 + shadowing(view[2]) + shadowing(directions[above][:, 2]))
    return (charlie(directions[above], view, roughness) / masking * areas[above]).sum() / np.pi


@pytest.mark.parametrize("roughness, angle", [(0.3, 70), (0.6, 0), (0.6, 45), (0.6, 75), (1, 30)])
def test_sheen_reflects_its_integral_and_takes_that_from_the_base(check, roughness, angle):
    model = swatch((0, 0.5, 0), specular={"specularFactor": 0},
                   sheen={"sheenColorFactor": [1, 0, 0.5], "sheenRoughnessFactor": roughness})
    albedo = sheen_albedo(tilted(angle), roughness)
    check(model, [albedo, 0.5 * (1 - albedo), 0.5 * albedo], view=tilted(angle), tolerance=5)


def test_sheen_under_a_light_with_textures(check):
    keys = {"sheenColorFactor": [1, 1, 1], "sheenColorTexture": [255, 188, 0],
            "sheenRoughnessFactor": 1, "sheenRoughnessTexture": [0, 0, 0, 153]}
    to_light, view = tilted(70), tilted(50, Y)
    visibility = 1 / (4 * (to_light[2] + view[2] - to_light[2] * view[2]))
    expected = charlie(to_light, view, 0.6) * visibility * to_light[2] * np.array([1, 0.503, 0])
    check(swatch(BLACK, specular={"specularFactor": 0}, sheen=keys), expected, to_light, view)


@pytest.mark.parametrize("keys, degrees", [
    ({"anisotropyStrength": 0.6}, 0),
    ({"anisotropyStrength": 0.6, "anisotropyRotation": np.radians(30)}, 30),
    ({"anisotropyStrength": 1, "anisotropyRotation": np.pi / 6, "anisotropyTexture": [218, 218, 153]}, 75),
], ids=["plain", "turned", "texture"])
def test_anisotropy_stretches_the_highlight(check, keys, degrees):
    model = swatch(TAN, metallic=1, roughness=0.3, anisotropy=keys)
    for away in (0, 40, 90):
        in_grain, in_world = (tilted(25, np.cos(turn) * X + np.sin(turn) * Y)
                              for turn in np.radians([away, away + degrees]))
        check(model, TAN * ggx(in_grain, UP, 0.09 + 0.91 * 0.6 ** 2, 0.09) * in_grain[2], in_world)


def film_color(nanometres, film_ior, base_ior=1.5):
    """The Airy reflectance seen head on, through Wyman, Sloan and Shirley's fit of the CIE observer."""
    waves = np.arange(380.0, 781)

    def bump(middle, left, right):
        return np.exp(-0.5 * ((waves - middle) / np.where(waves < middle, left, right)) ** 2)

    eye = [1.056 * bump(599.8, 37.9, 31) + 0.362 * bump(442, 16, 26.7) - 0.065 * bump(501.1, 20.4, 26.2),
           0.821 * bump(568.8, 46.9, 40.5) + 0.286 * bump(530.9, 16.3, 31.1),
           1.217 * bump(437, 11.8, 36) + 0.681 * bump(459, 26, 13.8)]
    eye = np.array([[3.2405, -1.5371, -0.4985], [-0.9693, 1.876, 0.0416], [0.0556, -0.204, 1.0572]]) @ eye
    top, bottom = (1 - film_ior) / (1 + film_ior), (film_ior - base_ior) / (film_ior + base_ior)
    delay = np.exp(4j * np.pi * film_ior * nanometres / waves)
    return eye @ np.abs((top + bottom * delay) / (1 + top * bottom * delay)) ** 2 / eye.sum(axis=1)


@pytest.mark.parametrize("keys, nanometres", [
    ({"iridescenceThicknessMaximum": 180}, 180),
    ({}, 400),
    ({"iridescenceThicknessTexture": [0, 170, 0]}, 300),
], ids=["thin", "default", "texture"])
def test_iridescence_has_the_colours_of_a_thin_film(render, keys, nanometres):
    model = swatch(BLACK, roughness=0, iridescence={"iridescenceFactor": 1, "iridescenceIor": 2, **keys})
    light = srgb_to_linear(render(scene_of(model, FURNACE))[4, 4, :3] / 255)
    assert np.abs(light - film_color(nanometres, 2)).max() < 0.025


@pytest.mark.parametrize("extensions", [
    {"clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.4}},
    {"sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.5}},
    {"ior": {"ior": 2.4}},
    {"anisotropy": {"anisotropyStrength": 1}},
], ids=lambda extensions: next(iter(extensions)))
def test_white_layers_neither_make_nor_lose_light(check, extensions):
    for angle in (0, 80):
        check(swatch((1, 1, 1), **extensions), [1, 1, 1], view=tilted(angle), tolerance=1)


GLASS = {"roughness": 0, "transmission": {"transmissionFactor": 1}}


@pytest.mark.parametrize("keys, passed", [
    ({}, TAN),
    ({"transmission": {"transmissionFactor": 1, "transmissionTexture": [102, 0, 0]}}, 0.4 * TAN),
    ({"metallic": 0.5}, 0.5 * TAN),
    ({"volume": {"thicknessFactor": 0.5, "attenuationColor": [0.5, 1, 0.9], "attenuationDistance": 0.25}},
     TAN * [0.25, 1, 0.81]),
    ({"volume": {"thicknessFactor": 1, "thicknessTexture": [0, 51, 0], "attenuationColor": [0.5, 1, 1],
                 "attenuationDistance": 0.2}, "node": {"scale": [3, 3, 3]}}, TAN * [0.125, 1, 1]),
], ids=["tint", "texture", "metal", "volume", "scaled volume"])
def test_glass_passes_what_it_neither_reflects_nor_absorbs(render, keys, passed):
    pixel = render(scene_of(swatch(**{**GLASS, **keys}), [], background={"color": "#fff"}))[4, 4]
    assert np.abs(pixel - [*255 * linear_to_srgb(0.96 * passed), 255]).max() <= 1


def test_clear_glass_is_transparent_over_nothing(render):
    assert render(scene_of(swatch((1, 1, 1), **GLASS), []))[4, 4].tolist() == [0, 0, 0, round(0.04 * 255)]


def edge_through(render, model, view=UP):
    """The light along a row of 128 pixels and 1 m, which looks through the model at black beside white."""
    scene = scene_of(model, [], view, background={"color": "#000"}, output={"width": 128, "height": 128})
    scene["camera"]["view_height"] = 1
    scene["objects"].append({"shape": "quad", "scale": 8, "position": (4 * X - 0.01 * UP).tolist(),
                             "material": {"type": "unlit"}})
    return srgb_to_linear(render(scene)[64, :, 0] / 255)


@pytest.mark.parametrize("thickness", [0, 0.4])
def test_a_volume_shifts_what_is_behind_it_by_snells_law(render, thickness):
    row = edge_through(render, swatch((1, 1, 1), **GLASS, volume={"thicknessFactor": thickness}), tilted(40))
    bending = np.radians(40) - np.arcsin(np.sin(np.radians(40)) / 1.5)
    shift = 0.01 * np.sin(np.radians(40)) - thickness * np.sin(bending)
    assert (1 - row / row[-1]).sum() == pytest.approx(64 + 128 * shift, abs=0.75)


def test_rough_glass_blurs_unless_it_is_air(render):
    def width(roughness, ior):
        row = edge_through(render, swatch((1, 1, 1), **{**GLASS, "roughness": roughness}, ior={"ior": ior}))
        return ((row > 0.1 * row[-1]) & (row < 0.9 * row[-1])).sum()

    assert width(0, 1.5) == width(0.8, 1) == 0
    assert 2 <= width(0.4, 1.5) < width(0.8, 1.5) / 2


@pytest.mark.parametrize("light, share", [
    ({"type": "directional"}, 1),
    ({"type": "point"}, 1 / 4),
    ({"type": "point", "range": 2.5}, (1 - 0.8 ** 4) / 4),
    ({"type": "spot", "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.6}},
     ((np.cos(0.4) - np.cos(0.6)) / (np.cos(0.2) - np.cos(0.6))) ** 2 / 4),
], ids=["sun", "point", "range", "spot"])
def test_a_models_lights_are_in_lux_and_candela(render, light, share):
    model = swatch((1, 1, 1), specular={"specularFactor": 0})
    model.json["extensions"] = {"KHR_lights_punctual": {"lights": [
        {"color": [1, 0.5, 0.25], "intensity": 2 / share, **light}]}}
    turn = 0.4 if light["type"] == "spot" else 0
    model.root(translation=[0, 0, 2], rotation=[0, np.sin(turn / 2), 0, np.cos(turn / 2)],
               extensions={"KHR_lights_punctual": {"light": 0}})
    expected = 255 * linear_to_srgb(np.array([2, 1, 0.5]) / np.pi)
    assert np.abs(render(scene_of(model, []))[4, 4, :3] - expected).max() <= 1


def test_a_material_pays_only_for_the_features_that_it_uses(start_server):
    server = start_server()

    def cost(**keys):
        before = server.metrics()
        server.render(scene_of(swatch(**keys), FURNACE))
        return [server.metrics()[name] - before[name]
                for name in ("blitd_programs_compiled_total", "blitd_cache_misses_total")]

    cost()
    plain = cost(roughness=0.31)  # a new model, with no new program
    assert plain[0] == 0
    texel = [9, 9, 9]
    assert plain == cost(
        core={"emissiveTexture": texel}, ior={"ior": 1.5}, specular={},
        clearcoat={"clearcoatTexture": texel, "clearcoatRoughnessTexture": texel,
                   "clearcoatNormalTexture": texel},
        sheen={"sheenColorTexture": texel, "sheenRoughnessTexture": texel},
        transmission={"transmissionTexture": texel}, volume={"thicknessFactor": 1, "thicknessTexture": texel},
        iridescence={"iridescenceTexture": texel, "iridescenceThicknessTexture": texel},
        anisotropy={"anisotropyTexture": texel})
    cost(clearcoat={"clearcoatFactor": 0.9})
    assert cost(clearcoat={"clearcoatFactor": 0.4, "clearcoatRoughnessFactor": 0.1}) == plain
