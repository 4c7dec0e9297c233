"""A material's `dissolve`: how much it cuts, where, its glow, and its shadow."""
import numpy as np
import pytest

from support.effects import X, card, counted, flat_scene

NO_GLOW = {"edge_width": 0, "noise_size": 0.04}


def dissolving(**dissolve):
    sheet = card((0, 0, 96, 64))
    sheet["material"]["dissolve"] = dissolve
    return flat_scene([sheet], background="transparent", antialias="none")


def left_of(render, **dissolve):
    return render(dissolving(**NO_GLOW, **dissolve))[..., 3] == 255


def test_it_cuts_about_its_amount_and_never_gives_back(render):
    left = [left_of(render, amount=amount) for amount in (0, 0.25, 0.5, 0.75, 1)]
    assert left[0].all() and not left[-1].any()
    assert [share.mean() for share in left[1:-1]] == pytest.approx([0.75, 0.5, 0.25], abs=0.08)
    assert not any((later & ~earlier).any() for earlier, later in zip(left, left[1:]))


def test_the_seed_picks_the_pattern(render):
    assert np.array_equal(left_of(render, seed=1), left_of(render, seed=1))
    assert (left_of(render, seed=1) != left_of(render, seed=2)).mean() > 0.3


def test_it_sweeps_along_its_direction(render):
    left = left_of(render, direction=[1, 0, 0])
    assert not left[X < 32].any() and left[X > 64].all()


def test_only_the_edge_glows(render):
    picture = render(dissolving(direction=[1, 0, 0], edge_color="#f00", edge_intensity=1, edge_width=0.1))
    left = picture[picture[..., 3] == 255]
    assert left[:, 0].min() == 255 and left[:, 1].min() < 80
    assert picture[X > 76].min() == 255


def test_the_shadow_has_the_same_holes(render):
    """The sun shines along the view, so a hole shows lit ground only if the shadow has that hole too."""
    scene = dissolving(**{**NO_GLOW, "noise_size": 0.3})
    scene["objects"][0]["material"].update(color="#f00", double_sided=True)
    scene["objects"].append({**card((0, 0, 96, 64), depth=30), "material": {"type": "lambert"}})
    scene["lights"] = [{"type": "directional", "direction": [0, 0, -1], "shadow_softness": 0}]
    scene["camera"]["tone_mapping"] = "none"
    picture = render(scene)
    holes = picture[..., 0] == picture[..., 1]
    assert 0.2 < holes.mean() < 0.8 and (picture[holes, 1] > 200).mean() > 0.9

    # From between the two, only the shadow is seen.
    scene["camera"].update(position=[0, 0, -20], target=[0, 0, -30], near=0.1)
    assert ((render(scene)[..., 1] > 188) == holes).mean() > 0.95


def test_changing_the_amount_compiles_nothing(start_server):
    server = start_server()
    server.render(dissolving(amount=0.3))
    for amount in (0, 0.6, 0.999):
        assert counted(server, "programs_compiled", dissolving(amount=amount)) == 0
    # At 1 the scene is empty, and its last pass is another.
    assert counted(server, "programs_compiled", dissolving(amount=1)) == 1


@pytest.mark.parametrize("time", [0, 1])
def test_what_dissolves_in_is_framed(server, time):
    box = {"shape": "box", "scale": 10}
    scene = {"objects": [{**box, "material": {"dissolve": {}}}], "time": time,
             "animations": [{"target": "/objects/0/material/dissolve/amount", "keys": [[0, 1], [1, 0]]}]}
    cameras = [server.post("/v1/validate", each).json()["camera"] for each in (scene, {"objects": [box]})]
    assert cameras[0]["position"] == cameras[1]["position"]


def test_what_dissolves_in_by_an_outer_scenes_animation_is_framed(render):
    inner = {"objects": [{"shape": "box", "scale": 10, "material": {"dissolve": {"amount": 0}}}]}
    still = {"output": {"width": 32, "height": 32}, "background": {"image": {"scene": inner}}, "time": 1}
    target = "/background/image/scene/objects/0/material/dissolve/amount"
    animated = {**still, "animations": [{"target": target, "keys": [[0, 1], [1, 0]]}]}
    assert np.array_equal(render(animated), render(still))
