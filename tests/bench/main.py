"""Times blitd against three.js in headless Chromium, against its first release, and against Blender's Cycles.

It prints the results as Markdown. The exit status is 1 if the two sides drew different pictures.
A missed target is only reported.
"""
import argparse
import os
import re
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from tests.bench import cycles, measures, released, report
from tests.bench.contestants import CLIENTS, Blitd, Peer, Setup
from tests.bench.scenes import Scene, own_scenes

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("BLITD_SHARED") or ROOT.parent / "shared").resolve()
SHARED_SCENES = ["field", "field-effects", "product", "thumbnail"]
PEER_PARTS = ["frames", "throughput", "starts", "tiny", "decals", "blurs", "sight"]
PARTS = [*PEER_PARTS, "released", "cycles"]
PEERS = ["tuned", "usual", "stock"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument("--scene", nargs="+", metavar="NAME", help="the scenes to time (default: all four)")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS,
                        help="three.js's set-ups; with no name, blitd runs alone")
    parser.add_argument("--frames", type=positive, default=21,
                        help="timed frames a scene, and as many seconds against the peers (default: 21)")
    parser.add_argument("--starts", type=positive, default=3, help="timed launches (default: 3)")
    parser.add_argument("--own-scenes", action="store_true", help="do without the shared folder's scenes")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save each side's last frame there")
    return parser.parse_args()


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else os.uname().machine}"


def measure_warm(setup: Setup, scenes: list[Scene], options: argparse.Namespace) -> report.Results:
    unknown = set(options.scene or []) - {scene.name for scene in scenes}
    if unknown:
        sys.exit(f"bench: no scene {', '.join(unknown)}; there are {', '.join(s.name for s in scenes)}")
    chosen = [scene for scene in scenes if not options.scene or scene.name in options.scene]

    results = report.Results({})
    times_frames = {"frames", "throughput"} & set(options.only)
    if times_frames:
        results.lone_megabytes = measures.megabytes_with_one_client(setup, chosen, options.frames)
    with ExitStack() as stack:
        blitd = stack.enter_context(closing(Blitd(setup)))
        peers = [stack.enter_context(closing(Peer(setup, name))) for name in options.peers]
        contestants: list[Blitd | Peer] = [blitd, *peers]
        if times_frames:
            results.scenes = [measures.time_scene(contestants, scene, options.frames, options.keep)
                              for scene in chosen]
            results.megabytes = measures.settled_megabytes(contestants)
        if "throughput" in options.only:
            for scene, result in zip(chosen, results.scenes):
                measures.progress(f"{scene.name} with {CLIENTS} clients")
                count = max(options.frames * 3 // 2, CLIENTS)
                result.requests_a_second = {each.name: each.requests_a_second(scene, count)
                                            for each in contestants}
        if "tiny" in options.only:
            results.tiny_frame = measures.time_tiny_frame(setup, blitd)
        if "decals" in options.only:
            results.decals = measures.time_decals(blitd, options.frames)
        if "blurs" in options.only:
            results.blurs = measures.time_blurs(blitd, options.frames)
        results.descriptions = {each.name: each.describe() for each in contestants}
    return results


def program() -> Path:
    return Path(os.environ.get("BLITD", ROOT / "build" / "blitd"))


def find_scenes(scratch: Path, own: bool) -> tuple[Setup, list[Scene]]:
    if (SHARED / "bench").is_dir() and not own:
        return (Setup(program(), SHARED / "data", scratch),
                [Scene.read(SHARED / "bench" / f"{name}.json") for name in SHARED_SCENES])
    (scratch / "assets").mkdir()
    return Setup(program(), scratch / "assets", scratch), own_scenes(scratch / "assets")


def measure(setup: Setup, scenes: list[Scene], options: argparse.Namespace) -> report.Results:
    results = measure_warm(setup, scenes, options)
    if "starts" in options.only:
        product = next(scene for scene in scenes if "environment" in scene.description)
        results.product_name = product.name
        results.starts = measures.time_starts(setup, options.peers, product, options.starts)
    if "sight" in options.only:
        results.sight_ms = measures.run_program(setup, "sight")
    return results


def main() -> int:
    options = parse_options()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    unlike = []
    with tempfile.TemporaryDirectory(prefix="blitd-bench-") as scratch:
        setup, scenes = find_scenes(Path(scratch), options.own_scenes)
        if set(options.only) & set(PEER_PARTS):
            results = measure(setup, scenes, options)
            print(report.markdown(results, describe_machine()), end="", flush=True)
            # The stock peer's sheen and rough reflections are known to differ.
            unlike += [f"{scene.name} ({name} peer)" for scene in results.scenes
                       for name, difference in scene.differences.items()
                       if name != "stock" and not difference.is_same_picture]
        if "released" in options.only:
            print(f"\n{released.compare(setup, ROOT, scenes, options.frames, options.starts)}", flush=True)
        if "cycles" in options.only:
            section, names = cycles.compare(Setup(program(), SHARED, Path(scratch)), SHARED / "cycles")
            print(f"\n{section}\nOn {describe_machine()}.")
            unlike += [f"{name} (Cycles)" for name in names]
    if unlike:
        print(f"bench: the pictures differ, so times do not compare: {', '.join(unlike)}", file=sys.stderr)
    return 1 if unlike else 0


if __name__ == "__main__":
    sys.exit(main())
