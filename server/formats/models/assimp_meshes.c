// assimp splits a node's mesh by material. The pieces become one mesh again, with one skin.
#include <string.h>

#include <cglm/struct.h>

#include "formats/models/assimp.h"
#include "formats/models/text.h"

enum { MAX_SETS = 2, MAX_INFLUENCES = MAX_SETS * INFLUENCES_PER_SET };

// The strongest bones of a vertex.
typedef struct {
    float joints[MAX_INFLUENCES], weights[MAX_INFLUENCES];
} Influences;

typedef struct {
    GraphMesh mesh;
    LIST_OF(int) joints;
    LIST_OF(mat4s) inverse_binds;
    Bytes node_name;
} Assembly;

// Nodes with the same pieces share what was made of them.
typedef struct {
    bool is_made;
    int mesh, skin;
    const float *weights;
    Bytes first_user;
} Shared;

static vec3s vector_of(struct aiVector3D vector)
{
    return (vec3s){{vector.x, vector.y, vector.z}};
}

static void pour_vertices(Soup *soup, const struct aiMesh *source)
{
    soup_clear(soup);
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        struct aiVector3D position = source->mVertices[i];
        soup_add_position(soup, (double[]){position.x, position.y, position.z});
        if (source->mNormals)
            soup_add_normal(soup, vector_of(source->mNormals[i]));
        if (source->mTextureCoords[0])
            soup_add_uv(soup, source->mTextureCoords[0][i].x, source->mTextureCoords[0][i].y);
        if (source->mColors[0])
            soup_add_color(
                soup, (vec3s){{source->mColors[0][i].r, source->mColors[0][i].g, source->mColors[0][i].b}});
    }
}

// Many meshes have a set of colours that nobody has painted.
static bool has_paint(const struct aiMesh *source)
{
    const struct aiColor4D *colors = source->mColors[0];
    for (unsigned i = 0; colors && i < source->mNumVertices; i++)
        if (colors[i].r != colors[0].r || colors[i].g != colors[0].r || colors[i].b != colors[0].r)
            return true;
    return false;
}

static Piece pour_faces(Import *import, const struct aiMesh *source)
{
    Loader *loader = import->loader;
    bool has_colors = has_paint(source);
    int material = assimp_material(import, source->mMaterialIndex, has_colors);
    Buffer *buffer = loader_buffer(loader);
    Piece piece = {0};
    for (unsigned i = 0; i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        buffer_clear(buffer);
        Corner *corners = loader_append(loader, buffer, face->mNumIndices * sizeof *corners);
        for (unsigned j = 0; j < face->mNumIndices; j++) {
            if (face->mIndices[j] >= source->mNumVertices)
                loader_fail(loader,
                            "mesh \"%.100s\", face %u: index %u is out of range: there are %u vertices",
                            source->mName.data, i, face->mIndices[j], source->mNumVertices);
            uint32_t number = face->mIndices[j] + 1;
            corners[j] = (Corner){.position = number,
                                  .uv = source->mTextureCoords[0] ? number : 0,
                                  .color = has_colors ? number : 0,
                                  .normal = source->mNormals ? (int32_t)number : 0};
        }
        soup_add_face(&import->soup, &piece, material, corners, face->mNumIndices);
    }
    return piece;
}

static float add_joint(Import *import, Assembly *assembly, int node, mat4s inverse_bind)
{
    *LIST_PUSH(import->loader->arena, &assembly->joints) = node;
    *LIST_PUSH(import->loader->arena, &assembly->inverse_binds) = inverse_bind;
    return (float)(assembly->joints.count - 1);
}

