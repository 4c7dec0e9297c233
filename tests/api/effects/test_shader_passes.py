"""The `shader` effect's passes, and the inputs beyond the frame and its depth."""
import json
import struct
import zlib

import numpy as np
import pytest

from support import ROOT
from support.effects import (HEIGHT, WIDTH, X, Y, assert_close, blocks, bytes_of, card, counted, flat_scene,
                             light_of, photo_scene, sample, unlit)
from support.pictures import data_uri, png_uri

PHOTO = blocks()
LIGHT = light_of(PHOTO)


def effect(body):
    return f"vec4 effect(vec4 color, vec2 uv) {{ {body} }}"


def main_image(body):
    return f"void mainImage(out vec4 o, vec2 p) {{ {body} }}"


def shader(source, *passes, **uniforms):
    return {"type": "shader", "source": source, "passes": list(passes), "uniforms": uniforms}


def step(name, source, **keys):
    return {"name": name, "source": source, **keys}


def opaque(red, green, blue):
    return np.dstack(np.broadcast_arrays(red, green, blue, np.ones_like(X)))


def test_passes_blur_in_two_directions_over_the_original(render):
    def along(picture, axis):
        return effect(f"vec2 d = {axis} * gap / resolution;"
                      f" return 0.5 * (texture({picture}, uv - d) + texture({picture}, uv + d));")

    glow = shader(effect("return vec4(0.5 * (scene_color(uv) + texture(both, uv)).rgb, 1);"),
                  step("copy", effect("return color;")), step("rows", along("copy", "vec2(1, 0)")),
                  step("both", along("rows", "vec2(0, 1)")), gap=2.5)
    rows = (sample(LIGHT, X - 2.5, Y) + sample(LIGHT, X + 2.5, Y)) / 2
    both = (sample(rows, X, Y - 2.5) + sample(rows, X, Y + 2.5)) / 2
    assert_close(render(photo_scene(PHOTO, glow)), bytes_of((LIGHT + both) / 2))


def test_a_pass_keeps_any_value(render):
    kept = step("kept", effect("return vec4(-uv.x, 1e6 + resolution.y * uv.y, -3, 70);"))
    source = effect("vec4 v = texelFetch(kept, ivec2(gl_FragCoord.xy), 0);"
                    " return vec4(-v.x, (v.y - 1e6) / resolution.y, v.z * v.w / -420., 1);")
    assert_close(render(photo_scene(PHOTO, shader(source, kept))),
                 bytes_of(opaque(X / WIDTH, Y / HEIGHT, 0.5)))


@pytest.mark.parametrize("scale, width, height", [(0.5, 48, 32), (0.3, 29, 19), (0.001, 1, 1), (2, 192, 128)])
def test_a_scaled_pass_spans_the_frame(render, scale, width, height):
    source = effect("return vec4(texture(small, uv).xy, float(textureSize(small, 0).x) / 200., 1);")
    small = step("small", effect("return uv.xyxy;"), scale=scale)
    picture = render(photo_scene(PHOTO, shader(source, small)))
    u = np.clip(X / WIDTH, 0.5 / width, 1 - 0.5 / width)
    v = np.clip(Y / HEIGHT, 0.5 / height, 1 - 0.5 / height)
    assert_close(picture, bytes_of(opaque(u, v, width / 200)))


def test_a_pixel_that_a_pass_discards_holds_the_effects_input(render):
    half = step("left", effect("if (uv.x > 0.5) discard; return vec4(0, 0, 0, 1);"))
    picture = render(photo_scene(PHOTO, shader(effect("return texture(left, uv);"), half)))
    assert_close(picture, np.where(X[..., None] < 48, [0, 0, 0, 255], PHOTO))


def test_passes_are_upright_in_either_form(render):
    down = step("a", effect("return vec4(uv.y);"))
    up = step("b", main_image("o = texture(a, p / iResolution.xy);"))
    picture = render(photo_scene(PHOTO, shader(effect("return vec4(texture(b, uv).rgb, 1);"), down, up)))
    assert_close(picture, bytes_of(opaque(*[Y / HEIGHT] * 3)))


