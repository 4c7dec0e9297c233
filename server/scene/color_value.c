// Colours, in each way that a scene may write them.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "scene/color_names.h"
#include "scene/suggest.h"
#include "scene/values.h"

#define COLOR_NAME(name, rgb) #name,
#define COLOR_RGBA(name, rgb) (uint32_t)(rgb) << 8 | 0xff,
static const char *const color_names[] = {"transparent", CSS_COLORS(COLOR_NAME) NULL};
static const uint32_t named_colors[] = {0, CSS_COLORS(COLOR_RGBA)};

static bool parse_hex(const char *digits, uint32_t *rgba)
{
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 3 && count != 4 && count != 6 && count != 8))
        return false;
    char full[] = "000000ff";
    size_t repeat = count <= 4 ? 2 : 1;
    for (size_t i = 0; i < count * repeat; i++)
        full[i] = digits[i / repeat];
    *rgba = (uint32_t)strtoul(full, NULL, 16);
    return true;
}

static bool parse_name(const char *name, uint32_t *rgba)
{
    for (size_t i = 0; color_names[i]; i++) {
        if (strcasecmp(name, color_names[i]) == 0) {
            *rgba = named_colors[i];
            return true;
        }
    }
    return false;
}

static bool read_color_text(Reader *reader, const char *text, const JsonPath *path, Color *color)
{
    uint32_t rgba;
    if (text[0] == '#' ? parse_hex(text + 1, &rgba) : parse_name(text, &rgba)) {
        *color = (Color){(rgba >> 24) / 255.0f, (rgba >> 16 & 255) / 255.0f, (rgba >> 8 & 255) / 255.0f,
                         (rgba & 255) / 255.0f};
        return true;
    }
    if (parse_hex(text, &rgba))
        return reader_fail(reader, path, "\"%s\" is not a colour; did you mean \"#%s\"?", text, text);
    const char *nearest = text[0] == '#' ? NULL : nearest_name(text, color_names);
    if (nearest)
        return reader_fail(reader, path, "\"%.60s\" is not a colour; did you mean \"%s\"?", text, nearest);
    return reader_fail(reader, path,
                       "\"%.60s\" is not a colour; write \"#rgb\", \"#rrggbb\", \"#rrggbbaa\", a CSS name or "
                       "[r, g, b] in 0..1",
                       text);
}

bool read_color(Reader *reader, const Field *field, const cJSON *json, const JsonPath *path, void *member)
{
    (void)field;
    if (cJSON_IsString(json))
        return read_color_text(reader, json->valuestring, path, member);
    int count = cJSON_IsArray(json) ? cJSON_GetArraySize(json) : 0;
    if (count != 3 && count != 4)
        return reader_fail(reader, path,
                           "expected a colour: \"#rrggbb\", a CSS name, [r, g, b] or [r, g, b, a]");
    Field channels = {
        .type = count == 3 ? FIELD_VEC3 : FIELD_VEC4, RANGE(0, 1), .unit = "divide 8-bit values by 255"};
    ((Color *)member)->a = 1;
    return value_read(reader, &channels, json, path, member);
}
