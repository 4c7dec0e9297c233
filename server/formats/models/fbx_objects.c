#include "formats/models/fbx_objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <zlib.h>

#include "formats/models/text.h"

enum { MAX_DEPTH = 64 }; // of records; exporters reach about 6
enum { VERSION_OFFSET = 23, HEADER_SIZE = 27, FIRST_READ = 7000, FIRST_WIDE = 7500 }; // of a binary file

// A skin is a deformer of a geometry, and has a deformer of its own, a cluster, for each bone.
typedef enum {
    OBJECT_OTHER,
    OBJECT_NODE,
    OBJECT_MATERIAL,
    OBJECT_GEOMETRY,
    OBJECT_DEFORMER,
    OBJECT_TEXTURE
} ObjectKind;

typedef struct FbxObject {
    ObjectKind kind;
    FbxMaterial material;                    // any object has the name
    Bytes path;                              // of a texture
    const struct FbxObject *deformed, *bone; // of a deformer
    const mat4s *inverse_bind;               // of a cluster
} FbxObject;

enum { MAX_VALUES = 5 };

// A record's keyword, and the first few of its values of each type.
typedef struct {
    Bytes keyword;
    int64_t ids[MAX_VALUES];
    double numbers[MAX_VALUES];
    Bytes texts[MAX_VALUES];
    size_t id_count, number_count, text_count;
} Record;

typedef struct {
    Loader *loader;
    FbxObject *object; // whose records are being read
    LIST_OF(const FbxObject *) clusters;
    Exporter exporter;
} Walk;

static FbxObject *object_of(Loader *loader, int64_t id)
{
    return loader_memo(loader, "FBX object", (Bytes){(const uint8_t *)&id, sizeof id}, sizeof(FbxObject));
}

static MaterialSlots *slots_of(Loader *loader, Bytes node_name)
{
    return loader_memo(loader, "FBX slots", node_name, sizeof(MaterialSlots));
}

const MaterialSlots *fbx_slots_of(Loader *loader, Bytes node_name)
{
    return slots_of(loader, node_name);
}

// assimp tells nodes only by their names, which need not differ.
typedef struct {
    const FbxObject *last;
    int count;
} Geometries;

static Geometries *geometries_of(Loader *loader, Bytes node_name)
{
    return loader_memo(loader, "FBX geometries", node_name, sizeof(Geometries));
}

static const mat4s **binding_of(Loader *loader, const FbxObject *geometry, Bytes bone_name)
{
    char kind[48];
    snprintf(kind, sizeof kind, "FBX binding of %p", (const void *)geometry);
    return (const mat4s **)loader_memo(loader, kind, bone_name, sizeof(mat4s *));
}

const mat4s *fbx_inverse_bind(Loader *loader, Bytes node_name, Bytes bone_name)
{
    const Geometries *geometries = geometries_of(loader, node_name);
    return geometries->count == 1 ? *binding_of(loader, geometries->last, bone_name) : NULL;
}

static void note_bindings(const Walk *walk)
{
    for (size_t i = 0; i < walk->clusters.count; i++) {
        const FbxObject *cluster = walk->clusters.items[i], *skin = cluster->deformed;
        if (cluster->bone && skin && skin->deformed)
            *binding_of(walk->loader, skin->deformed, cluster->bone->material.name) = cluster->inverse_bind;
    }
}

static bool is_cluster_matrix(const Walk *walk, const Record *record)
{
    return walk->object && walk->object->kind == OBJECT_DEFORMER && word_is(record->keyword, "transform");
}

static void keep_cluster_matrix(Walk *walk, const double numbers[16])
{
    mat4s *matrix = LOADER_SCRATCH(walk->loader, mat4s, 1);
    for (int i = 0; i < 16; i++)
        matrix->raw[i / 4][i % 4] = i % 4 < 3 ? (float)numbers[i] : i == 15 ? 1 : 0;
    walk->object->inverse_bind = matrix;
    *LIST_PUSH(&walk->loader->scratch, &walk->clusters) = walk->object;
}