// For each of the piece's vertices. One that no bone moves stays with the mesh's own node.
static const Influences *read_bones(Import *import, const struct aiMesh *source, int node, Assembly *assembly)
{
    Influences *vertices = LOADER_SCRATCH(import->loader, Influences, source->mNumVertices);
    for (unsigned i = 0; i < source->mNumBones; i++) {
        const struct aiBone *bone = source->mBones[i];
        int target = bone ? assimp_node_named(import, assimp_text(&bone->mName)) : -1;
        if (target < 0)
            continue;
        const mat4s *bound = fbx_inverse_bind(import->loader, assembly->node_name, assimp_text(&bone->mName));
        float joint =
            add_joint(import, assembly, target, bound ? *bound : assimp_matrix(&bone->mOffsetMatrix));
        for (unsigned j = 0; bone->mWeights && j < bone->mNumWeights; j++) {
            struct aiVertexWeight weight = bone->mWeights[j];
            if (weight.mVertexId >= source->mNumVertices)
                continue;
            Influences *vertex = &vertices[weight.mVertexId];
            size_t weakest = 0;
            for (size_t slot = 1; slot < MAX_INFLUENCES; slot++)
                weakest = vertex->weights[slot] < vertex->weights[weakest] ? slot : weakest;
            if (weight.mWeight > vertex->weights[weakest]) {
                vertex->joints[weakest] = joint;
                vertex->weights[weakest] = weight.mWeight;
            }
        }
    }
    float own = add_joint(import, assembly, node, glms_mat4_identity());
    for (unsigned i = 0; i < source->mNumVertices; i++)
        if (vertices[i].weights[0] == 0)
            vertices[i] = (Influences){{own}, {1}};
    return vertices;
}

static void add_influences(Loader *loader, const Influences *vertices, const uint32_t *numbers,
                           Primitive *primitive)
{
    size_t count = primitive->mesh.vertex_count;
    for (size_t first = 0; first < MAX_INFLUENCES; first += INFLUENCES_PER_SET) {
        bool is_used = false;
        for (size_t i = 0; i < count; i++)
            is_used |= vertices[numbers[i] - 1].weights[first] > 0;
        if (!is_used)
            return;
        vec4s *joints = LOADER_KEEP(loader, vec4s, count), *weights = LOADER_KEEP(loader, vec4s, count);
        for (size_t i = 0; i < count; i++) {
            memcpy(&joints[i], vertices[numbers[i] - 1].joints + first, sizeof *joints);
            memcpy(&weights[i], vertices[numbers[i] - 1].weights + first, sizeof *weights);
        }
        *LIST_PUSH(loader->arena, &primitive->influences) =
            (InfluenceSet){(const float *)joints, (float *)weights};
    }
}

static const float *deltas_of(Loader *loader, const struct aiVector3D *shape, const struct aiVector3D *base,
                              const uint32_t *numbers, size_t count)
{
    vec3s *deltas = shape && base ? LOADER_KEEP(loader, vec3s, count) : NULL;
    for (size_t i = 0; deltas && i < count; i++)
        deltas[i] = glms_vec3_sub(vector_of(shape[numbers[i] - 1]), vector_of(base[numbers[i] - 1]));
    return (const float *)deltas;
}

static void add_targets(Loader *loader, const struct aiMesh *source, const uint32_t *numbers,
                        Primitive *primitive)
{
    primitive->targets.items = LOADER_KEEP(loader, MorphTarget, source->mNumAnimMeshes);
    primitive->targets.count = source->mNumAnimMeshes;
    for (unsigned i = 0; i < source->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = source->mAnimMeshes[i];
        if (!shape || shape->mNumVertices != source->mNumVertices)
            continue;
        const float **deltas = primitive->targets.items[i].deltas;
        size_t count = primitive->mesh.vertex_count;
        deltas[STREAM_POSITION] = deltas_of(loader, shape->mVertices, source->mVertices, numbers, count);
        if (primitive->mesh.normals)
            deltas[STREAM_NORMAL] = deltas_of(loader, shape->mNormals, source->mNormals, numbers, count);
    }
}

