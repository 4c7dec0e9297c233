// The WebP encoder that stills and the frames of films share.
#pragma once

#include <webp/encode.h>

#include "formats/image/image.h"

// Appends a still. `method` runs from 0, the quickest, to 6. Returns VP8_ENC_OK or libwebp's error.
WebPEncodingError webp_compress(const Image *image, int quality, int method, Buffer *file);
