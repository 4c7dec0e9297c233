"""The fog_of_war effect: its grid, its picture, and what it hides."""
import io

import numpy as np
import pytest
from PIL import Image

from support.pictures import difference, png_uri

BOUNDS = {"min": [-8, -8], "max": [8, 8]}
FROM_ABOVE = {"position": [0, 20, 0], "projection": "orthographic", "view_height": 16}
GROUND = {"shape": "plane", "scale": 40, "material": {"type": "unlit", "color": "#c86432"}}
WALL = {"type": "line", "points": [[1, -9], [1, 9]], "width": 0.001}


def fog(**keys):
    return {"type": "fog_of_war", "bounds": BOUNDS, **keys}


def ground_scene(*effects, size=64, **keys):
    return {"output": {"width": size, "height": size}, "camera": FROM_ABOVE, "objects": [GROUND],
            "effects": list(effects), **keys}


def grid_of(render, **keys):
    return render({"output": {"pass": "fog_map"}, "effects": [fog(**keys)]})


def centres(size):
    """World x and z of each pixel or cell of a square picture of the bounds."""
    steps = (np.arange(size) + 0.5) / size * 16 - 8
    return np.meshgrid(steps, steps)


def at(pixels, x, z):
    return pixels[int((z + 8) / 16 * pixels.shape[0]), int((x + 8) / 16 * pixels.shape[1])].astype(int)


def test_the_fog_map_pass_holds_both_states(render):
    grid = grid_of(render, resolution=32, viewers=[{"position": [3, 2], "radius": 3.1}],
                   previous_viewers=[{"position": [-4, 4], "radius": 2.1, "trail": [[-4, -4]]}])
    x, z = centres(32)
    now, before = np.hypot(x - 3, z - 2) <= 3.1, np.hypot(x + 4, z - 4) <= 2.1
    walked = np.hypot(x + 4, np.maximum(abs(z) - 4, 0)) <= 2.1
    expected = np.dstack([now * 255, (now | walked) * 255, np.where(before, 255, walked * 128), x * 0 + 255])
    assert np.array_equal(grid, expected)


def test_resolution_counts_cells_on_the_longer_side(render):
    assert grid_of(render, bounds={"min": [0, 0], "max": [10, 40]}).shape == (256, 64, 4)
    assert grid_of(render, bounds={"min": [0, 0], "max": [1000, 0.1]}, resolution=9).shape == (1, 9, 4)


@pytest.mark.parametrize("direction, angle", [([1, 0], 80), ([0, -1], 170), ([-1, 2], 300), ([0.1, 1], 360)])
def test_a_cone_sees_its_angle(render, direction, angle):
    viewer = {"position": [0.1, 0.2], "radius": 7, "direction": direction, "angle": angle}
    visible = grid_of(render, resolution=32, viewers=[viewer])[..., 0] > 0
    x, z = centres(32)
    offset = (x - 0.1) + 1j * (z - 0.2)
    expected = (abs(offset) <= 7) & (abs(np.angle(offset / complex(*direction), deg=True)) <= angle / 2)
    expected[16, 16] = True  # the cell that it stands in
    assert np.array_equal(visible, expected)


def test_a_line_of_one_pixel_in_a_large_obstacle_image_blocks(render):
    image = np.zeros((500, 500))
    image[100, :] = 255  # z = -4.8
    grid = grid_of(render, resolution=16, obstacle_image=png_uri(image),
                   viewers=[{"position": [0, 0], "radius": 30}])
    assert not grid[:3, :, :2].any() and grid[3:, :, :2].all()


def test_an_images_warning_comes_with_every_request(start_server):
    server, film = start_server("--workers", 1), io.BytesIO()
    first, second = (Image.new("RGB", (4, 4), color) for color in ["black", "red"])
    first.save(film, "WEBP", save_all=True, append_images=[second])
    for name, radius in [("a.webp", 1), ("a.webp", 1), ("a.webp", 2), ("a.webp", 2), ("b.webp", 2)]:
        effect = fog(obstacle_image=name, viewers=[{"position": [0, 0], "radius": radius}])
        reply = server.post("/v1/render", ground_scene(effect), {name: film.getvalue()})
        assert reply.warnings == [f"{name}: it is animated, and only its first frame is used"]


