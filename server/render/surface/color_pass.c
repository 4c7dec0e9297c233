#include "render/surface/color_pass.h"

#include "gpu/program.h"
#include "render/chain.h"
#include "render/contact_shadow.h"
#include "render/queries.h"
#include "render/shadow/shadows.h"
#include "render/surface/background.h"
#include "render/surface/decals.h"
#include "render/surface/distortion.h"
#include "render/surface/draw.h"
#include "render/surface/refraction.h"
#include "render/surface/surface_program.h"
#include "render/surface/surfaces.h"

static bool is_catcher(const Item *item)
{
    return item->surface->type == MATERIAL_SHADOW_CATCHER;
}

// The catchers of a queue are drawn in rounds, each over all of them.
typedef struct {
    const Tile *tile;
    Paint paint;
    bool is_marked;
} CatcherRound;

static int variant_of_catcher(const ItemPass *pass, const Item *item)
{
    const CatcherRound *round = pass->data;
    return round->paint == PAINT_DECALS ? item->has_decals : 1 + contact_shadow_number(pass->frame, item);
}

static int variant_with_stencil(const ItemPass *pass, const Item *item)
{
    (void)pass;
    return item->surface->stencil != NULL;
}

static void use_catcher_mark(const ItemPass *pass, const Item *item, int variant)
{
    (void)variant;
    glDepthMask(item->surface->depth_write);
    draw_set_stencil_test(item->surface, STENCIL_MARK);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glStencilMask(STENCIL_MARK);
    surface_use_data(pass->frame, item, DATA_NOTHING, 0);
}

// The first catcher to paint a marked pixel takes the mark away.
static void use_catcher_paint(const ItemPass *pass, const Item *item, int variant)
{
    (void)variant;
    const CatcherRound *round = pass->data;
    glDepthMask(item->surface->depth_write);
    if (round->is_marked) {
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_EQUAL, STENCIL_MARK, STENCIL_MARK);
        glStencilOp(GL_KEEP, GL_KEEP, GL_ZERO);
        glStencilMask(STENCIL_MARK);
    }
    if (item->surface->color_write)
        surface_use_paint(pass->frame, round->tile, item, round->paint);
    else
        surface_use_data(pass->frame, item, DATA_NOTHING, 0);
}

static void use_own_stencil(const ItemPass *pass, const Item *item, int variant)
{
    (void)variant;
    draw_set_render_state(item->surface);
    surface_use_data(pass->frame, item, DATA_NOTHING, 0);
}

static void draw_catchers(Frame *frame, const Tile *tile, size_t first, size_t end)
{
    CatcherRound round = {.tile = tile, .is_marked = item_needs_marking(frame->plan->items, first)};
    ItemPass pass = {.frame = frame, .view = &tile->view, .data = &round, .variant = variant_of_catcher};
    for (round.paint = PAINT_SHADOW; round.paint <= (frame->plan->decals ? PAINT_DECALS : PAINT_SHADOW);
         round.paint++) {
        pass.use = use_catcher_mark;
        if (round.is_marked)
            draw_items(&pass, first, end);
        pass.use = use_catcher_paint;
        draw_items(&pass, first, end);
    }
    pass.variant = variant_with_stencil;
    pass.use = use_own_stencil;
    draw_items(&pass, first, end);
}

typedef void DrawRun(Frame *frame, const Tile *tile, size_t first, size_t end);

static DrawRun *way_to_draw(const Frame *frame, const Tile *tile, const Item *item)
{
    if (is_catcher(item))
        return draw_catchers;
    return decals_apply(frame, tile, item) ? surfaces_draw_receivers : surfaces_draw;
}

static void draw_queues(Frame *frame, const Tile *tile)
{
    ItemList items = frame->plan->items;
    for (size_t first = 0, end = 0; first < items.count; first = end) {
        refraction_reach_item(frame, tile, first);
        size_t stop = MIN(items.count, refraction_next_backdrop(frame->plan->refraction, first));
        DrawRun *draw = way_to_draw(frame, tile, &items.items[first]);
        while (end < stop && way_to_draw(frame, tile, &items.items[end]) == draw)
            end++;
        draw(frame, tile, first, end);
    }
}

