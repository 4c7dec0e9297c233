#include "world/bitmaps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limit.h"
#include "scene/picture.h"
#include "world/kept_bitmaps.h"

static bool draw_source(FrameContext *context, const Bitmap *bitmap, Arena *arena, Mipmaps *texels)
{
    Image image;
    ImageReading reading = bitmap->kind == BITMAP_NUMBERS ? IMAGE_AS_DATA
                           : bitmap->kind == BITMAP_DATA  ? IMAGE_AS_STORED
                                                          : IMAGE_AS_PHOTO;
    if (!picture_draw(context->drawing, &bitmap->source, reading, arena, &image))
        return false;
    *texels = bitmap_texels(bitmap, &image, arena);
    return true;
}

// A kept picture counts against the request too, so that the answer does not depend on what came before.
static bool is_within_limit(const FrameContext *context, Place place)
{
    return limit_allows(LIMIT_DECODED, (double)context->cache->round_size, place);
}

static const Bitmap *load(FrameContext *context, const PictureSource *source, BitmapKind kind,
                          bool is_flattened)
{
    Bitmap *bitmap = bitmap_of_frame(context, source->key, is_flattened, kind);
    bitmap->source = *source;
    bitmap->is_flattened = is_flattened;
    if (!bitmap_find_kept(context, bitmap)) {
        KeptBitmap *kept = allocated(calloc(1, sizeof *kept));
        draw_source(context, bitmap, &kept->arena, &kept->texels);
        if (!bitmap_keep(context, bitmap, kept))
            return NULL;
    }
    return bitmap_find_kept(context, bitmap) && is_within_limit(context, source->place) ? bitmap : NULL;
}

const Bitmap *bitmap_shown(FrameContext *context, AssetRef ref, BitmapKind kind, Showing showing)
{
    PictureSource source;
    return picture_open(context->drawing, ref, showing, &source) ? load(context, &source, kind, false) : NULL;
}

const Bitmap *bitmap_of_asset(FrameContext *context, AssetRef ref, BitmapKind kind)
{
    return bitmap_shown(context, ref, kind, (Showing){0});
}

// All uses of one SVG share one of these, and so one size.
typedef struct WaitingBitmap {
    struct {
        Digest file;
        const void *recipe;
        size_t kind;
    } key;
    AssetRef ref;
    vec2s pixels;
    Bitmap bitmap;
} WaitingBitmap;

static const Bitmap *load_or_wait(FrameContext *context, AssetRef ref, BitmapKind kind)
{
    PictureSource source = {0};
    if (!ref.recipe && !picture_open(context->drawing, ref, (Showing){0}, &source))
        return NULL;
    if (!ref.recipe && source.kind == SOURCE_PIXELS)
        return load(context, &source, kind, false);
    WaitingBitmap wanted = {.key = {source.key, ref.recipe, kind}};
    WaitingBitmap *waiting = INTERN(context->values, WaitingBitmap, &wanted.key);
    waiting->ref = ref;
    waiting->bitmap = (Bitmap){.kind = kind, .has_alpha = picture_may_have_alpha(ref), .waiting = waiting};
    return &waiting->bitmap;
}

// Hundreds of objects often name one file, and finding it costs several digests.
const Bitmap *bitmap_on_surface(FrameContext *context, AssetRef ref, BitmapKind kind)
{
    typedef struct {
        struct {
            char reference[120];
            BitmapKind kind;
        } key;
        const Bitmap *bitmap;
    } NamedBitmap;
    NamedBitmap wanted = {.key.kind = kind};
    if (ref.recipe || !memccpy(wanted.key.reference, ref.reference, 0, sizeof wanted.key.reference))
        return load_or_wait(context, ref, kind);
    NamedBitmap *named = INTERN(context->values, NamedBitmap, &wanted.key);
    if (!named->bitmap)
        named->bitmap = load_or_wait(context, ref, kind);
    return named->bitmap;
}

void bitmap_shows_at(const Bitmap *bitmap, vec2s pixels)
{
    vec2s *most = &bitmap->waiting->pixels;
    *most = (vec2s){{fmaxf(most->x, pixels.x), fmaxf(most->y, pixels.y)}};
}

bool bitmap_finish(FrameContext *context, const Bitmap *bitmap, float frame_side)
{
    WaitingBitmap *waiting = bitmap->waiting;
    if (!waiting)
        return true;
    // A scene costs too much to be drawn far larger than the frame, for the sake of a close look at a part.
    float most_side = waiting->ref.table == &scene_picture_table ? frame_side : INFINITY;
    PictureSource source;
    const Bitmap *drawn =
        picture_open(context->drawing, waiting->ref, showing_on_surface(waiting->pixels, most_side), &source)
            ? load(context, &source, bitmap->kind, bitmap->kind != BITMAP_CUTOUT)
            : NULL;
    if (drawn)
        waiting->bitmap = *drawn;
    return drawn;
}

bool bitmap_decode(FrameContext *context, const Bitmap *bitmap, Arena *arena, Mipmaps *texels)
{
    if (bitmap->source.ref.reference)
        return draw_source(context, bitmap, arena, texels);
    Image image;
    if (!image_decode(bitmap->bytes, IMAGE_AS_STORED, arena, &image, bitmap->source.place))
        return false;
    *texels = bitmap_texels(bitmap, &image, arena);
    return true;
}
