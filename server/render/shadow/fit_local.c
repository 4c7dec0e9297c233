#include "render/shadow/fit.h"

#include <cglm/struct.h>

#include "render/shadow/region.h"

// The tangent of the widest angle from its axis that one map serves well.
#define MOST_TANGENT 2.0f
#define NEAR_SHARE 2e-4f
#define MOST_SIDE 2048.0f

// The tangents in x and y that the box spans as seen along the view; unbounded if it reaches behind it.
static Bounds tangents_of(Bounds box, const View *view)
{
    mat4s axes = view_axes(view);
    Bounds tangents = BOUNDS_EMPTY;
    for (int corner = 0; corner < 8; corner++) {
        vec3s point = glms_mat4_mulv3(axes, bounds_corner(box, corner), 1);
        if (!(point.z > 0))
            return (Bounds){{{-INFINITY, -INFINITY, 1}}, {{INFINITY, INFINITY, 1}}};
        tangents = bounds_with_point(tangents, (vec3s){{point.x / point.z, point.y / point.z, 1}});
    }
    return tangents;
}

static float widest(Bounds tangents)
{
    return fmaxf(fmaxf(-tangents.min.x, tangents.max.x), fmaxf(-tangents.min.y, tangents.max.y));
}

// Returns the distance to the nearest caster.
static float fit_planes(View *map, ItemList items, Bounds casters)
{
    float nearest = INFINITY;
    for (const Item *item = items.items; item < items.items + items.count; item++) {
        vec3s closest = glms_vec3_maxv(item->bounds.min, glms_vec3_minv(map->position, item->bounds.max));
        if (item->casts_shadow)
            nearest = fminf(nearest, glms_vec3_distance(closest, map->position));
    }
    map->far = 1.01f * (glms_vec3_distance(bounds_center(casters), map->position) +
                        glms_vec3_norm(bounds_size(casters)) / 2) +
               1e-9f;
    map->near = CLAMP(nearest / 4, map->far * NEAR_SHARE, map->far / 2);
    return fmaxf(nearest, map->near);
}

// Texels for a unit of tangent: fine enough for the picture, and coarse enough for the filter to span the
// penumbra.
static float wanted_focal(const World *world, const Light *light, Bounds casters)
{
    const Canvas *canvas = &world->canvas;
    vec3s middle = bounds_center(casters);
    float radius = glms_vec3_norm(bounds_size(casters)) / 2;
    float to_casters = fmaxf(glms_vec3_distance(middle, light->position), radius / 3);
    float to_shadow =
        fmaxf(2 * (to_casters + radius), glms_vec3_distance(canvas->view.target, light->position));
    float to_camera = fminf(glms_vec3_distance(middle, canvas->view.position) - radius,
                            glms_vec3_distance(canvas->view.target, canvas->view.position));
    to_camera = fmaxf(to_camera, radius / 4);
    float pixel = view_pixel_size(&canvas->view, to_camera) / (float)canvas->supersampling;
    float focal = to_shadow / (SHARP_TEXEL_PIXELS * pixel);
    return light->shadow_softness > 0 ? fminf(focal, 2 * MOST_TAPS * to_casters / light->shadow_softness)
                                      : focal;
}

static void fit_cube(ShadowFit *fit, View map, float focal, float texels)
{
    float half = ceilf(CLAMP(focal, 8, MIN(sqrtf(texels / CUBE_FACES), MOST_SIDE) / 2));
    map.focal = glms_vec2_fill(half);
    map.center = glms_vec2_fill(half + (float)fit->border + 1);
    map.width = map.height = 2 * (int)map.center.x;
    // The same axes as in turn_to_face() of shadows.glsl.
    for (int face = 0; face < CUBE_FACES; face++) {
        float sign = face < 3 ? 1 : -1;
        map.forward = map.right = map.up = glms_vec3_zero();
        map.forward.raw[face % 3] = sign;
        map.right.raw[(face + 1) % 3] = sign;
        map.up.raw[(face + 2) % 3] = -1;
        fit->maps[face] = map;
    }
    fit->kind = SHADOW_CUBE;
    fit->map_count = CUBE_FACES;
}

static void fit_cone(ShadowFit *fit, View map, Bounds tangents, float focal, float texels)
{
    vec3s size = bounds_size(tangents);
    float affordable =
        fmaxf(sqrtf(size.x * size.y / texels), MAX(size.x, size.y) / MIN(2 * sqrtf(texels), 2 * MOST_SIDE));
    // The border is twice as wide, so that the penumbra outside the casters' outline is on the map too.
    shadow_cover(&map, tangents, fmaxf(fmaxf(affordable, 1 / focal), 1e-7f), 2 * fit->border);
    fit->kind = SHADOW_CONE;
    fit->maps[fit->map_count++] = map;
}

ShadowFit shadow_fit_local(const World *world, const Light *light, float texels)
{
    mat4s world_axes = glms_mat4_identity();
    ShadowFit fit = {
        .casters = casters_find(world, light, &world_axes),
        .taps = light->shadow_softness > 0 ? MOST_TAPS : 1,
        .border = MOST_TAPS + 2,
    };
    Bounds casters = fit.casters.bounds;
    if (bounds_is_empty(casters))
        return fit;
    View map = {.position = light->position};
    fit.nearest = fit_planes(&map, world->items, casters);

    float cone =
        light->type == LIGHT_SPOT && light->outer_angle < 89 ? tanf(glm_rad(light->outer_angle)) : INFINITY;
    vec3s to_casters = glms_vec3_sub(bounds_center(casters), light->position);
    view_aim(&map, cone <= MOST_TANGENT ? light->direction : to_casters, (vec3s){{0, 1, 0}});
    Bounds tangents = tangents_of(casters, &map);
    if (cone <= MOST_TANGENT)
        tangents = bounds_intersection(tangents, (Bounds){{{-cone, -cone, 1}}, {{cone, cone, 1}}});
    if (bounds_is_empty(tangents))
        return fit;
    float focal = wanted_focal(world, light, casters);
    if (widest(tangents) <= MOST_TANGENT)
        fit_cone(&fit, map, tangents, focal, texels);
    else
        fit_cube(&fit, map, focal, 2 * texels);
    return fit;
}
