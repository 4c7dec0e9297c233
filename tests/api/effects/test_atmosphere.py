"""fog and volumetric_fog against their formulas."""
import numpy as np
import pytest

from support.effects import HEIGHT, WIDTH, X, Y, assert_close, bytes_of, card, flat_scene, light_of, unlit
from support.pictures import difference

EYE = np.array([0, 3, 0])
FOCAL = HEIGHT / 2  # a field of view of 90 degrees
RAYS = np.dstack([(X - WIDTH / 2) / FOCAL, (HEIGHT / 2 - Y) / FOCAL, -np.ones_like(X)])
GROUND = Y > HEIGHT / 2 + 3
SKY = Y < HEIGHT / 2
DEPTH = np.where(SKY, 1e9, -EYE[1] / RAYS[..., 1])
LENGTH = np.linalg.norm(RAYS, axis=2)
NOTHING = {"type": "color_grade", "exposure": 0}


def level_view(*effects, **keys):
    return {"output": {"width": WIDTH, "height": HEIGHT}, "background": {"color": "#000"},
            "camera": {"position": EYE.tolist(), "target": [0, 3, -10], "fov": 90, "far": 50},
            "objects": [unlit("plane", "#000", scale=400)], "effects": list(effects), **keys}


def white_over_black(amount):
    return bytes_of(np.dstack([amount, amount, amount, np.ones_like(amount)]))


def height_fog(density, falloff, height):
    rise = falloff * RAYS[..., 1]
    air = np.exp(-falloff * (EYE[1] - height)) * -np.expm1(-rise * DEPTH) / rise * LENGTH
    return -np.expm1(-density * air)


@pytest.mark.parametrize("before", [[], [NOTHING]], ids=["leading", "later"])
@pytest.mark.parametrize("keys, amount", [
    ({"start": 2, "end": 20}, np.clip((DEPTH - 2) / 18, 0, 1)),
    ({"start": 2, "end": 20, "radial": True}, np.clip((DEPTH * LENGTH - 2) / 18, 0, 1)),
    ({"start": 2, "end": 20, "affect_background": False}, np.clip((DEPTH - 2) / 18, 0, 1) * ~SKY),
    ({"mode": "exponential", "density": 0.07}, -np.expm1(-0.07 * DEPTH)),
    ({"mode": "exponential_squared", "density": 0.07}, -np.expm1(-(0.07 * DEPTH) ** 2)),
    ({"mode": "threshold", "threshold": 0.05, "multiplier": 0.9}, (np.minimum(DEPTH / 50, 1) - 0.05) * 0.9),
    ({"mode": "height", "density": 0.1, "falloff": 0.6, "height": 1}, height_fog(0.1, 0.6, 1)),
    ({"mode": "height", "density": 0.05, "falloff": 0}, -np.expm1(-0.05 * DEPTH * LENGTH)),
], ids=["linear", "radial", "spared", "exponential", "squared", "threshold", "height", "even"])
def test_fog(render, keys, amount, before):
    picture = render(level_view(*before, {"type": "fog", **keys}))
    assert_close(picture, white_over_black(amount), 2, where=GROUND | SKY)


def test_fog_leaves_alpha_alone(render):
    scene = flat_scene([card((0, 0, 48, 64), color="#00000080")], {"type": "fog", "start": 0, "end": 20},
                       background="transparent")
    picture = render(scene)
    assert picture[9, 9].tolist() == [188, 188, 188, 128] and picture[9, 90, 3] == 0


def test_leading_fog_takes_a_blended_surface_by_its_own_depth(render):
    scene = flat_scene([card((0, 0, 48, 64), color="#00000080")], {"type": "fog", "start": 20, "end": 30})
    assert render(scene)[9, 9, 0] in (187, 188)  # unfogged black, half over the white sky


def test_leading_fog_leaves_no_halo(render):
    objects = [card((20, 20, 60, 40), color="#fff", rotation=[0, 0, 17])]
    assert render(flat_scene(objects, {"type": "fog", "start": 20, "end": 30})).min() == 255


def test_wrong_fog_is_refused_and_unused_keys_are_named(server):
    errors = server.errors(flat_scene([], {"type": "fog", "mode": "threshold"}))
    assert "camera.far" in errors["/effects/0/mode"]
    assert "/effects/0/end" in server.errors(flat_scene([], {"type": "fog", "start": 5, "end": 5}))
    assert "density" in server.post("/v1/render", flat_scene([], {"type": "fog", "density": 1})).warnings[0]
    by_height = flat_scene([], {"type": "fog", "mode": "height", "radial": True})
    assert "radial" in server.post("/v1/render", by_height).warnings[0]


EVEN_AIR = {"type": "volumetric_fog", "color": "#fff", "density": 0.05, "falloff": 0, "noise": 0,
            "distance": 12}
SUN = {"type": "directional", "direction": [0, -1, 0]}


def test_even_volumetric_fog_is_exponential(render):
    picture = render(level_view(EVEN_AIR, lights=[{"type": "ambient"}]))
    assert_close(picture, white_over_black(-np.expm1(-0.05 * np.minimum(DEPTH, 12) * LENGTH)), 3)


def test_volumetric_fog_scatters_by_henyey_greenstein(render):
    picture = render(level_view({**EVEN_AIR, "shafts": 1, "anisotropy": 0.3}, lights=[SUN]))
    phase = (1 - 0.09) / (1 + 0.09 - 0.6 * RAYS[..., 1] / LENGTH) ** 1.5
    assert_close(picture, white_over_black(-np.expm1(-0.05 * 12 * LENGTH) * phase), 3, where=Y < 28)


def test_volumetric_fog_is_dark_where_the_sun_is_blocked(render):
    scene = level_view({**EVEN_AIR, "shafts": 1, "anisotropy": 0}, lights=[SUN])
    scene["objects"].append(unlit("box", "#000", position=[-50, 40, 0], scale=[100, 1, 100]))
    row = light_of(render(scene))[24, :, 0]
    assert row[:40].max() < 0.01
    assert np.abs(row + np.expm1(-0.05 * 12 * LENGTH[24]))[56:].max() < 0.02


def test_volumetric_fog_drifts_with_the_wind(render):
    def patches(time, x=0, seed=0):
        fog = {**EVEN_AIR, "noise": 1, "noise_size": 3, "wind": [2, 0, 0], "seed": seed}
        scene = level_view(fog, time=time, lights=[{"type": "ambient"}])
        scene["camera"].update(position=[x, 3, 0], target=[x, 3, -10])
        return render(scene)

    still = patches(0)
    assert difference(patches(1.5, x=3), still).max() <= 1
    assert difference(patches(1.5), still).mean() > 3
    assert difference(patches(0, seed=1), still).mean() > 3
