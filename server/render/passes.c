#include "render/passes.h"

#include "render/draw/geometry_pass.h"
#include "render/shadow/caster_heights.h"
#include "render/shadow/casters.h"
#include "render/shadow/shadows.h"

static bool is_traced(const World *world)
{
    return world->scene->lighting == LIGHTING_TRACED;
}

static bool has_shadow_maps(const World *world)
{
    LightList lights = world->lighting.lights;
    for (size_t i = 0; i < lights.count; i++)
        if (lights.items[i].cast_shadow)
            return !is_traced(world) && items_any(world->items, item_shows_shadows);
    return false;
}

static bool catches_shadows(const Item *item)
{
    return item->material->is_catcher && item_shows_shadows(item);
}

static bool has_contact_shadows(const World *world)
{
    return world->lighting.environment_casts && items_any(world->items, catches_shadows);
}

bool plans_make(const Stage *stage, Plans *plans)
{
    *plans = (Plans){.stage = stage, .chain = chain_plan(stage)};
    if (is_traced(stage->world) && !(plans->traced = traced_plan(stage)))
        return false;
    // Without the effects the plan is of no use, but it may have errors of its own to report.
    ColorOptions options = {
        .effects = plans->chain ? chain_surface_effects(plans->chain) : &(SurfaceEffects){0},
        .is_last = plans->chain && chain_is_empty(plans->chain),
        .defines = plans->chain && chain_ambient_effects(plans->chain) ? AMBIENT_DEFINES : NULL,
        .has_shadow_maps = has_shadow_maps(stage->world)};
    if (plans->traced)
        options.defines = arena_printf(stage->context->arena, "%s%s", options.defines ? options.defines : "",
                                       traced_defines(plans->traced));
    plans->color = color_plan(stage, &options);
    return plans->chain && plans->color;
}

static ProductSet color_reads(const Plans *plans)
{
    const World *world = plans->stage->world;
    return (color_defers(plans->color) ? PRODUCT(DEFERRED_TRIANGLES) : 0) |
           (has_shadow_maps(world) ? PRODUCT(SHADOW_MAPS) : 0) |
           (has_contact_shadows(world) ? PRODUCT(CONTACT_SHADOWS) : 0) |
           (chain_ambient_effects(plans->chain) ? PRODUCT(AMBIENT_SHARE) : 0) |
           (plans->traced ? PRODUCT(TRACED_LIGHT) : 0) |
           (color_reads_depth(plans->color) ? PRODUCT(EFFECT_DEPTH) : 0);
}

static void list_triangles(const Plans *plans, ProductSet wanted, const Made *read, Made *written)
{
    (void)wanted, (void)read;
    bool has_time = color_reads(plans) != PRODUCT(DEFERRED_TRIANGLES); // other passes come first
    TriangleListing listing = color_list_triangles(plans->color, has_time);
    written[DEFERRED_TRIANGLES].data = arena_copy(plans->stage->context->arena, &listing, sizeof listing);
}

static void want_casters(const Plans *plans, ProductSet wanted, WantedPrograms *programs)
{
    casters_want_programs(plans->stage, programs);
    if (wanted & PRODUCT(CONTACT_SHADOWS))
        programs_want(plans->stage, &caster_heights_source, SMALL_PROGRAM_COST, programs);
}

static void draw_shadow_maps(const Plans *plans, ProductSet wanted, const Made *read, Made *written)
{
    (void)wanted, (void)read;
    ShadowMaps *maps = ARENA_NEW(plans->stage->context->arena, ShadowMaps, 1);
    written[SHADOW_MAPS] = (Made){shadows_draw(plans->stage, maps), maps};
}

static void draw_contact_shadows(const Plans *plans, ProductSet wanted, const Made *read, Made *written)
{
    (void)wanted, (void)read;
    written[CONTACT_SHADOWS].data = contact_shadows_draw(plans->stage, color_environment(plans->color));
}

static void want_points(const Plans *plans, ProductSet wanted, WantedPrograms *programs)
{
    (void)wanted;
    traced_want_programs(plans->traced, programs);
}

static void trace_light(const Plans *plans, ProductSet wanted, const Made *read, Made *written)
{
    (void)wanted, (void)read;
    written[TRACED_LIGHT].data = traced_light_find(plans->traced);
}

// Effects and the output each have a pass of these, and see blended and concealed surfaces differently.
static GeometryRequest geometry_request(const Plans *plans, ProductSet wanted)
{
    bool is_for_effects = wanted & (PRODUCT(EFFECT_DEPTH) | PRODUCT(EFFECT_NORMALS));
    return (GeometryRequest){
        .wants = {[GEOMETRY_DEPTH] = wanted & (PRODUCT(EFFECT_DEPTH) | PRODUCT(OUTPUT_DEPTH)),
                  [GEOMETRY_NORMALS] = wanted & (PRODUCT(EFFECT_NORMALS) | PRODUCT(OUTPUT_NORMALS)),
                  [GEOMETRY_IDS] = wanted & PRODUCT(OUTPUT_IDS)},
        .for_effects = is_for_effects ? chain_surface_effects(plans->chain) : NULL,
    };
}

