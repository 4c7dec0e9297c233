// The one step between any loader and a model that can be posed.
#include "base/limit.h"
#include "model/extent.h"
#include "model/repair.h"

// Appends a root's tree to `order`, depth first. `visited` counts each node's children that are done.
static bool order_tree(const Model *model, int root, size_t *visited, int *order, size_t *count, Place place)
{
    ModelGraph *graph = model->graph;
    size_t depth = 0;
    for (int index = root; index >= 0;) {
        Node *node = &graph->nodes.items[index];
        if (!node->subtree_end) {
            if (++depth > limits[LIMIT_NODE_DEPTH].value) {
                place.subject = arena_printf(&place.problem->arena, "%s%s%s",
                                             place.subject ? place.subject : "", place.subject ? ": " : "",
                                             model_node_label(model, index, &place.problem->arena));
                return limit_allows(LIMIT_NODE_DEPTH, (double)depth, place);
            }
            node->subtree_start = *count;
            order[(*count)++] = index;
        }
        node->subtree_end = *count;
        if (visited[index] < node->children.count) {
            index = node->children.items[visited[index]++];
        } else {
            index = node->parent;
            depth--;
        }
    }
    return true;
}

static bool order_nodes(const Model *model, Arena *arena, Place place)
{
    ModelGraph *graph = model->graph;
    const Node *nodes = graph->nodes.items;
    int node_count = (int)graph->nodes.count;
    int *order = ARENA_NEW(arena, int, graph->nodes.count);
    Arena scratch = {0};
    size_t *visited = ARENA_NEW(&scratch, size_t, graph->nodes.count), count = 0;
    bool is_ordered = true;
    for (int i = 0; is_ordered && i < node_count; i++)
        is_ordered = nodes[i].parent >= 0 || order_tree(model, i, visited, order, &count, place);
    arena_free(&scratch);
    graph->order = order;

    // A node that no root reaches hangs from a cycle, and enough steps upward end inside it.
    for (int i = 0; is_ordered && i < node_count; i++) {
        if (nodes[i].subtree_end)
            continue;
        int looped = i;
        for (int step = 0; step < node_count; step++)
            looped = nodes[looped].parent;
        return place_fail(place, "/nodes/%d: the node is its own ancestor: \"children\" forms a cycle",
                          looped);
    }
    return is_ordered;
}

static void add_scene_of_all(ModelGraph *graph, Arena *arena)
{
    NodeList *roots = LIST_PUSH(arena, &graph->scenes);
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i].parent < 0)
            *LIST_PUSH(arena, roots) = (int)i;
}

static bool check_roots(const ModelGraph *graph, Place place)
{
    for (size_t scene = 0; scene < graph->scenes.count; scene++) {
        for (size_t i = 0; i < graph->scenes.items[scene].count; i++) {
            int root = graph->scenes.items[scene].items[i], parent = graph->nodes.items[root].parent;
            if (parent >= 0)
                return place_fail(
                    place,
                    "/scenes/%zu/nodes/%zu: node %d is a child of node %d, so it cannot be a scene's root",
                    scene, i, root, parent);
        }
    }
    return true;
}

static size_t joints_needed(const Primitive *primitive)
{
    float highest = -1;
    for (size_t set = 0; set < primitive->influences.count; set++) {
        const InfluenceSet *influences = &primitive->influences.items[set];
        for (size_t i = 0; i < primitive->mesh.vertex_count * INFLUENCES_PER_SET; i++)
            if (influences->weights[i] > 0)
                highest = fmaxf(highest, influences->joints[i] < 0 ? INFINITY : influences->joints[i]);
    }
    return (size_t)fmin(floor((double)highest) + 1, UINT32_MAX);
}

static void finish_meshes(Model *model, Arena *arena)
{
    int mesh_index = 0;
    size_t dropped = 0, first_damaged = 0;
    for (size_t i = 0; i < model->graph->meshes.count; i++) {
        GraphMesh *mesh = &model->graph->meshes.items[i];
        size_t kept = 0;
        first_damaged = dropped ? first_damaged : i;
        for (size_t j = 0; j < mesh->primitives.count; j++) {
            Primitive primitive = mesh->primitives.items[j];
            dropped += primitive_repair(&primitive);
            if (!primitive.mesh.index_count)
                continue;
            primitive.mesh.bounds = bounds_of_points(primitive.mesh.positions, primitive.mesh.vertex_count);
            primitive.clusters = extent_clusters(&primitive.mesh, arena);
            primitive.mesh_index = mesh_index++;
            mesh->joints_needed = MAX(mesh->joints_needed, joints_needed(&primitive));
            mesh->primitives.items[kept++] = primitive;
        }
        mesh->primitives.count = kept;
    }
    if (dropped)
        *LIST_PUSH(arena, &model->warnings) = arena_printf(
            arena,
            "%s: a position is not a finite number; %zu of the model's triangles, "
            "lines or points %s left out",
            model_mesh_label(model, (int)first_damaged, arena), dropped, dropped == 1 ? "was" : "were");
}

static bool check_skins(const ModelGraph *graph, Place place)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        if (node->mesh < 0 || node->skin < 0)
            continue;
        size_t needed = graph->meshes.items[node->mesh].joints_needed;
        size_t count = graph->skins.items[node->skin].joint_count;
        if (needed > count)
            return place_fail(place,
                              "/nodes/%zu/skin: /meshes/%d uses joint %zu, but /skins/%d has %zu joints", i,
                              node->mesh, needed - 1, node->skin, count);
    }
    return true;
}

bool model_finish(Model *model, Arena *arena, Place place)
{
    ModelGraph *graph = model->graph;
    if (!order_nodes(model, arena, place) || !check_roots(graph, place))
        return false;
    if (!graph->scenes.count)
        add_scene_of_all(graph, arena);
    finish_meshes(model, arena);
    return check_skins(graph, place);
}
