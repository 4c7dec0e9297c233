// Radiance pictures (.hdr): a text header, then scanlines of three mantissas and a shared exponent.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limit.h"
#include "formats/bytes.h"
#include "formats/image/codecs.h"

enum { MAX_LINE = 128, EXPONENT_BIAS = 128 + 8, RUN_FLAG = 128, MAX_PLANAR_LENGTH = 0x7fff };

typedef uint8_t Rgbe[4];

// One of the two in a resolution line, such as `-Y 512`.
typedef struct {
    char sign, name;
    double length;
} Axis;

typedef struct {
    Axis across_scanlines, along_scanline;
    bool is_xyz;
} Header;

// A line too long to matter is cut short.
static bool take_line(Bytes *rest, char line[MAX_LINE])
{
    const uint8_t *start = rest->data, *end = memchr(start, '\n', rest->size);
    if (!end)
        return false;
    size_t length = (size_t)(end - start);
    bytes_take(rest, length + 1);
    length = MIN(length - (length && end[-1] == '\r'), MAX_LINE - 1);
    memcpy(line, start, length);
    line[length] = 0;
    return true;
}

static bool read_axis(const char **text, Axis *axis)
{
    int used = 0;
    if (sscanf(*text, " %c%c%n", &axis->sign, &axis->name, &used) != 2)
        return false;
    char *end;
    axis->length = (double)strtol(*text + used, &end, 10);
    *text = end;
    return (axis->sign == '+' || axis->sign == '-') && (axis->name == 'X' || axis->name == 'Y') &&
           axis->length >= 1;
}

// EXPOSURE lines are passed over, as by the programs that write and use these files today.
static bool read_header(Bytes *rest, Header *header, Place place)
{
    char line[MAX_LINE], format[32];
    while (take_line(rest, line) && line[0]) {
        if (sscanf(line, "FORMAT= %31s", format) != 1)
            continue;
        header->is_xyz = strcmp(format, "32-bit_rle_xyze") == 0;
        if (!header->is_xyz && strcmp(format, "32-bit_rle_rgbe") != 0)
            return place_fail(place, "the Radiance format \"%s\" is not supported", format);
    }
    if (!take_line(rest, line))
        return place_fail(place, "the Radiance file is truncated in its header");
    const char *text = line;
    if (!read_axis(&text, &header->across_scanlines) || !read_axis(&text, &header->along_scanline) ||
        header->across_scanlines.name == header->along_scanline.name)
        return place_fail(place, "the Radiance header must end with a size such as \"-Y 512 +X 1024\"");
    return true;
}

// The usual form: each of the four channels on its own, in runs and literal stretches.
static bool read_planar_scanline(Bytes *rest, Rgbe *scanline, size_t length)
{
    for (int channel = 0; channel < 4; channel++) {
        for (size_t x = 0; x < length;) {
            const uint8_t *code = bytes_take(rest, 1);
            if (!code)
                return false;
            bool is_run = *code > RUN_FLAG;
            size_t count = is_run ? *code - RUN_FLAG : *code;
            const uint8_t *values = bytes_take(rest, is_run ? 1 : count);
            if (!values || count == 0 || count > length - x)
                return false;
            for (size_t i = 0; i < count; i++)
                scanline[x++][channel] = values[is_run ? 0 : i];
        }
    }
    return true;
}

// Whole pixels, where (1, 1, 1, n) repeats the last one, and each further such mark counts 256 times more.
static bool read_flat_scanline(Bytes *rest, Rgbe *scanline, size_t length)
{
    int shift = 0;
    for (size_t x = 0; x < length;) {
        const uint8_t *pixel = bytes_take(rest, sizeof(Rgbe));
        if (!pixel)
            return false;
        if (x == 0 || pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
            memcpy(scanline[x++], pixel, sizeof(Rgbe));
            shift = 0;
            continue;
        }
        size_t count = (size_t)pixel[3] << shift;
        if (count > length - x || shift > 16)
            return false;
        for (; count; count--, x++)
            memcpy(scanline[x], scanline[x - 1], sizeof(Rgbe));
        shift += 8;
    }
    return true;
}

static bool read_scanline(Bytes *rest, Rgbe *scanline, size_t length)
{
    const uint8_t *mark = rest->data;
    if (rest->size < 4 || length > MAX_PLANAR_LENGTH || mark[0] != 2 || mark[1] != 2 ||
        mark[2] > MAX_PLANAR_LENGTH >> 8)
        return read_flat_scanline(rest, scanline, length);
    bytes_take(rest, 4);
    return (size_t)(mark[2] << 8 | mark[3]) == length && read_planar_scanline(rest, scanline, length);
}

// The bound keeps the sums finite.
static void xyz_to_rgb(float *color)
{
    const float most = 1e36f, x = MIN(color[0], most), y = MIN(color[1], most), z = MIN(color[2], most);
    color[0] = MAX(0, 3.2406f * x - 1.5372f * y - 0.4986f * z);
    color[1] = MAX(0, -0.9689f * x + 1.8758f * y + 0.0415f * z);
    color[2] = MAX(0, 0.0557f * x - 0.2040f * y + 1.0570f * z);
}

// Where step `index` along an axis falls in the image, in pixels. The file's Y points up.
static size_t offset_along(Axis axis, size_t index, const LightImage *image)
{
    bool is_reversed = (axis.sign == '-') == (axis.name == 'X');
    return (is_reversed ? (size_t)axis.length - 1 - index : index) *
           (axis.name == 'Y' ? (size_t)image->width : 1);
}

static bool read_pixels(Bytes rest, const Header *header, Rgbe *scanline, LightImage *image, Place place)
{
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);
    size_t count = (size_t)header->across_scanlines.length, length = (size_t)header->along_scanline.length;
    for (size_t line = 0; line < count; line++) {
        if (!read_scanline(&rest, scanline, length))
            return place_fail(place, "the Radiance file is truncated or damaged in scanline %zu of %zu",
                              line + 1, count);
        float *start = image->pixels + 3 * offset_along(header->across_scanlines, line, image);
        for (size_t i = 0; i < length; i++) {
            float *color = start + 3 * offset_along(header->along_scanline, i, image);
            for (int c = 0; c < 3; c++)
                color[c] = scanline[i][c] * scales[scanline[i][3]];
            if (header->is_xyz)
                xyz_to_rgb(color);
        }
    }
    return true;
}

bool radiance_decode(Bytes file, Arena *arena, LightImage *image, Place place)
{
    Header header = {0};
    if (!read_header(&file, &header, place))
        return false;
    double count = header.across_scanlines.length, length = header.along_scanline.length;
    if (!limit_allows_image(length, count, place) ||
        !limit_allows(LIMIT_DECODED, length * count * sizeof(float[3]), place))
        return false;
    bool has_rows = header.along_scanline.name == 'X';
    *image = (LightImage){.width = (int)(has_rows ? length : count),
                          .height = (int)(has_rows ? count : length),
                          .pixels = ARENA_NEW(arena, float, (size_t)(length * count) * 3)};
    Arena scratch = {0};
    bool is_read = read_pixels(file, &header, ARENA_NEW(&scratch, Rgbe, (size_t)length), image, place);
    arena_free(&scratch);
    return is_read;
}
