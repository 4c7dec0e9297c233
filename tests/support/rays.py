"""A ray caster for scenes of boxes, spheres, planes and quads, written from the scene format's definition."""
from dataclasses import dataclass

import numpy as np


def unit(vectors):
    vectors = np.asarray(vectors, float)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def turn(axis, degrees):
    """The rotation about a vector, as a 3 x 3 matrix."""
    cross, angle = np.cross(np.eye(3), unit(axis)), np.radians(degrees)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def matrix_of(keys):
    """From an object's `position`, `rotation` in degrees and `scale`."""
    x, y, z = keys.get("rotation", [0, 0, 0])
    matrix = np.eye(4)
    matrix[:3, :3] = turn([0, 1, 0], y) @ turn([1, 0, 0], x) @ turn([0, 0, 1], z) * keys.get("scale", 1)
    matrix[:3, 3] = keys.get("position", [0, 0, 0])
    return matrix


def to_local(keys, points):
    inverse = np.linalg.inv(matrix_of(keys))
    return points @ inverse[:3, :3].T + inverse[:3, 3]


def pixel_centers(width, height):
    return np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)


def camera_rays(scene):
    """Each pixel's origin and step, such that origin + depth * step lies at that view depth."""
    camera, width, height = scene["camera"], scene["output"]["width"], scene["output"]["height"]
    position = np.array(camera["position"], float)
    forward = unit(camera.get("target", [0, 0, 0]) - position)
    right = np.cross(forward, camera.get("up", [0, 1, 0]))
    right = unit(right if right.any() else np.cross(forward, [0, 0, -1]))
    x, y = pixel_centers(width, height)
    across = ((x - width / 2)[..., None] * right
              + (height / 2 - y)[..., None] * np.cross(right, forward)) / height
    if camera.get("projection") == "orthographic":
        return position + across * camera["view_height"], forward + 0 * across
    return position + 0 * across, forward + across * 2 * np.tan(np.radians(camera.get("fov", 45)) / 2)


def enter_sphere(origins, steps):
    a, b = (steps * steps).sum(-1), (origins * steps).sum(-1)
    distance = (-b - np.sqrt(b * b - a * ((origins * origins).sum(-1) - 0.25))) / a
    return distance, origins + distance[..., None] * steps


def enter_box(origins, steps, half=(0.5, 0.5, 0.5)):
    sides = np.copysign(half, steps)
    entries, exits = (-sides - origins) / steps, (sides - origins) / steps
    distance = np.where(entries.max(-1) <= exits.min(-1), entries.max(-1), np.nan)
    return distance, -np.sign(steps) * np.eye(3)[entries.argmax(-1)]


ENTER = {
    "sphere": enter_sphere,
    "box": enter_box,
    "plane": lambda origins, steps: enter_box(origins, steps, (0.5, 0, 0.5)),
    "quad": lambda origins, steps: enter_box(origins, steps, (0.5, 0.5, 0)),
}


@dataclass
class Hits:
    """Where nothing is hit, `index` is -1 and the rest is 0."""
    index: np.ndarray
    depth: np.ndarray
    point: np.ndarray
    normal: np.ndarray


def cast(objects, origins, steps):
    index, depth, normal = np.full(origins.shape[:-1], -1), np.full(origins.shape[:-1], np.inf), 0 * origins
    for number, keys in enumerate(objects):
        inverse = np.linalg.inv(matrix_of(keys))[:3, :3]
        with np.errstate(all="ignore"):
            distance, outward = ENTER[keys["shape"]](to_local(keys, origins), steps @ inverse.T + 0 * origins)
        nearer = (distance > 0) & (distance < depth)
        index[nearer], depth[nearer] = number, distance[nearer]
        normal[nearer] = unit(outward[nearer] @ inverse)
    depth[index < 0] = 0
    return Hits(index, depth, (origins + depth[..., None] * steps) * (index >= 0)[..., None], normal)


def trace(scene):
    return cast(scene["objects"], *camera_rays(scene))


def toward(light, points):
    """From each point to a light: the whole way, or one metre of it for a directional light."""
    if light["type"] == "directional":
        return -unit(light["direction"]) + 0 * points
    return light["position"] - points


def is_shadowed(casters, light, hits):
    starts = hits.point + hits.normal * hits.depth[..., None] * 1e-7
    blockers = cast(casters, starts, toward(light, starts))
    reach = np.inf if light["type"] == "directional" else 1
    return (hits.index >= 0) & (blockers.index >= 0) & (blockers.depth < reach)


def facing(light, hits):
    """The cosine of the light's angle of incidence, or 0 from behind."""
    return np.maximum((unit(toward(light, hits.point)) * hits.normal).sum(-1), 0)


def incoming(light, points):
    """The strength of a directional light, a point light, or a spot inside its inner angle."""
    return light.get("intensity", 1) / (toward(light, points) ** 2).sum(-1)


def away_from_edges(*labels, reach=1):
    """The pixels around which no label changes within `reach` pixels."""
    height, width = labels[0].shape[:2]
    steady = np.ones((height, width), bool)
    for label in map(np.atleast_3d, labels):
        padded = np.pad(label, ((reach, reach), (reach, reach), (0, 0)), mode="edge")
        for y, x in np.ndindex(2 * reach + 1, 2 * reach + 1):
            steady &= (padded[y:y + height, x:x + width] == label).all(-1)
    return steady


def faces(scene, hits):
    """A label for each face of each box, and for each other object."""
    is_box = np.array([keys["shape"] == "box" for keys in scene["objects"]])[hits.index]
    return np.dstack([hits.index, hits.normal.round(4) * is_box[..., None]])
