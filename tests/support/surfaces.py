"""Small scenes for the tests of the renderer, and measures of their pictures."""
import numpy as np

from support.effects import HEIGHT, WIDTH, card, flat_scene
from support.pictures import difference, linear_to_srgb, srgb_to_linear
from support.rays import pixel_centers

RED, GREEN, BLUE, YELLOW = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 255]
BLACK, WHITE, NOTHING = [0, 0, 0, 255], [255, 255, 255, 255], [0, 0, 0, 0]
QUARTERS = np.array([[RED, GREEN], [BLUE, YELLOW]])
WHOLE = (0, 0, WIDTH, HEIGHT)
LEFT, RIGHT = (0, 0, WIDTH // 2, HEIGHT), (WIDTH // 2, 0, WIDTH, HEIGHT)
OVERHEAD_SUN = {"type": "directional", "direction": [0, -1, 0]}


def sheet(box=WHOLE, depth=10, color="#fff", **material):
    """A card() with more keys for its material."""
    keys = card(box, depth, color)
    keys["material"].update(material)
    return keys


def matte(shape, color="#fff", **keys):
    return {"shape": shape, "material": {"type": "lambert", "color": color}, **keys}


def catcher(opacity=None, material=(), **keys):
    return {"shape": "plane", "scale": 1000,
            "material": {"type": "shadow_catcher", "opacity": opacity, **dict(material)}, **keys}


def unseen_caster(shape="box", **keys):
    return {"shape": shape, "material": {"type": "unlit", "color_write": False, "depth_write": False}, **keys}


def view(objects, position=(3, 4, 6), size=(WIDTH, HEIGHT), camera=(), output=(), **keys):
    """A view of the origin without tone mapping."""
    return {
        "output": {"width": size[0], "height": size[1], **dict(output)},
        "camera": {"position": list(position), "tone_mapping": "none", **dict(camera)},
        "objects": objects, **keys,
    }


def from_above(objects, metres=HEIGHT, **keys):
    """Straight down and orthographic, with -Z up. By default a metre is a pixel."""
    return view(objects, (0, 10 * metres, 0), camera={"projection": "orthographic", "view_height": metres},
                **keys)


def with_keys(scene, section, **keys):
    return {**scene, section: {**scene.get(section, {}), **keys}}


def in_pass(scene, name, **output):
    return with_keys(scene, "output", **{"pass": name}, **output)


def lit_sheet(material, lights, **camera):
    """A flat_scene() that one lit quad fills."""
    scene = flat_scene([{**card(WHOLE), "material": material}], lights=lights)
    return with_keys(scene, "camera", **{"tone_mapping": "none", **camera})


def linear(pixels):
    """The straight, linear RGB of bytes."""
    return srgb_to_linear(np.asarray(pixels)[..., :3] / 255)


def opaque(light):
    """The RGBA bytes, not yet rounded, of linear RGB."""
    rgb = 255 * linear_to_srgb(light)
    return np.concatenate([rgb, np.full((*rgb.shape[:-1], 1), 255)], -1)


def grey(light):
    return opaque(np.repeat(np.asarray(light, float)[..., None], 3, -1))


def assert_pixels(picture, expected, tolerance=1, where=...):
    """`expected` is a picture or one RGBA value."""
    expected = np.broadcast_to(np.rint(expected), picture.shape)
    errors = difference(picture, expected)[where]
    assert errors.size, "no pixel to compare"
    worst = errors.argmax()
    found, wanted = (np.atleast_3d(each)[where].reshape(errors.size, -1)[worst]
                     for each in (picture, expected))
    assert errors.max() <= tolerance, \
        f"{(errors > tolerance).sum()} of {errors.size} pixels differ; the worst is {found}, not {wanted}"


def extent(covered):
    """The left, top, right and bottom edges of the true pixels."""
    rows, columns = np.nonzero(covered)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def centroid(weights):
    x, y = pixel_centers(*weights.shape[::-1])
    return np.array([(x * weights).sum(), (y * weights).sum()]) / weights.sum()
