"""On llvmpipe, meshes are shaded after their samples are known. They must look as if drawn directly."""
import numpy as np
import pytest

from support import mixtures, rays
from support.effects import blocks, counted
from support.gltf import Gltf
from support.mixtures import Dice
from support.pictures import difference, png_uri
from support.server import ON_LLVMPIPE
from support.surfaces import assert_pixels, catcher, grey, matte, view, with_keys

SIZE = (320, 240)
SUN = {"type": "directional", "direction": [-1, -2, -1]}
SMOOTH = {"magFilter": 9729, "minFilter": 9987}
BALL = {"shape": "sphere", "position": [0, 1, 0], "scale": 2}
# With something to blend, a frame is neither packed nor deferred.
SPOILER = {"shape": "quad", "position": [0, -1e5, 0], "cast_shadow": False, "material": {"opacity": 0.5}}


def assert_as_drawn(render, scene, most_share=0.0005):
    """Within half of the default tolerance of `blitd test`, in colours weighed by their alpha."""
    scene = with_keys(scene, "camera", near=scene["camera"].get("near", 0.1), far=500)
    spoiled = {**scene, "objects": [*scene["objects"], SPOILER]}
    pictures = [render(each).astype(float) for each in (scene, spoiled)]
    assert np.ptp(pictures[0].reshape(-1, 4), axis=0).max() > 20, "there is nothing to see"
    weighed = (np.dstack([each[..., :3] * each[..., 3:] / 255, each[..., 3]]) for each in pictures)
    assert (difference(*weighed) > 2.5).mean() <= most_share


def rolling_sheet(dice, side):
    """Attributes, with any of the arrays that a mesh can have, and indices."""
    x, z = (each.ravel() for each in np.meshgrid(*[np.linspace(-2, 2, side)] * 2))
    normals = rays.unit(np.c_[-0.6 * np.cos(2 * x) * np.cos(2 * z), np.ones_like(x),
                              0.6 * np.sin(2 * x) * np.sin(2 * z)])
    handedness = dice.random.choice([-1, 1], len(x), p=[0.1, 0.9])
    tangents = np.c_[rays.unit(np.cross(normals, [0, 0, 1])), handedness]
    attributes = {"POSITION": np.c_[x, 0.3 * np.sin(2 * x) * np.cos(2 * z), z], "TEXCOORD_0": np.c_[x, z] / 4,
                  "TEXCOORD_1": np.c_[z, x],
                  **dice.maybe(0.7, NORMAL=normals, **dice.maybe(0.5, TANGENT=tangents)),
                  **dice.maybe(0.3, COLOR_0=dice.random.random((len(x), 3)))}
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return attributes, (corners + [0, side, 1, 1, side, side + 1]).ravel()


