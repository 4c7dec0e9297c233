"""Scenes for the tests of effects, and the arithmetic that their pictures are compared with."""
import numpy as np

from support.pictures import difference, linear_to_srgb, png_uri, srgb_to_linear

WIDTH, HEIGHT = 96, 64
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
X, Y = np.meshgrid(np.arange(WIDTH) + 0.5, np.arange(HEIGHT) + 0.5)  # the pixels' centres


def blocks(seed=1, side=4, alpha=False, shape=(HEIGHT, WIDTH)):
    """Squares of random colours, as RGBA."""
    cells = np.random.default_rng(seed).integers(0, 256, (shape[0] // side + 1, shape[1] // side + 1, 4))
    cells[..., 3] = cells[..., 3].clip(64) if alpha else 255
    return cells.repeat(side, 0).repeat(side, 1)[:shape[0], :shape[1]]


def plain(*rgba):
    return np.full((HEIGHT, WIDTH, 4), rgba)


def photo_scene(pixels, *effects, **keys):
    return {"background": {"image": png_uri(pixels)}, "effects": list(effects), **keys}


def unlit(shape, color="#fff", **keys):
    return {"shape": shape, "material": {"type": "unlit", "color": color}, **keys}


def card(box, depth=10, color="#fff", **keys):
    """An unlit quad that covers the pixels (left, top, right, bottom) of a flat_scene()."""
    left, top, right, bottom = box
    position = [(left + right - WIDTH) / 2, (HEIGHT - top - bottom) / 2, -depth]
    return unlit("quad", color, position=position, scale=[right - left, bottom - top, 1], **keys)


def flat_scene(objects, *effects, background="#000", antialias="auto", **keys):
    """An orthographic view down -Z from the origin, in which a metre is a pixel."""
    return {
        "output": {"width": WIDTH, "height": HEIGHT, "antialias": antialias},
        "camera": {"position": [0, 0, 0], "target": [0, 0, -10], "projection": "orthographic",
                   "view_height": HEIGHT},
        "background": {"color": background}, "objects": objects, "effects": list(effects), **keys,
    }


def stage(*effects, scale=1, background="#8fb4d8", ground=True):
    """A lit scene with depth, sky, shadows, a crease and a highlight: every effect has something to do."""
    objects = [
        {"name": "box", "shape": "box", "position": [-0.6, 0.5, 0],
         "material": {"type": "lambert", "color": "#c0392b"}},
        unlit("sphere", name="lamp", position=[0.8, 0.4, 0.8], scale=0.8),
    ]
    if ground:
        objects.append({"shape": "plane", "scale": 12, "material": {"type": "lambert", "color": "#6b7a5e"}})
    return {
        "output": {"width": WIDTH, "height": HEIGHT},
        "camera": {"position": [scale, 1.5 * scale, 4 * scale], "target": [0, 0.6 * scale, 0],
                   "tone_mapping": "none"},
        "background": {"color": background},
        "lights": [{"type": "ambient", "intensity": 0.3},
                   {"type": "directional", "direction": [0.5, -0.6, 0.7], "intensity": 0.7}],
        "objects": [{"scale": scale, "children": objects}],
        "effects": list(effects),
    }


def light_of(pixels):
    """From RGBA bytes to linear, premultiplied light."""
    alpha = pixels[..., 3:] / 255
    return np.concatenate([srgb_to_linear(pixels[..., :3] / 255) * alpha, alpha], axis=-1)


def bytes_of(light):
    alpha = light[..., 3:]
    return 255 * np.concatenate([linear_to_srgb(light[..., :3] / np.maximum(alpha, 1e-9)), alpha], axis=-1)


def recolored(pixels, change):
    """The bytes after `change` has mapped their straight, linear RGB."""
    rgb = 255 * linear_to_srgb(change(srgb_to_linear(pixels[..., :3] / 255)))
    return np.concatenate([rgb, pixels[..., 3:]], axis=-1)


def assert_close(picture, expected, tolerance=1, where=...):
    errors = difference(picture, np.rint(expected))[where]
    assert errors.max() <= tolerance, f"off by {errors.max()}"


def sample(light, x, y):
    """Bilinear and clamped, at positions in pixels."""
    height, width = light.shape[:2]
    x, y = np.clip(x - 0.5, 0, width - 1), np.clip(y - 0.5, 0, height - 1)
    left, top = np.minimum(x.astype(int), width - 2), np.minimum(y.astype(int), height - 2)
    u, v = (x - left)[..., None], (y - top)[..., None]
    return ((1 - v) * ((1 - u) * light[top, left] + u * light[top, left + 1])
            + v * ((1 - u) * light[top + 1, left] + u * light[top + 1, left + 1]))


def gaussian(light, sigma):
    """Clamped at the edges."""
    offsets = np.arange(-int(5 * sigma) - 1, int(5 * sigma) + 2)
    weights = np.exp(-0.5 * (offsets / sigma) ** 2)
    for axis in (0, 1):
        places = np.arange(light.shape[axis])
        light = sum(weight * light.take(places + offset, axis, mode="clip")
                    for offset, weight in zip(offsets, weights / weights.sum()))
    return light


def smoothstep(low, high, value):
    share = np.clip((value - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def counted(server, counter, scene):
    """How much rendering the scene adds to the counter blitd_COUNTER_total."""
    name = f"blitd_{counter}_total"
    before = server.metrics()[name]
    server.render(scene)
    return server.metrics()[name] - before


def effect_schemas(schema):
    """The JSON Schema of each effect, by its type."""
    return {name.removesuffix("_effect"): entry for name, entry in schema["$defs"].items()
            if name.endswith("_effect")}


def example_of(schema):
    """An entry that shows the effect well."""
    return dict(schema["examples"][0])
