// An item's mesh, with what is known of its form. Items with the same geometry have the same pointer.
#pragma once

#include "model/mesh.h"
#include "scene/scene.h"
#include "world/context.h"

typedef struct Geometry {
    const Mesh *mesh; // NULL for a shape whose detail is not chosen yet
    Bounds bounds;
    bool has_key; // the mesh's content has a name, under which copies of it can be kept between frames
    Digest key;

    // Of a built-in shape. Nothing is known of other meshes.
    bool is_shape;
    Shape shape;
    bool is_flat;   // it lies in one plane
    bool is_solid;  // it is closed, so its back faces are never the first thing that a ray meets
    bool is_convex; // it cannot shade itself, and a ray meets its front once

    // What gets another mesh once the camera is placed.
    const struct Geometry *sprite; // what it shows the camera
    const SceneLine *line;
    const struct HeightField *height_field;
} Geometry;

// A shape at one of its levels of detail, or with a `detail` of -1, at none yet.
const Geometry *geometry_of_shape(FrameContext *context, Shape shape, int detail);

// A mesh whose content `key` names, and which lasts for the frame.
const Geometry *geometry_of_kept_mesh(FrameContext *context, const Mesh *mesh, Digest key);

// A mesh that was made for this frame alone.
const Geometry *geometry_of_mesh(Arena *arena, const Mesh *mesh);

// The same for an inline mesh, with its indices filled in and its colours made linear.
const Geometry *geometry_of_inline_mesh(Arena *arena, const SceneMesh *source);
