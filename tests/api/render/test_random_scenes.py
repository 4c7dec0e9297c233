"""Seeded still lifes, in which lights, shadows, decals and fog meet, against the ray caster."""
import numpy as np
import pytest

from support import rays
from support.pictures import difference
from support.surfaces import linear, matte, opaque, view


def random_scene(seed):
    dice = np.random.default_rng(seed)

    def between(low, high, count=None):
        return np.round(dice.uniform(low, high, count), 3).tolist()

    def color():
        return (dice.integers(40, 256, 3) / 255).tolist()

    def pose(size):
        return {"position": between([-2.5, 0, -2.5], [2.5, 1.5, 2.5]), "rotation": between(-60, 60, 3),
                "scale": (between(size / 2, size, 3) * dice.choice([1, 1, 1, -1], 3)).tolist()}

    sun = {"type": "directional", "direction": between([-1.5, -1, -1.5], [1.5, -0.5, 1.5]), "intensity": 0.5}
    lamp = {"type": "point", "position": between([-3, 3.5, -3], [3, 6, 3]), "intensity": 4,
            "cast_shadow": True}
    position = rays.turn([0, 1, 0], between(0, 360)) @ [0, between(2, 8), between(5, 9)]
    lens = {"projection": "orthographic", "view_height": 7} if seed % 3 == 0 else {"fov": between(30, 70)}
    objects = [matte("plane", color(), scale=10)]
    objects += [matte(shape, color(), **pose(1.8)) for shape in ("box", "sphere", "box", "sphere")]
    return view(objects, position, dice.integers(200, 320, 2).tolist(), lens, background={"color": color()},
                lights=[{"type": "ambient", "intensity": 0.15}, sun, lamp][:2 + seed % 2],
                decals=[{"color": color(), "opacity": 0.7, "max_angle": 180, **pose(3)}][:seed % 4 // 2],
                effects=[{"type": "fog", "color": color(), "start": 6, "end": 25}][:seed % 8 // 4])


def ray_cast(scene):
    """The picture, and where it is away from every edge."""
    def light_of(color):
        return linear(np.multiply(color, 255))

    hits = rays.trace(scene)
    edges, light = [rays.faces(scene, hits)], scene["lights"][0]["intensity"]
    for source in scene["lights"][1:]:
        edges.append(rays.is_shadowed(scene["objects"], source, hits))
        light = light + rays.incoming(source, hits.point) * rays.facing(source, hits) * ~edges[-1]
    color = light_of([keys["material"]["color"] for keys in scene["objects"]])[hits.index]
    for decal in scene["decals"]:
        edges.append(np.abs(rays.to_local(decal, hits.point)).max(-1) < 0.5)
        color += (light_of(decal["color"]) - color) * decal["opacity"] * edges[-1][..., None]
    is_hit = (hits.index >= 0)[..., None]
    color = np.where(is_hit, color * light[..., None], light_of(scene["background"]["color"]))
    for fog in scene["effects"]:
        share = np.clip((hits.depth[..., None] - fog["start"]) / (fog["end"] - fog["start"]), 0, 1)
        color += (light_of(fog["color"]) - color) * np.where(is_hit, share, 1)
    return opaque(color), rays.away_from_edges(*edges, reach=2)


@pytest.mark.parametrize("seed", range(16))
def test_a_random_scene_meets_the_rule_of_the_reference_cases(render, seed):
    scene = random_scene(seed)
    expected, compared = ray_cast(scene)
    assert (difference(render(scene), np.rint(expected))[compared] > 5).mean() <= 0.001
