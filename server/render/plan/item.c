#include "render/plan/plan.h"

#include <string.h>

#include <cglm/struct/vec3.h>

#include "render/plan/shapes.h"

bool item_is_named(const Item *item, StringList names)
{
    for (const ObjectNode *node = item->node; node; node = node->parent)
        for (size_t i = 0; node->object->name && i < names.count; i++)
            if (strcmp(node->object->name, names.items[i]) == 0)
                return true;
    return names.count == 0;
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
    float reach =
        geometry->is_shape ? shape_reach(geometry->shape, local) : mesh_reach(geometry->mesh, local);
    return reach + glms_vec3_dot(glms_vec3(item->matrix.col[3]), direction);
}

bool item_needs_marking(ItemList items, size_t index)
{
    const Item *item = &items.items[index];
    if (item->surface->type != MATERIAL_SHADOW_CATCHER)
        return false;
    bool has_company = (index > 0 && item[-1].surface->type == MATERIAL_SHADOW_CATCHER) ||
                       (index + 1 < items.count && item[1].surface->type == MATERIAL_SHADOW_CATCHER);
    return has_company || item->surface->stencil || !item->geometry->is_shape ||
           !shape_is_flat(item->geometry->shape);
}
