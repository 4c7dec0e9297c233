"""Traced light with the rest of blitd."""
import numpy as np
import pytest

from support.effects import blocks
from support.pictures import difference, png_uri
from support.surfaces import catcher, matte, view, with_keys

MIRROR = {"metallic": 1, "roughness": 0}
STUDIO = {"preset": "studio"}
FOG = {"type": "fog_of_war", "bounds": {"min": [-20, -20], "max": [20, 20]}, "resolution": 64,
       "viewers": [{"position": [0, 0], "radius": 3}]}


def traced(objects, **keys):
    return view(objects, (0, 3, 6), **{"lighting": "traced", "lighting_quality": 0.25, **keys})


def still_life(**keys):
    objects = [matte("plane", "#ccc", scale=30),
               {"shape": "sphere", "position": [-1, 1, 0], "scale": 2, "material": MIRROR},
               {"shape": "box", "position": [1.2, 0.5, 0], "material": {"color": "#e40", "opacity": 0.6}}]
    return traced(objects + keys.pop("more", []), environment=STUDIO,
                  lights=[{"type": "directional", "angular_diameter": 3}], **keys)


def test_the_bytes_are_the_same_with_any_threads_and_whatever_came_before(server, start_server):
    scene = still_life(size=(300, 230))
    replies = [each.post("/v1/render", scene) for each in (server, server, start_server("--threads", "5"))]
    assert replies[0].status == 200 and len({reply.body for reply in replies}) == 1


def test_a_hidden_unit_casts_reflects_and_bounces_nothing(server):
    unit = {"shape": "box", "position": [4, 2, 2], "scale": 3, "material": {"emissive": "#0f0"}}
    fog = [{**FOG, "unexplored_color": "#00000040"}]
    without, hidden, shown = (server.post("/v1/render", still_life(more=more, effects=fog)).body
                              for more in ([], [{**unit, "hide_in_fog": True}], [unit]))
    assert hidden == without != shown


@pytest.mark.parametrize("key", ["color", "emissive"])
def test_no_colour_shows_through_the_fog_in_a_mirror_or_bounced(server, key):
    def reply(color, effects):
        wall = {"shape": "box", "position": [-5, 2, 2], "scale": [0.2, 4, 8], "material": {key: color}}
        return server.post("/v1/render", still_life(more=[wall], effects=effects)).body
    assert reply("#f00", [FOG]) == reply("#0f0", [FOG])
    assert reply("#f00", []) != reply("#0f0", [])


def test_a_decal_takes_the_light_and_shows_in_a_mirror(render):
    mirror = {"shape": "quad", "position": [0, 2, -1], "scale": 4, "material": MIRROR}
    keys = {"lights": [{"type": "ambient", "intensity": 0.8}]}
    painted = render(traced([matte("plane", scale=30), mirror], **keys,
                            decals=[{"color": "#36c", "scale": [100, 0.01, 100], "max_angle": 30}]))
    plain = render(traced([matte("plane", "#36c", scale=30), mirror], **keys))
    assert difference(painted, plain).mean() < 1


@pytest.mark.parametrize("reach", [{"object": "right"}, {"max_queue": 2100}], ids=["object", "max_queue"])
def test_a_mirror_shows_a_decal_only_on_what_it_may_paint(render, reach):
    def boxes(left, right, **keys):
        objects = [matte("box", left, name="left", position=[-1.2, 1, 0], scale=2),
                   matte("box", right, name="right", position=[1.2, 1, 0], scale=2),
                   {"shape": "plane", "position": [0, -0.1, 0], "scale": 30, "material": MIRROR,
                    "receive_decals": False}]
        objects[0]["material"]["queue"] = 2200
        return render(traced(objects, lights=[{"type": "ambient", "intensity": 0.8}], **keys))

    paint = {"scale": 20, "max_angle": 180}
    painted = boxes("#fff", "#fff", decals=[{"color": "#f00", **paint}, {"color": "#00f", **paint, **reach}])
    assert difference(painted, boxes("#f00", "#00f")).mean() < 1