def test_an_explored_image_is_read_from_green(render):
    image = [[[255, 0, 255], [0, 255, 0]], [[0, 0, 0], [0, 0, 0]]]
    grid = grid_of(render, resolution=8, explored_image=png_uri(image))
    expected = np.zeros((8, 8, 3))
    expected[:4, 4:] = [0, 255, 128]
    assert np.array_equal(grid[..., :3], expected)


def test_a_ridge_hides_the_ground_behind_it_from_a_low_eye_only(render):
    heights = np.zeros((16, 16))
    heights[:, 8] = 255  # 2 m high at x = 0.5

    def visible_row(eye_height):
        viewer = {"position": [-3.5, 0.5], "radius": 30, "eye_height": eye_height}
        height_map = {"image": png_uri(heights), "max_height": 2, "target_height": 0}
        return list(grid_of(render, resolution=16, viewers=[viewer], height_map=height_map)[8, :, 0] > 0)

    assert visible_row(1.7) == [True] * 9 + [False] * 7
    # From 4.2 m, the line over the crest meets the ground 3.6 m behind it.
    assert visible_row(4.2) == [True] * 9 + [False] * 3 + [True] * 4


@pytest.mark.parametrize("before", [[], [{"type": "overlay", "color": "#0000"}]], ids=["leading", "later"])
def test_colours_mix_as_srgb_values(render, before):
    unexplored, explored, ground = np.array([16, 24, 40, 204]), np.array([0, 0, 255, 102]), [200, 100, 50]
    pixels = render(ground_scene(*before, fog(
        unexplored_color="#101828cc", explored_color="#0000ff66", transition=0.25,
        viewers=[{"position": [2, 0], "radius": 3}], previous_viewers=[{"position": [-2, 0], "radius": 3}])))
    for x, z, v, e in [(0, 0, 1, 1), (3, 0, 0.25, 0.25), (-3, 0, 0.75, 1), (6, 6, 0, 0)]:
        cover = unexplored + (explored - unexplored) * e
        expected = ground + (cover[:3] - ground) * (1 - v) * cover[3] / 255
        assert abs(at(pixels, x, z) - [*expected, 255]).max() <= 1


def test_outside_the_bounds_is_unexplored_and_the_background_is_spared(render):
    scene = ground_scene(fog(bounds={"min": [-2, -2], "max": [2, 2]},
                             viewers=[{"position": [0, 0], "radius": 9}]),
                         objects=[{**GROUND, "scale": 10}], background={"color": "#123456"})
    pixels = render(scene)
    assert [list(at(pixels, x, 0)[:3]) for x in (1.9, 2.3, 6)] == [[200, 100, 50], [0, 0, 0], [18, 52, 86]]


def test_softness_fades_inward_and_has_no_stair_steps(render):
    def brightness(softness):
        effect = fog(resolution=32, softness=softness, viewers=[{"position": [0, 0], "radius": 6}])
        return render(ground_scene(effect, size=256))[..., 0] / 200

    hard, soft = brightness(0), brightness(2)
    distance = np.hypot(*centres(256))
    assert (soft <= hard + 0.005).all()
    assert hard[distance < 5.75].min() == 1 and hard[distance > 6.2].max() == 0  # a cell is 0.5
    assert soft[distance < 3.7].min() == 1
    middle = soft[abs(distance - 5) < 0.02]
    assert 0.4 < middle.min() and middle.max() < 0.6


