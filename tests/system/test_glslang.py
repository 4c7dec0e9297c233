"""Khronos's reference compiler accepts the shaders that blitd puts together, and not only Mesa's."""
import re
import subprocess

from support.effects import effect_schemas, example_of, plain, stage
from support.pictures import png_uri

MASK = {"shapes": [{"type": "circle", "center": [9, 9], "radius": 5}], "objects": ["box"], "feather": 4,
        "image": png_uri(plain(9, 9, 9, 255)), "invert": True}
CURVES = "data:,LUT_1D_SIZE 2%0A0 0 0%0A1 1 1%0A"
WITH_OTHER_KEYS = [
    {"type": "outline", "objects": ["box"], "through_walls": True, "mask": MASK},
    {"type": "god_rays", "object": "lamp"},
    {"type": "overlay", "image": MASK["image"]},
    {"type": "lut", "file": CURVES},
    {"type": "shader", "source": "void mainImage(out vec4 color, vec2 place) { color = vec4(iTime); }"},
]


def variants(schema):
    """The example, and it again with each value of each enum and switch."""
    yield example_of(schema)
    for key, entry in schema["properties"].items():
        values = [True, False] if "boolean" in entry.get("type", []) else entry.get("enum", [])
        if key not in ("enabled", "through_walls"):
            yield from ({**example_of(schema), key: value} for value in values if value is not None)


def test_every_effect_is_valid_glsl_es(start_server, tmp_path):
    # With this variable, Mesa saves the sources of each program that it links.
    server = start_server(env={"MESA_SHADER_CAPTURE_PATH": str(tmp_path)})
    schemas = effect_schemas(server.get("/v1/schema").json())
    for effects in [*(list(variants(schema)) for schema in schemas.values()), WITH_OTHER_KEYS]:
        scene = stage(*effects)
        scene["camera"]["far"] = 100
        scene["output"]["antialias"] = "fxaa" if effects is WITH_OTHER_KEYS else "auto"
        server.render(scene)

    programs = list(tmp_path.glob("*.shader_test"))
    assert len(programs) > len(schemas)
    for program in programs:
        _, *sections = re.split(r"^\[(vert|frag)\w+ shader\]\n", program.read_text(), flags=re.MULTILINE)
        files = [program.with_suffix(f".{suffix}") for suffix in sections[::2]]
        for file, source in zip(files, sections[1::2]):
            file.write_text(source)
        result = subprocess.run(["glslangValidator", "-l", *files], capture_output=True, text=True)
        assert result.returncode == 0, result.stdout
