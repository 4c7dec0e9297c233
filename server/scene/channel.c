#include "scene/channel.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/components.h"
#include "scene/picture.h"
#include "scene/suggest.h"
#include "scene/tables.h"
#include "scene/values.h"

typedef struct {
    Record record;
    const Field *field;
    const char *pointer; // of the record
} PassedKey;

typedef struct {
    Reader *reader;
    const JsonPath *path; // of the `target` key, for errors
    Channel at;           // the value that the walk has reached
    const char *here;     // its pointer
    Effect *effect;       // if the value is one: its keys are in two tables
    LIST_OF(PassedKey) keys;
} Walk;

static void arrive(Walk *walk, Field field, void *member)
{
    walk->at.field = field;
    walk->at.member = member;
}

static bool fail_unknown_key(Walk *walk, const char *key)
{
    Arena *arena = walk->reader->arena;
    const FieldTable *table = walk->effect ? walk->effect->descriptor->settings : walk->at.field.table;
    const char **keys = ARENA_NEW(arena, const char *, table->field_count + 1);
    for (size_t i = 0; i < table->field_count; i++)
        keys[i] = table->fields[i].key;
    return reader_fail(walk->reader, walk->path, "%s has no key \"%.60s\"; %s",
                       *walk->here ? walk->here : "a scene", key, suggest(arena, key, keys));
}

static bool step_to_member(Walk *walk, const char *key)
{
    Record record = {.table = walk->at.field.table, .object = walk->at.member};
    if (walk->effect && !field_find(record.table, key))
        record = (Record){.table = walk->effect->descriptor->settings, .object = walk->effect->settings};
    const Field *field = field_find(record.table, key);
    if (!field)
        return fail_unknown_key(walk, key);
    walk->effect = NULL;
    walk->at.owner = record;
    arrive(walk, *field, (char *)record.object + field->offset);
    // A list that is absent has nothing to animate, and giving it would change the scene's meaning.
    if (field->type != FIELD_LIST)
        *LIST_PUSH(walk->reader->arena, &walk->keys) = (PassedKey){record, field, walk->here};
    return true;
}

static bool parse_index(Walk *walk, const char *step, size_t count, size_t *index)
{
    size_t digits = strspn(step, "0123456789");
    *index = strtoull(step, NULL, 10);
    if (digits > 0 && !step[digits] && (step[0] != '0' || digits == 1) && *index < count)
        return true;
    return reader_fail(walk->reader, walk->path, "%s has no item \"%.60s\": it has %zu, numbered from 0",
                       walk->here, step, count);
}

// An item has its list's range and table.
static bool step_to_item(Walk *walk, const char *step, void *items, size_t count, FieldType type)
{
    size_t index;
    if (!parse_index(walk, step, count, &index))
        return false;
    Field field = walk->at.field;
    field.type = type;
    arrive(walk, field,
           (char *)items + index * (type == FIELD_OBJECT ? field.table->size : value_size(type)));
    return true;
}

static bool step_into_list(Walk *walk, const char *step, FieldType item_type)
{
    AnyList list;
    memcpy(&list, walk->at.member, sizeof list);
    return step_to_item(walk, step, list.items, list.count, item_type);
}

static bool step_to_effect(Walk *walk, const char *step)
{
    walk->at.field.table = &effect_table;
    if (!step_into_list(walk, step, FIELD_OBJECT))
        return false;
    walk->effect = walk->at.member;
    return walk->effect->descriptor != NULL;
}

static bool step_to_uniform(Walk *walk, const char *name)
{
    const UserUniformList *uniforms = walk->at.member;
    for (size_t i = 0; i < uniforms->count; i++) {
        if (strcmp(uniforms->items[i].name, name) == 0) {
            Field field = uniform_field(&uniforms->items[i]);
            arrive(walk, field, (char *)&uniforms->items[i] + field.offset);
            return true;
        }
    }
    return reader_fail(walk->reader, walk->path,
                       "%s has no \"%.60s\"; give it a value there, to fix its type", walk->here, name);
}

static bool step_into_map(Walk *walk, const char *key)
{
    const FieldMap *map = walk->at.member;
    for (size_t i = 0; i < map->count; i++) {
        if (strcmp(map->items[i].key, key) == 0) {
            arrive(walk, (Field){.type = FIELD_OBJECT, .table = walk->at.field.table}, map->items[i].value);
            return true;
        }
    }
    return reader_fail(walk->reader, walk->path, "%s has no \"%.60s\"; add it there, even as {}", walk->here,
                       key);
}

static bool step_to_angle(Walk *walk, const char *step)
{
    Rotation *rotation = walk->at.member;
    if (rotation->is_quaternion)
        return reader_fail(walk->reader, walk->path, "%s is a quaternion; animate it as a whole", walk->here);
    return step_to_item(walk, step, rotation->values.raw, 3, FIELD_NUMBER);
}

