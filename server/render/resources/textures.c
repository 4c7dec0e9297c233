#include "render/resources/textures.h"

#include <math.h>
#include <stdlib.h>

#include "gpu/draw.h"
#include "gpu/texture.h"
#include "world/kept_bitmaps.h"

// As floats, since GLES has no format of 16-bit fractions that can be filtered.
static void write_numbers(GLuint texture, const Image *image, Arena *scratch)
{
    size_t count = (size_t)image->width * 4;
    float *row = ARENA_NEW(scratch, float, count);
    const uint16_t *levels = (const uint16_t *)image->pixels;
    for (int y = 0; y < image->height; y++) {
        for (size_t i = 0; i < count; i++)
            row[i] = (float)*levels++ / UINT16_MAX;
        texture_write(texture, 0, (PixelRect){0, y, image->width, 1}, GL_RGBA, GL_FLOAT, row);
    }
}

static void write_bytes(GLuint texture, const Mipmaps *texels)
{
    for (int level = 0; level < texels->count; level++) {
        const Image *image = &texels->levels[level];
        texture_write(texture, level, (PixelRect){0, 0, image->width, image->height}, GL_RGBA,
                      GL_UNSIGNED_BYTE, image->pixels);
    }
}

void texture_take_texels(const Bitmap *bitmap)
{
    KeptBitmap *kept = bitmap->kept;
    if (!kept->copy || !kept->texels.count)
        return;
    texture_delete(kept->copy);
    kept->copy = 0;
    texture_of_bitmap(bitmap);
}

GLuint texture_of_bitmap(const Bitmap *bitmap)
{
    static const GLenum formats[] = {[BITMAP_COLOR] = GL_SRGB8_ALPHA8,
                                     [BITMAP_CUTOUT] = GL_SRGB8_ALPHA8,
                                     [BITMAP_DATA] = GL_RGBA8,
                                     [BITMAP_PHOTO] = GL_RGBA8,
                                     [BITMAP_NUMBERS] = GL_RGBA32F};
    KeptBitmap *kept = bitmap->kept;
    if (!kept || kept->copy)
        return kept ? kept->copy : 0; // a late image that has failed has none
    int levels = bitmap_has_mipmaps(bitmap->kind) ? texture_levels(kept->width, kept->height) : 1;
    kept->delete_copy = texture_delete;
    if (!kept->texels.count)
        return kept->copy = texture_stand_in(kept->width, kept->height, formats[bitmap->kind], levels);
    kept->copy = texture_create(kept->width, kept->height, formats[bitmap->kind], levels);
    if (bitmap->kind == BITMAP_NUMBERS)
        write_numbers(kept->copy, kept->texels.levels, &kept->arena);
    else
        write_bytes(kept->copy, &kept->texels);
    kept->texels.count = 0;
    arena_free(&kept->arena);
    return kept->copy;
}

void uniform_bitmap(Uniforms *uniforms, const char *name, const Bitmap *bitmap, Sampler sampler)
{
    static const GLuint none = 0;
    uniform_texture_at(uniforms, name, texture_of_bitmap(bitmap) ? &bitmap->kept->copy : &none, sampler);
}

static void release_texture(void *texture)
{
    texture_delete(*(GLuint *)texture);
    free(texture);
}

GLuint kept_texture_find(FrameContext *context, Digest key)
{
    const GLuint *texture = cache_find(context->cache, key);
    return texture ? *texture : 0;
}

GLuint kept_texture_add(FrameContext *context, Digest key, int width, int height, GLenum format, int levels)
{
    GLuint *texture = allocated(malloc(sizeof *texture));
    *texture = texture_create(width, height, format, levels);
    cache_add(context->cache, key, texture, texture_bytes(width, height, format, levels), release_texture);
    return *texture;
}

GLuint texture_of_cutout_share(Gpu *gpu, FrameContext *context, const Bitmap *bitmap, float cutoff)
{
    int least_level = (int)ceilf(MIN(cutoff, 2) * 255), width = bitmap->width, height = bitmap->height;
    Digest key =
        digest_with(digest_with_text(bitmap->key, "cut-out share"), &least_level, sizeof least_level);
    GLuint share = kept_texture_find(context, key);
    const Program *program = program_get(gpu, &(ProgramSource){.fragment = "surface/cutout_share.frag"});
    if (share || !program)
        return share;
    Uniforms uniforms = {.arena = context->arena};
    uniform_texture(&uniforms, "u_picture", texture_of_bitmap(bitmap), SAMPLER_NEAREST);
    uniform_float(&uniforms, "u_cutoff", ((float)least_level - 0.5f) / 255);
    share = kept_texture_add(context, key, width, height, GL_R8, texture_levels(width, height));
    texture_bind_as_target(gpu, share, width, height);
    draw_fullscreen(gpu, program, &uniforms);
    texture_make_mipmaps(share);
    return share;
}
