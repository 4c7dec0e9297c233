"""Scenes and files for tests that are about the server and not the picture."""
import struct

from support.pictures import data_uri

SMALL = {"output": {"width": 16, "height": 12}, "background": {"color": "#336699"}}

# Minutes of work for a software renderer.
ENDLESS = {"output": {"width": 2048, "height": 2048}, "effects": [{"type": "shader", "source": """
    vec4 effect(vec4 color, vec2 uv) {
        for (int i = 0; i < 60000; i++) uv = sin(uv.yx * 3.1 + cos(uv + float(i)));
        return vec4(uv, 0.0, 1.0);
    }"""}]}


def triangle_model(height=1):
    positions = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, height, 0)
    return {
        "asset": {"version": "2.0"}, "buffers": [{"byteLength": 36, "uri": data_uri(positions)}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}],
    }
