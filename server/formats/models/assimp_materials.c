#include <string.h>

#include <assimp/material.h>
#include <cglm/struct.h>

#include "formats/models/assimp.h"
#include "formats/models/classic.h"
#include "formats/models/text.h"

// The property's bytes, or none. It takes the three arguments that an AI_MATKEY stands for.
static Bytes property(const struct aiMaterial *material, const char *key, unsigned semantic, unsigned index)
{
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *found = material->mProperties[i];
        if (found && found->mSemantic == semantic && found->mIndex == index &&
            strcmp(found->mKey.data, key) == 0)
            return (Bytes){(const uint8_t *)found->mData, found->mDataLength};
    }
    return (Bytes){0};
}

static bool copy_value(Bytes value, void *target, size_t size)
{
    return value.size >= size && memcpy(target, value.data, size);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the key is three arguments
#define READ(material, key, target) copy_value(property(material, key), target, sizeof *(target))

// A string is stored between its length and a zero.
static Bytes as_text(Bytes value)
{
    return value.size > sizeof(uint32_t)
               ? (Bytes){value.data + sizeof(uint32_t), value.size - sizeof(uint32_t) - 1}
               : word_of("");
}

static Bytes last_step(Bytes path)
{
    size_t start = path.size;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return (Bytes){path.data + start, path.size - start};
}

// An embedded file goes by its name, or by "*" and its index.
static MapFile *find_file(Import *import, Bytes path)
{
    double index = -1;
    if (path.data[0] == '*')
        word_to_number((Bytes){path.data + 1, path.size - 1}, &index);
    Bytes wanted = last_step(path);
    for (unsigned i = 0; i < import->scene->mNumTextures; i++) {
        const struct aiTexture *texture = import->scene->mTextures[i];
        Bytes name = last_step(assimp_text(&texture->mFilename));
        bool is_meant = index == i || words_equal(name, wanted);
        if (is_meant && texture->pcData && !texture->mHeight)
            return map_of_bytes(import->loader, (Bytes){(const uint8_t *)texture->pcData, texture->mWidth},
                                name.size ? name : path);
    }
    return map_find(import->loader, "", path);
}

static TextureWrap read_wrap(Bytes value)
{
    int mode = aiTextureMapMode_Wrap;
    copy_value(value, &mode, sizeof mode);
    return mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                             : WRAP_CLAMP;
}

static void read_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                     ClassicMap *map)
{
    Bytes path = as_text(property(source, AI_MATKEY_TEXTURE(type, 0)));
    if (map->file || !path.size)
        return;
    struct aiUVTransform transform = {.mScaling = {1, 1}};
    READ(source, AI_MATKEY_UVTRANSFORM(type, 0), &transform);
    *map = (ClassicMap){.file = find_file(import, path),
                        .scale = {{transform.mScaling.x, transform.mScaling.y}},
                        .offset = {{transform.mTranslation.x, transform.mTranslation.y}},
                        .wrap_u = read_wrap(property(source, AI_MATKEY_MAPPINGMODE_U(type, 0))),
                        .wrap_v = read_wrap(property(source, AI_MATKEY_MAPPINGMODE_V(type, 0)))};
}

static void read_maps(Import *import, const struct aiMaterial *source, ClassicMaterial *material)
{
    static const struct {
        enum aiTextureType type;
        MapKind kind;
    } rows[] = {
        {aiTextureType_BASE_COLOR, MAP_DIFFUSE},
        {aiTextureType_DIFFUSE, MAP_DIFFUSE},
        {aiTextureType_OPACITY, MAP_OPACITY},
        {aiTextureType_EMISSION_COLOR, MAP_EMISSIVE},
        {aiTextureType_EMISSIVE, MAP_EMISSIVE},
        {aiTextureType_NORMAL_CAMERA, MAP_NORMAL},
        {aiTextureType_NORMALS, MAP_NORMAL},
        {aiTextureType_HEIGHT, MAP_BUMP},
        {aiTextureType_DIFFUSE_ROUGHNESS, MAP_ROUGHNESS},
        {aiTextureType_METALNESS, MAP_METALLIC},
        {aiTextureType_AMBIENT_OCCLUSION, MAP_OCCLUSION},
    };
    material->has_transparency_map = import->exporter == EXPORTER_MAYA;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        read_map(import, source, rows[i].type, &material->maps[rows[i].kind]);
    if (import->is_fbx && import->exporter == EXPORTER_BLENDER)
        read_map(import, source, aiTextureType_SHININESS, &material->maps[MAP_ROUGHNESS]);
}

