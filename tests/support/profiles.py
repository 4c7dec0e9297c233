"""Small ICC profiles whose effect can be worked out by hand."""
import itertools
import struct

import numpy as np

from support.pictures import srgb_to_linear

D50 = (0.9642, 1.0, 0.8249)
# The XYZ of red, green and blue, adapted to D50.
SRGB = [(0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.71410)]
DISPLAY_P3 = [(0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407)]


def fixed(numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def xyz(numbers):
    return b"XYZ \0\0\0\0" + fixed(numbers)


def curve(light):
    return b"curv\0\0\0\0" + struct.pack(">I", len(light)) + np.round(light * 65535).astype(">u2").tobytes()


def profile(kinds, tags):
    tags = {b"wtpt": xyz(D50), **tags}
    start = 132 + 12 * len(tags)
    table = data = b""
    for name, content in tags.items():
        table += name + struct.pack(">II", start + len(data), len(content))
        data += content + bytes(-len(content) % 4)
    header = struct.pack(">I4xI12s12x4s28x", start + len(data), 0x02100000, kinds, b"acsp") + fixed(D50)
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data


def rgb_profile(primaries):
    """With sRGB's curve."""
    transfer = curve(srgb_to_linear(np.linspace(0, 1, 1024)))
    colors = {name + b"XYZ": xyz(primary) for name, primary in zip((b"r", b"g", b"b"), primaries)}
    return profile(b"mntrRGB XYZ ", {**colors, b"rTRC": transfer, b"gTRC": transfer, b"bTRC": transfer})


def linear_grey_profile():
    return profile(b"mntrGRAYXYZ ", {b"kTRC": curve(np.linspace(0, 1, 256))})


def cyan_prints_black_profile():
    """CMYK, where only cyan shows."""
    ramp = bytes(range(256))
    corners = b"".join(
        bytes([0 if inks[0] else 255, 128, 128]) for inks in itertools.product((0, 1), repeat=4))
    table = b"mft1\0\0\0\0\4\3\2\0" + fixed(np.eye(3).flat) + ramp * 4 + corners + ramp * 3
    return profile(b"prtrCMYKLab ", {b"A2B0": table})
