#include "formats/image/png_deflate.h"

#include <stdlib.h>

#include <libdeflate.h>

void png_deflate(const Image *image, Compression compression, Buffer *stream)
{
    bool is_grey = image->format == PIXELS_GREY16;
    size_t stored = is_grey ? 2 : 4, written = is_grey ? 2 : image->has_alpha ? 4 : 3;
    size_t size = (1 + written * image->width) * image->height, stride = stored * image->width;
    uint8_t *rows = allocated(malloc(size)), *out = rows;
    for (int y = 0; y < image->height; y++) {
        *out++ = 2;
        for (size_t x = 0; x < stride; x += stored)
            for (size_t c = 0; c < written; c++) {
                const uint8_t *in = image->pixels + y * stride + x + (is_grey ? 1 - c : c);
                *out++ = (uint8_t)(*in - (y ? *(in - stride) : 0));
            }
    }
    struct libdeflate_compressor *compressor = allocated(libdeflate_alloc_compressor(compression ? 6 : 1));
    size_t bound = libdeflate_zlib_compress_bound(compressor, size);
    buffer_commit(stream,
                  libdeflate_zlib_compress(compressor, rows, size, buffer_reserve(stream, bound), bound));
    libdeflate_free_compressor(compressor);
    free(rows);
}
