"""Textures, samplers, UV sets, vertex colours, variants and overrides."""
import math

import numpy as np
import pytest

from support.gltf import UVS, Gltf, flat_view, square
from support.pictures import data_uri, encode

RED, GREEN, BLUE, WHITE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255] * 4
TILES = [[RED, GREEN], [BLUE, WHITE]]


def tiled(info=None, attributes=None, **sampler):
    model = Gltf()
    texture = {**model.texture(TILES, **sampler), **(info or {})}
    attributes = {"TEXCOORD_0": UVS, **(attributes or {})}
    model.root(mesh=model.mesh(attributes, material=model.unlit(texture=texture)))
    return model


def transformed(**transform):
    return {"extensions": {"KHR_texture_transform": transform}}


def quarters(render, model, **keys):
    return render(flat_view(model, **keys))[4::8, 4::8].tolist()


def test_a_texture_is_upright(render):
    assert quarters(render, tiled()) == TILES


@pytest.mark.parametrize("wrap, row", [(10497, [RED, GREEN]), (33071, [GREEN, GREEN]), (33648, [GREEN, RED])])
def test_wrapping(render, wrap, row):
    assert quarters(render, tiled(transformed(offset=[1, 0]), wrapS=wrap))[0] == row


def test_linear_filtering_mixes_light(render):
    model = tiled(attributes={"TEXCOORD_0": [[0.5, 0.25]] * 4}, magFilter=9729, minFilter=9729)
    assert np.allclose(quarters(render, model)[0][0], [188, 188, 0, 255], atol=1)


def test_a_transform_scales_then_turns_then_shifts(render):
    model = tiled(transformed(scale=[1, 0.5], rotation=math.pi / 2, offset=[0, 1]))
    assert quarters(render, model) == [[BLUE, RED], [BLUE, RED]]


@pytest.mark.parametrize("info", [{"texCoord": 6}, {"texCoord": 0, **transformed(texCoord=6)}])
def test_any_uv_set(render, info):
    model = tiled(info, {"TEXCOORD_6": [[1 - u, v] for u, v in UVS]})
    assert quarters(render, model) == [[GREEN, RED], [WHITE, BLUE]]


def test_webp_wins_and_its_fallback_is_not_read(render):
    model = tiled()
    model.json["images"][0] = {"uri": "missing.png"}
    webp = model.add("images", uri=data_uri(encode([[BLUE]], "WEBP", lossless=True)))
    model.json["textures"][0]["extensions"] = {"EXT_texture_webp": {"source": webp}}
    model.json["extensionsRequired"] = ["EXT_texture_webp"]
    assert quarters(render, model) == [[BLUE] * 2] * 2


def test_vertex_colours_are_linear_and_multiply(render):
    model = Gltf()
    colors = model.accessor([[128, 255, 0, 255]] * 4, "uint8", normalized=True)
    model.root(mesh=model.mesh({"COLOR_0": colors}, material=model.unlit((1, 0.5, 1, 1))))
    assert np.allclose(quarters(render, model)[0][0], [188, 188, 0, 255], atol=1)


@pytest.mark.parametrize("keys, alpha", [
    ({}, 255),
    ({"alphaMode": "BLEND"}, 102),
    ({"alphaMode": "MASK"}, 0),
    ({"alphaMode": "MASK", "alphaCutoff": 0.3}, 255),
])
def test_alpha_modes(render, keys, alpha):
    model = square((1, 0, 0, 0.4))
    model.json["materials"][0].update(keys)
    assert quarters(render, model)[0][0][3] == alpha


