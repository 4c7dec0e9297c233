"""A material's `displace`, `surface` and `light` hooks, against the same scene built without them."""
import numpy as np
import pytest

from support.effects import HEIGHT, WIDTH, X, Y, counted, flat_scene
from support.gltf import Gltf, square
from support.pictures import data_uri, difference, encode, png_uri
from support.surfaces import (QUARTERS, assert_pixels, from_above, grey, in_pass, lit_sheet, matte, opaque,
                              sheet,
                              view)

SUN = [{"type": "ambient", "intensity": 0.2}, {"type": "directional", "direction": [-1, -2, 0.5]}]
SOURCE = "/objects/0/material/shader/source"


def hooked(keys, source, **uniforms):
    return {**keys,
            "material": {**keys.get("material", {}), "shader": {"source": source, "uniforms": uniforms}}}


def busy(thing):
    """Shadows, a decal, fog and a mask all depend on where the thing is."""
    return view([{**thing, "name": "it"}, matte("plane", scale=9, position=[0, -1, 0])], size=(128, 96),
                lights=SUN,
                decals=[{"position": [1, 1, 0], "scale": 1.5, "color": "#0f0", "max_angle": 180}],
                effects=[{"type": "fog", "start": 5, "end": 12},
                         {"type": "overlay", "color": "#f004", "mask": {"objects": ["it"]}}])


def assert_alike(render, scene, other):
    for name, levels in (("color", 6), ("depth", 4), ("normal", 3), ("id", 0)):
        assert (difference(render(in_pass(scene, name)),
                           render(in_pass(other, name))) > levels).mean() < 0.004, name


@pytest.mark.parametrize("thing", [
    matte("box"), matte("plane"), {"mesh": {"positions": [0, 0, 0, 1, 0, 0, 0, 1, 0]}},
    {"model": square(scale=[-0.5, 0.5, 0.5], translation=[0, 0.3, 0]).uri(), "material": {"type": "lambert"}},
], ids=["box", "plane", "mesh", "model"])
def test_everything_follows_a_displacement(render, thing):
    matrix = [2, 0.6, 0, 0, 0, 1.5, 0, 0, 0, 0.3, 2, 0, 0.5, 0.7, 0, 1]
    moved = hooked(thing, "vec3 displace(Vertex v) { return (m * vec4(v.position, 1.0)).xyz; }", m=matrix)
    assert_alike(render, busy(moved), busy({**thing, "matrix": matrix}))


@pytest.mark.parametrize("thing, same", [
    (matte("sprite"), matte("sprite", scale=[2, 1.5, 1])),
    ({"line": {"points": [[-1, 0, 0], [1, 1, 0]], "width": 8, "arrows": "end"}},
     {"line": {"points": [[-2, 0, 0], [2, 1.5, 0]], "width": 8, "arrows": "end"}}),
], ids=["sprite", "line"])
def test_what_faces_the_camera_still_does_when_it_is_displaced(render, thing, same):
    moved = hooked(thing, "vec3 displace(Vertex v) { return v.position * vec3(2.0, 1.5, 1.0); }")
    assert_alike(render, busy(moved), busy(same))


def test_a_wave_has_its_heights_and_its_normals(render):
    source = "vec3 displace(Vertex v) { return v.position + v.normal * 0.1 * sin(9.0 * v.uv.x + time); }"
    scene = from_above([hooked(matte("plane", scale=WIDTH), source)], time=2)
    phase = 9 * X / WIDTH + 2
    depth = render(in_pass(scene, "depth", depth_scale=100)) / 100
    assert np.abs(10 * HEIGHT - depth - 0.1 * WIDTH * np.sin(phase)).max() < 0.03
    normals = np.dstack([-0.9 * np.cos(phase), X * 0 + 1, X * 0])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    assert np.abs(render(in_pass(scene, "normal"))[..., :3] - 127.5 * (normals + 1))[:, 2:-2].max() < 2


