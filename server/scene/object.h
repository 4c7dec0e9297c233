// A scene's objects and decals.
#pragma once

#include "assets/models.h"
#include "scene/line.h"
#include "scene/material.h"
#include "scene/selector.h"
#include "sight/tables.h"

typedef struct {
    vec4s values; // Euler degrees in x, y and z, or a unit quaternion
    bool is_quaternion;
} Rotation;

typedef struct {
    vec3s position, scale;
    Rotation rotation;
    NumberList matrix; // 16 numbers that replace the other three, or none
} Transform;

typedef struct {
    Origin origin;
    Transform transform;
    Color color;          // multiplies the material's
    vec2s texture_offset; // is added to the material's
    const char *name;
    int id;
} SceneInstance;

typedef struct {
    Origin origin;
    NumberList positions, normals, uvs;
    NumberList colors; // sRGB, 3 or 4 a vertex
    IndexList indices;
} SceneMesh;

// An entry of `nodes`.
typedef struct {
    Origin origin;
    bool visible;
    const char *name;
    int id;
    vec3s offset;
    SceneMaterial material;
} SceneNode;

typedef enum { UP_AXIS_Y, UP_AXIS_Z } UpAxis;
typedef struct {
    Origin origin;
    AssetRef image;
} SceneTerrain;

typedef enum { ANCHOR_BOTTOM, ANCHOR_CENTER } Anchor;

typedef struct {
    Origin origin;
    float size;
    Anchor anchor;
} SceneNormalize;

typedef enum {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CYLINDER,
    SHAPE_CONE,
    SHAPE_CAPSULE,
    SHAPE_TORUS,
    SHAPE_PLANE,
    SHAPE_QUAD,
    SHAPE_SPRITE,
    SHAPE_COUNT
} Shape;

typedef struct SceneObject SceneObject;
typedef LIST_OF(SceneObject) SceneObjectList;

struct SceneObject {
    Origin origin;
    Shape shape;
    AssetRef model;
    Transform transform;
    SceneObjectList children;
    LIST_OF(SceneInstance) instances; // each repeats the object and its children, inside its transform
    const char *name;
    int id;
    bool visible, cast_shadow, receive_shadow, receive_decals, receive_fog_of_war;
    FogHiding hide_in_fog;
    FieldMap materials, nodes; // of SceneMaterial and of SceneNode
    Selector animation, variant, scene;
    bool loop, model_lights;
    UpAxis up_axis;
    MissingTextures missing_textures;
    SceneNormalize normalize;
    SceneMesh mesh;
    SceneLine line;
    SceneTerrain terrain;
    SceneMaterial material;
};

// How many of `shape`, `model`, `mesh`, `line` and `terrain` it gives. A group gives none.
int object_kind_count(const SceneObject *object);

typedef enum { DECAL_LIT, DECAL_FLAT } DecalShading;

typedef struct {
    Origin origin;
    Transform transform;
    AssetRef texture;
    Color color;
    const char *object;
    int max_queue;
    float opacity, shadow_strength, max_angle, roughness, metallic;
    DecalShading shading;
    FogHiding hide_in_fog;
} SceneDecal;
