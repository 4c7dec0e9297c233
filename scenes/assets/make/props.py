"""What the AR scenes put into photos, at its real size, and the frame of the portal."""
from pathlib import Path

import numpy as np

from .modelling import Paint, Parts, Solid, box, lathe, rounded, save_parts, skin, tube

BRASS = Paint("#e3b565", 0.25, 1)


def teapot() -> Parts:
    glaze = Paint("#0f7c80", 0.12, name="glaze")
    body = [(0, 0), (4.5, 0), (5, 0.3), (8, 2), (9, 6), (7.5, 10), (4.4, 11.4), (4.2, 11.6)]
    lid = [(4.1, 11.4), (4, 12.2), (2, 13), (0, 13.1)]
    knob = [(0.5, 12.9), (0.4, 13.6), (1.3, 14.2), (1.1, 15.2), (0, 15.3)]
    rim = [(4.2, 11.1), (4.7, 11.4), (4.4, 11.9), (4, 11.7)]
    spout = [(7, 4, 0, 2.4), (10.5, 4.5, 0, 1.8), (11.5, 8.5, 0, 1.1), (13, 11, 0, 0.85),
             (14.2, 11.6, 0, 0.8)]
    handle = [(-6.8, 9.3, 0, 0.7), (-11, 11, 0, 0.6), (-14, 8.5, 0, 0.6), (-12.5, 4, 0, 0.55),
              (-7.5, 3, 0, 0.6)]
    parts = [(lathe(rounded(profile, 2), 40, True), paint)
             for profile, paint in [(body, glaze), (lid, glaze), (knob, BRASS), (rim, BRASS)]]
    bore = [(14.2, 11.6, 0, 0.6), (14.1, 11.55, 0, 0)]
    parts += [(tube(np.vstack([rounded(spout, 2), bore]), (0, 0, 1), 16), glaze),
              (tube(rounded(handle), (0, 0, 1), 12), BRASS)]
    return [(solid.at((0, 0, 0), 0.01), paint) for solid, paint in parts]


def glasses() -> Parts:
    """They look along +Z, with the bridge at the origin."""
    frame, tint = Paint("#7a1712", 0.2), Paint("#1c3a4a", 0.05, opacity=0.6)
    angles = np.linspace(0, 2 * np.pi, 49)
    parts: list[tuple[Solid, Paint]] = []
    for side in (-1, 1):
        x, y = 2.55 * np.cos(angles), 2.25 * np.sin(angles)
        outline = np.column_stack([side * 3.45 + x * (1 + y / 25), y - 0.5 - y * y / 22, -side * x / 7 - 0.2])
        centre = outline.mean(axis=0)
        rings = [centre + (outline[:-1] - centre) * size + (0, 0, 0.3 * (1 - size * size))
                 for size in (1, 0.7, 0.35, 0)]
        temple = [(side * 6.1, 0.3, -0.6, 0.3), (side * 7.2, 0.3, -0.8, 0.3), (side * 7.7, 0.3, -5, 0.24),
                  (side * 7.7, 0.2, -10.5, 0.2), (side * 7.1, -1, -12.5, 0.24),
                  (side * 6.6, -2.8, -13.5, 0.2)]
        hinge = [(side * 7.25, 0.3, -1.7, 0.34), (side * 7.38, 0.3, -2.7, 0.34)]
        parts += [(tube(np.column_stack([outline, 0.26 + y / 30]), (0, 0, 1)), frame),
                  (skin(np.array(rings), True), tint), (tube(rounded(temple, 2), (0, 1, 0)), frame),
                  (tube(np.array(hinge), (0, 1, 0)), BRASS)]
    parts += [(tube(rounded([(-1, 0.1, 0.15, 0.2), (0, 0.7, 0.4, 0.18), (1, 0.1, 0.15, 0.2)]), (0, 0, 1)),
               BRASS)]
    return [(solid.at((0, 0, 0), 0.01), paint) for solid, paint in parts]


def ring() -> Parts:
    """Stones around an opening of radius 1.6 that faces +Z, with a glowing rim and glowing studs."""
    glow = Paint("#7feaff", glow=1)
    angles = np.linspace(0, 2 * np.pi, 97)
    rim = np.column_stack([1.64 * np.cos(angles), 1.64 * np.sin(angles), 0 * angles + 0.15,
                           0 * angles + 0.04])
    parts = [(tube(rim, (0, 0, 1), 6), glow)]
    for index in range(18):
        depth, outer = (0.24, 2.2) if index % 3 == 1 else (0.16, 2.05)
        stone = box((0, 0, 0), (1, 1, 1))
        across, outward, forward = stone.positions.T
        angle, radius = (index - across * 0.95 + 0.5) * np.pi / 9, 1.66 + (outward + 0.5) * (outer - 1.66)
        stone.positions = np.column_stack([radius * np.cos(angle), radius * np.sin(angle),
                                           forward * 2 * depth])
        parts.append((stone, Paint("#596078" if index % 3 == 1 else "#474d63", 0.7)))
        if index % 3 == 1:
            middle = 1.92 * np.exp(1j * (index + 0.5) * np.pi / 9)
            parts.append((lathe([(0.1, 0), (0, 0.06)], 4).at((middle.real, middle.imag, depth), pitch=90),
                          glow))
    return parts


def make(folder: Path) -> None:
    save_parts(teapot(), folder / "teapot.glb")
    save_parts(glasses(), folder / "glasses.glb")
    save_parts(ring(), folder / "ring.glb")
