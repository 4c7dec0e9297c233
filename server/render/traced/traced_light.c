#include "render/traced/traced_light.h"

#include <string.h>

#include <cglm/struct.h>

#include "base/color.h"
#include "base/limit.h"
#include "gpu/target.h"
#include "gpu/texture.h"
#include "render/resources/textures.h"
#include "render/traced/layers.h"
#include "render/traced/staging.h"
#include "trace/trace.h"

// A larger canvas is traced at this size, which bounds the memory, and its light is interpolated.
#define MOST_POINTS 4200000.0
enum { MOST_SIDE = 4096 };

// How far from a subject that the camera frames its shadow ends, in its heights.
#define FRAMED_REACH 0.5f
// It also fades over at least this share of the way in from the picture's edge, or the fade would show.
#define LEAST_FADE 0.3f

struct TracedPlan {
    const Stage *stage;
    Staging staging;
    View view; // the canvas's, at the size that is traced
    const char *defines;
    int lamp_sheets;
};

// One layer's sheets, side by side in a texture.
typedef struct {
    Target *target; // NULL if the layer has no points
    PixelRect rect;
    int (*corners)[2]; // of each sheet
} Atlas;

struct TracedLight {
    const TracedPlan *plan;
    Uniforms uniforms[TRACED_LAYERS];
};

static View traced_view(const View *canvas)
{
    View view = *canvas;
    double scale =
        MIN(sqrt(MOST_POINTS / view.width / view.height), (double)MOST_SIDE / MAX(view.width, view.height));
    if (scale >= 1)
        return view;
    view.width = (int)ceil(view.width * scale);
    view.height = (int)ceil(view.height * scale);
    vec2s scales = {{(float)view.width / (float)canvas->width, (float)view.height / (float)canvas->height}};
    view.focal = glms_vec2_mul(view.focal, scales);
    view.center = glms_vec2_mul(view.center, scales);
    return view;
}

const TracedPlan *traced_plan(const Stage *stage)
{
    FrameContext *context = stage->context;
    const World *world = stage->world;
    TracedPlan *plan = ARENA_NEW(context->arena, TracedPlan, 1);
    plan->stage = stage;
    plan->view = traced_view(&world->canvas.view);
    if (!rays_start(context->problem) || !staging_of(context, world, &plan->staging))
        return NULL;
    const Scenery *scenery = &plan->staging.scenery;
    for (size_t i = 0; i < scenery->lamps.count; i++)
        plan->lamp_sheets += trace_has_sheet(&scenery->lamps.items[i]);
    double work = (double)plan->view.width * plan->view.height * world->scene->lighting_quality *
                  (1 + plan->lamp_sheets);
    if (!limit_allows(LIMIT_TRACED, ceil(work), (Place){context->problem, "/lighting", NULL}))
        return NULL;
    bool is_scaled =
        plan->view.width != world->canvas.view.width || plan->view.height != world->canvas.view.height;
    plan->defines = arena_printf(context->arena, "#define TRACED\n#define SHEETS %d\n%s%s",
                                 SHEET_LAMPS + plan->lamp_sheets, is_scaled ? "#define TRACED_SMALLER\n" : "",
                                 world->background.photo ? "#define TRACED_PHOTO\n" : "");
    return plan;
}

const char *traced_defines(const TracedPlan *plan)
{
    return plan->defines;
}

void traced_want_programs(const TracedPlan *plan, WantedPrograms *wanted)
{
    ItemList items = plan->stage->world->items;
    for (TracedLayer layer = 0; layer < TRACED_LAYERS; layer++) {
        size_t first = 0;
        while (first < items.count && !item_is_in_layer(&items.items[first], layer))
            first++;
        if (first < items.count)
            layer_want_programs(plan->stage, layer, wanted);
    }
}

// Gives the sheets that are wanted a place each. The others share the matte light's.
static void lay_out(const TracedPlan *plan, unsigned wanted, int lamp_sheets, Atlas *atlas)
{
    Gpu *gpu = plan->stage->gpu;
    int count = __builtin_popcount(wanted) + lamp_sheets, width = atlas->rect.width,
        height = atlas->rect.height;
    int most_rows = MAX(gpu->max_texture_size / MAX(height, 1), 1);
    int columns = (count - 1) / most_rows + 1, rows = (count - 1) / columns + 1;
    for (int sheet = 0, place = 0; sheet < SHEET_LAMPS + lamp_sheets; sheet++) {
        if (sheet >= SHEET_LAMPS || wanted >> sheet & 1) {
            atlas->corners[sheet][0] = place % columns * width;
            atlas->corners[sheet][1] = place++ / columns * height;
        } else {
            memcpy(atlas->corners[sheet], atlas->corners[SHEET_MATTE], sizeof *atlas->corners);
        }
    }
    atlas->target = target_acquire(
        gpu, (TargetShape){.width = columns * width, .height = rows * height, .color = GL_R32UI});
}

static void take_sheet(void *context, int sheet, const uint32_t *texels)
{
    const Atlas *atlas = context;
    PixelRect place = {atlas->corners[sheet][0], atlas->corners[sheet][1], atlas->rect.width,
                       atlas->rect.height};
    texture_write(atlas->target->color, 0, place, GL_RED_INTEGER, GL_UNSIGNED_INT, texels);
}

