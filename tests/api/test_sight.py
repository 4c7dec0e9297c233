"""Viewers on walls, doors, and what sight may cost."""
import numpy as np
import pytest

from support.pictures import encode, png_uri

BOUNDS = {"min": [-8, -8], "max": [8, 8]}
X, Z = np.meshgrid(*[(np.arange(64) + 0.5) / 4 - 8] * 2)


def fog(**keys):
    return {"type": "fog_of_war", "bounds": BOUNDS, "resolution": 64, **keys}


def grid_scene(*fogs):
    return {"output": {"pass": "fog_map"}, "effects": list(fogs)}


def line(*points, **keys):
    return {"type": "line", "points": points, **keys}


def viewer(position, **keys):
    return {"position": position, "radius": 30, **keys}


# Each parts the map in two at (0, 0): its keys, a point on the near side, and how far each cell is beyond it.
BARRIERS = {
    "upright": ({"obstacles": [line([0, -9], [0, 9])]}, [-3, 0], X),
    "level": ({"obstacles": [line([9, 0], [-9, 0])]}, [1, 3], -Z),
    "diagonal": ({"obstacles": [line([-9, -9], [9, 9])]}, [3, -1], Z - X),
    "slanted": ({"obstacles": [line([-9.3, -3.1], [9.3, 3.1])]}, [0, 2], X / 3 - Z),
    "very thin": ({"obstacles": [line([0, -9], [0, 9], width=0.001)]}, [3, 0], -X),
    "inside a bend": ({"obstacles": [line([9, 0], [0, 0], [0, 9])]}, [2, 3], np.maximum(-X, -Z)),
    "outside a bend": ({"obstacles": [line([9, 0], [0, 0]), line([0, 0], [0, 9])]},
                       [-2, 3], np.minimum(X, Z)),
    "crossing": ({"obstacles": [line([-9, 0], [9, 0]), line([0, -9], [0, 9])]}, [-2, -1], np.maximum(X, Z)),
    "flat rect": ({"obstacles": [{"type": "rect", "min": [0, -9], "max": [0, 9]}]}, [-3, 0], X),
    "touching rects": ({"obstacles": [{"type": "rect", "min": [-9, -9], "max": [0, 0]},
                                      {"type": "rect", "min": [0, 0], "max": [9, 9]}]},
                       [2, -3], np.minimum(-X, Z)),
    "touching circles": ({"obstacles": [{"type": "circle", "center": [0, z], "radius": 9} for z in (-9, 9)]},
                         None, None),
    "touching pixels": ({"obstacle_image": png_uri([[255, 0], [0, 255]])}, [2, -3], np.minimum(-X, Z)),
}


@pytest.mark.parametrize("barrier", BARRIERS)
def test_a_viewer_on_a_wall_sees_only_the_side_that_it_came_from(render, barrier):
    keys, near, beyond = BARRIERS[barrier]
    assert not render(grid_scene(fog(**keys, viewers=[viewer([0, 0])])))[..., :2].any(), "its side is unknown"
    if near is None:
        return
    here = int((near[1] + 8) * 4), int((near[0] + 8) * 4)
    for way in ({"viewers": [viewer([0, 0], trail=[near])]},
                {"viewers": [viewer(near, trail=[[0, 0]])]},
                {"viewers": [viewer(near, trail=[near, [0, 0]])]},
                {"viewers": [viewer([0, 0])], "previous_viewers": [viewer(near)]}):
        grid = render(grid_scene(fog(**keys, **way)))
        assert grid[here][0] == 255 and not grid[beyond > 0.4, 1].any(), way


@pytest.mark.parametrize("radius", [100, 1000])
def test_a_radius_beyond_the_map_explores_as_much_along_a_trail(render, radius):
    def explored(*viewers):
        walls = [line([-9, -6], [-0.5, -6]), line([0.5, -6], [9, -6])]
        return render(grid_scene(fog(obstacles=walls, viewers=viewers)))[..., 1] > 0

    walked = explored(viewer([7, -7], radius=radius, trail=[[-7, -7]]))
    stood = explored(*[viewer([x, -7]) for x in np.linspace(-7, 7, 57)])
    assert walked[stood & (Z > -6)].mean() > 0.95


def test_a_leg_far_longer_than_the_map_counts_by_its_viewers_radius(render):
    walker = viewer([0, 0], radius=1e6, trail=[[-1e6, 0]])
    assert render(grid_scene(fog(viewers=[walker])))[..., 1].all()


def test_a_trail_along_a_wall_keeps_its_side(render):
    walker = viewer([0, 6], radius=2, trail=[[-1, -6], [0, -6]])
    explored = render(grid_scene(fog(**BARRIERS["upright"][0], viewers=[walker])))[..., 1] > 0
    assert explored[(X < 0) & (X > -1.8) & (abs(Z) < 6)].all() and not explored[X > 0].any()


