"""A wrong scene gets every error at once, each with its place and its cause."""
import json

import pytest

from support.scenes import triangle_model

BOX = {"shape": "box"}
TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0]
LENS = {"fx": 10, "fy": 10, "cx": 4, "cy": 4}


def one(**keys):
    return {"objects": [keys]}


def animated(target, *values, **scene):
    return {**one(**BOX), **scene, "animations": [{"target": target, "keys": list(enumerate(values))}]}


@pytest.mark.parametrize("scene, pointer, words", [
    ([], "", "expected an object, not a list"),
    ({"version": 2}, "/version", "out of range: it must be 1"),
    ({"width": 64}, "/width", '"output" has it'),
    (one(**BOX, color="red"), "/objects/0/color", '"material" has it'),
    ({"a/b~": 1}, "/a~1b~0", "unknown key"),
    ('{"time": 1, "time": 2}', "/time", "repeated key"),
    ('{"comment": 1, "comment": 2}', "/comment", "repeated key"),
    ('{"objects": [{"model": "a", "materials": {"x": {}, "x": {}}}]}', "/objects/0/materials/x", "repeated"),
    ('{"time": 1e999}', "/time", "too large"),
    ({"output": {"width": 1.5}}, "/output/width", "whole number"),
    ({"output": {"width": "8"}}, "/output/width", "not a string"),
    ({"output": {"height": 20000}}, "/output/height", "--max-image-side"),
    ({"output": {"quality": 50}}, "/output/quality", '"jpeg" or "webp"'),
    ({"output": {"format": "jpg"}}, "/output/format", 'did you mean "jpeg"'),
    ({"output": {"format": "jpeg", "pass": "depth"}}, "/output/format", '"png"'),
    ({"output": {"pass": ["id", "ID"]}}, "/output/pass/1", "already"),
    ({"output": {"pass": []}}, "/output/pass", "at least one"),
    ({"output": {"pass": "fog_map"}}, "/output/pass", "fog_of_war"),
    ({"camera": {"position": [1, 2]}}, "/camera/position", "3 numbers"),
    ({"camera": {"position": [1, None, 2]}}, "/camera/position/1", "not null"),
    ({"camera": {"position": [0, 0, 0]}}, "/camera/position", "same point"),
    ({"camera": {"position": [1, 1, 1], "orbit": {}}}, "/camera/orbit", "one pose"),
    ({"camera": {"rvec": [0, 0, 0]}}, "/camera", "tvec"),
    ({"camera": {"world_up": "z"}}, "/camera/world_up", "rvec"),
    ({"camera": {"projection": "orthographic", "fov": 30}}, "/camera/fov", '"perspective"'),
    ({"camera": {"intrinsics": LENS, "fov": 30}}, "/camera/fov", "one lens"),
    ({"camera": {"intrinsics": {**LENS, "distortion": [1]}}}, "/camera/intrinsics/distortion", "4, 5, 8"),
    ({"camera": {"near": 5, "far": 2}}, "/camera/far", "beyond"),
    ({"camera": {"near": 0}}, "/camera/near", "above 0"),
    ({"background": {"color": "ff0000"}}, "/background/color", '"#ff0000"'),
    ({"background": {"color": "#12345"}}, "/background/color", "not a colour"),
    ({"background": {"color": "ligthblue"}}, "/background/color", '"lightblue"'),
    ({"background": {"color": [255, 0, 0]}}, "/background/color/0", "divide"),
    ({"background": {"fit": "contain"}}, "/background/fit", "image"),
    ({"background": {"environment": True}, "lights": []}, "/background/environment", "no"),
    ({"lights": [{}]}, "/lights/0", '"type"'),
    ({"lights": [{"type": "ambient", "position": [0, 1, 0]}]}, "/lights/0/position",
     '"point", "spot" or "area"'),
    ({"lights": [{"type": "directional", "direction": [0, 0, 0]}]}, "/lights/0/direction", "cannot be"),
    ({"lights": [{"type": "spot", "inner_angle": 40}]}, "/lights/0/inner_angle", "outer_angle"),
    ({"lights": [{"type": "ambient"}] * 65}, "/lights", "--max-lights"),
    (one(**BOX, castShadow=False), "/objects/0/castShadow", 'did you mean "cast_shadow"'),
    (one(**BOX, model="a.glb"), "/objects/0", "only one"),
    (one(**BOX, normalize={}), "/objects/0/normalize", "model"),
    (one(**BOX, rotation=[0, 0, 0, 0]), "/objects/0/rotation", "quaternion"),
    (one(**BOX, matrix=[1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]), "/objects/0/matrix", "column"),
    (one(**BOX, matrix=[1] * 16, scale=2), "/objects/0/matrix", "cannot go with"),
    (one(**BOX, material={"type": "unlit", "metallic": 1}), "/objects/0/material/metallic", '"standard"'),
    (one(mesh={"positions": TRIANGLE, "indices": [0, 1, 3]}), "/objects/0/mesh/indices/2", "3 vertices"),
    (one(mesh={"positions": TRIANGLE, "uvs": [0, 0]}), "/objects/0/mesh/uvs", "2 numbers"),
    (one(mesh={"positions": TRIANGLE[:6]}), "/objects/0/mesh/positions", "triangle"),
    ({"effects": [{"type": "gausian_blur"}]}, "/effects/0/type", 'did you mean "gaussian_blur"'),
    ({"effects": [{"type": "blur", "enable": True}]}, "/effects/0/enable", 'did you mean "enabled"'),
    ({"effects": [{"type": "blur"}] * 65}, "/effects", "--max-effects"),
    ({"effects": [{"type": "shader", "source": "", "uniforms": {"a": [1] * 5}}]},
     "/effects/0/uniforms/a", "2 to 4"),
    ({"sequence": {}}, "/sequence", '"frames"'),
    ({"sequence": {"frames": 1801}}, "/sequence/frames", "--max-frames"),
    ({"sequence": {"frames": 2}, "output": {"format": "webp"}}, "/sequence/container", '"tar"'),
    (animated("objects.0.position", 1), "/animations/0/target", "JSON pointer"),
    (animated("/objects/1/position", 1), "/animations/0/target", "it has 1"),
    (animated("/objects/0/postion", 1), "/animations/0/target", 'did you mean "position"'),
    (animated("/objects/0/shape", "box"), "/animations/0/target", "cannot be animated"),
    (animated("/output/width", 1), "/animations/0/target", "cannot be animated"),
    (animated("/background/image/scene/camera/fov", 40, background={"image": {"scene": None}}),
     "/background/image", 'needs the key "scene"'),
    (animated("/objects/0/material/shader/source", "x"), "/animations/0/target", "cannot be animated"),
    (animated("/time", 1), "/animations/0/target", "cannot be animated"),
    (animated("/objects/0/position", 1), "/animations/0/keys/0/1", "3 numbers"),
    (animated("/objects/0/material/opacity", 1, 2), "/animations/0/keys/1/1", "out of range"),
    (animated("/objects/0/rotation", [0, 0, 0], [0, 0, 0, 1]), "/animations/0/keys/1", "quaternions"),
    (animated("/camera/orbit/azimuth", 0, camera={"position": [1, 1, 1]}), "/camera/orbit", "one pose"),
    (animated("/camera/near", 1, 9, camera={"far": 5}, sequence={"frames": 24}), "/animations/0", "frame 12"),
    ({"animations": [{"target": "/camera/fov", "keys": [[1, 9], [0, 9]]}]},
     "/animations/0/keys/1/0", "order"),
    ({"animations": [{"target": "/camera/fov", "keys": [[0, 9]]}] * 2}, "/animations/1/target", "same"),
], ids=lambda value: value[:40] if isinstance(value, str) else "")
def test_an_error_names_its_place_and_cause(server, scene, pointer, words):
    errors = server.errors(scene)
    assert words in errors.get(pointer, ""), errors
    assert server.post("/v1/validate", scene).errors() == errors


