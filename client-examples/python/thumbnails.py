#!/usr/bin/env python3
"""Renders a thumbnail of every GLB in a folder, several at a time."""
import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import blitd


def make_thumbnail(model: Path, folder: Path, size: int) -> bool:
    try:
        png = blitd.render(
            {"output": {"width": size, "height": size}, "objects": [{"model": blitd.upload(model)}]})
    except (blitd.Refused, OSError) as error:
        sys.stderr.write(f"{model}: {error}\n")
        return False
    (folder / f"{model.stem}.png").write_bytes(png)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder of .glb files")
    parser.add_argument("thumbnails", type=Path, help="the folder to write to")
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--parallel", type=int, default=8)
    options = parser.parse_args()

    models = [path for path in sorted(options.models.iterdir()) if path.suffix.lower() == ".glb"]
    options.thumbnails.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.parallel) as pool:
        made = sum(pool.map(lambda model: make_thumbnail(model, options.thumbnails, options.size), models))
    print(f"{made} of {len(models)} thumbnails are in {options.thumbnails}")
    return 0 if models and made == len(models) else 1


if __name__ == "__main__":
    sys.exit(main())
