#include "world/model_images.h"

#include <stdlib.h>

#include "base/limit.h"
#include "base/parallel.h"
#include "world/kept_bitmaps.h"

// Each needs room to work in besides its result.
enum { MOST_DECODERS = 4 };

// It shares nothing with the others or the frame, so any thread can decode it.
typedef struct {
    Bitmap *bitmap;
    size_t size; // of its texels, or 0 if that is unknown or too much
    Arena arena;
    Problem problem;
    Mipmaps texels; // none if it could not be read
} Decoding;

struct LateImages {
    Arena arena;
    LIST_OF(Decoding) list;
    size_t size; // of their texels to come
    Pile *pile;  // once they are started
};

LateImages *late_images_new(Arena *arena)
{
    return ARENA_NEW(arena, LateImages, 1);
}

// glTF has its images read as they are stored.
static void decode(void *piece)
{
    Decoding *decoding = piece;
    // In one piece, a little larger than its texture, the memory can later become the next image's texture.
    arena_reserve(&decoding->arena, decoding->size + decoding->size / 64);
    Image image;
    if (image_decode(decoding->bitmap->bytes, IMAGE_AS_STORED, &decoding->arena, &image,
                     (Place){.problem = &decoding->problem}))
        decoding->texels = bitmap_texels(decoding->bitmap, &image, &decoding->arena);
}

// Passes on what the decoder had to say.
static void report(Decoding *decoding)
{
    Place place = decoding->bitmap->source.place;
    for (size_t i = 0; i < decoding->problem.warnings.count; i++)
        place_warn(place, "%s", decoding->problem.warnings.items[i]);
    for (size_t i = 0; i < decoding->problem.errors.count; i++)
        place_fail(place, "%s", decoding->problem.errors.items[i].message);
    problem_free(&decoding->problem);
}

static bool keep(FrameContext *context, Decoding *decoding)
{
    Bitmap *bitmap = decoding->bitmap;
    KeptBitmap *kept = bitmap->kept;
    kept->texels = decoding->texels;
    kept->arena = decoding->arena;
    bitmap->kept = NULL;
    if (!bitmap_keep(context, bitmap, kept))
        return false;
    bitmap->kept = kept;
    return bitmap_find_kept(context, bitmap);
}

bool model_images_start(FrameContext *context)
{
    LateImages *late = context->late_images;
    if (late->list.count && !late->pile)
        late->pile =
            parallel_start(decode, late->list.items, late->list.count, sizeof(Decoding), MOST_DECODERS - 1);
    return late->pile;
}

bool model_images_finish(FrameContext *context, void (*take)(const Bitmap *bitmap))
{
    if (!model_images_start(context))
        return true;
    LateImages *late = context->late_images;
    bool are_kept = true;
    for (Decoding *each = late->list.items; each < late->list.items + late->list.count; each++) {
        parallel_wait_for(late->pile, (size_t)(each - late->list.items));
        report(each);
        bool is_kept = keep(context, each);
        if (is_kept && take)
            take(each->bitmap);
        are_kept &= is_kept;
    }
    parallel_finish(late->pile);
    arena_free(&late->arena);
    *late = (LateImages){0};
    return are_kept;
}

// Returns whether the frame can be planned without its texels. A cut-out's say whether it has any holes.
static bool add_late(FrameContext *context, Bitmap *bitmap)
{
    LateImages *late = context->late_images;
    Image size;
    bool has_size = image_peek_size(bitmap->bytes, &size);
    bitmap->kept = allocated(calloc(1, sizeof *bitmap->kept));
    bitmap->width = bitmap->kept->width = size.width;
    bitmap->height = bitmap->kept->height = size.height;
    late->size += bitmap_size(bitmap->kind, &size);
    Problem unreported = {0}; // bitmap_keep() will say it
    bool fits = bitmap_fits(context, &size, late->size, (Place){.problem = &unreported});
    problem_free(&unreported);
    *LIST_PUSH(&late->arena, &late->list) =
        (Decoding){.bitmap = bitmap, .size = has_size && fits ? bitmap_size(bitmap->kind, &size) : 0};
    return has_size && fits && bitmap->kind != BITMAP_CUTOUT;
}

bool model_images_want(FrameContext *context, const ModelAsset *asset, const ModelBitmap *wanted,
                       size_t count)
{
    bool can_wait = true;
    for (size_t i = 0; i < count; i++) {
        Bitmap *bitmap = bitmap_of_frame(context, asset->key, wanted[i].image, wanted[i].kind);
        *wanted[i].bitmap = bitmap;
        if (bitmap->kept)
            continue;
        const ModelImage *image = &asset->model->images.items[wanted[i].image];
        Place place = asset->place;
        place.subject =
            arena_printf(context->arena, "%s: %s", place.subject ? place.subject : "model", image->label);
        bitmap->source.place = place;
        bitmap->bytes = image->file;
        if (!bitmap_find_kept(context, bitmap))
            can_wait &= add_late(context, bitmap);
    }
    // A kept picture counts against the request too, so that the answer does not depend on what came before.
    return (can_wait || model_images_finish(context, NULL)) &&
           limit_allows(LIMIT_DECODED, (double)context->cache->round_size, asset->place);
}
