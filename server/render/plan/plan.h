// A frame, ready to draw: its items in drawing order, with the lights and decals that fall on them.
#pragma once

#include "render/frame.h"
#include "render/plan/geometry.h"
#include "render/plan/surface.h"

// An object of the scene, once however many instances it has.
typedef struct ObjectNode {
    const SceneObject *object;
    const struct ObjectNode *parent;
    int id;
    bool hide_in_fog;
} ObjectNode;

// Where one instance of a dissolving object lies in the noise.
typedef struct {
    mat4s world_to_noise;
    vec4s sweep; // a plane that gives 0 where the sweep starts and 1 where it ends
} DissolveSpace;

// One mesh in one place.
typedef struct {
    mat4s matrix;
    vec4s color; // the base colour: linear, with straight alpha
    Bounds bounds;
    Geometry *geometry;
    const Surface *surface;
    const ObjectNode *node;
    const DissolveSpace *dissolve; // NULL unless its surface dissolves
    bool is_mirrored;
    bool is_in_view;
    bool has_decals;
    bool loses_ties; // it is drawn after items that the scene lists after it
    uint8_t layer;   // how many earlier items lie in its plane, under it
} Item;

typedef LIST_OF(Item) ItemList;

typedef struct {
    LightType type;
    vec3s light; // linear colour times intensity
    vec3s position, direction;
    float range;                    // 0: endless
    float inner_angle, outer_angle; // degrees from the axis
    bool cast_shadow;
    float shadow_softness;
} Light;

typedef LIST_OF(Light) LightList;

// What the scene's objects come to at one moment.
typedef struct {
    ItemList items;
    LightList lights;             // of models
    LIST_OF(PosedCamera) cameras; // of the first model that has any, in the world
    const Model *camera_model;
    bool has_animated_model;
} Contents;

typedef struct {
    vec3s ambient;
    LightList lights;                      // all but the ambient ones
    const struct Environment *environment; // NULL without one
    SceneEnvironment environment_spec;
    ToneMapping tone_mapping;
    float exposure_gain;
} Lighting;

typedef struct FramePlan {
    ItemList items;
    Lighting lighting;
    struct Background *background;
    struct Decals *decals; // NULL if none is in view
    struct Canvas *canvas;

    // These are made when drawing first needs them.
    GLuint instance_buffer;
    struct Shadows *shadows;
    struct Refraction *refraction;
    struct ContactShadows *contact_shadows;
    Target *depth_picture, *normal_picture;
} FramePlan;

// Whether the item, or an object above it, has one of the names. Every item matches an empty list.
bool item_is_named(const Item *item, StringList names);

// How far the item's geometry reaches along `direction`: the greatest dot product with any of its points.
float item_reach(const Item *item, vec3s direction);

// Whether this item is a shadow catcher that may cover a pixel twice, alone or with another. The stencil
// buffer then marks where its shadow is still to fall.
bool item_needs_marking(ItemList items, size_t index);
