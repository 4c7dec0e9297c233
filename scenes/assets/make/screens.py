"""User interfaces: a dashboard with a tip for it, and the lettering of a menu."""
from pathlib import Path

import numpy as np

from .drawing import Canvas, noise, save

INK, FAINT, ACCENT, RULE = "#1c2433", "#7b869a", "#4f5fe8", "#e1e5ee"


def dashboard() -> Canvas:
    canvas = Canvas(960, 540, "#f1f3f8")
    canvas.rect((0, 0, 180, 540), "white")
    canvas.circle(36, 42, 12, ACCENT)
    canvas.text(58, 49, "Orchard", 18, INK, "Sans-Bold")
    canvas.rect((14, 90, 166, 124), "#e9ebfd", 8)
    for index, entry in enumerate(["Overview", "Harvest", "Orders", "Weather", "Settings"]):
        color = FAINT if index else ACCENT
        canvas.rect((28, 100 + index * 42, 42, 114 + index * 42), color, 4)
        canvas.text(54, 112 + index * 42, entry, 14, color)
    canvas.text(208, 52, "This season", 24, INK, "Sans-Bold")
    canvas.rect((800, 24, 932, 62), ACCENT, 19)
    canvas.text(866, 48, "New report", 14, "white", "Sans-Bold", "ms")

    for index, (label, figure, change) in enumerate([("Picked", "48.2 t", "+12%"), ("Orders", "1,304", "+8%"),
                                                     ("Rainfall", "212 mm", "+3%")]):
        left = 208 + index * 248
        canvas.rect((left, 88, left + 228, 184), "white", 12, RULE)
        canvas.text(left + 20, 118, label, 13, FAINT)
        canvas.text(left + 20, 160, figure, 28, INK, "Sans-Bold")
        canvas.text(left + 208, 158, change, 13, "#17a06b", "Sans-Bold", "rs")

    canvas.rect((208, 204, 684, 512), "white", 12, RULE)
    canvas.text(228, 236, "Tonnes a day", 15, INK, "Sans-Bold")
    heights = 440 - np.linspace(0, 130, 109) + 16 * noise(109, 1, 3, 1.7)[0]
    curve = [float(value) for point in zip(np.linspace(230, 662, 109), heights) for value in point]
    canvas.polygon([*curve, 662, 490, 230, 490], "#e3e6fd")
    canvas.line(curve, ACCENT, 3)

    canvas.rect((704, 204, 932, 512), "white", 12, RULE)
    canvas.text(724, 236, "By fruit", 15, INK, "Sans-Bold")
    for index, (fruit, share, color) in enumerate([("Apples", 0.9, "#ef5d5d"), ("Pears", 0.65, "#58b97c"),
                                                   ("Plums", 0.45, "#8c62d9"), ("Quinces", 0.25, "#f0b23e")]):
        top = 280 + index * 58
        canvas.text(724, top, fruit, 13, FAINT)
        canvas.rect((724, top + 10, 912, top + 22), "#eef0f6", 5)
        canvas.rect((724, top + 10, 724 + 188 * share, top + 22), color, 5)
    return canvas


def tip() -> Canvas:
    canvas = Canvas(228, 112, "#ffffff00")
    canvas.rect((0, 12, 227, 111), "white", 12)
    canvas.polygon((150, 13, 162, 0, 174, 13), "white")
    canvas.text(18, 44, "Share this chart", 16, INK, "Sans-Bold")
    canvas.text(18, 70, "A report sends it to your", 13, FAINT)
    canvas.text(18, 90, "buyers every Monday.", 13, FAINT)
    return canvas


def menu() -> Canvas:
    canvas = Canvas(320, 400, "#ffffff00")
    canvas.rect((0, 0, 319.7, 399.7), "#ffffff00", 28, "#ffffff70")
    canvas.text(160, 82, "Hexhaven", 38, "white", "Serif-Bold", "ms")
    canvas.text(160, 112, "Spring, year 3", 15, "#ffffffd0", anchor="ms")
    for index, entry in enumerate(["Continue", "New island", "Settings"]):
        top = 166 + index * 68
        canvas.rect((40, top, 280, top + 52), "#ffffff28" if index else "white", 25, "#ffffff70")
        canvas.text(160, top + 32, entry, 17, "white" if index else INK, "Sans-Bold", "ms")
    return canvas


def make(folder: Path) -> None:
    for name, canvas in [("dashboard", dashboard()), ("tip", tip()), ("menu", menu())]:
        save(canvas.pixels(), folder / f"{name}.png")
