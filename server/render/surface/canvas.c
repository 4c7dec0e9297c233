#include "render/surface/canvas.h"

#include <stdio.h>

#include <cglm/struct/vec2.h>

#include "gpu/program.h"
#include "render/surface/distortion.h"
#include "render/surface/draw.h"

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

static void draw_tile(Frame *frame, const CanvasPicture *picture, const Target *target, vec2s corner,
                      vec2s scale, bool is_whole)
{
    Tile tile = {frame->plan->canvas->view,
                 {{1 / scale.x, 1 / scale.y, corner.x, corner.y}},
                 is_whole ? target : NULL};
    tile.view.width = target->shape.width;
    tile.view.height = target->shape.height;
    tile.view.focal = glms_vec2_mul(tile.view.focal, scale);
    tile.view.center = glms_vec2_mul(glms_vec2_sub(tile.view.center, corner), scale);
    target_bind(target);
    glClearDepthf(0);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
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
    draw_tile(frame, picture, target, glms_vec2_zero(), glms_vec2_div(small, size), true);
    target_release(target);
}

static void resolve_tile(Gpu *gpu, const Target *tile, const Target *whole, int x, int y, int scale)
{
    int samples = tile->shape.samples;
    char defines[64];
    snprintf(defines, sizeof defines, "#define SAMPLES %d\n#define SCALE %d\n", samples, scale);
    target_bind(whole);
    glViewport(x, y, tile->shape.width / scale, tile->shape.height / scale);
    program_use(gpu, &(ProgramSource){.fragment = "surface/resolve_tile.frag", .defines = defines});
    uniform_texture_of_kind(gpu, "u_tile", samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
                            tile->color, SAMPLER_NEAREST);
    glUniform2i(uniform_location("u_corner"), x, y);
    draw_fullscreen();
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
    Target *tile = target_acquire(gpu, (TargetShape){.width = tile_width * scale,
                                                     .height = tile_height * scale,
                                                     .color = picture->format,
                                                     .depth = depth_format(frame->plan->items),
                                                     .samples = samples});
    if (is_one_tile && scale == 1 && (samples == 1 || picture->may_stay_multisampled)) {
        draw_tile(frame, picture, tile, glms_vec2_zero(), glms_vec2_one(), true);
        return tile;
    }
    Target *whole =
        target_acquire(gpu, (TargetShape){.width = width, .height = height, .color = picture->format});
    for (int y = 0; y < height; y += tile_height) {
        for (int x = 0; x < width; x += tile_width) {
            draw_tile(frame, picture, tile, (vec2s){{(float)x, (float)y}}, glms_vec2_fill((float)scale),
                      is_one_tile);
            resolve_tile(gpu, tile, whole, x, y, scale);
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