def test_without_objects_the_frame_is_the_map(render):
    photo = np.random.default_rng(1).integers(0, 256, (40, 80, 3))
    scene = {"background": {"image": png_uri(photo)},
             "effects": [{"type": "fog_of_war", "viewers": [{"position": [10, 10], "radius": 20}]}]}
    pixels = render(scene)[..., :3]
    assert np.array_equal(pixels[:20, :20], photo[:20, :20]) and not pixels[:, 31:].any()
    scene["effects"][0].update(bounds={"min": [-8, 0], "max": [0, 4]},
                               viewers=[{"position": [-7, 1], "radius": 2}])
    assert difference(render(scene)[..., :3], pixels).max() <= 2


SPY = {"position": [4, 0.5, 1], "hide_in_fog": True}
CRATE = {"shape": "box", "position": [-2, 0.5, 0], "hide_in_fog": True, "name": "unit"}
SECRETS = {
    "object": ({}, {"objects": [{**SPY, "shape": "box", "scale": [9, 30, 1], "name": "unit"}]}),
    "child": ({}, {"objects": [{"hide_in_fog": True,
                                "children": [{"shape": "sphere", "position": [4, 9, 1]}]}]}),
    "blended": ({}, {"objects": [{**SPY, "shape": "sphere", "material": {"color": "#f008"}}]}),
    "far away": ({}, {"objects": [{**SPY, "shape": "box", "position": [900, 0, 0]}]}),
    "decal": ({}, {"decals": [{**SPY, "scale": 12, "color": "red"}]}),
    "instance": ({"objects": [{"shape": "cone", "hide_in_fog": True,
                               "instances": [{"position": [-1, 1, 2]}]}]},
                 {"objects": [{"shape": "cone", "hide_in_fog": True,
                               "instances": [{"position": [5, 8, 0], "scale": 9},
                                             {"position": [-1, 1, 2]}]}]}),
}


def watched_scene(extra, viewer_x=-3):
    """The camera frames the objects and the sun fits its shadows to them, so either could give one away."""
    return {
        "output": {"width": 64, "height": 48, "pass": ["color", "depth", "normal", "id", "fog_map"]},
        "lights": [{"type": "directional", "direction": [-1, -1, -0.3]},
                   {"type": "ambient", "intensity": 0.2}],
        "objects": [{"shape": "plane", "scale": 16}, CRATE, *extra.get("objects", [])],
        "decals": extra.get("decals", []),
        "effects": [fog(resolution=32, obstacles=[WALL], unexplored_color="#00000080",
                        viewers=[{"position": [viewer_x, 0], "radius": 20}]),
                    {"type": "outline", "objects": ["unit"]}, {"type": "fog"}],
    }


@pytest.mark.parametrize("secret", SECRETS)
def test_what_is_hidden_changes_no_byte_of_any_pass(server, secret):
    without, with_it = (watched_scene(extra) for extra in SECRETS[secret])
    for route in ("/v1/render", "/v1/validate"):
        plain, hidden = server.post(route, without), server.post(route, with_it)
        assert plain.status == 200, plain.body
        assert (plain.body, plain.warnings) == (hidden.body, hidden.warnings)
    if secret != "far away":
        seen = [server.post("/v1/render", watched_scene(extra, viewer_x=3)).body for extra in SECRETS[secret]]
        assert seen[0] != seen[1]


@pytest.mark.parametrize("transition, shown", [(0.4, False), (0.5, True)])
def test_hiding_follows_the_transition(render, transition, shown):
    scene = ground_scene(fog(viewers=[{"position": [-2, 0], "radius": 2}], transition=transition),
                         objects=[GROUND, CRATE], output={"width": 32, "height": 32, "pass": "id"})
    assert (render(scene) == 2).any() == shown


