#include "world/geometry.h"

#include <stdlib.h>

#include "world/shapes.h"

typedef struct {
    Mesh mesh;
    Arena arena;
} KeptShape;

static void release_shape(void *value)
{
    KeptShape *kept = value;
    arena_free(&kept->arena);
    free(kept);
}

static const Mesh *kept_shape(Cache *cache, Digest key, Shape shape, int detail)
{
    KeptShape *kept = cache_find(cache, key);
    if (!kept) {
        kept = allocated(calloc(1, sizeof *kept));
        kept->mesh = shape_mesh(shape, detail, &kept->arena);
        cache_add(cache, key, kept, kept->arena.size, release_shape);
    }
    return &kept->mesh;
}

const Geometry *geometry_of_shape(FrameContext *context, Shape shape, int detail)
{
    typedef struct {
        int key[2];
        Geometry geometry;
    } ShapeInFrame;
    const int which[] = {shape, detail};
    Geometry *geometry = &INTERN(context->values, ShapeInFrame, &which)->geometry;
    if (geometry->is_shape)
        return geometry;
    bool is_flat = shape == SHAPE_PLANE || shape == SHAPE_QUAD;
    *geometry = (Geometry){.bounds = shape_bounds(shape),
                           .has_key = true,
                           .key = digest_with(digest_of("shape", sizeof "shape"), which, sizeof which),
                           .is_shape = true,
                           .shape = shape,
                           .is_flat = is_flat,
                           .is_solid = !is_flat,
                           .is_convex = shape != SHAPE_TORUS};
    if (shape == SHAPE_SPRITE)
        geometry->sprite = geometry_of_shape(context, SHAPE_QUAD, -1);
    if (detail >= 0)
        geometry->mesh = kept_shape(context->cache, geometry->key, shape, detail);
    return geometry;
}

const Geometry *geometry_of_kept_mesh(FrameContext *context, const Mesh *mesh, Digest key)
{
    typedef struct {
        Digest key;
        Geometry geometry;
    } MeshInFrame;
    Geometry *geometry = &INTERN(context->values, MeshInFrame, &key)->geometry;
    *geometry = (Geometry){.mesh = mesh, .bounds = mesh->bounds, .has_key = true, .key = key};
    return geometry;
}

const Geometry *geometry_of_mesh(Arena *arena, const Mesh *mesh)
{
    return arena_copy(arena, &(Geometry){.mesh = mesh, .bounds = mesh->bounds}, sizeof(Geometry));
}

static const float *linear_colors(Arena *arena, NumberList colors, size_t vertex_count)
{
    size_t channels = colors.count / vertex_count;
    vec4s *linear = ARENA_NEW(arena, vec4s, vertex_count);
    for (size_t i = 0; i < vertex_count; i++) {
        const float *color = colors.items + i * channels;
        linear[i] = color_linear((Color){color[0], color[1], color[2], channels == 4 ? color[3] : 1});
    }
    return (const float *)linear;
}

const Geometry *geometry_of_inline_mesh(Arena *arena, const SceneMesh *source)
{
    size_t vertex_count = source->positions.count / 3;
    Mesh *mesh = ARENA_NEW(arena, Mesh, 1);
    *mesh = (Mesh){
        .vertex_count = vertex_count,
        .index_count = source->indices.count,
        .indices = source->indices.items,
        .positions = source->positions.items,
        .normals = source->normals.count ? source->normals.items : NULL,
        .uvs = {source->uvs.count ? source->uvs.items : NULL},
        .colors =
            source->colors.count && vertex_count ? linear_colors(arena, source->colors, vertex_count) : NULL,
        .bounds = bounds_of_points(source->positions.items, vertex_count),
    };
    if (!GIVEN(source, indices)) {
        uint32_t *indices = ARENA_NEW(arena, uint32_t, vertex_count);
        for (size_t i = 0; i < vertex_count; i++)
            indices[i] = (uint32_t)i;
        mesh->indices = indices;
        mesh->index_count = vertex_count;
    }
    return geometry_of_mesh(arena, mesh);
}
