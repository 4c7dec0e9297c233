"""What the fog of war hides leaves no trace: the reply has the same bytes with and without it."""
import pytest

from support.effects import blocks
from support.pictures import png_uri
from support.surfaces import catcher, matte

HIDE = {"hide_in_fog": True}
FOG = {"type": "fog_of_war", "bounds": {"min": [-20, -20], "max": [20, 20]}, "resolution": 64,
       "unexplored_color": "#00000040", "viewers": [{"position": [0, 0], "radius": 4}]}
SCOUT = {"name": "scout", "shape": "sphere", "position": [0, 0.5, 0]}
LAMP = {"type": "point", "position": [9, 3, 0], "intensity": 40, "cast_shadow": True}
# Each is large, near or odd enough to change framing, clipping, shadow maps or the frame's format.
SECRETS = {
    "tower": {"objects": [{"shape": "box", "position": [-6, 10, 5], "scale": [9, 300, 9], **HIDE}]},
    "glass and stencil": {"objects": [
        {"shape": "sphere", "position": [6, 0, 0], "scale": 9, **HIDE,
         "material": {"opacity": 0.5, "blend": "multiply", "stencil": {"ref": 1, "pass": "replace"}}}]},
    "children": {"objects": [{"position": [8, 0, 0], **HIDE, "children": [{"shape": "cone", "scale": 12}]}]},
    "instances": {"objects": [{"shape": "torus", **HIDE,
                               "instances": [{"position": [x, 1, 6]} for x in range(-5, 5)]}]},
    "catcher and occluder": {"objects": [catcher(position=[7, 0.1, 0], **HIDE), {
        "shape": "box", "position": [5, 0, 5], "scale": 9, "material": {"type": "occluder"}, **HIDE}]},
    "decal": {"decals": [{"position": [5, 0, 0], "scale": 20, "texture": png_uri(blocks()), **HIDE}]},
}
SETTINGS = {
    "framed, default rig": {"objects": [matte("plane", scale=14), SCOUT]},
    "caught": {"objects": [catcher(), SCOUT], "environment": {"preset": "studio"}},
    "lamps and effects": {
        "camera": {"position": [7, 6, 9]}, "objects": [matte("plane", scale=40), SCOUT],
        "lights": [LAMP, {"type": "directional", "shadow_softness": 0.2}],
        "effects": [{"type": "outline"}, {"type": "ssao"}, {"type": "depth_of_field"},
                    {"type": "volumetric_fog"}]},
}


def replies(server, setting, secret, fog=FOG):
    scene = {**SETTINGS[setting],
             "output": {"width": 96, "height": 64, "pass": ["color", "depth", "normal", "id"]},
             "effects": [fog, *SETTINGS[setting].get("effects", [])]}
    scene |= {key: scene.get(key, []) + more for key, more in secret.items()}
    found = [server.post(route, scene) for route in ("/v1/render", "/v1/validate")]
    assert [reply.status for reply in found] == [200, 200], found[0].body
    return [reply.body for reply in found]


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("setting", SETTINGS)
def test_same_bytes_in_every_pass(server, setting, secret):
    assert replies(server, setting, SECRETS[secret]) == replies(server, setting, {})


@pytest.mark.parametrize("secret", SECRETS)
def test_each_shows_when_it_is_in_sight(server, secret):
    fog = {**FOG, "viewers": [{"position": [0, 0], "radius": 19}]}
    assert replies(server, "framed, default rig", SECRETS[secret],
                   fog) != replies(server, "framed, default rig", {}, fog)
