"""Users' own GLSL."""
import numpy as np
import pytest

from support import wait_until
from support.effects import (HEIGHT, WIDTH, X, Y, assert_close, blocks, bytes_of, card, counted, flat_scene,
                             light_of, photo_scene, plain, stage)
from support.pictures import png_uri

PHOTO = blocks(alpha=True)


def shader(body, **uniforms):
    source = f"vec4 effect(vec4 color, vec2 uv) {{ {body} }}"
    return {"type": "shader", "source": source, "uniforms": uniforms}


def shadertoy(body, **uniforms):
    return {"type": "shader", "uniforms": uniforms,
            "source": f"void mainImage(out vec4 fragColor, in vec2 fragCoord) {{ {body} }}"}


def opaque(red, green, blue):
    return np.dstack(np.broadcast_arrays(red, green, blue, np.ones_like(X)))


def test_colour_is_linear_and_premultiplied(render):
    assert_close(render(photo_scene(PHOTO, shader("return color;"))), PHOTO, 0)
    expected = light_of(PHOTO)
    expected[..., 3] = 1
    assert_close(render(photo_scene(PHOTO, shader("return vec4(color.rgb, 1.0);"))), bytes_of(expected))


def test_uv_resolution_and_time(render):
    scene = photo_scene(PHOTO, shader("return vec4(uv, time * resolution.y / resolution.x, 1.0);"), time=0.75)
    assert_close(render(scene), bytes_of(opaque(X / WIDTH, Y / HEIGHT, 0.5)))


def test_scene_color_reads_what_earlier_effects_made(render):
    scene = photo_scene(PHOTO, shader("return color.bgra;"), shader("return scene_color(1.0 - uv);"))
    assert_close(render(scene), PHOTO[::-1, ::-1][..., [2, 1, 0, 3]])


def test_depth_and_position_in_an_orthographic_view(render):
    effect = shader("return vec4(world_position(uv).xy / resolution + 0.5, scene_depth(uv) / 100.0, 1.0);")
    scene = flat_scene([card((0, 0, 48, 64), 25)], effect)
    scene["camera"]["far"] = 80
    assert_close(render(scene), bytes_of(opaque(X / WIDTH, 1 - Y / HEIGHT, np.where(X < 48, 0.25, 0.8))))


def test_position_in_perspective(render):
    scene = flat_scene([card((-99, -99, 199, 199), 32)],
                       shader("return vec4(world_position(uv) / 200.0 + 0.5, 1.0);"))
    scene["camera"] = {"position": [5, 7, 0], "target": [5, 7, -1], "fov": 90}
    assert_close(render(scene), bytes_of(opaque((X - 43) / 200 + 0.5, (39 - Y) / 200 + 0.5, 0.34)))


def test_uniforms_are_declared(render):
    effect = shader("return vec4(gain * pair.y + triple.z + quad.w,"
                    " tint.g * tint.a, texture(map, uv).b, 1.0);",
                    gain=2, pair=[9, 0.1], triple=[9, 9, 0.2], quad=[9, 9, 9, 0.1], tint="#00800080",
                    map={"image": png_uri(blocks())}, unused=3)
    expected = opaque(0.5, 0.2159 * 128 / 255, light_of(blocks())[..., 2])
    assert_close(render(photo_scene(PHOTO, effect)), bytes_of(expected), 2)


def test_changing_a_uniform_compiles_nothing(start_server):
    server = start_server()
    server.render(stage(shader("return color * gain;", gain=1)))
    assert counted(server, "programs_compiled", stage(shader("return color * gain;", gain=0.5))) == 0


def test_the_users_names_and_macros_are_their_own(render):
    source = ("\ufeff#version 300 es\r\nprecision highp float;\r\n// mainImage, größer\r\n"
              "#define color tint\r\n"
              "struct Pixel { float luminance; };\r\nfloat premultiply(float fx_x) { return fx_x; }\r\n"
              "vec4 effect(const in vec4 color, vec2 v_uv)"
              " { return tint * premultiply(u_resolution); } // end")
    effect = {"type": "shader", "source": source, "uniforms": {"u_resolution": 1}}
    assert_close(render(photo_scene(PHOTO, effect)), PHOTO, 0)


def test_shadertoy_has_srgb_values_and_its_origin_at_the_bottom(render):
    copy = shadertoy("fragColor = texture(iChannel0, fragCoord / iResolution.xy);")
    assert_close(render(photo_scene(PHOTO, copy)), PHOTO)
    ramp = shadertoy("float time = iTime; fragColor = vec4(fragCoord / iResolution.xy, time, 0.0);")
    assert_close(render(photo_scene(blocks(), ramp, time=0.2)), 255 * opaque(X / WIDTH, 1 - Y / HEIGHT, 0.2))


def test_shadertoy_takes_more_channels_as_uniforms(render):
    effect = shadertoy("fragColor = texture(iChannel1, fragCoord / iResolution.xy);",
                       iChannel1={"image": png_uri(blocks(2))})
    assert_close(render(photo_scene(blocks(), effect)), blocks(2))


