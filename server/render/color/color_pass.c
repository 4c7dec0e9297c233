#include "render/color/color_pass.h"

#include "render/color/background.h"
#include "render/color/catchers.h"
#include "render/color/deferred.h"
#include "render/color/depth_layers.h"
#include "render/color/lights.h"
#include "render/color/see_through.h"
#include "render/color/surfaces.h"
#include "render/draw/unwarp.h"
#include "render/draw/warp.h"

struct ColorPlan {
    Painter painter;
    Painter in_mirror;
    const Mirrors *mirrors;
    BackgroundPlan background;
    ProgramSource resolve; // of packed tiles
    DeferredPlan deferred;
    DecalAtlas decal_atlas;
    const Environment *environment;
    bool has_catchers, is_last;
};

static bool tints_or_adds(const Item *item)
{
    return item->material->blend != BLEND_NORMAL || item->material->is_tinted;
}

static bool reads_what_is_behind(const Item *item)
{
    const ItemMaterial *material = item->material;
    return material->is_seen ? material->is_blended || material->is_glass
                             : material->is_tinted || material->has_reflection || item->has_decals;
}

static bool glows(const Item *item)
{
    return item->material->has_dissolve;
}

// Plain shadows can wait for the resolve, if nothing is drawn after them and no fog tints them.
static bool can_pack(const World *world, const SurfaceEffects *effects)
{
    ItemList items = world->items;
    for (size_t i = 0; i < items.count; i++)
        if (item_is_catcher(&items.items[i]) &&
            (effects->are_applied || (i + 1 < items.count && !item_is_catcher(&items.items[i + 1]))))
            return false;
    return !world->canvas.warp && !world->background.foreground && !items_any(items, reads_what_is_behind);
}

static bool may_be_bright(const World *world)
{
    return world->lighting.tone_mapping == TONE_NONE || items_any(world->items, glows);
}

// Each mirror gives it its own stage.
static Painter mirror_painter(Painter painter)
{
    Stage stage = *painter.stage;
    stage.photo_cut = NULL;
    painter.stage = arena_copy(stage.context->arena, &stage, sizeof stage);
    painter.effects = mirror_effects(&stage, painter.effects, &painter.mirror_defines);
    painter.is_mirrored = true;
    return painter;
}

ColorPlan *color_plan(const Stage *stage, const ColorOptions *options)
{
    const World *world = stage->world;
    FrameContext *context = stage->context;
    ColorPlan *plan = ARENA_NEW(context->arena, ColorPlan, 1);
    plan->is_last = options->is_last;
    if (world->lighting.has_environment &&
        !(plan->environment = environment_load(context, &world->lighting.environment)))
        return NULL;
    if (!background_plan(stage, options->effects, &plan->background) ||
        !decal_atlas_arrange(context, world->decals, &plan->decal_atlas))
        return NULL;
    bool could_pack = stage->gpu->is_software && world->canvas.samples > 1;
    // A mirror's programs are the frame's own, with the viewer behind it.
    const char *defines = arena_printf(
        context->arena, "%s%s", options->defines ? options->defines : "",
        world->view.orthographic || mirrors_are_drawn(world) ? "" : "#define VIEWER_AT_ORIGIN\n");
    plan->painter = (Painter){
        .stage = stage,
        .effects = options->effects,
        .light_defines = {lights_defines(world, (LightUse){0}, defines, context->arena),
                          lights_defines(world, (LightUse){options->has_shadow_maps, false}, defines,
                                         context->arena)},
        .decal_defines = world->decals.count ? decal_defines(stage, &plan->decal_atlas) : NULL,
        .lit_program_cost = lights_program_cost(&world->lighting),
        .is_packed = could_pack && can_pack(world, options->effects),
        .could_pack = could_pack,
        .keeps_bright_light = !options->is_last && may_be_bright(world),
        .has_glass = items_any(world->items, item_is_glass),
    };
    plan->has_catchers = items_any(world->items, item_is_catcher);
    plan->resolve = background_unpacking(
        &plan->background, plan->has_catchers ? UNPACKS_CATCHERS : UNPACKS_SURFACES, plan->is_last);
    Painter deferring = plan->painter;
    for (int receives = 0; deferring.is_packed && receives < 2; receives++)
        deferring.light_defines[receives] = lights_defines(
            world, (LightUse){receives && options->has_shadow_maps, true}, defines, context->arena);
    plan->deferred = deferred_plan(&deferring, &plan->resolve);
    plan->in_mirror = mirror_painter(plan->painter);
    plan->mirrors = mirrors_find(stage);
    return plan->mirrors ? plan : NULL;
}

