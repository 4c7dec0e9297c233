#!/usr/bin/env python3
"""Finds an ArUco marker (4 x 4) in a photo with OpenCV, and stands an object on it, with its shadow."""
import argparse
import math
import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import blitd


def marker_corners(photo: Any) -> Any:
    """The first marker's four corners, clockwise from its top left."""
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250)
    if hasattr(cv2.aruco, "ArucoDetector"):  # OpenCV 4.7 and later
        markers = cv2.aruco.ArucoDetector(dictionary).detectMarkers(photo)[0]
    else:
        markers = cv2.aruco.detectMarkers(photo, dictionary)[0]
    return markers[0] if len(markers) else sys.exit("there is no marker in the photo")


def camera_of(photo: Any, marker_side: float, fov: float) -> dict[str, Any]:
    """OpenCV's pose and intrinsics go into the scene as they are. With a calibration, use its numbers."""
    height, width = photo.shape[:2]
    focal = max(width, height) / 2 / math.tan(math.radians(fov) / 2)
    cx, cy = (width - 1) / 2, (height - 1) / 2
    matrix = np.array([[focal, 0, cx], [0, focal, cy], [0, 0, 1]])
    square = np.array([[-1, 1, 0], [1, 1, 0], [1, -1, 0], [-1, -1, 0]]) * marker_side / 2
    _, rvec, tvec = cv2.solvePnP(square, marker_corners(photo), matrix, np.zeros(5))
    return {"rvec": rvec.ravel().tolist(), "tvec": tvec.ravel().tolist(), "world_up": "z",
            "intrinsics": {"fx": focal, "fy": focal, "cx": cx, "cy": cy}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    parser.add_argument("output", type=Path, help="the PNG to write")
    parser.add_argument("--model", type=Path, help="a GLB (default: a red box)")
    parser.add_argument("--marker-side", type=float, default=0.1, help="in metres")
    parser.add_argument("--fov", type=float, default=65, help="in degrees, along the photo's longer side")
    options = parser.parse_args()

    photo = cv2.imread(str(options.photo))  # upright by its EXIF orientation, as blitd shows it
    if photo is None:
        sys.exit(f"cannot read {options.photo}")
    side = options.marker_side
    thing = {"shape": "box", "scale": side, "position": [0, side / 2, 0], "material": {"color": "#c0392b"}}
    if options.model:
        thing = {"model": blitd.upload(options.model), "normalize": {"size": 2 * side}}
    options.output.write_bytes(blitd.render({
        "background": {"image": blitd.upload(options.photo)},
        "camera": camera_of(photo, side, options.fov),
        "objects": [thing, {"shape": "plane", "scale": 10 * side, "material": {"type": "shadow_catcher"}}],
    }))


if __name__ == "__main__":
    try:
        main()
    except (blitd.Refused, OSError) as error:
        sys.exit(str(error))