static void read_gloss(const Import *import, const struct aiMaterial *source, ClassicMaterial *material)
{
    float shininess = 0;
    vec3s specular = glms_vec3_one();
    READ(source, AI_MATKEY_COLOR_SPECULAR, &specular);
    bool is_glossy = READ(source, AI_MATKEY_SHININESS, &shininess);
    // Blender writes 100 (1 - roughness)^2 as FBX's shininess, and how metallic it is as its reflection.
    if (import->is_fbx && import->exporter == EXPORTER_BLENDER) {
        material->roughness = 1 - sqrtf(fmaxf(shininess, 0) / 100);
        READ(source, AI_MATKEY_REFLECTIVITY, &material->metallic);
    } else if (is_glossy && shininess > 0 && glms_vec3_max(specular) > 0) {
        material->roughness = classic_roughness(shininess);
    }
    if (READ(source, AI_MATKEY_METALLIC_FACTOR, &material->metallic))
        READ(source, AI_MATKEY_ROUGHNESS_FACTOR, &material->roughness);
}

// A painted sculpture or a scan comes with its program's stock grey, which would darken the paint.
static bool has_stock_grey(const ClassicMaterial *material)
{
    return !material->maps[MAP_DIFFUSE].file && glms_vec3_eq_all(material->diffuse) &&
           material->diffuse.x != 1;
}

// A material of the file. It joins the model twice if its grey must go from some meshes and stay on others.
typedef struct {
    bool is_read;
    ClassicMaterial classic;
    int as_read, whitened; // 1 + its index in the model, once it is there
} KnownMaterial;

static int index_in_model(Loader *loader, KnownMaterial *known, bool has_vertex_colors)
{
    ClassicMaterial material = known->classic;
    int *index = &known->as_read;
    if (has_vertex_colors && has_stock_grey(&material)) {
        material.diffuse = glms_vec3_one();
        index = &known->whitened;
    }
    if (!*index)
        *index = 1 + classic_add_material(loader, &material);
    return *index - 1;
}

int assimp_material(Import *import, unsigned index, bool has_vertex_colors)
{
    const struct aiMaterial *source =
        index < import->scene->mNumMaterials ? import->scene->mMaterials[index] : NULL;
    Bytes name = source ? as_text(property(source, AI_MATKEY_NAME)) : word_of("");
    // assimp adds one of this name for what has none.
    if (!source || word_is(name, "defaultmaterial"))
        return PLAIN_MATERIAL;
    KnownMaterial *known = loader_memo(import->loader, "material",
                                       (Bytes){(const uint8_t *)&index, sizeof index}, sizeof *known);
    if (known->is_read)
        return index_in_model(import->loader, known, has_vertex_colors);
    ClassicMaterial material = CLASSIC_DEFAULTS;
    material.name = loader_name(import->loader, name);
    material.is_linear = exporter_writes_linear_colors(import->exporter);
    READ(source, AI_MATKEY_COLOR_DIFFUSE, &material.diffuse);
    READ(source, AI_MATKEY_BASE_COLOR, &material.diffuse);
    READ(source, AI_MATKEY_COLOR_EMISSIVE, &material.emissive);
    READ(source, AI_MATKEY_OPACITY, &material.opacity);
    // Half of Collada's exporters write a transparency of 0 where the format means 1.
    if (!import->is_fbx && material.opacity == 0)
        material.opacity = 1;
    read_gloss(import, source, &material);
    read_maps(import, source, &material);
    *known = (KnownMaterial){.is_read = true, .classic = material};
    return index_in_model(import->loader, known, has_vertex_colors);
}

int assimp_slot_material(Import *import, const FbxMaterial *slot, bool has_vertex_colors)
{
    // 1 + its index among assimp's materials, or -1
    int *found = loader_memo(import->loader, "slot source", slot->name, sizeof *found);
    for (unsigned i = 0; !*found && i < import->scene->mNumMaterials; i++) {
        const struct aiMaterial *source = import->scene->mMaterials[i];
        if (source && words_equal(as_text(property(source, AI_MATKEY_NAME)), slot->name))
            *found = 1 + (int)i;
    }
    // The default one stands for none, so the slot's own values are used.
    int index =
        *found > 0 ? assimp_material(import, (unsigned)*found - 1, has_vertex_colors) : PLAIN_MATERIAL;
    if (index != PLAIN_MATERIAL)
        return index;
    *found = -1;
    KnownMaterial *known = loader_memo(import->loader, "slot material", slot->name, sizeof *known);
    if (!known->is_read) {
        ClassicMaterial material = CLASSIC_DEFAULTS;
        material.name = loader_name(import->loader, slot->name);
        material.is_linear = exporter_writes_linear_colors(import->exporter);
        material.diffuse = slot->diffuse;
        if (slot->texture && slot->texture->size)
            material.maps[MAP_DIFFUSE] =
                (ClassicMap){.file = find_file(import, *slot->texture), .scale = {{1, 1}}};
        *known = (KnownMaterial){.is_read = true, .classic = material};
    }
    return index_in_model(import->loader, known, has_vertex_colors);
}
