"""Frames too large for one multisampled target are drawn in tiles, which must not show."""
import json
import os
import shutil
import subprocess

import numpy as np
import pytest

from support import rays
from support.effects import blocks, unlit
from support.pictures import decode, encode, png_uri
from support.surfaces import QUARTERS, assert_pixels, catcher, in_pass, matte, view

OBJECTS = [matte("plane", "#8a9", scale=6), matte("box", "#c33", position=[0, 0.5, 0], rotation=[0, 20, 0]),
           catcher(position=[0, -0.2, 0]), catcher(position=[0, -0.3, 0]),
           unlit("box", "#00f8", position=[1, 0.5, 1], scale=0.6, cast_shadow=False)]
SUN = {"type": "directional", "direction": [-0.5, -1, -0.3], "intensity": 0.7}
DRESSING = {"lights": [{"type": "ambient", "intensity": 0.3}, SUN],
            "decals": [{"texture": png_uri(QUARTERS), "scale": 2.5}], "background": {"color": "#def"},
            "effects": [{"type": "fog", "start": 3, "end": 20, "radial": True, "affect_background": False}]}


def window(size, corner, focal, antialias):
    """A view whose middle lies at `corner` pixels from its top left."""
    lens = {"fx": focal, "fy": focal, "cx": corner[0] - 0.5, "cy": corner[1] - 0.5}
    return view(OBJECTS, size=size, camera={"intrinsics": lens}, output={"antialias": antialias}, **DRESSING)


@pytest.mark.parametrize("size, antialias",
                         [((2000, 1200), "auto"), ((1001, 601), "ssaa"), ((8201, 120), "auto")])
def test_the_middle_of_a_tiled_frame_matches_a_small_frame_of_it(render, size, antialias):
    x, y = size[0] // 2, size[1] // 2
    large = render(window(size, (x, y), 200, antialias))[y - 60:y + 60, x - 100:x + 100]
    small = render(window((200, 120), (100, 60), 200, antialias))
    # The two fit their shadow maps apart, so the edges of shadows may differ.
    solids = view(OBJECTS[:4], size=(200, 120), camera={"fov": 2 * np.degrees(np.arctan(0.3))})
    hits = rays.trace(solids)
    compared = rays.away_from_edges(rays.is_shadowed(OBJECTS[:2], SUN, hits), rays.faces(solids, hits),
                                    reach=2)
    assert compared[59:61].mean() > 0.3
    assert_pixels(large, small, 2, compared)


def test_the_data_passes_match_rays_across_tiles(render):
    scene = view(OBJECTS[:2], size=(8300, 30), camera={"projection": "orthographic", "view_height": 0.02})
    hits = rays.trace(scene)
    assert_pixels(render(in_pass(scene, "depth")), hits.depth * 1000, 2,
                  rays.away_from_edges(rays.faces(scene, hits)))


def test_a_12_megapixel_photo_with_a_model_takes_under_1_gib(blitd, shared, tmp_path):
    photo = blocks(side=50, shape=(3000, 4000))[..., :3]
    (tmp_path / "photo.png").write_bytes(encode(photo, compress_level=1))
    shutil.copytree(shared / "data/gltf/WaterBottle/glTF", tmp_path / "bottle")
    scene = {"background": {"image": "photo.png"}, "camera": {"position": [0, 1.5, 4]},
             "objects": [{"model": "bottle/WaterBottle.gltf", "normalize": {}}, catcher(scale=3)]}
    (tmp_path / "scene.json").write_text(json.dumps(scene))
    process = subprocess.Popen([blitd, "render", tmp_path / "scene.json", "-o", tmp_path / "out.png"])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    picture = decode((tmp_path / "out.png").read_bytes())[..., :3]
    assert np.array_equal(picture[:, :400], photo[:, :400]) and np.array_equal(picture[:500], photo[:500])
    assert (picture[1000:1400, 1950:2050] != photo[1000:1400, 1950:2050]).any(-1).mean() > 0.99
    if b"__asan_init" not in blitd.read_bytes():  # its shadow memory and quarantine count too
        assert usage.ru_maxrss < 1 << 20
