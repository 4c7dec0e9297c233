// How a decoded picture becomes texels, and is kept between frames.
#pragma once

#include "world/bitmaps.h"

// The frame's one Bitmap for an image of a file, used in this way.
Bitmap *bitmap_of_frame(FrameContext *context, Digest file, size_t image, BitmapKind kind);

// Gives it its `kept` and its size, if the cache has them.
bool bitmap_find_kept(FrameContext *context, Bitmap *bitmap);

bool bitmap_has_mipmaps(BitmapKind kind);
Mipmaps bitmap_texels(const Bitmap *bitmap, Image *image, Arena *arena); // it may change the image

size_t bitmap_size(BitmapKind kind, const Image *image); // in bytes

// Whether the renderer and the request's limit have room for `size` more. If not, it says so at `place`.
bool bitmap_fits(const FrameContext *context, const Image *image, size_t size, Place place);

// Hands a KeptBitmap from malloc() to the cache. It is freed if it has no texels, or does not fit.
bool bitmap_keep(FrameContext *context, const Bitmap *bitmap, KeptBitmap *kept);
void kept_bitmap_free(void *value);
