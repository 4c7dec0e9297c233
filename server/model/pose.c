// Turns a scene of the graph into a flat list of parts, lights and cameras.
#include <cglm/struct.h>

#include "base/limit.h"
#include "model/deform.h"
#include "model/playback.h"

// The joints are relative to the first, so that skinning far from the origin loses no precision.
typedef struct {
    const mat4s *joints;
    vec3s origin;
} Skeleton;

typedef struct {
    const ModelGraph *graph;
    PoseChoice choice;
    NodeList nodes; // of the scene, depth first
    const NodeState *states;
    Skeleton *skeletons; // by skin, made on first use
    Arena *arena;
    Pose *pose;
    Place place;
} Poser;

static NodeList nodes_of_scene(const ModelGraph *graph, int scene, Arena *arena)
{
    NodeList nodes = {.items = ARENA_NEW(arena, int, graph->nodes.count)};
    const NodeList *roots = &graph->scenes.items[scene];
    for (size_t i = 0; i < roots->count; i++) {
        const Node *root = &graph->nodes.items[roots->items[i]];
        for (size_t at = root->subtree_start; at < root->subtree_end; at++)
            nodes.items[nodes.count++] = graph->order[at];
    }
    return nodes;
}

static bool is_skinned(const Node *node, const Primitive *primitive)
{
    return node->skin >= 0 && primitive->influences.count > 0;
}

static int material_of(const Primitive *primitive, PoseChoice choice)
{
    return choice.variant >= 0 && primitive->variant_materials ? primitive->variant_materials[choice.variant]
                                                               : primitive->material;
}

static bool reserve_parts(const Poser *poser)
{
    double parts = 0, triangles = 0, deformed_bytes = 0;
    for (size_t i = 0; i < poser->nodes.count; i++) {
        const Node *node = &poser->graph->nodes.items[poser->nodes.items[i]];
        if (node->mesh < 0 || poser->states[poser->nodes.items[i]].hidden)
            continue;
        const GraphMesh *mesh = &poser->graph->meshes.items[node->mesh];
        double copies = (double)MAX(node->instances.count, 1);
        parts += copies * (double)mesh->primitives.count;
        if (!limit_allows(LIMIT_INSTANCES, parts, poser->place))
            return false;
        for (size_t j = 0; j < mesh->primitives.count; j++) {
            const Primitive *primitive = &mesh->primitives.items[j];
            // A line or a point costs about as much as a triangle.
            size_t elements = primitive->mesh.index_count / topology_corners(primitive->mesh.topology);
            triangles += copies * (double)elements;
            if (is_skinned(node, primitive) || primitive->targets.count)
                deformed_bytes += (double)deform_size(primitive);
        }
    }
    if (!limit_allows(LIMIT_TRIANGLES, triangles, poser->place) ||
        !limit_allows(LIMIT_DECODED, (double)poser->arena->size + deformed_bytes, poser->place))
        return false;
    poser->pose->parts.items = ARENA_NEW(poser->arena, PosedPart, (size_t)parts);
    return true;
}

static const Skeleton *skeleton_of(const Poser *poser, int index)
{
    Skeleton *skeleton = &poser->skeletons[index];
    if (skeleton->joints)
        return skeleton;
    const Skin *skin = &poser->graph->skins.items[index];
    mat4s *joints = ARENA_NEW(poser->arena, mat4s, skin->joint_count);
    for (size_t i = 0; i < skin->joint_count; i++) {
        PreciseMatrix joint = poser->states[skin->joints[i]].matrix;
        if (skin->inverse_binds)
            joint = precise_mul(&joint, &(PreciseMatrix){.matrix = skin->inverse_binds[i]});
        if (i == 0)
            skeleton->origin = glms_vec3(joint.matrix.col[3]);
        joints[i] = precise_moved(joint, glms_vec3_negate(skeleton->origin)).matrix;
    }
    skeleton->joints = joints;
    return skeleton;
}