@pytest.mark.parametrize("keys, pointer, words", [
    ({"bounds": None}, "", '"bounds"'),
    ({"bounds": {"min": [0, 0], "max": [0, 1]}}, "/bounds/max", "above"),
    ({"resolution": 5000}, "/resolution", "--max-fog-resolution"),
    ({"viewers": [{"position": [0, 0], "radius": 1, "angle": 30}]}, "/viewers/0/angle", "direction"),
    ({"viewers": [{"position": [0, 0], "radius": 1, "direction": [0, 0]}]}, "/viewers/0/direction", "zero"),
    ({"viewers": [{"position": [0, 0], "radius": 1, "trail": [[1e8, 0]]}]}, "/viewers", "--max-viewers"),
    ({"obstacles": [{"type": "circle", "radius": 1}]}, "/obstacles/0", '"center"'),
    ({"obstacles": [{"type": "polygon", "points": [[0, 0], [1, 1]]}]}, "/obstacles/0/points", "3 points"),
    ({"obstacles": [{**WALL, "radius": 1}]}, "/obstacles/0/radius", "circle"),
    ({"obstacle_image": "missing.png"}, "/obstacle_image", "missing.png"),
    ({"map": "level"}, "/bounds", '"map"'),
    ({"map": "never-made", "bounds": None}, "/map", "no fog map"),
    ({"map": "../format", "bounds": None}, "/map", "name"),
])
def test_wrong_keys_are_refused_at_their_place(server, keys, pointer, words):
    assert words in server.errors(ground_scene(fog(**keys)))["/effects/0" + pointer]


def test_the_fog_map_pass_needs_the_effect(server):
    scene = {"output": {"pass": "fog_map"}, "effects": [fog(enabled=False)]}
    assert "fog_of_war" in server.errors(scene)["/output/pass"]


def blot(x):
    picture = np.zeros((16, 16), np.uint8)
    picture[4:9, x:x + 2] = 255
    return png_uri(picture)


SCOUT = {"position": [0, 0], "radius": 7, "eye_height": 1}
FENCE = {**WALL, "points": [[-9, 5], [9, 5]]}
HILL = {"image": blot(5), "max_height": 0.9}
SETTINGS = {"resolution": 64, "obstacles": [FENCE], "obstacle_image": blot(10), "explored_image": blot(13),
            "height_map": HILL, "viewers": [SCOUT]}


@pytest.mark.parametrize("change", [
    {"bounds": {"min": [-8, -8], "max": [8, 4]}},
    {"resolution": 16},
    {"obstacles": [{**FENCE, "points": [[-9, 5], [9, 3]]}]},
    {"obstacles": []},
    {"obstacle_image": blot(11)},
    {"explored_image": blot(11)},
    {"height_map": {**HILL, "image": blot(3)}},
    {"height_map": {**HILL, "max_height": 0.1}},
    {"viewers": [{**SCOUT, "eye_height": 9}]},
    {"viewers": [{**SCOUT, "direction": [0, 1], "angle": 90}]},
    {"viewers": [{**SCOUT, "trail": [[5, 5]]}]},
    {"viewers": [], "previous_viewers": [SCOUT]},
    {"transition": 0.5},
    {"softness": 0},
    {"softness": 2},
], ids=lambda change: next(iter(change)))
def test_the_last_frames_sight_serves_only_the_same_settings(render, change):
    changed = ground_scene(fog(**{**SETTINGS, **change}), size=256)
    render(ground_scene())
    afresh = render(changed)
    before = render(ground_scene(fog(**SETTINGS), size=256))
    assert not np.array_equal(before, afresh)
    assert np.array_equal(render(changed), afresh)
    assert np.array_equal(render(changed), afresh)


def test_sight_that_was_kept_from_a_data_pass_serves_the_colour_pass(render):
    scene = ground_scene(fog(**SETTINGS))
    render(ground_scene())
    afresh = render(scene)
    render(ground_scene())
    render({**scene, "output": {"pass": "fog_map"}})
    assert np.array_equal(render(scene), afresh)


def test_a_flat_maps_sight_follows_the_size_of_the_frame(render):
    effect = {"type": "fog_of_war", "resolution": 32, "viewers": [{"position": [16, 16], "radius": 16}]}
    seen = [render({"output": {"width": side, "height": side, "pass": "fog_map"}, "effects": [effect]})
            for side in (32, 64)]
    assert [(grid[..., 0] == 255).mean() for grid in seen] == pytest.approx([np.pi / 4, np.pi / 16], abs=0.01)


