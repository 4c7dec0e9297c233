#!/usr/bin/env python3
"""Renders a thumbnail of every model in a folder, several at a time."""
import argparse
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import blitd

SUFFIXES = {".glb", ".gltf", ".stl", ".obj", ".ply", ".3mf", ".fbx", ".dae", ".zip"}


def render_upload(path: Path, size: int) -> bytes:
    """Allows for what strangers' files have: any size, lost textures, blinding lamps and an unknown pose."""
    model, facts = blitd.upload_model(path)
    model |= {"normalize": {}, "missing_textures": "skip", "model_lights": False}
    return blitd.render({"output": {"width": size, "height": size}, "time": facts["poster_time"],
                         "camera": {"framing": "tight", "margin": 0.05}, "objects": [model]})


def thumbnail_names(models: list[Path]) -> list[str]:
    """chair.glb gives chair.png, or chair.glb.png if there is a chair.stl too."""
    claims = Counter(name.lower() for model in models for name in (model.stem, model.name))
    return [f"{model.stem if claims[model.stem.lower()] == 1 else model.name}.png" for model in models]


def make_thumbnail(model: Path, thumbnail: Path, size: int) -> bool:
    try:
        png = render_upload(model, size)
    except (blitd.Refused, OSError) as error:
        sys.stderr.write(f"{model}: {error}\n")
        return False
    thumbnail.write_bytes(png)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder of models")
    parser.add_argument("thumbnails", type=Path, help="the folder to write to")
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--parallel", type=int, default=8)
    options = parser.parse_args()

    models = [path for path in sorted(options.models.iterdir()) if path.suffix.lower() in SUFFIXES]
    options.thumbnails.mkdir(parents=True, exist_ok=True)
    thumbnails = [options.thumbnails / name for name in thumbnail_names(models)]
    with ThreadPoolExecutor(options.parallel) as pool:
        made = sum(pool.map(partial(make_thumbnail, size=options.size), models, thumbnails))
    print(f"{made} of {len(models)} thumbnails are in {options.thumbnails}")
    return 0 if models and made == len(models) else 1


if __name__ == "__main__":
    sys.exit(main())
