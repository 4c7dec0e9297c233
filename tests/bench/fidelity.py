"""Draws sample models with blitd and with three.js under one HDR, and prints how far apart they are.

    python3 -m tests.bench.fidelity [--sheet OUT.png] [MODEL ...]

Run it from the project's root, after `./run bench` has installed three.js.
"""
import argparse
import io
import json
import os
import tempfile
import urllib.request
from contextlib import closing
from pathlib import Path

import numpy as np
import numpy.typing as npt
from PIL import Image

from tests.bench.contestants import Blitd, Peer, Setup
from tests.bench.scenes import Json, Scene

ROOT = Path(__file__).resolve().parents[2]
PRODUCTS = ["WaterBottle", "GlamVelvetSofa", "SheenChair", "MaterialsVariantsShoe", "ClearCoatCarPaint",
            "SunglassesKhronos", "GlassVaseFlowers", "IridescenceSuzanne"]
CHARTS = ["MetalRoughSpheresNoTextures", "NormalTangentTest", "ClearCoatTest", "SpecularTest",
          "AnisotropyStrengthTest", "TransmissionTest", "TransmissionRoughnessTest", "AttenuationTest"]
BACKGROUND = 128


def framed_scene(blitd: Blitd, model: str, options: argparse.Namespace) -> Scene:
    """The peer cannot frame a model, so both sides get the camera that blitd would choose."""
    file = min((options.assets / "gltf" / model).glob("glTF*/*.gl[tb]*"))
    description: Json = {
        "output": {"width": options.size, "height": options.size},
        "camera": {"margin": 0.02, "orbit": {"azimuth": 0, "elevation": 0} if model in CHARTS else {}},
        "background": {"color": f"#{BACKGROUND:02x}{BACKGROUND:02x}{BACKGROUND:02x}"},
        "environment": {"image": options.environment},
        "objects": [{"model": str(file.relative_to(options.assets))}],
    }
    with urllib.request.urlopen(f"http://127.0.0.1:{blitd.port}/v1/validate",
                                json.dumps(description).encode()) as reply:
        camera = json.load(reply)["camera"]
    return Scene(model, {**description, "camera": {key: camera[key] for key in ("position", "target")}})


def levels(png: bytes) -> npt.NDArray[np.int64]:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), np.int64)


def compare(blitd: Blitd, peer: Peer, scene: Scene) -> npt.NDArray[np.int64]:
    """Prints a row of the table, and gives blitd's picture over the peer's and four times their difference."""
    ours = levels(blitd.frame(scene, 0).png)
    theirs = levels(peer.load(scene.but(scene.name, stock_shaders=True)).png)
    on_model = (ours != BACKGROUND).any(axis=2) | (theirs != BACKGROUND).any(axis=2)
    errors = (ours - theirs)[on_model]
    print(f"| {scene.name} | {np.median(abs(errors)):.0f} | {abs(errors).mean():.1f} | {errors.mean():+.1f} |",
          flush=True)
    return np.vstack([ours, theirs, np.clip(128 + 4 * (ours - theirs), 0, 255)])


def main() -> None:
    shared = Path(os.environ.get("BLITD_SHARED") or ROOT.parent / "shared")
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--assets", type=Path, default=shared / "data", help="it has gltf/ and env/")
    parser.add_argument("--environment", default="env/lebombo_1k.hdr")
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--sheet", type=Path, help="writes the pictures and their differences here")
    parser.add_argument("models", nargs="*", default=PRODUCTS + CHARTS)
    options = parser.parse_args()
    print("| Model | Median | Mean | Bias |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(Path(os.environ.get("BLITD") or ROOT / "build" / "blitd"), options.assets, Path(scratch))
        with closing(Blitd(setup)) as blitd, closing(Peer(setup, "tuned")) as peer:
            columns = [compare(blitd, peer, framed_scene(blitd, model, options)) for model in options.models]
    if options.sheet:
        Image.fromarray(np.hstack(columns).astype(np.uint8)).save(options.sheet)


if __name__ == "__main__":
    main()
