#include "render/shadow/casters.h"

#include <cglm/struct.h>

#include "render/plan/shapes.h"
#include "render/surface/draw.h"
#include "render/surface/surface_program.h"

#define SOLID_PUSH_PIXELS 2.5f

bool item_casts_shadow(const Item *item)
{
    const Surface *surface = item->surface;
    bool is_invisible = surface->material.alpha_mode == ALPHA_BLEND && item->color.w == 0;
    return surface->cast_shadow && !is_invisible && item->geometry->mesh->topology == TOPOLOGY_TRIANGLES;
}

bool item_receives_shadow(const Item *item)
{
    const Surface *surface = item->surface;
    bool shows_light =
        surface_is_lit(surface) || surface->type == MATERIAL_SHADOW_CATCHER || item->has_decals;
    return item->is_in_view && surface->receive_shadow && surface->color_write && shows_light;
}

// A convex shape that shows only its outside cannot shade itself.
static bool cannot_shade_itself(const Item *item)
{
    if (!item->geometry->is_shape || item->geometry->shape == SHAPE_TORUS)
        return false;
    return shape_is_flat(item->geometry->shape) || !item->surface->material.double_sided;
}

// Whether all of `receiver` is on the lit side of one of the faces of the cube around `ground`.
static bool is_in_front(const Item *receiver, const Item *ground, const Light *light)
{
    const vec4s *columns = ground->matrix.col;
    vec3s toward_light = light->type == LIGHT_DIRECTIONAL
                             ? glms_vec3_negate(light->direction)
                             : glms_vec3_sub(light->position, glms_vec3(columns[3]));
    float tolerance = 1e-4f * glms_vec3_max(bounds_size(receiver->bounds));
    for (int axis = 0; axis < 3; axis++) {
        vec3s normal = glms_vec3_normalize(
            glms_vec3_cross(glms_vec3(columns[(axis + 1) % 3]), glms_vec3(columns[(axis + 2) % 3])));
        normal = glms_vec3_dot(normal, toward_light) < 0 ? glms_vec3_negate(normal) : normal;
        float face = item_reach(ground, normal);
        bool is_lit = light->type == LIGHT_DIRECTIONAL || glms_vec3_dot(normal, light->position) > face;
        vec3s inward = glms_vec3_negate(normal);
        float lowest = -(receiver->geometry->is_shape ? item_reach(receiver, inward)
                                                      : bounds_reach(receiver->bounds, inward));
        if (is_lit && glms_vec3_norm2(normal) > 0 && lowest >= face - tolerance)
            return true;
    }
    return false;
}

static Bounds bounds_along(const Item *item, const mat4s *axes)
{
    mat4s matrix = glms_mat4_mul(*axes, item->matrix);
    return bounds_transform(item->geometry->mesh->bounds, &matrix);
}

// The part of a ground that shades something.
static Bounds shading_part(ItemList items, const Item *ground, const Light *light, const mat4s *axes)
{
    Bounds shaded = BOUNDS_EMPTY, whole = bounds_along(ground, axes);
    for (const Item *item = items.items; item < items.items + items.count; item++)
        if (item != ground && item_receives_shadow(item) && !is_in_front(item, ground, light))
            shaded = bounds_union(shaded, bounds_along(item, axes));
    if (bounds_is_empty(shaded))
        return shaded;
    // What shades a receiver lies between it and the light.
    if (light->type == LIGHT_DIRECTIONAL)
        shaded.min.z = -INFINITY;
    else
        shaded = bounds_with_point(shaded, glms_mat4_mulv3(*axes, light->position, 1));
    return bounds_intersection(shaded, whole);
}

static float diagonal(const Item *item)
{
    return item ? glms_vec3_norm2(bounds_size(item->bounds)) : -1;
}

static void keep_if_among_largest(const Item *item, const Item **largest)
{
    size_t smallest = 0;
    for (size_t i = 1; i < MOST_GROUNDS; i++)
        smallest = diagonal(largest[i]) < diagonal(largest[smallest]) ? i : smallest;
    if (diagonal(item) > diagonal(largest[smallest]))
        largest[smallest] = item;
}

static bool is_among(const Item *item, const Item *const *grounds)
{
    for (size_t i = 0; i < MOST_GROUNDS; i++)
        if (grounds[i] == item)
            return true;
    return false;
}

Casters casters_find(ItemList items, const Light *light, const mat4s *axes)
{
    const Item *grounds[MOST_GROUNDS] = {0}, *end = items.items + items.count;
    for (const Item *item = items.items; item < end; item++)
        if (item_casts_shadow(item) && cannot_shade_itself(item))
            keep_if_among_largest(item, grounds);
    Casters casters = {.bounds = BOUNDS_EMPTY};
    for (const Item *item = items.items; item < end; item++)
        if (item_casts_shadow(item) && !is_among(item, grounds))
            casters.bounds = bounds_union(casters.bounds, bounds_along(item, axes));
    for (size_t i = 0; i < MOST_GROUNDS; i++) {
        Bounds part = grounds[i] ? shading_part(items, grounds[i], light, axes) : BOUNDS_EMPTY;
        casters.bounds = bounds_union(casters.bounds, part);
        casters.idle[i] = bounds_is_empty(part) ? grounds[i] : NULL;
    }
    return casters;
}

enum { NO_CASTER, OPEN_CASTER, SOLID_CASTER };

static int variant_of_caster(const ItemPass *pass, const Item *item)
{
    const Casters *casters = pass->data;
    if (!item_casts_shadow(item) || (casters && is_among(item, casters->idle)))
        return NO_CASTER;
    return item->geometry->is_shape && !shape_is_flat(item->geometry->shape) ? SOLID_CASTER : OPEN_CASTER;
}

// Faces are pushed away from the light by a texel's slope, so that they do not shade themselves. A solid can
// hide a longer push inside it, which keeps it from shading the floor at its lit foot.
static void use_caster(const ItemPass *pass, const Item *item, int variant)
{
    const View *eye = &pass->frame->view, *map = pass->view;
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 2);
    float pixel = view_pixel_size(eye, glms_vec3_distance(eye->position, eye->target));
    vec4s light = map->orthographic ? glms_vec4(glms_vec3_negate(map->forward), 0)
                                    : glms_vec4(glms_vec3_sub(map->position, eye->position), 1);
    surface_use_caster(pass->frame, item, light, variant == SOLID_CASTER ? SOLID_PUSH_PIXELS * pixel : 0);
}

void casters_draw(Frame *frame, const View *view, const Casters *casters)
{
    draw_upload(frame);
    ItemPass pass = {.frame = frame,
                     .view = view,
                     .is_shadow_map = true,
                     .data = casters,
                     .variant = variant_of_caster,
                     .use = use_caster};
    draw_items(&pass, 0, frame->plan->items.count);
}