// A node's slots are filled in the order in which materials are connected to it.
static void connect_objects(Loader *loader, const Record *record)
{
    FbxObject *child = object_of(loader, record->ids[0]), *parent = object_of(loader, record->ids[1]);
    if (child->kind == OBJECT_MATERIAL && parent->kind == OBJECT_NODE) {
        MaterialSlots *slots = slots_of(loader, parent->material.name);
        *LIST_PUSH(&loader->scratch, slots) = &child->material;
    }
    if (child->kind == OBJECT_GEOMETRY && parent->kind == OBJECT_NODE) {
        Geometries *geometries = geometries_of(loader, parent->material.name);
        *geometries = (Geometries){child, geometries->count + 1};
    }
    if (child->kind == OBJECT_DEFORMER &&
        (parent->kind == OBJECT_DEFORMER || parent->kind == OBJECT_GEOMETRY))
        child->deformed = parent;
    if (child->kind == OBJECT_NODE && parent->kind == OBJECT_DEFORMER)
        parent->bone = child;
    if (child->kind == OBJECT_TEXTURE && word_is(record->texts[1], "diffusecolor"))
        parent->material.texture = &child->path;
}

// Blender signs as the creator. Programs that use Autodesk's library leave that to it, and set a property.
static Bytes signature_in(const Record *record)
{
    if (word_is(record->keyword, "creator"))
        return record->texts[0];
    bool names_program = word_is(record->texts[0], "original|applicationname") ||
                         word_is(record->texts[0], "lastsaved|applicationname");
    return names_program ? record->texts[4] : (Bytes){0};
}

static void use_record(Walk *walk, const Record *record)
{
    static const char *const keywords[] = {[OBJECT_NODE] = "model",
                                           [OBJECT_MATERIAL] = "material",
                                           [OBJECT_GEOMETRY] = "geometry",
                                           [OBJECT_DEFORMER] = "deformer",
                                           [OBJECT_TEXTURE] = "texture"};
    for (ObjectKind kind = OBJECT_NODE; kind <= OBJECT_TEXTURE && record->id_count && record->text_count;
         kind++) {
        if (word_is(record->keyword, keywords[kind])) {
            walk->object = object_of(walk->loader, record->ids[0]);
            *walk->object = (FbxObject){
                .kind = kind, .material = {.name = record->texts[0], .diffuse = {{0.8f, 0.8f, 0.8f}}}};
        }
    }
    if (walk->exporter == EXPORTER_OTHER)
        walk->exporter = exporter_of_signature(signature_in(record));
    const double *rgb = record->numbers;
    if (word_is(record->keyword, "c") && record->id_count >= 2)
        connect_objects(walk->loader, record);
    else if (walk->object && word_is(record->keyword, "p") && word_is(record->texts[0], "diffusecolor"))
        walk->object->material.diffuse = (vec3s){{(float)rgb[0], (float)rgb[1], (float)rgb[2]}};
    else if (walk->object && word_is(record->keyword, "relativefilename") && !walk->object->path.size)
        walk->object->path = record->texts[0];
}

// A name is preceded by its class, as in "Model::Lid".
static void read_text_values(char *at, Record *record)
{
    for (char *end; *at; at = MAX(end, at + 1)) {
        double number = strtod(at, &end);
        if (end > at && record->number_count < MAX_VALUES) {
            record->numbers[record->number_count++] = number;
            record->ids[record->id_count++] = strtoll(at, NULL, 10);
        }
        if (*at != '"' || !*(end = strchrnul(at + 1, '"')))
            continue;
        *end++ = 0;
        if (record->text_count < MAX_VALUES)
            record->texts[record->text_count++] = word_of(strstr(at, "::") ? strstr(at, "::") + 2 : at + 1);
    }
}

// It is written as `*16 { a: 1,0,0, ... }`, over any number of lines.
static void read_text_matrix(Walk *walk, Text text)
{
    char written[1024] = {0};
    memcpy(written, text.at, MIN((size_t)(text.end - text.at), sizeof written - 1));
    double numbers[16];
    char *at = strchr(written, ':');
    for (size_t i = 0; at && i < COUNT_OF(numbers); i++) {
        char *start = at + strspn(at, ":, \t\r\n");
        numbers[i] = strtod(start, &at);
        at = at > start ? at : NULL;
    }
    if (at)
        keep_cluster_matrix(walk, numbers);
}

// A record is a line such as `Model: 140, "Model::Lid", "Mesh" {`. Those of arrays have no quotes.
static void read_text(Walk *walk, Bytes file)
{
    for (Text text = text_open(walk->loader, file); text.at < text.end; text_next_line(&text)) {
        Record record = {.keyword = text_word(&text)};
        if (!record.keyword.size || record.keyword.data[--record.keyword.size] != ':')
            continue;
        if (is_cluster_matrix(walk, &record))
            read_text_matrix(walk, text);
        Bytes rest = text_rest(&text);
        if (!memchr(rest.data, '"', rest.size))
            continue;
        loader_check_memory(walk->loader, (double)rest.size);
        read_text_values(arena_copy(&walk->loader->scratch, rest.data, rest.size), &record);
        use_record(walk, &record);
    }
}

