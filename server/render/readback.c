// frame_draw(): each pass, from its target to plain pixels.
#include "render/frame.h"

#include <math.h>
#include <string.h>

#include "render/chain.h"
#include "render/fog_of_war.h"
#include "render/surface/color_pass.h"
#include "render/surface/data_pass.h"

// In the depth, normal and id passes, a blended surface is there if it shows at all.
#define LEAST_ALPHA (1 / 255.0f)
enum { ROWS_AT_ONCE = 64 };

static void read_rows(const Target *target, int first, int count, GLenum type, void *pixels)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glReadPixels(0, first, target->shape.width, count, GL_RGBA, type, pixels);
}

static bool has_transparency(const Image *image)
{
    enum { BLOCK = 64 }; // loops of this fixed length are vectorised at -O2
    const uint8_t *pixel = image->pixels, *end = pixel + (size_t)image->width * image->height * 4;
    uint8_t common[BLOCK];
    memset(common, 255, sizeof common);
    for (; end - pixel >= BLOCK; pixel += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            common[i] &= pixel[i];
    for (int i = 3; i < BLOCK; i += 4)
        if (common[i] != 255 || (i < end - pixel && pixel[i] != 255))
            return true;
    return false;
}

static void read_rgba(Frame *frame, Target *target, Image *image)
{
    image->format = PIXELS_RGBA8;
    image->pixels = arena_alloc(frame->context->arena, (size_t)image->width * image->height, 4);
    read_rows(target, 0, image->height, GL_UNSIGNED_BYTE, image->pixels);
    target_release(target);
    image->has_alpha = has_transparency(image);
}

static uint16_t *start_grey(Frame *frame, Image *image)
{
    uint16_t *values = ARENA_NEW(frame->context->arena, uint16_t, (size_t)image->width * image->height);
    image->format = PIXELS_GREY16;
    image->pixels = (uint8_t *)values;
    image->has_alpha = false;
    return values;
}

static void read_depth(Frame *frame, Target *target, Image *image)
{
    uint16_t *values = start_grey(frame, image);
    vec4s *rows = ARENA_NEW(frame->context->arena, vec4s, image->width * ROWS_AT_ONCE);
    float scale = frame->scene->output.depth_scale;
    for (int first = 0; first < image->height; first += ROWS_AT_ONCE) {
        int count = MIN(image->height - first, ROWS_AT_ONCE);
        read_rows(target, first, count, GL_FLOAT, rows);
        // 0 is kept for where nothing is.
        for (const vec4s *texel = rows; texel < rows + count * image->width; texel++)
            *values++ = texel->x == 0 ? 0 : (uint16_t)CLAMP(texel->x * scale + 0.5f, 1, UINT16_MAX);
    }
    target_release(target);
}

static void read_ids(Frame *frame, Target *target, Image *image)
{
    read_rgba(frame, target, image);
    const uint8_t *bytes = image->pixels;
    uint16_t *values = start_grey(frame, image);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        values[i] = (uint16_t)(bytes[i * 4] | bytes[i * 4 + 1] << 8);
}

static Target *draw_color(Frame *frame)
{
    Target *scene = color_pass_draw(frame);
    return scene->shape.color == GL_RGBA8 ? scene : chain_run(frame->chain, scene);
}

void frame_draw(Frame *frame, Pass pass, Image *image)
{
    *image = (Image){.width = frame->view.width, .height = frame->view.height};
    DataPicture picture = {.least_alpha = LEAST_ALPHA};
    switch (pass) {
    case PASS_DEPTH:
        picture.kind = DATA_DEPTH;
        read_depth(frame, data_pass_draw(frame, &picture), image);
        break;
    case PASS_NORMAL:
        picture.kind = DATA_NORMAL;
        read_rgba(frame, data_pass_draw(frame, &picture), image);
        break;
    case PASS_ID:
        picture.kind = DATA_CONSTANT;
        picture.writes_ids = true;
        read_ids(frame, data_pass_draw(frame, &picture), image);
        break;
    case PASS_FOG_MAP:
        fog_of_war_image(frame, image);
        break;
    default:
        read_rgba(frame, draw_color(frame), image);
    }
}
