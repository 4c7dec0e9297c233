#include "world/kept_bitmaps.h"

#include <stdlib.h>

#include "base/limit.h"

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

// Where a surface ignores alpha, this keeps the edges of letters and shapes smooth.
static void flatten_onto_black(Image *image)
{
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        uint8_t *pixel = image->pixels + i * 4;
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
    }
}

bool bitmap_has_mipmaps(BitmapKind kind)
{
    return kind != BITMAP_PHOTO && kind != BITMAP_NUMBERS;
}

Mipmaps bitmap_texels(const Bitmap *bitmap, Image *image, Arena *arena)
{
    if (bitmap->kind == BITMAP_CUTOUT && image->has_alpha)
        bleed_into_transparent(image);
    if (bitmap->is_flattened && image->has_alpha)
        flatten_onto_black(image);
    if (!bitmap_has_mipmaps(bitmap->kind))
        return (Mipmaps){.levels = {*image}, .count = 1};
    return mipmaps_of(arena, image, bitmap->kind != BITMAP_DATA);
}

void kept_bitmap_free(void *value)
{
    KeptBitmap *kept = value;
    if (kept->copy)
        kept->delete_copy(kept->copy);
    arena_free(&kept->arena);
    free(kept);
}

size_t bitmap_size(BitmapKind kind, const Image *image)
{
    size_t size = (size_t)image->width * image->height * (kind == BITMAP_NUMBERS ? sizeof(vec4s) : 4);
    return bitmap_has_mipmaps(kind) && MAX(image->width, image->height) > 1 ? size + size / 3 : size;
}

bool bitmap_fits(const FrameContext *context, const Image *image, size_t size, Place place)
{
    if (MAX(image->width, image->height) > context->most_side)
        return place_fail(place, "it is %d x %d, and this renderer's textures end at %d a side", image->width,
                          image->height, context->most_side);
    return limit_allows(LIMIT_DECODED, (double)(context->cache->round_size + size), place);
}

bool bitmap_keep(FrameContext *context, const Bitmap *bitmap, KeptBitmap *kept)
{
    const Image *image = kept->texels.levels;
    size_t size = bitmap_size(bitmap->kind, image);
    if (kept->texels.count == 0 || !bitmap_fits(context, image, size, bitmap->source.place)) {
        kept_bitmap_free(kept);
        return false;
    }
    kept->width = image->width;
    kept->height = image->height;
    kept->has_alpha = image->has_alpha;
    cache_add(context->cache, bitmap->key, kept, size, kept_bitmap_free);
    return true;
}

Bitmap *bitmap_of_frame(FrameContext *context, Digest file, size_t image, BitmapKind kind)
{
    const size_t which[] = {image, kind};
    Digest key = digest_with(digest_with_text(file, "bitmap"), which, sizeof which);
    Bitmap *bitmap = INTERN(context->values, Bitmap, &key);
    bitmap->kind = kind;
    return bitmap;
}

bool bitmap_find_kept(FrameContext *context, Bitmap *bitmap)
{
    KeptBitmap *kept = bitmap->kept = bitmap->kept ? bitmap->kept : cache_find(context->cache, bitmap->key);
    if (kept) {
        bitmap->width = kept->width;
        bitmap->height = kept->height;
        bitmap->has_alpha = kept->has_alpha;
    }
    return kept;
}
