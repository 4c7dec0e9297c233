// The tree of nodes, checked to be one, and the scenes that are cut from it.
#include "formats/gltf/reader.h"

static void link_parents(Reader *reader)
{
    Node *nodes = reader->graph->nodes.items;
    for (int parent = 0; (size_t)parent < reader->nodes.count; parent++) {
        Json children = gltf_list(reader, reader->nodes.items[parent], "children");
        for (Json item = gltf_first(children); item; item = item->next) {
            int child = gltf_as_index(reader, item, &reader->nodes);
            if (nodes[child].parent >= 0)
                gltf_fail(reader, item,
                          "node %d is already a child of node %d; nodes must form a tree, with "
                          "one parent each and no cycle",
                          child, nodes[child].parent);
            nodes[child].parent = parent;
        }
    }
}

// Appends a root's tree to `order`, depth first. `cursors` has, for each node, the child to visit next.
static size_t order_tree(Reader *reader, int root, Json *cursors, int *order, size_t count)
{
    Node *nodes = reader->graph->nodes.items;
    size_t depth = 0;
    for (int index = root; index >= 0;) {
        Node *node = &nodes[index];
        if (!node->subtree_end) {
            gltf_check_limit(reader, reader->nodes.items[index], LIMIT_NODE_DEPTH, (double)++depth);
            node->hidden |= node->parent >= 0 && nodes[node->parent].hidden;
            node->subtree_start = count;
            order[count++] = index;
            cursors[index] = gltf_first(gltf_member(reader->nodes.items[index], "children"));
        }
        node->subtree_end = count;
        Json child = cursors[index];
        if (child) {
            cursors[index] = child->next;
            index = child->valueint;
        } else {
            index = node->parent;
            depth--;
        }
    }
    return count;
}

static void order_nodes(Reader *reader)
{
    const Node *nodes = reader->graph->nodes.items;
    int node_count = (int)reader->nodes.count;
    int *order = MODEL_NEW(reader, NULL, int, reader->nodes.count);
    Json *cursors = SCRATCH_NEW(reader, NULL, Json, reader->nodes.count);
    size_t count = 0;
    for (int i = 0; i < node_count; i++)
        if (nodes[i].parent < 0)
            count = order_tree(reader, i, cursors, order, count);
    reader->graph->order = order;

    // A node that no root reaches hangs from a cycle, and enough steps upward end inside it.
    for (int i = 0; i < node_count; i++) {
        if (nodes[i].subtree_end)
            continue;
        int looped = i;
        for (int step = 0; step < node_count; step++)
            looped = nodes[looped].parent;
        gltf_fail(reader, reader->nodes.items[looped],
                  "the node is its own ancestor: \"children\" forms a cycle");
    }
}

// `last_scene` has, for each node, the scene that listed it last.
static void read_roots(Reader *reader, Json scene, Json *last_scene, NodeList *roots)
{
    Json list = gltf_list(reader, scene, "nodes");
    for (Json item = gltf_first(list); item; item = item->next) {
        int root = gltf_as_index(reader, item, &reader->nodes),
            parent = reader->graph->nodes.items[root].parent;
        if (parent >= 0)
            gltf_fail(reader, item, "node %d is a child of node %d, so it cannot be a scene's root", root,
                      parent);
        if (last_scene[root] != scene)
            *LIST_PUSH(reader->arena, roots) = root;
        last_scene[root] = scene;
    }
}

void gltf_read_scenes(Reader *reader)
{
    link_parents(reader);
    order_nodes(reader);

    ModelGraph *graph = reader->graph;
    Table scenes = gltf_table(reader, reader->root, "scenes");
    reader->model->scene_names = gltf_names(reader, &scenes);
    int chosen = gltf_index(reader, reader->root, "scene", &scenes);
    graph->default_scene = MAX(chosen, 0);
    graph->scenes.count = MAX(scenes.count, 1);
    graph->scenes.items = MODEL_NEW(reader, NULL, NodeList, graph->scenes.count);
    Json *last_scene = SCRATCH_NEW(reader, NULL, Json, reader->nodes.count);
    for (size_t i = 0; i < scenes.count; i++)
        read_roots(reader, scenes.items[i], last_scene, &graph->scenes.items[i]);

    // A file without scenes shows all of its trees.
    for (size_t i = 0; !scenes.count && i < graph->nodes.count; i++)
        if (graph->nodes.items[i].parent < 0)
            *LIST_PUSH(reader->arena, &graph->scenes.items[0]) = (int)i;
}