def test_the_camera_frames_the_displaced_shape_and_stands_still(server):
    scene = {"objects": [hooked({"shape": "box"},
                                "vec3 displace(Vertex v) { return v.position * (4.0 + time); }")]}
    first, later = (server.post("/v1/validate", {**scene, "time": time}).json() for time in (0, 3))
    assert first["bounds"] == {"min": [-2, -2, -2], "max": [2, 2, 2]}
    assert first["camera"]["position"] == later["camera"]["position"]


def test_a_vertex_that_is_not_a_number_stays_with_a_warning(server):
    source = "vec3 displace(Vertex v) { return v.position + intBitsToFloat(0x7fc00000); }"
    reply = server.post("/v1/render", view([hooked(matte("box"), source)], lights=SUN))
    assert "NaN" in reply.warnings[0]
    assert (difference(reply.pixels(), server.render(view([matte("box")], lights=SUN))) > 6).mean() < 0.004


def test_the_surface_hook_sets_what_the_keys_would(render):
    source = """void surface(inout Surface s) {
        s.color = tint; s.metallic = 0.7; s.roughness = 0.3; s.emissive = vec3(0.0, 0.0, 1.0) * 0.1; }"""
    keys = {"color": "#c93", "metallic": 0.7, "roughness": 0.3, "emissive": "#00f", "emissive_intensity": 0.1}
    ball = {"shape": "sphere", "scale": 4}
    assert_pixels(render(view([hooked(ball, source, tint="#c93")])),
                  render(view([{**ball, "material": keys}])))


def test_it_reads_the_position_the_uv_the_view_and_a_picture(render):
    def seen(value, **uniforms):
        source = f"void surface(inout Surface s) {{ s.color.rgb = {value}; }}"
        return render(flat_scene([hooked(sheet(), source, **uniforms)]))
    assert_pixels(seen("vec3(s.uv, s.view.z)"), opaque(np.dstack([X / WIDTH, Y / HEIGHT, X * 0 + 1])))
    assert_pixels(seen("vec3(s.position.x / 96.0 + 0.5)"), grey(X / WIDTH))
    assert_pixels(seen("texelFetch(p, ivec2(1, 0), 0).rgb", p={"image": png_uri(QUARTERS)}), QUARTERS[0, 1])
    numbers = {"image": data_uri(encode(np.array([[0x1240]], np.uint16))), "data": True}
    assert_pixels(seen("vec3(fract(texture(p, s.uv).r * 65535.0 / 256.0))", p=numbers), grey(0.25))


def test_a_changed_normal_is_lit_and_is_in_the_normal_pass(render):
    source = "void surface(inout Surface s) { s.normal = vec3(3.0, 0.0, 4.0); }"
    scene = lit_sheet({"type": "lambert", "shader": {"source": source}},
                      [{"type": "directional", "direction": [0, 0, -1]}])
    assert_pixels(render(scene), grey(0.8))
    assert_pixels(render(in_pass(scene, "normal")), [204, 127.5, 229.5, 255])


@pytest.mark.parametrize("cut, mode",
                         [("if (s.uv.x > 0.5) discard;", None), ("s.color.a = step(s.uv.x, 0.5);", "mask"),
                          ("s.color.a = step(s.uv.x, 0.5);", "blend")])
def test_what_the_hook_cuts_away_is_gone_from_shadows_and_passes(render, cut, mode):
    plate = {"shape": "plane", "position": [0, 0.5, 0], "scale": 3,
             "material": {"type": "lambert", "alpha_mode": mode}}
    half = {**plate, "position": [-0.75, 0.5, 0], "scale": [1.5, 1, 3]}
    # A shadow map is fitted to what casts into it, so both scenes get the same outermost casters.
    posts = matte("box",
                  instances=[{"position": [x, 0.5, z], "scale": 0.3} for x in (-2, 2) for z in (-2, 2)])
    cut_plate = hooked(plate, f"void surface(inout Surface s) {{ {cut} }}")
    scenes = (busy({"children": [each, posts]}) for each in (cut_plate, half))
    assert_alike(render, *({**scene, "output": {**scene["output"], "antialias": "none"}} for scene in scenes))


