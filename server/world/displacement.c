#include "world/displacement.h"

#include <string.h>

#include <cglm/struct.h>
#include <meshoptimizer.h>

#include "world/subdivision.h"

enum { FLAT_SEGMENTS = 128, SOLID_SEGMENTS = 32 };

// Gives one number to the vertices that have one place and, if there are `normals`, one normal.
static uint32_t *number_alike(const Mesh *mesh, const vec3s *normals, Arena *arena)
{
    uint32_t *same = ARENA_NEW(arena, uint32_t, mesh->vertex_count);
    const struct meshopt_Stream streams[] = {{mesh->positions, sizeof(vec3s), sizeof(vec3s)},
                                             {normals, sizeof(vec3s), sizeof(vec3s)}};
    meshopt_generateVertexRemapMulti(same, mesh->indices, mesh->index_count - mesh->index_count % 3,
                                     mesh->vertex_count, streams, normals ? 2 : 1);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        same[i] = same[i] == UINT32_MAX ? 0 : same[i]; // no triangle has it
    return same;
}

// The sums of the faces' normals around each vertex. Vertices that `same` gives one number share theirs.
static vec3s *face_sums(const Mesh *mesh, const vec3s *positions, const uint32_t *same, Arena *arena)
{
    vec3s *sums = ARENA_NEW(arena, vec3s, mesh->vertex_count);
    for (const uint32_t *corners = mesh->indices; corners + 2 < mesh->indices + mesh->index_count;
         corners += 3) {
        vec3s normal = glms_vec3_cross(glms_vec3_sub(positions[corners[1]], positions[corners[0]]),
                                       glms_vec3_sub(positions[corners[2]], positions[corners[0]]));
        for (int i = 0; i < 3; i++)
            sums[same[corners[i]]] = glms_vec3_add(sums[same[corners[i]]], normal);
    }
    return sums;
}

static vec3s unit(vec3s vector)
{
    return glms_vec3_normalize(glms_vec3_divs(vector, MAX(glms_vec3_max(glms_vec3_abs(vector)), FLT_MIN)));
}

// Each normal turns as the faces around it have. Vertices with one place and one normal, as along a texture's
// seam, turn together, and a hard edge stays hard.
static void turn_normals(const Mesh *mesh, const vec3s *moved, vec3s *normals)
{
    Arena scratch = {0};
    const uint32_t *same = number_alike(mesh, normals, &scratch);
    const vec3s *before = face_sums(mesh, (const vec3s *)mesh->positions, same, &scratch),
                *after = face_sums(mesh, moved, same, &scratch);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float side = glms_vec3_dot(before[same[i]], normals[i]) < 0 ? -1 : 1;
        vec3s change = glms_vec3_sub(unit(after[same[i]]), unit(before[same[i]]));
        normals[i] = unit(glms_vec3_muladds(change, side, normals[i]));
    }
    arena_free(&scratch);
}

// A copy in the object's space, whose normals may be changed.
static Mesh transformed(const Mesh *source, const mat4s *matrix, Arena *arena)
{
    Mesh mesh = *source;
    size_t count = mesh.vertex_count;
    vec3s x = glms_vec3(matrix->col[0]), y = glms_vec3(matrix->col[1]), z = glms_vec3(matrix->col[2]);
    mat3s cofactors = {.col = {glms_vec3_cross(y, z), glms_vec3_cross(z, x), glms_vec3_cross(x, y)}};
    float handedness = glms_vec3_dot(x, cofactors.col[0]) < 0 ? -1 : 1;
    vec3s *positions = ARENA_NEW(arena, vec3s, count),
          *normals = mesh.normals ? ARENA_NEW(arena, vec3s, count) : NULL;
    vec4s *tangents = mesh.tangents ? ARENA_NEW(arena, vec4s, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        positions[i] = glms_mat4_mulv3(*matrix, ((const vec3s *)source->positions)[i], 1);
        if (normals)
            normals[i] = glms_vec3_scale(unit(glms_mat3_mulv(cofactors, ((const vec3s *)source->normals)[i])),
                                         handedness);
        if (tangents)
            tangents[i] =
                glms_vec4(unit(glms_mat4_mulv3(*matrix, *(const vec3s *)(source->tangents + 4 * i), 0)),
                          source->tangents[4 * i + 3] * handedness);
    }
    if (handedness < 0 && mesh.topology == TOPOLOGY_TRIANGLES) {
        uint32_t *indices = ARENA_NEW(arena, uint32_t, mesh.index_count);
        for (size_t i = 0; i < mesh.index_count; i++)
            indices[i] = source->indices[i - i % 3 + 2 - i % 3];
        mesh.indices = indices;
    }
    mesh.positions = (const float *)positions;
    mesh.normals = (const float *)normals;
    mesh.tangents = (const float *)tangents;
    return mesh;
}