def test_errors_name_the_pass(server):
    wrong = shader(effect("return texture(b, uv) * missing;"),
                   step("a", "\n" + effect("return texture(b, uv);")),
                   step("b", effect("return color;")))
    for route in ("/v1/render", "/v1/validate"):
        errors = server.post(route, photo_scene(PHOTO, wrong)).errors()
        assert errors["/effects/0/passes/0/source"].startswith("line 2: `b' undeclared")
        assert "`missing'" in errors["/effects/0/source"] and len(errors) == 2
    for name in ("gain", "time", "a b", "a"):
        same = shader(effect("return color;"), step("a", effect("return color;")),
                      step(name, effect("return color;")), gain=1)
        assert list(server.errors(photo_scene(PHOTO, same))) == ["/effects/0/passes/1/name"]


def test_normals_and_the_cameras_position(render):
    scene = flat_scene([card((0, 0, 48, 64), 50, rotation=[0, 30, 0])],
                       shader(effect("return vec4(scene_normal(uv).xz * 0.5 + 0.5, camera_position.z, 1);")))
    scene["camera"]["position"] = [0, 0, 0.25]
    row = light_of(render(scene))[32]
    assert np.abs(row[24] - [0.75, 0.933, 0.25, 1]).max() < 0.01
    assert np.abs(row[80] - [0.5, 0.5, 0.25, 1]).max() < 0.01


def test_a_source_may_have_its_own_function_of_a_built_in_name(render):
    source = "float camera_position = 0.5; float scene_normal(vec2 uv) { return uv.x; }" + effect(
        "return vec4(scene_normal(uv), camera_position, _MainColor.r, 1);")
    picture = render(photo_scene(PHOTO, shader(source, _MainColor="#f00")))
    assert_close(picture, bytes_of(opaque(X / WIDTH, 0.5, 1)))


def test_arrays_and_matrices(render):
    source = effect("int i = int(uv.x * 4.); return vec4(levels[i] + points[i].y, tints[1].g * tints[1].a,"
                    " (turn * vec3(1, 0, 0)).y + (moves[1] * vec4(0, 0, 0, 1)).x, 1);")
    uniforms = {"levels": {"array": [0.1, 0.2, 0.3]}, "points": {"array": [[9, 0.1], [9, 0.4]]},
                "tints": {"array": ["#000", "#00ff0080"]}, "turn": [0, 0.25, 0, 9, 9, 9, 9, 9, 9],
                "moves": {"array": [[9] * 16, [9] * 12 + [0.5, 9, 9, 9]]}}
    red = np.array([0.2, 0.6, 0.7, 0.7])[(X // 24).astype(int)]
    assert_close(render(photo_scene(PHOTO, shader(source, **uniforms))),
                 bytes_of(opaque(red, 128 / 255, 0.75)))


def test_arrays_matrices_and_passes_can_be_animated(server):
    def at(time):
        source = effect("return vec4(points[1].x, turn[2].z, float(textureSize(small, 0).x) / 96., 1);")
        targets = {"uniforms/points/array/1/0": [0, 1], "uniforms/turn": [[0] * 9, [1] * 9],
                   "passes/0/scale": [0.25, 0.75]}
        return photo_scene(
            PHOTO, shader(source, step("small", effect("return color;")), points={"array": [[0, 0], [0, 0]]},
                          turn=[0] * 9),
            time=time, animations=[{"target": f"/effects/0/{target}", "keys": list(enumerate(values))}
                                   for target, values in targets.items()])

    assert_close(server.render(at(0.25)), bytes_of(opaque(0.25, 0.25, 0.375)))
    assert counted(server, "programs_compiled", at(0.5)) == 0


@pytest.mark.parametrize("value, pointer", [
    ({"array": []}, "/array"), ({"array": [1, [1, 2]]}, "/array/1"), ([[1, 2], [3, 4]], ""),
    ({"array": [{"image": "a"}]}, "/array/0"), ([1] * 5, ""), ({"array": [1], "data": True}, "/data"),
])
def test_wrong_values_are_refused(server, value, pointer):
    errors = server.errors(photo_scene(PHOTO, shader(effect("return color;"), u=value)))
    assert list(errors) == [f"/effects/0/uniforms/u{pointer}"]


def png_of_16_bits(rgba):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in rgba)
    return data_uri(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">2I5B", WIDTH, HEIGHT, 16, 6, 0, 0, 0))
                    + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


