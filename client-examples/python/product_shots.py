#!/usr/bin/env python3
"""Renders each variant of a model from one camera, and an exploded view of its parts."""
import argparse
import re
import sys
from pathlib import Path
from typing import Any

import blitd

Json = dict[str, Any]


def shot(model: Json, size: int) -> Json:
    floor = {"shape": "plane", "position": [0, -0.0005, 0], "scale": 4,
             "material": {"type": "shadow_catcher", "opacity": 0.7}}
    return {"output": {"width": size, "height": size},
            "camera": {"framing": "tight"},
            "environment": {"preset": "studio"},
            "objects": [{**model, "normalize": {}, "model_lights": False, "animation": False}, floor]}


def centre(bounds: Json) -> list[float]:
    return [(low + high) / 2 for low, high in zip(bounds["min"], bounds["max"])]


def exploded(facts: Json, spread: float) -> Json:
    """Moves each part away from the middle. A node's offset adds to its parent's, so it goes by that."""
    nodes = facts["nodes"]
    offsets = {}
    for index, node in enumerate(nodes):
        if node["bounds"]:
            around = facts if node["parent"] is None else nodes[node["parent"]]
            away = zip(centre(node["bounds"]), centre(around["bounds"]))
            offsets[str(index)] = {"offset": [spread * (own - other) for own, other in away]}
    return offsets


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("folder", type=Path, help="where the pictures go")
    parser.add_argument("--size", type=int, default=1024)
    parser.add_argument("--spread", type=float, default=1.5, help="how far the parts fly")
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    try:
        model, facts = blitd.upload_model(options.model)
        shots: dict[str, Json] = {"default": {}, "exploded": {"nodes": exploded(facts, options.spread)}}
        for index, variant in enumerate(facts["variants"]):
            shots[f"{index}-" + re.sub(r"\W+", "-", variant["name"])] = {"variant": index}
        for name, keys in shots.items():
            (options.folder / f"{name}.png").write_bytes(blitd.render(shot({**model, **keys}, options.size)))
    except (blitd.Refused, OSError) as error:
        sys.stderr.write(f"{options.model}: {error}\n")
        return 1
    print(f"{len(shots)} pictures are in {options.folder}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
