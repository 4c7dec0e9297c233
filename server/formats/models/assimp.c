#include "formats/models/assimp.h"

#include <string.h>

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <cglm/struct.h>

#include "base/crash_guard.h"
#include "base/library.h"
#include "formats/models/classic.h"
#include "formats/models/collada_nodes.h"
#include "formats/models/loaders.h"
#include "formats/models/text.h"
#include "formats/models/xml.h"

// clang-format off
#define ASSIMP_FUNCTIONS(X) \
    X(aiImportFileFromMemoryWithProperties) X(aiReleaseImport) X(aiGetErrorString) \
    X(aiCreatePropertyStore) X(aiSetImportPropertyInteger) X(aiReleasePropertyStore)
// clang-format on
LIBRARY_TABLE(assimp, LIBRARY_ASSIMP, ASSIMP_FUNCTIONS)

// A node of assimp's on its way into the model.
typedef struct {
    const struct aiNode *source;
    int parent; // in the list of these
    int node;
} Listed;

Bytes assimp_text(const struct aiString *string)
{
    return (Bytes){(const uint8_t *)string->data, strnlen(string->data, sizeof string->data)};
}

mat4s assimp_matrix(const struct aiMatrix4x4 *matrix)
{
    return (mat4s){{{matrix->a1, matrix->b1, matrix->c1, 0},
                    {matrix->a2, matrix->b2, matrix->c2, 0},
                    {matrix->a3, matrix->b3, matrix->c3, 0},
                    {matrix->a4, matrix->b4, matrix->c4, 1}}};
}

static int *node_memo(Import *import, Bytes name)
{
    return loader_memo(import->loader, "node", name, sizeof(int));
}

int assimp_node_named(Import *import, Bytes name)
{
    return *node_memo(import, name) - 1;
}

static void release_scene(void *scene)
{
    assimp.aiReleaseImport(scene);
}

// assimp refuses a colour or a number that starts with space, so the space is moved behind the text.
static Bytes without_leading_space(Loader *loader, Bytes file)
{
    char *copy = memcpy(LOADER_SCRATCH(loader, char, file.size + 1), file.data, file.size);
    for (char *at = copy; (at = strchr(at, '>'));) {
        size_t space = strspn(++at, " \t\r\n"), text = space ? strcspn(at + space, "<") : 0;
        if (text && strchr("0123456789+-.", at[space]))
            memset((char *)memmove(at, at + space, text) + text, ' ', space);
        at += space + text;
    }
    return (Bytes){(const uint8_t *)copy, file.size};
}

typedef struct {
    Bytes file;
    const char *extension;
    const struct aiScene *scene;
} Parsing;

static void run_assimp(void *context)
{
    Parsing *parsing = context;
    struct aiPropertyStore *options = allocated(assimp.aiCreatePropertyStore());
    assimp.aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    assimp.aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    assimp.aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false);
    assimp.aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
    parsing->scene = assimp.aiImportFileFromMemoryWithProperties(
        (const char *)parsing->file.data, (unsigned)parsing->file.size, 0, parsing->extension, options);
    assimp.aiReleasePropertyStore(options);
}

static const struct aiScene *parse(Loader *loader, Bytes file, bool is_fbx)
{
    // The library takes its memory itself, at least this many times the file's size.
    enum { EXPANSION = 4 };
    loader_check_memory(loader, (double)file.size * EXPANSION);
    if (file.size > UINT32_MAX)
        loader_fail(loader, "a file of this format must be under 4 GiB");
    if (!is_fbx)
        collada_check_nodes(loader, file);
    if (!assimp_load(loader->place.problem))
        loader_stop(loader);
    Parsing parsing = {.file = is_fbx ? file : without_leading_space(loader, file),
                       .extension = is_fbx ? "fbx" : "dae"};
    bool has_crashed = !crash_guard_run(run_assimp, &parsing);
    const struct aiScene *scene = parsing.scene;
    // Its errors in XML name no line.
    if (!scene && !is_fbx)
        xml_read(&(Xml){.loader = loader}, file);
    if (has_crashed)
        loader_fail(loader,
                    "the file is damaged: something in it refers to itself, or to data that it lacks");
    if (!scene)
        loader_fail(loader, "%.300s", assimp.aiGetErrorString());
    loader_defer(loader, release_scene, (void *)scene);
    if (!scene->mRootNode)
        loader_fail(loader, "the model has no scene");
    return scene;
}