def test_variants(server, render):
    model = square()
    model.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "plain"}, {"name": "sky"}]}}
    mappings = [{"material": model.unlit((0, 0, 1, 1)), "variants": [1]}]
    [primitive] = model.json["meshes"][0]["primitives"]
    primitive["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
    chosen = [quarters(render, model, variant=variant)[0][0] for variant in (None, "sky", "plain")]
    assert chosen == [RED, BLUE, RED]
    assert "sky" in server.errors(flat_view(model, variant="sea"))["/objects/0/variant"]


def test_overrides_by_name_or_index_win_and_leave_the_cached_model_alone(render):
    model = Gltf()
    for x, name in [(-1, "left"), (1, "right")]:
        model.root(mesh=model.mesh(material=model.unlit((1, 0, 0, 1), name=name)), translation=[x, 0, 0])
    green = {"color": "#0f0"}
    assert quarters(render, model, material=green)[0] == [GREEN, GREEN]
    assert quarters(render, model, material=green, materials={"right": {"color": "#00f"}})[0] == [GREEN, BLUE]
    assert quarters(render, model, materials={"0": green})[0] == [GREEN, RED]
    assert quarters(render, model)[0] == [RED, RED]


@pytest.mark.parametrize("size", [(64, 64), (50, 37), (256, 1)])
def test_mipmaps_average_light_and_alpha(render, size):
    stripes = np.tile([[255, 0, 77, 255], [0, 255, 77, 51]], (size[1], size[0] // 2, 1))
    model = Gltf()
    material = model.unlit(texture=model.texture(stripes, minFilter=9987), alphaMode="BLEND")
    model.root(mesh=model.mesh({"TEXCOORD_0": UVS}, material=material))
    assert np.abs(render(flat_view(model, size=4)).astype(int) - [188, 188, 77, 153]).max() <= 1


def test_a_model_looks_the_same_while_its_images_are_decoded_as_afterwards(start_server):
    model = Gltf()
    color, normals = (model.texture(np.random.default_rng(seed).integers(0, 256, (300, 200, 3)))
                      for seed in range(2))
    material = model.add("materials", pbrMetallicRoughness={"baseColorTexture": color}, normalTexture=normals)
    model.root(mesh=model.mesh({"TEXCOORD_0": UVS}, material=material))
    alone = {**flat_view(model, size=64), "environment": {"preset": "studio"}}
    also_in_a_picture = {**alone, "background": {"image": {"scene": alone}}}
    for scene in (alone, also_in_a_picture):
        server = start_server()
        first, second = server.render(scene), server.render(scene)
        assert first[..., :3].std(axis=(0, 1)).max() > 20
        assert np.array_equal(first, second)


@pytest.mark.parametrize("route", ["render", "validate"])
@pytest.mark.parametrize("kept_bytes", [20, 45], ids=["no size", "no pixels"])
def test_a_damaged_image_among_several_is_named(server, route, kept_bytes):
    model = Gltf()
    textures = [model.texture([[[index, 0, 0]]]) for index in range(5)]
    model.json["images"][2]["bufferView"] = model.view(encode([[[1, 2, 3]]])[:kept_bytes])
    pbr = {"baseColorTexture": textures[0], "metallicRoughnessTexture": textures[1]}
    material = model.add("materials", pbrMetallicRoughness=pbr, normalTexture=textures[2],
                         occlusionTexture=textures[3], emissiveTexture=textures[4], emissiveFactor=[1, 1, 1])
    model.root(mesh=model.mesh({"TEXCOORD_0": UVS}, material=material))
    for _ in range(2):  # nothing of the failure is kept
        errors = server.post(f"/v1/{route}", flat_view(model)).errors()
        assert "/images/2: the PNG cannot be read" in errors["/objects/0/model"]


def test_a_models_many_warnings_are_counted(server):
    model = Gltf()
    for _ in range(40):
        material = model.add("materials", emissiveTexture={"index": model.add("textures")})
        model.root(mesh=model.mesh({"TEXCOORD_0": UVS}, material=material))
    *said, last = server.post("/v1/validate", {"objects": [{"model": model.uri()}]}).warnings
    assert all("was left out" in warning for warning in said)
    assert last.endswith(f"and {40 - len(said)} more about this model")