@pytest.mark.parametrize("source", [
    effect("return vec4(mod(round(texture(map, uv).rga * 65535.), 256.) / 255., 1);"),
    main_image("o = vec4(mod(round(texture(map, p / iResolution.xy).rga * 65535.), 256.) / 255., 1);"),
], ids=["effect", "shadertoy"])
def test_a_data_image_keeps_its_16_bits(render, source):
    values = np.random.default_rng(1).integers(0, 65536, (HEIGHT, WIDTH, 4))
    low_bytes = opaque(*np.moveaxis(values[..., [0, 1, 3]] % 256 / 255, 2, 0))
    picture = render(photo_scene(PHOTO, shader(source, map={"image": png_of_16_bits(values), "data": True})))
    assert_close(picture, 255 * low_bytes if "mainImage" in source else bytes_of(low_bytes))


def test_shadertoys_channels_and_mouse(render):
    source = main_image("o = vec4(iChannelResolution[1].y / 100. + iChannelResolution[2].x / 1000.,"
                        " iChannelTime[2] + iChannelTime[1], iMouse.y / 100. + iMouse.z, 1);")
    entry = shader(source, step("iChannel2", main_image("o = vec4(0);"), scale=0.5),
                   iChannel1={"image": png_uri(PHOTO[:20, :30])}, iMouse=[7, 60])
    assert_close(render(photo_scene(PHOTO, entry, time=0.3)), 255 * opaque(0.248, 0.3, 0.6))


def test_an_image_can_be_shadertoys_first_channel(render):
    entry = shader(main_image("o = texture(iChannel0, p / iChannelResolution[0].xy);"),
                   iChannel0={"image": png_uri(blocks(2))})
    assert_close(render(photo_scene(PHOTO, entry)), blocks(2))


@pytest.mark.parametrize("is_data", [False, True])
def test_an_image_repeats_in_shadertoys_form(render, is_data):
    tile = PHOTO[:HEIGHT // 4, :WIDTH // 4]
    entry = shader(main_image("o = texture(tile, p / iResolution.xy * 4. - 2.);"),
                   tile={"image": png_uri(tile), "data": is_data})
    assert_close(render(photo_scene(PHOTO, entry)), np.tile(tile, (4, 4, 1)))


@pytest.mark.parametrize("channel", ["iChannel0", "copy"])
def test_the_frame_and_passes_are_clamped_in_shadertoys_form(render, channel):
    entry = shader(main_image(f"o = texture({channel}, p / iResolution.xy + vec2(1, 0));"),
                   step("copy", effect("return color;")))
    picture = render(photo_scene(PHOTO, entry))
    assert (picture == picture[:, :1]).all()


@pytest.mark.parametrize("body", [
    "return vec4(vec2(0.1) + iMouse - 0.1, 0, 1);",
    "vec4 m = iMouse.xyxy; return vec4(iMouse, 0, 1);",
    "return vec4(iMouse.xy, iMouse.z, 1);",
    "return vec4(iMouse[0], iMouse[1], iMouse[3], 1);",
    "vec4 m = iMouse; return vec4(m.rgb, 1);",
])
def test_a_mouse_in_blitds_form_is_a_vec2_unless_it_is_read_as_a_vec4(render, body):
    picture = render(photo_scene(PHOTO, shader(effect(body), iMouse=[0.2, 0.6])))
    assert_close(picture, bytes_of(opaque(0.2, 0.6, 0)))


def test_the_example_lays_a_glow_over_the_frame(render):
    glow = json.loads((ROOT / "scenes/glow-passes.json").read_text())["effects"][0]
    lamp = unlit("sphere", position=[0, 0, -30], scale=8)
    row = light_of(render(flat_scene([lamp], glow)))[32, :, 0]
    assert row[48] == 1 and row[54] > 0.02 and np.all(np.diff(row[53:]) <= 0) and row[-1] == 0
