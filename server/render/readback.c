#include "render/readback.h"

#include <string.h>

enum { ROWS_AT_ONCE = 64 };

static bool has_transparency(const Image *image)
{
    enum { BLOCK = 64 }; // loops of this fixed length are vectorised at -O2
    const uint8_t *pixel = image->pixels, *end = pixel + (size_t)image->width * image->height * 4;
    uint8_t common[BLOCK];
    memset(common, 255, sizeof common);
    if (pixel[3] != 255) // as in most pictures that have any
        return true;
    for (; end - pixel >= BLOCK; pixel += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            common[i] &= pixel[i];
    for (int i = 3; i < BLOCK; i += 4)
        if (common[i] != 255 || (i < end - pixel && pixel[i] != 255))
            return true;
    return false;
}

static Image new_image(const Target *target, PixelFormat format, size_t pixel_size, Arena *arena)
{
    int width = target->shape.width, height = target->shape.height;
    return (Image){.width = width,
                   .height = height,
                   .format = format,
                   .pixels = arena_alloc_to_fill(arena, pixel_size * width * height)};
}

Image read_rgba(Gpu *gpu, const Target *target, Arena *arena)
{
    Image image = new_image(target, PIXELS_RGBA8, 4, arena);
    download_finish(gpu, target, image.pixels);
    image.has_alpha = has_transparency(&image);
    return image;
}

FloatImage read_depth(const Target *target, Arena *arena)
{
    int width = target->shape.width, height = target->shape.height;
    FloatImage depth = {width, height, ARENA_NEW(arena, float, (size_t)width *height)};
    float *value = depth.values;
    vec4s *rows = ARENA_NEW(arena, vec4s, width * ROWS_AT_ONCE);
    for (int first = 0; first < height; first += ROWS_AT_ONCE) {
        int count = MIN(height - first, ROWS_AT_ONCE);
        target_read(target, first, count, GL_FLOAT, rows);
        for (const vec4s *texel = rows; texel < rows + count * width; texel++)
            *value++ = texel->x;
    }
    return depth;
}

Image depth_as_levels(const FloatImage *depth, float levels_a_metre, Arena *arena, float *farthest)
{
    size_t count = (size_t)depth->width * depth->height;
    uint16_t *levels = ARENA_NEW(arena, uint16_t, count);
    *farthest = 0;
    for (size_t i = 0; i < count; i++) {
        float metres = depth->values[i];
        levels[i] = metres == 0 ? 0 : (uint16_t)CLAMP(metres * levels_a_metre + 0.5f, 1, UINT16_MAX);
        *farthest = MAX(*farthest, metres);
    }
    return (Image){depth->width, depth->height, PIXELS_GREY16, .pixels = (uint8_t *)levels};
}

Image read_ids(Gpu *gpu, const Target *target, Arena *arena)
{
    download_start(gpu, target);
    const uint8_t *bytes = read_rgba(gpu, target, arena).pixels;
    Image image = new_image(target, PIXELS_GREY16, sizeof(uint16_t), arena);
    uint16_t *values = (uint16_t *)image.pixels;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++)
        values[i] = (uint16_t)(bytes[i * 4] | bytes[i * 4 + 1] << 8);
    return image;
}
