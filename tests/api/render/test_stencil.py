"""Every comparison and operation. A scene stores a value in each column, changes it, and shows the result."""
import operator

import numpy as np
import pytest

from support.effects import HEIGHT, WIDTH, flat_scene
from support.surfaces import BLACK, LEFT, WHITE, WHOLE, assert_pixels, in_pass, sheet

STORED = np.array([0, 1, 4, 5, 6, 85, 126, 127])
COLUMN = WIDTH // len(STORED)
COMPARISONS = {
    "never": lambda ref, stored: stored < 0, "less": operator.lt, "less_equal": operator.le,
    "equal": operator.eq,
    "not_equal": operator.ne, "greater_equal": operator.ge, "greater": operator.gt,
    "always": lambda ref, stored: stored >= 0,
}
OPERATIONS = {
    "keep": STORED, "zero": 0 * STORED, "replace": 0 * STORED + 42, "invert": 127 - STORED,
    "increment": np.minimum(STORED + 1, 127), "decrement": np.maximum(STORED - 1, 0),
    "increment_wrap": (STORED + 1) % 128, "decrement_wrap": (STORED - 1) % 128,
}


def marker(box=WHOLE, depth=10, **stencil):
    return sheet(box, depth, color_write=False, depth_write=False, stencil=stencil)


COLUMNS = [marker((COLUMN * i, 0, COLUMN * (i + 1), HEIGHT), ref=int(value), **{"pass": "replace"})
           for i, value in enumerate(STORED)]


def values_after(render, *objects):
    """Reads the buffer back, one bit in each row."""
    rows = [sheet((0, bit, WIDTH, bit + 1), queue=4000, depth_test=False,
                  stencil={"ref": 127, "compare": "equal", "read_mask": 1 << bit}) for bit in range(7)]
    picture = render(flat_scene([*COLUMNS, *objects, *rows]))
    return ((1 << np.arange(7)) @ (picture[:7, COLUMN // 2::COLUMN, 0] == 255)).tolist()


def passing(render, *before, **stencil):
    picture = render(flat_scene([*COLUMNS, *before, sheet(stencil=stencil)]))
    return (picture[30, COLUMN // 2::COLUMN, 0] == 255).tolist()


@pytest.mark.parametrize("name", COMPARISONS)
def test_comparisons(render, name):
    assert passing(render, ref=5, compare=name) == COMPARISONS[name](5, STORED).tolist()


def test_read_mask(render):
    assert passing(render, ref=0b1001101, compare="equal", read_mask=0b101) == (STORED & 5 == 5).tolist()


@pytest.mark.parametrize("when", ["pass", "fail", "depth_fail"])
@pytest.mark.parametrize("name", OPERATIONS)
def test_operations(render, name, when):
    wall = sheet(depth=5 if when == "depth_fail" else 20, color="#000")
    others = dict.fromkeys(["pass", "fail", "depth_fail"], "invert" if name == "keep" else "keep")
    change = marker(ref=42, compare="never" if when == "fail" else "always", **{**others, when: name})
    assert values_after(render, wall, change) == OPERATIONS[name].tolist()


@pytest.mark.parametrize("name", ["replace", "invert", "increment_wrap"])
def test_write_mask(render, name):
    found = values_after(render, marker(ref=42, write_mask=0b1011, **{"pass": name}))
    assert found == (STORED & ~0b1011 | OPERATIONS[name] & 0b1011).tolist()


@pytest.mark.parametrize("name", ["increment", "decrement_wrap", "invert"])
def test_no_value_strays_past_127(render, name):
    """No comparison reads bit 7. But catchers paint where it is set, even where their own test fails."""
    catcher = sheet(depth=20, color=None, type="shadow_catcher", opacity=0.5,
                    stencil={"ref": 64, "compare": "greater"})
    picture = render(flat_scene([*COLUMNS, marker(**{"pass": name}), catcher, catcher], background="#0000",
                                lights=[{"type": "directional", "direction": [0, 0, -1]}]))
    shadows = picture[30, COLUMN // 2::COLUMN, 3]  # the markers cast them
    assert shadows.tolist() == pytest.approx(127.5 * (64 > OPERATIONS[name]), abs=1)


def test_catchers_leave_the_values_alone(render):
    catchers = [sheet(color=None, type="shadow_catcher")] * 2
    assert values_after(render, *catchers) == STORED.tolist()


def test_the_buffer_starts_each_frame_at_0(render):
    render(flat_scene(COLUMNS))
    assert_pixels(render(flat_scene([sheet(stencil={"compare": "equal"})])), WHITE, 0)


@pytest.mark.parametrize("window", [{"type": "unlit", "color_write": False}, {"type": "occluder"},
                                    {"type": "shadow_catcher"}])
def test_a_portal_cuts_every_pass(render, window):
    portal = sheet(LEFT, 5, None, queue=1000, depth_write=False, stencil={"ref": 1, "pass": "replace"},
                   **window)
    scene = flat_scene([sheet(stencil={"ref": 1, "compare": "equal"}), portal])
    assert render(scene)[30, [20, 70]].tolist() == [WHITE, BLACK]
    assert render(in_pass(scene, "id"))[30, [20, 70]].tolist() == [1, 0]
    assert render(in_pass(scene, "depth"))[30, [20, 70]].tolist() == [10000, 0]
