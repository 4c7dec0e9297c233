// The pictures that materials, decals, backgrounds and effects name, decoded once and then kept.
#pragma once

#include "drawing/picture.h"
#include "formats/image/mipmaps.h"
#include "world/context.h"

typedef enum {
    BITMAP_COLOR,   // sRGB, with straight alpha and mipmaps
    BITMAP_CUTOUT,  // the same, for where alpha shows: transparent texels take their neighbours' colour
    BITMAP_DATA,    // as stored; with mipmaps
    BITMAP_PHOTO,   // upright and in sRGB, for a shader to decode exactly; no mipmaps
    BITMAP_NUMBERS, // as stored, at the full 16 bits; no mipmaps
} BitmapKind;

// What the cache keeps. The texels wait here until the renderer has copied them, and are then freed. Those
// of a model's image may come late: see model_images.h.
typedef struct {
    int width, height;
    bool has_alpha;
    Mipmaps texels;
    Arena arena;
    unsigned copy;                      // the renderer's name for its own; 0 until then
    void (*delete_copy)(unsigned copy); // called when the cache lets go of this
} KeptBitmap;

// There is one for each content and kind in a frame.
typedef struct {
    Digest key; // for caching what is made from it
    BitmapKind kind;
    int width, height;
    bool has_alpha;
    bool is_flattened; // onto black
    KeptBitmap *kept;

    // Where it is from: a picture of the scene, or with only its `place` set, these bytes of a model.
    PictureSource source;
    Bytes bytes;
    struct WaitingBitmap *waiting; // until bitmap_finish(), for one whose size is not settled
} Bitmap;

// An SVG, a text or a scene is drawn for `showing`. NULL, with the reason in the context's problem, if the
// picture cannot be had.
const Bitmap *bitmap_shown(FrameContext *context, AssetRef ref, BitmapKind kind, Showing showing);

// The same at its own size.
const Bitmap *bitmap_of_asset(FrameContext *context, AssetRef ref, BitmapKind kind);

// The same for a material or a decal, before the camera is placed. One that is drawn to suit has only
// `has_alpha`, until it is told how many pixels its sides span wherever it shows, and is finished.
const Bitmap *bitmap_on_surface(FrameContext *context, AssetRef ref, BitmapKind kind);
void bitmap_shows_at(const Bitmap *bitmap, vec2s pixels);
bool bitmap_finish(FrameContext *context, const Bitmap *bitmap, float frame_side);

// Decodes it again, for those who need the texels in memory.
bool bitmap_decode(FrameContext *context, const Bitmap *bitmap, Arena *arena, Mipmaps *texels);
