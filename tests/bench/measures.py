"""The measurements. Whatever is compared takes turns, so that a noisy machine slows all sides alike."""
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from tests.bench import likeness
from tests.bench.contestants import Blitd, Frame, Peer, Setup, render_command
from tests.bench.scenes import OPEN_GROUND, SIMPLE, TINY, Scene, scattered_decals, scorch_mark

WARM_UP_FRAMES = 3
# Against the peers, short frames are timed more often. A shared machine's pace changes every few seconds.
SECONDS_A_ROUND = 1
SETTLING_SECONDS = 2  # before memory is read, for each side to free what it no longer needs


@dataclass
class SceneResult:
    """Each dictionary has an entry for each contestant's name."""
    name: str
    ms: dict[str, float] = field(default_factory=dict)
    png_bytes: dict[str, float] = field(default_factory=dict)
    differences: dict[str, likeness.Difference] = field(default_factory=dict)
    requests_a_second: dict[str, float] = field(default_factory=dict)


def progress(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr, flush=True)


def take_turns(entries: Sequence[tuple[Blitd | Peer, Scene]], frames: int,
               least_seconds: float = 0) -> list[list[Frame]]:
    """The frames of each entry after it has warmed up. Another goes first in each round."""
    for contestant, scene in entries:
        contestant.load(scene)
    drawn: list[list[Frame]] = [[] for _ in entries]
    end = time.monotonic() + least_seconds
    index = 0
    while index < WARM_UP_FRAMES + frames or time.monotonic() < end:
        index += 1
        for turn in range(len(entries)):
            which = (index + turn) % len(entries)
            contestant, scene = entries[which]
            drawn[which].append(contestant.frame(scene, index))
    return [sequence[WARM_UP_FRAMES:] for sequence in drawn]


def median_ms(frames: Sequence[Frame]) -> float:
    return median(frame.ms for frame in frames)


def time_scene(contestants: Sequence[Blitd | Peer], scene: Scene, frames: int,
               keep: Path | None) -> SceneResult:
    """The first contestant's pictures are those that the others' are checked against."""
    progress(scene.name)
    result = SceneResult(scene.name)
    drawn = take_turns([(contestant, scene) for contestant in contestants], frames, frames * SECONDS_A_ROUND)
    for contestant, own in zip(contestants, drawn):
        if len({frame.png for frame in own}) < len(own):
            raise RuntimeError(f"{contestant.name} drew the same frame of {scene.name} twice")
        result.ms[contestant.name] = median_ms(own)
        result.png_bytes[contestant.name] = median(len(frame.png) for frame in own)
        if own is not drawn[0]:
            differences = [likeness.difference(ours.png, theirs.png) for ours, theirs in zip(drawn[0], own)]
            result.differences[contestant.name] = likeness.Difference(
                max(each.mean_levels for each in differences),
                max(each.unlike_share for each in differences))
        if keep:
            (keep / f"{scene.name}.{contestant.name}.png").write_bytes(own[-1].png)
    return result


def megabytes_with_one_client(setup: Setup, scenes: Sequence[Scene], frames: int) -> float:
    """Of a server that shares its libraries with no other process."""
    progress("memory with one client")
    with closing(Blitd(setup)) as blitd:
        for scene in scenes:
            for index in range(frames):
                blitd.frame(scene, index)
        return settled_megabytes([blitd])[blitd.name]


def settled_megabytes(contestants: Sequence[Blitd | Peer]) -> dict[str, float]:
    time.sleep(SETTLING_SECONDS)
    return {each.name: each.megabytes() for each in contestants}


def time_starts(setup: Setup, peer_names: Sequence[str], product: Scene,
                runs: int) -> dict[str, dict[str, float]]:
    """Milliseconds to a first PNG. An uncounted run comes first, and fills every shader cache.

    "simple" counts from launching the program on both sides. For the product scene blitd is still launched
    inside the time, and the peer is a browser that already runs, with three.js imported.
    """
    progress("first PNGs")
    times: dict[str, dict[str, list[float]]] = {"simple": {}, "product": {}, "torus": {}}
    requests = {"simple": SIMPLE.at(0), "product": product.at(0), "torus": {"objects": [{"shape": "torus"}]}}
    for _ in range(1 + runs):
        for kind, request in requests.items():
            times[kind].setdefault(Blitd.name, []).append(render_command(setup, request).ms)
        for name in peer_names:
            with closing(Peer(setup, name)) as peer:
                times["simple"].setdefault(name, []).append(peer.launch_ms + peer.load(SIMPLE).ms)
                times["product"].setdefault(name, []).append(peer.load(product).ms)
    return {kind: {name: median(each[1:]) for name, each in sides.items()} for kind, sides in times.items()}


def cost_ratio(blitd: Blitd, scene: Scene, baseline: Scene, frames: int) -> tuple[float, float]:
    drawn, baseline_drawn = take_turns([(blitd, scene), (blitd, baseline)], frames)
    return median_ms(drawn), median_ms(baseline_drawn)


def time_decals(blitd: Blitd, frames: int) -> tuple[float, float]:
    progress("decals")
    decals = scattered_decals(500, blitd.upload(scorch_mark()))
    return cost_ratio(blitd, OPEN_GROUND.but("decals", decals=decals), OPEN_GROUND, frames)


def time_blurs(blitd: Blitd, frames: int) -> tuple[float, float]:
    """Over the simple scene, whose own cost hides little of the blur's."""
    progress("blurs")
    wide, narrow = (SIMPLE.but("blur", effects=[{"type": "gaussian_blur", "sigma": sigma}])
                    for sigma in (100, 4))
    return cost_ratio(blitd, wide, narrow, frames)


def run_program(setup: Setup, name: str) -> float:
    """Builds and runs NAME.c of this folder, and gives the first time in milliseconds that it prints."""
    build = setup.blitd.parent
    subprocess.run(["cmake", "--build", str(build), "--target", f"bench_{name}"], stdout=subprocess.DEVNULL,
                   check=True)
    output = subprocess.check_output([build / "tests" / "bench" / f"bench_{name}"], env=setup.environment)
    return float(output.partition(b" ms")[0].split()[-1])


def time_tiny_frame(setup: Setup, blitd: Blitd) -> tuple[float, float]:
    """A request, and a bare draw and readback."""
    progress("a tiny frame")
    rounds = [(median_ms(take_turns([(blitd, TINY)], 200)[0]), run_program(setup, "bare_draw"))
              for _ in range(3)]
    return median(request for request, _ in rounds), median(bare for _, bare in rounds)
