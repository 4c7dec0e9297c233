#include "formats/image/png_deflate.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <png.h>
#include <zlib.h>

#include "base/parallel.h"

enum {
    BLOCK = 64,              // loops of this fixed length are vectorised at -O2
    BATCH_SIZE = 128 * 1024, // of filtered rows, which are deflated while they are still in the cache
    STRIP_PIXELS = 30000,
    MOST_STRIPS = 16,
    OUTPUT_STEP = 128 * 1024,
    THOROUGH_SIZE = 16 << 20, // above this, libdeflate's level 9 would take many seconds
};

// Filters rows in turn. It works on pixels as they are stored, and drops an unwanted alpha last.
typedef struct {
    const Image *image;
    bool tries_paeth, drops_alpha;
    size_t pixel_size, row_size, padded_size;
    size_t filtered_size; // of a row in the file, with its filter byte
    int next_row;
    // Each has a block of zeros before it, which stands for the pixel left of the first.
    uint8_t *row, *above, *paeth, *residue;
    uint8_t *memory;
} RowFilter;

static RowFilter filter_open(const Image *image, bool tries_paeth)
{
    RowFilter filter = {.image = image, .tries_paeth = tries_paeth};
    filter.pixel_size = image->format == PIXELS_GREY16 ? 2 : 4;
    filter.row_size = filter.pixel_size * image->width;
    filter.padded_size = roundup(filter.row_size, BLOCK);
    filter.drops_alpha = image->format == PIXELS_RGBA8 && !image->has_alpha;
    filter.filtered_size = 1 + (filter.drops_alpha ? (size_t)image->width * 3 : filter.row_size);
    size_t stride = BLOCK + filter.padded_size;
    filter.memory = allocated(calloc(4, stride));
    filter.row = filter.memory + BLOCK;
    filter.above = filter.row + stride;
    filter.paeth = filter.above + stride;
    filter.residue = filter.paeth + stride;
    return filter;
}

static void load_row(RowFilter *filter)
{
    uint8_t *row = filter->above;
    filter->above = filter->row;
    filter->row =
        memcpy(row, filter->image->pixels + filter->next_row++ * filter->row_size, filter->row_size);
    if (filter->image->format == PIXELS_GREY16)
        for (uint16_t *sample = (uint16_t *)row, *end = sample + filter->image->width; sample < end; sample++)
            *sample = htobe16(*sample);
}

static void predict_paeth(const RowFilter *filter)
{
    const uint8_t *lefts = filter->row - filter->pixel_size, *corners = filter->above - filter->pixel_size;
    for (size_t i = 0; i < filter->row_size; i++) {
        int left = lefts[i], up = filter->above[i], corner = corners[i], guess = left + up - corner;
        int nearer = abs(guess - left) <= abs(guess - up) ? left : up;
        filter->paeth[i] = (uint8_t)(abs(guess - nearer) <= abs(guess - corner) ? nearer : corner);
    }
}

static size_t distance(const uint8_t *row, const uint8_t *prediction, size_t size)
{
    size_t total = 0;
    for (size_t at = 0; at < size; at += BLOCK) {
        int sum = 0;
        for (int i = 0; i < BLOCK; i++)
            sum += abs(row[at + i] - prediction[at + i]);
        total += (size_t)sum;
    }
    return total;
}