// `fill` is a colour to draw on instead of the background, or NULL.
static void draw_scene(Frame *frame, const Tile *tile, const void *fill)
{
    if (fill)
        glClearBufferfv(GL_COLOR, 0, fill);
    else if (!tile->is_packed)
        background_draw(frame, tile);
    draw_queues(frame, tile);
}

static bool any_item(ItemList items, bool (*matches)(const Item *item))
{
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i].is_in_view && matches(&items.items[i]))
            return true;
    return false;
}

static bool tints_or_adds(const Item *item)
{
    return item->surface->blend != BLEND_NORMAL;
}

// The lens bends the objects and not the background, so they are drawn on nothing and then laid over it.
// Alpha cannot say what a tinting surface lets through, but the difference from drawing on white can.
static Target *draw_distorted(Frame *frame)
{
    static const float nothing[4] = {0}, white[4] = {1, 1, 1, 1};
    Gpu *gpu = frame->context->gpu;
    const Canvas *canvas = frame->plan->canvas;
    Sampler sampler = canvas->samples > 1 ? SAMPLER_LINEAR : SAMPLER_NEAREST;
    CanvasPicture picture = {.format = GL_RGBA16F,
                             .is_antialiased = true,
                             .needs_overview = frame->plan->refraction,
                             .draw = draw_scene,
                             .data = nothing};
    Target *objects = canvas_draw(frame, &picture);
    picture.data = white;
    Target *on_white = any_item(frame->plan->items, tints_or_adds) ? canvas_draw(frame, &picture) : NULL;

    Target *output = target_acquire(
        gpu, (TargetShape){.width = frame->view.width, .height = frame->view.height, .color = GL_RGBA16F});
    target_bind(output);
    background_draw(frame, &(Tile){.view = frame->view, .to_canvas = {{1, 1, 0, 0}}, .whole = output});
    glEnable(GL_BLEND);
    if (on_white) {
        glBlendFunc(GL_ZERO, GL_SRC_COLOR);
        warp_draw(gpu, canvas->warp, on_white, sampler, objects);
    }
    glBlendFunc(GL_ONE, on_white ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    warp_draw(gpu, canvas->warp, objects, sampler, NULL);
    glDisable(GL_BLEND);
    target_release(objects);
    target_release(on_white);
    return output;
}

static bool needs_blending(const Item *item)
{
    const Surface *surface = item->surface;
    return surface_is_seen(surface) ? surface_is_blended(surface) : is_catcher(item) || item->has_decals;
}

static bool glows(const Item *item)
{
    return item->surface->dissolve;
}

static bool can_pack(const Frame *frame)
{
    const FramePlan *plan = frame->plan;
    if (!plan->canvas->can_pack || plan->refraction || any_item(plan->items, needs_blending))
        return false;
    // Effects may want light that is brighter than a packed sample can hold.
    return chain_is_empty(frame->chain) ||
           (plan->lighting.tone_mapping != TONE_NONE && !any_item(plan->items, glows));
}

Target *color_pass_draw(Frame *frame)
{
    shadows_draw(frame);
    contact_shadows_draw(frame);
    background_prepare(frame);
    decals_prepare(frame);
    // Fog treats a catcher's shadow as part of what is behind it.
    if (chain_leading_source(frame->chain) && any_item(frame->plan->items, is_catcher))
        frame_depth_texture(frame);
    frame->plan->refraction = refraction_plan(frame);
    bool is_packed = can_pack(frame);
    CanvasPicture picture = {.format = is_packed && chain_is_empty(frame->chain) ? GL_RGBA8 : GL_RGBA16F,
                             .is_packed = is_packed,
                             .is_antialiased = true,
                             .may_stay_multisampled = true,
                             .needs_overview = frame->plan->refraction,
                             .draw = draw_scene};
    Target *drawn = frame->plan->canvas->warp ? draw_distorted(frame) : canvas_draw(frame, &picture);
    refraction_release(frame->plan->refraction);
    return drawn;
}
