"""What the preview gives away: files, curl commands and links."""
import json
import os
import subprocess

import cv2
import numpy as np
import pytest
from PIL import Image, ImageSequence
from selenium.webdriver.common.keys import Keys

from support import ROOT, wait_until
from support.pictures import decode
from support.preview import BOX, SMALL, write, write_gltf_folder


def test_download_gives_the_servers_bytes_and_never_an_earlier_picture(page, server, tmp_path):
    page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    page.type(BOX.replace('"box"', '"bax"')).click("#download")
    wait_until(lambda: "no picture" in page.toast, "the refusal")
    page.put_cursor_after('"bax').press(Keys.BACKSPACE * 2, "ox")
    page.find("#download").click()  # before the picture is there
    wait_until((tmp_path / "frame.png").exists, "the download")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [server.post("/v1/render", BOX).body]


def run(command, folder, token):
    return subprocess.run(["sh", "-c", command], cwd=folder, env={**os.environ, "BLITD_TOKEN": token})


def test_the_curl_command_writes_the_same_picture_and_nothing_else(new_page, start_server, tmp_path):
    page = new_page().open(start_server("--token", "s3cret").url + "/#token=s3cret")
    write_gltf_folder(tmp_path / "it's $HOME; a=b", [0, 255, 0])
    page.open_files(tmp_path / "it's $HOME; a=b")
    asset = str(min(ROOT.glob("scenes/assets/*.png")).relative_to(ROOT / "scenes"))
    with_files = SMALL | {"objects": page.scene["objects"][:1], "background": {"image": asset}}
    project = tmp_path / "project"
    own = write(project / asset, b"the user's own")
    for scene in [SMALL, with_files]:
        command = page.type(scene | {"comment": "it's $HOME `id` JSON"}).exported("#copy-curl")
        assert "s3cret" not in command and page.errors() == {}
        assert run(command, project, "s3cret").returncode == 0
        assert run(command, project, "wrong").returncode != 0 and run(command, project, "").returncode != 0
        assert np.array_equal(decode((project / "frame.png").read_bytes()), page.pixels())
    assert {path for path in project.rglob("*") if path.is_file()} == {own, project / "frame.png"}
    assert own.read_bytes() == b"the user's own"


def test_float_depth_is_given_away_as_floats(page, tmp_path):
    page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path / "downloads"))
    page.type(SMALL | {"output": SMALL["output"] | {"pass": ["color", "depth"], "depth_format": "npy"}})
    page.click("#passes [value=depth]").click("#download")
    wait_until((tmp_path / "downloads/frame.npy").exists, "the download")
    assert run(page.exported("#copy-curl"), tmp_path, "").returncode == 0
    for path in "downloads/frame.npy", "frame.npy":
        assert np.load(tmp_path / path)[32, 48] == pytest.approx(3.5, abs=1e-4)


@pytest.mark.firefox_too
def test_a_link_brings_the_text_back(page, new_page):
    text = BOX.replace('"output"', '"comment": "naïve 立方体 🧊", "output"')
    link = page.type(text).exported("#share")
    assert new_page().open(link).text == text
    assert "damaged" in new_page().open(link[:-20]).toast


def test_a_link_can_name_no_file_but_an_upload(page, new_page, server):
    work = {"text": json.dumps({"background": {"image": "a"}}), "files": {"a": {"a": "preview/icon.svg"}}}
    fields = page.script("""
        const pack = async (text) => {
            const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
            return btoa(String.fromCharCode(...new Uint8Array(await new Response(stream).arrayBuffer())));
        };
        const {text, files} = arguments[0];
        const fields = {files: await pack(JSON.stringify(files)), scene: await pack(text)};
        return `${new URLSearchParams(fields)}`;""", work)
    opened = new_page().open(f"{server.url}/#{fields}")
    assert "no such file" in opened.errors()[1] and "icon.svg" not in opened.exported("#copy-curl")


def download_film(page, container, path, width=None):
    page.find("#film").click()
    wait_until(page.find("#film-dialog").is_displayed, "the dialog")
    if width:
        page.set_input("#film-width", width)
    page.choose("#film-container", container).set_input("#film-fps", 2).find("#film-make").click()
    wait_until(path.exists, "the download")


def test_a_film_shows_the_scenes_animation_or_else_a_turn_of_the_camera(page, tmp_path):
    page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    off_centre = [SMALL["objects"][0] | {"position": [1, 0, 0]}]
    text = page.type(SMALL | {"objects": off_centre}).text
    download_film(page, "gif", tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as gif:
        frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert len(frames) == 8 and page.text == text
    assert frames[0][32, 70, 0] > 200 and frames[4][32, 26, 0] > 200 and frames[4][32, 70, 0] < 99

    fade = {"target": "/background/color", "keys": [[0, "#000000"], [2, "#ffffff"]]}
    page.type(SMALL | {"output": SMALL["output"] | {"format": "jpeg"}, "animations": [fade]})
    download_film(page, "mp4", tmp_path / "film.mp4")
    film = cv2.VideoCapture(str(tmp_path / "film.mp4"))
    corners = [int(film.read()[1][0, 0, 1]) for _ in range(4)]
    assert corners == sorted(set(corners)) and not film.read()[0]


def first_frame_of_film(page, folder, width=None):
    page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    download_film(page, "gif", folder / "film.gif", width)
    with Image.open(folder / "film.gif") as gif:
        return np.array(gif.convert("RGB"))


@pytest.mark.parametrize("keys", [
    {"camera": {"rvec": [2.8, 0, 0], "tvec": [0, 0, 4]}},
    {"animations": [{"target": "/camera/position", "keys": [[0, [0, 0, 4]], [1, [0, 0, 5]]]}]},
], ids=["calibrated", "animated"])
def test_a_film_offers_no_turn_that_the_server_would_refuse(page, tmp_path, keys):
    assert first_frame_of_film(page.type(SMALL | keys), tmp_path)[32, 48, 0] > 200
    assert not page.find("#film-turns").is_enabled()


def test_a_film_has_the_scenes_size_while_the_fog_map_is_shown(page, tmp_path):
    fog = {"type": "fog_of_war", "bounds": {"min": [-4, -4], "max": [4, 4]}}
    for number, own_pass in enumerate(["color", "fog_map"]):
        page.type(SMALL | {"output": SMALL["output"] | {"pass": own_pass}, "effects": [fog]})
        height, width, _ = page.click("#passes [value=fog_map]").pixels().shape
        assert height == width
        assert first_frame_of_film(page, tmp_path / str(number)).shape[:2] == (64, 96)


def test_a_film_scales_a_leader_that_is_only_a_colour(page, tmp_path):
    labels = [{"at": [8, y], "offset": [80, 0], "bar": 1, "leader": color}
              for y, color in [(16, "#00ff00"), (48, [0, 1, 0])]]
    page.type({"output": SMALL["output"], "background": {"color": "black"}, "labels": labels})
    green = first_frame_of_film(page, tmp_path, width=4 * 96)[:, 4 * 30, 1] > 128
    assert green.reshape(2, -1).sum(axis=1).tolist() == [4 * 1.5] * 2
