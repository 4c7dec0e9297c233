#include "base/json.h"

#include <float.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_syntax.h"
#include "base/limit.h"

static Bytes without_byte_order_mark(Bytes text)
{
    bool has_mark = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0;
    return has_mark ? (Bytes){text.data + 3, text.size - 3} : text;
}

// Lines and columns count from 1, and columns count characters, as editors do.
static void report_syntax(Bytes text, JsonSyntax syntax, Status status, Place place)
{
    size_t line = 1, column = 1;
    for (size_t i = 0; i < syntax.offset; i++) {
        uint8_t byte = text.data[i];
        if (byte == '\n' || (byte == '\r' && (i + 1 == text.size || text.data[i + 1] != '\n'))) {
            line++;
            column = 1;
        } else if ((byte & 0xc0) != 0x80) {
            column++;
        }
    }
    bool is_first_error = place.problem->error_total == 0;
    place_fail(place, "not valid JSON at line %zu, column %zu: %s", line, column, syntax.cause);
    if (is_first_error)
        place.problem->status = status;
}

cJSON *json_parse_unchecked(Bytes text)
{
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER; // cJSON's parser writes to a global
    pthread_mutex_lock(&one_at_a_time);
    cJSON *tree = cJSON_ParseWithLength((const char *)text.data, text.size);
    pthread_mutex_unlock(&one_at_a_time);
    return tree;
}

static cJSON *parse(Bytes text, Status syntax_status, Place place)
{
    if (!limit_allows(LIMIT_JSON, (double)text.size, place))
        return NULL;
    text = without_byte_order_mark(text);
    size_t max_depth = MIN(limits[LIMIT_JSON_DEPTH].value, CJSON_NESTING_LIMIT);
    JsonSyntax syntax = json_check_syntax(text, max_depth);
    if (syntax.cause) {
        report_syntax(text, syntax, syntax_status, place);
        return NULL;
    }
    if (syntax.depth > max_depth) {
        if (limit_allows(LIMIT_JSON_DEPTH, (double)syntax.depth, place))
            place_fail(place, "JSON cannot nest deeper than %d levels", CJSON_NESTING_LIMIT);
        return NULL;
    }
    return allocated(json_parse_unchecked(text));
}

cJSON *json_parse(Bytes text, Problem *problem)
{
    return parse(text, STATUS_BAD_REQUEST, (Place){.problem = problem});
}

cJSON *json_parse_file(Bytes text, Place place)
{
    return parse(text, STATUS_INVALID, place);
}

char *json_pointer_key(Arena *arena, const char *parent, const char *key)
{
    size_t size = strlen(parent) + 2;
    for (const char *at = key; *at; at++)
        size += *at == '~' || *at == '/' ? 2 : 1;
    char *pointer = ARENA_NEW(arena, char, size);
    char *end = stpcpy(stpcpy(pointer, parent), "/");
    for (const char *at = key; *at; at++) {
        if (*at == '~' || *at == '/')
            end = stpcpy(end, *at == '~' ? "~0" : "~1");
        else
            *end++ = *at;
    }
    return pointer;
}

char *json_pointer_index(Arena *arena, const char *parent, size_t index)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", index);
    return json_pointer_key(arena, parent, digits);
}

char *json_pointer_step(Arena *arena, const char **pointer)
{
    if (**pointer != '/')
        return NULL;
    const char *start = *pointer + 1;
    *pointer = strchrnul(start, '/');
    char *step = ARENA_NEW(arena, char, (size_t)(*pointer - start) + 1), *end = step;
    for (const char *at = start; at < *pointer; at++) {
        if (at[0] == '~' && (at[1] == '0' || at[1] == '1'))
            *end++ = *++at == '0' ? '~' : '/';
        else
            *end++ = *at;
    }
    return step;
}

const char *json_kind_name(const cJSON *value)
{
    return cJSON_IsNumber(value)   ? "a number"
           : cJSON_IsString(value) ? "a string"
           : cJSON_IsArray(value)  ? "a list"
           : cJSON_IsObject(value) ? "an object"
           : cJSON_IsBool(value)   ? "a boolean"
                                   : "null";
}

void json_write(const cJSON *value, bool indented, Buffer *text)
{
    char *printed = allocated(indented ? cJSON_Print(value) : cJSON_PrintUnformatted(value));
    buffer_printf(text, "%s\n", printed);
    cJSON_free(printed);
}

cJSON *json_create_float(float value)
{
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value + 0.0); // the sum turns -0 into 0
        if (strtof(text, NULL) == value)
            break;
    }
    return cJSON_CreateNumber(strtod(text, NULL));
}

cJSON *json_create_floats(const float *values, size_t count)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(list, json_create_float(values[i]));
    return list;
}