const Environment *color_environment(const ColorPlan *plan)
{
    return plan->environment;
}

// Fog treats a catcher's shadow as part of what is behind it.
bool color_reads_depth(const ColorPlan *plan)
{
    return plan->painter.effects->are_applied && plan->has_catchers;
}

bool color_defers(const ColorPlan *plan)
{
    return plan->deferred.entries;
}

TriangleListing color_list_triangles(const ColorPlan *plan, bool has_time)
{
    return triangle_table_start(plan->painter.stage, plan->deferred.entries, plan->deferred.layout, has_time);
}

bool color_is_finished(const ColorPlan *plan)
{
    return plan->painter.is_packed && plan->is_last;
}

typedef enum { RUN_OF_SURFACES, RUN_OF_DEFERRED, RUN_OF_CATCHERS, RUN_OF_SEE_THROUGH } RunKind;

static RunKind run_kind(const ColorPlan *plan, ItemList items, size_t index)
{
    const Item *item = &items.items[index];
    if (plan->deferred.entries && plan->deferred.entries[index].is_listed)
        return RUN_OF_DEFERRED;
    return item_is_catcher(item)       ? RUN_OF_CATCHERS
           : item_is_see_through(item) ? RUN_OF_SEE_THROUGH
                                       : RUN_OF_SURFACES;
}

// The items from `first` on that are drawn in the same way. What is seen through is put in order within a
// queue.
static ItemRange run_from(const ColorPlan *plan, ItemList items, size_t first)
{
    const Item *start = &items.items[first];
    RunKind kind = run_kind(plan, items, first);
    size_t end = first + 1;
    while (end < items.count && run_kind(plan, items, end) == kind &&
           (kind != RUN_OF_SEE_THROUGH || items.items[end].material->queue == start->material->queue))
        end++;
    return (ItemRange){first, end};
}

static void want_programs(const ColorPlan *plan, const Painter *painter, WantedPrograms *wanted)
{
    ItemList items = painter->stage->world->items;
    for (ItemRange run = {0}; run.end < items.count;) {
        run = run_from(plan, items, run.end);
        RunKind kind = run_kind(plan, items, run.first);
        if (kind != RUN_OF_DEFERRED)
            (kind == RUN_OF_CATCHERS ? catchers_want_programs : surfaces_want_programs)(painter, run, wanted);
        if (kind == RUN_OF_SEE_THROUGH)
            depth_layers_want_programs(painter, run, wanted);
    }
}

void color_want_programs(const ColorPlan *plan, WantedPrograms *wanted)
{
    want_programs(plan, &plan->painter, wanted);
    deferred_want_programs(&plan->deferred, &plan->painter, wanted);
    if (mirrors_are_drawn(plan->painter.stage->world)) {
        want_programs(plan, &plan->in_mirror, wanted);
        mirrors_want_programs(plan->in_mirror.stage, wanted);
    }
}

// One drawing of the canvas.
typedef struct {
    const ColorPlan *plan;
    Painter painter;
    const Uniforms *background;
    const vec4s *fill; // a colour to draw on instead of the background, or NULL
    const TriangleListing *listing;
    TriangleTable triangles; // of the deferred items, once listed
} Drawing;

