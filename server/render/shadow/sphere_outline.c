#include "render/shadow/sphere_outline.h"

#include <stdlib.h>

#include <cglm/struct.h>

enum { LEAST_TRIANGLES = 400 };

// A vertex as the map sees it.
typedef struct {
    vec2s place;
    uint32_t index;
} Corner;

typedef LIST_OF(Corner) Corners;

static bool shows_through(const Item *item)
{
    return !item->material->depth_test || item->material->has_stencil;
}

bool may_see_into_spheres(const World *world)
{
    return items_any(world->items, shows_through);
}

static int from_the_left(const void *a, const void *b)
{
    vec2s first = ((const Corner *)a)->place, second = ((const Corner *)b)->place;
    return first.x != second.x ? (first.x > second.x) - (first.x < second.x)
                               : (first.y > second.y) - (first.y < second.y);
}

// The outline keeps within an edge's length of the great circle that faces the light.
static Corners near_outline(const Item *item, const View *map, Arena *arena)
{
    const Mesh *mesh = item->geometry->mesh;
    mat3s axes = glms_mat4_pick3(item->matrix), rows = glms_mat3_transpose(axes);
    vec3s right = glms_mat3_mulv(rows, map->right), up = glms_mat3_mulv(rows, map->up);
    vec3s along_light = glms_vec3_normalize(glms_vec3_cross(right, up));
    float edge = GLM_PIf / sqrtf((float)mesh->index_count / 3);
    Corners corners = {0};
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vec3s vertex = ((const vec3s *)mesh->positions)[i];
        if (fabsf(glms_vec3_dot(vertex, along_light)) < 0.8f * edge)
            *LIST_PUSH(arena, &corners) =
                (Corner){{{glms_vec3_dot(vertex, right), glms_vec3_dot(vertex, up)}}, i};
    }
    return corners;
}

static bool turns_left(Corner a, Corner b, Corner c)
{
    return glms_vec2_cross(glms_vec2_sub(b.place, a.place), glms_vec2_sub(c.place, a.place)) > 0;
}

// Andrew's monotone chain: along the bottom, and back along the top.
static Corners convex_hull(Corners corners, Arena *arena)
{
    qsort(corners.items, corners.count, sizeof *corners.items, from_the_left);
    Corner *hull = ARENA_NEW(arena, Corner, 2 * corners.count);
    size_t count = 0, settled = 1, last = corners.count - 1;
    for (size_t i = 0; i <= 2 * last; i++) {
        Corner next = corners.items[i <= last ? i : 2 * last - i];
        settled = i == last + 1 ? count : settled;
        while (count > settled && !turns_left(hull[count - 2], hull[count - 1], next))
            count--;
        hull[count++] = next;
    }
    return (Corners){hull, count - 1}; // it has come back to the first
}

// The near plane opens a sphere that it cuts.
static bool is_closed_sphere(const Item *item, const View *view)
{
    const ItemMaterial *material = item->material;
    return item->geometry->is_shape && item->geometry->shape == SHAPE_SPHERE && material->is_plain_opaque &&
           material->pbr.alpha_mode == ALPHA_OPAQUE && !material->has_dissolve &&
           !material->pbr.double_sided && view_depth_range(view, item->bounds).x > view->near;
}

IndexList sphere_outline(const World *world, const Item *item, const View *map, Arena *arena)
{
    IndexList indices = {0};
    if (!is_closed_sphere(item, &world->view) || item->geometry->mesh->index_count < 3 * LEAST_TRIANGLES)
        return indices;
    Corners corners = near_outline(item, map, arena);
    Corners hull = corners.count ? convex_hull(corners, arena) : corners;
    // Every other corner is cut off, again and again. A fan's long slivers would be slow to draw.
    for (size_t step = 1; 2 * step < hull.count; step *= 2) {
        for (size_t i = 0; i + step < hull.count; i += 2 * step) {
            const size_t ends[] = {i + step, i + 2 * step < hull.count ? i + 2 * step : 0};
            *LIST_PUSH(arena, &indices) = hull.items[i].index;
            *LIST_PUSH(arena, &indices) = hull.items[ends[item->is_mirrored]].index;
            *LIST_PUSH(arena, &indices) = hull.items[ends[!item->is_mirrored]].index;
        }
    }
    return indices;
}
