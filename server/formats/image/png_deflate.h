// Pixels to the zlib stream of a PNG's image data.
#pragma once

#include "formats/image.h"

// Appends the stream. Its samples are 16-bit grey, or RGBA if the image has alpha, or else RGB.
void png_deflate(const Image *image, Compression compression, Buffer *stream);
