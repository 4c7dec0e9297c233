"""Cameras from OpenCV's numbers, against cv2.projectPoints."""
import cv2
import numpy as np
import pytest

from support.effects import blocks, unlit
from support.pictures import png_uri, srgb_to_linear
from support.rays import away_from_edges, pixel_centers
from support.surfaces import (OVERHEAD_SUN, WHITE, assert_pixels, catcher, centroid, in_pass, linear, opaque,
                              unseen_caster, with_keys)

SIZE = (320, 240)
LENS = {"fx": 300, "fy": 285, "cx": 171.3, "cy": 109.6}
POSE = {"rvec": [2.6, 0.3, -0.2], "tvec": [0.03, -0.02, 1.2]}
DISTORTIONS = {
    "none": [],
    "barrel": [-0.3, 0.1, 0.002, -0.003],
    "pincushion": [0.25, -0.1, -0.004, 0.002, 0.05],
    "rational": [0.5, -0.2, 0.001, 0.001, 0.02, 0.8, -0.1, 0.03],
    "thin prism": [-0.2, 0.05, 0, 0, 0, 0, 0, 0, 0.02, -0.01, -0.015, 0.01],
    "tilted": [-0.2, 0.05, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.05, -0.04],
}
MATRIX = np.array([[LENS["fx"], 0, LENS["cx"]], [0, LENS["fy"], LENS["cy"]], [0, 0, 1]])
ROTATION = cv2.Rodrigues(np.array(POSE["rvec"]))[0]
# In the camera's frame, spread over the picture.
SEEN = np.array([[x * depth, y * depth, depth] for x, y, depth in [
    (0, 0, 1), (-0.45, -0.29, 0.8), (0.4, -0.28, 1.5), (-0.44, 0.35, 2), (0.39, 0.34, 1.1), (0.2, 0.1, 0.6)]])
POINTS = (SEEN - POSE["tvec"]) @ ROTATION


def projected(distortion):
    """In the picture's own convention, where the first pixel's centre is at a half."""
    terms = np.array(distortion, float) if distortion else None
    return cv2.projectPoints(POINTS, np.array(POSE["rvec"]), np.array(POSE["tvec"]), MATRIX,
                             terms)[0][:, 0] + 0.5


def marked(distortion=(), world_up="y", lens=(), **keys):
    points = POINTS if world_up == "y" else POINTS[:, [0, 2, 1]] * [1, 1, -1]
    return {"camera": {**POSE, "world_up": world_up,
                       "intrinsics": {**LENS, "distortion": distortion, **dict(lens)}},
            "objects": [unlit("sphere", position=point.tolist(), scale=0.035 * depth)
                        for point, depth in zip(points, SEEN[:, 2])], **keys}


def assert_marks_at(weights, places, reach=14, tolerance=0.25):
    x, y = pixel_centers(*weights.shape[::-1])
    checked = 0
    for place in places:
        if (place > reach * 0.6).all() and (place < np.subtract(weights.shape[::-1], reach * 0.6)).all():
            near = np.hypot(x - place[0], y - place[1]) < reach
            assert np.linalg.norm(centroid(weights * near) - place) < tolerance
            checked += 1
    assert checked >= 2


def black_photo(width, height, **keys):
    return {"image": png_uri(np.zeros((height, width))), **keys}


@pytest.mark.parametrize("world_up", ["y", "z"])
@pytest.mark.parametrize("name", DISTORTIONS)
def test_points_land_within_a_quarter_of_a_pixel(render, name, world_up):
    scene = marked(DISTORTIONS[name], world_up, output={"width": SIZE[0], "height": SIZE[1]})
    assert_marks_at(render(scene)[..., 3], projected(DISTORTIONS[name]))


@pytest.mark.parametrize("output", [{"antialias": "none"}, {"antialias": "ssaa"}, {"antialias": "fxaa"},
                                    {"pass": "id"}, {"pass": "depth"}, {"pass": "normal"}], ids=str)
