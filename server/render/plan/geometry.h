// Meshes on their way to the GPU.
#pragma once

#include "render/context.h"
#include "scene/scene.h"

// The locations in shaders/surface/surface.vert.
typedef enum {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_UV,
    MESH_ATTRIBUTES = ATTRIBUTE_UV + MESH_UV_SETS,
} Attribute;

typedef struct {
    const Mesh *mesh; // NULL for a shape whose detail is not chosen yet
    bool is_shape;
    Shape shape;
    bool is_kept; // under `key`; otherwise it is sent again for each frame
    Digest key;

    // Once uploaded:
    GLuint buffer;
    size_t start; // in the buffer
} Geometry;

// A shape at one level of detail. It lasts for the frame.
Geometry *geometry_of_shape(RenderContext *context, Shape shape, int detail);

// An inline mesh, with its indices filled in and its colours made linear.
Geometry *geometry_of_inline_mesh(Arena *arena, const SceneMesh *source);

// The bytes that it takes in a buffer.
size_t geometry_size(const Geometry *geometry);

// Geometry that is not kept goes into `stream`, at its `start`.
void geometry_upload(RenderContext *context, Geometry *geometry, GLuint stream);

// Points the bound vertex array at it, and returns the offset of its indices.
size_t geometry_bind(const Geometry *geometry);