@pytest.mark.parametrize("obstacle", [
    {"type": "rect", "min": [0, 0], "max": [3, 3]},
    {"type": "rect", "min": [0, -3], "max": [3, 3], "corner_radius": 1},
    {"type": "circle", "center": [2, 0], "radius": 2},
    {"type": "polygon", "points": [[0, 0], [4, -1], [4, 2]]},
    line([0, 0], [5, 0]),
    line([0.5, -4], [0.5, 4], width=1),
], ids=lambda obstacle: obstacle["type"])
def test_a_viewer_on_an_outline_with_one_open_side_sees_it(render, obstacle):
    visible = render(grid_scene(fog(obstacles=[obstacle], viewers=[viewer([0, 0])])))[..., 0] > 0
    assert visible[X < 0].all()


DOORS = [line([0, -9], [0, -1]), line([0, -1], [0, 0], name="gate"), line([0, 0], [0, 1], name="gate"),
         line([0, 1], [0, 9]), {"type": "circle", "center": [-2, 4], "radius": 1, "name": "tent"}]


def test_an_open_obstacle_is_as_if_it_were_not_there(render):
    for names in ([], ["gate"], ["tent", "gate", "tent"]):
        shut = [obstacle for obstacle in DOORS if obstacle.get("name") not in names]
        opened, without = (render(grid_scene(fog(viewers=[viewer([-3, 0])], **keys)))
                           for keys in ({"obstacles": DOORS, "open": names}, {"obstacles": shut}))
        assert np.array_equal(opened, without) and opened[X > 1, 0].any() == bool(names)


def test_only_an_obstacles_name_can_be_open(server):
    errors = server.errors(grid_scene(fog(obstacles=DOORS, open=["tent", "gates"])))
    assert 'did you mean "gate"' in errors["/effects/0/open/1"]
    assert "/effects/0/mask/shapes/1/name" in server.errors(grid_scene(fog(mask={"shapes": DOORS})))


RANDOM = np.random.default_rng(1)
CROWD = [viewer(list(place)) for place in RANDOM.uniform(-8, 8, (4000, 2))]
COSTLY = {
    "many large fogs": [fog(resolution=4096)] * 64,
    "many viewers over a height map": [fog(resolution=2048, viewers=CROWD[:200], height_map={
        "image": png_uri(RANDOM.integers(0, 20, (8, 8))), "max_height": 4})],
    "long trails": [fog(resolution=4096, viewers=[viewer([0, 0], trail=[[-7, -7], [7, 7]] * 2000)])],
    "a forest of posts": [fog(resolution=1024, viewers=CROWD, obstacles=[
        {"type": "circle", "center": list(at), "radius": 0} for at in RANDOM.uniform(-8, 8, (3000, 2))])],
    "a speckled image": [fog(resolution=2048, viewers=CROWD,
                             obstacle_image=png_uri((RANDOM.random((2048, 2048)) < 0.001) * 255))],
    "long walls": [fog(resolution=4096, obstacles=[line(*[[-8, -8], [8, 8]] * 45000, width=9)])],
    "trails inside a heap of walls": [fog(viewers=[viewer([0, 0], trail=[[0, -7], [0, 7]] * 2000)],
                                          obstacles=[line(*[[0, -8], [0, 8]] * 1000)])],
    "many large images": [fog(obstacle_image="large")] * 64,
}


@pytest.mark.parametrize("kind", COSTLY)
def test_costly_sight_is_refused_by_name(server, kind):
    files = {"large": encode(np.zeros((3000, 3000)))} if "images" in kind else None
    scene = grid_scene(*COSTLY[kind])
    errors = server.errors(scene, files)
    assert len(errors) == 1 and "--max-sight-work" in str(errors)
    if kind.startswith("many"):
        assert server.post("/v1/validate", scene, files).errors() == errors


def test_a_step_over_the_limit_changes_nothing_and_kept_sight_counts_the_same(start_server):
    server = start_server("--max-sight-work", 3000000)
    hills = {"image": png_uri([[0, 9]]), "max_height": 1}
    server.put("/v1/fog-maps/m", {"bounds": BOUNDS, "resolution": 64, "height_map": hills})
    errors = server.post("/v1/fog-maps/m/step", {"viewers": CROWD[:100]}).errors()
    assert "--max-sight-work" in errors["/viewers"]
    assert server.post("/v1/fog-maps/m/step", {"viewers": CROWD[:10]}).json()["step"] == 1
    one = fog(height_map=hills, viewers=CROWD[:16])
    scenes = [grid_scene(one), grid_scene(one, one)] * 2
    assert [server.post("/v1/render", scene).status for scene in scenes] == [200, 422] * 2


def test_a_large_game_is_within_the_limit(render):
    army = [{**unit, "radius": 0.5} for unit in CROWD[:1000]]
    hills = {"image": png_uri(RANDOM.integers(0, 20, (8, 8))), "max_height": 4}
    assert render(grid_scene(fog(resolution=1024, viewers=army, height_map=hills)))[..., 0].mean() > 200