// A skinned mesh follows its joints and not its node. This is the part of the node's offsets that they miss.
static vec3s offset_beside_skeleton(const Poser *poser, int index)
{
    const Node *nodes = poser->graph->nodes.items;
    size_t joint = nodes[poser->graph->skins.items[nodes[index].skin].joints[0]].subtree_start;
    vec3s offset = glms_vec3_zero();
    for (; index >= 0 && (joint < nodes[index].subtree_start || joint >= nodes[index].subtree_end);
         index = nodes[index].parent)
        offset = glms_vec3_add(offset, poser->states[index].offset);
    return offset;
}

static PreciseMatrix stood_up(const Poser *poser, PreciseMatrix matrix)
{
    return poser->choice.z_up ? precise_mul(&(PreciseMatrix){.matrix = Z_UP_TO_Y_UP}, &matrix) : matrix;
}

// Animations hide a part by scaling it to a point, or to a line.
static bool is_collapsed(const mat4s *matrix, Topology topology)
{
    int axes = 0;
    for (int column = 0; column < 3; column++)
        axes += matrix->raw[column][0] != 0 || matrix->raw[column][1] != 0 || matrix->raw[column][2] != 0;
    return axes < (topology == TOPOLOGY_TRIANGLES ? 2 : 1);
}

static bool all_finite(const float *numbers, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(numbers[i]) != 0;
    return finite;
}

// The functions that add to the pose fail only if its numbers overflow.
static bool add_primitive(const Poser *poser, int index, const Primitive *primitive)
{
    const Node *node = &poser->graph->nodes.items[index];
    const NodeState *state = &poser->states[index];
    PreciseMatrix matrix = state->matrix;
    PosedPart part = {.mesh = &primitive->mesh,
                      .mesh_index = primitive->mesh_index,
                      .material = material_of(primitive, poser->choice),
                      .node = index,
                      .clusters = primitive->clusters};

    if (is_skinned(node, primitive) || deform_is_morphed(primitive, state->weights)) {
        Mesh *mesh = arena_copy(poser->arena, &primitive->mesh, sizeof *mesh);
        deform_morph(primitive, state->weights, poser->arena, mesh);
        if (is_skinned(node, primitive)) {
            const Skeleton *skeleton = skeleton_of(poser, node->skin);
            matrix = (PreciseMatrix){.matrix = deform_skin(primitive, skeleton->joints, poser->arena, mesh)};
            matrix =
                precise_moved(precise_moved(matrix, skeleton->origin), offset_beside_skeleton(poser, index));
        }
        if (!all_finite(mesh->positions, mesh->vertex_count * 3))
            return false;
        mesh->bounds = bounds_of_points(mesh->positions, mesh->vertex_count);
        if (mesh->topology == TOPOLOGY_TRIANGLES && glms_vec3_max(bounds_size(mesh->bounds)) == 0)
            return true;
        part.mesh = mesh;
        part.mesh_index = -1;
        part.clusters = NULL;
    }
    matrix = stood_up(poser, matrix);
    for (size_t i = 0; i < MAX(node->instances.count, 1); i++) {
        PreciseMatrix placed =
            node->instances.count ? precise_mul(&matrix, &(PreciseMatrix){.matrix = node->instances.items[i]})
                                  : matrix;
        if (!all_finite((const float *)&placed.matrix, 16))
            return false;
        part.matrix = placed.matrix;
        part.remainder = placed.remainder;
        if (!is_collapsed(&part.matrix, part.mesh->topology))
            poser->pose->parts.items[poser->pose->parts.count++] = part;
    }
    return true;
}

