// The world's items in vertex buffers. Positions are relative to the eye, so that a scene far from the origin
// is drawn as precisely as one on it.
#pragma once

#include "gpu/mesh_buffer.h"
#include "world/world.h"

// Where the mesh that meshes_upload() gave an item is placed.
Instance item_instance(const Item *item, const MeshBuffer *buffer, vec3s eye, vec3s origin);

// Later draws get the items' positions from `origin`. meshes_upload() leaves that at the eye.
void meshes_place(Gpu *gpu, Arena *arena, const World *world, const MeshBuffer *const *buffers, vec3s origin);

// Item i is instance i of the stream. Returns each item's mesh; items that share one have the same pointer.
const MeshBuffer *const *meshes_upload(Gpu *gpu, FrameContext *context, const World *world);
