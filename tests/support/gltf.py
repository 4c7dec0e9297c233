"""Builds small glTF files, and scenes that look at them."""
import copy
import json
import struct

import numpy as np

from support.pictures import data_uri, encode

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

# A square that fills flat_view() and faces it, with a texture upright.
CORNERS = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
INDICES = [0, 1, 2, 0, 2, 3]


class Gltf:
    """`json` is the document, open to any edit. Methods that add an item give its index."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        self.data = b""

    def add(self, key, **item):
        self.json.setdefault(key, []).append(item)
        return len(self.json[key]) - 1

    def view(self, content, **keys):
        offset = len(self.data)
        self.data += content + bytes(-len(content) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(content), **keys)

    def accessor(self, values, dtype="float32", **keys):
        values = np.array(values, dtype).reshape(len(values), -1)
        return self.add("accessors", bufferView=self.view(values.tobytes()), componentType=COMPONENTS[dtype],
                        count=len(values), type=TYPES[values.shape[1]], **keys)

    def texture(self, pixels, **sampler):
        """Gives a textureInfo. The sampler takes the nearest texel unless told otherwise."""
        image = self.add("images", bufferView=self.view(encode(pixels)), mimeType="image/png")
        sampler = self.add("samplers", **{"magFilter": 9728, "minFilter": 9728, **sampler})
        return {"index": self.add("textures", source=image, sampler=sampler)}

    def unlit(self, color=(1, 1, 1, 1), texture=None, **keys):
        pbr = {"baseColorFactor": list(color), **({"baseColorTexture": texture} if texture else {})}
        return self.add("materials", pbrMetallicRoughness=pbr, extensions={"KHR_materials_unlit": {}}, **keys)

    def mesh(self, attributes=None, indices=INDICES, **keys):
        """One primitive, by default the square. An attribute is a list of values or an accessor's index."""
        attributes = {"POSITION": CORNERS, **(attributes or {})}
        keys["attributes"] = {name: values if isinstance(values, int) else self.accessor(values)
                              for name, values in attributes.items()}
        if indices is not None:
            keys["indices"] = self.accessor(indices, "uint16")
        return self.add("meshes", primitives=[keys])

    def root(self, **keys):
        self.json["scenes"][0]["nodes"].append(self.add("nodes", **keys))
        return self.json["scenes"][0]["nodes"][-1]

    def animate(self, node, path, times, values, interpolation="LINEAR", **keys):
        sampler = {"input": self.accessor(times), "output": self.accessor(values),
                   "interpolation": interpolation}
        return self.add("animations", samplers=[sampler],
                        channels=[{"sampler": 0, "target": {"node": node, "path": path}}], **keys)

    def document(self, **buffer):
        return {"buffers": [{"byteLength": len(self.data), **buffer}], **copy.deepcopy(self.json)}

    def embedded(self):
        return json.dumps(self.document(uri=data_uri(self.data))).encode()

    def glb(self):
        text = json.dumps(self.document()).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def uri(self):
        return data_uri(self.glb())


def square(color=(1, 0, 0, 1), **node):
    model = Gltf()
    model.root(mesh=model.mesh(material=model.unlit(color)), **node)
    return model


def flat_view(model, size=16, **keys):
    """A scene whose picture spans -1 to 1 in x and y. `model` is a Gltf or a reference; `keys` join it."""
    return {
        "output": {"width": size, "height": size, "antialias": "none"},
        "camera": {"position": [0, 0, 10], "projection": "orthographic", "view_height": 2,
                   "tone_mapping": "none"},
        "objects": [{"model": model.uri() if isinstance(model, Gltf) else model, **keys}],
    }


def bounds_of(server, model, time=0, **keys):
    """The posed model's [min, max], as /v1/validate reports them."""
    reply = server.post("/v1/validate", {**flat_view(model, **keys), "time": time})
    assert reply.status == 200, reply.body
    return np.array([reply.json()["bounds"]["min"], reply.json()["bounds"]["max"]])
