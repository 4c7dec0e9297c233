#include "formats/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/base64.h"

bool uri_is_data(const char *uri)
{
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

bool uri_has_scheme(const char *uri)
{
    size_t length = 0;
    while (isalpha((unsigned char)uri[length]))
        length++;
    if (length == 0)
        return false;
    while (isalnum((unsigned char)uri[length]) || (uri[length] && strchr("+-.", uri[length])))
        length++;
    return length > 1 && uri[length] == ':';
}

Bytes uri_unescape(const char *text, Arena *arena)
{
    uint8_t *bytes = arena_alloc(arena, strlen(text) + 1, 1);
    size_t size = 0;
    while (*text) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            bytes[size++] = (uint8_t)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 3;
        } else {
            bytes[size++] = (uint8_t)*text++;
        }
    }
    return (Bytes){bytes, size};
}

bool uri_decode_data(const char *uri, Arena *arena, Bytes *content, Place place)
{
    static const char mark[] = ";base64";
    const size_t mark_length = sizeof mark - 1;
    const char *comma = strchr(uri, ',');
    if (!comma)
        return place_fail(place, "a data: URI needs a comma before its content, as in data:;base64,...");
    const char *text = comma + 1;
    if ((size_t)(comma - uri) < mark_length || strncasecmp(comma - mark_length, mark, mark_length) != 0) {
        *content = uri_unescape(text, arena);
        return true;
    }
    Arena scratch = {0};
    Bytes digits =
        strchr(text, '%') ? uri_unescape(text, &scratch) : (Bytes){(const uint8_t *)text, strlen(text)};
    Buffer decoded = {0};
    bool is_valid = base64_decode((const char *)digits.data, digits.size, &decoded);
    *content = (Bytes){arena_copy(arena, decoded.data, decoded.size), decoded.size};
    buffer_free(&decoded);
    arena_free(&scratch);
    return is_valid || place_fail(place, "the content of the data: URI is not valid base64");
}
