"""The effects that know about objects and depth: outline, depth_of_field and god_rays."""
import numpy as np
import pytest

from support.effects import X, Y, card, flat_scene, light_of, smoothstep, unlit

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


@pytest.mark.parametrize("keys", [{"objects": ["square"]}, {}], ids=["named", "all"])
def test_an_outline_is_the_same_wherever_it_lies(render, keys):
    def moved(shift):
        square = card((20 + shift, 16 + shift, 23 + shift, 32 + shift), color="#000", name="square")
        return np.roll(outlined(render, [square], width=7, **keys), (-shift, -shift), (0, 1))

    for shift in (3, 4, 9, 12, 16):
        assert np.array_equal(moved(shift), moved(0))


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


GLASS = {"transmission": 1, "roughness": 0, "ior": 1}


def test_depth_of_field_blurs_what_is_behind_glass(render):
    halves = [card((-99, -99, 48, 199), 32), card((48, -99, 199, 199), 32, "#000")]
    pane = {**card((44, 28, 52, 36), 8), "material": GLASS}
    bare, behind = (through_a_lens(render, things, radius=8, focus_distance=8, focus_range=0)[32]
                    for things in (halves, [*halves, pane]))
    assert 0.2 < bare[49] < 0.45 and np.abs(behind - bare).max() < 0.05


def test_glass_in_focus_keeps_its_outline(render):
    ball = {"shape": "sphere", "position": [0, 0, -32], "scale": 44, "material": {**GLASS, "color": "#000"}}
    sharp, row = (through_a_lens(render, [card((-999, -999, 999, 999), 300), ball], radius=radius,
                                 focus_distance=20, focus_range=20)[32] for radius in (0, 8))
    assert sharp[16] - sharp[19] > 0.7 and np.abs(row - sharp)[17:21].max() < 0.02


@pytest.mark.parametrize("mark", ["shadow", "decal"])
def test_depth_of_field_takes_a_catchers_marks_at_its_depth(render, mark):
    scene = {"output": {"width": 96, "height": 64}, "camera": {"position": [0, 5, 0]},
             "background": {"color": "#fff"}, "lights": [{"type": "directional", "direction": [-3, -1, 0]}],
             "objects": [{"shape": "plane", "scale": 20, "material": {"type": "shadow_catcher"}}]}
    if mark == "shadow":
        scene["objects"].append(unlit("box", position=[6, 2, 0]))
    else:
        scene["decals"] = [{"color": "#f00", "shading": "flat"}]
    sharp = render(scene)
    lens = {"type": "depth_of_field", "radius": 8}
    focused, blurred = (render({**scene, "effects": [{**lens, "focus_distance": away}]}) for away in (5, 1))
    assert np.abs(focused.astype(int) - sharp).max() <= 1 and np.abs(blurred.astype(int) - sharp).max() > 30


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


@pytest.mark.parametrize("ids", [(1000, 3000), (1801, 1802), (2047, 2048), (65534, 65535)])
def test_an_outline_is_the_same_with_large_ids(render, ids):
    def scene(low, high):
        return outlined(render, [card((20, 10, 60, 50), 10, "#000", id=low),
                                 card((45, 20, 80, 40), 5, "#000", id=high)], width=2, glow=9)
    assert np.abs(scene(*ids) - scene(1, 1 + ids[1] - ids[0])).max() < 0.02
