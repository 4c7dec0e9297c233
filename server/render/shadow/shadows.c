#include "render/shadow/shadows.h"

#include <cglm/struct.h>

#include "gpu/program.h"
#include "render/shadow/fit.h"
#include "render/shadow/region.h"
#include "render/surface/canvas.h"

// A light's maps get this many texels for each pixel of the picture, within these bounds.
#define TEXELS_A_PIXEL 3.0f
#define LEAST_TEXELS (1536.0f * 1536)
#define MOST_TEXELS_A_PIXEL 16.0f // which overrules the least, down to a 16th of it
#define MOST_TEXELS (4096.0f * 4096)
#define PULL_PIXELS 0.6f
// The atlas grows in steps, so that a moving camera finds its last frame's in the pool. A step that is
// no power of two keeps its rows from sharing lines of the processor's cache.
enum { ATLAS_STEP = 224, ATLAS_WIDTH = 8192, AIR_SIDE = 5 * ATLAS_STEP };

typedef struct {
    ShadowFit fit;
    PixelRect *rects;    // of its maps in the atlas; a cube's is one block of three by two
    size_t first_vector; // in u_shadows
} LightShadow;

struct Shadows {
    LightShadow *lights; // one for each of the frame's
    LIST_OF(vec4s) vectors;
    Target *atlas;
    float pull; // as in shadows.glsl
};

static PixelRect map_rect(const LightShadow *shadow, int index)
{
    const View *map = &shadow->fit.maps[index];
    if (shadow->fit.kind != SHADOW_CUBE)
        return shadow->rects[index];
    return (PixelRect){shadow->rects->x + index % 3 * map->width, shadow->rects->y + index / 3 * map->height,
                       map->width, map->height};
}

static void push(Shadows *shadows, Arena *arena, float x, float y, float z, float w)
{
    *LIST_PUSH(arena, &shadows->vectors) = (vec4s){{x, y, z, w}};
}

// In the order that shadows.glsl describes.
static void pack_uniforms(const Frame *frame, Shadows *shadows, LightShadow *shadow, const Light *light)
{
    Arena *arena = frame->context->arena;
    const ShadowFit *fit = &shadow->fit;
    View first = fit->maps[0];
    shadow->first_vector = shadows->vectors.count;
    first.position = glms_vec3_sub(first.position, frame->view.position);
    mat4s rows = glms_mat4_transpose(view_axes(&first));
    for (int axis = 0; axis < 3; axis++)
        *LIST_PUSH(arena, &shadows->vectors) =
            fit->kind == SHADOW_CUBE ? glms_vec4(first.position, (float)first.width) : rows.col[axis];
    float range = first.far - first.near;
    if (first.orthographic)
        push(shadows, arena, 1 / range, -first.near / range, 0, 0);
    else
        push(shadows, arena, -first.near * first.far / range, first.far / range, 0, 0);
    for (int i = 0; i < (fit->kind == SHADOW_CUBE ? 1 : fit->map_count); i++) {
        const View *map = &fit->maps[i];
        PixelRect rect = map_rect(shadow, i);
        float x = (float)rect.x, y = (float)rect.y, border = (float)fit->border;
        push(shadows, arena, map->focal.x, x + map->center.x, y + map->center.y,
             light->shadow_softness / 2 * map->focal.x);
        push(shadows, arena, x + border, y + border, x + (float)rect.width - border,
             y + (float)rect.height - border);
    }
}

static float texel_budget(const Frame *frame)
{
    const Canvas *canvas = frame->plan->canvas;
    LightList lights = frame->plan->lighting.lights;
    float casting = 0;
    for (size_t i = 0; i < lights.count; i++)
        casting += lights.items[i].cast_shadow ? 1 : 0;
    float pixels = (float)canvas->view.width * (float)canvas->view.height * (float)canvas->supersampling;
    float least = CLAMP(MOST_TEXELS_A_PIXEL * pixels, LEAST_TEXELS / 16, LEAST_TEXELS);
    return MIN(MAX(TEXELS_A_PIXEL * pixels, least), MOST_TEXELS / MAX(casting, 1));
}