def test_the_light_hook_gets_each_light_with_its_shadow(render):
    source = """vec3 light(Surface s, Light l) {
        return s.color.rgb * l.color * max(dot(s.normal, l.direction), 0.0); }"""
    objects = [matte("plane", "#c93", scale=9), matte("sphere", position=[0, 1, 0])]
    lights = [*SUN, {"type": "point", "position": [1, 2, 1], "color": "#48f", "cast_shadow": True}]
    assert_pixels(render(view([hooked(each, source) for each in objects], lights=lights)),
                  render(view(objects, lights=lights)))
    banded = {"type": "lambert",
              "shader": {"source": "vec3 light(Surface s, Light l) { return l.color * 0.25; }"}}
    assert_pixels(render(lit_sheet(banded, SUN)), grey(0.45))


def test_unset_variables_are_zero_and_names_are_the_users_own(render):
    source = """struct Point { float shade; }; float luminance(Point p) { return p.shade; }
        void surface(inout Surface s) { Point p; float sum[2]; for (float i; i++ < 4.0;) sum[int(i)] += 0.125;
                                        s.color.rgb = vec3(sum[1] + luminance(p)); }"""
    assert_pixels(render(flat_scene([hooked(sheet(), source)])), grey(0.5))


@pytest.mark.parametrize("route", ["/v1/render", "/v1/validate"])
@pytest.mark.parametrize("source, words", [
    ("vec3 displace(Vertex v) {\n\n  return v.position + lift;\n}", "line 3"),
    ("void surface(inout Surface s) {\n  s.roughness = vec2(1.0);\n}", "line 2"),
    ("vec3 light(Surface s) { return vec3(1.0); }", "light"),
    ("vec4 effect(vec4 c, vec2 uv) { return c; }", "must define"),
])
def test_a_wrong_source_is_refused_by_its_own_line(server, route, source, words):
    behind_the_camera = hooked(matte("box", position=[30, 40, 60]), source)
    assert words in server.post(route, view([behind_the_camera])).errors()[SOURCE]


def test_the_flags_for_users_shaders_hold(start_server):
    scene = view([hooked(matte("box"), "void surface(inout Surface s) {}")])
    assert "--no-shaders" in start_server("--no-shaders").errors(scene)[SOURCE]
    assert "--max-shader-source" in start_server("--max-shader-source", 8).errors(scene)[SOURCE]


def test_an_animated_uniform_compiles_nothing(server):
    source = """vec3 displace(Vertex v) { return v.position * size; }
                void surface(inout Surface s) { s.color.r = size * time; }"""
    scene = {**view([hooked(matte("box"), source, size=1)], lights=SUN),
             "animations": [{"target": "/objects/0/material/shader/uniforms/size", "keys": [[0, 1], [1, 2]]}]}
    first = server.render(scene)
    assert counted(server, "programs_compiled", {**scene, "time": 1}) == 0
    assert server.render({**scene, "time": 1})[..., 3].sum() > 3 * first[..., 3].sum()


def test_one_of_a_models_materials_takes_a_hook(render):
    model = Gltf()
    for x in (-24, 24):
        model.root(mesh=model.mesh(material=model.unlit()), translation=[x, 0, -9], scale=[24, 32, 1])
    green = {"shader": {"source": "void surface(inout Surface s) { s.color.rb *= 0.0; }"}}
    picture = render(flat_scene([{"model": model.uri(), "materials": {"1": green}}]))
    assert [picture[9, x].tolist() for x in (9, 80)] == [[255] * 4, [0, 255, 0, 255]]
