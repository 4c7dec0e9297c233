#include "render/draw/tiles.h"

#include <string.h>

#include <cglm/struct/vec2.h>

#include "gpu/draw.h"

// 1920 x 1080 with four samples is still one tile, of about 100 MB.
#define TILE_SAMPLES (2200000 * 4)
#define TILE_SIDE 8192

// A packed picture is resolved in cells of this side, each by the shortest program that will do.
enum { CELL_PIXELS = 8 };

typedef struct {
    const Stage *stage;
    const CanvasPicture *picture;
    size_t count; // of attachments
    int samples, scale;
    Target *targets[MOST_ATTACHMENTS], *caught;
} Tiling;

const char *canvas_resolve_defines(const Stage *stage, bool is_antialiased)
{
    const Canvas *canvas = &stage->world->canvas;
    return arena_printf(stage->context->arena, "#define SAMPLES %d\n#define SCALE %d\n",
                        is_antialiased ? canvas->samples : 1, is_antialiased ? canvas->supersampling : 1);
}

CellMap canvas_holdings(const Stage *stage)
{
    const View *canvas = &stage->world->canvas.view;
    return cell_map_new(canvas->width, canvas->height, CELL_PIXELS, stage->context->arena);
}

static PixelRect rect_of(const Target *target)
{
    return (PixelRect){0, 0, target->shape.width, target->shape.height};
}

static void acquire_tile(Tiling *tiling, int width, int height)
{
    for (size_t i = 0; i < tiling->count; i++)
        tiling->targets[i] = target_acquire(
            tiling->stage->gpu,
            (TargetShape){.width = width,
                          .height = height,
                          .color = tiling->picture->unpacking ? FORMAT_PACKED : tiling->picture->formats[i],
                          .depth = i == 0 ? tiling->stage->depth_format : 0,
                          .samples = tiling->samples});
    if (tiling->picture->unpacking && tiling->picture->unpacking->has_catchers)
        tiling->caught = target_acquire(
            tiling->stage->gpu,
            (TargetShape){.width = width, .height = height, .color = GL_R16F, .samples = tiling->samples});
}

static void release_tile(const Tiling *tiling)
{
    for (size_t i = 0; i < tiling->count; i++)
        target_release(tiling->targets[i]);
    target_release(tiling->caught);
}

// Only the target's pixels in `used` come out right.
static void draw_tile(const Tiling *tiling, PixelRect used, vec2s corner, vec2s scale, bool is_whole)
{
    const View *canvas = &tiling->stage->world->canvas.view;
    Tile tile = {.view = *canvas,
                 .to_canvas = {{1 / scale.x, 1 / scale.y, corner.x, corner.y}},
                 .caught = tiling->caught,
                 .is_whole = is_whole,
                 .uniforms = stage_uniforms(tiling->stage)};
    memcpy(tile.targets, tiling->targets, sizeof tile.targets);
    tile.view.width = tile.targets[0]->shape.width;
    tile.view.height = tile.targets[0]->shape.height;
    tile.view.focal = glms_vec2_mul(tile.view.focal, scale);
    tile.view.center = glms_vec2_mul(glms_vec2_sub(tile.view.center, corner), scale);
    view_add_uniforms(canvas, &tile.uniforms);
    uniform_vec3(&tile.uniforms, "u_eye", tiling->stage->world->view.position); // also in a mirror
    uniform_vec4(&tile.uniforms, "u_to_canvas", tile.to_canvas);
    Gpu *gpu = tiling->stage->gpu;
    if (tile.caught)
        target_zero(gpu, tile.caught, used);
    if (tiling->picture->unpacking) {
        target_zero(gpu, tile.targets[0], used);
    } else {
        target_bind_together(gpu, tiling->targets, tiling->count, tile.targets[0]);
        target_clear_depth(0);
    }
    tiling->picture->draw(&tile, tiling->picture->data);
}

static void draw_overview(Tiling tiling, int most_side)
{
    const View *canvas = &tiling.stage->world->canvas.view;
    vec2s size = {{(float)canvas->width, (float)canvas->height}};
    float scale = MIN(MIN(1, sqrtf(TILE_SAMPLES / (4 * size.x * size.y))),
                      (float)(most_side - 1) / glms_vec2_max(size));
    vec2s small = {{ceilf(size.x * scale), ceilf(size.y * scale)}};
    acquire_tile(&tiling, (int)small.x, (int)small.y);
    draw_tile(&tiling, rect_of(tiling.targets[0]), glms_vec2_zero(), glms_vec2_div(small, size), true);
    release_tile(&tiling);
}

