"""Checks a GPU: renders the example scenes' baselines and the reference cases, and times PNGs at 1080p.

It needs no network once its packages are installed. BLITD names a program to check in place of a new build.
The exit status is 1 if a picture differs, and 3 if there is no GPU.
"""
import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.bench import measures, report
from tests.bench.contestants import CLIENTS, Blitd
from tests.bench.main import ROOT, SHARED, describe_machine, find_scenes, positive, program
from tests.bench.scenes import Scene


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run check-gpu", description=__doc__)
    parser.add_argument("--device", metavar="NAME",
                        help="a number or name from `blitd info`, or software (default: the best GPU)")
    parser.add_argument("--frames", type=positive, default=50, help="timed frames a scene (default: 50)")
    parser.add_argument("--report", type=Path, metavar="DIR", default=ROOT / "build" / "gpu-report",
                        help="where to show the baselines that differ (default: build/gpu-report)")
    return parser.parse_args()


def run(*command: object) -> int:
    """Its output goes with the progress, which leaves the results alone on standard output."""
    return subprocess.run([str(word) for word in command], stdout=sys.stderr).returncode


def check_pictures(report_folder: Path) -> dict[str, str]:
    def verdict(*command: object) -> str:
        return "DIFFER" if run(*command) else "hold"

    cases = ROOT / "tests" / "api" / "render" / "test_cases.py"
    baselines = verdict(program(), "test", ROOT / "scenes", "--timeout", 600, "--report", report_folder)
    if not (SHARED / "cases").is_dir():
        return {"baselines": baselines, "reference cases": f"not run: there is no {SHARED}"}
    os.environ["BLITD_REQUIRE_SHARED"] = "1"  # pytest counts a skipped case as a success
    return {"baselines": baselines, "reference cases": verdict(sys.executable, "-m", "pytest", "-q", cases)}


def time_full_hd(blitd: Blitd, scene: Scene, frames: int) -> report.Row:
    measures.progress(f"{scene.name} at 1080p")
    scene = scene.but(scene.name, output={**scene.description["output"], "width": 1920, "height": 1080})
    ms = measures.median_ms(measures.take_turns([(blitd, scene)], frames)[0])
    busy = blitd.requests_a_second(scene, max(2 * frames, CLIENTS))
    sequence = blitd.request({**scene.at(0), "sequence": {"frames": frames, "container": "tar"}})
    return [f"`{scene.name}`", *map(report.figure, (ms, 1000 / ms, busy, 1000 * frames / sequence.ms))]


def main() -> int:
    options = parse_options()
    os.environ.update({"BLITD_DEVICE": options.device} if options.device else {"BLITD_REQUIRE_GPU": "1"})
    if status := run(program(), "info"):
        return status
    verdicts = check_pictures(options.report)
    with tempfile.TemporaryDirectory(prefix="blitd-gpu-") as scratch:
        setup, scenes = find_scenes(Path(scratch), own=False)
        with closing(Blitd(setup)) as blitd:
            rows = [time_full_hd(blitd, scene, options.frames) for scene in scenes]
            print(f"blitd {blitd.describe()}, with {describe_machine()}.\n")
    print(report.table(["pictures", "result"], [list(each) for each in verdicts.items()]))
    head = ["1920 x 1080", "ms a PNG", "PNGs a second", f"with {CLIENTS} clients", "in a sequence"]
    print(report.table(head, rows), end="")
    return 1 if "DIFFER" in verdicts.values() else 0


if __name__ == "__main__":
    sys.exit(main())
