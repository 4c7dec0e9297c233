"""The shadows that an environment casts onto catchers, against the share of the sky that is hidden."""
import numpy as np
import pytest

from support.light import radiance_file, texel_directions
from support.pictures import difference, encode
from support.surfaces import catcher, centroid, from_above, unseen_caster

SIDE, METRES = 128, 4
OVERCAST = {"sky": encode(np.full((2, 4, 3), 255))}
BALL = unseen_caster("sphere", position=[0, 0.5, 0])
RADII = np.hypot(*(np.mgrid[:SIDE, :SIDE] + 0.5 - SIDE / 2)) * METRES / SIDE


def floor_under(*casters, floor=catcher(1), **environment):
    return from_above([floor, *casters], METRES, size=(SIDE, SIDE),
                      environment={"image": "sky", **environment})


@pytest.fixture
def shadow(render):
    return lambda scene, files=OVERCAST: render(scene, files)[..., 3] / 255


def test_a_ball_hides_its_share_of_an_overcast_sky(shadow):
    shares, hidden = shadow(floor_under(BALL)), (0.5 / np.hypot(0.5, RADII)) ** 3
    assert np.abs(shares - hidden)[RADII < 0.6].max() < 0.07
    assert (shares < hidden + 0.07).all() and not shares[RADII > 1.9].any()  # further out it fades early


def test_a_table_leaves_light_under_it(shadow):
    top = unseen_caster("cylinder", position=[0, 1, 0], scale=[1, 0.02, 1])
    assert shadow(floor_under(top))[RADII < 0.1].mean() == pytest.approx(0.25 / 1.25, abs=0.035)


@pytest.mark.parametrize("turn", [0, 90, 45])
def test_an_upright_sheet_hides_nearly_half_the_sky_beside_it(shadow, turn):
    sheet = unseen_caster("quad", position=[0, 0.5, 0], scale=[3, 1, 1], rotation=[0, turn, 0])
    x, z = (np.mgrid[:SIDE, :SIDE][::-1] + 0.5 - SIDE / 2) * METRES / SIDE
    away = np.abs(x * np.sin(np.radians(turn)) + z * np.cos(np.radians(turn)))
    errors = shadow(floor_under(sheet)) - (1 - away / np.hypot(away, 1)) / 2
    assert np.abs(errors[(away > 0.15) & (RADII < 0.3)]).mean() < 0.08


def test_what_is_see_through_casts_a_lighter_one(shadow):
    faint = {**BALL, "material": {**BALL["material"], "opacity": 0.2}}
    assert np.abs(shadow(floor_under(faint)) - 0.35 * shadow(floor_under(BALL))).max() < 0.01


def test_it_has_no_bands_or_streaks(shadow):
    shares = shadow(floor_under(BALL))
    assert np.abs(np.diff(shares, 2, axis=0))[RADII[1:-1] > 0.4].max() < 0.02
    assert np.ptp(shares[np.abs(RADII - 0.8) < 0.01]) < 0.04


@pytest.mark.parametrize("rotation, way", [(0, [-1, 0]), (90, [0, 1])])
def test_a_sun_in_the_sky_throws_it_the_other_way(shadow, rotation, way):
    sun = np.array([0.5, np.sqrt(0.75), 0])
    files = {"sky": radiance_file((texel_directions(256)[0] @ sun > 0.999)[..., None] * np.ones(3))}
    shares = shadow(floor_under(BALL, rotation=rotation), files)
    offset = (centroid(shares) - SIDE / 2) * METRES / SIDE
    assert shares.max() > 0.95
    assert np.abs(offset - 0.5 * np.tan(np.radians(30)) * np.array(way)).max() < 0.04


@pytest.mark.parametrize("scale", [0.001, 1000])
def test_it_is_the_same_at_any_scale(shadow, scale):
    group = {"scale": scale, "children": [catcher(1), BALL]}
    scene = from_above([group], METRES * scale, size=(SIDE, SIDE), environment={"image": "sky"})
    assert np.abs(shadow(scene) - shadow(floor_under(BALL))).max() < 0.03


def test_a_wall_takes_it_as_a_floor_does(shadow):
    scene = floor_under({**BALL, "position": [0, 0, 0.5]}, floor={**catcher(1), "shape": "quad"})
    scene["camera"]["position"] = [0, 0, 40]
    assert np.abs(shadow(scene) - shadow(floor_under(BALL))).max() < 0.05


SUN = [{"type": "directional", "direction": [0, -1, 0], "intensity": 3}]


@pytest.mark.parametrize("scene", [
    floor_under(BALL, cast_shadow=False),
    floor_under({**BALL, "cast_shadow": False}),
    floor_under({**BALL, "position": [0, -0.6, 0]}),
    floor_under(BALL, floor=catcher(1, receive_shadow=False)),
    floor_under(BALL, intensity=0),
], ids=["switched off", "no caster", "under the floor", "no receiver", "dark"])
def test_where_there_is_none(shadow, scene):
    assert not shadow(scene).any()


def test_a_casting_light_takes_over_unless_the_environment_is_asked_to_cast(shadow):
    beside = np.abs(RADII - 0.6) < 0.02
    assert not shadow({**floor_under(BALL), "lights": SUN})[beside].any()
    both = shadow({**floor_under(BALL, cast_shadow=True), "lights": SUN})
    assert both[beside].mean() == pytest.approx(shadow(floor_under(BALL))[beside].mean() / 4, abs=0.005)


@pytest.mark.parametrize("shape, scale", [("box", 1), ("cylinder", [0.2, 1, 0.2]), ("box", [3, 1, 1])])
def test_a_framed_product_keeps_its_shadow_inside_the_picture(render, shape, scale):
    scene = {"output": {"width": 96, "height": 96}, "environment": {"preset": "studio"},
             "objects": [{"shape": shape, "position": [0, 0.5, 0], "scale": scale}, catcher(1)]}
    pixels = render(scene)
    alpha = pixels[..., 3]
    assert ((pixels[..., 0] == 0) & (alpha > 8)).sum() > 100
    assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) <= 1
    on_white = render({**scene, "background": {"color": "#fff"}})
    assert difference(on_white[..., 0], 255 - alpha)[pixels[..., 0] == 0].max() <= 1
