// What a loader leaves for posing. Every index is in range, and -1 stands for none. Members marked
// "derived" are filled in by model_finish().
#pragma once

#include "model/model.h"
#include "model/precise.h"

// The arrays that a morph target can displace.
typedef enum {
    STREAM_POSITION,
    STREAM_NORMAL,
    STREAM_TANGENT,
    STREAM_COLOR,
    STREAM_UV,
    STREAM_COUNT = STREAM_UV + MESH_UV_SETS
} Stream;

typedef struct {
    const float **array;
    int width; // floats a vertex
} MeshStream;

MeshStream mesh_stream(Mesh *mesh, Stream stream);

typedef struct {
    const float *deltas[STREAM_COUNT]; // as wide as the mesh's own arrays; NULL where nothing moves
} MorphTarget;

enum { INFLUENCES_PER_SET = 4 };

typedef struct {
    const float *joints; // whole numbers
    float *weights;      // those of a vertex, in all sets, sum to 1
} InfluenceSet;

typedef struct {
    Mesh mesh; // every vertex is used by some index; its bounds are derived
    int material;
    const int *variant_materials; // one for each variant, or NULL
    LIST_OF(MorphTarget) targets;
    LIST_OF(InfluenceSet) influences;
    const Bounds *clusters; // derived
    int mesh_index;         // derived
} Primitive;

typedef struct {
    LIST_OF(Primitive) primitives;
    size_t target_count;  // the most that any primitive has
    size_t joints_needed; // derived: 1 + the highest joint that has any weight
} GraphMesh;

typedef struct {
    size_t joint_count;
    const int *joints;
    const mat4s *inverse_binds; // NULL: all are the identity
} Skin;

typedef enum { PATH_TRANSLATION, PATH_ROTATION, PATH_SCALE, PATH_WEIGHTS } ChannelPath;

typedef struct {
    vec3s translation, scale;
    versors rotation;
} Placement;

#define PLACEMENT_UNMOVED ((Placement){.scale = {{1, 1, 1}}, .rotation = {{0, 0, 0, 1}}})

mat4s placement_matrix(const Placement *placement);
Placement placement_of(mat4s matrix);

typedef LIST_OF(int) NodeList;

typedef struct {
    Placement placement;  // where an animation starts from
    PreciseMatrix rest;   // into the parent's space
    const float *weights; // of its mesh's morph targets
    LIST_OF(mat4s) instances;
    NodeList children;
    int parent, mesh, skin, camera, light;
    size_t subtree_start, subtree_end; // derived: in the graph's `order`
    bool hidden;
} Node;

typedef enum { INTERPOLATION_LINEAR, INTERPOLATION_STEP, INTERPOLATION_CUBIC } Interpolation;

typedef struct {
    int node;
    ChannelPath path;
    Interpolation interpolation;
    size_t key_count, width;
    const float *times; // never decreasing
    const float
        *values; // `width` a key; for a cubic, an in-tangent, a value and an out-tangent of that width
} Channel;

typedef struct {
    LIST_OF(Channel) channels;
    float duration;
} Clip;

// Takes (x, y, z) to (x, z, -y).
#define Z_UP_TO_Y_UP ((mat4s){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}})

typedef struct ModelGraph {
    LIST_OF(GraphMesh) meshes;
    LIST_OF(Node) nodes; // those beyond the model's node_names only carry a transform, such as a pivot
    mat4s conversion;    // from the file's units and axes into the model's space
    const int *order;    // derived: all nodes, depth first
    LIST_OF(Skin) skins;
    LIST_OF(Clip) clips;
    LIST_OF(NodeList) scenes; // their roots; a model without any is given one, of all its trees
    int default_scene;
    LIST_OF(PosedLight) lights;
    LIST_OF(PosedCamera) cameras;
    bool has_json_pointers; // its file has these nodes and meshes at /nodes and /meshes
} ModelGraph;

void graph_link(ModelGraph *graph, Arena *arena, int parent, int child);
void node_set_matrix(Node *node, PreciseMatrix matrix);

// For messages, in the terms of the model's format: `/nodes/3`, `node "lid"` or `node 3`.
const char *model_node_label(const Model *model, int node, Arena *arena);
const char *model_mesh_label(const Model *model, int mesh, Arena *arena);

// The step that every loader's model goes through: it orders the nodes, drops what cannot be drawn, repairs
// normals and weights, and fills in what is derived.
bool model_finish(Model *model, Arena *arena, Place place);
