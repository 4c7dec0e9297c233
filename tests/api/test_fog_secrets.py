"""Nothing shows through: scenes that differ only in what is unexplored or hidden give the same bytes.

A wall runs along z = 0, and the viewer and the camera are before it. BLITD_FOG_SEEDS=200 tries more.
"""
import os

import numpy as np
import pytest

from support import mixtures
from support.effects import unlit
from support.gltf import Gltf
from support.mixtures import Dice
from support.pictures import png_uri

ANTIALIAS = ["auto", "none", "fxaa", "ssaa"]
SEEDS = range(int(os.environ.get("BLITD_FOG_SEEDS", len(ANTIALIAS))))
FOG = {"type": "fog_of_war", "bounds": {"min": [-10, -10], "max": [10, 10]}, "resolution": 64,
       "obstacles": [{"type": "line", "points": [[-11, 0], [11, 0]]}],
       "viewers": [{"position": [-1, 3], "radius": 5, "trail": [[8, 3]]}]}
READS_THE_SCENE = {"type": "shader", "source": """vec4 effect(vec4 color, vec2 uv) {
    vec2 mirrored = vec2(uv.x, 1.0 - uv.y);
    return vec4(fract(40.0 * scene_color(mirrored).rgb + scene_depth(mirrored) + color.rgb), 1.0); }"""}
LEFT_HALF = {"shapes": [{"type": "rect", "min": [0, 0], "max": [48, 64]}], "feather": 4}


def glass(tint=(1, 1, 1), **keys):
    model = Gltf()
    material = model.add(
        "materials", doubleSided=True,
        pbrMetallicRoughness={"baseColorFactor": [*tint, 1], "metallicFactor": 0, "roughnessFactor": 0.3},
        extensions={"KHR_materials_transmission": {"transmissionFactor": 1},
                    "KHR_materials_volume": {"thicknessFactor": 1}})
    model.root(mesh=model.mesh(material=material))
    return {"model": model.uri(), **keys}


@pytest.fixture(scope="module")
def catalog(server):
    examples = mixtures.effect_examples(server)
    return examples + [READS_THE_SCENE, {"type": "outline", "objects": ["lamp", "box"]}] * 3


def random_effects(dice, catalog, most):
    masks = [{}, {}, {"mask": LEFT_HALF}, {"mask": {"objects": ["box"], "feather": 2}}]
    return [{**dice.pick(*catalog), **dice.pick(*masks)} for _ in range(dice.pick(*range(1, most + 1)))]


def random_fog(dice):
    look = dice.pick({}, {"unexplored_color": dice.color()}, {"blend": "multiply"}, {"clouds": {}},
                     {"transition": 0.5, "previous_viewers": [{"position": [-7, 5], "radius": 3}]})
    return {**FOG, "softness": dice.pick(0, 0.5), **look}


def stage(dice, seed, effects):
    lens = dice.pick({"fov": 50}, {"projection": "orthographic", "view_height": 12})
    return {
        "output": {"width": 96, "height": 64, "antialias": ANTIALIAS[seed % 4]},
        "camera": {"position": dice.between([-3, 5, 9], [3, 9, 11]), "target": [0, 0, -1], **lens},
        "background": dice.pick({"color": "#8fb4d8"}, {"color": "#0000"}, {"image": dice.picture()}),
        "lights": [{"type": "ambient", "intensity": 0.3}, {"type": "directional", "direction": [1, -1, 1]}],
        "objects": [{"shape": "plane", "scale": 20}, unlit("sphere", name="lamp", position=[-2, 0.5, 2]),
                    glass(position=[0.5, 1.5, 1.5], rotation=[-20, 25, 0], scale=1.5),
                    unlit("quad", "#ff000060", position=[-3, 1, 1], scale=2)],
        "effects": effects,
    }


