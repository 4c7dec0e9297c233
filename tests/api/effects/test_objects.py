"""The effects that know about objects and depth: outline, depth_of_field, ssao and god_rays."""
import numpy as np
import pytest

from support.effects import X, Y, card, flat_scene, light_of, smoothstep, stage, unlit

SQUARE = card((30, 20, 60, 44), color="#000", name="square")
WALL = card((45, 0, 96, 64), depth=5, color="#000", name="wall")


def outlined(render, things, **keys):
    return light_of(render(flat_scene(things, {"type": "outline", "color": "#fff", **keys})))


@pytest.mark.parametrize("keys", [{"objects": ["ball"]}, {}], ids=["named", "all"])
@pytest.mark.parametrize("width", [1, 3, 9.5])
def test_an_outline_is_a_ring_of_its_width_outside_the_shape(render, width, keys):
    ball = unlit("sphere", "#000", name="ball", position=[0, 0, -30], scale=36)
    line = outlined(render, [ball], width=width, **keys)[..., 0]
    away = np.hypot(X - 48, Y - 32) - 18
    assert line[(away < -1) | (away > width + 1.2)].max() < 0.02
    assert np.all(line[(away > 1) & (away < width - 1)] > 0.98)
    assert abs(line.sum() / (2 * np.pi * (18 + width / 2)) - width) < 0.35


def test_an_outline_follows_what_is_seen_or_goes_through_walls(render):
    seen = outlined(render, [SQUARE, WALL], objects=["square"], width=2)[32, :, 0]
    assert np.flatnonzero(seen).tolist() == [28, 29, 45, 46]
    whole = outlined(render, [SQUARE, WALL], objects=["square"], width=2, through_walls=True,
                     hidden_color="#00f")[32]
    assert np.flatnonzero(whole[:, 0]).tolist() == [28, 29]
    assert np.flatnonzero(whole[:, 2]).tolist() == [28, 29, 60, 61]


def test_all_objects_are_outlined_against_each_other(render):
    floor = card((-9, -9, 200, 200), depth=20, color="#000")
    row = outlined(render, [floor, SQUARE], width=2)[32, :, 0]
    assert np.flatnonzero(row > 0.1).tolist() == [28, 29, 60, 61]


@pytest.mark.parametrize("keys", [{"objects": ["square"]}, {}], ids=["named", "all"])
def test_an_outline_glows_outward_only(render, keys):
    row = outlined(render, [SQUARE], width=2, glow=12, glow_intensity=0.5, **keys)[32, :, 0]
    expected = 0.5 * np.exp(-0.5 * ((np.arange(62, 80) + 0.5 - 61) / 4) ** 2)
    assert np.abs(row[62:80] - expected).max() < 0.03 and row[30:60].max() == 0


def test_an_outline_leaves_no_gap_over_nothing(render):
    ball = unlit("sphere", name="ball", position=[0, 0, -30], scale=36)
    picture = render(flat_scene([ball], {"type": "outline", "objects": ["ball"], "width": 4},
                                background="transparent"))
    assert picture[np.hypot(X - 48, Y - 32) < 20.5, 3].min() >= 254


@pytest.mark.parametrize("effect, pointer", [
    ({"type": "outline", "objects": ["squar"]}, "objects/0"),
    ({"type": "outline", "through_walls": True}, "through_walls"),
    ({"type": "depth_of_field", "focus_object": "squar"}, "focus_object"),
    ({"type": "god_rays", "object": "squar"}, "object"),
])
def test_wrong_objects_are_refused(server, effect, pointer):
    assert list(server.errors(flat_scene([SQUARE], effect))) == [f"/effects/0/{pointer}"]


def through_a_lens(render, objects, **keys):
    scene = flat_scene(objects, {"type": "depth_of_field", **keys})
    scene["camera"] = {"position": [0, 0, 0], "target": [0, 0, -32], "fov": 90}  # a metre is a pixel at 32
    return light_of(render(scene))[..., 0]


@pytest.mark.parametrize("radius, focus", [(8, 8), (16, 16), (8, 64)], ids=["behind", "coarse", "before"])
def test_depth_of_field_spreads_an_edge_over_the_thin_lens_disc(render, radius, focus):
    halves = [card((-99, -99, 48, 199), 32), card((48, -99, 199, 199), 32, "#000")]
    row = through_a_lens(render, halves, radius=radius, focus_distance=focus, focus_range=0)[32]
    share = np.clip((X[0] - 48) / (radius * abs(32 - focus) / 32), -1, 1)
    disc_beyond = (np.arccos(share) - share * np.sqrt(1 - share ** 2)) / np.pi
    assert np.abs(row - disc_beyond).max() < 0.08


def test_depth_of_field_keeps_its_object_sharp_and_free_of_halos(render):
    subject = card((30, 20, 60, 44), 32, name="subject")
    picture = through_a_lens(render, [subject], focus_object="subject", radius=8)
    assert np.abs(picture - ((X > 30) & (X < 60) & (Y > 20) & (Y < 44))).max() < 0.01


def test_a_blurred_foreground_spills_over_what_is_sharp(render):
    objects = [card((-99, -99, 48, 199), 16), card((-99, -99, 199, 199), 32, "#000")]
    row = through_a_lens(render, objects, focus_distance=32, focus_range=0, radius=8)[32]
    assert row[51] > 0.1 and row[44] < 0.95 and row[60:].max() < 0.01


def test_ssao_darkens_creases_and_nothing_flat(render):
    def shade(objects):
        scene = stage({"type": "ssao", "radius": 0.5}, background="#fff")
        scene.update(objects=objects, camera={"position": [0, 2, 2], "target": [0, 0, 0]})
        return light_of(render(scene))[:, 20:76, 0].mean(axis=1)

    floor = unlit("plane", scale=20)
    assert shade([floor]).min() == 1
    rows = shade([floor, unlit("quad", scale=20)])  # the crease runs along the middle
    assert rows[30:34].max() < 0.7 and rows[:8].min() > 0.99 and rows[-8:].min() > 0.99
    assert np.all(np.diff(rows[:29]) <= 0.01)


def test_god_rays_are_the_mean_of_the_sky_on_the_way_to_the_light(render):
    rays = {"type": "god_rays", "center": [8, 32], "size": 20, "color": "#fff", "intensity": 1, "reach": 120}
    post = card((16, 32, 24, 64), 5, "#000")  # shades the lower half
    picture = light_of(render(flat_scene([post], rays)))[..., 0]

    share = np.linspace(0.03, 1, 400)[:, None, None]
    x, y = 8 + (X - 8) * share, 32 + (Y - 32) * share
    sky = np.exp(-((x - 8) ** 2 + (y - 32) ** 2) / 400) * ~((x > 16) & (x < 24) & (y > 32))
    fading = 1 - smoothstep(0, 120, np.hypot(X - 8, Y - 32))
    assert np.abs(picture - sky.mean(axis=0) * fading)[np.abs(Y - 32) > 8].max() < 0.03


def test_god_rays_come_from_an_object_only_while_it_is_seen(render):
    lamp = card((40, 26, 52, 38), color="#f00", name="lamp")
    rays = {"type": "god_rays", "object": "lamp"}
    assert render(flat_scene([lamp], rays))[32, 70].tolist()[1:] == [0, 0, 255]
    assert render(flat_scene([lamp], rays))[32, 70, 0] > 100
    assert not render(flat_scene([lamp, card((30, 20, 60, 44), 5, "#000")], rays))[..., :3].any()