static void trace_layer(const TracedPlan *plan, Scenery *scenery, TracedLayer layer, Atlas *atlas,
                        Arena *arena)
{
    const Stage *stage = plan->stage;
    float quality = stage->world->scene->lighting_quality;
    Arena scratch = {0};
    Points points = layer_points(stage, layer, &plan->view, atlas->rect, &scratch);
    points.materials = plan->staging.materials.items;
    bool is_catchers = layer == TRACED_CATCHERS;
    Tracing tracing = {scenery,    &points, quality, trace_sheets_needed(&points, is_catchers),
                       take_sheet, atlas};
    lay_out(plan, tracing.sheets, is_catchers ? 0 : plan->lamp_sheets, atlas);
    targets_free_large(stage->gpu); // tracing needs the memory, and takes far longer than making them again
    if (layer == TRACED_OPAQUE)
        trace_bounces(scenery, &points, quality, arena);
    (is_catchers ? trace_catchers : trace_surfaces)(&tracing);
    arena_free(&scratch);
}

static void add_background(const World *world, Uniforms *uniforms)
{
    const Background *background = &world->background;
    uniform_vec4(uniforms, "u_traced_background", color_premultiplied(background->keys->color));
    if (!background->photo)
        return;
    vec2s output = {{(float)world->view.width, (float)world->view.height}};
    uniform_texture(uniforms, "u_traced_photo", texture_of_bitmap(background->photo), SAMPLER_LINEAR);
    uniform_vec2(uniforms, "u_traced_photo_corner", glms_vec2_div(background->photo_rect.min, output));
    uniform_vec2(uniforms, "u_traced_photo_size", glms_vec2_div(background->photo_rect.size, output));
}

static void add_shadow_fade(const World *world, Uniforms *uniforms)
{
    const Scene *scene = world->scene;
    float margin = camera_shadow_margin(&scene->camera);
    bool fades = !isnan(margin) && !bounds_is_empty(world->bounds);
    // The default key light is part of the studio.
    for (size_t i = 0; GIVEN(scene, lights) && i < world->lighting.lights.count; i++)
        fades &= !world->lighting.lights.items[i].cast_shadow;
    vec3s size = bounds_size(world->bounds);
    uniform_vec3(uniforms, "u_subject_min", glms_vec3_sub(world->bounds.min, world->view.position));
    uniform_vec3(uniforms, "u_subject_max", glms_vec3_sub(world->bounds.max, world->view.position));
    uniform_float(uniforms, "u_shadow_reach",
                  fades ? FRAMED_REACH * MAX(size.y, glms_vec3_max(size) / 3) : 0);
    uniform_float(uniforms, "u_shadow_margin", fades ? MAX(2 * margin, LEAST_FADE) : 0);
}

static Uniforms uniforms_of(const TracedPlan *plan, const Scenery *scenery, const Atlas *atlas)
{
    const World *world = plan->stage->world;
    const View *canvas = &world->canvas.view;
    Uniforms uniforms = stage_uniforms(plan->stage);
    uniform_texture(&uniforms, "u_sheets", atlas->target ? atlas->target->color : 0, SAMPLER_NEAREST);
    uniform_ints(&uniforms, "u_sheet_corners", atlas->corners[0],
                 2 * (size_t)(SHEET_LAMPS + plan->lamp_sheets));
    uniform_ints(&uniforms, "u_sheet_size", (const int[]){atlas->rect.width, atlas->rect.height}, 2);
    uniform_vec4(&uniforms, "u_to_sheet",
                 (vec4s){{(float)plan->view.width / (float)canvas->width,
                          (float)plan->view.height / (float)canvas->height, (float)-atlas->rect.x,
                          (float)-atlas->rect.y}});
    uniform_float(&uniforms, "u_mapped_roughness", scenery->mapped_roughness);
    add_background(world, &uniforms);
    add_shadow_fade(world, &uniforms);
    return uniforms;
}

const TracedLight *traced_light_find(const TracedPlan *plan)
{
    const Stage *stage = plan->stage;
    FrameContext *context = stage->context;
    TracedLight *light = ARENA_NEW(context->arena, TracedLight, 1);
    light->plan = plan;
    Scenery scenery = plan->staging.scenery;
    bool is_built = scenery_build(&scenery, context->arena, context->cache, &stage->gpu->faults);
    for (TracedLayer layer = 0; layer < TRACED_LAYERS; layer++) {
        Atlas atlas = {.rect = is_built ? layer_rect(stage->world, layer, &plan->view) : (PixelRect){0},
                       .corners = arena_alloc(context->arena, SHEET_LAMPS + (size_t)plan->lamp_sheets,
                                              sizeof *atlas.corners)};
        if (pixel_rect_area(atlas.rect) > 0)
            trace_layer(plan, &scenery, layer, &atlas, context->arena);
        light->uniforms[layer] = uniforms_of(plan, &scenery, &atlas);
    }
    if (is_built)
        scenery_release(&scenery);
    return light;
}

void traced_add_uniforms(const TracedLight *light, const ItemMaterial *material, bool is_shadow,
                         Uniforms *uniforms)
{
    uniforms_add(uniforms, &light->uniforms[is_shadow ? TRACED_CATCHERS : traced_layer_of(material)]);
    uniform_int(uniforms, "u_traced_material",
                1 + (int)staging_material_number(light->plan->stage->context, material));
}