static void draw_tile(const Tile *tile, const void *data)
{
    const Drawing *drawing = data;
    const Painter *painter = &drawing->painter;
    ItemList items = painter->stage->world->items;
    if (drawing->fill)
        target_clear_color(tile->targets[0], 0, *drawing->fill);
    else if (!painter->is_packed)
        background_draw(&drawing->plan->background, drawing->background, tile->targets[0], tile);
    for (ItemRange run = {0}; run.end < items.count;) {
        run = run_from(drawing->plan, items, run.end);
        RunKind kind = run_kind(drawing->plan, items, run.first);
        if (kind == RUN_OF_SURFACES)
            surfaces_draw(painter, tile, run, (SurfaceChoice){0});
        else if (kind == RUN_OF_DEFERRED)
            deferred_draw(painter->stage, &drawing->triangles, tile, run);
        else
            (kind == RUN_OF_CATCHERS ? catchers_draw : see_through_draw)(painter, tile, run);
    }
}

// Around the items that are in view, but for catchers; also without those that are deferred, if `plan` is
// given.
static PixelRect covered_rect(const World *world, const ColorPlan *plan)
{
    const View *view = &world->canvas.view;
    PixelRect covered = {0};
    for (size_t i = 0;
         i < world->items.count && pixel_rect_area(covered) < (double)view->width * view->height; i++)
        if (world->items.items[i].is_in_view && !item_is_catcher(&world->items.items[i]) &&
            !(plan && run_kind(plan, world->items, i) == RUN_OF_DEFERRED))
            covered = pixel_rect_union(covered, view_screen_rect(view, world->items.items[i].bounds));
    return covered;
}

static const Unpacking *prepare_unpacking(Drawing *drawing)
{
    const ColorPlan *plan = drawing->plan;
    const Stage *stage = drawing->painter.stage;
    const World *world = stage->world;
    Arena *arena = stage->context->arena;
    ProgramSource alone = background_unpacking(&plan->background, UNPACKS_NOTHING, plan->is_last);
    PixelRect shadows = view_screen_rect(&world->canvas.view, drawing->painter.catchers_reach);
    Unpacking unpacking = {.has_catchers = plan->has_catchers,
                           .covered = pixel_rect_union(covered_rect(world, NULL), shadows),
                           .programs = {world->background.is_nothing ? NULL : program_get(stage->gpu, &alone),
                                        program_get(stage->gpu, &plan->resolve)}};
    Uniforms uniforms = stage_uniforms(stage);
    uniforms_add(&uniforms, drawing->background);
    drawing->triangles =
        deferred_prepare(&plan->deferred, &drawing->painter, drawing->listing, &unpacking, &uniforms);
    cell_map_raise(&unpacking.holdings, shadows, HOLDS_COLORS);
    cell_map_raise(&unpacking.holdings, covered_rect(world, plan), HOLDS_COLORS);
    unpacking.uniforms = arena_copy(arena, &uniforms, sizeof uniforms);
    return arena_copy(arena, &unpacking, sizeof unpacking);
}

static Target *draw_canvas(Drawing *drawing)
{
    const ColorPlan *plan = drawing->plan;
    const Stage *stage = drawing->painter.stage;
    CanvasPicture picture = {.formats = {color_is_finished(plan) ? GL_RGBA8 : GL_RGBA16F},
                             .is_antialiased = true,
                             .may_stay_multisampled = !drawing->fill,
                             .needs_overview = plan->painter.has_glass,
                             .draw = draw_tile,
                             .data = drawing};
    picture.unpacking = plan->painter.is_packed ? prepare_unpacking(drawing) : NULL;
    Target *drawn;
    canvas_draw(stage, &picture, &drawn);
    triangle_table_release(&drawing->triangles);
    return drawn;
}

