#include "render/surface/canvas.h"

#include <cglm/struct/vec2.h>

#include "gpu/program.h"
#include "render/surface/distortion.h"
#include "render/surface/draw.h"
#include "render/surface/resolve.h"

// 1920 x 1080 with four samples is still one tile, of about 100 MB.
#define TILE_SAMPLES (2200000 * 4)
#define TILE_SIDE 8192

Canvas *canvas_plan(Frame *frame)
{
    Canvas *canvas = ARENA_NEW(frame->context->arena, Canvas, 1);
    Antialias antialias = frame->scene->output.antialias;
    bool has_edges = frame->plan->items.count > 0;
    *canvas = (Canvas){
        .view = frame->view,
        .samples = has_edges && (antialias == ANTIALIAS_AUTO || antialias == ANTIALIAS_SSAA) ? 4 : 1,
        .supersampling = has_edges && antialias == ANTIALIAS_SSAA ? 2 : 1,
    };
    canvas->can_pack = canvas->samples > 1 && frame->context->gpu->is_software;
    if (frame->view.is_distorted && has_edges)
        canvas->warp = warp_plan(frame->context, &frame->view, &canvas->view);
    return canvas;
}

static GLenum depth_format(ItemList items)
{
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i].surface->stencil || item_needs_marking(items, i))
            return GL_DEPTH32F_STENCIL8;
    return items.count ? GL_DEPTH_COMPONENT32F : 0;
}

static PixelRect rect_of(const Target *target)
{
    return (PixelRect){0, 0, target->shape.width, target->shape.height};
}

// A clear with a scissor is drawn as a quad, which costs half as much again for each pixel.
static void clear_tile(const Target *target, PixelRect used)
{
    if (pixel_rect_area(used) < 0.6 * pixel_rect_area(rect_of(target))) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(used.x, used.y, used.width, used.height);
    }
    glClearDepthf(0);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (target->shape.color == FORMAT_PACKED)
        glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){0});
    glDisable(GL_SCISSOR_TEST);
}

// Only the target's pixels in `used` come out right.
static void draw_tile(Frame *frame, const CanvasPicture *picture, const Target *target, PixelRect used,
                      vec2s corner, vec2s scale, bool is_whole)
{
    Tile tile = {.view = frame->plan->canvas->view,
                 .to_canvas = {{1 / scale.x, 1 / scale.y, corner.x, corner.y}},
                 .whole = is_whole ? target : NULL,
                 .is_packed = picture->is_packed};
    tile.view.width = target->shape.width;
    tile.view.height = target->shape.height;
    tile.view.focal = glms_vec2_mul(tile.view.focal, scale);
    tile.view.center = glms_vec2_mul(glms_vec2_sub(tile.view.center, corner), scale);
    target_bind(target);
    clear_tile(target, used);
    picture->draw(frame, &tile, picture->data);
}

static void draw_overview(Frame *frame, const CanvasPicture *picture, int samples)
{
    vec2s size = {{(float)frame->plan->canvas->view.width, (float)frame->plan->canvas->view.height}};
    float scale = MIN(1, sqrtf(TILE_SAMPLES / (4 * size.x * size.y)));
    vec2s small = {{ceilf(size.x * scale), ceilf(size.y * scale)}};
    Target *target =
        target_acquire(frame->context->gpu, (TargetShape){.width = (int)small.x,
                                                          .height = (int)small.y,
                                                          .color = picture->format,
                                                          .depth = depth_format(frame->plan->items),
                                                          .samples = samples});
    draw_tile(frame, picture, target, rect_of(target), glms_vec2_zero(), glms_vec2_div(small, size), true);
    target_release(target);
}

static PixelRect covered_rect(ItemList items, const View *view)
{
    PixelRect covered = {0};
    for (size_t i = 0; i < items.count && pixel_rect_area(covered) < (double)view->width * view->height; i++)
        if (items.items[i].is_in_view)
            covered = pixel_rect_union(covered, view_screen_rect(view, items.items[i].bounds));
    return covered;
}

// The length of each of the fewest equal parts of `whole` that are at most `most` long.
static int equal_part(int whole, int most)
{
    int parts = (whole + most - 1) / most;
    return (whole + parts - 1) / parts;
}

Target *canvas_draw(Frame *frame, const CanvasPicture *picture)
{
    Gpu *gpu = frame->context->gpu;
    const Canvas *canvas = frame->plan->canvas;
    int samples = picture->is_antialiased ? canvas->samples : 1;
    int scale = picture->is_antialiased ? canvas->supersampling : 1;
    int width = canvas->view.width, height = canvas->view.height;
    int tile_width = equal_part(width, TILE_SIDE / scale);
    int tile_height =
        equal_part(height, MIN(TILE_SAMPLES / (tile_width * scale * scale * samples), TILE_SIDE / scale));
    bool is_one_tile = tile_width == width && tile_height == height;
    draw_upload(frame);
    if (picture->needs_overview && !is_one_tile)
        draw_overview(frame, picture, samples);
    Target *tile =
        target_acquire(gpu, (TargetShape){.width = tile_width * scale,
                                          .height = tile_height * scale,
                                          .color = picture->is_packed ? FORMAT_PACKED : picture->format,
                                          .depth = depth_format(frame->plan->items),
                                          .samples = samples});
    if (is_one_tile && scale == 1 && !picture->is_packed &&
        (samples == 1 || picture->may_stay_multisampled)) {
        draw_tile(frame, picture, tile, rect_of(tile), glms_vec2_zero(), glms_vec2_one(), true);
        return tile;
    }
    Target *whole =
        target_acquire(gpu, (TargetShape){.width = width, .height = height, .color = picture->format});
    PixelRect wanted = picture->is_packed ? covered_rect(frame->plan->items, &canvas->view) : rect_of(whole);
    resolve_around(frame, whole, wanted);
    for (int y = 0; y < height; y += tile_height) {
        for (int x = 0; x < width; x += tile_width) {
            PixelRect area = pixel_rect_intersection(wanted, (PixelRect){x, y, tile_width, tile_height});
            if (area.width == 0)
                continue;
            PixelRect used = {(area.x - x) * scale, (area.y - y) * scale, area.width * scale,
                              area.height * scale};
            draw_tile(frame, picture, tile, used, (vec2s){{(float)x, (float)y}}, glms_vec2_fill((float)scale),
                      is_one_tile);
            resolve_tile(frame, tile, x, y, scale, whole, area);
        }
    }
    target_release(tile);
    return whole;
}

Target *canvas_draw_output(Frame *frame, const CanvasPicture *picture)
{
    Target *flat = canvas_draw(frame, picture);
    const Warp *warp = frame->plan->canvas->warp;
    if (!warp)
        return flat;
    Gpu *gpu = frame->context->gpu;
    Target *output = target_acquire(
        gpu,
        (TargetShape){.width = frame->view.width, .height = frame->view.height, .color = picture->format});
    target_bind(output);
    warp_draw(gpu, warp, flat,
              picture->is_antialiased && frame->plan->canvas->samples > 1 ? SAMPLER_LINEAR : SAMPLER_NEAREST,
              NULL);
    target_release(flat);
    return output;
}
