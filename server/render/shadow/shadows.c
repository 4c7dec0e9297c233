#include "render/shadow/shadows.h"

#include <string.h>

#include <cglm/struct.h>

#include "base/shelves.h"
#include "render/shadow/fit.h"
#include "render/shadow/region.h"

// A light's maps get this many texels for each pixel of the picture, within these bounds.
#define TEXELS_A_PIXEL 3.0f
#define LEAST_TEXELS (1536.0f * 1536)
#define MOST_TEXELS_A_PIXEL 16.0f // which overrules the least, down to a 16th of it
#define MOST_TEXELS (4096.0f * 4096)
#define PULL_PIXELS 0.6f
// The atlas grows in steps, so that a moving camera finds its last frame's in the pool. A step that is
// no power of two keeps its rows from sharing lines of the processor's cache.
enum { ATLAS_STEP = 224, ATLAS_WIDTH = 8192, LARGEST_ATLAS = 16384, AIR_SIDE = 5 * ATLAS_STEP };

typedef struct {
    ShadowFit fit;
    PixelRect *rects; // of its maps in the atlas; a cube's is one block of three by two
} LightShadow;

int shadow_cascades(const World *world)
{
    return world->view.orthographic ? 1 : MOST_CASCADES;
}

static size_t map_vector_count(const World *world, const Light *light)
{
    return light->cast_shadow
               ? 4 + 2 * (size_t)(light->type == LIGHT_DIRECTIONAL ? shadow_cascades(world) : 1)
               : 0;
}

size_t shadow_vector_count(const World *world, const Light *light)
{
    return map_vector_count(world, light) + (light->cast_shadow && light->has_size ? SHADOW_SIZE_VECTORS : 0);
}

static PixelRect map_rect(const LightShadow *shadow, int index)
{
    const View *map = &shadow->fit.maps[index];
    if (shadow->fit.kind != SHADOW_CUBE)
        return shadow->rects[index];
    return (PixelRect){shadow->rects->x + index % 3 * map->width, shadow->rects->y + index / 3 * map->height,
                       map->width, map->height};
}

