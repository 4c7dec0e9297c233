// A model's images take as long to decode as its shaders take to compile, so other threads do it meanwhile.
// Until then each Bitmap has its size, and no texels.
#pragma once

#include "assets/models.h"
#include "world/bitmaps.h"

// For a frame's context. The scenes within a frame share it, so each must finish the images of the one around
// it first.
typedef struct LateImages LateImages;
LateImages *late_images_new(Arena *arena);

typedef struct {
    size_t image;
    BitmapKind kind;
    const Bitmap **bitmap; // where to put it
} ModelBitmap;

// False, with the reason in the context's problem, if one is known not to be had.
bool model_images_want(FrameContext *context, const ModelAsset *asset, const ModelBitmap *wanted,
                       size_t count);

// Starts to decode those that are wanted, and returns whether there are any.
bool model_images_start(FrameContext *context);

// It must come before the frame ends, even one that has failed. It calls `take`, unless that is NULL, for
// each Bitmap that now has texels. False, with the reasons in the context's problem, on failure.
bool model_images_finish(FrameContext *context, void (*take)(const Bitmap *bitmap));