// Writes `area` of a whole picture, in which the tile's first pixel is at `corner`.
static void resolve(const Tiling *tiling, const Target *tile, const int corner[2], const Target *whole,
                    PixelRect area)
{
    const Stage *stage = tiling->stage;
    const Unpacking *unpacking = tiling->picture->unpacking;
    Uniforms uniforms = stage_uniforms(stage);
    uniforms_add(&uniforms, unpacking ? unpacking->uniforms : NULL);
    uniform_texture(&uniforms, "u_tile", tile->color, SAMPLER_NEAREST);
    uniform_texture(&uniforms, "u_caught", tiling->caught ? tiling->caught->color : 0, SAMPLER_NEAREST);
    uniform_ints(&uniforms, "u_corner", corner, 2);
    target_bind(whole);
    if (unpacking) {
        for (Holding holding = 0; holding < HOLDINGS; holding++)
            draw_rects(stage->gpu, unpacking->programs[holding], &uniforms,
                       cell_map_rects(&unpacking->holdings, holding, area, uniforms.arena));
        return;
    }
    ProgramSource plain = {.fragment = "surface/resolve.frag",
                           .defines = canvas_resolve_defines(stage, tiling->picture->is_antialiased)};
    target_viewport(area);
    draw_fullscreen(stage->gpu, program_get(stage->gpu, &plain), &uniforms);
}

// Packed tiles are cleared and resolved only where an item is. This fills the rest, and returns that part.
static PixelRect fill_around_items(const Tiling *tiling, const Target *whole)
{
    const Unpacking *unpacking = tiling->picture->unpacking;
    PixelRect sides[4];
    pixel_rect_surround(rect_of(whole), unpacking->covered, sides);
    target_bind(whole);
    if (unpacking->programs[HOLDS_NOTHING])
        draw_rects(tiling->stage->gpu, unpacking->programs[HOLDS_NOTHING], unpacking->uniforms,
                   (PixelRectList){sides, COUNT_OF(sides)});
    else
        target_zero(tiling->stage->gpu, whole, rect_of(whole));
    return unpacking->covered;
}

static void draw_and_resolve(const Tiling *tiling, Target *const *wholes, bool is_one_tile)
{
    int scale = tiling->scale;
    int width = tiling->targets[0]->shape.width / scale, height = tiling->targets[0]->shape.height / scale;
    PixelRect wanted = tiling->picture->unpacking ? fill_around_items(tiling, wholes[0]) : rect_of(wholes[0]);
    for (int y = 0; y < wholes[0]->shape.height; y += height) {
        for (int x = 0; x < wholes[0]->shape.width; x += width) {
            PixelRect area = pixel_rect_intersection(wanted, (PixelRect){x, y, width, height});
            if (area.width == 0)
                continue;
            PixelRect used = {(area.x - x) * scale, (area.y - y) * scale, area.width * scale,
                              area.height * scale};
            // llvmpipe keeps each drawing that it had queued, and the targets in it, until as many are queued
            // again.
            if (tiling->stage->gpu->is_software)
                targets_wait();
            draw_tile(tiling, used, (vec2s){{(float)x, (float)y}}, glms_vec2_fill((float)scale), is_one_tile);
            for (size_t i = 0; i < tiling->count; i++)
                resolve(tiling, tiling->targets[i], (const int[]){x, y}, wholes[i], area);
        }
    }
}

// The length of each of the fewest equal parts of `whole` that are at most `most` long.
static int equal_part(int whole, int most)
{
    int parts = (whole + most - 1) / most;
    return (whole + parts - 1) / parts;
}

void canvas_draw(const Stage *stage, const CanvasPicture *picture, Target **results)
{
    const Canvas *canvas = &stage->world->canvas;
    Tiling tiling = {.stage = stage,
                     .picture = picture,
                     .count = 1,
                     .samples = picture->is_antialiased ? canvas->samples : 1,
                     .scale = picture->is_antialiased ? canvas->supersampling : 1};
    while (tiling.count < MOST_ATTACHMENTS && picture->formats[tiling.count])
        tiling.count++;
    int width = canvas->view.width, height = canvas->view.height, scale = tiling.scale;
    int most_side = MIN(TILE_SIDE, stage->gpu->max_texture_size / 2);
    int tile_width = equal_part(width, most_side / scale);
    int tile_height = equal_part(
        height, MIN(TILE_SAMPLES / (tile_width * scale * scale * tiling.samples), most_side / scale));
    bool is_one_tile = tile_width == width && tile_height == height;
    if (picture->needs_overview && !is_one_tile)
        draw_overview(tiling, most_side);
    acquire_tile(&tiling, tile_width * scale, tile_height * scale);
    bool is_result = is_one_tile && scale == 1 && !picture->unpacking &&
                     (tiling.samples == 1 || picture->may_stay_multisampled);
    for (size_t i = 0; i < tiling.count; i++)
        results[i] = is_result ? tiling.targets[i]
                               : target_acquire(stage->gpu, (TargetShape){.width = width,
                                                                          .height = height,
                                                                          .color = picture->formats[i]});
    if (is_result) {
        draw_tile(&tiling, rect_of(results[0]), glms_vec2_zero(), glms_vec2_one(), true);
        return;
    }
    draw_and_resolve(&tiling, results, is_one_tile);
    release_tile(&tiling);
}
