"""The curl and Python examples. Those that need more tools are in tests/system."""
import math
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from support import ROOT, wait_until
from support.examples import EXAMPLES, TOKEN, run_example
from support.gltf import Gltf, square
from support.models import binary_stl, prism
from support.pictures import decode, difference, encode
from support.processes import frozen_workers


def middle(path):
    pixels = decode(path.read_bytes())
    return pixels[len(pixels) // 2, len(pixels) // 2].tolist()


def test_curl_renders_three_views(start_server, tmp_path):
    server = start_server("--token", TOKEN)
    model = Gltf()
    for color, turn in [((1, 0, 0, 1), 0), ((0, 1, 0, 1), math.pi / 2), ((0, 0, 1, 1), math.pi)]:
        model.root(mesh=model.mesh(material=model.unlit(color)),
                   translation=[math.sin(turn), 0,
                                math.cos(turn)], rotation=[0, math.sin(turn / 2), 0,
                                                           math.cos(turn / 2)])
    (tmp_path / "my box.glb").write_bytes(model.glb())
    run_example(server, EXAMPLES / "curl/views.sh", tmp_path / "my box.glb", tmp_path / "out")
    views = [middle(tmp_path / f"out/{view}.png") for view in ("front", "side", "back")]
    assert views == [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]

    (tmp_path / "box.fbx").write_bytes(b"Kaydara FBX Binary")
    refused = run_example(server, EXAMPLES / "curl/views.sh", tmp_path / "box.fbx", tmp_path / "none",
                          exits=1)
    assert b"FBX" in refused.stderr and not list((tmp_path / "none").iterdir())


def test_thumbnails_wait_for_a_busy_server_and_outlive_a_bad_model(start_server, tmp_path):
    server = start_server("--token", TOKEN, "--queue", 0)
    (tmp_path / "red.glb").write_bytes(square((1, 0, 0, 1)).glb())
    (tmp_path / "blue.v2.GLB").write_bytes(square((0, 0, 1, 1)).glb())
    (tmp_path / "part.stl").write_bytes(binary_stl(prism(8)))
    (tmp_path / "broken.glb").write_bytes(b"glTF")

    def refusals():
        return sum(event["status"] == 503 for event in server.events("request"))

    with ThreadPoolExecutor() as background, frozen_workers(server):
        running = background.submit(run_example, server, sys.executable, EXAMPLES / "python/thumbnails.py",
                                    tmp_path, tmp_path / "out", "--size", 32, exits=1)
        wait_until(lambda: refusals() >= 2 or running.done(), "the example to be turned away")
    assert b"broken.glb" in running.result().stderr and b"3 of 4" in running.result().stdout
    assert middle(tmp_path / "out/red.png") == [255, 0, 0, 255]
    assert middle(tmp_path / "out/blue.v2.png") == [0, 0, 255, 255]


def test_models_of_one_name_each_get_a_thumbnail(server, tmp_path):
    (tmp_path / "chair.glb").write_bytes(square((1, 0, 0, 1)).glb())
    (tmp_path / "chair.stl").write_bytes(binary_stl(prism(8)))
    run_example(server, sys.executable, EXAMPLES / "python/thumbnails.py", tmp_path, tmp_path / "out",
                "--size", 32)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["chair.glb.png", "chair.stl.png"]
    assert middle(tmp_path / "out/chair.glb.png") == [255, 0, 0, 255]


def test_an_stl_stands_z_up_in_every_example(server, tmp_path):
    rod = tmp_path / "rod.stl"
    rod.write_bytes(binary_stl(prism(8, height=5)[..., [2, 0, 1]]))
    for script, *arguments in [("thumbnails.py", tmp_path, tmp_path, "--size", 64),
                               ("product_shots.py", rod, tmp_path, "--size", 64),
                               ("dataset.py", tmp_path, "--model", rod, "--samples", 1)]:
        run_example(server, sys.executable, EXAMPLES / "python" / script, *arguments)
    for name in "rod.png", "default.png":
        solid = decode((tmp_path / name).read_bytes())[..., 3] > 250
        assert solid.any(axis=1).sum() > 3 * solid.any(axis=0).sum(), name
    assert np.ptp(np.loadtxt(tmp_path / "0000/part-0.xyz")[:, 1]) > 0.45  # of its 0.5 m


def test_product_shots_show_each_variant_and_the_parts(server, tmp_path):
    run_example(server, sys.executable, EXAMPLES / "python/product_shots.py", ROOT / "scenes/assets/lamp.glb",
                tmp_path, "--size", 100)
    shots = {path.stem: decode(path.read_bytes()) for path in tmp_path.iterdir()}
    assert sorted(shots) == ["0-lagoon", "1-clay", "2-night", "default", "exploded"]
    assert (shots["0-lagoon"][..., 3] == shots["1-clay"][..., 3]).all()
    assert shots["1-clay"][70, 50, 0] > 100 > shots["0-lagoon"][70, 50, 0]

    def pieces(name):
        return cv2.connectedComponents((shots[name][..., 3] > 250).astype(np.uint8))[0] - 1

    assert pieces("default") == 1 and pieces("exploded") >= 4


def test_the_box_stands_on_the_marker(server, tmp_path):
    camera = np.array([[320, 0, 319.5], [0, 320, 239.5], [0, 0, 1]])  # 90 degrees across 640 pixels

    def project(points):
        pose = np.array([2.3, 0.5, -0.2]), np.array([0.04, 0.05, 0.3])
        return cv2.projectPoints(np.array(points, float), *pose, camera, None)[0][:, 0].astype(np.float32)

    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250)
    marker = (getattr(cv2.aruco, "generateImageMarker", None) or cv2.aruco.drawMarker)(dictionary, 7, 120)
    corners = [[-0.05, 0.05], [0.05, 0.05], [0.05, -0.05], [-0.05, -0.05]]
    edges = np.float32([[0, 0], [120, 0], [120, 120], [0, 120]]) - 0.5
    warp = cv2.getPerspectiveTransform(edges, project([[x, y, 0] for x, y in corners]))
    photo = encode(cv2.warpPerspective(marker, warp, (640, 480), borderValue=255))
    (tmp_path / "photo.png").write_bytes(photo)

    run_example(server, sys.executable, EXAMPLES / "python/aruco.py", tmp_path / "photo.png",
                tmp_path / "out.png", "--fov", 90)
    picture = decode((tmp_path / "out.png").read_bytes())
    outline = cv2.convexHull(project([[x, y, z] for x, y in corners for z in (0, 0.1)]))
    expected = cv2.fillConvexPoly(np.zeros((480, 640), np.uint8), np.round(outline).astype(np.int32), 1) > 0
    red = picture[..., 0].astype(int) - picture[..., 2] > 20
    assert (red & expected).sum() / (red | expected).sum() > 0.94
    changed = difference(picture, decode(photo)) > 8
    assert (changed & ~red & ~expected).sum() > 1000, "it casts a shadow"
    assert not changed[:60].any()