// Within the largest atlas, the bit above the row keeps it a normal float, which no driver changes.
static float texel_as_bits(int x, int y)
{
    uint32_t bits = 1U << 30 | (uint32_t)y << 16 | (uint32_t)x;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// In the order that shadows.glsl describes. A map that is not in use may be looked up nowhere.
static void write_vectors(const World *world, const LightShadow *shadow, const Light *light, vec4s *vectors)
{
    const ShadowFit *fit = &shadow->fit;
    for (size_t i = 4; i < map_vector_count(world, light); i += 2) {
        vectors[i] = (vec4s){{1, 0, 0, 0}};
        vectors[i + 1] = (vec4s){{texel_as_bits(1, 1), texel_as_bits(0, 0)}};
    }
    if (fit->kind == SHADOW_NONE)
        return;
    View first = fit->maps[0];
    first.position = glms_vec3_sub(first.position, world->view.position);
    mat4s rows = glms_mat4_transpose(
        fit->kind == SHADOW_CUBE ? glms_translate_make(glms_vec3_negate(first.position)) : view_axes(&first));
    for (int axis = 0; axis < 3; axis++)
        vectors[axis] = rows.col[axis];
    float range = first.far - first.near;
    vectors[3] = (vec4s){{first.orthographic ? 1 / range : -first.near * first.far / range,
                          (first.orthographic ? -first.near : first.far) / range, (float)fit->taps,
                          fit->kind == SHADOW_CUBE ? (float)first.width : 0}};
    for (int i = 0; i < (fit->kind == SHADOW_CUBE ? 1 : fit->map_count); i++) {
        const View *map = &fit->maps[i];
        PixelRect rect = map_rect(shadow, i);
        vectors[4 + 2 * i] = (vec4s){{map->focal.x, (float)rect.x + map->center.x,
                                      (float)rect.y + map->center.y, light->shadow_softness / 2}};
        vectors[5 + 2 * i] =
            (vec4s){{texel_as_bits(rect.x + fit->border, rect.y + fit->border),
                     texel_as_bits(rect.x + rect.width - fit->border, rect.y + rect.height - fit->border)}};
    }
}

// In the order that penumbra.glsl describes. `rows` are the light's first vectors.
static void write_size(const World *world, const ShadowFit *fit, const Light *light, const vec4s *rows,
                       vec4s *vectors)
{
    float half = light->type == LIGHT_DIRECTIONAL ? shadow_sun_spread(light) : light->radius;
    vectors[0] = (vec4s){{1, 0, 0, half}};
    vectors[1] = (vec4s){{0, 1, 0, half}};
    vectors[2] =
        (vec4s){{fit->nearest, fit->casters.top - world->view.position.y, light->type == LIGHT_AREA, 0}};
    if (light->type != LIGHT_AREA)
        return;
    View aim;
    view_aim(&aim, light->direction, GLMS_YUP);
    for (int axis = 0; axis < 3; axis++) {
        vectors[0].raw[axis] = glms_vec3_dot(glms_vec3(rows[axis]), aim.right);
        vectors[1].raw[axis] = glms_vec3_dot(glms_vec3(rows[axis]), aim.up);
    }
    vectors[0].w = light->size.x / 2;
    vectors[1].w = light->size.y / 2;
}

static float texel_budget(const World *world)
{
    const Canvas *canvas = &world->canvas;
    LightList lights = world->lighting.lights;
    float casting = 0;
    for (size_t i = 0; i < lights.count; i++)
        casting += lights.items[i].cast_shadow ? 1 : 0;
    float pixels = (float)canvas->view.width * (float)canvas->view.height * (float)canvas->supersampling;
    float least = CLAMP(MOST_TEXELS_A_PIXEL * pixels, LEAST_TEXELS / 16, LEAST_TEXELS);
    return MIN(MAX(TEXELS_A_PIXEL * pixels, least), MOST_TEXELS / MAX(casting, 1));
}

// Returns the size of the atlas.
static PixelRect fit_maps(const Stage *stage, float texels, LightShadow *shadows)
{
    const World *world = stage->world;
    LightList lights = world->lighting.lights;
    Arena *arena = stage->context->arena;
    PixelRect *rects = ARENA_NEW(arena, PixelRect, lights.count * MOST_CASCADES);
    size_t count = 0;
    for (size_t i = 0; i < lights.count; i++) {
        const Light *light = &lights.items[i];
        if (!light->cast_shadow)
            continue;
        LightShadow *shadow = &shadows[i];
        shadow->fit = (light->type == LIGHT_DIRECTIONAL ? shadow_fit_directional
                                                        : shadow_fit_local)(world, light, texels);
        shadow->rects = rects + count;
        const View *maps = shadow->fit.maps;
        if (shadow->fit.kind == SHADOW_CUBE)
            rects[count++] = (PixelRect){.width = 3 * maps->width, .height = 2 * maps->height};
        for (int map = 0; shadow->fit.kind != SHADOW_CUBE && map < shadow->fit.map_count; map++)
            rects[count++] = (PixelRect){.width = maps[map].width, .height = maps[map].height};
    }
    return pack_rects(rects, count, MIN(ATLAS_WIDTH, stage->gpu->max_texture_size - ATLAS_STEP), arena);
}

// Lookups mostly wait for memory, so 16 bits are used where their steps are a small part of every texel.
static GLenum atlas_format(const LightShadow *shadows, size_t light_count)
{
    for (const LightShadow *shadow = shadows; shadow < shadows + light_count; shadow++)
        for (const View *map = shadow->fit.maps; map < shadow->fit.maps + shadow->fit.map_count; map++)
            if (!map->orthographic || (map->far - map->near) * map->focal.x > UINT16_MAX / 12.0f)
                return GL_DEPTH_COMPONENT32F;
    return GL_DEPTH_COMPONENT16;
}

static Target *start_maps(Gpu *gpu, int width, int height, GLenum format)
{
    Target *target = target_acquire(gpu, (TargetShape){.width = roundup(width, ATLAS_STEP),
                                                       .height = roundup(height, ATLAS_STEP),
                                                       .depth = format});
    target_bind(target);
    target_clear_depth(1);
    return target;
}

static void add_uniforms(const Stage *stage, const LightShadow *shadows, const Target *atlas,
                         Uniforms *uniforms)
{
    const World *world = stage->world;
    LightList lights = world->lighting.lights;
    vec4s *vectors = ARENA_NEW(stage->context->arena, vec4s,
                               lights.count * (4 + 2 * MOST_CASCADES + SHADOW_SIZE_VECTORS)),
          *next = vectors;
    for (size_t i = 0; i < lights.count; i++) {
        const Light *light = &lights.items[i];
        write_vectors(world, &shadows[i], light, next);
        if (light->has_size && shadows[i].fit.kind != SHADOW_NONE)
            write_size(world, &shadows[i].fit, light, next, next + map_vector_count(world, light));
        next += shadow_vector_count(world, light);
    }
    uniform_numbers(uniforms, "u_shadows", (const float *)vectors, 4 * (size_t)(next - vectors));
    uniform_texture(uniforms, "u_shadow_atlas", atlas->depth, SAMPLER_LINEAR);
    uniform_texture(uniforms, "u_shadow_depths", atlas->depth, SAMPLER_NEAREST);
    uniform_vec2(uniforms, "u_shadow_texel",
                 (vec2s){{1.0f / (float)atlas->shape.width, 1.0f / (float)atlas->shape.height}});
    uniform_float(uniforms, "u_shadow_pull",
                  PULL_PIXELS * view_pixel_size(&world->canvas.view, 1) / (float)world->canvas.supersampling);
}

// What is off a sun's widest map is lit, unless the sun has a size.
static Bounds reach_on(Bounds catchers, const ShadowFit *fit, const Light *light)
{
    if (fit->kind == SHADOW_NONE || bounds_is_empty(catchers))
        return BOUNDS_EMPTY;
    if (fit->kind != SHADOW_CASCADES || light->has_size)
        return catchers;
    const View *map = fit->maps;
    Bounds mapped = {{{-map->center.x / map->focal.x, -map->center.y / map->focal.y, -INFINITY}},
                     {{((float)map->width - map->center.x) / map->focal.x,
                       ((float)map->height - map->center.y) / map->focal.y, INFINITY}}};
    mat4s world_axes = glms_mat4_identity(), light_axes = view_axes(map);
    Region region = {0};
    region_cut(&region, catchers, &world_axes);
    region_cut(&region, mapped, &light_axes);
    return region_bounds(&region, &world_axes);
}

Target *shadows_draw(const Stage *stage, ShadowMaps *maps)
{
    LightList lights = stage->world->lighting.lights;
    LightShadow *shadows = ARENA_NEW(stage->context->arena, LightShadow, lights.count);
    float texels = texel_budget(stage->world);
    PixelRect size = fit_maps(stage, texels, shadows);
    int most_side = MIN(stage->gpu->max_texture_size, LARGEST_ATLAS) - ATLAS_STEP;
    while (MAX(size.width, size.height) > most_side && texels > 1)
        size = fit_maps(stage, texels /= 2, shadows);
    Target *atlas =
        start_maps(stage->gpu, MAX(size.width, 1), MAX(size.height, 1), atlas_format(shadows, lights.count));
    for (const LightShadow *shadow = shadows; shadow < shadows + lights.count; shadow++) {
        for (int map = 0; map < shadow->fit.map_count; map++) {
            target_viewport(map_rect(shadow, map));
            casters_draw(stage, &shadow->fit.maps[map], &shadow->fit.casters);
        }
    }
    *maps = (ShadowMaps){stage_uniforms(stage), BOUNDS_EMPTY};
    add_uniforms(stage, shadows, atlas, &maps->uniforms);
    Bounds catchers = catcher_bounds(stage->world->items);
    for (size_t i = 0; i < lights.count; i++)
        maps->on_catchers =
            bounds_union(maps->on_catchers, reach_on(catchers, &shadows[i].fit, &lights.items[i]));
    return atlas;
}

AirShadow shadows_draw_air(const Stage *stage, float distance)
{
    const World *world = stage->world;
    const Light *sun = world->lighting.sun;
    if (!sun || !sun->cast_shadow)
        return (AirShadow){0};
    View map = shadow_sun_view(world, sun), air = world->view;
    mat4s axes = view_axes(&map);
    ItemList items = world->items;
    Bounds casters = BOUNDS_EMPTY;
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i].casts_shadow)
            casters = bounds_union(casters, bounds_transform(items.items[i].bounds, &axes));
    air.near = MIN(air.near, 0);
    air.far = distance;
    Region region = region_of_view(&air);
    Bounds box = region_bounds(&region, &axes);
    box.min.z = -INFINITY;
    box = bounds_intersection(box, casters);
    vec3s size = bounds_size(box);
    if (bounds_is_empty(box) || !(size.x > 0 && size.y > 0))
        return (AirShadow){0};
    shadow_cover(&map, box, MAX(size.x, size.y) / (AIR_SIDE - 4), 1);
    map.width = map.height = AIR_SIDE;
    map.near = box.min.z - size.x / 64;
    map.far = box.max.z + size.x / 64;
    Target *target = start_maps(stage->gpu, AIR_SIDE, AIR_SIDE, GL_DEPTH_COMPONENT16);
    casters_draw(stage, &map, NULL);
    mat4s to_texture = glms_scale(glms_translate_make((vec3s){{0.5f, 0.5f, 0}}), (vec3s){{0.5f, 0.5f, 1}});
    return (AirShadow){target, glms_mat4_mul(to_texture, view_clip_matrix(&map, glms_vec3_zero(), false))};
}
