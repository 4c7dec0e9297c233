// Meshes and their instances in vertex buffers, at the locations that shaders/surface/surface.vert names.
#pragma once

#include "gpu/gpu.h"
#include "model/mesh.h"

// A mesh lies in a buffer as one array after another, with the indices last.
typedef struct {
    const Mesh *mesh;
    GLuint buffer;
    size_t start;
} MeshBuffer;

// What differs between the copies in one draw.
typedef struct {
    vec4s rows[3]; // of the matrix
    vec4s color;
    vec2s texture_offset;
    float id;
    float number; // 1 + the item's index; negative if the fog of war leaves it alone
} Instance;

size_t mesh_buffer_size(const Mesh *mesh);

// A buffer for one mesh that outlasts the frame.
GLuint mesh_buffer_create(const Mesh *mesh);
void mesh_buffer_delete(GLuint buffer);

// The stream is the one buffer for what lasts a frame: the instances, and then `mesh_bytes` of meshes.
void stream_start(Gpu *gpu, size_t instance_count, size_t mesh_bytes);
void stream_write_instances(const Gpu *gpu, size_t first, const Instance *instances, size_t count);
MeshBuffer stream_write_mesh(const Gpu *gpu, const Mesh *mesh, size_t start);

// Between these two, a frame within a frame has a stream of its own.
Stream stream_set_aside(Gpu *gpu);
void stream_take_back(Gpu *gpu, Stream outer);

// Points the vertex array at a mesh and at the stream's instances, and returns the offset of the indices.
size_t mesh_buffer_bind(const Gpu *gpu, const MeshBuffer *mesh, size_t first_instance);
