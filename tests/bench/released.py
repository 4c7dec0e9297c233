"""Times this build against release 0.1.0, which it builds from the git history."""
import base64
import io
import json
import math
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from PIL import Image

from tests.bench import growth, measures, report
from tests.bench.contestants import Blitd, Setup, render_command
from tests.bench.measures import progress
from tests.bench.scenes import Json, Scene, grid

COMMIT = "f3a3ac4"
EFFECTS: list[Json] = [{"type": "blur"}, {"type": "depth_of_field"}, {"type": "outline", "glow": 10},
                       {"type": "sharpen"}, {"type": "ssao"}]
MOST_PHOTO_MEBIBYTES = 600


@dataclass(frozen=True)
class ChangingScene(Scene):
    """One in which nothing moves but what `change` moves."""
    change: Callable[[Scene, int], Json]

    def at(self, index: int) -> Json:
        return {**self.description, **self.change(self, index)}


def moved_camera(scene: Scene, index: int) -> Json:
    """The two flat examples have no camera, and are drawn as they are."""
    camera, sway = scene.description.get("camera", {}), math.sin(0.7 * index)
    if "orbit" in camera:
        return {"camera": {**camera, "orbit": {**camera["orbit"], "azimuth": 15 * index}}}
    if "rvec" in camera:
        return {"camera": {**camera, "rvec": [angle + 0.02 * sway for angle in camera["rvec"]]}}
    if "position" in camera:
        return {"camera": {**camera, "position": Scene.pose(scene, index)["position"]}}
    return {}


def moved_unit(scene: Scene, index: int) -> Json:
    """A scout of the strategy example takes a step, and its sight with it."""
    changed: Json = json.loads(json.dumps(scene.description))
    scouts = next(each for each in changed["objects"] if each.get("name") == "scouts")
    step = 1.5 * math.sin(0.7 * index)
    scouts["instances"][0]["position"][0] += step
    changed["effects"][0]["viewers"][1]["position"][0] += step
    return changed


def build(source: Path, folder: Path) -> Path:
    """Gives the release's tree, with its program in build/."""
    if not (folder / "build" / "blitd").exists():
        progress("building the release")
        folder.mkdir(exist_ok=True)
        archive = subprocess.check_output(["git", "-C", source, "archive", COMMIT])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        subprocess.run(["env", "-u", "BUILD_DIR", folder / "run", "build"], check=True)
    return folder


class Pair:
    """A daemon of this build and one of the release. Each figure is for this build, then for the release."""

    def __init__(self, setups: Sequence[Setup], frames: int) -> None:
        self.frames = frames
        self.stack = ExitStack()
        self.sides = [self.stack.enter_context(closing(Blitd(setup))) for setup in setups]

    def ms(self, scene: Scene) -> list[float]:
        progress(f"{scene.name}, against the release")
        drawn = measures.take_turns([(side, scene) for side in self.sides], self.frames)
        return [measures.median_ms(frames) for frames in drawn]

    def added_ms(self, scene: Scene, bare: Scene) -> list[float]:
        """The median of the differences between frames that were drawn one after the other."""
        progress(f"{scene.name}, against the release")
        drawn = measures.take_turns([(side, each) for side in self.sides for each in (scene, bare)],
                                    self.frames)
        return [median(more.ms - less.ms for more, less in zip(*drawn[first:first + 2])) for first in (0, 2)]

    def close(self) -> None:
        self.stack.close()


def row(measure: str, figures: Sequence[float], least: float | None = None) -> report.Row:
    ratio = figures[1] / figures[0]
    target = ["", ""] if least is None else [f"{least:g}x", "yes" if ratio >= least else "**no**"]
    return [measure, *map(report.figure, figures), f"{ratio:.2f}x", *target]


def mean_row(measure: str, figures: Sequence[Sequence[float]], least: float) -> report.Row:
    return row(measure, [geometric_mean(side) for side in zip(*figures)], least)


def time_examples(setups: Sequence[Setup], examples: Path, frames: int) -> Iterator[report.Row]:
    scenes = [ChangingScene(file.stem, json.loads(file.read_text()), moved_camera)
              for file in sorted(examples.glob("*.json"))]
    with closing(Pair([replace(setup, assets=examples) for setup in setups], frames)) as pair:
        times = [pair.ms(scene) for scene in scenes]
        yield from (row(f"`{scene.name}`, ms", figures) for scene, figures in zip(scenes, times))
        yield mean_row(f"those {len(scenes)} examples with the camera moving, geometric mean", times, 1.4)
        strategy = next(scene for scene in scenes if scene.name == "strategy-map")
        yield row("a game turn, ms", pair.ms(replace(strategy, name="a turn", change=moved_unit)), 1.5)


