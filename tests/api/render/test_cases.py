"""The reference cases: requests with the picture that an independent ray caster computes for each."""
import json

import numpy as np
import pytest

from support.pictures import decode, difference

KINDS = {
    "core": "blur depth_pass fog fog_threshold gaussian_blur id_pass lit mirrored",
    "effects": "blur_panel decal_around_camera decals fog_of_war fog_of_war_blend fog_of_war_memory occluder "
               "shadow_catcher stencil ui_fog",
}
CASES = [f"{folder}/{kind}-{n}" for folder, kinds in KINDS.items() for kind in kinds.split()
         for n in range(3)]
TOLERANCES = {"depth": 25, "id": 0}


def test_no_case_is_left_out(shared):
    found = [f"{path.parent.name}/{path.stem}" for path in (shared / "cases").glob("*/*.json")]
    assert sorted(found) == sorted(CASES)


@pytest.mark.parametrize("case", CASES)
def test_case_holds(render, shared, case):
    request = (shared / "cases" / f"{case}.json").read_bytes()
    expected = decode((shared / "cases" / f"{case}.expected.png").read_bytes())
    compared = decode((shared / "cases" / f"{case}.mask.png").read_bytes())[..., 0] > 127
    picture = render(request)
    errors = difference(picture, expected)
    if expected.ndim == 3:
        errors = np.where(expected[..., 3] == 0, picture[..., 3], errors)
    tolerance = TOLERANCES.get(json.loads(request)["output"].get("pass"), 5)
    assert (errors[compared] > tolerance).mean() <= 0.001
