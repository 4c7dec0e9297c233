#include "world/item.h"

#include <cglm/struct/vec3.h>

#include "world/shapes.h"
#include "world/sprites.h"

const Owner *owner_within(const Owner *outer, const char *name, const int *id, Arena *arena)
{
    if (!name && !id)
        return outer;
    Owner *owner = arena_copy(arena, outer, sizeof *outer);
    owner->parent = outer;
    owner->name = name;
    owner->id = id ? *id : outer->id;
    owner->has_own_id = id;
    return owner;
}

static float mesh_reach(const Mesh *mesh, vec3s direction)
{
    int zeros = (direction.x == 0) + (direction.y == 0) + (direction.z == 0);
    if (zeros >= 2)
        return bounds_reach(mesh->bounds, direction);
    float reach = -INFINITY;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *point = mesh->positions + i * 3;
        float along = point[0] * direction.x + point[1] * direction.y + point[2] * direction.z;
        reach = MAX(reach, along);
    }
    return reach;
}

float item_reach(const Item *item, vec3s direction)
{
    vec3s local;
    for (int axis = 0; axis < 3; axis++)
        local.raw[axis] = glms_vec3_dot(glms_vec3(item->matrix.col[axis]), direction);
    const Geometry *geometry = item->geometry;
    float reach = item_is_unturned_sprite(item) ? sprite_radius(item) * glms_vec3_norm(direction)
                  : geometry->is_shape          ? shape_reach(geometry->shape, local)
                                                : mesh_reach(geometry->mesh, local);
    return reach + glms_vec3_dot(glms_vec3(item->matrix.col[3]), direction);
}

vec3s item_flat_normal(const Item *item)
{
    const vec4s *axes = item->matrix.col;
    vec3s across = glms_vec3_normalize(glms_vec3(axes[item->geometry->shape == SHAPE_PLANE ? 2 : 1]));
    return glms_vec3_normalize(glms_vec3_cross(glms_vec3_normalize(glms_vec3(axes[0])), across));
}

bool item_is_glass(const Item *item)
{
    return item->material->is_glass;
}

bool item_is_catcher(const Item *item)
{
    return item->material->is_catcher;
}

bool item_shows_shadows(const Item *item)
{
    const ItemMaterial *material = item->material;
    return material->receive_shadow && material->color_write &&
           (material->is_lit || material->is_catcher || item->has_decals);
}

Bounds items_bounds(ItemList items)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < items.count; i++)
        bounds = bounds_union(bounds, items.items[i].bounds);
    return bounds;
}

Bounds catcher_bounds(ItemList items)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i].material->is_catcher)
            bounds = bounds_union(bounds, items.items[i].bounds);
    return bounds;
}

bool items_any(ItemList items, bool (*matches)(const Item *item))
{
    for (size_t i = 0; i < items.count; i++)
        if (matches(&items.items[i]))
            return true;
    return false;
}
