// Animated WebP. Each frame is a still WebP of the part that has changed. The container is written here,
// because libwebpmux would keep every frame in memory.
#include <string.h>

#include "formats/film/codec.h"
#include "formats/image/webp.h"

enum {
    BLOCK = 16, // parts lie on the codec's grid, so that their borders add no seams
    CHUNK_HEAD = 8,
    FILE_HEAD = 12,
    FEATURES_SIZE = 10,
    ANIMATION_SIZE = 6,
    FRAME_HEAD = 16,
    HAS_ANIMATION = 0x02,
    HAS_ALPHA = 0x10,
    REPLACES_CANVAS = 0x02,
    ENCODING_METHOD = 5, // of 6; a fifth smaller than the quick one that stills use
    // WebP stores alpha without loss, so a soft shadow would outweigh the colours. It is rounded first.
    ALPHA_STEP = 5,
    EXACT_ALPHA_QUALITY = 90,
};

typedef struct {
    uint8_t *previous, *part;
    bool has_alpha;
} WebpFilm;

static void append_little(Buffer *file, uint64_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        buffer_append(file, &(uint8_t){(uint8_t)(value >> (8 * i))}, 1);
}

static void begin_chunk(Buffer *file, const char *name, uint64_t size)
{
    buffer_append_text(file, name);
    append_little(file, size, 4);
}

static bool open_webp(Film *film)
{
    WebpFilm *webp = film->state;
    size_t pixels = (size_t)film->options.width * film->options.height;
    webp->previous = arena_alloc(&film->arena, pixels, 4);
    webp->part = arena_alloc(&film->arena, pixels, 4);
    return true;
}

static PixelRect part_to_draw(const Film *film, int number, const Image *frame)
{
    const WebpFilm *webp = film->state;
    PixelRect whole = {0, 0, frame->width, frame->height};
    if (number == 0)
        return whole;
    PixelRect changed = film_changed_rect(film, webp->previous, frame->pixels, 4);
    int left = changed.x / BLOCK * BLOCK, top = changed.y / BLOCK * BLOCK;
    PixelRect blocks = {left, top, roundup(MAX(changed.x + changed.width - left, 1), BLOCK),
                        roundup(MAX(changed.y + changed.height - top, 1), BLOCK)};
    return pixel_rect_intersection(blocks, whole);
}

static bool encode_still(const Film *film, Image *part, Buffer *still)
{
    uint8_t *end = part->pixels + (size_t)part->width * part->height * 4;
    if (part->has_alpha && film->options.quality < EXACT_ALPHA_QUALITY)
        for (uint8_t *pixel = part->pixels; pixel < end; pixel += 4)
            pixel[3] = (uint8_t)((pixel[3] + ALPHA_STEP / 2) / ALPHA_STEP * ALPHA_STEP);
    WebPEncodingError error = webp_compress(part, film->options.quality, ENCODING_METHOD, still);
    return error == VP8_ENC_OK ||
           place_fail(film->place, "a frame cannot be written as WebP (libwebp's error %d)", error);
}

static bool record_frame(Film *film, int number, const Image *frame, Buffer *record)
{
    WebpFilm *webp = film->state;
    PixelRect rect = part_to_draw(film, number, frame);
    Image part = {rect.width, rect.height, PIXELS_RGBA8, frame->has_alpha, webp->part};
    for (size_t y = 0; y < (size_t)rect.height; y++)
        memcpy(part.pixels + y * rect.width * 4, frame->pixels + ((rect.y + y) * frame->width + rect.x) * 4,
               (size_t)rect.width * 4);
    memcpy(webp->previous, frame->pixels, (size_t)frame->width * frame->height * 4);

    Buffer still = {0};
    bool is_encoded = encode_still(film, &part, &still);
    if (is_encoded) {
        // A still has the chunk of features only if it has alpha.
        bool has_alpha = memcmp(still.data + FILE_HEAD, "VP8X", 4) == 0;
        size_t start = FILE_HEAD + (has_alpha ? CHUNK_HEAD + FEATURES_SIZE : 0);
        webp->has_alpha |= has_alpha;
        begin_chunk(record, "ANMF", FRAME_HEAD + still.size - start);
        const int fields[] = {rect.x / 2, rect.y / 2, rect.width - 1, rect.height - 1,
                              film_frame_ticks(film, number, 1000)};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            append_little(record, fields[i], 3);
        append_little(record, REPLACES_CANVAS, 1);
        buffer_append(record, still.data + start, still.size - start);
    }
    buffer_free(&still);
    return is_encoded;
}

static bool write_frame(Film *film, int number, Bytes record, Buffer *file)
{
    const WebpFilm *webp = film->state;
    if (number == 0) {
        begin_chunk(file, "RIFF",
                    strlen("WEBP") + CHUNK_HEAD + FEATURES_SIZE + CHUNK_HEAD + ANIMATION_SIZE +
                        film->records.size);
        buffer_append_text(file, "WEBP");
        begin_chunk(file, "VP8X", FEATURES_SIZE);
        append_little(file, HAS_ANIMATION | (webp->has_alpha ? HAS_ALPHA : 0), 4);
        append_little(file, film->options.width - 1, 3);
        append_little(file, film->options.height - 1, 3);
        begin_chunk(file, "ANIM", ANIMATION_SIZE);
        append_little(file, 0, ANIMATION_SIZE); // a transparent canvas, and a loop without end
    }
    buffer_append(file, record.data, record.size);
    return true;
}

const FilmCodec webp_film_codec = {
    .name = "an animated WebP",
    .media_type = "image/webp",
    .least_fps = 0.001,
    .most_fps = 90, // browsers stretch a frame of 10 ms or less to 100
    .longest_side = WEBP_MAX_DIMENSION,
    .state_size = sizeof(WebpFilm),
    .open = open_webp,
    .record = record_frame,
    .write = write_frame,
};
