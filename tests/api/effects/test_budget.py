"""A small request is either cheap, or refused at once by a limit that has a name."""
import pytest

from support.effects import card, flat_scene

COPY = "vec4 effect(vec4 color, vec2 uv) { return color; }"
ZIGZAG = {"type": "line", "width": 2, "points": [[i % 2 * 1280, i % 720] for i in range(2000)]}
HELD = {"type": "shader", "passes": [{"name": f"p{i}", "source": COPY, "scale": 4} for i in range(6)],
        "source": "vec4 effect(vec4 c, vec2 uv) { return "
                  + "+".join(f"texture(p{i}, uv)" for i in range(6)) + "; }"}
CROWD = [{"shape": "torus", "name": "crowd", "instances": [{}] * 500}]


@pytest.mark.parametrize("effects, objects, flag", [
    ([{"type": "blur", "iterations": 64}] * 64, [], "max-effect-work"),
    ([{"type": "volumetric_fog", "steps": 256}] * 64, [], "max-effect-work"),
    ([{"type": "outline", "width": 128}] * 64, [], "max-effect-work"),
    ([{"type": "vignette", "mask": {"shapes": [ZIGZAG], "feather": 4096}}], [], "max-effect-work"),
    ([{"type": "vignette", "mask": {"objects": ["crowd"]}}] * 64, CROWD, "max-effect-work"),
    ([{"type": "shader", "source": COPY, "passes": [{"name": "a", "source": COPY}]}] * 64, [],
     "max-shader-size"),
    ([{"type": "shader", "source": COPY, "passes": [{"name": f"p{i}", "source": COPY} for i in range(65)]}],
     [], "max-effects"),
    ([HELD], [], "max-shader-passes"),
], ids=["blur", "fog", "outline", "shapes", "objects", "programs", "passes", "memory"])
def test_a_costly_stack_is_refused_before_any_work(start_server, effects, objects, flag):
    server = start_server()
    before = server.metrics()["blitd_programs_compiled_total"]
    for route in ("/v1/render", "/v1/validate"):
        assert f"--{flag}" in str(server.post(route, {"objects": objects, "effects": effects}).errors())
    assert server.metrics()["blitd_programs_compiled_total"] == before


def test_a_rich_stack_on_a_large_photo_is_within_the_limits(server):
    kinds = "ssao volumetric_fog depth_of_field bloom outline blur sharpen grain edges".split()
    scene = {"output": {"width": 4000, "height": 3000}, "objects": [{"shape": "box"}],
             "effects": [{"type": kind} for kind in kinds]}
    assert server.post("/v1/validate", scene).status == 200


def test_an_outline_and_a_mask_can_name_thousands_of_objects(render):
    names = [f"n{i}" for i in range(5000)]
    crowd = [card((30, 20, 60, 44), color="#000", name=name, visible=name == names[-1]) for name in names]

    def marked(chosen):
        return render(flat_scene(crowd, {"type": "outline", "objects": chosen},
                                 {"type": "overlay", "color": "#00f", "mask": {"objects": chosen}}))

    picture = marked(names)
    assert picture[32, 45].tolist() == [0, 0, 255, 255] and (picture == marked(names[-1:])).all()