static void add_piece(Import *import, const struct aiMesh *source, int node, Assembly *assembly)
{
    Loader *loader = import->loader;
    pour_vertices(&import->soup, source);
    Piece piece = pour_faces(import, source);
    const Influences *influences = source->mNumBones ? read_bones(import, source, node, assembly) : NULL;
    for (size_t i = 0; i < piece.count; i++) {
        const uint32_t *numbers = NULL;
        Primitive primitive = soup_primitive(&import->soup, &piece.items[i],
                                             influences || source->mNumAnimMeshes ? &numbers : NULL);
        if (influences)
            add_influences(loader, influences, numbers, &primitive);
        if (source->mNumAnimMeshes)
            add_targets(loader, source, numbers, &primitive);
        assembly->mesh.target_count = MAX(assembly->mesh.target_count, primitive.targets.count);
        *LIST_PUSH(loader->arena, &assembly->mesh.primitives) = primitive;
    }
}

static Shared assemble(Import *import, const struct aiNode *source, int node)
{
    Loader *loader = import->loader;
    ModelGraph *graph = loader->graph;
    Assembly assembly = {.node_name = assimp_text(&source->mName)};
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        const struct aiMesh *piece = source->mMeshes[i] < import->scene->mNumMeshes
                                         ? import->scene->mMeshes[source->mMeshes[i]]
                                         : NULL;
        if (piece && piece->mVertices && piece->mFaces)
            add_piece(import, piece, node, &assembly);
    }
    Shared shared = {.is_made = true,
                     .first_user = assembly.node_name,
                     .mesh = (int)graph->meshes.count,
                     .skin = assembly.joints.count ? (int)graph->skins.count : -1,
                     .weights = LOADER_KEEP(loader, float, assembly.mesh.target_count)};
    *LIST_PUSH(loader->arena, &graph->meshes) = assembly.mesh;
    if (assembly.joints.count)
        *LIST_PUSH(loader->arena, &graph->skins) =
            (Skin){assembly.joints.count, assembly.joints.items, assembly.inverse_binds.items};
    return shared;
}

// The shared mesh, or a copy of it that has this node's materials in place of its first user's.
static int mesh_for(Import *import, const Shared *shared, Bytes node_name)
{
    Loader *loader = import->loader;
    const MaterialSlots *first = fbx_slots_of(loader, shared->first_user),
                        *own = fbx_slots_of(loader, node_name);
    GraphMesh mesh = loader->graph->meshes.items[shared->mesh];
    size_t count = mesh.primitives.count;
    int *key = LOADER_SCRATCH(loader, int, count + 1);
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        int material = key[i] = mesh.primitives.items[i].material;
        Bytes name = word_of(loader->model->materials.items[material].name);
        size_t slot = 0;
        while (slot < first->count && !words_equal(first->items[slot]->name, name))
            slot++;
        if (slot < MIN(first->count, own->count) && own->items[slot] != first->items[slot])
            key[i] = assimp_slot_material(import, own->items[slot], mesh.primitives.items[i].mesh.colors);
        differs |= key[i] != material;
    }
    if (!differs)
        return shared->mesh;
    key[count] = shared->mesh;
    int *copy = loader_memo(loader, "repainted mesh",
                            (Bytes){(const uint8_t *)key, (count + 1) * sizeof *key}, sizeof *copy);
    if (!*copy) {
        mesh.primitives.items = arena_copy(loader->arena, mesh.primitives.items, count * sizeof(Primitive));
        for (size_t i = 0; i < count; i++)
            mesh.primitives.items[i].material = key[i];
        *copy = (int)loader->graph->meshes.count;
        *LIST_PUSH(loader->arena, &loader->graph->meshes) = mesh;
    }
    return *copy;
}

void assimp_read_meshes(Import *import, const struct aiNode *source, int node)
{
    if (!source->mNumMeshes)
        return;
    Bytes pieces = {(const uint8_t *)source->mMeshes, source->mNumMeshes * sizeof *source->mMeshes};
    Shared *shared = loader_memo(import->loader, "mesh", pieces, sizeof *shared);
    if (!shared->is_made)
        *shared = assemble(import, source, node);
    Node *holder = &import->loader->graph->nodes.items[node];
    holder->mesh = mesh_for(import, shared, assimp_text(&source->mName));
    holder->skin = shared->skin;
    holder->weights = shared->weights;
}