STACKS = pytest.mark.parametrize("before", [[], [{"type": "overlay", "color": "#0000"}]],
                                 ids=["leading", "later"])
WALKED = [{"position": [-4, 0], "radius": 3, "trail": [[0, 0]]}]


@STACKS
def test_multiply_scales_the_srgb_value(render, before):
    unexplored, explored = np.array([16, 124, 40, 204]), np.array([0, 200, 255, 102])
    pixels = render(ground_scene(*before, fog(
        blend="multiply", unexplored_color="#107c28cc", explored_color="#00c8ff66", viewers=WALKED)))
    for x, v, cover in [(-4, 1, explored), (1, 0, explored), (6, 0, unexplored)]:
        expected = np.array([200, 100, 50]) * (1 + (cover[:3] / 255 - 1) * (1 - v) * cover[3] / 255)
        assert abs(at(pixels, x, 0) - [*expected, 255]).max() <= 1


def test_a_building_is_left_out_only_while_it_is_unexplored(render):
    def shown(x, child, parent=False):
        castle = {"shape": "box", "position": [x, 1, 0], "hide_in_fog": child}
        return (render(ground_scene(
            fog(viewers=WALKED), objects=[GROUND, {"hide_in_fog": parent, "children": [castle]}],
            output={"width": 32, "height": 32, "pass": "id"})) == 2).any()

    for rules in (["unexplored"], [False, "UNEXPLORED"]):
        assert [shown(x, *rules) for x in (-4, 1, 6)] == [True, True, False]
    for rules in ([True, "unexplored"], ["unexplored", True]):
        assert [shown(x, *rules) for x in (-4, 1, 6)] == [True, False, False]


def test_hide_in_fog_names_its_values(server):
    errors = server.errors({"objects": [{"shape": "box", "hide_in_fog": "explored"}]})
    assert 'true, false or "unexplored"' in errors["/objects/0/hide_in_fog"]


@STACKS
def test_an_object_that_takes_no_fog_is_drawn_unfogged(render, before):
    def marker(x, z, **keys):
        return {**GROUND, "scale": 2, "position": [x, 1, z], **keys}

    group = {"receive_fog_of_war": False,
             "children": [marker(1, 0), marker(6, 0), marker(6, 4, receive_fog_of_war=True)]}
    pixels = render(ground_scene(*before, fog(viewers=WALKED, clouds={"cover": 0}), objects=[GROUND, group]))
    assert [list(at(pixels, x, z)[:3]) for x, z in [(1, 0), (6, 0), (6, 4), (6, -4)]] == [
        [200, 100, 50], [200, 100, 50], [0, 0, 0], [0, 0, 0]]


def test_a_later_fog_covers_a_tower_whatever_is_behind_it(render):
    tower = {**GROUND, "shape": "box", "position": [0, 4, 5], "scale": [2, 8, 1]}
    pixels = render(ground_scene({"type": "overlay", "color": "#0f08"},
                                 fog(viewers=WALKED, unexplored_color="#123456"), objects=[GROUND, tower],
                                 camera={"position": [0, 3, 16], "target": [0, 3, 0]}))
    assert (pixels[10:50, 32, :3] == [18, 52, 86]).all()


@STACKS
def test_the_background_is_fogged_as_ground_at_height_0_would_be(render, before):
    camera = {"position": [1, 4, 12], "target": [0, 2, 0]}
    token = {**GROUND, "shape": "box", "position": [-4, 0.5, 0]}
    effects = [*before, fog(viewers=WALKED, unexplored_color="#123456", affect_background=True)]
    behind = render(ground_scene(*effects, camera=camera, objects=[token], background={"color": "#c86432"}))
    ground = render(ground_scene(*effects, camera=camera, objects=[token, GROUND],
                                 background={"color": "#fff"}))
    assert np.percentile(difference(behind, ground), 99) <= 2 and behind[..., 0].max() == 200
    assert (behind[:10, :, :3] == [18, 52, 86]).all(), "a ray that misses is unexplored"