static uint64_t number_at(Bytes file, size_t at, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, file.data + at, size);
    return number;
}

// Stops at the first that is no 64-bit number and no string. A name is followed by a zero and its class.
static void read_properties(Bytes properties, Record *record)
{
    for (size_t at = 0, left; (left = properties.size - at) > sizeof(uint32_t);) {
        uint8_t type = properties.data[at++];
        size_t size =
            type == 'S' ? sizeof(uint32_t) + number_at(properties, at, sizeof(uint32_t)) : sizeof(int64_t);
        const uint8_t *value = properties.data + at;
        if (size >= left)
            return;
        if (type == 'L' && record->id_count < MAX_VALUES)
            memcpy(&record->ids[record->id_count++], value, size);
        else if (type == 'D' && record->number_count < MAX_VALUES)
            memcpy(&record->numbers[record->number_count++], value, size);
        else if (type == 'S' && record->text_count < MAX_VALUES)
            record->texts[record->text_count++] =
                (Bytes){value + sizeof(uint32_t),
                        strnlen((const char *)value + sizeof(uint32_t), size - sizeof(uint32_t))};
        else
            return;
        at += size;
    }
}

// An array of doubles is a 'd', its length, whether it is deflated, and its size in the file.
static void read_binary_matrix(Walk *walk, Bytes array)
{
    enum { DEFLATED_OFFSET = 5, HEAD_SIZE = 13 };
    double numbers[16];
    if (array.size < HEAD_SIZE || array.data[0] != 'd')
        return;
    uLongf size = array.size - HEAD_SIZE, room = sizeof numbers;
    if (array.data[DEFLATED_OFFSET])
        size = uncompress((Bytef *)numbers, &room, array.data + HEAD_SIZE, size) == Z_OK ? room : 0;
    else
        memcpy(numbers, array.data + HEAD_SIZE, MIN(size, room));
    if (size == sizeof numbers)
        keep_cluster_matrix(walk, numbers);
}

// A record starts with its end, the count and the size of its properties, each of `width` bytes, and its
// keyword. Its children follow its properties, and an end of 0 closes a list.
static void read_records(Walk *walk, Bytes file, size_t at, size_t width, int depth)
{
    Loader *loader = walk->loader;
    while (file.size - at > 3 * width) {
        size_t end = number_at(file, at, width), size = number_at(file, at + 2 * width, width);
        Record record = {.keyword = {file.data + at + 3 * width + 1, file.data[at + 3 * width]}};
        size_t properties = at + 3 * width + 1 + record.keyword.size;
        if (!end)
            return;
        if (end > file.size && depth == 0)
            loader_fail(loader,
                        "the FBX file is cut short: it ends at byte %zu, inside the record at byte %zu",
                        file.size, at);
        if (end > file.size || end < properties || size > end - properties)
            loader_fail(loader, "the FBX record at byte %zu is damaged: its sizes do not fit", at);
        read_properties((Bytes){file.data + properties, size}, &record);
        use_record(walk, &record);
        if (is_cluster_matrix(walk, &record))
            read_binary_matrix(walk, (Bytes){file.data + properties, size});
        if (depth == MAX_DEPTH)
            loader_fail(loader, "the FBX record at byte %zu is nested more than %d deep", at, MAX_DEPTH);
        read_records(walk, (Bytes){file.data, end}, properties + size, width, depth + 1);
        at = end;
    }
    if (depth == 0)
        loader_fail(loader, "the FBX file is cut short: it ends at byte %zu", file.size);
}

static void read_binary(Walk *walk, Bytes file)
{
    uint64_t version = number_at(file, VERSION_OFFSET, sizeof(uint32_t));
    if (version < FIRST_READ)
        loader_fail(walk->loader, "FBX version %u (at byte %d) is too old; save it as FBX 2011 or later",
                    (unsigned)version, VERSION_OFFSET);
    read_records(walk, file, HEADER_SIZE, version < FIRST_WIDE ? sizeof(uint32_t) : sizeof(uint64_t), 0);
}

Exporter fbx_read_objects(Loader *loader, Bytes file)
{
    Walk walk = {.loader = loader};
    bool is_binary = file.size >= HEADER_SIZE && memcmp(file.data, "Kaydara", strlen("Kaydara")) == 0;
    (is_binary ? read_binary : read_text)(&walk, file);
    note_bindings(&walk);
    return walk.exporter;
}
