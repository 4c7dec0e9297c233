#include "render/shadow/fit.h"

#include <cglm/struct.h>

#include "render/shadow/region.h"

// Each cascade reaches about this many times as far as the one before.
#define CASCADE_RATIO 4.0f
#define MOST_SIDE 4096.0f
enum { MOST_REFINEMENTS = 256 };

View shadow_sun_view(const World *world, const Light *light)
{
    View view = {.position = world->view.position, .orthographic = true};
    view_aim(&view, light->direction, (vec3s){{0, 1, 0}});
    // Level scenes are laid out along X and Z. A high sun's map fits them best when it is square with them.
    if (fabsf(light->direction.y) > 0.6f)
        view_aim(&view, light->direction, (vec3s){{0, 0, 1}});
    return view;
}

float shadow_sun_spread(const Light *light)
{
    return tanf(glm_rad(light->angular_diameter) / 2);
}

void shadow_cover(View *map, Bounds box, float texel, int border)
{
    vec3s size = bounds_size(box);
    map->focal = glms_vec2_fill(1 / texel);
    map->center = (vec2s){{(float)border - box.min.x / texel, (float)border - box.min.y / texel}};
    map->width = (int)ceilf(size.x / texel) + 2 * border;
    map->height = (int)ceilf(size.y / texel) + 2 * border;
}

// Where a shadow may be seen: in the view, on a receiver, and behind a caster.
static Region shaded_region(const View *view, Bounds receivers, Bounds behind_casters,
                            const mat4s *light_axes)
{
    mat4s world_axes = glms_mat4_identity();
    Region region = region_of_view(view);
    region_cut(&region, receivers, &world_axes);
    region_cut(&region, behind_casters, light_axes);
    return region;
}

// With the camera among the objects, their common box starts at the lens, but no surface may be that near.
static float nearest_receiver(ItemList items, const View *view, Bounds behind_casters,
                              const mat4s *light_axes)
{
    mat4s camera_axes = view_axes(view);
    float nearest = INFINITY;
    int refinements = 0;
    for (const Item *item = items.items; item < items.items + items.count; item++) {
        float depth = item_receives_shadow(item) ? view_depth_range(view, item->bounds).x : INFINITY;
        if (depth < nearest && refinements++ < MOST_REFINEMENTS) {
            Region region = shaded_region(view, item->bounds, behind_casters, light_axes);
            depth = region_bounds(&region, &camera_axes).min.z;
        }
        nearest = fminf(nearest, depth);
    }
    return nearest;
}

static Bounds receiver_bounds(ItemList items)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < items.count; i++)
        if (item_receives_shadow(&items.items[i]))
            bounds = bounds_union(bounds, items.items[i].bounds);
    return bounds;
}

static int cascade_count(const View *view, float near, float far, float softness)
{
    // Nearer than this, a finer map would only make the soft filter too narrow.
    float soft_depth = softness / (2 * MOST_TAPS) / view_pixel_size(view, 1);
    float ratio = far / fmaxf(fmaxf(near, soft_depth), FLT_MIN);
    return view->orthographic ? 1 : (int)CLAMP(ceilf(logf(ratio) / logf(CASCADE_RATIO)), 1, MOST_CASCADES);
}

static float choose_texel(Bounds box, float pixel, float softness, float texels)
{
    vec3s size = bounds_size(box);
    float most_side = MIN(2 * sqrtf(texels), MOST_SIDE);
    float affordable = fmaxf(sqrtf(size.x * size.y / texels), MAX(size.x, size.y) / most_side);
    // A narrow penumbra hides its texels with fewer taps than a wide one.
    float taps = softness < 12 * pixel ? MOST_TAPS - 1 : MOST_TAPS;
    return fmaxf(fmaxf(affordable, SHARP_TEXEL_PIXELS * pixel), fmaxf(softness / (2 * taps), 1e-12f));
}

