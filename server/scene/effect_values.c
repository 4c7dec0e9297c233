// The effect stack: each entry's `type` chooses the table for the rest of its keys.
#include "scene/tables.h"
#include "scene/values.h"

typedef struct {
    Origin origin;
    const char *type;
} EffectTag;

static const Field tag_fields[] = {{FIELD(EffectTag, type, FIELD_STRING)}};
static const FieldTable tag_table = {.name = "effect", FIELDS(EffectTag, tag_fields)};

static const char *const *effect_types(Arena *arena)
{
    StringList types = {0};
    for (size_t i = 0; effect_registry[i]; i++)
        *LIST_PUSH(arena, &types) = effect_registry[i]->type;
    *LIST_PUSH(arena, &types) = NULL;
    return types.items;
}

static void read_effect(Reader *reader, const Field *type_field, const cJSON *json, const JsonPath *path,
                        Effect *effect)
{
    const cJSON *type = cJSON_GetObjectItemCaseSensitive(json, "type");
    int index = 0;
    if (!cJSON_IsObject(json)) {
        reader_expected(reader, path, "an object with a \"type\"", json);
    } else if (!type || cJSON_IsNull(type)) {
        reader_fail(reader, path, "needs the key \"type\"");
    } else if (value_read(reader, type_field, type, PATH_KEY(path, "type"), &index)) {
        const EffectDescriptor *descriptor = effect_registry[index];
        void *settings = arena_alloc(reader->arena, 1, descriptor->settings->size);
        Record parts[] = {
            {.table = &tag_table, .object = ARENA_NEW(reader->arena, EffectTag, 1)},
            {.table = descriptor->settings, .object = settings},
            {.table = &effect_table, .object = effect},
        };
        reader_object_parts(reader, parts, COUNT_OF(parts), json, path);
        effect->descriptor = descriptor;
        effect->settings = settings;
    }
}

bool read_effects(Reader *reader, const Field *field, const cJSON *json, const JsonPath *path, void *member)
{
    (void)field;
    if (!cJSON_IsArray(json))
        return reader_expected(reader, path, "a list", json);
    size_t count = (size_t)cJSON_GetArraySize(json);
    if (!limit_allows(LIMIT_EFFECTS, (double)count,
                      (Place){reader->problem, reader_pointer(reader, path), NULL}))
        return false;
    EffectList *effects = member;
    effects->items = ARENA_NEW(reader->arena, Effect, count);
    Field type_field = {.type = FIELD_ENUM, .names = effect_types(reader->arena)};
    for (const cJSON *item = json->child; item; item = item->next, effects->count++)
        read_effect(reader, &type_field, item, PATH_INDEX(path, effects->count),
                    &effects->items[effects->count]);
    return true;
}
