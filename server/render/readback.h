// From a finished target to plain pixels.
#pragma once

#include "formats/image/float_image.h"
#include "formats/image/image.h"
#include "gpu/download.h"

// After download_start().
Image read_rgba(Gpu *gpu, const Target *target, Arena *arena);

// These give 0 where nothing is. The targets are as draw/geometry_pass.h describes them.
FloatImage read_depth(const Target *target, Arena *arena);    // in metres
Image read_ids(Gpu *gpu, const Target *target, Arena *arena); // 16-bit grey

// As 16-bit grey. `farthest` is the greatest depth, which may have saturated.
Image depth_as_levels(const FloatImage *depth, float levels_a_metre, Arena *arena, float *farthest);