def time_four_scenes(setups: Sequence[Setup], scenes: Sequence[Scene], frames: int,
                     starts: int) -> Iterator[report.Row]:
    """One launch of a daemon can be a twentieth faster than the next, which would hide a small change."""
    launches = []
    for _ in range(starts):
        with closing(Pair(setups, frames)) as pair:
            launches.append([pair.ms(scene) for scene in scenes])
    yield from (mean_row(f"`{scene.name}`, ms", figures, 1) for scene, figures in zip(scenes, zip(*launches)))


def time_additions(setups: Sequence[Setup], field: Scene, frames: int) -> Iterator[report.Row]:
    lamps = [{"type": "point", "position": [x, 3, z], "intensity": 2, "cast_shadow": False}
             for x, z in grid(4, 6)]
    with closing(Pair(setups, frames)) as pair:
        yield row(f"16 lamps over `{field.name}`, ms",
                  pair.ms(field.but("lamps", lights=field.description["lights"] + lamps)), 2)
        for effect in EFFECTS:
            scene = field.but(effect["type"], effects=[*field.description["effects"], effect])
            yield row(f"`{scene.name}` adds, ms", pair.added_ms(scene, field), 2)


def first_picture_ms(setup: Setup, scene: Scene, image: Path | None = None) -> float:
    """It starts with no shader cache, or with a copy of the one in the `image` folder."""
    with tempfile.TemporaryDirectory(dir=setup.scratch) as scratch:
        if image:
            shutil.copytree(image, scratch, dirs_exist_ok=True)
        return render_command(replace(setup, scratch=Path(scratch)), scene.at(0)).ms


def time_first_pictures(setups: Sequence[Setup], product: Scene, starts: int) -> Iterator[report.Row]:
    """This build's container image runs `blitd warm`, and the release's has no shaders."""
    progress("first pictures, against the release")
    image = replace(setups[0], scratch=setups[0].scratch / "image")
    image.scratch.mkdir()
    subprocess.run([image.blitd, "warm"], env=image.environment, check=True)
    times = [[first_picture_ms(setups[0], product, image.scratch), first_picture_ms(setups[0], product),
              first_picture_ms(setups[1], product)] for _ in range(starts)]
    warmed, bare, released = (median(each) for each in zip(*times))
    yield row(f"the first `{product.name}` with the shaders of a new container, ms", [warmed, released], 2)
    yield row("the same with no shader cache at all, ms", [bare, released])


def photo_row(setups: Sequence[Setup], product: Scene) -> report.Row:
    progress("a 12-megapixel photo")
    noise = np.random.default_rng(1).integers(0, 256, (60, 80, 3), np.uint8)
    photo = io.BytesIO()
    Image.fromarray(noise).resize((4000, 3000), Image.Resampling.BICUBIC).save(photo, "JPEG")
    scene = {"background": {"image": "data:image/jpeg;base64," + base64.b64encode(photo.getvalue()).decode()},
             "objects": product.description["objects"],
             "camera": {**product.description["camera"],
                        "intrinsics": {"fx": 3200, "fy": 3200, "cx": 1999.5, "cy": 1499.5,
                                       "distortion": [-0.1, 0.02, 0, 0]}},
             "effects": [{"type": "fog"}, {"type": "blur"}]}
    peaks = [growth.measure(str(setup.blitd), scene, "--assets", str(setup.assets))[1] for setup in setups]
    return [*row("a 12-megapixel photo with a model, distortion, fog and blur, peak MiB", peaks)[:4],
            f"under {MOST_PHOTO_MEBIBYTES}", "yes" if peaks[0] < MOST_PHOTO_MEBIBYTES else "**no**"]


def compare(setup: Setup, source: Path, scenes: Sequence[Scene], frames: int, starts: int) -> str:
    """`scenes` are the benchmark's four."""
    release = build(source, setup.blitd.parent / "release")
    setups = [setup, Setup(release / "build" / "blitd", setup.assets, setup.scratch / "release")]
    setups[1].scratch.mkdir()
    rows = [*time_four_scenes(setups, scenes, frames, starts), *time_additions(setups, scenes[0], frames),
            *time_examples(setups, release / "scenes", frames),
            *time_first_pictures(setups, scenes[2], starts),
            row("memory after the four scenes, MB",
                [measures.megabytes_with_one_client(each, scenes, frames) for each in setups], 1),
            photo_row(setups, scenes[2])]
    header = ["medians", "this build", "0.1.0", "better by", "target", "met"]
    return f"## Against release 0.1.0\n\n{report.table(header, rows)}"
