#include "render/shadow/casters.h"

#include <cglm/struct.h>

#include "render/shadow/sphere_outline.h"

#define SOLID_PUSH_PIXELS 2.5f
#define VAST_SHEET 500 // in distances from the eye to what it looks at

bool item_receives_shadow(const Item *item)
{
    return item->is_in_view && item_shows_shadows(item);
}

// Such a sheet would stretch the map's depth too far for small casters. A smaller flat mesh stays in the map.
static bool is_vast_sheet(const Item *item, const View *view)
{
    return glms_vec3_min(bounds_size(item->geometry->mesh->bounds)) == 0 &&
           glms_vec3_max(bounds_size(item->bounds)) > VAST_SHEET * view_focus(view);
}

static bool cannot_shade_itself(const Item *item, const View *view)
{
    return is_vast_sheet(item, view) || item->geometry->is_flat ||
           (item->geometry->is_convex && !item->material->pbr.double_sided);
}

// Whether all of `receiver` is on the lit side of one of the faces of the cube around `floor`.
static bool is_in_front(const Item *receiver, const Item *floor, const Light *light)
{
    const vec4s *columns = floor->matrix.col;
    vec3s toward_light = light->type == LIGHT_DIRECTIONAL
                             ? glms_vec3_negate(light->direction)
                             : glms_vec3_sub(light->position, glms_vec3(columns[3]));
    // By the smaller of the two, or a vast ground would count as lying on top of a box.
    float tolerance =
        1e-4f * MIN(glms_vec3_max(bounds_size(receiver->bounds)), glms_vec3_max(bounds_size(floor->bounds)));
    for (int axis = 0; axis < 3; axis++) {
        vec3s normal = glms_vec3_normalize(
            glms_vec3_cross(glms_vec3(columns[(axis + 1) % 3]), glms_vec3(columns[(axis + 2) % 3])));
        normal = glms_vec3_dot(normal, toward_light) < 0 ? glms_vec3_negate(normal) : normal;
        float face = item_reach(floor, normal);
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

// The part of a floor that shades something.
static Bounds shading_part(ItemList items, const Item *floor, const Light *light, const mat4s *axes)
{
    Bounds shaded = BOUNDS_EMPTY, whole = bounds_along(floor, axes);
    for (const Item *item = items.items; item < items.items + items.count; item++)
        if (item != floor && item_receives_shadow(item) && !is_in_front(item, floor, light))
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
    for (size_t i = 1; i < MOST_FLOORS; i++)
        smallest = diagonal(largest[i]) < diagonal(largest[smallest]) ? i : smallest;
    if (diagonal(item) > diagonal(largest[smallest]))
        largest[smallest] = item;
}

static bool is_among(const Item *item, const Item *const *floors)
{
    for (size_t i = 0; i < MOST_FLOORS; i++)
        if (floors[i] == item)
            return true;
    return false;
}

// The floors are taken to be the few largest casters that cannot shade themselves.
Casters casters_find(const World *world, const Light *light, const mat4s *axes)
{
    ItemList items = world->items;
    const Item *floors[MOST_FLOORS] = {0}, *end = items.items + items.count;
    for (const Item *item = items.items; item < end; item++)
        if (item->casts_shadow && cannot_shade_itself(item, &world->view))
            keep_if_among_largest(item, floors);
    // A soft shadow's filter looks into a sphere that is sunk in its floor.
    bool is_sharp_sun = light->type == LIGHT_DIRECTIONAL && !light->has_size && light->shadow_softness == 0;
    Casters casters = {.bounds = BOUNDS_EMPTY,
                       .top = -FLT_MAX,
                       .needs_only_outlines = is_sharp_sun && !may_see_into_spheres(world)};
    for (const Item *item = items.items; item < end; item++)
        if (item->casts_shadow && !is_among(item, floors))
            casters.bounds = bounds_union(casters.bounds, bounds_along(item, axes));
    for (size_t i = 0; i < MOST_FLOORS; i++) {
        Bounds part = floors[i] ? shading_part(items, floors[i], light, axes) : BOUNDS_EMPTY;
        casters.bounds = bounds_union(casters.bounds, part);
        casters.idle[i] = bounds_is_empty(part) ? floors[i] : NULL;
    }
    for (const Item *item = items.items; item < end; item++)
        if (item->casts_shadow && !is_among(item, casters.idle))
            casters.top = fmaxf(casters.top, item->bounds.max.y);
    return casters;
}

enum { NO_CASTER, OPEN_CASTER, SOLID_CASTER };

static int variant_of_caster(const ItemPass *pass, const Item *item)
{
    const Casters *casters = pass->data;
    if (!item->casts_shadow || (casters && is_among(item, casters->idle)))
        return NO_CASTER;
    return item->geometry->is_solid ? SOLID_CASTER : OPEN_CASTER;
}

void caster_choose_plainly(const ItemPass *pass, const Item *item, int variant, ItemDraw *draw)
{
    (void)pass, (void)item, (void)variant;
    draw->shader = (PassShader){.fragment = "surface/geometry.frag", .defines = {"#define CASTER\n"}};
    uniform_vec4(&draw->uniforms, "u_light", GLMS_VEC4_ZERO);
    uniform_float(&draw->uniforms, "u_push", 0);
}

// Faces are pushed away from the light by a texel's slope, so that they do not shade themselves. A solid can
// hide a longer push inside it, which keeps it from shading the floor at its lit foot.
static void choose_caster(const ItemPass *pass, const Item *item, int variant, ItemDraw *draw)
{
    const View *eye = &pass->stage->world->view, *map = pass->view;
    caster_choose_plainly(pass, item, variant, draw);
    draw->pipeline.offset_slope = 1;
    draw->pipeline.offset_units = 2;
    if (variant != SOLID_CASTER)
        return;
    uniform_vec4(&draw->uniforms, "u_light",
                 map->orthographic ? glms_vec4(glms_vec3_negate(map->forward), 0)
                                   : glms_vec4(glms_vec3_sub(map->position, eye->position), 1));
    uniform_float(&draw->uniforms, "u_push",
                  SOLID_PUSH_PIXELS * view_pixel_size(eye, glms_vec3_distance(eye->position, eye->target)));
}

static IndexList outline_of_caster(const ItemPass *pass, const Item *item, Arena *arena)
{
    return sphere_outline(pass->stage->world, item, pass->view, arena);
}

void casters_draw(const Stage *stage, const View *view, const Casters *casters)
{
    bool takes_outlines = casters && casters->needs_only_outlines && stage->gpu->is_software;
    ItemPass pass = {.stage = stage,
                     .view = view,
                     .is_shadow_map = true,
                     .data = casters,
                     .variant = variant_of_caster,
                     .choose = choose_caster,
                     .shortcut = takes_outlines ? outline_of_caster : NULL};
    items_draw(&pass, all_items(stage));
}

void casters_want_programs(const Stage *stage, WantedPrograms *wanted)
{
    ItemPass pass = {
        .stage = stage, .is_shadow_map = true, .variant = variant_of_caster, .choose = caster_choose_plainly};
    items_want_programs(&pass, all_items(stage), wanted);
}
