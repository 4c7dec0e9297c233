#include "formats/cube.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limit.h"
#include "formats/file_type.h"

enum { MAX_LINE = 256, SHORTEST_ENTRY = sizeof "0 0 0" - 1 };

typedef struct {
    Bytes rest;
    size_t line_number;
    char line[MAX_LINE]; // without its comment and leading space; cut short if it is longer
    bool is_cut;
    Place place;
} Reader;

// Moves to the next line that says something. Lines end with LF, CRLF or CR.
static bool next_line(Reader *reader)
{
    const uint8_t *at = reader->rest.data, *end = at + reader->rest.size;
    size_t length = 0;
    while (length == 0 && at < end) {
        reader->line_number++;
        reader->is_cut = false;
        for (bool is_comment = false; at < end && *at != '\n' && *at != '\r'; at++) {
            is_comment |= *at == '#';
            if (is_comment || (length == 0 && (isspace(*at) || *at == 0)))
                continue;
            if (length + 1 < MAX_LINE)
                reader->line[length++] = (char)*at;
            else
                reader->is_cut |= !isspace(*at);
        }
        if (end - at >= 2 && at[0] == '\r' && at[1] == '\n')
            at++;
        if (at < end)
            at++;
    }
    reader->line[length] = 0;
    reader->rest = (Bytes){at, (size_t)(end - at)};
    return length > 0;
}

static bool read_numbers(const Reader *reader, const char *text, float *numbers, int count)
{
    bool is_valid = !reader->is_cut;
    for (int i = 0; i < count && is_valid; i++) {
        char *end;
        numbers[i] = strtof(text, &end);
        is_valid = end != text && isfinite(numbers[i]) && (!*end || isspace((unsigned char)*end));
        text = end;
    }
    if (is_valid && !text[strspn(text, " \t")])
        return true;
    return place_fail(reader->place, "line %zu: expected %d number%s, found \"%.60s\"", reader->line_number,
                      count, count == 1 ? "" : "s", reader->line);
}

static bool read_size(const Reader *reader, const char *text, int most, CubeTable *table)
{
    float size;
    if (!read_numbers(reader, text, &size, 1))
        return false;
    if (size < 2 || size > most || size != floorf(size))
        return place_fail(reader->place, "line %zu: the size must be a whole number from 2 to %d",
                          reader->line_number, most);
    table->size = (int)size;
    return true;
}

static bool read_range(const Reader *reader, const char *text, CubeTable *table)
{
    float range[2];
    if (!read_numbers(reader, text, range, 2))
        return false;
    table->min = (vec3s){{range[0], range[0], range[0]}};
    table->max = (vec3s){{range[1], range[1], range[1]}};
    return true;
}

static bool has_keyword(const Reader *reader, const char *keyword)
{
    size_t length = strcspn(reader->line, " \t");
    return length == strlen(keyword) && strncasecmp(reader->line, keyword, length) == 0;
}

// DOMAIN_MIN and DOMAIN_MAX go to `domain`, for they may come before the size that says whose they are.
static bool read_keyword(const Reader *reader, Cube *cube, CubeTable *domain)
{
    const char *values = reader->line + strcspn(reader->line, " \t");
    if (has_keyword(reader, "LUT_1D_SIZE"))
        return read_size(reader, values, CUBE_MAX_1D_SIZE, &cube->curves);
    if (has_keyword(reader, "LUT_3D_SIZE"))
        return read_size(reader, values, CUBE_MAX_3D_SIZE, &cube->lattice);
    if (has_keyword(reader, "LUT_1D_INPUT_RANGE"))
        return read_range(reader, values, &cube->curves);
    if (has_keyword(reader, "LUT_3D_INPUT_RANGE"))
        return read_range(reader, values, &cube->lattice);
    if (has_keyword(reader, "DOMAIN_MIN"))
        return read_numbers(reader, values, domain->min.raw, 3);
    if (has_keyword(reader, "DOMAIN_MAX"))
        return read_numbers(reader, values, domain->max.raw, 3);
    if (strncasecmp(reader->line, "TITLE", strlen("TITLE")) != 0)
        place_warn(reader->place, "line %zu is ignored: \"%.60s\"", reader->line_number, reader->line);
    return true;
}

static bool has_inputs(const CubeTable *table)
{
    for (int c = 0; c < 3; c++)
        if (!isnormal(table->max.raw[c] - table->min.raw[c]) || table->max.raw[c] < table->min.raw[c])
            return false;
    return true;
}

// Stops on the first line of the entries.
static bool read_header(Reader *reader, Bytes file, Cube *cube)
{
    CubeTable domain = {.min = {{NAN}}, .max = {{NAN}}};
    cube->curves = cube->lattice = (CubeTable){.max = {{1, 1, 1}}};
    while (next_line(reader) && isalpha((unsigned char)reader->line[0]))
        if (!read_keyword(reader, cube, &domain))
            return false;
    if (!cube->curves.size && !cube->lattice.size)
        return memmem(file.data, file.size, "D_SIZE", strlen("D_SIZE"))
                   ? place_fail(reader->place, "line %zu: expected LUT_3D_SIZE or LUT_1D_SIZE before this",
                                reader->line_number)
                   : file_type_refuse(file, "a .cube LUT with a LUT_3D_SIZE or LUT_1D_SIZE line",
                                      reader->place);
    CubeTable *first = cube->curves.size ? &cube->curves : &cube->lattice;
    if (!isnan(domain.min.x))
        first->min = domain.min;
    if (!isnan(domain.max.x))
        first->max = domain.max;
    if (!has_inputs(&cube->curves) || !has_inputs(&cube->lattice))
        return place_fail(reader->place, "the domain's minimum must be below its maximum");
    return true;
}

bool cube_decode(Bytes file, Arena *arena, Cube *cube, Place place)
{
    Reader reader = {.rest = file, .place = place};
    if (file.size == 0)
        return file_type_refuse(file, "a .cube LUT", place);
    if (file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0)
        reader.rest = (Bytes){file.data + 3, file.size - 3};
    if (!read_header(&reader, file, cube))
        return false;

    size_t side = (size_t)cube->lattice.size, count = cube->curves.size + side * side * side;
    // A small file must not get the memory of the large table that it claims to be.
    size_t room = MIN(count, file.size / SHORTEST_ENTRY + 1), found = 0;
    if (!limit_allows(LIMIT_DECODED, (double)room * sizeof(vec3s), place))
        return false;
    float *entries = ARENA_NEW(arena, float, room * 3);
    for (; reader.line[0] && found < room; next_line(&reader))
        if (!read_numbers(&reader, reader.line, &entries[3 * found++], 3))
            return false;
    if (found < count)
        return place_fail(place, "the file ends after %zu of its %zu entries", found, count);
    if (reader.line[0])
        return place_fail(place, "line %zu: more than the %zu entries that the size calls for",
                          reader.line_number, count);
    cube->curves.entries = cube->curves.size ? entries : NULL;
    cube->lattice.entries = side ? entries + 3 * cube->curves.size : NULL;
    return true;
}