static void want_geometry(const Plans *plans, ProductSet wanted, WantedPrograms *programs)
{
    GeometryRequest request = geometry_request(plans, wanted);
    geometry_want_programs(plans->stage, &request, programs);
}

static void draw_geometry(const Plans *plans, ProductSet wanted, const Made *read, Made *written)
{
    (void)read;
    GeometryRequest request = geometry_request(plans, wanted);
    Target *pictures[GEOMETRY_KINDS];
    geometry_draw(plans->stage, &request, pictures);
    written[request.for_effects ? EFFECT_DEPTH : OUTPUT_DEPTH].target = pictures[GEOMETRY_DEPTH];
    written[request.for_effects ? EFFECT_NORMALS : OUTPUT_NORMALS].target = pictures[GEOMETRY_NORMALS];
    written[OUTPUT_IDS].target = pictures[GEOMETRY_IDS];
}

static void want_ambient(const Plans *plans, ProductSet wanted, WantedPrograms *programs)
{
    (void)wanted;
    ambient_want_programs(chain_ambient_effects(plans->chain), programs);
}

static void dim_ambient(const Plans *plans, ProductSet wanted, const Made *read, Made *written)
{
    (void)wanted, (void)read;
    Uniforms uniforms = stage_uniforms(plans->stage);
    written[AMBIENT_SHARE].target = ambient_draw(chain_ambient_effects(plans->chain), &uniforms);
    written[AMBIENT_SHARE].data = arena_copy(uniforms.arena, &uniforms, sizeof uniforms);
}

static void want_color(const Plans *plans, ProductSet wanted, WantedPrograms *programs)
{
    (void)wanted;
    color_want_programs(plans->color, programs);
}

static void draw_color(const Plans *plans, ProductSet wanted, const Made *read, Made *written)
{
    (void)wanted;
    written[SCENE_COLOR].target =
        color_draw(plans->color, &(ColorInputs){.deferred = read[DEFERRED_TRIANGLES].data,
                                                .shadows = read[SHADOW_MAPS].data,
                                                .other_light = read[AMBIENT_SHARE].data,
                                                .contact_shadows = read[CONTACT_SHADOWS].data,
                                                .traced = read[TRACED_LIGHT].data,
                                                .depth = read[EFFECT_DEPTH].target});
}

static ProductSet effects_read(const Plans *plans)
{
    return (chain_starts_from_photo(plans->chain) ? 0 : PRODUCT(SCENE_COLOR)) |
           (chain_reads(plans->chain, PICTURE_DEPTH) ? PRODUCT(EFFECT_DEPTH) : 0) |
           (chain_reads(plans->chain, PICTURE_NORMALS) ? PRODUCT(EFFECT_NORMALS) : 0);
}

static void want_effects(const Plans *plans, ProductSet wanted, WantedPrograms *programs)
{
    (void)wanted;
    chain_want_programs(plans->chain, programs);
}

static void apply_effects(const Plans *plans, ProductSet wanted, const Made *read, Made *written)
{
    (void)wanted;
    Target *scene = read[SCENE_COLOR].target;
    written[OUTPUT_COLOR].target =
        color_is_finished(plans->color)
            ? scene
            : chain_run(plans->chain, scene, read[EFFECT_DEPTH].target, read[EFFECT_NORMALS].target);
}

const RenderPass render_passes[] = {
    {.writes = PRODUCT(DEFERRED_TRIANGLES), .run = list_triangles},
    {.writes = PRODUCT(SHADOW_MAPS), .want_programs = want_casters, .run = draw_shadow_maps},
    {.writes = PRODUCT(CONTACT_SHADOWS), .want_programs = want_casters, .run = draw_contact_shadows},
    {.writes = PRODUCT(TRACED_LIGHT), .want_programs = want_points, .run = trace_light},
    {.writes = PRODUCT(EFFECT_DEPTH) | PRODUCT(EFFECT_NORMALS),
     .want_programs = want_geometry,
     .run = draw_geometry},
    {.writes = PRODUCT(AMBIENT_SHARE), .want_programs = want_ambient, .run = dim_ambient},
    {.writes = PRODUCT(SCENE_COLOR), .reads = color_reads, .want_programs = want_color, .run = draw_color},
    {.writes = PRODUCT(OUTPUT_COLOR),
     .reads = effects_read,
     .consumes = PRODUCT(SCENE_COLOR),
     .want_programs = want_effects,
     .run = apply_effects},
    {.writes = PRODUCT(OUTPUT_DEPTH) | PRODUCT(OUTPUT_NORMALS) | PRODUCT(OUTPUT_IDS),
     .want_programs = want_geometry,
     .run = draw_geometry},
    {0},
};
