// glGenerateMipmap() would do, but llvmpipe compiles shaders for it in every process, and then takes
// several times as long as this.
#include "formats/image/mipmaps.h"

#include <math.h>
#include <string.h>

#include "base/color.h"

// Enough steps of light that every sRGB level comes back as it was. A weight of one is a whole texel.
enum { BRIGHTEST = 255 * 64, WEIGHT_ONE = 256 };

// Between a channel's stored levels and values that can be averaged.
typedef struct {
    uint16_t decoded[256];
    uint8_t encoded[BRIGHTEST + 1];
} Transfer;

static const Transfer *transfer_new(Arena *arena, bool is_srgb)
{
    Transfer *transfer = ARENA_NEW(arena, Transfer, 1);
    for (int level = 0, start = 0; level < 256; level++) {
        float value = level / 255.0f, boundary = MIN((level + 0.5f) / 255, 1);
        transfer->decoded[level] = (uint16_t)lroundf(BRIGHTEST * (is_srgb ? srgb_to_linear(value) : value));
        int end =
            level == 255 ? BRIGHTEST : (int)(BRIGHTEST * (is_srgb ? srgb_to_linear(boundary) : boundary));
        for (; start <= end; start++)
            transfer->encoded[start] = (uint8_t)level;
    }
    return transfer;
}

// The two source texels around a target texel's centre. They weigh the same unless the size is odd.
typedef struct {
    size_t first, second;
    uint32_t second_weight;
} Pair;

static Pair pair_at(int index, int size, int source_size)
{
    double place = (index + 0.5) * source_size / size - 0.5;
    return (Pair){(size_t)place, (size_t)ceil(place), (uint32_t)lround((place - floor(place)) * WEIGHT_ONE)};
}

static uint32_t mix(uint32_t first, uint32_t second, uint32_t second_weight)
{
    return first * (WEIGHT_ONE - second_weight) + second * second_weight;
}

static void halve_row(const Image *source, Pair rows, const Pair *columns, const Transfer *const transfers[4],
                      uint8_t *out, int width)
{
    const uint8_t *upper = source->pixels + rows.first * source->width * 4;
    const uint8_t *lower = source->pixels + rows.second * source->width * 4;
    for (const Pair *pair = columns; pair < columns + width; pair++, out += 4) {
        const uint8_t *a = upper + pair->first * 4, *b = upper + pair->second * 4;
        const uint8_t *c = lower + pair->first * 4, *d = lower + pair->second * 4;
        for (int i = 0; i < 4; i++) {
            const uint16_t *decoded = transfers[i]->decoded;
            uint32_t sum = mix(mix(decoded[a[i]], decoded[b[i]], pair->second_weight),
                               mix(decoded[c[i]], decoded[d[i]], pair->second_weight), rows.second_weight);
            out[i] = transfers[i]->encoded[sum / (WEIGHT_ONE * WEIGHT_ONE)];
        }
    }
}

// The same for even sizes, which nearly all textures have, with no weights to apply.
static void halve_even_row(const uint8_t *upper, const Transfer *const transfers[4], uint8_t *restrict out,
                           int width)
{
    const uint8_t *lower = upper + (size_t)width * 8;
    for (int x = 0; x < width; x++, upper += 8, lower += 8, out += 4) {
        if (memcmp(upper, lower, 8) == 0 && memcmp(upper, upper + 4, 4) == 0) { // much of a texture is flat
            memcpy(out, upper, 4);
            continue;
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const uint16_t *decoded = transfers[i]->decoded;
            unsigned sum =
                decoded[upper[i]] + decoded[upper[i + 4]] + decoded[lower[i]] + decoded[lower[i + 4]];
            out[i] = transfers[i]->encoded[sum / 4];
        }
    }
}

// The same again for plain numbers, two channels at a time. A half is rounded down, as the tables do.
static void halve_plain_row(const uint32_t *upper, uint32_t *restrict out, int width)
{
    const uint32_t *lower = upper + (size_t)width * 2, two = 0x00ff00ff;
    for (int x = 0; x < width; x++, upper += 2, lower += 2) {
        uint64_t above, below;
        memcpy(&above, upper, sizeof above);
        memcpy(&below, lower, sizeof below);
        const uint64_t four = two * 0x100000001ULL;
        uint64_t even = (above & four) + (below & four), odd = (above >> 8 & four) + (below >> 8 & four);
        out[x] = ((uint32_t)(even + (even >> 32) + 0x10001) >> 2 & two) |
                 ((uint32_t)(odd + (odd >> 32) + 0x10001) >> 2 & two) << 8;
    }
}

static Image halved(Arena *arena, const Image *source, const Transfer *const transfers[4])
{
    Image half = *source;
    half.width = MAX(source->width / 2, 1);
    half.height = MAX(source->height / 2, 1);
    half.pixels = arena_alloc(arena, (size_t)half.width * half.height, 4);
    Pair *columns = ARENA_NEW(arena, Pair, half.width);
    for (int x = 0; x < half.width; x++)
        columns[x] = pair_at(x, half.width, source->width);
    for (int y = 0; y < half.height; y++) {
        uint8_t *out = half.pixels + (size_t)y * half.width * 4;
        const uint8_t *upper = source->pixels + (size_t)y * source->width * 8;
        bool is_even = source->width % 2 == 0 && source->height % 2 == 0;
        if (is_even && transfers[0] == transfers[3])
            halve_plain_row((const uint32_t *)upper, (uint32_t *)out, half.width);
        else if (is_even)
            halve_even_row(upper, transfers, out, half.width);
        else
            halve_row(source, pair_at(y, half.height, source->height), columns, transfers, out, half.width);
    }
    return half;
}

Mipmaps mipmaps_of(Arena *arena, const Image *image, bool is_srgb)
{
    const Transfer *plain = transfer_new(arena, false), *color = is_srgb ? transfer_new(arena, true) : plain;
    const Transfer *const transfers[4] = {color, color, color, plain};
    Mipmaps mipmaps = {.levels = {*image}, .count = 1};
    for (Image *last = mipmaps.levels; last->width > 1 || last->height > 1; last++)
        mipmaps.levels[mipmaps.count++] = halved(arena, last, transfers);
    return mipmaps;
}
