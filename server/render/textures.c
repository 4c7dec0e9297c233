#include "render/textures.h"

#include <stdlib.h>

#include "base/limit.h"
#include "base/parallel.h"
#include "formats/mipmaps.h"
#include "gpu/target.h"

// Each holds a decoded image until all of them are done.
enum { MOST_DECODERS = 4 };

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

// An image on its way from a file to a texture. Until it is uploaded, it shares nothing with others.
typedef struct {
    Digest key;
    TextureKind kind;
    Bytes file;
    ImageReading reading;
    Place place;

    Arena arena;
    Problem problem;
    Mipmaps mipmaps; // none if it could not be read
} Load;

static bool is_srgb(TextureKind kind)
{
    return kind == TEXTURE_COLOR || kind == TEXTURE_CUTOUT;
}

static void decode(void *argument)
{
    Load *load = argument;
    Image image;
    if (!image_decode(load->file, load->reading, &load->arena, &image, (Place){.problem = &load->problem}))
        return;
    if (load->kind == TEXTURE_CUTOUT && image.has_alpha)
        bleed_into_transparent(&image);
    load->mipmaps = load->kind == TEXTURE_PHOTO ? (Mipmaps){.levels = {image}, .count = 1}
                                                : mipmaps_of(&load->arena, &image, is_srgb(load->kind));
}

static const Texture *upload(RenderContext *context, const Load *load)
{
    const Image *images = load->mipmaps.levels;
    int width = images->width, height = images->height, side = context->gpu->max_texture_size;
    if (MAX(width, height) > side) {
        place_fail(load->place, "it is %d x %d, and this renderer's textures end at %d a side", width, height,
                   side);
        return NULL;
    }
    GLenum format = is_srgb(load->kind) ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    size_t total = context->cache->round_size + texture_bytes(width, height, format, load->mipmaps.count);
    if (!limit_allows(LIMIT_DECODED, (double)total, load->place))
        return NULL;
    Texture *texture = texture_create(context, load->key, width, height, format, load->mipmaps.count);
    texture->has_alpha = images->has_alpha;
    for (int level = 0; level < load->mipmaps.count; level++)
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, images[level].width, images[level].height, GL_RGBA,
                        GL_UNSIGNED_BYTE, images[level].pixels);
    return texture;
}

// Passes on what decoding had to say, and frees the load.
static const Texture *finish(RenderContext *context, Load *load)
{
    for (size_t i = 0; i < load->problem.warnings.count; i++)
        place_warn(load->place, "%s", load->problem.warnings.items[i]);
    for (size_t i = 0; i < load->problem.errors.count; i++)
        place_fail(load->place, "%s", load->problem.errors.items[i].message);
    const Texture *texture = load->mipmaps.count ? upload(context, load) : NULL;
    problem_free(&load->problem);
    arena_free(&load->arena);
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
    Load load = {.key = key,
                 .kind = kind,
                 .reading = kind == TEXTURE_DATA ? IMAGE_AS_STORED : IMAGE_AS_PHOTO,
                 .place = file.place};
    if (!assets_read(context->assets, &file, &load.file))
        return NULL;
    decode(&load);
    return finish(context, &load);
}

static Load load_of_model(RenderContext *context, const ModelAsset *asset, const ModelTexture *wanted)
{
    const ModelImage *source = &asset->model->images.items[wanted->image];
    Place place = asset->place;
    place.subject =
        arena_printf(context->arena, "%s: %s", place.subject ? place.subject : "model", source->label);
    return (Load){.key = texture_key(asset->key, wanted->image, wanted->kind),
                  .kind = wanted->kind,
                  .file = source->file,
                  .reading = IMAGE_AS_STORED,
                  .place = place};
}

static bool load_together(RenderContext *context, Load *loads, size_t count)
{
    parallel_each(decode, loads, count, sizeof *loads);
    bool loaded = true;
    for (size_t i = 0; i < count; i++)
        loaded &= finish(context, &loads[i]) != NULL;
    return loaded;
}

static bool repeats_earlier(const ModelTexture *wanted, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (wanted[i].image == wanted[index].image && wanted[i].kind == wanted[index].kind)
            return true;
    return false;
}

bool textures_of_model(RenderContext *context, const ModelAsset *asset, const ModelTexture *wanted,
                       size_t count)
{
    Load loads[MOST_DECODERS];
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        Digest key = texture_key(asset->key, wanted[i].image, wanted[i].kind);
        if (!repeats_earlier(wanted, i) && !cache_find(context->cache, key))
            loads[waiting++] = load_of_model(context, asset, &wanted[i]);
        if (waiting == MOST_DECODERS || i + 1 == count) {
            if (!load_together(context, loads, waiting))
                return false;
            waiting = 0;
        }
    }
    for (size_t i = 0; i < count; i++)
        *wanted[i].texture =
            cache_find(context->cache, texture_key(asset->key, wanted[i].image, wanted[i].kind));
    return limit_allows(LIMIT_DECODED, (double)context->cache->round_size, asset->place);
}