def test_what_is_not_a_number_does_not_spread(render):
    effect = shader("return distance(uv * resolution, vec2(0.5)) < 0.1 ? vec4(zero / zero) : color;", zero=0)
    picture = render(photo_scene(plain(200, 200, 200, 255), effect, {"type": "gaussian_blur", "sigma": 20}))
    assert picture[..., :3].min() >= 199


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_errors_have_the_users_line_numbers(server, line_end):
    lines = ["#version 300 es", "/* two", "lines */", "vec4 effect(vec4 color, vec2 uv) {",
             "  return colour * a;", "}"]
    effect = {"type": "shader", "source": line_end.join(lines), "uniforms": {"a": 1, "b": 2}}
    errors = server.errors(stage({"type": "vignette"}, effect))
    assert errors["/effects/1/source"].startswith("line 5: ") and "colour" in errors["/effects/1/source"]
    assert server.post("/v1/validate", stage(effect)).status == 422


@pytest.mark.parametrize("source, said", [
    ("void main() {}", "must define"),
    ("vec4 effect(vec4 color, vec2 uv) { return color;", "at the end"),
    ("vec3 effect(vec3 color) { return color; }", "effect(vec4, vec2)"),
    ("vec4 effect(vec4 color, vec2 uv);", "effect"),
    ("\n#error not today\nvec4 effect(vec4 c, vec2 uv) { return c; }", "line 2"),
    ('#include "common/color.glsl"\nvec4 effect(vec4 c, vec2 uv) { return c; }', "line 1"),
    ("//" + "x" * 70000, "--max-shader-source"),
], ids=["missing", "unclosed", "signature", "prototype", "preprocessor", "include", "long"])
def test_wrong_sources_are_explained(server, source, said):
    errors = server.errors(photo_scene(PHOTO, {"type": "shader", "source": source}))
    assert said in errors["/effects/0/source"]


@pytest.mark.parametrize("character, name", [
    ("@", "'@'"), ("\x01", "U+0001"), ("\xa0", "U+00A0"), ("\u2212", "U+2212"), ("\U0001f600", "U+1F600")])
def test_a_stray_character_is_named(server, character, name):
    errors = server.errors(photo_scene(PHOTO, shader(f"return color {character} color;")))
    assert errors["/effects/0/source"] == f"line 1: GLSL does not allow the character {name} here"


@pytest.mark.parametrize("condition, holds", [
    ("defined(N) && 64 / N > 2", False), ("!defined(N) || 64 % N", True), ("0 && (1 || 1 / 0) || 1", True),
    ("N ? 64 / N : 1", True), ("!N ? 0 : 64 / N", False),
])
def test_a_condition_skips_the_operand_that_it_does_not_need(render, condition, holds):
    effect = shader(f"\n#if {condition}\nreturn vec4(1);\n#else\nreturn vec4(0, 0, 0, 1);\n#endif\n")
    assert render(photo_scene(PHOTO, effect))[0, 0, 0] == 255 * holds


@pytest.mark.parametrize("condition", ["1 && 1 / 0", "0 && 1 || 1 / 0", "0 && (1 /", "1 ||"])
def test_a_condition_with_no_value_is_refused(server, condition):
    errors = server.errors(photo_scene(PHOTO, shader(f"\n#if {condition}\n#endif\nreturn color;")))
    assert "line 2: #if needs an expression" in errors["/effects/0/source"]


@pytest.mark.parametrize("is_shadertoy", [0, 1])
def test_the_form_is_that_of_what_the_preprocessor_leaves(render, is_shadertoy):
    source = (f"#if {is_shadertoy}\n{shadertoy('fragColor = vec4(1, 0, 0, 1);')['source']}\n"
              f"#else\n{shader('return vec4(0, 0, 0, 1);')['source']}\n#endif")
    picture = render(photo_scene(PHOTO, {"type": "shader", "source": source}))
    assert picture[0, 0].tolist() == [255 * is_shadertoy, 0, 0, 255]


def test_shadertoys_colour_starts_opaque_where_it_is_inout(render):
    source = "void mainImage(inout vec4 o, vec2 p) { o.r = 1.; }"
    assert render(photo_scene(PHOTO, {"type": "shader", "source": source}))[0, 0].tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize("name", ["2x", "a;b", "gl_x", "time", "x" * 65, "float"])
def test_wrong_uniform_names_are_refused(server, name):
    effect = shader("return color;", fine=1, **{name: 1})
    assert list(server.errors(photo_scene(PHOTO, effect))) == [f"/effects/0/uniforms/{name}"]


def test_a_flag_turns_shaders_off(start_server):
    strict = start_server("--no-shaders")
    assert "--no-shaders" in strict.errors(photo_scene(PHOTO, shader("return color;")))["/effects/0/type"]


def test_a_shader_that_hangs_costs_only_its_request(start_server):
    hasty = start_server("--timeout", "4", env={"LP_NUM_THREADS": "1"})
    endless = shader("for (float i = 0.0; i < rounds; i++)"
                     " color = sin(color + scene_color(color.xy)); return color;", rounds=6e4)
    scene = {"output": {"width": 1024, "height": 1024}, "effects": [endless]}
    assert hasty.post("/v1/render", scene).status == 504
    assert wait_until(lambda: hasty.post("/v1/render", {"output": {"width": 8, "height": 8}}).status == 200,
                      "a new worker")
