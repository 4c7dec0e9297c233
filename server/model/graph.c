#include "model/graph.h"

#include <string.h>

#include <cglm/struct.h>

MeshStream mesh_stream(Mesh *mesh, Stream stream)
{
    switch (stream) {
    case STREAM_POSITION:
        return (MeshStream){&mesh->positions, 3};
    case STREAM_NORMAL:
        return (MeshStream){&mesh->normals, 3};
    case STREAM_TANGENT:
        return (MeshStream){&mesh->tangents, 4};
    case STREAM_COLOR:
        return (MeshStream){&mesh->colors, 4};
    default:
        return (MeshStream){&mesh->uvs[stream - STREAM_UV], 2};
    }
}

mat4s placement_matrix(const Placement *placement)
{
    mat4s matrix = glms_quat_mat4(glms_quat_normalize(placement->rotation));
    matrix = glms_scale(matrix, placement->scale);
    matrix.col[3] = glms_vec4(placement->translation, 1);
    return matrix;
}

Placement placement_of(mat4s matrix)
{
    Placement placement = PLACEMENT_UNMOVED;
    vec4s translation;
    mat4s rotation;
    glms_decompose(matrix, &translation, &rotation, &placement.scale);
    placement.translation = glms_vec3(translation);
    if (placement.scale.x * placement.scale.y * placement.scale.z != 0)
        placement.rotation = glms_mat4_quat(rotation);
    return placement;
}

void node_set_matrix(Node *node, PreciseMatrix matrix)
{
    node->rest = matrix;
    node->placement = placement_of(matrix.matrix);
}

void graph_link(ModelGraph *graph, Arena *arena, int parent, int child)
{
    graph->nodes.items[child].parent = parent;
    *LIST_PUSH(arena, &graph->nodes.items[parent].children) = child;
}

int model_parent(const Model *model, int node)
{
    do
        node = model->graph->nodes.items[node].parent;
    while (node >= (int)model->node_names.count);
    return node;
}

const char *model_node_label(const Model *model, int node, Arena *arena)
{
    if (model->graph->has_json_pointers)
        return arena_printf(arena, "/nodes/%d", node);
    // A pivot is not among the nodes that a user sees. It belongs to the one below it.
    const Node *nodes = model->graph->nodes.items;
    int named_count = (int)model->node_names.count;
    while (node >= named_count && nodes[node].children.count)
        node = nodes[node].children.items[0];
    const char *name = node < named_count ? model->node_names.items[node] : "";
    return name[0] ? arena_printf(arena, "node \"%.100s\"", name) : arena_printf(arena, "node %d", node);
}

// The other formats know a mesh only by the node that holds it.
const char *model_mesh_label(const Model *model, int mesh, Arena *arena)
{
    const ModelGraph *graph = model->graph;
    if (graph->has_json_pointers)
        return arena_printf(arena, "/meshes/%d", mesh);
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i].mesh == mesh)
            return model_node_label(model, (int)i, arena);
    return "a mesh that no node holds";
}

const char *model_describe_missing(const Model *model, Arena *arena)
{
    const MissingFile *first = model->missing.items;
    Buffer text = {0};
    if (first->where)
        buffer_printf(&text, "%s: ", first->where);
    buffer_printf(&text, "%s: %s", first->name, first->cause);
    for (size_t i = 1; i < model->missing.count; i++) {
        const MissingFile *file = &model->missing.items[i];
        buffer_printf(&text, "%s%s", i == 1 ? "; also missing: " : ", ", file->name);
        if (strcmp(file->cause, first->cause) != 0)
            buffer_printf(&text, " (%s)", file->cause);
    }
    const char *sentence = arena_copy(arena, text.data, text.size);
    buffer_free(&text);
    return sentence;
}
