"""The guides to effects show a picture, and the server accepts each JSON example in the manual."""
import json
import re

import numpy as np
import pytest

from support import ROOT
from support.pictures import png_uri

DOCS = ROOT / "docs"
GUIDES = ["ar", "bots-and-shops", "decals", "effects", "effects-reference", "fog-of-war", "labels",
          "lines-sprites-terrain", "masks", "materials", "pictures", "shaders", "unity"]
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
SERVER_OUTPUT = ('{"pointer"', '{"title"', '{"time":"')  # how an error, a problem and a log record start
OBJECTS = [{"shape": "box", "name": name} for name in ("hero", "product")]
FOG_OF_WAR = {"type": "fog_of_war", "bounds": {"min": [0, 0], "max": [8, 8]}}


def text_of(guide):
    return (DOCS / f"{guide}.md").read_text()


def scene_around(example):
    """An example is an effect, an object, or some keys of a scene or of a fog of war."""
    example = re.sub(r'"[\w-]+\.png"', json.dumps(png_uri(np.full((2, 2, 4), 255))), example)
    keys = json.loads(example if example.startswith("{") else f"{{{example}}}")
    if "height_map" in keys:
        keys = {**FOG_OF_WAR, **keys}
    part = {"effects": [keys]} if "type" in keys else {"objects": [keys]} if "shape" in keys else keys
    return {"objects": OBJECTS, **part}


def files_of(example):
    """The example scenes' assets, and a stand-in for any other model."""
    own_models = dict.fromkeys(re.findall(r'"([\w-]+\.glb)"', example), ROOT / "scenes/assets/teapot.glb")
    return {**own_models, **{name: ROOT / "scenes" / name for name in re.findall(r'"(assets/.+?)"', example)}}


@pytest.mark.parametrize("guide", GUIDES)
def test_it_has_a_picture_and_its_links_lead_somewhere(guide):
    assert re.search(r"!\[.+\]\(images/.+\)", text_of(guide))
    for link in re.findall(r"\]\(([^)#]+)", text_of(guide)):
        assert (DOCS / link).is_file(), link


@pytest.mark.parametrize("example", [
    pytest.param(example, id=f"{page.stem}-{index}") for page in PAGES
    for index, example in enumerate(re.findall(r"```json\n(.*?)```", page.read_text(), re.DOTALL))
    if not example.startswith(SERVER_OUTPUT)])
def test_the_example_is_valid(server, example):
    reply = server.post("/v1/validate", scene_around(example), files_of(example))
    assert (reply.status, reply.warnings) == (200, []), reply.body