def painted(dice):
    """The same unexplored things in other colours."""
    glowing = {"color": dice.color(), "emissive": dice.color(), "emissive_intensity": dice.between(0, 50),
               "metallic": dice.between(0, 1), "texture": dice.picture()}
    return [
        unlit("plane", dice.color(), position=[0, 0.01, -5.5], scale=[20, 1, 9]),
        {"shape": "box", "name": "box", "position": [0, 2, -3], "scale": [3, 4, 3], "material": glowing},
        unlit("sphere", dice.color() + "80", position=[-4, 1, -3], scale=2),
        {"shape": "quad", "position": [4, 3, -2], "scale": 3,
         "material": {"type": "unlit", "color": dice.color(), "blend": "add"}},
        {"shape": "quad", "position": [-4, 4, -2], "scale": 3,
         "material": {"type": "unlit", "color": dice.color(), "blend": "multiply"}},
        glass(dice.between([0] * 3, [1] * 3), position=[7, 4, -2], scale=2),
    ]


def hidden(dice):
    """Units out of sight and castles that were never seen, each large enough to reach into view."""
    def thing(low, high, rule):
        return {"shape": dice.pick("box", "torus"), "name": "box", "position": dice.between(low, high),
                "scale": dice.between(1, 20), "hide_in_fog": rule,
                "material": {"color": dice.color() + dice.pick("", "80")}}

    return [thing([-30, 0, -30], [30, 9, -1], dice.pick(True, "unexplored")),
            thing([6, 0, 1], [9, 2, 5], True)][:dice.pick(1, 2)]


def under_thin_fog(scene):
    thin = {"unexplored_color": "#00000080", "clouds": None}
    return {**scene, "effects": [{**effect, **thin} if effect["type"] == "fog_of_war" else effect
                                 for effect in scene["effects"]]}


def assert_secrets_are_kept(server, scenes, seed):
    first, second = (server.post("/v1/render", scene) for scene in scenes)
    assert first.status == 200, first.body
    assert (first.body, first.warnings) == (second.body, second.warnings), scenes[0]["effects"]
    if seed < len(ANTIALIAS):  # among many seeds, some effect is bound to wipe the secrets out
        first, second = (server.post("/v1/render", under_thin_fog(scene)) for scene in scenes)
        assert first.status == second.status == 200 and first.body != second.body, "no secret is in view"


@pytest.mark.parametrize("seed", SEEDS)
def test_no_colour_of_the_unexplored_and_no_trace_of_the_hidden_shows(server, catalog, seed):
    dice = Dice(seed)
    fog = {**random_fog(dice), "affect_background": dice.pick(False, True)}
    before = random_effects(dice, catalog, 2) if seed % 3 else []
    scene = stage(dice, seed, [*before, fog, *random_effects(dice, catalog, 2)])
    scene["output"]["pass"] = dice.pick("color", "color", ["color", "depth", "normal", "id", "fog_map"])
    scenes = []
    for secrets in (Dice(seed, 1), Dice(seed, 2)):
        decals = [{"position": [-5, 0, -5], "scale": 5, "color": secrets.color()},
                  {"position": secrets.between([-9, 0, -2], [9, 0, -1]), "scale": 9, "hide_in_fog": True}]
        scenes.append({**scene, "objects": scene["objects"] + painted(secrets) + hidden(secrets),
                       "decals": decals})
    assert_secrets_are_kept(server, scenes, seed)


def repainted(thing, dice):
    """The same surface in other colours."""
    material = {**thing["material"], "color": dice.color()}
    if "emissive" in material:
        material["emissive"] = dice.color()
    return {**thing, "material": material}