def test_all_errors_come_at_once(server):
    errors = server.errors({
        "output": {"width": 0},
        "camera": {"near": 2, "far": 1},
        "objects": [{"shape": "box", "material": {"colour": "red"}, "children": [{"shape": "cube"}]}, 5],
        "effects": [{"type": "blur", "size": "big"}],
        "animations": [{"target": "/nothing", "keys": [[0, 1]]}],
    })
    assert errors["/objects/0/material/colour"] == 'unknown key; did you mean "color"?'
    assert set(errors) == {"/output/width", "/camera/far", "/objects/0/material/colour", "/objects/1",
                           "/objects/0/children/0/shape", "/effects/0/size", "/animations/0/target"}


def test_a_wrong_uniform_array_is_one_error(server):
    effect = {"type": "shader", "source": "", "uniforms": {"a": {"array": [1, "nocolor"]}, "b": 1}}
    assert list(server.errors({"effects": [effect]})) == ["/effects/0/uniforms/a/array/1"]


def test_a_flood_of_errors_is_cut_short(server):
    reply = server.post("/v1/render", {f"key{i}": 0 for i in range(100000)})
    assert len(reply.errors()) == 200


def test_broken_json_is_a_400_with_line_column_and_cause(server):
    reply = server.post("/v1/render", '{\n  "time": 1,\n}')
    assert reply.status == 400
    assert "line 2, column 12" in reply.json()["detail"] and "trailing comma" in reply.json()["detail"]