def test_a_catcher_mirrors_the_objects_over_transparency(render):
    box = {"shape": "box", "position": [0, 1, 0], "scale": 2, "cast_shadow": False,
           "material": {"type": "unlit", "color": "#f80"}}
    picture = render(traced([box, catcher(material={"reflectivity": 0.4, "roughness": 0})]))
    assert np.abs(picture[50, 48].astype(int) - [255, 136, 0, 102]).max() <= 2
    assert not picture[50, :20].any()


def test_what_has_dissolved_casts_no_shadow(render):
    roof = {"shape": "plane", "position": [0, 6, 0], "scale": 5, "material": {"dissolve": {"amount": 0.5}}}
    scene = traced([matte("plane", scale=30), roof],
                   lights=[{"type": "directional", "direction": [0, -1, 0]}])
    roof["material"]["color"] = "#000"
    is_lit, is_lit_in_raster = (render({**scene, **keys})[..., 1] > 128
                                for keys in ({}, {"lighting": "raster", "lighting_quality": None}))
    assert 0.5 < is_lit.mean() < 0.95 and (is_lit != is_lit_in_raster).mean() < 0.03


def random_scene(seed):
    """Black things under one lamp, so that nothing bounces, around a lit one that nothing shades."""
    dice = np.random.default_rng(seed)

    def pick(*choices):
        return choices[dice.integers(len(choices))]

    state = pick({}, {"queue": 1000}, {"depth_test": False}, {"opacity": 0.7},
                 {"stencil": {"ref": 1, "compare": "equal"}},
                 {"texture": png_uri(blocks(seed, alpha=True))})
    window = {"shape": "quad", "position": [0.5, 0.5, 2], "scale": 1.5, "cast_shadow": False,
              "material": pick({"type": "occluder"},
                               {"type": "unlit", "color_write": False, "depth_write": False,
                                "queue": 900,
                                "stencil": {"ref": 1, "pass": "replace"}})}
    lens = pick({}, {"projection": "orthographic", "view_height": 5},
                {"intrinsics": {"fx": 80, "fy": 90, "cx": 40, "cy": 35, "distortion": [-0.1, 0, 0, 0]}})
    ball = {"shape": "sphere", "scale": 3, "material": {"type": "lambert", "color": "#e84", **state}}
    return view([ball, window, catcher(position=[0, 9, 0])], (0, 3, 6), camera=lens,
                output={"antialias": pick("auto", "none", "fxaa", "ssaa")},
                lights=[{"type": "ambient", "intensity": 0.4},
                        {"type": "point", "position": [3, 3, 5], "intensity": 9}],
                background=pick({}, {"color": "#468"}, {"image": png_uri(blocks())}),
                effects=pick([], [{"type": "fog", "start": 4, "end": 9}], [{"type": "outline"}],
                             [{"type": "blur"}]))


@pytest.mark.parametrize("seed", range(8))
def test_with_nothing_to_block_or_bounce_it_draws_the_raster_picture(render, seed):
    scene = random_scene(seed)
    errors = difference(render({**scene, "lighting": "traced", "lighting_quality": 0.1}), render(scene))
    assert (errors > 2).mean() < 0.01


def test_a_picture_too_large_to_trace_whole_has_its_light_interpolated(render):
    scene = traced([matte("box", position=[0, 0.5, 0]), matte("plane", scale=2)], size=(4400, 40),
                   lights=[{"type": "ambient", "intensity": 0.6}], camera={"fov": 2})
    wide = render(scene)[:, 2000:2400]
    assert difference(wide, render(with_keys(scene, "output", width=400))).mean() < 1


def test_its_work_counts_against_a_limit(start_server):
    errors = start_server("--max-traced", "1000").errors(still_life())
    assert "--max-traced" in errors["/lighting"]


def test_a_raster_request_does_not_load_embree(start_server):
    server = start_server()

    def has_embree():
        return any("libembree" in open(f"/proc/{pid}/maps").read() for pid in server.worker_pids())

    server.render({**still_life(), "lighting": "raster", "lights": []})
    assert not has_embree()
    server.render(still_life())
    assert has_embree()
