#include "formats/gltf/reader.h"

#include <float.h>
#include <string.h>

// Far above any real size, and small enough that a count times a stride plus an offset cannot overflow.
#define LARGEST_SIZE 1099511627776.0

// Values carry no path, so that reading pays nothing for errors. One is searched for when it is needed.
static const char *pointer_to(Arena *arena, Json within, Json target)
{
    if (within == target)
        return "";
    size_t index = 0;
    for (Json child = within->child; child; child = child->next, index++) {
        const char *rest = pointer_to(arena, child, target);
        if (rest) {
            const char *step = cJSON_IsObject(within) ? json_pointer_key(arena, "", child->string)
                                                      : json_pointer_index(arena, "", index);
            return arena_printf(arena, "%s%s", step, rest);
        }
    }
    return NULL;
}

const char *gltf_pointer(Reader *reader, Json at)
{
    const char *pointer = at ? pointer_to(reader->scratch, reader->root, at) : NULL;
    return pointer && pointer[0] ? pointer : NULL;
}

void gltf_fail(Reader *reader, Json at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(reader->scratch, format, arguments);
    va_end(arguments);
    loader_enter(reader->loader, gltf_pointer(reader, at));
    loader_fail(reader->loader, "%s", message);
}

void gltf_warn(Reader *reader, Json at, const char *format, ...)
{
    if (!loader_has_room_to_warn(reader->loader)) // finding the pointer takes long
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(reader->scratch, format, arguments);
    va_end(arguments);
    loader_warn(reader->loader, "%s%s%s", at ? gltf_pointer(reader, at) : "", at ? ": " : "", message);
}

void gltf_check_memory(Reader *reader, Json at, double size)
{
    if (!loader_has_room(reader->loader, size))
        loader_enter(reader->loader, gltf_pointer(reader, at));
    loader_check_memory(reader->loader, size);
}

void *gltf_alloc(Reader *reader, Json at, Arena *arena, size_t count, size_t size)
{
    gltf_check_memory(reader, at, (double)count * (double)size);
    return arena_alloc(arena, count, size);
}

static Json expect(Reader *reader, Json value, cJSON_bool (*is_kind)(const cJSON *), const char *kind)
{
    if (value && !is_kind(value))
        gltf_fail(reader, value, "must be %s, not %s", kind, json_kind_name(value));
    return value;
}

Json gltf_member(Json object, const char *key)
{
    Json member = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(member) ? NULL : member;
}

Json gltf_require(Reader *reader, Json object, const char *key)
{
    Json member = gltf_member(object, key);
    if (!member)
        gltf_fail(reader, object, "needs \"%s\"", key);
    return member;
}

Json gltf_object(Reader *reader, Json object, const char *key)
{
    return expect(reader, gltf_member(object, key), cJSON_IsObject, "an object");
}

Json gltf_list(Reader *reader, Json object, const char *key)
{
    return expect(reader, gltf_member(object, key), cJSON_IsArray, "a list");
}

Json gltf_first(Json list)
{
    return list ? list->child : NULL;
}

Json gltf_extension(Reader *reader, Json object, const char *name)
{
    return gltf_object(reader, gltf_object(reader, object, "extensions"), name);
}

Table gltf_table(Reader *reader, Json object, const char *key)
{
    Json list = gltf_list(reader, object, key);
    Table table = {.key = key, .items = SCRATCH_NEW(reader, list, Json, (size_t)cJSON_GetArraySize(list))};
    for (Json item = gltf_first(list); item; item = item->next)
        table.items[table.count++] = expect(reader, item, cJSON_IsObject, "an object");
    return table;
}

const char *gltf_as_string(Reader *reader, Json value)
{
    return cJSON_GetStringValue(expect(reader, value, cJSON_IsString, "a string"));
}

const char *gltf_string(Reader *reader, Json object, const char *key)
{
    return gltf_as_string(reader, gltf_member(object, key));
}

bool gltf_bool(Reader *reader, Json object, const char *key, bool fallback)
{
    Json member = expect(reader, gltf_member(object, key), cJSON_IsBool, "true or false");
    return member ? cJSON_IsTrue(member) : fallback;
}

static float as_number(Reader *reader, Json value)
{
    double number = cJSON_GetNumberValue(expect(reader, value, cJSON_IsNumber, "a number"));
    if (!isfinite(number))
        gltf_fail(reader, value, "the number is too large");
    // Exporters write the largest double for "endless".
    return (float)CLAMP(number, -FLT_MAX, FLT_MAX);
}

float gltf_number(Reader *reader, Json object, const char *key, float fallback)
{
    Json member = gltf_member(object, key);
    return member ? as_number(reader, member) : fallback;
}

bool gltf_numbers(Reader *reader, Json object, const char *key, float *numbers, size_t count)
{
    Json list = gltf_list(reader, object, key);
    if (list && (size_t)cJSON_GetArraySize(list) != count)
        gltf_fail(reader, list, "must have %zu numbers, not %d", count, cJSON_GetArraySize(list));
    for (Json item = gltf_first(list); item; item = item->next)
        *numbers++ = as_number(reader, item);
    return list != NULL;
}

size_t gltf_as_size(Reader *reader, Json value)
{
    double number = cJSON_GetNumberValue(expect(reader, value, cJSON_IsNumber, "a number"));
    if (number < 0 || number != floor(number))
        gltf_fail(reader, value, "must be a whole number of 0 or more, not %g", number);
    if (number > LARGEST_SIZE)
        gltf_fail(reader, value, "%g is too large", number);
    return (size_t)number;
}

size_t gltf_size(Reader *reader, Json object, const char *key, size_t fallback)
{
    Json member = gltf_member(object, key);
    return member ? gltf_as_size(reader, member) : fallback;
}

size_t gltf_required_size(Reader *reader, Json object, const char *key)
{
    return gltf_as_size(reader, gltf_require(reader, object, key));
}

int gltf_as_index(Reader *reader, Json value, const Table *table)
{
    size_t index = gltf_as_size(reader, value);
    if (index >= table->count)
        gltf_fail(reader, value, "index %zu is out of range: \"%s\" has %zu item%s", index, table->key,
                  table->count, table->count == 1 ? "" : "s");
    return (int)index;
}

int gltf_index(Reader *reader, Json object, const char *key, const Table *table)
{
    Json member = gltf_member(object, key);
    return member ? gltf_as_index(reader, member, table) : -1;
}

int gltf_required_index(Reader *reader, Json object, const char *key, const Table *table)
{
    return gltf_as_index(reader, gltf_require(reader, object, key), table);
}

int gltf_choice(Reader *reader, Json object, const char *key, const char *const *names)
{
    const char *text = gltf_string(reader, object, key), *known = names[0];
    for (int i = 0; names[i]; i++)
        if (!text || strcmp(text, names[i]) == 0)
            return i;
    for (int i = 1; names[i]; i++)
        known = arena_printf(reader->scratch, "%s, %s", known, names[i]);
    gltf_fail(reader, gltf_member(object, key), "\"%.40s\" is not one of %s", text, known);
}

const char *gltf_name(Reader *reader, Json object)
{
    const char *name = cJSON_GetStringValue(gltf_member(object, "name"));
    return name ? arena_copy(reader->arena, name, strlen(name)) : NULL;
}

StringList gltf_names(Reader *reader, const Table *table)
{
    StringList names = {MODEL_NEW(reader, NULL, const char *, table->count), table->count};
    for (size_t i = 0; i < table->count; i++) {
        const char *name = gltf_name(reader, table->items[i]);
        names.items[i] = name ? name : "";
    }
    return names;
}
