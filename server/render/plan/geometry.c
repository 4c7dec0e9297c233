#include "render/plan/geometry.h"

#include <stdlib.h>

#include "render/plan/shapes.h"

// A mesh lies in a buffer as one array after another, with the indices last.
typedef struct {
    const float *data;
    int components;
} VertexArray;

typedef struct {
    Mesh mesh;
    Arena arena;
} KeptShape;

static VertexArray vertex_array(const Mesh *mesh, Attribute attribute)
{
    const VertexArray named[] = {
        {mesh->positions, 3}, {mesh->normals, 3}, {mesh->tangents, 4}, {mesh->colors, 4}};
    return attribute < ATTRIBUTE_UV ? named[attribute]
                                    : (VertexArray){mesh->uvs[attribute - ATTRIBUTE_UV], 2};
}

static size_t array_size(const Mesh *mesh, VertexArray array)
{
    return array.data ? mesh->vertex_count * array.components * sizeof(float) : 0;
}

size_t geometry_size(const Geometry *geometry)
{
    const Mesh *mesh = geometry->mesh;
    size_t size = mesh->index_count * sizeof *mesh->indices;
    for (Attribute attribute = 0; attribute < MESH_ATTRIBUTES; attribute++)
        size += array_size(mesh, vertex_array(mesh, attribute));
    return size;
}

static void release_shape(void *value)
{
    KeptShape *kept = value;
    arena_free(&kept->arena);
    free(kept);
}

Geometry *geometry_of_shape(RenderContext *context, Shape shape, int detail)
{
    const int which[] = {shape, detail};
    Digest key = digest_with(digest_of("shape", sizeof "shape"), which, sizeof which);
    KeptShape *kept = cache_find(context->cache, key);
    if (!kept) {
        kept = allocated(calloc(1, sizeof *kept));
        kept->mesh = shape_mesh(shape, detail, &kept->arena);
        cache_add(context->cache, key, kept, kept->arena.size, release_shape);
    }
    Geometry *geometry = ARENA_NEW(context->arena, Geometry, 1);
    *geometry =
        (Geometry){.mesh = &kept->mesh, .is_shape = true, .shape = shape, .is_kept = true, .key = key};
    return geometry;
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

Geometry *geometry_of_inline_mesh(Arena *arena, const SceneMesh *source)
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
    Geometry *geometry = ARENA_NEW(arena, Geometry, 1);
    geometry->mesh = mesh;
    return geometry;
}

static void write_mesh(const Mesh *mesh, size_t offset)
{
    for (Attribute attribute = 0; attribute < MESH_ATTRIBUTES; attribute++) {
        VertexArray array = vertex_array(mesh, attribute);
        if (array.data)
            glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)array_size(mesh, array),
                            array.data);
        offset += array_size(mesh, array);
    }
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset,
                    (GLsizeiptr)(mesh->index_count * sizeof *mesh->indices), mesh->indices);
}

static void release_buffer(void *buffer)
{
    glDeleteBuffers(1, buffer);
    free(buffer);
}

void geometry_upload(RenderContext *context, Geometry *geometry, GLuint stream)
{
    if (!geometry->is_kept) {
        geometry->buffer = stream;
        glBindBuffer(GL_ARRAY_BUFFER, stream);
        write_mesh(geometry->mesh, geometry->start);
        return;
    }
    Digest key = digest_with_text(geometry->key, "vertex buffer");
    GLuint *buffer = cache_find(context->cache, key);
    if (!buffer) {
        size_t size = geometry_size(geometry);
        buffer = cache_add(context->cache, key, allocated(malloc(sizeof *buffer)), size, release_buffer);
        glGenBuffers(1, buffer);
        glBindBuffer(GL_ARRAY_BUFFER, *buffer);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL, GL_STATIC_DRAW);
        write_mesh(geometry->mesh, 0);
    }
    geometry->buffer = *buffer;
}

size_t geometry_bind(const Geometry *geometry)
{
    size_t offset = geometry->start;
    for (Attribute attribute = 0; attribute < MESH_ATTRIBUTES; attribute++) {
        VertexArray array = vertex_array(geometry->mesh, attribute);
        if (!array.data) {
            glDisableVertexAttribArray(attribute);
            continue;
        }
        glEnableVertexAttribArray(attribute);
        glVertexAttribFormat(attribute, array.components, GL_FLOAT, GL_FALSE, 0);
        glBindVertexBuffer(attribute, geometry->buffer, (GLintptr)offset,
                           array.components * (GLsizei)sizeof(float));
        offset += array_size(geometry->mesh, array);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->buffer);
    return offset;
}