static bool step_into_picture(Walk *walk, const char *key)
{
    const AssetRef *picture = walk->at.member;
    if (!picture->table)
        return reader_fail(walk->reader, walk->path,
                           "%s is no text or scene, so it has no parts that can be animated", walk->here);
    if (!picture->recipe)
        return false;
    if (picture->table == &scene_picture_table)
        ((ScenePicture *)picture->recipe)->is_animated_from_outside = true;
    arrive(walk, (Field){.type = FIELD_OBJECT, .table = picture->table}, picture->recipe);
    return step_to_member(walk, key);
}

// An object that may be written as one of its values may be pointed at as that value, too.
static void follow_shorthand(Walk *walk)
{
    if (walk->at.field.shorthand)
        step_to_member(walk, walk->at.field.shorthand);
}

static bool take_step(Walk *walk, const char *step)
{
    if (isdigit((unsigned char)step[0]))
        follow_shorthand(walk);
    FieldType type = walk->at.field.type;
    switch (type) {
    case FIELD_OBJECT:
        return step_to_member(walk, step);
    case FIELD_LIST:
        return step_into_list(walk, step, FIELD_OBJECT);
    case FIELD_NUMBERS:
        return step_into_list(walk, step, FIELD_NUMBER);
    case FIELD_POINTS:
        return step_into_list(walk, step, FIELD_VEC2);
    case FIELD_POSITIONS:
        return step_into_list(walk, step, FIELD_VEC3);
    case FIELD_EFFECTS:
        return step_to_effect(walk, step);
    case FIELD_UNIFORMS:
    case FIELD_UNIFORM_ITEMS:
        return step_to_uniform(walk, step);
    case FIELD_MAP:
        return step_into_map(walk, step);
    case FIELD_PICTURE:
        return step_into_picture(walk, step);
    case FIELD_ROTATION:
        return step_to_angle(walk, step);
    case FIELD_COLOR:
        walk->at.field = (Field){RANGE(0, 1)};
        return step_to_item(walk, step, walk->at.member, 4, FIELD_NUMBER);
    case FIELD_VEC2:
    case FIELD_VEC3:
    case FIELD_VEC4:
        return step_to_item(walk, step, walk->at.member, value_size(type) / sizeof(float), FIELD_NUMBER);
    default:
        return reader_fail(walk->reader, walk->path, "%s has no parts that can be animated", walk->here);
    }
}

// Most other switches and strings decide what a scene is made of, which is checked only once.
bool changes_in_steps(const Field *field)
{
    return (field->type == FIELD_BOOL && strcmp(field->key, "visible") == 0) ||
           (field->type == FIELD_STRING && strcmp(field->key, "text") == 0);
}

static bool can_mix(FieldType type)
{
    static const FieldType types[] = {FIELD_INT,    FIELD_NUMBER,   FIELD_VEC2,     FIELD_VEC3,
                                      FIELD_VEC4,   FIELD_COLOR,    FIELD_ROTATION, FIELD_NUMBERS,
                                      FIELD_POINTS, FIELD_POSITIONS};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i] == type)
            return true;
    return false;
}

static bool is_fixed_key(const char *key)
{
    static const char *const fixed[] = {"version", "output", "sequence", "time", "animations"};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (strcmp(key, fixed[i]) == 0)
            return true;
    return false;
}

static bool has_components(FieldType type)
{
    return type == FIELD_VEC2 || type == FIELD_VEC3 || type == FIELD_VEC4 || type == FIELD_COLOR;
}

// Only for a walk that has arrived: a check takes a key that is given to have a value.
static void give_keys(const Walk *walk)
{
    for (const PassedKey *key = walk->keys.items; key < walk->keys.items + walk->keys.count; key++) {
        Origin *origin = key->record.object;
        const Field *field = key->field;
        bool was_given = origin_has(origin, field->offset);
        reader_give(walk->reader, key->record, field, key->pointer);
        if (!has_components(field->type))
            continue;
        if (!was_given)
            components_leave(origin, field->offset, value_size(field->type), true);
        components_leave(origin, (size_t)((char *)walk->at.member - (char *)origin),
                         value_size(walk->at.field.type), false);
    }
}

bool channel_find(Reader *reader, Scene *scene, const char *pointer, const JsonPath *path, Channel *channel)
{
    if (pointer[0] != '/')
        return reader_fail(reader, path,
                           "expected a JSON pointer into this scene, such as \"/objects/0/position\"");
    Walk walk = {.reader = reader, .path = path, .here = ""};
    arrive(&walk, (Field){.type = FIELD_OBJECT, .table = &scene_table}, scene);
    const char *rest = pointer;
    for (const char *step; (step = json_pointer_step(reader->arena, &rest));) {
        if (walk.at.field.table == &scene_table && is_fixed_key(step))
            return reader_fail(reader, path, "\"%s\" cannot be animated", step);
        if (!take_step(&walk, step))
            return false;
        walk.here = arena_copy(reader->arena, pointer, (size_t)(rest - pointer));
    }
    follow_shorthand(&walk);
    if (!can_mix(walk.at.field.type) && !changes_in_steps(&walk.at.field))
        return reader_fail(
            reader, path,
            "%s is not a number, a vector or a colour, nor `visible` or a text, so it cannot be animated",
            pointer);
    give_keys(&walk);
    *channel = walk.at;
    return true;
}
