#include "render/resources/meshes.h"

#include <stdlib.h>

#include <cglm/struct.h>

#include "world/vast.h"

enum { INSTANCES_AT_ONCE = 1024 };

// Meshes that last only this frame, and go into the stream after the instances.
typedef struct {
    LIST_OF(MeshBuffer *) meshes;
    size_t size;
} Streamed;

static void release_buffer(void *buffer)
{
    mesh_buffer_delete(*(GLuint *)buffer);
    free(buffer);
}

static GLuint kept_buffer(Cache *cache, const Geometry *geometry)
{
    Digest key = digest_with_text(geometry->key, "vertex buffer");
    GLuint *buffer = cache_find(cache, key);
    if (!buffer) {
        buffer = cache_add(cache, key, allocated(malloc(sizeof *buffer)), mesh_buffer_size(geometry->mesh),
                           release_buffer);
        *buffer = mesh_buffer_create(geometry->mesh);
    }
    return *buffer;
}

static const MeshBuffer *buffer_of(FrameContext *context, const Geometry *geometry, Streamed *streamed)
{
    typedef struct {
        struct {
            const Geometry *geometry;
        } key;
        MeshBuffer buffer;
    } UploadedGeometry;
    UploadedGeometry wanted = {.key = {geometry}};
    MeshBuffer *buffer = &INTERN(context->values, UploadedGeometry, &wanted.key)->buffer;
    if (buffer->mesh)
        return buffer;
    buffer->mesh = geometry->mesh;
    if (geometry->has_key) {
        buffer->buffer = kept_buffer(context->cache, geometry);
    } else {
        *LIST_PUSH(context->arena, &streamed->meshes) = buffer;
        streamed->size += mesh_buffer_size(buffer->mesh);
    }
    return buffer;
}

Instance item_instance(const Item *item, const MeshBuffer *buffer, vec3s eye, vec3s origin)
{
    bool is_in_pieces = buffer->mesh != item->geometry->mesh; // a vast item's, which lie around the eye
    mat4s rows = glms_mat4_transpose(is_in_pieces ? glms_translate_make(eye) : item->matrix);
    for (int axis = 0; axis < 3; axis++)
        rows.col[axis].w =
            (rows.col[axis].w - origin.raw[axis]) + (is_in_pieces ? 0 : item->remainder.raw[axis]);
    return (Instance){.rows = {rows.col[0], rows.col[1], rows.col[2]},
                      .color = item->color,
                      .texture_offset = item->texture_offset,
                      .id = (float)item->owner->id,
                      .number = (float)(item->index + 1) * (item->ignores_fog_of_war ? -1.0f : 1.0f)};
}

void meshes_place(Gpu *gpu, Arena *arena, const World *world, const MeshBuffer *const *buffers, vec3s origin)
{
    ItemList items = world->items;
    Instance *chunk = ARENA_NEW(arena, Instance, MIN(items.count, INSTANCES_AT_ONCE));
    for (size_t first = 0; first < items.count; first += INSTANCES_AT_ONCE) {
        size_t count = MIN(items.count - first, INSTANCES_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            chunk[i] =
                item_instance(&items.items[first + i], buffers[first + i], world->view.position, origin);
        stream_write_instances(gpu, first, chunk, count);
    }
}

const MeshBuffer *const *meshes_upload(Gpu *gpu, FrameContext *context, const World *world)
{
    ItemList items = world->items;
    const MeshBuffer **buffers = ARENA_NEW(context->arena, const MeshBuffer *, items.count);
    Streamed streamed = {0};
    const Geometry *last = NULL;
    size_t triangles_to_cut = VAST_TRIANGLES_A_FRAME;
    for (size_t i = 0; i < items.count; i++) {
        const Mesh *pieces =
            vast_item_pieces(&items.items[i], &world->view, &triangles_to_cut, context->arena);
        const Geometry *geometry =
            pieces ? geometry_of_mesh(context->arena, pieces) : items.items[i].geometry;
        buffers[i] = i > 0 && geometry == last ? buffers[i - 1] : buffer_of(context, geometry, &streamed);
        last = geometry;
    }
    stream_start(gpu, items.count, streamed.size);
    meshes_place(gpu, context->arena, world, buffers, world->view.position);
    size_t start = items.count * sizeof(Instance);
    for (size_t i = 0; i < streamed.meshes.count; i++) {
        MeshBuffer *buffer = streamed.meshes.items[i];
        *buffer = stream_write_mesh(gpu, buffer->mesh, start);
        start += mesh_buffer_size(buffer->mesh);
    }
    return buffers;
}