static void list_nodes(Import *import, const struct aiNode *source, int parent, size_t depth, Buffer *list)
{
    loader_check_limit(import->loader, LIMIT_NODE_DEPTH, (double)depth);
    int index = (int)(list->size / sizeof(Listed));
    *LOADER_APPEND(import->loader, list, Listed) = (Listed){source, parent, -1};
    for (unsigned i = 0; i < source->mNumChildren; i++)
        if (source->mChildren[i])
            list_nodes(import, source->mChildren[i], index, depth + 1, list);
}

// assimp adds a root, and spells out each of an FBX node's pivots as a node. The artist made none of those.
static bool is_the_artists(const Listed *listed)
{
    return listed->source->mNumMeshes ||
           (listed->parent >= 0 && !strstr(listed->source->mName.data, "$AssimpFbx$"));
}

static void read_nodes(Import *import)
{
    Loader *loader = import->loader;
    Buffer *buffer = loader_buffer(loader);
    list_nodes(import, import->scene->mRootNode, -1, 1, buffer);
    Listed *list = (Listed *)buffer->data;
    size_t count = buffer->size / sizeof *list;
    for (int named = 1; named >= 0; named--) {
        for (Listed *listed = list; listed < list + count; listed++) {
            if (is_the_artists(listed) != named)
                continue;
            Bytes name = assimp_text(&listed->source->mName);
            // A node without a name has been given one.
            Bytes shown = strstr(listed->source->mName.data, "$ColladaAutoName$") ? word_of("") : name;
            listed->node = loader_add_node(loader, named ? &shown : NULL, -1);
            int *first = node_memo(import, name);
            *first = *first ? *first : 1 + listed->node;
        }
    }
    for (const Listed *listed = list; listed < list + count; listed++) {
        // Some releases of assimp put FBX's axes on the root, and others do not.
        if (listed->parent >= 0 || !import->is_fbx)
            node_set_matrix(&loader->graph->nodes.items[listed->node],
                            (PreciseMatrix){.matrix = assimp_matrix(&listed->source->mTransformation)});
        if (listed->parent >= 0)
            graph_link(loader->graph, loader->arena, list[listed->parent].node, listed->node);
        assimp_read_meshes(import, listed->source, listed->node);
    }
}

static const struct aiScene *import_scene(Loader *loader, Bytes file, bool is_fbx, Exporter exporter)
{
    Import import = {.loader = loader,
                     .scene = parse(loader, file, is_fbx),
                     .is_fbx = is_fbx,
                     .exporter = exporter,
                     .soup = soup_open(loader)};
    read_nodes(&import);
    assimp_read_clips(&import);
    classic_reveal_if_all_clear(loader);
    return import.scene;
}

static double setting(const struct aiScene *scene, const char *key, double fallback)
{
    const struct aiMetadata *settings = scene->mMetaData;
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) == 0 && entry->mData)
            return entry->mType == AI_INT32    ? *(const int32_t *)entry->mData
                   : entry->mType == AI_FLOAT  ? *(const float *)entry->mData
                   : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                               : fallback;
    }
    return fallback;
}

// An FBX file says which of its axes point right, up and to the front, and how many centimetres its unit is.
void fbx_load(Loader *loader, Bytes file)
{
    static const char *const keys[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    Exporter exporter = fbx_read_objects(loader, file);
    const struct aiScene *scene = import_scene(loader, file, true, exporter);
    double unit = setting(scene, "UnitScaleFactor", 1) / 100;
    mat4s axes = {.col[3].w = 1};
    for (int row = 0; row < 3; row++) {
        double axis = setting(scene, keys[row][0], row);
        if (axis >= 0 && axis < 3)
            axes.raw[(int)axis][row] = setting(scene, keys[row][1], 1) < 0 ? -1 : 1;
    }
    loader->graph->conversion = glms_scale_uni(glms_mat4_det(axes) != 0 ? axes : glms_mat4_identity(),
                                               unit > 0 ? (float)unit : 0.01f);
}

// assimp puts Collada's unit and up axis on the root.
void collada_load(Loader *loader, Bytes file)
{
    import_scene(loader, file, false, exporter_of_collada(file));
}
