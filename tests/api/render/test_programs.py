"""What compiles a shader, and what does not."""
import itertools

import numpy as np
import pytest

from support.effects import blocks, counted
from support.gltf import Gltf
from support.pictures import png_uri
from support.surfaces import assert_pixels, catcher, in_pass, matte, view, with_keys

LIGHTS = [{"type": "directional", "direction": [-1, -2, -1], "shadow_softness": 0.05},
          {"type": "point", "position": [1, 3, 1], "intensity": 5, "cast_shadow": True}]


def two_part_model():
    model = Gltf()
    for color, z in (([1, 0, 0, 1], 0), ([0, 0, 1, 1], 0.5)):
        material = model.add("materials", pbrMetallicRoughness={"baseColorFactor": color}, doubleSided=True)
        model.root(mesh=model.mesh(material=material), translation=[z, 0, z])
    return model.uri()


def yard():
    objects = [matte("plane", scale=200), {"model": two_part_model(), "position": [0, 1, 0]},
               {"shape": "sphere", "position": [3, 0.5, 0],
                "material": {"clearcoat": 0, "sheen_color": "#000", "emissive": "#000",
                             "texture_offset": [0, 0],
                             "texture": png_uri(blocks()), "dissolve": {"amount": 0}}},
               {"shape": "torus", "position": [-40, 1, 0], "material": {"opacity": 0.5}},
               catcher(scale=4, position=[0, 0.1, 30])]
    return view(objects, size=(48, 32), lights=LIGHTS, environment={"preset": "studio", "cast_shadow": True},
                decals=[{"position": [20, 0, 0], "color": "#f00"}], background={"color": "#9cf"},
                effects=[{"type": "fog", "start": 5, "end": 90}, {"type": "outline"}])


def test_moving_the_camera_compiles_nothing(start_server):
    server = start_server()
    server.render(yard())
    for position, target in (([3, 0.3, 4], [0, 0.3, 0]), ([0, 300, 1], [0, 0, 0]), ([0, 1, 9], [0, 9, 30]),
                             ([22, 2, 1], [20, 0, 0]), ([-37, 2, 1], [-40, 1, 0]), ([0, 3, 35], [0, 0, 30])):
        moved = with_keys(yard(), "camera", position=position, target=target)
        assert counted(server, "programs_compiled", moved) == 0, position


def test_animating_numbers_compiles_nothing(start_server):
    server = start_server()
    moves = {"/objects/1/position": [[0, 1, 0], [2, 3, 2]], "/objects/2/material/clearcoat": [0, 1],
             "/objects/2/material/sheen_color": ["#000", "#fff"],
             "/objects/2/material/emissive": ["#000", "#f00"],
             "/objects/2/material/texture_offset": [[0, 0], [1, 2]],
             "/objects/2/material/dissolve/amount": [0, 0.5],
             "/lights/0/shadow_softness": [0, 2], "/lights/1/position": [[1, 30, 1], [1, 0.5, 1]],
             "/environment/intensity": [0.01, 1], "/decals/0/position": [[20, 0, 0], [-3, 0, 0]]}
    scene = {**yard(), "animations": [{"target": target, "keys": list(enumerate(values))}
                                      for target, values in moves.items()]}
    server.render(scene)
    assert [counted(server, "programs_compiled", {**scene, "time": time}) for time in (0.1, 0.5, 1)] == [0, 0,
                                                                                                         0]


@pytest.mark.parametrize("key", ["reflectivity", "intensity"])
def test_a_number_that_leaves_0_compiles_only_once(start_server, key):
    def scene(reflectivity=0.5, intensity=1):
        return view([matte("box", position=[0, 0.5, 0]), catcher(material={"reflectivity": reflectivity})],
                    environment={"preset": "studio", "cast_shadow": True, "intensity": intensity})

    server = start_server()
    server.render(scene(**{key: 0}))
    assert counted(server, "programs_compiled", scene()) > 0
    for value in (0, 0.01, 1):
        assert counted(server, "programs_compiled", scene(**{key: value})) == 0


def test_a_decal_that_reaches_a_new_kind_of_material_compiles_one_program(start_server):
    server = start_server()
    server.render(yard())
    on_the_ball = {**yard(), "decals": [{"position": [3, 0.5, 0], "color": "#f00"}]}
    assert counted(server, "programs_compiled", on_the_ball) == 1


def test_too_many_kinds_of_material_are_refused_before_any_is_compiled(server):
    switches = {"clearcoat": 1, "sheen_color": "#fff", "iridescence": 1, "anisotropy": 1,
                "double_sided": True,
                "emissive": "#111", "ior": 2, "alpha_mode": "mask"}
    materials = [dict(itertools.compress(switches.items(), chosen))
                 for chosen in itertools.product((0, 1), repeat=len(switches))]
    scene = view([{"shape": "box", "material": material} for material in materials], lights=[LIGHTS[1]] * 16)
    before = server.metrics()["blitd_programs_compiled_total"]
    for route in ("/v1/validate", "/v1/render"):
        assert "--max-programs" in server.post(route, scene).errors()["/objects"]
    assert server.metrics()["blitd_programs_compiled_total"] == before


def test_many_shadows_in_a_loop_add_up_to_what_each_gives_alone(render):
    objects = [matte("plane", scale=9), matte("box", position=[0, 0.5, 0])]
    lamp = {**LIGHTS[1], "position": [2, 3, -1]}
    many = view(objects, lights=[{**lamp, "intensity": 1}] * 6 + [{**LIGHTS[0], "intensity": 0.05}] * 6)
    few = view(objects, lights=[{**lamp, "intensity": 6}, {**LIGHTS[0], "intensity": 0.3}])
    assert_pixels(render(many), render(few), 2)


def test_copies_of_a_model_look_the_same_as_objects_and_as_instances(render):
    places = [[x, 0, z] for x in (-1.5, 0, 1.5) for z in (0, 0.25)]
    objects = [{"model": two_part_model(), "position": place, "id": 7} for place in places]
    apart = [part for each in objects
             for part in (each, matte("box", position=[0, -900, 0], cast_shadow=False))]
    instances = [{**objects[0], "position": None, "instances": [{"position": place} for place in places]}]
    for name in ("color", "depth"):
        pictures = [render(in_pass(view(each, lights=LIGHTS[:1]), name))
                    for each in (objects, apart, instances)]
        assert np.ptp(np.array(pictures, int), 0).max() <= 1
