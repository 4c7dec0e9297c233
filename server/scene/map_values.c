// Objects whose keys the user chooses: a shader's `uniforms` and a model's `materials` and `nodes`.
#include <stdlib.h>
#include <string.h>

#include "scene/tables.h"
#include "scene/values.h"

enum { MAX_KEY_LENGTH = 1024 }; // a key is part of the pointer of everything below it

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool check_keys(Reader *reader, const cJSON *map, const JsonPath *path)
{
    if (!cJSON_IsObject(map))
        return reader_expected(reader, path, "an object", map);
    const char **keys = ARENA_NEW(reader->arena, const char *, (size_t)cJSON_GetArraySize(map));
    size_t count = 0;
    for (const cJSON *entry = map->child; entry; entry = entry->next) {
        if (strlen(entry->string) > MAX_KEY_LENGTH)
            return reader_fail(reader, path, "a name may have %d bytes at most", MAX_KEY_LENGTH);
        keys[count++] = entry->string;
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count; i++)
        if (strcmp(keys[i - 1], keys[i]) == 0)
            reader_fail(reader, PATH_KEY(path, keys[i]), "repeated key; an object may have each key once");
    return true;
}

static const char *copy_key(Reader *reader, const cJSON *entry)
{
    return arena_copy(reader->arena, entry->string, strlen(entry->string));
}

typedef struct {
    Origin origin;
    AssetRef image;
    bool data;
} UniformImage;

static const Field uniform_image_fields[] = {
    {FIELD(UniformImage, image, FIELD_PICTURE), .required = true, .help = "The picture for this sampler2D."},
    {FIELD(UniformImage, data, FIELD_BOOL), "false",
     .help = "Gives its values as they are stored, from 0 to 1 at their full 16 bits, instead of as light."},
};

const FieldTable uniform_image_table = {
    .name = "uniform_image",
    .help = "A picture that a shader samples.",
    FIELDS(UniformImage, uniform_image_fields),
};

static const Field uniform_array_fields[] = {
    {.key = "array",
     .type = FIELD_UNIFORM_ITEMS,
     .offset = offsetof(UniformArray, items),
     .required = true,
     .help = "Numbers, vectors, colour strings or matrices, all of one type."},
};

const FieldTable uniform_array_table = {
    .name = "uniform_array",
    .help = "An array that a shader reads.",
    FIELDS(UniformArray, uniform_array_fields),
};

Field uniform_field(const UserUniform *uniform)
{
    static const FieldType vector_types[] = {FIELD_NUMBER, FIELD_VEC2, FIELD_VEC3, FIELD_VEC4};
    switch (uniform->kind) {
    case UNIFORM_IMAGE:
        return (Field){FIELD(UserUniform, image, FIELD_PICTURE)};
    case UNIFORM_COLOR:
        return (Field){FIELD(UserUniform, color, FIELD_COLOR)};
    case UNIFORM_MATRIX:
        return (Field){FIELD(UserUniform, matrix, FIELD_NUMBERS)};
    case UNIFORM_ARRAY:
        return (Field){FIELD(UserUniform, array, FIELD_OBJECT), .table = &uniform_array_table};
    default:
        return (Field){FIELD(UserUniform, vector, vector_types[uniform->components - 1])};
    }
}

// `objects` names what else could stand here, for the error.
static bool read_uniform_value(Reader *reader, const cJSON *json, UserUniform *uniform, const char *objects)
{
    const JsonPath *path = PATH_AT(uniform->pointer);
    int length = cJSON_IsArray(json) ? cJSON_GetArraySize(json) : 0;
    if (cJSON_IsString(json))
        uniform->kind = UNIFORM_COLOR;
    else if (length == 9 || length == 16)
        uniform->kind = UNIFORM_MATRIX;
    else if (cJSON_IsNumber(json) || (length >= 2 && length <= 4 && !cJSON_IsArray(json->child)))
        uniform->components = MAX(length, 1);
    else
        return reader_fail(reader, path,
                           "expected a number, a list of 2 to 4 numbers, a matrix of 9 or 16, %s", objects);
    Field field = uniform_field(uniform);
    return value_read(reader, &field, json, path, (char *)uniform + field.offset);
}