def test_every_pass_is_bent_alike(render, output):
    picture = render(marked(DISTORTIONS["barrel"], output={"width": 640, "height": 480, **output},
                            lens={"width": SIZE[0], "height": SIZE[1]}))
    assert_marks_at(picture[..., 3] if picture.ndim == 3 else picture > 0,
                    2 * projected(DISTORTIONS["barrel"]), 28)


@pytest.mark.parametrize("name", ["none", "barrel"])
@pytest.mark.parametrize("fit, size, scale", [
    ("cover", (320, 240), (1, 1)), ("cover", (200, 150), (0.625, 0.625)), ("cover", (300, 300), (1.25, 1.25)),
    ("cover", (400, 220), (1.25, 1.25)), ("contain", (240, 301), (0.75, 0.75)),
    ("stretch", (400, 180), (1.25, 0.75)),
])
@pytest.mark.parametrize("photo", ["calibrated size", "half size"])
def test_the_lens_follows_the_photo(render, photo, fit, size, scale, name):
    keys = {"background": black_photo(*SIZE, fit=fit)} if photo == "calibrated size" else {
        "background": black_photo(160, 120, fit=fit), "lens": {"width": SIZE[0], "height": SIZE[1]}}
    picture = render(marked(DISTORTIONS[name], output={"width": size[0], "height": size[1]}, **keys))
    places = (projected(DISTORTIONS[name]) - np.divide(SIZE, 2)) * scale + np.divide(size, 2)
    assert_marks_at(linear(picture)[..., 0], places)


def test_the_numbers_may_be_nested_as_numpy_gives_them(render):
    plain = marked(DISTORTIONS["barrel"], output={"width": SIZE[0], "height": SIZE[1]})
    nested = with_keys(plain, "camera", rvec=[[x] for x in POSE["rvec"]], tvec=[[x] for x in POSE["tvec"]],
                       intrinsics={**LENS, "distortion": [DISTORTIONS["barrel"]]})
    assert_pixels(render(nested), render(plain), 0)


def test_a_zero_rvec_looks_along_z_with_y_down(render):
    scene = {"output": {"width": SIZE[0], "height": SIZE[1]},
             "objects": [unlit("sphere", position=[1, 2, 9], scale=0.3)],
             "camera": {"rvec": [0, 0, 0], "tvec": [0, 0, 1], "intrinsics": LENS}}
    assert centroid(render(scene)[..., 3]) == pytest.approx([171.8 + 30, 110.1 + 57], abs=0.25)


@pytest.mark.parametrize("name", ["barrel", "pincushion"])
def test_distortion_leaves_the_photo_alone(render, name):
    photo = blocks(side=1, alpha=True, shape=SIZE[::-1])
    x, y = pixel_centers(*SIZE)
    clear = np.all([np.hypot(x - u, y - v) > 11 for u, v in projected(DISTORTIONS[name])], 0)
    assert_pixels(render(marked(DISTORTIONS[name], background={"image": png_uri(photo)})), photo, 0, clear)


@pytest.mark.parametrize("name", DISTORTIONS)
def test_distortion_leaves_no_corner_empty(render, name):
    scene = marked(DISTORTIONS[name], output={"width": SIZE[0], "height": SIZE[1]})
    scene["objects"] = [{"shape": "sphere", "scale": 20, "material": {"type": "unlit", "double_sided": True}}]
    assert_pixels(render(scene), WHITE, 0)


def ground_seen(distortion):
    """For each pixel, the marker's x and y where its ray meets the marker's plane, and the depth there."""
    pixels = np.dstack(pixel_centers(*SIZE)).reshape(-1, 1, 2) - 0.5
    steps = cv2.undistortPointsIter(pixels, MATRIX, np.array(distortion), None, None,
                                    (cv2.TERM_CRITERIA_COUNT, 30, 0))
    steps = np.dstack([steps.reshape(*SIZE[::-1], 2), np.ones(SIZE[::-1])]) @ ROTATION
    eye = -ROTATION.T @ POSE["tvec"]
    depth = -eye[2] / steps[..., 2]
    return eye[0] + depth * steps[..., 0], eye[1] + depth * steps[..., 1], depth


