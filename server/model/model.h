// A model as plain data, whatever its format, and its pose at a moment.
#pragma once

#include "base/field.h"
#include "model/material.h"
#include "model/mesh.h"

// Still encoded: the renderer decodes an image only when it has no texture of it.
typedef struct {
    Bytes file;
    const char *label; // for errors, such as `/images/2 (wood.png)`
} ModelImage;

// A texture that could not be had. The materials do without it.
typedef struct {
    const char *name;  // as the model has it
    const char *where; // the place that names it, such as `/images/2/uri`, or NULL
    const char *cause;
} MissingFile;

enum { MODEL_MAX_WARNINGS = 15 }; // which leaves a reply room to say how many more there are

typedef struct Model {
    const char *format; // of its file, such as "stl"
    LIST_OF(Material) materials;
    LIST_OF(ModelImage) images;
    LIST_OF(MissingFile) missing;
    StringList node_names, animation_names, variant_names, scene_names,
        camera_names;         // "" where there is none
    StringList warnings;      // about what was ignored
    size_t unsaid_warnings;   // those past MODEL_MAX_WARNINGS
    struct ModelGraph *graph; // nodes, meshes, skins and animations, which only posing reads
} Model;

// A change to one node, which reaches its descendants.
typedef struct {
    enum { NODE_AS_IT_IS, NODE_SHOWN, NODE_HIDDEN } visibility; // the nearest that is set counts
    vec3s offset;                                               // in the model's own space
} NodeEdit;

// Which form of a model to pose. Each index is in range, or -1.
typedef struct {
    int scene;     // -1: the file's default
    int animation; // -1: at rest
    int variant;   // -1: the plain materials
    float time;
    bool loop;             // repeat the animation; otherwise its first and last poses hold
    bool z_up;             // the model's (x, y, z) becomes (x, z, -y)
    const NodeEdit *edits; // one for each of node_names, or NULL
} PoseChoice;

typedef struct {
    const Mesh *mesh;
    int mesh_index;  // the same in every pose; -1 for a mesh that skinning or morphing made for this one
    int material;    // -1: glTF's default
    int node;        // into node_names
    mat4s matrix;    // into the model's space
    vec3s remainder; // of its translation, as in a PreciseMatrix
    const Bounds *clusters; // for pose_bounds(); may be NULL
} PosedPart;

typedef enum { LIGHT_AMBIENT, LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT, LIGHT_AREA } LightType;

typedef struct {
    LightType type;
    vec3s color;                    // linear, times the intensity in the file's own units
    float range;                    // 0: endless
    float inner_angle, outer_angle; // degrees from the axis
    mat4s matrix;                   // it shines along -Z
} PosedLight;

typedef struct {
    int index; // into camera_names
    bool orthographic;
    float fov, view_height; // degrees, metres
    float near, far;        // far 0: endless
    mat4s matrix;
} PosedCamera;

typedef struct {
    LIST_OF(PosedPart) parts;
    LIST_OF(PosedLight) lights;
    LIST_OF(PosedCamera) cameras;
    Bounds bounds; // of the posed vertices
} Pose;

// Checks the limits on instances and triangles before it allocates. A scene with no mesh is an error.
// Parts that are hidden or scaled to nothing are left out, so a pose can be empty.
bool model_pose(const Model *model, PoseChoice choice, Arena *arena, Pose *pose, Place place);

// What the chosen scene and variant are made of, at any time and whatever is hidden.
typedef struct {
    const bool *materials, *nodes; // a node counts with its descendants
    bool has_uvs;
} ModelUse;

ModelUse model_use(const Model *model, PoseChoice choice, Arena *arena);

// 0, unless the chosen animation grows the model from nothing: then the moment at which it is largest.
float model_poster_time(const Model *model, PoseChoice choice);

// The exact bounds of the posed vertices under a further transform.
Bounds pose_bounds(const Pose *pose, const mat4s *affine);

// The nearest of node_names above this one, or -1.
int model_parent(const Model *model, int node);

// Names every missing file in one sentence.
const char *model_describe_missing(const Model *model, Arena *arena);