// How far the light's size spreads a shadow to each side.
static float widest_penumbra(const Light *light, Bounds casters, Bounds receivers, const mat4s *light_axes)
{
    float behind = bounds_transform(receivers, light_axes).max.z - casters.min.z;
    mat4s to_world = glms_mat4_inv(*light_axes);
    float drop = bounds_transform(casters, &to_world).max.y - receivers.min.y;
    float spread = shadow_sun_spread(light), descent = -light->direction.y - spread;
    return spread * fmaxf(descent > 0 ? fminf(behind, drop / descent) : behind, 0);
}

static Bounds widened(Bounds box, float reach)
{
    vec3s sideways = {{reach, reach, 0}};
    return (Bounds){glms_vec3_sub(box.min, sideways), glms_vec3_add(box.max, sideways)};
}

// A light with a size finds casters beside what is seen, and takes all that is off its widest map to be open.
static Bounds around_casters(Bounds box, Bounds casters, float spread)
{
    casters = widened(casters, spread);
    box.min.z = -INFINITY;
    box.max.z = INFINITY;
    return bounds_intersection(box, casters);
}

ShadowFit shadow_fit_directional(const World *world, const Light *light, float texels)
{
    ItemList items = world->items;
    const View *view = &world->canvas.view;
    View sun = shadow_sun_view(world, light);
    mat4s light_axes = view_axes(&sun), camera_axes = view_axes(view);
    ShadowFit fit = {.casters = casters_find(world, light, &light_axes), .taps = 1, .border = MOST_TAPS + 2};
    Bounds casters = fit.casters.bounds, receivers = receiver_bounds(items);
    if (bounds_is_empty(casters) || bounds_is_empty(receivers))
        return fit;
    float spread = light->shadow_softness * 0.6f,
          widening = widest_penumbra(light, casters, receivers, &light_axes);
    fit.nearest = casters.min.z;
    Bounds behind = {glms_vec3_subs(casters.min, spread), glms_vec3_adds(casters.max, spread)};
    behind = widened(behind, widening);
    behind.max.z = INFINITY;
    Region whole = shaded_region(view, receivers, behind, &light_axes);
    Bounds depths = region_bounds(&whole, &camera_axes), extent = region_bounds(&whole, &light_axes);
    if (bounds_is_empty(depths))
        return fit;

    float far = depths.max.z,
          near = CLAMP(nearest_receiver(items, view, behind, &light_axes), depths.min.z, far);
    int count = cascade_count(view, near, far, light->shadow_softness);
    float ratio =
        view->orthographic ? 1 : fminf(powf(far / near, 1.0f / (float)count), CASCADE_RATIO * 1.25f);
    float slack = (glms_vec3_max(bounds_size(extent)) + extent.max.z - casters.min.z) / 256 + spread + 1e-12f;
    sun.near = casters.min.z - slack;
    sun.far = fminf(casters.max.z, extent.max.z) + 2 * slack;
    for (int cascade = 0; cascade < count; cascade++, far /= ratio) {
        Region slice = whole;
        region_cut(&slice,
                   (Bounds){{{-INFINITY, -INFINITY, -INFINITY}}, {{INFINITY, INFINITY, far * 1.001f}}},
                   &camera_axes);
        Bounds box = cascade == 0 ? extent : region_bounds(&slice, &light_axes);
        if (light->has_size && cascade == 0)
            box = around_casters(widened(box, widening), casters, spread);
        if (bounds_is_empty(box))
            break;
        float pixel = view_pixel_size(view, far / ratio) / (float)world->canvas.supersampling;
        float texel =
            choose_texel(box, pixel, light->shadow_softness, texels / (count > 1 ? 0.6f * (float)count : 1));
        fit.taps = MAX(fit.taps, (int)MIN(ceilf(light->shadow_softness / 2 / texel - 0.01f), MOST_TAPS));
        fit.maps[fit.map_count] = sun;
        shadow_cover(&fit.maps[fit.map_count++], box, texel, fit.border + 1);
    }
    fit.kind = fit.map_count ? SHADOW_CASCADES : SHADOW_NONE;
    return fit;
}