def on_marker(*objects, **keys):
    return {**marked(DISTORTIONS["barrel"], "z", output={"width": SIZE[0], "height": SIZE[1]}),
            "objects": list(objects), **keys}


def test_shadows_and_decals_are_bent_with_the_objects(render):
    photo = blocks(side=1, shape=SIZE[::-1])
    scene = on_marker(catcher(), unseen_caster(position=[-0.3, 0.5, 0], scale=[0.4, 0.1, 0.6]),
                      lights=[OVERHEAD_SUN],
                      decals=[{"shading": "flat", "position": [0.3, 0, 0], "scale": 0.4}],
                      background={"image": png_uri(photo)})
    x, y, _ = ground_seen(DISTORTIONS["barrel"])
    shaded, painted = (abs(x + 0.3) < 0.2) & (abs(y) < 0.3), (abs(x - 0.3) < 0.2) & (abs(y) < 0.2)
    steady, picture = away_from_edges(shaded, painted, reach=2), render(scene)
    assert_pixels(picture, opaque(linear(photo) * srgb_to_linear(0.5)), 1, steady & shaded)
    assert_pixels(picture, WHITE, 0, steady & painted)
    assert_pixels(picture, photo, 0, steady & ~shaded & ~painted)


def test_depth_and_fog_are_bent_with_the_objects(render):
    depth = ground_seen(DISTORTIONS["barrel"])[2]
    floor, fog = unlit("plane", "#000", scale=50), {"type": "fog", "start": 0, "end": 4}
    assert_pixels(render(in_pass(on_marker(floor), "depth")), depth * 1000, 5)
    for effects in [fog], [{"type": "blur"}, fog]:
        assert_pixels(render(on_marker(floor, effects=effects)), opaque(depth[..., None] / [4, 4, 4]), 1)


@pytest.mark.parametrize("blend, result",
                         [("normal", lambda a, b: (a + b) / 2), ("add", lambda a, b: a + b / 2),
                          ("multiply", lambda a, b: a * (1 + b) / 2)])
def test_blend_modes_reach_the_photo_through_the_lens(render, blend, result):
    photo = blocks(side=1, shape=SIZE[::-1])
    film = {"shape": "plane", "scale": 50,
            "material": {"type": "unlit", "color": "#c86432", "opacity": 0.5, "blend": blend}}
    assert_pixels(render(on_marker(film, background={"image": png_uri(photo)})),
                  opaque(result(linear(photo), linear([200, 100, 50]))))


def test_a_frame_that_is_drawn_in_tiles(render):
    scene = marked(DISTORTIONS["barrel"], output={"width": 1920, "height": 1440},
                   lens={"width": SIZE[0], "height": SIZE[1]})
    scene["objects"] = [{**ball, "scale": ball["scale"] / 6} for ball in scene["objects"]]
    assert_marks_at(render(scene)[..., 3], 6 * projected(DISTORTIONS["barrel"]))


@pytest.mark.parametrize("background", [{"color": "#203040"},
                                        {"image": png_uri(np.full((4, 4, 4), 255) // [8, 3, 2, 1])}])
def test_tinted_glass_shows_the_background_through_a_distorting_lens(render, background):
    def middle(distortion):
        glass = {"shape": "sphere", "material": {"color": "#ff8080", "transmission": 1, "roughness": 0}}
        lens = {"fx": 90, "fy": 90, "cx": 31.5, "cy": 31.5, "width": 64, "height": 64}
        camera = {"position": [0, 0, 3], "intrinsics": {**lens, "distortion": distortion}}
        return render({"output": {"width": 64, "height": 64}, "camera": camera, "background": background,
                       "objects": [glass], "lights": []})[24:40, 24:40]
    assert_pixels(middle([0.001, 0, 0, 0]), middle([]), 3)