@pytest.mark.parametrize("seed", SEEDS)
def test_no_light_mirror_hook_or_label_tells_a_secret(server, catalog, seed):
    dice = Dice(seed, 7)
    scene = stage(dice, seed, [*random_effects(dice, catalog, 1)[:seed % 2], random_fog(dice),
                               *random_effects(dice, catalog, 1)])
    scene.update(mixtures.lighting(dice), lighting=["traced", "raster"][seed // 2 % 2])
    mirror = {"shape": "quad", "position": [-3, 1.5, 2.5], "rotation": [0, 110, 0], "scale": 3,
              "material": {"metallic": 1, "roughness": 0, "double_sided": True}}
    scene["objects"][0] = mixtures.floor(dice)
    scene["objects"] += [mirror, *(mixtures.thing(dice, [-4, 0.5, 1.5], [2, 2, 5]) for _ in range(2))]
    unexplored = [{"shape": dice.pick(*mixtures.SHAPES), "name": "box", "material": mixtures.material(dice),
                   "position": dice.between([-5, 1, -5], [5, 2, -3]), "scale": 2.5} for _ in range(3)]
    scenes = []
    for secrets in (Dice(seed, 8), Dice(seed, 9)):
        spy = {**mixtures.thing(secrets, [-5, 0, -3], [5, 3, -1]), "name": "spy", "hide_in_fog": True}
        scenes.append({
            **scene, "objects": [*scene["objects"], *(repainted(each, secrets) for each in unexplored), spy],
            "decals": [{**mixtures.decal(secrets), "object": "spy"}],
            "labels": [{"object": "spy", "text": secrets.color(), "keep_clear": True},
                       {"at": [48, 20], "text": "Turn 1", "keep_clear": True}]})
    assert_secrets_are_kept(server, scenes, seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_later_effect_draws_the_shape_of_the_unexplored(server, catalog, seed):
    dice = Dice(seed, 3)
    fog = {**random_fog(dice), "affect_background": True}
    before = dice.pick([], [{"type": "color_grade", "temperature": 0.3}])
    scene = stage(dice, seed + 1, [*before, fog, *random_effects(dice, catalog, 3)])
    scene["background"] = dice.pick({"color": "#8fb4d8"}, {"image": dice.picture()})
    # What is fitted to the scene's bounds may tell them, so a mast fixes their height.
    scene["objects"].append(unlit("box", position=[9, 4, -9], scale=[0.1, 8, 0.1], cast_shadow=False))
    scene["lights"][1]["cast_shadow"] = False
    scenes = [{**scene, "objects": scene["objects"] + [
        {"shape": secrets.pick("box", "sphere", "cone"), "name": "box", "scale": secrets.between(1, 3),
         "position": secrets.between([-6, 2, -7], [6, 5, -4])} for _ in range(3)]}
        for secrets in (Dice(seed, 4), Dice(seed, 5))]
    assert_secrets_are_kept(server, scenes, seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_of_an_unexplored_picture_shows(server, catalog, seed):
    dice = Dice(seed, 6)
    effects = [*random_effects(dice, catalog, 2), random_fog(dice), *random_effects(dice, catalog, 1)]
    tokens = [unlit("sphere", name=name, position=[x, 1, 3 if seed % 2 else -3], hide_in_fog=True)
              for x, name in enumerate(["lamp", "box"])]
    scenes = []
    for secret in (0, 255):
        picture = np.full((64, 64, 3), 128)
        picture[:30] = secret
        scenes.append({"output": {"antialias": ANTIALIAS[seed % 4]},
                       "background": {"image": png_uri(picture)},
                       "camera": {"projection": "orthographic", "view_height": 20, "position": [0, 10, 0]},
                       "objects": tokens, "effects": effects})
    assert_secrets_are_kept(server, scenes, seed)


def test_a_face_that_is_seen_edge_on_stays_concealed(render):
    """At an edge, a pixel's centre meets such a face's plane far off, on explored ground."""
    for x in (1.55, 1.7, 1.88):
        pixels = render({"output": {"width": 96, "height": 64}, "effects": [FOG],
                         "objects": [unlit("box", position=[0, 2, -3], scale=[3, 4, 3])],
                         "camera": {"position": [x, 8.65, 10.21], "target": [0, 0, -1], "fov": 50}})
        assert pixels[..., 3].any() and not pixels[..., :3].any()