bool read_uniform_items(Reader *reader, const Field *field, const cJSON *json, const JsonPath *path,
                        void *member)
{
    (void)field;
    UserUniformList *items = member;
    if (!cJSON_IsArray(json) || !json->child)
        return reader_fail(reader, path, "expected a list of one value or more");
    if (!(items->items = reader_new_items(reader, NULL, sizeof(UserUniform), json, path)))
        return false;
    for (const cJSON *entry = json->child; entry; entry = entry->next, items->count++) {
        UserUniform *item = &items->items[items->count];
        item->name = arena_printf(reader->arena, "%zu", items->count);
        item->pointer = reader_pointer(reader, PATH_INDEX(path, items->count));
        if (!read_uniform_value(reader, entry, item, "or a colour string")) {
            items->count = 0;
            return false;
        }
    }
    return true;
}

// The reader keeps the address of every object, so none is read into `uniform`, whose place the next one
// takes if it is wrong.
static bool read_uniform(Reader *reader, const cJSON *json, UserUniform *uniform)
{
    const JsonPath *path = PATH_AT(uniform->pointer);
    if (!cJSON_IsObject(json))
        return read_uniform_value(reader, json, uniform,
                                  "a colour string, {\"image\": ...} or {\"array\": [...]}");
    if (cJSON_GetObjectItemCaseSensitive(json, "array")) {
        UniformArray *array = ARENA_NEW(reader->arena, UniformArray, 1);
        reader_object(reader, &uniform_array_table, json, path, array);
        uniform->kind = UNIFORM_ARRAY;
        uniform->array = *array;
        return array->items.count > 0;
    }
    UniformImage *picture = ARENA_NEW(reader->arena, UniformImage, 1);
    reader_object(reader, &uniform_image_table, json, path, picture);
    uniform->kind = UNIFORM_IMAGE;
    uniform->image = picture->image;
    uniform->is_data = picture->data;
    return picture->image.reference != NULL;
}

bool read_uniforms(Reader *reader, const Field *field, const cJSON *json, const JsonPath *path, void *member)
{
    (void)field;
    UserUniformList *uniforms = member;
    if (!check_keys(reader, json, path) ||
        !(uniforms->items = reader_new_items(reader, NULL, sizeof(UserUniform), json, path)))
        return false;
    bool is_right = true;
    for (const cJSON *entry = json->child; entry; entry = entry->next) {
        if (cJSON_IsNull(entry) || is_annotation_key(entry->string))
            continue;
        UserUniform *uniform = &uniforms->items[uniforms->count];
        *uniform = (UserUniform){.name = copy_key(reader, entry),
                                 .pointer = reader_pointer(reader, PATH_KEY(path, entry->string))};
        if (read_uniform(reader, entry, uniform))
            uniforms->count++;
        else
            is_right = false;
    }
    return is_right;
}

bool read_map(Reader *reader, const Field *field, const cJSON *json, const JsonPath *path, void *member)
{
    FieldMap *map = member;
    if (!check_keys(reader, json, path) ||
        !(map->items = reader_new_items(reader, NULL, sizeof(MapEntry), json, path)))
        return false;
    for (const cJSON *entry = json->child; entry; entry = entry->next) {
        // A model may well have a material called "comment".
        if (cJSON_IsNull(entry) || (is_annotation_key(entry->string) && !cJSON_IsObject(entry)))
            continue;
        void *value = arena_alloc(reader->arena, 1, field->table->size);
        map->items[map->count++] = (MapEntry){copy_key(reader, entry), value};
        reader_object(reader, field->table, entry, PATH_KEY(path, entry->string), value);
    }
    return true;
}