static bool add_node(const Poser *poser, int index)
{
    const ModelGraph *graph = poser->graph;
    const Node *node = &graph->nodes.items[index];
    const NodeState *state = &poser->states[index];
    mat4s matrix = stood_up(poser, state->matrix).matrix;
    if (!all_finite((const float *)&matrix, 16))
        return false;
    if (node->camera >= 0) {
        PosedCamera *camera = LIST_PUSH(poser->arena, &poser->pose->cameras);
        *camera = graph->cameras.items[node->camera];
        camera->matrix = matrix;
    }
    if (state->hidden)
        return true;
    if (node->light >= 0) {
        PosedLight *light = LIST_PUSH(poser->arena, &poser->pose->lights);
        *light = graph->lights.items[node->light];
        light->matrix = matrix;
    }
    for (size_t i = 0; node->mesh >= 0 && i < graph->meshes.items[node->mesh].primitives.count; i++)
        if (!add_primitive(poser, index, &graph->meshes.items[node->mesh].primitives.items[i]))
            return false;
    return true;
}

static bool has_mesh(const ModelGraph *graph, NodeList nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        int mesh = graph->nodes.items[nodes.items[i]].mesh;
        if (mesh >= 0 && graph->meshes.items[mesh].primitives.count)
            return true;
    }
    return false;
}

bool model_pose(const Model *model, PoseChoice choice, Arena *arena, Pose *pose, Place place)
{
    const ModelGraph *graph = model->graph;
    int scene = choice.scene < 0 ? graph->default_scene : choice.scene;
    *pose = (Pose){0};
    Poser poser = {.graph = graph, .choice = choice, .arena = arena, .pose = pose, .place = place};
    poser.nodes = nodes_of_scene(graph, scene, arena);
    if (!has_mesh(graph, poser.nodes))
        return graph->scenes.count > 1
                   ? place_fail(place, "/scenes/%d: has no mesh to draw; choose another with \"scene\"",
                                scene)
                   : place_fail(place, "the model has no mesh to draw");
    poser.states = playback_states(model, choice, arena);
    if (!reserve_parts(&poser))
        return false;
    poser.skeletons = ARENA_NEW(arena, Skeleton, graph->skins.count);
    for (size_t i = 0; i < poser.nodes.count; i++)
        if (!add_node(&poser, poser.nodes.items[i]))
            return place_fail(place, "%s: its transform makes numbers too large to draw",
                              model_node_label(model, poser.nodes.items[i], arena));

    pose->bounds = pose_bounds(pose, &GLMS_MAT4_IDENTITY);
    vec3s size = bounds_size(pose->bounds);
    return !pose->parts.count || all_finite(size.raw, 3) ||
           place_fail(place, "the model's coordinates are too large to draw");
}

static void mark_upward(const ModelGraph *graph, int node, bool *marks)
{
    for (; node >= 0 && !marks[node]; node = graph->nodes.items[node].parent)
        marks[node] = true;
}

ModelUse model_use(const Model *model, PoseChoice choice, Arena *arena)
{
    const ModelGraph *graph = model->graph;
    NodeList shown = nodes_of_scene(graph, choice.scene < 0 ? graph->default_scene : choice.scene, arena);
    bool *materials = ARENA_NEW(arena, bool, model->materials.count),
         *nodes = ARENA_NEW(arena, bool, graph->nodes.count);
    ModelUse use = {.materials = materials, .nodes = nodes};
    for (size_t i = 0; i < shown.count; i++) {
        const Node *node = &graph->nodes.items[shown.items[i]];
        if (node->mesh >= 0 || node->light >= 0 || node->camera >= 0)
            mark_upward(graph, shown.items[i], nodes);
        for (size_t j = 0; node->skin >= 0 && j < graph->skins.items[node->skin].joint_count; j++)
            mark_upward(graph, graph->skins.items[node->skin].joints[j], nodes);
        for (size_t j = 0; node->mesh >= 0 && j < graph->meshes.items[node->mesh].primitives.count; j++) {
            const Primitive *primitive = &graph->meshes.items[node->mesh].primitives.items[j];
            use.has_uvs |= primitive->mesh.uvs[0] != NULL;
            if (material_of(primitive, choice) >= 0)
                materials[material_of(primitive, choice)] = true;
        }
    }
    return use;
}