// Returns the size of the atlas.
static PixelRect fit_maps(const Frame *frame, Shadows *shadows)
{
    LightList lights = frame->plan->lighting.lights;
    Arena *arena = frame->context->arena;
    PixelRect *rects = ARENA_NEW(arena, PixelRect, lights.count * MOST_CASCADES);
    size_t count = 0;
    float texels = texel_budget(frame);
    for (size_t i = 0; i < lights.count; i++) {
        const Light *light = &lights.items[i];
        if (!light->cast_shadow)
            continue;
        LightShadow *shadow = &shadows->lights[i];
        shadow->fit = (light->type == LIGHT_DIRECTIONAL ? shadow_fit_directional
                                                        : shadow_fit_local)(frame, light, texels);
        shadow->rects = rects + count;
        const View *maps = shadow->fit.maps;
        if (shadow->fit.kind == SHADOW_CUBE)
            rects[count++] = (PixelRect){.width = 3 * maps->width, .height = 2 * maps->height};
        for (int map = 0; shadow->fit.kind != SHADOW_CUBE && map < shadow->fit.map_count; map++)
            rects[count++] = (PixelRect){.width = maps[map].width, .height = maps[map].height};
    }
    return pack_rects(rects, count, ATLAS_WIDTH, arena);
}

// Lookups mostly wait for memory, so 16 bits are used where their steps are a small part of every texel.
static GLenum atlas_format(const Shadows *shadows, size_t light_count)
{
    for (const LightShadow *shadow = shadows->lights; shadow < shadows->lights + light_count; shadow++)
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
    glClearBufferfv(GL_DEPTH, 0, &(float){1});
    return target;
}

void shadows_draw(Frame *frame)
{
    FramePlan *plan = frame->plan;
    if (plan->shadows)
        return;
    LightList lights = plan->lighting.lights;
    Shadows *shadows = plan->shadows = ARENA_NEW(frame->context->arena, Shadows, 1);
    shadows->lights = ARENA_NEW(frame->context->arena, LightShadow, lights.count);
    PixelRect size = fit_maps(frame, shadows);
    if (size.width == 0)
        return;
    shadows->pull =
        PULL_PIXELS * view_pixel_size(&plan->canvas->view, 1) / (float)plan->canvas->supersampling;
    shadows->atlas =
        start_maps(frame->context->gpu, size.width, size.height, atlas_format(shadows, lights.count));
    for (size_t i = 0; i < lights.count; i++) {
        LightShadow *shadow = &shadows->lights[i];
        if (shadow->fit.kind != SHADOW_NONE)
            pack_uniforms(frame, shadows, shadow, &lights.items[i]);
        for (int map = 0; map < shadow->fit.map_count; map++) {
            PixelRect rect = map_rect(shadow, map);
            glViewport(rect.x, rect.y, rect.width, rect.height);
            casters_draw(frame, &shadow->fit.maps[map], &shadow->fit.casters);
        }
    }
}

void shadows_append_defines(const Shadows *shadows, Buffer *defines)
{
    if (shadows->atlas)
        buffer_printf(defines, "#define SHADOW_VECTORS %zu\n", shadows->vectors.count);
}

void shadows_append_lookup(const Shadows *shadows, size_t light, Buffer *text)
{
    const LightShadow *shadow = &shadows->lights[light];
    const ShadowFit *fit = &shadow->fit;
    if (fit->kind == SHADOW_NONE)
        buffer_append_text(text, "1.0");
    else if (fit->kind == SHADOW_CASCADES)
        buffer_printf(text, "cascade_shadow(%zu, %d, %d)", shadow->first_vector, fit->map_count, fit->taps);
    else
        buffer_printf(text, "%s_shadow(%zu, %d)", fit->kind == SHADOW_CUBE ? "cube" : "cone",
                      shadow->first_vector, fit->taps);
}

void shadows_set_uniforms(Gpu *gpu, const Shadows *shadows)
{
    const Target *atlas = shadows->atlas;
    if (!atlas)
        return;
    glUniform4fv(uniform_location("u_shadows"), (GLsizei)shadows->vectors.count,
                 (const float *)shadows->vectors.items);
    uniform_shadow_texture(gpu, "u_shadow_atlas", atlas->depth);
    uniform_float("u_shadow_pull", shadows->pull);
    uniform_vec2("u_shadow_texel",
                 (vec2s){{1.0f / (float)atlas->shape.width, 1.0f / (float)atlas->shape.height}});
}

AirShadow shadows_draw_air(Frame *frame, const Light *sun, float distance)
{
    View map = shadow_sun_view(frame, sun), air = frame->view;
    mat4s axes = view_axes(&map);
    ItemList items = frame->plan->items;
    Bounds casters = BOUNDS_EMPTY;
    for (size_t i = 0; i < items.count; i++)
        if (item_casts_shadow(&items.items[i]))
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
    Target *target = start_maps(frame->context->gpu, AIR_SIDE, AIR_SIDE, GL_DEPTH_COMPONENT16);
    casters_draw(frame, &map, NULL);
    mat4s to_texture = glms_scale(glms_translate_make((vec3s){{0.5f, 0.5f, 0}}), (vec3s){{0.5f, 0.5f, 1}});
    return (AirShadow){target->depth,
                       glms_mat4_mul(to_texture, view_clip_matrix(&map, glms_vec3_zero(), false))};
}