static void subtract(const uint8_t *restrict row, const uint8_t *restrict prediction,
                     uint8_t *restrict residue, size_t size)
{
    for (size_t at = 0; at < size; at += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            residue[at + i] = (uint8_t)(row[at + i] - prediction[at + i]);
}

// Copies whole pixels, so that each one's alpha is overwritten by the next one's red.
static void drop_alpha(const uint8_t *restrict rgba, uint8_t *restrict rgb, size_t size)
{
    for (size_t at = 0; at < size; at += BLOCK, rgb += BLOCK / 4 * 3)
#pragma GCC unroll 16
        for (size_t i = 0; i < BLOCK / 4; i++)
            memcpy(rgb + i * 3, rgba + at + i * 4, 4);
}

// Takes the filter that predicts the row best. It may write up to a block past the filtered row.
static void filter_next_row(RowFilter *filter, uint8_t *out)
{
    load_row(filter);
    if (filter->tries_paeth)
        predict_paeth(filter);
    const uint8_t types[] = {PNG_FILTER_VALUE_SUB, PNG_FILTER_VALUE_UP, PNG_FILTER_VALUE_PAETH};
    const uint8_t *predictions[] = {filter->row - filter->pixel_size, filter->above, filter->paeth};
    size_t best = 0, least = SIZE_MAX;
    for (size_t i = 0; i < (filter->tries_paeth ? 3 : 2); i++) {
        size_t error = distance(filter->row, predictions[i], filter->padded_size);
        if (error < least) {
            best = i;
            least = error;
        }
    }
    *out++ = types[best];
    subtract(filter->row, predictions[best], filter->drops_alpha ? filter->residue : out,
             filter->padded_size);
    if (filter->drops_alpha)
        drop_alpha(filter->residue, out, filter->padded_size);
}

static size_t filter_rows(RowFilter *filter, size_t count, uint8_t *out)
{
    count = MIN(count, (size_t)(filter->image->height - filter->next_row));
    for (size_t i = 0; i < count; i++)
        filter_next_row(filter, out + i * filter->filtered_size);
    return count * filter->filtered_size;
}

static void feed(struct isal_zstream *deflater, uint8_t *data, size_t size, Buffer *stream)
{
    deflater->next_in = data;
    deflater->avail_in = (uint32_t)size;
    do {
        deflater->next_out = buffer_reserve(stream, OUTPUT_STEP);
        deflater->avail_out = OUTPUT_STEP;
        isal_deflate(deflater);
        buffer_commit(stream, OUTPUT_STEP - deflater->avail_out);
    } while (deflater->avail_in > 0 || deflater->avail_out == 0);
}

// ISA-L 2.30's main loop, if it meets the first byte, hashes the address of its own state by mistake. The
// same rows then give other bytes in about one process of 5,000. A few flushed bytes go by another loop.
static size_t feed_first_bytes(struct isal_zstream *deflater, uint8_t *data, size_t size, Buffer *stream)
{
    size = MIN(size, 16);
    deflater->flush = SYNC_FLUSH;
    feed(deflater, data, size, stream);
    deflater->flush = NO_FLUSH;
    return size;
}

// Rows that are deflated on their own, so that cores can share a picture. They join into one stream.
typedef struct {
    const Image *image;
    int first_row, end_row;
    Buffer deflated;
    size_t size; // before deflating
    uint32_t checksum;
} Strip;

static void deflate_strip(void *piece)
{
    Strip *strip = piece;
    RowFilter filter = filter_open(strip->image, false);
    filter.next_row = MAX(strip->first_row - 1, 0);
    if (strip->first_row > 0)
        load_row(&filter);
    struct {
        struct isal_zstream stream;
        _Alignas(16) uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    } *memory = allocated(malloc(sizeof *memory));
    struct isal_zstream *deflater = &memory->stream;
    isal_deflate_init(deflater);
    deflater->level = 1;
    deflater->level_buf = memory->tables;
    deflater->level_buf_size = sizeof memory->tables;

    size_t rows_in_batch = BATCH_SIZE / filter.filtered_size + 1;
    uint8_t *batch = allocated(malloc(rows_in_batch * filter.filtered_size + BLOCK));
    strip->checksum = 1;
    while (filter.next_row < strip->end_row) {
        size_t size =
            filter_rows(&filter, MIN(rows_in_batch, (size_t)(strip->end_row - filter.next_row)), batch);
        size_t fed = strip->size ? 0 : feed_first_bytes(deflater, batch, size, &strip->deflated);
        strip->checksum = isal_adler32(strip->checksum, batch, size);
        strip->size += size;
        deflater->end_of_stream = filter.next_row == strip->image->height;
        if (filter.next_row == strip->end_row && !deflater->end_of_stream)
            deflater->flush = SYNC_FLUSH; // which ends on a whole byte
        feed(deflater, batch + fed, size - fed, &strip->deflated);
    }
    free(batch);
    free(memory);
    free(filter.memory);
}

// The strips depend on the picture alone, so the bytes are the same with any number of threads.
static void deflate_fast(const Image *image, Buffer *stream)
{
    Strip strips[MOST_STRIPS];
    int count = 1;
    while (2 * count <= MIN(MOST_STRIPS, image->height) &&
           (size_t)image->width * image->height >= 2 * (size_t)count * STRIP_PIXELS)
        count *= 2;
    for (int i = 0; i < count; i++)
        strips[i] = (Strip){.image = image,
                            .first_row = image->height * i / count,
                            .end_row = image->height * (i + 1) / count};
    parallel_each(deflate_strip, strips, (size_t)count, sizeof *strips);

    static const uint8_t zlib_header[] = {0x78, 0x01};
    buffer_append(stream, zlib_header, sizeof zlib_header);
    uLong checksum = 1;
    for (Strip *strip = strips; strip < strips + count; strip++) {
        buffer_append(stream, strip->deflated.data, strip->deflated.size);
        checksum = adler32_combine(checksum, strip->checksum, (z_off_t)strip->size);
        buffer_free(&strip->deflated);
    }
    buffer_append(stream, &(uint32_t){htobe32((uint32_t)checksum)}, sizeof(uint32_t));
}

// Replaces the fast stream if it can do better, which on noise it cannot.
static void deflate_smaller(const Image *image, Buffer *stream)
{
    RowFilter filter = filter_open(image, true);
    uint8_t *rows = allocated(malloc(image->height * filter.filtered_size + BLOCK));
    size_t size = filter_rows(&filter, (size_t)image->height, rows);
    struct libdeflate_compressor *deflater =
        allocated(libdeflate_alloc_compressor(size <= THOROUGH_SIZE ? 9 : 7));
    Buffer smaller = {0};
    buffer_commit(&smaller, libdeflate_zlib_compress(deflater, rows, size,
                                                     buffer_reserve(&smaller, stream->size), stream->size));
    if (smaller.size) {
        buffer_clear(stream);
        buffer_append(stream, smaller.data, smaller.size);
    }
    buffer_free(&smaller);
    libdeflate_free_compressor(deflater);
    free(rows);
    free(filter.memory);
}

Buffer png_deflate(const Image *image, Compression compression)
{
    Buffer stream = {0};
    deflate_fast(image, &stream);
    if (compression == COMPRESSION_SMALL)
        deflate_smaller(image, &stream);
    return stream;
}
