#include "assets/parts.h"

#include <string.h>

#include <uninorm.h>
#include <unistr.h>

enum { MAX_DESCRIBED = 8 };

static bool is_beyond_ascii(const char *text)
{
    size_t length = strlen(text);
    return !u8_check((const uint8_t *)text, length) && u8_mbsnlen((const uint8_t *)text, length) < length;
}

// macOS sends "é" as a letter and an accent, where a scene or a glTF has one character.
static bool same_name(const char *a, const char *b)
{
    int order;
    return strcmp(a, b) == 0 || (is_beyond_ascii(a) && is_beyond_ascii(b) &&
                                 u8_normcmp((const uint8_t *)a, strlen(a), (const uint8_t *)b, strlen(b),
                                            UNINORM_NFD, &order) == 0 &&
                                 order == 0);
}

const RequestPart *part_named(const AssetSources *sources, const char *name)
{
    if (!name[0])
        return NULL;
    for (size_t i = 0; i < sources->part_count; i++)
        if (same_name(sources->parts[i].field_name, name))
            return &sources->parts[i];
    for (size_t i = 0; i < sources->part_count; i++)
        if (same_name(sources->parts[i].file_name, name))
            return &sources->parts[i];
    return NULL;
}

size_t parts_with_base_name(const AssetSources *sources, const char *name, const RequestPart **first)
{
    const char *wanted = basename(name);
    size_t count = 0;
    *first = NULL;
    for (size_t i = 0; i < sources->part_count && wanted[0]; i++) {
        const RequestPart *part = &sources->parts[i];
        if ((same_name(basename(part->field_name), wanted) || same_name(basename(part->file_name), wanted)) &&
            count++ == 0)
            *first = part;
    }
    return count;
}

void parts_describe(const AssetSources *sources, Buffer *text)
{
    for (size_t i = 0; i < MIN(sources->part_count, MAX_DESCRIBED); i++) {
        const RequestPart *part = &sources->parts[i];
        buffer_printf(text, "%s\"%.100s\"", i ? ", " : "", part->field_name);
        if (part->file_name[0] && strcmp(part->file_name, part->field_name) != 0)
            buffer_printf(text, " with the file name \"%.100s\"", part->file_name);
    }
    if (sources->part_count > MAX_DESCRIBED)
        buffer_append_text(text, ", ...");
}