def test_spelling_that_the_format_allows_changes_nothing(server):
    plain = {"output": {"width": 16, "height": 16}, **one(shape="box", material={"color": "#ff0000"})}
    loose = {"$schema": "schema.json", "comment": ["any", "value"], "camera": None,
             "output": {"height": 16.0, "width": 1.6e1, "format": "PNG", "comment": "\u00e9"},
             **one(shape="Box", scale=None, material={"color": "RED"})}
    text = "\ufeff" + json.dumps(loose, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    assert server.post("/v1/render", text).body == server.post("/v1/render", plain).body


@pytest.mark.parametrize("scene, pointer, key", [
    (one(children=[BOX], material={"color": "red"}), "/objects/0", "material"),
    ({"output": {"depth_scale": 10}}, "/output", "depth_scale"),
    ({"camera": {"position": [1, 1, 1], "margin": 0}}, "/camera", "margin"),
    ({"lights": [{"type": "point", "shadow_softness": 1}]}, "/lights/0", "shadow_softness"),
    *((one(line={"radius": 1}, material={key: value}), "/objects/0/material", key)
      for key, value in [("emissive", "red"), ("metallic", 1), ("roughness", 0)]),
    ({"decals": [{"shadow_strength": 1}]}, "/decals/0", "shadow_strength"),
    *((one(**BOX, material=material), "/objects/0/material", list(material)[-1]) for material in [
        {"texture_repeat": 2}, {"texture_filter": "nearest"}, {"normal_scale": 2}, {"occlusion_strength": 0},
        {"emissive_intensity": 2}, {"alpha_cutoff": 0.1}, {"alpha_mode": "blend", "alpha_cutoff": 0.1},
        {"alpha_mode": "opaque", "opacity": 0.5}, {"type": "occluder", "opacity": 0.5},
        {"type": "occluder", "blend": "add"}]),
])
def test_a_key_with_nothing_to_do_gets_a_warning(server, scene, pointer, key):
    reply = server.post("/v1/validate", scene)
    assert reply.status == 200
    [warning] = reply.warnings
    assert warning.startswith(f'{pointer}: "{key}" has no effect')


def test_a_model_may_have_the_textures_that_its_overrides_need(server):
    scene = one(model="m.gltf", material={"texture_repeat": 2, "normal_scale": 2, "alpha_cutoff": 0.1})
    reply = server.post("/v1/validate", scene, {"m.gltf": triangle_model()})
    assert reply.status == 200 and not reply.warnings
