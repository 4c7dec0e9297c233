// From the samples of the canvas's tiles to the pixels of a whole picture.
#pragma once

#include "render/plan/plan.h"

// On llvmpipe, 32-bit integers are multisampled in less than half the time of four half floats. They cannot
// be blended, so they hold opaque surfaces alone, which meet the background when they are resolved.
// shaders/surface/packed.glsl has the layout. Resolved into RGBA8, they become finished output.
#define FORMAT_PACKED GL_R32UI

// Writes `area` of `whole`. The tile's first pixel is at (x, y) in it, and `scale` of its pixels span one.
void resolve_tile(Frame *frame, const Target *tile, int x, int y, int scale, const Target *whole,
                  PixelRect area);

// Fills all of `whole` but `area` with what a packed tile without surfaces would give.
void resolve_around(Frame *frame, const Target *whole, PixelRect area);
