#include "render/textures.h"

#include <math.h>
#include <stdlib.h>

#include "base/limit.h"
#include "formats/image.h"
#include "gpu/target.h"

static void release_texture(void *value)
{
    Texture *texture = value;
    glDeleteTextures(1, &texture->name);
    free(texture);
}

// Filtering mixes in the colour of fully transparent texels, which is often black. Giving those beside an
// edge their neighbours' colour keeps dark fringes off cut-outs.
static void bleed_into_transparent(Image *image)
{
    Arena scratch = {0};
    int width = image->width, height = image->height;
    size_t count = (size_t)width * height, head = 0, tail = 0;
    uint32_t *queue = ARENA_NEW(&scratch, uint32_t, count);
    bool *reached = ARENA_NEW(&scratch, bool, count);
    for (size_t i = 0; i < count; i++)
        if ((reached[i] = image->pixels[i * 4 + 3] > 0))
            queue[tail++] = (uint32_t)i;
    while (head < tail) {
        size_t from = queue[head++], x = from % width;
        size_t neighbours[] = {x > 0 ? from - 1 : from, x + 1 < (size_t)width ? from + 1 : from, from - width,
                               from + width};
        for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
            size_t to = neighbours[i];
            if (to >= count || reached[to])
                continue;
            for (int channel = 0; channel < 3; channel++)
                image->pixels[to * 4 + channel] = image->pixels[from * 4 + channel];
            reached[to] = true;
            queue[tail++] = (uint32_t)to;
        }
    }
    arena_free(&scratch);
}

static size_t texture_bytes(int width, int height, GLenum format, int levels)
{
    size_t size = (size_t)width * height * format_bytes(format);
    return levels > 1 ? size + size / 3 : size;
}

Texture *texture_create(RenderContext *context, Digest key, int width, int height, GLenum format, int levels)
{
    Texture *texture = allocated(malloc(sizeof *texture));
    *texture = (Texture){.key = key, .width = width, .height = height};
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    if (glGetError() == GL_OUT_OF_MEMORY)
        allocated(NULL);
    return cache_add(context->cache, key, texture, texture_bytes(width, height, format, levels),
                     release_texture);
}

static const Texture *upload(RenderContext *context, Digest key, Image *image, TextureKind kind, Place place)
{
    int width = image->width, height = image->height, side = context->gpu->max_texture_size;
    if (MAX(width, height) > side) {
        place_fail(place, "it is %d x %d, and this renderer's textures end at %d a side", width, height,
                   side);
        return NULL;
    }
    GLenum format = kind == TEXTURE_COLOR || kind == TEXTURE_CUTOUT ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    int levels = kind == TEXTURE_PHOTO ? 1 : 1 + (int)log2(MAX(width, height));
    size_t total = context->cache->round_size + texture_bytes(width, height, format, levels);
    if (!limit_allows(LIMIT_DECODED, (double)total, place))
        return NULL;
    if (kind == TEXTURE_CUTOUT && image->has_alpha)
        bleed_into_transparent(image);
    Texture *texture = texture_create(context, key, width, height, format, levels);
    texture->has_alpha = image->has_alpha;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    if (levels > 1)
        glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

static const Texture *load(RenderContext *context, Digest key, Bytes file, ImageReading reading,
                           TextureKind kind, Place place)
{
    Arena scratch = {0};
    Image image;
    bool decoded = image_decode(file, reading, &scratch, &image, place);
    const Texture *texture = decoded ? upload(context, key, &image, kind, place) : NULL;
    arena_free(&scratch);
    return texture;
}

static Digest texture_key(Digest file, size_t image, TextureKind kind)
{
    const size_t which[] = {image, kind};
    return digest_with(digest_with_text(file, "texture"), which, sizeof which);
}

// A kept texture counts against the request too, so that the answer does not depend on what came before.
static const Texture *counted(const RenderContext *context, const Texture *texture, Place place)
{
    return limit_allows(LIMIT_DECODED, (double)context->cache->round_size, place) ? texture : NULL;
}

const Texture *texture_of_asset(RenderContext *context, AssetRef ref, TextureKind kind)
{
    AssetFile file;
    if (!assets_find(context->assets, ref, context->problem, &file))
        return NULL;
    Digest key = texture_key(file.key, 0, kind);
    const Texture *texture = cache_find(context->cache, key);
    if (texture)
        return counted(context, texture, file.place);
    Bytes bytes;
    if (!assets_read(context->assets, &file, &bytes))
        return NULL;
    return load(context, key, bytes, kind == TEXTURE_DATA ? IMAGE_AS_STORED : IMAGE_AS_PHOTO, kind,
                file.place);
}

const Texture *texture_of_model(RenderContext *context, const ModelAsset *asset, size_t image,
                                TextureKind kind)
{
    Digest key = texture_key(asset->key, image, kind);
    const Texture *texture = cache_find(context->cache, key);
    if (texture)
        return counted(context, texture, asset->place);
    const ModelImage *source = &asset->model->images.items[image];
    Place place = asset->place;
    place.subject =
        arena_printf(context->arena, "%s: %s", place.subject ? place.subject : "model", source->label);
    return load(context, key, source->file, IMAGE_AS_STORED, kind, place);
}