// A flat-shaded mesh has no normals for the hook to push along, so it is given those of a smooth one.
static const float *smooth_normals(const Mesh *mesh, Arena *arena)
{
    const uint32_t *same = number_alike(mesh, NULL, arena);
    const vec3s *sums = face_sums(mesh, (const vec3s *)mesh->positions, same, arena);
    vec3s *normals = ARENA_NEW(arena, vec3s, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        normals[i] = unit(sums[same[i]]);
    return (const float *)normals;
}

static void keep_finite(const Mesh *mesh, vec3s *moved, Place place)
{
    bool has_lost_any = false;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (!isfinite(moved[i].x + moved[i].y + moved[i].z)) {
            moved[i] = ((const vec3s *)mesh->positions)[i];
            has_lost_any = true;
        }
    }
    if (has_lost_any)
        place_warn((Place){.problem = place.problem, .subject = place.pointer},
                   "\"displace\" gave NaN or infinity; those vertices stay where they were");
}

static const Mesh *displace(FrameContext *context, const Mesh *source, const mat4s *matrix,
                            const MaterialHooks *hooks)
{
    Arena scratch = {0};
    Mesh mesh = transformed(source, matrix, context->arena), seen_by_hook = mesh;
    bool has_area = mesh.topology == TOPOLOGY_TRIANGLES;
    if (!mesh.normals && has_area)
        seen_by_hook.normals = smooth_normals(&mesh, &scratch);
    vec3s *moved = ARENA_NEW(context->arena, vec3s, mesh.vertex_count);
    bool is_moved = context->displace(context, hooks, &seen_by_hook, moved);
    arena_free(&scratch);
    if (!is_moved)
        return NULL;
    keep_finite(&mesh, moved, hooks->place);
    if (mesh.normals && has_area)
        turn_normals(&mesh, moved, (vec3s *)mesh.normals);
    mesh.positions = (const float *)moved;
    mesh.bounds = bounds_of_points(mesh.positions, mesh.vertex_count);
    return arena_copy(context->arena, &mesh, sizeof mesh);
}

// A line is still stroked along its moved points, and a sprite still turns to the camera.
static const Geometry *with_mesh(const Geometry *geometry, const Mesh *mesh, Arena *arena)
{
    Geometry moved = {.mesh = mesh,
                      .bounds = mesh->bounds,
                      .line = geometry->line,
                      .sprite = geometry->sprite ? geometry_of_mesh(arena, mesh) : NULL};
    return arena_copy(arena, &moved, sizeof moved);
}

const Geometry *geometry_displaced(FrameContext *context, const Geometry *geometry, const mat4s *matrix,
                                   const MaterialHooks *hooks)
{
    typedef struct {
        struct {
            mat4s matrix;
            const Geometry *geometry;
            const MaterialHooks *hooks;
        } key;
        const Geometry *displaced;
    } Displacement;
    Displacement wanted = {.key = {*matrix, geometry, hooks}};
    Displacement *known = INTERN(context->values, Displacement, &wanted.key);
    if (known->displaced)
        return known->displaced;
    const Geometry *form = geometry->sprite ? geometry->sprite : geometry;
    int segments = hooks->segments ? hooks->segments : form->is_flat ? FLAT_SEGMENTS : SOLID_SEGMENTS;
    const Mesh *mesh = form->is_shape ? subdivided_shape(context->cache, form->shape, segments) : form->mesh;
    if (mesh->vertex_count == 0)
        return geometry;
    const Mesh *moved = displace(context, mesh, matrix, hooks);
    known->displaced = moved ? with_mesh(geometry, moved, context->arena) : NULL;
    return known->displaced;
}