def hills(dice):
    attributes, indices = rolling_sheet(dice, 20)
    model = Gltf()
    material = model.add(
        "materials", doubleSided=dice.pick(True, False),
        pbrMetallicRoughness={"metallicFactor": dice.pick(0, 1), "roughnessFactor": dice.between(0.1, 1),
                              **dice.maybe(0.4, baseColorTexture=model.texture(blocks(), **SMOOTH))},
        **dice.maybe(0.3, normalTexture=model.texture(blocks(2) // 4 + [96, 96, 190, 192], **SMOOTH)),
        **dice.maybe(0.3, occlusionTexture={**model.texture(blocks(3), **SMOOTH), "texCoord": 1}))
    model.root(mesh=model.mesh(attributes, indices, material=material))
    return {"model": model.uri()}


LAYERS = {
    "KHR_materials_sheen": {"sheenColorFactor": [0.9, 0.5, 0.2], "sheenRoughnessFactor": 0.5},
    "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3},
    "KHR_materials_specular": {"specularColorFactor": [0.2, 3, 6], "specularFactor": 0.6},
    "KHR_materials_iridescence": {"iridescenceFactor": 1},
    "KHR_materials_anisotropy": {"anisotropyStrength": 0.8},
}


def furniture(dice, layers, strays):
    """A large part with maps and layers, and three with some of its maps. `strays` is the chance that one of
    those reads a map in another way."""
    model = Gltf()
    maps = {"baseColorTexture": model.texture(blocks(), **SMOOTH),
            "metallicRoughnessTexture": model.texture(blocks(4) // 2 + 127, **SMOOTH),
            "normalTexture": model.texture(blocks(2) // 4 + [96, 96, 190, 192], **SMOOTH),
            "occlusionTexture": {**model.texture(blocks(3), **SMOOTH), "texCoord": 1}}
    other_ways = [{"texCoord": 1}, {"texCoord": 0}, maps["baseColorTexture"], {"scale": 2, "strength": 0.3},
                  {"extensions": {"KHR_texture_transform": {"scale": [3, 3]}}}]

    def add_part(side, uses, height, **more):
        pbr = {"baseColorFactor": [*dice.between([0.3] * 3, [1] * 3), 1], "metallicFactor": dice.pick(0, 1),
               "roughnessFactor": dice.between(0.4, 1)}
        for name, use in uses.items():
            (more if name in ("normalTexture", "occlusionTexture") else pbr)[name] = use
        material = model.add("materials", pbrMetallicRoughness=pbr, doubleSided=dice.pick(True, False),
                             **more)
        attributes, indices = rolling_sheet(dice, side)
        if not strays:
            attributes.pop("TANGENT", None)
        model.root(mesh=model.mesh(attributes, indices, material=material),
                   translation=[height, height, -height])

    add_part(24, maps, -1, extensions={name: LAYERS[name] for name in layers}, emissiveFactor=[0.2, 0, 0.1])
    for height in (-0.3, 0.4, 1.1):
        add_part(10, {name: {**use, **dice.maybe(strays, **dice.pick(*other_ways))}
                      for name, use in maps.items() if dice.pick(True, False)}, height)
    return view([{"model": model.uri()}], (-1, 4, 5), SIZE, lights=[{**SUN, "cast_shadow": False}],
                environment={"preset": "studio"})


def opaque_thing(dice):
    finish = dice.pick({"type": "lambert"}, {"roughness": dice.between(0, 1), "metallic": dice.pick(0, 1)},
                       {"roughness": dice.between(0.2, 0.6)}, {"clearcoat": 1, "sheen_color": dice.color()},
                       {"emissive": dice.color(), "emissive_intensity": 30}, {"type": "unlit"},
                       {"texture": dice.picture(), "texture_repeat": 2, "texture_offset": [0.3, 0]})
    state = dice.pick(*[{}] * 6, {"double_sided": True}, {"depth_write": False}, {"depth_test": False},
                      {"stencil": {"ref": 1, "pass": dice.pick("replace", "increment")}},
                      {"stencil": {"ref": 1, "compare": "not_equal"}})
    shape = {"shape": dice.pick(*mixtures.SHAPES[:-1]),
             "material": {"color": dice.color(), **finish, **state}}
    copies = [{"position": dice.between([-1.5] * 3, [1.5] * 3), "scale": 0.6, "color": dice.color()}
              for _ in range(5)]
    size = dice.between(0.6, 1.8)
    return {**dice.pick(shape, shape, {**shape, "instances": copies}, hills(dice),
                        {"shape": "box", "material": {"type": "occluder"}}),
            "position": dice.between([-2.5, 0.2, -2.5], [2.5, 1.5, 2.5]),
            "rotation": dice.between([-60] * 3, [60] * 3),
            "scale": [size * dice.pick(1, 1, -1), size, size * dice.pick(1, 0.5)],
            **dice.maybe(0.15, receive_shadow=False)}


def opaque_scene(dice):
    ground = dice.pick(matte("plane", dice.color(), scale=dice.pick(9, 400)), catcher(0.7, scale=20),
                       catcher(shape="box", scale=[6, 1, 6], position=[0, -0.5, 0]))
    lamps = [{"type": "point", "position": dice.between([-4, 2, -4], [4, 4, 4]), "color": dice.color()}
             for _ in range(dice.pick(0, 0, 9))]
    lighting = mixtures.lighting(dice)
    fog_of_war = {"type": "fog_of_war", "bounds": {"min": [-6, -6], "max": [6, 6]},
                  "viewers": [{"position": [0, 0], "radius": 2.5}]}
    lens = dice.pick({}, {}, {"fov": 90, "near": 4}, {"projection": "orthographic", "view_height": 6})
    backdrop = dice.pick({}, {"background": {"color": dice.color() + dice.pick("", "80")}},
                         {"background": {"image": dice.picture()}},
                         {"background": {"environment": True, **dice.maybe(0.5, blur=0.3)},
                          "environment": {"preset": "studio", "rotation": 70}})
    return view([{"shape": "torus", "position": [0, 1, 0]}, ground, *(opaque_thing(dice) for _ in range(6))],
                dice.between([-3, 1, 4], [3, 5, 6]), (321, 237),
                {"tone_mapping": dice.pick("none", "neutral"), **lens},
                **{**lighting, "lighting": "raster", "lights": lighting["lights"] + lamps, **backdrop},
                effects=dice.pick([], [], [{"type": "fog", "start": 3, "end": 20}], [{"type": "ssao"}],
                                  [{"type": "bloom"}, {"type": "tone_map"}], [fog_of_war]))


@pytest.mark.parametrize("seed", range(24))
def test_random_scenes_look_as_drawn(render, seed):
    assert_as_drawn(render, opaque_scene(Dice(seed, 18)))


@pytest.mark.parametrize("roughness", [0.1, 0.2, 0.3, 0.45, 0.7])
@pytest.mark.parametrize("across", [3, 8, 20])
def test_a_frame_full_of_shiny_curves_looks_as_drawn(render, roughness, across):
    places = np.linspace(-4, 4, across)
    copies = [{"position": [x, y, 0], "scale": 10 / across, "rotation": [40 * x, 0, 30 * y]}
              for x in places for y in places]
    objects = [{"shape": shape, "position": [0, 0, z], "instances": copies,
                "material": {"color": "#eca", "metallic": metallic, "roughness": roughness}}
               for shape, z, metallic in (("torus", 0, 1), ("sphere", -2, 0))]
    scene = view(objects, (0, 0, 9), (640, 480), lights=[SUN], environment={"preset": "studio"})
    assert_as_drawn(render, scene)


def test_a_penumbra_on_small_triangles_looks_as_drawn(render):
    panel = {"type": "area", "position": [0, 6, 1], "size": [2, 2], "intensity": 25}
    ring = {"shape": "torus", "position": [0, 2.2, 0.6], "scale": 2}
    assert_as_drawn(render, view([hills(Dice(1)), BALL, ring], (0, 4, 5), SIZE, lights=[panel]))


def test_a_sphere_has_lamberts_shading(render):
    scene = view([matte("sphere", scale=4)], (0, 0, 6), SIZE, lights=[{**SUN, "cast_shadow": False}])
    hits = rays.trace(scene)
    light = np.maximum(hits.normal @ -rays.unit(SUN["direction"]), 0)
    well_lit = rays.away_from_edges(hits.index) & (hits.index == 0) & (light > 0.1)
    assert_pixels(render(scene), grey(light), 2, well_lit)


def test_basic_materials_share_one_program(start_server):
    server = start_server(env=ON_LLVMPIPE)
    lights = [{**SUN, "cast_shadow": False}]  # casters have programs of their own
    server.render(view([BALL], lights=lights))
    others = [matte("box"), {"shape": "cone", "material": {"metallic": 1, "double_sided": True}},
              {"mesh": {"positions": [0, 0, 2, 1, 0, 2, 0, 1, 2]}}]
    assert counted(server, "programs_compiled", view([BALL, *others], lights=lights)) == 0


@pytest.mark.parametrize("seed", range(16))
def test_a_models_plainer_parts_look_as_drawn(render, seed):
    dice = Dice(seed, 19)
    layers = [name for name in LAYERS if dice.pick(True, False, False)]
    assert_as_drawn(render, furniture(dice, layers, strays=dice.pick(0, 0.3)))


def test_a_models_plainer_parts_share_its_program(start_server):
    server = start_server(env=ON_LLVMPIPE)
    server.render(view([BALL], lights=[{**SUN, "cast_shadow": False}]))
    sofa = furniture(Dice(0, 19), ["KHR_materials_sheen"], strays=0)
    assert counted(server, "programs_compiled", sofa) == 1


def test_a_moving_camera_compiles_nothing(start_server):
    server = start_server()
    crate = {"shape": "box", "material": {"texture": png_uri(blocks())}}
    scene = view([BALL, matte("plane", scale=50), crate], lights=[SUN])
    server.render(scene)
    for position, target in (([0, 1, 1.2], [0, 1, 0]), ([0, 900, 1], [0, 0, 0]), ([0, 1, 9], [0, 90, 10])):
        moved = with_keys(scene, "camera", position=position, target=target)
        assert counted(server, "programs_compiled", moved) == 0


@pytest.mark.parametrize("scale", [1e-5, 1e5])
def test_scale_changes_nothing(render, scale):
    def scene(scale):
        objects = [matte("plane", scale=9 * scale), {**BALL, "position": [0, scale, 0], "scale": 2 * scale}]
        return view(objects, np.multiply([3, 4, 6], scale).tolist(), SIZE, lights=[SUN])
    assert (difference(render(scene(scale)), render(scene(1))) > 2).mean() < 0.001


def test_tiles_meet_without_a_seam(render):
    scene = view([BALL, catcher(scale=9)], size=(2201, 1403), lights=[SUN], background={"color": "#fff"})
    assert_as_drawn(render, scene, 0.00005)


def test_a_catcher_shades_what_lies_under_it(render):
    below = matte("plane", position=[0, -0.01, 0], scale=9, receive_shadow=False)
    scene = view([BALL, below, catcher(0.5, scale=9)], size=SIZE, lights=[{**SUN, "direction": [1, -1, 0]}])
    hits = rays.trace({**scene, "objects": [BALL, below]})
    floor = render(scene)[rays.away_from_edges(hits.index) & (hits.index == 1), 0]
    assert floor.min() == pytest.approx(floor.max() / 2, abs=1.5)


def test_more_triangles_than_have_numbers_are_drawn_directly(render):
    copies = [{"position": [0, 0, 1e-4 * i]} for i in range(490)]
    ball = {**matte("sphere", "#f00", scale=4), "instances": copies}
    ball["material"]["double_sided"] = True
    scene = view([ball], (0, 0, 6), (128, 128), lights=[{"type": "ambient", "intensity": 1}])
    assert render(scene)[64, 64].tolist() == [255, 0, 0, 255]
