"""What holds for every effect. One that is added to the catalog is tested here with no change."""
import numpy as np
import pytest

from support import ROOT
from support.effects import X, counted, effect_schemas, example_of, stage
from support.pictures import difference

TYPES = sorted(path.stem for path in (ROOT / "server/effects/catalog").glob("*.c"))
LEFT_HALF = {"shapes": [{"type": "rect", "min": [0, 0], "max": [48, 64]}]}
CUT = {"type": "pixelate", "size": 1}  # changes nothing, but needs the frame as a texture
WARM = {"type": "color_grade", "temperature": 0.3}

pytestmark = pytest.mark.parametrize("kind", TYPES)


@pytest.fixture(scope="module")
def schemas(server):
    return effect_schemas(server.get("/v1/schema").json())


@pytest.fixture
def example(schemas, kind):
    return example_of(schemas[kind])


@pytest.fixture(scope="module")
def untouched(render):
    return render(stage())


def numbers_of(schema):
    return {key: entry for key, entry in schema["properties"].items()
            if {"number", "integer"} & set(entry.get("type", [])) and "maximum" in entry}


def test_is_listed_and_has_a_picture(server, kind):
    assert kind in server.get("/v1/info").json()["effects"]
    assert (ROOT / f"docs/images/effects/{kind}.jpg").is_file()


def test_changes_the_picture(render, example, untouched):
    assert (difference(render(stage(example)), untouched) > 4).sum() > 30


def test_type_alone_changes_the_picture_or_names_a_key(server, schemas, kind, untouched):
    reply = server.post("/v1/render", stage({"type": kind}))
    if reply.status == 200:
        assert (difference(reply.pixels(), untouched) > 2).sum() > 30
    else:
        said = str(reply.errors())
        assert any(key in said for key in schemas[kind]["properties"].keys() - {"type"})


def test_disabled_leaves_the_picture_alone(render, example, untouched):
    assert np.array_equal(render(stage({**example, "enabled": False})), untouched)


def test_applies_inside_its_mask_only(render, example, untouched, kind):
    if kind == "fog_of_war":  # an opaque one with no mask also hides the ground from the effects before it
        example["unexplored_color"] = "#000000f0"
    whole = render(stage(CUT, example))
    half = render(stage(CUT, {**example, "mask": LEFT_HALF}))
    assert difference(half, whole)[X < 48].max() <= 1
    assert np.array_equal(half[X > 48], render(stage(CUT))[X > 48])
    assert difference(half, untouched)[X > 48].max() <= 1


def test_refuses_values_out_of_range(server, schemas, kind, example):
    numbers = numbers_of(schemas[kind])
    for below in (True, False):
        wrong = {key: entry.get("minimum", entry.get("exclusiveMinimum")) if below else entry["maximum"]
                 for key, entry in numbers.items()}
        wrong = {key: int(bound + (abs(bound) + 2) * (-1 if below else 1)) for key, bound in wrong.items()}
        errors = server.errors(stage({**example, **wrong, "enabled": 2}))
        assert set(errors) == {f"/effects/0/{key}" for key in [*numbers, "enabled"]}


def test_is_the_same_fused_and_unfused(server, example):
    fused, cut = stage(WARM, example, WARM), stage(WARM, CUT, example, CUT, WARM)
    assert counted(server, "effect_passes", fused) < counted(server, "effect_passes", cut)
    # A cut rounds to half floats, which may carry a pixel over one of posterize's steps.
    assert (difference(server.render(fused), server.render(cut)) > 1).mean() < 0.005


def test_changing_a_value_compiles_nothing(start_server, schemas, kind, example):
    server = start_server()

    def with_values(pick):
        values = {key: pick(entry.get("minimum", 0), entry["maximum"])
                  for key, entry in numbers_of(schemas[kind]).items() if key not in ("end", "resolution")}
        return stage({**example, **values})

    server.render(with_values(lambda low, high: min(max(low, 1), high)))
    compiled = counted(server, "programs_compiled", with_values(lambda low, high: min(max(low, 24), high)))
    # A worker's first wide blur compiles the pass that halves a picture.
    assert compiled == (1 if kind in ("bloom", "gaussian_blur", "outline", "sharpen") else 0)


def test_keeps_a_transparent_background_clear(render, example, kind):
    if kind == "overlay":
        example["mask"] = {"objects": ["lamp"]}
    scene = stage(example, background="transparent", ground=False)
    scene["output"] = {"width": 192, "height": 128}  # so that a blurred object keeps a solid middle
    picture = render(scene)
    assert picture[-1, -1, 3] <= 2  # the corner furthest from the sun
    assert picture[..., 3].max() == 255


def scaled(value, scale):
    """A fog of war's keys, all of whose numbers are lengths."""
    if isinstance(value, dict):
        return {key: scaled(item, scale) for key, item in value.items()}
    if isinstance(value, list):
        return [scaled(item, scale) for item in value]
    return value if isinstance(value, str) else value * scale


def test_defaults_follow_the_scale_of_the_scene(render, example, kind, untouched):
    if kind == "fog_of_war":
        del example["softness"]

    def at(scale):
        return render(stage(scaled(example, scale) if kind == "fog_of_war" else example, scale=scale))

    usual = at(1)
    assert (difference(usual, untouched) > 4).sum() > 30
    for scale in (0.01, 100):
        assert (difference(at(scale), usual) > 6).mean() < 0.02
