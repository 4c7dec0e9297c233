"""Masks, read back as the share of a white overlay on black."""
import numpy as np
import pytest

from support.effects import (LUMINANCE, X, Y, assert_close, blocks, card, flat_scene, photo_scene, plain,
                             smoothstep)
from support.pictures import png_uri


def cover(render, mask, objects=()):
    scene = flat_scene(list(objects), {"type": "overlay", "color": "#fff", "mask": mask})
    return render(scene)[..., 0] / 255


def segment_distance(a, b):
    along = np.subtract(b, a)
    share = np.clip(((X - a[0]) * along[0] + (Y - a[1]) * along[1]) / (along @ along), 0, 1)
    return np.hypot(X - a[0] - share * along[0], Y - a[1] - share * along[1])


def polygon_distance(points):
    edges = list(zip(points, points[1:] + points[:1]))
    crossings = sum(((a[1] > Y) != (b[1] > Y)) & (X < a[0] + (Y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]))
                    for a, b in edges)
    return np.min([segment_distance(a, b) for a, b in edges], axis=0) * np.where(crossings % 2, -1, 1)


def rect_distance(x, y, half_width, half_height, radius):
    dx, dy = np.abs(X - x) - half_width + radius, np.abs(Y - y) - half_height + radius
    return np.hypot(dx.clip(0), dy.clip(0)) + np.maximum(dx, dy).clip(None, 0) - radius


STAR = [[48, -9], [75, 60], [-12, 21], [110, 17.5], [20, 70]]  # crosses itself and leaves the frame
SHAPES = {
    "circle": ({"center": [40, 30], "radius": 21.3}, np.hypot(X - 40, Y - 30) - 21.3),
    "rect": ({"min": [20, 10], "max": [80, 50], "corner_radius": 9}, rect_distance(50, 30, 30, 20, 9)),
    "polygon": ({"points": STAR}, polygon_distance(STAR)),
    "line": ({"points": [[5, 8], [50, 50], [90, 20]], "width": 14},
             np.minimum(segment_distance([5, 8], [50, 50]), segment_distance([50, 50], [90, 20])) - 7),
}


@pytest.mark.parametrize("kind", SHAPES)
def test_shapes_are_antialiased_feathered_and_inverted(render, kind):
    keys, distance = SHAPES[kind]
    shapes = [{"type": kind, **keys}]
    assert np.abs(cover(render, {"shapes": shapes}) - np.clip(0.5 - distance, 0, 1)).max() < 0.01
    soft = cover(render, {"shapes": shapes, "feather": 10, "invert": True})
    assert np.abs(soft - smoothstep(-5, 5, distance)).max() < 0.01


def test_a_polygon_of_many_points(render):
    turn = np.linspace(0, 2 * np.pi, 20000, endpoint=False)
    points = np.column_stack([48 + 25 * np.cos(turn), 32 + 25 * np.sin(turn)]).tolist()
    expected = np.clip(25.5 - np.hypot(X - 48, Y - 32), 0, 1)
    assert np.abs(cover(render, {"shapes": [{"type": "polygon", "points": points}]}) - expected).max() < 0.02


def test_an_empty_list_covers_nothing(render):
    assert cover(render, {"shapes": []}).max() == 0
    assert cover(render, {"objects": []}, [card((0, 0, 9, 9), color="#000")]).max() == 0
    assert cover(render, {"shapes": [], "invert": True}).min() == 1


def test_an_image_counts_by_luminance_times_alpha(render):
    image = blocks(alpha=True)
    expected = image[..., :3] @ LUMINANCE * image[..., 3] / 255 ** 2
    assert np.abs(cover(render, {"image": png_uri(image)}) - expected).max() < 0.005


def test_an_image_is_stretched_over_the_frame(render):
    small = cover(render, {"image": png_uri([[255, 0], [0, 0]])})
    assert small[:16, :24].min() == 1 and small[48:].max() == 0 and small[:, 72:].max() == 0
    stripes = np.tile([255, 0, 0, 0], (256, 96))
    assert np.abs(cover(render, {"image": png_uri(stripes)}) - 0.25).max() < 0.005


def test_objects_count_where_they_are_seen(render):
    objects = [{"name": "pair", "children": [card((10, 10, 50, 50), color="#000")]},
               card((30, 0, 96, 64), depth=5, color="#000")]
    assert np.array_equal(cover(render, {"objects": ["pair"]}, objects),
                          (X > 10) & (X < 30) & (Y > 10) & (Y < 50))


def test_the_feather_of_objects_and_images_is_centred_and_whole(render):
    half = [card((-50, -50, 48, 150), color="#000", name="half")]
    for mask in ({"objects": ["half"]}, {"image": png_uri(255 * (X < 48))}):
        row = cover(render, {**mask, "feather": 24}, half)[30]
        assert row[:35].min() == 1 and row[61:].max() == 0
        assert abs(row[47:49].mean() - 0.5) < 0.01 and row[39] < 0.98 and row[56] > 0.02


def test_the_parts_unite(render):
    mask = {"shapes": [{"type": "rect", "min": [0, 0], "max": [20, 64]}], "objects": ["card"],
            "image": png_uri(255 * (X > 80))}
    united = cover(render, mask, [card((10, 0, 40, 64), color="#000", name="card")])
    assert np.array_equal(united, (X < 40) | (X > 80))


def test_other_effects_are_mixed_in_linear_light(render):
    effect = {"type": "color_grade", "exposure": -20, "mask": {"image": png_uri([[128]])}}
    assert_close(render(photo_scene(plain(255, 255, 255, 255), effect)), plain(187, 187, 187, 255))


def test_wrong_masks_are_refused(server):
    def errors(mask):
        return server.errors(flat_scene([card((0, 0, 9, 9), name="a")], {"type": "blur", "mask": mask}))

    assert "shapes" in errors({"invert": True})["/effects/0/mask"]
    assert errors({"objects": ["a", "b"]}) == {"/effects/0/mask/objects/1": 'no object is named "b"'}
    assert "/effects/0/mask/image" in errors({"image": "missing.png"})