def test_a_picture_under_a_camera_that_looks_down_is_the_map(server):
    def reply(camera=FROM_ABOVE, objects=(CRATE,), **keys):
        return server.post("/v1/render", ground_scene(
            fog(viewers=WALKED, **keys), camera=camera, objects=objects,
            background={"image": png_uri([[255]])}))

    assert [at(reply().pixels(), x, 1.5)[0] for x in (-4, 1, 6)] == [255, 102, 0] and not reply().warnings
    for spared in (reply(affect_background=False), reply({"position": [0, 20, 0]})):
        assert at(spared.pixels(), 6, 0)[0] == 255 and "affect_background" in spared.warnings[0]
    spy = {**SPY, "shape": "box"}
    closer = {**FROM_ABOVE, "view_height": 8}
    assert reply(closer, [spy]).body == reply(closer, []).body == reply(objects=[]).body
    assert at(reply(closer, [spy], affect_background=True).pixels(), 4, 0)[0] == 102  # x = 2 in the world


@pytest.mark.parametrize("width, softness", [(0.4, None), (0.4, 1), (0, None), (0, 0)])
def test_a_wall_in_plain_sight_is_fully_lit_and_its_back_is_not(render, width, softness):
    wall = {"shape": "box", "position": [0, 1, 0], "rotation": [0, 25, 0], "scale": [6, 2, max(width, 0.001)],
            "material": {"type": "unlit", "color": "#ccc"}}
    obstacle = {"type": "line", "points": [[-2.719, 1.268], [2.719, -1.268]], "width": width}
    effect = fog(obstacles=[obstacle], viewers=[{"position": [1, 4], "radius": 9}], softness=softness)
    front, back = (render({"output": {"width": 200, "height": 20}, "objects": [wall], "effects": [effect],
                           "camera": {"position": [2 * side, 1, 5 * side], "target": [0, 1, 0], "fov": 4}})
                   for side in (1, -1))
    assert front[..., 0].min() >= 202 and back[..., 0].max() == 0


def test_clouds_drift_with_the_wind_over_unexplored_ground_only(render):
    def sky(time=0, viewers=(), **clouds):
        return render(ground_scene(fog(clouds={"size": 4, "wind": [2, 0], **clouds}, viewers=viewers),
                                   time=time))[..., :3].astype(float)

    still, later = sky(), sky(time=1)
    assert still.std(axis=(0, 1)).max() > 10 and np.array_equal(sky(time=1, wind=[0, 0]), still)
    misfits = [abs(np.roll(still, shift, 1) - later)[:, 16:].mean() for shift in range(16)]
    assert np.argmin(misfits) in (8, 9)  # 2 m; the finer billows run a little ahead
    assert not sky(cover=0).any() and not sky(color="#f00")[..., 1:].any()
    distance = np.hypot(*centres(64))
    seen = sky(viewers=[{"position": [0, 0], "radius": 5}], overhang=2, cover=1)
    assert (seen[distance < 2.8] == [200, 100, 50]).all()
    assert np.array_equal(seen[distance > 5.2], sky(cover=1)[distance > 5.2])
    assert (seen[abs(distance - 4.5) < 0.1][:, 2] > 60).mean() > 0.5


@pytest.mark.parametrize("hidden", [{**GROUND, "visible": False}, {**GROUND, "instances": []},
                                    {"children": [{**GROUND, "visible": False}]}])
def test_objects_that_are_all_hidden_need_no_bounds(render, hidden):
    scene = {"output": {"width": 32, "height": 32}, "background": {"color": "white"},
             "effects": [{"type": "fog_of_war", "viewers": [{"position": [16, 16], "radius": 8}]}]}
    assert np.array_equal(render({**scene, "objects": [hidden]}), render(scene))


def test_an_object_that_appears_later_needs_bounds(server):
    scene = ground_scene({"type": "fog_of_war"},
                         animations=[{"target": "/objects/0/visible", "keys": [[0, False], [1, True]]}])
    assert '"bounds"' in server.errors(scene)["/effects/0"]