// The lens bends the objects and not the background, so they are drawn on nothing and then laid over it.
// Alpha cannot say what a tinting surface lets through, but the difference from drawing on white can. Glass
// takes transparency for a white page, so over an opaque background it is first drawn on black.
static Target *draw_distorted(Drawing drawing, Target *unwarped_depth)
{
    const Stage *stage = drawing.painter.stage;
    const World *world = stage->world;
    bool is_on_black = drawing.painter.has_glass && world->background.is_opaque;
    drawing.fill = &(vec4s){{0, 0, 0, is_on_black}};
    Target *objects = draw_canvas(&drawing);
    drawing.fill = &(vec4s){{1, 1, 1, 1}};
    Target *on_white = is_on_black || items_any(world->items, tints_or_adds) ? draw_canvas(&drawing) : NULL;
    target_release(unwarped_depth); // before the output adds to a large frame's peak

    Target *output = target_acquire(
        stage->gpu,
        (TargetShape){.width = world->view.width, .height = world->view.height, .color = GL_RGBA16F});
    target_bind(output);
    background_draw(&drawing.plan->background, drawing.background, output, NULL);
    if (on_white)
        warp_draw(stage, on_white, objects, true, BLENDING_PRODUCT);
    warp_draw(stage, objects, NULL, true, on_white ? BLENDING_SUM : BLENDING_OVER);
    target_release(objects);
    target_release(on_white);
    return output;
}

static void draw_mirror(const ColorPlan *plan, const Uniforms *shared, Mirror *mirror)
{
    Uniforms uniforms = stage_uniforms(&mirror->stage);
    uniforms_add(&uniforms, shared);
    mirror_add_surface_uniforms(plan->painter.stage, &uniforms);
    Drawing drawing = {.plan = plan, .painter = plan->in_mirror, .fill = &(vec4s){{0, 0, 0, 0}}};
    drawing.painter.stage = &mirror->stage;
    drawing.painter.uniforms = &uniforms;
    drawing.painter.decals = decal_tables_upload(&mirror->stage, &plan->decal_atlas, &uniforms);
    drawing.painter.backdrops = backdrops_plan(&mirror->stage);
    mirror_set_image(mirror, draw_canvas(&drawing));
    backdrops_release(drawing.painter.backdrops);
}

static Bounds catchers_reach(const World *world, const ColorInputs *inputs)
{
    return inputs->traced ? catcher_bounds(world->items)
                          : bounds_union(inputs->shadows ? inputs->shadows->on_catchers : BOUNDS_EMPTY,
                                         contact_shadows_reach(inputs->contact_shadows));
}

Target *color_draw(const ColorPlan *plan, const ColorInputs *inputs)
{
    const Stage *stage = plan->painter.stage;
    const World *world = stage->world;
    Uniforms uniforms = stage_uniforms(stage);
    uniforms_add(&uniforms, &plan->painter.effects->uniforms);
    uniforms_add(&uniforms, inputs->shadows ? &inputs->shadows->uniforms : NULL);
    uniforms_add(&uniforms, inputs->other_light);
    lights_add_uniforms(world, &uniforms);
    if (plan->environment)
        environment_add_uniforms(plan->environment, &world->lighting.environment, &uniforms);
    Target *unwarped_depth = inputs->depth ? unwarp_to_canvas(stage, inputs->depth->color, GL_R32F) : NULL;
    if (inputs->depth)
        uniform_texture(&uniforms, "u_depth_behind", (unwarped_depth ? unwarped_depth : inputs->depth)->color,
                        SAMPLER_NEAREST);
    for (size_t i = 0; i < plan->mirrors->list.count; i++)
        draw_mirror(plan, &uniforms, &plan->mirrors->list.items[i]);

    Drawing drawing = {.plan = plan,
                       .painter = plan->painter,
                       .background = background_prepare(&plan->background),
                       .listing = inputs->deferred};
    drawing.painter.uniforms = &uniforms;
    drawing.painter.mirrors = plan->mirrors;
    drawing.painter.contact_shadows = inputs->contact_shadows;
    drawing.painter.catchers_reach = catchers_reach(world, inputs);
    drawing.painter.traced = inputs->traced;
    drawing.painter.decals = decal_tables_upload(stage, &plan->decal_atlas, &uniforms);
    drawing.painter.backdrops = backdrops_plan(stage);
    Target *drawn = world->canvas.warp ? draw_distorted(drawing, unwarped_depth) : draw_canvas(&drawing);
    backdrops_release(drawing.painter.backdrops);
    mirrors_release(plan->mirrors);
    background_draw_foreground(&plan->background, drawing.background, drawn);
    return drawn;
}
